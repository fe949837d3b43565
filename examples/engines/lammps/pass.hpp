// A tool sinks into the wide deep bed as it travels, and then runs level while the force on it is measured.
#pragma once

#include "tool.hpp"

struct Pass {
    static constexpr double SPEED = 0.5, SINKING_SPEED = 0.6, LEVEL_SECONDS = 0.5;

    Tool::Shape shape;
    Vec3 half;
    /// How far the tool's lowest point goes below the surface.
    double depth;
    double spin;

    Figures operator()(int seed, const Mode& mode) const {
        const auto world = World::settled(WIDE_DEEP_BED, seed);
        // The tallest grains stand this far above the surface.
        const double clearance = 3 * LARGEST_RADIUS;
        Tool tool(*world, shape, half, {1.1, 1.0, depthOf(world->spheres()) + clearance + half[2]});
        tool.velocity = {SPEED, 0, -SINKING_SPEED};
        tool.spin = {0, spin, 0};
        const Stopwatch watch;
        SleepRound sleep(tool, *world, mode);
        world->run((clearance + depth) / SINKING_SPEED);
        tool.velocity = {SPEED, 0, 0};
        const Vec3 force = tool.meanForceOver(LEVEL_SECONDS);
        return sleep.with({{"seconds", watch.seconds()}, {"drag", -force[0]}, {"lift", force[2]}});
    }

    /// `force_error` is the length of the difference between the mean forces, over that of the dynamic one.
    static Figures summarise(const Runs& sleeping, const Runs& dynamic) {
        Figures report;
        for (const char* key : {"drag", "lift"}) sleeping.compare(dynamic, key, report);
        const double size = std::hypot(dynamic.mean("drag"), dynamic.mean("lift"));
        const auto difference = [&](const char* key) { return sleeping.mean(key) - dynamic.mean(key); };
        report["force_error"] = std::hypot(difference("drag"), difference("lift")) / size;
        report["force_error_worst"] = sleeping.worst([&](size_t bed) {
            const Figures &own = sleeping[bed], &other = dynamic[bed];
            return std::hypot(own.at("drag") - other.at("drag"), own.at("lift") - other.at("lift")) /
                   std::hypot(other.at("drag"), other.at("lift"));
        });
        report["force_spread"] = std::hypot(dynamic.range("drag"), dynamic.range("lift")) / size;
        return report;
    }

    int main(int count, char** words) const {
        return lammpsMain(count, words, "default", [&](Study& study) { study.run(*this, summarise); });
    }
};
