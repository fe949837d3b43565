// A ball is towed over a rolling heightfield, on grains that exist only round it.
#include <talus.hpp>

#include <cstdio>
#include <ctime>

#include "bed_picture.hpp"
#include "granular_system.hpp"

constexpr double LENGTH = 4.2, WIDTH = 2, CELL = 0.025;
constexpr double BALL_RADIUS = 0.15, BALL_MASS = 40, SPEED = 1, START = 0.8, END = 3.1;
constexpr int STEPS_PER_UPDATE = 4;

static talus::Field rollingGround() {
    const talus::FieldOptions options(uint32_t(LENGTH / CELL) + 1, uint32_t(WIDTH / CELL) + 1, CELL);
    std::vector<double> heights;
    for (uint32_t row = 0; row < options.height; ++row)
        for (uint32_t column = 0; column < options.width; ++column) {
            heights.push_back(0.06 * std::sin(2 * CELL * column) + 0.03 * std::cos(3 * CELL * row));
        }
    return talus::Field(options, talus::array(heights.data(), options.width));
}

int main() {
    std::printf("A ball is towed %.1f m over an endless bed\n", END - START);
    std::fflush(stdout);
    const std::clock_t began = std::clock();
    talus::Field field = rollingGround();
    const int64_t massAtStart = field.totals().mass;
    talus::SleepOptions sleep = talus::SleepOptions::accurate();
    sleep.halo = 0.15;
    talus::ExchangeOptions options(SMALLEST_RADIUS, LARGEST_RADIUS);
    options.margin = 0.3;
    talus::Exchange exchange(field, options, sleep);
    GranularSystem grains(LENGTH, WIDTH);
    GranularSystem::Ball& ball = grains.ball;
    const double height = field.heightAt({START, WIDTH / 2, 0}) + BALL_RADIUS + 2 * LARGEST_RADIUS;
    ball = {{START, WIDTH / 2, height}, {}, {}, BALL_RADIUS, BALL_MASS};

    const double dt = STEPS_PER_UPDATE * GranularSystem::TIME_STEP;
    while (ball.center[0] < END) {
        ball.velocity[0] = SPEED, ball.velocity[1] = 0;
        exchange.update(grains, {talus::WakeVolume::sphere(ball.center, ball.radius).moving(ball.velocity)}, dt);
        for (int step = 0; step < STEPS_PER_UPDATE; ++step) grains.integrate();
        field.step(dt);
    }

    const talus_exchange_stats stats = exchange.stats();
    std::vector<Sphere> spheres;
    int64_t drift = field.totals().mass + stats.remainder - massAtStart;
    for (size_t i = 0; i < grains.getNumParticles(); ++i) {
        spheres.push_back({talus::Xyz(grains.getPositions()[i]), grains.getRadii()[i]});
        drift += std::llround(grains.getMass(i) / stats.mass_unit);
    }
    std::printf("  grains         %u now, of which %u are awake; %llu made in all\n", stats.grain_count,
                stats.awake_count, (unsigned long long)stats.grains_added);
    std::printf("  time           %.2f s\n", double(std::clock() - began) / CLOCKS_PER_SEC);
    std::printf("  mass drift     %lld\n", (long long)drift);
    BedView{0.2, 0.1, LENGTH - 0.3, WIDTH - 0.2}.draw(field, exchange, spheres, {talus::Xyz(ball.center), ball.radius},
                                                    "out/endless.png");
    std::printf("  picture        out/endless.png: awake grains yellow, sleepers blue, heightfield green\n");
    exchange.release(grains);
    return drift != 0;
}
