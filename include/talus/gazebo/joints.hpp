// Gazebo's joints, with their commands, limits and springs, as a coupling's joints and constraints.
#ifndef TALUS_GAZEBO_JOINTS_HPP
#define TALUS_GAZEBO_JOINTS_HPP

#include <gz/sim/components/ChildLinkName.hh>
#include <gz/sim/components/DetachableJoint.hh>
#include <gz/sim/components/Joint.hh>
#include <gz/sim/components/JointAxis.hh>
#include <gz/sim/components/JointEffortLimitsCmd.hh>
#include <gz/sim/components/JointForceCmd.hh>
#include <gz/sim/components/JointPosition.hh>
#include <gz/sim/components/JointPositionLimitsCmd.hh>
#include <gz/sim/components/JointType.hh>
#include <gz/sim/components/JointVelocityCmd.hh>
#include <gz/sim/components/JointVelocityLimitsCmd.hh>
#include <gz/sim/components/ParentLinkName.hh>
#include <gz/sim/components/ThreadPitch.hh>

#include "links.hpp"

namespace talus::detail::gazebo {

/// One freedom of a joint. The physics keeps what it was last commanded, and so does this.
class Freedom {
public:
    Freedom(const sdf::JointAxis& axis, size_t index)
        : axis_(axis),
          index_(index),
          positions_(axis.Lower(), axis.Upper()),
          speeds_(eitherWay(axis.MaxVelocity())),
          efforts_(eitherWay(axis.Effort())) {}

    /// In the joint's frame.
    Vector3d direction() const { return axis_.Xyz(); }

    /// Adds its rows on an `axis` of the last joint in `machines`.
    void describe(const Entities& world, Entity joint, uint32_t axis, Machines& machines) {
        const auto add = [&](const Constraint& row, double weight = 1) {
            machines.constrain(row, TALUS_TERM_JOINT, uint32_t(machines.joints.size() - 1), axis, weight);
        };
        positions_ = read<components::JointPositionLimitsCmd>(world, joint).value_or(positions_);
        speeds_ = read<components::JointVelocityLimitsCmd>(world, joint).value_or(speeds_);
        efforts_ = read<components::JointEffortLimitsCmd>(world, joint).value_or(efforts_);
        const auto force = read<components::JointForceCmd>(world, joint);
        const auto speed = read<components::JointVelocityCmd>(world, joint);
        // A force overrides a speed, and a motor that is given no new speed brakes.
        isMotor_ = !force && (speed || isMotor_);
        Constraint drive;
        if (isMotor_) {
            drive.speed = heldTo(speeds_, finite(speed)), drive.least = efforts_.X(), drive.most = efforts_.Y();
            add(drive);
        } else if (finite(force) != 0) {
            drive.least = drive.most = heldTo(efforts_, *force);
            add(drive);
        }

        const double position = read<components::JointPosition>(world, joint).value_or(0);
        if (axis_.SpringStiffness() > 0 || axis_.Damping() > 0) {
            add(Constraint::spring(position - axis_.SpringReference(), axis_.SpringStiffness(), axis_.Damping()));
        }
        if (axis_.Friction() > 0) add(Constraint::motor(0, axis_.Friction()));
        // DART heeds a limit once it has been reached.
        if (position <= positions_.X()) add(Constraint::limit(0));
        if (position >= positions_.Y()) add(Constraint::limit(0), -1);
        for (const auto& [weight, slowest] : {std::pair{1, speeds_.X()}, {-1, -speeds_.Y()}}) {
            Constraint governor;
            governor.speed = slowest, governor.least = 0;
            if (!isMotor_ && std::isfinite(slowest)) add(governor, weight);
        }
    }

private:
    /// The least and the most.
    using Range = gz::math::Vector2d;

    /// In SDF a negative bound is none.
    static Range eitherWay(double bound) {
        constexpr double BOUNDLESS = 1e15;
        return bound < 0 || bound > BOUNDLESS ? Range(-HUGE_VAL, HUGE_VAL) : Range(-bound, bound);
    }
    /// The physics ignores any other command.
    static double finite(std::optional<double> command) { return command && std::isfinite(*command) ? *command : 0; }
    static double heldTo(const Range& range, double value) {
        return (std::min)((std::max)(value, range.X()), range.Y());
    }

    template <class Component>
    std::optional<typename Component::Type::value_type> read(const Entities& world, Entity joint) const {
        const Component* found = world.Component<Component>(joint);
        if (!found || found->Data().size() <= index_) return {};
        return found->Data()[index_];
    }

    sdf::JointAxis axis_;
    size_t index_;
    Range positions_, speeds_, efforts_;
    bool isMotor_ = false;
};

/// A joint of a model, or a detachable one.
class JointReader {
public:
    JointReader(Entities& world, Entity joint) : joint_(joint) {
        if (const auto* weld = world.Component<components::DetachableJoint>(joint)) {
            ends_ = {weld->Data().parentLink, weld->Data().childLink};
            return;
        }
        ends_ = {linkNamed(world, valueOf<components::ParentLinkName>(world, joint)),
                 linkNamed(world, valueOf<components::ChildLinkName>(world, joint))};
        type_ = valueOf<components::JointType>(world, joint);
        if (const auto* axis = world.Component<components::JointAxis>(joint)) freedoms_.emplace_back(axis->Data(), 0);
        if (const auto* axis = world.Component<components::JointAxis2>(joint)) freedoms_.emplace_back(axis->Data(), 1);
    }

    /// The parent and the child. The null entity is the world.
    const std::pair<Entity, Entity>& ends() const { return ends_; }

    void describe(Entities& world, const Links& links, const std::array<uint32_t, 2>& joined, Machines& machines) {
        const Pose3d frame = links.frameOf(ends_.second) * valueOf<components::Pose>(world, joint_);
        const auto addJoint = [&](uint32_t locked, const Vector3d& along) {
            machines.joints.push_back(Joint(locked, joined[0], joined[1], vectorOf(frame.Pos()), vectorOf(along)));
        };
        const auto addFreedom = [&](size_t index, uint32_t locked, uint32_t axis, const Vector3d& along) {
            gz::sim::enableComponent<components::JointPosition>(world, joint_);
            addJoint(locked, along);
            freedoms_[index].describe(world, joint_, axis, machines);
        };
        using Type = sdf::JointType;
        const Vector3d first = freedoms_.empty() ? Vector3d::UnitX : frame.Rot() * freedoms_[0].direction();
        if (type_ == Type::BALL) return addJoint(TALUS_JOINT_BALL, first);
        if (freedoms_.empty()) return addJoint(TALUS_JOINT_FIXED, first);
        if (type_ == Type::REVOLUTE || type_ == Type::CONTINUOUS) return addFreedom(0, TALUS_JOINT_HINGE, TURN, first);
        if (type_ == Type::PRISMATIC) return addFreedom(0, TALUS_JOINT_SLIDER, SLIDE, first);
        if (type_ == Type::SCREW) {
            addFreedom(0, TALUS_JOINT_HINGE & TALUS_JOINT_SLIDER, TURN, first);
            // The pitch is in radians for each metre, of a left-handed thread.
            const uint32_t last = uint32_t(machines.joints.size() - 1);
            machines.constrain(Constraint(), TALUS_TERM_JOINT, last, TURN);
            return machines.addTerm(TALUS_TERM_JOINT, last, SLIDE, valueOf<components::ThreadPitch>(world, joint_));
        }
        if (type_ == Type::UNIVERSAL && freedoms_.size() == 2) {
            // The child has turned about the second axis, and the first has not.
            const Vector3d second = frame.Rot() * freedoms_[1].direction();
            const std::vector<double> angles = valueOf<components::JointPosition>(world, joint_);
            const Vector3d onParent = gz::math::Quaterniond(second, angles.size() == 2 ? -angles[1] : 0) * first;
            addJoint(TALUS_JOINT_BALL | 1u << TURN, onParent.Cross(second));
            return addFreedom(0, 0, TURN, onParent), addFreedom(1, 0, TURN, second);
        }
        // DART welds the kinds that it lacks.
        addJoint(TALUS_JOINT_FIXED, first);
    }

private:
    /// A coupling's joint's speeds along and about its axis.
    static constexpr uint32_t SLIDE = 0, TURN = 3;

    Entity linkNamed(const Entities& world, const std::string& name) const {
        for (Entity found : gz::sim::entitiesFromScopedName(name, world, parentOf(world, joint_))) {
            if (isLink(world, found)) return found;
        }
        return kNullEntity;
    }

    Entity joint_;
    std::pair<Entity, Entity> ends_;
    sdf::JointType type_ = sdf::JointType::FIXED;
    std::vector<Freedom> freedoms_;
};

}  // namespace talus::detail::gazebo

#endif
