// The wheel of the `wheel` scene, and the fully dynamic run that the endless bed is measured against.
#pragma once

#include <fstream>

#include "../pass.hpp"

class Wheel : public Tool {
public:
    static constexpr double RADIUS = 0.25, DEPTH = 0.1, CLEARANCE = 3 * LARGEST_RADIUS;

    /// It starts above a point of the surface.
    Wheel(World& world, Vec3 over) : Tool(world, WHEEL, {RADIUS, 0.125, RADIUS}, {}), world_(world) { liftTo(over); }

    void liftTo(Vec3 over) { center = over + Vec3{0, 0, CLEARANCE + RADIUS}, velocity = spin = {}, heading = 0; }

    /// Each of these gives the mean drag.
    double sink() { return travel(Pass::SPEED * (CLEARANCE + DEPTH) / Pass::SINKING_SPEED, 0, Pass::SINKING_SPEED); }
    double roll(double metres, double curvature = 0) { return travel(metres, curvature, 0); }

    /// Metres along its path.
    double distance = 0;

private:
    double travel(double metres, double curvature, double sinking) {
        double impulse = 0;
        drive = [&] {
            heading += curvature * Pass::SPEED * TIME_STEP;
            const Vec3 ahead{std::cos(heading), std::sin(heading), 0}, up{0, 0, 1};
            velocity = ahead * Pass::SPEED - up * sinking;
            spin = (cross(up, ahead) / RADIUS + up * curvature) * Pass::SPEED;
            impulse -= dot(force, ahead) * TIME_STEP;
            distance += Pass::SPEED * TIME_STEP;
        };
        world_.run(metres / Pass::SPEED);
        drive = [] {};
        return impulse * Pass::SPEED / metres;
    }

    World& world_;
};

/// Heights beside the wheel's path, every 2 cm, from where it has sunk to where the dynamic run leaves it behind.
struct Rut {
    static constexpr double SPACING = 0.02, FROM = 0.3, HALF_WIDTH = 0.4;
    static constexpr int ALONG = 25, ACROSS = 40;

    /// The top of a bed, from a wheel's start. It is smoothed over two grains each way, and `level` is taken off.
    static Rut of(const std::vector<Sphere>& grains, Vec3 start, double level = 0) {
        constexpr int BLUR = 4, COLUMNS = ALONG + 2 * BLUR, ROWS = ACROSS + 2 * BLUR;
        std::vector<double> tops(COLUMNS * ROWS, -INFINITY);
        for (size_t k = 0; k < tops.size(); ++k) {
            const double x = start[0] + FROM + SPACING * (int(k) % COLUMNS - BLUR);
            const double y = start[1] - HALF_WIDTH + SPACING * (int(k) / COLUMNS - BLUR);
            // Where one more grain would first touch, since a thin probe would slip into the gaps.
            for (const auto& [at, radius] : grains) {
                const double reach = radius + SMALLEST_RADIUS;
                const double rise = reach * reach - (at[0] - x) * (at[0] - x) - (at[1] - y) * (at[1] - y);
                if (radius > 0 && rise > 0) tops[k] = std::max(tops[k], at[2] + std::sqrt(rise));
            }
        }
        Rut rut;
        for (int k = 0; k < ALONG * ACROSS; ++k) {
            double sum = 0;
            for (int dy = 1 - BLUR; dy < BLUR; ++dy)
                for (int dx = 1 - BLUR; dx < BLUR; ++dx) {
                    const double top = tops[k % ALONG + BLUR + dx + COLUMNS * (k / ALONG + BLUR + dy)];
                    sum += top * (BLUR - std::abs(dx)) * (BLUR - std::abs(dy));
                }
            rut.heights[k] = sum / std::pow(BLUR, 4) - level;
        }
        return rut;
    }

    double mean() const { return std::accumulate(heights.begin(), heights.end(), 0.0) / double(heights.size()); }

    /// The mean of the middle 10 cm.
    double depth() const {
        const auto middle = heights.begin() + ALONG * (ACROSS / 2 - 2);
        return -std::accumulate(middle, middle + 5 * ALONG, 0.0) / (5 * ALONG);
    }

    /// The root mean square of the difference, sample by sample.
    double distanceTo(const Rut& other) const {
        double sum = 0;
        for (size_t k = 0; k < heights.size(); ++k) sum += std::pow(heights[k] - other.heights[k], 2);
        return std::sqrt(sum / double(heights.size()));
    }

    std::array<double, ALONG * ACROSS> heights{};
};

/// The `wheel` scene, fully dynamic. The wheel then rolls on to near the end of the bed, to leave a rut.
struct Reference {
    static constexpr double MEASURED = Pass::SPEED * Pass::LEVEL_SECONDS, FURTHER = 0.9;

    /// With `reuse`, what an earlier run stored is taken as it is, with its time.
    static Reference of(int seed, bool reuse) {
        const std::string path = cachePath("lammps-endless-reference-" + std::to_string(seed) + ".bin");
        Reference it;
        if (reuse && std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&it), sizeof it)) return it;
        const auto world = World::settled(WIDE_DEEP_BED, seed);
        const Vec3 start{1.1, 1.0, depthOf(world->spheres())};
        const double level = Rut::of(world->spheres(), start).mean();
        Wheel wheel(*world, start);
        const Stopwatch watch;
        wheel.sink();
        it.drag = wheel.roll(MEASURED);
        it.secondsPerMetre = watch.seconds() / wheel.distance;
        it.laterDrag = wheel.roll(FURTHER);
        it.rut = Rut::of(world->spheres(), start, level);
        if (world->lmp.comm->me == 0)
            std::ofstream(path, std::ios::binary).write(reinterpret_cast<char*>(&it), sizeof it);
        return it;
    }

    double drag = 0, laterDrag = 0, secondsPerMetre = 0;
    Rut rut;
};
