// Pool sleep for Bullet.
#ifndef TALUS_BULLET_HPP
#define TALUS_BULLET_HPP

#include <btBulletDynamicsCommon.h>

#include <unordered_map>

#include "sleep.hpp"

namespace talus {

/// Bullet rigid bodies as a pool for `GranularPoolSleepController`. Use it between steps.
///
/// A sleeper has its mass set to 0 in place, since removing and adding bodies takes time in proportion to the pool.
/// Its collision filters are never touched. While any grain sleeps, the world refreshes the bounds of active objects
/// only, so call `updateSingleAabb` after moving a static one.
class BulletPool {
public:
    BulletPool(btDiscreteDynamicsWorld& world, std::vector<btRigidBody*> bodies)
        : grains(std::move(bodies)),
          world_(world),
          broadphase_(dynamic_cast<btDbvtBroadphase*>(world.getBroadphase())) {
        if (!broadphase_) throw std::invalid_argument("the world's broad phase must be a btDbvtBroadphase");
    }

    /// Bullet pads bounds by 7 cm, which pairs a small grain with hundreds of others. The two settings are Bullet's
    /// globals, so they hold for every world. Call this before adding the grains.
    static void suitGrainsOfRadius(btScalar radius) { gDbvtMargin = gContactBreakingThreshold = radius / 10; }

    /// Raises the thresholds above the jitter of Bullet's resting contacts, which would keep many grains awake.
    static SleepOptions aboveJitter(SleepOptions options = {}) {
        options.speedThreshold = (std::max)(options.speedThreshold, 0.15);
        options.angularSpeedThreshold = (std::max)(options.angularSpeedThreshold, 8.0);
        if (options.impactSpeed > 0) options.impactSpeed = (std::max)(options.impactSpeed, options.speedThreshold);
        return options;
    }

    /// A box round a body's shape that turns and moves with it.
    static WakeVolume volumeOf(const btRigidBody& body) {
        const auto [middle, half] = localBounds(body);
        const btVector3 center = body.getWorldTransform() * middle;
        const btVector3 velocity = body.getVelocityInLocalPoint(center - body.getCenterOfMassPosition());
        if (body.getCollisionShape()->getShapeType() == SPHERE_SHAPE_PROXYTYPE) {
            return WakeVolume::sphere(center, half.x()).moving(velocity);
        }
        const btQuaternion turn = body.getOrientation();
        return WakeVolume::box(center, half)
            .rotated(turn.w(), turn.x(), turn.y(), turn.z())
            .moving(velocity, body.getAngularVelocity());
    }

    size_t size() const { return grains.size(); }
    btVector3 getGravity() const { return world_.getGravity(); }

    void read(const uint32_t* indices, size_t count, talus_grain* out) const {
        for (size_t k = 0; k < count; ++k) {
            const btRigidBody& body = bodyAt(indices[k]);
            Xyz(body.getCenterOfMassPosition()).copyTo(out[k].position);
            Xyz(body.getLinearVelocity()).copyTo(out[k].velocity);
            Xyz(body.getAngularVelocity()).copyTo(out[k].angular_velocity);
            const btVector3 half = localBounds(body).second;
            out[k].radius = half[half.maxAxis()];
            out[k].fixed = body.isStaticOrKinematicObject();
        }
    }

    void setFixed(const uint32_t* indices, size_t count, bool fixed) {
        if (sleepers_.empty()) updatedAllBounds_ = world_.getForceUpdateAllAabbs();
        PairPruner pruner(world_);
        for (size_t k = 0; k < count; ++k) {
            btRigidBody& body = bodyAt(indices[k]);
            if (fixed) pruner.justFrozen.push_back(&body);
            fixed ? freeze(body) : wake(body);
        }
        if (fixed) pruner.run();
        world_.setForceUpdateAllAabbs(sleepers_.empty() && updatedAllBounds_);
    }

    /// Gives a sleeper its mass back. Call it on a grain that you take out of the pool, before it leaves the world.
    void forget(btRigidBody& body) {
        wake(body);
        if (sleepers_.empty()) world_.setForceUpdateAllAabbs(updatedAllBounds_);
    }

    /// Tell an armed controller of any change, with `grainsAdded` or `grainsRemoved`.
    std::vector<btRigidBody*> grains;

private:
    struct Saved {
        btScalar mass;
        btVector3 inverseInertia;
        int activation;
        btVector3 ownGravity, worldGravity;
    };

    /// Drops the pairs in which nothing can move, which every step would walk, and the contacts of the new sleepers.
    struct PairPruner : btOverlapCallback {
        explicit PairPruner(btCollisionWorld& owner) : world(owner) {}

        void run() {
            std::sort(justFrozen.begin(), justFrozen.end());
            world.getPairCache()->processAllOverlappingPairs(this, world.getDispatcher());
        }

        bool processOverlap(btBroadphasePair& pair) override {
            const auto* first = static_cast<const btCollisionObject*>(pair.m_pProxy0->m_clientObject);
            const auto* second = static_cast<const btCollisionObject*>(pair.m_pProxy1->m_clientObject);
            if (!isNew(first) && !isNew(second)) return false;
            world.getPairCache()->cleanOverlappingPair(pair, world.getDispatcher());
            return isStill(first) && isStill(second);
        }

        static bool isStill(const btCollisionObject* object) {
            return object->isStaticObject() && !object->isKinematicObject();
        }

        bool isNew(const btCollisionObject* object) const {
            return isStill(object) && std::binary_search(justFrozen.begin(), justFrozen.end(), object);
        }

        btCollisionWorld& world;
        std::vector<const btCollisionObject*> justFrozen;
    };

    /// The middle and the half extents of the box round a body's shape, in the body's frame.
    static std::pair<btVector3, btVector3> localBounds(const btRigidBody& body) {
        btVector3 low, high;
        body.getCollisionShape()->getAabb(btTransform::getIdentity(), low, high);
        return {(low + high) / 2, (high - low) / 2};
    }

    btRigidBody& bodyAt(uint32_t index) const {
        if (grains[index] && grains[index]->isInWorld()) return *grains[index];
        throw std::invalid_argument("grain " + std::to_string(index) + " is not a body in the world");
    }

    void freeze(btRigidBody& body) {
        sleepers_.try_emplace(&body, Saved{body.getMass(), body.getInvInertiaDiagLocal(), body.getActivationState(),
                                           body.getGravity(), world_.getGravity()});
        const btVector3 zero(0, 0, 0);
        body.setMassProps(0, zero);
        body.updateInertiaTensor();
        body.setLinearVelocity(zero);
        body.setAngularVelocity(zero);
        body.setInterpolationLinearVelocity(zero);
        body.setInterpolationAngularVelocity(zero);
        body.setInterpolationWorldTransform(body.getWorldTransform());
        body.clearForces();
        body.forceActivationState(ISLAND_SLEEPING);
        // Bullet refreshes bounds before it moves bodies, so these are a step old.
        world_.updateSingleAabb(&body);
    }

    /// The world's `setGravity` skips sleepers. A gravity that the host gave the sleeper itself stands.
    bool missedGravity(const btRigidBody& body, const Saved& saved) const {
        return world_.getGravity() != saved.worldGravity && body.getGravity() == saved.ownGravity &&
               !(body.getFlags() & BT_DISABLE_WORLD_GRAVITY);
    }

    void wake(btRigidBody& body) {
        const auto saved = sleepers_.extract(&body);
        if (!saved) return;
        // A mass that the host gave it meanwhile stands.
        if (body.getInvMass() == 0) {
            body.setMassProps(saved.mapped().mass, btVector3(0, 0, 0));
            body.setInvInertiaDiagLocal(saved.mapped().inverseInertia);
        }
        if (missedGravity(body, saved.mapped())) body.setGravity(world_.getGravity());
        body.updateInertiaTensor();
        body.forceActivationState(saved.mapped().activation);
        body.activate();
        // The broad phase looks for new pairs only when a body leaves its padded bounds, so ask for the dropped ones.
        btBroadphaseProxy* proxy = body.getBroadphaseHandle();
        broadphase_->setAabbForceUpdate(proxy, proxy->m_aabbMin, proxy->m_aabbMax, world_.getDispatcher());
    }

    btDiscreteDynamicsWorld& world_;
    btDbvtBroadphase* broadphase_;
    std::unordered_map<const btRigidBody*, Saved> sleepers_;
    bool updatedAllBounds_ = world_.getForceUpdateAllAabbs();
};

template <>
struct PoolAccess<BulletPool> : BatchedPoolAccess<BulletPool> {};

}  // namespace talus

#endif
