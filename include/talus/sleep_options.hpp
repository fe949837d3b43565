// The sleep controller's options and wake volumes in C++. talus.h gives each field's unit, range and trade-off.
#ifndef TALUS_SLEEP_OPTIONS_HPP
#define TALUS_SLEEP_OPTIONS_HPP

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>

#include "error.hpp"
#include "up_axis.hpp"

namespace talus {

/// Three numbers, from a braced list or from any engine's vector that has `[]`.
struct Xyz : std::array<double, 3> {
    Xyz() : array{} {}
    Xyz(double x, double y, double z) : array{x, y, z} {}
    template <class Vector, class = decltype(double(std::declval<const Vector&>()[0]))>
    Xyz(const Vector& vector) : Xyz(vector[0], vector[1], vector[2]) {}

    void copyTo(double (&out)[3]) const {
        for (size_t axis = 0; axis < 3; ++axis) out[axis] = (*this)[axis];
    }
};

enum class SleepPolicy : uint32_t {
    RADIUS = TALUS_SLEEP_POLICY_RADIUS,
    QUIET = TALUS_SLEEP_POLICY_QUIET,
    WAKE_ONCE = TALUS_SLEEP_POLICY_WAKE_ONCE,
};

struct SleepOptions {
    SleepPolicy policy = SleepPolicy::QUIET;
    double halo = 0.35;
    double speedThreshold = 0.02;
    double angularSpeedThreshold = 2.0;
    int64_t quietSteps = 20;
    double extraWakeDistance = 0.08;
    std::optional<double> keepAboveZ;

    UpAxis upAxis = UpAxis::Z;
    bool wakeUpward = true;
    double wedgeAngle = 0.6;
    double wedgeLean = 0.0;
    double impactSpeed = 0.0;
    double supportShift = 0.0;
    bool guardMidAir = false;
    double contactMargin = 0.1;
    /// The length of a periodic box along each axis, or 0 where it does not repeat.
    std::array<double, 3> period = {};
    bool guardApex = true;
    uint32_t batchUpdates = 1;

    /// The preset for digging and avalanches: a leaning wedge, every guard, and batches.
    static SleepOptions accurate() {
        talus_sleep_options preset;
        check(talus_sleep_options_init_accurate(&preset, sizeof preset));
        return fromC(preset);
    }

    /// RaiSim's controller: a reach is the bare volume with its halo. Frozen grains then roof in a buried object.
    static SleepOptions specified() {
        talus_sleep_options bare;
        check(talus_sleep_options_init_specified(&bare, sizeof bare));
        return fromC(bare);
    }

    static SleepOptions fromC(const talus_sleep_options& c) {
        const auto keepAbove = c.has_keep_above_z ? std::optional(c.keep_above_z) : std::nullopt;
        return {SleepPolicy(c.policy), c.halo,         c.speed_threshold, c.angular_speed_threshold, c.quiet_steps,
                c.extra_wake_distance, keepAbove,      upAxisOf(c),       c.wake_upward != 0,        c.wedge_angle,
                c.wedge_lean,          c.impact_speed, c.support_shift,   c.guard_mid_air != 0,      c.contact_margin,
                Xyz(c.period),         c.guard_apex != 0, c.batch_updates};
    }

    talus_sleep_options toC() const {
        if (quietSteps < 0 || quietSteps > (std::numeric_limits<uint32_t>::max)()) {
            throw std::invalid_argument("quietSteps is " + std::to_string(quietSteps) +
                                        ": it must be from 0 to 2^32 - 1");
        }
        talus_sleep_options c;
        check(talus_sleep_options_init(&c, sizeof c));
        c.policy = uint32_t(policy);
        c.halo = halo;
        c.speed_threshold = speedThreshold;
        c.angular_speed_threshold = angularSpeedThreshold;
        c.quiet_steps = uint32_t(quietSteps);
        c.extra_wake_distance = extraWakeDistance;
        c.has_keep_above_z = keepAboveZ.has_value();
        c.keep_above_z = keepAboveZ.value_or(0.0);
        setUpAxis(c, upAxis);
        c.wake_upward = wakeUpward;
        c.wedge_angle = wedgeAngle;
        c.wedge_lean = wedgeLean;
        c.impact_speed = impactSpeed;
        c.support_shift = supportShift;
        c.guard_mid_air = guardMidAir;
        c.contact_margin = contactMargin;
        Xyz(period).copyTo(c.period);
        c.guard_apex = guardApex;
        c.batch_updates = batchUpdates;
        return c;
    }
};

/// A sphere that holds an object at every orientation.
struct WakeSphere {
    Xyz center;
    double radius = 0.0;
};

/// A sphere, capsule or box that holds an object, with the motion to sweep it over the step.
struct WakeVolume : talus_wake_volume {
    WakeVolume(const WakeSphere& sphere = {}) : talus_wake_volume{} {
        sphere.center.copyTo(center);
        radius = sphere.radius;
        qw = 1.0;
    }

    static WakeVolume sphere(const Xyz& center, double radius) { return WakeSphere{center, radius}; }

    /// The axis is the volume's own z.
    static WakeVolume capsule(const Xyz& center, double radius, double halfLength) {
        WakeVolume volume = sphere(center, radius);
        volume.shape = TALUS_WAKE_CAPSULE;
        volume.half_length = halfLength;
        return volume;
    }

    static WakeVolume box(const Xyz& center, const Xyz& halfExtents) {
        WakeVolume volume = sphere(center, 0.0);
        volume.shape = TALUS_WAKE_BOX;
        halfExtents.copyTo(volume.half_extents);
        return volume;
    }

    [[nodiscard]] WakeVolume rotated(double w, double x, double y, double z) const {
        WakeVolume volume = *this;
        volume.qw = w, volume.qx = x, volume.qy = y, volume.qz = z;
        return volume;
    }

    [[nodiscard]] WakeVolume moving(const Xyz& linear, const Xyz& angular = {}) const {
        WakeVolume volume = *this;
        linear.copyTo(volume.velocity);
        angular.copyTo(volume.angular_velocity);
        return volume;
    }
};

}  // namespace talus

#endif
