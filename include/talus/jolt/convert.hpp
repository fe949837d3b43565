// Jolt's vectors and rotations as Talus's, and back.
#ifndef TALUS_JOLT_CONVERT_HPP
#define TALUS_JOLT_CONVERT_HPP

#include <Jolt/Jolt.h>  // First, as Jolt requires.

#include <Jolt/Physics/PhysicsSystem.h>

#include "../coupling.hpp"

namespace talus::detail::jolt {

/// Positions are doubles in some builds of Jolt.
template <class Xyz>
Vector vectorOf(const Xyz& v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}
inline JPH::Vec3 toEngine(const double* v) { return {float(v[0]), float(v[1]), float(v[2])}; }
inline JPH::RVec3 toPosition(const Vector& v) { return {JPH::Real(v[0]), JPH::Real(v[1]), JPH::Real(v[2])}; }
template <class Xyz>
void put(double* to, const Xyz& v) {
    to[0] = v.GetX(), to[1] = v.GetY(), to[2] = v.GetZ();
}

inline talus_pose poseOf(JPH::RVec3Arg position, JPH::QuatArg turn) {
    return pose(vectorOf(position), {turn.GetW(), turn.GetX(), turn.GetY(), turn.GetZ()});
}
inline talus_pose poseOf(const JPH::Body& body) { return poseOf(body.GetCenterOfMassPosition(), body.GetRotation()); }

}  // namespace talus::detail::jolt

#endif
