// Soil as triangles to draw.
#ifndef TALUS_SURFACE_MESH_HPP
#define TALUS_SURFACE_MESH_HPP

#include <array>
#include <vector>

#include "error.hpp"

namespace talus {

/// From `Field::loadMesh` or `Field::terrainMesh`.
struct SurfaceMesh {
    std::vector<talus_vertex> vertices;
    /// Indices into `vertices`. For corners a, b and c, the cross product of b - a and c - a points out of the soil.
    std::vector<std::array<uint32_t, 3>> triangles;
};

namespace detail {

/// Repeats a call that gives a mesh until there is room for it, starting with the memory that `mesh` has.
template <class Call>
SurfaceMesh meshedBy(SurfaceMesh mesh, Call&& call) {
    size_t vertices = mesh.vertices.capacity(), triangles = mesh.triangles.capacity();
    for (bool fitted = false;;) {
        mesh.vertices.resize(vertices);
        mesh.triangles.resize(triangles);
        if (fitted) return mesh;
        check(call(mesh.vertices.data(), mesh.vertices.size(), &vertices,
                   reinterpret_cast<uint32_t*>(mesh.triangles.data()), mesh.triangles.size(), &triangles));
        fitted = vertices <= mesh.vertices.size() && triangles <= mesh.triangles.size();
    }
}

}  // namespace detail
}  // namespace talus

#endif
