// A body's dynamics, through the C calls and their C++ wrapper.
#include <talus.hpp>

#include "check.hpp"

namespace {

constexpr double mass = 200, gravity = 9.81, dt = 1.0 / 240;

talus::Dynamics freePlate() {
    talus::Mobility mobility{};
    for (size_t axis = 0; axis < 6; ++axis) mobility[axis][axis] = axis < 3 ? 1 / mass : 0.5;
    return talus::Dynamics(mobility);
}

struct Plate {
    talus::Field field{talus::FieldOptions(61, 61, 0.05)};
    talus_body body = field.addBody({talus::shape::box({0.15, 0.15, 0.05})}, talus::pose({1.5, 1.5, 0.05}));

    explicit Plate(double givenMass = 0) { field.setForceOptions(body, talus::ForceOptions(givenMass)); }

    // The weight comes on slowly, so that the plate does not overshoot.
    double restingDepth() {
        double height = 0.05, speed = 0;
        for (int step = 0; step < 720; ++step) {
            field.setPose(body, talus::pose({1.5, 1.5, height}));
            field.setVelocity(body, {0, 0, speed});
            field.step(dt);
            speed += (field.forces(body).total.force[2] / mass - gravity * std::min(1.0, step * dt / 2)) * dt;
            height += speed * dt;
        }
        CHECK_NEAR(speed, 0, 1e-5);
        return 0.05 - height;
    }
};

// The soil's force on a plate that only touches it, and so is all due to what the dynamics foretell.
talus_wrench firstWrench(const talus_dynamics& dynamics) {
    Plate plate;
    plate.field.setDynamics(plate.body, dynamics);
    plate.field.step(dt);
    return plate.field.forces(plate.body).total;
}

}  // namespace

TEST(a_plate_given_its_mobility_rests_as_deep_as_one_given_its_mass) {
    Plate plate;
    plate.field.setDynamics(plate.body, freePlate());
    const double byMass = Plate(mass).restingDepth();
    CHECK(byMass > 0.01);
    CHECK_NEAR(plate.restingDepth(), byMass, 1e-4);
}

TEST(a_weight_is_met_a_step_ahead_as_a_force_or_as_an_acceleration) {
    talus::Dynamics forced = freePlate(), accelerated = freePlate(), twisted = freePlate();
    forced.other_forces.force[2] = twisted.other_forces.force[2] = -mass * gravity;
    accelerated.free_acceleration[2] = -gravity;
    twisted.other_forces.torque[0] = 20;
    CHECK_NEAR(firstWrench(freePlate()).force[2], 0, 1e-6);
    CHECK(firstWrench(forced).force[2] > 1);
    CHECK_NEAR(firstWrench(accelerated).force[2], firstWrench(forced).force[2], 1e-6);
    CHECK(firstWrench(twisted).torque[0] < -0.01);
}

TEST(null_goes_back_to_the_options) {
    Plate plate(mass);
    const auto before = plate.field.save();
    plate.field.setDynamics(plate.body, freePlate());
    CHECK(plate.field.save() != before);
    plate.field.clearDynamics(plate.body);
    CHECK(plate.field.save() == before);
}

TEST(bad_dynamics_are_refused_by_name_and_change_nothing) {
    Plate plate;
    talus::Field& field = plate.field;
    const talus::Dynamics good = freePlate();
    const talus_body numb = field.addBody({talus::shape::sphere(0.1)}, talus::pose({1, 1, 1}));
    const talus_body removed = field.addBody({talus::shape::sphere(0.1)}, talus::pose({2, 2, 1}));
    field.removeBody(removed);
    field.setDynamics(plate.body, good);
    const auto before = field.save();

    const auto spoilt = [&](auto spoil) {
        talus_dynamics bad = good;
        spoil(bad);
        return talus_field_set_dynamics(field.get(), plate.body, &bad);
    };
    const talus_status invalid = TALUS_ERROR_INVALID_ARGUMENT;
    CHECK_REFUSED(invalid, "mobility is NaN", spoilt([](auto& it) { it.mobility[35] = NAN; }));
    CHECK_REFUSED(invalid, "other_forces is NaN", spoilt([](auto& it) { it.other_forces.torque[2] = NAN; }));
    CHECK_REFUSED(invalid, "free_acceleration is inf", spoilt([](auto& it) { it.free_acceleration[5] = INFINITY; }));
    CHECK_REFUSED(invalid, "row 4, column 1: it must be symmetric", spoilt([](auto& it) { it.mobility[25] = 1; }));
    CHECK_REFUSED(invalid, "positive semi-definite", spoilt([](auto& it) { it.mobility[0] = -1; }));
    CHECK_REFUSED(invalid, "dynamics.reserved", spoilt([](auto& it) { it.reserved = 1; }));
    CHECK_REFUSED(invalid, "dynamics.struct_size", spoilt([](auto& it) { it.struct_size -= 8; }));
    CHECK_REFUSED(invalid, "forces enabled", talus_field_set_dynamics(field.get(), numb, &good));
    CHECK_REFUSED(invalid, "is null", talus_field_set_dynamics(nullptr, plate.body, &good));
    CHECK_REFUSED(invalid, "dynamics is null", talus_dynamics_init(nullptr, sizeof(talus_dynamics)));
    CHECK_REFUSED(TALUS_ERROR_STALE_BODY, "does not exist", talus_field_set_dynamics(field.get(), removed, &good));
    CHECK_THROWS(std::invalid_argument, field.setDynamics(removed, good));
    CHECK_THROWS(std::invalid_argument, field.clearDynamics(removed));
    CHECK(field.save() == before);
}

TEST(a_struct_from_a_newer_header_is_accepted_while_its_new_members_are_zero) {
    Plate plate;
    struct {
        talus_dynamics known;
        double added = 1;
    } newer;
    CHECK_OK(talus_dynamics_init(&newer.known, sizeof newer));
    CHECK_OK(talus_field_set_dynamics(plate.field.get(), plate.body, &newer.known));
    newer.added = 1;
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "newer Talus",
                  talus_field_set_dynamics(plate.field.get(), plate.body, &newer.known));
}
