// Gazebo's vectors and poses as Talus's, and back.
#ifndef TALUS_GAZEBO_CONVERT_HPP
#define TALUS_GAZEBO_CONVERT_HPP

#include <gz/math/Pose3.hh>

#include "../coupling.hpp"

namespace talus::detail::gazebo {

using gz::math::Pose3d;
using gz::math::Vector3d;

inline Vector vectorOf(const Vector3d& v) { return {v.X(), v.Y(), v.Z()}; }
inline Vector3d toEngine(const double* v) { return {v[0], v[1], v[2]}; }
inline void put(double* to, const Vector3d& v) { to[0] = v.X(), to[1] = v.Y(), to[2] = v.Z(); }

inline talus_pose poseOf(const Pose3d& place) {
    const gz::math::Quaterniond& turn = place.Rot();
    return pose(vectorOf(place.Pos()), {turn.W(), turn.X(), turn.Y(), turn.Z()});
}

}  // namespace talus::detail::gazebo

#endif
