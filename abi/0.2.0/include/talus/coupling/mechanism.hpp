// How rigid bodies that are held by joints answer a wrench on one of them.
#ifndef TALUS_COUPLING_MECHANISM_HPP
#define TALUS_COUPLING_MECHANISM_HPP

#include <cmath>
#include <numeric>

#include "../field.hpp"

namespace talus::detail {

/// Three values along the world's axes and three about them, at a body's centre of mass.
using Six = std::array<double, 6>;

inline double dot(const Six& a, const Six& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

/// A body as it would move with no joints and no soil.
struct Link {
    /// Of its centre of mass.
    talus_pose pose{};
    Six velocity{}, acceleration{};
    Mobility mobility{};
    bool isDynamic = false;
};

/// One direction that a joint locks: `onFirst · v₁ + onSecond · v₂` ends each step at `speed`.
struct Lock {
    Six onFirst{}, onSecond{};
    double speed = 0;
    /// With finite bounds on its impulse it is a spring, and leaves the direction free.
    double leastImpulse = -INFINITY, mostImpulse = INFINITY;

    bool isSpring() const { return std::isfinite(mostImpulse); }
};

/// Dynamic links, and the locks between them.
class Mechanism {
public:
    static constexpr size_t OUTSIDE = SIZE_MAX;

    /// A lock between two of the links. One that is `OUTSIDE` is still, or has its motion in the lock's speed.
    struct Row {
        size_t first, second;
        Lock lock;
    };

    Mechanism(std::vector<Link> links, const std::vector<Row>& rows, double dt) : links_(std::move(links)), dt_(dt) {
        for (const Link& link : links_) {
            for (size_t k = 0; k < 6; ++k) nextVelocity_.push_back(link.velocity[k] + dt * link.acceleration[k]);
        }
        for (const Row& row : rows) {
            if (!row.lock.isSpring()) hold(row);
        }
        addSprings(rows);
    }

    /// The dynamics of the links that the soil may push at once. Talus solves each alone, so each mobility is
    /// multiplied by the number of those links that its own push moves, where one that it moves only in part counts for
    /// a part.
    std::vector<Dynamics> dynamicsOf(const std::vector<size_t>& pushed) const {
        std::vector<std::vector<Push>> freedoms;
        for (size_t link : pushed) freedoms.push_back(freedomsOf(link));
        std::vector<Dynamics> all(pushed.size());
        for (size_t index = 0; index < pushed.size(); ++index) {
            const size_t start = 6 * pushed[index];
            double sharers = 0;
            for (const auto& other : freedoms) sharers += overlap(freedoms[index], other);
            for (size_t row = 0; row < 6; ++row) {
                all[index].free_acceleration[row] =
                    (nextVelocity_[start + row] - links_[pushed[index]].velocity[row]) / dt_;
                for (size_t column = 0; column < 6; ++column) {
                    for (const Push& push : freedoms[index]) {
                        all[index].mobility[6 * row + column] +=
                            sharers * (push.motion[start + row] * push.motion[start + column]);
                    }
                }
            }
        }
        return all;
    }

private:
    /// A lock with less than this share of its size left by the others repeats them, but for the engine's joint error.
    static constexpr double REDUNDANT_LOCK = 1e-6;
    /// A push with less than this share of its size left moves nothing, but for rounding.
    static constexpr double HELD_PUSH = 1e-12;

    /// Passes over the springs. What they leave unsettled, Talus infers.
    static constexpr int SPRING_SWEEPS = 4;

    /// Wrenches on all the links, and the accelerations that they give with no joints.
    struct Push {
        std::vector<double> wrench, motion;
    };

    static double product(const Push& a, const Push& b) {
        return std::inner_product(a.wrench.begin(), a.wrench.end(), b.motion.begin(), 0.0);
    }
    static double size(const Push& push) { return product(push, push); }
    static void addScaled(std::vector<double>& to, const std::vector<double>& values, double factor) {
        for (size_t k = 0; k < to.size(); ++k) to[k] += factor * values[k];
    }

    /// A step of Gram and Schmidt: removes what `units` cover. If more than `least` is left, it is made a unit too.
    static bool makeSquareTo(const std::vector<Push>& units, Push& push, double least) {
        removeAll(units, push);
        const double left = size(push);
        if (!(left > least)) return false;
        const double scale = 1 / std::sqrt(left);
        for (double& value : push.wrench) value *= scale;
        for (double& value : push.motion) value *= scale;
        return true;
    }
    static void removeAll(const std::vector<Push>& units, Push& push) {
        for (const Push& unit : units) {
            const double shared = product(push, unit);
            if (shared == 0) continue;
            addScaled(push.wrench, unit.wrench, -shared);
            addScaled(push.motion, unit.motion, -shared);
        }
    }

    /// From 0 for links that move apart to 1 for links with a motion in common. It bounds their cross mobility.
    static double overlap(const std::vector<Push>& first, const std::vector<Push>& second) {
        double squares = 0;
        for (const Push& a : first) {
            for (const Push& b : second) {
                const double shared = product(a, b);
                squares += shared * shared;
            }
        }
        return std::sqrt(std::min(squares, 1.0));
    }

    Push noPush() const { return {std::vector<double>(6 * links_.size()), std::vector<double>(6 * links_.size())}; }

    void add(Push& push, size_t link, const Six& wrench) const {
        if (link == OUTSIDE) return;
        for (size_t k = 0; k < 6; ++k) {
            push.wrench[6 * link + k] += wrench[k];
            push.motion[6 * link + k] += dot(links_[link].mobility[k], wrench);
        }
    }

    Push pushOf(const Row& row) const {
        Push push = noPush();
        add(push, row.first, row.lock.onFirst);
        add(push, row.second, row.lock.onSecond);
        return push;
    }

    static double speedOf(const Row& row, const std::vector<double>& motion) {
        const auto along = [&](size_t link, const Six& wrench) {
            return link == OUTSIDE ? 0 : std::inner_product(wrench.begin(), wrench.end(), &motion[6 * link], 0.0);
        };
        return along(row.first, row.lock.onFirst) + along(row.second, row.lock.onSecond);
    }

    /// How much of `push` brings the row to its speed.
    double impulseFor(const Row& row, const Push& push) const {
        return (row.lock.speed - speedOf(row, nextVelocity_)) / speedOf(row, push.motion);
    }

    void hold(const Row& row) {
        Push push = pushOf(row);
        if (!makeSquareTo(locks_, push, size(push) * REDUNDANT_LOCK)) return;
        // The push is square to the earlier locks, so it meets this one and leaves those met.
        addScaled(nextVelocity_, push.motion, impulseFor(row, push));
        locks_.push_back(std::move(push));
    }

    void addSprings(const std::vector<Row>& rows) {
        struct Spring {
            const Row& row;
            Push push;
            double impulse;
        };
        std::vector<Spring> springs;
        for (const Row& row : rows) {
            if (!row.lock.isSpring()) continue;
            Push push = pushOf(row);
            const double least = size(push) * REDUNDANT_LOCK;
            removeAll(locks_, push);
            if (size(push) > least) springs.push_back({row, std::move(push), 0});
        }
        for (int sweep = 0; sweep < SPRING_SWEEPS; ++sweep) {
            for (auto& [row, push, impulse] : springs) {
                const double next =
                    std::min(std::max(impulse + impulseFor(row, push), row.lock.leastImpulse), row.lock.mostImpulse);
                addScaled(nextVelocity_, push.motion, next - std::exchange(impulse, next));
            }
        }
    }

    /// The independent ways in which a wrench on `link` moves the mechanism.
    std::vector<Push> freedomsOf(size_t link) const {
        std::vector<Push> found;
        for (size_t axis = 0; axis < 6; ++axis) {
            Six unit{};
            unit[axis] = 1;
            Push push = noPush();
            add(push, link, unit);
            const double least = size(push) * HELD_PUSH;
            removeAll(locks_, push);
            if (least > 0 && makeSquareTo(found, push, least)) found.push_back(std::move(push));
        }
        return found;
    }

    std::vector<Link> links_;
    double dt_;
    std::vector<double> nextVelocity_;
    std::vector<Push> locks_;
};

}  // namespace talus::detail

#endif
