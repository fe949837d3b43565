/* Talus: diggable soil and affordable grain pools. MIT OR Apache-2.0.
 * Generated from src/ffi; to refresh it, run `TALUS_BLESS=1 cargo test --test native header::`. */

#ifndef TALUS_H
#define TALUS_H

#include <stddef.h>
#include <stdint.h>

/**
 * In place of a link's index: what never moves.
 */
#define TALUS_WORLD 4294967295

/**
 * A joint's `locked`: every axis.
 */
#define TALUS_JOINT_FIXED 63

/**
 * A joint's `locked`: all but axis 3.
 */
#define TALUS_JOINT_HINGE 55

/**
 * A joint's `locked`: all but axis 0.
 */
#define TALUS_JOINT_SLIDER 62

/**
 * A joint's `locked`: axes 0, 1 and 2.
 */
#define TALUS_JOINT_BALL 7

/**
 * A term is of a mechanism, and its `axis` is a degree of freedom.
 */
#define TALUS_TERM_FREEDOM 0

/**
 * A term is of a link. Axes 0, 1 and 2 are its velocity, and 3, 4 and 5 its angular velocity.
 */
#define TALUS_TERM_LINK 1

/**
 * A term is of a joint, and its `axis` is one of the joint's six.
 */
#define TALUS_TERM_JOINT 2

/**
 * The host moves the body on a set path.
 */
#define TALUS_MOVER_PATH 0

/**
 * The body is fixed to the link `index`.
 */
#define TALUS_MOVER_LINK 1

/**
 * The mechanism `index` moves the body by its `axes`. Set `freedom` and `offset`.
 */
#define TALUS_MOVER_AXES 2

/**
 * The mechanism `index` moves the body by `jacobian`.
 */
#define TALUS_MOVER_JACOBIAN 3

/**
 * A grain that the host moves.
 */
#define TALUS_STATE_AWAKE 0

/**
 * A grain that is fixed until something disturbs it.
 */
#define TALUS_STATE_ASLEEP 1

/**
 * A grain of a window's wall or floor, which nothing wakes.
 */
#define TALUS_STATE_RIM 2

/**
 * A grain that is the host's own, and no soil. The exchange never changes it.
 */
#define TALUS_STATE_HOST 3

/**
 * The array holds `double`.
 */
#define TALUS_F64 0

/**
 * The array holds `float`.
 */
#define TALUS_F32 1

/**
 * A window of grains is exported as no data, as every other reading of the field shows it.
 */
#define TALUS_WINDOW_HOLE 0

/**
 * A window is exported as the top of the soil that is left under its grains.
 */
#define TALUS_WINDOW_FLOOR 1

/**
 * The ground is exported as if it had no window. It learns of the grains' moves only as they turn back into soil.
 */
#define TALUS_WINDOW_FILLED 2

/**
 * The `layer` of a pair whose source is the terrain.
 */
#define TALUS_TERRAIN -1

/**
 * The most materials in a field.
 */
#define TALUS_MAX_MATERIALS 32

/**
 * Dry sand.
 */
#define TALUS_PRESET_DRY_SAND 0

/**
 * Gravel.
 */
#define TALUS_PRESET_GRAVEL 1

/**
 * Loam.
 */
#define TALUS_PRESET_LOAM 2

/**
 * Stiff clay.
 */
#define TALUS_PRESET_STIFF_CLAY 3

/**
 * Lunar regolith. Set the field's gravity to 1.62 to go with it.
 */
#define TALUS_PRESET_LUNAR_REGOLITH 4

/**
 * Loose, fine sand.
 */
#define TALUS_PRESET_FINE_SAND 6

/**
 * A firm haul road of crushed stone.
 */
#define TALUS_PRESET_ROAD 7

/**
 * The most samples in one terrain mesh.
 */
#define TALUS_MAX_MESH_SAMPLES 16777216

/**
 * Classes of pairs that share no cell, in a seeded random order, with vector instructions.
 */
#define TALUS_ORDER_SWEEP 0

/**
 * Cells that may be unstable, and then their neighbours, in a seeded shuffle. Far slower.
 */
#define TALUS_ORDER_SHUFFLED 1

/**
 * Like `TALUS_ORDER_SWEEP`, but wide avalanches share `threads`, and a settle moves them on coarser grids first.
 * It settles wide piles and sites far faster.
 */
#define TALUS_ORDER_MULTIGRID 3

/**
 * The default of `max_iterations`, which leaves the pace of the soil to the field.
 */
#define TALUS_AUTOMATIC_ITERATIONS 4294967295

/**
 * The widest instructions that the CPU has.
 */
#define TALUS_INSTRUCTIONS_WIDEST 0

/**
 * What every CPU of the target has.
 */
#define TALUS_INSTRUCTIONS_BASELINE 1

/**
 * 256-bit vectors on x86-64.
 */
#define TALUS_INSTRUCTIONS_AVX2 2

/**
 * 512-bit vectors on x86-64.
 */
#define TALUS_INSTRUCTIONS_AVX512 3

/**
 * Z is up, columns run along x and rows along y. Left- and right-handed hosts alike.
 *
 * Beware that this is not a sleep axis: as a sleep controller's `up_axis`, 0 means X. Use `TALUS_SLEEP_UP_Z` there.
 */
#define TALUS_UP_Z 0

/**
 * Y is up, columns run along x and rows along z. Left- and right-handed hosts alike.
 */
#define TALUS_UP_Y 1

/**
 * Soil lands in the step in which it falls, and nothing depends on speed.
 */
#define TALUS_MODEL_STATIC 0

/**
 * Soil flies, loads feel acceleration, and wheels that slip dig in.
 */
#define TALUS_MODEL_DYNAMIC 1

/**
 * The plates from `joint` to `base` and from `base` to `teeth`, with two triangular sides, `width` apart.
 */
#define TALUS_SHAPE_BUCKET 0

/**
 * The plates from `base` to `joint` and from `joint` to `teeth`, `width` wide.
 */
#define TALUS_SHAPE_BLADE 1

/**
 * A solid box of `half_extents`.
 */
#define TALUS_SHAPE_BOX 2

/**
 * A solid sphere of `radius`.
 */
#define TALUS_SHAPE_SPHERE 3

/**
 * A solid cylinder of `radius` and `half_length`, along the up axis.
 */
#define TALUS_SHAPE_CYLINDER 4

/**
 * Such a cylinder with a half sphere on each end.
 */
#define TALUS_SHAPE_CAPSULE 5

/**
 * Any triangles, in any winding, closed or not: `vertices`, `indices` and `scale`.
 */
#define TALUS_SHAPE_MESH 6

/**
 * Work on the site. In bank ground a lower height is a cut, whose walls may fail, and a higher one is loose soil.
 */
#define TALUS_WRITE_EDIT 0

/**
 * The site as found. In bank ground it is all bank, which stays as it is until something disturbs it.
 */
#define TALUS_WRITE_SURVEY 1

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
 *
 * Beware that a field's `TALUS_UP_Z` is also 0, so as a sleep axis it means X.
 */
#define TALUS_SLEEP_UP_X 0

/**
 * Gravity pulls along -y.
 */
#define TALUS_SLEEP_UP_Y 1

/**
 * Gravity pulls along -z.
 *
 * This is the sleep axis for a field whose `up` is `TALUS_UP_Z`.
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
 * The major version of this header. `talus_version` gives that of the library, which may be newer.
 */
#define TALUS_VERSION_MAJOR 0

/**
 * The minor version of this header.
 */
#define TALUS_VERSION_MINOR 3

/**
 * The patch version of this header.
 */
#define TALUS_VERSION_PATCH 0

/**
 * This header's version as one number to compare: major * 1000000 + minor * 1000 + patch. 0.1.0 does not define it.
 */
#define TALUS_VERSION_NUMBER 3000

/**
 * Solves a host's machines together with the soil of one field. It keeps no pointer to that field, so each call is given
 * it. Any thread may use it, and calls from two take turns.
 */
typedef struct talus_coupling talus_coupling;

/**
 * Turns a field's soil into a pool's grains round moving objects, and back behind them. It has its own sleep controller.
 */
typedef struct talus_exchange talus_exchange;

/**
 * A site: terrain, the bodies on it, and their loads. Any thread may use it, and calls from two take turns.
 */
typedef struct talus_field talus_field;

/**
 * Steps a model of MuJoCo and a field together. It keeps no pointer to that field, so each call is given it. Bodies and
 * geoms go by their ids in the model. The origin of each body in the field is its centre of mass.
 */
typedef struct talus_mujoco talus_mujoco;

/**
 * The shapes of one body, checked and thinned for a grid. It never changes and has no lock, so any number of threads
 * may use it at once. It may outlive the field that prepared it.
 */
typedef struct talus_prepared_shape talus_prepared_shape;

/**
 * Puts the quiet grains of one pool to sleep, and wakes those that moving objects disturb.
 */
typedef struct talus_sleep talus_sleep;

/**
 * Threads for batches, which start when they are first needed and sleep between calls. Any number of batches may share
 * them: a call that finds them in use runs on its own thread alone. The child of a `fork` starts new ones.
 */
typedef struct talus_threads talus_threads;

/**
 * What every fallible function returns: `TALUS_OK`, or a `TALUS_ERROR_` code that `talus_last_error` explains.
 */
typedef int32_t talus_status;

/**
 * The box round a prop, which is a body that stands on a heightfield. The heights under it do not rise into it, since an
 * engine would throw it out.
 */
typedef struct talus_prop {
  /**
   * Its lowest corner in the world.
   */
  double min[3];
  /**
   * Its highest.
   */
  double max[3];
} talus_prop;

/**
 * A rectangle of samples. An empty one is all zeros.
 */
typedef struct talus_rect {
  /**
   * The first column.
   */
  uint32_t x;
  /**
   * The first row.
   */
  uint32_t y;
  /**
   * The number of columns.
   */
  uint32_t width;
  /**
   * The number of rows.
   */
  uint32_t height;
} talus_rect;

/**
 * Ground for the bodies that the soil does not bear. Its first sample is on the field's first.
 */
typedef struct talus_heightfield {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 1 if the engine has to make its heightfield anew: at first, after a reset, a mark or a restore, and when the last
   * update left the old range. Its one patch is then the whole.
   */
  uint32_t is_new;
  /**
   * Its columns.
   */
  uint32_t width;
  /**
   * Its rows.
   */
  uint32_t height;
  /**
   * The lowest height in metres that the engine must make room for.
   */
  double lowest;
  /**
   * The highest.
   */
  double highest;
} talus_heightfield;

/**
 * Joints at one moment, as a reduced-coordinate engine has them. Each array but `mass_matrix` has an item for
 * each degree of freedom.
 */
typedef struct talus_mechanism {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * The number of degrees of freedom, up to 65,536.
   */
  uint32_t freedom_count;
  /**
   * The next degree of freedom towards the root, which has a lower index, or -1. It is null if the mass matrix is dense.
   */
  const int32_t *parents;
  /**
   * How many entries each row has in `mass_matrix`: from 1 to one more than the number of its ancestors. If it is
   * null, each row has them all.
   */
  const int32_t *row_lengths;
  /**
   * With `parents`, row after row: the entries for its nearest ancestors, the farthest first, and then the diagonal
   * one. Without, the whole square matrix.
   */
  const double *mass_matrix;
  /**
   * The number of entries in `mass_matrix`.
   */
  size_t entry_count;
  /**
   * What an implicit integrator adds to the diagonal: the time step times the damping. Below 0 it counts as 0. It may
   * be null.
   */
  const double *damping;
  /**
   * Null, or all 1. A coupling shares a mechanism's inertia among its bodies by itself.
   */
  const double *shares;
  /**
   * Six numbers each: the motion that a unit of its speed gives, in world axes. The first three are angular, and the
   * others linear at a reference point of the host's choice for each tree. It needs `parents`, and may be null if
   * Jacobians are given instead.
   */
  const double *axes;
  /**
   * Its speed.
   */
  const double *speeds;
  /**
   * The force on it in the next step, from all but the soil and the constraints.
   */
  const double *forces;
} talus_mechanism;

/**
 * A force and a torque, in the host's world axes.
 */
typedef struct talus_wrench {
  /**
   * In N.
   */
  double force[3];
  /**
   * In N m, about the body's origin.
   */
  double torque[3];
} talus_wrench;

/**
 * A rigid body of the host. Every vector is in world axes.
 */
typedef struct talus_link {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * The host's name for it. What has been inferred about a link is dropped when another takes its place in the list.
   */
  uint32_t id;
  /**
   * Of its centre of mass.
   */
  double position[3];
  /**
   * There, in m/s.
   */
  double velocity[3];
  /**
   * In rad/s.
   */
  double angular_velocity[3];
  /**
   * One over its mass, along each axis. 0 locks that axis, and a link with no inverse at all is on a set path.
   */
  double inverse_mass[3];
  /**
   * The inverse of its inertia tensor about its centre of mass, as it is now turned, as 3 rows of 3.
   */
  double inverse_inertia[9];
  /**
   * What acts on it in the next step, such as its weight, besides the soil, the joints and the constraints.
   */
  struct talus_wrench wrench;
} talus_link;

/**
 * Holds two links together. It has six axes: 0, 1 and 2 are along `axis`, `normal` and their cross product, and 3, 4 and
 * 5 are about those. The speed on each is that of the second link relative to the first.
 */
typedef struct talus_joint {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * A bit for each axis that it locks, such as a `TALUS_JOINT_` has. The default is all.
   */
  uint32_t locked;
  /**
   * The index of a link, or `TALUS_WORLD`, which is the default.
   */
  uint32_t first;
  /**
   * Likewise.
   */
  uint32_t second;
  /**
   * Where it is in the world.
   */
  double anchor[3];
  /**
   * A direction in the world. The default is x.
   */
  double axis[3];
  /**
   * Another, which is made square to that. With 0 any is taken.
   */
  double normal[3];
} talus_joint;

/**
 * A force that the host's solver finds, along one direction. If s is the sum of its terms at the end of the step, the
 * force is damping (speed - s) - stiffness (position + s dt), held from `least` to `most`. By default it holds s at 0.
 * A motor sets `speed` and both bounds. A limit has no damping, infinite stiffness, a `least` of 0, and its gap as
 * `position`. A spring has a finite stiffness and damping, and its stretch as `position`.
 */
typedef struct talus_constraint {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * How many terms it has. They follow those of the constraint before it. The default is 1.
   */
  uint32_t term_count;
  /**
   * In m/s or rad/s.
   */
  double speed;
  /**
   * The default is infinite, which holds s at `speed` as far as the bounds allow.
   */
  double damping;
  /**
   * In metres or radians, from where the stiffness gives no force.
   */
  double position;
  /**
   * It may be infinite in place of the damping, which brings `position` to 0 in one step.
   */
  double stiffness;
  /**
   * In N or N m. The default is minus infinity.
   */
  double least;
  /**
   * Likewise. The default is infinity.
   */
  double most;
} talus_constraint;

/**
 * One speed of a machine, times a weight.
 */
typedef struct talus_term {
  /**
   * A `TALUS_TERM_`.
   */
  uint32_t kind;
  /**
   * Of the mechanism, link or joint.
   */
  uint32_t index;
  /**
   * Which of its speeds.
   */
  uint32_t axis;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * Usually 1.
   */
  double weight;
} talus_term;

/**
 * Names a body in one field. An id is never 0 and never used twice.
 */
typedef uint64_t talus_body;

/**
 * A rotation. It need not be exactly of unit length.
 */
typedef struct talus_quaternion {
  double w;
  double x;
  double y;
  double z;
} talus_quaternion;

/**
 * Where a body is, in the host's axes.
 */
typedef struct talus_pose {
  /**
   * The place of the body's origin.
   */
  double position[3];
  /**
   * From the body into the world.
   */
  struct talus_quaternion rotation;
} talus_pose;

/**
 * One of the field's bodies in one step, and what moves it.
 */
typedef struct talus_mount {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * A `TALUS_MOVER_`.
   */
  uint32_t mover;
  /**
   * The body.
   */
  talus_body body;
  /**
   * Where it is.
   */
  struct talus_pose pose;
  /**
   * Of the link or the mechanism.
   */
  uint32_t index;
  /**
   * The last degree of freedom that moves it.
   */
  uint32_t freedom;
  /**
   * From its tree's reference point to its origin, in world axes.
   */
  double offset[3];
  /**
   * Six rows with an item for each degree of freedom: the velocity of the body's origin that a unit of that speed
   * gives, and then the angular velocity.
   */
  const double *jacobian;
} talus_mount;

/**
 * All the machines that touch one field, at one moment. Each is a mechanism in joint coordinates, or is made of links
 * and joints. What the soil cannot affect may be left out, and an array with a count of 0 may be null.
 */
typedef struct talus_machines {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * Up to 1,048,576, as is each other count.
   */
  uint32_t mechanism_count;
  /**
   * Up to 16,384.
   */
  uint32_t link_count;
  /**
   * The length of `joints`.
   */
  uint32_t joint_count;
  /**
   * The length of `constraints`.
   */
  uint32_t constraint_count;
  /**
   * The length of `mounts`.
   */
  uint32_t mount_count;
  /**
   * The length of `terms`, which is the sum of the constraints' own counts.
   */
  size_t term_count;
  /**
   * The machines in joint coordinates.
   */
  const struct talus_mechanism *mechanisms;
  /**
   * The rigid bodies of the others.
   */
  const struct talus_link *links;
  /**
   * What holds those together.
   */
  const struct talus_joint *joints;
  /**
   * Motors, limits, springs and contacts, on either kind.
   */
  const struct talus_constraint *constraints;
  /**
   * Of all the constraints, in their order.
   */
  const struct talus_term *terms;
  /**
   * The field's bodies.
   */
  const struct talus_mount *mounts;
} talus_machines;

/**
 * What a step did.
 */
typedef struct talus_report {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 1 if every pair is known to be stable, and nothing is in flight. If not, the next step carries on.
   */
  uint32_t equilibrium;
  /**
   * The iterations run, including a last one that finds nothing to move.
   */
  uint64_t iterations;
  /**
   * The box round the bodies and the host's layers, padded by `cell_buffer`.
   */
  struct talus_rect body_area;
  /**
   * The box round the cells that soil avalanched from or to, padded by `cell_buffer`.
   */
  struct talus_rect relax_area;
  /**
   * The box round both.
   */
  struct talus_rect impact_area;
  /**
   * The soil that has nowhere to go, in m^3.
   */
  double held;
  /**
   * The soil dropped off the grid or on no-data so far, in m^3.
   */
  double exported;
  /**
   * The parts into which the bodies' moves were split.
   */
  uint32_t substeps;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_report;

/**
 * An exchange's settings. Fill it with `talus_exchange_options_init`, and set at least the two radii.
 */
typedef struct talus_exchange_options {
  /**
   * The struct's sizeof.
   */
  uint32_t struct_size;
  /**
   * The most grains that the pool may have, up to 100,000,000. The default is 200,000.
   */
  uint32_t max_grains;
  /**
   * Radii are spread evenly from this to `largest_radius`, in metres.
   */
  double smallest_radius;
  /**
   * At most 3 times `smallest_radius`. The field's `cell_size` must be from an eighth of it to 64 times it.
   */
  double largest_radius;
  /**
   * Of a solid grain, in kg/m^3. With 0, the default, the bed is as dense as the field's first material when loose.
   */
  double density;
  /**
   * How far to the side of a wake volume grains may wake, in metres. Less takes fewer grains, and stiffens the bed.
   * The default, 0, is the halo and two grains more.
   */
  double margin;
  /**
   * How far under a wake volume, or under the surface if that is lower, grains may wake, in metres. The default, 0,
   * is the halo, and at least two grains.
   */
  double depth;
  /**
   * The same seed gives the same packing.
   */
  uint64_t seed;
} talus_exchange_options;

/**
 * A sleep controller's settings. Start from `talus_sleep_options_init`, or from its `_accurate` or `_specified` form.
 * Numbers are finite and, but for `keep_above_z`, not negative. Switches are 0 or 1.
 */
typedef struct talus_sleep_options {
  /**
   * The struct's sizeof.
   */
  uint32_t struct_size;
  /**
   * A `TALUS_SLEEP_POLICY_`: when a grain sleeps. Default `TALUS_SLEEP_POLICY_QUIET`.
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
   * Metres added to the halo under `TALUS_SLEEP_POLICY_WAKE_ONCE`. Default 0.08.
   */
  double extra_wake_distance;
  /**
   * Grains whose centre is at or above this height, along `up_axis`, stay awake.
   *
   * It needs `has_keep_above_z`.
   */
  double keep_above_z;
  /**
   * Switches `keep_above_z` on. Default 0.
   */
  uint32_t has_keep_above_z;
  /**
   * Quiet updates in a row before a grain sleeps under `TALUS_SLEEP_POLICY_QUIET`. 0 acts as 1. Default 20.
   */
  uint32_t quiet_steps;
  /**
   * A `TALUS_SLEEP_UP_`: the vertical axis. Default `TALUS_SLEEP_UP_Z`.
   *
   * Never give it `TALUS_UP_Z` or a field's `up`: that Z is 0, which here means X, and is not refused. In C++, use
   * `talus::setUpAxis`.
   */
  uint32_t up_axis;
  /**
   * 1 to extend each reach up to the surface, so that frozen grains form no lid over a buried object. Default 1.
   */
  uint32_t wake_upward;
  /**
   * With `wake_upward`, how far the extension opens on every side, in radians from the vertical, up to 1.4.
   * Default 0.6.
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
   * 1 to freeze only grains that are quiet and held up, under every policy. Needs radii. Default 0.
   */
  uint32_t guard_mid_air;
  /**
   * Must be 0.
   */
  uint32_t reserved;
  /**
   * The length of a periodic box along each axis, in metres, or 0 where it does not repeat. Reaches and guards wrap
   * round it, wherever it starts. Default 0.
   */
  double period[3];
  /**
   * 1 to keep a grain awake under `TALUS_SLEEP_POLICY_QUIET` if it is slow only because it is at the top of its
   * flight. Default 1.
   */
  uint32_t guard_apex;
  /**
   * Once the sleepers have changed, they next change this many updates later at the soonest, unless a volume or a
   * removal cannot wait. Each change wakes ahead for that long. From 0, which acts as 1, to 1,000. Default 1.
   */
  uint32_t batch_updates;
} talus_sleep_options;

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
   * In metres. It is taken once, when the controller first meets the grain. The guards need it. Without them it
   * may be 0, and what leant on a removed grain is then found by the pool's spacing.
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
 * Makes grains fixed (1), clearing their velocities and contact history, or dynamic (0), and returns 0 on success.
 * The indices ascend. After a failure, a grain may be asked to take the state that it already has.
 */
typedef int32_t (*talus_set_fixed)(void *context, const uint32_t *indices, size_t count, uint32_t fixed);

/**
 * A grain for the host to make.
 */
typedef struct talus_new_grain {
  /**
   * Its centre, in metres.
   */
  double position[3];
  /**
   * In metres.
   */
  double radius;
  /**
   * In kilograms.
   */
  double mass;
} talus_new_grain;

/**
 * Appends the grains in order, at rest and fixed, and returns 0 on success. If it fails after it has added the first
 * few, it sets `*done` to their number. That arrives as 0.
 */
typedef int32_t (*talus_add_grains)(void *context, const struct talus_new_grain *grains, size_t count, size_t *done);

/**
 * Removes the grains in turn, each time moving the last grain into the gap, and returns 0 on success. The indices
 * descend. If it fails after it has removed the first few, it sets `*done` to their number. That arrives as 0.
 */
typedef int32_t (*talus_remove_grains)(void *context, const uint32_t *indices, size_t count, size_t *done);

/**
 * A host's grains. Those that it has while the exchange has none are the host's own, and stay at its start. While the
 * exchange has grains, only that adds or removes any. The struct is passed to each call and never kept.
 * Start from `talus_exchange_pool_init`, and set all four callbacks. None of them gets an empty list.
 */
typedef struct talus_exchange_pool {
  /**
   * The struct's sizeof.
   */
  uint32_t struct_size;
  /**
   * How many grains it has as the call starts.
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
   * As for a sleep controller. The exchange knows the radii and what is fixed, so it needs only the motion.
   */
  talus_read_grains read;
  /**
   * As for a sleep controller.
   */
  talus_set_fixed set_fixed;
  /**
   * Adds grains.
   */
  talus_add_grains add;
  /**
   * Removes grains.
   */
  talus_remove_grains remove;
  /**
   * Must be null.
   */
  void *reserved;
  /**
   * 0 if `add` gives each grain its mass. Otherwise the density that the pool gives its grains, in kg/m^3, unless the
   * exchange's options say what it is. A field with materials refuses one that does not suit its soil.
   */
  double own_density;
} talus_exchange_pool;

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
 * An exchange's counts. The `mass` of the field's totals, `grain_mass` and `remainder` always have the same sum.
 */
typedef struct talus_exchange_stats {
  /**
   * The struct's sizeof, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The grains that the exchange has made: awake, asleep and rim.
   */
  uint32_t grain_count;
  /**
   * Those that the host moves.
   */
  uint32_t awake_count;
  /**
   * Those that are fixed until something disturbs them.
   */
  uint32_t sleeping_count;
  /**
   * Those that are the windows' walls and floors.
   */
  uint32_t rim_count;
  /**
   * The field's cells that are in a window.
   */
  uint64_t window_cells;
  /**
   * Grains that the host has added since the exchange was made.
   */
  uint64_t grains_added;
  /**
   * Grains that the host has removed.
   */
  uint64_t grains_removed;
  /**
   * Those of them that left a window while awake.
   */
  uint64_t grains_thrown;
  /**
   * The sum over those of the exchange of each grain's mass, rounded to the nearest `mass_unit`.
   */
  int64_t grain_mass;
  /**
   * What the field has lost less what the grains have, in the same units. With the default density it is only rounding:
   * under one height step of a cell for each time that an open plot was filled, and one more.
   */
  int64_t remainder;
  /**
   * The kilograms in a unit of mass. It is the field's: `step_volume` in `talus_totals`.
   */
  double mass_unit;
  /**
   * The density of a new bed with its voids, in kg/m^3.
   */
  double bulk_density;
  /**
   * The host's own grains, which come before the exchange's in the pool.
   */
  uint32_t host_count;
  /**
   * How often the field's windows were not the exchange's, as after a reset, so that it began anew.
   */
  uint32_t restarts;
} talus_exchange_stats;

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
 * One body of a batch.
 */
typedef struct talus_batch_body {
  /**
   * The index of its field in the batch.
   */
  uint64_t field;
  /**
   * The body.
   */
  talus_body body;
} talus_batch_body;

/**
 * Takes jobs of a batch until none is left.
 */
typedef void (*talus_task)(void *task_context);

/**
 * Lends a batch the host's threads. It calls `task(task_context)` once on each thread that it can spare, and returns 0
 * when all those calls have returned. More calls than `jobs` are of no use. With none, the batch does the jobs on its
 * own thread. Any other result ends the batch's call with `TALUS_ERROR_CALLBACK_FAILED`.
 */
typedef int32_t (*talus_lend)(void *context, talus_task task, void *task_context, size_t jobs);

/**
 * Fields, the bodies that the rows of a call stand for, and the threads that do the work. Fill it with
 * `talus_batch_init`. The library keeps none of it. Results are the same for any threads. A bad row is named, and then
 * no field changes.
 */
typedef struct talus_batch {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * Different fields.
   */
  struct talus_field *const *fields;
  /**
   * The number of `fields`.
   */
  size_t field_count;
  /**
   * The body of each row, in any order.
   */
  const struct talus_batch_body *bodies;
  /**
   * The number of `bodies`.
   */
  size_t body_count;
  /**
   * The library's threads, or null. With neither these nor `lend`, the caller's thread does all the work.
   */
  struct talus_threads *threads;
  /**
   * The host's threads in place of those, or null.
   */
  talus_lend lend;
  /**
   * What `lend` is given.
   */
  void *context;
} talus_batch;

/**
 * How a body moves, in the host's world axes.
 */
typedef struct talus_velocity {
  /**
   * Of the body's origin, in m/s.
   */
  double linear[3];
  /**
   * In rad/s.
   */
  double angular[3];
  /**
   * Of a track's ground run relative to the body, in m/s: backwards when it drives forwards. The belt runs round the
   * whole body at that speed. 0 for anything else.
   */
  double belt[3];
} talus_velocity;

/**
 * How a body responds in the host's next step, in place of the force options' `mass` and `inertia`. Six numbers are
 * three along the host's world axes and three about them, at the body's origin.
 */
typedef struct talus_dynamics {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The acceleration that each unit of wrench gives, as 6 rows of 6: J M^-1 J^T for a link with Jacobian J in a
   * mechanism with mass matrix M. It is symmetric and positive semi-definite. All 0 is a body that no force moves.
   */
  double mobility[36];
  /**
   * What else acts on the body in that step, such as its weight. What is left out is inferred a step late.
   */
  struct talus_wrench other_forces;
  /**
   * The same as an acceleration, for a host that has it so. The two are added.
   */
  double free_acceleration[6];
} talus_dynamics;

/**
 * What the soil does to a body. A part that is switched off is 0, and so is the contact when there is none.
 */
typedef struct talus_forces {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The sum of the four parts.
   */
  struct talus_wrench total;
  /**
   * From the load and the parcels that hit the body in the last step. On a set path the load has only weight.
   * `talus_field_get_load` has the load's mass and centre.
   */
  struct talus_wrench load;
  /**
   * The resistance of the soil ahead.
   */
  struct talus_wrench cutting;
  /**
   * The pressure underneath.
   */
  struct talus_wrench bearing;
  /**
   * The shear underneath.
   */
  struct talus_wrench traction;
  /**
   * What `cutting` comes to if the body keeps going the way that it has been pushed.
   */
  struct talus_wrench cutting_limit;
  /**
   * The force along `contact_normal` beyond which the body sinks further, in N.
   */
  double bearing_limit;
  /**
   * The shear at full slip under the present pressure, in N.
   */
  double traction_limit;
  /**
   * The area that bears on the soil, in m^2.
   */
  double contact_area;
  /**
   * From the body's origin to the centre of the pressure, in world axes.
   */
  double contact_offset[3];
  /**
   * The direction in which the soil pushes there.
   */
  double contact_normal[3];
  /**
   * The depth of the contact's deepest part under the ground as it was before anything pressed it, in metres.
   */
  double sinkage;
} talus_forces;

/**
 * The soil on a body.
 */
typedef struct talus_load {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * In height steps of one cell, exactly.
   */
  int64_t steps;
  /**
   * In cubic metres.
   */
  double volume;
  /**
   * In kilograms.
   */
  double mass;
  /**
   * Its centre of mass in the world, or the body's origin if there is none.
   */
  double center[3];
  /**
   * The direction of one side of its columns, which are squares one cell wide.
   */
  double axis[3];
} talus_load;

/**
 * The arguments of `talus_field_height_patch`, for a patch round each body of a batch.
 */
typedef struct talus_patch {
  /**
   * The samples along the body's x.
   */
  uint32_t columns;
  /**
   * The samples across it.
   */
  uint32_t rows;
  /**
   * In metres.
   */
  double spacing;
  /**
   * 1 if soil on bodies counts.
   */
  uint32_t with_loads;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_patch;

/**
 * What a body does to soil. Fill it with `talus_body_options_init`.
 */
typedef struct talus_body_options {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 1, the default, if it pushes soil aside. With 0 it passes through the terrain, but still catches falling soil.
   */
  uint32_t displaces;
  /**
   * 1, the default, if soil can rest on it.
   */
  uint32_t carries;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_body_options;

/**
 * A part of a body, in metres. Fill it with `talus_shape_init`, and set only what its kind names. Solids are centred
 * on their origin. A tool's width is centred too, along y if z is up and along z if y is up.
 */
typedef struct talus_shape {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * A `TALUS_SHAPE_`.
   */
  uint32_t kind;
  /**
   * Where it is in the body.
   */
  struct talus_pose offset;
  /**
   * A tool's joint.
   */
  double joint[3];
  /**
   * A tool's base.
   */
  double base[3];
  /**
   * A tool's cutting edge.
   */
  double teeth[3];
  /**
   * A tool's width.
   */
  double width;
  /**
   * Half of a box's sides.
   */
  double half_extents[3];
  /**
   * A round solid's radius.
   */
  double radius;
  /**
   * Half of a cylinder's length. A capsule's leaves its ends out.
   */
  double half_length;
  /**
   * The metres in one unit of `vertices`, along each axis. The default is 1.
   */
  double scale[3];
  /**
   * x, y and z for each vertex. They are copied.
   */
  const void *vertices;
  /**
   * The number of vertices.
   */
  size_t vertex_count;
  /**
   * Three vertex indices for each triangle. They are copied.
   */
  const uint32_t *indices;
  /**
   * The number of triangles, at most 2^24.
   */
  size_t triangle_count;
  /**
   * What `vertices` holds: `TALUS_F64`, the default, or `TALUS_F32`.
   */
  uint32_t vertex_scalar;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_shape;

/**
 * One layer of a body as the soil sees it: three points in the world, one over another.
 */
typedef struct talus_body_column {
  /**
   * The layer's underside.
   */
  double bottom[3];
  /**
   * Its upper side, which the soil rests on.
   */
  double top[3];
  /**
   * The top of the soil. It equals `top` where there is none.
   */
  double surface[3];
  /**
   * The soil's thickness in metres.
   */
  double soil;
  /**
   * The soil's material.
   */
  uint32_t material;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_body_column;

/**
 * A motor for each of six axes: along the host's three world axes, and about them at the body's origin. The motors bear
 * the body's own weight for free, but not its load's. Fill it with `talus_drive_init`.
 */
typedef struct talus_drive {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * What each motor moves, in kg or kg m^2. With 0 the axis keeps to its command, whatever the soil does.
   */
  double inertia[6];
  /**
   * The most that each gives, in N or N m.
   */
  double limit[6];
  /**
   * The velocity that each aims for, in m/s or rad/s.
   */
  double command[6];
} talus_drive;

/**
 * A kind of soil. Fill it with one of the `talus_material_` functions, and change what differs.
 */
typedef struct talus_material {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * Bank density in kg/m^3, from 10 to 30,000. It is rounded to a whole number.
   */
  double density;
  /**
   * The slope of loose soil in radians, from 0 to pi/2.
   */
  double repose_angle;
  /**
   * Bank cohesion in Pa, for cutting and for walls. Loose soil has none.
   */
  double cohesion;
  /**
   * Internal friction in radians, from 0 to 1.2, for cutting and for walls.
   */
  double friction_angle;
  /**
   * How much bank soil grows when it is loosened: 0.25 is a quarter. From 0 to 2.
   */
  double swell;
  /**
   * Bekker's exponent n, from 0.1 to 3.
   */
  double bekker_n;
  /**
   * Bekker's cohesive modulus, in N/m^(n+1). It is negative in a soil that bears more under a wider plate.
   */
  double bekker_kc;
  /**
   * Bekker's frictional modulus, in N/m^(n+2).
   */
  double bekker_kphi;
  /**
   * Cohesion for traction, in Pa.
   */
  double traction_cohesion;
  /**
   * Friction for traction in radians, from 0 to 1.2.
   */
  double traction_angle;
  /**
   * Janosi's shear modulus K, in metres.
   */
  double shear_modulus;
} talus_material;

/**
 * What is new in an episode. A part whose count is 0 stays as it is. Fill it with `talus_episode_init`.
 */
typedef struct talus_episode {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * It replaces the field's.
   */
  uint64_t seed;
  /**
   * Metres, or NaN for no data, x fastest. The ground is then as in a new field: all of the first material, with no
   * bedrock.
   */
  const double *heights;
  /**
   * The number of the grid's samples, or 1 for level ground, or 0.
   */
  size_t height_count;
  /**
   * The index of each sample's material, x fastest. It needs `heights`.
   */
  const uint8_t *material_map;
  /**
   * The number of the grid's samples, or 0.
   */
  size_t material_map_count;
  /**
   * They replace the field's.
   */
  const struct talus_material *materials;
  /**
   * The number of `materials`, which may differ from the field's only along with `heights`.
   */
  size_t material_count;
} talus_episode;

/**
 * How a host stores heights. A stored value is `(height - offset) / scale`. Fill it with `talus_format_init`.
 */
typedef struct talus_format {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * Rectangles start at multiples of this, in the host's samples, and end at one or at its grid's edge. Default 1.
   */
  uint32_t block;
  /**
   * The host has a sample at every one in this many of the field's, the mean of those round it. Its grid is then
   * `(width - 1) / coarsening + 1` wide, and likewise high. The default is 1.
   */
  uint32_t coarsening;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The height in metres that is stored as 0.
   */
  double offset;
  /**
   * The metres that one stored unit stands for. The default is 1.
   */
  double scale;
  /**
   * The lowest value that the host can hold. Lower ones are clamped and reported. The default has no limit.
   */
  double lowest;
  /**
   * The highest value that the host can hold, likewise.
   */
  double highest;
  /**
   * What is stored, as it is, for no data. The default is NaN.
   */
  double no_data;
  /**
   * A `TALUS_WINDOW_`: what is shown where an exchange has turned the soil into grains. The default is a hole.
   */
  uint32_t window;
  /**
   * 0.
   */
  uint32_t reserved2;
} talus_format;

/**
 * A grid of numbers that the library writes. They need no alignment.
 */
typedef struct talus_buffer {
  /**
   * The value at column 0 and row 0.
   */
  void *data;
  /**
   * The bytes from one column to the next. It may be negative.
   */
  ptrdiff_t x_stride;
  /**
   * The bytes from one row to the next. It may be negative.
   */
  ptrdiff_t y_stride;
  /**
   * `TALUS_F64` or `TALUS_F32`.
   */
  uint32_t scalar;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_buffer;

/**
 * The heights that an export met.
 */
typedef struct talus_export_report {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The samples outside the host's range. If there are any, the host needs a heightfield with a wider one.
   */
  uint64_t clamped;
  /**
   * The lowest height in metres, before clamping, or infinity if there was none.
   */
  double lowest;
  /**
   * The highest height in metres, before clamping, or minus infinity if there was none.
   */
  double highest;
} talus_export_report;

/**
 * Which parts of the soil's force a body feels, and what keeps them stable. `talus_force_options_init` turns every
 * part on.
 */
typedef struct talus_force_options {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 1 for the weight and the inertia of the soil that it carries, and in the dynamic model the impacts of parcels.
   */
  uint32_t load;
  /**
   * 1 for the resistance of the soil ahead of a face that advances.
   */
  uint32_t cutting;
  /**
   * 1 for the pressure of the soil under it.
   */
  uint32_t bearing;
  /**
   * 1 for the shear under it. That follows the bearing pressure, whether or not `bearing` is on.
   */
  uint32_t traction;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The kilograms that the host's solver accelerates with the wrench, from which the force is solved one step ahead.
   * It may be from a tenth to 1.25 times the true mass: too much makes the body jitter, and too little lets it
   * overshoot. The default of 0 is for a body that follows a set path, whatever the force.
   */
  double mass;
  /**
   * The moments of inertia about the body's axes, in kg m^2. Each 0 stands for 0.6 of a solid box's round the body.
   * Any other needs a `mass`.
   */
  double inertia[3];
  /**
   * The angle of friction between the tool and the soil in radians, from 0 to 1.2, and no more than the soil's own
   * in effect. The default is a coefficient of 0.5.
   */
  double tool_friction;
} talus_force_options;

/**
 * How to make a field. Fill it with `talus_field_options_init`, and set at least the size and `cell_size`.
 */
typedef struct talus_field_options {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * The number of columns, at most 2^20.
   */
  uint32_t width;
  /**
   * The number of rows, at most 2^20. There may be 2^34 samples in all; only those that change take memory.
   */
  uint32_t height;
  /**
   * 4 makes diamond-shaped piles. 8 and 16 make rounder ones at more cost. The default stands for 8 in a field with
   * materials or forces, and for 4 in any other.
   *
   * That default is 0.
   */
  uint32_t neighbours;
  /**
   * The distance between samples, in metres.
   */
  double cell_size;
  /**
   * Every height is a whole number of these, in metres, up to 2^28 either side of 0. The default is 1 mm.
   */
  double height_step;
  /**
   * Where sample (0, 0) is along the columns' axis.
   */
  double origin_x;
  /**
   * Where sample (0, 0) is along the rows' axis: y if z is up, and z if y is up.
   */
  double origin_y;
  /**
   * The height of ground that nobody has written. The default is 0.
   */
  double base_height;
  /**
   * The slope of the soil in radians, from 0 to pi/2. The default is 34 degrees, and leaves `materials` their own. Any
   * other value replaces that of the first material.
   */
  double repose_angle;
  /**
   * If above 0, a step runs this many iterations for each second of its time step, in place of `max_iterations`.
   */
  double iterations_per_second;
  /**
   * In m/s^2, for forces and for the height of walls. The default is 9.81.
   */
  double gravity;
  /**
   * The same seed gives the same bits. The default is 0.
   */
  uint64_t seed;
  /**
   * The most iterations in a step, or in each of its sub-steps, where 0 relaxes nothing. By default the soil of a
   * field with materials or forces flows in real time, and any other makes 3.
   *
   * That default is `TALUS_AUTOMATIC_ITERATIONS`.
   */
  uint32_t max_iterations;
  /**
   * The cells by which reported areas are padded: at least 2, and 4 by default.
   */
  uint32_t cell_buffer;
  /**
   * A `TALUS_ORDER_`: the order in which cells are relaxed. The default is `TALUS_ORDER_SWEEP`.
   */
  uint32_t order;
  /**
   * A `TALUS_INSTRUCTIONS_`: the widest vector instructions to use. It changes speed alone.
   */
  uint32_t instructions;
  /**
   * A `TALUS_UP_`: the vertical axis. The default is `TALUS_UP_Z`.
   */
  uint32_t up;
  /**
   * 1 if the ground starts as undisturbed bank, which holds walls and swells when dug. 0, the default, is loose.
   */
  uint32_t bank;
  /**
   * Up to 32 materials, which are copied. Every column starts as the first. With none, the soil is cohesionless
   * and does not swell.
   */
  const struct talus_material *materials;
  /**
   * The number of `materials`.
   */
  size_t material_count;
  /**
   * A `TALUS_MODEL_`: whether the soil has momentum. The default is `TALUS_MODEL_STATIC`.
   */
  uint32_t model;
  /**
   * The most parcels in flight, from 1 to 2^22. Beyond it neighbours merge. The default is 8,192, which in the
   * static model 0 also stands for.
   */
  uint32_t max_parcels;
  /**
   * The most threads that `TALUS_ORDER_MULTIGRID` uses, the caller's among them: 1 by default, or 0 for one on each
   * core. It changes speed alone. The other orders use the caller's thread.
   */
  uint32_t threads;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_field_options;

/**
 * A grid of numbers that the library reads. They need no alignment. With both strides 0 it is one value, which is read
 * once: on the whole grid, a call then costs time and memory only for the ground that is not flat.
 */
typedef struct talus_array {
  /**
   * The value at column 0 and row 0.
   */
  const void *data;
  /**
   * The bytes from one column to the next. It may be negative, or 0 to repeat a value.
   */
  ptrdiff_t x_stride;
  /**
   * The bytes from one row to the next, likewise.
   */
  ptrdiff_t y_stride;
  /**
   * `TALUS_F64` or `TALUS_F32`.
   */
  uint32_t scalar;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_array;

/**
 * A solid slice of one column, in metres.
 */
typedef struct talus_layer {
  /**
   * The height of its underside.
   */
  double bottom;
  /**
   * The height of its upper side.
   */
  double top;
  /**
   * The thickness of the soil on it.
   */
  double soil;
  /**
   * The body that it is part of, or 0 for one of the host's. Setting layers takes only 0.
   */
  uint64_t body;
  /**
   * The material of the soil on it.
   */
  uint32_t material;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_layer;

/**
 * A source of soil, and one of its neighbours.
 */
typedef struct talus_pair {
  /**
   * The source's column.
   */
  uint32_t x;
  /**
   * The source's row.
   */
  uint32_t y;
  /**
   * The source's layer, counted from the lowest, or `TALUS_TERRAIN`.
   */
  int32_t layer;
  /**
   * The neighbour's column.
   */
  uint32_t to_x;
  /**
   * The neighbour's row.
   */
  uint32_t to_y;
} talus_pair;

/**
 * One reading of a flat, round plate that is pressed straight down.
 */
typedef struct talus_plate_reading {
  /**
   * In metres. For a square plate, give 1.13 times its side.
   */
  double diameter;
  /**
   * In newtons.
   */
  double force;
  /**
   * In metres under the surface.
   */
  double depth;
} talus_plate_reading;

/**
 * A point of a mesh of soil.
 */
typedef struct talus_vertex {
  /**
   * In the world.
   */
  double position[3];
  /**
   * Of unit length, and out of the soil.
   */
  double normal[3];
  /**
   * The material that shows there.
   */
  uint32_t material;
  /**
   * 1 if the terrain has been worked there since the start, and all over a load. Otherwise 0.
   */
  uint32_t disturbed;
} talus_vertex;

/**
 * Some loose soil in flight.
 */
typedef struct talus_parcel {
  /**
   * It lasts until the parcel lands, or merges into an older one. Ids count up from 1 after each reset.
   */
  uint64_t id;
  /**
   * In the world.
   */
  double position[3];
  /**
   * In m/s.
   */
  double velocity[3];
  /**
   * In m^3.
   */
  double volume;
  /**
   * Of a ball with that volume, to draw it. It hits things as a point.
   */
  double radius;
  /**
   * An index into the field's materials.
   */
  uint32_t material;
  /**
   * 0.
   */
  uint32_t reserved;
} talus_parcel;

/**
 * A ray in the host's coordinates.
 */
typedef struct talus_ray {
  /**
   * Where it starts.
   */
  double origin[3];
  /**
   * Where it points. It need not be of unit length.
   */
  double direction[3];
  /**
   * How far it reaches, in metres. It may be infinite.
   */
  double reach;
} talus_ray;

/**
 * Where a ray first meets soil.
 */
typedef struct talus_hit {
  /**
   * In metres from the origin: 0 if the ray starts inside soil, and infinity if it meets none.
   */
  double distance;
  /**
   * The surface's unit normal there, or zeros.
   */
  double normal[3];
} talus_hit;

/**
 * Is told the iterations so far and the cells still being checked, with the parcels in flight, which end at 0 but may
 * rise first. It returns 0 to go on, and anything else to cancel.
 */
typedef int32_t (*talus_progress)(void *context, uint64_t iterations, uint64_t active_cells);

/**
 * How far a settle has come.
 */
typedef struct talus_settle_progress {
  /**
   * `sizeof` this struct, set by the library.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The iterations so far.
   */
  uint64_t iterations;
  /**
   * The cells that are still being checked, and the parcels in flight. It ends at 0, but may rise first.
   */
  uint64_t active_cells;
  /**
   * An estimate of the share of this call's work that is done. It never falls, and is 1 at the end alone.
   */
  double share;
} talus_settle_progress;

/**
 * Is told how far a settle has come, on the thread that called it. It returns 0 to go on, and anything else to cancel.
 */
typedef int32_t (*talus_settle_watcher)(void *context, const struct talus_settle_progress *progress);

/**
 * A new pose for one body of a batch.
 */
typedef struct talus_move {
  /**
   * The index of its field in the batch.
   */
  uint64_t field;
  /**
   * The body.
   */
  talus_body body;
  /**
   * Where to sweep it.
   */
  struct talus_pose pose;
} talus_move;

/**
 * Where the soil is, exactly. Volumes are in height steps of one cell.
 */
typedef struct talus_totals {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The sum of the next four, `flying` and `compacted`. With one material and no swell, only the host's writes and
   * pours change it.
   */
  int64_t steps;
  /**
   * The sum of the terrain's heights, which is negative below height 0.
   */
  int64_t terrain;
  /**
   * On bodies and on the host's layers.
   */
  int64_t loads;
  /**
   * With nowhere to go. It returns where it was once there is room.
   */
  int64_t held;
  /**
   * Dropped off the grid or on no-data.
   */
  int64_t exported;
  /**
   * The mass of it all, in units of `step_volume` kilograms. It wraps at 64 bits, which keeps differences exact.
   * Only the host's writes and pours change it.
   */
  int64_t mass;
  /**
   * The part of `mass` that is less than a height step of each material.
   */
  int64_t remainders;
  /**
   * The cubic metres in one height step of one cell.
   */
  double step_volume;
  /**
   * In the air, in the dynamic model.
   */
  int64_t flying;
  /**
   * Pressed into the terrain and into loads, as the loose soil that it was.
   */
  int64_t compacted;
} talus_totals;

/**
 * What a column of terrain is made of. Heights are in metres.
 */
typedef struct talus_strata {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * The top of the loose soil, or NaN for no data.
   */
  double height;
  /**
   * The top of what does not avalanche: the bank, or else the bedrock, or else minus infinity.
   */
  double floor;
  /**
   * The top of the bedrock, or minus infinity.
   */
  double bedrock;
  /**
   * The material at the top of the bank.
   */
  uint32_t bank_material;
  /**
   * The material at the top of the loose soil, or of the bank where that lies bare.
   */
  uint32_t loose_material;
} talus_strata;

/**
 * The seconds that a field has spent in each phase of its steps and settles, by the wall clock.
 */
typedef struct talus_phase_times {
  /**
   * `sizeof` this struct, set by the caller.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * Flying parcels.
   */
  double flight;
  /**
   * Finding the forces, which includes solving the machines of a coupling.
   */
  double forces;
  /**
   * Finding which bodies touch soil or each other.
   */
  double contacts;
  /**
   * Moving the bodies, and the soil that they push aside.
   */
  double displacement;
  /**
   * Landing the soil that has fallen.
   */
  double landing;
  /**
   * Failing the walls of bank.
   */
  double walls;
  /**
   * Relaxing the terrain, and the soil on bodies that touch it.
   */
  double avalanches;
  /**
   * Shaking, conveying and relaxing the loads that bodies carry.
   */
  double loads;
} talus_phase_times;

/**
 * Couplings of models of one size, each with its own data and its own field. Results are the same for any threads.
 */
typedef struct talus_mujoco_batch {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * They may share a model, unless that has a heightfield that collides.
   */
  struct talus_mujoco *const *couplings;
  /**
   * The field of each.
   */
  struct talus_field *const *fields;
  /**
   * The number of both.
   */
  size_t count;
  /**
   * With null, the caller's thread does all the work.
   */
  struct talus_threads *threads;
} talus_mujoco_batch;

/**
 * One fact about a build of MuJoCo. `talus/mujoco_soil.hpp` makes the list.
 */
typedef struct talus_mujoco_symbol {
  /**
   * A member such as `mjData.qpos`, a struct, a constant or a function.
   */
  const char *name;
  /**
   * The member's offset, the struct's size, the constant, or the function's address.
   */
  size_t value;
  /**
   * For a member, the bytes of each number that it holds or points at.
   */
  size_t item_size;
} talus_mujoco_symbol;

/**
 * One of a model's bodies, and how it meets the soil.
 */
typedef struct talus_mujoco_body {
  /**
   * `sizeof` this struct.
   */
  uint32_t struct_size;
  /**
   * Its id in the model.
   */
  int32_t id;
  /**
   * 0 if it digs and the soil bears it, or 1 if it only carries soil and feels its weight.
   */
  uint32_t only_carries;
  /**
   * 0.
   */
  uint32_t reserved;
  /**
   * In the body's own frame. If there are none, they are made from its geoms.
   */
  const struct talus_shape *shapes;
  /**
   * The number of `shapes`.
   */
  size_t shape_count;
} talus_mujoco_body;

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
  /**
   * The direction of gravity, at any scale, or zeros if it is not told. While `up_axis` is left at Z, arming takes X
   * or Y instead if gravity pulls mostly down that axis.
   */
  double gravity[3];
} talus_pool;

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

/**
 * An exchange's windows need more than `max_grains`. Some did not grow, and the rest of the update was done.
 */
#define TALUS_ERROR_POOL_FULL 13

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Adds a heightfield with the terrain as it is now. The first has the index 0. It has a sample at every one in
 * `coarsening` of the field's, and from 2 to 4,096 a side. `range` may be null, and it then follows the terrain. For an
 * engine that cannot make its heightfield again, it is the lowest and the highest height in metres.
 */
talus_status talus_coupling_add_heightfield(struct talus_coupling *coupling,
                                            const struct talus_field *field,
                                            uint32_t coarsening,
                                            const double *range);

/**
 * Brings the heightfields up to date. It calls `talus_field_take_changes`, so the host must not. If the terrain has left
 * a fixed range, that is an error, and the update is done all the same.
 */
talus_status talus_coupling_update_ground(struct talus_coupling *coupling,
                                          struct talus_field *field,
                                          const struct talus_prop *props,
                                          size_t prop_count);

/**
 * Lists the rectangles of the field that the last update, mark or reset found to have changed.
 * `count` gets their number, and `rects` as many as fit in `capacity`; it may be null if that is 0.
 */
talus_status talus_coupling_list_changes(const struct talus_coupling *coupling,
                                         struct talus_rect *rects,
                                         size_t capacity,
                                         size_t *count);

/**
 * Describes a heightfield. Set `heightfield->struct_size` first.
 */
talus_status talus_coupling_get_heightfield(const struct talus_coupling *coupling,
                                            uint32_t index,
                                            struct talus_heightfield *heightfield);

/**
 * Lists the rectangles of a heightfield whose samples the last update changed.
 * `count` gets their number, and `patches` as many as fit in `capacity`; it may be null if that is 0.
 */
talus_status talus_coupling_list_patches(const struct talus_coupling *coupling,
                                         uint32_t index,
                                         struct talus_rect *patches,
                                         size_t capacity,
                                         size_t *count);

/**
 * Writes a rectangle of a heightfield into `heights`, row after row with no gaps, in metres with NaN for no data.
 */
talus_status talus_coupling_read_patch(const struct talus_coupling *coupling,
                                       uint32_t index,
                                       const struct talus_rect *patch,
                                       float *heights);

/**
 * Makes a coupling, with no heightfield.
 */
talus_status talus_coupling_create(struct talus_coupling **coupling);

/**
 * Frees a coupling, or does nothing with null. Its field keeps its bodies, and may be freed before or after it.
 */
talus_status talus_coupling_destroy(struct talus_coupling *coupling);

/**
 * Moves the mounted bodies to their poses and steps the field, with the forces of the step of `dt` seconds that the host
 * is about to take. A body that is far from where its velocity has taken it is teleported.
 * `wrenches` gets one for each mount, about its body's origin, to apply in that step.
 * `reactions` may be null. It gets one for each link, about its centre of mass: that of the joints, and of the
 * constraints that are rigid and have no bounds. A host whose solver iterates can apply these too, so that it starts from
 * its answer. `report` may be null.
 */
talus_status talus_coupling_step(struct talus_coupling *coupling,
                                 struct talus_field *field,
                                 const struct talus_machines *machines,
                                 double dt,
                                 struct talus_wrench *wrenches,
                                 struct talus_wrench *reactions,
                                 struct talus_report *report);

/**
 * Makes a body a track until the next call or reset. `velocity` is three numbers: that of its ground run, in its own axes.
 */
talus_status talus_coupling_set_belt(struct talus_coupling *coupling,
                                     const struct talus_field *field,
                                     talus_body body,
                                     const double *velocity);

/**
 * Has the next step put a body at the pose that it is then given, and disturb nothing on the way.
 */
talus_status talus_coupling_teleport(struct talus_coupling *coupling, const struct talus_field *field, talus_body body);

/**
 * Does `talus_field_mark_start`, reads the heightfields anew, and forgets what has been inferred.
 */
talus_status talus_coupling_mark_start(struct talus_coupling *coupling, struct talus_field *field);

/**
 * Does `talus_field_reset`, stops the belts, and reads the heightfields anew.
 */
talus_status talus_coupling_reset(struct talus_coupling *coupling,
                                  struct talus_field *field,
                                  uint64_t seed,
                                  const double *repose_angle);

/**
 * Saves the coupling. Save its field and the engine at the same moment.
 * `count` gets the snapshot's length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.
 */
talus_status talus_coupling_save(const struct talus_coupling *coupling, uint8_t *bytes, size_t capacity, size_t *count);

/**
 * Makes a coupling that continues bit for bit as the saved one would, over the field that was saved with it.
 */
talus_status talus_coupling_restore(const uint8_t *bytes, size_t size, struct talus_coupling **coupling);

/**
 * Refuses an engine's `gravity`, which is three numbers, unless it points down the field's up axis and is as strong as
 * the field's. It passes 0, since such a host applies the weights itself.
 */
talus_status talus_coupling_check_gravity(const struct talus_field *field, const double *gravity);

/**
 * Gives the upper and then the lower end of a ray through the soil's surface at `point`, as six numbers. They are NaN
 * where there is no ground. If the engine finds a floor on it that a body there collides with, the body would be held
 * up twice.
 */
talus_status talus_coupling_floor_ray(const struct talus_field *field, const double *point, double *ends);

/**
 * Fills the `size` bytes of `link`, which is its `sizeof`, with the defaults.
 */
talus_status talus_link_init(struct talus_link *link, size_t size);

/**
 * Fills the `size` bytes of `joint`, which is its `sizeof`, with the defaults.
 */
talus_status talus_joint_init(struct talus_joint *joint, size_t size);

/**
 * Fills the `size` bytes of `constraint`, which is its `sizeof`, with the defaults.
 */
talus_status talus_constraint_init(struct talus_constraint *constraint, size_t size);

/**
 * Fills the `size` bytes of `mount`, which is its `sizeof`, with the defaults.
 */
talus_status talus_mount_init(struct talus_mount *mount, size_t size);

/**
 * Fills the `size` bytes of `machines`, which is its `sizeof`, with the defaults.
 */
talus_status talus_machines_init(struct talus_machines *machines, size_t size);

/**
 * Makes an exchange for `field`, with no window yet. It keeps no pointer to the field. `sleep_options` may be null for
 * the accurate preset; their up axis is taken from the field.
 */
talus_status talus_exchange_create(const struct talus_field *field,
                                   const struct talus_exchange_options *options,
                                   const struct talus_sleep_options *sleep_options,
                                   struct talus_exchange **exchange);

/**
 * Frees an exchange, or does nothing with null. Its field closes the windows with no soil lost, and may be freed before
 * or after it. It calls no callback, so release it first if the pool is to be used again.
 */
talus_status talus_exchange_destroy(struct talus_exchange *exchange);

/**
 * Moves the windows to the volumes, wakes and freezes grains as `talus_sleep_update` does, and turns those that have left
 * the windows into soil. Call it before every step of the host; `dt` is the time in seconds until the next update.
 * After a failed callback or `TALUS_ERROR_POOL_FULL` no soil is lost, the rest of the update has been tried, and the next
 * one tries again. A callback that calls the field or the exchange gets `TALUS_ERROR_BUSY`.
 * If the field's windows are no longer the exchange's, as after a reset, the field keeps all its soil, and the exchange
 * removes its grains and begins anew.
 */
talus_status talus_exchange_update(struct talus_exchange *exchange,
                                   struct talus_field *field,
                                   const struct talus_exchange_pool *pool,
                                   const struct talus_wake_volume *volumes,
                                   size_t volume_count,
                                   double dt);

/**
 * Turns every grain back into soil, and closes the windows. A later update opens new ones. Call it before the field's
 * start is marked.
 */
talus_status talus_exchange_release(struct talus_exchange *exchange,
                                    struct talus_field *field,
                                    const struct talus_exchange_pool *pool);

/**
 * Moves an exchange, usually a restored one, to a copy of its pool: takes its id, and fixes the sleepers and the rim.
 */
talus_status talus_exchange_attach(struct talus_exchange *exchange, const struct talus_exchange_pool *pool);

/**
 * Tells a restored field that its windows are this restored exchange's, so that they close if the exchange is freed before
 * its first update. It does nothing if they are not.
 */
talus_status talus_exchange_claim(struct talus_exchange *exchange,
                                  struct talus_field *field);

/**
 * Lists a `TALUS_STATE_` value for each grain of the pool.
 * `count` gets their number, and `states` as many as fit in `capacity`; it may be null if that is 0.
 */
talus_status talus_exchange_list_states(const struct talus_exchange *exchange,
                                        uint8_t *states,
                                        size_t capacity,
                                        size_t *count);

/**
 * Gives the counts and masses, at a cost that follows the grains. Set `stats->struct_size` first.
 */
talus_status talus_exchange_get_stats(const struct talus_exchange *exchange, struct talus_exchange_stats *stats);

/**
 * Gives the figures of its sleep controller, which leave out the rim. Set `stats->struct_size` first.
 */
talus_status talus_exchange_get_sleep_stats(const struct talus_exchange *exchange, struct talus_sleep_stats *stats);

/**
 * Gives its options, with the values that were chosen for those left at 0. Set `options->struct_size` first.
 */
talus_status talus_exchange_get_options(const struct talus_exchange *exchange, struct talus_exchange_options *options);

/**
 * Gives the options of its sleep controller. Set `options->struct_size` first.
 */
talus_status talus_exchange_get_sleep_options(const struct talus_exchange *exchange,
                                              struct talus_sleep_options *options);

/**
 * Saves the exchange with its sleep controller. Save the field and the pool at the same moment.
 * `count` gets the snapshot's length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.
 */
talus_status talus_exchange_save(const struct talus_exchange *exchange, uint8_t *bytes, size_t capacity, size_t *count);

/**
 * Makes an exchange that continues exactly as the saved one would, over the field that was saved with it. Follow it with
 * `talus_exchange_attach`, unless the restored pool has the same id and its grains are fixed as they were.
 */
talus_status talus_exchange_restore(const uint8_t *bytes,
                                    size_t size,
                                    struct talus_exchange **exchange);

/**
 * Fills `options` with the defaults. `size` is the caller's `sizeof *options`.
 */
talus_status talus_exchange_options_init(struct talus_exchange_options *options, size_t size);

/**
 * Fills `pool` with an empty pool that has no callbacks. `size` is the caller's `sizeof *pool`.
 */
talus_status talus_exchange_pool_init(struct talus_exchange_pool *pool, size_t size);

/**
 * Fills the `size` bytes of `batch`, which is its `sizeof`, with an empty batch.
 */
talus_status talus_batch_init(struct talus_batch *batch, size_t size);

/**
 * Does what `talus_field_set_bodies` does, with a row for each body of the batch, and then steps every field. `reports`
 * may be null, or has one for each field, with the `struct_size` of the first set.
 */
talus_status talus_batch_step(const struct talus_batch *batch,
                              const struct talus_pose *poses,
                              const struct talus_velocity *velocities,
                              const struct talus_dynamics *dynamics,
                              double dt,
                              struct talus_report *reports);

/**
 * Does what `talus_field_read_bodies` does, with a row for each body of the batch. Unless `patch` is null, `heights`
 * gets what `talus_field_height_patch` gives at each body's pose, one patch after another.
 */
talus_status talus_batch_read(const struct talus_batch *batch,
                              struct talus_forces *forces,
                              struct talus_load *loads,
                              const struct talus_patch *patch,
                              double *heights);

/**
 * Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.
 */
talus_status talus_body_options_init(struct talus_body_options *options, size_t size);

/**
 * Adds a body made of `shape_count` shapes, with one load. `options` may be null for the defaults. Until the next step
 * the body is at the last pose that it was given, and catches soil but moves none. It may be 100 m and 4,096 cells
 * long, and a field may have 4,096. To use one mesh many times, see `talus_prepared_shape_create`.
 */
talus_status talus_field_add_body(struct talus_field *field,
                                  const struct talus_shape *shapes,
                                  size_t shape_count,
                                  const struct talus_pose *pose,
                                  const struct talus_body_options *options,
                                  talus_body *body);

/**
 * Removes a body. Its load falls where it is.
 */
talus_status talus_field_remove_body(struct talus_field *field, talus_body body);

/**
 * Lists the bodies. `count` gets their number, and `bodies` as many as `capacity` allows.
 */
talus_status talus_field_list_bodies(const struct talus_field *field,
                                     talus_body *bodies,
                                     size_t capacity,
                                     size_t *count);

/**
 * Gives where the last step left a body, with a rotation of unit length. One that has not been stepped since it was
 * added, or since a reset, is at the last pose that it was given.
 */
talus_status talus_field_get_body_pose(const struct talus_field *field, talus_body body, struct talus_pose *pose);

/**
 * Has the next step sweep a body to `pose`, in sub-steps of at most a cell. More than 4,096 of them are refused.
 */
talus_status talus_field_set_pose(struct talus_field *field, talus_body body, const struct talus_pose *pose);

/**
 * Has the next step put a body and its load at `pose`, and disturb nothing on the way. That ends the body's contact
 * with the soil, in `talus_field_settle` as in a step.
 */
talus_status talus_field_teleport(struct talus_field *field, talus_body body, const struct talus_pose *pose);

/**
 * Gives a body's options.
 */
talus_status talus_field_get_body_options(const struct talus_field *field,
                                          talus_body body,
                                          struct talus_body_options *options);

/**
 * Changes a body's options. One that stops carrying drops its load.
 */
talus_status talus_field_set_body_options(struct talus_field *field,
                                          talus_body body,
                                          const struct talus_body_options *options);

/**
 * Gives the soil on a body, as of the last step.
 */
talus_status talus_field_get_load(const struct talus_field *field, talus_body body, struct talus_load *load);

/**
 * Lists every layer of a body, loaded or not. To draw the load, see `talus_field_get_load_mesh`.
 * `count` gets their number, and `columns` as many as `capacity` allows.
 */
talus_status talus_field_get_body_columns(const struct talus_field *field,
                                          talus_body body,
                                          struct talus_body_column *columns,
                                          size_t capacity,
                                          size_t *count);

/**
 * Lists a body's triangles in the world, as 9 doubles each, after a mesh has been thinned to what the grid can show.
 * `count` gets the number of triangles, and `corners` as many triangles as `capacity` allows.
 */
talus_status talus_field_get_body_triangles(const struct talus_field *field,
                                            talus_body body,
                                            double *corners,
                                            size_t capacity,
                                            size_t *count);

/**
 * Fills the `size` bytes of `drive`, which is its `sizeof`, with the defaults, which hold the body still.
 */
talus_status talus_drive_init(struct talus_drive *drive, size_t size);

/**
 * Takes `steps` of `dt` in every field, with no engine: each body of the batch moves under its row of `drives` and the
 * soil. Its forces must be on, and its dynamics are replaced. `poses` and `velocities` are the bodies' state, which is
 * read and advanced: where the next step takes each, and how. A body that comes to move too far in one step ends its
 * own field's steps, and is named.
 */
talus_status talus_batch_drive(const struct talus_batch *batch,
                               const struct talus_drive *drives,
                               struct talus_pose *poses,
                               struct talus_velocity *velocities,
                               double dt,
                               uint32_t steps);

/**
 * Fills the `size` bytes of `episode`, which is its `sizeof`, with a seed of 0 and nothing else new.
 */
talus_status talus_episode_init(struct talus_episode *episode, size_t size);

/**
 * Like `talus_field_reset`, with new terrain or materials, which later resets then return to.
 */
talus_status talus_field_reset_to(struct talus_field *field, const struct talus_episode *episode);

/**
 * Does what `talus_field_reset_to` does, in each field whose byte of `mask` is not 0, or in all if that is null.
 * `episodes` has one for each field. `poses` may be null, or has a row for each body of the batch, where it starts.
 * Of the other fields' episodes and poses, only `struct_size` matters.
 */
talus_status talus_batch_reset(const struct talus_batch *batch,
                               const uint8_t *mask,
                               const struct talus_episode *episodes,
                               const struct talus_pose *poses);

/**
 * Fills the `size` bytes of `format`, which is its `sizeof`, for metres on the field's own grid.
 */
talus_status talus_format_init(struct talus_format *format, size_t size);

/**
 * Gives the rectangles whose terrain has changed since the last call, or since the field was made, and forgets them.
 * If there are more than `capacity`, which is at least 1, some are joined, so that no change is lost.
 */
talus_status talus_field_take_changes(struct talus_field *field,
                                      struct talus_rect *rects,
                                      size_t capacity,
                                      size_t *count);

/**
 * Writes what `count` rectangles of the field cover into `samples`, which is the host's whole grid. `written` may be
 * null, or gets for each the rectangle of the host's grid that was written; it may be `rects` itself. `report` may be
 * null.
 */
talus_status talus_field_export(const struct talus_field *field,
                                const struct talus_rect *rects,
                                size_t count,
                                const struct talus_format *format,
                                const struct talus_buffer *samples,
                                struct talus_rect *written,
                                struct talus_export_report *report);

/**
 * Gives as `patch` the rectangle of the host's grid that a change to `rect` of the field's affects. It may be `rect`
 * itself.
 */
talus_status talus_field_export_rect(const struct talus_field *field,
                                     const struct talus_rect *rect,
                                     const struct talus_format *format,
                                     struct talus_rect *patch);

/**
 * Writes `patch`, a rectangle of the host's grid, into `samples`, which is just its size. `talus_field_export_rect`
 * gives the patch for a change. It may reach past the grid's far edges, as a padded heightfield does, and has no data
 * there. `report` may be null.
 */
talus_status talus_field_export_patch(const struct talus_field *field,
                                      const struct talus_rect *patch,
                                      const struct talus_format *format,
                                      const struct talus_buffer *samples,
                                      struct talus_export_report *report);

/**
 * Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.
 */
talus_status talus_force_options_init(struct talus_force_options *options, size_t size);

/**
 * Has each step work out the soil's force on a body. A body starts with every part off, which costs nothing.
 */
talus_status talus_field_set_force_options(struct talus_field *field,
                                           talus_body body,
                                           const struct talus_force_options *options);

/**
 * Gives which forces a body feels.
 */
talus_status talus_field_get_force_options(const struct talus_field *field,
                                           talus_body body,
                                           struct talus_force_options *options);

/**
 * Gives the velocity with which a body reaches its pose in the next step, and in that step only. Without it the step
 * takes the change of pose over its time step. A rim or a belt that slips digs, and a belt conveys. In the dynamic
 * model the velocity also sways the load and throws what spills.
 */
talus_status talus_field_set_velocity(struct talus_field *field,
                                      talus_body body,
                                      const struct talus_velocity *velocity);

/**
 * Fills the `size` bytes of `dynamics`, which is its `sizeof`, with the defaults, which are all 0.
 */
talus_status talus_dynamics_init(struct talus_dynamics *dynamics, size_t size);

/**
 * Tells how a body responds, in place of its force options' `mass` and `inertia`. The body must have its forces on. It
 * holds until the next call, a reset, or the force options' return to those of a new body. `dynamics` may be null,
 * which goes back to `mass` and `inertia`.
 */
talus_status talus_field_set_dynamics(struct talus_field *field,
                                      talus_body body,
                                      const struct talus_dynamics *dynamics);

/**
 * Gives the soil's force on a body, as of the last step, to apply until the next. With a `mass` or dynamics it is
 * solved one step ahead, for the move that the host is about to make. With neither it is that of the move just made.
 */
talus_status talus_field_get_forces(const struct talus_field *field, talus_body body, struct talus_forces *forces);

/**
 * Makes a field from `heights`, in metres with NaN for no data, or flat at `base_height` if that is null. Flat
 * ground takes no memory for its samples, and neither do `heights` whose strides are both 0.
 */
talus_status talus_field_create(const struct talus_field_options *options,
                                const struct talus_array *heights,
                                struct talus_field **field);

/**
 * Makes an independent field that continues bit for bit as this one would, with the same body ids. Unlike a restored
 * one, it has the same `instructions`, and the same changes waiting for `talus_field_take_changes`.
 */
talus_status talus_field_clone(const struct talus_field *field, struct talus_field **clone);

/**
 * Frees a field. Null is accepted.
 */
talus_status talus_field_destroy(struct talus_field *field);

/**
 * Makes the terrain as it is now, with its materials and bedrock, and the bodies' loads, what `talus_field_reset` returns to.
 */
talus_status talus_field_mark_start(struct talus_field *field);

/**
 * Turns every window of grains back into terrain with no exchange, and with exactly the soil that the field lent. It is
 * for a clone or a snapshot that was taken while windows were open, and goes on without their exchange. The ground comes
 * back as `TALUS_WINDOW_FILLED` shows it. Their exchange, if there is one, removes its grains in its next call.
 */
talus_status talus_field_close_windows(struct talus_field *field);

/**
 * Starts a new episode, at a cost that follows the area touched. The terrain and the loads return to what they were when
 * the field was made or last marked. The host's layers, and held and exported soil are gone. Bodies stay, as if each had
 * just been added at the last pose that it was given: they keep their options, and lose their dynamics.
 * `repose_angle` may be null; if not, it replaces that of the first material.
 */
talus_status talus_field_reset(struct talus_field *field,
                               uint64_t seed,
                               const double *repose_angle);

/**
 * Saves the whole field. `size` gets the number of bytes, and `bytes` as many as `capacity` allows, so call it with a
 * capacity of 0 to learn the size.
 */
talus_status talus_field_save(const struct talus_field *field, uint8_t *bytes, size_t capacity, size_t *size);

/**
 * Makes a field that continues bit for bit as the saved one would, with the same body ids. `instructions` is a
 * `TALUS_INSTRUCTIONS_`. Export the whole grid afterwards, since the host's copy may be of a later time.
 */
talus_status talus_field_restore(const uint8_t *bytes, size_t size, uint32_t instructions, struct talus_field **field);

/**
 * Replaces the host's layers in one column, and the soil on them. There may be 256, lowest first. They are refused if
 * they overlap soil or one another.
 */
talus_status talus_field_set_layers(struct talus_field *field,
                                    uint32_t x,
                                    uint32_t y,
                                    const struct talus_layer *layers,
                                    size_t count);

/**
 * Lists one column's layers, lowest first: the host's, and those of the bodies that touch soil. `count` gets their
 * number, and `layers` as many as `capacity` allows.
 */
talus_status talus_field_get_layers(const struct talus_field *field,
                                    uint32_t x,
                                    uint32_t y,
                                    struct talus_layer *layers,
                                    size_t capacity,
                                    size_t *count);

/**
 * The rule's check, which changes nothing. `status` gets 0 for a stable pair, and otherwise two digits. The first is
 * 4, 1 or 3 for a neighbour with no, one or more layers. The second is where soil would land: 0 on the terrain, 3 or 4
 * on the lowest layer with or without soil on it, and 1 or 2 likewise on a higher one.
 */
talus_status talus_field_check_pair(const struct talus_field *field, const struct talus_pair *pair, uint32_t *status);

/**
 * The rule's move: relaxes one pair once. `status` gets what the check found before it.
 */
talus_status talus_field_move_pair(struct talus_field *field, const struct talus_pair *pair, uint32_t *status);

/**
 * Fills the `size` bytes of `material`, which is its `sizeof`, with a `TALUS_PRESET_`.
 */
talus_status talus_material_init(struct talus_material *material, size_t size, uint32_t preset);

/**
 * Fills the `size` bytes of `material`, which is its `sizeof`, with a soil of this bank density in kg/m^3, friction
 * angle in radians and cohesion in Pa. Its other values are estimated, for a field with this `gravity` in m/s^2.
 */
talus_status talus_material_derive(struct talus_material *material,
                                   size_t size,
                                   double density,
                                   double friction_angle,
                                   double cohesion,
                                   double gravity);

/**
 * Like `talus_material_derive`, for a soil whose `packing` is known: 0 if it has been poured loose, 1 if it has been
 * compacted, and 0.5 for what that function takes it to be.
 */
talus_status talus_material_from_packing(struct talus_material *material,
                                         size_t size,
                                         double density,
                                         double friction_angle,
                                         double cohesion,
                                         double gravity,
                                         double packing);

/**
 * Like `talus_material_derive`, for a soil that bears as a plate has found it to. It takes from 1 to 100,000 `readings`.
 * One sets how much the soil bears. Several depths also set how that grows with depth, and several plates how it changes
 * with width.
 */
talus_status talus_material_from_plate(struct talus_material *material,
                                       size_t size,
                                       double density,
                                       double friction_angle,
                                       double cohesion,
                                       const struct talus_plate_reading *readings,
                                       size_t count);

/**
 * Gives one of a field's materials. A field that was given none has one, made from its repose angle.
 */
talus_status talus_field_get_material(const struct talus_field *field, uint32_t index, struct talus_material *material);

/**
 * Lists the kilograms of each material in the ground of `rect`, or of the grid if that is null: its terrain, what has been
 * packed into that, and the cover on buried bodies. Where there is no bedrock the lowest stratum has no bottom. It then
 * counts from height 0, and is negative if its top is lower. `count` gets the number of materials, and `kilograms` as many as
 * `capacity` allows.
 */
talus_status talus_field_get_composition(const struct talus_field *field,
                                         const struct talus_rect *rect,
                                         double *kilograms,
                                         size_t capacity,
                                         size_t *count);

/**
 * Like `talus_field_get_composition`, for a body's load.
 */
talus_status talus_field_get_load_composition(const struct talus_field *field,
                                              talus_body body,
                                              double *kilograms,
                                              size_t capacity,
                                              size_t *count);

/**
 * Lists each material's part of the `mass` in `talus_totals`, wherever it is. Only the host's writes and pours change
 * one, and an exchange until its windows are closed. `count` gets the number of materials, and `masses` as many as
 * `capacity` allows.
 */
talus_status talus_field_get_masses(const struct talus_field *field, int64_t *masses, size_t capacity, size_t *count);

/**
 * Fills the `size` bytes of `mechanism`, which is its `sizeof`, with the defaults, which are all 0.
 */
talus_status talus_mechanism_init(struct talus_mechanism *mechanism, size_t size);

/**
 * Works out the velocity and the dynamics of `count` links. `freedoms` has the last degree of freedom that moves each,
 * and `offsets` three numbers for each: from its tree's reference point to its origin, in world axes. `dynamics` must
 * have the `struct_size` of its first row set. A bad row is named, and then no row is written. A field solves
 * such bodies apart, so where two of them can touch the soil at once, use a coupling instead.
 */
talus_status talus_mechanism_solve(const struct talus_mechanism *mechanism,
                                   const uint32_t *freedoms,
                                   const double *offsets,
                                   size_t count,
                                   struct talus_velocity *velocities,
                                   struct talus_dynamics *dynamics);

/**
 * Gives the soil on a body as a closed, smooth mesh of about its volume, which lies against the body's triangles. With
 * no load it is empty. A triangle is 3 indices into `vertices`, and for its corners a, b and c the cross product of
 * b - a and c - a points out of the soil. Each count gets the full number, and each array as many vertices or triangles
 * as its capacity allows. Every call makes the mesh afresh, so keep the arrays, and ask again only if they were too short.
 */
talus_status talus_field_get_load_mesh(const struct talus_field *field,
                                       talus_body body,
                                       struct talus_vertex *vertices,
                                       size_t vertex_capacity,
                                       size_t *vertex_count,
                                       uint32_t *triangles,
                                       size_t triangle_capacity,
                                       size_t *triangle_count);

/**
 * Gives the terrain in `rect`, or all of it if that is null, in the form of `talus_field_get_load_mesh`. Each sample
 * has a vertex, x fastest, and each square between them two triangles. No triangle uses a sample with no data, whose
 * vertex is level with the lowest of the others. A vertex is disturbed if its height, or in bank ground the top of its
 * bank, is not what `talus_field_reset` would return it to, or if it lies between two such.
 */
talus_status talus_field_get_terrain_mesh(const struct talus_field *field,
                                          const struct talus_rect *rect,
                                          struct talus_vertex *vertices,
                                          size_t vertex_capacity,
                                          size_t *vertex_count,
                                          uint32_t *triangles,
                                          size_t triangle_capacity,
                                          size_t *triangle_count);

/**
 * Gives a number that changes when the mesh of the terrain in `rect` does, and costs far less. It may also change with
 * the ground near that.
 */
talus_status talus_field_get_terrain_checksum(const struct talus_field *field,
                                              const struct talus_rect *rect,
                                              uint64_t *checksum);

/**
 * Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.
 */
talus_status talus_field_options_init(struct talus_field_options *options, size_t size);

/**
 * Gives a field's options, with the `instructions` that it really uses. `materials` is null: read each with
 * `talus_field_get_material`.
 */
talus_status talus_field_get_options(const struct talus_field *field, struct talus_field_options *options);

/**
 * Like `talus_field_pour`, with a `velocity` of up to 1,000 m/s, which is x, y, z. The static model's soil drops
 * straight down.
 */
talus_status talus_field_pour_moving(struct talus_field *field,
                                     const double *point,
                                     const double *velocity,
                                     double volume,
                                     uint32_t material,
                                     int64_t *steps);

/**
 * Lists the soil in flight, oldest first. `count` gets the number of parcels, which is at most the options'
 * `max_parcels`, and `parcels` as many as `capacity` allows. The static model has none.
 */
talus_status talus_field_get_parcels(const struct talus_field *field,
                                     struct talus_parcel *parcels,
                                     size_t capacity,
                                     size_t *count);

/**
 * Does the work that `talus_field_add_body` does on its shapes, once. The result suits every field with the
 * `cell_size`, `height_step` and `up` of `field`, which is not changed.
 */
talus_status talus_prepared_shape_create(const struct talus_field *field,
                                         const struct talus_shape *shapes,
                                         size_t shape_count,
                                         struct talus_prepared_shape **prepared);

/**
 * Frees a prepared shape. Bodies that were made from it are not affected. Null is accepted.
 */
talus_status talus_prepared_shape_destroy(struct talus_prepared_shape *prepared);

/**
 * Like `talus_field_add_body`, with the same results, but the body shares the triangles of `prepared`. It is refused
 * if that was prepared for another `cell_size`, `height_step` or `up`.
 */
talus_status talus_field_add_prepared_body(struct talus_field *field,
                                           const struct talus_prepared_shape *prepared,
                                           const struct talus_pose *pose,
                                           const struct talus_body_options *options,
                                           talus_body *body);

/**
 * Gives the terrain over or under `count` points, 3 doubles each, bilinear between samples, or if `with_loads` is 1
 * the highest soil of any kind. `heights` gets one double for each, and `normals`, unless it is null, 3. Both are NaN
 * off the grid and next to no-data.
 */
talus_status talus_field_sample(const struct talus_field *field,
                                const double *points,
                                size_t count,
                                uint32_t with_loads,
                                double *heights,
                                double *normals);

/**
 * Gives the heights on a level grid that is centred on a robot and turns with its heading, above the robot's own.
 * `heights` gets `columns` along the robot's x by `rows` across it, `spacing` metres apart, x fastest.
 */
talus_status talus_field_height_patch(const struct talus_field *field,
                                      const struct talus_pose *robot,
                                      uint32_t columns,
                                      uint32_t rows,
                                      double spacing,
                                      uint32_t with_loads,
                                      double *heights);

/**
 * Finds where each of `count` rays first meets the terrain, or if `with_loads` is 1 any soil. Bodies themselves stop no
 * ray, and no-data is a hole. A load is met as the square columns that it is made of.
 */
talus_status talus_field_cast_rays(const struct talus_field *field,
                                   const struct talus_ray *rays,
                                   size_t count,
                                   uint32_t with_loads,
                                   struct talus_hit *hits);

/**
 * Does what `talus_field_set_pose`, `talus_field_set_velocity` and `talus_field_set_dynamics` do, for `count` bodies.
 * Each of the last three arrays may be null, which leaves that part as it is. A bad row is named, and then no row is set.
 */
talus_status talus_field_set_bodies(struct talus_field *field,
                                    const talus_body *bodies,
                                    size_t count,
                                    const struct talus_pose *poses,
                                    const struct talus_velocity *velocities,
                                    const struct talus_dynamics *dynamics);

/**
 * Does what `talus_field_get_forces` and `talus_field_get_load` do, for `count` bodies. `forces` and `loads` may each be
 * null, or have the `struct_size` of the first row set. A bad row is named, and then no row is written.
 */
talus_status talus_field_read_bodies(const struct talus_field *field,
                                     const talus_body *bodies,
                                     size_t count,
                                     struct talus_forces *forces,
                                     struct talus_load *loads);

/**
 * Fills the `size` bytes of `shape`, which is its `sizeof`, with no offset and a scale of 1.
 */
talus_status talus_shape_init(struct talus_shape *shape, size_t size);

/**
 * Moves the bodies to their poses and relaxes the soil. `dt` is the time step in seconds, and may be 0 unless
 * `iterations_per_second` is set or the model is dynamic. With 0, a body that has moved gets the force of a slow move.
 * `report` may be null.
 */
talus_status talus_field_step(struct talus_field *field, double dt, struct talus_report *report);

/**
 * Moves the bodies to their poses and relaxes the soil until it is at rest, which it always comes to. Soil in flight
 * lands first, and what the bodies spill lands at once. `progress` and `report` may be null. After
 * `TALUS_ERROR_CANCELLED`, the next call carries on to the same bits as an unbroken one.
 */
talus_status talus_field_settle(struct talus_field *field,
                                talus_progress progress,
                                void *context,
                                struct talus_report *report);

/**
 * Like `talus_field_settle`, with a callback that is also told the share done. `watcher` and `report` may be null.
 */
talus_status talus_field_settle_watched(struct talus_field *field,
                                        talus_settle_watcher watcher,
                                        void *context,
                                        struct talus_report *report);

/**
 * Changes the option `threads`, which snapshots leave out: a restored field has 1.
 */
talus_status talus_field_set_threads(struct talus_field *field, uint32_t threads);

/**
 * Sets the poses in `moves`, and then steps `count` different fields on `threads` threads, or one for each core if
 * that is 0. The results are those of one thread. `reports` may be null, or has one for each field, with the
 * `struct_size` of the first set.
 */
talus_status talus_field_step_batch(struct talus_field *const *fields,
                                    size_t count,
                                    const struct talus_move *moves,
                                    size_t move_count,
                                    double dt,
                                    uint32_t threads,
                                    struct talus_report *reports);

/**
 * Copies the terrain in `rect`, or all of it if that is null, to `heights`, which starts at the rectangle's corner.
 * They are metres, with NaN for no data, and take in the cover on buried bodies.
 */
talus_status talus_field_read_heights(const struct talus_field *field,
                                      const struct talus_rect *rect,
                                      const struct talus_buffer *heights);

/**
 * Like `talus_field_read_heights`, for the metres of loose soil that bodies have pressed into each column, beyond its
 * height. It is 0 where there is no data.
 */
talus_status talus_field_read_compaction(const struct talus_field *field,
                                         const struct talus_rect *rect,
                                         const struct talus_buffer *compaction);

/**
 * Sets the terrain in `rect`, or all of it if that is null. `write` is a `TALUS_WRITE_`. Soil written over a body
 * buries it, soil written into one is displaced, and soil written into one of the host's layers is refused. On the whole grid, `heights` whose strides are
 * both 0 cost only what is not flat.
 */
talus_status talus_field_write_heights(struct talus_field *field,
                                       const struct talus_rect *rect,
                                       const struct talus_array *heights,
                                       uint32_t write);

/**
 * Copies the materials in `rect`, or in the whole grid if that is null. `bank` and `surface` each get one index for each
 * column, x fastest, and either may be null. The surface's is that of the loose soil, or the bank's where that lies bare.
 */
talus_status talus_field_read_materials(const struct talus_field *field,
                                        const struct talus_rect *rect,
                                        uint8_t *bank,
                                        uint8_t *surface);

/**
 * Gives each column of `rect`, or of the grid if that is null, a material by its index in the options: the bank's in
 * bank ground, and the loose soil's otherwise. `materials` holds one for each, x fastest.
 */
talus_status talus_field_write_materials(struct talus_field *field,
                                         const struct talus_rect *rect,
                                         const uint8_t *materials);

/**
 * Like `talus_field_write_materials` with one material. On the whole grid it costs only what is not flat.
 */
talus_status talus_field_fill_materials(struct talus_field *field, const struct talus_rect *rect, uint32_t material);

/**
 * Makes the bank in `rect`, or everywhere if that is null, one material under the heights `tops`. NaN leaves a column as
 * it is. In loose ground it is the loose soil. Write the heights first, and then the strata from the top one down: a
 * column takes 32. On the whole grid, `tops` whose strides are both 0 cost only what is not flat.
 */
talus_status talus_field_write_stratum(struct talus_field *field,
                                       const struct talus_rect *rect,
                                       uint32_t material,
                                       const struct talus_array *tops);

/**
 * Sets the height under which nothing avalanches or is dug, in `rect` or everywhere if that is null. NaN means no
 * bedrock, and a height above the terrain makes the column bare rock as it stands. On the whole grid, `heights` whose
 * strides are both 0 cost only what is not flat.
 */
talus_status talus_field_write_bedrock(struct talus_field *field,
                                       const struct talus_rect *rect,
                                       const struct talus_array *heights);

/**
 * Has the bank in `rect`, or everywhere if that is null, checked as if it had just been cut, so that surveyed walls
 * that are too tall fail. It costs only what is not flat.
 */
talus_status talus_field_disturb(struct talus_field *field, const struct talus_rect *rect);

/**
 * Drops `volume` m^3 of a loose material at `point`, which is x, y, z. It lands on the first surface under the point,
 * or on the terrain if that is higher, and passes through no solid. `steps` may be null, or gets the whole height
 * steps that fell; what is less than one waits for the next pour. In the dynamic model it falls as one parcel, in the
 * steps that follow.
 */
talus_status talus_field_pour(struct talus_field *field,
                              const double *point,
                              double volume,
                              uint32_t material,
                              int64_t *steps);

/**
 * Counts all soil afresh, from the heights and loads themselves. The cost follows the tiles touched.
 */
talus_status talus_field_get_totals(const struct talus_field *field, struct talus_totals *totals);

/**
 * Tells what one column of terrain is made of.
 */
talus_status talus_field_get_strata(const struct talus_field *field,
                                    uint32_t x,
                                    uint32_t y,
                                    struct talus_strata *strata);

/**
 * With 1, starts the clocks of `talus_field_get_phase_times` from 0. With 0, stops them. They cost about a microsecond a
 * step, and change no result. A clone or a snapshot has none.
 */
talus_status talus_field_time_phases(struct talus_field *field,
                                     uint32_t on);

/**
 * Where the time of the steps and settles has gone since the clocks were started. Without them it is all 0.
 */
talus_status talus_field_get_phase_times(const struct talus_field *field, struct talus_phase_times *times);

/**
 * Plays `frames` frames of `steps` steps in each coupling. With 0 steps it only reads. Each array may be null, or has a row
 * for each frame of the first coupling, then for each of the second, and so on. `controls` go into `ctrl` before a frame.
 * After it, `states` get `mjSTATE_FULLPHYSICS` and `sensors` get `sensordata`. If one coupling fails, the others still play.
 */
talus_status talus_mujoco_batch_step(const struct talus_mujoco_batch *batch,
                                     size_t frames,
                                     uint32_t steps,
                                     const double *controls,
                                     double *states,
                                     double *sensors);

/**
 * Returns the soil and MuJoCo's state to the start, and does `talus_mujoco_forward`, in each coupling whose item of `mask`
 * is not 0. Each array has an item or a row for every coupling, and may be null: for all of them, for their own seeds, and
 * for the states of the start. `states` are `mjSTATE_FULLPHYSICS`.
 */
talus_status talus_mujoco_batch_reset(const struct talus_mujoco_batch *batch,
                                      const uint8_t *mask,
                                      const uint64_t *seeds,
                                      const double *states);

/**
 * Makes a coupling with no bodies. `model` is an `mjModel`, and `data` its `mjData`. Both have to outlive the calls on it.
 * `symbols` describe the host's build of MuJoCo, and are not kept.
 */
talus_status talus_mujoco_create(const struct talus_mujoco_symbol *symbols,
                                 size_t symbol_count,
                                 void *model,
                                 void *data,
                                 struct talus_mujoco **coupling);

/**
 * Frees a coupling, or does nothing with null. Its field keeps its bodies.
 */
talus_status talus_mujoco_destroy(struct talus_mujoco *coupling);

/**
 * Has `count` heightfield `geoms` follow the terrain, or all that overlap the field if that is null. One that collides is
 * brought up to date in each step, through `talus_field_take_changes`. Any other is only written now.
 */
talus_status talus_mujoco_follow(struct talus_mujoco *coupling,
                                 const struct talus_field *field,
                                 const int32_t *geoms,
                                 size_t count);

/**
 * Lists the geoms that follow the terrain. `count` gets their number, and `geoms` as many as `capacity` allows.
 */
talus_status talus_mujoco_list_heightfields(const struct talus_mujoco *coupling,
                                            int32_t *geoms,
                                            size_t capacity,
                                            size_t *count);

/**
 * Likewise lists the bodies that can move and have geoms, which are the usual ones to attach.
 */
talus_status talus_mujoco_list_movable(const struct talus_mujoco *coupling,
                                       int32_t *bodies,
                                       size_t capacity,
                                       size_t *count);

/**
 * Puts `bodies` in the field, with the friction of their geoms. A floor that would hold one of them up as well as the soil
 * does is refused, unless `replace_floor` is 1. Its contact is then taken off in the model.
 */
talus_status talus_mujoco_attach(struct talus_mujoco *coupling,
                                 struct talus_field *field,
                                 const struct talus_mujoco_body *bodies,
                                 size_t count,
                                 uint32_t replace_floor);

/**
 * Takes a body out of the field. Its load falls.
 */
talus_status talus_mujoco_detach(struct talus_mujoco *coupling, struct talus_field *field, int32_t body);

/**
 * Gives the field's body for an attached one.
 */
talus_status talus_mujoco_get_body(const struct talus_mujoco *coupling, int32_t body, talus_body *id);

/**
 * Gives a line of text for each thing that will run, but likely not as the host means it to. `length` gets their bytes, and
 * `text` as many as `capacity` allows, with no 0 at the end.
 */
talus_status talus_mujoco_get_warnings(const struct talus_mujoco *coupling,
                                       const struct talus_field *field,
                                       char *text,
                                       size_t capacity,
                                       size_t *length);

/**
 * Does `count` times what `mj_step` does, with the soil. If MuJoCo's time has gone back to 0, to that of the start or to that
 * of a keyframe, it first resets the soil. It refuses any other rewind. An error in MuJoCo gives
 * `TALUS_ERROR_CALLBACK_FAILED`.
 */
talus_status talus_mujoco_step(struct talus_mujoco *coupling,
                               struct talus_field *field,
                               uint32_t count);

/**
 * Does what `mj_step1` does, with the soil.
 */
talus_status talus_mujoco_step1(struct talus_mujoco *coupling, struct talus_field *field);

/**
 * Steps the field, and does what `mj_step2` does.
 */
talus_status talus_mujoco_step2(struct talus_mujoco *coupling, struct talus_field *field);

/**
 * Does what `mj_forward` does, with the soil's surface and the wrenches of the last step.
 */
talus_status talus_mujoco_forward(struct talus_mujoco *coupling, struct talus_field *field);

/**
 * Gives the soil's wrench in the last step on each of the model's bodies, of which there are `count`.
 */
talus_status talus_mujoco_get_wrenches(const struct talus_mujoco *coupling,
                                       const struct talus_field *field,
                                       struct talus_wrench *wrenches,
                                       size_t count);

/**
 * Makes a body a track, through resets too. `velocity` is three numbers: that of its ground run, in its own axes.
 */
talus_status talus_mujoco_set_belt(struct talus_mujoco *coupling,
                                   const struct talus_field *field,
                                   int32_t body,
                                   const double *velocity);

/**
 * Has the next step put a body where MuJoCo has it, and disturb nothing on the way.
 */
talus_status talus_mujoco_teleport(struct talus_mujoco *coupling, const struct talus_field *field, int32_t body);

/**
 * Makes the soil and MuJoCo's state as they are now the start.
 */
talus_status talus_mujoco_mark_start(struct talus_mujoco *coupling, struct talus_field *field);

/**
 * Does `talus_field_reset`. If `with_engine` is 1, MuJoCo's state returns to the start too.
 */
talus_status talus_mujoco_reset(struct talus_mujoco *coupling,
                                struct talus_field *field,
                                uint64_t seed,
                                const double *repose_angle,
                                uint32_t with_engine);

/**
 * Saves the coupling and MuJoCo's state. Clone or save its field at the same moment. `count` gets the snapshot's length, and
 * `bytes` as much as fits in `capacity`.
 */
talus_status talus_mujoco_save(const struct talus_mujoco *coupling,
                               uint8_t *bytes,
                               size_t capacity,
                               size_t *count);

/**
 * Returns a coupling of the same model, and MuJoCo's state, to a saved moment. `field` becomes a copy of `saved_field`, at
 * the cost of what differs if one was cloned from the other. That may be null if `field` is already of that moment.
 */
talus_status talus_mujoco_restore(struct talus_mujoco *coupling,
                                  struct talus_field *field,
                                  const struct talus_field *saved_field,
                                  const uint8_t *bytes,
                                  size_t size);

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
 * The next update wakes the sleepers that leant on them, and later ones what leant on those as they give way.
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
 * Fills `options` with the preset for digging and avalanches: a leaning wedge, every guard, and batches. It needs radii.
 */
talus_status talus_sleep_options_init_accurate(struct talus_sleep_options *options,
                                               size_t size);

/**
 * Fills `options` as RaiSim's controller behaves: a reach is the bare volume with its halo. Frozen grains then roof in
 * a buried object, and push on it too hard.
 */
talus_status talus_sleep_options_init_specified(struct talus_sleep_options *options, size_t size);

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

/**
 * Makes `count` threads, the caller's among them, or one for each core if that is 0.
 */
talus_status talus_threads_create(uint32_t count, struct talus_threads **threads);

/**
 * Ends the threads. Null is accepted.
 */
talus_status talus_threads_destroy(struct talus_threads *threads);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TALUS_H */
