// Single bodies have the engine's shapes, and feel the soil.
#pragma once

#include "scene.hpp"

TEST_BOTH_WAYS_UP(a_foot_rests_at_bekkers_depth) {
    constexpr double MASS = 200;
    constexpr Point HALF{0.2, 0.15, 0.1};
    const double expected = bekkerDepth(MASS, HALF);
    for (Form form : {Form::BOX, Form::HULL, Form::MESH, Form::COMPOUND}) {
        talus::Field field = sand(rig);
        const Body foot = rig.add({form, HALF}, {0, 0, HALF[2]}, MASS);
        Soil soil = rig.attach(field, {foot});
        run(rig, soil, 3, [&](double time) { rig.push(foot, easing(MASS, time)); });
        const double depth = HALF[2] - rig.position(foot)[2];
        std::printf("  the foot rests at %.2f mm, and Bekker's depth is %.2f mm\n", 1e3 * depth, 1e3 * expected);
        CHECK_NEAR(depth, expected, 0.05 * expected);
        rig.remove(foot);
    }
}

TEST_BOTH_WAYS_UP(each_shape_fills_the_box_that_the_engines_does) {
    talus::Field field = sand(rig);
    constexpr Point AT{0.3, -0.2, 1}, SLAB{0.3, 0.2, 0.1}, ROD{0.1, 0.3, 0.1};
    for (const Solid& solid : {Solid{Form::BOX, SLAB},
                               {Form::HULL, SLAB},
                               {Form::MESH, SLAB},
                               {Form::COMPOUND, SLAB},
                               {Form::BIN, SLAB},
                               {Form::SPHERE, {0.2, 0.2, 0.2}},
                               {Form::CYLINDER, ROD},
                               {Form::CAPSULE, ROD},
                               {Form::CONE, ROD}}) {
        // The second is given by hand, and must land in the same place wherever the centre of mass is.
        for (bool isGiven : {false, true}) {
            Soil::Attached body = rig.add(solid, AT, 1);
            if (isGiven) body.shapes = {talus::shape::box(rig.toHost(solid.half))};
            Soil soil = rig.attach(field, {body});
            Point least = AT, most = AT;
            for (const auto& triangle : field.bodyTriangles(soil.id(body.body))) {
                for (const Point& corner : triangle) {
                    for (int axis = 0; axis < 3; ++axis) {
                        const double at = rig.fromHost(corner.data())[axis];
                        least[axis] = std::min(least[axis], at), most[axis] = std::max(most[axis], at);
                    }
                }
            }
            for (int axis = 0; axis < 3; ++axis) {
                CHECK_NEAR(least[axis], AT[axis] - solid.half[axis], 0.004);
                CHECK_NEAR(most[axis], AT[axis] + solid.half[axis], 0.004);
            }
            rig.remove(body.body);
        }
    }
}

TEST_BOTH_WAYS_UP(a_buckets_load_weighs_on_its_body) {
    constexpr double MASS = 100, STIFFNESS = 20000, DAMPING = 2500, HEIGHT = 1;
    talus::Field field = sand(rig);
    const Body bucket = rig.add({Form::BIN, {0.4, 0.4, 0.2}}, {0, 0, HEIGHT}, MASS);
    rig.slide(rig.add({Form::NOTHING, {1, 1, 1}}, {0, 0, HEIGHT}, 0), bucket);
    Soil soil = rig.attach(field, {bucket});
    const auto tension = [&] { return STIFFNESS * (HEIGHT - rig.position(bucket)[2]); };
    const int64_t steps = field.pour(rig.toHost({0, 0, 2}), 0.03);
    // The spring is the host's own force, which the soil's has to add to.
    run(rig, soil, 2,
        [&](double) { rig.push(bucket, {0, 0, MASS * GRAVITY + tension() - DAMPING * rig.velocity(bucket)[2]}); });
    const talus_load load = field.load(soil.id(bucket));
    std::printf("  a load of %.1f N stretches the spring by %.1f N\n", load.mass * GRAVITY, tension());
    CHECK(load.steps == steps);
    CHECK_NEAR(tension(), load.mass * GRAVITY, 0.01 * load.mass * GRAVITY);
}

TEST_BOTH_WAYS_UP(a_face_rubs_by_the_engines_friction_unless_one_is_given) {
    for (const auto& [friction, given, slides] : {std::tuple{0.05, false, true}, {1.0, false, false}, {0.05, true, false}}) {
        talus::Field field = sand(rig);
        Soil::Attached sled = rig.add({Form::BOX, {0.4, 0.3, 0.05}}, {-1, 0, 0.05}, 60);
        rig.setFriction(sled.body, friction);
        if (given) sled.forces.tool_friction = 0.8;
        Soil soil = rig.attach(field, {sled});
        run(rig, soil, 0.5);
        run(rig, soil, 1, [&](double) { rig.push(sled.body, {0.35 * 60 * GRAVITY, 0, 0}); });
        CHECK((rig.velocity(sled.body)[0] > 0.3) == slides);
        rig.remove(sled.body);
    }
}

TEST_BOTH_WAYS_UP(a_belt_drives_a_track) {
    talus::Field field = sand(rig);
    const Body track = rig.add({Form::BOX, {0.5, 0.2, 0.1}}, {-1, 0, 0.1}, 100);
    Soil soil = rig.attach(field, {track});
    soil.setBelt(track, rig.toHost({-0.5, 0, 0}));
    run(rig, soil, 1.5);
    CHECK_NEAR(rig.velocity(track)[0], 0.5, 0.05);
}

TEST_BOTH_WAYS_UP(a_kinematic_blade_is_swept_through_the_soil) {
    talus::Field field = sand(rig);
    const Body blade = rig.add({Form::BOX, {0.03, 0.4, 0.3}}, {-1, 0, 0.2}, 50);
    rig.makeKinematic(blade);
    Soil soil = rig.attach(field, {blade});
    // Each move is over a cell, which for a dynamic body would be a jump.
    run(rig, soil, 2, [&](double time) { rig.place(blade, {time - 1, 0, 0.2}); }, 0.1);
    CHECK(field.heightAt(rig.toHost({0, 0, 0})) < -0.09 &&
          rig.fromHost(field.forces(soil.id(blade)).total.force)[0] < -200);
    soil.teleport(blade);
    rig.place(blade, {0.9, 1.5, 0.2});
    rig.step(soil, DT);
    CHECK(field.heightAt(rig.toHost({0.9, 0.9, 0})) >= 0);
}

TEST_BOTH_WAYS_UP(a_loaded_bin_falls_at_one_g) {
    talus::Field field = sand(rig);
    const Body bin = rig.add({Form::BIN, {0.4, 0.4, 0.2}}, {0, 0, 3}, 0.5);
    Soil soil = rig.attach(field, {bin});
    field.pour(rig.toHost({0, 0, 4}), 0.035);
    field.settle();
    run(rig, soil, 0.5);
    CHECK(field.load(soil.id(bin)).mass > 49);
    CHECK_NEAR(rig.velocity(bin)[2], -0.5 * GRAVITY, 0.01 * GRAVITY);
}
