// Finds a floor that would hold a link up as well as the soil.
#ifndef TALUS_GAZEBO_FLOORS_HPP
#define TALUS_GAZEBO_FLOORS_HPP

#include <sdf/Plane.hh>

#include "masks.hpp"
#include "shapes.hpp"

namespace talus::detail::gazebo {

/// Whether a plane, a box or a mesh has a face on the upright line between two points.
inline bool liesBetween(const sdf::Geometry& shape, const Pose3d& place, const Vector3d& above, const Vector3d& below) {
    const Vector3d from = place.Inverse().CoordPositionAdd(above), to = place.Inverse().CoordPositionAdd(below);
    if (shape.Type() == sdf::GeometryType::PLANE) {
        const Vector3d normal = shape.PlaneShape()->Normal();
        return normal.Dot(from) * normal.Dot(to) <= 0;
    }
    if (shape.Type() == sdf::GeometryType::BOX) {
        const gz::math::AxisAlignedBox box(-shape.BoxShape()->Size() / 2, shape.BoxShape()->Size() / 2);
        return !box.Contains(from) && box.IntersectCheck(from, to - from, 0, from.Distance(to));
    }
    const std::vector<double> heights = crossingsOf(cornersOf(shape), place, above);
    return std::any_of(heights.begin(), heights.end(), [&](double z) { return below.Z() <= z && z <= above.Z(); });
}

/// Whether a static collision that has one of the bits of `mask` lies there.
inline bool hasFloorBetween(const Entities& world, uint16_t mask, const Vector3d& above, const Vector3d& below) {
    for (Entity collision : allOf<components::CollisionElement>(world)) {
        const sdf::Collision& element = elementOf(world, collision);
        if (!(maskOf(element) & mask) || !isStatic(world, collision)) continue;
        if (liesBetween(*element.Geom(), gz::sim::worldPose(collision, world), above, below)) return true;
    }
    return false;
}

}  // namespace talus::detail::gazebo

#endif
