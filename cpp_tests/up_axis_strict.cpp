// With TALUS_STRICT_AXES, TALUS_UP_Z cannot become a sleep axis of X even in the C struct, or by a cast.
#define TALUS_STRICT_AXES
#include <talus.hpp>

#include <type_traits>

#include "check.hpp"

using SleepAxis = decltype(talus_sleep_options::up_axis);
static_assert(!std::is_assignable_v<SleepAxis&, decltype(TALUS_UP_Z)>);
static_assert(std::is_assignable_v<SleepAxis&, decltype(TALUS_SLEEP_UP_Z)>);
static_assert(talus::UpAxis(TALUS_UP_Z) == talus::UpAxis::Z);

TEST(the_constant_means_z_to_both_kinds_of_options) {
    talus_sleep_options sleep{};
    talus::setUpAxis(sleep, TALUS_UP_Z);
    CHECK(sleep.up_axis == TALUS_SLEEP_UP_Z);

    talus::FieldOptions site(8, 8, 0.1);
    const uint32_t byDefault = site.up;
    site.up = TALUS_UP_Y;
    talus::setUpAxis(site, TALUS_UP_Z);
    CHECK(site.up == byDefault);
}
