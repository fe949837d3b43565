// A ball drops into a pool of grains, once fully dynamic and once with sleeping.
#include <talus.hpp>

#include <cstdio>
#include <ctime>

#include "depth_picture.hpp"
#include "granular_system.hpp"

using Controller = talus::GranularPoolSleepController;

const Bed POOL{"demo", 1.8, 1.2, 8000};
constexpr int SETTLING_STEPS = 2400, DROP_STEPS = 2000;

/// Gives the processor time that the drop took. Without a controller it is fully dynamic.
static double drop(GranularSystem& grains, Controller* sleep) {
    const std::clock_t start = std::clock();
    if (sleep) sleep->arm(grains);
    for (int step = 0; step < DROP_STEPS; ++step) {
        const std::array sources{Controller::WakeSphere{grains.ball.center, grains.ball.radius}};
        if (sleep) sleep->update(grains, sources);
        grains.integrate();
    }
    return double(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The pool from above, over a cut through the ball. Sleepers are blue.
static void draw(const GranularSystem& grains, const std::string& path) {
    constexpr double PIXELS = 500, CUT_HEIGHT = 0.45;
    DepthPicture picture(POOL.length, POOL.width + CUT_HEIGHT, PIXELS);
    const auto paintTwice = [&](Vec3 center, double radius, Picture::Colour colour) {
        picture.sphere({center[0], CUT_HEIGHT + center[1], center[2]}, radius, colour);
        if (center[1] >= grains.ball.center[1]) picture.sphere({center[0], center[2], -center[1]}, radius, colour);
    };
    for (size_t i = 0; i < grains.getNumParticles(); ++i) {
        const bool isAsleep = grains.getFixedParticleFlags()[i];
        paintTwice(grains.getPositions()[i], grains.getRadii()[i], isAsleep ? ASLEEP_COLOUR : AWAKE_COLOUR);
    }
    paintTwice(grains.ball.center, grains.ball.radius, BALL_COLOUR);
    picture.save(path);
}

int main() {
    std::printf("A ball drops into a pool of %d grains\n", POOL.count);
    std::fflush(stdout);
    GranularSystem dynamic(POOL, pour(POOL, 1));
    for (int step = 0; step < SETTLING_STEPS; ++step) dynamic.integrate(3 * step < 2 * SETTLING_STEPS ? 1 : 0.99);
    dynamic.ball = {{POOL.length / 2, POOL.width / 2, 0.35}, {0, 0, -3}, {}, 0.1, 10.5};
    GranularSystem sleeping = dynamic;

    Controller sleep;
    const double dynamicSeconds = drop(dynamic, nullptr), sleepingSeconds = drop(sleeping, &sleep);
    draw(dynamic, "out/pool_dynamic.png");
    draw(sleeping, "out/pool_sleeping.png");
    sleep.release(sleeping);

    std::printf("  fully dynamic  %.2f s\n", dynamicSeconds);
    std::printf("  with sleeping  %.2f s, with %.0f%% of the grains awake\n", sleepingSeconds,
                100 * sleep.stats().mean_awake_share);
    std::printf("  speed-up       %.1f times\n", dynamicSeconds / sleepingSeconds);
    std::printf("  ball's error   %.1f mm\n", 1000 * norm(sleeping.ball.center - dynamic.ball.center));
    std::printf("  pictures       out/pool_dynamic.png, out/pool_sleeping.png\n");
}
