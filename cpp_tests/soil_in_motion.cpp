// The dynamic model's calls, and the structs that it has lengthened.
#include <talus.hpp>

#include <cstddef>
#include <numeric>

#include "check.hpp"

namespace {

constexpr talus_status invalid = TALUS_ERROR_INVALID_ARGUMENT;

talus::FieldOptions site(uint32_t model = TALUS_MODEL_DYNAMIC) {
    talus::FieldOptions options(100, 40, 0.05);
    options.model = model;
    return options;
}

}  // namespace

TEST(a_parcel_tells_where_it_is_and_what_it_holds) {
    talus::Field field(site(), {talus::material(TALUS_PRESET_DRY_SAND), talus::material(TALUS_PRESET_GRAVEL)});
    CHECK(field.pourMoving({0.5, 1, 3}, {3, -1, 0}, 0.001, 1) == 400);
    CHECK(!field.step(0.5).equilibrium && field.totals().flying == 400);
    const talus_parcel parcel = field.parcels().at(0);
    CHECK(parcel.id == 1 && parcel.material == 1 && parcel.reserved == 0);
    const double position[]{2, 0.5, 3 - 9.81 / 8}, velocity[]{3, -1, -9.81 / 2};
    for (int axis = 0; axis < 3; ++axis) {
        CHECK_NEAR(parcel.position[axis], position[axis], 1e-9);
        CHECK_NEAR(parcel.velocity[axis], velocity[axis], 1e-9);
    }
    CHECK_NEAR(parcel.volume, 0.001, 1e-12);
    CHECK_NEAR(parcel.radius, 0.062, 1e-4);
    CHECK(field.settle().equilibrium && field.parcels().empty() && field.heightAt({2.85, 0.2, 0}) > 0);
}

TEST(a_short_array_gets_the_oldest_parcels_and_the_full_count) {
    talus::Field field(site());
    for (double x : {1, 2, 3}) field.pour({x, 1, 1}, 0.001);
    talus_parcel parcels[3]{};
    size_t count = 0;
    CHECK_OK(talus_field_get_parcels(field.get(), parcels, 2, &count));
    CHECK(count == 3 && parcels[0].id == 1 && parcels[1].id == 2 && parcels[2].id == 0);
}

TEST(a_plate_compacts_only_the_dynamic_ground_under_it) {
    for (uint32_t model : {TALUS_MODEL_STATIC, TALUS_MODEL_DYNAMIC}) {
        talus::Field field(site(model));
        const talus_body plate = field.addBody({talus::shape::box({0.2, 0.2, 0.2})}, talus::pose({3, 1, 0.2}));
        for (int step = 0; step < 40; ++step) {
            field.setPose(plate, talus::pose({3, 1, 0.2 - 0.001 * step}));
            field.step(0.01);
        }
        const std::vector<double> all = field.compaction();
        CHECK((all[20 * 100 + 60] > 0) == (model == TALUS_MODEL_DYNAMIC) && all[20 * 100 + 20] == 0);
        CHECK(field.compaction({60, 20, 1, 1})[0] == all[20 * 100 + 60]);
        CHECK_NEAR(std::accumulate(all.begin(), all.end(), 0.0), 0.001 * double(field.totals().compacted), 1e-9);
        CHECK(field.totals().steps == 0);
    }
}

TEST(a_batch_may_mix_the_models_and_then_needs_a_time_step) {
    std::vector<talus::Field> fields;
    for (uint32_t model : {TALUS_MODEL_STATIC, TALUS_MODEL_DYNAMIC})
        fields.emplace_back(site(model)).pourMoving({1, 1, 3}, {1, 0, 0}, 0.001);
    CHECK_THROWS(std::invalid_argument, talus::stepBatch(fields, {}, 0));
    talus::stepBatch(fields, {}, 0.25);
    CHECK(fields[0].parcels().empty() && fields[0].heightAt({1, 1, 0}) > 0);
    CHECK_NEAR(fields[1].parcels().at(0).position[0], 1.25, 1e-9);
}

TEST(a_refusal_names_the_argument_and_changes_nothing) {
    talus::Field field(site());
    const std::vector<uint8_t> before = field.save();
    const double point[]{1, 1, 1}, unknown[]{0, NAN, 0}, tooFast[]{800, 800, 0};
    for (const double* velocity : {unknown, tooFast, static_cast<const double*>(nullptr)})
        CHECK_REFUSED(invalid, "velocity", talus_field_pour_moving(field.get(), point, velocity, 0.001, 0, nullptr));
    CHECK_REFUSED(invalid, "point", talus_field_pour_moving(field.get(), nullptr, point, 0.001, 0, nullptr));
    size_t count = 0;
    CHECK_REFUSED(invalid, "parcels", talus_field_get_parcels(field.get(), nullptr, 1, &count));
    CHECK_REFUSED(invalid, "count", talus_field_get_parcels(field.get(), nullptr, 0, nullptr));
    CHECK_REFUSED(invalid, "compaction", talus_field_read_compaction(field.get(), nullptr, nullptr));
    CHECK_REFUSED(invalid, "dt", talus_field_step(field.get(), 0, nullptr));
    CHECK(field.save() == before);

    talus::FieldOptions unknownModel = site(2), noRoom = site();
    noRoom.max_parcels = 0;
    talus_field* made = nullptr;
    CHECK_REFUSED(invalid, "model", talus_field_create(&unknownModel, nullptr, &made));
    CHECK_REFUSED(invalid, "max_parcels", talus_field_create(&noRoom, nullptr, &made));
}

TEST(options_that_end_before_the_model_or_leave_it_zero_are_static) {
    talus::FieldOptions shorter = site(), zeroed = site(TALUS_MODEL_STATIC);
    shorter.struct_size = offsetof(talus_field_options, model);
    zeroed.max_parcels = 0;
    for (const talus::FieldOptions& options : {shorter, zeroed}) {
        const talus_field_options kept = talus::Field(options).options();
        CHECK(kept.model == TALUS_MODEL_STATIC && kept.max_parcels == 8192);
    }
}

TEST(totals_that_end_before_flying_are_written_no_further) {
    talus::Field field(site());
    field.pour({1, 1, 1}, 0.001);
    talus_totals totals{};
    totals.struct_size = offsetof(talus_totals, flying), totals.flying = -1;
    CHECK_OK(talus_field_get_totals(field.get(), &totals));
    CHECK(totals.steps == 400 && totals.flying == -1);
}
