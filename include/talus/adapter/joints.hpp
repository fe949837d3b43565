// Finds the machines that some bodies belong to, among an engine's joints.
#ifndef TALUS_ADAPTER_JOINTS_HPP
#define TALUS_ADAPTER_JOINTS_HPP

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace talus::detail {

/// The engine's bodies that are the links of one step, in their order.
template <class Body>
class LinkList {
public:
    const std::vector<Body>& bodies() const { return bodies_; }

    /// Gives its index, whether or not it is new.
    uint32_t add(Body body) {
        const auto [place, isNew] = indices_.emplace(body, uint32_t(bodies_.size()));
        if (isNew) bodies_.push_back(body);
        return place->second;
    }

    /// Adds all that `joints` connect to the bodies so far, and gives the indices of those joints. A body that no force
    /// moves passes none on.
    template <class IsFree>
    std::vector<size_t> addJoined(const std::vector<std::pair<Body, Body>>& joints, IsFree isFree) {
        std::multimap<Body, size_t> jointsAt;
        for (size_t index = 0; index < joints.size(); ++index) {
            jointsAt.insert({{joints[index].first, index}, {joints[index].second, index}});
        }
        std::vector<size_t> used;
        for (size_t next = 0; next < bodies_.size(); ++next) {
            if (!isFree(bodies_[next])) continue;
            for (auto [at, end] = jointsAt.equal_range(bodies_[next]); at != end; ++at) {
                used.push_back(at->second);
                add(joints[at->second].first), add(joints[at->second].second);
            }
        }
        std::sort(used.begin(), used.end());
        used.erase(std::unique(used.begin(), used.end()), used.end());
        return used;
    }

private:
    std::vector<Body> bodies_;
    std::map<Body, uint32_t> indices_;
};

}  // namespace talus::detail

#endif
