// A Jolt world, Y up, with a ball and no ground but an endless bed. A `Point` has the field's columns along x, its rows
// along y and z up, as in the other examples.
#pragma once

#include <talus/jolt_exchange.hpp>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>

#include "../common/bed.hpp"
#include "runtime.hpp"

class EndlessWorld : JoltRuntime {
public:
    static constexpr double TIME_STEP = 1.0 / 240;

    /// It has room for `bodies`, the ball among them.
    EndlessWorld(JPH::uint bodies, const Sphere& sphere, double mass) {
        system.Init(bodies, 0, 16 * bodies, 10 * bodies, layers, anyBroadPhase, anyPair);
        talus::JoltPool::suitGrainsOfRadius(system, 0.02f);
        JPH::BodyCreationSettings settings = grainSettings();
        settings.SetShape(new JPH::SphereShape(float(sphere.radius)));
        settings.mPosition = toJolt(sphere.center);
        settings.mAllowSleeping = false;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = float(mass);
        ball = system.GetBodyInterface().CreateBody(settings);
        system.GetBodyInterface().AddBody(ball->GetID(), JPH::EActivation::Activate);
    }

    static JPH::BodyCreationSettings grainSettings() {
        JPH::BodyCreationSettings grain;
        grain.mObjectLayer = MOVING;
        grain.mFriction = float(FRICTION);
        return grain;
    }

    static JPH::Vec3 toJolt(const Point& point) { return {float(point[0]), float(point[2]), float(point[1])}; }

    static Sphere sphereOf(const JPH::Body& body) {
        const JPH::Vec3 center = body.GetPosition();
        return {{center.GetX(), center.GetZ(), center.GetY()}, body.GetShape()->GetInnerRadius()};
    }

    void step() {
        if (system.Update(float(TIME_STEP), 1, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt ran out of room for pairs or contacts");
        }
    }

    std::vector<Sphere> spheres(const talus::JoltExchangePool& pool) const {
        std::vector<Sphere> all;
        for (JPH::BodyID id : pool.grains()) all.push_back(sphereOf(bodyOf(id)));
        return all;
    }

    /// The field's mass, the exchange's remainder, and every body but the ball as Jolt itself weighs it.
    int64_t recountMass(const talus::Field& field, const talus::Exchange& exchange) const {
        const talus_exchange_stats stats = exchange.stats();
        int64_t mass = field.totals().mass + stats.remainder;
        JPH::BodyIDVector ids;
        system.GetBodies(ids);
        for (JPH::BodyID id : ids) {
            const double kilograms = 1.0 / bodyOf(id).GetMotionPropertiesUnchecked()->GetInverseMassUnchecked();
            if (id != ball->GetID()) mass += std::llround(kilograms / stats.mass_unit);
        }
        return mass;
    }

    JPH::PhysicsSystem system;
    JPH::Body* ball;

private:
    const JPH::Body& bodyOf(JPH::BodyID id) const { return *system.GetBodyLockInterfaceNoLock().TryGetBody(id); }

    JPH::TempAllocatorImpl scratch_{512 << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
};
