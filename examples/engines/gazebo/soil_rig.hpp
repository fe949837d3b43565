// Gazebo, for the soil checks.
#pragma once

#include <gz/sim/Model.hh>

#include "physics.hpp"
#include "solids.hpp"

class Rig : public Axes {
public:
    using Body = gz::sim::Entity;
    static constexpr bool HAS_HOLES = true, HAS_Y_UP = false, CAN_SLEEP = false, CAN_ATTACH_LATE = false;
    static constexpr bool REPEATS_CONTACTS = false, MAKES_GROUND = true, CAN_REMOVE = true, HOLDS_TAUT_CHAINS = false;

    /// The adapter as a system has it, where a reset is the whole world's.
    struct Soil : talus::GazeboSoil {
        Soil(Rig& owner, talus::Field& field, const std::vector<Attached>& bodies,
             const talus::CouplingOptions& options)
            : GazeboSoil(owner.world, owner.physics.events, field, bodies, options), rig(owner) {
            rig.soil_ = this, rig.physics.markStart();
        }
        void reset(uint64_t seed) {
            rig.physics.reset([&] { GazeboSoil::reset(seed); });
        }
        Rig& rig;
    };

    explicit Rig(uint32_t upAxis) : Axes{upAxis} {}

    Soil attach(talus::Field& field, const std::vector<Soil::Attached>& bodies,
                const talus::CouplingOptions& options = {}) {
        return {*this, field, bodies, options};
    }
    void step(Soil& soil, double dt) {
        for (const auto& [joint, speed] : motors_) world.SetComponentData<components::JointVelocityCmd>(joint, {speed});
        soil.step(dt);
        physics.update(dt);
    }

    /// A mass of 0 makes it static.
    Body add(const Solid& solid, const Point& at, double mass) {
        const Body link = gazebo::addBody(world, newName(), {solids::to(at), UNTURNED}, mass == 0);
        gz::math::MassMatrix3d inertia;
        if (inertia.SetFromBox(mass, 2 * solids::to(solid.half))) {
            world.CreateComponent(link, components::Inertial({inertia, {}}));
        }
        gz::sim::Link(link).EnableVelocityChecks(world);
        for (const solids::Part& part : solids::partsOf(solid)) {
            sdf::Collision collision;
            collision.SetName(newName()), collision.SetGeom(part.geometry);
            gazebo::addCollision(world, link, collision, part.place);
        }
        setFriction(link, FRICTION);
        return link;
    }
    /// A body that keeps its velocity whatever pushes it.
    Body addDriver(const Point& at, const Point& velocity) {
        const Body driver = add({Form::NOTHING, {1, 1, 1}}, at, 100);
        const Body rail = join(gz::sim::kNullEntity, driver, sdf::JointType::PRISMATIC, axisAlong(velocity));
        motors_[rail] = solids::to(velocity).Length();
        return driver;
    }
    void makeKinematic(Body body) { gazebo::makeStatic(world, modelOf(body)); }
    void setFriction(Body body, double mu) {
        sdf::ODE ode;
        sdf::Friction friction;
        ode.SetMu(mu), ode.SetMu2(mu), friction.SetODE(ode);
        for (Body collision : gazebo::collisionsOf(world, body)) {
            sdf::Collision& element = world.Component<components::CollisionElement>(collision)->Data();
            sdf::Surface surface = *element.Surface();
            surface.SetFriction(friction), element.SetSurface(surface);
        }
    }
    void remove(Body body) { physics.removeModel(modelOf(body)); }
    size_t bodyCount() const { return gazebo::allOf<components::Link>(world).size(); }

    void weld(Body a, Body b) { join(a, b, sdf::JointType::FIXED, std::vector<sdf::JointAxis>()); }
    /// About y, at the second body.
    void hinge(Body a, Body b, const Motor& motor = {}) {
        sdf::JointAxis axis = axisAlong({0, 1, 0});
        if (motor.mostTorque > 0) axis.SetEffort(motor.mostTorque);
        const Body joint = join(a, b, sdf::JointType::REVOLUTE, axis);
        if (motor.mostTorque > 0) motors_[joint] = motor.spin;
    }
    /// Up and down, with the engine's own spring if `stiffness` is not 0.
    void slide(Body a, Body b, double stiffness = 0, double damping = 0) {
        sdf::JointAxis axis = axisAlong({0, 0, 1});
        axis.SetSpringStiffness(stiffness), axis.SetDamping(damping);
        join(a, b, sdf::JointType::PRISMATIC, axis);
    }
    /// Moves the second body into the first's model, since only those links can be joined. Gives the joint.
    Body join(Body a, Body b, sdf::JointType type, const std::vector<sdf::JointAxis>& axes) {
        const bool isToWorld = a == gz::sim::kNullEntity || gazebo::isStatic(world, a);
        if (!isToWorld) moveInto(modelOf(a), b);
        const Body joint = gazebo::addChild(world, modelOf(b), {});
        world.CreateComponent(joint, components::Joint());
        world.CreateComponent(joint, components::Name(newName()));
        world.CreateComponent(joint, components::JointType(type));
        world.CreateComponent(joint, components::ThreadPitch(1));
        world.CreateComponent(joint, components::ParentLinkName(isToWorld ? "world" : nameOf(a)));
        world.CreateComponent(joint, components::ChildLinkName(nameOf(b)));
        if (axes.size() > 0) world.CreateComponent(joint, components::JointAxis(axes[0]));
        if (axes.size() > 1) world.CreateComponent(joint, components::JointAxis2(axes[1]));
        return joint;
    }
    Body join(Body a, Body b, sdf::JointType type, const sdf::JointAxis& axis) {
        return join(a, b, type, std::vector{axis});
    }
    static sdf::JointAxis axisAlong(const Point& direction) {
        sdf::JointAxis axis;
        if (!axis.SetXyz(solids::to(direction)).empty()) throw std::invalid_argument("an axis needs a direction");
        return axis;
    }

    Point position(Body body) const { return gazebo::vectorOf(gz::sim::worldPose(body, world).Pos()); }
    Point velocity(Body body) const {
        return gazebo::vectorOf(gazebo::valueOf<components::WorldLinearVelocity>(world, body));
    }
    bool isAwake(Body) const { return true; }
    void place(Body body, const Point& at) {
        gz::sim::Model(modelOf(body)).SetWorldPoseCmd(world, {solids::to(at), UNTURNED});
        physics.update(0);
    }
    /// A jointed link has no velocity of its own in DART. Its driver brings it up to speed in the first step.
    void setVelocity(Body, const Point&) {}
    void push(Body body, const Point& force) { gz::sim::Link(body).AddWorldWrench(world, solids::to(force), {}); }

    /// Where a line from above meets the static meshes that the physics is given, or NaN. Gazebo's default collision
    /// detector casts no rays.
    double heightAt(double x, double y) {
        soil_->layGround({{x, y, 0}, {x, y, 0}});
        double highest = NAN;
        for (Body collision : gazebo::allOf<components::CollisionElement>(world)) {
            if (!gazebo::isStatic(world, collision)) continue;
            const sdf::Geometry& shape = *gazebo::elementOf(world, collision).Geom();
            const gz::math::Pose3d at = gz::sim::worldPose(collision, world);
            auto [known, isNew] = corners_.try_emplace(shape.MeshShape()->Uri());
            if (isNew) known->second = gazebo::cornersOf(shape);
            for (double z : gazebo::crossingsOf(known->second, at, {x, y, 0})) highest = std::fmax(highest, z);
        }
        return highest;
    }

    Physics physics{{0, 0, -GRAVITY}};
    gazebo::Entities& world = physics.entities;

private:
    inline static const gz::math::Quaterniond UNTURNED{1, 0, 0, 0};

    std::string newName() { return "part" + std::to_string(names_++); }
    std::string nameOf(Body body) const { return gazebo::valueOf<components::Name>(world, body); }
    Body modelOf(Body body) const { return gazebo::parentOf(world, body); }

    void moveInto(Body model, Body link) {
        const gz::math::Pose3d place = gz::sim::worldPose(model, world).Inverse() * gz::sim::worldPose(link, world);
        world.RemoveComponent<components::Model>(modelOf(link));
        world.RemoveComponent<components::ModelCanonicalLink>(modelOf(link));
        world.RemoveComponent<components::CanonicalLink>(link);
        world.SetComponentData<components::Pose>(link, place);
        world.SetComponentData<components::ParentEntity>(link, model);
        world.SetParentEntity(link, model);
    }

    Soil* soil_ = nullptr;
    int names_ = 0;
    /// Each joint's speed.
    std::map<Body, double> motors_;
    /// By the mesh's URI.
    std::map<std::string, gazebo::Corners> corners_;
};
