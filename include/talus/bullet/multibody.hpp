// A btMultiBody as a coupling's links, joints and constraints.
#ifndef TALUS_BULLET_MULTIBODY_HPP
#define TALUS_BULLET_MULTIBODY_HPP

#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyJointLimitConstraint.h>
#include <BulletDynamics/Featherstone/btMultiBodyJointMotor.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

#include "links.hpp"

namespace talus::detail::bullet {

/// Of a link, or with -1 of the base. A collider's own transform is stale once the host has set a joint.
inline btTransform placeOf(const btMultiBody& body, int link) {
    return btTransform(body.localFrameToWorld(link, btMatrix3x3::getIdentity()), body.localPosToWorld(link, {0, 0, 0}));
}

inline bool isDynamic(const btMultiBody& body, int link) {
    return link < 0 ? !body.isBaseStaticOrKinematic() : !body.isLinkAndAllAncestorsStaticOrKinematic(link);
}

/// A multibody sleeps while any of its colliders does.
inline void wake(btMultiBody& body) {
    body.wakeUp();
    for (int link = -1; link < body.getNumLinks(); ++link) {
        if (btCollisionObject* collider = link < 0 ? body.getBaseCollider() : body.getLink(link).m_collider)
            collider->activate();
    }
}

inline void wake(btCollisionObject& object) {
    const btMultiBodyLinkCollider* collider = btMultiBodyLinkCollider::upcast(&object);
    if (collider && !(collider->m_multiBody->isAwake() && object.isActive())) return wake(*collider->m_multiBody);
    if (collider) collider->m_multiBody->wakeUp();
    object.activate();
}

/// Adds the base and then each link, with a joint for each link.
inline void addMultiBody(btMultiBody& body, const btVector3& gravity, Machines& machines) {
    // Bullet allows a link with no mass, and a coupling does not. It gets this share of the whole, a decimetre round.
    constexpr btScalar LEAST_SHARE = 1e-4f, LEAST_GYRATION_SQUARED = 1e-2f;
    const auto first = uint32_t(machines.links.size());
    btScalar whole = body.getBaseMass();
    for (int index = 0; index < body.getNumLinks(); ++index) whole += body.getLinkMass(index);
    const auto addLink = [&](int index, const btTransform& place, const btVector3& velocity, const btVector3& spin) {
        const btScalar mass = index < 0 ? body.getBaseMass() : body.getLinkMass(index);
        btVector3 inverse = index < 0 ? body.getBaseInertia() : body.getLinkInertia(index);
        for (int axis = 0; axis < 3; ++axis) {
            inverse[axis] = 1 / (inverse[axis] > 0 ? inverse[axis] : LEAST_SHARE * whole * LEAST_GYRATION_SQUARED);
        }
        Link link;
        link.id = uint32_t(index);
        put(link.position, place.getOrigin()), put(link.velocity, velocity), put(link.angular_velocity, spin);
        if (isDynamic(body, index)) {
            put(link.inverse_mass, btVector3(1, 1, 1) / (mass > 0 ? mass : LEAST_SHARE * whole));
            putInverseInertia(link, place.getBasis().scaled(inverse).timesTranspose(place.getBasis()), {1, 1, 1});
        }
        put(link.wrench.force, gravity * mass + (index < 0 ? body.getBaseForce() : body.getLinkForce(index)));
        put(link.wrench.torque, index < 0 ? body.getBaseTorque() : body.getLinkTorque(index));
        machines.links.push_back(link);
    };
    const auto push = [&](uint32_t link, const btVector3& force, const btVector3& torque) {
        talus_wrench& wrench = machines.links[link].wrench;
        put(wrench.force, toEngine(wrench.force) + force), put(wrench.torque, toEngine(wrench.torque) + torque);
    };

    btAlignedObjectArray<btTransform> places;
    places.push_back(body.getBaseWorldTransform());
    addLink(-1, places[0], body.getBaseVel(), body.getBaseOmega());
    for (int index = 0; index < body.getNumLinks(); ++index) {
        const btMultibodyLink& link = body.getLink(index);
        const uint32_t parent = first + uint32_t(link.m_parent + 1), own = first + uint32_t(index + 1);
        const btTransform above = places[link.m_parent + 1];
        const btMatrix3x3 axes = above.getBasis() * btMatrix3x3(body.getParentToLocalRot(index).inverse());
        const btVector3 arm = axes * body.getRVector(index), center = above.getOrigin() + arm;
        btVector3 spin = toEngine(machines.links[parent].angular_velocity), force(0, 0, 0), torque(0, 0, 0);
        btVector3 velocity = toEngine(machines.links[parent].velocity) + spin.cross(arm);
        for (int freedom = 0; freedom < link.m_dofCount; ++freedom) {
            const btVector3 about = axes * link.getAxisTop(freedom), along = axes * link.getAxisBottom(freedom);
            const btScalar speed = body.getJointVelMultiDof(index)[freedom];
            spin += about * speed, velocity += along * speed;
            (about.isZero() ? force : torque) += (about.isZero() ? along : about) * link.m_jointTorque[freedom];
        }
        places.push_back(btTransform(axes, center));
        addLink(index, places[index + 1], velocity, spin);
        push(own, force, torque), push(parent, -force, -torque - arm.cross(force));

        // By Bullet's kinds of joint: revolute, prismatic, spherical, planar and fixed.
        constexpr uint32_t PLANAR = 0b110001;
        constexpr uint32_t LOCKED[] = {TALUS_JOINT_HINGE, TALUS_JOINT_SLIDER, TALUS_JOINT_BALL, PLANAR,
                                       TALUS_JOINT_FIXED};
        const uint32_t locked =
            link.m_jointType < btMultibodyLink::eInvalid ? LOCKED[link.m_jointType] : TALUS_JOINT_FIXED;
        const btVector3 axis = locked == TALUS_JOINT_FIXED ? btVector3(1, 0, 0)
                               : axes * (locked == TALUS_JOINT_SLIDER ? link.getAxisBottom(0) : link.getAxisTop(0));
        machines.joints.push_back(Joint(locked, parent, own, vectorOf(center - axes * link.m_dVector), vectorOf(axis)));
    }
}

/// Bullet has no getters for a motor's targets.
struct MotorTargets : btMultiBodyJointMotor {
    static btScalar speedOf(const btMultiBodyJointMotor& motor, btScalar position, btScalar speed, btScalar dt) {
        const auto get = [&](btScalar btMultiBodyJointMotor::*member) { return motor.*member; };
        const btScalar closing = motor.getErp() * (get(&MotorTargets::m_desiredPosition) - position) / dt;
        const btScalar target = speed + get(&MotorTargets::m_kp) * closing +
                                get(&MotorTargets::m_kd) * (get(&MotorTargets::m_desiredVelocity) - speed);
        return btClamped(target, -get(&MotorTargets::m_rhsClamp), get(&MotorTargets::m_rhsClamp));
    }
};

/// Adds a motor or a limit on a hinge or slider. The multibody's joints start at `firstJoint`.
inline void addConstraint(btMultiBodyConstraint& given, uint32_t firstJoint, const btContactSolverInfo& solver,
                          double dt, Machines& machines) {
    const int kind = given.getConstraintType(), link = given.getLinkA();
    const btMultiBody& body = *given.getMultiBodyA();
    if ((kind != MULTIBODY_CONSTRAINT_1DOF_JOINT_MOTOR && kind != MULTIBODY_CONSTRAINT_LIMIT) || link < 0) return;
    if (body.getLink(link).m_dofCount != 1) return;
    const uint32_t joint = firstJoint + uint32_t(link),
                   axis = machines.joints[joint].locked == TALUS_JOINT_HINGE ? 3 : 0;
    const btScalar position = body.getJointPos(link);
    Constraint made = Constraint::motor(0, std::fabs(given.getMaxAppliedImpulse() / dt));
    if (kind == MULTIBODY_CONSTRAINT_1DOF_JOINT_MOTOR) {
        const auto& motor = static_cast<btMultiBodyJointMotor&>(given);
        made.speed = MotorTargets::speedOf(motor, position, body.getJointVel(link), btScalar(dt));
        return machines.constrain(made, TALUS_TERM_JOINT, joint, axis);
    }
    // Bullet heeds a limit once it has been passed.
    const auto& limit = static_cast<btMultiBodyJointLimitConstraint&>(given);
    for (const auto& [weight, gap] :
         {std::pair{1, position - limit.getLowerBound()}, {-1, limit.getUpperBound() - position}}) {
        made.least = 0, made.speed = -gap * solver.m_erp / dt;
        if (gap <= 0) machines.constrain(made, TALUS_TERM_JOINT, joint, axis, weight);
    }
}

}  // namespace talus::detail::bullet

#endif
