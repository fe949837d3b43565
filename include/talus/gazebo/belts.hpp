// Asks Gazebo's track controllers how fast their belts run.
#ifndef TALUS_GAZEBO_BELTS_HPP
#define TALUS_GAZEBO_BELTS_HPP

#include <gz/sim/EventManager.hh>
#include <gz/sim/physics/Events.hh>

#include "entities.hpp"

namespace talus::detail::gazebo {

/// A controller moves a surface by answering the physics about each contact, so it is asked about a contact with level
/// ground. Gives the ground run's velocity in the world, or nothing if no controller has the link.
inline std::optional<Vector3d> beltOf(const Entities& world, gz::sim::EventManager& events, Entity link) {
    if (events.ConnectionCount<gz::sim::events::CollectContactSurfaceProperties>() == 0) return {};
    // The physics removes the component by which a controller claims a collision, so each is asked about.
    for (Entity collision : collisionsOf(world, link)) {
        gz::physics::SetContactPropertiesCallbackFeature::ContactSurfaceParams<gz::sim::events::Policy> answer;
        // The controller takes the side of the collision's middle that the point is on for the outside.
        constexpr double BELOW = 0.01;
        const Vector3d point = gz::sim::worldPose(collision, world).Pos() - BELOW * Vector3d::UnitZ;
        events.Emit<gz::sim::events::CollectContactSurfaceProperties>(
            collision, kNullEntity, point, std::optional<Vector3d>(), std::optional(Vector3d::UnitZ),
            std::optional(0.0), size_t{1}, answer);
        if (!answer.contactSurfaceMotionVelocity || !answer.firstFrictionalDirection) continue;
        // The answer is how the link should move over the ground: along the normal, and the two ways of friction.
        const Vector3d along = toEngine(answer.firstFrictionalDirection->data()).Normalized();
        const Vector3d motion = toEngine(answer.contactSurfaceMotionVelocity->data());
        return -(motion.Y() * along + motion.Z() * Vector3d::UnitZ.Cross(along));
    }
    return {};
}

}  // namespace talus::detail::gazebo

#endif
