// Soil for Gazebo, for use in a system of your own. The plug-in talus-gazebo-soil is one such.
#ifndef TALUS_GAZEBO_SOIL_HPP
#define TALUS_GAZEBO_SOIL_HPP

#include "adapter/soil_adapter.hpp"
#include "gazebo/belts.hpp"
#include "gazebo/floors.hpp"
#include "gazebo/ground.hpp"
#include "gazebo/machines.hpp"
#include "gazebo/props.hpp"

namespace talus {
namespace detail::gazebo {

/// What `SoilAdapter` needs of Gazebo.
class Engine {
public:
    using Body = Entity;
    using AnyBody = Entity;
    using Attached = Attachment<Entity>;

    Engine(const CouplingOptions& options, Entities& world, uint32_t up)
        : world_(world), groundMask_(options.heightfield ? options.collideBitmask : 0) {
        if (up != TALUS_UP_Z) throw std::invalid_argument("Gazebo has z up: set the field's option `up` to that");
    }
    ~Engine() {
        if (hasWorld_) restore();
    }
    void abandonWorld() { hasWorld_ = false; }

    Vector gravity() const { return vectorOf(gravityOf(world_)); }
    static Entity bodyOf(const Attached& given) { return given.body; }

    void checkIsInWorld(Entity link) const {
        if (isLink(world_, link)) return;
        throw std::invalid_argument(
            "the link is not in the world: add it before attaching it, and `detach` before the next step once it is "
            "removed");
    }
    bool hasFloorBetween(Entity link, const Vector& above, const Vector& below) const {
        const uint16_t mask = maskOf(world_, link) & ~groundMask_;
        return gazebo::hasFloorBetween(world_, mask, toEngine(above.data()), toEngine(below.data()));
    }

    void gatherShapes(Entity link, ShapeList& list) const {
        for (Entity collision : collisionsOf(world_, link)) {
            Pose3d place = valueOf<components::Pose>(world_, collision);
            place.Pos() -= gazebo::centerOfMassIn(world_, link);
            gazebo::gatherShapes(elementOf(world_, collision), place, list);
        }
    }
    Vector centerOfMassIn(Entity link) const { return vectorOf(gazebo::centerOfMassIn(world_, link)); }
    talus_pose poseOf(Entity link) const { return gazebo::poseOf(links_.placeOf(link)); }
    /// The mean of its collisions' `mu`.
    double frictionOf(Entity link) const {
        const std::vector<Entity> collisions = collisionsOf(world_, link);
        double sum = 0;
        for (Entity collision : collisions) sum += elementOf(world_, collision).Surface()->Friction()->ODE()->Mu();
        return collisions.empty() ? sdf::ODE().Mu() : sum / double(collisions.size());
    }
    bool isDynamic(Entity link) const { return !isStatic(world_, link); }

    /// In the link's own axes.
    std::optional<Vector> beltOf(gz::sim::EventManager& events, Entity link) const {
        const std::optional<Vector3d> belt = gazebo::beltOf(world_, events, link);
        if (!belt) return {};
        return vectorOf(links_.placeOf(link).Rot().RotateVectorReverse(*belt));
    }

    /// Gives the link that each of the attached ones is.
    std::vector<uint32_t> describe(const std::vector<Entity>& attached, double, Machines& machines) {
        machines_.describe(attached, machines);
        std::vector<uint32_t> links(attached.size());
        std::iota(links.begin(), links.end(), 0u);
        return links;
    }
    void push(Entity link, const talus_wrench& wrench) {
        if (isDynamic(link)) links_.push(link, wrench);
    }
    /// DART's joints are exact, and need no help.
    void pushLinks(const std::vector<talus_wrench>&) {}
    /// Gazebo's physics system takes the step itself.
    void step(double) { ground_.layUnder(boxes_); }

    void letThroughGround(Entity link, bool passes) {
        if (groundMask_ == 0 || !isLink(world_, link) || !isDynamic(link)) return;
        passes ? clearBits(world_, link, groundMask_) : restoreBits(world_, link, groundMask_);
    }
    std::vector<talus_prop> props() { return boxes_ = props_.boxes(); }
    void buildGround(const HeightGrid& grid) { ground_.build(grid); }
    void updateGround(const HeightGrid& grid, const talus_rect& rect) { ground_.update(grid, rect); }
    void layGround(const talus_prop& box) { ground_.layUnder(box); }
    /// Nothing sleeps in DART.
    void wakeIn(const std::array<Vector, 2>&) {}

    /// Gazebo's own reset returns the models to their start, so only what has been added and remembered is undone.
    void save() {}
    void checkCanRestore() const {}
    void restore() { ground_.removeTiles(), links_.removeProbes(), machines_.forget(), props_.forget(); }

private:
    Entities& world_;
    bool hasWorld_ = true;
    uint16_t groundMask_;
    Links links_{world_};
    MachineReader machines_{world_, links_};
    Props props_{world_, groundMask_};
    Ground ground_{world_, groundMask_};
    /// Round the props in this step.
    std::vector<talus_prop> boxes_;
};

}  // namespace detail::gazebo

/// Couples links of a Gazebo world to a field, and gives the other links ground that follows it. Attach a link before
/// the physics first sees it. `reset` returns only the soil to its start, so call it in your system's `Reset`.
class GazeboSoil : public SoilAdapter<detail::gazebo::Engine> {
public:
    GazeboSoil(gz::sim::EntityComponentManager& world, gz::sim::EventManager& events, Field& field,
               const std::vector<Attached>& links, const CouplingOptions& options = {})
        : SoilAdapter(field, links, options, world, field.options().up), events_(events) {}

    /// Call it after the controllers and before the physics: in `Update`, with the priority `kPrePhysicsPriority`.
    talus_report step(double dt) {
        for (Body link : bodies()) {
            engine().checkIsInWorld(link);
            if (const auto belt = engine().beltOf(events_, link)) setBelt(link, *belt);
        }
        return stepBoth(dt);
    }

    /// The ground is laid only near the links that stand on it. This lays it in a box too, as for a ray.
    void layGround(const talus_prop& box) { engine().layGround(box); }

    /// Leaves the world untouched when this is destroyed. A server destroys its entities before its systems, so call
    /// it in your system's destructor.
    void abandonWorld() { engine().abandonWorld(); }

private:
    gz::sim::EventManager& events_;
};

}  // namespace talus

#endif
