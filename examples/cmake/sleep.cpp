// Sleeps a row of grains, and wakes those that a ball comes near.
#include <talus.hpp>

#include <array>
#include <cstdio>
#include <vector>

// Any type with these methods is a pool.
struct Row {
    using Vectors = std::vector<std::array<double, 3>>;

    explicit Row(size_t count) : positions(count), still(count), radii(count, 0.05), fixed(count) {
        for (size_t index = 0; index < count; ++index) positions[index][0] = 0.1 * double(index);
    }

    size_t getNumParticles() const { return positions.size(); }
    const Vectors& getPositions() const { return positions; }
    const Vectors& getVelocities() const { return still; }
    const Vectors& getAngularVelocities() const { return still; }
    const std::vector<double>& getRadii() const { return radii; }
    const std::vector<char>& getFixedParticleFlags() const { return fixed; }
    void setParticleFixed(size_t index, bool value) { fixed[index] = value; }

    Vectors positions, still;
    std::vector<double> radii;
    std::vector<char> fixed;
};

int main() {
    Row pool(100);
    talus::GranularPoolSleepController controller;
    controller.arm(pool);
    const std::array<talus::WakeSphere, 1> ball{{{{0.0, 0.0, 0.0}, 0.2}}};
    controller.update(pool, ball);
    const size_t asleep = controller.sleepingCount();
    std::printf("%zu of 100 grains are asleep\n", asleep);
    controller.release(pool);
    // The ball and the halo reach 0.55 m, which holds six grains.
    return asleep == 94 && !pool.fixed.back() ? 0 : 1;
}
