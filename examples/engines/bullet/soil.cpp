// The soil checks in Bullet, and the docs' quick start.
#include "soil_rig.hpp"

#include "../common/soil_checks.hpp"
#include "own_checks.hpp"

TEST(the_quick_start_leaves_a_rut) {
    Rig rig(TALUS_UP_Z);
    btDiscreteDynamicsWorld& world = rig.world;
    btRigidBody* wheel = rig.add({Form::CYLINDER, {0.3, 0.1, 0.3}}, {1, 1.5, 0.3}, 50);

    talus::FieldOptions options(201, 101, 0.03);  // 6 by 3 m, flat at height 0, with z up
    talus::Field field(options, {talus::material(TALUS_PRESET_DRY_SAND)});
    talus::BulletSoil soil(world, field, {wheel});
    for (int step = 0; step < 480; ++step) {
        wheel->applyTorque({0, 40, 0});
        soil.step(1.0 / 240);  // In place of world.stepSimulation.
    }
    std::printf("sunk by %.0f mm\n", 1000 * field.forces(soil.id(wheel)).sinkage);

    CHECK(rig.position(wheel)[0] > 1.5 && rig.heightAt(1.2, 1.5) < -0.005);
}
