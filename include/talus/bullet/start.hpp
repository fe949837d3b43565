// The state that a Bullet world returns to in a reset.
#ifndef TALUS_BULLET_START_HPP
#define TALUS_BULLET_START_HPP

#include <btBulletDynamicsCommon.h>

#include <map>
#include <vector>

namespace talus::detail::bullet {

class Start {
public:
    explicit Start(btDiscreteDynamicsWorld& world) : world_(world) {}

    void save() {
        states_.clear();
        for (btRigidBody* body : movingBodies()) {
            states_[body] = {body->getWorldTransform(), body->getLinearVelocity(), body->getAngularVelocity(),
                             body->getActivationState(), body->getDeactivationTime()};
            place(*body, states_[body]);
        }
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
};

}  // namespace talus::detail::bullet

#endif
