// What the adapters of both rigid-body engines have to do, on a small pool.
#pragma once

#include "../../../cpp_tests/check.hpp"
#include "rigid_drop.hpp"

/// Drops the ball with the preset and a small halo, so that many grains wake and sleep.
/// `describe` gives, for a world, everything about its grains that `release` has to restore.
template <class World, class Describe>
void checkDrop(Describe describe) {
    const auto world = settled<World>(SMALL_POOL, 1);
    const std::vector<Sphere> start = world->spheres();
    const auto before = describe(*world);
    world->addBall(ballStart(SMALL_POOL, start));
    const double ballHeight = world->ballCenter()[2];
    auto pool = world->pool();
    talus::SleepOptions options = World::suit(talus::SleepOptions::accurate());
    options.halo = 0.1;
    talus::GranularPoolSleepController sleep(options);
    sleep.arm(pool);
    CHECK(sleep.sleepingCount() > 0.9 * SMALL_POOL.count && describe(*world) != before);

    bool sleepersStayed = true;
    for (int step = 0; step < 100; ++step) {
        sleep.update(pool, {world->ballVolume()}, World::TIME_STEP);
        const std::vector<Sphere> earlier = world->spheres();
        world->step();
        const std::vector<Sphere> later = world->spheres();
        for (uint32_t index : sleep.sleepingGrains()) sleepersStayed &= earlier[index].center == later[index].center;
    }
    CHECK(sleepersStayed && sleep.stats().sleep_transitions > 20 && sleep.stats().mean_awake_share < 0.8);
    const double sunk = ballHeight - world->ballCenter()[2];
    CHECK(sunk > 0.04 && sunk < 0.2);

    // Grains that had lost their contacts would now sink into each other, or through the floor.
    sleep.release(pool);
    CHECK(describe(*world) == before);
    run(*world, 0.2);
    CHECK_NEAR(depthOf(world->spheres()), depthOf(start), 0.015);
}

template <class World>
void checkFreezingStopsAGrain() {
    World world(SMALL_POOL, {{{0.5, 0.2, 0.5}, 0.02}});
    run(world, 0.1);
    auto pool = world.pool();
    const uint32_t index = 0;
    talus_grain grain{};
    pool.read(&index, 1, &grain);
    const double fallingSpeed = distance(talus::Xyz(grain.velocity), {});
    CHECK_NEAR(fallingSpeed, 0.1 * GRAVITY, 0.01);
    CHECK_NEAR(grain.radius, 0.02, 1e-6);
    for (bool fixed : {true, true, false, false}) {
        pool.setFixed(&index, 1, fixed);
        pool.read(&index, 1, &grain);
        CHECK(bool(grain.fixed) == fixed && talus::Xyz(grain.velocity) == talus::Xyz());
    }
    run(world, 0.1);
    pool.read(&index, 1, &grain);
    CHECK_NEAR(distance(talus::Xyz(grain.velocity), {}), fallingSpeed, 1e-6);
}

template <class World>
void checkGravityChanges() {
    World world(SMALL_POOL, {{{0.5, 0.2, 0.02}, 0.02}});
    auto pool = world.pool();
    talus::GranularPoolSleepController sleep(World::suit({}));
    sleep.arm(pool);
    CHECK(sleep.sleepingCount() == 1);
    world.setGravity({0, 0, 2});
    sleep.release(pool);
    run(world, 0.5);
    CHECK_NEAR(world.spheres()[0].center[2], 0.02 + 0.25, 0.01);
}

template <class World>
void checkUpAxis() {
    for (size_t axis = 0; axis < 3; ++axis) {
        World world(SMALL_POOL, {{{0.5, 0.2, 0.02}, 0.02}});
        Point gravity{};
        gravity[axis] = -GRAVITY;
        world.setGravity(gravity);
        auto pool = world.pool();
        talus::GranularPoolSleepController sleep;
        sleep.arm(pool);
        CHECK(std::abs(pool.getGravity()[int(sleep.options().upAxis)]) > 0.99 * GRAVITY);
        sleep.release(pool);
    }
}
