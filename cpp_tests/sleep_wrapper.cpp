// The C++ controller: a RaiSim user's loop, each documented throw, and trust inside a host.
#include <array>
#include <atomic>
#include <thread>

#include "check.hpp"
#include "sleep_pool.hpp"

using Controller = talus::GranularPoolSleepController;
using Indices = std::vector<uint32_t>;

struct HostError {};

TEST(a_raisim_loop_runs) {
    TestPool pool;
    TestPool* grains = &pool;
    auto options = talus::GranularPoolSleepController::Options::specified();
    options.policy = talus::GranularPoolSleepController::Policy::QUIET;
    options.halo = 0.5;
    options.quietSteps = 2;
    options.keepAboveZ = 4.0;
    talus::GranularPoolSleepController sleep(options);
    sleep.arm(*grains);
    CHECK(sleep.sleepingCount() == 10);
    for (int step = 0; step < 5; ++step) {
        Vec<3> center{{double(step), 0, 0}};
        const std::array sources{talus::GranularPoolSleepController::WakeSphere{center, 0.25}};
        sleep.update(*grains, sources);
    }
    CHECK(sleep.sleepingGrains() == Indices{0, 1, 2, 5, 6, 7, 8, 9});
    sleep.release(*grains);
    CHECK(pool.fixedCount() == 0 && sleep.sleepingCount() == 0 && sleep.wakeTransitions() == 5);
}

TEST(the_specified_reach_is_a_sphere_and_the_default_one_also_rises_to_the_surface) {
    const auto sleepers = [](const Controller::Options& options) {
        TestPool pool(0);
        for (Vec<3> place :
             {Vec<3>{{0, 0, 1}}, {{0, 0, -1}}, {{0, 0, 1.01}}, {{2, 0, 3}}, {{0, 0, -1.01}}, {{4, 0, 3}}})
            pool.add(place);
        Controller sleep(options);
        sleep.arm(pool);
        sleep.update(pool, {talus::WakeSphere{{0, 0, 0}, 0.65}});
        return sleep.sleepingGrains();
    };
    CHECK(sleepers(Controller::Options::specified()) == Indices{2, 3, 4, 5});
    CHECK(sleepers({}) == Indices{4, 5});
}

TEST(each_specified_policy_has_its_own_time_to_sleep) {
    const auto updatesUntilAsleep = [](Controller::Policy policy) {
        TestPool pool(1);
        auto options = Controller::Options::specified();
        options.policy = policy;
        Controller sleep(options);
        sleep.arm(pool);
        sleep.update(pool, {talus::WakeSphere{{0, 0, 0}, 0}});
        int updates = 0;
        for (; updates < 100 && !pool.fixed[0]; ++updates) sleep.update(pool, {});
        return updates;
    };
    CHECK(updatesUntilAsleep(Controller::Policy::RADIUS) == 1 && updatesUntilAsleep(Controller::Policy::QUIET) == 20);
    CHECK(updatesUntilAsleep(Controller::Policy::WAKE_ONCE) == 100);
}

TEST(an_up_axis_that_was_not_given_follows_the_pool_s_gravity) {
    struct WeighedPool : TestPool {
        Vec<3> gravity;
        Vec<3> getGravity() const { return gravity; }
    };
    using talus::UpAxis;
    const auto upUnder = [](Vec<3> gravity, UpAxis given = Controller::Options{}.upAxis) {
        WeighedPool pool{TestPool(), gravity};
        Controller::Options options;
        options.upAxis = given;
        Controller sleep(options);
        sleep.arm(pool);
        return Controller::restore(sleep.save()).options().upAxis;
    };
    CHECK(upUnder({{3, -9, 0}}) == UpAxis::Y && upUnder({{-1, 0, 0}}) == UpAxis::X);
    CHECK(upUnder({{0, -3, -9}}) == UpAxis::Z && upUnder({{0, 0, 0}}) == UpAxis::Z);
    CHECK(upUnder({{0, -9, 0}}, UpAxis::X) == UpAxis::X);
    CHECK_THROWS(std::invalid_argument, upUnder({{0, NAN, 0}}));
}

TEST(the_defaults_are_the_library_s_and_options_survive_the_round_trip) {
    talus_sleep_options defaults, preset;
    CHECK_OK(talus_sleep_options_init(&defaults, sizeof defaults));
    CHECK_OK(talus_sleep_options_init_accurate(&preset, sizeof preset));
    const auto plain = Controller().options().toC();
    const auto accurate = Controller(Controller::Options::accurate()).options().toC();
    CHECK(std::memcmp(&plain, &defaults, sizeof plain) == 0);
    CHECK(std::memcmp(&accurate, &preset, sizeof preset) == 0);
}

TEST(sources_come_as_any_range) {
    TestPool pool(40);
    Controller sleep;
    sleep.arm(pool);
    sleep.update(pool, {});
    CHECK(sleep.sleepingCount() == 40);
    const double quarterTurn = std::sqrt(0.5);
    sleep.update(pool, {talus::WakeVolume::capsule({1, 0, 0}, 0, 1).rotated(quarterTurn, 0, quarterTurn, 0)});
    CHECK(sleep.sleepingCount() == 37);
    sleep.update(pool, {talus::WakeVolume::box({5, 0, 0}, {1, 0, 0}).moving({20, 0, 0})}, 0.1);
    CHECK(sleep.sleepingCount() == 32);
    std::vector<talus::WakeSphere> many;
    for (int x = 20; x < 40; ++x) many.push_back({{double(x), 0, 0}, 0.1});
    sleep.update(pool, many);
    CHECK(sleep.sleepingCount() == 12);
}

TEST(bad_values_throw_invalid_argument) {
    using Options = Controller::Options;
    for (auto field : {&Options::halo, &Options::speedThreshold, &Options::angularSpeedThreshold,
                       &Options::extraWakeDistance, &Options::impactSpeed, &Options::supportShift}) {
        for (double value : {-1.0, double(NAN), double(INFINITY)}) {
            Options options;
            options.*field = value;
            CHECK_THROWS(std::invalid_argument, Controller{options});
        }
    }
    Options steps, policy, height;
    steps.quietSteps = -1, policy.policy = Controller::Policy(3), height.keepAboveZ = NAN;
    for (const Options& options : {steps, policy, height}) CHECK_THROWS(std::invalid_argument, Controller{options});

    TestPool pool;
    Controller sleep;
    sleep.arm(pool);
    CHECK_THROWS(std::invalid_argument, sleep.update(pool, {talus::WakeSphere{{0, 0, 0}, -1}}));
    CHECK_THROWS(std::invalid_argument, Controller::restore({1, 2, 3}));
}

TEST(calls_out_of_turn_throw_logic_error) {
    TestPool pool, other;
    Controller sleep;
    CHECK_THROWS(std::logic_error, sleep.update(pool, {}));
    sleep.release(pool);
    sleep.arm(pool);
    CHECK_THROWS(std::logic_error, sleep.arm(pool));
    CHECK_THROWS(std::logic_error, sleep.update(other, {}));
    CHECK_THROWS(std::logic_error, sleep.release(other));
    pool.add({10, 0, 0});
    CHECK_THROWS(std::logic_error, sleep.update(pool, {}));
    CHECK_THROWS(std::logic_error, sleep.release(pool));

    for (uint32_t index : sleep.sleepingGrains()) pool.setParticleFixed(index, false);
    sleep.detach();
    CHECK(pool.fixedCount() == 0 && !sleep.isArmed());
}

TEST(a_call_from_inside_a_callback_throws_logic_error) {
    TestPool pool;
    Controller sleep;
    pool.onRead = [&] { sleep.sleepingCount(); };
    CHECK_THROWS(std::logic_error, sleep.arm(pool));
    pool.onRead = [] {};
    sleep.arm(pool);
    pool.onToggle = [&](size_t) { sleep.update(pool, {}); };
    CHECK_THROWS(std::logic_error, sleep.release(pool));
    pool.onToggle = [](size_t) {};
    sleep.release(pool);
    CHECK(pool.fixedCount() == 0);
}

TEST(what_the_pool_throws_is_passed_on_and_release_still_frees_every_grain) {
    TestPool pool;
    Controller sleep;
    pool.onToggle = [](size_t index) {
        if (index == 6) throw HostError{};
    };
    CHECK_THROWS(HostError, sleep.arm(pool));
    CHECK(pool.fixedCount() == 6 && sleep.isArmed());
    pool.onToggle = [](size_t) {};
    sleep.release(pool);
    CHECK(pool.fixedCount() == 0);
}

TEST(destroying_an_armed_controller_calls_nothing) {
    TestPool pool;
    Controller().arm(pool);
    CHECK(pool.fixedCount() == 10);
}

TEST(announced_changes_need_no_release) {
    TestPool pool;
    Controller sleep;
    sleep.arm(pool);
    pool.add({10, 0, 0});
    sleep.grainsAdded(pool, 1);
    pool.remove(2);
    sleep.grainsRemoved({2});
    sleep.update(pool, {talus::WakeSphere{{9, 0, 0}, 0}});
    CHECK(sleep.sleepingGrains() == Indices{0, 1, 3, 4, 5, 6, 7, 8});
}

TEST(a_removal_wakes_what_lay_on_the_grain) {
    TestPool pool;
    pool.add({2, 0, 1});
    Controller sleep;
    sleep.arm(pool);
    pool.remove(2);
    sleep.grainsRemoved({2});
    sleep.update(pool, {});
    CHECK(!pool.fixed[2] && pool.fixedCount() == 9);
}

TEST(a_volume_wraps_round_the_period) {
    TestPool pool;
    Controller::Options options;
    options.period = {10, 0, 0};
    Controller sleep = Controller::restore(Controller(options).save());
    sleep.arm(pool);
    sleep.update(pool, {talus::WakeSphere{{9.9, 0, 0}, 0}});
    CHECK(!pool.fixed[0] && pool.fixedCount() == 9 && sleep.options().period == options.period);
}

TEST(a_checkpoint_taken_while_armed_has_only_the_host_s_own_fixed_grains) {
    TestPool pool;
    pool.fixed[3] = 1;
    Controller sleep;
    sleep.arm(pool);
    sleep.update(pool, {talus::WakeSphere{{0, 0, 0}, 1}});
    TestPool checkpoint = pool;
    for (uint32_t index : sleep.sleepingGrains()) checkpoint.fixed[index] = 0;
    CHECK(checkpoint.fixedCount() == 1 && checkpoint.fixed[3] == 1);

    Controller restored = Controller::restore(sleep.save());
    CHECK_THROWS(std::logic_error, restored.update(checkpoint, {}));
    restored.attach(checkpoint);
    CHECK(checkpoint.fixed == pool.fixed && restored.wakeTransitions() == 2);
    restored.release(checkpoint);
    CHECK(checkpoint.fixedCount() == 1);
}

TEST(two_threads_on_one_handle_take_turns) {
    TestPool pool;
    Controller::Options options;
    options.policy = Controller::Policy::RADIUS;
    Controller sleep(options);
    sleep.arm(pool);
    std::atomic<int> inside{0}, overlaps{0};
    pool.onToggle = [&](size_t) {
        overlaps += ++inside != 1;
        std::this_thread::yield();
        --inside;
    };
    const auto work = [&](int first) {
        for (int step = 0; step < 200; ++step)
            sleep.update(pool, {talus::WakeSphere{{first + step % 2 * 1.0, 0, 0}, 0}});
    };
    std::thread other(work, 5);
    work(0);
    other.join();
    CHECK(overlaps == 0 && sleep.wakeTransitions() == 400 && pool.fixedCount() == 9);
}
