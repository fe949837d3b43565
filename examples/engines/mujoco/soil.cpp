// The soil checks in MuJoCo, and the docs' quick start.
#include "soil_rig.hpp"

#include "../common/soil_checks.hpp"

TEST(the_quick_start_feels_the_soil_and_replays) {
    mjSpec* spec = mj_parseXMLString(R"(<mujoco><worldbody><geom type="plane" size="2 2 1"/>
        <body pos="0 0 0.5"><freejoint/><geom size="0.15" mass="40"/><site name="ball" size="0.2"/></body>
        </worldbody><sensor><touch site="ball"/></sensor></mujoco>)", nullptr, nullptr, 0);
    mjModel* model = mj_compile(spec, nullptr);
    mjData* data = mj_makeData(model);
    {
        talus::FieldOptions options(201, 201, 0.02);
        options.origin_x = options.origin_y = -2;
        talus::Field field(options, {talus::material(TALUS_PRESET_DRY_SAND)});
        talus::MujocoOptions coupling;
        coupling.replaceFloor = true;
        talus::MujocoSoil soil(model, data, field, std::nullopt, coupling);  // All that can move.
        std::fputs(soil.warnings().c_str(), stderr);
        soil.step(140);  // In place of mj_step.
        const talus::MujocoSoil::State falling = soil.save();
        soil.step(500);
        const double height = data->qpos[2];
        soil.restore(falling);

        CHECK(data->time < 0.3 && soil.warnings().empty());
        for (int step = 0; step < 500; ++step) soil.step1(), soil.step2();
        soil.forward();
        CHECK(data->qpos[2] == height && height < 0.1);
        CHECK_NEAR(data->sensordata[0], 40 * GRAVITY, 4);
    }
    mj_deleteData(data), mj_deleteModel(model), mj_deleteSpec(spec);
}
