// A square plate, 0.3 m a side, is pressed 0.15 m into a bed as deep as the wide deep one.
#include "tool.hpp"

const Bed BED{"plate", 1.6, 1.6, 27700};
/// The plate is the foot of a tall block, so that no grains fall on top of it.
constexpr Vec3 HALF{0.15, 0.15, 0.2};
/// Slow enough that the grains' inertia is under 1% of the pressure.
constexpr double SPEED = 0.15;
/// Each pressure is the mean over a stretch of sinkage, and is named after the stretch's middle.
constexpr int STRETCH_MM = 10, DEEPEST_MM = 150;

static Figures press(int seed) {
    const auto world = World::settled(BED, seed);
    const std::vector<Sphere> grains = world->spheres();
    Figures figures{{"depth", depthOf(grains)}, {"bulk_density", bulkDensityOf(BED, grains)}};
    // The tallest grains stand this far above the surface.
    const double clearance = 3 * LARGEST_RADIUS;
    Tool plate(*world, Tool::BOX, HALF, {BED.length / 2, BED.width / 2, depthOf(grains) + clearance + HALF[2]});
    plate.velocity = {0, 0, -SPEED};
    const Stopwatch watch;
    world->run(clearance / SPEED);
    for (int middle = STRETCH_MM / 2; middle < DEEPEST_MM; middle += STRETCH_MM) {
        const double force = plate.meanForceOver(STRETCH_MM / 1000.0 / SPEED)[2];
        figures["pressure_at_" + std::to_string(middle) + "_mm"] = force / (4 * HALF[0] * HALF[1]);
    }
    figures["seconds"] = watch.seconds();
    return figures;
}

int main(int count, char** words) {
    return lammpsMain(count, words, "preset", [](Study& study) { study.measure(press); });
}
