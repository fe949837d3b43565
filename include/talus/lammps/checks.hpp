// What the adapters need of a LAMMPS instance.
#ifndef TALUS_LAMMPS_CHECKS_HPP
#define TALUS_LAMMPS_CHECKS_HPP

#include "pool.hpp"

namespace talus::lammps {

inline void require(bool holds, const std::string& remedy) {
    if (!holds) throw std::invalid_argument("cannot sleep in LAMMPS: " + remedy);
}

/// The bit of the group that holds the grains, if LAMMPS is set up so that they can sleep. Collective.
/// `sharedBits` are those of the other groups that atoms which have yet to be made will be in.
inline int checkedGroupBit(LAMMPS_NS::LAMMPS& lmp, const std::string& name, int sharedBits = 0) {
    const int group = lmp.group->find(name);
    require(group > 0, "'" + name + "' must be an existing group other than all");
    require(!lmp.group->dynamic[group], "'" + name + "' must not be a dynamic group");
    require(lmp.atom->radius_flag && lmp.atom->omega_flag && lmp.atom->tag_enable,
            "the atoms must be spheres with ids");
    require(!lmp.atom->firstgroupname, "atom_modify first must be unset, and no other controller armed");
    require(!lmp.domain->triclinic, "the box must not be triclinic");
    require(std::strncmp(lmp.force->pair_style, "gran", 4) == 0, "the pair style must be granular or gran/*");
    require(std::strcmp(lmp.update->integrate_style, "verlet") == 0, "the run style must be verlet");
    const int bit = lmp.group->bitmask[group];

    for (int i = 0; i < lmp.atom->nlocal; ++i) sharedBits |= lmp.atom->mask[i] & bit ? lmp.atom->mask[i] : 0;
    // A serial build's stand-in for MPI has no MPI_BOR.
    std::vector<int> ofEachRank;
    gatherAll(lmp.world, MPI_INT, std::vector{sharedBits}, ofEachRank);
    for (int bits : ofEachRank) sharedBits |= bits;
    for (int k = 0; k < lmp.modify->nfix; ++k) {
        const LAMMPS_NS::Fix& fix = *lmp.modify->fix[k];
        require(!fix.time_integrate || !(fix.groupbit & sharedBits & ~bit),
                "fix " + std::string(fix.id) + " would move sleepers, so it must act on '" + name + "'");
    }
    return bit;
}

}  // namespace talus::lammps

#endif
