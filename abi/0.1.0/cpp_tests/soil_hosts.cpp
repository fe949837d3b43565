// What a host asks of a field each step.
#include <talus.hpp>

#include "check.hpp"

namespace {

// The plane z = 0.2 x + 0.1 y over 8 by 6 m, far from the world's origin.
const double east = 500000, north = 4000000;

talus::Field slope() {
    talus::FieldOptions options(81, 61, 0.1);
    options.origin_x = east;
    options.origin_y = north;
    std::vector<double> heights;
    for (int y = 0; y < 61; ++y)
        for (int x = 0; x < 81; ++x) heights.push_back(0.02 * x + 0.01 * y);
    return talus::Field(options, talus::array(heights.data(), 81));
}

// Drags a bucket, curls it and lifts it, in a host whose axes `place` gives.
template <class Place>
talus_body dig(talus::Field& field, Place place, double turnSign) {
    const auto at = [&](double x, double z, double pitch) {
        const talus::Vector axis = place(0, turnSign * std::sin(pitch / 2), 0);
        return talus::pose(place(x, 1.6, z), {std::cos(pitch / 2), axis[0], axis[1], axis[2]});
    };
    const talus_shape shape = talus::shape::bucket(place(0, 0, 0), place(0, 0, -0.5), place(0.7, 0, -0.5), 0.5);
    const talus_body bucket = field.addBody({shape}, at(0.5, 0.9, 0.4));
    for (const talus_pose& pose : {at(0.5, 0.9, 0.4), at(1, 0.3, 0), at(2, 0.3, 0), at(2.1, 1.5, -0.6)}) {
        field.setPose(bucket, pose);
        field.step();
    }
    field.settle();
    return bucket;
}

talus::Vector zUp(double x, double y, double z) { return {x, y, z}; }
talus::Vector yUp(double x, double y, double z) { return {x, z, y}; }

}  // namespace

TEST(heights_and_normals_at_points) {
    const auto found = slope().sample({{east + 1.234, north + 2.345, 9}, {east + 8, north + 6, 0}, {east - 0.1, north, 0}});
    CHECK_NEAR(found.heights[0], 0.2 * 1.234 + 0.1 * 2.345, 1e-9);
    CHECK_NEAR(found.normals[0][0], -0.2 / std::sqrt(1.05), 1e-9);
    CHECK_NEAR(found.normals[0][2], 1 / std::sqrt(1.05), 1e-9);
    CHECK_NEAR(found.heights[1], 2.2, 1e-9);
    CHECK(std::isnan(found.heights[2]));
}

TEST(a_patch_turns_with_the_robot) {
    const double half = std::sqrt(0.5);
    const auto patch = slope().heightPatch(talus::pose({east + 4, north + 3, 2}, {half, 0, 0, half}), 3, 2, 0.5);
    // Facing +y, the first sample is 0.5 m behind and 0.25 m to the right.
    CHECK_NEAR(patch[0], 0.2 * 4.25 + 0.1 * 2.5 - 2, 1e-9);
    CHECK_NEAR(patch[5], 0.2 * 3.75 + 0.1 * 3.5 - 2, 1e-9);
}

TEST(rays_meet_the_terrain) {
    const auto hits = slope().castRays({{{east + 1, north + 1, 5}, {0, 0, -2}, INFINITY},
                                        {{east - 3, north + 2, 1}, {1, 0, 0}, 100},
                                        {{east - 3, north + 2, 1}, {1, 0, 0}, 6},
                                        {{east + 1, north + 1, 5}, {0.1, 0.3, 1}, INFINITY},
                                        {{east + 7, north + 5, 4}, {-1, -1, -1}, INFINITY},
                                        {{east + 1, north + 1, -1}, {1, 0, 0}, 1}});
    CHECK_NEAR(hits[0].distance, 4.7, 1e-9);
    CHECK_NEAR(hits[0].normal[1], -0.1 / std::sqrt(1.05), 1e-9);
    CHECK_NEAR(hits[1].distance, 7, 1e-9);
    CHECK(std::isinf(hits[2].distance) && std::isinf(hits[3].distance));
    CHECK_NEAR(hits[4].distance, 3 * std::sqrt(3), 1e-9);
    CHECK(hits[5].distance == 0);
}

TEST(queries_see_a_load_only_when_asked) {
    talus::Field field(talus::FieldOptions(81, 65, 0.05));
    const talus_load load = field.load(dig(field, zUp, 1));
    const talus::Vector centre{load.center[0], load.center[1], load.center[2]};
    CHECK(load.volume > 0.05 && std::fabs(load.mass - 1600 * load.volume) < 1e-6);
    const double top = field.heightAt(centre, true);
    CHECK(top > centre[2] && top < centre[2] + 0.5 && field.heightAt(centre) < 0.3);
    const talus_ray down{{centre[0], centre[1], 5}, {0, 0, -1}, 9}, under{{centre[0], 0, 0.7}, {0, 1, 0}, 9};
    const talus_ray across{{centre[0], 0, centre[2]}, {0, 1, 0}, 9};
    const auto hits = field.castRays({down, under, across}, true);
    CHECK_NEAR(hits[0].distance, 5 - top, 0.04);
    CHECK(std::isinf(hits[1].distance) && field.castRays({down})[0].distance > 4.7);
    CHECK_NEAR(hits[2].distance, 1.375, 0.03);
    CHECK(hits[2].normal[1] < -0.99);
}

TEST(a_y_up_host_gets_the_same_dig_in_its_own_axes) {
    talus::FieldOptions options(81, 65, 0.05);
    talus::Field upright(options);
    options.up = TALUS_UP_Y;
    talus::Field turned(options);
    // Swapping two axes is a mirror, which reverses a turn.
    const talus_load expected = upright.load(dig(upright, zUp, 1)), found = turned.load(dig(turned, yUp, -1));
    CHECK(upright.heights() == turned.heights() && found.steps == expected.steps && found.steps > 0);
    CHECK(found.center[1] == expected.center[2] && found.center[2] == expected.center[1]);
    CHECK(turned.heightAt({1.5, 0, 1.6}) == upright.heightAt({1.5, 1.6, 0}) && turned.heightAt({1.5, 0, 1.6}) < -0.1);
    CHECK(turned.sample({{0.1, 0, 0.1}}).normals[0][1] == 1);
}

TEST(exported_changes_keep_a_hosts_heightfield_exact) {
    for (uint32_t coarsening : {1, 2, 3}) {
        talus::Field field(talus::FieldOptions(81, 65, 0.05));
        talus::Format format;
        format.offset = -1, format.scale = 2, format.block = 4, format.coarsening = coarsening;
        const uint32_t width = 80 / coarsening + 1, rows = 64 / coarsening + 1;
        std::vector<float> kept(width * rows, 0.5f), fresh(kept.size());
        // The host keeps its last row first.
        const auto flipped = [&](std::vector<float>& values) { return talus::buffer(&values[width * (rows - 1)], -ptrdiff_t{width}); };
        for (int episode = 0; episode < 2; ++episode) {
            episode == 0 ? void(dig(field, zUp, 1)) : field.reset(1);
            const auto exported = field.exportHeights(field.takeChanges(episode + 2), format, flipped(kept));
            for (const talus_rect& rect : exported.written)
                CHECK(rect.x % 4 == 0 && rect.y % 4 == 0 && (rect.width % 4 == 0 || rect.x + rect.width == width));
            field.exportHeights({field.grid()}, format, flipped(fresh));
            CHECK(kept == fresh && exported.clamped == 0 && field.takeChanges().empty());
            CHECK((exported.lowest < -0.1) == (episode == 0));
            CHECK_NEAR(kept[width * (rows - 1 - 30 / coarsening) + 30 / coarsening], (field.heightAt({1.5, 1.5, 0}) + 1) / 2, 0.02);
        }
    }
}

TEST(a_height_outside_the_hosts_range_is_clamped_and_reported) {
    const double heights[] = {-3, 0.25, NAN, 7};
    talus::Field field(talus::FieldOptions(4, 1, 1), talus::array(heights, 4));
    talus::Format format;
    format.lowest = 0, format.highest = 1, format.no_data = -1;
    std::vector<double> values(4);
    const auto exported = field.exportHeights(field.takeChanges(), format, talus::buffer(values.data(), 4));
    CHECK(values == std::vector<double>({0, 0.25, -1, 1}));
    CHECK(exported.clamped == 2 && exported.lowest == -3 && exported.highest == 7);
}

TEST(a_reset_restores_the_start_with_a_new_repose_angle) {
    talus::Field field = slope();
    const std::vector<double> start = field.heights();
    field.pour({east + 4, north + 3, 0}, 1);
    field.settle();
    field.reset(3);
    field.settle();
    CHECK(field.heights() == start);
    field.reset(4, 0.1);
    field.settle();
    CHECK(field.heights() != start && field.options().seed == 4 && field.material(0).repose_angle == 0.1);
}

TEST(a_batch_gives_the_bits_of_one_thread) {
    std::vector<std::vector<uint8_t>> results[2];
    for (uint32_t threads : {1, 3}) {
        std::vector<talus::Field> fields;
        std::vector<talus_move> moves;
        for (uint64_t index = 0; index < 8; ++index) {
            talus::FieldOptions options(40, 40, 0.05);
            options.seed = index;
            const talus_body ball = fields.emplace_back(options).addBody({talus::shape::sphere(0.2)}, talus::pose({0, 1, 0}));
            moves.push_back({index, ball, talus::pose({0.1 * double(index + 1), 1, 0})});
        }
        talus::stepBatch(fields, {}, 0.01, threads);
        CHECK(talus::stepBatch(fields, moves, 0.01, threads)[7].substeps == 16);
        for (const talus::Field& field : fields) results[threads / 2].push_back(field.save());
    }
    CHECK(results[0] == results[1] && talus::Field::restore(results[0][3]).save() == results[0][3]);
}
