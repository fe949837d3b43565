// The vehicles of Gazebo's own worlds, with the floor taken out and the plug-in added with its defaults.
#pragma once

#include <gz/msgs/twist.pb.h>

#include <gz/sim/InstallationDirectories.hh>

#include "../simulation.hpp"

inline std::string gazebosWorld(const std::string& file, const std::string& floor) {
    const std::string world = readFile(gz::sim::getWorldInstallDir() + "/" + file);
    return withAdded(replaced(world, "<model name=" + floor, "</model>"), soilPlugin());
}

/// Drives ahead at 0.5 m/s, turns left, and stops. `halfTrack` is from its middle to a rut's.
inline void checkDrives(Simulation& simulation, const std::string& world, const std::string& model, double halfTrack) {
    const auto drive = [&](double speed, double turn, double seconds) {
        gz::msgs::Twist twist;
        twist.mutable_linear()->set_x(speed), twist.mutable_angular()->set_z(turn);
        simulation.send("/model/" + model + "/cmd_vel", twist);
        simulation.run(seconds);
        return simulation.pose(model);
    };
    drive(0, 0, 0.5);
    const gz::math::Pose3d start = drive(0.5, 0, 1), ahead = drive(0.5, 0, 2);
    const gz::math::Pose3d turned = drive(0, 0.5, 2), stopped = drive(0, 0, 1), later = drive(0, 0, 0.5);
    const double speed = (ahead.X() - start.X()) / 2;
    const double rut = -heightsOf(simulation, world).at(start.X(), start.Y() + halfTrack);
    std::printf("  %s drives at %.3f m/s, turns %.2f rad, leaves ruts of %.0f mm, and runs at %.1f times real time\n",
                model.c_str(), speed, turned.Yaw(), 1e3 * rut, simulation.speed());
    CHECK(speed > 0.4 && speed < 0.505 && std::fabs(ahead.Y() - start.Y()) < 0.02);
    // The command comes to a radian, less the skid.
    CHECK(turned.Yaw() > 0.25 && turned.Yaw() < 2);
    CHECK(later.Pos().Distance(stopped.Pos()) < 0.002);
    CHECK(rut > 0 && rut < 0.05);
    CHECK(simulation.speed() > 1);
}

TEST(gazebos_skid_steered_vehicle_drives) {
    Simulation simulation(gazebosWorld("diff_drive_skid.sdf", "\"ground_plane\""), 0.001);
    checkDrives(simulation, "diff_drive", "vehicle_blue", 0.625);
}

TEST(gazebos_tracked_vehicle_drives) {
    // Its pallet would have to be downloaded.
    const std::string world = gazebosWorld("tracked_vehicle_simple.sdf", "'ground_plane'");
    Simulation simulation(replaced(world, "<include>", "</include>"), 0.004);
    checkDrives(simulation, "default", "simple_tracked", 0.2);
}
