// A Bullet world, Z up, with a bed of grains and a ball.
#pragma once

#include <talus/bullet.hpp>

#include "../common/drop.hpp"

class BulletWorld {
    // The world has to be destroyed before what it holds.
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;

public:
    static constexpr const char* NAME = "bullet";
    static constexpr double TIME_STEP = 1.0 / 240;
    static constexpr double SECONDS_BEFORE_OWN_SLEEP = 2;

    BulletWorld(const Bed& bed, const std::vector<Sphere>& spheres) {
        talus::BulletPool::suitGrainsOfRadius(0.02f);
        world.setGravity(toBullet({0, 0, -GRAVITY}));
        for (const Slab& slab : slabsOf(bed)) add(std::make_unique<btBoxShape>(toBullet(slab.half)), slab.center, 0);
        for (const Sphere& grain : spheres) {
            grains.push_back(add(std::make_unique<btSphereShape>(grain.radius), grain.center, grain.grainMass()));
        }
    }

    /// Bullet searches every pair for each body that it removes, so the pairs go first.
    ~BulletWorld() {
        struct Everything : btOverlapCallback {
            bool processOverlap(btBroadphasePair&) override { return true; }
        } everything;
        world.getPairCache()->processAllOverlappingPairs(&everything, &dispatcher_);
    }

    static talus::SleepOptions suit(const talus::SleepOptions& options) {
        return talus::BulletPool::aboveJitter(options);
    }

    void setGravity(const Point& gravity) { world.setGravity(toBullet(gravity)); }

    /// Lets Bullet put the grains to sleep by its own rules and thresholds.
    void allowOwnSleeping() {
        for (btRigidBody* grain : grains) grain->forceActivationState(ACTIVE_TAG);
    }

    size_t activeGrains() const {
        return std::count_if(grains.begin(), grains.end(), [](const btRigidBody* grain) { return grain->isActive(); });
    }

    void step() { world.stepSimulation(btScalar(TIME_STEP), 0); }

    std::vector<Sphere> spheres() const {
        std::vector<Sphere> all;
        for (const btRigidBody* grain : grains) {
            const auto* shape = static_cast<const btSphereShape*>(grain->getCollisionShape());
            all.push_back({talus::Xyz(grain->getCenterOfMassPosition()), shape->getRadius()});
        }
        return all;
    }

    void addBall(const Point& center) {
        ball = add(std::make_unique<btSphereShape>(BALL_RADIUS), center, BALL_MASS);
        ball->setLinearVelocity(toBullet({0, 0, -BALL_SPEED}));
    }

    Point ballCenter() const { return talus::Xyz(ball->getCenterOfMassPosition()); }
    talus::WakeVolume ballVolume() const { return talus::BulletPool::volumeOf(*ball); }
    talus::BulletPool pool() { return {world, grains}; }

    btDiscreteDynamicsWorld world{&dispatcher_, &broadphase_, &solver_, &configuration_};
    std::vector<btRigidBody*> grains;
    btRigidBody* ball = nullptr;

private:
    static btVector3 toBullet(const Point& point) {
        return {btScalar(point[0]), btScalar(point[1]), btScalar(point[2])};
    }

    btRigidBody* add(std::unique_ptr<btCollisionShape> shape, const Point& center, double mass) {
        btRigidBody::btRigidBodyConstructionInfo info(btScalar(mass), nullptr, shape.get());
        if (mass > 0) shape->calculateLocalInertia(info.m_mass, info.m_localInertia);
        info.m_startWorldTransform.setOrigin(toBullet(center));
        // Bullet multiplies the two bodies' coefficients.
        info.m_friction = btScalar(std::sqrt(FRICTION));
        shapes_.push_back(std::move(shape));
        btRigidBody* body = bodies_.emplace_back(std::make_unique<btRigidBody>(info)).get();
        if (mass > 0) body->setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(body);
        return body;
    }
};
