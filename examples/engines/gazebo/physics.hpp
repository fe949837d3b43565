// Gazebo's physics system on a world of its own, stepped and reset as the server does it, but at any time step.
#pragma once

#include <gz/sim/System.hh>
#include <gz/sim/SystemLoader.hh>
#include <gz/sim/components/World.hh>
#include <talus/gazebo_soil.hpp>

namespace gazebo = talus::detail::gazebo;
namespace components = gz::sim::components;

class Physics {
    // The entities hold the system's code, so they have to go first.
    gz::sim::SystemPluginPtr system_ = load();

public:
    gz::sim::EventManager events;
    gazebo::Entities entities;

    explicit Physics(const gz::math::Vector3d& gravity) {
        const gz::sim::Entity world = entities.CreateEntity();
        entities.CreateComponent(world, components::World());
        entities.CreateComponent(world, components::Name("checks"));
        entities.CreateComponent(world, components::Gravity(gravity));
        system_->QueryInterface<gz::sim::ISystemConfigure>()->Configure(world, plugin().ToElement(), entities, events);
    }

    /// With a `dt` of 0 it is paused, and only takes up the changes to the entities.
    void update(double dt) {
        gz::sim::UpdateInfo info;
        info.dt = std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>(dt));
        info.paused = dt == 0;
        system_->QueryInterface<gz::sim::ISystemUpdate>()->Update(info, entities);
        finish();
    }

    void removeModel(gz::sim::Entity model) {
        entities.RequestRemoveEntity(model);
        hasRun_ ? update(0) : entities.ProcessRemoveEntityRequests();
    }

    void markStart() { start_.CopyFrom(entities); }
    void reset(const std::function<void()>& resetOthers) {
        entities.ResetTo(start_);
        system_->QueryInterface<gz::sim::ISystemReset>()->Reset({}, entities);
        resetOthers();
        finish();
    }

private:
    static sdf::Plugin plugin() { return {"gz-sim-physics-system", "gz::sim::systems::Physics"}; }
    static gz::sim::SystemPluginPtr load() {
        static gz::sim::SystemLoader loader;
        return loader.LoadPlugin(plugin()).value();
    }

    void finish() {
        entities.ClearNewlyCreatedEntities(), entities.ProcessRemoveEntityRequests();
        entities.ClearRemovedComponents(), entities.SetAllComponentsUnchanged();
        hasRun_ = true;
    }

    gazebo::Entities start_;
    bool hasRun_ = false;
};
