// Shapes that are prepared once, for many bodies and many fields.
#include <talus.hpp>

#include <thread>

#include "check.hpp"

namespace {

const talus::FieldOptions options(48, 48, 0.05);
const talus_pose start = talus::pose({0.6, 1.2, 0.1});
const std::vector<talus_shape> tool{talus::shape::sphere(0.2), talus::shape::box({0.05, 0.4, 0.2})};

// Forces are on, since their first use fills in a part of the shared shape.
std::vector<uint8_t> afterDigging(talus::Field& field, talus_body body) {
    field.setForceOptions(body);
    field.step(0.01);
    field.setPose(body, talus::pose({1.2, 1.2, 0.1}));
    field.step(0.01);
    return field.save();
}

std::vector<uint8_t> afterDiggingUnprepared() {
    talus::Field field(options);
    return afterDigging(field, field.addBody(tool, start));
}

}  // namespace

TEST(a_shape_outlives_its_field_and_a_body_outlives_its_shape) {
    talus::Field field(options);
    talus_body body;
    {
        const talus::PreparedShape shape = talus::Field(talus::FieldOptions(1, 1, 0.05)).prepareShape(tool);
        body = field.addPreparedBody(shape, start);
    }
    CHECK(afterDigging(field, body) == afterDiggingUnprepared());
    CHECK(field.heightAt({0.9, 1.2, 0}) < 0);
}

TEST(threads_share_one_shape) {
    const talus::PreparedShape shape = talus::Field(options).prepareShape(tool);
    std::vector<std::vector<uint8_t>> results(4);
    std::vector<std::thread> threads;
    for (auto& result : results)
        threads.emplace_back([&shape, &result] {
            talus::Field field(options);
            result = afterDigging(field, field.addPreparedBody(shape, start));
        });
    for (auto& thread : threads) thread.join();
    for (const auto& result : results) CHECK(result == afterDiggingUnprepared());
}

TEST(a_shape_is_usable_while_its_field_is_busy) {
    talus::Field maker(options), other(options);
    const talus::PreparedShape shape = maker.prepareShape(tool);
    maker.settle([&](uint64_t, uint64_t) { return other.addPreparedBody(shape, start) != 0; });
    CHECK(!other.bodies().empty());
}

TEST(a_prepared_body_takes_options) {
    talus::Field field(options);
    const talus::PreparedShape shape = field.prepareShape(tool);
    talus::BodyOptions ghost;
    ghost.displaces = 0;
    CHECK(field.bodyOptions(field.addPreparedBody(shape, start, ghost)).displaces == 0);
    talus_body body = 0;
    CHECK_OK(talus_field_add_prepared_body(field.get(), shape.get(), &start, nullptr, &body));
    CHECK(field.bodyOptions(body).displaces == 1);
}

TEST(a_field_with_another_grid_refuses_the_shape) {
    const talus::PreparedShape shape = talus::Field(options).prepareShape(tool);
    std::vector<talus::FieldOptions> unlike(3, options);
    unlike[0].cell_size = 0.1, unlike[1].height_step = 0.01, unlike[2].up = TALUS_UP_Y;
    for (const auto& other : unlike) {
        talus::Field field(other);
        CHECK_THROWS(std::invalid_argument, field.addPreparedBody(shape, start));
        CHECK(field.bodies().empty());
    }
}

TEST(bad_arguments_make_no_shape_and_no_body) {
    constexpr talus_status invalid = TALUS_ERROR_INVALID_ARGUMENT;
    talus::Field field(options);
    const talus_shape hollow = talus::shape::sphere(-1);
    talus_prepared_shape* made = nullptr;
    CHECK_REFUSED(invalid, "field", talus_prepared_shape_create(nullptr, tool.data(), 1, &made));
    CHECK_REFUSED(invalid, "shapes", talus_prepared_shape_create(field.get(), nullptr, 1, &made));
    CHECK_REFUSED(invalid, "shapes", talus_prepared_shape_create(field.get(), tool.data(), 0, &made));
    CHECK_REFUSED(invalid, "radius", talus_prepared_shape_create(field.get(), &hollow, 1, &made));
    CHECK_REFUSED(invalid, "prepared", talus_prepared_shape_create(field.get(), tool.data(), 1, nullptr));
    CHECK(!made);
    CHECK_OK(talus_prepared_shape_destroy(nullptr));

    const talus::PreparedShape shape = field.prepareShape(tool);
    const talus_pose nowhere = talus::pose({NAN, 0, 0});
    talus_body body = 0;
    CHECK_REFUSED(invalid, "prepared", talus_field_add_prepared_body(field.get(), nullptr, &start, nullptr, &body));
    CHECK_REFUSED(invalid, "pose", talus_field_add_prepared_body(field.get(), shape.get(), &nowhere, nullptr, &body));
    CHECK_REFUSED(invalid, "body", talus_field_add_prepared_body(field.get(), shape.get(), &start, nullptr, nullptr));
    CHECK(field.bodies().empty());
}
