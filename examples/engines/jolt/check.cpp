// Tests the Jolt adapter.
#include "../common/rigid_check.hpp"
#include "world.hpp"

TEST(a_drop_leaves_every_grain_as_it_was) {
    checkDrop<JoltWorld>([](const JoltWorld& world) {
        std::vector<std::tuple<bool, float, JPH::ObjectLayer, JPH::uint32>> grains;
        for (JPH::BodyID id : world.grains) {
            const JPH::Body& body = *world.system.GetBodyLockInterfaceNoLock().TryGetBody(id);
            grains.emplace_back(body.IsDynamic() && body.IsActive(),
                                body.GetMotionPropertiesUnchecked()->GetInverseMassUnchecked(), body.GetObjectLayer(),
                                body.GetCollisionGroup().GetGroupID());
        }
        return grains;
    });
}

TEST(freezing_stops_a_grain) { checkFreezingStopsAGrain<JoltWorld>(); }

TEST(a_woken_grain_has_the_gravity_that_was_set_while_it_slept) { checkGravityChanges<JoltWorld>(); }

TEST(a_volume_holds_a_turned_box) {
    JoltWorld world(SMALL_POOL, {});
    const JPH::Quat turn = JPH::Quat::sRotation(JPH::Vec3::sAxisY(), 1.0f);
    const JPH::BodyCreationSettings blade(new JPH::BoxShape({0.5f, 0.2f, 0.1f}), {1, 2, 3}, turn,
                                          JPH::EMotionType::Kinematic, 1);
    const talus::WakeVolume volume = talus::JoltPool::volumeOf(*world.system.GetBodyInterface().CreateBody(blade));
    CHECK(volume.shape == TALUS_WAKE_BOX && volume.half_extents[0] == 0.5 && volume.center[2] == 3);
    CHECK_NEAR(volume.qy, std::sin(0.5), 1e-6);
}

TEST(a_body_that_is_gone_is_refused) {
    JoltWorld world(SMALL_POOL, {{{0.5, 0.2, 0.02}, 0.02}});
    auto pool = world.pool();
    world.system.GetBodyInterface().RemoveBody(world.grains[0]);
    CHECK_THROWS(std::invalid_argument, talus::GranularPoolSleepController().arm(pool));
}

static size_t wakesInTheGuidesLoop(JoltWorld& world) {
    JPH::PhysicsSystem& system = world.system;
    const std::vector<JPH::BodyID>& grainIds = world.grains;
    const JPH::Body& ball = *world.ball;

    talus::JoltPool pool(system, grainIds);
    talus::SleepOptions options;
    options.upAxis = talus::UpAxis::Y;
    talus::GranularPoolSleepController sleep(options);
    sleep.arm(pool);
    for (int step = 0; step < 24; ++step) {
        sleep.update(pool, {talus::JoltPool::volumeOf(ball)}, 1.0 / 240);
        world.step();  // Your own call of system.Update.
    }
    sleep.release(pool);

    return sleep.wakeTransitions();
}

TEST(the_guide_s_loop_wakes_grains) {
    const auto world = settled<JoltWorld>(SMALL_POOL, 1);
    world->addBall({0.2, 0.2, 0.5});
    CHECK(wakesInTheGuidesLoop(*world) > 100);
}
