// A LAMMPS group whose atoms come and go during a run, in a box that follows them.
#ifndef TALUS_LAMMPS_GROWING_POOL_HPP
#define TALUS_LAMMPS_GROWING_POOL_HPP

#include "pool.hpp"  // First, since it prepares for LAMMPS's headers.

#include <lammps/comm.h>
#include <lammps/library.h>

#include "../exchange.hpp"

namespace talus::lammps {

/// Atoms can be made and deleted only while LAMMPS rebuilds its neighbour list. So a change asks for a rebuild in the
/// same step, and waits for it.
class GrowingPool : public Pool {
public:
    GrowingPool(LAMMPS_NS::LAMMPS& lmp, int groupBit, int atomType, double largestRadius, std::function<void()> onStep)
        : Pool(lmp, groupBit, {}, std::move(onStep)), atomType_(atomType), diameter_(2 * largestRadius) {
        hooks_.afterInit = [this] {
            widenCutoff();
            dropTakenTags();
        };
        hooks_.beforeRebuild = [this, chooseListed = hooks_.beforeRebuild] {
            fitBox();
            makeAtoms();  // First, since it counts the atoms afresh.
            deleteAtoms();
            chooseListed();
        };
    }

    void add(const talus_new_grain* grains, size_t count) {
        if (freeTags_.size() < count) findFreeTags(count - freeTags_.size());
        for (size_t k = 0; k < count; ++k) {
            coming_.emplace_back(freeTags_.back(), grains[k]);
            append(freeTags_.back());
            freeTags_.pop_back();
        }
        hooks_.next_reneighbor = lmp_.update->ntimestep;
    }

    void remove(const uint32_t* indices, size_t count) {
        for (size_t k = 0; k < count; ++k) {
            going_.push_back(tags_[indices[k]]);
            swapOut(indices[k]);
        }
        std::sort(going_.begin(), going_.end());
        hooks_.next_reneighbor = lmp_.update->ntimestep;
    }

private:
    /// In grain diameters: the space that the box leaves round the atoms, so that it seldom has to change.
    static constexpr double PADDING = 4;

    bool isGoing(int i) const {
        return indexOf(i) == NONE && std::binary_search(going_.begin(), going_.end(), atom_.tag[i]);
    }

    /// A granular pair style takes its cut-off from the atoms that exist when a run starts.
    void widenCutoff() {
        LAMMPS_NS::Pair& pair = *lmp_.force->pair;
        double others = diameter_ / 2;
        for (int i = 0; i < atom_.nlocal; ++i) others = (std::max)(others, atom_.radius[i]);
        MPI_Allreduce(MPI_IN_PLACE, &others, 1, MPI_DOUBLE, MPI_MAX, lmp_.world);
        for (int type = 1; type <= atom_.ntypes; ++type) {
            const double cutoff = diameter_ / 2 + others,
                         squared = (std::max)(pair.cutsq[type][atomType_], cutoff * cutoff);
            pair.cutsq[type][atomType_] = pair.cutsq[atomType_][type] = squared;
            pair.cutforce = (std::max)(pair.cutforce, cutoff);
        }
    }

    /// The ids of deleted atoms are used again, so that they do not grow with the distance.
    void findFreeTags(size_t count) {
        LAMMPS_NS::tagint last = lastTag_;
        for (int i = 0; i < atom_.nlocal; ++i) last = (std::max)(last, atom_.tag[i]);
        MPI_Allreduce(&last, &lastTag_, 1, MPI_LMP_TAGINT, MPI_MAX, lmp_.world);
        for (size_t k = 0; k < count; ++k) freeTags_.push_back(++lastTag_);
    }

    /// Between runs the program may make atoms of its own, to which LAMMPS gives the ids after the highest in use.
    void dropTakenTags() {
        std::vector<LAMMPS_NS::tagint> own, taken;
        for (int i = 0; i < atom_.nlocal; ++i) {
            if (indexOf(i) == NONE) own.push_back(atom_.tag[i]);
        }
        gatherAll(lmp_.world, MPI_LMP_TAGINT, own, taken);
        std::sort(taken.begin(), taken.end());
        const auto isTaken = [&](auto tag) { return std::binary_search(taken.begin(), taken.end(), tag); };
        for (auto* tags : {&freeTags_, &resting_}) {
            tags->erase(std::remove_if(tags->begin(), tags->end(), isTaken), tags->end());
        }
    }

    /// A box round the whole site would have too many neighbour bins.
    void fitBox() {
        // The lowest corner is negated, so that one reduction finds both.
        std::array<double, 6> most;
        most.fill(-INFINITY);
        const auto include = [&](const double* at) {
            for (int axis = 0; axis < 3; ++axis) {
                most[axis] = (std::max)(most[axis], -at[axis]), most[3 + axis] = (std::max)(most[3 + axis], at[axis]);
            }
        };
        for (int i = 0; i < atom_.nlocal; ++i) {
            if (!isGoing(i)) include(atom_.x[i]);
        }
        for (const auto& coming : coming_) include(coming.second.position);
        MPI_Allreduce(MPI_IN_PLACE, most.data(), 6, MPI_DOUBLE, MPI_MAX, lmp_.world);
        if (most[0] == -INFINITY) most.fill(0);

        LAMMPS_NS::Domain& domain = *lmp_.domain;
        const double padding = PADDING * diameter_;
        const auto isRight = [&](double gap) { return gap > padding / 8 && gap < 2 * padding; };
        bool fits = true;
        for (int axis = 0; axis < 3; ++axis) {
            fits = fits && isRight(-most[axis] - domain.boxlo[axis]) && isRight(domain.boxhi[axis] - most[3 + axis]);
        }
        if (fits) return;
        for (int axis = 0; axis < 3; ++axis) {
            domain.boxlo[axis] = -most[axis] - padding, domain.boxhi[axis] = most[3 + axis] + padding;
        }
        domain.set_global_box();
        domain.set_local_box();
        lmp_.comm->setup();
        lmp_.neighbor->setup_bins();
    }

    /// LAMMPS's public headers cannot delete an atom, but its next exchange between ranks drops those outside the box.
    void deleteAtoms() {
        if (going_.empty()) return;
        int count = 0;
        for (int i = 0; i < atom_.nlocal; ++i) {
            if (isGoing(i)) atom_.x[i][2] = lmp_.domain->boxlo[2] - 1, ++count;
        }
        MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, lmp_.world);
        atom_.natoms -= count;
        // They wait for one batch, by when no contact history names them.
        freeTags_.insert(freeTags_.end(), resting_.begin(), resting_.end());
        resting_ = std::exchange(going_, {});
    }

    void makeAtoms() {
        std::vector<LAMMPS_NS::tagint> tags;
        std::vector<double> positions;
        std::vector<const talus_new_grain*> byIndex(coming_.empty() ? 0 : size());
        for (const auto& [tag, grain] : coming_) {
            if (indexOfTag_[tag] == NONE) continue;
            tags.push_back(tag);
            positions.insert(positions.end(), grain.position, grain.position + 3);
            byIndex[indexOfTag_[tag]] = &grain;
        }
        if (!tags.empty()) {
            const std::vector<int> types(tags.size(), atomType_);
            const int first = atom_.nlocal;
            lammps_create_atoms(&lmp_, int(tags.size()), tags.data(), types.data(), positions.data(), nullptr, nullptr,
                                0);
            for (int i = first; i < atom_.nlocal; ++i) {
                atom_.radius[i] = byIndex[indexOf(i)]->radius;
                atom_.rmass[i] = byIndex[indexOf(i)]->mass;
                if (!sleeps(i)) atom_.mask[i] |= groupBit_;
            }
        }
        coming_.clear();
    }

    const int atomType_;
    const double diameter_;
    std::vector<std::pair<LAMMPS_NS::tagint, talus_new_grain>> coming_;
    std::vector<LAMMPS_NS::tagint> going_, resting_, freeTags_;
    LAMMPS_NS::tagint lastTag_ = 0;
};

}  // namespace talus::lammps

template <>
struct talus::PoolAccess<talus::lammps::GrowingPool> : talus::BatchedPoolAccess<talus::lammps::GrowingPool> {};
template <>
struct talus::ExchangeAccess<talus::lammps::GrowingPool> : talus::BatchedExchangeAccess<talus::lammps::GrowingPool> {};

#endif
