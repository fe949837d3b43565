// Tests the adapter of the exchange, as a part of check.cpp.
#pragma once

#include <set>

#include "../../../../cpp_tests/check.hpp"
#include "site.hpp"

/// A site whose windows have about a thousand grains.
struct SmallSite : Site {
    explicit SmallSite(uint32_t mostGrains = Reach().mostGrains) : Site({0.05, 0.05, 0.05, 1, 8, mostGrains}) {}

    void arm() {
        grains.arm(8, [this] { return volumes; });
    }

    /// Moves the one volume, which has this radius and stands on the ground, and runs two updates.
    void visit(double x, double y, double radius = 0.02) {
        volumes = {talus::WakeVolume::sphere({x, y, radius}, radius)};
        world.run(16 * TIME_STEP);
    }

    /// Whether LAMMPS has an atom for each grain and `others` more, each with an id of its own.
    bool hasAtoms(size_t others = 0) const {
        const auto ids = grains.atoms();
        const std::vector<Sphere> spheres = world.spheres();
        const auto isGrain = [&](int id) {
            return spheres.at(id - 1).radius >= SMALLEST_RADIUS && spheres[id - 1].radius <= LARGEST_RADIUS;
        };
        return size_t(world.lmp.atom->natoms) == ids.size() + others && std::all_of(ids.begin(), ids.end(), isGrain) &&
               std::set(ids.begin(), ids.end()).size() == grains.exchange().stats().grain_count;
    }

    std::vector<talus::WakeVolume> volumes;
};

TEST(atoms_come_and_go_as_a_window_jumps_over_the_site_and_their_ids_are_used_again) {
    SmallSite site;
    for (int round = 0; round < 2; ++round) {
        site.arm();
        for (double at : {0.0, 0.1, -40.0, 45.0, 45.1, 3.0, 0.0, 7.0}) {
            site.visit(at, -at);
            CHECK(site.hasAtoms() && site.drift() == 0 && site.grains.exchange().stats().awake_count > 0);
            CHECK(site.world.lmp.domain->xprd < 2);
        }
        CHECK(site.world.spheres().size() < 4 * site.grains.atoms().size());
        site.grains.release();
        CHECK(site.world.lmp.atom->natoms == 0 && site.drift() == 0 && !site.world.lmp.atom->firstgroupname);
    }
}

TEST(a_full_pool_ends_the_run_and_the_next_one_goes_on) {
    SmallSite site(3000);
    site.arm();
    site.visit(0, 0);
    CHECK_THROWS(std::length_error, site.visit(5, 0, 1));
    site.visit(1, 0);
    CHECK(site.hasAtoms() && site.drift() == 0 && site.grains.exchange().stats().awake_count > 0);
    CHECK_THROWS(std::length_error, site.visit(5, 0, 1));
    site.grains.release();
    CHECK(site.world.lmp.atom->natoms == 0 && site.drift() == 0);
}

TEST(an_atom_that_the_program_makes_while_armed_keeps_its_id_and_lands_on_the_grains) {
    constexpr double RADIUS = 0.05;
    SmallSite site;
    World& world = site.world;
    site.arm();
    // A window that shrinks leaves free ids above those in use.
    for (double radius : {0.3, 0.02, 0.02, 0.02}) site.visit(world.lmp.update->ntimestep, 0, radius);
    const double x = site.volumes[0].center[0];
    world.command("create_atoms 1 single ", x, " 0 ", RADIUS + LARGEST_RADIUS, " units box");
    const size_t id = world.spheres().size();
    world.command("set atom ", id, " diameter ", 2 * RADIUS, " density 1000");
    world.command("group ball id ", id);
    world.command("velocity ball set 0 0 -1 units box");
    world.command("fix fly ball nve/sphere");
    site.visit(x, 0, 0.3);
    CHECK(site.hasAtoms(1));
    site.visit(x, 0, RADIUS);
    world.run(0.1);
    const Sphere ball = world.spheres()[id - 1];
    CHECK(ball.radius == RADIUS && ball.center[2] > 0);
    site.grains.release();
    CHECK(world.lmp.atom->natoms == 1);
}

TEST(an_armed_bed_that_is_destroyed_leaves_no_atom_and_no_window) {
    World world;
    world.leaveEmpty();
    talus::Field field(talus::FieldOptions(101, 101, 0.02));
    {
        talus::LammpsExchange bed(world.lmp, "grains", field, talus::ExchangeOptions(0.018, 0.022));
        bed.arm(8, [] { return std::vector{talus::WakeVolume::sphere({1, 1, 0.02}, 0.02)}; });
        world.run(16 * TIME_STEP);
        CHECK(world.lmp.atom->natoms > 0 && std::isnan(field.heightAt({1, 1, 0})));
    }
    CHECK(world.lmp.atom->natoms == 0 && field.totals().mass == 0 && !std::isnan(field.heightAt({1, 1, 0})));
}

TEST(a_set_up_that_cannot_hold_an_endless_bed_is_refused) {
    SmallSite site;
    CHECK_THROWS(std::invalid_argument, site.grains.arm(8, [&] { return site.volumes; }, 2));
    site.world.command("change_box all boundary f p f");
    CHECK_THROWS(std::invalid_argument, site.arm());
    site.world.command("change_box all boundary f f f");
    site.world.command("fix everything all nve/sphere");
    CHECK_THROWS(std::invalid_argument, site.arm());
    site.world.command("unfix everything");
    site.arm();
    CHECK_THROWS(std::logic_error, site.arm());
    site.grains.release();
    site.world.command("create_atoms 1 single 0.5 0.5 0.5 units box");
    site.world.command("group grains type 1");
    CHECK_THROWS(std::invalid_argument, site.arm());
}

TEST(the_guide_s_endless_bed_leaves_its_dent_in_the_field) {
    World world;
    LAMMPS_NS::LAMMPS& lmp = world.lmp;
    world.leaveEmpty();
    Tool ball(world, Tool::BALL, {0.1, 0.1, 0.1}, {2, 2, 0.125});
    ball.velocity = {0, 0, -2};

    talus::Field field(talus::FieldOptions(201, 201, 0.02));
    talus::LammpsExchange bed(lmp, "grains", field, talus::ExchangeOptions(0.018, 0.022));
    bed.arm(8, [&] { return std::vector{talus::WakeVolume::sphere(ball.center, 0.1).moving(ball.velocity)}; });
    lmp.input->one("run 400");
    field.step(400 * lmp.update->dt);
    bed.release();

    CHECK(lmp.atom->natoms == 0 && field.heightAt({2, 2, 0}) < -0.01);
}
