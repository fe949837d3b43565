// Resets, jumps, and set-ups that cannot work.
#pragma once

#include "scene.hpp"

TEST(a_reset_gives_the_same_episode) {
    for (const auto& [up, model] :
         {std::pair<uint32_t, uint32_t>{TALUS_UP_Z, TALUS_MODEL_STATIC}, {Y_IF_ANY, TALUS_MODEL_DYNAMIC}}) {
        Rig rig(up);
        talus::FieldOptions options = square(rig);
        options.model = model;
        talus::Field field = sand(options);
        field.pour(rig.toHost({0.6, 0.5, 0.3}), 0.1);
        field.settle();
        // Settling has used the seed.
        field.markStart();
        field.reset(7);
        const Body frame = rig.add({Form::NOTHING, {0.3, 0.3, 0.3}}, {-1, 0, 0.3}, 300);
        const Body tyre = rig.add({Form::CYLINDER, {0.3, 0.2, 0.3}}, {-1, 0, 0.3}, 30);
        rig.slide(rig.addDriver({-1, 0, 0.3}, {0.8, 0, 0}), frame);
        rig.hinge(frame, tyre, {5, 2000, DT});
        std::vector<Body> all{frame, tyre};
        for (int k = 0; k < (Rig::REPEATS_CONTACTS ? 6 : 0); ++k)
            all.push_back(rig.add({Form::BOX, {0.08, 0.08, 0.08}}, {0.3 + 0.03 * k, 0.2, 0.5 + 0.2 * k}, 3));
        Soil soil = rig.attach(field, {tyre});
        const auto episode = [&] {
            std::vector<double> record;
            run(rig, soil, 2, [&](double) {
                for (Body body : all) {
                    for (double value : rig.position(body)) record.push_back(value);
                }
            });
            for (double height : field.heights()) record.push_back(height);
            return record;
        };
        const std::vector<double> first = episode();
        CHECK(rig.heightAt(-0.61, 0.02) < -0.01);
        soil.reset(8);
        CHECK_NEAR(rig.heightAt(-0.61, 0.02), 0, 0.001);
        CHECK(episode() != first);
        rig.push(tyre, {0, 0, 1e4});
        soil.reset(7);
        CHECK(episode() == first);
    }
}

TEST_BOTH_WAYS_UP(a_body_that_is_put_elsewhere_ploughs_no_furrow) {
    talus::Field field = sand(rig);
    const Body foot = rig.add(CRATE, {-1, 0, 0.15}, 600);
    Soil soil = rig.attach(field, {foot});
    run(rig, soil, 0.5);
    rig.place(foot, {1, 0, rig.position(foot)[2]});
    run(rig, soil, 0.1);
    CHECK(field.heightAt(rig.toHost({0, 0, 0})) == 0 && field.heightAt(rig.toHost({1, 0, 0})) < -0.02);
}

inline void checkRefused(const char* words, const std::function<void()>& call) {
    std::string message = "nothing was thrown";
    try {
        call();
    } catch (const std::invalid_argument& why) {
        message = why.what();
    }
    harness::expect(message.find(words) != std::string::npos, message.c_str(), words, 0);
}

TEST_BOTH_WAYS_UP(a_set_up_that_cannot_work_says_what_to_change) {
    talus::Field field = sand(rig);
    const Body foot = rig.add(CRATE, {0, 0, 1}, 10), ghost = rig.add({Form::NOTHING, {1, 1, 1}}, {1, 0, 1}, 10);
    const Body gone = rig.add(CRATE, {0, 1, 1}, 10), plane = rig.add({Form::PLANE, {1, 1, 1}}, {0, 0, -5}, 0);
    rig.remove(gone);
    const size_t count = rig.bodyCount();

    talus::Field onItsSide = sand(Axes{rig.up == TALUS_UP_Y ? uint32_t{TALUS_UP_Z} : TALUS_UP_Y});
    checkRefused("option `up`", [&] { rig.attach(onItsSide, {foot}); });
    talus::FieldOptions options = square(rig);
    options.gravity = 1.62;
    talus::Field moon(options), huge(square(rig, 10001));
    checkRefused("option `gravity`", [&] { rig.attach(moon, {foot}); });
    if (Rig::MAKES_GROUND) checkRefused("option `coarsening`", [&] { rig.attach(huge, {foot}); });
    checkRefused("in bodies[1], the body is already", [&] { rig.attach(field, {foot, foot}); });
    checkRefused("not in the world", [&] { rig.attach(field, {foot, gone}); });
    checkRefused("not in the world", [&] { rig.attach(field, {Body{}}); });
    checkRefused("is empty", [&] { rig.attach(field, {ghost}); });
    checkRefused("cannot dig", [&] { rig.attach(field, {plane}); });
    CHECK(field.bodies().empty() && rig.bodyCount() == count);

    for (const Solid& solid : {Solid{Form::PLANE, {1, 1, 0}}, {Form::BOX, {5, 5, 0.5}}}) {
        const Body floor = rig.add(solid, {0, 0, -solid.half[2]}, 0);
        checkRefused("remove that floor", [&] { rig.attach(field, {foot}); });
        rig.attach(field, {Soil::Attached::carrier(foot)});
        rig.remove(floor);
    }

    talus::CouplingOptions bare;
    bare.heightfield = false;
    Soil soil = rig.attach(huge, {foot}, bare);
    checkRefused("dt is 0", [&] { rig.step(soil, 0); });
    checkRefused("not attached", [&] { soil.id(ghost); });
    rig.remove(foot);
    if (Rig::CAN_REMOVE) checkRefused("`detach` before", [&] { rig.step(soil, DT); });
}
