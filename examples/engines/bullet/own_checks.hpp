// Checks of what only Bullet has: its shapes, motion states, collision groups and multibodies.
#pragma once

#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>

#include <deque>

#include "../common/soil_checks/vehicles.hpp"

inline btTransform at(double x, double y, double z) {
    return btTransform(btQuaternion::getIdentity(), {btScalar(x), btScalar(y), btScalar(z)});
}

TEST(no_part_of_a_shape_is_dropped) {
    btTriangleMesh triangles;
    const std::vector<Point> corners = cornersOfBox(CRATE.half);
    const auto corner = [&](size_t k) { return talus::detail::bullet::toEngine(corners[k].data()); };
    for (size_t k = 0; k < corners.size(); k += 3) triangles.addTriangle(corner(k), corner(k + 1), corner(k + 2));
    btConvexTriangleMeshShape convex(&triangles);
    btBoxShape box({0.15f, 0.15f, 0.15f});
    btConvexHullShape hollow;
    btGImpactCompoundShape group;
    group.addChildShape(at(0, 0, 0), &box);
    group.updateBound();
    for (btCollisionShape* foot : std::initializer_list<btCollisionShape*>{&convex, &group, &hollow}) {
        btCompoundShape leg;
        leg.addChildShape(at(0, 0, 0.6), &box), leg.addChildShape(at(0, 0, 0), foot);
        Rig rig(TALUS_UP_Z);
        talus::Field field = sand(rig);
        const Body body = rig.add(CRATE, {0, 0, 1}, 10);
        body->setCollisionShape(&leg);
        if (foot == &hollow) return checkRefused("cannot dig", [&] { rig.attach(field, {body}); });
        Soil soil = rig.attach(field, {body});
        double lowest = INFINITY;
        for (const auto& triangle : field.bodyTriangles(soil.id(body))) lowest = std::min(lowest, triangle[0][2]);
        CHECK_NEAR(lowest, 0.85, 0.004);
    }
}

TEST(a_kinematic_body_is_where_its_motion_state_has_it) {
    btDefaultMotionState state(at(-1.5, 0, 0.05));
    Rig rig(TALUS_UP_Z);
    talus::Field field = sand(rig);
    const Body blade = rig.add(CRATE, {-1.5, 0, 0.05}, 1);
    rig.makeKinematic(blade);
    blade->setMotionState(&state), blade->setActivationState(DISABLE_DEACTIVATION);
    Soil soil = rig.attach(field, {blade});
    for (const bool isReset : {false, true}) {
        run(rig, soil, 0.05);
        isReset ? soil.reset(0) : soil.teleport(blade);
        state.setWorldTransform(at(1.5, 0, 0.05));
        run(rig, soil, 0.05);
        CHECK(field.heightAt({0, 0, 0}) == 0 && field.heightAt({1.5, 0, 0}) < -0.09);
    }
}

TEST(the_ground_is_in_the_hosts_own_groups_unless_it_is_told_otherwise) {
    enum { TERRAIN = 1 << 6, PROPS = 1 << 7, GHOSTS = 1 << 8 };
    for (const bool isTold : {false, true}) {
        Rig rig(TALUS_UP_Z);
        talus::Field field = sand(rig);
        const Body crate = rig.add(CRATE, {-1, 0, 0.15}, 10), ghost = rig.add(CRATE, {1, 0, 0.15}, 10);
        rig.remove(crate), rig.world.addRigidBody(crate, PROPS, TERRAIN);
        rig.remove(ghost), rig.world.addRigidBody(ghost, GHOSTS, PROPS);
        talus::CouplingOptions options;
        if (isTold) options.group = TERRAIN;
        Soil soil = rig.attach(field, {}, options);
        run(rig, soil, 0.5);
        CHECK(rig.position(crate)[2] > 0.14 && (rig.position(ghost)[2] < 0) == isTold);
    }
}

/// A world with one multibody, which is a car if it has wheels.
struct MultiBodyWorld {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btMultiBodyConstraintSolver solver;
    btBoxShape box{{0.15f, 0.15f, 0.15f}};
    btCylinderShape tyre{{vehicles::RADIUS, 0.12f, vehicles::RADIUS}};
    btMultiBody body;
    std::deque<btMultiBodyLinkCollider> colliders;
    std::deque<btMultiBodyJointMotor> motors;
    btMultiBodyDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};

    MultiBodyWorld(int wheels, btScalar mass, btScalar wheelMass, double height)
        : body(wheels, mass, btVector3(0.07f, 0.27f, 0.33f) * mass, false, true) {
        world.setGravity({0, 0, -btScalar(GRAVITY)});
        body.setBaseWorldTransform(at(0, 0, height));
        for (int link = 0; link < wheels; ++link) {
            const btVector3 axle(link & 1 ? 0.7f : -0.7f, link & 2 ? 0.6f : -0.6f, -0.15f),
                inertia(0.03f, 0.045f, 0.03f);
            body.setupRevolute(link, wheelMass, inertia * wheelMass, -1, btQuaternion::getIdentity(), {0, 1, 0}, axle,
                               {0, 0, 0}, true);
        }
        body.finalizeMultiDof();
        world.addMultiBody(&body);
        for (int link = -1; link < wheels; ++link) {
            btMultiBodyLinkCollider& collider = colliders.emplace_back(&body, link);
            collider.setCollisionShape(link < 0 ? static_cast<btCollisionShape*>(&box) : &tyre);
            collider.setWorldTransform(talus::detail::bullet::placeOf(body, link));
            world.addCollisionObject(&collider, 1, -1);
            link < 0 ? body.setBaseCollider(&collider) : void(body.getLink(link).m_collider = &collider);
        }
    }
};

TEST(a_multibody_prop_falls_into_a_pit_and_is_reset) {
    MultiBodyWorld scene(0, 10, 0, 0.15);
    talus::Field field = sand(Axes{TALUS_UP_Z});
    Soil soil(scene.world, field, {});
    for (int step = 0; step < 1200; ++step) soil.step(DT);
    CHECK(!scene.body.isAwake());
    field.fillHeights(field.grid(), -0.4);
    for (int step = 0; step < 240; ++step) soil.step(DT);
    CHECK_NEAR(scene.body.getBasePos().z(), -0.25, 0.01);
    soil.reset(0);
    CHECK_NEAR(scene.colliders[0].getWorldTransform().getOrigin().z(), 0.15, 1e-6);
}

TEST(a_multibody_car_drives_as_one_of_rigid_bodies_does_and_again_after_a_reset) {
    using namespace vehicles;
    const double expected = drive(CAR, {240, 10}, 500, TALUS_UP_Z, TALUS_MODEL_STATIC).distance;
    for (const auto& [rate, ratio] : {Case{60, 300}, {1000, 10}}) {
        const auto wheelMass = btScalar(400 / (ratio + 4));
        MultiBodyWorld scene(4, 400 - 4 * wheelMass, wheelMass, 0.45);
        std::vector<Soil::Attached> wheels;
        for (int link = 0; link < 4; ++link) {
            scene.world.addMultiBodyConstraint(&scene.motors.emplace_back(&scene.body, link, SPIN, 500.0 / rate));
            wheels.emplace_back(scene.body.getLink(link).m_collider);
        }
        talus::Field field = sand(square({TALUS_UP_Z}, 241));
        Soil soil(scene.world, field, wheels);
        const auto trip = [&, rate = rate] {
            for (int step = 0; step < SECONDS * rate; ++step) soil.step(1.0 / rate);
            return scene.body.getBasePos().x();
        };
        const double distance = trip();
        std::printf("  a multibody at %d Hz: %.3f m\n", rate, distance);
        CHECK_NEAR(distance, expected, 0.05 * expected);
        CHECK(field.forces(soil.id(wheels[0].link)).sinkage > 0.005);
        soil.reset(0);
        CHECK(trip() == distance);
        for (btMultiBodyJointMotor& motor : scene.motors) scene.world.removeMultiBodyConstraint(&motor);
    }
}
