// A LAMMPS instance that holds a settled bed of Hertzian grains.
#pragma once

#include <talus/lammps.hpp>

#include <lammps/comm.h>
#include <lammps/library.h>

#include <filesystem>

#include "../common/study.hpp"

constexpr double STIFFNESS = 2e7, DAMPING = 3e5, TIME_STEP = 0.000125;
constexpr int STEPS_PER_UPDATE = 8;

/// Runs a scene's `main` between MPI's start and end. Only the first rank prints figures.
inline int lammpsMain(int count, char** words, const std::string& defaultMode,
                      const std::function<void(Study&)>& scene) {
    MPI_Init(&count, &words);
    const int code = Study::main(count, words, defaultMode, [&](Study& study) {
        int rank = 0;
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        study.silent = rank != 0;
        scene(study);
    });
    MPI_Finalize();
    return code;
}

class World {
public:
    /// Loads the state cached under `name`. If there is none, `prepare` first makes it in an empty world.
    static std::unique_ptr<World> cached(const std::string& name, const std::function<void(World&)>& prepare) {
        const std::string path = cachePath("lammps-" + name + ".restart");
        int exists = std::filesystem::exists(path);
        MPI_Bcast(&exists, 1, MPI_INT, 0, MPI_COMM_WORLD);
        if (!exists) {
            World world;
            prepare(world);
            world.command("write_restart '", path, ".part'");
            if (world.lmp.comm->me == 0) std::filesystem::rename(path + ".part", path);
            MPI_Barrier(MPI_COMM_WORLD);
        }
        auto world = std::make_unique<World>();
        world->load(name);
        return world;
    }

    static std::unique_ptr<World> settled(const Bed& bed, int seed) {
        return cached(nameOf(bed, seed), [&](World& world) {
            world.fill(bed.length, bed.width, pour(bed, seed));
            world.settle(0.9);
        });
    }

    static std::string nameOf(const Bed& bed, int seed) { return bed.name + "-" + std::to_string(seed); }

    World() : lmp(*open()) {}
    World(const World&) = delete;
    ~World() { lammps_close(&lmp); }

    template <class... Words>
    void command(const Words&... words) {
        std::ostringstream line;
        line.precision(17);
        (line << ... << words);
        lmp.input->one(line.str());
    }

    void load(const std::string& name) {
        numberPairStylesAnew();
        command("newton off");
        command("processors 1 * 1");
        command("read_restart '", cachePath("lammps-" + name + ".restart"), "'");
        addPhysics();
    }

    /// The `rough` spheres come after the grains, outside their group, and never move.
    void fill(double length, double width, std::vector<Sphere> grains, const std::vector<Sphere>& rough = {}) {
        makeBox(length, width);
        const size_t grainCount = grains.size();
        grains.insert(grains.end(), rough.begin(), rough.end());
        std::vector<double> centers;
        std::vector<int> ids, types(grains.size(), 1);
        for (const Sphere& grain : grains) {
            centers.insert(centers.end(), grain.center.begin(), grain.center.end());
            ids.push_back(int(ids.size()) + 1);
        }
        lammps_create_atoms(&lmp, int(ids.size()), ids.data(), types.data(), centers.data(), nullptr, nullptr, 0);
        for (int i = 0; i < lmp.atom->nlocal; ++i) {
            const Sphere& grain = grains[lmp.atom->tag[i] - 1];
            lmp.atom->radius[i] = grain.radius;
            lmp.atom->rmass[i] = grain.grainMass();
        }
        command("group grains id <= ", grainCount);
        numberPairStylesAnew();
        addPhysics();
    }

    /// No grains and no walls, for an exchange to fill.
    void leaveEmpty() {
        makeBox(1, 1);
        command("group grains empty");
        addContacts();
    }

    /// The last third has a drag on the grains, which stops those that would roll on for ever.
    void settle(double seconds) {
        run(seconds * 2 / 3);
        Hooks& brake = Hooks::add(lmp, "brake");
        brake.afterMove = [&] {
            for (int k = 0; k < 3 * lmp.atom->nlocal; ++k) lmp.atom->v[0][k] *= 0.997, lmp.atom->omega[0][k] *= 0.997;
        };
        run(seconds / 3);
        command("unfix brake");
    }

    void run(double seconds) { command("run ", std::lround(seconds / TIME_STEP), " post no"); }

    /// The spheres of every rank, by id. A deleted one has no radius.
    std::vector<Sphere> spheres() const {
        int last = lmp.atom->nlocal ? *std::max_element(lmp.atom->tag, lmp.atom->tag + lmp.atom->nlocal) : 0;
        MPI_Allreduce(MPI_IN_PLACE, &last, 1, MPI_INT, MPI_MAX, lmp.world);
        std::vector<Sphere> all(last);
        for (int i = 0; i < lmp.atom->nlocal; ++i)
            all[lmp.atom->tag[i] - 1] = {talus::Xyz(lmp.atom->x[i]), lmp.atom->radius[i]};
        MPI_Allreduce(MPI_IN_PLACE, all.data(), 4 * last, MPI_DOUBLE, MPI_SUM, lmp.world);
        return all;
    }

    LAMMPS_NS::LAMMPS& lmp;

private:
    using Hooks = talus::lammps::Hooks;

    static LAMMPS_NS::LAMMPS* open() {
        // LAMMPS ends the process on an error, and says why only here.
        const std::string screen = cachePath("lammps-screen.txt");
        const char* words[] = {"lammps", "-log", "none", "-screen", screen.c_str(), "-nocite"};
        return static_cast<LAMMPS_NS::LAMMPS*>(lammps_open(6, const_cast<char**>(words), MPI_COMM_WORLD, nullptr));
    }

    /// A restart file keeps the friction history under the pair style's serial number in the process, and LAMMPS drops
    /// it if that differs. So call this just before a pair style is made.
    static void numberPairStylesAnew() { LAMMPS_NS::Pair::instance_total = 0; }

    void makeBox(double length, double width) {
        for (const char* line : {"units si", "atom_style sphere", "boundary f f f", "newton off", "processors 1 * 1"}) {
            command(line);
        }
        command("region box block 0 ", length, " 0 ", width, " 0 2 units box");
        command("create_box 1 box");
    }

    static std::string contactLaw() {
        std::ostringstream law;
        law << STIFFNESS << " NULL " << DAMPING << " NULL " << FRICTION << " 1";
        return law.str();
    }

    void addContacts() {
        command("pair_style gran/hertz/history ", contactLaw());
        command("pair_coeff * *");
        command("comm_modify vel yes");
        command("neighbor 0.008 bin");
        command("neigh_modify delay 0");
        command("timestep ", TIME_STEP);
        command("thermo_style custom step");
        command("fix move grains nve/sphere");
        command("fix weight grains gravity ", GRAVITY, " vector 0 0 -1");
    }

    void addPhysics() {
        addContacts();
        for (int axis = 0; axis < 3; ++axis) {
            const char name = "xyz"[axis];
            command("fix wall_", name, " grains wall/gran hertz/history ", contactLaw(), " ", name, "plane 0 ",
                    lmp.domain->boxhi[axis]);
        }
    }
};
