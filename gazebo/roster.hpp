// Keeps the links that the settings name attached, as models come and go.
#pragma once

#include <gz/common/Console.hh>
#include <set>
#include <talus/gazebo_soil.hpp>

#include "settings.hpp"

namespace talus::gazebo {

using detail::gazebo::Entities;
using gz::sim::Entity;

/// Such as `rover::front_wheel`.
inline std::string nameOf(const Entities& world, Entity link) {
    return gz::sim::removeParentScope(gz::sim::scopedName(link, world, "::", false), "::");
}

class Roster {
public:
    Roster(const Settings& settings, Entities& world, GazeboSoil& soil)
        : settings_(settings), world_(world), soil_(soil) {}

    void update() {
        for (Entity link : std::vector(soil_.bodies())) {
            if (!detail::gazebo::isLink(world_, link)) soil_.detach(link);
        }
        if (!seen_.empty() && !world_.HasNewEntities()) return;
        std::set<Entity> present;
        for (Entity link : detail::gazebo::allOf<gz::sim::components::Link>(world_)) {
            present.insert(link);
            if (!seen_.count(link)) admit(link);
        }
        seen_ = std::move(present);
    }

    /// A name is not refused, since its model may yet be spawned.
    void warnOfUnusedNames() const {
        for (const auto* names : {&settings_.touching, &settings_.carriers}) {
            for (const std::string& name : *names) {
                const auto isIt = [&](Entity link) { return covers(name, nameOf(world_, link)); };
                if (std::any_of(seen_.begin(), seen_.end(), isIt)) continue;
                gzwarn << "Talus: no model or link is named '" << name << "' yet. Name a link as model::link.\n";
            }
        }
    }

private:
    static bool covers(const std::string& name, const std::string& link) {
        return link == name || link.rfind(name + "::", 0) == 0;
    }

    void admit(Entity link) {
        if (detail::gazebo::collisionsOf(world_, link).empty()) return;
        const std::string name = nameOf(world_, link);
        const auto isIn = [&](const std::vector<std::string>& names) {
            return std::any_of(names.begin(), names.end(), [&](const std::string& one) { return covers(one, name); });
        };
        const bool moves = !detail::gazebo::isStatic(world_, link), carries = isIn(settings_.carriers);
        const bool touches = !carries && (settings_.touching.empty() ? moves : isIn(settings_.touching));
        if (moves && !touches && !(detail::gazebo::maskOf(world_, link) & settings_.coupling.collideBitmask)) {
            gzwarn << "Talus: " << name << " will fall through the ground, whose <collide_bitmask> it lacks.\n";
        }
        try {
            if (carries) soil_.attach(GazeboSoil::Attached::carrier(link));
            if (touches) soil_.attach(link);
        } catch (const std::exception& why) {
            gzerr << "Talus: " << name << " does not touch soil: " << why.what() << "\n";
        }
    }

    const Settings& settings_;
    Entities& world_;
    GazeboSoil& soil_;
    std::set<Entity> seen_;
};

}  // namespace talus::gazebo
