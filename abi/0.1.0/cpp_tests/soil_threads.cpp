// A field among threads and callbacks.
#include <talus.hpp>

#include <atomic>
#include <thread>

#include "check.hpp"

namespace {

const talus::FieldOptions options(48, 48, 0.05);

template <class Work>
void onThreads(size_t count, Work work) {
    std::vector<std::thread> threads;
    for (size_t index = 0; index < count; ++index) threads.emplace_back(work, index);
    for (std::thread& thread : threads) thread.join();
}

std::vector<uint8_t> dug(size_t seed) {
    talus::Field field(options);
    field.reset(seed);
    const talus_body ball = field.addBody({talus::shape::sphere(0.25)}, talus::pose({0.5, 1.2, 0.1}));
    for (int step = 0; step < 40; ++step) {
        field.setPose(ball, talus::pose({0.5 + 0.03 * step, 1.2, 0.1}));
        field.step(0.01);
    }
    return field.save();
}

// Tall enough that settling reports its progress many times.
talus::Field spike() {
    talus::Field field(options);
    field.pour({1.2, 1.2, 0}, 1.0);
    return field;
}

}  // namespace

TEST(two_threads_on_one_handle_lose_no_soil) {
    talus::Field field(options);
    std::atomic<int64_t> poured{0};
    onThreads(2, [&](size_t index) {
        for (int step = 0; step < 200; ++step) {
            poured += field.pour({1.0 + 0.3 * double(index), 1.2, 1}, 0.001);
            field.step(0.01);
        }
    });
    CHECK_NEAR(double(poured), 160000, 1);
    CHECK(field.totals().steps == poured);
}

TEST(a_second_thread_waits_for_the_call_in_progress) {
    talus::Field field = spike();
    std::thread other;
    talus_report seen{};
    field.settle([&](uint64_t, uint64_t) {
        if (other.joinable()) return true;
        other = std::thread([&] { seen = field.step(); });
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        return true;
    });
    other.join();
    CHECK(seen.equilibrium == 1 && seen.relax_area.width == 0);
}

TEST(many_handles_on_many_threads_give_the_bits_of_one_thread) {
    std::vector<std::vector<uint8_t>> results(16);
    onThreads(8, [&](size_t index) { results[index] = dug(index), results[index + 8] = dug(index + 8); });
    for (size_t seed = 0; seed < results.size(); ++seed) CHECK(results[seed] == dug(seed));
}

TEST(each_thread_has_its_own_last_error) {
    talus::Field field(options);
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "dt", talus_field_step(field.get(), -1, nullptr));
    onThreads(1, [&](size_t) { CHECK_REFUSED(TALUS_ERROR_STALE_BODY, "77", talus_field_remove_body(field.get(), 77)); });
    CHECK(std::strstr(talus_last_error(), "dt") != nullptr);
}

TEST(a_callback_finds_its_own_handle_busy_and_others_free) {
    talus::Field field = spike(), other(options);
    int calls = 0;
    const talus_report report = field.settle([&](uint64_t, uint64_t) {
        talus_field* own = field.get();
        CHECK_REFUSED(TALUS_ERROR_BUSY, "busy", talus_field_step(own, 0, nullptr));
        CHECK_REFUSED(TALUS_ERROR_BUSY, "busy", talus_field_step_batch(&own, 1, nullptr, 0, 0, 2, nullptr));
        CHECK_REFUSED(TALUS_ERROR_BUSY, "busy", talus_field_destroy(own));
        CHECK_THROWS(std::logic_error, field.totals());
        CHECK_OK(talus_field_step(other.get(), 0, nullptr));
        return ++calls > 0;
    });
    CHECK(calls > 1 && report.equilibrium == 1);
}

TEST(a_throwing_callback_leaves_the_field_unlocked_and_whole) {
    talus::Field field = spike(), undisturbed = spike();
    CHECK_THROWS(std::out_of_range, field.settle([](uint64_t, uint64_t) -> bool { throw std::out_of_range("host"); }));
    CHECK(field.heights() != undisturbed.heights());
    onThreads(1, [&](size_t) { field.settle(); });
    undisturbed.settle();
    CHECK(field.heights() == undisturbed.heights());
}
