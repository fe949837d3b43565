// What every Jolt world of the examples needs.
#pragma once

#include <Jolt/Jolt.h>  // First, as Jolt requires.

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

/// Jolt's global set-up, which has to come before anything else of Jolt's is made, and two layers that all collide.
struct JoltRuntime {
    JoltRuntime() {
        if (JPH::Factory::sInstance) return;
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }

    enum Layer : JPH::ObjectLayer { STATIC, MOVING };

    struct Layers : JPH::BroadPhaseLayerInterface {
        JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
        JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
            return JPH::BroadPhaseLayer(JPH::uint8(layer));
        }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
        const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override { return "bodies"; }
#endif
    };

    Layers layers;
    JPH::ObjectVsBroadPhaseLayerFilter anyBroadPhase;
    JPH::ObjectLayerPairFilter anyPair;
};
