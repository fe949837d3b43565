// Callbacks that call other handles, and fork: the promises of docs/reference/c.md.
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <talus.hpp>

#include <future>
#include <thread>

#include "check.hpp"
#include "sleep_pool.hpp"

namespace {

talus::Field pile() {
    talus::Field field(talus::FieldOptions(24, 24, 0.05));
    field.pour({0.6, 0.6, 0}, 0.05);
    return field;
}

// Runs `work` once, inside a callback of `field`.
template <class Work>
void inCallbackOf(talus::Field& field, Work work) {
    bool hasRun = false;
    field.settle([&](uint64_t, uint64_t) {
        if (!std::exchange(hasRun, true)) work();
        return true;
    });
    CHECK(hasRun);
}

talus_status stepBoth(talus::Field& first, talus::Field& second) {
    talus_field* fields[] = {first.get(), second.get()};
    return talus_field_step_batch(fields, 2, nullptr, 0, 0.01, 2, nullptr);
}

}  // namespace

TEST(every_handle_that_this_thread_is_inside_is_busy) {
    talus::Field outer = pile(), inner = pile(), other = pile();
    inCallbackOf(outer, [&] {
        inCallbackOf(inner, [&] {
            CHECK(talus_field_step(outer.get(), 0, nullptr) == TALUS_ERROR_BUSY);
            CHECK(talus_field_step(inner.get(), 0, nullptr) == TALUS_ERROR_BUSY);
            CHECK_OK(talus_field_step(other.get(), 0, nullptr));
        });
    });
}

TEST(a_callback_may_step_a_batch_of_other_fields_but_none_with_its_own) {
    talus::Field own = pile(), first = pile(), second = pile();
    const auto before = first.save();
    inCallbackOf(own, [&] {
        CHECK(stepBoth(first, own) == TALUS_ERROR_BUSY);
        CHECK(first.save() == before);
        CHECK_OK(stepBoth(first, second));
        CHECK(first.save() != before);
    });
}

TEST(threads_whose_callbacks_take_handles_in_one_order_finish) {
    talus::Field shared = pile();
    const int64_t before = shared.totals().steps;
    const auto pourFromCallbacks = [&] {
        TestPool pool;
        talus::GranularPoolSleepController sleep;
        int64_t poured = 0;
        pool.onToggle = [&](size_t) { poured += shared.pour({0.6, 0.6, 1}, 0.001), shared.settle(); };
        sleep.arm(pool);
        sleep.release(pool);
        return poured;
    };
    auto theirs = std::async(std::launch::async, pourFromCallbacks);
    const int64_t ours = pourFromCallbacks(), poured = ours + theirs.get();
    CHECK(ours > 0 && shared.totals().steps == before + poured);
}

TEST(batches_that_share_fields_in_any_order_finish) {
    talus::Field first = pile(), second = pile(), alone = pile();
    const auto repeat = [](talus::Field& one, talus::Field& other) {
        for (int step = 0; step < 50; ++step) talus::check(stepBoth(one, other));
    };
    auto theirs = std::async(std::launch::async, [&] { repeat(second, first); });
    repeat(first, second);
    theirs.get();
    for (int step = 0; step < 100; ++step) alone.step(0.01);
    CHECK(first.heights() == alone.heights() && second.heights() == alone.heights());
}

#ifndef _WIN32
namespace {

// Has a child step a batch of two equal fields, and checks it against the parent's own step.
void checkBatchInChild(talus::Field& first, talus::Field& second) {
    talus::Field stepped = talus::Field::restore(first.save());
    stepped.step(0.01);
    const pid_t child = fork();
    if (child == 0) {
        const bool isSame = stepBoth(first, second) == TALUS_OK && first.heights() == stepped.heights() &&
                            second.heights() == stepped.heights();
        // Unlike `_exit`, this keeps Valgrind from counting the memory of the parent's other threads as leaked.
        execlp(isSame ? "true" : "false", "child", nullptr);
        _exit(1);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK(first.heights() != stepped.heights());
}

}  // namespace

TEST(a_forked_child_steps_a_batch_after_its_parent_has) {
    talus::Field first = pile(), second = pile();
    CHECK_OK(stepBoth(first, second));
    checkBatchInChild(first, second);
}

TEST(a_forked_child_keeps_the_handles_that_no_other_thread_was_in) {
    talus::Field first = pile(), second = pile(), taken = pile();
    std::promise<void> entered, forked;
    std::thread other([&] { inCallbackOf(taken, [&] { entered.set_value(), forked.get_future().wait(); }); });
    entered.get_future().wait();
    checkBatchInChild(first, second);
    forked.set_value();
    other.join();
}
#endif
