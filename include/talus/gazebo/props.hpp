// The links that stand on the ground, and the boxes round them.
#ifndef TALUS_GAZEBO_PROPS_HPP
#define TALUS_GAZEBO_PROPS_HPP

#include <map>

#include "../adapter/height_grid.hpp"
#include "masks.hpp"
#include "shapes.hpp"

namespace talus::detail::gazebo {

class Props {
public:
    Props(const Entities& world, uint16_t groundMask) : world_(world), groundMask_(groundMask) {}

    std::vector<talus_prop> boxes() {
        std::map<Entity, std::optional<Box>> present;
        std::map<Entity, Box> ofLinks;
        for (Entity collision : allOf<components::CollisionElement>(world_)) {
            const sdf::Collision& element = elementOf(world_, collision);
            if (!(maskOf(element) & groundMask_) || isStatic(world_, collision)) continue;
            const auto known = ownBoxes_.find(collision);
            const auto& own = present[collision] = known != ownBoxes_.end() ? known->second : boxOf(*element.Geom());
            if (!own) continue;
            const Pose3d place = gz::sim::worldPose(collision, world_);
            // A ball's box must not swell as it rolls.
            const bool isBall = element.Geom()->Type() == sdf::GeometryType::SPHERE;
            ofLinks[parentOf(world_, collision)] +=
                isBall ? *own + place.Pos() : gz::sim::transformAxisAlignedBox(*own, place);
        }
        ownBoxes_ = std::move(present);
        std::vector<talus_prop> found;
        for (const auto& [link, box] : ofLinks) {
            talus_prop prop;
            put(prop.min, box.Min()), put(prop.max, box.Max());
            if (isBox(prop)) found.push_back(prop);
        }
        return found;
    }

    void forget() { ownBoxes_.clear(); }

private:
    using Box = gz::math::AxisAlignedBox;

    /// A shape that cannot be loaded has none, and the physics lacks it too.
    static std::optional<Box> boxOf(const sdf::Geometry& shape) {
        if (shape.Type() != sdf::GeometryType::MESH && shape.Type() != sdf::GeometryType::POLYLINE) {
            return shape.AxisAlignedBox({});
        }
        if (shape.MeshShape() && !gz::sim::loadMesh(*shape.MeshShape())) return {};
        std::optional<Box> box;
        for (const Vector3d& corner : cornersOf(shape)) box = box.value_or(Box()) + Box(corner, corner);
        return box;
    }

    const Entities& world_;
    uint16_t groundMask_;
    /// Each in its collision's frame.
    std::map<Entity, std::optional<Box>> ownBoxes_;
};

}  // namespace talus::detail::gazebo

#endif
