// Wakes new grains with no tool, and measures how far they move.
#pragma once

#include "site.hpp"

/// Every grain within `radius` of a point of the surface wakes, and stays awake for `seconds`. Lengths are in radii.
inline Figures wakeOn(double degrees, double height, int seed, double radius, double seconds) {
    const double slope = std::tan(degrees * PI / 180), meanRadius = (SMALLEST_RADIUS + LARGEST_RADIUS) / 2;
    talus::SleepOptions sleep = talus::SleepOptions::accurate();
    sleep.policy = talus::SleepPolicy::WAKE_ONCE, sleep.halo = radius, sleep.extraWakeDistance = 0;
    Site site({radius, radius, radius, seed}, sleep, [&](talus::Field& field) {
        const talus_rect rect = Site::rectOf({-1, -1, 0}, {1, 1, 0});
        std::vector<double> heights(rect.width * rect.height);
        for (size_t k = 0; k < heights.size(); ++k)
            heights[k] = height + slope * (Site::CELL * double(k % rect.width) - 1);
        field.writeHeights(rect, talus::array(heights.data(), rect.width));
    });
    site.grains.arm(STEPS_PER_UPDATE, [&] { return std::vector{talus::WakeVolume::sphere({0, 0, height}, 0)}; });
    site.world.run(TIME_STEP);
    const std::vector<Sphere> born = site.world.spheres();
    const double awake = site.grains.exchange().stats().awake_count;
    double farthest = 0, rise = 0, sunk = 0, squares = 0, onTop = 0;
    for (double time = 0; time < seconds; time += seconds / 10) {
        site.world.run(seconds / 10);
        const std::vector<Sphere> now = site.world.spheres();
        sunk = squares = onTop = 0;
        for (size_t k = 0; k < std::min(born.size(), now.size()); ++k) {
            const Point &from = born[k].center, &to = now[k].center;
            farthest = std::max(farthest, distance(from, to));
            rise = std::max(rise, to[2] - from[2]);
            if (height + slope * from[0] - from[2] < 2 * meanRadius && std::hypot(from[0], from[1]) < radius / 2)
                sunk += from[2] - to[2], squares += std::pow(from[2] - to[2], 2), ++onTop;
        }
    }
    return {{"awake", awake},
            {"surface_sank", sunk / onTop / meanRadius},
            {"surface_moved_rms", std::sqrt(squares / onTop) / meanRadius},
            {"highest_rise", rise / meanRadius},
            {"farthest_move", farthest / meanRadius},
            {"grains_thrown", double(site.grains.exchange().stats().grains_thrown)},
            {"mass_drift", double(site.drift())}};
}
