// Soil for Bullet.
#ifndef TALUS_BULLET_SOIL_HPP
#define TALUS_BULLET_SOIL_HPP

#include "adapter/soil_adapter.hpp"
#include "bullet/ground.hpp"
#include "bullet/machines.hpp"
#include "bullet/shapes.hpp"
#include "bullet/start.hpp"

namespace talus {
namespace detail::bullet {

/// It takes a rigid body, or the collider of a multibody's link or base.
struct Attached : Attachment<btRigidBody*> {
    Attached(btRigidBody* rigid) : Attachment(rigid) {}
    Attached(btMultiBodyLinkCollider* collider) : Attachment(nullptr), link(collider) {}

    static Attached carrier(Attached given) { return given.onlyCarry(), given; }

    /// Null for a rigid body, as `body` is for a link.
    btMultiBodyLinkCollider* link = nullptr;
};

/// What `SoilAdapter` needs of Bullet.
class Engine {
public:
    using Body = btRigidBody*;
    using AnyBody = btCollisionObject*;
    using Attached = bullet::Attached;

    Engine(const CouplingOptions& options, btDiscreteDynamicsWorld& world)
        : world_(world), ground_(world, options), start_(world) {}

    Vector gravity() const { return vectorOf(world_.getGravity()); }
    static AnyBody bodyOf(const Attached& given) { return given.link ? AnyBody(given.link) : given.body; }

    void checkIsInWorld(AnyBody body) const {
        const int index = body ? body->getWorldArrayIndex() : -1;
        if (index < 0 || index >= world_.getNumCollisionObjects() || world_.getCollisionObjectArray()[index] != body) {
            throw std::invalid_argument(
                "the body is not in the world: add it before attaching it, and "
                "`detach` before removing it");
        }
    }

    bool hasFloorBetween(AnyBody body, const Vector& above, const Vector& below) const {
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
        floor.m_collisionFilterGroup = body->getBroadphaseHandle()->m_collisionFilterGroup;
        floor.m_collisionFilterMask = body->getBroadphaseHandle()->m_collisionFilterMask;
        world_.rayTest(toEngine(above.data()), toEngine(below.data()), floor);
        return body->hasContactResponse() && floor.hasHit();
    }

    void gatherShapes(AnyBody body, ShapeList& list) const {
        bullet::gatherShapes(*body->getCollisionShape(), btTransform::getIdentity(), list);
    }
    Vector centerOfMassIn(AnyBody) const { return {}; }
    talus_pose poseOf(AnyBody body) const {
        const btMultiBodyLinkCollider* link = btMultiBodyLinkCollider::upcast(body);
        return bullet::poseOf(link ? placeOf(*link->m_multiBody, link->m_link) : placeOf(*btRigidBody::upcast(body)));
    }
    double frictionOf(AnyBody body) const { return body->getFriction(); }
    bool isDynamic(AnyBody body) const {
        const btMultiBodyLinkCollider* link = btMultiBodyLinkCollider::upcast(body);
        return link ? bullet::isDynamic(*link->m_multiBody, link->m_link)
                    : bullet::isDynamic(*btRigidBody::upcast(body));
    }

    /// Gives the link that each of the attached bodies is.
    std::vector<uint32_t> describe(const std::vector<AnyBody>& attached, double dt, Machines& machines) {
        rigid_ = addRigidMachines(world_, attached, dt, machines);
        const auto bases = addMultiBodies(world_, attached, dt, machines);
        std::vector<uint32_t> links;
        for (AnyBody body : attached) {
            const btMultiBodyLinkCollider* link = btMultiBodyLinkCollider::upcast(body);
            links.push_back(link ? bases.at(link->m_multiBody) + uint32_t(link->m_link + 1)
                                 : rigid_.add(btRigidBody::upcast(body)));
        }
        return links;
    }

    /// A sleeper would feel neither the soil nor its loss.
    void push(AnyBody body, const talus_wrench& wrench) {
        if (!isDynamic(body)) return;
        wake(*body);
        const btVector3 force = toEngine(wrench.force), torque = toEngine(wrench.torque);
        if (btRigidBody* rigid = btRigidBody::upcast(body))
            return rigid->applyCentralForce(force), rigid->applyTorque(torque);
        const btMultiBodyLinkCollider& collider = *btMultiBodyLinkCollider::upcast(body);
        btMultiBody& whole = *collider.m_multiBody;
        if (collider.m_link < 0) return whole.addBaseForce(force), whole.addBaseTorque(torque);
        whole.addLinkForce(collider.m_link, force), whole.addLinkTorque(collider.m_link, torque);
    }
    /// A multibody's joints are exact, and need no help.
    void pushLinks(const std::vector<talus_wrench>& wrenches) {
        for (size_t link = 0; link < rigid_.bodies().size(); ++link) push(rigid_.bodies()[link], wrenches[link]);
    }
    /// With 0 sub-steps Bullet takes exactly the step that the soil was told of.
    void step(double dt) { world_.stepSimulation(btScalar(dt), 0); }

    btRigidBody* ground() const { return ground_.body(); }
    void letThroughGround(AnyBody body, bool passes) { ground_.letThrough(body, passes); }
    std::vector<talus_prop> props() const { return ground_.props(); }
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
    /// The first links of the last step.
    LinkList<btRigidBody*> rigid_;
};

}  // namespace detail::bullet

/// Couples bodies of a Bullet world to a field, and gives the rest of the world a heightfield that follows it.
class BulletSoil : public SoilAdapter<detail::bullet::Engine> {
public:
    BulletSoil(btDiscreteDynamicsWorld& world, Field& field, const std::vector<Attached>& bodies,
               const CouplingOptions& options = {})
        : SoilAdapter(field, bodies, options, world) {}

    /// Call it in place of `stepSimulation`, after applying your own forces.
    talus_report step(double dt) { return stepBoth(dt); }

    /// The heightfield's body, or null if there is none.
    btRigidBody* ground() const { return engine().ground(); }
};

}  // namespace talus

#endif
