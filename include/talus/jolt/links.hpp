// Jolt's bodies and constraints as a coupling's links, joints and constraints.
#ifndef TALUS_JOLT_LINKS_HPP
#define TALUS_JOLT_LINKS_HPP

#include "convert.hpp"  // First, as Jolt requires.

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

namespace talus::detail::jolt {

inline Link linkOf(const JPH::Body& body, JPH::Vec3Arg gravity) {
    Link link;
    link.id = body.GetID().GetIndexAndSequenceNumber();
    put(link.position, body.GetCenterOfMassPosition());
    put(link.velocity, body.GetLinearVelocity()), put(link.angular_velocity, body.GetAngularVelocity());
    if (!body.IsDynamic()) return link;
    const JPH::MotionProperties& motion = *body.GetMotionProperties();
    const float inverseMass = motion.GetInverseMass();
    const JPH::Mat44 inverse = body.GetInverseInertia();
    put(link.inverse_mass, motion.LockTranslation(JPH::Vec3::sReplicate(inverseMass)));
    for (JPH::uint row = 0; row < 3; ++row) {
        for (JPH::uint column = 0; column < 3; ++column) {
            link.inverse_inertia[3 * row + column] = (double(inverse(row, column)) + inverse(column, row)) / 2;
        }
    }
    // Damping changes slowly, and is left to be inferred.
    const JPH::Vec3 weight = inverseMass > 0 ? motion.GetGravityFactor() * gravity / inverseMass : JPH::Vec3::sZero();
    put(link.wrench.force, weight + body.GetAccumulatedForce()), put(link.wrench.torque, body.GetAccumulatedTorque());
    return link;
}

/// Adds one of Jolt's constraints. Jolt mends a joint's error by moving its bodies, so no row has a speed for that.
class JointWriter {
public:
    JointWriter(const JPH::TwoBodyConstraint& given, const std::array<uint32_t, 2>& links, Machines& machines)
        : given_(given), one_(*given.GetBody1()), two_(*given.GetBody2()), links_(links), machines_(machines) {}

    void write() {
        using Kind = JPH::EConstraintSubType;
        switch (given_.GetSubType()) {
            case Kind::Fixed:
                return addJoint(TALUS_JOINT_FIXED, first_);
            case Kind::Point:
            case Kind::Cone:
                return addJoint(TALUS_JOINT_BALL, first_);
            case Kind::Hinge:
                return write(static_cast<const JPH::HingeConstraint&>(given_));
            case Kind::Slider:
                return write(static_cast<const JPH::SliderConstraint&>(given_));
            case Kind::Distance:
                return write(static_cast<const JPH::DistanceConstraint&>(given_));
            case Kind::SwingTwist:
                return write(static_cast<const JPH::SwingTwistConstraint&>(given_));
            case Kind::SixDOF:
                return write(static_cast<const JPH::SixDOFConstraint&>(given_));
            default:
                return;
        }
    }

private:
    void write(const JPH::HingeConstraint& hinge) {
        const float angle = hinge.GetCurrentAngle(), error = JPH::CenterAngleAroundZero(angle - hinge.GetTargetAngle());
        addJoint(TALUS_JOINT_HINGE, first_);
        addMotor(3, hinge.GetMotorState(), hinge.GetMotorSettings(), hinge.GetTargetAngularVelocity(), error,
                 hinge.GetMaxFrictionTorque());
        if (hinge.HasLimits())
            addLimits(3, angle, hinge.GetLimitsMin(), hinge.GetLimitsMax(), hinge.GetLimitsSpringSettings());
    }

    void write(const JPH::SliderConstraint& slider) {
        const float position = slider.GetCurrentPosition();
        addJoint(TALUS_JOINT_SLIDER, first_);
        addMotor(0, slider.GetMotorState(), slider.GetMotorSettings(), slider.GetTargetVelocity(),
                 position - slider.GetTargetPosition(), slider.GetMaxFrictionForce());
        addLimits(0, position, slider.GetLimitsMin(), slider.GetLimitsMax(), slider.GetLimitsSpringSettings());
    }

    void write(const JPH::DistanceConstraint& rod) {
        const JPH::Quat along = JPH::Quat::sFromTo(JPH::Vec3::sAxisX(), apart_.NormalizedOr(JPH::Vec3::sAxisY()));
        addJoint(0, JPH::Mat44::sRotation(along));
        addLimits(0, apart_.Length(), rod.GetMinDistance(), rod.GetMaxDistance(), rod.GetLimitsSpringSettings());
    }

    void write(const JPH::SwingTwistConstraint& joint) {
        addJoint(TALUS_JOINT_BALL, second_);
        const JPH::Vec3 error = errorOf(joint), spin = joint.GetTargetAngularVelocityCS();
        for (JPH::uint axis = 0; axis < 3; ++axis) {
            addMotor(3 + axis, axis ? joint.GetSwingMotorState() : joint.GetTwistMotorState(),
                     axis ? joint.GetSwingMotorSettings() : joint.GetTwistMotorSettings(), spin[axis], error[axis],
                     joint.GetMaxFrictionTorque());
        }
    }

    void write(const JPH::SixDOFConstraint& joint) {
        using Axis = JPH::SixDOFConstraint::EAxis;
        uint32_t lockedTurns = 0;
        for (JPH::uint axis = 3; axis < 6; ++axis) lockedTurns |= uint32_t(joint.IsFixedAxis(Axis(axis))) << axis;
        addJoint(lockedTurns, first_);
        const JPH::Vec3 position = first_.Multiply3x3Transposed(apart_), error = errorOf(joint);
        for (JPH::uint axis = 0; axis < 6; ++axis) {
            const Axis which = Axis(axis);
            if (axis < 3) {
                const bool isFixed = joint.IsFixedAxis(which);
                addLimits(axis, position[axis], joint.GetLimitsMin(which),
                          isFixed ? joint.GetLimitsMin(which) : joint.GetLimitsMax(which),
                          joint.GetLimitsSpringSettings(which));
            } else if (axis == 3) {
                // Its motors turn about the second body's axes.
                addJoint(0, second_);
            }
            if (joint.IsFixedAxis(which)) continue;
            addMotor(axis, joint.GetMotorState(which), joint.GetMotorSettings(which),
                     axis < 3 ? joint.GetTargetVelocityCS()[axis] : joint.GetTargetAngularVelocityCS()[axis - 3],
                     axis < 3 ? position[axis] - joint.GetTargetPositionCS()[axis] : error[axis - 3],
                     joint.GetMaxFriction(which));
        }
    }

    /// How far it has turned past its target, about the second body's axes.
    template <class Turning>
    static JPH::Vec3 errorOf(const Turning& joint) {
        return 2 * (joint.GetTargetOrientationCS().Conjugated() * joint.GetRotationInConstraintSpace())
                       .EnsureWPositive()
                       .GetXYZ();
    }

    /// At the second body's anchor, which on a slider is far from the first's. Later rows are on its axes.
    void addJoint(uint32_t locked, JPH::Mat44Arg axes) {
        Joint joint(locked, links_[0], links_[1], vectorOf(two_.GetCenterOfMassPosition()), vectorOf(axes.GetAxisX()));
        for (JPH::uint axis = 0; axis < 3; ++axis) joint.anchor[axis] += second_.GetTranslation()[axis];
        put(joint.normal, axes.GetAxisY());
        machines_.joints.push_back(joint);
        axes_ = axes;
    }

    void constrain(const Constraint& constraint, uint32_t axis) {
        machines_.constrain(constraint, TALUS_TERM_JOINT, uint32_t(machines_.joints.size() - 1), axis);
    }

    /// A frequency is that of the two bodies alone.
    Constraint springOf(const JPH::SpringSettings& spring, uint32_t axis, double stretch) const {
        if (spring.mMode != JPH::ESpringMode::FrequencyAndDamping) {
            return Constraint::spring(stretch, spring.mStiffness, spring.mDamping);
        }
        const JPH::Vec3 way = axes_.GetColumn3(axis % 3);
        const auto mobilityOf = [&](const JPH::Body& body, JPH::Vec3Arg arm) {
            if (!body.IsDynamic()) return 0.0f;
            const JPH::Vec3 about = axis < 3 ? arm.Cross(way) : way;
            const float turning = about.Dot(body.GetInverseInertia().Multiply3x3(about));
            return axis < 3 ? turning + body.GetMotionProperties()->GetInverseMass() : turning;
        };
        const double mobility =
            mobilityOf(one_, first_.GetTranslation() + apart_) + mobilityOf(two_, second_.GetTranslation());
        const double mass = mobility > 0 ? 1 / mobility : 0, rate = 2 * JPH::JPH_PI * spring.mFrequency;
        return Constraint::spring(stretch, mass * rate * rate, 2 * mass * spring.mDamping * rate);
    }

    void addMotor(uint32_t axis, JPH::EMotorState state, const JPH::MotorSettings& motor, float speed, float error,
                  float friction) {
        if (state == JPH::EMotorState::Off) {
            if (friction > 0) constrain(Constraint::motor(0, friction), axis);
            return;
        }
        const bool isSpring = state == JPH::EMotorState::Position;
        if (isSpring && !motor.mSpringSettings.HasStiffness()) return;
        Constraint made = isSpring ? springOf(motor.mSpringSettings, axis, error) : Constraint::motor(speed, 0);
        made.least = axis < 3 ? motor.mMinForceLimit : motor.mMinTorqueLimit;
        made.most = axis < 3 ? motor.mMaxForceLimit : motor.mMaxTorqueLimit;
        constrain(made, axis);
    }

    /// Jolt heeds a limit once it has been reached.
    void addLimits(uint32_t axis, float position, float lowest, float highest, const JPH::SpringSettings& spring) {
        if (lowest < position && position < highest) return;
        const float stretch = position - (std::min)((std::max)(position, lowest), highest);
        Constraint made = spring.HasStiffness() ? springOf(spring, axis, stretch) : Constraint();
        if (lowest < highest) (position <= lowest ? made.least : made.most) = 0;
        constrain(made, axis);
    }

    const JPH::TwoBodyConstraint& given_;
    const JPH::Body &one_, &two_;
    std::array<uint32_t, 2> links_;
    Machines& machines_;
    /// The constraint's frame on each body, in world axes, from that body's centre of mass.
    JPH::Mat44 first_ = JPH::Mat44::sRotation(one_.GetRotation()) * given_.GetConstraintToBody1Matrix();
    JPH::Mat44 second_ = JPH::Mat44::sRotation(two_.GetRotation()) * given_.GetConstraintToBody2Matrix();
    JPH::Mat44 axes_ = first_;
    /// From the first anchor to the second.
    JPH::Vec3 apart_ = JPH::Vec3(two_.GetCenterOfMassPosition() - one_.GetCenterOfMassPosition()) +
                       second_.GetTranslation() - first_.GetTranslation();
};

}  // namespace talus::detail::jolt

#endif
