// The coupling. Each method is the talus_coupling_ call of the same name, which talus.h describes.
#ifndef TALUS_COUPLING_HPP
#define TALUS_COUPLING_HPP

#include <cmath>

#include "field.hpp"

namespace talus {

/// Each of these is the C struct, filled with its defaults.
struct Mechanism : talus_mechanism {
    Mechanism() { check(talus_mechanism_init(this, sizeof(talus_mechanism))); }
};

struct Link : talus_link {
    Link() { check(talus_link_init(this, sizeof(talus_link))); }
};

struct Joint : talus_joint {
    Joint(uint32_t lockedAxes, uint32_t firstLink, uint32_t secondLink, const Vector& at,
          const Vector& along = {1, 0, 0}) {
        check(talus_joint_init(this, sizeof(talus_joint)));
        locked = lockedAxes, first = firstLink, second = secondLink;
        std::copy(at.begin(), at.end(), anchor);
        std::copy(along.begin(), along.end(), axis);
    }
};

/// By default it holds a speed of 0, whatever that takes.
struct Constraint : talus_constraint {
    Constraint() { check(talus_constraint_init(this, sizeof(talus_constraint))); }

    static Constraint motor(double target, double mostForce) {
        Constraint made;
        made.speed = target, made.least = -mostForce, made.most = mostForce;
        return made;
    }
    /// One that the host steps implicitly.
    static Constraint spring(double stretch, double rate, double damper) {
        Constraint made;
        made.position = stretch, made.stiffness = rate, made.damping = damper;
        return made;
    }
    /// Stops a move backwards once it has closed `gap`.
    static Constraint limit(double gap) {
        Constraint made = spring(gap, INFINITY, 0);
        made.least = 0;
        return made;
    }
};

struct Mount : talus_mount {
    Mount(talus_body id, const talus_pose& place, uint32_t kind = TALUS_MOVER_PATH, uint32_t moverIndex = 0) {
        check(talus_mount_init(this, sizeof(talus_mount)));
        body = id, pose = place, mover = kind, index = moverIndex;
    }
};

/// What a host tells a coupling in one step.
struct Machines {
    std::vector<talus_mechanism> mechanisms;
    std::vector<talus_link> links;
    std::vector<talus_joint> joints;
    std::vector<talus_constraint> constraints;
    std::vector<talus_term> terms;
    std::vector<talus_mount> mounts;

    /// Adds a constraint on one speed. `kind` is a `TALUS_TERM_`.
    void constrain(talus_constraint constraint, uint32_t kind, uint32_t index, uint32_t axis, double weight = 1) {
        constraint.term_count = 0;
        constraints.push_back(constraint);
        addTerm(kind, index, axis, weight);
    }
    /// Adds another speed to the last constraint.
    void addTerm(uint32_t kind, uint32_t index, uint32_t axis, double weight) {
        if (constraints.empty())
            throw std::logic_error("there is no constraint to add a term to: call `constrain` first");
        terms.push_back({kind, index, axis, 0, weight});
        ++constraints.back().term_count;
    }
    void clear() {
        mechanisms.clear(), links.clear(), joints.clear(), constraints.clear(), terms.clear(), mounts.clear();
    }
};

/// Solves a host's machines together with the soil of one field, which each call is given. It can be moved; to copy
/// one, restore what it saves.
class Coupling {
public:
    Coupling() : Coupling(madeBy(talus_coupling_create)) {}
    static Coupling restore(const std::vector<uint8_t>& bytes) {
        return Coupling(madeBy([&](auto out) { return talus_coupling_restore(bytes.data(), bytes.size(), out); }));
    }
    std::vector<uint8_t> save() const {
        return detail::listedBy<uint8_t>([&](auto... out) { return talus_coupling_save(get(), out...); });
    }
    /// The C handle, which stays this object's.
    talus_coupling* get() const { return handle_.get(); }

    talus_report step(Field& field, const Machines& given, double dt) {
        talus_machines machines;
        check(talus_machines_init(&machines, sizeof machines));
        const auto point = [](const auto& items, auto& first, auto& count) {
            first = items.data(), count = uint32_t(std::min<size_t>(items.size(), UINT32_MAX));
        };
        point(given.mechanisms, machines.mechanisms, machines.mechanism_count);
        point(given.links, machines.links, machines.link_count);
        point(given.joints, machines.joints, machines.joint_count);
        point(given.constraints, machines.constraints, machines.constraint_count);
        point(given.terms, machines.terms, machines.term_count);
        point(given.mounts, machines.mounts, machines.mount_count);
        wrenches_.resize(given.mounts.size()), reactions_.resize(given.links.size());
        return detail::filledBy<talus_report>([&](auto out) {
            return talus_coupling_step(get(), field.get(), &machines, dt, wrenches_.data(), reactions_.data(), out);
        });
    }
    /// For each mount of the last step.
    const std::vector<talus_wrench>& wrenches() const { return wrenches_; }
    /// For each link of the last step.
    const std::vector<talus_wrench>& reactions() const { return reactions_; }

    void setBelt(const Field& field, talus_body body, const Vector& velocity) {
        check(talus_coupling_set_belt(get(), field.get(), body, velocity.data()));
    }
    void teleport(const Field& field, talus_body body) { check(talus_coupling_teleport(get(), field.get(), body)); }
    void markStart(Field& field) { check(talus_coupling_mark_start(get(), field.get())); }
    void reset(Field& field, uint64_t seed, std::optional<double> reposeAngle = {}) {
        check(talus_coupling_reset(get(), field.get(), seed, reposeAngle ? &*reposeAngle : nullptr));
    }

    // The ground.

    void addHeightfield(const Field& field, uint32_t coarsening = 1, std::optional<std::array<double, 2>> range = {}) {
        check(talus_coupling_add_heightfield(get(), field.get(), coarsening, range ? range->data() : nullptr));
    }
    void updateGround(Field& field, const std::vector<talus_prop>& props = {}) {
        check(talus_coupling_update_ground(get(), field.get(), props.data(), props.size()));
    }
    std::vector<talus_rect> changes() const {
        return detail::listedBy<talus_rect>([&](auto... out) { return talus_coupling_list_changes(get(), out...); });
    }
    talus_heightfield heightfield(uint32_t index = 0) const {
        return detail::filledBy<talus_heightfield>(
            [&](auto out) { return talus_coupling_get_heightfield(get(), index, out); });
    }
    std::vector<talus_rect> patches(uint32_t index = 0) const {
        return detail::listedBy<talus_rect>(
            [&](auto... out) { return talus_coupling_list_patches(get(), index, out...); });
    }
    std::vector<float> readPatch(const talus_rect& patch, uint32_t index = 0) const {
        std::vector<float> heights(size_t{patch.width} * patch.height);
        check(talus_coupling_read_patch(get(), index, &patch, heights.data()));
        return heights;
    }

    // Set-ups that cannot work.

    static void checkGravity(const Field& field, const Vector& gravity) {
        check(talus_coupling_check_gravity(field.get(), gravity.data()));
    }
    static std::optional<std::array<Vector, 2>> floorRay(const Field& field, const Vector& point) {
        double ends[6];
        check(talus_coupling_floor_ray(field.get(), point.data(), ends));
        if (std::isnan(ends[0])) return {};
        return {{Vector{ends[0], ends[1], ends[2]}, Vector{ends[3], ends[4], ends[5]}}};
    }

private:
    struct Destroy {
        void operator()(talus_coupling* coupling) const { talus_coupling_destroy(coupling); }
    };

    explicit Coupling(talus_coupling* made) : handle_(made) {}

    template <class Call>
    static talus_coupling* madeBy(Call call) {
        talus_coupling* made = nullptr;
        check(call(&made));
        return made;
    }

    std::unique_ptr<talus_coupling, Destroy> handle_;
    std::vector<talus_wrench> wrenches_, reactions_;
};

}  // namespace talus

#endif
