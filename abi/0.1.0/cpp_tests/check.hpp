// The whole test harness: each file of this folder is one program, made of TEST blocks.
#pragma once

#include <talus.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <exception>
#include <typeinfo>
#include <utility>
#include <vector>

namespace harness {

inline int failures = 0;
inline std::vector<std::pair<const char*, void (*)()>> tests;

inline void expect(bool holds, const char* what, const char* file, int line) {
    if (holds) return;
    ++failures;
    std::printf("%s:%d: failed: %s (last error: %s)\n", file, line, what, talus_last_error());
}

inline void expectNear(double value, double expected, double tolerance, const char* what, const char* file, int line) {
    if (std::fabs(value - expected) <= tolerance) return;
    ++failures;
    std::printf("%s:%d: %s is %.9g, not %.9g within %g\n", file, line, what, value, expected, tolerance);
}

// The exact type counts, since std::invalid_argument is also a std::logic_error.
template <class Exception, class Call>
bool throws(Call&& call) {
    try {
        call();
    } catch (const Exception& thrown) {
        return typeid(thrown) == typeid(Exception);
    } catch (...) {
    }
    return false;
}

}  // namespace harness

#define TEST(name)                                                                            \
    static void name();                                                                       \
    static const bool name##_is_listed = (harness::tests.emplace_back(#name, name), true);    \
    static void name()

#define CHECK(...) harness::expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_OK(...) CHECK((__VA_ARGS__) == TALUS_OK)
#define CHECK_NEAR(value, expected, tolerance) harness::expectNear(value, expected, tolerance, #value, __FILE__, __LINE__)
#define CHECK_THROWS(Exception, ...) CHECK(harness::throws<Exception>([&] { __VA_ARGS__; }))
// The call gives `status`, with a message that holds `words`.
#define CHECK_REFUSED(status, words, ...) \
    CHECK((__VA_ARGS__) == (status) && std::strstr(talus_last_error(), words) != nullptr)

int main() {
    for (const auto& [name, test] : harness::tests) {
        const int before = harness::failures;
        try {
            test();
        } catch (const std::exception& thrown) {
            harness::expect(false, thrown.what(), name, 0);
        }
        std::printf("%s %s\n", harness::failures == before ? "ok    " : "FAILED", name);
    }
    return harness::failures == 0 && !harness::tests.empty() ? 0 : 1;
}
