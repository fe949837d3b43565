# The system plug-in talus-gazebo-soil. It finds libtalus in its own folder, both in a build and in an install.
find_package(gz-plugin REQUIRED COMPONENTS register)
find_package(gz-common REQUIRED COMPONENTS geospatial graphics)
find_package(gz-rendering REQUIRED)

add_library(talus-gazebo-soil MODULE system.cpp settings.cpp camera_view.cpp)
target_compile_features(talus-gazebo-soil PRIVATE cxx_std_17)
target_link_libraries(talus-gazebo-soil PRIVATE talus::talus
    gz-sim::core gz-plugin::register gz-common::geospatial gz-common::graphics gz-rendering::core)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "-O" AND NOT MSVC)
    target_compile_options(talus-gazebo-soil PRIVATE -O2)
endif()

if(APPLE)
    set(own_folder @loader_path)
else()
    set(own_folder $ORIGIN)
endif()
# Gazebo's folder is named, since the link path leaves it out if it is inside the checkout.
set_target_properties(talus-gazebo-soil PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    INSTALL_RPATH "${own_folder};$<TARGET_FILE_DIR:gz-rendering::gz-rendering>" INSTALL_RPATH_USE_LINK_PATH ON)

if(TALUS_INSTALL)
    install(TARGETS talus-gazebo-soil LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
