// Soil from C++: a pile collapses over a shelf, and a bucket digs, swings and dumps.
#include <talus.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>

#include "png.hpp"

namespace {

const Picture::Colour sand{0.87, 0.76, 0.56}, load{0.89, 0.62, 0.33}, steel{0.38, 0.52, 0.69};

/// Draws a slice along x: what is in each column of the row at `y`, from `low` up, 4 pixels to a cell.
void drawSlice(Picture& picture, int left, int bottom, const talus::Field& field, double y, double low) {
    const talus_field_options grid = field.options();
    const uint32_t row = uint32_t(std::lround(y / grid.cell_size));
    const auto fill = [&](double x, double from, double to, Picture::Colour colour) {
        const auto pixel = [&](double metres) { return int(std::lround(4 * metres / grid.cell_size)); };
        for (int up = pixel(from - low); up < pixel(to - low); ++up)
            for (int across = 0; across < 4; ++across) picture.set(left + pixel(x) + across, bottom - up, colour);
    };
    for (uint32_t column = 0; column < grid.width; ++column) {
        const double x = column * grid.cell_size;
        fill(x, low, field.strata(column, row).height, sand);
        for (const talus_layer& layer : field.layers(column, row)) {
            fill(x, layer.bottom, layer.top, steel);
            fill(x, layer.top, layer.top + layer.soil, load);
        }
    }
    for (talus_body body : field.bodies()) {
        for (const talus_body_column& column : field.bodyColumns(body)) {
            if (std::fabs(column.top[1] - y) > 0.6 * grid.cell_size) continue;
            fill(column.top[0], column.bottom[2] - grid.cell_size / 4, column.top[2], steel);
            fill(column.top[0], column.top[2], column.surface[2], load);
        }
    }
}

/// Gives the height steps gained or lost.
long long collapseOverShelf() {
    talus::FieldOptions options(121, 121, 0.05);
    options.neighbours = 8;
    std::vector<float> heights(121 * 121);
    for (int y = 0; y < 121; ++y)
        for (int x = 0; x < 121; ++x) heights[y * 121 + x] = std::hypot(x - 50, y - 60) <= 18 ? 3 : 0;
    talus::Field field(options, talus::array(heights.data(), 121));
    for (uint32_t y = 20; y <= 100; ++y)
        for (uint32_t x = 70; x <= 88; ++x) field.setLayers(x, y, {{0.35, 0.42, 0, 0, 0, 0}});

    Picture picture(3 * 494, 280);
    const int64_t before = field.totals().steps;
    drawSlice(picture, 0, 279, field, 3, -0.2);
    for (int step = 0; step < 20; ++step) field.step();
    drawSlice(picture, 494, 279, field, 3, -0.2);
    const talus_report report = field.settle();
    drawSlice(picture, 2 * 494, 279, field, 3, -0.2);
    picture.save("out/shelf.png");

    const talus_totals after = field.totals();
    std::printf("A pile over a shelf: at rest after %llu more iterations, %.2f m3 on the shelf, volume drift %lld (out/shelf.png)\n",
                (unsigned long long)report.iterations, double(after.loads) * after.step_volume, (long long)(after.steps - before));
    return after.steps - before;
}

long long digCycle() {
    // The bucket's place along x and its height, and its pitch in radians, at the end of each part of the cycle.
    const talus::Vector keys[] = {{0.8, 0.9, 0.45}, {1.4, 0.3, 0.1}, {2.6, 0.25, 0},   {2.8, 0.35, -0.6},
                                  {2.8, 1.5, -0.6}, {4.6, 1.5, -0.6}, {4.8, 1.7, 1.5}};
    const auto poseAt = [](double x, double z, double pitch) {
        return talus::pose({x, 1.5, z}, {std::cos(pitch / 2), 0, std::sin(pitch / 2), 0});
    };
    talus::FieldOptions options(121, 61, 0.05);
    options.repose_angle = 0.7;
    talus::Field field(options);
    const talus_shape shape = talus::shape::bucket({0, 0, 0}, {0, 0, -0.5}, {0.7, 0, -0.5}, 0.5);
    const talus_body bucket = field.addBody({shape}, poseAt(keys[0][0], keys[0][1], keys[0][2]));

    const int stepsEach = 150;
    Picture picture(3 * 494, 2 * 210);
    std::chrono::duration<double, std::micro> spent{};
    double lifted = 0;
    for (int part = 0; part < 6; ++part) {
        const auto began = std::chrono::steady_clock::now();
        for (int step = 1; step <= stepsEach; ++step) {
            const auto at = [&](int axis) { return keys[part][axis] + (keys[part + 1][axis] - keys[part][axis]) * step / stepsEach; };
            field.setPose(bucket, poseAt(at(0), at(1), at(2)));
            field.step(0.01);
        }
        spent += std::chrono::steady_clock::now() - began;
        if (part == 3) lifted = field.load(bucket).volume;
        drawSlice(picture, part % 3 * 494, part / 3 * 210 + 205, field, 1.5, -0.5);
    }
    picture.save("out/dig.png");
    std::printf("A dig cycle: lifted %.3f m3, %.0f us a step, volume drift %lld (out/dig.png)\n", lifted,
                spent.count() / (6 * stepsEach), (long long)field.totals().steps);
    return field.totals().steps;
}

}  // namespace

int main() {
    const long long shelfDrift = collapseOverShelf(), digDrift = digCycle();
    return shelfDrift != 0 || digDrift != 0;
}
