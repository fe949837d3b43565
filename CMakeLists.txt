# Builds libtalus with cargo, and offers it as talus::talus, talus::shared and talus::static.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(talus VERSION ${version} DESCRIPTION "Diggable soil and affordable grain pools" LANGUAGES C)

option(TALUS_STATIC "Make talus::talus the static library" OFF)
option(TALUS_INSTALL "Add Talus to the install" ${PROJECT_IS_TOP_LEVEL})
option(TALUS_GAZEBO "Build the Gazebo plug-in if Gazebo is found" ${PROJECT_IS_TOP_LEVEL})
set(TALUS_RUST_TARGET "" CACHE STRING "Rust's name for the target, when it is not the machine that builds")
set(TALUS_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

find_program(TALUS_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT TALUS_CARGO)
    message(FATAL_ERROR "Talus is built with cargo: install Rust, or set TALUS_CARGO to cargo's path")
endif()

# `shared` is the name that programs load, which build.rs also writes into the library.
if(WIN32)
    set(built talus.dll)
    set(shared talus.dll)
    set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
    if(MSVC)
        set(import talus.dll.lib)
        set(static talus.lib)
    else()
        set(import libtalus.dll.a)
        set(static libtalus.a)
    endif()
elseif(APPLE)
    set(built libtalus.dylib)
    set(shared libtalus.1.dylib)
    set(static libtalus.a)
    set(system_libraries iconv m)
else()
    set(built libtalus.so)
    set(shared libtalus.so.1)
    set(static libtalus.a)
    set(system_libraries util rt pthread m dl)
endif()

# Unoptimised soil is too slow to use, so every configuration gets the release build.
set(cargo_arguments build --release --lib --locked --target-dir "${TALUS_CARGO_TARGET_DIR}")
if(TALUS_RUST_TARGET)
    list(APPEND cargo_arguments --target "${TALUS_RUST_TARGET}")
endif()
cmake_path(APPEND TALUS_CARGO_TARGET_DIR ${TALUS_RUST_TARGET} release OUTPUT_VARIABLE from)
set(to "${PROJECT_BINARY_DIR}/lib")
set(link_inputs ${static} ${import})
list(TRANSFORM link_inputs PREPEND "${from}/" OUTPUT_VARIABLE built_link_inputs)
list(TRANSFORM link_inputs PREPEND "${to}/")
file(MAKE_DIRECTORY "${to}")
add_custom_target(talus_cargo ALL
    COMMAND "${TALUS_CARGO}" ${cargo_arguments}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${from}/${built}" "${to}/${shared}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${built_link_inputs} "${to}"
    BYPRODUCTS "${to}/${shared}" ${link_inputs}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

set(at @)
configure_file(cmake/talus-targets.cmake.in talus-targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/talus-targets.cmake")
talus_import_targets("${PROJECT_SOURCE_DIR}/include" "${to}" "${to}" GLOBAL)
add_dependencies(talus::shared talus_cargo)
add_dependencies(talus::static talus_cargo)

if(TALUS_INSTALL)
    include(cmake/install.cmake)
endif()

if(TALUS_GAZEBO AND NOT CMAKE_CROSSCOMPILING)
    # Gazebo's package needs C++, which the library does not.
    include(CheckLanguage)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
        find_package(gz-sim 10 QUIET)
    endif()
    if(gz-sim_FOUND)
        message(STATUS "Building the plug-in for Gazebo ${gz-sim_VERSION}")
        add_subdirectory(gazebo)
    else()
        message(STATUS "Gazebo 10 was not found, so its plug-in is left out")
    endif()
endif()
