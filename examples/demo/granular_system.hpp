// A small grain simulator with the method names of RaiSim's GranularSystem: spheres, a spring and damper with
// tangential history at each contact, one ball, and perhaps an open box.
#pragma once

#include <cstdint>
#include <vector>

#include "../engines/common/bed.hpp"
#include "vec.hpp"

class GranularSystem {
public:
    static constexpr double TIME_STEP = 0.00025;

    struct Ball {
        Vec3 center, velocity, spin;
        double radius, mass;
    };

    /// No grains and no box, for a site from the origin to `length` and `width`.
    GranularSystem(double length, double width)
        : length_(length),
          width_(width),
          columnsAlong_(int(length / COLUMN) + 3),
          columns_(columnsAlong_ * (int(width / COLUMN) + 3)) {}

    /// Grains in an open box.
    GranularSystem(const Bed& bed, const std::vector<Sphere>& grains) : GranularSystem(bed.length, bed.width) {
        hasBox_ = true;
        for (const Sphere& grain : grains) {
            const double radius = grain.radius;
            addParticle(Vec3::from(grain.center), radius, GRAIN_DENSITY * 4 / 3 * PI * radius * radius * radius);
        }
    }

    size_t getNumParticles() const { return positions_.size(); }
    const std::vector<Vec3>& getPositions() const { return positions_; }
    const std::vector<Vec3>& getVelocities() const { return velocities_; }
    const std::vector<Vec3>& getAngularVelocities() const { return spins_; }
    const std::vector<double>& getRadii() const { return radii_; }
    const std::vector<uint8_t>& getFixedParticleFlags() const { return fixed_; }
    double getMass(size_t index) const { return state_[index].mass; }

    void addParticle(Vec3 position, double radius, double mass) {
        positions_.push_back(position), radii_.push_back(radius);
        velocities_.emplace_back(), spins_.emplace_back(), fixed_.push_back(false);
        state_.emplace_back().mass = mass;
        list(uint32_t(radii_.size() - 1));
    }

    /// The last grain takes its index.
    void removeParticle(uint32_t index) {
        const auto last = uint32_t(radii_.size() - 1);
        columns_[columnOf(index)].erase(placeInColumn(index));
        for (const Link& link : state_[index].links) state_[link.other].links.erase(linkFrom(link.other, index));
        if (index != last) {
            *placeInColumn(last) = index;
            for (const Link& link : state_[last].links) linkFrom(link.other, last)->other = index;
        }
        const auto swapOut = [&](auto&... lists) { ((std::swap(lists[index], lists.back()), lists.pop_back()), ...); };
        swapOut(positions_, velocities_, spins_, radii_, fixed_, state_);
    }

    void setParticleFixed(size_t index, bool fixed) {
        fixed_[index] = fixed;
        if (!fixed) return;
        velocities_[index] = spins_[index] = {};
        state_[index].wallSlip = {}, state_[index].ballSlip = {};
        for (Link& link : state_[index].links) link.slip = linkFrom(link.other, uint32_t(index))->slip = {};
    }

    /// `keep` is the share of their velocity that grains keep each step. Below 1 it helps a pool to settle.
    void integrate(double keep = 1) {
        moving_.clear();
        for (uint32_t i = 0; i < fixed_.size(); ++i) {
            if (!fixed_[i]) moving_.push_back(i);
        }
        for (uint32_t i : moving_) state_[i].force = {0, 0, -GRAVITY * state_[i].mass}, state_[i].torque = {};
        for (uint32_t i : moving_) {
            // A pair is worked out by its lower grain, or by the one that can move, so fixed pairs cost nothing.
            for (Link& link : state_[i].links) {
                if (i < link.other || fixed_[link.other]) touch(i, link.other, link.slip);
            }
            if (hasBox_) touchWalls(i);
        }
        if (ball.radius > 0) moveBall();
        for (uint32_t i : moving_) {
            const State& state = state_[i];
            velocities_[i] = velocities_[i] * keep + state.force * (TIME_STEP / state.mass);
            spins_[i] = spins_[i] * keep + state.torque * (TIME_STEP / (0.4 * state.mass * radii_[i] * radii_[i]));
            positions_[i] += velocities_[i] * TIME_STEP;
            const Vec3 drift = positions_[i] - state.listedAt;
            if (dot(drift, drift) > SKIN * SKIN / 4) relist(i);
        }
    }

    /// There is none while its radius is 0.
    Ball ball{};

private:
    static constexpr double STIFFNESS = 1e5, DAMPING = 20;
    /// Grains are linked while their gap was below this when they were listed.
    static constexpr double SKIN = 0.008, COLUMN = 2 * LARGEST_RADIUS + SKIN;

    struct Link {
        uint32_t other;
        Vec3 slip;
    };

    struct State {
        Vec3 force, torque, listedAt, ballSlip;
        std::array<Vec3, 3> wallSlip;
        double mass;
        std::vector<Link> links;
    };

    /// The force on a body whose surface moves at `relative` against another's, which pushes it along `normal`.
    static Vec3 contactForce(Vec3 normal, double overlap, Vec3 relative, Vec3& slip) {
        const double pressing = std::max(0.0, STIFFNESS * overlap - DAMPING * dot(relative, normal));
        slip += relative * TIME_STEP;
        slip -= normal * dot(slip, normal);
        const double longest = FRICTION * pressing / (STIFFNESS / 2);
        if (dot(slip, slip) > longest * longest) slip = slip * (longest / norm(slip));
        return normal * pressing - slip * (STIFFNESS / 2);
    }

    Vec3 surfaceVelocity(uint32_t i, Vec3 direction) const {
        return velocities_[i] + cross(spins_[i], direction * radii_[i]);
    }

    void push(uint32_t i, Vec3 direction, Vec3 force) {
        state_[i].force += force;
        state_[i].torque += cross(direction * radii_[i], force);
    }

    void touch(uint32_t a, uint32_t b, Vec3& slip) {
        const Vec3 offset = positions_[a] - positions_[b];
        const double sum = radii_[a] + radii_[b];
        if (dot(offset, offset) >= sum * sum) return void(slip = {});
        const Vec3 normal = offset / norm(offset);
        const Vec3 relative = surfaceVelocity(a, normal * -1) - surfaceVelocity(b, normal);
        const Vec3 force = contactForce(normal, sum - norm(offset), relative, slip);
        push(a, normal * -1, force);
        push(b, normal, force * -1);
    }

    void touchWalls(uint32_t i) {
        const Vec3 far{length_, width_, INFINITY};
        for (int axis = 0; axis < 3; ++axis) {
            const double place = positions_[i][axis], overlap = radii_[i] - std::min(place, far[axis] - place);
            Vec3 normal, &slip = state_[i].wallSlip[axis];
            normal[axis] = place < far[axis] / 2 ? 1 : -1;
            if (overlap <= 0) slip = {};
            else push(i, normal * -1, contactForce(normal, overlap, surfaceVelocity(i, normal * -1), slip));
        }
    }

    /// The ball meets fixed grains too, so a wake sphere that is too small shows.
    void moveBall() {
        Vec3 force{0, 0, -GRAVITY * ball.mass}, torque;
        for (uint32_t i = 0; i < positions_.size(); ++i) {
            const Vec3 offset = positions_[i] - ball.center;
            const double sum = radii_[i] + ball.radius, squared = dot(offset, offset);
            if (squared >= (sum + SKIN) * (sum + SKIN)) continue;
            if (squared >= sum * sum) {
                state_[i].ballSlip = {};
                continue;
            }
            const Vec3 normal = offset / norm(offset), arm = normal * ball.radius;
            const Vec3 relative = surfaceVelocity(i, normal * -1) - ball.velocity - cross(ball.spin, arm);
            const Vec3 onGrain = contactForce(normal, sum - norm(offset), relative, state_[i].ballSlip);
            push(i, normal * -1, onGrain);
            force -= onGrain;
            torque -= cross(arm, onGrain);
        }
        ball.velocity += force * (TIME_STEP / ball.mass);
        ball.spin += torque * (TIME_STEP / (0.4 * ball.mass * ball.radius * ball.radius));
        ball.center += ball.velocity * TIME_STEP;
    }

    int columnOf(uint32_t i) const {
        const Vec3 at = state_[i].listedAt;
        const double x = std::clamp(at[0], 0.0, length_), y = std::clamp(at[1], 0.0, width_);
        return int(x / COLUMN) + 1 + columnsAlong_ * (int(y / COLUMN) + 1);
    }

    std::vector<uint32_t>::iterator placeInColumn(uint32_t i) {
        std::vector<uint32_t>& column = columns_[columnOf(i)];
        return std::find(column.begin(), column.end(), i);
    }

    std::vector<Link>::iterator linkFrom(uint32_t i, uint32_t other) {
        std::vector<Link>& links = state_[i].links;
        return std::find_if(links.begin(), links.end(), [&](const Link& link) { return link.other == other; });
    }

    bool areNear(uint32_t a, uint32_t b) const {
        const Vec3 offset = state_[a].listedAt - state_[b].listedAt;
        return dot(offset, offset) < std::pow(radii_[a] + radii_[b] + SKIN, 2);
    }

    void list(uint32_t i) {
        state_[i].listedAt = positions_[i];
        const int home = columnOf(i);
        for (int row : {home - columnsAlong_, home, home + columnsAlong_})
            for (int column : {row - 1, row, row + 1})
                for (uint32_t other : columns_[column]) {
                    if (!areNear(i, other) || linkFrom(i, other) != state_[i].links.end()) continue;
                    state_[i].links.push_back({other, {}});
                    state_[other].links.push_back({i, {}});
                }
        columns_[home].push_back(i);
    }

    void relist(uint32_t i) {
        columns_[columnOf(i)].erase(placeInColumn(i));
        list(i);
        std::vector<Link>& links = state_[i].links;
        const auto far =
            std::partition(links.begin(), links.end(), [&](const Link& link) { return areNear(i, link.other); });
        for (auto link = far; link != links.end(); ++link) state_[link->other].links.erase(linkFrom(link->other, i));
        links.erase(far, links.end());
    }

    double length_, width_;
    bool hasBox_ = false;
    std::vector<Vec3> positions_, velocities_, spins_;
    std::vector<double> radii_;
    std::vector<uint8_t> fixed_;
    std::vector<State> state_;
    int columnsAlong_;
    std::vector<std::vector<uint32_t>> columns_;
    std::vector<uint32_t> moving_;
};
