// Tests the LAMMPS adapters, on any number of ranks.
#include "../../../cpp_tests/check.hpp"

#include "../common/drop.hpp"
#include "endless/checks.hpp"
#include "tool.hpp"

using talus::lammps::Hooks;
using Volumes = std::vector<talus::WakeVolume>;

static const struct Mpi {
    Mpi() { MPI_Init(nullptr, nullptr); }
    ~Mpi() { MPI_Finalize(); }
} mpi;

static double total(double own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

static std::vector<bool> asleepById(const talus::LammpsSleep& sleep) {
    std::vector<bool> asleep(SMALL_POOL.count + 1);
    for (int tag : sleep.sleepingAtoms()) asleep[tag] = true;
    return asleep;
}

static bool touch(const Sphere& a, const Sphere& b, bool periodic) {
    Vec3 offset = Vec3::from(a.center) - Vec3::from(b.center);
    if (periodic) offset[1] -= SMALL_POOL.width * std::round(offset[1] / SMALL_POOL.width);
    return norm(offset) < a.radius + b.radius;
}

/// The contacts of awake grains that the pair style was not given.
static double missedContacts(World& world, const std::vector<bool>& asleep) {
    const std::vector<Sphere> spheres = world.spheres();
    const auto matters = [&](int a, int b) {
        return !(asleep[a] && asleep[b]) && touch(spheres[a - 1], spheres[b - 1], world.lmp.domain->yperiodic);
    };
    double all = 0, listed = 0;
    for (int a = 1; a <= SMALL_POOL.count; ++a)
        for (int b = 1; b < a; ++b) all += matters(a, b);
    const LAMMPS_NS::NeighList& list = *world.lmp.force->pair->list;
    const LAMMPS_NS::Atom& atom = *world.lmp.atom;
    for (const int* i = list.ilist; i != list.ilist + list.inum; ++i)
        for (const int* j = list.firstneigh[*i]; j != list.firstneigh[*i] + list.numneigh[*i]; ++j) {
            // With newton off, a pair across two ranks is in both their lists.
            listed +=
                matters(atom.tag[*i], atom.tag[*j]) * (*j < atom.nlocal || world.lmp.force->newton_pair ? 1 : 0.5);
        }
    return all - total(listed);
}

static void checkPlough(std::unique_ptr<World> world, double y) {
    const std::vector<Sphere> start = world->spheres();
    Tool blade(*world, Tool::BOX, {0.01, 0.05, 0.2}, {0.1, y, 0.5});
    blade.velocity = {2, 0, -0.5};
    // This hook comes before the adapter's, so it sees the list as the pair style did.
    Hooks& probe = Hooks::add(world->lmp, "probe");
    talus::SleepOptions options;
    options.halo = 0.06, options.quietSteps = 2, options.impactSpeed = 1;
    SleepRound sleep(blade, *world, options);
    double missed = 0, fewestListed = INFINITY;
    probe.afterForces = [&] {
        if (world->lmp.update->ntimestep % 41 != 0) return;
        missed += std::abs(missedContacts(*world, asleepById(sleep)));
        fewestListed = std::min(fewestListed, total(world->lmp.atom->nfirst));
    };
    world->run(0.1);
    world->run(0.15);
    CHECK(missed == 0 && fewestListed < SMALL_POOL.count / 2);
    CHECK(sleep.stats().wake_transitions > 100 && sleep.stats().sleep_transitions > 10);
    const std::vector<Sphere> end = world->spheres();
    const auto moved = [&](double low, double high) {
        int count = 0;
        for (size_t k = 0; k < start.size(); ++k) {
            count += start[k].center[0] > low && start[k].center[0] < high && start[k].center != end[k].center;
        }
        return count;
    };
    CHECK(moved(0.3, 0.6) > 50 && moved(1.05, 1.1) == 0);
}

TEST(a_cached_bed_stays_at_rest_in_every_world_of_a_process) {
    World::settled(SMALL_POOL, 1);
    for (World& world : std::array<World, 2>()) {
        world.load(World::nameOf(SMALL_POOL, 1));
        const double depth = depthOf(world.spheres());
        world.run(0.02);
        CHECK_NEAR(depthOf(world.spheres()), depth, 1e-5);
    }
}

TEST(no_contact_is_missed_and_sleepers_stay_put) { checkPlough(World::settled(SMALL_POOL, 1), 0.18); }

static std::unique_ptr<World> periodicInY() {
    auto world = World::settled(SMALL_POOL, 1);
    for (const char* line : {"newton on off", "unfix wall_y", "run 0", "change_box all boundary f p f"})
        world->command(line);
    world->settle(0.6);
    return world;
}

TEST(nor_is_one_missed_across_a_periodic_side_with_newton_on) { checkPlough(periodicInY(), 0.0); }

TEST(a_volume_wakes_the_grains_across_a_periodic_side) {
    const auto world = periodicInY();
    talus::SleepOptions options;
    options.halo = 0.05;
    talus::LammpsSleep sleep(world->lmp, "grains", options);
    const Sphere reach{{0.5, 0.0, 0.15}, 0.1};
    sleep.arm(1, [&] { return Volumes{talus::WakeVolume::sphere(reach.center, 0.05)}; });
    world->run(2 * TIME_STEP);
    const std::vector<bool> asleep = asleepById(sleep);
    const std::vector<Sphere> spheres = world->spheres();
    int across = 0;
    for (int id = 1; id <= SMALL_POOL.count; ++id) {
        if (!touch({spheres[id - 1].center, -0.001}, reach, true)) continue;
        CHECK(!asleep[id]);
        across += spheres[id - 1].center[1] > SMALL_POOL.width / 2;
    }
    CHECK(across > 10 && sleep.stats().awake_share < 0.5);
}

TEST(freezing_clears_velocities_and_contact_history) {
    const auto world = World::settled(SMALL_POOL, 1);
    talus::SleepOptions options;
    options.policy = talus::SleepPolicy::RADIUS;
    talus::LammpsSleep sleep(world->lmp, "grains", options);
    int step = 0;
    sleep.arm(1, [&] { return ++step == 20 ? Volumes{} : Volumes{talus::WakeVolume::sphere({}, 10)}; });
    // Only friction turns a sphere, and between grains at rest only its history makes any.
    std::vector<double> torques;
    Hooks::add(world->lmp, "probe").afterForces = [&] {
        double sum = 0;
        for (int i = 0; i < world->lmp.atom->nlocal; ++i) sum += norm(Vec3::from(world->lmp.atom->torque[i]));
        torques.push_back(total(sum));
    };
    world->run(21 * TIME_STEP);
    CHECK(torques[19] > 1e-3 && torques[21] == 0);
}

TEST(release_restores_groups_and_settings) {
    const auto world = World::settled(SMALL_POOL, 1);
    LAMMPS_NS::LAMMPS& lmp = world->lmp;
    world->command("group some id < 100");
    const auto describe = [&] {
        double masks = 0;
        for (int i = 0; i < lmp.atom->nlocal; ++i) masks += double(lmp.atom->mask[i]) * lmp.atom->tag[i];
        return std::tuple(total(masks), lmp.group->ngroup, lmp.modify->nfix, lmp.atom->sortfreq,
                          lmp.atom->firstgroupname, lmp.neighbor->includegroup);
    };
    world->run(0);
    const auto before = describe();
    const double depth = depthOf(world->spheres());
    talus::LammpsSleep sleep(lmp, "grains");
    for (int round = 0; round < 2; ++round) {
        sleep.arm(8, [] { return Volumes{talus::WakeVolume::sphere({}, 0)}; });
        world->run(0.01);
        CHECK(sleep.stats().awake_share < 0.5 && describe() != before);
        sleep.release();
        CHECK(describe() == before);
    }
    world->run(0.1);
    CHECK_NEAR(depthOf(world->spheres()), depth, 0.003);
}

TEST(an_armed_adapter_can_be_destroyed_whatever_ended_the_run) {
    const auto world = World::settled(SMALL_POOL, 1);
    LAMMPS_NS::LAMMPS& lmp = world->lmp;
    const auto armed = [&] {
        auto sleep = std::make_unique<talus::LammpsSleep>(lmp, "grains");
        sleep->arm(8, [] { return Volumes{}; });
        world->run(0.002);
        CHECK(sleep->stats().sleeping_count > 0);
        return sleep;
    };
    const auto isRestored = [&] {
        return lmp.group->count(lmp.group->find("grains")) == SMALL_POOL.count && !lmp.atom->firstgroupname &&
               lmp.neighbor->includegroup == 0 && lmp.modify->find_fix("talus_sleep") < 0;
    };
    auto sleep = armed();
    world->command("unfix talus_sleep");
    sleep.reset();
    CHECK(isRestored());

    // This hook comes before the adapter's, so it throws while the list holds the adapter's rows.
    Hooks& failing = Hooks::add(lmp, "failing");
    sleep = armed();
    failing.afterForces = [] { throw std::runtime_error("the program's own error"); };
    CHECK_THROWS(std::runtime_error, world->run(0.002));
    sleep.reset();
    CHECK(isRestored() && total(lmp.force->pair->list->inum) == total(lmp.atom->nfirst));
}

TEST(a_group_that_cannot_be_deleted_fails_release_but_not_the_destructor) {
    // Without exceptions, as Debian builds the version of 2022, any error of LAMMPS's ends the process.
    if (!lammps_config_has_exceptions()) return;
    for (bool releases : {true, false}) {
        const auto world = World::settled(SMALL_POOL, 1);
        {
            talus::LammpsSleep sleep(world->lmp, "grains");
            sleep.arm(8, [] { return Volumes{}; });
            world->command("compute energy talus_listed ke");
            try {
                if (releases) sleep.release();
                CHECK(!releases);
            } catch (const std::exception& error) {
                CHECK(std::strstr(error.what(), "talus_listed") != nullptr);
            }
        }
        CHECK(world->lmp.group->count(world->lmp.group->find("grains")) == SMALL_POOL.count);
        world->run(0.002);
    }
}

TEST(a_restart_file_written_while_armed_has_only_the_fixed_grains_fixed) {
    const auto world = World::settled(SMALL_POOL, 1);
    const auto inGroup = [](World& of) { return of.lmp.group->count(of.lmp.group->find("grains")); };
    for (const char* line : {"group grains clear", "group grains id > 10"}) world->command(line);
    const int sortFrequency = world->lmp.atom->sortfreq;
    const Tool ball(*world, Tool::BALL, {0.1, 0.1, 0.1}, {0.2, 0.2, 0.45});
    SleepRound sleep(ball, *world, talus::SleepOptions{});
    world->run(0.01);
    const std::vector<Sphere> saved = world->spheres();
    const std::vector<bool> asleep = asleepById(sleep);
    const auto awake = inGroup(*world);
    sleep.writeRestart(cachePath("lammps-armed $x #1.restart"));
    CHECK(awake > 0 && awake < SMALL_POOL.count / 2 && inGroup(*world) == awake && world->lmp.atom->sortfreq == 0);
    world->run(0.01);
    const std::vector<Sphere> later = world->spheres();
    for (int id = 1; id <= SMALL_POOL.count; ++id) CHECK(!asleep[id] || later[id - 1].center == saved[id - 1].center);

    World restored;
    restored.load("armed $x #1");
    CHECK(inGroup(restored) == SMALL_POOL.count - 10 && restored.lmp.atom->sortfreq == sortFrequency);
    talus::LammpsSleep again(restored.lmp, "grains");
    again.arm(8, [] { return Volumes{}; });
    restored.run(0.01);
    again.release();
    restored.run(0.05);
    CHECK_NEAR(depthOf(restored.spheres()), depthOf(saved), 0.003);
}

TEST(a_set_up_that_cannot_sleep_is_refused) {
    const auto world = World::settled(SMALL_POOL, 1);
    const auto arm = [&](const char* group) { talus::LammpsSleep(world->lmp, group).arm(8, [] { return Volumes{}; }); };
    CHECK_THROWS(std::invalid_argument, arm("all"));
    CHECK_THROWS(std::invalid_argument, arm("missing"));
    world->command("unfix move");
    world->command("fix move all nve/sphere");
    CHECK_THROWS(std::invalid_argument, arm("grains"));
}

TEST(the_guide_s_loop_wakes_grains) {
    const auto world = World::settled(SMALL_POOL, 1);
    LAMMPS_NS::LAMMPS& lmp = world->lmp;
    const Tool ball(*world, Tool::BALL, {0.1, 0.1, 0.1}, {0.2, 0.2, 0.45});

    talus::LammpsSleep sleep(lmp, "grains", talus::SleepOptions::accurate());
    sleep.arm(8, [&] { return std::vector{talus::WakeVolume::sphere(ball.center, 0.1).moving(ball.velocity)}; });
    lmp.input->one("run 400");
    sleep.release();

    CHECK(sleep.stats().updates == 50 && sleep.stats().wake_transitions > 100);
}
