// Finds the mechanism that a body belongs to, among an engine's joints.
#ifndef TALUS_COUPLING_JOINTS_HPP
#define TALUS_COUPLING_JOINTS_HPP

#include <map>

#include "mechanism.hpp"

namespace talus::detail {

/// The engine's joints as they are in one step.
template <class Engine>
class JointGraph {
public:
    using Body = typename Engine::Body;

    explicit JointGraph(const Engine& engine) : engine_(engine), joints_(engine.joints()) {
        for (size_t index = 0; index < joints_.size(); ++index) {
            jointsAt_[joints_[index].first].push_back(index);
            jointsAt_[joints_[index].second].push_back(index);
        }
    }

    struct Joined {
        Mechanism mechanism;
        std::map<Body, size_t> linkOf;
    };

    /// All that joints connect to `start`, which is dynamic. A static or kinematic body passes no push on.
    Joined joinedTo(Body start, double dt) const {
        std::vector<Body> bodies{start};
        std::vector<Link> links{engine_.linkOf(start)};
        std::map<Body, size_t> linkOf{{start, 0}};
        std::vector<size_t> used;
        for (size_t next = 0; next < bodies.size(); ++next) {
            const auto found = jointsAt_.find(bodies[next]);
            if (found == jointsAt_.end()) continue;
            for (size_t index : found->second) {
                const auto& joint = joints_[index];
                const Body other = joint.first == bodies[next] ? joint.second : joint.first;
                used.push_back(index);
                if (!joint.isDynamic(other) || !linkOf.emplace(other, links.size()).second) continue;
                bodies.push_back(other);
                links.push_back(engine_.linkOf(other));
            }
        }
        std::sort(used.begin(), used.end());
        used.erase(std::unique(used.begin(), used.end()), used.end());

        std::vector<Mechanism::Row> rows;
        const auto indexOf = [&](Body body) {
            const auto found = linkOf.find(body);
            return found == linkOf.end() ? Mechanism::OUTSIDE : found->second;
        };
        for (size_t index : used) {
            const auto& joint = joints_[index];
            const size_t first = indexOf(joint.first), second = indexOf(joint.second);
            for (Lock lock : joint.locks(dt)) {
                if (first == Mechanism::OUTSIDE) lock.speed -= dot(lock.onFirst, joint.velocityOf(joint.first));
                if (second == Mechanism::OUTSIDE) lock.speed -= dot(lock.onSecond, joint.velocityOf(joint.second));
                rows.push_back({first, second, lock});
            }
        }
        return {Mechanism(std::move(links), rows, dt), std::move(linkOf)};
    }

private:
    const Engine& engine_;
    std::vector<typename Engine::Joint> joints_;
    std::map<Body, std::vector<size_t>> jointsAt_;
};

}  // namespace talus::detail

#endif
