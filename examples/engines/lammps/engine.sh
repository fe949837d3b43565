# RANKS=2 runs a scene on two MPI ranks of this machine.
# LAMMPS_SERIAL names the src folder of a LAMMPS built by `make yes-granular && make serial mode=shared`, to use instead.

compile() {
    needs "LAMMPS, MPI and fmt (Debian: liblammps-dev libopenmpi-dev libfmt-dev pkg-config)" \
        pkg-config --exists liblammps ompi fmt
    # shellcheck disable=SC2046
    "${CXX:-c++}" "$1" -o "$2" "${@:3}" -DOMPI_SKIP_MPICXX -DLAMMPS_LIB_MPI \
        $(pkg-config --cflags --libs liblammps ompi | sed 's/-I/-isystem /g')
}

launch() {
    # Shared memory between the ranks, and loopback for the launcher.
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMP_NUM_THREADS=1
    ((EUID != 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    mpirun -np "${RANKS:-1}" --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 "$@"
}

if [[ -n ${LAMMPS_SERIAL:-} ]]; then
    # One version's restart files are not for another.
    TALUS_CACHE=${TALUS_CACHE:-$target/engines}/lammps-$(cksum <"$LAMMPS_SERIAL/version.h" | cut -d ' ' -f 1)
    mkdir -p "$TALUS_CACHE"
    LAMMPS_SERIAL=$(cd "$LAMMPS_SERIAL" && pwd)
    ln -sfn "$LAMMPS_SERIAL" "$TALUS_CACHE/lammps"

    compile() {
        "${CXX:-c++}" "$1" -o "$2" "${@:3}" -DLAMMPS_LIB_MPI -isystem "$TALUS_CACHE" \
            -isystem "$LAMMPS_SERIAL/STUBS" -L"$LAMMPS_SERIAL" -llammps_serial -Wl,-rpath,"$LAMMPS_SERIAL"
    }

    launch() { "$@"; }
fi
