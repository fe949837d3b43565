// Pool sleep for a program that drives LAMMPS as a C++ library, on one rank or many.
#ifndef TALUS_LAMMPS_HPP
#define TALUS_LAMMPS_HPP

#include "lammps/checks.hpp"

namespace talus {

/// Sleeps the atoms of one group during the program's own `run` commands. Every call is collective.
///
/// The integrator has to act on that group rather than on `all`. Atoms outside it are never changed.
/// Destroy this before LAMMPS; doing so while armed releases the grains.
class LammpsSleep {
public:
    /// Gives the wake volumes as they are now, the same on every rank.
    using Volumes = std::function<std::vector<WakeVolume>()>;

    LammpsSleep(LAMMPS_NS::LAMMPS& lmp, std::string group, const SleepOptions& options = {})
        : lmp_(lmp), group_(std::move(group)), controller_(options) {}

    /// Freezes the quiet grains, and from then on updates once in `steps` time steps.
    /// The options' `period` is taken from the box as it is now.
    /// Call it between runs; the next `run` must not say `pre no`.
    void arm(int steps, Volumes volumes) {
        if (pool_) throw std::logic_error("the controller is already armed: call release first");
        lammps::require(steps > 0, "steps must be at least 1");
        const int bit = lammps::checkedGroupBit(lmp_, group_);
        SleepOptions options = controller_.options();
        for (int axis = 0; axis < 3; ++axis) {
            options.period[axis] = lmp_.domain->periodicity[axis] ? lmp_.domain->prd[axis] : 0.0;
        }
        controller_ = GranularPoolSleepController(options);
        auto onStep = [this, steps, volumes = std::move(volumes), step = int64_t(0)]() mutable {
            if (step++ % steps == 0) controller_.update(*pool_, volumes(), steps * lmp_.update->dt);
        };
        pool_ = std::make_unique<lammps::Pool>(lmp_, bit, gatherTags(bit), std::move(onStep));
        try {
            controller_.arm(*pool_);
        } catch (...) {
            release();
            throw;
        }
    }

    /// Returns every grain to the group, and restores the neighbour, sorting and communication settings.
    /// Call it between runs; the next `run` must not say `pre no`.
    void release() {
        controller_.detach();
        if (const auto pool = std::move(pool_)) pool->restore();
    }

    /// LAMMPS's `write_restart`, with the sleepers saved in their group, so that they restore as dynamic grains.
    /// Call it between runs; the next `run` must not say `pre no`.
    void writeRestart(const std::string& path) {
        // Triple quotes keep spaces, `$`, `#` and other quotes as they are.
        const auto write = [&] { lmp_.input->one(R"(write_restart """)" + path + R"(""")"); };
        pool_ ? pool_->checkpoint(write) : write();
    }

    /// The ids of the atoms that are out of the group only because they sleep.
    std::vector<LAMMPS_NS::tagint> sleepingAtoms() const {
        std::vector<LAMMPS_NS::tagint> tags;
        for (uint32_t index : controller_.sleepingGrains()) tags.push_back(pool_->tags()[index]);
        return tags;
    }

    talus_sleep_stats stats() const { return controller_.stats(); }

private:
    std::vector<LAMMPS_NS::tagint> gatherTags(int bit) const {
        std::vector<LAMMPS_NS::tagint> own, all;
        for (int i = 0; i < lmp_.atom->nlocal; ++i) {
            if (lmp_.atom->mask[i] & bit) own.push_back(lmp_.atom->tag[i]);
        }
        lammps::gatherAll(lmp_.world, MPI_LMP_TAGINT, own, all);
        std::sort(all.begin(), all.end());
        return all;
    }

    LAMMPS_NS::LAMMPS& lmp_;
    std::string group_;
    GranularPoolSleepController controller_;
    std::unique_ptr<lammps::Pool> pool_;
};

}  // namespace talus

#endif
