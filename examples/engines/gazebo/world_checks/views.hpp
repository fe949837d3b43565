// The soil shows in Gazebo's cameras, and is sent to its GUI.
#pragma once

#include <gz/msgs/marker.pb.h>
#include <malloc.h>

#include <gz/common/Image.hh>

#include "site.hpp"

inline std::string cameraAt(const std::string& pose, const std::string& type, int width, int height, double view) {
    std::ostringstream text;
    text << "<model name='" << type << "'><static>true</static><pose>" << pose << "</pose><link name='link'>"
         << "<sensor name='eye' type='" << type << "'><topic>/" << type << "</topic><update_rate>10</update_rate>"
         << "<camera><horizontal_fov>" << view << "</horizontal_fov><clip><near>0.1</near><far>50</far></clip>"
         << "<image><width>" << width << "</width><height>" << height << "</height></image></camera>"
         << "</sensor></link></model>";
    return text.str();
}

/// With TALUS_PICTURE set, it saves the colour camera's picture under that name.
TEST(cameras_see_the_ruts) {
    // The depth camera looks straight down at the start of the ruts, with x up its picture and y to the left.
    constexpr double X = -1.5, Y = 0.4, HEIGHT = 3, VIEW = 0.4;
    constexpr int SIDE = 64, WIDTH = 960, ROWS = 540;
    const std::string cameras =
        "<plugin filename='gz-sim-sensors-system' name='gz::sim::systems::Sensors'/>" +
        cameraAt("-1.5 0.4 3 0 1.5707963 0", "depth_camera", SIDE, SIDE, VIEW) +
        cameraAt("1.3 -4.1 2.7 0 0.6 1.9", "camera", WIDTH, ROWS, 1.05);
    Simulation simulation(withAdded(site::world(), cameras), site::DT);
    site::scoop(simulation);

    const Heights depths(next<gz::msgs::Image>(simulation, "/depth_camera")), soil = heightsOf(simulation, "site");
    double miss = 0, relief = 0;
    for (int pixel = 0; pixel < SIDE * SIDE; ++pixel) {
        const double depth = depths.values.at(size_t(pixel));
        const auto across = [&](int at) { return depth * std::tan(VIEW / 2) * (SIDE - 1 - 2 * at) / SIDE; };
        const double height = soil.at(X + across(pixel / SIDE), Y + across(pixel % SIDE));
        miss += std::fabs(HEIGHT - depth - height) / (SIDE * SIDE), relief += std::fabs(height) / (SIDE * SIDE);
    }
    std::printf("  a depth camera misses ground of %.1f mm mean relief by %.1f mm\n", 1e3 * relief, 1e3 * miss);
    CHECK(relief > 0.005 && miss < 0.25 * relief);

    const gz::msgs::Image picture = next<gz::msgs::Image>(simulation, "/camera");
    gz::common::Image image;
    image.SetFromData(reinterpret_cast<const unsigned char*>(picture.data().data()), WIDTH, ROWS, image.RGB_INT8);
    const gz::math::Color mean = image.AvgColor();
    CHECK(mean.R() > mean.G() && mean.G() > mean.B() && mean.B() > 0.1);
    if (const char* path = std::getenv("TALUS_PICTURE")) image.SavePNG(path);

    // Each of these episodes replaces hundreds of meshes, which the renderer has to free.
    const auto bytesAfterAnEpisode = [&] {
        simulation.reset();
        const Heights first(next<gz::msgs::Image>(simulation, "/depth_camera"));
        CHECK_NEAR(first.values.at(SIDE / 2 * SIDE + 8), HEIGHT, 0.002);
        for (int frame = 0; frame < 15; ++frame) next<gz::msgs::Image>(simulation, "/depth_camera");
        return double(mallinfo2().uordblks + mallinfo2().hblkhd);
    };
    const double bytes = bytesAfterAnEpisode();
    CHECK(bytesAfterAnEpisode() < bytes + 8e6);
}

TEST(a_gui_that_opens_late_is_sent_all_of_the_ground) {
    Simulation simulation(site::world(), site::DT);
    simulation.run(1);
    std::mutex mutex;
    std::map<uint64_t, gz::msgs::Marker> markers;
    std::function keep = [&](const gz::msgs::Marker& marker) {
        const std::lock_guard lock(mutex);
        markers[marker.id()] = marker;
    };
    gz::transport::Node gui;
    gui.Advertise("/marker", keep);
    // Whether the whole site is drawn once, with a rut at `x`.
    const auto showsRutAt = [&](double x) {
        const std::lock_guard lock(mutex);
        double area = 0, lowest = 0;
        for (const auto& [id, marker] : markers) {
            for (int k = 0; k + 2 < marker.point_size(); k += 3) {
                const auto &a = marker.point(k), &b = marker.point(k + 1), &c = marker.point(k + 2);
                area += ((b.x() - a.x()) * (c.y() - a.y()) - (b.y() - a.y()) * (c.x() - a.x())) / 2;
                if (std::fabs(a.x() - x) < site::CELL) lowest = std::min(lowest, a.z());
            }
        }
        return std::fabs(area - 16 * 16) < 1e-6 && lowest < -0.01;
    };
    waitUntil([&] { return showsRutAt(-1.6); }, "the ground's markers");
    CHECK(!showsRutAt(-0.7));
    simulation.run(2);
    waitUntil([&] { return showsRutAt(-0.7); }, "the new ruts' markers");
}
