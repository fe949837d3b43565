// An endless bed from above, over a cut along x through its ball. Awake grains are yellow, sleepers are blue, darker in
// the rim, and the heightfield is green. Here x and y are the field's columns and rows, and z is up.
#pragma once

#include <talus.hpp>

#include "../engines/common/bed.hpp"
#include "depth_picture.hpp"

struct BedView {
    /// The corner of the ground that is shown, and its size, in metres.
    double left, front, length, width;

    void draw(const talus::Field& field, const talus::Exchange& exchange, const std::vector<Sphere>& grains,
              const Sphere& ball, const std::string& path) const {
        DepthPicture picture(length, width + CUT_HEIGHT, PIXELS / length);
        const double cutBottom = ball.center[2] - 0.6 * CUT_HEIGHT, cut = ball.center[1];
        const auto fromAbove = [&](const Point& at) { return Vec3{at[0] - left, CUT_HEIGHT + at[1] - front, at[2]}; };
        const auto inCut = [&](const Point& at) { return Vec3{at[0] - left, at[2] - cutBottom, cut - at[1]}; };

        const talus_field_options grid = field.options();
        const double cell = grid.cell_size;
        // The floor is the ground, or in a window the soil that is left under the grains.
        talus::Format format;
        format.window = TALUS_WINDOW_FLOOR;
        std::vector<double> floor(size_t(grid.width) * grid.height);
        field.exportPatch(field.grid(), format, talus::buffer(floor.data(), grid.width));
        const std::vector<double> ground = field.heights();
        for (uint32_t row = 1; row + 1 < grid.height; ++row)
            for (uint32_t column = 1; column + 1 < grid.width; ++column) {
                const size_t k = size_t(row) * grid.width + column;
                const Point top{grid.origin_x + column * cell, grid.origin_y + row * cell, floor[k]};
                if (top[1] < front + cell / 2) continue;
                const double rise = ground[k + grid.width] - ground[k - grid.width] - ground[k + 1] + ground[k - 1];
                const double brightness = std::isnan(rise) ? 0.7 : 0.85 - 0.2 * rise / cell;
                picture.rectangle(fromAbove(top), cell, cell, GROUND_COLOUR, brightness);
                if (std::abs(top[1] - cut) > cell / 2) continue;
                const double height = std::min(top[2] - cutBottom, CUT_HEIGHT - GAP);
                picture.rectangle({top[0] - left, height / 2, 0}, cell, height, GROUND_COLOUR, 0.85);
            }

        const auto paint = [&](const Sphere& sphere, Picture::Colour colour) {
            const auto& [center, radius] = sphere;
            if (center[1] > front + radius) picture.sphere(fromAbove(center), radius, colour);
            const bool isInCut = center[1] >= cut && center[1] < cut + CUT_THICKNESS;
            if (isInCut && inCut(center)[1] < CUT_HEIGHT - GAP) picture.sphere(inCut(center), radius, colour);
        };
        const auto states = exchange.grainStates();
        for (size_t k = 0; k < grains.size(); ++k) {
            using State = talus::Exchange::GrainState;
            const Picture::Colour frozen = states[k] == State::RIM ? RIM_COLOUR : ASLEEP_COLOUR;
            paint(grains[k], states[k] == State::AWAKE ? AWAKE_COLOUR : frozen);
        }
        paint(ball, BALL_COLOUR);
        picture.save(path);
    }

private:
    static constexpr double PIXELS = 1400;
    /// In metres: the cut's part of the picture, the white band over it, and how far behind it grains are drawn.
    static constexpr double CUT_HEIGHT = 0.9, GAP = 0.05, CUT_THICKNESS = 0.15;
    static constexpr Picture::Colour GROUND_COLOUR{0.62, 0.76, 0.52}, RIM_COLOUR{0.3, 0.44, 0.72};
};
