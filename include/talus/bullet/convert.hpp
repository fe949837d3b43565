// Bullet's vectors and transforms as Talus's, and back.
#ifndef TALUS_BULLET_CONVERT_HPP
#define TALUS_BULLET_CONVERT_HPP

#include <btBulletDynamicsCommon.h>

#include "../coupling.hpp"

namespace talus::detail::bullet {

inline Vector vectorOf(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline btVector3 toEngine(const double* v) { return {btScalar(v[0]), btScalar(v[1]), btScalar(v[2])}; }
inline void put(double* to, const btVector3& v) { to[0] = v.x(), to[1] = v.y(), to[2] = v.z(); }

inline talus_pose poseOf(const btTransform& transform) {
    const btQuaternion turn = transform.getRotation();
    return pose(vectorOf(transform.getOrigin()), {turn.w(), turn.x(), turn.y(), turn.z()});
}

}  // namespace talus::detail::bullet

#endif
