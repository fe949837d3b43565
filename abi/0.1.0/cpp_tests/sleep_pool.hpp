// A pool with RaiSim's method names and its own vector type, for the sleep tests.
#pragma once

#include <talus.hpp>

#include <functional>

template <size_t N>
struct Vec {
    double v[N];
    double& operator[](size_t index) { return v[index]; }
    const double& operator[](size_t index) const { return v[index]; }
};

class TestPool {
public:
    /// Grains at rest along x, a metre apart from 0.
    explicit TestPool(size_t count = 10) {
        for (size_t index = 0; index < count; ++index) add({double(index), 0, 0});
    }

    void add(Vec<3> position) {
        positions.push_back(position), velocities.push_back({}), spins.push_back({});
        radii.push_back(0.5), fixed.push_back(0);
    }

    void remove(size_t index) {
        const auto swapOut = [&](auto&... lists) { ((lists[index] = lists.back(), lists.pop_back()), ...); };
        swapOut(positions, velocities, spins, radii, fixed);
    }

    size_t fixedCount() const { return size_t(std::count(fixed.begin(), fixed.end(), 1)); }

    size_t getNumParticles() const { return positions.size(); }
    const std::vector<Vec<3>>& getPositions() const { return onRead(), positions; }
    const std::vector<Vec<3>>& getVelocities() const { return velocities; }
    const std::vector<Vec<3>>& getAngularVelocities() const { return spins; }
    const std::vector<double>& getRadii() const { return radii; }
    const std::vector<uint8_t>& getFixedParticleFlags() const { return fixed; }

    void setParticleFixed(size_t index, bool value) {
        onToggle(index);
        fixed[index] = value;
        if (value) velocities[index] = spins[index] = {};
    }

    std::vector<Vec<3>> positions, velocities, spins;
    std::vector<double> radii;
    std::vector<uint8_t> fixed;
    std::function<void()> onRead = [] {};
    std::function<void(size_t)> onToggle = [](size_t) {};
};
