// The ball drop in a rigid-body engine. A `World` is made from a bed and its grains, and has `step`, `spheres`,
// `addBall`, `ballCenter`, `ballVolume`, `pool`, `allowOwnSleeping`, `activeGrains`, and `suit`, which fits the options
// to the engine.
#pragma once

#include <fstream>

#include "drop.hpp"

template <class World>
void run(World& world, double seconds) {
    for (long step = std::lround(seconds / World::TIME_STEP); step > 0; --step) world.step();
}

/// The cache holds only where the grains are, so the engine gets a moment to find their contact forces again.
template <class World>
std::unique_ptr<World> settled(const Bed& bed, int seed) {
    const std::string path = cachePath(std::string(World::NAME) + "-" + bed.name + "-" + std::to_string(seed));
    const auto bytes = std::streamsize(bed.count * sizeof(Sphere));
    std::vector<Sphere> grains(bed.count);
    if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(grains.data()), bytes)) {
        World world(bed, pour(bed, seed));
        run(world, 1.0);
        grains = world.spheres();
        std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(grains.data()), bytes);
    }
    auto world = std::make_unique<World>(bed, grains);
    run(*world, 0.2);
    return world;
}

template <class World>
Figures drop(const Bed& bed, int seed, const Mode& mode) {
    const auto world = settled<World>(bed, seed);
    world->addBall(ballStart(bed, world->spheres()));
    auto pool = world->pool();
    const Stopwatch watch;
    talus::GranularPoolSleepController sleep(World::suit(mode.value_or(talus::SleepOptions{})));
    if (mode) sleep.arm(pool);
    for (long step = std::lround(DROP_SECONDS / World::TIME_STEP); step > 0; --step) {
        if (mode) sleep.update(pool, {world->ballVolume()}, World::TIME_STEP);
        world->step();
    }
    sleep.release(pool);
    return dropFigures(watch.seconds(), sleep.stats(), world->ballCenter());
}

/// The drop with the engine's own sleeping instead of the controller. The pool first gets untimed rest in which to fall
/// asleep: half a second more than the engine waits.
template <class World>
Figures dropWithOwnSleeping(const Bed& bed, int seed) {
    constexpr double LONGEST_REST_SECONDS = World::SECONDS_BEFORE_OWN_SLEEP + 0.5;
    const auto world = settled<World>(bed, seed);
    const auto awakeShare = [&] { return double(world->activeGrains()) / bed.count; };
    world->allowOwnSleeping();
    for (double time = 0; time < LONGEST_REST_SECONDS && awakeShare() > 0; time += World::TIME_STEP) world->step();
    const double awakeBefore = awakeShare();
    world->addBall(ballStart(bed, world->spheres()));
    const long steps = std::lround(DROP_SECONDS / World::TIME_STEP);
    talus_sleep_stats stats{};
    const Stopwatch watch;
    for (long step = 0; step < steps; ++step) {
        world->step();
        stats.mean_awake_share += awakeShare() / double(steps);
    }
    Figures figures = dropFigures(watch.seconds(), stats, world->ballCenter());
    figures["awake_share_before"] = awakeBefore;
    return figures;
}

template <class World>
int dropMain(int count, char** words) {
    return Study::main(count, words, "default", [](Study& study) {
        study.run([&](int seed, const Mode& mode) { return drop<World>(dropBed(study), seed, mode); }, summariseDrop,
                  [&](int seed) { return dropWithOwnSleeping<World>(dropBed(study), seed); });
    });
}
