// A LAMMPS group as a pool. Every rank holds the same controller, so every rank makes the same calls.
#ifndef TALUS_LAMMPS_POOL_HPP
#define TALUS_LAMMPS_POOL_HPP

#include "hooks.hpp"  // First, since it prepares for LAMMPS's headers.

#include <lammps/atom.h>
#include <lammps/force.h>
#include <lammps/group.h>
#include <lammps/input.h>
#include <lammps/neigh_list.h>
#include <lammps/pair.h>
#include <lammps/update.h>

#include <cstring>

#include "../sleep.hpp"
#include "shell.hpp"

namespace talus::lammps {

/// A sleeper leaves the group, so nothing integrates it. Far from all movement it also leaves the neighbour list and
/// the ghost exchange. `restore`, or else the destructor, puts back what the constructor changed.
class Pool {
public:
    /// `tags` are the group's atom ids, ascending. `onStep` runs in every step, and is the place for toggles.
    Pool(LAMMPS_NS::LAMMPS& lmp, int groupBit, std::vector<LAMMPS_NS::tagint> tags, std::function<void()> onStep)
        : lmp_(lmp),
          atom_(*lmp.atom),
          groupBit_(groupBit),
          sortFrequency_(atom_.sortfreq),
          tags_(std::move(tags)),
          indexOfTag_(tags_.empty() ? 0 : tags_.back() + 1, NONE),
          asleep_(tags_.size()),
          local_(tags_.size(), NONE),
          hooks_(Hooks::add(lmp, "talus_sleep")) {
        for (size_t index = 0; index < tags_.size(); ++index) indexOfTag_[tags_[index]] = int(index);
        try {
            for (const char* command : {"group talus_listed union all", "atom_modify first talus_listed",
                                        "neigh_modify include talus_listed", "comm_modify group talus_listed"}) {
                lmp.input->one(command);
            }
        } catch (...) {
            restore();
            throw;
        }
        listedBit_ = lmp.group->bitmask[lmp.group->find("talus_listed")];
        findAtoms();
        hooks_.afterMove = [this, onStep] {
            clearHistory();
            onStep();
            clearHistory();
        };
        hooks_.beforeRebuild = [this] {
            if (rowsAreSwapped_) swapRows();
            chooseListed();
        };
        hooks_.afterRebuild = [this] {
            findAtoms();
            rowsAreStale_ = true;
        };
        hooks_.beforeForces = [this] {
            if (std::exchange(rowsAreStale_, false)) chooseRows([&](int i) { return !isAsleep_[i]; });
            swapRows();
        };
        hooks_.afterForces = [this] { swapRows(); };
    }

    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    ~Pool() {
        try {
            restore();
        } catch (...) {
            // Only an unused group is left behind, and a destructor has nobody to tell.
        }
    }

    /// Frees the sleepers and puts LAMMPS's settings back, once. The pool is of no use afterwards.
    /// What LAMMPS may refuse comes last: deleting the adapter's group, if the program has put something on it.
    void restore() {
        if (std::exchange(isRestored_, true)) return;
        // An exception may have ended a run while the list held our rows, which LAMMPS would then free.
        if (rowsAreSwapped_) swapRows();
        putSleepersInGroup(true);
        if (lmp_.modify->find_fix("talus_sleep") >= 0) lmp_.input->one("unfix talus_sleep");
        // Newer versions refuse `neigh_modify include all`.
        lmp_.neighbor->includegroup = 0;
        for (const char* command : {"comm_modify group all", "atom_modify first all"}) lmp_.input->one(command);
        atom_.sortfreq = sortFrequency_;
        if (lmp_.group->find("talus_listed") > 0) lmp_.input->one("group talus_listed delete");
    }

    size_t size() const { return tags_.size(); }
    const std::vector<LAMMPS_NS::tagint>& tags() const { return tags_; }

    /// Each rank fills in the grains that it owns, and a sum shares them. Only the grains asked for travel.
    void read(const uint32_t* indices, size_t count, talus_grain* grains) {
        exchanged_.assign(count, {});
        for (size_t k = 0; k < count; ++k) {
            const int i = local_[indices[k]];
            if (i != NONE) exchanged_[k] = {atom_.x[i], atom_.v[i], atom_.omega[i], atom_.radius[i]};
        }
        const int doubles = sizeof(Exchanged) / sizeof(double);
        MPI_Allreduce(MPI_IN_PLACE, exchanged_.data(), int(count) * doubles, MPI_DOUBLE, MPI_SUM, lmp_.world);
        for (size_t k = 0; k < count; ++k) {
            const Exchanged& grain = exchanged_[k];
            // No rank owns an atom that has left the box, and a grain that is nowhere never sleeps.
            (grain.radius > 0 ? grain.position : Xyz(NAN, NAN, NAN)).copyTo(grains[k].position);
            grain.velocity.copyTo(grains[k].velocity);
            grain.spin.copyTo(grains[k].angular_velocity);
            grains[k].radius = grain.radius;
        }
    }

    void setFixed(const uint32_t* indices, size_t count, bool fixed) {
        int needsRebuild = 0;
        for (size_t k = 0; k < count; ++k) {
            asleep_[indices[k]] = fixed;
            if (fixed) justFrozen_.push_back(indices[k]);
            const int i = local_[indices[k]];
            if (i == NONE) continue;
            isAsleep_[i] = fixed;
            atom_.mask[i] = fixed ? atom_.mask[i] & ~groupBit_ : atom_.mask[i] | groupBit_;
            if (fixed) {
                std::fill_n(atom_.v[i], 3, 0.0);
                std::fill_n(atom_.omega[i], 3, 0.0);
            } else if (hasShell_) {
                needsRebuild |= shell_.zoneOf(atom_.x[i]) < Shell::INNER;
            }
        }
        for (size_t ghost = atom_.nlocal; ghost < isAsleep_.size(); ++ghost) isAsleep_[ghost] = sleeps(int(ghost));
        rowsAreStale_ = true;
        MPI_Allreduce(MPI_IN_PLACE, &needsRebuild, 1, MPI_INT, MPI_LOR, lmp_.world);
        if (needsRebuild) hooks_.next_reneighbor = lmp_.update->ntimestep;
    }

    /// Runs `save` with the group and the sorting as they were before the pool was made.
    template <class Save>
    void checkpoint(Save save) {
        putSleepersInGroup(true);
        atom_.sortfreq = sortFrequency_;
        const auto resume = [this] {
            atom_.sortfreq = 0;
            putSleepersInGroup(false);
        };
        try {
            save();
        } catch (...) {
            resume();
            throw;
        }
        resume();
    }

    /// LAMMPS reorders its atoms, and moves them between ranks, at every rebuild and in many commands.
    void findAtoms() {
        std::fill(local_.begin(), local_.end(), NONE);
        isAsleep_.resize(atom_.nlocal + atom_.nghost);
        for (int i = 0; i < int(isAsleep_.size()); ++i) {
            isAsleep_[i] = sleeps(i);
            if (i < atom_.nlocal && indexOf(i) != NONE) local_[indexOf(i)] = i;
        }
    }

protected:
    static constexpr int NONE = -1;

    /// Appends a sleeper, whose atom has to be made before the next rebuild ends.
    void append(LAMMPS_NS::tagint tag) {
        if (size_t(tag) >= indexOfTag_.size()) indexOfTag_.resize(size_t(tag) + 1, NONE);
        indexOfTag_[tag] = int(tags_.size());
        tags_.push_back(tag), asleep_.push_back(1), local_.push_back(NONE);
    }

    /// Moves the last grain into the place of another, whose atom is left in the group.
    void swapOut(uint32_t index) {
        clearHistory();
        if (local_[index] != NONE) atom_.mask[local_[index]] |= groupBit_;
        indexOfTag_[tags_.back()] = int(index);
        indexOfTag_[tags_[index]] = NONE;
        const auto swap = [&](auto&... lists) { ((lists[index] = lists.back(), lists.pop_back()), ...); };
        swap(tags_, asleep_, local_);
    }

    struct Exchanged {
        Xyz position, velocity, spin;
        double radius;
    };

    LAMMPS_NS::NeighList& list() const { return *lmp_.force->pair->list; }
    int indexOf(int i) const { return size_t(atom_.tag[i]) < indexOfTag_.size() ? indexOfTag_[atom_.tag[i]] : NONE; }
    bool sleeps(int i) const { return indexOf(i) != NONE && asleep_[indexOf(i)]; }

    void putSleepersInGroup(bool inGroup) {
        findAtoms();
        for (int i = 0; i < atom_.nlocal; ++i) {
            if (isAsleep_[i]) atom_.mask[i] = inGroup ? atom_.mask[i] | groupBit_ : atom_.mask[i] & ~groupBit_;
        }
    }

    /// Atoms outside the pool count as moving, so they always stay in the list.
    void chooseListed() {
        shell_.reset(lmp_, size_t(atom_.natoms));
        for (int i = 0; i < atom_.nlocal; ++i) {
            if (!sleeps(i)) shell_.addMoving(atom_.x[i]);
        }
        shell_.spread(lmp_.world);
        hasShell_ = true;
        for (int i = 0; i < atom_.nlocal; ++i) {
            const bool listed = shell_.zoneOf(atom_.x[i]) != Shell::OUTSIDE;
            atom_.mask[i] = listed ? atom_.mask[i] | listedBit_ : atom_.mask[i] & ~listedBit_;
        }
    }

    /// Picks the rows of the neighbour list that hold a wanted atom. The pair style then spends nothing on the shell.
    template <class Wanted>
    void chooseRows(Wanted wanted) {
        const LAMMPS_NS::NeighList& rows = list();
        const auto wantedNeighbour = [&](int j) { return wanted(j & NEIGHMASK); };
        const auto holdsOne = [&](int i) {
            return wanted(i) || std::any_of(rows.firstneigh[i], rows.firstneigh[i] + rows.numneigh[i], wantedNeighbour);
        };
        chosenRows_.clear();
        std::copy_if(rows.ilist, rows.ilist + rows.inum, std::back_inserter(chosenRows_), holdsOne);
        otherRows_ = chosenRows_.data(), otherRowCount_ = int(chosenRows_.size());
    }

    /// Puts the chosen rows in the list, or takes them out again. Saving the contact history needs every row.
    void swapRows() {
        std::swap(list().ilist, otherRows_);
        std::swap(list().inum, otherRowCount_);
        rowsAreSwapped_ = !rowsAreSwapped_;
    }

    /// The contact history has no public interface, but a pair style drops it for grains that do not touch. So it is
    /// shown the new sleepers with no radius, at a point in the step where forces are about to be zeroed.
    void clearHistory() {
        if (justFrozen_.empty()) return;
        std::sort(justFrozen_.begin(), justFrozen_.end());
        std::vector<std::pair<int, double>> radii;
        const auto shrink = [&](int i) { radii.emplace_back(i, std::exchange(atom_.radius[i], 0.0)); };
        for (uint32_t index : justFrozen_) {
            if (local_[index] != NONE) shrink(local_[index]);
        }
        for (int k = 0; k < lmp_.modify->nfix; ++k) {
            LAMMPS_NS::Fix& fix = *lmp_.modify->fix[k];
            if (std::strncmp(fix.style, "wall/gran", 9) != 0) continue;
            for (const auto& frozen : radii) fix.set_arrays(frozen.first);
        }
        for (int ghost = atom_.nlocal; ghost < int(isAsleep_.size()); ++ghost) {
            const auto index = uint32_t(indexOf(ghost));
            if (isAsleep_[ghost] && std::binary_search(justFrozen_.begin(), justFrozen_.end(), index)) shrink(ghost);
        }
        chooseRows([&](int i) { return atom_.radius[i] == 0.0; });
        // During set-up a pair style leaves the history of touching pairs as it is.
        const int setupFlag = std::exchange(lmp_.update->setupflag, 1);
        swapRows();
        lmp_.force->pair->compute(0, 0);
        swapRows();
        lmp_.update->setupflag = setupFlag;
        for (const auto& [i, radius] : radii) atom_.radius[i] = radius;
        justFrozen_.clear();
        rowsAreStale_ = true;
    }

    LAMMPS_NS::LAMMPS& lmp_;
    LAMMPS_NS::Atom& atom_;
    const int groupBit_, sortFrequency_;
    std::vector<LAMMPS_NS::tagint> tags_;
    std::vector<int> indexOfTag_;
    /// By the pool's index.
    std::vector<uint8_t> asleep_;
    std::vector<int> local_;
    /// By LAMMPS's index, ghosts included.
    std::vector<uint8_t> isAsleep_;
    std::vector<int> chosenRows_;
    int* otherRows_ = nullptr;
    int otherRowCount_ = 0;
    std::vector<uint32_t> justFrozen_;
    std::vector<Exchanged> exchanged_;
    Shell shell_;
    Hooks& hooks_;
    int listedBit_ = 0;
    bool hasShell_ = false, rowsAreStale_ = false, rowsAreSwapped_ = false, isRestored_ = false;
};

}  // namespace talus::lammps

template <>
struct talus::PoolAccess<talus::lammps::Pool> : talus::BatchedPoolAccess<talus::lammps::Pool> {};

#endif
