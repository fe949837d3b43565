// Gazebo's links as a coupling's.
#ifndef TALUS_GAZEBO_LINKS_HPP
#define TALUS_GAZEBO_LINKS_HPP

#include <gz/sim/Link.hh>
#include <gz/sim/components/AngularVelocity.hh>
#include <gz/sim/components/ExternalWorldWrenchCmd.hh>
#include <gz/sim/components/Gravity.hh>
#include <gz/sim/components/LinearVelocity.hh>
#include <map>

#include "entities.hpp"

namespace talus::detail::gazebo {

inline Vector3d gravityOf(const Entities& world) {
    return valueOf<components::Gravity>(world, gz::sim::worldEntity(world));
}

/// The physics stops reporting a link that moves under a micrometre in a step, and stiff soil would shake one whose
/// velocity is stale. It always reports a link's children, as it does sensors, so each link gets a child, its probe,
/// at its centre of mass.
class Links {
public:
    explicit Links(Entities& world) : world_(world) {}

    /// The link's axes, at its centre of mass.
    Pose3d placeOf(Entity link) const {
        const auto probe = probes_.find(link);
        if (probe != probes_.end()) return valueOf<components::WorldPose>(world_, probe->second);
        return gz::sim::worldPose(link, world_) * centerOf(link);
    }
    /// The link's own frame.
    Pose3d frameOf(Entity link) const { return placeOf(link) * centerOf(link).Inverse(); }

    Link describe(Entity entity, const Vector3d& gravity) {
        Link link;
        link.id = uint32_t(entity);
        const Pose3d place = placeOf(entity);
        put(link.position, place.Pos());
        if (isStatic(world_, entity)) return link;

        const Entity probe = probeOf(entity);
        put(link.velocity, valueOf<components::WorldLinearVelocity>(world_, probe));
        put(link.angular_velocity, place.Rot() * valueOf<components::AngularVelocity>(world_, probe));
        const gz::math::Inertiald inertial = valueOf<components::Inertial>(world_, entity);
        const double mass = inertial.MassMatrix().Mass();
        std::fill_n(link.inverse_mass, 3, 1 / mass);
        const gz::math::Matrix3d turn(place.Rot()), inverse = turn * inertial.Moi().Inverse() * turn.Transposed();
        for (size_t k = 0; k < 9; ++k) link.inverse_inertia[k] = (inverse(k / 3, k % 3) + inverse(k % 3, k / 3)) / 2;

        // The gyroscopic torque changes slowly, and is left to be inferred.
        Vector3d force, torque;
        if (const auto* others = world_.Component<components::ExternalWorldWrenchCmd>(entity)) {
            const auto read = [](const gz::msgs::Vector3d& v) { return Vector3d(v.x(), v.y(), v.z()); };
            force = read(others->Data().force());
            torque = read(others->Data().torque()) - armOf(entity).Cross(force);
        }
        if (valueOf<components::GravityEnabled>(world_, entity, true)) force += mass * gravity;
        put(link.wrench.force, force), put(link.wrench.torque, torque);
        return link;
    }

    void push(Entity link, const talus_wrench& wrench) {
        const Vector3d force = toEngine(wrench.force);
        gz::sim::Link(link).AddWorldWrench(world_, force, toEngine(wrench.torque) + armOf(link).Cross(force));
    }

    void forgetRemoved() {
        for (auto probe = probes_.begin(); probe != probes_.end();) {
            probe = world_.HasEntity(probe->second) ? std::next(probe) : probes_.erase(probe);
        }
    }
    void removeProbes() {
        for (const auto& [link, probe] : std::exchange(probes_, {})) {
            if (world_.HasEntity(probe)) world_.RequestRemoveEntity(probe);
        }
    }

private:
    Pose3d centerOf(Entity link) const { return {centerOfMassIn(world_, link), gz::math::Quaterniond::Identity}; }
    /// From the link's origin, about which Gazebo's wrenches are, to its centre of mass.
    Vector3d armOf(Entity link) const { return placeOf(link).Rot() * centerOfMassIn(world_, link); }

    Entity probeOf(Entity link) {
        if (const auto found = probes_.find(link); found != probes_.end()) return found->second;
        const Pose3d place = placeOf(link);
        const Vector3d spin = valueOf<components::WorldAngularVelocity>(world_, link);
        const Vector3d velocity = valueOf<components::WorldLinearVelocity>(world_, link) + spin.Cross(armOf(link));
        const Entity probe = addChild(world_, link, centerOf(link));
        world_.CreateComponent(probe, components::WorldPose(place));
        world_.CreateComponent(probe, components::WorldLinearVelocity(velocity));
        world_.CreateComponent(probe, components::AngularVelocity(place.Rot().RotateVectorReverse(spin)));
        return probes_[link] = probe;
    }

    Entities& world_;
    std::map<Entity, Entity> probes_;
};

}  // namespace talus::detail::gazebo

#endif
