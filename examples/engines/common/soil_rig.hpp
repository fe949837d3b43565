// What the soil checks ask of an engine, in terms that suit any. Points have z up, whichever axis the engine has.
//
// Each engine's `Rig` says what it can do, and the checks leave out only the part that needs it:
// - HAS_HOLES: its ground has a hole where the field has no data.
// - HAS_Y_UP: its adapter takes y up as well as z.
// - CAN_SLEEP: its bodies sleep at rest. If not, `isAwake` is always true.
// - CAN_ATTACH_LATE: a body that has stood on its ground can then be attached.
// - REPEATS_CONTACTS: its contacts between several bodies give the same bits after a reset.
// - MAKES_GROUND: its adapter makes the ground that other bodies stand on. If not, the model brings a heightfield.
// - CAN_REMOVE: a body can be taken out of its world.
#pragma once

#include <talus.hpp>

using Point = talus::Vector;

constexpr double GRAVITY = 9.81;
/// The coefficient that every body starts with.
constexpr double FRICTION = 1;

enum class Form {
    BOX,
    /// The next three fill the same box. The compound's two halves are turned, scaled and nested.
    HULL,
    MESH,
    COMPOUND,
    SPHERE,
    /// These two lie along y.
    CYLINDER,
    CAPSULE,
    /// A round shape that Talus lacks, with its point along y.
    CONE,
    /// An open box of five plates.
    BIN,
    NOTHING,
    /// Level, through the body's origin.
    PLANE,
};

struct Solid {
    Form form;
    /// Of the box round it.
    Point half;
};

/// With no torque there is none. Bullet takes the limit as an impulse, so it needs the time step.
struct Motor {
    double spin = 0, mostTorque = 0, dt = 0;
};

struct Plate {
    Point center, half;
};

inline std::vector<Plate> platesOfBin(const Point& half) {
    constexpr double HALF_THICKNESS = 0.02;
    std::vector<Plate> plates;
    for (const auto& [axis, side] : {std::pair{2, -1}, {0, -1}, {0, 1}, {1, -1}, {1, 1}}) {
        Plate& plate = plates.emplace_back(Plate{{}, half});
        plate.center[axis] = side * (half[axis] - HALF_THICKNESS), plate.half[axis] = HALF_THICKNESS;
    }
    return plates;
}

/// Every three make one of a box's triangles.
inline std::vector<Point> cornersOfBox(const Point& half) {
    std::vector<Point> corners;
    for (int axis = 0; axis < 3; ++axis) {
        for (int side : {-1, 1}) {
            for (const auto& [u, v] : {std::pair{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
                Point& corner = corners.emplace_back(half);
                corner[axis] *= side, corner[(axis + 1) % 3] *= u * side, corner[(axis + 2) % 3] *= v;
            }
        }
    }
    return corners;
}

/// Turns points with z up into the axes of an engine and its field.
struct Axes {
    uint32_t up;

    Point toHost(const Point& p) const { return up == TALUS_UP_Y ? Point{p[1], p[2], p[0]} : p; }
    Point fromHost(const double* p) const {
        return up == TALUS_UP_Y ? Point{p[2], p[0], p[1]} : Point{p[0], p[1], p[2]};
    }
    /// The host's index for y.
    int across() const { return up == TALUS_UP_Y ? 0 : 1; }
};
