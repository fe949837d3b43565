// Soil for MuJoCo. Each method is the talus_mujoco_ call of the same name, which talus.h describes.
#ifndef TALUS_MUJOCO_SOIL_HPP
#define TALUS_MUJOCO_SOIL_HPP

#include <memory>
#include <optional>
#include <string>

#include "adapter/options.hpp"
#include "coupling.hpp"
#include "mujoco/symbols.hpp"

namespace talus {

struct MujocoOptions {
    /// Whether to take the contact off a floor at the soil's surface, which is otherwise refused.
    bool replaceFloor = false;
    /// The heightfield geoms that follow the terrain. By default they are all that overlap it.
    std::optional<std::vector<int32_t>> heightfields;
};

/// Couples bodies of a MuJoCo model, by their ids, to a field. Destroy it before the model, the data and the field.
class MujocoSoil {
public:
    using Body = int;
    using Attached = Attachment<int>;

    /// MuJoCo's state and the soil's at one moment.
    struct State {
        Field field;
        std::vector<uint8_t> engine;
    };

    /// With no `bodies` it takes all that can move.
    MujocoSoil(mjModel* model, mjData* data, Field& field, const std::optional<std::vector<Attached>>& bodies = {},
               const MujocoOptions& options = {})
        : MujocoSoil(model, data, field, options.replaceFloor) {
        Coupling::checkGravity(field, {model->opt.gravity[0], model->opt.gravity[1], model->opt.gravity[2]});
        // An empty list must not come as null.
        std::vector<int32_t> geoms = options.heightfields.value_or(std::vector<int32_t>());
        geoms.push_back(0);
        check(talus_mujoco_follow(get(), field.get(), options.heightfields ? geoms.data() : nullptr, geoms.size() - 1));
        const auto movable = detail::listedBy<int32_t>([&](auto... out) { return talus_mujoco_list_movable(get(), out...); });
        attachAll(bodies.value_or(std::vector<Attached>(movable.begin(), movable.end())));
        markStart();
    }
    /// For a braced list of bodies, which may be empty.
    MujocoSoil(mjModel* model, mjData* data, Field& field, std::initializer_list<Attached> bodies,
               const MujocoOptions& options = {})
        : MujocoSoil(model, data, field, std::optional(std::vector<Attached>(bodies)), options) {}

    MujocoSoil(const MujocoSoil&) = delete;
    MujocoSoil& operator=(const MujocoSoil&) = delete;
    /// It takes its bodies out of the field.
    ~MujocoSoil() {
        for (int body = 1; body < bodyCount_; ++body) {
            if (talus_body id = 0; talus_mujoco_get_body(get(), body, &id) == TALUS_OK) talus_field_remove_body(field_.get(), id);
        }
    }

    /// The C handle, which stays this object's. A `talus_mujoco_batch` takes many.
    talus_mujoco* get() const { return handle_.get(); }

    talus_body attach(const Attached& body) { return attachAll({body}), id(body.body); }
    void detach(int body) { check(talus_mujoco_detach(get(), field_.get(), body)); }
    /// The body in the field, whose origin is its centre of mass.
    talus_body id(int body) const {
        talus_body found = 0;
        check(talus_mujoco_get_body(get(), body, &found));
        return found;
    }
    /// A line for each thing that will run, but likely not as you mean it to.
    std::string warnings() const {
        const auto text = detail::listedBy<char>([&](auto... out) { return talus_mujoco_get_warnings(get(), field_.get(), out...); });
        return {text.begin(), text.end()};
    }

    /// Call these in place of `mj_step`, `mj_step1`, `mj_step2` and `mj_forward`.
    void step(uint32_t count = 1) { check(talus_mujoco_step(get(), field_.get(), count)); }
    void step1() { check(talus_mujoco_step1(get(), field_.get())); }
    void step2() { check(talus_mujoco_step2(get(), field_.get())); }
    void forward() { check(talus_mujoco_forward(get(), field_.get())); }

    void setBelt(int body, const Vector& velocity) { check(talus_mujoco_set_belt(get(), field_.get(), body, velocity.data())); }
    void teleport(int body) { check(talus_mujoco_teleport(get(), field_.get(), body)); }

    void markStart() { check(talus_mujoco_mark_start(get(), field_.get())); }
    /// Returns the soil and MuJoCo's state to how they were when the adapter was made or last marked.
    void reset(uint64_t seed, std::optional<double> reposeAngle = {}) {
        check(talus_mujoco_reset(get(), field_.get(), seed, reposeAngle ? &*reposeAngle : nullptr, 1));
    }

    State save() const {
        return {field_.clone(), detail::listedBy<uint8_t>([&](auto... out) { return talus_mujoco_save(get(), out...); })};
    }
    void restore(const State& state) {
        check(talus_mujoco_restore(get(), field_.get(), state.field.get(), state.engine.data(), state.engine.size()));
    }

private:
    struct Destroy {
        void operator()(talus_mujoco* coupling) const { talus_mujoco_destroy(coupling); }
    };

    MujocoSoil(mjModel* model, mjData* data, Field& field, bool replacesFloor)
        : field_(field), bodyCount_(model ? int(model->nbody) : 0), replacesFloor_(replacesFloor) {
        const auto& symbols = detail::mujoco::symbols();
        talus_mujoco* made = nullptr;
        check(talus_mujoco_create(symbols.data(), symbols.size(), model, data, &made));
        handle_.reset(made);
    }

    void attachAll(const std::vector<Attached>& bodies) {
        std::vector<talus_mujoco_body> rows;
        for (const Attached& given : bodies) {
            const uint32_t onlyCarries = !given.options.displaces && !given.forces.bearing;
            rows.push_back({sizeof(talus_mujoco_body), given.body, onlyCarries, 0, given.shapes.data(), given.shapes.size()});
        }
        check(talus_mujoco_attach(get(), field_.get(), rows.data(), rows.size(), replacesFloor_));
        for (Attached given : bodies) {
            const talus_body body = id(given.body);
            if (std::isnan(given.forces.tool_friction)) given.forces.tool_friction = field_.forceOptions(body).tool_friction;
            // A round wheel or foot carries no soil.
            given.options.carries &= field_.bodyOptions(body).carries;
            field_.setBodyOptions(body, given.options);
            field_.setForceOptions(body, given.forces);
        }
    }

    Field& field_;
    int bodyCount_;
    bool replacesFloor_;
    std::unique_ptr<talus_mujoco, Destroy> handle_;
};

}  // namespace talus

#endif
