// What the soil checks share.
#pragma once

#include <functional>

#include "../../../../cpp_tests/check.hpp"
#include "../soil_rig.hpp"

using Body = Rig::Body;
using Soil = Rig::Soil;

constexpr double DT = 1.0 / 240;
constexpr Solid CRATE{Form::BOX, {0.15, 0.15, 0.15}};

/// An engine that has only z up runs the checks for y with that.
constexpr uint32_t Y_IF_ANY = Rig::HAS_Y_UP ? uint32_t{TALUS_UP_Y} : uint32_t{TALUS_UP_Z};

/// Runs a check with z up, and with y up if the engine has that.
#define TEST_BOTH_WAYS_UP(name)                        \
    static void name##_in(Rig& rig);                   \
    TEST(name) {                                       \
        for (uint32_t up : {TALUS_UP_Z, TALUS_UP_Y}) { \
            if (up == TALUS_UP_Y && !Rig::HAS_Y_UP) {  \
                continue;                              \
            }                                          \
            Rig rig(up);                               \
            name##_in(rig);                            \
        }                                              \
    }                                                  \
    static void name##_in(Rig& rig)

/// A square with its middle at the origin.
inline talus::FieldOptions square(const Axes& axes, uint32_t samples = 81, double cell = 0.05) {
    talus::FieldOptions options(samples, samples, cell);
    options.up = axes.up;
    options.origin_x = options.origin_y = -cell * (samples - 1) / 2;
    return options;
}

inline talus::Field sand(const talus::FieldOptions& options) {
    return talus::Field(options, {talus::material(TALUS_PRESET_DRY_SAND)});
}
inline talus::Field sand(const Axes& axes) { return sand(square(axes)); }

/// `before` is given the time ahead of each step.
inline void run(Rig& rig, Soil& soil, double seconds, const std::function<void(double)>& before = {}, double dt = DT) {
    for (int step = 0; step < std::lround(seconds / dt); ++step) {
        if (before) before(step * dt);
        rig.step(soil, dt);
    }
}

/// The depth at which dry sand bears a rectangle whose shorter side is the second.
inline double bekkerDepth(double mass, const Point& half) {
    const talus_material soil = talus::material(TALUS_PRESET_DRY_SAND);
    const double pressure = mass * GRAVITY / (4 * half[0] * half[1]);
    return std::pow(pressure / (soil.bekker_kc / (2 * half[1]) + soil.bekker_kphi), 1 / soil.bekker_n);
}

/// The force that lets a weight down over two seconds, since a sudden one sinks deeper.
inline Point easing(double mass, double time) { return {0, 0, mass * GRAVITY * std::max(1 - time / 2, 0.0)}; }
