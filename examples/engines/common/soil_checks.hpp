// One list of checks for the soil adapter of every engine. Include it after that engine's `Rig`.
#pragma once

#include "soil_checks/forces.hpp"
#include "soil_checks/ground.hpp"
#include "soil_checks/life.hpp"
#include "soil_checks/mechanisms.hpp"
#include "soil_checks/vehicles.hpp"
