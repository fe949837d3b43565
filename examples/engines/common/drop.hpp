// The ball drop, as every engine runs it.
#pragma once

#include "study.hpp"

constexpr double BALL_RADIUS = 0.1, BALL_MASS = 10.5, BALL_SPEED = 3.0, DROP_SECONDS = 0.6;

inline const Bed& dropBed(const Study& study) { return study.small ? SMALL_POOL : SHALLOW_POOL; }

/// Over the middle of the pool, just touching the grains.
inline Point ballStart(const Bed& bed, const std::vector<Sphere>& grains) {
    Point ball{bed.length / 2, bed.width / 2, 0};
    for (const auto& [center, radius] : grains) {
        const double apart = std::hypot(center[0] - ball[0], center[1] - ball[1]), sum = radius + BALL_RADIUS;
        if (apart < sum) ball[2] = std::max(ball[2], center[2] + std::sqrt(sum * sum - apart * apart));
    }
    return ball;
}

inline Figures dropFigures(double seconds, const talus_sleep_stats& stats, const Point& ball) {
    return {
        {"seconds", seconds}, {"awake_share", stats.mean_awake_share}, {"x", ball[0]}, {"y", ball[1]}, {"z", ball[2]}};
}

/// The error is the mean distance between the two balls of a seed at the end, so errors in opposite directions add up.
inline Figures summariseDrop(const Runs& sleeping, const Runs& dynamic) {
    const auto ball = [](const Figures& run) { return Point{run.at("x"), run.at("y"), run.at("z")}; };
    const auto error = [&](size_t bed) { return distance(ball(sleeping[bed]), ball(dynamic[bed])); };
    const auto heightError = [&](size_t bed) { return sleeping[bed].at("z") - dynamic[bed].at("z"); };
    double sum = 0;
    for (size_t bed = 0; bed < dynamic.size(); ++bed) sum += error(bed);
    return {{"ball_error_mm", 1000 * sum / double(dynamic.size())},
            {"ball_error_mm_worst", 1000 * sleeping.worst(error)},
            {"height_error_mm_worst", 1000 * sleeping.worst(heightError)},
            {"height_error_mm", 1000 * (sleeping.mean("z") - dynamic.mean("z"))},
            {"height_spread_mm", 1000 * dynamic.range("z")},
            {"dynamic_seconds", dynamic.mean("seconds")}};
}
