// A site of 100 × 100 m whose soil LAMMPS turns into the grains of the other scenes.
#pragma once

#include <talus/lammps_exchange.hpp>

#include "../tool.hpp"

/// How much of the site is grains. The lengths are in metres.
struct Reach {
    double halo = 0.27, margin = 0.4, depth = 0.35;
    int seed = 1, stepsPerUpdate = 32;
    uint32_t mostGrains = 30000;

    /// The preset, whose grains have to be quiet for as long as in the other scenes.
    talus::SleepOptions sleep() const {
        talus::SleepOptions options = talus::SleepOptions::accurate();
        options.halo = halo;
        options.quietSteps = std::max<int64_t>(1, options.quietSteps * STEPS_PER_UPDATE / stepsPerUpdate);
        return options;
    }
};

class Site {
public:
    static constexpr double CELL = 0.02;
    static constexpr uint32_t SAMPLES = 5001;

    explicit Site(const Reach& reach) : Site(reach, reach.sleep(), {}) {}

    /// `shape` may change the level ground, whose middle is at the origin.
    Site(const Reach& reach, const talus::SleepOptions& sleep, const std::function<void(talus::Field&)>& shape)
        : field(groundOf(shape)), grains(world.lmp, "grains", field, optionsFor(reach), sleep) {
        world.leaveEmpty();
    }

    /// The field's samples from `low` up to `high`, x fastest.
    static talus_rect rectOf(Vec3 low, Vec3 high) {
        const auto sample = [](double at) { return uint32_t(std::lround(at / CELL) + SAMPLES / 2); };
        return {sample(low[0]), sample(low[1]), sample(high[0]) - sample(low[0]), sample(high[1]) - sample(low[1])};
    }

    /// The mass gained since the start, in the field's units, from LAMMPS's own masses and the field's own count.
    int64_t drift() const {
        const talus_totals totals = field.totals();
        int64_t mass = 0;
        for (int i = 0; i < world.lmp.atom->nlocal; ++i)
            mass += std::llround(world.lmp.atom->rmass[i] / totals.step_volume);
        MPI_Allreduce(MPI_IN_PLACE, &mass, 1, MPI_LMP_BIGINT, MPI_SUM, world.lmp.world);
        return totals.mass + mass + grains.exchange().stats().remainder - start_;
    }

    World world;
    talus::Field field;
    talus::LammpsExchange grains;

private:
    /// The soil is as dense as a bed of these grains, and as steep as their heaps.
    static talus::Field groundOf(const std::function<void(talus::Field&)>& shape) {
        talus::FieldOptions options(SAMPLES, SAMPLES, CELL);
        options.origin_x = options.origin_y = -CELL * (SAMPLES / 2);
        talus_material soil = talus::material(TALUS_PRESET_DRY_SAND);
        soil.density = 0.583 * GRAIN_DENSITY, soil.swell = 0;
        talus::Field field(options, {soil});
        if (shape) shape(field);
        return field;
    }

    static talus::ExchangeOptions optionsFor(const Reach& reach) {
        talus::ExchangeOptions options(SMALLEST_RADIUS, LARGEST_RADIUS);
        options.density = GRAIN_DENSITY;
        options.margin = reach.margin, options.depth = reach.depth;
        options.max_grains = reach.mostGrains;
        options.seed = uint64_t(reach.seed);
        return options;
    }

    const int64_t start_ = field.totals().mass;
};
