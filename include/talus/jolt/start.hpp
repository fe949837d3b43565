// The state that a Jolt system returns to in a reset.
#ifndef TALUS_JOLT_START_HPP
#define TALUS_JOLT_START_HPP

#include "convert.hpp"  // First, as Jolt requires.

#include <Jolt/Physics/StateRecorderImpl.h>

namespace talus::detail::jolt {

class Start {
public:
    explicit Start(JPH::PhysicsSystem& system) : system_(system) {}

    void save() {
        state_.Clear();
        system_.SaveState(state_);
        system_.GetBodies(bodies_);
        bodies_.erase(std::remove_if(bodies_.begin(), bodies_.end(), [&](JPH::BodyID id) { return !isAdded(id); }),
                      bodies_.end());
        constraints_ = system_.GetConstraints();
    }

    /// Jolt would stop halfway, and it knows a constraint only by its place in the list.
    void checkCanRestore() const {
        const JPH::Constraints now = system_.GetConstraints();
        const bool hasConstraints =
            now.size() >= constraints_.size() && std::equal(constraints_.begin(), constraints_.end(), now.begin());
        if (!hasConstraints ||
            !std::all_of(bodies_.begin(), bodies_.end(), [&](JPH::BodyID id) { return isAdded(id); })) {
            throw std::logic_error(
                "a body or constraint has been removed since the start was marked, so Jolt cannot "
                "return there: call `markStart` after removing one");
        }
    }

    void restore() {
        state_.Rewind();
        if (!system_.RestoreState(state_))
            throw std::runtime_error("Jolt could not restore its state: call `markStart` again");
    }

private:
    bool isAdded(JPH::BodyID id) const { return system_.GetBodyInterface().IsAdded(id); }

    JPH::PhysicsSystem& system_;
    JPH::StateRecorderImpl state_;
    JPH::BodyIDVector bodies_;
    JPH::Constraints constraints_;
};

}  // namespace talus::detail::jolt

#endif
