// A rigid tool in LAMMPS, with the grains' own contact law. As an atom, a large ball would widen
// every grain's neighbour cut-off and so slow the fully dynamic baseline.
#pragma once

#include "../../demo/vec.hpp"
#include "world.hpp"

class Tool {
public:
    enum Shape { BALL, BOX, WHEEL };
    /// Gives the vector to a point from the nearest point of one part of a tool. The point is from the tool's centre.
    using Part = std::function<Vec3(Vec3)>;

    /// `half` is half the tool's size along each axis. A wheel's axle is y until it turns.
    Tool(World& world, Shape shape, Vec3 half, Vec3 start)
        : Tool(world, {[this](Vec3 offset) { return outside(offset); }}, half, start) {
        shape_ = shape;
    }

    /// A grain touches each part separately, as it does two plates in a corner. `half` bounds them in every pose.
    Tool(World& world, std::vector<Part> parts, Vec3 half, Vec3 start)
        : center(start), world_(world), parts_(std::move(parts)), half_(half), contacts_(parts_.size()) {
        auto& hooks = talus::lammps::Hooks::add(world.lmp, "tool");
        hooks.afterMove = [this] {
            drive();
            center += velocity * TIME_STEP;
            time += TIME_STEP;
        };
        hooks.afterForces = [this] { touchGrains(); };
    }

    Tool(const Tool&) = delete;
    ~Tool() {
        if (world_.lmp.modify->find_fix("tool") >= 0) world_.lmp.modify->delete_fix("tool");
    }

    talus::WakeVolume volume() const {
        using talus::WakeVolume;
        return (shape_ == BALL ? WakeVolume::sphere(center, half_[0]) : WakeVolume::box(center, half_))
            .rotated(std::cos(heading / 2), 0, 0, std::sin(heading / 2))
            .moving(velocity);
    }

    /// Runs for `seconds`, and gives the mean force of the grains on the tool.
    Vec3 meanForceOver(double seconds) {
        impulse_ = {};
        world_.run(seconds);
        return impulse_ / seconds;
    }

    /// Sets `velocity` and `spin` before each step.
    std::function<void()> drive = [] {};
    Vec3 center, velocity, spin, force, torque;
    /// How far the tool has turned about z, in radians.
    double heading = 0;
    double time = 0;

private:
    struct Contact {
        Vec3 slip;
        int64_t step = -2;
    };

    /// From the nearest point of the tool to `offset`, both from the tool's centre.
    Vec3 outside(Vec3 offset) const {
        Vec3 nearest = offset;
        if (shape_ == WHEEL) nearest[1] = 0;
        if (shape_ != BOX) nearest = nearest * std::min(1.0, half_[0] / norm(nearest));
        for (int axis = 0; axis < 3; ++axis) {
            if (shape_ == BOX || (shape_ == WHEEL && axis == 1))
                nearest[axis] = std::clamp(offset[axis], -half_[axis], half_[axis]);
        }
        return offset - nearest;
    }

    void touchGrains() {
        LAMMPS_NS::Atom& atom = *world_.lmp.atom;
        Vec3 totals[2];
        const double cos = std::cos(heading), sin = std::sin(heading);
        const auto turned = [cos](Vec3 v, double by) {
            return Vec3{cos * v[0] - by * v[1], by * v[0] + cos * v[1], v[2]};
        };
        const Vec3 reach = Vec3{std::abs(cos) * half_[0] + std::abs(sin) * half_[1],
                                std::abs(sin) * half_[0] + std::abs(cos) * half_[1], half_[2]} +
                           Vec3{LARGEST_RADIUS, LARGEST_RADIUS, LARGEST_RADIUS};
        const int count = atom.firstgroupname ? atom.nfirst : atom.nlocal;
        for (int i = 0; i < count; ++i) {
            const Vec3 offset = Vec3::from(atom.x[i]) - center;
            if (std::abs(offset[0]) > reach[0] || std::abs(offset[1]) > reach[1] || std::abs(offset[2]) > reach[2])
                continue;
            for (size_t part = 0; part < parts_.size(); ++part) {
                const Vec3 gap = turned(parts_[part](turned(offset, -sin)), sin);
                const double apart = norm(gap), radius = atom.radius[i];
                if (apart >= radius || apart == 0) continue;
                const Vec3 normal = gap / apart, arm = offset - gap;
                const Vec3 relative =
                    Vec3::from(atom.v[i]) - cross(Vec3::from(atom.omega[i]), gap) - velocity - cross(spin, arm);
                const Vec3 push =
                    hertz(contacts_[part][atom.tag[i]], normal, relative, radius, radius - apart, atom.rmass[i]);
                const Vec3 turn = cross(push, gap);
                for (int axis = 0; axis < 3; ++axis) {
                    atom.f[i][axis] += push[axis], atom.torque[i][axis] += turn[axis];
                }
                totals[0] -= push;
                totals[1] -= cross(arm, push);
            }
        }
        MPI_Allreduce(MPI_IN_PLACE, totals, 6, MPI_DOUBLE, MPI_SUM, world_.lmp.world);
        force = totals[0], torque = totals[1];
        if (!world_.lmp.update->setupflag) impulse_ += force * TIME_STEP;
    }

    /// The force on a grain, by the formula that LAMMPS documents for gran/hertz/history.
    Vec3 hertz(Contact& contact, Vec3 normal, Vec3 relative, double radius, double overlap, double mass) const {
        const int64_t step = world_.lmp.update->ntimestep;
        if (contact.step < step - 1) contact.slip = {};
        const double patch = std::sqrt(overlap * (shape_ == BALL ? radius * half_[0] / (radius + half_[0]) : radius));
        const double closing = -dot(relative, normal), springRate = patch * STIFFNESS * 2 / 7;
        const double pressing = patch * (STIFFNESS * overlap + mass * DAMPING * closing);
        const Vec3 sliding = relative + normal * closing, drag = sliding * (patch * mass * DAMPING / 2);
        if (std::exchange(contact.step, step) != step) contact.slip += sliding * TIME_STEP;
        contact.slip -= normal * dot(contact.slip, normal);
        Vec3 grip = contact.slip * springRate + drag;
        const double limit = FRICTION * std::abs(pressing);
        if (norm(grip) > limit) {
            grip = grip * (limit / norm(grip));
            contact.slip = (grip - drag) / springRate;
        }
        return normal * pressing - grip;
    }

    World& world_;
    std::vector<Part> parts_;
    Shape shape_ = BOX;
    Vec3 half_, impulse_;
    /// For each part, by the grain's id.
    std::vector<std::map<int, Contact>> contacts_;
};

/// A controller that is armed round a tool. In the fully dynamic mode it is left unarmed.
class SleepRound : public talus::LammpsSleep {
public:
    SleepRound(const Tool& tool, World& world, const Mode& mode)
        : LammpsSleep(world.lmp, "grains", mode.value_or(talus::SleepOptions{})) {
        if (!mode) return;
        arm(STEPS_PER_UPDATE, [this, &tool] {
            earlierChanges_ += hasJustChanged();
            return std::vector{tool.volume()};
        });
    }

    /// Adds the mean share of grains that were awake, and the share of updates that changed the sleepers.
    Figures with(Figures figures) const {
        figures["awake_share"] = stats().mean_awake_share;
        figures["changed_share"] = (earlierChanges_ + hasJustChanged()) / std::max(1.0, double(stats().updates));
        return figures;
    }

private:
    bool hasJustChanged() const { return stats().last_wakes > 0 || stats().last_sleeps > 0; }

    int earlierChanges_ = 0;
};
