// Tests the Bullet adapter.
#include "../common/rigid_check.hpp"
#include "world.hpp"

TEST(a_drop_leaves_every_grain_as_it_was) {
    checkDrop<BulletWorld>([](const BulletWorld& world) {
        std::vector<std::tuple<btScalar, btScalar, btScalar, int, int, int, int, bool>> grains;
        for (const btRigidBody* body : world.grains) {
            const btBroadphaseProxy& proxy = *body->getBroadphaseHandle();
            grains.emplace_back(body->getInvMass(), body->getInvInertiaDiagLocal().x(), body->getGravity().z(),
                                body->getCollisionFlags(), body->getActivationState(), proxy.m_collisionFilterGroup,
                                proxy.m_collisionFilterMask, world.world.getForceUpdateAllAabbs());
        }
        return grains;
    });
}

TEST(freezing_stops_a_grain) { checkFreezingStopsAGrain<BulletWorld>(); }

TEST(the_up_axis_follows_the_engine_s_gravity) { checkUpAxis<BulletWorld>(); }

TEST(a_woken_grain_has_the_gravity_that_was_set_while_it_slept) { checkGravityChanges<BulletWorld>(); }

TEST(what_the_host_gave_one_grain_outlasts_its_sleep) {
    BulletWorld world(SMALL_POOL, {{{0.2, 0.2, 0.02}, 0.02}, {{0.4, 0.2, 0.02}, 0.02}, {{0.6, 0.2, 0.02}, 0.02}});
    const btVector3 own(1, 0, 0), moon(0, 0, -1.62f);
    btRigidBody &exempt = *world.grains[0], &plain = *world.grains[1], &changed = *world.grains[2];
    exempt.setFlags(exempt.getFlags() | BT_DISABLE_WORLD_GRAVITY);
    exempt.setGravity(own);
    plain.setGravity(own);
    auto pool = world.pool();
    talus::GranularPoolSleepController sleep;
    sleep.arm(pool);
    sleep.release(pool);
    CHECK(plain.getGravity() == own);

    sleep.arm(pool);
    world.world.setGravity(moon);
    changed.setGravity(own);
    changed.setMassProps(2, {1, 1, 1});
    pool.forget(plain);
    CHECK(plain.getGravity() == moon);
    sleep.release(pool);
    CHECK(exempt.getGravity() == own && changed.getGravity() == own && changed.getMass() == 2);
}

TEST(sleepers_have_no_pairs_or_contacts_until_they_wake) {
    BulletWorld world(SMALL_POOL, {{{0.5, 0.2, 0.02}, 0.02}, {{0.5, 0.2, 0.06}, 0.02}});
    run(world, 0.1);
    const auto pairs = [&] { return world.world.getPairCache()->getNumOverlappingPairs(); };
    auto pool = world.pool();
    talus::GranularPoolSleepController sleep(talus::BulletPool::aboveJitter());
    sleep.arm(pool);
    run(world, 0.1);
    CHECK(pairs() == 0 && world.world.getDispatcher()->getNumManifolds() == 0);
    pool.forget(*world.grains[1]);
    CHECK(pairs() == 1 && world.grains[1]->getInvMass() > 0);
    sleep.release(pool);
    CHECK(pairs() == 2);
}

TEST(a_volume_holds_a_turned_box) {
    btBoxShape shape({0.5f, 0.2f, 0.1f});
    btRigidBody blade(0, nullptr, &shape);
    blade.setWorldTransform(btTransform(btQuaternion({0, 1, 0}, 1), {1, 2, 3}));
    const talus::WakeVolume volume = talus::BulletPool::volumeOf(blade);
    CHECK(volume.shape == TALUS_WAKE_BOX && volume.center[2] == 3);
    CHECK_NEAR(volume.half_extents[0], 0.5, 1e-6);
    CHECK_NEAR(volume.qy, std::sin(0.5), 1e-6);
}

static size_t wakesInTheGuidesLoop(btDiscreteDynamicsWorld& world, std::vector<btRigidBody*> grains,
                                   btRigidBody& ball) {
    talus::BulletPool pool(world, grains);
    talus::GranularPoolSleepController sleep(talus::BulletPool::aboveJitter());
    sleep.arm(pool);
    for (int step = 0; step < 24; ++step) {
        sleep.update(pool, {talus::BulletPool::volumeOf(ball)}, 1.0 / 240);
        world.stepSimulation(1.0f / 240, 0);
    }
    sleep.release(pool);

    return sleep.wakeTransitions();
}

TEST(the_guide_s_loop_wakes_grains) {
    const auto world = settled<BulletWorld>(SMALL_POOL, 1);
    world->addBall({0.2, 0.2, 0.5});
    CHECK(wakesInTheGuidesLoop(world->world, world->grains, *world->ball) > 100);
}
