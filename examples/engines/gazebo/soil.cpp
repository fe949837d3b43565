// The soil checks in Gazebo's physics.
#include "soil_rig.hpp"

#include "../common/soil_checks.hpp"
#include "own_checks.hpp"
