// Talus for C++17: thin RAII wrappers over talus.h that turn statuses into exceptions.
#ifndef TALUS_HPP
#define TALUS_HPP

#include "talus/batch.hpp"
#include "talus/coupling.hpp"
#include "talus/error.hpp"
#include "talus/exchange.hpp"
#include "talus/field.hpp"
#include "talus/sleep.hpp"
#include "talus/up_axis.hpp"

#endif
