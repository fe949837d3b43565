// Jolt, for the soil checks.
#pragma once

#include <talus/jolt_soil.hpp>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>

#include "../common/soil_rig.hpp"
#include "runtime.hpp"

class Rig : JoltRuntime, public Axes {
public:
    using Soil = talus::JoltSoil;
    using Body = Soil::Body;
    static constexpr bool HAS_HOLES = true, HAS_Y_UP = true, CAN_SLEEP = true, CAN_ATTACH_LATE = true;
    static constexpr bool REPEATS_CONTACTS = true, MAKES_GROUND = true, CAN_REMOVE = true, HOLDS_TAUT_CHAINS = true;

    explicit Rig(uint32_t upAxis) : Axes{upAxis} {
        system.Init(64, 0, 1024, 1024, layers, anyBroadPhase, anyPair);
        system.SetGravity(to({0, 0, -GRAVITY}));
    }

    Soil attach(talus::Field& field, const std::vector<Soil::Attached>& bodies,
                const talus::CouplingOptions& options = {}) {
        return {system, STATIC, field, bodies, options};
    }
    void step(Soil& soil, double dt) { soil.step(dt, scratch, jobs); }

    /// A mass of 0 makes it static.
    Body add(const Solid& solid, const Point& at, double mass) {
        const auto motion = mass > 0 ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static;
        JPH::BodyCreationSettings settings(shapeOf(solid), JPH::RVec3(to(at)), JPH::Quat::sIdentity(), motion,
                                           mass > 0 ? MOVING : STATIC);
        settings.mFriction = FRICTION;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(2 * to(solid.half), 1);
        settings.mMassPropertiesOverride.ScaleToMass(float(mass));
        return bodies().CreateAndAddBody(settings, JPH::EActivation::Activate);
    }
    /// A body that keeps its velocity whatever pushes it.
    Body addDriver(const Point& at, const Point& velocity) {
        const Body body = add({Form::NOTHING, {1, 1, 1}}, at, 1);
        makeKinematic(body);
        setVelocity(body, velocity);
        return body;
    }
    void makeKinematic(Body body) {
        bodies().SetMotionType(body, JPH::EMotionType::Kinematic, JPH::EActivation::Activate);
    }
    void setFriction(Body body, double friction) { bodies().SetFriction(body, float(friction)); }
    void remove(Body body) { bodies().RemoveBody(body); }
    size_t bodyCount() const { return system.GetNumBodies(); }

    void weld(Body a, Body b) {
        JPH::FixedConstraintSettings settings;
        settings.mAutoDetectPoint = true;
        join(settings, a, b);
    }
    /// About y, at the second body.
    void hinge(Body a, Body b, const Motor& motor = {}) {
        JPH::HingeConstraintSettings settings;
        settings.mPoint1 = settings.mPoint2 = bodies().GetPosition(b);
        settings.mHingeAxis1 = settings.mHingeAxis2 = to({0, 1, 0});
        settings.mNormalAxis1 = settings.mNormalAxis2 = to({1, 0, 0});
        settings.mMotorSettings.SetTorqueLimit(float(motor.mostTorque));
        auto* joint = static_cast<JPH::HingeConstraint*>(join(settings, a, b));
        if (motor.mostTorque > 0) joint->SetMotorState(JPH::EMotorState::Velocity);
        joint->SetTargetAngularVelocity(float(motor.spin));
    }
    /// Up and down, with the engine's own spring if `stiffness` is not 0.
    void slide(Body a, Body b, double stiffness = 0, double damping = 0) {
        JPH::SliderConstraintSettings settings;
        settings.mAutoDetectPoint = true;
        settings.SetSliderAxis(to({0, 0, 1}));
        settings.mMotorSettings.mSpringSettings = {JPH::ESpringMode::StiffnessAndDamping, float(stiffness),
                                                   float(damping)};
        auto* joint = static_cast<JPH::SliderConstraint*>(join(settings, a, b));
        if (stiffness > 0) joint->SetMotorState(JPH::EMotorState::Position);
    }

    Point position(Body body) { return from(bodies().GetPosition(body)); }
    Point velocity(Body body) { return from(bodies().GetLinearVelocity(body)); }
    bool isAwake(Body body) { return bodies().IsActive(body); }
    void place(Body body, const Point& at) {
        bodies().SetPosition(body, JPH::RVec3(to(at)), JPH::EActivation::Activate);
    }
    void setVelocity(Body body, const Point& velocity) { bodies().SetLinearVelocity(body, to(velocity)); }
    void push(Body body, const Point& force) { bodies().AddForce(body, to(force)); }

    /// Where a ray from above meets the engine's world, or NaN.
    double heightAt(double x, double y) const {
        const JPH::RRayCast ray(JPH::RVec3(to({x, y, 20})), to({0, 0, -40}));
        JPH::RayCastResult hit;
        return system.GetNarrowPhaseQuery().CastRay(ray, hit) ? from(ray.GetPointOnRay(hit.mFraction))[2] : NAN;
    }

    JPH::PhysicsSystem system;
    JPH::TempAllocatorImpl scratch{8 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};

private:
    JPH::BodyInterface& bodies() { return system.GetBodyInterface(); }
    JPH::Vec3 to(const Point& point) const { return talus::detail::jolt::toEngine(toHost(point).data()); }
    Point from(JPH::RVec3Arg v) const { return fromHost(talus::detail::jolt::vectorOf(v).data()); }

    JPH::Constraint* join(const JPH::TwoBodyConstraintSettings& settings, Body a, Body b) {
        JPH::Constraint* joint = bodies().CreateConstraint(&settings, a, b);
        system.AddConstraint(joint);
        return joint;
    }

    JPH::Ref<JPH::Shape> shapeOf(const Solid& solid) const {
        const auto x = float(solid.half[0]), y = float(solid.half[1]), z = float(solid.half[2]);
        const JPH::Quat unturned = JPH::Quat::sIdentity();
        const auto box = [&](const Point& half) { return new JPH::BoxShape(to(half), 0); };
        const auto laid = [&](const JPH::Shape* shape) {
            return new JPH::RotatedTranslatedShape(JPH::Vec3::sZero(),
                                                   JPH::Quat::sFromTo(JPH::Vec3::sAxisY(), to({0, 1, 0})), shape);
        };
        JPH::StaticCompoundShapeSettings compound;
        switch (solid.form) {
            case Form::BOX:
                return box(solid.half);
            case Form::HULL: {
                JPH::ConvexHullShapeSettings hull;
                for (const Point& corner : cornersOfBox({1, 1, 1})) hull.mPoints.push_back(to(corner));
                return new JPH::ScaledShape(hull.Create().Get(), to(solid.half));
            }
            case Form::MESH: {
                JPH::TriangleList triangles;
                const std::vector<Point> at = cornersOfBox(solid.half);
                for (size_t k = 0; k < at.size(); k += 3)
                    triangles.emplace_back(to(at[k]), to(at[k + 1]), to(at[k + 2]));
                return JPH::MeshShapeSettings(triangles).Create().Get();
            }
            case Form::COMPOUND: {
                const auto* scaled = new JPH::ScaledShape(box({1, 1, 1}), to({y, x / 2, z}));
                compound.AddShape(JPH::Vec3::sZero(), JPH::Quat::sRotation(to({0, 0, 1}), JPH::JPH_PI / 2),
                                  new JPH::RotatedTranslatedShape(to({0, -x / 2, 0}), unturned, scaled));
                compound.AddShape(to({-x / 2, 0, 0}), unturned, box({x / 2, y, z}));
                return new JPH::OffsetCenterOfMassShape(compound.Create().Get(),
                                                        -compound.Create().Get()->GetCenterOfMass());
            }
            case Form::SPHERE:
                return new JPH::SphereShape(x);
            case Form::CYLINDER:
                return laid(new JPH::CylinderShape(y, x));
            case Form::CAPSULE:
                return laid(new JPH::CapsuleShape(y - x, x));
            case Form::CONE:
                return laid(JPH::TaperedCylinderShapeSettings(y, 0, x, 0).Create().Get());
            case Form::BIN:
                for (const Plate& plate : platesOfBin(solid.half))
                    compound.AddShape(to(plate.center), unturned, box(plate.half));
                return compound.Create().Get();
            case Form::PLANE:
                return new JPH::PlaneShape(JPH::Plane(to({0, 0, 1}), 0));
            default:
                return new JPH::EmptyShape;
        }
    }
};
