// Reads and makes the entities of a Gazebo world.
#ifndef TALUS_GAZEBO_ENTITIES_HPP
#define TALUS_GAZEBO_ENTITIES_HPP

#include <gz/sim/EntityComponentManager.hh>
#include <gz/sim/Util.hh>
#include <gz/sim/components/CanonicalLink.hh>
#include <gz/sim/components/Collision.hh>
#include <gz/sim/components/Geometry.hh>
#include <gz/sim/components/Inertial.hh>
#include <gz/sim/components/Link.hh>
#include <gz/sim/components/Model.hh>
#include <gz/sim/components/Name.hh>
#include <gz/sim/components/ParentEntity.hh>
#include <gz/sim/components/Pose.hh>
#include <gz/sim/components/Static.hh>
#include <sdf/Root.hh>

#include "convert.hpp"

namespace talus::detail::gazebo {

namespace components = gz::sim::components;
using gz::sim::Entity;
using gz::sim::kNullEntity;
using Entities = gz::sim::EntityComponentManager;

/// A component's value, or `otherwise` if the entity lacks it.
template <class Component>
typename Component::Type valueOf(const Entities& world, Entity entity, const typename Component::Type& otherwise = {}) {
    const Component* found = world.Component<Component>(entity);
    return found ? found->Data() : otherwise;
}

inline Entity parentOf(const Entities& world, Entity entity) {
    return valueOf<components::ParentEntity>(world, entity, kNullEntity);
}

inline bool isLink(const Entities& world, Entity entity) {
    return world.HasEntity(entity) && world.Component<components::Link>(entity);
}

inline bool isStatic(const Entities& world, Entity entity) {
    for (; entity != kNullEntity; entity = parentOf(world, entity)) {
        if (valueOf<components::Static>(world, entity)) return true;
    }
    return false;
}

/// In the link's frame.
inline Vector3d centerOfMassIn(const Entities& world, Entity link) {
    const auto* inertial = world.Component<components::Inertial>(link);
    return inertial ? inertial->Data().Pose().Pos() : Vector3d::Zero;
}

/// Every entity that has the component, oldest first.
template <class Kind>
std::vector<Entity> allOf(const Entities& world) {
    std::vector<Entity> found;
    world.Each<Kind>([&](const Entity& entity, const Kind*) { return found.push_back(entity), true; });
    std::sort(found.begin(), found.end());
    return found;
}

/// Whether the physics has yet to see it.
inline bool isNewLink(const Entities& world, Entity link) {
    bool found = false;
    world.EachNew<components::Link>([&](const Entity& entity, const components::Link*) {
        found = entity == link;
        return !found;
    });
    return found;
}

inline std::vector<Entity> collisionsOf(const Entities& world, Entity link) {
    std::vector<Entity> found;
    for (const auto& [child, vertex] : world.Entities().AdjacentsFrom(link)) {
        if (world.Component<components::CollisionElement>(child)) found.push_back(child);
    }
    return found;
}

inline const sdf::Collision& elementOf(const Entities& world, Entity collision) {
    return world.Component<components::CollisionElement>(collision)->Data();
}

inline Entity addChild(Entities& world, Entity parent, const Pose3d& place) {
    const Entity child = world.CreateEntity();
    world.CreateComponent(child, components::Pose(place));
    world.CreateComponent(child, components::ParentEntity(parent));
    world.SetParentEntity(child, parent);
    return child;
}

/// The physics takes this from the model's description, which has to be parsed text to be sent to a GUI.
inline void makeStatic(Entities& world, Entity model) {
    static const sdf::Model still = [] {
        sdf::Root root;
        const sdf::Errors errors =
            root.LoadSdfString("<sdf version='1.9'><model name='still'><static>true</static></model></sdf>");
        if (!errors.empty()) throw std::runtime_error(errors.front().Message());
        return *root.Model();
    }();
    world.CreateComponent(model, components::ModelSdf(still));
    world.SetComponentData<components::Static>(model, true);
}

/// Adds a model of one link with the same name, and gives the link.
inline Entity addBody(Entities& world, const std::string& name, const Pose3d& place, bool standsStill) {
    const Entity model = addChild(world, gz::sim::worldEntity(world), place), link = addChild(world, model, {});
    world.CreateComponent(model, components::Model());
    world.CreateComponent(model, components::Name(name));
    world.CreateComponent(model, components::Static(false));
    if (standsStill) makeStatic(world, model);
    world.CreateComponent(model, components::ModelCanonicalLink(link));
    world.CreateComponent(link, components::Link());
    world.CreateComponent(link, components::Name(name));
    world.CreateComponent(link, components::CanonicalLink());
    return link;
}

inline Entity addCollision(Entities& world, Entity link, const sdf::Collision& element, const Pose3d& place) {
    const Entity collision = addChild(world, link, place);
    world.CreateComponent(collision, components::Collision());
    world.CreateComponent(collision, components::Name(element.Name()));
    world.CreateComponent(collision, components::Geometry(*element.Geom()));
    world.CreateComponent(collision, components::CollisionElement(element));
    return collision;
}

}  // namespace talus::detail::gazebo

#endif
