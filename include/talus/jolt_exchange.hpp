// An endless bed of grains in Jolt Physics.
#ifndef TALUS_JOLT_EXCHANGE_HPP
#define TALUS_JOLT_EXCHANGE_HPP

#include "jolt.hpp"  // First, as Jolt requires.

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include "exchange.hpp"

namespace talus {

/// Jolt bodies as a pool for `Exchange`. It makes and owns them, so destroy it before the physics system.
/// Use it between steps, from one thread.
///
/// The system needs room for the exchange's `max_grains` bodies. If it runs out, the update throws `std::length_error`
/// and loses no soil. Jolt is usually Y up, so make the field that way too.
class JoltExchangePool {
public:
    /// Each grain is made from `grain`, which gives its layer, friction, damping and so on. The exchange gives its
    /// shape, place and mass. Its layer must collide with itself.
    JoltExchangePool(JPH::PhysicsSystem& system, const JPH::BodyCreationSettings& grain)
        : bodies_(system.GetBodyInterfaceNoLock()), pool_(system, {}), settings_(grain) {
        settings_.mMotionType = JPH::EMotionType::Static;
        settings_.mAllowDynamicOrKinematic = true;
        settings_.mLinearVelocity = settings_.mAngularVelocity = JPH::Vec3::sZero();
        // A grain that Jolt had put to sleep would not notice that its support was removed.
        settings_.mAllowSleeping = false;
        settings_.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    }

    JoltExchangePool(const JoltExchangePool&) = delete;
    JoltExchangePool& operator=(const JoltExchangePool&) = delete;
    ~JoltExchangePool() { destroy(pool_.grains); }

    /// By the exchange's index, which changes as grains come and go.
    const std::vector<JPH::BodyID>& grains() const { return pool_.grains; }

    size_t size() const { return pool_.size(); }
    void read(const uint32_t* indices, size_t count, talus_grain* out) const { pool_.read(indices, count, out); }
    void setFixed(const uint32_t* indices, size_t count, bool fixed) { pool_.setFixed(indices, count, fixed); }

    /// Adds all the grains as one batch, which keeps Jolt's broad phase in good shape, or else none.
    void add(const talus_new_grain* grains, size_t count) {
        batch_.clear();
        batch_.reserve(count);
        pool_.grains.reserve(size() + count);
        for (const talus_new_grain* grain = grains; grain != grains + count; ++grain) {
            const auto [x, y, z] = grain->position;
            settings_.mPosition = JPH::RVec3(JPH::Real(x), JPH::Real(y), JPH::Real(z));
            settings_.mMassPropertiesOverride.mMass = float(grain->mass);
            settings_.SetShape(new JPH::SphereShape(float(grain->radius)));
            const JPH::Body* body = bodies_.CreateBody(settings_);
            if (!body) {
                if (!batch_.empty()) bodies_.DestroyBodies(batch_.data(), int(batch_.size()));
                throw std::length_error("Jolt has no room for " + std::to_string(size() + count) +
                                        " grains: give PhysicsSystem::Init more bodies");
            }
            batch_.push_back(body->GetID());
        }
        pool_.grains.insert(pool_.grains.end(), batch_.begin(), batch_.end());
        // Jolt shuffles the list that it is given.
        const auto prepared = bodies_.AddBodiesPrepare(batch_.data(), int(count));
        bodies_.AddBodiesFinalize(batch_.data(), int(count), prepared, JPH::EActivation::DontActivate);
    }

    void remove(const uint32_t* indices, size_t count) {
        batch_.clear();
        batch_.reserve(count);
        for (size_t k = 0; k < count; ++k) {
            batch_.push_back(std::exchange(pool_.grains[indices[k]], pool_.grains.back()));
            pool_.grains.pop_back();
        }
        destroy(batch_);
    }

private:
    void destroy(std::vector<JPH::BodyID>& ids) {
        if (ids.empty()) return;
        bodies_.RemoveBodies(ids.data(), int(ids.size()));
        bodies_.DestroyBodies(ids.data(), int(ids.size()));
    }

    JPH::BodyInterface& bodies_;
    JoltPool pool_;
    JPH::BodyCreationSettings settings_;
    std::vector<JPH::BodyID> batch_;
};

template <>
struct PoolAccess<JoltExchangePool> : BatchedPoolAccess<JoltExchangePool> {};
template <>
struct ExchangeAccess<JoltExchangePool> : BatchedExchangeAccess<JoltExchangePool> {};

}  // namespace talus

#endif
