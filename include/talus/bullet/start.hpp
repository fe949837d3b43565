// The state that a Bullet world returns to in a reset.
#ifndef TALUS_BULLET_START_HPP
#define TALUS_BULLET_START_HPP

#include <map>
#include <vector>

#include "multibody.hpp"

namespace talus::detail::bullet {

class Start {
public:
    explicit Start(btDiscreteDynamicsWorld& world) : world_(world) {}

    void save() {
        states_.clear();
        for (btRigidBody* body : movingBodies()) {
            states_[body] = {placeOf(*body), body->getLinearVelocity(), body->getAngularVelocity(),
                             body->getActivationState(), body->getDeactivationTime()};
            place(*body, states_[body]);
        }
        multiBodyStates_.clear();
        for (btMultiBody* body : multiBodies()) place(*body, multiBodyStates_[body] = stateOf(*body));
        // The first episode has to start as the later ones do.
        forgetHistory();
    }

    /// A body that has been added since is left where it is.
    void restore() {
        for (btRigidBody* body : movingBodies()) {
            const auto found = states_.find(body);
            if (found == states_.end()) continue;
            place(*body, found->second);
            body->clearForces();
            if (body->getMotionState()) body->getMotionState()->setWorldTransform(found->second.place);
        }
        for (btMultiBody* body : multiBodies()) {
            const auto found = multiBodyStates_.find(body);
            if (found == multiBodyStates_.end() || int(found->second.joints.size()) != body->getNumLinks()) continue;
            place(*body, found->second);
            body->clearForcesAndTorques();
        }
        forgetHistory();
    }

private:
    struct State {
        btTransform place;
        btVector3 velocity, spin;
        int activation;
        btScalar quietTime;
    };

    static void place(btRigidBody& body, const State& state) {
        body.setLinearVelocity(state.velocity);
        body.setAngularVelocity(state.spin);
        body.setCenterOfMassTransform(state.place);
        // A kinematic body's next velocity is measured from here.
        body.setInterpolationWorldTransform(state.place);
        body.forceActivationState(state.activation);
        body.setDeactivationTime(state.quietTime);
    }

    struct MultiBodyState {
        btVector3 position, velocity, spin;
        btQuaternion worldToBase;
        /// For each link, room for the most positions that a joint has, and then for its speeds.
        std::vector<std::array<std::array<btScalar, 7>, 2>> joints;
    };

    static MultiBodyState stateOf(const btMultiBody& body) {
        MultiBodyState state{body.getBasePos(), body.getBaseVel(), body.getBaseOmega(), body.getWorldToBaseRot(), {}};
        for (int link = 0; link < body.getNumLinks(); ++link) {
            auto& [positions, speeds] = state.joints.emplace_back();
            if (body.getLink(link).m_dofCount == 0) continue;
            std::copy_n(body.getJointPosMultiDof(link), body.getLink(link).m_posVarCount, positions.begin());
            std::copy_n(body.getJointVelMultiDof(link), body.getLink(link).m_dofCount, speeds.begin());
        }
        return state;
    }

    /// Its sleep timer can only be cleared, so every episode starts with it awake.
    static void place(btMultiBody& body, const MultiBodyState& state) {
        body.setBasePos(state.position), body.setWorldToBaseRot(state.worldToBase);
        body.setBaseVel(state.velocity), body.setBaseOmega(state.spin);
        for (int link = 0; link < body.getNumLinks(); ++link) {
            body.setJointPosMultiDof(link, state.joints[size_t(link)][0].data());
            body.setJointVelMultiDof(link, state.joints[size_t(link)][1].data());
        }
        btAlignedObjectArray<btQuaternion> turns;
        btAlignedObjectArray<btVector3> origins;
        body.forwardKinematics(turns, origins);
        body.updateCollisionObjectWorldTransforms(turns, origins);
        wake(body);
    }

    std::vector<btMultiBody*> multiBodies() const {
        std::vector<btMultiBody*> bodies;
        for (int index = 0; index < world_.getNumCollisionObjects(); ++index) {
            const auto* collider = btMultiBodyLinkCollider::upcast(world_.getCollisionObjectArray()[index]);
            if (collider) bodies.push_back(collider->m_multiBody);
        }
        std::sort(bodies.begin(), bodies.end(), std::less<>());
        bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
        return bodies;
    }

    std::vector<btRigidBody*> movingBodies() const {
        std::vector<btRigidBody*> bodies;
        for (int index = 0; index < world_.getNumCollisionObjects(); ++index) {
            btRigidBody* body = btRigidBody::upcast(world_.getCollisionObjectArray()[index]);
            if (body && (!body->isStaticObject() || body->isKinematicObject())) bodies.push_back(body);
        }
        return bodies;
    }

    /// Results follow the order of the pairs, and that follows the broad phase's past, so it is filled afresh.
    void forgetHistory() {
        struct Everything : btOverlapCallback {
            bool processOverlap(btBroadphasePair&) override { return true; }
        } everything;
        btBroadphaseInterface& broadphase = *world_.getBroadphase();
        btDispatcher* dispatcher = world_.getDispatcher();
        btCollisionObjectArray& objects = world_.getCollisionObjectArray();
        // Bullet searches every pair for each proxy that it destroys, so the pairs go first.
        world_.getPairCache()->processAllOverlappingPairs(&everything, dispatcher);
        std::vector<std::pair<int, int>> filters;
        for (int index = 0; index < objects.size(); ++index) {
            btBroadphaseProxy* proxy = objects[index]->getBroadphaseHandle();
            filters.emplace_back(proxy->m_collisionFilterGroup, proxy->m_collisionFilterMask);
            broadphase.destroyProxy(proxy, dispatcher);
        }
        broadphase.resetPool(dispatcher);
        world_.getConstraintSolver()->reset();
        for (int index = 0; index < objects.size(); ++index) {
            btCollisionObject& object = *objects[index];
            const btCollisionShape& shape = *object.getCollisionShape();
            const auto [group, mask] = filters[size_t(index)];
            btVector3 least, most;
            shape.getAabb(object.getWorldTransform(), least, most);
            object.setBroadphaseHandle(
                broadphase.createProxy(least, most, shape.getShapeType(), &object, group, mask, dispatcher));
        }
    }

    btDiscreteDynamicsWorld& world_;
    std::map<const btRigidBody*, State> states_;
    std::map<const btMultiBody*, MultiBodyState> multiBodyStates_;
};

}  // namespace talus::detail::bullet

#endif
