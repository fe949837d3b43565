// The soil checks' solids as Gazebo's geometries.
#pragma once

#include <talus/gazebo_soil.hpp>

#include "../common/soil_rig.hpp"

namespace solids {

using gz::math::Pose3d;
using gz::math::Vector3d;

inline Vector3d to(const Point& point) { return {point[0], point[1], point[2]}; }

struct Part {
    sdf::Geometry geometry;
    Pose3d place;

    template <class Shape>
    Part(sdf::GeometryType type, void (sdf::Geometry::*set)(const Shape&), const Shape& shape, const Pose3d& at = {})
        : place(at) {
        geometry.SetType(type), (geometry.*set)(shape);
    }
};

inline Part box(const Point& half, const Point& center = {}, double yaw = 0) {
    sdf::Box shape;
    shape.SetSize(2 * to(half));
    return {sdf::GeometryType::BOX, &sdf::Geometry::SetBoxShape, shape, {to(center), {0, 0, yaw}}};
}

inline Part scaledCube(const Point& half) {
    gz::common::MeshManager& meshes = *gz::common::MeshManager::Instance();
    if (!meshes.HasMesh("cube")) meshes.CreateBox("cube", {2, 2, 2}, {1, 1});
    sdf::Mesh shape;
    shape.SetUri("name://cube"), shape.SetScale(to(half));
    return {sdf::GeometryType::MESH, &sdf::Geometry::SetMeshShape, shape};
}

/// Gazebo has no hull of given points, so this convex shape stands in for one.
inline Part prism(const Point& half) {
    sdf::Polyline outline;
    outline.SetHeight(2 * half[2]);
    for (const auto& [x, y] : {std::pair{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}) {
        outline.AddPoint({x * half[0], y * half[1]});
    }
    return {sdf::GeometryType::POLYLINE, &sdf::Geometry::SetPolylineShape, std::vector{outline},
            {0, 0, -half[2], 0, 0, 0}};
}

template <class Shape>
Part alongY(sdf::GeometryType type, void (sdf::Geometry::*set)(const Shape&), double radius, double halfLength) {
    Shape shape;
    shape.SetRadius(radius), shape.SetLength(2 * halfLength);
    return {type, set, shape, {0, 0, 0, -GZ_PI / 2, 0, 0}};
}

inline std::vector<Part> partsOf(const Solid& solid) {
    using Type = sdf::GeometryType;
    const auto [x, y, z] = solid.half;
    switch (solid.form) {
        case Form::BOX:
            return {box(solid.half)};
        case Form::HULL:
            return {prism(solid.half)};
        case Form::MESH:
            return {scaledCube(solid.half)};
        case Form::COMPOUND:
            return {box({y, x / 2, z}, {x / 2, 0, 0}, GZ_PI / 2), box({x / 2, y, z}, {-x / 2, 0, 0})};
        case Form::SPHERE: {
            sdf::Sphere sphere;
            sphere.SetRadius(x);
            return {{Type::SPHERE, &sdf::Geometry::SetSphereShape, sphere}};
        }
        case Form::CYLINDER:
            return {alongY(Type::CYLINDER, &sdf::Geometry::SetCylinderShape, x, y)};
        case Form::CAPSULE:
            return {alongY(Type::CAPSULE, &sdf::Geometry::SetCapsuleShape, x, y - x)};
        case Form::CONE:
            return {alongY(Type::CONE, &sdf::Geometry::SetConeShape, x, y)};
        case Form::BIN: {
            std::vector<Part> plates;
            for (const Plate& plate : platesOfBin(solid.half)) plates.push_back(box(plate.half, plate.center));
            return plates;
        }
        case Form::PLANE:
            return {{Type::PLANE, &sdf::Geometry::SetPlaneShape, sdf::Plane()}};
        default:
            return {};
    }
}

}  // namespace solids
