// A bucket, 15 grains wide, enters a bed, drags 0.2 m deep, curls and lifts, at about 0.5 m/s.
#include "bucket.hpp"

const Bed BED{"dig", 2.6, 1.4, 27700};

/// Where the cutting edge is at the end of a leg, with z from the surface. It moves and turns evenly on the way.
struct Leg {
    const char* name;
    double seconds, x, z, pitchDegrees;
    /// Whether the leg counts towards the mean force.
    bool digs;
};

/// The heel stays above what the edge has cut, the edge sweeps a little more than the bucket holds, and the curl
/// ends with the mouth level. benches/grains/rigs.py has the same path.
constexpr Leg START{"start", 0, 0.45, 0.06, 40, false};
constexpr Leg PATH[] = {{"enter", 1.0, 0.9, -0.2, 30, true},
                        {"drag", 1.5, 1.65, -0.2, 10, true},
                        {"curl", 1.0, 1.9, 0.25, -35, true},
                        {"raise", 0.8, 1.9, 0.65, -35, false},
                        {"hold", 0.4, 1.9, 0.65, -35, false}};

static Figures dig(int seed) {
    const auto world = World::settled(BED, seed);
    const double surface = depthOf(world->spheres());
    Figures figures{{"depth", surface}, {"bulk_density", bulkDensityOf(BED, world->spheres())}};
    Bucket bucket{0.7, 0.5, 0.6, START.pitchDegrees * PI / 180};
    Tool tool(*world, bucket.parts(), bucket.reach(), {START.x, BED.width / 2, surface + START.z});
    tool.drive = [&] { bucket.pitch += tool.spin[1] * TIME_STEP; };

    const Stopwatch watch;
    Vec3 impulse;
    double digging = 0;
    Leg last = START;
    for (const Leg& leg : PATH) {
        tool.velocity = Vec3{leg.x - last.x, 0, leg.z - last.z} / leg.seconds;
        tool.spin = {0, (leg.pitchDegrees - last.pitchDegrees) * PI / 180 / leg.seconds, 0};
        const Vec3 force = tool.meanForceOver(leg.seconds);
        figures[std::string("drag_in_") + leg.name] = -force[0];
        figures[std::string("lift_in_") + leg.name] = force[2];
        if (leg.digs) impulse += force * leg.seconds, digging += leg.seconds;
        last = leg;
    }
    figures["seconds"] = watch.seconds();
    figures["drag"] = -impulse[0] / digging;
    figures["lift"] = impulse[2] / digging;
    figures["force"] = norm(impulse) / digging;
    for (const Sphere& grain : world->spheres()) {
        if (bucket.holds(Vec3::from(grain.center) - tool.center)) figures["payload"] += grain.grainMass();
    }
    return figures;
}

int main(int count, char** words) {
    return lammpsMain(count, words, "preset", [](Study& study) { study.measure(dig); });
}
