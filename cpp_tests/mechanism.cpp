// The dynamics that the soil adapters work out for joined bodies, against those of the textbook.
#include <talus/coupling/mechanism.hpp>

#include "check.hpp"

namespace {

using talus::detail::Link;
using talus::detail::Lock;
using talus::detail::Mechanism;

constexpr double GRAVITY = 9.81, DT = 0.01;
constexpr size_t X = 0, Z = 2, ABOUT_Y = 4;

Link ball(double mass, double moment) {
    Link link;
    for (size_t axis = 0; axis < 6; ++axis) link.mobility[axis][axis] = 1 / (axis < 3 ? mass : moment);
    link.acceleration[Z] = -GRAVITY;
    return link;
}

/// Holds two links alike in every axis but `free`.
std::vector<Mechanism::Row> joint(size_t first, size_t second, size_t free = SIZE_MAX) {
    std::vector<Mechanism::Row> rows;
    for (size_t axis = 0; axis < 6; ++axis) {
        Lock lock;
        lock.onFirst[axis] = -1, lock.onSecond[axis] = 1;
        if (axis != free) rows.push_back({first, second, lock});
    }
    return rows;
}

double at(const talus::Dynamics& dynamics, size_t row, size_t column) { return dynamics.mobility[6 * row + column]; }

}  // namespace

TEST(a_level_pendulum_has_the_mobility_of_its_moment_about_the_hinge) {
    constexpr double MASS = 3, MOMENT = 0.5, ARM = 2, ABOUT_HINGE = MOMENT + MASS * ARM * ARM;
    auto rows = joint(Mechanism::OUTSIDE, 0, ABOUT_Y);
    rows[Z].lock.onSecond[ABOUT_Y] = ARM;
    // A second hinge on the same axis adds nothing.
    for (const auto& row : std::vector(rows)) rows.push_back(row);
    const talus::Dynamics bob = Mechanism({ball(MASS, MOMENT)}, rows, DT).dynamicsOf({0})[0];
    CHECK_NEAR(at(bob, Z, Z), ARM * ARM / ABOUT_HINGE, 1e-12);
    CHECK_NEAR(at(bob, Z, ABOUT_Y), -ARM / ABOUT_HINGE, 1e-12);
    CHECK_NEAR(at(bob, X, X), 0, 1e-12);
    CHECK_NEAR(bob.free_acceleration[ABOUT_Y], MASS * GRAVITY * ARM / ABOUT_HINGE, 1e-9);
}

TEST(welded_links_share_their_mass_only_if_both_are_pushed) {
    const Mechanism pair({ball(2, 1), ball(8, 1)}, joint(0, 1), DT);
    CHECK_NEAR(at(pair.dynamicsOf({0})[0], Z, Z), 1.0 / 10, 1e-12);
    CHECK_NEAR(at(pair.dynamicsOf({0, 1})[0], Z, Z), 2.0 / 10, 1e-12);
    CHECK_NEAR(pair.dynamicsOf({0, 1})[1].free_acceleration[Z], -GRAVITY, 1e-9);
}

TEST(links_that_move_apart_share_nothing) {
    auto rows = joint(Mechanism::OUTSIDE, 0, Z);
    for (const auto& row : joint(0, 1, Z)) rows.push_back(row);
    const auto both = Mechanism({ball(2, 1), ball(8, 1)}, rows, DT).dynamicsOf({0, 1});
    CHECK_NEAR(at(both[0], Z, Z), 1.0 / 2, 1e-12);
    CHECK_NEAR(at(both[1], Z, Z), 1.0 / 8, 1e-12);
}

TEST(a_spring_accelerates_by_its_bound_and_locks_nothing) {
    constexpr double MASS = 2, FORCE = 50;
    auto rows = joint(Mechanism::OUTSIDE, 0);
    rows[Z].lock.speed = 100, rows[Z].lock.leastImpulse = 0, rows[Z].lock.mostImpulse = FORCE * DT;
    const talus::Dynamics sprung = Mechanism({ball(MASS, 1)}, rows, DT).dynamicsOf({0})[0];
    CHECK_NEAR(sprung.free_acceleration[Z], FORCE / MASS - GRAVITY, 1e-9);
    CHECK_NEAR(at(sprung, Z, Z), 1 / MASS, 1e-12);
}
