// Tests the Jolt adapter.
#include "../common/rigid_check.hpp"
#include "endless_world.hpp"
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

TEST(the_up_axis_follows_the_engine_s_gravity) { checkUpAxis<JoltWorld>(); }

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
    talus::GranularPoolSleepController sleep;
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

static talus::Field flatSite() {
    talus::FieldOptions site(201, 201, 0.025);
    talus::setUpAxis(site, talus::UpAxis::Y);
    return talus::Field(site);
}

static void endlessBedOfTheGuide(EndlessWorld& world, talus::Field& field) {
    JPH::PhysicsSystem& system = world.system;
    const JPH::Body& ball = *world.ball;

    JPH::BodyCreationSettings grain;
    grain.mObjectLayer = EndlessWorld::grainSettings().mObjectLayer;  // Your own layer of moving bodies.
    grain.mFriction = 0.5f;
    talus::JoltExchangePool pool(system, grain);
    talus::Exchange exchange(field, talus::ExchangeOptions(0.018, 0.022));
    for (int step = 0; step < 24; ++step) {
        exchange.update(pool, {talus::JoltPool::volumeOf(ball)}, 1.0 / 240);
        world.step();  // Your own call of system.Update.
    }
    exchange.release(pool);
}

TEST(the_guide_s_endless_bed_stops_a_ball_and_keeps_its_dent) {
    talus::Field field = flatSite();
    EndlessWorld world(30000, {{2, 2, 0.13}, BALL_RADIUS}, BALL_MASS);
    world.ball->SetLinearVelocity({0, -2, 0});
    endlessBedOfTheGuide(world, field);
    CHECK(world.ball->GetPosition().GetY() > 0 && world.ball->GetLinearVelocity().GetY() > -1);
    CHECK(field.heightAt({2, 0, 2}) < -0.005 && world.system.GetNumBodies() == 1);
}

TEST(a_system_that_is_full_loses_no_soil_and_the_pool_takes_its_bodies_with_it) {
    talus::Field field = flatSite();
    talus::ExchangeOptions options(0.018, 0.022);
    options.margin = options.depth = 0.05;
    talus::Exchange exchange(field, options);
    EndlessWorld world(3000, {{4, 4, 9}, BALL_RADIUS}, BALL_MASS);
    const int64_t mass = world.recountMass(field, exchange);
    {
        talus::JoltExchangePool pool(world.system, EndlessWorld::grainSettings());
        const auto update = [&](double x, double radius) {
            exchange.update(pool, {talus::WakeVolume::sphere({x, radius, 2}, radius)}, 0);
        };
        CHECK_THROWS(std::length_error, update(2, 1));
        CHECK(world.system.GetNumBodies() == 1 && world.recountMass(field, exchange) == mass);
        for (double x : {1.0, 1.2, 3.0}) {
            update(x, 0.05);
            world.step();
            CHECK(world.recountMass(field, exchange) == mass && world.system.GetNumBodies() == pool.size() + 1);
            CHECK(world.system.GetNumActiveBodies(JPH::EBodyType::RigidBody) == exchange.stats().awake_count + 1);
        }
        CHECK(exchange.stats().grains_removed > 0 && exchange.stats().awake_count > 0);
    }
    CHECK(world.system.GetNumBodies() == 1);
}
