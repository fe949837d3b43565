// Keeps the bodies that the soil bears from resting on Jolt's heightfield too.
#ifndef TALUS_JOLT_GROUND_FILTER_HPP
#define TALUS_JOLT_GROUND_FILTER_HPP

#include "convert.hpp"  // First, as Jolt requires.

#include <Jolt/Physics/Collision/SimShapeFilter.h>

#include <set>

namespace talus::detail::jolt {

/// Stands in front of the host's own filter for as long as it lives. Layers and groups so stay the host's.
class GroundFilter final : public JPH::SimShapeFilter {
public:
    GroundFilter(JPH::PhysicsSystem& system, JPH::BodyID ground, const std::set<JPH::BodyID>& passing)
        : system_(system), hosts_(system.GetSimShapeFilter()), ground_(ground), passing_(passing) {
        system.SetSimShapeFilter(this);
    }
    ~GroundFilter() override { system_.SetSimShapeFilter(hosts_); }

    bool ShouldCollide(const JPH::Body& one, const JPH::Shape* shapeOne, const JPH::SubShapeID& partOne,
                       const JPH::Body& two, const JPH::Shape* shapeTwo,
                       const JPH::SubShapeID& partTwo) const override {
        if (passes(one.GetID(), two.GetID()) || passes(two.GetID(), one.GetID())) return false;
        return !hosts_ || hosts_->ShouldCollide(one, shapeOne, partOne, two, shapeTwo, partTwo);
    }

private:
    bool passes(JPH::BodyID body, JPH::BodyID other) const { return other == ground_ && passing_.count(body); }

    JPH::PhysicsSystem& system_;
    const JPH::SimShapeFilter* hosts_;
    JPH::BodyID ground_;
    const std::set<JPH::BodyID>& passing_;
};

}  // namespace talus::detail::jolt

#endif
