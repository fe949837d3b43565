// Talus's shapes from Jolt's.
#ifndef TALUS_JOLT_SHAPES_HPP
#define TALUS_JOLT_SHAPES_HPP

#include "convert.hpp"  // First, as Jolt requires.

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include "../adapter/shape_list.hpp"

namespace talus::detail::jolt {

inline void gatherTriangles(const JPH::TransformedShape& leaf, const JPH::AABox& bounds, ShapeList& list) {
    constexpr int BATCH = JPH::Shape::cGetTrianglesMinTrianglesRequested;
    JPH::Shape::GetTrianglesContext context;
    JPH::Float3 corners[3 * BATCH];
    leaf.GetTrianglesStart(context, bounds, JPH::RVec3::sZero());
    while (const int count = leaf.GetTrianglesNext(context, BATCH, corners)) {
        for (int k = 0; k < 3 * count; ++k) list.addCorner({corners[k].x, corners[k].y, corners[k].z});
    }
}

inline void gatherLeaf(const JPH::TransformedShape& leaf, const JPH::AABox& bounds, ShapeList& list) {
    const JPH::Shape& given = *leaf.mShape;
    const JPH::Vec3 scale = leaf.GetShapeScale().Abs();
    const talus_pose place = poseOf(leaf.mShapePositionCOM, leaf.mShapeRotation);
    // Jolt's cylinders and capsules lie along y.
    const JPH::Quat upToY =
        JPH::Quat::sFromTo(list.up == 1 ? JPH::Vec3::sAxisY() : JPH::Vec3::sAxisZ(), JPH::Vec3::sAxisY());
    const talus_pose laid = poseOf(leaf.mShapePositionCOM, leaf.mShapeRotation * upToY);
    switch (given.GetSubType()) {
        case JPH::EShapeSubType::Box:
            return list.add(
                shape::box(vectorOf(scale * static_cast<const JPH::BoxShape&>(given).GetHalfExtent()), place));
        case JPH::EShapeSubType::Sphere:
            return list.add(
                shape::sphere(scale.GetX() * static_cast<const JPH::SphereShape&>(given).GetRadius(), place));
        case JPH::EShapeSubType::Cylinder: {
            const auto& cylinder = static_cast<const JPH::CylinderShape&>(given);
            return list.add(
                shape::cylinder(scale.GetX() * cylinder.GetRadius(), scale.GetY() * cylinder.GetHalfHeight(), laid));
        }
        case JPH::EShapeSubType::Capsule: {
            const auto& capsule = static_cast<const JPH::CapsuleShape&>(given);
            return list.add(shape::capsule(scale.GetX() * capsule.GetRadius(),
                                           scale.GetY() * capsule.GetHalfHeightOfCylinder(), laid));
        }
        case JPH::EShapeSubType::Plane:
        case JPH::EShapeSubType::HeightField:
            throw std::invalid_argument(
                "the body has a plane or a heightfield, which cannot dig: leave the body out, "
                "or set the attachment's `shapes`");
        default:
            gatherTriangles(leaf, bounds, list);
    }
}

/// About the centre of mass. Jolt itself takes compounds and decorated shapes apart.
inline void gatherShapes(const JPH::Shape& root, ShapeList& list) {
    JPH::AABox bounds = root.GetLocalBounds();
    // Any margin keeps rounding from losing a part at the edge.
    bounds.ExpandBy(JPH::Vec3::sReplicate(1));
    JPH::AllHitCollisionCollector<JPH::TransformedShapeCollector> leaves;
    root.CollectTransformedShapes(bounds, JPH::Vec3::sZero(), JPH::Quat::sIdentity(), JPH::Vec3::sReplicate(1), {},
                                  leaves, {});
    for (const JPH::TransformedShape& leaf : leaves.mHits) gatherLeaf(leaf, bounds, list);
}

}  // namespace talus::detail::jolt

#endif
