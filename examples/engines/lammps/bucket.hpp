// The shape of `talus::shape::bucket` as parts of a tool: a floor, a back square to it, and two triangular sides.
#pragma once

#include "tool.hpp"

/// Its origin is the middle of the cutting edge. At a pitch of 0 the floor is level and runs back along -x.
struct Bucket {
    double length, height, width;
    /// About y, so a positive pitch points the edge down.
    double pitch = 0;

    /// They follow `pitch`, so the bucket has to outlive them.
    std::vector<Tool::Part> parts() const {
        const auto part = [this](auto nearest) -> Tool::Part {
            return [this, nearest](Vec3 offset) {
                const Vec3 own = pitched(offset, -pitch);
                return pitched(own - nearest(own), pitch);
            };
        };
        return {part([this](Vec3 at) { return Vec3{std::clamp(at[0], -length, 0.0), withinWidth(at), 0}; }),
                part([this](Vec3 at) { return Vec3{-length, withinWidth(at), std::clamp(at[2], 0.0, height)}; }),
                part([this](Vec3 at) { return nearestOnSide(at, -width / 2); }),
                part([this](Vec3 at) { return nearestOnSide(at, width / 2); })};
    }

    Vec3 reach() const { return {std::hypot(length, height), width / 2, std::hypot(length, height)}; }

    /// Whether a point is between the sides, over the floor and ahead of the back, however high it is heaped.
    bool holds(Vec3 offset) const {
        const Vec3 own = pitched(offset, -pitch);
        return own[0] > -length && std::abs(own[1]) < width / 2 && own[2] > 0;
    }

private:
    static Vec3 pitched(Vec3 v, double angle) {
        const double cosine = std::cos(angle), sine = std::sin(angle);
        return {cosine * v[0] + sine * v[2], v[1], cosine * v[2] - sine * v[0]};
    }

    static Vec3 nearestOnSegment(Vec3 at, Vec3 from, Vec3 to) {
        const Vec3 along = to - from;
        return from + along * std::clamp(dot(at - from, along) / dot(along, along), 0.0, 1.0);
    }

    double withinWidth(Vec3 at) const { return std::clamp(at[1], -width / 2, width / 2); }

    Vec3 nearestOnSide(Vec3 at, double y) const {
        if (at[0] > -length && at[2] > 0 && at[2] * length < -at[0] * height) return {at[0], y, at[2]};
        const Vec3 edge{0, y, 0}, heel{-length, y, 0}, top{-length, y, height};
        return std::min({nearestOnSegment(at, edge, heel), nearestOnSegment(at, heel, top),
                         nearestOnSegment(at, top, edge)},
                        [&](Vec3 a, Vec3 b) { return dot(at - a, at - a) < dot(at - b, at - b); });
    }
};
