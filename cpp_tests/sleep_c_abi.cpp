// The controller through talus.h: each status, and the host's arrays in place of the read callback.
#include <algorithm>

#include "check.hpp"

namespace {

constexpr talus_status INVALID = TALUS_ERROR_INVALID_ARGUMENT;
constexpr uint32_t COUNT = 6;

talus_sleep_options defaults() {
    talus_sleep_options options;
    CHECK_OK(talus_sleep_options_init(&options, sizeof options));
    return options;
}

talus_wake_volume sphereAt(double x) {
    talus_wake_volume volume{};
    volume.center[0] = x;
    return volume;
}

/// Grains a metre apart along x, in an array of structs, with a controller.
struct Host {
    struct Grain {
        float position[3], velocity[3];
        uint8_t fixed;
    } grains[COUNT] = {};
    talus_pool pool;
    talus_sleep* sleep = nullptr;
    int32_t toggleResult = 0;

    explicit Host(const talus_sleep_options& options = defaults()) {
        for (uint32_t index = 0; index < COUNT; ++index) grains[index].position[0] = float(index);
        CHECK_OK(talus_pool_init(&pool, sizeof pool));
        pool.count = COUNT, pool.id = 7, pool.context = this;
        pool.positions = {grains[0].position, sizeof(Grain), 0, TALUS_GRAIN_F32, 0};
        pool.velocities = {grains[0].velocity, sizeof(Grain), 0, TALUS_GRAIN_F32, 0};
        pool.fixed = &grains[0].fixed, pool.fixed_stride = sizeof(Grain);
        pool.set_fixed = [](void* context, const uint32_t* indices, size_t count, uint32_t fixed) {
            auto& host = *static_cast<Host*>(context);
            for (size_t k = 0; k < count; ++k) host.grains[indices[k]].fixed = uint8_t(fixed);
            return host.toggleResult;
        };
        CHECK_OK(talus_sleep_create(&options, &sleep));
    }
    ~Host() { CHECK_OK(talus_sleep_destroy(sleep)); }

    talus_status arm() { return talus_sleep_arm(sleep, &pool); }
    talus_status release() { return talus_sleep_release(sleep, &pool); }
    talus_status update(talus_wake_volume volume = sphereAt(0)) {
        return talus_sleep_update(sleep, &pool, &volume, 1, 0);
    }

    bool flagsAre(const char* expected) const {
        return std::equal(grains, grains + COUNT, expected, [](Grain grain, char c) { return grain.fixed == c - '0'; });
    }
};

}  // namespace

TEST(the_defaults_are_the_specified_ones_with_a_wedge_and_the_apex_guard) {
    talus_sleep_options specified;
    CHECK_OK(talus_sleep_options_init_specified(&specified, sizeof specified));
    for (const talus_sleep_options& options : {defaults(), specified}) {
        CHECK(options.policy == TALUS_SLEEP_POLICY_QUIET && options.halo == 0.35 && options.speed_threshold == 0.02);
        CHECK(options.angular_speed_threshold == 2 && options.quiet_steps == 20 && options.extra_wake_distance == 0.08);
        CHECK(!options.has_keep_above_z && !options.guard_mid_air && options.batch_updates == 1);
        CHECK(options.impact_speed == 0 && options.support_shift == 0 && options.up_axis == TALUS_SLEEP_UP_Z);
    }
    CHECK(defaults().wake_upward && defaults().wedge_angle > 0 && defaults().guard_apex);
    CHECK(!specified.wake_upward && specified.wedge_angle == 0 && !specified.guard_apex);
}

TEST(a_wedge_that_is_given_but_switched_off_is_refused) {
    talus_sleep_options options = defaults();
    options.wake_upward = 0;
    talus_sleep* sleep = nullptr;
    CHECK_OK(talus_sleep_create(&options, &sleep));
    talus_sleep_destroy(sleep);
    options.wedge_angle = 0.5;
    CHECK_REFUSED(INVALID, "wedge_angle", talus_sleep_create(&options, &sleep));
}

#define CHECK_OPTION_REFUSED(field, value)                                    \
    {                                                                         \
        talus_sleep_options options = defaults();                             \
        options.has_keep_above_z = 1, options.field = value;                  \
        talus_sleep* sleep = nullptr;                                         \
        CHECK_REFUSED(INVALID, #field, talus_sleep_create(&options, &sleep)); \
        CHECK(sleep == nullptr);                                              \
    }

TEST(a_bad_option_is_named) {
    for (double bad : {-0.1, double(NAN), double(INFINITY)}) {
        CHECK_OPTION_REFUSED(halo, bad)
        CHECK_OPTION_REFUSED(speed_threshold, bad)
        CHECK_OPTION_REFUSED(angular_speed_threshold, bad)
        CHECK_OPTION_REFUSED(extra_wake_distance, bad)
        CHECK_OPTION_REFUSED(wedge_angle, bad)
        CHECK_OPTION_REFUSED(wedge_lean, bad)
        CHECK_OPTION_REFUSED(impact_speed, bad)
        CHECK_OPTION_REFUSED(support_shift, bad)
        CHECK_OPTION_REFUSED(contact_margin, bad)
    }
    CHECK_OPTION_REFUSED(keep_above_z, NAN)
    CHECK_OPTION_REFUSED(wedge_angle, 1.5)
    CHECK_OPTION_REFUSED(guard_apex, 2)
    CHECK_OPTION_REFUSED(batch_updates, 1001)
    CHECK_OPTION_REFUSED(policy, 3)
    CHECK_OPTION_REFUSED(up_axis, 3)
    CHECK_OPTION_REFUSED(guard_mid_air, 2)
    CHECK_OPTION_REFUSED(reserved, 1)
    CHECK_OPTION_REFUSED(struct_size, 8)
}

#define CHECK_VOLUME_REFUSED(kind, name, change)                         \
    {                                                                    \
        talus_wake_volume volume = sphereAt(0);                          \
        volume.shape = kind, volume.qw = 1, volume.change;               \
        CHECK_REFUSED(INVALID, "volumes[0]." name, host.update(volume)); \
    }

TEST(a_bad_volume_is_named_and_changes_nothing) {
    Host host;
    CHECK_OK(host.arm());
    CHECK_VOLUME_REFUSED(TALUS_WAKE_SPHERE, "radius", radius = -1)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_SPHERE, "radius", radius = INFINITY)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_SPHERE, "center", center[2] = NAN)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_SPHERE, "velocity", velocity[1] = NAN)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_SPHERE, "angular_velocity", angular_velocity[1] = NAN)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_SPHERE, "shape", shape = 3)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_CAPSULE, "half_length", half_length = -1)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_BOX, "half_extents", half_extents[1] = -1)
    CHECK_VOLUME_REFUSED(TALUS_WAKE_BOX, "rotation", qw = 0)
    const talus_wake_volume good = sphereAt(0);
    CHECK_REFUSED(INVALID, "volumes", talus_sleep_update(host.sleep, &host.pool, nullptr, 1, 0));
    CHECK_REFUSED(INVALID, "volume_count", talus_sleep_update(host.sleep, &host.pool, &good, SIZE_MAX, 0));
    CHECK_REFUSED(INVALID, "dt", talus_sleep_update(host.sleep, &host.pool, &good, 1, -1));
    CHECK(host.flagsAre("111111"));
}

#define CHECK_POOL_REFUSED(name, change)          \
    {                                             \
        Host host;                                \
        host.pool.change;                         \
        CHECK_REFUSED(INVALID, name, host.arm()); \
        CHECK(host.flagsAre("000000"));           \
    }

TEST(a_bad_pool_is_named) {
    CHECK_POOL_REFUSED("pool.set_fixed", set_fixed = nullptr)
    CHECK_POOL_REFUSED("pool.positions.data", positions.data = nullptr)
    CHECK_POOL_REFUSED("pool.velocities.scalar", velocities.scalar = 2)
    CHECK_POOL_REFUSED("pool.velocities.stride", velocities.stride = 0)
    CHECK_POOL_REFUSED("pool.positions.stride", positions.stride = PTRDIFF_MIN)
    CHECK_POOL_REFUSED("pool.struct_size", struct_size = 16)
    CHECK_POOL_REFUSED("count", count = 100000001)
    talus_sleep_options preset;
    CHECK_OK(talus_sleep_options_init_accurate(&preset, sizeof preset));
    CHECK_REFUSED(INVALID, "radius of grain 0", Host(preset).arm());
}

TEST(null_pointers_are_named) {
    Host host;
    size_t count;
    CHECK_REFUSED(INVALID, "options", talus_sleep_create(nullptr, &host.sleep));
    CHECK_REFUSED(INVALID, "sleep", talus_sleep_arm(nullptr, &host.pool));
    CHECK_REFUSED(INVALID, "pool", talus_sleep_arm(host.sleep, nullptr));
    CHECK_REFUSED(INVALID, "stats", talus_sleep_get_stats(host.sleep, nullptr));
    CHECK_REFUSED(INVALID, "indices", talus_sleep_list_sleeping(host.sleep, nullptr, 1, &count));
    CHECK_REFUSED(INVALID, "bytes", talus_sleep_restore(nullptr, 1, &host.sleep));
    CHECK_OK(talus_sleep_destroy(nullptr));
}

TEST(calls_out_of_turn_have_their_own_statuses) {
    Host host;
    CHECK_REFUSED(TALUS_ERROR_NOT_ARMED, "arm", host.update());
    CHECK_OK(host.release());
    CHECK_OK(host.arm());
    CHECK_REFUSED(TALUS_ERROR_ALREADY_ARMED, "release", host.arm());
    host.pool.id = 8;
    CHECK(host.update() == TALUS_ERROR_WRONG_POOL && host.release() == TALUS_ERROR_WRONG_POOL);
    host.pool.id = 7, host.pool.count = 5;
    CHECK(host.update() == TALUS_ERROR_COUNT_CHANGED && host.release() == TALUS_ERROR_COUNT_CHANGED);
    CHECK(talus_sleep_grains_added(host.sleep, &host.pool, 1) == TALUS_ERROR_COUNT_CHANGED);
    const uint32_t twice[] = {5, 5};
    CHECK_REFUSED(INVALID, "indices[1]",
                  talus_sleep_grains_removed(host.sleep, twice, 2, TALUS_REMOVAL_SWAP_WITH_LAST));
    CHECK_REFUSED(INVALID, "twice", talus_sleep_grains_removed(host.sleep, twice, 2, TALUS_REMOVAL_KEEP_ORDER));
    CHECK_REFUSED(INVALID, "removal", talus_sleep_grains_removed(host.sleep, twice, 1, 2));
    CHECK(host.flagsAre("111111"));
    CHECK_OK(talus_sleep_grains_removed(host.sleep, twice, 1, TALUS_REMOVAL_KEEP_ORDER));
    CHECK_OK(host.release());
    CHECK(host.flagsAre("000001"));
}

TEST(a_volume_wraps_round_the_period_unless_the_options_are_an_older_caller_s) {
    talus_sleep_options options = defaults();
    options.period[0] = COUNT;
    const size_t olderSize = offsetof(talus_sleep_options, period);
    for (const auto& [size, flags] : {std::pair(sizeof options, "011111"), std::pair(olderSize, "111111")}) {
        options.struct_size = uint32_t(size);
        Host host(options);
        CHECK_OK(host.arm());
        CHECK_OK(host.update(sphereAt(COUNT - 0.1)));
        CHECK(host.flagsAre(flags));
    }
}

TEST(a_failed_callback_is_named_and_can_be_retried) {
    Host host;
    host.toggleResult = 42;
    CHECK_REFUSED(TALUS_ERROR_CALLBACK_FAILED, "set_fixed returned 42", host.arm());
    host.toggleResult = 0;
    CHECK_OK(host.release());
    CHECK(host.flagsAre("000000"));
    host.pool.read = [](void*, const uint32_t*, size_t, talus_grain*) { return -1; };
    CHECK_REFUSED(TALUS_ERROR_CALLBACK_FAILED, "read returned -1", host.arm());
    CHECK(host.update() == TALUS_ERROR_NOT_ARMED);
}

TEST(a_call_from_inside_a_callback_is_busy) {
    Host host;
    host.pool.set_fixed = [](void* context, const uint32_t*, size_t, uint32_t) {
        auto& same = *static_cast<Host*>(context);
        CHECK(same.update() == TALUS_ERROR_BUSY && talus_sleep_destroy(same.sleep) == TALUS_ERROR_BUSY);
        return same.toggleResult = 9, 0;
    };
    CHECK_OK(host.arm());
    CHECK(host.toggleResult == 9);
}

TEST(arrays_may_be_doubles_in_columns_and_run_backwards) {
    talus_sleep_options options = defaults();
    options.guard_mid_air = 1;
    Host host(options);
    host.grains[1].fixed = 1;
    double spins[3][COUNT] = {}, radius = 0.5;
    spins[2][COUNT - 1] = 2.0;
    host.pool.angular_velocities = {&spins[0][COUNT - 1], -8, sizeof spins[0], TALUS_GRAIN_F64, 0};
    host.pool.radii = {&radius, 0, 0, TALUS_GRAIN_F64, 0};
    CHECK_OK(host.arm());
    CHECK_OK(host.update(sphereAt(4)));
    CHECK(host.flagsAre("011101"));

    uint32_t firstTwo[2];
    size_t count = 0;
    CHECK_OK(talus_sleep_list_sleeping(host.sleep, firstTwo, 2, &count));
    CHECK(count == 3 && firstTwo[0] == 2 && firstTwo[1] == 3);
    talus_sleep_stats stats{};
    stats.struct_size = sizeof stats;
    CHECK_OK(talus_sleep_get_stats(host.sleep, &stats));
    CHECK(stats.armed && stats.awake_count == 2 && stats.last_wakes == 1 && stats.mean_awake_share == 0.4);
    CHECK_OK(host.release());
    CHECK(host.flagsAre("010000"));
}
