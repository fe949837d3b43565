// The forces, through the C calls and their C++ wrapper.
#include <talus.hpp>

#include "check.hpp"

namespace {

struct Footing {
    talus::Field field{talus::FieldOptions(61, 61, 0.05)};
    talus_body box = field.addBody({talus::shape::box({0.15, 0.15, 0.15})}, talus::pose({1.5, 1.5, 0.15}));
};

}  // namespace

TEST(a_body_feels_nothing_until_it_is_asked_to) {
    auto [field, box] = Footing();
    field.step(0.01);
    field.setPose(box, talus::pose({1.5, 1.5, 0.13}));
    field.step(0.01);
    CHECK(field.forces(box).total.force[2] == 0 && field.forceOptions(box).bearing == 0);

    talus::ForceOptions options(200);
    options.traction = 0;
    options.inertia[2] = 3;
    options.tool_friction = 0.25;
    field.setForceOptions(box, options);
    const talus_force_options kept = field.forceOptions(box);
    CHECK(std::memcmp(&kept, &options, sizeof kept) == 0);
}

TEST(a_host_that_applies_the_wrench_rests_at_bekkers_depth) {
    auto [field, box] = Footing();
    talus::ForceOptions rough(200);
    rough.tool_friction = 1.2;
    field.setForceOptions(box, rough);
    const double dt = 1.0 / 240;
    double height = 0.15, speed = 0;
    for (int step = 0; step < 720; ++step) {
        speed += (field.forces(box).total.force[2] / 200 - 9.81 * std::min(1.0, step * dt / 2)) * dt;
        height += speed * dt;
        field.setPose(box, talus::pose({1.5, 1.5, height}));
        field.setVelocity(box, {0, 0, speed});
        field.step(dt);
    }
    const talus_forces forces = field.forces(box);
    CHECK_NEAR(forces.sinkage, 0.0209, 0.001);
    CHECK_NEAR(forces.bearing.force[2], 1962, 1);
    CHECK_NEAR(forces.bearing_limit, 1962, 100);
    CHECK_NEAR(forces.traction_limit, 1040 * 0.09 + 1962 * 0.5317, 2);
    CHECK_NEAR(forces.contact_area, 0.09, 1e-9);
    CHECK_NEAR(forces.contact_offset[2], -0.15, 1e-9);
    CHECK_NEAR(forces.contact_normal[2], 1, 1e-9);

    field.setVelocity(box, {0.1, 0, 0}, {0, 0, 0}, {0, -1, 0});
    field.step(dt);
    const talus_forces driven = field.forces(box);
    CHECK(driven.traction.force[1] > 0 && driven.cutting.force[0] < 0);
    CHECK(driven.cutting_limit.force[0] <= driven.cutting.force[0] + 1e-9);
}

TEST(bad_input_is_refused_by_name) {
    auto [field, box] = Footing();
    talus::ForceOptions options(-1);
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "mass", talus_field_set_force_options(field.get(), box, &options));
    options.mass = 1;
    options.cutting = 2;
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "cutting", talus_field_set_force_options(field.get(), box, &options));
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "velocity", talus_field_set_velocity(field.get(), box, nullptr));
    talus_forces unsized{};
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "struct_size", talus_field_get_forces(field.get(), box, &unsized));
    CHECK(field.forceOptions(box).mass == 0);
}
