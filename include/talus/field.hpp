// The soil. Each method is the talus_field_ call of the same name, which talus.h describes.
#ifndef TALUS_FIELD_HPP
#define TALUS_FIELD_HPP

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "shapes.hpp"
#include "surface_mesh.hpp"

namespace talus {

/// The C options, filled with their defaults.
struct FieldOptions : talus_field_options {
    FieldOptions(uint32_t columns, uint32_t rows, double cellSize) {
        check(talus_field_options_init(this, sizeof(talus_field_options)));
        width = columns;
        height = rows;
        cell_size = cellSize;
    }
};

struct BodyOptions : talus_body_options {
    BodyOptions() { check(talus_body_options_init(this, sizeof(talus_body_options))); }
};

/// Every part of the force on, for a body on a set path, or solved one step ahead for one of `kilograms`. That may be
/// from a tenth to 1.25 times the true mass.
struct ForceOptions : talus_force_options {
    explicit ForceOptions(double kilograms = 0) {
        check(talus_force_options_init(this, sizeof(talus_force_options)));
        mass = kilograms;
    }
};

/// The acceleration that each unit of wrench gives. Each side is three along the world's axes and three about them.
using Mobility = std::array<std::array<double, 6>, 6>;

/// A body's mobility, with no other forces until they are set.
struct Dynamics : talus_dynamics {
    explicit Dynamics(const Mobility& rows = {}) {
        check(talus_dynamics_init(this, sizeof(talus_dynamics)));
        for (size_t row = 0; row < 6; ++row) std::copy(rows[row].begin(), rows[row].end(), mobility + 6 * row);
    }
};

struct Format : talus_format {
    Format() { check(talus_format_init(this, sizeof(talus_format))); }
};

/// The shapes of one body, from `Field::prepareShape`. It never changes, and copies of it share one C handle.
class PreparedShape {
public:
    /// The C handle, which lasts as long as any copy of this object.
    const talus_prepared_shape* get() const { return prepared_.get(); }

private:
    friend class Field;
    explicit PreparedShape(talus_prepared_shape* prepared) : prepared_(prepared, talus_prepared_shape_destroy) {}

    std::shared_ptr<talus_prepared_shape> prepared_;
};

/// A site: terrain, the bodies on it, and their loads. It can be moved; to copy one, call `clone`.
class Field {
public:
    /// Flat ground, of `materials` if any are given.
    explicit Field(const talus_field_options& options, const std::vector<talus_material>& materials = {})
        : Field(options, nullptr, materials) {}

    /// Ground with the host's heights.
    Field(const talus_field_options& options, const talus_array& heights,
          const std::vector<talus_material>& materials = {})
        : Field(options, &heights, materials) {}

    Field(Field&&) = default;
    Field& operator=(Field&&) = default;

    static Field restore(const std::vector<uint8_t>& bytes, uint32_t instructions = TALUS_INSTRUCTIONS_WIDEST) {
        talus_field* made = nullptr;
        check(talus_field_restore(bytes.data(), bytes.size(), instructions, &made));
        return Field(made);
    }

    Field clone() const {
        talus_field* made = nullptr;
        check(talus_field_clone(get(), &made));
        return Field(made);
    }

    std::vector<uint8_t> save() const {
        return detail::listedBy<uint8_t>([&](auto... out) { return talus_field_save(get(), out...); });
    }

    /// The C handle, which stays this object's.
    talus_field* get() const { return field_.get(); }

    talus_field_options options() const {
        return detail::filledBy<talus_field_options>([&](auto out) { return talus_field_get_options(get(), out); });
    }
    talus_material material(uint32_t index) const {
        return detail::filledBy<talus_material>([&](auto out) { return talus_field_get_material(get(), index, out); });
    }
    talus_rect grid() const { return {0, 0, options().width, options().height}; }

    void markStart() { check(talus_field_mark_start(get())); }
    void reset(uint64_t seed, std::optional<double> reposeAngle = {}) {
        check(talus_field_reset(get(), seed, reposeAngle ? &*reposeAngle : nullptr));
    }

    /// Turns every window of grains back into terrain, with no soil lost. It is for a clone or a snapshot that goes on
    /// without its exchange.
    void closeWindows() { check(talus_field_close_windows(get())); }

    // The terrain.

    void readHeights(const talus_rect& rect, const talus_buffer& heights) const {
        check(talus_field_read_heights(get(), &rect, &heights));
    }
    std::vector<double> heights(const talus_rect& rect) const {
        std::vector<double> read(size_t{rect.width} * rect.height);
        readHeights(rect, buffer(read.data(), rect.width));
        return read;
    }
    std::vector<double> heights() const { return heights(grid()); }
    void readCompaction(const talus_rect& rect, const talus_buffer& compaction) const {
        check(talus_field_read_compaction(get(), &rect, &compaction));
    }
    std::vector<double> compaction(const talus_rect& rect) const {
        std::vector<double> read(size_t{rect.width} * rect.height);
        readCompaction(rect, buffer(read.data(), rect.width));
        return read;
    }
    std::vector<double> compaction() const { return compaction(grid()); }
    void writeHeights(const talus_rect& rect, const talus_array& heights, uint32_t write = TALUS_WRITE_EDIT) {
        check(talus_field_write_heights(get(), &rect, &heights, write));
    }
    /// `writeHeights` with one height. On the whole grid it costs only what is not flat, as do the other fills.
    void fillHeights(const talus_rect& rect, double height, uint32_t write = TALUS_WRITE_EDIT) {
        writeHeights(rect, {&height, 0, 0, TALUS_F64, 0}, write);
    }
    void readMaterials(const talus_rect& rect, uint8_t* bank, uint8_t* surface) const {
        check(talus_field_read_materials(get(), &rect, bank, surface));
    }
    void writeMaterials(const talus_rect& rect, const uint8_t* materials) {
        check(talus_field_write_materials(get(), &rect, materials));
    }
    void fillMaterials(const talus_rect& rect, uint32_t material) {
        check(talus_field_fill_materials(get(), &rect, material));
    }
    void writeStratum(const talus_rect& rect, uint32_t material, const talus_array& tops) {
        check(talus_field_write_stratum(get(), &rect, material, &tops));
    }
    void fillStratum(const talus_rect& rect, uint32_t material, double top) {
        writeStratum(rect, material, {&top, 0, 0, TALUS_F64, 0});
    }
    void writeBedrock(const talus_rect& rect, const talus_array& heights) {
        check(talus_field_write_bedrock(get(), &rect, &heights));
    }
    void fillBedrock(const talus_rect& rect, double height) { writeBedrock(rect, {&height, 0, 0, TALUS_F64, 0}); }
    void disturb(const talus_rect& rect) { check(talus_field_disturb(get(), &rect)); }
    int64_t pour(const Vector& point, double volume, uint32_t material = 0) {
        int64_t steps = 0;
        check(talus_field_pour(get(), point.data(), volume, material, &steps));
        return steps;
    }
    int64_t pourMoving(const Vector& point, const Vector& velocity, double volume, uint32_t material = 0) {
        int64_t steps = 0;
        check(talus_field_pour_moving(get(), point.data(), velocity.data(), volume, material, &steps));
        return steps;
    }
    std::vector<talus_parcel> parcels() const {
        return detail::listedBy<talus_parcel>([&](auto... out) { return talus_field_get_parcels(get(), out...); });
    }
    void timePhases(bool on = true) { check(talus_field_time_phases(get(), on)); }
    talus_phase_times phaseTimes() const {
        return detail::filledBy<talus_phase_times>([&](auto out) { return talus_field_get_phase_times(get(), out); });
    }
    talus_totals totals() const {
        return detail::filledBy<talus_totals>([&](auto out) { return talus_field_get_totals(get(), out); });
    }
    std::vector<int64_t> masses() const {
        return detail::listedBy<int64_t>([&](auto... out) { return talus_field_get_masses(get(), out...); });
    }
    std::vector<double> composition(const talus_rect& rect) const {
        return detail::listedBy<double>([&](auto... out) { return talus_field_get_composition(get(), &rect, out...); });
    }
    std::vector<double> composition() const { return composition(grid()); }
    talus_strata strata(uint32_t x, uint32_t y) const {
        return detail::filledBy<talus_strata>([&](auto out) { return talus_field_get_strata(get(), x, y, out); });
    }

    // The host's own layers, and the rule for one pair.

    void setLayers(uint32_t x, uint32_t y, const std::vector<talus_layer>& layers) {
        check(talus_field_set_layers(get(), x, y, layers.data(), layers.size()));
    }
    std::vector<talus_layer> layers(uint32_t x, uint32_t y) const {
        return detail::listedBy<talus_layer>([&](auto... out) { return talus_field_get_layers(get(), x, y, out...); });
    }
    uint32_t checkPair(const talus_pair& pair) const {
        uint32_t status = 0;
        check(talus_field_check_pair(get(), &pair, &status));
        return status;
    }
    uint32_t movePair(const talus_pair& pair) {
        uint32_t status = 0;
        check(talus_field_move_pair(get(), &pair, &status));
        return status;
    }

    // Bodies.

    talus_body addBody(const std::vector<talus_shape>& shapes, const talus_pose& pose,
                       const talus_body_options& options = BodyOptions()) {
        talus_body body = 0;
        check(talus_field_add_body(get(), shapes.data(), shapes.size(), &pose, &options, &body));
        return body;
    }
    /// `talus_prepared_shape_create`.
    PreparedShape prepareShape(const std::vector<talus_shape>& shapes) const {
        talus_prepared_shape* made = nullptr;
        check(talus_prepared_shape_create(get(), shapes.data(), shapes.size(), &made));
        return PreparedShape(made);
    }
    talus_body addPreparedBody(const PreparedShape& shape, const talus_pose& pose,
                               const talus_body_options& options = BodyOptions()) {
        talus_body body = 0;
        check(talus_field_add_prepared_body(get(), shape.get(), &pose, &options, &body));
        return body;
    }
    void removeBody(talus_body body) { check(talus_field_remove_body(get(), body)); }
    std::vector<talus_body> bodies() const {
        return detail::listedBy<talus_body>([&](auto... out) { return talus_field_list_bodies(get(), out...); });
    }
    talus_pose bodyPose(talus_body body) const {
        talus_pose found{};
        check(talus_field_get_body_pose(get(), body, &found));
        return found;
    }
    void setPose(talus_body body, const talus_pose& pose) { check(talus_field_set_pose(get(), body, &pose)); }
    void teleport(talus_body body, const talus_pose& pose) { check(talus_field_teleport(get(), body, &pose)); }
    talus_body_options bodyOptions(talus_body body) const {
        return detail::filledBy<talus_body_options>(
            [&](auto out) { return talus_field_get_body_options(get(), body, out); });
    }
    void setBodyOptions(talus_body body, const talus_body_options& options) {
        check(talus_field_set_body_options(get(), body, &options));
    }
    talus_load load(talus_body body) const {
        return detail::filledBy<talus_load>([&](auto out) { return talus_field_get_load(get(), body, out); });
    }
    std::vector<double> loadComposition(talus_body body) const {
        return detail::listedBy<double>(
            [&](auto... out) { return talus_field_get_load_composition(get(), body, out...); });
    }
    std::vector<talus_body_column> bodyColumns(talus_body body) const {
        return detail::listedBy<talus_body_column>(
            [&](auto... out) { return talus_field_get_body_columns(get(), body, out...); });
    }
    std::vector<std::array<Vector, 3>> bodyTriangles(talus_body body) const {
        return detail::listedBy<std::array<Vector, 3>>([&](auto corners, auto... out) {
            return talus_field_get_body_triangles(get(), body, reinterpret_cast<double*>(corners), out...);
        });
    }

    // Forces.

    talus_force_options forceOptions(talus_body body) const {
        return detail::filledBy<talus_force_options>(
            [&](auto out) { return talus_field_get_force_options(get(), body, out); });
    }
    void setForceOptions(talus_body body, const talus_force_options& options = ForceOptions()) {
        check(talus_field_set_force_options(get(), body, &options));
    }
    void setVelocity(talus_body body, const Vector& linear, const Vector& angular = {}, const Vector& belt = {}) {
        const talus_velocity velocity{
            {linear[0], linear[1], linear[2]}, {angular[0], angular[1], angular[2]}, {belt[0], belt[1], belt[2]}};
        check(talus_field_set_velocity(get(), body, &velocity));
    }
    void setDynamics(talus_body body, const talus_dynamics& dynamics) {
        check(talus_field_set_dynamics(get(), body, &dynamics));
    }
    /// `talus_field_set_dynamics` with null, which goes back to the force options' `mass` and `inertia`.
    void clearDynamics(talus_body body) { check(talus_field_set_dynamics(get(), body, nullptr)); }
    talus_forces forces(talus_body body) const {
        return detail::filledBy<talus_forces>([&](auto out) { return talus_field_get_forces(get(), body, out); });
    }

    // Time.

    talus_report step(double dt = 0) {
        return detail::filledBy<talus_report>([&](auto out) { return talus_field_step(get(), dt, out); });
    }

    /// Changes the option `threads`, which snapshots leave out.
    void setThreads(uint32_t threads) { check(talus_field_set_threads(get(), threads)); }

    /// `progress` takes a `talus_settle_progress`, or else its `iterations` and `active_cells`. It returns false to
    /// cancel, which gives a report with no equilibrium.
    template <class Progress>
    talus_report settle(Progress&& progress) {
        struct Call {
            Progress& progress;
            detail::CaughtException caught;
        } call{progress, {}};
        const auto tell = [](void* context, const talus_settle_progress* now) -> int32_t {
            Call& self = *static_cast<Call*>(context);
            bool goesOn = false;
            self.caught.run([&] {
                if constexpr (std::is_invocable_v<Progress&, uint64_t&, uint64_t&>) {
                    uint64_t iterations = now->iterations, activeCells = now->active_cells;
                    goesOn = self.progress(iterations, activeCells);
                } else {
                    goesOn = self.progress(*now);
                }
            });
            return !goesOn;
        };
        return detail::filledBy<talus_report>([&](auto out) {
            const talus_status status = talus_field_settle_watched(get(), tell, &call, out);
            call.caught.finish(TALUS_OK);
            return status == TALUS_ERROR_CANCELLED ? TALUS_OK : status;
        });
    }
    talus_report settle() {
        return settle([](uint64_t, uint64_t) { return true; });
    }

    // Queries.

    struct Samples {
        std::vector<double> heights;
        std::vector<Vector> normals;
    };
    Samples sample(const std::vector<Vector>& points, bool withLoads = false) const {
        Samples found{std::vector<double>(points.size()), std::vector<Vector>(points.size())};
        check(talus_field_sample(get(), reinterpret_cast<const double*>(points.data()), points.size(), withLoads,
                                 found.heights.data(), reinterpret_cast<double*>(found.normals.data())));
        return found;
    }
    double heightAt(const Vector& point, bool withLoads = false) const {
        double height = 0;
        check(talus_field_sample(get(), point.data(), 1, withLoads, &height, nullptr));
        return height;
    }
    std::vector<double> heightPatch(const talus_pose& robot, uint32_t columns, uint32_t rows, double spacing,
                                    bool withLoads = false) const {
        std::vector<double> patch(size_t{columns} * rows);
        check(talus_field_height_patch(get(), &robot, columns, rows, spacing, withLoads, patch.data()));
        return patch;
    }
    std::vector<talus_hit> castRays(const std::vector<talus_ray>& rays, bool withLoads = false) const {
        std::vector<talus_hit> hits(rays.size());
        check(talus_field_cast_rays(get(), rays.data(), rays.size(), withLoads, hits.data()));
        return hits;
    }

    // Surfaces to draw. Move the last frame's mesh in as `spare`, and the new one is made in its memory.

    SurfaceMesh loadMesh(talus_body body, SurfaceMesh spare = {}) const {
        return detail::meshedBy(std::move(spare),
                                [&](auto... out) { return talus_field_get_load_mesh(get(), body, out...); });
    }
    SurfaceMesh terrainMesh(const talus_rect& rect, SurfaceMesh spare = {}) const {
        return detail::meshedBy(std::move(spare),
                                [&](auto... out) { return talus_field_get_terrain_mesh(get(), &rect, out...); });
    }
    uint64_t terrainChecksum(const talus_rect& rect) const {
        uint64_t checksum = 0;
        check(talus_field_get_terrain_checksum(get(), &rect, &checksum));
        return checksum;
    }

    // The host's heightfield.

    std::vector<talus_rect> takeChanges(size_t most = 64) {
        std::vector<talus_rect> rects(most);
        check(talus_field_take_changes(get(), rects.data(), rects.size(), &most));
        rects.resize(most);
        return rects;
    }
    struct Exported : talus_export_report {
        /// The rectangles of the host's grid that were written.
        std::vector<talus_rect> written;
    };
    Exported exportHeights(std::vector<talus_rect> rects, const talus_format& format,
                           const talus_buffer& samples) const {
        const auto report = detail::filledBy<talus_export_report>([&](auto out) {
            return talus_field_export(get(), rects.data(), rects.size(), &format, &samples, rects.data(), out);
        });
        return {report, std::move(rects)};
    }
    talus_rect exportRect(talus_rect rect, const talus_format& format) const {
        check(talus_field_export_rect(get(), &rect, &format, &rect));
        return rect;
    }
    talus_export_report exportPatch(const talus_rect& patch, const talus_format& format,
                                    const talus_buffer& samples) const {
        return detail::filledBy<talus_export_report>(
            [&](auto out) { return talus_field_export_patch(get(), &patch, &format, &samples, out); });
    }

private:
    friend class Exchange;
    explicit Field(talus_field* field) : field_(field, talus_field_destroy) {}

    Field(talus_field_options options, const talus_array* heights, const std::vector<talus_material>& materials) {
        if (!materials.empty()) {
            options.materials = materials.data();
            options.material_count = materials.size();
        }
        talus_field* made = nullptr;
        check(talus_field_create(&options, heights, &made));
        field_.reset(made, talus_field_destroy);
    }

    /// It has no other owner. An exchange watches it, to learn that it has gone.
    std::shared_ptr<talus_field> field_;
};

/// Sets the poses in `moves` and steps every field, on `threads` threads or one for each core.
inline std::vector<talus_report> stepBatch(std::vector<Field>& fields, const std::vector<talus_move>& moves, double dt,
                                           uint32_t threads = 0) {
    std::vector<talus_field*> handles;
    for (const Field& field : fields) handles.push_back(field.get());
    std::vector<talus_report> reports(fields.size());
    if (!reports.empty()) reports[0].struct_size = sizeof(talus_report);
    check(talus_field_step_batch(handles.data(), handles.size(), moves.data(), moves.size(), dt, threads,
                                 reports.data()));
    return reports;
}

}  // namespace talus

#endif
