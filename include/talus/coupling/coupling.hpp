// The step of a field together with a rigid-body engine, whichever that is.
#ifndef TALUS_COUPLING_COUPLING_HPP
#define TALUS_COUPLING_COUPLING_HPP

#include "height_grid.hpp"
#include "joints.hpp"
#include "options.hpp"
#include "shape_list.hpp"

namespace talus {

/// What `BulletSoil` and `JoltSoil` share. Use it between steps, from one thread, and destroy it before the engine's
/// world and the field. The origin of each body in the field is its centre of mass.
template <class Engine>
class Coupling {
public:
    using Body = typename Engine::Body;
    using Attached = Attachment<Body>;

    Coupling(const Coupling&) = delete;
    Coupling& operator=(const Coupling&) = delete;

    /// Adds a body that is already in the engine's world.
    talus_body attach(const Attached& given) {
        const Body body = given.body;
        engine_.checkIsInWorld(body);
        if (find(body)) throw std::invalid_argument("the body is already attached: name each body once");
        const detail::Link link = engine_.linkOf(body);
        const bool entersSoil = given.options.displaces || given.forces.bearing;
        if (entersSoil && link.isDynamic) checkHasNoFloor(body, link.pose);

        detail::ShapeList list(up_);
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
        Member member{
            body, InField(field_, field_.addBody(shapes, link.pose, given.options)), entersSoil, {}, link.pose};
        field_.setForceOptions(member.inField.id(), given.forces);
        members_.push_back(std::move(member));
        if (entersSoil) engine_.letThroughGround(body, true);
        return members_.back().inField.id();
    }

    /// Takes a body out of the field. Its load falls, and it collides with the heightfield again.
    void detach(Body body) {
        const Member& member = memberOf(body);
        if (member.entersSoil) engine_.letThroughGround(body, false);
        members_.erase(members_.begin() + (&member - members_.data()));
    }

    /// The body in the field, for `Field::forces`, `load` and the like.
    talus_body id(Body body) const { return memberOf(body).inField.id(); }

    /// Makes the body a track whose ground run moves at `velocity`, in the body's own axes, until the next call or
    /// reset.
    void setBelt(Body body, const Vector& velocity) { memberOf(body).belt = velocity; }

    /// Has the next step put the body where the engine has it, and disturb nothing on the way. A dynamic body that is
    /// moved more than a cell between steps needs no call.
    void teleport(Body body) { memberOf(body).jumps = true; }

    /// The rectangles of the field that changed in the last step or reset. The coupling calls `Field::takeChanges`, so
    /// take them from here to draw the terrain.
    const std::vector<talus_rect>& changes() const { return changes_; }

    /// Makes the terrain and the engine's bodies as they are now what `reset` returns to.
    void markStart() {
        field_.markStart();
        rebuildGround();
        engine_.save();
    }

    /// Returns the terrain and the engine's bodies to how they were when the coupling was made or last marked.
    void reset(uint64_t seed, std::optional<double> reposeAngle = {}) {
        for (const Member& member : members_) engine_.checkIsInWorld(member.body);
        engine_.checkCanRestore();
        field_.reset(seed, reposeAngle);
        changes_ = field_.takeChanges();
        rebuildGround();
        engine_.restore();
        for (Member& member : members_) {
            member.belt = {};
            member.jumps = false;
            member.leftAt = engine_.linkOf(member.body).pose;
            field_.setPose(member.inField.id(), member.leftAt);
        }
    }

protected:
    template <class... World>
    Coupling(Field& field, const std::vector<Attached>& bodies, const CouplingOptions& options, World&&... world)
        : field_(field), up_(detail::upIndexOf(field.options())), engine_(options, std::forward<World>(world)...) {
        checkGravity();
        if (!(options.friction >= 0 && std::isfinite(options.friction))) {
            throw std::invalid_argument("the option `friction` must be finite and at least 0");
        }
        if (options.heightfield) grid_.emplace(field, options.coarsening);
        for (size_t index = 0; index < bodies.size(); ++index) {
            try {
                attach(bodies[index]);
            } catch (const std::invalid_argument& why) {
                throw std::invalid_argument("in bodies[" + std::to_string(index) + "], " + why.what());
            }
        }
        markStart();
    }
    ~Coupling() = default;

    /// Steps the soil, and then the engine with the soil's wrenches added to the host's own.
    template <class... Tools>
    talus_report stepBoth(double dt, Tools&... tools) {
        if (!(dt > 0 && std::isfinite(dt)))
            throw std::invalid_argument("dt must be a finite number of seconds above 0");
        for (const Member& member : members_) engine_.checkIsInWorld(member.body);
        for (Member& member : members_) tellMotion(member);
        tellDynamics(dt);
        const talus_report report = field_.step(dt);
        followGround();
        for (const Member& member : members_) {
            if (member.isDynamic) engine_.push(member.body, field_.forces(member.inField.id()).total);
        }
        engine_.step(dt, tools...);
        for (Member& member : members_) member.leftAt = engine_.poseOf(member.body);
        return report;
    }

    const Engine& engine() const { return engine_; }

private:
    /// A field's gravity may differ from the engine's by this share, which lets Bullet's default of 10 m/s² pass.
    static constexpr double GRAVITY_TOLERANCE = 0.05;
    /// The engine's gravity may lean until its downward share is this, or 45°, since hosts so imitate a slope.
    static constexpr double LEAST_DOWNWARD_SHARE = 0.7;
    /// A static surface within these metres of the soil's takes the weight that the soil should bear.
    static constexpr double FLOOR_GAP = 0.02;

    /// Owns a body of the field.
    class InField {
    public:
        InField(const Field& field, talus_body id) : owner_(field.get(), Remove{id}) {}
        talus_body id() const { return owner_.get_deleter().id; }

    private:
        struct Remove {
            talus_body id;
            void operator()(talus_field* field) const { talus_field_remove_body(field, id); }
        };
        std::unique_ptr<talus_field, Remove> owner_;
    };

    struct Member {
        Body body;
        InField inField;
        bool entersSoil;
        Vector belt;
        /// By the engine's last step.
        talus_pose leftAt;
        bool jumps = false, isDynamic = false;
    };

    const Member* find(Body body) const {
        const auto found = std::find_if(members_.begin(), members_.end(), [&](auto& it) { return it.body == body; });
        return found == members_.end() ? nullptr : &*found;
    }
    const Member& memberOf(Body body) const {
        if (const Member* member = find(body)) return *member;
        throw std::invalid_argument("the body is not attached: pass it to `attach` first");
    }
    Member& memberOf(Body body) { return members_[size_t(&std::as_const(*this).memberOf(body) - members_.data())]; }

    static double length(const Vector& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

    void checkGravity() const {
        const Vector gravity = engine_.gravity();
        const double strength = length(gravity), ofField = field_.options().gravity;
        // A host with no gravity applies weights itself.
        if (strength == 0) return;
        if (-gravity[up_] < LEAST_DOWNWARD_SHARE * strength) {
            throw std::invalid_argument(std::string("the field has ") + "xyz"[up_] +
                                        " up, and the engine's gravity does not point down it: set the field's option "
                                        "`up` to TALUS_UP_Y or TALUS_UP_Z to match, or change the engine's gravity");
        }
        if (std::fabs(strength - ofField) > GRAVITY_TOLERANCE * strength) {
            throw std::invalid_argument("the engine's gravity is " + std::to_string(strength) + " and the field's is " +
                                        std::to_string(ofField) + ": set the field's option `gravity` to match");
        }
    }

    void checkHasNoFloor(Body body, const talus_pose& pose) const {
        Vector above{pose.position[0], pose.position[1], pose.position[2]}, below = above;
        const double surface = field_.heightAt(above);
        above[up_] = surface + FLOOR_GAP, below[up_] = surface - FLOOR_GAP;
        if (std::isfinite(surface) && engine_.hasFloorBetween(body, above, below)) {
            throw std::invalid_argument(
                "a static body lies at the soil's surface under the body, and would hold it up too: remove that floor, "
                "since the coupling makes a heightfield, or filter out its collisions with the body");
        }
    }

    void tellMotion(Member& member) {
        const detail::Link link = engine_.linkOf(member.body);
        const talus_body id = member.inField.id();
        Vector moved;
        for (int axis = 0; axis < 3; ++axis) moved[axis] = link.pose.position[axis] - member.leftAt.position[axis];
        const bool jumps = member.jumps || (link.isDynamic && length(moved) > cellSize_);
        jumps ? field_.teleport(id, link.pose) : field_.setPose(id, link.pose);
        if (member.isDynamic && !link.isDynamic) field_.clearDynamics(id);
        member.jumps = false, member.isDynamic = link.isDynamic;
        // A host that places a body need not set its velocity, and the field then takes the change of pose.
        if (!link.isDynamic && member.belt == Vector{}) return;
        const detail::Six& v = link.velocity;
        field_.setVelocity(id, {v[0], v[1], v[2]}, {v[3], v[4], v[5]}, engine_.toWorld(member.body, member.belt));
    }

    void tellDynamics(double dt) {
        std::vector<const Member*> waiting;
        for (const Member& member : members_) {
            if (!member.isDynamic) continue;
            const talus_force_options feels = field_.forceOptions(member.inField.id());
            if (feels.cutting || feels.bearing || feels.traction) waiting.push_back(&member);
        }
        if (waiting.empty()) return;
        const detail::JointGraph<Engine> graph(engine_);
        for (auto first = waiting.begin(); first != waiting.end();) {
            const auto joined = graph.joinedTo((*first)->body, dt);
            const auto end =
                std::stable_partition(first, waiting.end(), [&](auto it) { return joined.linkOf.count(it->body); });
            std::vector<size_t> links;
            for (auto it = first; it != end; ++it) links.push_back(joined.linkOf.at((*it)->body));
            for (const Dynamics& dynamics : joined.mechanism.dynamicsOf(links)) {
                field_.setDynamics((*first++)->inField.id(), dynamics);
            }
        }
    }

    void followGround() {
        changes_ = field_.takeChanges();
        if (!grid_) return;
        for (const talus_rect& change : changes_) {
            const auto [changed, fitsRange] = grid_->read(change);
            if (!fitsRange) {
                rebuildGround();
                return engine_.wakeIn(grid_->boundsOf(grid_->whole()));
            }
            if (changed.width == 0) continue;
            engine_.updateGround(*grid_, changed);
            engine_.wakeIn(grid_->boundsOf(changed));
        }
    }

    void rebuildGround() {
        if (!grid_) return;
        grid_->readAll();
        engine_.buildGround(*grid_);
    }

    Field& field_;
    int up_;
    double cellSize_ = field_.options().cell_size;
    Engine engine_;
    std::optional<detail::HeightGrid> grid_;
    std::vector<Member> members_;
    std::vector<talus_rect> changes_;
};

}  // namespace talus

#endif
