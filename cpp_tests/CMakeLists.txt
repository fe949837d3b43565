# Builds these tests against an installed Talus, for the platforms on which `cargo test --test native` does not run.
cmake_minimum_required(VERSION 3.21)
project(talus_tests CXX)

find_package(talus REQUIRED)
find_package(Threads REQUIRED)
link_libraries(talus::shared Threads::Threads ${CMAKE_DL_LIBS})

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# CMake would otherwise hide the warnings in Talus's headers.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
if(MSVC)
    add_compile_options(/permissive- /utf-8 /W3)
else()
    add_compile_options(-Wall -Wextra -Werror -pedantic)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(WIN32)
    list(APPEND sources windows/macros.cpp)
endif()

# Most of a test's build is the reading of the headers. One that sets a macro before them has to read them itself.
add_library(headers OBJECT version.cpp)
target_precompile_headers(headers PRIVATE <talus.hpp>)

enable_testing()
foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    file(STRINGS ${source} macros REGEX "^#define TALUS_|<windows.h>")
    if(NOT macros)
        target_precompile_headers(${name} REUSE_FROM headers)
    endif()
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# Windows has no rpath, and looks for the DLL beside the program.
if(WIN32)
    add_custom_command(TARGET version POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:talus::shared>" "$<TARGET_FILE_DIR:version>")
endif()
