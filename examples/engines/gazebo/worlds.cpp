// The plug-in in whole worlds, as a server loads it from their SDF.
#include "../../../cpp_tests/check.hpp"
#include "world_checks/settings.hpp"
#include "world_checks/site.hpp"
#include "world_checks/vehicles.hpp"
#include "world_checks/views.hpp"
