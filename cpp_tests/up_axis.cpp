// A field's TALUS_UP_Z is 0, which as a sleep axis is X. The wrapper takes no number for an axis.
#include <talus.hpp>

#include <type_traits>

#include "check.hpp"

using talus::UpAxis;

namespace {

const auto set = [](auto& options, auto axis) -> decltype(talus::setUpAxis(options, axis)) {};
template <class Options, class Axis>
constexpr bool canSet = std::is_invocable_v<decltype(set), Options&, Axis>;

using FieldUp = decltype(talus_field_options::up);
static_assert(canSet<talus_sleep_options, UpAxis> && canSet<talus::FieldOptions, UpAxis>);
static_assert(!canSet<talus_sleep_options, decltype(TALUS_UP_Z)> && !canSet<talus_sleep_options, FieldUp>);
static_assert(!canSet<talus::FieldOptions, decltype(TALUS_SLEEP_UP_Z)>);
static_assert(!std::is_assignable_v<decltype(talus::SleepOptions::upAxis)&, decltype(TALUS_UP_Z)>);
static_assert(!std::is_assignable_v<decltype(talus::SleepOptions::upAxis)&, FieldUp>);

// Unless asked, the wrapper leaves the C constant a number.
static_assert(std::is_same_v<decltype(TALUS_UP_Z), int>);

}  // namespace

TEST(a_controller_takes_its_axis_from_a_field) {
    struct Case {
        UpAxis axis;
        uint32_t inField, inSleep;
    };
    for (const Case& it : {Case{UpAxis::Z, TALUS_UP_Z, TALUS_SLEEP_UP_Z}, Case{UpAxis::Y, TALUS_UP_Y, TALUS_SLEEP_UP_Y}}) {
        talus::FieldOptions site(8, 8, 0.1);
        talus::setUpAxis(site, it.axis);
        const talus::Field field(site);
        CHECK(field.options().up == it.inField);

        talus::SleepOptions options;
        options.upAxis = talus::upAxisOf(field.options());
        CHECK(options.toC().up_axis == it.inSleep);
        CHECK(talus::GranularPoolSleepController(options).options().upAxis == it.axis);
    }
}

TEST(an_axis_that_a_field_cannot_have_is_refused) {
    talus::FieldOptions site(8, 8, 0.1);
    CHECK_THROWS(std::invalid_argument, talus::setUpAxis(site, UpAxis::X));
    site.up = TALUS_SLEEP_UP_Z;
    CHECK_THROWS(std::invalid_argument, talus::upAxisOf(site));
    CHECK_THROWS(std::invalid_argument, talus::Field{site});
}
