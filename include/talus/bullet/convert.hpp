// Bullet's vectors and transforms as Talus's, and back.
#ifndef TALUS_BULLET_CONVERT_HPP
#define TALUS_BULLET_CONVERT_HPP

#include <btBulletDynamicsCommon.h>

#include "../coupling/mechanism.hpp"

namespace talus::detail::bullet {

inline Vector vectorOf(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline btVector3 toEngine(const double* v) { return {btScalar(v[0]), btScalar(v[1]), btScalar(v[2])}; }
inline Six sixOf(const btScalar* along, const btScalar* about) {
    return {along[0], along[1], along[2], about[0], about[1], about[2]};
}

inline talus_pose poseOf(const btTransform& transform) {
    const btQuaternion turn = transform.getRotation();
    return pose(vectorOf(transform.getOrigin()), {turn.w(), turn.x(), turn.y(), turn.z()});
}

}  // namespace talus::detail::bullet

#endif
