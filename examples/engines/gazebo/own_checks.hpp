// The checks of what only Gazebo has.
#pragma once

#include "../common/soil_checks.hpp"

TEST_BOTH_WAYS_UP(each_kind_of_joint_passes_on_what_drives_it) {
    // A light foot shakes, or bears the wrong force, if the coupling is told wrongly of its joint.
    constexpr double MASS = 2, PUSH = 600;
    using Type = sdf::JointType;
    sdf::JointAxis down = Rig::axisAlong({0, 0, -1}), weak = down, rough = down;
    weak.SetEffort(PUSH / 2), rough.SetFriction(PUSH / 4);
    struct Case {
        const char* name;
        Type type;
        sdf::JointAxis axis;
        double command, bears;
    };
    // The screw's thread is left-handed, and turns a radian for each metre.
    for (const Case& given : {Case{"a slider", Type::PRISMATIC, down, PUSH, PUSH + MASS * GRAVITY},
                              {"a weak slider", Type::PRISMATIC, weak, PUSH, PUSH / 2 + MASS * GRAVITY},
                              {"a rough slider", Type::PRISMATIC, rough, PUSH, 0.75 * PUSH + MASS * GRAVITY},
                              {"a screw", Type::SCREW, down, -PUSH, PUSH + MASS * GRAVITY}}) {
        talus::Field field = sand(rig);
        const Body foot = rig.add({Form::BOX, {0.1, 0.1, 0.1}}, {0, 0, 0.1}, MASS);
        rig.setFriction(foot, 0);
        const Body joint = rig.join(gz::sim::kNullEntity, foot, given.type, given.axis);
        Soil soil = rig.attach(field, {foot});
        const auto command = [&](double share) {
            rig.world.SetComponentData<components::JointForceCmd>(joint, {share * given.command});
        };
        run(rig, soil, 2, [&](double time) { command(std::min(time, 1.0)); });
        checkRest(rig, soil, liftOn(rig, field, soil.id(foot)), given.bears, given.name, [&](double) { command(1); });
        rig.remove(foot);
    }
}

TEST_BOTH_WAYS_UP(a_joints_limit_takes_the_weight_off_the_soil) {
    constexpr double MASS = 600, TRAVEL = 0.01;
    talus::Field field = sand(rig);
    const Body foot = rig.add(CRATE, {0, 0, 0.15}, MASS);
    sdf::JointAxis axis = Rig::axisAlong({0, 0, 1});
    axis.SetLower(-TRAVEL);
    rig.join(gz::sim::kNullEntity, foot, sdf::JointType::PRISMATIC, axis);
    Soil soil = rig.attach(field, {foot});
    run(rig, soil, 2, [&](double time) { rig.push(foot, easing(MASS, time)); });
    CHECK_NEAR(rig.position(foot)[2], 0.15 - TRAVEL, 0.001);
    CHECK(bekkerDepth(liftOn(rig, field, soil.id(foot))() / GRAVITY, CRATE.half) < 1.2 * TRAVEL);
}

TEST_BOTH_WAYS_UP(feet_on_ball_and_universal_joints_rest) {
    constexpr double TOP_MASS = 200, FOOT_MASS = 1;
    talus::Field field = sand(rig);
    const Body top = rig.add({Form::NOTHING, {0.4, 0.4, 0.1}}, {0, 0, 0.3}, TOP_MASS);
    std::vector<Soil::Attached> feet;
    for (const auto& [x, y] : {std::pair{0.5, 0.5}, {0.5, -0.5}, {-0.5, 0.5}, {-0.5, -0.5}}) {
        const Body foot = feet.emplace_back(rig.add({Form::BOX, {0.15, 0.15, 0.02}}, {x, y, 0.02}, FOOT_MASS)).body;
        const std::vector<sdf::JointAxis> axes{Rig::axisAlong({1, 0, 0}), Rig::axisAlong({0, 1, 0})};
        x * y > 0 ? rig.join(top, foot, sdf::JointType::UNIVERSAL, axes)
                  : rig.join(top, foot, sdf::JointType::BALL, std::vector<sdf::JointAxis>());
    }
    Soil soil = rig.attach(field, feet);
    run(rig, soil, 2);
    for (size_t foot : {0, 1}) {
        checkRest(rig, soil, liftOn(rig, field, soil.id(feet[foot].body)), (TOP_MASS / 4 + FOOT_MASS) * GRAVITY,
                  foot ? "a foot on a ball joint" : "a foot on a universal joint");
    }
}

TEST_BOTH_WAYS_UP(a_detachable_joint_puts_another_models_weight_on_a_foot) {
    constexpr double CARGO_MASS = 200, FOOT_MASS = 1;
    talus::Field field = sand(rig);
    const Body foot = rig.add({Form::BOX, {0.3, 0.3, 0.05}}, {0, 0, 0.05}, FOOT_MASS);
    const Body cargo = rig.add({Form::NOTHING, {0.2, 0.2, 0.2}}, {0, 0, 0.3}, CARGO_MASS);
    rig.world.CreateComponent(rig.world.CreateEntity(), components::DetachableJoint({foot, cargo, "fixed"}));
    Soil soil = rig.attach(field, {foot});
    run(rig, soil, 2);
    checkRest(rig, soil, liftOn(rig, field, soil.id(foot)), (CARGO_MASS + FOOT_MASS) * GRAVITY, "a foot under cargo");
}

TEST(an_ellipsoids_triangles_face_out_and_hold_its_volume) {
    sdf::Ellipsoid ellipsoid;
    ellipsoid.SetRadii({0.3, 0.2, 0.1});
    const gazebo::Corners at = gazebo::cornersOf(ellipsoid);
    double volume = 0;
    for (size_t k = 0; k < at.size(); k += 3) volume += at[k].Dot(at[k + 1].Cross(at[k + 2])) / 6;
    CHECK_NEAR(volume, ellipsoid.Shape().Volume(), 0.02 * volume);
}

TEST_BOTH_WAYS_UP(a_links_origin_may_be_far_from_its_centre_of_mass) {
    constexpr double MASS = 200, OFFSET = 1;
    talus::Field field = sand(rig);
    const Body foot = rig.add(CRATE, {-OFFSET, 0, 0.15}, MASS);
    const gz::math::Pose3d away(OFFSET, 0, 0, 0, 0, 0);
    rig.world.Component<components::Inertial>(foot)->Data().SetPose(away);
    rig.world.SetComponentData<components::Pose>(gazebo::collisionsOf(rig.world, foot)[0], away);
    Soil soil = rig.attach(field, {foot});
    run(rig, soil, 3, [&](double time) {
        gz::sim::Link(foot).AddWorldForce(rig.world, solids::to(easing(MASS, time)));
    });
    const double expected = bekkerDepth(MASS, CRATE.half);
    CHECK_NEAR(0.15 - rig.position(foot)[2], expected, 0.05 * expected);
    CHECK(field.heightAt({0, 0, 0}) < -0.01);
}

TEST_BOTH_WAYS_UP(a_link_that_has_stood_on_the_ground_is_refused) {
    talus::Field field = sand(rig);
    const Body prop = rig.add(CRATE, {0, 0, 0.15}, 10);
    Soil soil = rig.attach(field, {});
    rig.step(soil, DT);
    checkRefused("before its first step", [&] { soil.attach(prop); });
    CHECK(field.bodies().empty() && soil.bodies().empty());
}

TEST_BOTH_WAYS_UP(ground_that_is_left_behind_is_taken_up) {
    talus::Field field = sand(rig);
    const Body prop = rig.add(CRATE, {-1.6, -1.6, 0.15}, 10);
    Soil soil = rig.attach(field, {});
    rig.step(soil, DT);
    const size_t count = rig.bodyCount();
    rig.place(prop, {1.6, 1.6, 0.15});
    rig.step(soil, DT);
    CHECK(rig.bodyCount() > count);
    run(rig, soil, 5);
    CHECK(rig.bodyCount() == count);
    CHECK_NEAR(rig.position(prop)[2], 0.15, 0.002);
}
