// A tube full of grains is lifted slowly off a rough floor, and the slope of the pile that it leaves is measured.
#include "tool.hpp"

constexpr double FLOOR_SIDE = 2.8, TUBE_RADIUS = 0.5, TUBE_HEIGHT = 1.0;
/// The tube is clear of the pile after about two thirds of the lift, and the pile rests for the remainder.
constexpr double LIFT_SPEED = 0.15, LIFT_SECONDS = 4.0;
/// The slope is also measured this long before the end, to show that the pile has stopped.
constexpr double WATCH_SECONDS = 0.5;
/// The flank lies between these shares of the peak, clear of the rounded top and the scattered foot.
constexpr double FLANK_FOOT = 0.2, FLANK_TOP = 0.8;
/// Two grains, in metres, so that even the inner rings hold dozens.
constexpr double RING_WIDTH = 0.08;
/// The square bed from which the tube's filling is cut.
const Bed STOCK{"pile", 2 * TUBE_RADIUS, 2 * TUBE_RADIUS, 10500};
constexpr Vec3 AXIS{FLOOR_SIDE / 2, FLOOR_SIDE / 2, 0};

static double fromAxis(const Sphere& grain) { return std::hypot(grain.center[0] - AXIS[0], grain.center[1] - AXIS[1]); }

static Vec3 outsideTube(Vec3 offset) {
    const double scale = TUBE_RADIUS / std::max(std::hypot(offset[0], offset[1]), SMALLEST_RADIUS);
    return offset - Vec3{offset[0] * scale, offset[1] * scale, std::clamp(offset[2], 0.0, TUBE_HEIGHT)};
}

static std::vector<Sphere> filling(int seed) {
    std::vector<Sphere> grains;
    for (Sphere grain : pour(STOCK, seed, 0.02)) {
        for (int axis : {0, 1}) grain.center[axis] += AXIS[axis] - TUBE_RADIUS;
        if (fromAxis(grain) + grain.radius < TUBE_RADIUS) grains.push_back(grain);
    }
    return grains;
}

/// Fits a line to the surface of the rings on the flank.
static Figures shapeOf(const std::vector<Sphere>& grains) {
    std::map<int, std::vector<Sphere>> rings;
    for (const Sphere& grain : grains) rings[int(fromAxis(grain) / RING_WIDTH)].push_back(grain);
    const double peak = depthOf(rings.at(0));
    double count = 0, sumR = 0, sumH = 0, sumRR = 0, sumRH = 0;
    for (const auto& [index, ring] : rings) {
        const double radius = (index + 0.5) * RING_WIDTH, height = depthOf(ring);
        if (height < FLANK_FOOT * peak) break;
        if (height > FLANK_TOP * peak) continue;
        count += 1, sumR += radius, sumH += height, sumRR += radius * radius, sumRH += radius * height;
    }
    const double slope = (sumR * sumH - count * sumRH) / (count * sumRR - sumR * sumR);
    return {{"peak", peak}, {"repose_degrees", std::atan(slope) * 180 / PI}};
}

static Figures pile(int seed) {
    const std::vector<Sphere> grains = filling(seed);
    World world;
    world.fill(FLOOR_SIDE, FLOOR_SIDE, grains, roughFloor(FLOOR_SIDE, FLOOR_SIDE, seed));
    const auto shape = [&] {
        std::vector<Sphere> loose = world.spheres();
        loose.resize(grains.size());
        return shapeOf(loose);
    };
    Tool tube(world, {outsideTube}, {TUBE_RADIUS, TUBE_RADIUS, TUBE_HEIGHT}, AXIS);
    const Stopwatch watch;
    world.settle(0.45);
    tube.velocity = {0, 0, LIFT_SPEED};
    world.run(LIFT_SECONDS - WATCH_SECONDS);
    const double earlier = shape().at("repose_degrees");
    world.run(WATCH_SECONDS);
    Figures figures = shape();
    figures["last_change_degrees"] = figures["repose_degrees"] - earlier;
    figures["grains"] = double(grains.size());
    figures["seconds"] = watch.seconds();
    return figures;
}

int main(int count, char** words) {
    return lammpsMain(count, words, "preset", [](Study& study) { study.measure(pile); });
}
