// Poses, shapes, materials and arrays, each filled in one call.
#ifndef TALUS_SHAPES_HPP
#define TALUS_SHAPES_HPP

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include "error.hpp"

namespace talus {

using Vector = std::array<double, 3>;

/// A pose at `position`, not rotated unless a quaternion is given.
inline talus_pose pose(const Vector& position = {}, const talus_quaternion& rotation = {1, 0, 0, 0}) {
    return {{position[0], position[1], position[2]}, rotation};
}

/// A `TALUS_PRESET_`, to change as needed.
inline talus_material material(uint32_t preset) {
    talus_material made;
    check(talus_material_init(&made, sizeof made, preset));
    return made;
}

/// A soil whose other values are estimated from these, for a field with this gravity. The angle is in radians.
inline talus_material deriveMaterial(double density, double frictionAngle, double cohesion, double gravity = 9.81) {
    talus_material made;
    check(talus_material_derive(&made, sizeof made, density, frictionAngle, cohesion, gravity));
    return made;
}

/// Likewise, for a `packing` from 0, which is poured loose, to 1, which is compacted.
inline talus_material materialFromPacking(double density, double frictionAngle, double cohesion, double packing,
                                          double gravity = 9.81) {
    talus_material made;
    check(talus_material_from_packing(&made, sizeof made, density, frictionAngle, cohesion, gravity, packing));
    return made;
}

/// A soil that bears as a plate has found it to. Each reading is its diameter, its force and its depth.
inline talus_material materialFromPlate(double density, double frictionAngle, double cohesion,
                                        const std::vector<talus_plate_reading>& readings) {
    talus_material made;
    check(talus_material_from_plate(&made, sizeof made, density, frictionAngle, cohesion, readings.data(),
                                    readings.size()));
    return made;
}

namespace detail {

template <class Scalar>
constexpr uint32_t scalarOf() {
    static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>, "heights are floats or doubles");
    return std::is_same_v<Scalar, float> ? TALUS_F32 : TALUS_F64;
}

inline talus_shape shapeOf(uint32_t kind, const talus_pose& offset, double radius = 0, double halfLength = 0) {
    talus_shape shape;
    check(talus_shape_init(&shape, sizeof shape));
    shape.kind = kind;
    shape.offset = offset;
    shape.radius = radius;
    shape.half_length = halfLength;
    return shape;
}

inline talus_shape toolOf(talus_shape shape, const Vector& joint, const Vector& base, const Vector& teeth, double width) {
    std::copy(joint.begin(), joint.end(), shape.joint);
    std::copy(base.begin(), base.end(), shape.base);
    std::copy(teeth.begin(), teeth.end(), shape.teeth);
    shape.width = width;
    return shape;
}

}  // namespace detail

/// Values to read, x fastest, whose rows start `rowLength` values apart. That may be negative.
template <class Scalar>
talus_array array(const Scalar* data, ptrdiff_t rowLength) {
    return {data, sizeof(Scalar), rowLength * ptrdiff_t{sizeof(Scalar)}, detail::scalarOf<Scalar>(), 0};
}

/// Values to write, laid out likewise.
template <class Scalar>
talus_buffer buffer(Scalar* data, ptrdiff_t rowLength) {
    return {data, sizeof(Scalar), rowLength * ptrdiff_t{sizeof(Scalar)}, detail::scalarOf<Scalar>(), 0};
}

/// The shapes of talus.h. Each takes its place in the body last.
namespace shape {

inline talus_shape bucket(const Vector& joint, const Vector& base, const Vector& teeth, double width,
                          const talus_pose& offset = pose()) {
    return detail::toolOf(detail::shapeOf(TALUS_SHAPE_BUCKET, offset), joint, base, teeth, width);
}

inline talus_shape blade(const Vector& joint, const Vector& base, const Vector& teeth, double width,
                         const talus_pose& offset = pose()) {
    return detail::toolOf(detail::shapeOf(TALUS_SHAPE_BLADE, offset), joint, base, teeth, width);
}

inline talus_shape box(const Vector& halfExtents, const talus_pose& offset = pose()) {
    talus_shape made = detail::shapeOf(TALUS_SHAPE_BOX, offset);
    std::copy(halfExtents.begin(), halfExtents.end(), made.half_extents);
    return made;
}

inline talus_shape sphere(double radius, const talus_pose& offset = pose()) {
    return detail::shapeOf(TALUS_SHAPE_SPHERE, offset, radius);
}

inline talus_shape cylinder(double radius, double halfLength, const talus_pose& offset = pose()) {
    return detail::shapeOf(TALUS_SHAPE_CYLINDER, offset, radius, halfLength);
}

inline talus_shape capsule(double radius, double halfLength, const talus_pose& offset = pose()) {
    return detail::shapeOf(TALUS_SHAPE_CAPSULE, offset, radius, halfLength);
}

/// The arrays hold three values for each vertex and triangle, and must last until they are added or prepared.
template <class Scalar>
talus_shape mesh(const Scalar* vertices, size_t vertexCount, const uint32_t* indices, size_t triangleCount,
                 double scale = 1, const talus_pose& offset = pose()) {
    talus_shape made = detail::shapeOf(TALUS_SHAPE_MESH, offset);
    made.vertices = vertices;
    made.vertex_count = vertexCount;
    made.vertex_scalar = detail::scalarOf<Scalar>();
    made.indices = indices;
    made.triangle_count = triangleCount;
    std::fill_n(made.scale, 3, scale);
    return made;
}

}  // namespace shape
}  // namespace talus

#endif
