// The textbook rigid wheel, to compare with: Bekker's pressure and Janosi's shear, summed from the bottom of the rim to
// where it enters the soil.
#pragma once

#include <talus.h>

#include <cmath>

struct RigidWheel {
    double radius, width;
    talus_material soil;

    struct Force {
        double forward, up;
    };

    Force force(double entry, double slip) const {
        constexpr int PARTS = 200;
        Force sum{0, 0};
        for (int part = 0; part < PARTS; ++part) {
            const double angle = entry * (part + 0.5) / PARTS, area = width * radius * entry / PARTS;
            const double depth = radius * (std::cos(angle) - std::cos(entry));
            const double pressure = (soil.bekker_kc / width + soil.bekker_kphi) * std::pow(depth, soil.bekker_n);
            const double slid = radius * (entry - angle - (1 - slip) * (std::sin(entry) - std::sin(angle)));
            const double shear = (soil.traction_cohesion + pressure * std::tan(soil.traction_angle)) *
                                 -std::expm1(-slid / soil.shear_modulus);
            sum.forward += (shear * std::cos(angle) - pressure * std::sin(angle)) * area;
            sum.up += (shear * std::sin(angle) + pressure * std::cos(angle)) * area;
        }
        return sum;
    }

    /// The drawbar pull at the depth that bears `weight`.
    double pull(double weight, double slip) const {
        double shallow = 0, deep = 1.5;
        while (deep - shallow > 1e-9) {
            const double entry = (shallow + deep) / 2;
            (force(entry, slip).up < weight ? shallow : deep) = entry;
        }
        return force(deep, slip).forward;
    }
};
