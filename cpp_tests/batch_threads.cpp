// The threads that a batch asks the system for, seen by standing in for pthread_create.
#include <talus.hpp>

#include "check.hpp"

#ifdef __linux__
#include <dlfcn.h>
#include <pthread.h>

#include <cerrno>

namespace {

int threadsAsked = 0, threadsAllowed = 0;

// Steps `count` piles as a batch, checks each against a pile stepped alone, and gives the threads asked for.
int stepPiles(size_t count, uint32_t threads, int allowed) {
    std::vector<talus::Field> piles;
    for (size_t index = 0; index <= count; ++index) {
        piles.emplace_back(talus::FieldOptions(16, 16, 0.05)).pour({0.4, 0.4, 1}, 0.01);
    }
    std::vector<talus_field*> batch;
    for (size_t index = 0; index < count; ++index) batch.push_back(piles[index].get());
    threadsAsked = 0, threadsAllowed = allowed;
    CHECK_OK(talus_field_step_batch(batch.data(), count, nullptr, 0, 0.01, threads, nullptr));
    piles.back().step(0.01);
    for (size_t index = 0; index < count; ++index) CHECK(piles[index].heights() == piles.back().heights());
    return threadsAsked;
}

}  // namespace

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                              void* argument) noexcept {
    if (++threadsAsked > threadsAllowed) return EAGAIN;
    const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    return real(thread, attributes, run, argument);
}

TEST(the_caller_is_one_of_the_threads) {
    CHECK(stepPiles(8, 1, 8) == 0);
    CHECK(stepPiles(8, 4, 8) == 3);
}

TEST(there_are_no_more_threads_than_fields) {
    CHECK(stepPiles(1, 4, 8) == 0);
    CHECK(stepPiles(2, 4, 8) == 1);
}

TEST(the_others_do_the_share_of_a_refused_thread) {
    for (const int allowed : {0, 1}) CHECK(stepPiles(8, 4, allowed) > allowed);
}
#else
TEST(an_empty_batch_is_accepted) { CHECK_OK(talus_field_step_batch(nullptr, 0, nullptr, 0, 0.01, 2, nullptr)); }
#endif
