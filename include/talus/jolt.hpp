// Pool sleep for Jolt Physics.
#ifndef TALUS_JOLT_HPP
#define TALUS_JOLT_HPP

#include <Jolt/Jolt.h>  // First, as Jolt requires.

#include <Jolt/Physics/PhysicsSystem.h>

#include "sleep.hpp"

namespace talus {

/// Jolt bodies as a pool for `GranularPoolSleepController`. Use it between steps, from one thread.
///
/// A sleeper is a static body, since a contact would undo `DeactivateBody` in one step. Its mass, layer and group are
/// never touched.
class JoltPool {
public:
    JoltPool(JPH::PhysicsSystem& system, std::vector<JPH::BodyID> bodies)
        : grains(std::move(bodies)), system_(system) {}

    /// Jolt's default tolerances, 2 cm, are as large as a grain. Call this before settling the pool.
    static void suitGrainsOfRadius(JPH::PhysicsSystem& system, float radius) {
        JPH::PhysicsSettings settings = system.GetPhysicsSettings();
        settings.mPenetrationSlop = 0.05f * radius;
        settings.mSpeculativeContactDistance = 0.2f * radius;
        system.SetPhysicsSettings(settings);
    }

    /// A box round a body's shape that turns and moves with it.
    static WakeVolume volumeOf(const JPH::Body& body) {
        const JPH::AABox bounds = body.GetShape()->GetLocalBounds();
        const JPH::RVec3 center = body.GetCenterOfMassTransform() * bounds.GetCenter();
        if (body.GetShape()->GetSubType() == JPH::EShapeSubType::Sphere) {
            return WakeVolume::sphere(center, bounds.GetExtent().GetX()).moving(body.GetLinearVelocity());
        }
        const JPH::Quat turn = body.GetRotation();
        return WakeVolume::box(center, bounds.GetExtent())
            .rotated(turn.GetW(), turn.GetX(), turn.GetY(), turn.GetZ())
            .moving(body.GetPointVelocity(center), body.GetAngularVelocity());
    }

    size_t size() const { return grains.size(); }
    JPH::Vec3 getGravity() const { return system_.GetGravity(); }

    void read(const uint32_t* indices, size_t count, talus_grain* out) const {
        for (size_t k = 0; k < count; ++k) {
            const JPH::Body& body = bodyAt(indices[k]);
            Xyz(body.GetCenterOfMassPosition()).copyTo(out[k].position);
            Xyz(body.GetLinearVelocity()).copyTo(out[k].velocity);
            Xyz(body.GetAngularVelocity()).copyTo(out[k].angular_velocity);
            out[k].radius = body.GetShape()->GetLocalBounds().GetExtent().ReduceMax();
            out[k].fixed = !body.IsDynamic();
        }
    }

    /// Making a body static zeroes its velocities.
    void setFixed(const uint32_t* indices, size_t count, bool fixed) {
        JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
        const auto motion = fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic;
        for (size_t k = 0; k < count; ++k) {
            const JPH::BodyID id = bodyAt(indices[k]).GetID();
            bodies.SetMotionType(id, motion, JPH::EActivation::Activate);
            if (fixed) bodies.InvalidateContactCache(id);
        }
    }

    /// Tell an armed controller of any change, with `grainsAdded` or `grainsRemoved`.
    std::vector<JPH::BodyID> grains;

private:
    const JPH::Body& bodyAt(uint32_t index) const {
        const JPH::Body* body = system_.GetBodyLockInterfaceNoLock().TryGetBody(grains[index]);
        if (body && body->IsInBroadPhase()) return *body;
        throw std::invalid_argument("grain " + std::to_string(index) + " is not a body in the physics system");
    }

    JPH::PhysicsSystem& system_;
};

template <>
struct PoolAccess<JoltPool> : BatchedPoolAccess<JoltPool> {};

}  // namespace talus

#endif
