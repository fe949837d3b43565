// The headers work after <windows.h>, whose macros take names such as `min`, `max`, `near` and `small`.
#ifdef __MINGW32__
// MinGW leaves out three of Microsoft's macros, and its standard library cannot bear them. So they come after it.
#include <bits/stdc++.h>
#include <windows.h>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char
#else
#include <windows.h>
#endif

#include <talus.hpp>
#include <talus/adapter/joints.hpp>
#include <talus/adapter/soil_adapter.hpp>

#include "../check.hpp"

TEST(a_pile_settles_in_a_program_that_has_the_macros) {
    talus::Field field(talus::FieldOptions(65, 65, 0.1));
    field.pour({3.2, 3.2, 5.0}, 1.0);
    field.settle();
    CHECK_NEAR(max(field.heightAt({3.2, 3.2, 0.0}), 0.0), 0.85, 0.15);
}
