// The coupling through the C ABI and its C++ wrapper.
#include <talus.hpp>

#include "check.hpp"

namespace {

constexpr talus_status INVALID = TALUS_ERROR_INVALID_ARGUMENT;
constexpr double MASS = 60, WEIGHT = 600, DT = 1.0 / 240;

/// A table on a vertical slider, with four feet.
struct Table {
    talus::Field field{talus::FieldOptions(41, 41, 0.05), {talus::material(TALUS_PRESET_DRY_SAND)}};
    talus::Coupling coupling;
    talus::Machines machines;

    Table() {
        talus::Link top;
        top.position[0] = top.position[1] = 1, top.position[2] = 0.1, top.wrench.force[2] = -WEIGHT;
        for (int axis = 0; axis < 3; ++axis) top.inverse_mass[axis] = top.inverse_inertia[4 * axis] = 1 / MASS;
        machines.links = {top};
        machines.joints = {talus::Joint(TALUS_JOINT_SLIDER, TALUS_WORLD, 0, {1, 1, 0}, {0, 0, 1})};
        for (int corner = 0; corner < 4; ++corner) {
            const talus_pose pose = talus::pose({0.5 + corner % 2, 0.5 + corner / 2, 0.1});
            const talus_body foot = field.addBody({talus::shape::box({0.1, 0.1, 0.1})}, pose);
            field.setForceOptions(foot);
            machines.mounts.push_back(talus::Mount(foot, pose, TALUS_MOVER_LINK, 0));
        }
    }

    /// Gives the soil's whole lift.
    double step(double push = 0) {
        coupling.step(field, machines, DT);
        double lift = 0;
        for (const talus_wrench& wrench : coupling.wrenches()) lift += wrench.force[2];
        talus_link& top = machines.links[0];
        top.velocity[2] += DT * (lift + push - WEIGHT) / MASS, top.position[2] += DT * top.velocity[2];
        for (talus_mount& foot : machines.mounts) foot.pose.position[2] = top.position[2];
        return lift;
    }
};

}  // namespace

TEST(a_table_rests_under_its_motor_and_its_joint_bears_a_push) {
    Table table;
    table.machines.links[0].wrench.force[0] = 50;
    table.machines.constrain(talus::Constraint::motor(-1, 200), TALUS_TERM_JOINT, 0, 0);
    for (int step = 0; step < 120; ++step) table.step(-200);
    for (int step = 0; step < 10; ++step) CHECK_NEAR(table.step(-200), WEIGHT + 200, 0.1);
    CHECK_NEAR(table.coupling.reactions()[0].force[0], -50, 0.1);
}

TEST(a_restored_coupling_goes_on_alike_and_a_reset_starts_again) {
    Table table, copy;
    const talus::Machines start = table.machines;
    std::vector<double> lifts;
    for (int step = 0; step < 20; ++step) lifts.push_back(table.step(step));
    copy.field = table.field.clone(), copy.machines = table.machines;
    copy.coupling = talus::Coupling::restore(table.coupling.save());
    for (int step = 0; step < 20; ++step) CHECK(copy.step() == table.step());
    table.coupling.reset(table.field, 0);
    table.machines = start;
    for (int step = 0; step < 20; ++step) CHECK(table.step(step) == lifts[size_t(step)]);
    CHECK_THROWS(std::invalid_argument, talus::Coupling::restore(table.field.save()));
}

TEST(a_heightfield_is_patched_where_the_feet_sink) {
    Table table;
    table.coupling.addHeightfield(table.field);
    CHECK(table.coupling.heightfield().is_new && table.coupling.heightfield().width == 41);
    for (int step = 0; step < 120; ++step) table.step();
    table.coupling.updateGround(table.field);
    CHECK(!table.coupling.heightfield().is_new && !table.coupling.patches().empty() &&
          !table.coupling.changes().empty());
    CHECK(table.coupling.readPatch({10, 10, 1, 1})[0] == float(table.field.heightAt({0.5, 0.5, 0})));
    CHECK(table.field.heightAt({0.5, 0.5, 0}) < 0 && talus::Coupling::floorRay(table.field, {1, 1, 5}));
    CHECK(!talus::Coupling::floorRay(table.field, {-9, 1, 5}));
    CHECK_THROWS(std::invalid_argument, table.coupling.readPatch({40, 0, 2, 1}));
    CHECK_THROWS(std::invalid_argument, table.coupling.heightfield(1));
}

TEST(what_only_c_can_get_wrong_is_named) {
    Table table;
    talus_machines machines;
    talus_wrench wrenches[4];
    talus::Constraint lock;
    talus_term term{9, 0, 0, 0, 1};
    const auto step = [&](talus_wrench* out) {
        return talus_coupling_step(table.coupling.get(), table.field.get(), &machines, DT, out, nullptr, nullptr);
    };
    const std::vector<uint8_t> before = table.field.save();
    CHECK_OK(talus_machines_init(&machines, sizeof machines));
    machines.links = table.machines.links.data(), machines.link_count = 1, machines.mount_count = 4;
    CHECK_REFUSED(INVALID, "mounts is null", step(wrenches));
    machines.mounts = table.machines.mounts.data();
    CHECK_REFUSED(INVALID, "wrenches is null", step(nullptr));
    machines.constraints = &lock, machines.constraint_count = 1, machines.terms = &term;
    CHECK_REFUSED(INVALID, "term_count", step(wrenches));
    machines.term_count = 1;
    CHECK_REFUSED(INVALID, "in terms[0], kind is 9", step(wrenches));
    term.kind = TALUS_TERM_LINK, table.machines.mounts[2].mover = 9;
    CHECK_REFUSED(INVALID, "in mounts[2], mover is 9", step(wrenches));
    machines.link_count = 1000000;
    CHECK_REFUSED(INVALID, "the number of links", step(wrenches));
    CHECK(table.field.save() == before);
}

TEST(a_mechanism_gives_a_links_dynamics_and_takes_no_shares) {
    const int32_t parents[] = {-1};
    const uint32_t freedom = 0;
    const double mass = 4, speed = 2, force = 8, share = 2, axis[] = {0, 0, 0, 1, 0, 0}, offset[3] = {};
    talus::Mechanism slider;
    slider.freedom_count = 1, slider.entry_count = 1, slider.parents = parents, slider.axes = axis;
    slider.mass_matrix = &mass, slider.speeds = &speed, slider.forces = &force;
    talus_velocity velocity;
    talus::Dynamics dynamics;
    CHECK_OK(talus_mechanism_solve(&slider, &freedom, offset, 1, &velocity, &dynamics));
    CHECK(velocity.linear[0] == 2 && dynamics.mobility[0] == 0.25 && dynamics.free_acceleration[0] == 2);
    slider.shares = &share;
    CHECK_REFUSED(INVALID, "talus_coupling_step",
                  talus_mechanism_solve(&slider, &freedom, offset, 1, &velocity, &dynamics));
}
