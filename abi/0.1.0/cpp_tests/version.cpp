#include <talus.hpp>

#include "check.hpp"

TEST(the_version_has_three_numbers) {
    int major = -1, minor = -1, patch = -1;
    CHECK(std::sscanf(talus_version(), "%d.%d.%d", &major, &minor, &patch) == 3);
}

TEST(the_last_error_starts_empty) { CHECK(std::strlen(talus_last_error()) == 0); }
