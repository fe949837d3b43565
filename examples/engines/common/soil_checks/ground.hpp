// The engine's heightfield is kept true.
#pragma once

#include "scene.hpp"

TEST_BOTH_WAYS_UP(a_sleeping_prop_falls_into_a_pit_dug_under_it) {
    talus::FieldOptions options = square(rig);
    options.max_iterations = 0;
    talus::Field field(options);
    const Body prop = rig.add(CRATE, {0, 0, 0.15}, 10), bystander = rig.add(CRATE, {1.2, 1.2, 0.15}, 10);
    Soil soil = rig.attach(field, {});
    // The second pit is deeper than the range that the heightfield starts with.
    for (double depth : {0.4, 2.5}) {
        const auto isAnyAwake = [&] { return rig.isAwake(prop) || rig.isAwake(bystander); };
        for (int second = 0; second < (Rig::CAN_SLEEP ? 20 : 1) && isAnyAwake(); ++second) run(rig, soil, 1);
        if (Rig::CAN_SLEEP) CHECK(!isAnyAwake());
        field.fillHeights({30, 30, 21, 21}, -depth);
        rig.step(soil, DT);
        if (Rig::CAN_SLEEP) CHECK(depth > 2 || !rig.isAwake(bystander));
        run(rig, soil, 1.5);
        std::printf("  the prop lies %.0f mm down in a pit of %.0f mm\n", 1e3 * (0.15 - rig.position(prop)[2]),
                    1e3 * depth);
        // Jolt lets bodies overlap by 2 cm.
        CHECK_NEAR(rig.position(prop)[2], 0.15 - depth, 0.021);
        CHECK_NEAR(rig.position(bystander)[2], 0.15, 0.021);
    }
}

template <class Engine>
void checkHasChanges(const typename Engine::Soil& soil) {
    if constexpr (Engine::MAKES_GROUND) CHECK(!soil.changes().empty());
}

TEST_BOTH_WAYS_UP(rays_meet_the_soil_all_over_an_odd_grid) {
    for (uint32_t coarsening : {1, 2}) {
        talus::FieldOptions options(65, 39, 0.1);
        options.up = rig.up, options.origin_x = 3, options.origin_y = -7, options.base_height = 1.5;
        talus::Field field(options);
        talus::CouplingOptions coupling;
        coupling.coarsening = coarsening;
        Soil soil = rig.attach(field, {}, coupling);
        const auto place = [&](double column, double row) {
            const double x = 3 + 0.1 * column, y = -7 + 0.1 * row;
            return rig.up == TALUS_UP_Y ? Point{x, 5, y} : Point{x, y, 5};
        };
        const auto hitAt = [&](double column, double row) {
            const Point at = rig.fromHost(place(column, row).data());
            return rig.heightAt(at[0], at[1]);
        };
        // Many small updates, in the last blocks too, since Jolt rounds a patch's neighbours again each time.
        run(rig, soil, 4, [&](double time) { field.pour(time < 2 ? place(62, 36) : place(20, 9), 0.002); });

        talus::Format format;
        format.coarsening = coarsening;
        const talus_rect all = field.exportRect(field.grid(), format);
        std::vector<double> heights(all.width * all.height);
        CHECK(field.exportPatch(all, format, talus::buffer(heights.data(), all.width)).highest > 2);
        double worst = 0;
        for (uint32_t row = 0; row < all.height; ++row) {
            for (uint32_t column = 0; column < all.width; ++column) {
                // Just inside the grid, and off the triangles' edges.
                const double hit =
                    hitAt(column * coarsening + (column ? -0.004 : 0.004), row * coarsening + (row ? -0.002 : 0.002));
                worst =
                    std::max(worst, std::isnan(hit) ? INFINITY : std::fabs(hit - heights[row * all.width + column]));
            }
        }
        std::printf("  rays miss the heights by at most %.2f mm\n", 1e3 * worst);
        CHECK(worst < 0.003);
        CHECK(std::isnan(hitAt(64.5, 20.3)) && std::isnan(hitAt(20.3, 38.5)));

        field.fillHeights({40, 10, 9, 9}, NAN);
        rig.step(soil, DT);
        CHECK(Rig::HAS_HOLES ? std::isnan(hitAt(44.3, 14.1)) : hitAt(44.3, 14.1) < 0);
        checkHasChanges<Rig>(soil);
    }
}

TEST_BOTH_WAYS_UP(the_heightfield_holds_only_what_the_soil_does_not) {
    talus::Field field = sand(rig);
    const Body sinker = rig.add(CRATE, {-1, 0, 0.15}, 600), bed = rig.add({Form::BIN, CRATE.half}, {1, 0, 0.15}, 600);
    Soil soil = rig.attach(field, {Soil::Attached::carrier(bed)});
    if (Rig::CAN_ATTACH_LATE) run(rig, soil, 0.2);
    soil.attach(sinker);
    run(rig, soil, 1);
    CHECK(rig.position(sinker)[2] < 0.15 - bekkerDepth(600, CRATE.half));
    CHECK_NEAR(rig.fromHost(field.forces(soil.id(sinker)).total.force)[2], 600 * GRAVITY, 6);
    CHECK_NEAR(rig.position(bed)[2], 0.15, 0.021);

    const double sunk = rig.position(sinker)[2];
    soil.detach(sinker);
    run(rig, soil, 1);
    CHECK(field.bodies().size() == 1 && rig.position(sinker)[2] > sunk - 0.021);
}

TEST_BOTH_WAYS_UP(soil_that_is_poured_on_a_prop_does_not_throw_it) {
    for (const int steps : {1, 60}) {
        talus::Field field = sand(rig);
        const Body prop = rig.add(CRATE, {0.3, 0, 0.15}, 50);
        Soil soil = rig.attach(field, {});
        double fastest = 0;
        run(rig, soil, 0.5, [&](double time) {
            if (time < (steps - 0.5) * DT) field.pour(rig.toHost({0, 0, 2}), 0.3 / steps);
            const Point velocity = rig.velocity(prop);
            fastest = std::max(fastest, std::hypot(velocity[0], velocity[1], velocity[2]));
        });
        CHECK(fastest < 0.5 && field.heightAt(rig.toHost({0.3, 0, 0})) > 0.1);
        rig.remove(prop);
        rig.step(soil, DT);
        CHECK_NEAR(rig.heightAt(0.301, 0.002), field.heightAt(rig.toHost({0.301, 0.002, 0})), 0.005);
    }
}
