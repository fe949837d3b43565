// MuJoCo, for the soil checks. A model cannot change, so `attach` compiles one from the bodies so far.
#pragma once

#include <talus/mujoco_soil.hpp>

#include "model_text.hpp"

class Rig : public Axes {
public:
    /// One more than its index among the parts.
    using Body = int;
    static constexpr bool HAS_HOLES = false, HAS_Y_UP = false, CAN_SLEEP = false, CAN_ATTACH_LATE = true;
    static constexpr bool REPEATS_CONTACTS = true, MAKES_GROUND = false, CAN_REMOVE = false, HOLDS_TAUT_CHAINS = true;

    /// The adapter, with the checks' names for bodies.
    struct Soil {
        using Attached = talus::MujocoSoil::Attached;

        void attach(const Attached& body) { adapter->attach(rig.letThrough(body)); }
        void detach(Body body) { adapter->detach(rig.idOf(body)), rig.setContactTypes(body, SOLID | STANDS); }
        talus_body id(Body body) const { return adapter->id(rig.idOf(body)); }
        void setBelt(Body body, const Point& velocity) { adapter->setBelt(rig.idOf(body), velocity); }
        void teleport(Body body) { adapter->teleport(rig.idOf(body)); }
        void reset(uint64_t seed) { adapter->reset(seed); }

        Rig& rig;
        std::unique_ptr<talus::MujocoSoil> adapter;
    };

    explicit Rig(uint32_t upAxis) : Axes{upAxis} {}

    Soil attach(talus::Field& field, std::vector<Soil::Attached> bodies, const talus::CouplingOptions& options = {}) {
        compile(ModelText(parts_, field.options(), options.heightfield ? options.coarsening : 0).whole());
        for (Soil::Attached& body : bodies) body = letThrough(body);
        return {*this, std::make_unique<talus::MujocoSoil>(model.get(), data.get(), field, bodies)};
    }
    void step(Soil& soil, double dt) {
        model->opt.timestep = dt;
        soil.adapter->step();
        mju_zero(data->xfrc_applied, 6 * int(model->nbody));
    }

    /// A mass of 0 makes it static.
    Body add(const Solid& solid, const Point& at, double mass) {
        parts_.push_back({solid, at, mass, mass > 0 ? Part::FREE : Part::WELD});
        return Body(parts_.size());
    }
    /// A body that keeps its velocity whatever pushes it.
    Body addDriver(const Point& at, const Point& velocity) {
        const Body body = add({Form::NOTHING, {1, 1, 1}}, at, 1);
        part(body).joint = Part::DRIVEN, part(body).velocity = velocity;
        return body;
    }
    void makeKinematic(Body body) { part(body).joint = Part::MOCAP; }
    void setFriction(Body body, double friction) { part(body).friction = friction; }
    /// In the model that there is, it only stops colliding.
    void remove(Body body) { setContactTypes(body, 0), part(body).isRemoved = true; }
    size_t bodyCount() const { return parts_.size(); }

    void weld(Body a, Body b) { join(a, b, Part::WELD); }
    /// About y, at the second body.
    void hinge(Body a, Body b, const Motor& motor = {}) { join(a, b, Part::HINGE).motor = motor; }
    /// Up and down, with the engine's own spring if `stiffness` is not 0.
    void slide(Body a, Body b, double stiffness = 0, double damping = 0) {
        Part& slider = join(a, b, Part::SLIDE);
        slider.stiffness = stiffness, slider.damping = damping;
    }

    Point position(Body body) {
        mj_kinematics(model.get(), data.get());
        const mjtNum* at = data->xpos + 3 * idOf(body);
        return {at[0], at[1], at[2]};
    }
    Point velocity(Body body) {
        for (auto stage : {mj_kinematics, mj_comPos, mj_comVel}) stage(model.get(), data.get());
        mjtNum twist[6];
        mj_objectVelocity(model.get(), data.get(), mjOBJ_BODY, idOf(body), twist, 0);
        return {twist[3], twist[4], twist[5]};
    }
    bool isAwake(Body) const { return true; }
    void place(Body body, const Point& at) {
        const int id = idOf(body), mocap = model->body_mocapid[id];
        mju_copy3(mocap >= 0 ? data->mocap_pos + 3 * mocap : data->qpos + model->jnt_qposadr[model->body_jntadr[id]], at.data());
    }
    /// Before `attach`. A link moves with its root.
    void setVelocity(Body body, const Point& velocity) { part(body).velocity = velocity; }
    void push(Body body, const Point& force) { mju_addTo3(data->xfrc_applied + 6 * idOf(body), force.data()); }

    /// Where a ray from above meets the heightfield, or NaN.
    double heightAt(double x, double y) {
        mj_kinematics(model.get(), data.get());
        const mjtNum from[3] = {x, y, 20}, down[3] = {0, 0, -1};
        const int ground = mj_name2id(model.get(), mjOBJ_GEOM, "ground");
        const double distance = mj_rayHfield(model.get(), data.get(), ground, from, down, nullptr);
        return distance < 0 ? NAN : from[2] - distance;
    }

    std::unique_ptr<mjModel, void (*)(mjModel*)> model{nullptr, mj_deleteModel};
    std::unique_ptr<mjData, void (*)(mjData*)> data{nullptr, mj_deleteData};

private:
    Part& part(Body body) { return parts_.at(size_t(body - 1)); }
    int idOf(Body body) const { return model ? mj_name2id(model.get(), mjOBJ_BODY, std::to_string(body - 1).c_str()) : -1; }

    Part& join(Body a, Body b, Part::Joint joint) {
        part(b).parent = a - 1, part(b).joint = joint;
        return part(b);
    }

    void setContactTypes(Body body, int types) {
        const int id = idOf(body);
        if (id < 0) return;
        std::fill_n(model->geom_contype + model->body_geomadr[id], model->body_geomnum[id], types);
    }
    /// Takes a body that digs off the heightfield, and gives it its id.
    Soil::Attached letThrough(Soil::Attached body) {
        if (body.options.displaces) setContactTypes(body.body, SOLID);
        body.body = idOf(body.body);
        return body;
    }

    void compile(const std::string& text) {
        char error[1000];
        const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(mj_parseXMLString(text.c_str(), nullptr, error, sizeof error), mj_deleteSpec);
        if (!spec) throw std::runtime_error(error);
        model.reset(mj_compile(spec.get(), nullptr));
        if (!model) throw std::runtime_error(mjs_getError(spec.get()));
        data.reset(mj_makeData(model.get()));
        for (Body body = 1; body <= Body(parts_.size()); ++body) {
            const Part& made = part(body);
            if (made.isRemoved || model->body_dofnum[idOf(body)] == 0) continue;
            mjtNum* speeds = data->qvel + model->body_dofadr[idOf(body)];
            if (made.parent < 0) mju_copy3(speeds, made.velocity.data());
            if (made.motor.mostTorque > 0) speeds[0] = made.motor.spin, speeds[1] = -made.motor.spin;
        }
    }

    std::vector<Part> parts_;
};
