// Materials that are derived, and the presets' numbers.
#include <talus.hpp>

#include "check.hpp"

TEST(a_derived_material_keeps_what_was_given_and_makes_a_field) {
    const talus_material soil = talus::deriveMaterial(1750, 0.55, 4000);
    CHECK(soil.struct_size == sizeof soil && soil.reserved == 0);
    CHECK(soil.density == 1750 && soil.friction_angle == 0.55 && soil.cohesion == 4000);

    const talus::Field field(talus::FieldOptions(8, 8, 0.1), {soil});
    talus_material kept = talus::material(TALUS_PRESET_LOAM);
    CHECK_OK(talus_field_get_material(field.get(), 0, &kept));
    CHECK(std::memcmp(&kept, &soil, sizeof soil) == 0);
}

TEST(sand_bears_in_proportion_to_gravity) {
    const double onEarth = talus::deriveMaterial(1600, 0.6, 0).bekker_kphi;
    CHECK_NEAR(talus::deriveMaterial(1600, 0.6, 0, 1.62).bekker_kphi / onEarth, 1.62 / 9.81, 1e-12);
}

TEST(a_refusal_names_the_argument_and_writes_nothing) {
    const talus_status invalid = TALUS_ERROR_INVALID_ARGUMENT;
    const talus_material loam = talus::material(TALUS_PRESET_LOAM);
    talus_material soil = loam;
    CHECK_REFUSED(invalid, "density", talus_material_derive(&soil, sizeof soil, 1.6, 0.6, 0, 9.81));
    CHECK_REFUSED(invalid, "friction_angle", talus_material_derive(&soil, sizeof soil, 1600, 34, 0, 9.81));
    CHECK_REFUSED(invalid, "cohesion", talus_material_derive(&soil, sizeof soil, 1600, 0.6, NAN, 9.81));
    CHECK_REFUSED(invalid, "gravity", talus_material_derive(&soil, sizeof soil, 1600, 0.6, 0, -9.81));
    CHECK_REFUSED(invalid, "size", talus_material_derive(&soil, 8, 1600, 0.6, 0, 9.81));
    CHECK_REFUSED(invalid, "material", talus_material_derive(nullptr, sizeof soil, 1600, 0.6, 0, 9.81));
    CHECK(std::memcmp(&soil, &loam, sizeof soil) == 0);
    CHECK_THROWS(std::invalid_argument, talus::deriveMaterial(1600, 0.6, -1));
}

TEST(fine_sand_is_a_preset_of_its_own) {
    const talus_material fine = talus::material(TALUS_PRESET_FINE_SAND);
    for (uint32_t preset = TALUS_PRESET_DRY_SAND; preset <= TALUS_PRESET_LUNAR_REGOLITH; ++preset) {
        const talus_material other = talus::material(preset);
        CHECK(std::memcmp(&fine, &other, sizeof fine) != 0);
    }
    const talus::Field accepted(talus::FieldOptions(8, 8, 0.1), {fine});
}

TEST(a_stratum_is_weighed_and_a_load_tells_its_parts) {
    talus::FieldOptions options(40, 40, 0.1);
    options.bank = 1;
    talus::Field field(options, {talus::material(TALUS_PRESET_LOAM), talus::material(TALUS_PRESET_ROAD)});
    field.fillBedrock(field.grid(), -1);
    field.fillStratum(field.grid(), 1, -0.25);
    const std::vector<double> ground = field.composition({0, 0, 10, 10});
    CHECK(ground.size() == 2);
    CHECK_NEAR(ground[0], 0.25 * 1700, 1e-6);
    CHECK_NEAR(ground[1], 0.75 * 2200, 1e-6);

    const talus_body tray = field.addBody({talus::shape::box({1, 1, 0.05})}, talus::pose({2, 2, 1}));
    const std::vector<int64_t> before = field.masses();
    field.pour({2, 2, 2}, 0.01, 1);
    field.settle();
    const std::vector<double> load = field.loadComposition(tray);
    CHECK(load[0] == 0 && field.masses()[0] == before[0] && field.masses()[1] > before[1]);
    CHECK_NEAR(load[1], 17.6, 1e-6);

    const talus_status invalid = TALUS_ERROR_INVALID_ARGUMENT;
    const double top = -0.5;
    const talus_array tops{&top, 0, 0, TALUS_F64, 0};
    const talus_rect outside{35, 0, 10, 10};
    size_t count = 0;
    CHECK_REFUSED(invalid, "material", talus_field_write_stratum(field.get(), nullptr, 2, &tops));
    CHECK_REFUSED(invalid, "tops", talus_field_write_stratum(field.get(), nullptr, 1, nullptr));
    CHECK_REFUSED(invalid, "rect", talus_field_get_composition(field.get(), &outside, nullptr, 0, &count));
}
