// What a world's SDF can say to the plug-in, rightly and wrongly.
#pragma once

#include <gz/msgs/boolean.pb.h>
#include <gz/msgs/entity_factory.pb.h>
#include <unistd.h>

#include <filesystem>
#include <gz/common/Console.hh>
#include <gz/common/Image.hh>

#include "site.hpp"

namespace small {

constexpr double DT = 0.004;

inline std::string world(const std::string& contents) {
    return "<sdf version='1.9'><world name='small'>"
           "<physics name='steps' type='dart'><max_step_size>0.004</max_step_size></physics>"
           "<plugin filename='gz-sim-physics-system' name='gz::sim::systems::Physics'/>"
           "<plugin filename='gz-sim-user-commands-system' name='gz::sim::systems::UserCommands'/>" +
           contents + "</world></sdf>";
}

/// A cube of 0.3 m and 300 kg.
inline std::string block(const std::string& name, const std::string& position) {
    return "<model name='" + name + "'><pose>" + position + " 0 0 0</pose><link name='link'><inertial><mass>300</mass>"
           "<inertia><ixx>4.5</ixx><iyy>4.5</iyy><izz>4.5</izz></inertia></inertial><collision name='cube'>"
           "<geometry><box><size>0.3 0.3 0.3</size></box></geometry></collision></link></model>";
}

/// What Gazebo prints while it loads and steps a world.
inline std::string outputOf(const std::string& contents) {
    std::FILE* file = std::tmpfile();
    std::fflush(nullptr);
    const int out = dup(STDOUT_FILENO), error = dup(STDERR_FILENO);
    dup2(fileno(file), STDOUT_FILENO), dup2(fileno(file), STDERR_FILENO);
    const int verbosity = gz::common::Console::Verbosity();
    gz::common::Console::SetVerbosity(2);
    Simulation(world(contents), DT).run(2 * DT);
    gz::common::Console::SetVerbosity(verbosity);
    std::fflush(nullptr);
    dup2(out, STDOUT_FILENO), dup2(error, STDERR_FILENO), close(out), close(error);
    std::rewind(file);
    std::string text;
    for (int letter; (letter = std::fgetc(file)) != EOF;) text += char(letter);
    std::fclose(file);
    return text;
}

}  // namespace small

TEST(only_the_named_models_sink_whenever_they_are_spawned) {
    using namespace small;
    const std::string plugin = soilPlugin("<size>4 4</size><touches>first</touches><touches>late::link</touches>");
    // They stand so close that the ground under the prop is under the others too.
    Simulation simulation(world(plugin + block("first", "0.1 0 0.15") + block("prop", "0.1 0.35 0.15")), DT);
    simulation.run(1);
    const double sunk = 0.15 - simulation.pose("first").Z();
    CHECK(sunk > 0.02 && sunk < 0.15);
    CHECK_NEAR(simulation.pose("prop").Z(), 0.15, 0.01);

    gz::msgs::EntityFactory request;
    request.set_sdf("<sdf version='1.9'>" + block("late", "0.1 0.7 0.15") + "</sdf>");
    gz::msgs::Boolean reply;
    bool isTaken = false;
    CHECK(simulation.node.Request("/world/small/create", request, 5000, reply, isTaken) && isTaken);
    simulation.remove("first");
    simulation.run(1);
    CHECK_NEAR(0.15 - simulation.pose("late").Z(), sunk, 0.1 * sunk);

    simulation.reset();
    simulation.run(1);
    CHECK_NEAR(0.15 - simulation.pose("first").Z(), sunk, 1e-6);
    CHECK(heightsOf(simulation, "small").at(0.1, 0.7) == 0);
}

TEST(a_materials_values_replace_its_presets) {
    const auto sinkageIn = [](const std::string& material) {
        const std::string plugin = soilPlugin("<size>2 2</size><material>" + material + "</material>");
        Simulation simulation(small::world(plugin + small::block("block", "0 0 0.15")), small::DT);
        simulation.run(1);
        return 0.15 - simulation.pose("block").Z();
    };
    const double inSand = sinkageIn("");
    CHECK(sinkageIn("<preset>road</preset>") < 0.5 * inSand);
    CHECK(sinkageIn("<bekker_kphi>2e7</bekker_kphi>") < 0.5 * inSand);
}

TEST(a_heightmap_gives_the_site) {
    // It is white at the top right, and black at the other corners.
    const unsigned char pixels[] = {0, 0, 0, 255, 255, 255, 0, 0, 0, 0, 0, 0};
    const auto path = std::filesystem::temp_directory_path() / ("talus-hill-" + std::to_string(getpid()) + ".png");
    gz::common::Image image;
    image.SetFromData(pixels, 2, 2, image.RGB_INT8), image.SavePNG(path);
    const std::string plugin = soilPlugin("<size>4 6</size><center>10 20 1</center><heightmap><uri>" + path.string() +
                                          "</uri><height>0.4</height></heightmap>");
    Simulation simulation(small::world(plugin), small::DT);
    const Heights heights = heightsOf(simulation, "small");
    std::filesystem::remove(path);
    for (const auto& [x, y, height] : {std::tuple{12, 23, 1.4}, {12, 17, 1}, {8, 23, 1}, {10, 20, 1.1}}) {
        CHECK_NEAR(heights.at(x, y), height, 0.002);
    }
}

TEST(a_mistake_in_the_sdf_is_named_and_the_server_runs_on) {
    const std::string floor = "<model name='floor'><static>true</static><link name='link'><collision name='plane'>"
                              "<geometry><plane/></geometry></collision></link></model>";
    const std::pair<std::string, const char*> mistakes[] = {
        {soilPlugin("<sise>4 4</sise>"), "takes no <sise>"},
        {soilPlugin("<size>4</size>"), "<size> is '4', and must be 2 numbers"},
        {soilPlugin("<size>1e9 4</size>"), "each side of <size>"},
        {soilPlugin("<cell_size>nan</cell_size>"), "<cell_size> is 'nan'"},
        {soilPlugin("<material>loam</material>"), "in its <preset>"},
        {soilPlugin("<material><preset>cheese</preset></material>"), "one of dry_sand"},
        {soilPlugin("<material><density>-1</density></material>"), "density"},
        {soilPlugin("<heightmap><uri>missing.png</uri></heightmap>"), "missing.png cannot be read"},
        {soilPlugin("<touches>nobody</touches>"), "is named 'nobody'"},
        {soilPlugin() + "<gravity>0 0 0</gravity>", "<gravity> must point down"},
        {soilPlugin() + floor + small::block("block", "0 0 1"), "remove that floor"},
        {"<model name='host'><link name='link'/>" + soilPlugin() + "</model>", "belongs in a <world>"}};
    for (const auto& [contents, words] : mistakes) {
        const std::string output = small::outputOf(contents);
        const size_t ours = output.find("Talus: ");
        harness::expect(output.find(words, ours) != std::string::npos, output.c_str(), words, 0);
    }
    CHECK(small::outputOf(soilPlugin() + small::block("block", "0 0 1")).find("Talus") == std::string::npos);
}
