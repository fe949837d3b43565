// A ball drops into a pool of grains, once fully dynamic and once with sleeping.
#include <talus.hpp>

#include <cstdio>
#include <ctime>

#include "granular_system.hpp"
#include "png.hpp"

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
    const int width = int(POOL.length * PIXELS), height = int((POOL.width + CUT_HEIGHT) * PIXELS);
    Picture picture(width, height);
    std::vector<double> nearest(size_t(width) * height, -INFINITY);
    // `place` is across the picture, up it and toward the eye.
    const auto paint = [&](Vec3 place, double radius, Picture::Colour colour) {
        const int x0 = int(place[0] * PIXELS), y0 = height - int(place[1] * PIXELS), size = int(radius * PIXELS);
        for (int y = std::max(0, y0 - size); y <= std::min(height - 1, y0 + size); ++y)
            for (int x = std::max(0, x0 - size); x <= std::min(width - 1, x0 + size); ++x) {
                const double facing = std::sqrt(1 - std::pow(std::hypot(x - x0, y - y0) / size, 2));
                double& depth = nearest[size_t(y) * width + x];
                if (!(place[2] + facing * radius > depth)) continue;
                depth = place[2] + facing * radius;
                picture.set(x, y, colour, 0.45 + 0.55 * facing);
            }
    };
    const auto paintTwice = [&](Vec3 center, double radius, Picture::Colour colour) {
        paint({center[0], CUT_HEIGHT + center[1], center[2]}, radius, colour);
        if (center[1] >= grains.ball.center[1]) paint({center[0], center[2], -center[1]}, radius, colour);
    };
    const Picture::Colour asleep{0.45, 0.62, 0.85}, awake{0.93, 0.76, 0.45}, red{0.85, 0.2, 0.15};
    for (size_t i = 0; i < grains.getNumParticles(); ++i) {
        paintTwice(grains.getPositions()[i], grains.getRadii()[i], grains.getFixedParticleFlags()[i] ? asleep : awake);
    }
    paintTwice(grains.ball.center, grains.ball.radius, red);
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
