// The soil checks in Jolt, and the docs' quick start.
#include "soil_rig.hpp"

#include "../common/soil_checks.hpp"

TEST(the_quick_start_leaves_a_rut) {
    Rig rig(TALUS_UP_Y);
    JPH::PhysicsSystem& system = rig.system;
    JPH::TempAllocator& scratch = rig.scratch;
    JPH::JobSystem& jobs = rig.jobs;
    const JPH::ObjectLayer staticLayer = JoltRuntime::STATIC;
    const JPH::BodyID wheel = rig.add({Form::CYLINDER, {0.3, 0.1, 0.3}}, {1, 1.5, 0.3}, 50);

    talus::FieldOptions options(101, 201, 0.03);  // 3 by 6 m, flat at height 0
    options.up = TALUS_UP_Y;
    talus::Field field(options, {talus::material(TALUS_PRESET_DRY_SAND)});
    talus::JoltSoil soil(system, staticLayer, field, {wheel});
    for (int step = 0; step < 480; ++step) {
        system.GetBodyInterface().AddTorque(wheel, {40, 0, 0});
        soil.step(1.0 / 240, scratch, jobs);  // In place of system.Update.
    }
    std::printf("sunk by %.0f mm\n", 1000 * field.forces(soil.id(wheel)).sinkage);

    CHECK(rig.position(wheel)[0] > 1.5 && rig.heightAt(1.2, 1.5) < -0.005);
}

TEST(the_hosts_shape_filter_still_applies) {
    struct Nothing : JPH::SimShapeFilter {
        bool ShouldCollide(const JPH::Body&, const JPH::Shape*, const JPH::SubShapeID&, const JPH::Body&,
                           const JPH::Shape*, const JPH::SubShapeID&) const override {
            return false;
        }
    } nothing;
    Rig rig(TALUS_UP_Y);
    rig.system.SetSimShapeFilter(&nothing);
    talus::Field field = sand(rig);
    const Body prop = rig.add(CRATE, {0, 0, 0.15}, 10);
    Soil soil = rig.attach(field, {});
    run(rig, soil, 0.5);
    CHECK(rig.position(prop)[2] < -0.5 && rig.system.GetSimShapeFilter() == &nothing);
}

TEST(a_reset_is_refused_once_a_body_is_gone) {
    Rig rig(TALUS_UP_Y);
    talus::Field field = sand(rig);
    const Body prop = rig.add(CRATE, {0, 0, 0.15}, 10);
    Soil soil = rig.attach(field, {});
    rig.remove(prop);
    CHECK_THROWS(std::logic_error, soil.reset(0));
    soil.markStart();
    soil.reset(0);
}
