// A Jolt world, Y up, with a bed of grains and a ball.
#pragma once

#include <talus/jolt.hpp>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include "../common/drop.hpp"
#include "runtime.hpp"

class JoltWorld : JoltRuntime {
public:
    static constexpr const char* NAME = "jolt";
    static constexpr double TIME_STEP = 1.0 / 240;
    static constexpr double SECONDS_BEFORE_OWN_SLEEP = 0.5;

    JoltWorld(const Bed& bed, const std::vector<Sphere>& spheres) {
        const auto count = JPH::uint(spheres.size()) + 16;
        system.Init(count, 0, 16 * count, 10 * count, layers, anyBroadPhase, anyPair);
        talus::JoltPool::suitGrainsOfRadius(system, 0.02f);
        for (const Slab& slab : slabsOf(bed)) add(new JPH::BoxShape(toJolt(slab.half)), slab.center, 0);
        for (const Sphere& grain : spheres) {
            grains.push_back(add(new JPH::SphereShape(float(grain.radius)), grain.center, grain.grainMass())->GetID());
        }
        system.OptimizeBroadPhase();
    }

    static talus::SleepOptions suit(talus::SleepOptions options) { return options; }

    void setGravity(const Point& gravity) { system.SetGravity(toJolt(gravity)); }

    /// Lets Jolt put the grains to sleep by its own rules and thresholds.
    void allowOwnSleeping() {
        for (JPH::BodyID id : grains) system.GetBodyLockInterfaceNoLock().TryGetBody(id)->SetAllowSleeping(true);
    }

    size_t activeGrains() const { return system.GetNumActiveBodies(JPH::EBodyType::RigidBody) - (ball ? 1 : 0); }

    void step() {
        if (system.Update(float(TIME_STEP), 1, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt ran out of room for pairs or contacts");
        }
    }

    std::vector<Sphere> spheres() const {
        std::vector<Sphere> all;
        const JPH::BodyInterface& bodies = system.GetBodyInterface();
        for (JPH::BodyID id : grains)
            all.push_back({fromJolt(bodies.GetPosition(id)), bodies.GetShape(id)->GetInnerRadius()});
        return all;
    }

    void addBall(const Point& center) {
        ball = add(new JPH::SphereShape(float(BALL_RADIUS)), center, BALL_MASS);
        ball->SetLinearVelocity(toJolt({0, 0, -BALL_SPEED}));
    }

    Point ballCenter() const { return fromJolt(ball->GetPosition()); }
    talus::WakeVolume ballVolume() const { return talus::JoltPool::volumeOf(*ball); }
    talus::JoltPool pool() { return {system, grains}; }

    JPH::PhysicsSystem system;
    std::vector<JPH::BodyID> grains;
    JPH::Body* ball = nullptr;

private:
    static JPH::Vec3 toJolt(const Point& point) { return {float(point[1]), float(point[2]), float(point[0])}; }
    static Point fromJolt(JPH::Vec3 point) { return {point.GetZ(), point.GetX(), point.GetY()}; }

    JPH::Body* add(const JPH::Shape* shape, const Point& center, double mass) {
        const auto motion = mass > 0 ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static;
        JPH::BodyCreationSettings settings(shape, toJolt(center), JPH::Quat::sIdentity(), motion,
                                           mass > 0 ? MOVING : STATIC);
        settings.mFriction = float(FRICTION);
        settings.mAllowSleeping = false;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = float(mass);
        JPH::Body* body = system.GetBodyInterface().CreateBody(settings);
        system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
        return body;
    }

    JPH::TempAllocatorImpl scratch_{512 << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
};
