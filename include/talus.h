/* Talus: diggable soil and affordable grain pools. MIT OR Apache-2.0.
 * Generated from src/ffi; to refresh it, run `TALUS_BLESS=1 cargo test --test header`. */

#ifndef TALUS_H
#define TALUS_H

#include <stddef.h>
#include <stdint.h>

/**
 * The last grain takes the removed one's index. The indices are removed in turn, each as the pool then stands.
 */
#define TALUS_REMOVAL_SWAP_WITH_LAST 0

/**
 * Later grains move down and keep their order. The indices, all distinct, are those before the removal.
 */
#define TALUS_REMOVAL_KEEP_ORDER 1

/**
 * A grain sleeps as soon as it is out of every reach, even if it moves.
 */
#define TALUS_SLEEP_POLICY_RADIUS 0

/**
 * A grain sleeps after `quiet_steps` quiet updates in a row, out of every reach.
 */
#define TALUS_SLEEP_POLICY_QUIET 1

/**
 * An update puts no grain to sleep, and the reach grows by `extra_wake_distance`.
 */
#define TALUS_SLEEP_POLICY_WAKE_ONCE 2

/**
 * Gravity pulls along -x.
 */
#define TALUS_SLEEP_UP_X 0

/**
 * Gravity pulls along -y.
 */
#define TALUS_SLEEP_UP_Y 1

/**
 * Gravity pulls along -z.
 */
#define TALUS_SLEEP_UP_Z 2

/**
 * A grain array of `double`.
 */
#define TALUS_GRAIN_F64 0

/**
 * A grain array of `float`.
 */
#define TALUS_GRAIN_F32 1

/**
 * Everything within `radius` of the centre.
 */
#define TALUS_WAKE_SPHERE 0

/**
 * Everything within `radius` of the volume's own z axis, between `-half_length` and `half_length`.
 */
#define TALUS_WAKE_CAPSULE 1

/**
 * A box of `half_extents` round the centre.
 */
#define TALUS_WAKE_BOX 2

/**
 * Puts the quiet grains of one pool to sleep, and wakes those that moving objects disturb.
 */
typedef struct talus_sleep talus_sleep;

/**
 * What every fallible function returns: `TALUS_OK`, or a `TALUS_ERROR_` code that `talus_last_error` explains.
 */
typedef int32_t talus_status;

/**
 * A sleep controller's settings. Start from `talus_sleep_options_init` or `talus_sleep_options_init_accurate`.
 * Numbers are finite and, but for `keep_above_z`, not negative. Switches are 0 or 1.
 */
typedef struct talus_sleep_options {
  /**
   * The struct's sizeof.
   */
  uint32_t struct_size;
  /**
   * A `TALUS_SLEEP_POLICY_` value. Default `QUIET`.
   */
  uint32_t policy;
  /**
   * Metres added round each wake volume. Less is faster and less accurate. Default 0.35.
   */
  double halo;
  /**
   * A quiet grain moves slower than this, in m/s. Default 0.02.
   */
  double speed_threshold;
  /**
   * A quiet grain spins slower than this, in rad/s. Default 2.
   */
  double angular_speed_threshold;
  /**
   * Metres added to the halo under `WAKE_ONCE`. Default 0.08.
   */
  double extra_wake_distance;
  /**
   * With `has_keep_above_z`, grains whose centre is at or above this height, along `up_axis`, stay awake.
   */
  double keep_above_z;
  /**
   * Switches `keep_above_z` on. Default 0.
   */
  uint32_t has_keep_above_z;
  /**
   * Quiet updates in a row before a grain sleeps under `QUIET`. 0 acts as 1. Default 20.
   */
  uint32_t quiet_steps;
  /**
   * A `TALUS_SLEEP_UP_` value. Default Z.
   */
  uint32_t up_axis;
  /**
   * Extends each reach up to the surface, so that frozen grains form no lid over a buried object. Default 0.
   */
  uint32_t wake_upward;
  /**
   * With `wake_upward`, how far the extension opens on every side, in radians from the vertical, up to 1.4.
   */
  double wedge_angle;
  /**
   * With `wake_upward`, how far the extension also stretches along the volume's velocity, in radians, up to 1.4.
   */
  double wedge_lean;
  /**
   * An awake grain that closes on a sleeper faster than this, in m/s, wakes it. Needs radii. Default 0, off.
   */
  double impact_speed;
  /**
   * An awake grain that has moved this many radii wakes the sleepers that leant on it. Needs radii. Default 0, off.
   */
  double support_shift;
  /**
   * Two grains touch when their gap is at most this share of their summed radii, up to 1. Default 0.1.
   */
  double contact_margin;
  /**
   * Freezes only grains that are quiet and held up, under every policy. Needs radii. Default 0.
   */
  uint32_t guard_mid_air;
  /**
   * Must be 0.
   */
  uint32_t reserved;
} talus_sleep_options;

/**
 * Makes grains fixed (1), clearing their velocities and contact history, or dynamic (0), and returns 0 on success.
 * The indices ascend. After a failure, a grain may be asked to take the state that it already has.
 */
typedef int32_t (*talus_set_fixed)(void *context, const uint32_t *indices, size_t count, uint32_t fixed);

/**
 * One grain, as the read callback reports it. It arrives zeroed.
 */
typedef struct talus_grain {
  /**
   * Its centre, in metres.
   */
  double position[3];
  /**
   * In m/s.
   */
  double velocity[3];
  /**
   * In rad/s.
   */
  double angular_velocity[3];
  /**
   * In metres. Only the guards need it, and it is taken once, when the controller first meets the grain.
   */
  double radius;
  /**
   * Not 0 if the grain is fixed. One that is fixed when the controller first meets it is never changed.
   */
  uint32_t fixed;
  /**
   * Unused.
   */
  uint32_t reserved;
} talus_grain;

/**
 * Fills `grains[k]` with the state of grain `indices[k]`, and returns 0 on success. The indices ascend.
 */
typedef int32_t (*talus_read_grains)(void *context, const uint32_t *indices, size_t count, struct talus_grain *grains);

/**
 * One number or one vector for each grain, in the host's memory. It need not be aligned.
 */
typedef struct talus_grain_array {
  /**
   * The first number of grain 0, or null for no array.
   */
  const void *data;
  /**
   * Bytes from one grain to the next, which may be negative. Only radii may have 0, for one radius that all share.
   */
  ptrdiff_t stride;
  /**
   * Bytes from x to y and from y to z. 0 means that they are next to each other.
   */
  ptrdiff_t component_stride;
  /**
   * A `TALUS_GRAIN_` value.
   */
  uint32_t scalar;
  /**
   * Must be 0.
   */
  uint32_t reserved;
} talus_grain_array;

/**
 * A host's grains. It is passed to each call and never kept. Start from `talus_pool_init`.
 */
typedef struct talus_pool {
  /**
   * The struct's sizeof.
   */
  uint32_t struct_size;
  /**
   * How many grains it has, up to 100,000,000.
   */
  uint32_t count;
  /**
   * Any number that tells this pool from the host's others.
   */
  uint64_t id;
  /**
   * Passed to the callbacks.
   */
  void *context;
  /**
   * Required.
   */
  talus_set_fixed set_fixed;
  /**
   * Null to have the arrays below read instead.
   */
  talus_read_grains read;
  /**
   * Required without `read`.
   */
  struct talus_grain_array positions;
  /**
   * Required without `read`.
   */
  struct talus_grain_array velocities;
  /**
   * May be left out for grains that do not spin.
   */
  struct talus_grain_array angular_velocities;
  /**
   * May be left out unless a guard is on.
   */
  struct talus_grain_array radii;
  /**
   * A byte for each grain, not 0 if it is fixed. May be null if none is.
   */
  const uint8_t *fixed;
  /**
   * Bytes from one of those to the next. 0 means 1.
   */
  ptrdiff_t fixed_stride;
} talus_pool;

/**
 * A volume that holds the whole of one moving object. Zero it first: a sphere then needs only `center` and `radius`.
 * Fields that the shape does not use are ignored.
 */
typedef struct talus_wake_volume {
  /**
   * A `TALUS_WAKE_` value.
   */
  uint32_t shape;
  /**
   * Must be 0.
   */
  uint32_t reserved;
  /**
   * In metres.
   */
  double center[3];
  /**
   * Of a sphere or capsule, in metres.
   */
  double radius;
  /**
   * Of a capsule's axis, without the caps, in metres.
   */
  double half_length;
  /**
   * Of a box, in metres.
   */
  double half_extents[3];
  /**
   * With `qx`, `qy` and `qz`, the quaternion that turns a capsule or box into the world, of any length but 0.
   */
  double qw;
  /**
   * See `qw`.
   */
  double qx;
  /**
   * See `qw`.
   */
  double qy;
  /**
   * See `qw`.
   */
  double qz;
  /**
   * In m/s. The volume is swept along it over the step.
   */
  double velocity[3];
  /**
   * In rad/s. The volume grows by as much as the turn can move it in the step.
   */
  double angular_velocity[3];
} talus_wake_volume;

/**
 * Where a controller stands, and what it has done since its last `arm`. Set `struct_size` before asking for it.
 */
typedef struct talus_sleep_stats {
  /**
   * The struct's sizeof.
   */
  uint32_t struct_size;
  /**
   * 1 while armed.
   */
  uint32_t armed;
  /**
   * Grains that are neither asleep nor fixed by the host. 0 when not armed.
   */
  uint32_t awake_count;
  /**
   * Grains asleep.
   */
  uint32_t sleeping_count;
  /**
   * Grains woken by the last update.
   */
  uint32_t last_wakes;
  /**
   * Grains put to sleep by the last update.
   */
  uint32_t last_sleeps;
  /**
   * Updates that read the pool.
   */
  uint64_t updates;
  /**
   * Grains woken by updates.
   */
  uint64_t wake_transitions;
  /**
   * Grains put to sleep by updates.
   */
  uint64_t sleep_transitions;
  /**
   * Sleepers out of every reach that an impact disturbed.
   */
  uint64_t impact_wakes;
  /**
   * Sleepers out of every reach, and not hit, whose support moved.
   */
  uint64_t support_wakes;
  /**
   * The awake grains' share of those that the host has not fixed, from 0 to 1.
   */
  double awake_share;
  /**
   * The mean, over the updates, of the awake share that each left.
   */
  double mean_awake_share;
} talus_sleep_stats;

/**
 * Success.
 */
#define TALUS_OK 0

/**
 * A pointer, size, enum or number is missing, unknown, not finite or out of range. Nothing changed.
 */
#define TALUS_ERROR_INVALID_ARGUMENT 1

/**
 * The system refused an allocation. The handle is still usable, and no soil or grain is lost.
 */
#define TALUS_ERROR_OUT_OF_MEMORY 2

/**
 * The sleep controller is already armed.
 */
#define TALUS_ERROR_ALREADY_ARMED 3

/**
 * The sleep controller is not armed.
 */
#define TALUS_ERROR_NOT_ARMED 4

/**
 * The pool's grain count changed while armed, unannounced.
 */
#define TALUS_ERROR_COUNT_CHANGED 5

/**
 * The sleep controller is armed on another pool.
 */
#define TALUS_ERROR_WRONG_POOL 6

/**
 * A handle was called from inside one of its own callbacks.
 */
#define TALUS_ERROR_BUSY 7

/**
 * A callback returned a value other than 0.
 */
#define TALUS_ERROR_CALLBACK_FAILED 8

/**
 * The progress callback cancelled the call. The next one resumes the work.
 */
#define TALUS_ERROR_CANCELLED 9

/**
 * A body id was never issued, or its body has been removed.
 */
#define TALUS_ERROR_STALE_BODY 10

/**
 * Snapshot bytes are truncated, altered, of another kind or of a newer format.
 */
#define TALUS_ERROR_BAD_SNAPSHOT 11

/**
 * A fault inside the library. The handle that met it can only be destroyed.
 */
#define TALUS_ERROR_POISONED 12

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Makes a controller that is not armed.
 */
talus_status talus_sleep_create(const struct talus_sleep_options *options, struct talus_sleep **sleep);

/**
 * Frees a controller, or does nothing with null. It calls no callback, so an armed one's sleepers stay fixed.
 */
talus_status talus_sleep_destroy(struct talus_sleep *sleep);

/**
 * Attaches to a settled pool, freezes the grains that are quiet now, and zeroes the statistics.
 * If `set_fixed` fails the controller is armed all the same, so that `talus_sleep_release` can free what did freeze.
 */
talus_status talus_sleep_arm(struct talus_sleep *sleep, const struct talus_pool *pool);

/**
 * Wakes what the volumes (up to 65,536) and the awake grains disturb, then puts grains to sleep by the policy.
 * Call it before every step of the host. It reads the awake grains once, and toggles at most once each way.
 * `dt` is the time in seconds until the next update, over which volumes and fast grains are swept; with 0 nothing is.
 * Grains in a failed toggle count as asleep, and the next update wakes them.
 */
talus_status talus_sleep_update(struct talus_sleep *sleep,
                                const struct talus_pool *pool,
                                const struct talus_wake_volume *volumes,
                                size_t volume_count,
                                double dt);

/**
 * Wakes every sleeper and detaches. It does nothing when not armed, and stays armed if `set_fixed` fails.
 */
talus_status talus_sleep_release(struct talus_sleep *sleep, const struct talus_pool *pool);

/**
 * Forgets the pool without any callback, so the sleepers stay fixed. List them first with `talus_sleep_list_sleeping`.
 */
talus_status talus_sleep_detach(struct talus_sleep *sleep);

/**
 * Moves an armed controller, usually a restored one, to a copy of its pool: takes its id and freezes the sleepers.
 */
talus_status talus_sleep_attach(struct talus_sleep *sleep, const struct talus_pool *pool);

/**
 * Announces that the host has appended `count` grains, which `pool` includes. They start awake, unless they are fixed.
 */
talus_status talus_sleep_grains_added(struct talus_sleep *sleep, const struct talus_pool *pool, size_t count);

/**
 * Announces that the host has removed grains, in the way that the `TALUS_REMOVAL_` value says.
 * With `support_shift`, the next update wakes the sleepers that leant on them.
 */
talus_status talus_sleep_grains_removed(struct talus_sleep *sleep,
                                        const uint32_t *indices,
                                        size_t count,
                                        uint32_t removal);

/**
 * Lists the fixed grains that are only asleep, ascending. A true checkpoint saves these as dynamic.
 * `count` gets their number, and `indices` as many as fit in `capacity`; it may be null if that is 0.
 */
talus_status talus_sleep_list_sleeping(const struct talus_sleep *sleep,
                                       uint32_t *indices,
                                       size_t capacity,
                                       size_t *count);

/**
 * Gives the sleeping count, the wake transitions and the other figures. Set `stats->struct_size` first.
 */
talus_status talus_sleep_get_stats(const struct talus_sleep *sleep, struct talus_sleep_stats *stats);

/**
 * Gives the options that the controller was made with. Set `options->struct_size` first.
 */
talus_status talus_sleep_get_options(const struct talus_sleep *sleep, struct talus_sleep_options *options);

/**
 * Saves the controller, armed or not; the host saves its own pool.
 * `count` gets the snapshot's length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.
 */
talus_status talus_sleep_save(const struct talus_sleep *sleep, uint8_t *bytes, size_t capacity, size_t *count);

/**
 * Makes a controller that continues exactly as the saved one would. Follow it with `talus_sleep_attach`, unless the
 * restored pool has the same id and its sleepers are still fixed.
 */
talus_status talus_sleep_restore(const uint8_t *bytes, size_t size, struct talus_sleep **sleep);

/**
 * Fills `options` with the defaults. `size` is the caller's `sizeof *options`.
 */
talus_status talus_sleep_options_init(struct talus_sleep_options *options, size_t size);

/**
 * Fills `options` with the preset for deep beds, digging and avalanches: the wedge and every guard. It needs radii.
 */
talus_status talus_sleep_options_init_accurate(struct talus_sleep_options *options, size_t size);

/**
 * Fills `pool` with an empty pool that has no callbacks or arrays. `size` is the caller's `sizeof *pool`.
 */
talus_status talus_pool_init(struct talus_pool *pool, size_t size);

/**
 * The message of this thread's last failed call, or "" if none has failed. Never null.
 * The next failed call on this thread overwrites it.
 */
const char *talus_last_error(void);

/**
 * The library's version, as "major.minor.patch".
 */
const char *talus_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TALUS_H */
