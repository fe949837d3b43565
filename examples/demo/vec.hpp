// A vector of three doubles for the example hosts.
#pragma once

#include <cmath>

struct Vec3 {
    double xyz[3] = {};

    template <class Indexable>
    static Vec3 from(const Indexable& other) {
        return {other[0], other[1], other[2]};
    }

    double& operator[](int axis) { return xyz[axis]; }
    double operator[](int axis) const { return xyz[axis]; }
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Vec3 operator*(Vec3 a, double scale) { return {a[0] * scale, a[1] * scale, a[2] * scale}; }
inline Vec3 operator/(Vec3 a, double divisor) { return a * (1 / divisor); }
inline void operator+=(Vec3& a, Vec3 b) { a = a + b; }
inline void operator-=(Vec3& a, Vec3 b) { a = a - b; }

inline double dot(Vec3 a, Vec3 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double norm(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
