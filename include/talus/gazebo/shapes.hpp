// Talus's shapes from Gazebo's collisions.
#ifndef TALUS_GAZEBO_SHAPES_HPP
#define TALUS_GAZEBO_SHAPES_HPP

#include <gz/common/Mesh.hh>
#include <gz/common/MeshManager.hh>
#include <gz/common/SubMesh.hh>
#include <sdf/Box.hh>
#include <sdf/Capsule.hh>
#include <sdf/Cone.hh>
#include <sdf/Cylinder.hh>
#include <sdf/Ellipsoid.hh>
#include <sdf/Mesh.hh>
#include <sdf/Polyline.hh>
#include <sdf/Sphere.hh>

#include "../adapter/shape_list.hpp"
#include "entities.hpp"

namespace talus::detail::gazebo {

/// Every three make a triangle.
using Corners = std::vector<Vector3d>;

inline Corners cornersOf(const gz::common::Mesh& mesh, const std::string& onlyPart = "", bool centersPart = false) {
    Corners corners;
    for (unsigned index = 0; index < mesh.SubMeshCount(); ++index) {
        const auto part = mesh.SubMeshByIndex(index).lock();
        if (part->SubMeshPrimitiveType() != gz::common::SubMesh::TRIANGLES) continue;
        if (!onlyPart.empty() && part->Name() != onlyPart) continue;
        const Vector3d middle = centersPart && !onlyPart.empty() ? (part->Min() + part->Max()) / 2 : Vector3d::Zero;
        for (unsigned k = 0; k < part->IndexCount() / 3 * 3; ++k) {
            corners.push_back(part->Vertex(unsigned(part->Index(k))) - middle);
        }
    }
    return corners;
}

inline Corners cornersOf(const sdf::Mesh& given) {
    const gz::common::Mesh* mesh = gz::sim::loadMesh(given);
    if (!mesh) throw std::invalid_argument("the mesh " + given.Uri() + " cannot be loaded");
    Corners corners = cornersOf(*mesh, given.Submesh(), given.CenterSubmesh());
    const Vector3d scale = given.Scale();
    for (Vector3d& corner : corners) corner *= scale;
    // A mirror turns the triangles inside out.
    if (scale.X() * scale.Y() * scale.Z() < 0) std::reverse(corners.begin(), corners.end());
    return corners;
}

inline Corners cornersOf(const std::vector<sdf::Polyline>& lines) {
    if (lines.empty()) return {};
    std::vector<std::vector<gz::math::Vector2d>> outlines;
    for (const sdf::Polyline& line : lines) outlines.push_back(line.Points());
    gz::common::MeshManager& meshes = *gz::common::MeshManager::Instance();
    const std::string name = "talus_polyline";
    meshes.CreateExtrudedPolyline(name, outlines, lines.front().Height());
    const Corners corners = meshes.HasMesh(name) ? cornersOf(*meshes.MeshByName(name)) : Corners();
    meshes.RemoveMesh(name);
    return corners;
}

/// Turns an outline of radii and heights, from the bottom up, about z.
inline Corners turnedOutline(const std::vector<std::array<double, 2>>& outline, const Vector3d& scale) {
    constexpr int SECTORS = 32;
    Corners corners;
    const auto add = [&](size_t ring, int sector) {
        const auto [radius, height] = outline[ring];
        const double angle = 2 * GZ_PI * (sector % SECTORS) / SECTORS;
        corners.push_back(scale * Vector3d(radius * std::cos(angle), radius * std::sin(angle), height));
    };
    for (size_t ring = 0; ring + 1 < outline.size(); ++ring) {
        for (int sector = 0; sector < SECTORS; ++sector) {
            if (outline[ring][0] > 0) add(ring, sector), add(ring, sector + 1), add(ring + 1, sector + 1);
            if (outline[ring + 1][0] > 0) add(ring, sector), add(ring + 1, sector + 1), add(ring + 1, sector);
        }
    }
    return corners;
}

inline Corners cornersOf(const sdf::Ellipsoid& ellipsoid) {
    constexpr int BANDS = 16;
    std::vector<std::array<double, 2>> outline;
    for (int band = 0; band <= BANDS; ++band) {
        outline.push_back({std::sin(GZ_PI * (band % BANDS) / BANDS), -std::cos(GZ_PI * band / BANDS)});
    }
    return turnedOutline(outline, ellipsoid.Radii());
}

/// Empty for a solid that Talus has, and for a shape that is no solid.
inline Corners cornersOf(const sdf::Geometry& given) {
    switch (given.Type()) {
        case sdf::GeometryType::MESH:
            return cornersOf(*given.MeshShape());
        case sdf::GeometryType::POLYLINE:
            return cornersOf(given.PolylineShape());
        case sdf::GeometryType::ELLIPSOID:
            return cornersOf(*given.EllipsoidShape());
        case sdf::GeometryType::CONE: {
            const sdf::Cone& cone = *given.ConeShape();
            return turnedOutline({{0, -0.5}, {1, -0.5}, {0, 0.5}}, {cone.Radius(), cone.Radius(), cone.Length()});
        }
        default:
            return {};
    }
}

inline void gatherShapes(const sdf::Collision& collision, const Pose3d& place, ShapeList& list) {
    const sdf::Geometry& given = *collision.Geom();
    const talus_pose at = poseOf(place);
    switch (given.Type()) {
        case sdf::GeometryType::EMPTY:
            return;
        case sdf::GeometryType::BOX:
            return list.add(shape::box(vectorOf(given.BoxShape()->Size() / 2), at));
        case sdf::GeometryType::SPHERE:
            return list.add(shape::sphere(given.SphereShape()->Radius(), at));
        case sdf::GeometryType::CYLINDER:
            return list.add(shape::cylinder(given.CylinderShape()->Radius(), given.CylinderShape()->Length() / 2, at));
        case sdf::GeometryType::CAPSULE:
            return list.add(shape::capsule(given.CapsuleShape()->Radius(), given.CapsuleShape()->Length() / 2, at));
        default:
            break;
    }
    const Corners corners = cornersOf(given);
    if (corners.empty()) {
        throw std::invalid_argument("the collision '" + collision.Name() +
                                    "' is a plane, a heightmap or a mesh with no triangles, which cannot dig: leave "
                                    "the link out, or give it a solid shape");
    }
    for (const Vector3d& corner : corners) list.addCorner(vectorOf(place.CoordPositionAdd(corner)));
}

/// Where triangles meet the upright line through `point`, as heights.
inline std::vector<double> crossingsOf(const Corners& corners, const Pose3d& place, const Vector3d& point) {
    std::vector<double> heights;
    for (size_t k = 0; k < corners.size(); k += 3) {
        const Vector3d a = place.CoordPositionAdd(corners[k]), b = place.CoordPositionAdd(corners[k + 1]),
                       c = place.CoordPositionAdd(corners[k + 2]);
        const double area = (b - a).Cross(c - a).Z();
        const double u = (c - b).Cross(point - b).Z() / area, v = (a - c).Cross(point - c).Z() / area, w = 1 - u - v;
        if (u >= 0 && v >= 0 && w >= 0) heights.push_back(u * a.Z() + v * b.Z() + w * c.Z());
    }
    return heights;
}

}  // namespace talus::detail::gazebo

#endif
