// The beds of grains that the scenes share. Here x is the length, y the width and z the height.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string>
#include <vector>

constexpr double PI = 3.141592653589793;
constexpr double GRAVITY = 9.81, GRAIN_DENSITY = 1600, FRICTION = 0.5;
constexpr double SMALLEST_RADIUS = 0.018, LARGEST_RADIUS = 0.022;

using Point = std::array<double, 3>;

inline double distance(const Point& a, const Point& b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

struct Sphere {
    Point center;
    double radius;

    double grainMass() const { return GRAIN_DENSITY * 4 / 3 * PI * radius * radius * radius; }
};

/// A box with one corner at the origin, and the number of grains in it.
struct Bed {
    std::string name;
    double length, width;
    int count;
};

inline const Bed SHALLOW_POOL{"shallow", 2.4, 1.4, 16000};
inline const Bed WIDE_DEEP_BED{"deep", 3.0, 2.0, 65000};
/// As deep as the shallow pool, and quick enough for a test.
inline const Bed SMALL_POOL{"small", 1.1, 0.36, 1750};

/// Numbers from 0 to 1 that are the same with every standard library.
struct Random {
    std::mt19937_64 engine;
    double operator()() { return double(engine() >> 11) / 9007199254740992.0; }
    double between(double low, double high) { return low + (high - low) * (*this)(); }
};

/// Lowers each grain at the deepest of several random places, which gives a random pack that has little left to settle.
inline std::vector<Sphere> pour(const Bed& bed, int seed, double floor = 0) {
    Random random{std::mt19937_64(seed)};
    const double side = 2 * LARGEST_RADIUS;
    const int across = int(bed.length / side) + 3;
    std::vector<std::vector<Sphere>> columns(across * (int(bed.width / side) + 3));
    const auto columnOf = [&](const Point& at) { return int(at[0] / side) + 1 + across * (int(at[1] / side) + 1); };
    const auto lower = [&](Sphere& grain) {
        auto& [x, y, z] = grain.center;
        for (int row : {-across, 0, across})
            for (int step : {-1, 0, 1}) {
                const auto& column = columns[columnOf(grain.center) + row + step];
                for (auto below = column.rbegin(); below != column.rend() && below - column.rbegin() < 4; ++below) {
                    const double dx = x - below->center[0], dy = y - below->center[1],
                                 sum = grain.radius + below->radius;
                    const double squared = sum * sum - dx * dx - dy * dy;
                    if (squared > 0) z = std::max(z, below->center[2] + std::sqrt(squared));
                }
            }
    };
    std::vector<Sphere> grains;
    while (int(grains.size()) < bed.count) {
        const double radius = random.between(SMALLEST_RADIUS, LARGEST_RADIUS);
        Sphere best{{0, 0, INFINITY}, radius};
        for (int attempt = 0; attempt < 60; ++attempt) {
            const double x = random.between(radius, bed.length - radius),
                         y = random.between(radius, bed.width - radius);
            Sphere grain{{x, y, floor + radius}, radius};
            lower(grain);
            if (grain.center[2] < best.center[2]) best = grain;
        }
        columns[columnOf(best.center)].push_back(best);
        grains.push_back(best);
    }
    return grains;
}

/// Grains half sunk in the floor. On a smooth one, spheres would roll for ever.
inline std::vector<Sphere> roughFloor(double length, double width, int seed) {
    Random random{std::mt19937_64(seed)};
    std::vector<Sphere> spheres;
    for (double x = 0.025; x < length; x += 0.05)
        for (double y = 0.025; y < width; y += 0.05) {
            spheres.push_back({{x + random.between(-0.005, 0.005), y + random.between(-0.005, 0.005), 0}, 0.02});
        }
    return spheres;
}

/// The level of the surface: twice the mean height of the grains, as in any even bed.
inline double depthOf(const std::vector<Sphere>& grains) {
    double sum = 0;
    for (const Sphere& grain : grains) sum += grain.center[2];
    return 2 * sum / double(grains.size());
}

/// The mass of a bed over the volume under its surface.
inline double bulkDensityOf(const Bed& bed, const std::vector<Sphere>& grains) {
    double mass = 0;
    for (const Sphere& grain : grains) mass += grain.grainMass();
    return mass / (bed.length * bed.width * depthOf(grains));
}

struct Slab {
    Point center, half;
};

/// A bed's floor and four walls.
inline std::array<Slab, 5> slabsOf(const Bed& bed) {
    const double x = bed.length / 2, y = bed.width / 2, thick = 0.25;
    return {{{{x, y, -thick}, {x + 1, y + 1, thick}},
             {{-thick, y, 1}, {thick, y + 1, 1}},
             {{bed.length + thick, y, 1}, {thick, y + 1, 1}},
             {{x, -thick, 1}, {x + 1, thick, 1}},
             {{x, bed.width + thick, 1}, {x + 1, thick, 1}}}};
}
