# Used by engine.sh, which passes SOURCE, PROGRAM and the FLAGS that bring in Talus.
cmake_minimum_required(VERSION 3.20)
project(talus_jolt_example CXX)
find_package(Jolt REQUIRED)

add_executable(example "${SOURCE}")
cmake_path(GET PROGRAM PARENT_PATH folder)
cmake_path(GET PROGRAM FILENAME name)
set_target_properties(example PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}" OUTPUT_NAME "${name}")
target_compile_options(example PRIVATE ${FLAGS})
target_link_libraries(example PRIVATE Jolt::Jolt ${FLAGS})
