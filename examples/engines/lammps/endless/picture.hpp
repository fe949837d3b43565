// A site from above: awake grains in orange, sleepers in blue, the rim in dark blue, and the heightfield in sand.
#pragma once

#include "../../../demo/png.hpp"
#include "site.hpp"

inline void drawFromAbove(const Site& site, Vec3 low, Vec3 high, const std::string& path) {
    constexpr int PIXELS_PER_CELL = 4;
    constexpr double PIXEL = Site::CELL / PIXELS_PER_CELL;
    const talus_rect rect = Site::rectOf(low, high);
    const std::vector<double> heights = site.field.heights(rect);
    const int width = PIXELS_PER_CELL * (int(rect.width) - 1), height = PIXELS_PER_CELL * (int(rect.height) - 1);
    Picture picture(width, height, {0.1, 0.1, 0.15});
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const double* at = &heights[x / PIXELS_PER_CELL + rect.width * (y / PIXELS_PER_CELL)];
            const double light = 0.9 + 3 * at[0] + 0.4 * (at[1] - at[rect.width]) / Site::CELL;
            if (!std::isnan(light)) picture.set(x, height - 1 - y, {0.87, 0.78, 0.6}, light);
        }

    const std::vector<Sphere> spheres = site.world.spheres();
    const auto atoms = site.grains.atoms();
    const auto states = site.grains.exchange().grainStates();
    const Picture::Colour colours[] = {{0.95, 0.5, 0.1}, {0.35, 0.6, 0.95}, {0.2, 0.3, 0.6}};
    std::vector<double> tops(size_t(width) * height, -INFINITY);
    for (size_t k = 0; k < atoms.size(); ++k) {
        const auto& [at, radius] = spheres[atoms[k] - 1];
        const int column = int((at[0] - low[0]) / PIXEL), row = int((at[1] - low[1]) / PIXEL),
                  reach = int(radius / PIXEL) + 1;
        for (int y = std::max(0, row - reach); y < std::min(height, row + reach + 1); ++y)
            for (int x = std::max(0, column - reach); x < std::min(width, column + reach + 1); ++x) {
                const double bulge =
                    std::sqrt(radius * radius - PIXEL * PIXEL * ((x - column) * (x - column) + (y - row) * (y - row)));
                if (!(at[2] + bulge > tops[x + size_t(width) * y])) continue;
                tops[x + size_t(width) * y] = at[2] + bulge;
                picture.set(x, height - 1 - y, colours[size_t(states[k])], 0.55 + 0.4 * bulge / radius + 2.5 * at[2]);
            }
    }
    if (site.world.lmp.comm->me == 0) picture.save(path);
}
