// Tells a coupling of the Bullet machines that the attached bodies belong to.
#ifndef TALUS_BULLET_MACHINES_HPP
#define TALUS_BULLET_MACHINES_HPP

#include "../adapter/joints.hpp"
#include "multibody.hpp"

namespace talus::detail::bullet {

/// Adds the rigid bodies, which are so the first links.
inline LinkList<btRigidBody*> addRigidMachines(btDiscreteDynamicsWorld& world,
                                               const std::vector<btCollisionObject*>& attached, double dt,
                                               Machines& machines) {
    LinkList<btRigidBody*> links;
    for (btCollisionObject* object : attached) {
        if (btRigidBody* body = btRigidBody::upcast(object)) links.add(body);
    }
    std::vector<btTypedConstraint*> joints;
    std::vector<std::pair<btRigidBody*, btRigidBody*>> ends;
    for (int index = 0; index < world.getNumConstraints(); ++index) {
        btTypedConstraint* joint = world.getConstraint(index);
        if (joint->isEnabled())
            joints.push_back(joint), ends.emplace_back(&joint->getRigidBodyA(), &joint->getRigidBodyB());
    }
    for (size_t index : links.addJoined(ends, [](btRigidBody* body) { return isDynamic(*body); })) {
        const std::array<uint32_t, 2> joined{links.add(ends[index].first), links.add(ends[index].second)};
        addConstraint(*joints[index], joined, world.getSolverInfo(), dt, machines);
    }
    for (const btRigidBody* body : links.bodies()) machines.links.push_back(linkOf(*body));
    return links;
}

/// Adds the multibodies, and gives the index of each one's base.
inline std::map<const btMultiBody*, uint32_t> addMultiBodies(btDiscreteDynamicsWorld& world,
                                                             const std::vector<btCollisionObject*>& attached, double dt,
                                                             Machines& machines) {
    std::map<const btMultiBody*, uint32_t> bases, firstJoints;
    for (btCollisionObject* object : attached) {
        const btMultiBodyLinkCollider* collider = btMultiBodyLinkCollider::upcast(object);
        if (!collider || !bases.emplace(collider->m_multiBody, uint32_t(machines.links.size())).second) continue;
        firstJoints[collider->m_multiBody] = uint32_t(machines.joints.size());
        addMultiBody(*collider->m_multiBody, world.getGravity(), machines);
    }
    if (bases.empty()) return bases;
    // No other kind of world holds a multibody.
    auto& multiBodyWorld = static_cast<btMultiBodyDynamicsWorld&>(world);
    for (int index = 0; index < multiBodyWorld.getNumMultiBodyConstraints(); ++index) {
        btMultiBodyConstraint& constraint = *multiBodyWorld.getMultiBodyConstraint(index);
        const auto found = firstJoints.find(constraint.getMultiBodyA());
        if (found != firstJoints.end()) addConstraint(constraint, found->second, world.getSolverInfo(), dt, machines);
    }
    return bases;
}

}  // namespace talus::detail::bullet

#endif
