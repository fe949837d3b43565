// Bodies with joints feel the soil as their mechanism does.
#pragma once

#include "scene.hpp"

namespace wheel {

constexpr double RADIUS = 0.35, HALF_WIDTH = 0.125, MASS = 30, CARRIAGE_MASS = 70;
constexpr double RIM_SPEED = 0.6, SPEED = 0.48, START = -0.9, SECONDS = 3, MEASURED_FROM = 2, STEP = 1.0 / 500;
constexpr double MEASURED_STEPS = (SECONDS - MEASURED_FROM) / STEP;

inline talus::Field bed(const Axes& axes) { return sand(square(axes, 141, 0.02)); }

/// The mean pull of the wheel in a host that only lets it sink.
inline double pullWithNoEngine() {
    talus::Field field = bed({TALUS_UP_Z});
    const talus_pose onItsSide = talus::pose({}, {std::sqrt(0.5), std::sqrt(0.5), 0, 0});
    const talus_body body =
        field.addBody({talus::shape::cylinder(RADIUS, HALF_WIDTH, onItsSide)}, talus::pose({START, 0, RADIUS}));
    talus::ForceOptions rough;
    rough.tool_friction = std::atan(FRICTION);
    field.setForceOptions(body, rough);
    talus::Dynamics sinking;
    sinking.mobility[6 * 2 + 2] = 1 / (MASS + CARRIAGE_MASS), sinking.free_acceleration[2] = -GRAVITY;
    field.setDynamics(body, sinking);
    double height = RADIUS, rise = 0, pull = 0;
    for (int step = 0; step < std::lround(SECONDS / STEP); ++step) {
        const double time = step * STEP, half = RIM_SPEED / RADIUS * time / 2;
        field.setPose(body, talus::pose({START + SPEED * time, 0, height}, {std::cos(half), 0, std::sin(half), 0}));
        field.setVelocity(body, {SPEED, 0, rise}, {0, RIM_SPEED / RADIUS, 0});
        field.step(STEP);
        const talus_wrench wrench = field.forces(body).total;
        rise += STEP * (wrench.force[2] / (MASS + CARRIAGE_MASS) - GRAVITY);
        height += STEP * rise;
        if (time >= MEASURED_FROM) pull += wrench.force[0] / MEASURED_STEPS;
    }
    return pull;
}

}  // namespace wheel

TEST_BOTH_WAYS_UP(a_driven_wheel_pulls_as_it_does_with_no_engine) {
    using namespace wheel;
    talus::Field field = bed(rig);
    const Point axle{START, 0, RADIUS}, velocity{SPEED, 0, 0};
    const Body carriage = rig.add({Form::NOTHING, {0.5, 0.5, 0.5}}, axle, CARRIAGE_MASS);
    const Body tyre = rig.add({Form::CYLINDER, {RADIUS, HALF_WIDTH, RADIUS}}, axle, MASS);
    rig.setVelocity(carriage, velocity), rig.setVelocity(tyre, velocity);
    rig.slide(rig.addDriver(axle, velocity), carriage);
    rig.hinge(carriage, tyre, {RIM_SPEED / RADIUS, 2000, STEP});
    Soil soil = rig.attach(field, {tyre});
    double pull = 0;
    run(rig, soil, MEASURED_FROM, {}, STEP);
    const auto measure = [&](double) {
        pull += rig.fromHost(field.forces(soil.id(tyre)).total.force)[0] / MEASURED_STEPS;
    };
    run(rig, soil, SECONDS - MEASURED_FROM, measure, STEP);
    static const double expected = pullWithNoEngine();
    std::printf("  the wheel pulls %.1f N, and %.1f N with no engine\n", pull, expected);
    CHECK(expected > 50);
    CHECK_NEAR(pull, expected, 0.1 * expected);
}

inline std::function<double()> liftOn(const Rig& rig, const talus::Field& field, talus_body body) {
    return [&, body] { return rig.fromHost(field.forces(body).total.force)[2]; };
}

/// Over half a second, `lift` stays at `weight`.
inline void checkRest(Rig& rig, Soil& soil, const std::function<double()>& lift, double weight, const char* what,
                      const std::function<void(double)>& before = {}) {
    double least = INFINITY, most = -INFINITY;
    run(rig, soil, 0.5, [&](double time) {
        if (before) before(time);
        least = std::min(least, lift()), most = std::max(most, lift());
    });
    std::printf("  %s bears %.1f to %.1f N of %.1f N\n", what, least, most, weight);
    CHECK(most - least < 0.01 * weight);
    CHECK_NEAR(most, weight, 0.05 * weight);
}

TEST_BOTH_WAYS_UP(welded_feet_and_hinged_wheels_rest_without_chatter) {
    constexpr double TOP_MASS = 60, FOOT_MASS = 5;
    talus::Field field = sand(rig);
    std::vector<Soil::Attached> feet;
    for (const double middle : {-1, 1}) {
        const Body top = rig.add({Form::NOTHING, {0.4, 0.3, 0.1}}, {middle, 0, 0.3}, TOP_MASS);
        for (const auto& [x, y] : {std::pair{0.4, 0.3}, {0.4, -0.3}, {-0.4, 0.3}, {-0.4, -0.3}}) {
            const Solid solid =
                middle < 0 ? Solid{Form::BOX, {0.1, 0.1, 0.1}} : Solid{Form::CYLINDER, {0.2, 0.08, 0.2}};
            const Body foot = feet.emplace_back(rig.add(solid, {middle + x, y, solid.half[2]}, FOOT_MASS)).body;
            middle < 0 ? rig.weld(top, foot) : rig.hinge(top, foot);
        }
    }
    Soil soil = rig.attach(field, feet);
    run(rig, soil, 2);
    checkRest(rig, soil, liftOn(rig, field, soil.id(feet.front().body)), (TOP_MASS / 4 + FOOT_MASS) * GRAVITY,
              "a table's foot");
    checkRest(rig, soil, liftOn(rig, field, soil.id(feet.back().body)), (TOP_MASS / 4 + FOOT_MASS) * GRAVITY,
              "a cart's wheel");
}

TEST_BOTH_WAYS_UP(a_light_foot_on_a_stiff_leg_rests) {
    // Stiff enough to shake a foot whose other forces are only inferred.
    constexpr double HIP_MASS = 10, FOOT_MASS = 0.3, STIFFNESS = 8000, DAMPING = 55;
    for (bool isEnginesSpring : {false, true}) {
        talus::Field field = sand(square(rig, 101, 0.02));
        const double x = isEnginesSpring ? 0.5 : -0.5;
        const Body hip = rig.add({Form::NOTHING, {0.2, 0.2, 0.2}}, {x, 0, 0.55}, HIP_MASS);
        const Body foot = rig.add({Form::BOX, {0.05, 0.05, 0.05}}, {x, 0, 0.05}, FOOT_MASS);
        rig.slide(rig.add({Form::NOTHING, {1, 1, 1}}, {x, 0, 0.55}, 0), hip);
        isEnginesSpring ? rig.slide(hip, foot, STIFFNESS, DAMPING) : rig.slide(hip, foot);
        Soil soil = rig.attach(field, {foot});
        const auto spring = [&](double) {
            if (isEnginesSpring) return;
            const double force = STIFFNESS * (0.5 - rig.position(hip)[2] + rig.position(foot)[2]) -
                                 DAMPING * (rig.velocity(hip)[2] - rig.velocity(foot)[2]);
            rig.push(hip, {0, 0, force}), rig.push(foot, {0, 0, -force});
        };
        run(rig, soil, 3, spring);
        checkRest(rig, soil, liftOn(rig, field, soil.id(foot)), (HIP_MASS + FOOT_MASS) * GRAVITY,
                  isEnginesSpring ? "a foot on the engine's spring" : "a foot on the host's spring", spring);
    }
}

TEST_BOTH_WAYS_UP(a_motor_stalls_against_the_soil) {
    constexpr double REACH = 1, TORQUE = 1500, PLATE_MASS = 20;
    for (double spin : {0.05, 0.5}) {
        talus::Field field = sand(rig);
        const double y = spin < 0.1 ? -1 : 1;
        const Body shoulder = rig.add({Form::NOTHING, {0.5, 0.5, 0.5}}, {0, y, 0.1}, 50);
        const Body plate = rig.add({Form::BOX, {0.15, 0.15, 0.1}}, {REACH, y, 0.1}, PLATE_MASS);
        rig.hinge(rig.add({Form::NOTHING, {1, 1, 1}}, {0, y, 0.1}, 0), shoulder, {spin, TORQUE, DT});
        rig.weld(shoulder, plate);
        Soil soil = rig.attach(field, {plate});
        run(rig, soil, 3);
        // The soil's whole moment about the shoulder, as a lift at the plate.
        const auto lift = [&] {
            const talus_wrench wrench = field.forces(soil.id(plate)).total;
            const Point force = rig.fromHost(wrench.force), at = rig.position(plate);
            return (at[0] * force[2] - (at[2] - 0.1) * force[0] - rig.fromHost(wrench.torque)[1]) / REACH;
        };
        checkRest(rig, soil, lift, TORQUE / REACH + PLATE_MASS * GRAVITY, "a motor's arm");
    }
}

TEST_BOTH_WAYS_UP(a_rover_drives_on_its_own_ruts) {
    constexpr double RADIUS = 0.2, SPIN = 2.5;
    talus::FieldOptions options = square(rig, 161, 0.025);
    options.model = TALUS_MODEL_DYNAMIC;
    talus::Field field = sand(options);
    const Body chassis = rig.add({Form::BOX, {0.5, 0.2, 0.05}}, {-1, 0, 0.3}, 80);
    std::vector<Soil::Attached> wheels;
    for (const auto& [x, y] : {std::pair{0.4, 0.35}, {0.4, -0.35}, {-0.4, 0.35}, {-0.4, -0.35}}) {
        wheels.emplace_back(rig.add({Form::CYLINDER, {RADIUS, 0.08, RADIUS}}, {x - 1, y, RADIUS}, 5));
        rig.hinge(chassis, wheels.back().body, {SPIN, 60, DT});
    }
    Soil soil = rig.attach(field, wheels);
    run(rig, soil, 2);
    const Point start = rig.position(chassis);
    double bounce = 0;
    run(rig, soil, 1, [&](double) { bounce = std::max(bounce, std::fabs(rig.position(chassis)[2] - start[2])); });
    const double slip = 1 - (rig.position(chassis)[0] - start[0]) / (RADIUS * SPIN);
    std::printf("  the rover slips %.1f%%, and rises or falls %.1f mm\n", 100 * slip, 1e3 * bounce);
    CHECK(slip > 0 && slip < 0.25 && bounce < 0.005 && std::fabs(rig.position(chassis)[1]) < 0.05);
    CHECK(rig.heightAt(-0.91, 0.36) < -0.005);
}
