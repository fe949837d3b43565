// Jolt's bodies and constraints as the links and joints of a mechanism.
#ifndef TALUS_JOLT_LINKS_HPP
#define TALUS_JOLT_LINKS_HPP

#include "convert.hpp"  // First, as Jolt requires.

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>

namespace talus::detail::jolt {

inline Six velocityOf(const JPH::Body& body) { return sixOf(body.GetLinearVelocity(), body.GetAngularVelocity()); }

inline Link linkOf(const JPH::Body& body, JPH::Vec3Arg gravity) {
    Link link{poseOf(body), velocityOf(body), {}, {}, body.IsDynamic()};
    if (!link.isDynamic) return link;
    const JPH::MotionProperties& motion = *body.GetMotionProperties();
    const JPH::Vec3 inverseMass = motion.LockTranslation(JPH::Vec3::sReplicate(motion.GetInverseMass()));
    const JPH::Mat44 inverse = body.GetInverseInertia();
    for (JPH::uint row = 0; row < 3; ++row) {
        link.mobility[row][row] = inverseMass[row];
        for (JPH::uint column = 0; column < 3; ++column) {
            link.mobility[3 + row][3 + column] = (double(inverse(row, column)) + inverse(column, row)) / 2;
        }
    }
    link.acceleration =
        sixOf(motion.LockTranslation(motion.GetGravityFactor() * gravity) + inverseMass * body.GetAccumulatedForce(),
              inverse.Multiply3x3(body.GetAccumulatedTorque()));
    return link;
}

struct Joint {
    JPH::BodyID first, second;
    const JPH::TwoBodyConstraint* constraint;

    bool isDynamic(JPH::BodyID id) const { return bodyOf(id).IsDynamic(); }
    Six velocityOf(JPH::BodyID id) const { return jolt::velocityOf(bodyOf(id)); }

    /// Jolt mends a joint's error by moving its bodies, so every lock has a speed of 0.
    std::vector<Lock> locks(double) const {
        const JPH::Body &one = *constraint->GetBody1(), &two = *constraint->GetBody2();
        const JPH::Mat44 frame = JPH::Mat44::sRotation(one.GetRotation()) * constraint->GetConstraintToBody1Matrix();
        const JPH::Vec3 secondArm = two.GetRotation() * constraint->GetConstraintToBody2Matrix().GetTranslation();
        // To the second body's anchor, which on a slider is far from the first's.
        const JPH::Vec3 firstArm = JPH::Vec3(two.GetCenterOfMassPosition() - one.GetCenterOfMassPosition()) + secondArm;
        const auto along = [&](JPH::Vec3Arg axis) {
            return Lock{sixOf(-axis, -firstArm.Cross(axis)), sixOf(axis, secondArm.Cross(axis))};
        };
        const auto about = [](JPH::Vec3Arg axis) {
            return Lock{sixOf(JPH::Vec3::sZero(), -axis), sixOf(JPH::Vec3::sZero(), axis)};
        };

        std::vector<Lock> found;
        if (isRod()) found.push_back(along((firstArm - frame.GetTranslation()).NormalizedOr(JPH::Vec3::sAxisY())));
        for (JPH::uint axis = 0; axis < 6; ++axis) {
            if (isLocked(axis))
                found.push_back(axis < 3 ? along(frame.GetColumn3(axis)) : about(frame.GetColumn3(axis - 3)));
        }
        return found;
    }

private:
    const JPH::Body& bodyOf(JPH::BodyID id) const {
        return *(id == first ? constraint->GetBody1() : constraint->GetBody2());
    }

    bool isRod() const {
        if (constraint->GetSubType() != JPH::EConstraintSubType::Distance) return false;
        const auto& rod = static_cast<const JPH::DistanceConstraint&>(*constraint);
        return rod.GetMinDistance() == rod.GetMaxDistance() && !rod.GetLimitsSpringSettings().HasStiffness();
    }

    /// Three along the constraint's own axes and three about them. A hinge's or slider's free axis is its first.
    bool isLocked(JPH::uint axis) const {
        switch (constraint->GetSubType()) {
            case JPH::EConstraintSubType::Fixed:
                return true;
            case JPH::EConstraintSubType::Hinge:
                return axis != 3;
            case JPH::EConstraintSubType::Slider:
                return axis != 0;
            case JPH::EConstraintSubType::Point:
            case JPH::EConstraintSubType::Cone:
            case JPH::EConstraintSubType::SwingTwist:
                return axis < 3;
            case JPH::EConstraintSubType::SixDOF: {
                const auto& joint = static_cast<const JPH::SixDOFConstraint&>(*constraint);
                const auto which = JPH::SixDOFConstraint::EAxis(axis);
                return joint.IsFixedAxis(which) && !(axis < 3 && joint.GetLimitsSpringSettings(which).HasStiffness());
            }
            default:
                return false;
        }
    }
};

inline std::vector<Joint> jointsOf(const JPH::PhysicsSystem& system) {
    std::vector<Joint> joints;
    for (const JPH::Ref<JPH::Constraint>& it : system.GetConstraints()) {
        if (!it->GetEnabled() || it->GetType() != JPH::EConstraintType::TwoBodyConstraint) continue;
        const auto* joint = static_cast<const JPH::TwoBodyConstraint*>(it.GetPtr());
        joints.push_back({joint->GetBody1()->GetID(), joint->GetBody2()->GetID(), joint});
    }
    return joints;
}

}  // namespace talus::detail::jolt

#endif
