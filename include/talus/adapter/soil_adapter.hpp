// The step of a coupling together with a rigid-body engine, whichever that is.
#ifndef TALUS_ADAPTER_SOIL_ADAPTER_HPP
#define TALUS_ADAPTER_SOIL_ADAPTER_HPP

#include <string>

#include "height_grid.hpp"
#include "options.hpp"
#include "shape_list.hpp"

namespace talus {

/// The calls that every engine's adapter has. Use it between steps, from one thread, and destroy it before the engine's
/// world and the field. The origin of each body in the field is its centre of mass.
template <class Engine>
class SoilAdapter {
public:
    using Body = typename Engine::Body;
    /// A `Body`, or in Bullet also a link of a `btMultiBody`.
    using AnyBody = typename Engine::AnyBody;
    using Attached = typename Engine::Attached;

    SoilAdapter(const SoilAdapter&) = delete;
    SoilAdapter& operator=(const SoilAdapter&) = delete;

    /// Adds a body that is already in the engine's world.
    talus_body attach(const Attached& given) {
        const AnyBody body = Engine::bodyOf(given);
        engine_.checkIsInWorld(body);
        if (std::count(bodies_.begin(), bodies_.end(), body)) {
            throw std::invalid_argument("the body is already attached: name each body once");
        }
        const talus_pose pose = engine_.poseOf(body);
        const bool entersSoil = given.options.displaces || given.forces.bearing;
        if (entersSoil && engine_.isDynamic(body)) checkHasNoFloor(body, pose);

        detail::ShapeList list(detail::upIndexOf(fieldOptions_));
        if (given.shapes.empty()) engine_.gatherShapes(body, list);
        const Vector center = engine_.centerOfMassIn(body);
        for (talus_shape shape : given.shapes) {
            for (int axis = 0; axis < 3; ++axis) shape.offset.position[axis] -= center[axis];
            list.add(shape);
        }
        const std::vector<talus_shape> shapes = list.shapes();
        if (shapes.empty()) {
            throw std::invalid_argument(
                "the body's collision shape is empty: give it one, or set the attachment's `shapes`");
        }
        InField inField(field_.get(), Remove{field_.addBody(shapes, pose, given.options)});
        ForceOptions forces = given.forces;
        if (std::isnan(forces.tool_friction)) {
            const double steepest = 1.2;
            forces.tool_friction = std::clamp(std::atan(engine_.frictionOf(body)), 0.0, steepest);
        }
        field_.setForceOptions(inField.get_deleter().id, forces);
        bodies_.reserve(bodies_.size() + 1), inField_.reserve(inField_.size() + 1);
        // An engine may refuse this, so it comes before the body is listed.
        if (entersSoil) engine_.letThroughGround(body, true);
        inField_.push_back(std::move(inField));
        bodies_.push_back(body);
        return id(body);
    }

    /// Takes a body out of the field. Its load falls, and it collides with the heightfield again.
    void detach(AnyBody body) {
        const std::ptrdiff_t index = indexOf(body);
        engine_.letThroughGround(body, false);
        bodies_.erase(bodies_.begin() + index);
        inField_.erase(inField_.begin() + index);
    }

    /// Those that are attached, in their order.
    const std::vector<AnyBody>& bodies() const { return bodies_; }

    /// The body in the field, for `Field::forces`, `load` and the like.
    talus_body id(AnyBody body) const { return inField_[size_t(indexOf(body))].get_deleter().id; }

    /// Makes the body a track whose ground run moves at `velocity`, in the body's own axes, until the next call or
    /// reset.
    void setBelt(AnyBody body, const Vector& velocity) { coupling_.setBelt(field_, id(body), velocity); }

    /// Has the next step put the body where the engine has it, and disturb nothing on the way. A dynamic body that is
    /// moved more than a cell between steps needs no call.
    void teleport(AnyBody body) { coupling_.teleport(field_, id(body)); }

    /// The rectangles of the field that changed in the last step or reset. The adapter calls `Field::takeChanges`, so
    /// take them from here to draw the terrain.
    const std::vector<talus_rect>& changes() const { return changes_; }

    /// Makes the terrain and the engine's bodies as they are now what `reset` returns to.
    void markStart() {
        coupling_.markStart(field_);
        followGround(false);
        engine_.save();
    }

    /// Returns the terrain and the engine's bodies to how they were when the adapter was made or last marked.
    void reset(uint64_t seed, std::optional<double> reposeAngle = {}) {
        for (AnyBody body : bodies_) engine_.checkIsInWorld(body);
        engine_.checkCanRestore();
        coupling_.reset(field_, seed, reposeAngle);
        followGround(false);
        engine_.restore();
        for (size_t index = 0; index < bodies_.size(); ++index) {
            field_.setPose(inField_[index].get_deleter().id, engine_.poseOf(bodies_[index]));
        }
    }

protected:
    template <class... World>
    SoilAdapter(Field& field, const std::vector<Attached>& bodies, const CouplingOptions& options, World&&... world)
        : field_(field), options_(options), engine_(options, std::forward<World>(world)...) {
        Coupling::checkGravity(field, engine_.gravity());
        if (!(options.friction >= 0 && std::isfinite(options.friction))) {
            throw std::invalid_argument("the option `friction` must be finite and at least 0");
        }
        if (options.heightfield) coupling_.addHeightfield(field, options.coarsening);
        for (size_t index = 0; index < bodies.size(); ++index) {
            try {
                attach(bodies[index]);
            } catch (const std::invalid_argument& why) {
                throw std::invalid_argument("in bodies[" + std::to_string(index) + "], " + why.what());
            }
        }
        markStart();
    }
    ~SoilAdapter() = default;

    /// Steps the soil, and then the engine with the soil's wrenches added to the host's own.
    template <class... Tools>
    talus_report stepBoth(double dt, Tools&... tools) {
        for (AnyBody body : bodies_) engine_.checkIsInWorld(body);
        machines_.clear();
        const std::vector<uint32_t> links = engine_.describe(bodies_, dt, machines_);
        for (size_t index = 0; index < bodies_.size(); ++index) {
            const talus_body body = inField_[index].get_deleter().id;
            machines_.mounts.push_back(Mount(body, engine_.poseOf(bodies_[index]), TALUS_MOVER_LINK, links[index]));
        }
        const talus_report report = coupling_.step(field_, machines_, dt);
        coupling_.updateGround(field_, options_.heightfield ? engine_.props() : std::vector<talus_prop>());
        followGround(true);
        for (size_t index = 0; index < bodies_.size(); ++index)
            engine_.push(bodies_[index], coupling_.wrenches()[index]);
        // The soil's force on a light link is meant for its whole machine, which a few iterations would not pass on.
        engine_.pushLinks(coupling_.reactions());
        engine_.step(dt, tools...);
        return report;
    }

    const Engine& engine() const { return engine_; }
    Engine& engine() { return engine_; }

private:
    struct Remove {
        talus_body id;
        void operator()(talus_field* field) const { talus_field_remove_body(field, id); }
    };
    /// Owns a body of the field.
    using InField = std::unique_ptr<talus_field, Remove>;

    std::ptrdiff_t indexOf(AnyBody body) const {
        const auto found = std::find(bodies_.begin(), bodies_.end(), body);
        if (found == bodies_.end()) throw std::invalid_argument("the body is not attached: pass it to `attach` first");
        return found - bodies_.begin();
    }

    void checkHasNoFloor(AnyBody body, const talus_pose& pose) const {
        const auto ray = Coupling::floorRay(field_, {pose.position[0], pose.position[1], pose.position[2]});
        if (ray && engine_.hasFloorBetween(body, (*ray)[0], (*ray)[1])) {
            throw std::invalid_argument(
                "a static body lies at the soil's surface under the body, and would hold it up too: remove that floor, "
                "since the adapter makes a heightfield, or filter out its collisions with the body");
        }
    }

    void followGround(bool wakes) {
        changes_ = coupling_.changes();
        if (!options_.heightfield) return;
        const detail::HeightGrid grid(coupling_, fieldOptions_, options_.coarsening);
        for (const talus_rect& patch : coupling_.patches()) {
            grid.isNew() ? engine_.buildGround(grid) : engine_.updateGround(grid, patch);
            if (wakes) engine_.wakeIn(grid.boundsOf(patch));
        }
    }

    Field& field_;
    talus_field_options fieldOptions_ = field_.options();
    CouplingOptions options_;
    Engine engine_;
    Coupling coupling_;
    Machines machines_;
    std::vector<AnyBody> bodies_;
    std::vector<InField> inField_;
    std::vector<talus_rect> changes_;
};

}  // namespace talus

#endif
