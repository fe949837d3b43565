// The arm, the rover and the crate of site.sdf.
#pragma once

#include <gz/msgs/double.pb.h>
#include <gz/msgs/wrench.pb.h>
#include <talus.hpp>

#include "../simulation.hpp"

namespace site {

constexpr double DT = 0.004, CELL = 0.04;

inline std::string world() {
    const char* root = std::getenv("TALUS_ROOT");
    return readFile(std::string(root ? root : ".") + "/examples/engines/gazebo/site.sdf");
}

/// The teeth's reach and height from the arm's foot, and how far the bucket is tipped down.
using Teeth = gz::math::Vector3d;

inline void aim(Simulation& simulation, const Teeth& teeth) {
    constexpr double SHOULDER = 0.5, BOOM = 1.2, STICK = 0.9, BUCKET = 0.45;
    const double tip = teeth[2];
    const double x = teeth[0] + BUCKET * std::cos(tip), z = teeth[1] + BUCKET * std::sin(tip) - SHOULDER;
    const double elbow = -std::acos((x * x + z * z - BOOM * BOOM - STICK * STICK) / (2 * BOOM * STICK));
    const double shoulder = std::atan2(z, x) - std::atan2(STICK * std::sin(elbow), BOOM + STICK * std::cos(elbow));
    for (const auto& [joint, angle] :
         {std::pair{"shoulder", shoulder}, {"elbow", elbow}, {"wrist", tip - shoulder - elbow}}) {
        gz::msgs::Double target;
        target.set_data(angle);
        simulation.send(std::string("/arm/") + joint, target);
    }
}

/// Takes a second from each point to the next.
inline void follow(Simulation& simulation, const std::vector<Teeth>& path) {
    constexpr int MOVES = 25;
    for (size_t leg = 0; leg + 1 < path.size(); ++leg) {
        for (int move = 1; move <= MOVES; ++move) {
            aim(simulation, path[leg] + (path[leg + 1] - path[leg]) * move / MOVES);
            simulation.run(1.0 / MOVES);
        }
    }
}

const Teeth LIFTED{1.1, 0.6, -0.1};

inline void scoop(Simulation& simulation) {
    follow(simulation,
           {{1.6, 0.5, 0}, {1.7, 0.1, 1.3}, {1.55, -0.2, 1.1}, {0.9, -0.2, 0.9}, {0.75, 0.1, 0}, LIFTED, LIFTED});
}

}  // namespace site

TEST(an_arm_digs_and_tips_a_bucket_of_sand) {
    Simulation simulation(site::world(), site::DT);
    const auto load = [&] { return next<gz::msgs::Double>(simulation, "/world/site/soil/arm/bucket/load").data(); };
    site::scoop(simulation);
    const double mass = load(), trench = -heightsOf(simulation, "site").at(0.3, -1.2);
    const double weight = -next<gz::msgs::Wrench>(simulation, "/world/site/soil/arm/bucket/wrench").force().z();
    site::follow(simulation, {site::LIFTED, {1.55, 0.5, 0}, {1.9, 0.3, 1.9}, {1.9, 0.3, 1.9}});
    std::printf("  the bucket lifts %.1f kg from a trench of %.0f mm, at %.1f times real time\n", mass, 1e3 * trench,
                simulation.speed());
    // Level full, it holds 26 litres.
    CHECK(mass > 0.75 * 0.026 * talus::material(TALUS_PRESET_DRY_SAND).density && trench > 0.05);
    CHECK_NEAR(weight, 9.8 * mass, 0.02 * weight);
    CHECK(load() < 0.05 * mass);
    CHECK_NEAR(simulation.pose("crate").Z(), 0.15, 0.002);
    CHECK(simulation.speed() > 1);
}

TEST(a_worlds_reset_resets_the_soil) {
    Simulation simulation(site::world(), site::DT);
    const auto episode = [&] {
        simulation.run(1.5);
        const Heights heights = heightsOf(simulation, "site");
        return std::tuple(heights, simulation.pose("rover").Pos(), simulation.entityCount());
    };
    const auto [ruts, place, count] = episode();
    CHECK(ruts.at(-1.4, 0.77) < -0.005);
    for (int resets = 0; resets < 2; ++resets) {
        simulation.reset();
        CHECK(heightsOf(simulation, "site").at(-1.4, 0.77) == 0);
        simulation.reset();
        const auto [rutsAgain, placeAgain, countAgain] = episode();
        CHECK(rutsAgain.values == ruts.values);
        CHECK_NEAR(placeAgain.Distance(place), 0, 1e-6);
        CHECK_NEAR(double(countAgain), double(count), 0);
        CHECK_NEAR(simulation.pose("crate").Z(), 0.15, 0.002);
    }
}
