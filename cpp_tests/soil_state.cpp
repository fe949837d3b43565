// Reads a field's state back, fills it with one value, and clones it.
#include <talus.hpp>

#include "check.hpp"

namespace {

constexpr talus_status invalid = TALUS_ERROR_INVALID_ARGUMENT;

talus::Field loamAndGravel() {
    talus::FieldOptions options(70, 40, 0.05);
    options.bank = 1;
    return talus::Field(options, {talus::material(TALUS_PRESET_LOAM), talus::material(TALUS_PRESET_GRAVEL)});
}

}  // namespace

TEST(a_pose_is_that_of_the_last_step_once_there_has_been_one) {
    for (const uint32_t up : {TALUS_UP_Z, TALUS_UP_Y}) {
        talus::FieldOptions options(32, 32, 0.1);
        options.up = up, options.origin_x = 100;
        talus::Field field(options);
        const talus_body body = field.addBody({talus::shape::sphere(0.2)}, talus::pose({101, 2, 3}));
        const auto isAt = [&](const talus_pose& expected) {
            const talus_pose found = field.bodyPose(body);
            const talus_quaternion a = found.rotation, b = expected.rotation;
            double error = std::fabs(a.w - b.w) + std::fabs(a.x - b.x) + std::fabs(a.y - b.y) + std::fabs(a.z - b.z);
            for (int axis = 0; axis < 3; ++axis) error += std::fabs(found.position[axis] - expected.position[axis]);
            return error < 1e-12;
        };
        const talus_pose first = talus::pose({101.5, 1, 2}, {0.7, 0.1, -0.5, 0.5}), second = talus::pose({102, 2, 1});
        field.setPose(body, first);
        CHECK(isAt(first));
        field.step();
        field.setPose(body, second);
        CHECK(isAt(first));
        field.reset(0);
        CHECK(isAt(second));

        CHECK_REFUSED(invalid, "pose", talus_field_get_body_pose(field.get(), body, nullptr));
        field.removeBody(body);
        talus_pose unset;
        CHECK(talus_field_get_body_pose(field.get(), body, &unset) == TALUS_ERROR_STALE_BODY);
    }
}

TEST(a_clone_is_independent_and_continues_bit_for_bit) {
    talus::Field field = loamAndGravel();
    const talus_body body = field.addBody({talus::shape::box({0.3, 0.3, 0.05})}, talus::pose({1, 1, 0.5}));
    field.pour({1, 1, 2}, 0.05, 1);
    field.step();
    const std::vector<uint8_t> before = field.save();
    talus::Field clone = field.clone();
    const auto carryOn = [&](talus::Field& it) {
        it.setPose(body, talus::pose({2, 1, 0}));
        it.settle();
        return it.save();
    };
    const std::vector<uint8_t> after = carryOn(clone);
    CHECK(after != before && field.save() == before);
    CHECK(carryOn(field) == after);
}

TEST(a_clone_has_the_changes_that_were_waiting) {
    talus::Field field = loamAndGravel();
    field.fillHeights({1, 1, 2, 2}, -0.1);
    field.takeChanges();
    field.fillHeights({66, 35, 3, 2}, -0.1);
    const std::vector<talus_rect> changes = field.clone().takeChanges();
    CHECK(changes.size() == 1 && changes[0].x == 66 && changes[0].width == 3);
    CHECK(field.takeChanges().size() == 1);
}

TEST(a_clone_needs_a_field_and_a_place) {
    talus_field* clone = nullptr;
    CHECK_REFUSED(invalid, "field", talus_field_clone(nullptr, &clone));
    CHECK_REFUSED(invalid, "clone", talus_field_clone(loamAndGravel().get(), nullptr));
    CHECK(!clone);
}

TEST(materials_are_read_as_strata_gives_them) {
    talus::Field field = loamAndGravel();
    field.fillMaterials({30, 5, 4, 3}, 1);
    field.pour({1.45, 0.3, 1}, 0.001, 1);
    const talus_rect rect{28, 4, 7, 5};
    std::vector<uint8_t> bank(35, 9), loose(35, 9), alone(35, 9), all(70 * 40, 9);
    field.readMaterials(rect, bank.data(), loose.data());
    for (uint32_t k = 0; k < 35; ++k) {
        const talus_strata strata = field.strata(rect.x + k % 7, rect.y + k / 7);
        const uint32_t uppermost = strata.height > strata.floor ? strata.loose_material : strata.bank_material;
        CHECK(bank[k] == strata.bank_material && loose[k] == uppermost);
    }
    CHECK(bank != loose);
    field.readMaterials(rect, alone.data(), nullptr);
    CHECK(alone == bank);
    field.readMaterials(rect, nullptr, alone.data());
    CHECK(alone == loose);
    CHECK_OK(talus_field_read_materials(field.get(), nullptr, all.data(), nullptr));
    CHECK(std::count(all.begin(), all.end(), 1) == 12 && all.back() == 0);
    CHECK_THROWS(std::invalid_argument, field.readMaterials({69, 0, 2, 1}, nullptr, nullptr));
}

TEST(one_value_does_what_an_array_of_it_does) {
    for (const talus_rect rect : {talus_rect{0, 0, 70, 40}, talus_rect{20, 10, 30, 25}}) {
        talus::Field filled = loamAndGravel(), written = loamAndGravel();
        const std::vector<double> heights(70 * 40, 0.25), bedrock(70 * 40, -0.5);
        filled.fillHeights(rect, 0.25, TALUS_WRITE_SURVEY);
        written.writeHeights(rect, talus::array(heights.data(), 70), TALUS_WRITE_SURVEY);
        filled.fillBedrock(rect, -0.5);
        written.writeBedrock(rect, talus::array(bedrock.data(), 70));
        filled.fillMaterials(rect, 1);
        written.writeMaterials(rect, std::vector<uint8_t>(70 * 40, 1).data());
        CHECK(filled.save() == written.save());
    }
}

TEST(a_field_made_from_one_value_returns_to_it) {
    const float height = 1.5f;
    talus::Field field(talus::FieldOptions(3, 2, 1), talus_array{&height, 0, 0, TALUS_F32, 0});
    field.fillHeights(field.grid(), 0);
    field.reset(0);
    CHECK(field.heights() == std::vector<double>(6, 1.5));
}

TEST(a_bad_fill_changes_nothing) {
    talus::Field field = loamAndGravel();
    const std::vector<uint8_t> before = field.save();
    CHECK_REFUSED(invalid, "material", talus_field_fill_materials(field.get(), nullptr, 2));
    CHECK_REFUSED(invalid, "material", talus_field_fill_materials(field.get(), nullptr, 257));
    CHECK_THROWS(std::invalid_argument, field.fillMaterials({0, 39, 1, 2}, 1));
    CHECK_THROWS(std::invalid_argument, field.fillHeights(field.grid(), INFINITY));
    CHECK_THROWS(std::invalid_argument, field.fillBedrock(field.grid(), 1e12));
    const talus_array nothing{nullptr, 0, 0, TALUS_F64, 0};
    CHECK_REFUSED(invalid, "heights.data", talus_field_write_bedrock(field.get(), nullptr, &nothing));
    // An empty rectangle has no value to read.
    field.writeHeights({}, nothing);
    CHECK(field.save() == before);
}
