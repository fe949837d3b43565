// Bullet, for the soil checks.
#pragma once

#include <BulletCollision/Gimpact/btGImpactShape.h>

#include <talus/bullet_soil.hpp>

#include "../common/soil_rig.hpp"

class Rig : public Axes {
    // The world has to be destroyed before what it holds.
    std::vector<std::shared_ptr<void>> owned_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;

public:
    using Soil = talus::BulletSoil;
    using Body = Soil::Body;
    static constexpr bool HAS_HOLES = false, HAS_Y_UP = true, CAN_SLEEP = true, CAN_ATTACH_LATE = true;
    static constexpr bool REPEATS_CONTACTS = true, MAKES_GROUND = true, CAN_REMOVE = true, HOLDS_TAUT_CHAINS = true;

    explicit Rig(uint32_t upAxis) : Axes{upAxis} { world.setGravity(to({0, 0, -GRAVITY})); }

    Soil attach(talus::Field& field, const std::vector<Soil::Attached>& bodies,
                const talus::CouplingOptions& options = {}) {
        return {world, field, bodies, options};
    }
    void step(Soil& soil, double dt) { soil.step(dt); }

    /// A mass of 0 makes it static.
    Body add(const Solid& solid, const Point& at, double mass) {
        btVector3 inertia(0, 0, 0);
        if (mass > 0) btBoxShape(to(solid.half)).calculateLocalInertia(btScalar(mass), inertia);
        Body body = make<btRigidBody>(btScalar(mass), nullptr, shapeOf(solid), inertia);
        setFriction(body, FRICTION);
        place(body, at);
        world.addRigidBody(body);
        return body;
    }
    /// A body that keeps its velocity whatever pushes it.
    Body addDriver(const Point& at, const Point& velocity) {
        Body body = add({Form::NOTHING, {1, 1, 1}}, at, 1);
        body->setLinearFactor({0, 0, 0}), body->setAngularFactor(0), body->setGravity({0, 0, 0});
        body->setMassProps(1e9, {1e9, 1e9, 1e9}), body->updateInertiaTensor();
        body->setActivationState(DISABLE_DEACTIVATION);
        setVelocity(body, velocity);
        return body;
    }
    void makeKinematic(Body body) {
        body->setMassProps(0, {0, 0, 0});
        body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    }
    void setFriction(Body body, double friction) { body->setFriction(btScalar(friction)); }
    void remove(Body body) { world.removeRigidBody(body); }
    size_t bodyCount() const { return size_t(world.getNumCollisionObjects()); }

    void weld(Body a, Body b) { fix(a, b); }
    /// About y, at the second body.
    void hinge(Body a, Body b, const Motor& motor = {}) {
        const btVector3 axis = to({0, 1, 0});
        auto* joint = make<btHingeConstraint>(*b, *a, btVector3(0, 0, 0), offset(a, b), axis, axis);
        joint->enableAngularMotor(motor.mostTorque > 0, btScalar(motor.spin), btScalar(motor.mostTorque * motor.dt));
        world.addConstraint(joint, true);
    }
    /// Up and down, with the engine's own spring if `stiffness` is not 0.
    void slide(Body a, Body b, double stiffness = 0, double damping = 0) {
        auto* joint = fix(a, b);
        const int axis = to({0, 0, 1}).maxAxis();
        joint->setLimit(axis, 1, -1);
        joint->enableSpring(axis, stiffness > 0);
        joint->setStiffness(axis, btScalar(stiffness), false), joint->setDamping(axis, btScalar(damping), false);
    }

    Point position(Body body) const { return from(body->getCenterOfMassPosition()); }
    Point velocity(Body body) const { return from(body->getLinearVelocity()); }
    bool isAwake(Body body) const { return body->isActive(); }
    void place(Body body, const Point& at) {
        body->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), to(at)));
    }
    void setVelocity(Body body, const Point& velocity) { body->setLinearVelocity(to(velocity)); }
    void push(Body body, const Point& force) { body->applyCentralForce(to(force)); }

    /// Where a ray from above meets the engine's world, or NaN.
    double heightAt(double x, double y) const {
        btCollisionWorld::ClosestRayResultCallback ray(to({x, y, 20}), to({x, y, -20}));
        world.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
        return ray.hasHit() ? from(ray.m_hitPointWorld)[2] : NAN;
    }

    btDiscreteDynamicsWorld world{&dispatcher_, &broadphase_, &solver_, &configuration_};

private:
    btVector3 to(const Point& point) const { return talus::detail::bullet::toEngine(toHost(point).data()); }
    Point from(const btVector3& v) const { return fromHost(talus::detail::bullet::vectorOf(v).data()); }
    static btVector3 offset(Body a, Body b) { return b->getCenterOfMassPosition() - a->getCenterOfMassPosition(); }

    template <class Kind, class... Arguments>
    Kind* make(Arguments&&... arguments) {
        Kind* made = new Kind(std::forward<Arguments>(arguments)...);
        owned_.emplace_back(made);
        return made;
    }

    btFixedConstraint* fix(Body a, Body b) {
        const btTransform inFirst(btQuaternion::getIdentity(), offset(a, b));
        auto* joint = make<btFixedConstraint>(*a, *b, inFirst, btTransform::getIdentity());
        world.addConstraint(joint, true);
        return joint;
    }

    btCollisionShape* shapeOf(const Solid& solid) {
        const auto [x, y, z] = solid.half;
        const btQuaternion unturned = btQuaternion::getIdentity();
        const bool isAlongX = across() == 0;
        switch (solid.form) {
            case Form::BOX:
                return make<btBoxShape>(to(solid.half));
            case Form::HULL: {
                auto* hull = make<btConvexHullShape>();
                for (const Point& corner : cornersOfBox({1, 1, 1})) hull->addPoint(to(corner));
                hull->setLocalScaling(to(solid.half));
                return hull;
            }
            case Form::MESH: {
                auto* triangles = make<btTriangleMesh>();
                const std::vector<Point> at = cornersOfBox(solid.half);
                for (size_t k = 0; k < at.size(); k += 3)
                    triangles->addTriangle(to(at[k]), to(at[k + 1]), to(at[k + 2]));
                auto* mesh = make<btGImpactMeshShape>(triangles);
                mesh->updateBound();
                return mesh;
            }
            case Form::COMPOUND: {
                auto *outer = make<btCompoundShape>(), *inner = make<btCompoundShape>();
                auto* scaled = make<btBoxShape>(btVector3(1, 1, 1));
                scaled->setLocalScaling(to({y, x / 2, z}));
                inner->addChildShape(btTransform(unturned, to({0, -x / 2, 0})), scaled);
                outer->addChildShape(btTransform(btQuaternion(to({0, 0, 1}), SIMD_HALF_PI)), inner);
                outer->addChildShape(btTransform(unturned, to({-x / 2, 0, 0})), make<btBoxShape>(to({x / 2, y, z})));
                return outer;
            }
            case Form::SPHERE:
                return make<btSphereShape>(x);
            case Form::CYLINDER:
                return isAlongX ? make<btCylinderShapeX>(to(solid.half)) : make<btCylinderShape>(to(solid.half));
            case Form::CAPSULE:
                return isAlongX ? make<btCapsuleShapeX>(x, 2 * (y - x)) : make<btCapsuleShape>(x, 2 * (y - x));
            case Form::CONE:
                return isAlongX ? make<btConeShapeX>(x, 2 * y) : make<btConeShape>(x, 2 * y);
            case Form::BIN: {
                auto* bin = make<btCompoundShape>();
                for (const Plate& plate : platesOfBin(solid.half)) {
                    bin->addChildShape(btTransform(unturned, to(plate.center)), make<btBoxShape>(to(plate.half)));
                }
                return bin;
            }
            case Form::PLANE:
                return make<btStaticPlaneShape>(to({0, 0, 1}), 0);
            default:
                return make<btEmptyShape>();
        }
    }
};
