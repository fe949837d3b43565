// Tells a coupling of the Gazebo machines that the attached links belong to.
#ifndef TALUS_GAZEBO_MACHINES_HPP
#define TALUS_GAZEBO_MACHINES_HPP

#include "../adapter/joints.hpp"
#include "joints.hpp"

namespace talus::detail::gazebo {

class MachineReader {
public:
    MachineReader(Entities& world, Links& links) : world_(world), links_(links) {}

    /// The attached links are the first, in their order.
    void describe(const std::vector<Entity>& attached, Machines& machines) {
        listJoints();
        links_.forgetRemoved();
        LinkList<Entity> list;
        for (Entity link : attached) list.add(link);
        std::vector<JointReader*> joints;
        std::vector<std::pair<Entity, Entity>> ends;
        for (auto& [entity, joint] : joints_) {
            const auto [parent, child] = joint.ends();
            if (!isLink(world_, child) || (parent != kNullEntity && !isLink(world_, parent))) continue;
            joints.push_back(&joint), ends.push_back(joint.ends());
        }
        const auto isFree = [&](Entity link) { return link != kNullEntity && !isStatic(world_, link); };
        const std::vector<size_t> used = list.addJoined(ends, isFree);
        const Vector3d gravity = gravityOf(world_);
        // A link with no inverse mass stands for the world.
        for (Entity link : list.bodies()) {
            machines.links.push_back(link == kNullEntity ? Link() : links_.describe(link, gravity));
        }
        for (size_t index : used) {
            joints[index]->describe(world_, links_, {list.add(ends[index].first), list.add(ends[index].second)},
                                    machines);
        }
    }

    void forget() { joints_.clear(); }

private:
    void listJoints() {
        std::map<Entity, JointReader> present;
        for (const auto& kind : {allOf<components::Joint>(world_), allOf<components::DetachableJoint>(world_)}) {
            for (Entity joint : kind) {
                if (!present.insert(joints_.extract(joint)).inserted) present.try_emplace(joint, world_, joint);
            }
        }
        joints_ = std::move(present);
    }

    Entities& world_;
    Links& links_;
    std::map<Entity, JointReader> joints_;
};

}  // namespace talus::detail::gazebo

#endif
