# A stand-alone user of Talus. With -DTALUS_GIT=URL it fetches and builds the library; without, it finds an install.
cmake_minimum_required(VERSION 3.21)
project(talus_consumer C CXX)

set(TALUS_GIT "" CACHE STRING "The git URL of Talus")
set(TALUS_GIT_TAG "origin/HEAD" CACHE STRING "The tag, branch or commit to fetch")

if(TALUS_GIT)
    include(FetchContent)
    FetchContent_Declare(talus GIT_REPOSITORY "${TALUS_GIT}" GIT_TAG "${TALUS_GIT_TAG}")
    FetchContent_MakeAvailable(talus)
else()
    find_package(talus 0.3 REQUIRED)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Werror)
endif()

add_executable(dig dig.c)
target_link_libraries(dig PRIVATE talus::talus)
add_executable(sleep sleep.cpp)
target_link_libraries(sleep PRIVATE talus::talus)

enable_testing()
foreach(program dig sleep)
    add_test(NAME ${program} COMMAND ${program})
    # Windows has no rpath, and looks for the DLL beside the program.
    if(WIN32)
        add_custom_command(TARGET ${program} POST_BUILD
            COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:talus::shared>" "$<TARGET_FILE_DIR:${program}>")
    endif()
endforeach()
