// Soil for Bullet.
#ifndef TALUS_BULLET_SOIL_HPP
#define TALUS_BULLET_SOIL_HPP

#include "bullet/ground.hpp"
#include "bullet/links.hpp"
#include "bullet/shapes.hpp"
#include "bullet/start.hpp"
#include "coupling/coupling.hpp"

namespace talus {
namespace detail::bullet {

/// What `Coupling` needs of Bullet.
class Engine {
public:
    using Body = btRigidBody*;
    using Joint = bullet::Joint;

    Engine(const CouplingOptions& options, btDiscreteDynamicsWorld& world)
        : world_(world), ground_(world, options.friction), start_(world) {}

    Vector gravity() const { return vectorOf(world_.getGravity()); }
    std::vector<Joint> joints() const { return jointsOf(world_); }

    void checkIsInWorld(Body body) const {
        const int index = body ? body->getWorldArrayIndex() : -1;
        if (index < 0 || index >= world_.getNumCollisionObjects() || world_.getCollisionObjectArray()[index] != body) {
            throw std::invalid_argument(
                "the body is not in the world: call addRigidBody before attaching it, and "
                "`detach` before removing it");
        }
    }

    bool hasFloorBetween(Body body, const Vector& above, const Vector& below) const {
        struct Floor : btCollisionWorld::RayResultCallback {
            btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool) override {
                const btCollisionObject* other = hit.m_collisionObject;
                const bool holds = other != ground && other->isStaticObject() && other->hasContactResponse();
                if (holds && other->checkCollideWith(body) && body->checkCollideWith(other)) m_collisionObject = other;
                return m_closestHitFraction;
            }
            const btCollisionObject *body = nullptr, *ground = nullptr;
        } floor;
        floor.body = body, floor.ground = ground_.body();
        floor.m_collisionFilterGroup = body->getBroadphaseProxy()->m_collisionFilterGroup;
        floor.m_collisionFilterMask = body->getBroadphaseProxy()->m_collisionFilterMask;
        world_.rayTest(toEngine(above.data()), toEngine(below.data()), floor);
        return body->hasContactResponse() && floor.hasHit();
    }

    void gatherShapes(Body body, ShapeList& list) const {
        bullet::gatherShapes(*body->getCollisionShape(), btTransform::getIdentity(), list);
    }
    Vector centerOfMassIn(Body) const { return {}; }
    talus_pose poseOf(Body body) const { return bullet::poseOf(body->getCenterOfMassTransform()); }
    Link linkOf(Body body) const { return bullet::linkOf(*body); }
    Vector toWorld(Body body, const Vector& v) const {
        return vectorOf(body->getCenterOfMassTransform().getBasis() * toEngine(v.data()));
    }

    /// A sleeper would feel neither the soil nor its loss.
    void push(Body body, const talus_wrench& wrench) {
        body->activate();
        body->applyCentralForce(toEngine(wrench.force));
        body->applyTorque(toEngine(wrench.torque));
    }
    /// With 0 sub-steps Bullet takes exactly the step that the soil was told of.
    void step(double dt) { world_.stepSimulation(btScalar(dt), 0); }

    btRigidBody* ground() const { return ground_.body(); }
    void letThroughGround(Body body, bool passes) { ground_.letThrough(body, passes); }
    void buildGround(const HeightGrid& grid) { ground_.build(grid); }
    void updateGround(const HeightGrid& grid, const talus_rect& rect) { ground_.update(grid, rect); }
    void wakeIn(const std::array<Vector, 2>& bounds) { ground_.wakeIn(bounds); }

    void save() { start_.save(); }
    void checkCanRestore() const {}
    void restore() { start_.restore(); }

private:
    btDiscreteDynamicsWorld& world_;
    Ground ground_;
    Start start_;
};

}  // namespace detail::bullet

/// Couples rigid bodies of a Bullet world to a field, and gives the rest of the world a heightfield that follows it.
class BulletSoil : public Coupling<detail::bullet::Engine> {
public:
    BulletSoil(btDiscreteDynamicsWorld& world, Field& field, const std::vector<Attached>& bodies,
               const CouplingOptions& options = {})
        : Coupling(field, bodies, options, world) {}

    /// Call it in place of `stepSimulation`, after applying your own forces.
    talus_report step(double dt) { return stepBoth(dt); }

    /// The heightfield's body, or null if there is none.
    btRigidBody* ground() const { return engine().ground(); }
};

}  // namespace talus

#endif
