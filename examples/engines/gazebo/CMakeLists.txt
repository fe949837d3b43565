# Builds SOURCE as PROGRAM with FLAGS, for engine.sh.
cmake_minimum_required(VERSION 3.21)
project(talus_gazebo_example LANGUAGES C CXX)
find_package(gz-sim 10 REQUIRED)
find_package(gz-common REQUIRED COMPONENTS graphics)

cmake_path(GET PROGRAM FILENAME name)
cmake_path(GET PROGRAM PARENT_PATH folder)
add_executable(${name} "${SOURCE}")
set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}")
# The time goes in Gazebo and in libtalus, so optimising further would only slow the build.
target_compile_options(${name} PRIVATE ${FLAGS} -Og)
target_link_libraries(${name} PRIVATE gz-sim::core gz-common::graphics ${FLAGS})
# A packaged Gazebo may need a newer C++ library than the compiler's, and brings it.
target_link_directories(${name} PRIVATE "$<TARGET_FILE_DIR:gz-sim::gz-sim>")
