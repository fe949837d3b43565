// An endless bed for a program that drives LAMMPS as a C++ library.
#ifndef TALUS_LAMMPS_EXCHANGE_HPP
#define TALUS_LAMMPS_EXCHANGE_HPP

#include "lammps/checks.hpp"
#include "lammps/growing_pool.hpp"

namespace talus {

/// Makes and deletes the atoms of one group during the program's own `run` commands, from a field's soil. Every call is
/// collective, and every rank has its own copy of the field.
///
/// The group starts empty, and the integrator and gravity act on it. The box is fixed (`boundary f f f`) and has no
/// walls: the adapter moves it to fit the atoms. The field must outlive this, and so must LAMMPS.
class LammpsExchange {
public:
    /// Gives the wake volumes as they are now, the same on every rank.
    using Volumes = std::function<std::vector<WakeVolume>()>;

    LammpsExchange(LAMMPS_NS::LAMMPS& lmp, std::string group, Field& field, const talus_exchange_options& options,
                   const SleepOptions& sleep = SleepOptions::accurate())
        : lmp_(lmp), group_(std::move(group)), exchange_(field, options, sleep) {}

    LammpsExchange(const LammpsExchange&) = delete;
    LammpsExchange& operator=(const LammpsExchange&) = delete;

    ~LammpsExchange() {
        try {
            release();
        } catch (...) {
            // The field then closes its windows alone, and a destructor has nobody to tell.
        }
    }

    /// From now on, updates once in `steps` time steps, and makes atoms of `atomType`.
    /// Call it between runs; the next `run` must not say `pre no`.
    void arm(int steps, Volumes volumes, int atomType = 1) {
        using lammps::require;
        if (pool_) throw std::logic_error("the exchange is already armed: call release first");
        require(steps > 0, "steps must be at least 1");
        const int bit = lammps::checkedGroupBit(lmp_, group_, lmp_.group->bitmask[lmp_.group->find("all")]);
        require(atomType >= 1 && atomType <= lmp_.atom->ntypes, "atomType must be one of the box's types");
        require(lmp_.group->count(lmp_.group->find(group_)) == 0, "'" + group_ + "' must start empty");
        for (int axis = 0; axis < 3; ++axis) {
            const int* sides = lmp_.domain->boundary[axis];
            require(sides[0] == FIXED && sides[1] == FIXED, "the boundary must be f f f");
            // When the box jumps, an atom may be owed to any rank, and LAMMPS hands it only to the next.
            require(lmp_.comm->procgrid[axis] <= 3 && lmp_.comm->style == BRICK,
                    "the ranks must form a brick of at most 3 along each axis");
        }
        auto onStep = [this, steps, volumes = std::move(volumes), step = int64_t(0)]() mutable {
            if (step++ % steps == 0) exchange_.update(*pool_, volumes(), steps * lmp_.update->dt);
        };
        const double radius = exchange_.options().largest_radius;
        pool_ = std::make_unique<lammps::GrowingPool>(lmp_, bit, atomType, radius, std::move(onStep));
    }

    /// Turns every grain back into soil, and restores LAMMPS's settings but for its box.
    /// Call it between runs; the next `run` must not say `pre no`.
    void release() {
        if (!pool_) return;
        pool_->findAtoms();
        exchange_.release(*pool_);
        const auto pool = std::move(pool_);
        pool->restore();
        lmp_.input->one("delete_atoms group " + group_ + " compress no");
    }

    /// For its counts, its options and the state of each grain.
    const Exchange& exchange() const { return exchange_; }

    /// The id of each grain's atom, in the order of `exchange().grainStates()`.
    std::vector<LAMMPS_NS::tagint> atoms() const { return pool_ ? pool_->tags() : std::vector<LAMMPS_NS::tagint>{}; }

private:
    /// How LAMMPS numbers the boundary style `f`, and `comm_style brick`.
    static constexpr int FIXED = 1, BRICK = 0;

    LAMMPS_NS::LAMMPS& lmp_;
    std::string group_;
    Exchange exchange_;
    std::unique_ptr<lammps::GrowingPool> pool_;
};

}  // namespace talus

#endif
