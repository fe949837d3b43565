// Vehicles hold one speed and cover one distance, whatever the rate and however light their wheels.
#pragma once

#include "scene.hpp"

namespace vehicles {

constexpr double RADIUS = 0.3, SPIN = 3, START = -1.5, SECONDS = 4, STEADY_FROM = 2;

struct Case {
    int rate;
    /// Of the chassis' mass to a wheel's.
    double ratio;
};
constexpr Case CASES[] = {{1000, 10}, {1000, 300}, {240, 300}, {120, 30}, {60, 10}, {60, 300}};

/// Builds a machine. Its chassis is the first body, and the others are attached.
struct Builder {
    Rig& rig;
    double dt, torque, chassisMass, wheelMass;
    Body chassis = rig.add({Form::NOTHING, {0.9, 0.45, 0.12}}, {START, 0, 0.45}, chassisMass);
    std::vector<Soil::Attached> attached{};
    std::vector<Body> tracks{};

    void wheel(Body carrier, double x, double y) {
        const Body tyre = rig.add({Form::CYLINDER, {RADIUS, 0.12, RADIUS}}, {START + x, y, RADIUS}, wheelMass);
        rig.hinge(carrier, attached.emplace_back(tyre).body, {SPIN, torque, dt});
    }
    Body beam(double x, double y) {
        return rig.add({Form::NOTHING, {0.5, 0.1, 0.1}}, {START + x, y, RADIUS}, wheelMass);
    }
};

struct Machine {
    const char* name;
    /// The number of parts that weigh as much as a wheel.
    int parts;
    void (*build)(Builder&);
};

inline void buildCar(Builder& car) {
    for (double x : {-0.7, 0.7}) car.wheel(car.chassis, x, -0.6), car.wheel(car.chassis, x, 0.6);
}

constexpr Machine CAR{"a car", 4, buildCar};

constexpr Machine ROVER{"a rover on rockers", 10, [](Builder& rover) {
    for (double y : {-0.6, 0.6}) {
        const Body rocker = rover.beam(0, y), bogie = rover.beam(-0.4, y);
        // With one rocker fixed, the chassis needs no differential.
        y < 0 ? rover.rig.weld(rover.chassis, rocker) : rover.rig.hinge(rover.chassis, rocker);
        rover.rig.hinge(rocker, bogie);
        rover.wheel(rocker, 0.8, y), rover.wheel(bogie, 0, y), rover.wheel(bogie, -0.8, y);
    }
}};

constexpr Machine CRAWLER{"a tracked machine", 2, [](Builder& crawler) {
    for (double y : {-0.6, 0.6}) {
        const Body track = crawler.rig.add({Form::BOX, {0.8, 0.12, 0.15}}, {START, y, 0.15}, crawler.wheelMass);
        y < 0 ? crawler.rig.weld(crawler.chassis, track) : crawler.rig.hinge(crawler.chassis, track);
        crawler.attached.emplace_back(track), crawler.tracks.push_back(track);
    }
}};

constexpr Machine TOW{"a car with a chain of 40 links", 4, [](Builder& car) {
    buildCar(car);
    Body last = car.beam(-1.0, 0);
    car.rig.hinge(car.chassis, last);
    for (int index = 0; index < 40; ++index) {
        const Body link = car.rig.add({Form::BOX, {0.05, 0.05, 0.04}}, {START - 1.5 - 0.12 * index, 0, 0.04}, 0.5);
        car.rig.hinge(std::exchange(last, link), car.attached.emplace_back(link).body);
    }
}};

struct Trip {
    double slowest = INFINITY, fastest = -INFINITY, distance = 0;
};

/// The whole machine weighs 400 kg, and the engine has its default settings.
inline Trip drive(const Machine& machine, const Case& given, double torque, uint32_t up, uint32_t model) {
    Rig rig(up);
    talus::FieldOptions options = square(rig, 361);
    options.model = model;
    talus::Field field = sand(options);
    const double dt = 1.0 / given.rate, wheelMass = 400 / (given.ratio + machine.parts);
    Builder builder{rig, dt, torque, wheelMass * given.ratio, wheelMass};
    machine.build(builder);
    talus::CouplingOptions bare;
    bare.heightfield = false;
    Soil soil = rig.attach(field, builder.attached, bare);
    for (Body track : builder.tracks) soil.setBelt(track, rig.toHost({-SPIN * RADIUS, 0, 0}));
    Trip trip;
    const auto watch = [&](double time) {
        const double speed = rig.velocity(builder.chassis)[0];
        if (time >= STEADY_FROM)
            trip.slowest = std::min(trip.slowest, speed), trip.fastest = std::max(trip.fastest, speed);
    };
    run(rig, soil, SECONDS, watch, dt);
    trip.distance = rig.position(builder.chassis)[0] - START;
    std::printf("  %s at %d Hz, %g to 1: %.3f to %.3f m/s, %.3f m\n", machine.name, given.rate, given.ratio,
                trip.slowest, trip.fastest, trip.distance);
    return trip;
}

inline void checkDrives(const Machine& machine, uint32_t up, uint32_t model, int leastRate = 0) {
    double shortest = INFINITY, longest = 0;
    for (const Case& given : CASES) {
        if (given.rate < leastRate) continue;
        const Trip trip = drive(machine, given, 500, up, model);
        const double speed = (trip.slowest + trip.fastest) / 2;
        CHECK(speed > 0.6 * SPIN * RADIUS && trip.fastest < 1.05 * speed);
        shortest = std::min(shortest, trip.distance), longest = std::max(longest, trip.distance);
    }
    CHECK(longest < 1.05 * shortest);
}

}  // namespace vehicles

TEST(a_car_holds_its_speed) {
    vehicles::checkDrives(vehicles::CAR, TALUS_UP_Z, TALUS_MODEL_STATIC);
    vehicles::checkDrives(vehicles::CAR, Y_IF_ANY, TALUS_MODEL_DYNAMIC);
}
TEST(a_rover_on_rockers_holds_its_speed) { vehicles::checkDrives(vehicles::ROVER, Y_IF_ANY, TALUS_MODEL_STATIC); }
TEST(a_tracked_machine_holds_its_speed) { vehicles::checkDrives(vehicles::CRAWLER, TALUS_UP_Z, TALUS_MODEL_STATIC); }
TEST(a_car_that_drags_a_chain_holds_its_speed) {
    // At 60 Hz, a pull of 400 N makes this chain diverge in DART even with no soil, and the car's start pulls harder.
    vehicles::checkDrives(vehicles::TOW, TALUS_UP_Z, TALUS_MODEL_STATIC, Rig::HOLDS_TAUT_CHAINS ? 60 : 120);
}

TEST(motors_that_are_too_weak_stall) {
    using namespace vehicles;
    for (const Machine& machine : {CAR, ROVER, TOW}) {
        for (const Case& given : {Case{60, 300}, {240, 10}}) {
            const Trip trip = drive(machine, given, 5, TALUS_UP_Z, TALUS_MODEL_STATIC);
            CHECK(std::max(trip.fastest, -trip.slowest) < 0.005 && std::fabs(trip.distance) < 0.05);
        }
    }
}
