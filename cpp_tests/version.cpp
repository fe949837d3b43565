#include <talus.hpp>

#include "check.hpp"

#if TALUS_VERSION_NUMBER < 2000
#error "The preprocessor must be able to compare versions."
#endif

TEST(the_library_is_at_least_as_new_as_the_header) {
    int major = -1, minor = -1, patch = -1;
    CHECK(std::sscanf(talus_version(), "%d.%d.%d", &major, &minor, &patch) == 3);
    CHECK(major * 1000000 + minor * 1000 + patch >= TALUS_VERSION_NUMBER);
}

TEST(the_last_error_starts_empty) { CHECK(std::strlen(talus_last_error()) == 0); }
