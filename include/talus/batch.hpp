// Many bodies or many fields in one call. Each function is the C call that it names, which talus.h describes.
#ifndef TALUS_BATCH_HPP
#define TALUS_BATCH_HPP

#include <functional>
#include <string>

#include "field.hpp"

namespace talus {

/// What a host says of its bodies before a step. Each list has a row for every body, or is empty.
struct BodyInputs {
    std::vector<talus_pose> poses;
    std::vector<talus_velocity> velocities;
    std::vector<talus_dynamics> dynamics;
};

/// A row for each body. Move the last step's in as `spare`, and the new ones are made in its memory.
struct Readings {
    std::vector<talus_forces> forces;
    std::vector<talus_load> loads;
    /// The height patches of a batch, one after another.
    std::vector<double> heights;
};

/// Motors that hold the body still until they are set.
struct Drive : talus_drive {
    Drive() { check(talus_drive_init(this, sizeof(talus_drive))); }
};

/// What is new in an episode. With no seed the field keeps its own, and a list that is empty stays as it is.
struct Episode {
    std::optional<uint64_t> seed = {};
    std::vector<double> heights = {};
    std::vector<talus_material> materials = {};
    std::vector<uint8_t> materialMap = {};
};

namespace detail {

/// The start of a list of `count` rows, or null if it is empty. The library cannot see its length.
template <class List>
auto rowsOf(const char* name, List& list, size_t count) {
    if (!list.empty() && list.size() != count) {
        throw std::invalid_argument("the length of " + std::string(name) + " is " + std::to_string(list.size()) +
                                    ": it must be " + std::to_string(count));
    }
    return list.empty() ? nullptr : list.data();
}

template <class Struct>
Struct* sizedRows(std::vector<Struct>& rows, size_t count) {
    rows.resize(count);
    if (count > 0) rows[0].struct_size = sizeof(Struct);
    return rows.data();
}

inline uint64_t seedOf(talus_field* field) {
    return filledBy<talus_field_options>([&](auto out) { return talus_field_get_options(field, out); }).seed;
}

inline talus_episode episodeOf(const Episode& given, talus_field* field) {
    talus_episode episode;
    check(talus_episode_init(&episode, sizeof episode));
    episode.seed = given.seed ? *given.seed : seedOf(field);
    episode.heights = given.heights.data(), episode.height_count = given.heights.size();
    episode.materials = given.materials.data(), episode.material_count = given.materials.size();
    episode.material_map = given.materialMap.data(), episode.material_map_count = given.materialMap.size();
    return episode;
}

}  // namespace detail

/// `talus_field_set_bodies`.
inline void setBodies(Field& field, const std::vector<talus_body>& bodies, const BodyInputs& inputs) {
    const size_t count = bodies.size();
    check(talus_field_set_bodies(field.get(), bodies.data(), count, detail::rowsOf("poses", inputs.poses, count),
                                 detail::rowsOf("velocities", inputs.velocities, count),
                                 detail::rowsOf("dynamics", inputs.dynamics, count)));
}

/// `talus_field_read_bodies`.
inline Readings readBodies(const Field& field, const std::vector<talus_body>& bodies, Readings spare = {}) {
    const size_t count = bodies.size();
    spare.heights.clear();
    check(talus_field_read_bodies(field.get(), bodies.data(), count, detail::sizedRows(spare.forces, count),
                                  detail::sizedRows(spare.loads, count)));
    return spare;
}

/// `talus_field_reset_to`.
inline void resetTo(Field& field, const Episode& episode) {
    const talus_episode given = detail::episodeOf(episode, field.get());
    check(talus_field_reset_to(field.get(), &given));
}

/// Fields, which must outlive it, with the bodies that rows stand for and the threads that do the work. Each method is
/// the talus_batch_ call of the same name.
class Batch {
public:
    /// Calls `task` once on each thread that it can spare, up to `jobs`, and returns or throws once they have returned.
    using Lend = std::function<void(const std::function<void()>& task, size_t jobs)>;

    /// On `threads` threads of its own, which last as long as it does, or one for each core.
    Batch(std::vector<Field>& fields, std::vector<talus_batch_body> bodies, uint32_t threads = 0)
        : Batch(fields, std::move(bodies), Lend()) {
        talus_threads* made = nullptr;
        check(talus_threads_create(threads, &made));
        threads_.reset(made, talus_threads_destroy);
    }

    /// On the host's threads.
    Batch(std::vector<Field>& fields, std::vector<talus_batch_body> bodies, Lend lend)
        : bodies_(std::move(bodies)), lend_(std::move(lend)) {
        for (const Field& field : fields) fields_.push_back(field.get());
    }

    std::vector<talus_report> step(double dt, const BodyInputs& inputs = {}) {
        std::vector<talus_report> reports;
        call(talus_batch_step, rows("poses", inputs.poses), rows("velocities", inputs.velocities),
             rows("dynamics", inputs.dynamics), dt, detail::sizedRows(reports, fields_.size()));
        return reports;
    }

    void drive(const std::vector<talus_drive>& drives, std::vector<talus_pose>& poses,
               std::vector<talus_velocity>& velocities, double dt, uint32_t steps = 1) {
        call(talus_batch_drive, rows("drives", drives), rows("poses", poses), rows("velocities", velocities), dt,
             steps);
    }

    Readings read(const talus_patch& patch = {0, 0, 1, 0, 0}, Readings spare = {}) const {
        const size_t count = bodies_.size();
        spare.heights.resize(count * patch.columns * patch.rows);
        call(talus_batch_read, detail::sizedRows(spare.forces, count), detail::sizedRows(spare.loads, count), &patch,
             spare.heights.data());
        return spare;
    }

    /// `episodes` has an item for each field, and those with none are left alone.
    void reset(const std::vector<std::optional<Episode>>& episodes, const std::vector<talus_pose>& poses = {}) {
        std::vector<uint8_t> mask;
        std::vector<talus_episode> given;
        detail::rowsOf("episodes", episodes, fields_.size());
        const Episode unused{0};
        for (size_t index = 0; index < episodes.size(); ++index) {
            mask.push_back(episodes[index].has_value());
            given.push_back(detail::episodeOf(episodes[index] ? *episodes[index] : unused, fields_[index]));
        }
        call(talus_batch_reset, mask.data(), given.empty() ? nullptr : given.data(), rows("poses", poses));
    }

private:
    template <class List>
    auto rows(const char* name, List& list) const -> decltype(list.data()) {
        return detail::rowsOf(name, list, bodies_.size());
    }

    template <class Call, class... Arguments>
    void call(Call function, Arguments... arguments) const {
        struct Loan {
            const Lend& lend;
            detail::CaughtException caught;
        } loan{lend_, {}};
        talus_batch batch;
        check(talus_batch_init(&batch, sizeof batch));
        batch.fields = fields_.data(), batch.field_count = fields_.size();
        batch.bodies = bodies_.data(), batch.body_count = bodies_.size();
        batch.threads = threads_.get(), batch.context = &loan;
        if (lend_) {
            batch.lend = [](void* context, talus_task task, void* taskContext, size_t jobs) {
                Loan& open = *static_cast<Loan*>(context);
                return open.caught.run([&] { open.lend([=] { task(taskContext); }, jobs); });
            };
        }
        loan.caught.finish(function(&batch, arguments...));
    }

    std::vector<talus_field*> fields_;
    std::vector<talus_batch_body> bodies_;
    std::shared_ptr<talus_threads> threads_;
    Lend lend_;
};

}  // namespace talus

#endif
