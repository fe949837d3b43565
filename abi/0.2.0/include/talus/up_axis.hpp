// One type for "up" in C++. In C, a field's TALUS_UP_Z is 0, and 0 as a sleep axis is X.
#ifndef TALUS_UP_AXIS_HPP
#define TALUS_UP_AXIS_HPP

#include <cstdint>
#include <stdexcept>
#include <string>

#include "../talus.h"

namespace talus {

/// Never cast a number to it, since `UpAxis(options.up)` turns a field's Z into X. Use `upAxisOf`.
enum class UpAxis : uint32_t { X = TALUS_SLEEP_UP_X, Y = TALUS_SLEEP_UP_Y, Z = TALUS_SLEEP_UP_Z };

/// A field's up, as in `sleepOptions.upAxis = talus::upAxisOf(field.options())`.
inline UpAxis upAxisOf(const talus_field_options& options) {
    if (options.up == TALUS_UP_Z) return UpAxis::Z;
    if (options.up == TALUS_UP_Y) return UpAxis::Y;
    throw std::invalid_argument("up is " + std::to_string(options.up) + ": it must be a TALUS_UP_ value");
}

inline UpAxis upAxisOf(const talus_sleep_options& options) { return UpAxis(options.up_axis); }

inline void setUpAxis(talus_field_options& options, UpAxis axis) {
    if (axis != UpAxis::Y && axis != UpAxis::Z) throw std::invalid_argument("a field's up axis must be Y or Z");
    options.up = axis == UpAxis::Y ? TALUS_UP_Y : TALUS_UP_Z;
}

inline void setUpAxis(talus_sleep_options& options, UpAxis axis) { options.up_axis = uint32_t(axis); }

}  // namespace talus

// With this switch `options.up_axis = TALUS_UP_Z` does not compile, and `UpAxis(TALUS_UP_Z)` is Z. It is not the default
// because `options.up = TALUS_UP_Z` stops compiling too: both members are plain integers.
#ifdef TALUS_STRICT_AXES
#undef TALUS_UP_Z
#define TALUS_UP_Z (::talus::UpAxis::Z)
#endif

#endif
