// A ball is driven through the wide deep bed, 0.14 m above its floor.
#include "tool.hpp"

constexpr double RADIUS = 0.1, SPEED = 0.5, TRAVEL = 0.35;
/// After the drive the bed gets this long to come to rest, and after `release` as long again to show what was hanging.
constexpr double REST_SECONDS = 0.3;
constexpr Vec3 HALF{RADIUS, RADIUS, RADIUS}, START{1.1, 1.0, 0.14};

/// The ball takes the place of the grains that it overlaps, and the bed closes round it.
static std::unique_ptr<World> bedWithBall(int seed) {
    const std::string bed = World::nameOf(WIDE_DEEP_BED, seed);
    return World::cached(bed + "-ball", [&](World& world) {
        World::settled(WIDE_DEEP_BED, seed);
        world.load(bed);
        world.command("region hole sphere ", START[0], " ", START[1], " ", START[2], " ", RADIUS + SMALLEST_RADIUS);
        world.command("delete_atoms region hole compress no");
        const Tool ball(world, Tool::BALL, HALF, START);
        world.settle(0.45);
    });
}

static Figures drag(int seed, const Mode& mode, bool watchRelease) {
    const auto world = bedWithBall(seed);
    Figures figures{{"depth", depthOf(world->spheres())}};
    Tool ball(*world, Tool::BALL, HALF, START);
    ball.velocity = {SPEED, 0, 0};
    const Stopwatch watch;
    SleepRound sleep(ball, *world, mode);
    figures["drag"] = -ball.meanForceOver(TRAVEL / SPEED)[0];
    figures["seconds"] = watch.seconds();
    figures = sleep.with(figures);
    if (!watchRelease) return figures;

    ball.velocity = {};
    world->run(REST_SECONDS);
    sleep.release();
    const std::vector<Sphere> before = world->spheres();
    world->run(REST_SECONDS);
    const std::vector<Sphere> after = world->spheres();
    for (size_t id = 0; id < before.size(); ++id) figures["fell"] += before[id].center[2] - after[id].center[2] > 0.01;
    return figures;
}

int main(int count, char** words) {
    return lammpsMain(count, words, "default", [](Study& study) {
        const auto trial = [&](int seed, const Mode& mode) { return drag(seed, mode, study.watchRelease); };
        study.run(trial, [&](const Runs& sleeping, const Runs& dynamic) {
            Figures report{{"depth", dynamic.mean("depth")}};
            if (study.watchRelease) {
                report["fell_after_release"] = sleeping.mean("fell");
                report["fell_most"] = sleeping.most("fell");
                report["fell_dynamic"] = dynamic.mean("fell");
            }
            sleeping.compare(dynamic, "drag", report);
            return report;
        });
    });
}
