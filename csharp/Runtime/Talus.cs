// Talus for C#. MIT OR Apache-2.0. Generated from include/talus.h; to refresh it, run bindings/generate.py.
using System;
using System.Runtime.InteropServices;

namespace Talus
{
    /// <summary>A failed call, with the library's message.</summary>
    public sealed class TalusException : Exception
    {
        /// <summary>A TALUS_ERROR_ value.</summary>
        public readonly int Status;

        /// <summary>Pairs a status with its message.</summary>
        public TalusException(int status, string message) : base(message) { Status = status; }
    }

    /// <summary>Solves a host's machines together with the soil of one field. It keeps no pointer to that field, so
    /// each call is given it. Any thread may use it, and calls from two take turns.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_coupling
    {
    }

    /// <summary>Turns a field's soil into a pool's grains round moving objects, and back behind them. It has its
    /// own sleep controller.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_exchange
    {
    }

    /// <summary>A site: terrain, the bodies on it, and their loads. Any thread may use it, and calls from two take
    /// turns.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_field
    {
    }

    /// <summary>Steps a model of MuJoCo and a field together. It keeps no pointer to that field, so each call is
    /// given it. Bodies and geoms go by their ids in the model. The origin of each body in the field is its centre
    /// of mass.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_mujoco
    {
    }

    /// <summary>The shapes of one body, checked and thinned for a grid. It never changes and has no lock, so any
    /// number of threads may use it at once. It may outlive the field that prepared it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_prepared_shape
    {
    }

    /// <summary>Puts the quiet grains of one pool to sleep, and wakes those that moving objects disturb.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_sleep
    {
    }

    /// <summary>Threads for batches, which start when they are first needed and sleep between calls. Any number of
    /// batches may share them: a call that finds them in use runs on its own thread alone. The child of a `fork`
    /// starts new ones.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_threads
    {
    }

    /// <summary>The box round a prop, which is a body that stands on a heightfield. The heights under it do not
    /// rise into it, since an engine would throw it out.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_prop
    {
        /// <summary>Its lowest corner in the world.</summary>
        public fixed double min[3];
        /// <summary>Its highest.</summary>
        public fixed double max[3];
    }

    /// <summary>A rectangle of samples. An empty one is all zeros.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_rect
    {
        /// <summary>The first column.</summary>
        public uint x;
        /// <summary>The first row.</summary>
        public uint y;
        /// <summary>The number of columns.</summary>
        public uint width;
        /// <summary>The number of rows.</summary>
        public uint height;
    }

    /// <summary>Ground for the bodies that the soil does not bear. Its first sample is on the field's
    /// first.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_heightfield
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>1 if the engine has to make its heightfield anew: at first, after a reset, a mark or a restore, and
        /// when the last update left the old range. Its one patch is then the whole.</summary>
        public uint is_new;
        /// <summary>Its columns.</summary>
        public uint width;
        /// <summary>Its rows.</summary>
        public uint height;
        /// <summary>The lowest height in metres that the engine must make room for.</summary>
        public double lowest;
        /// <summary>The highest.</summary>
        public double highest;
    }

    /// <summary>Joints at one moment, as a reduced-coordinate engine has them. Each array but `mass_matrix` has an
    /// item for each degree of freedom.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_mechanism
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>The number of degrees of freedom, up to 65,536.</summary>
        public uint freedom_count;
        /// <summary>The next degree of freedom towards the root, which has a lower index, or -1. It is null if the mass
        /// matrix is dense.</summary>
        public int* parents;
        /// <summary>How many entries each row has in `mass_matrix`: from 1 to one more than the number of its
        /// ancestors. If it is null, each row has them all.</summary>
        public int* row_lengths;
        /// <summary>With `parents`, row after row: the entries for its nearest ancestors, the farthest first, and then
        /// the diagonal one. Without, the whole square matrix.</summary>
        public double* mass_matrix;
        /// <summary>The number of entries in `mass_matrix`.</summary>
        public UIntPtr entry_count;
        /// <summary>What an implicit integrator adds to the diagonal: the time step times the damping. Below 0 it
        /// counts as 0. It may be null.</summary>
        public double* damping;
        /// <summary>Null, or all 1. A coupling shares a mechanism's inertia among its bodies by itself.</summary>
        public double* shares;
        /// <summary>Six numbers each: the motion that a unit of its speed gives, in world axes. The first three are
        /// angular, and the others linear at a reference point of the host's choice for each tree. It needs `parents`,
        /// and may be null if Jacobians are given instead.</summary>
        public double* axes;
        /// <summary>Its speed.</summary>
        public double* speeds;
        /// <summary>The force on it in the next step, from all but the soil and the constraints.</summary>
        public double* forces;
    }

    /// <summary>A force and a torque, in the host's world axes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_wrench
    {
        /// <summary>In N.</summary>
        public fixed double force[3];
        /// <summary>In N m, about the body's origin.</summary>
        public fixed double torque[3];
    }

    /// <summary>A rigid body of the host. Every vector is in world axes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_link
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>The host's name for it. What has been inferred about a link is dropped when another takes its place
        /// in the list.</summary>
        public uint id;
        /// <summary>Of its centre of mass.</summary>
        public fixed double position[3];
        /// <summary>There, in m/s.</summary>
        public fixed double velocity[3];
        /// <summary>In rad/s.</summary>
        public fixed double angular_velocity[3];
        /// <summary>One over its mass, along each axis. 0 locks that axis, and a link with no inverse at all is on a
        /// set path.</summary>
        public fixed double inverse_mass[3];
        /// <summary>The inverse of its inertia tensor about its centre of mass, as it is now turned, as 3 rows of
        /// 3.</summary>
        public fixed double inverse_inertia[9];
        /// <summary>What acts on it in the next step, such as its weight, besides the soil, the joints and the
        /// constraints.</summary>
        public talus_wrench wrench;
    }

    /// <summary>Holds two links together. It has six axes: 0, 1 and 2 are along `axis`, `normal` and their cross
    /// product, and 3, 4 and 5 are about those. The speed on each is that of the second link relative to the
    /// first.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_joint
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>A bit for each axis that it locks, such as a `TALUS_JOINT_` has. The default is all.</summary>
        public uint locked;
        /// <summary>The index of a link, or `TALUS_WORLD`, which is the default.</summary>
        public uint first;
        /// <summary>Likewise.</summary>
        public uint second;
        /// <summary>Where it is in the world.</summary>
        public fixed double anchor[3];
        /// <summary>A direction in the world. The default is x.</summary>
        public fixed double axis[3];
        /// <summary>Another, which is made square to that. With 0 any is taken.</summary>
        public fixed double normal[3];
    }

    /// <summary>A force that the host's solver finds, along one direction. If s is the sum of its terms at the end
    /// of the step, the force is damping (speed - s) - stiffness (position + s dt), held from `least` to `most`. By
    /// default it holds s at 0. A motor sets `speed` and both bounds. A limit has no damping, infinite stiffness, a
    /// `least` of 0, and its gap as `position`. A spring has a finite stiffness and damping, and its stretch as
    /// `position`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_constraint
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>How many terms it has. They follow those of the constraint before it. The default is 1.</summary>
        public uint term_count;
        /// <summary>In m/s or rad/s.</summary>
        public double speed;
        /// <summary>The default is infinite, which holds s at `speed` as far as the bounds allow.</summary>
        public double damping;
        /// <summary>In metres or radians, from where the stiffness gives no force.</summary>
        public double position;
        /// <summary>It may be infinite in place of the damping, which brings `position` to 0 in one step.</summary>
        public double stiffness;
        /// <summary>In N or N m. The default is minus infinity.</summary>
        public double least;
        /// <summary>Likewise. The default is infinity.</summary>
        public double most;
    }

    /// <summary>One speed of a machine, times a weight.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_term
    {
        /// <summary>A `TALUS_TERM_`.</summary>
        public uint kind;
        /// <summary>Of the mechanism, link or joint.</summary>
        public uint index;
        /// <summary>Which of its speeds.</summary>
        public uint axis;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>Usually 1.</summary>
        public double weight;
    }

    /// <summary>A rotation. It need not be exactly of unit length.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_quaternion
    {
        public double w;
        public double x;
        public double y;
        public double z;
    }

    /// <summary>Where a body is, in the host's axes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_pose
    {
        /// <summary>The place of the body's origin.</summary>
        public fixed double position[3];
        /// <summary>From the body into the world.</summary>
        public talus_quaternion rotation;
    }

    /// <summary>One of the field's bodies in one step, and what moves it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_mount
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>A `TALUS_MOVER_`.</summary>
        public uint mover;
        /// <summary>The body.</summary>
        public ulong body;
        /// <summary>Where it is.</summary>
        public talus_pose pose;
        /// <summary>Of the link or the mechanism.</summary>
        public uint index;
        /// <summary>The last degree of freedom that moves it.</summary>
        public uint freedom;
        /// <summary>From its tree's reference point to its origin, in world axes.</summary>
        public fixed double offset[3];
        /// <summary>Six rows with an item for each degree of freedom: the velocity of the body's origin that a unit of
        /// that speed gives, and then the angular velocity.</summary>
        public double* jacobian;
    }

    /// <summary>All the machines that touch one field, at one moment. Each is a mechanism in joint coordinates, or
    /// is made of links and joints. What the soil cannot affect may be left out, and an array with a count of 0 may
    /// be null.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_machines
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>Up to 1,048,576, as is each other count.</summary>
        public uint mechanism_count;
        /// <summary>Up to 16,384.</summary>
        public uint link_count;
        /// <summary>The length of `joints`.</summary>
        public uint joint_count;
        /// <summary>The length of `constraints`.</summary>
        public uint constraint_count;
        /// <summary>The length of `mounts`.</summary>
        public uint mount_count;
        /// <summary>The length of `terms`, which is the sum of the constraints' own counts.</summary>
        public UIntPtr term_count;
        /// <summary>The machines in joint coordinates.</summary>
        public talus_mechanism* mechanisms;
        /// <summary>The rigid bodies of the others.</summary>
        public talus_link* links;
        /// <summary>What holds those together.</summary>
        public talus_joint* joints;
        /// <summary>Motors, limits, springs and contacts, on either kind.</summary>
        public talus_constraint* constraints;
        /// <summary>Of all the constraints, in their order.</summary>
        public talus_term* terms;
        /// <summary>The field's bodies.</summary>
        public talus_mount* mounts;
    }

    /// <summary>What a step did.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_report
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>1 if every pair is known to be stable, and nothing is in flight. If not, the next step carries
        /// on.</summary>
        public uint equilibrium;
        /// <summary>The iterations run, including a last one that finds nothing to move.</summary>
        public ulong iterations;
        /// <summary>The box round the bodies and the host's layers, padded by `cell_buffer`.</summary>
        public talus_rect body_area;
        /// <summary>The box round the cells that soil avalanched from or to, padded by `cell_buffer`.</summary>
        public talus_rect relax_area;
        /// <summary>The box round both.</summary>
        public talus_rect impact_area;
        /// <summary>The soil that has nowhere to go, in m^3.</summary>
        public double held;
        /// <summary>The soil dropped off the grid or on no-data so far, in m^3.</summary>
        public double exported;
        /// <summary>The parts into which the bodies' moves were split.</summary>
        public uint substeps;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>An exchange's settings. Fill it with `talus_exchange_options_init`, and set at least the two
    /// radii.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_exchange_options
    {
        /// <summary>The struct's sizeof.</summary>
        public uint struct_size;
        /// <summary>The most grains that the pool may have, up to 100,000,000. The default is 200,000.</summary>
        public uint max_grains;
        /// <summary>Radii are spread evenly from this to `largest_radius`, in metres.</summary>
        public double smallest_radius;
        /// <summary>At most 3 times `smallest_radius`. The field's `cell_size` must be from an eighth of it to 64 times
        /// it.</summary>
        public double largest_radius;
        /// <summary>Of a solid grain, in kg/m^3. With 0, the default, the bed is as dense as the field's first material
        /// when loose.</summary>
        public double density;
        /// <summary>How far to the side of a wake volume grains may wake, in metres. Less takes fewer grains, and
        /// stiffens the bed. The default, 0, is the halo and two grains more.</summary>
        public double margin;
        /// <summary>How far under a wake volume, or under the surface if that is lower, grains may wake, in metres. The
        /// default, 0, is the halo, and at least two grains.</summary>
        public double depth;
        /// <summary>The same seed gives the same packing.</summary>
        public ulong seed;
    }

    /// <summary>A sleep controller's settings. Start from `talus_sleep_options_init`, or from its `_accurate` or
    /// `_specified` form. Numbers are finite and, but for `keep_above_z`, not negative. Switches are 0 or
    /// 1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_sleep_options
    {
        /// <summary>The struct's sizeof.</summary>
        public uint struct_size;
        /// <summary>A `TALUS_SLEEP_POLICY_`: when a grain sleeps. Default `TALUS_SLEEP_POLICY_QUIET`.</summary>
        public uint policy;
        /// <summary>Metres added round each wake volume. Less is faster and less accurate. Default 0.35.</summary>
        public double halo;
        /// <summary>A quiet grain moves slower than this, in m/s. Default 0.02.</summary>
        public double speed_threshold;
        /// <summary>A quiet grain spins slower than this, in rad/s. Default 2.</summary>
        public double angular_speed_threshold;
        /// <summary>Metres added to the halo under `TALUS_SLEEP_POLICY_WAKE_ONCE`. Default 0.08.</summary>
        public double extra_wake_distance;
        /// <summary>Grains whose centre is at or above this height, along `up_axis`, stay awake. It needs
        /// `has_keep_above_z`.</summary>
        public double keep_above_z;
        /// <summary>Switches `keep_above_z` on. Default 0.</summary>
        public uint has_keep_above_z;
        /// <summary>Quiet updates in a row before a grain sleeps under `TALUS_SLEEP_POLICY_QUIET`. 0 acts as 1. Default
        /// 20.</summary>
        public uint quiet_steps;
        /// <summary>A `TALUS_SLEEP_UP_`: the vertical axis. Default `TALUS_SLEEP_UP_Z`. Never give it `TALUS_UP_Z` or a
        /// field's `up`: that Z is 0, which here means X, and is not refused. In C++, use `talus::setUpAxis`.</summary>
        public uint up_axis;
        /// <summary>1 to extend each reach up to the surface, so that frozen grains form no lid over a buried object.
        /// Default 1.</summary>
        public uint wake_upward;
        /// <summary>With `wake_upward`, how far the extension opens on every side, in radians from the vertical, up to
        /// 1.4. Default 0.6.</summary>
        public double wedge_angle;
        /// <summary>With `wake_upward`, how far the extension also stretches along the volume's velocity, in radians,
        /// up to 1.4.</summary>
        public double wedge_lean;
        /// <summary>An awake grain that closes on a sleeper faster than this, in m/s, wakes it. Needs radii. Default 0,
        /// off.</summary>
        public double impact_speed;
        /// <summary>An awake grain that has moved this many radii wakes the sleepers that leant on it. Needs radii.
        /// Default 0, off.</summary>
        public double support_shift;
        /// <summary>Two grains touch when their gap is at most this share of their summed radii, up to 1. Default
        /// 0.1.</summary>
        public double contact_margin;
        /// <summary>1 to freeze only grains that are quiet and held up, under every policy. Needs radii. Default
        /// 0.</summary>
        public uint guard_mid_air;
        /// <summary>Must be 0.</summary>
        public uint reserved;
        /// <summary>The length of a periodic box along each axis, in metres, or 0 where it does not repeat. Reaches and
        /// guards wrap round it, wherever it starts. Default 0.</summary>
        public fixed double period[3];
        /// <summary>1 to keep a grain awake under `TALUS_SLEEP_POLICY_QUIET` if it is slow only because it is at the
        /// top of its flight. Default 1.</summary>
        public uint guard_apex;
        /// <summary>Once the sleepers have changed, they next change this many updates later at the soonest, unless a
        /// volume or a removal cannot wait. Each change wakes ahead for that long. From 0, which acts as 1, to 1,000.
        /// Default 1.</summary>
        public uint batch_updates;
    }

    /// <summary>One grain, as the read callback reports it. It arrives zeroed.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_grain
    {
        /// <summary>Its centre, in metres.</summary>
        public fixed double position[3];
        /// <summary>In m/s.</summary>
        public fixed double velocity[3];
        /// <summary>In rad/s.</summary>
        public fixed double angular_velocity[3];
        /// <summary>In metres. It is taken once, when the controller first meets the grain. The guards need it. Without
        /// them it may be 0, and what leant on a removed grain is then found by the pool's spacing.</summary>
        public double radius;
        /// <summary>Not 0 if the grain is fixed. One that is fixed when the controller first meets it is never
        /// changed.</summary>
        public uint @fixed;
        /// <summary>Unused.</summary>
        public uint reserved;
    }

    /// <summary>Fills `grains[k]` with the state of grain `indices[k]`, and returns 0 on success. The indices
    /// ascend.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int talus_read_grains(void* context, uint* indices, UIntPtr count, talus_grain* grains);

    /// <summary>Makes grains fixed (1), clearing their velocities and contact history, or dynamic (0), and returns
    /// 0 on success. The indices ascend. After a failure, a grain may be asked to take the state that it already
    /// has.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int talus_set_fixed(void* context, uint* indices, UIntPtr count, uint @fixed);

    /// <summary>A grain for the host to make.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_new_grain
    {
        /// <summary>Its centre, in metres.</summary>
        public fixed double position[3];
        /// <summary>In metres.</summary>
        public double radius;
        /// <summary>In kilograms.</summary>
        public double mass;
    }

    /// <summary>Appends the grains in order, at rest and fixed, and returns 0 on success. If it fails after it has
    /// added the first few, it sets `*done` to their number. That arrives as 0.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int talus_add_grains(void* context, talus_new_grain* grains, UIntPtr count, UIntPtr* done);

    /// <summary>Removes the grains in turn, each time moving the last grain into the gap, and returns 0 on success.
    /// The indices descend. If it fails after it has removed the first few, it sets `*done` to their number. That
    /// arrives as 0.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int talus_remove_grains(void* context, uint* indices, UIntPtr count, UIntPtr* done);

    /// <summary>A host's grains. Those that it has while the exchange has none are the host's own, and stay at its
    /// start. While the exchange has grains, only that adds or removes any. The struct is passed to each call and
    /// never kept. Start from `talus_exchange_pool_init`, and set all four callbacks. None of them gets an empty
    /// list.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_exchange_pool
    {
        /// <summary>The struct's sizeof.</summary>
        public uint struct_size;
        /// <summary>How many grains it has as the call starts.</summary>
        public uint count;
        /// <summary>Any number that tells this pool from the host's others.</summary>
        public ulong id;
        /// <summary>Passed to the callbacks.</summary>
        public void* context;
        /// <summary>As for a sleep controller. The exchange knows the radii and what is fixed, so it needs only the
        /// motion.</summary>
        public IntPtr read;
        /// <summary>As for a sleep controller.</summary>
        public IntPtr set_fixed;
        /// <summary>Adds grains.</summary>
        public IntPtr add;
        /// <summary>Removes grains.</summary>
        public IntPtr remove;
        /// <summary>Must be null.</summary>
        public void* reserved;
        /// <summary>0 if `add` gives each grain its mass. Otherwise the density that the pool gives its grains, in
        /// kg/m^3, unless the exchange's options say what it is. A field with materials refuses one that does not suit
        /// its soil.</summary>
        public double own_density;
    }

    /// <summary>A volume that holds the whole of one moving object. Zero it first: a sphere then needs only
    /// `center` and `radius`. Fields that the shape does not use are ignored.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_wake_volume
    {
        /// <summary>A `TALUS_WAKE_` value.</summary>
        public uint shape;
        /// <summary>Must be 0.</summary>
        public uint reserved;
        /// <summary>In metres.</summary>
        public fixed double center[3];
        /// <summary>Of a sphere or capsule, in metres.</summary>
        public double radius;
        /// <summary>Of a capsule's axis, without the caps, in metres.</summary>
        public double half_length;
        /// <summary>Of a box, in metres.</summary>
        public fixed double half_extents[3];
        /// <summary>With `qx`, `qy` and `qz`, the quaternion that turns a capsule or box into the world, of any length
        /// but 0.</summary>
        public double qw;
        /// <summary>See `qw`.</summary>
        public double qx;
        /// <summary>See `qw`.</summary>
        public double qy;
        /// <summary>See `qw`.</summary>
        public double qz;
        /// <summary>In m/s. The volume is swept along it over the step.</summary>
        public fixed double velocity[3];
        /// <summary>In rad/s. The volume grows by as much as the turn can move it in the step.</summary>
        public fixed double angular_velocity[3];
    }

    /// <summary>An exchange's counts. The `mass` of the field's totals, `grain_mass` and `remainder` always have
    /// the same sum.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_exchange_stats
    {
        /// <summary>The struct's sizeof, set by the caller.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The grains that the exchange has made: awake, asleep and rim.</summary>
        public uint grain_count;
        /// <summary>Those that the host moves.</summary>
        public uint awake_count;
        /// <summary>Those that are fixed until something disturbs them.</summary>
        public uint sleeping_count;
        /// <summary>Those that are the windows' walls and floors.</summary>
        public uint rim_count;
        /// <summary>The field's cells that are in a window.</summary>
        public ulong window_cells;
        /// <summary>Grains that the host has added since the exchange was made.</summary>
        public ulong grains_added;
        /// <summary>Grains that the host has removed.</summary>
        public ulong grains_removed;
        /// <summary>Those of them that left a window while awake.</summary>
        public ulong grains_thrown;
        /// <summary>The sum over those of the exchange of each grain's mass, rounded to the nearest
        /// `mass_unit`.</summary>
        public long grain_mass;
        /// <summary>What the field has lost less what the grains have, in the same units. With the default density it
        /// is only rounding: under one height step of a cell for each time that an open plot was filled, and one
        /// more.</summary>
        public long remainder;
        /// <summary>The kilograms in a unit of mass. It is the field's: `step_volume` in `talus_totals`.</summary>
        public double mass_unit;
        /// <summary>The density of a new bed with its voids, in kg/m^3.</summary>
        public double bulk_density;
        /// <summary>The host's own grains, which come before the exchange's in the pool.</summary>
        public uint host_count;
        /// <summary>How often the field's windows were not the exchange's, as after a reset, so that it began
        /// anew.</summary>
        public uint restarts;
    }

    /// <summary>Where a controller stands, and what it has done since its last `arm`. Set `struct_size` before
    /// asking for it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_sleep_stats
    {
        /// <summary>The struct's sizeof.</summary>
        public uint struct_size;
        /// <summary>1 while armed.</summary>
        public uint armed;
        /// <summary>Grains that are neither asleep nor fixed by the host. 0 when not armed.</summary>
        public uint awake_count;
        /// <summary>Grains asleep.</summary>
        public uint sleeping_count;
        /// <summary>Grains woken by the last update.</summary>
        public uint last_wakes;
        /// <summary>Grains put to sleep by the last update.</summary>
        public uint last_sleeps;
        /// <summary>Updates that read the pool.</summary>
        public ulong updates;
        /// <summary>Grains woken by updates.</summary>
        public ulong wake_transitions;
        /// <summary>Grains put to sleep by updates.</summary>
        public ulong sleep_transitions;
        /// <summary>Sleepers out of every reach that an impact disturbed.</summary>
        public ulong impact_wakes;
        /// <summary>Sleepers out of every reach, and not hit, whose support moved.</summary>
        public ulong support_wakes;
        /// <summary>The awake grains' share of those that the host has not fixed, from 0 to 1.</summary>
        public double awake_share;
        /// <summary>The mean, over the updates, of the awake share that each left.</summary>
        public double mean_awake_share;
    }

    /// <summary>One body of a batch.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_batch_body
    {
        /// <summary>The index of its field in the batch.</summary>
        public ulong field;
        /// <summary>The body.</summary>
        public ulong body;
    }

    /// <summary>Takes jobs of a batch until none is left.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate void talus_task(void* task_context);

    /// <summary>Lends a batch the host's threads. It calls `task(task_context)` once on each thread that it can
    /// spare, and returns 0 when all those calls have returned. More calls than `jobs` are of no use. With none,
    /// the batch does the jobs on its own thread. Any other result ends the batch's call with
    /// `TALUS_ERROR_CALLBACK_FAILED`.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int talus_lend(void* context, talus_task task, void* task_context, UIntPtr jobs);

    /// <summary>Fields, the bodies that the rows of a call stand for, and the threads that do the work. Fill it
    /// with `talus_batch_init`. The library keeps none of it. Results are the same for any threads. A bad row is
    /// named, and then no field changes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_batch
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>Different fields.</summary>
        public talus_field** fields;
        /// <summary>The number of `fields`.</summary>
        public UIntPtr field_count;
        /// <summary>The body of each row, in any order.</summary>
        public talus_batch_body* bodies;
        /// <summary>The number of `bodies`.</summary>
        public UIntPtr body_count;
        /// <summary>The library's threads, or null. With neither these nor `lend`, the caller's thread does all the
        /// work.</summary>
        public talus_threads* threads;
        /// <summary>The host's threads in place of those, or null.</summary>
        public IntPtr lend;
        /// <summary>What `lend` is given.</summary>
        public void* context;
    }

    /// <summary>How a body moves, in the host's world axes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_velocity
    {
        /// <summary>Of the body's origin, in m/s.</summary>
        public fixed double linear[3];
        /// <summary>In rad/s.</summary>
        public fixed double angular[3];
        /// <summary>Of a track's ground run relative to the body, in m/s: backwards when it drives forwards. The belt
        /// runs round the whole body at that speed. 0 for anything else.</summary>
        public fixed double belt[3];
    }

    /// <summary>How a body responds in the host's next step, in place of the force options' `mass` and `inertia`.
    /// Six numbers are three along the host's world axes and three about them, at the body's origin.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_dynamics
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The acceleration that each unit of wrench gives, as 6 rows of 6: J M^-1 J^T for a link with
        /// Jacobian J in a mechanism with mass matrix M. It is symmetric and positive semi-definite. All 0 is a body
        /// that no force moves.</summary>
        public fixed double mobility[36];
        /// <summary>What else acts on the body in that step, such as its weight. What is left out is inferred a step
        /// late.</summary>
        public talus_wrench other_forces;
        /// <summary>The same as an acceleration, for a host that has it so. The two are added.</summary>
        public fixed double free_acceleration[6];
    }

    /// <summary>What the soil does to a body. A part that is switched off is 0, and so is the contact when there is
    /// none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_forces
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The sum of the four parts.</summary>
        public talus_wrench total;
        /// <summary>From the load and the parcels that hit the body in the last step. On a set path the load has only
        /// weight. `talus_field_get_load` has the load's mass and centre.</summary>
        public talus_wrench load;
        /// <summary>The resistance of the soil ahead.</summary>
        public talus_wrench cutting;
        /// <summary>The pressure underneath.</summary>
        public talus_wrench bearing;
        /// <summary>The shear underneath.</summary>
        public talus_wrench traction;
        /// <summary>What `cutting` comes to if the body keeps going the way that it has been pushed.</summary>
        public talus_wrench cutting_limit;
        /// <summary>The force along `contact_normal` beyond which the body sinks further, in N.</summary>
        public double bearing_limit;
        /// <summary>The shear at full slip under the present pressure, in N.</summary>
        public double traction_limit;
        /// <summary>The area that bears on the soil, in m^2.</summary>
        public double contact_area;
        /// <summary>From the body's origin to the centre of the pressure, in world axes.</summary>
        public fixed double contact_offset[3];
        /// <summary>The direction in which the soil pushes there.</summary>
        public fixed double contact_normal[3];
        /// <summary>The depth of the contact's deepest part under the ground as it was before anything pressed it, in
        /// metres.</summary>
        public double sinkage;
    }

    /// <summary>The soil on a body.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_load
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>In height steps of one cell, exactly.</summary>
        public long steps;
        /// <summary>In cubic metres.</summary>
        public double volume;
        /// <summary>In kilograms.</summary>
        public double mass;
        /// <summary>Its centre of mass in the world, or the body's origin if there is none.</summary>
        public fixed double center[3];
        /// <summary>The direction of one side of its columns, which are squares one cell wide.</summary>
        public fixed double axis[3];
    }

    /// <summary>The arguments of `talus_field_height_patch`, for a patch round each body of a batch.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_patch
    {
        /// <summary>The samples along the body's x.</summary>
        public uint columns;
        /// <summary>The samples across it.</summary>
        public uint rows;
        /// <summary>In metres.</summary>
        public double spacing;
        /// <summary>1 if soil on bodies counts.</summary>
        public uint with_loads;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>What a body does to soil. Fill it with `talus_body_options_init`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_body_options
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>1, the default, if it pushes soil aside. With 0 it passes through the terrain, but still catches
        /// falling soil.</summary>
        public uint displaces;
        /// <summary>1, the default, if soil can rest on it.</summary>
        public uint carries;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>A part of a body, in metres. Fill it with `talus_shape_init`, and set only what its kind names.
    /// Solids are centred on their origin. A tool's width is centred too, along y if z is up and along z if y is
    /// up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_shape
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>A `TALUS_SHAPE_`.</summary>
        public uint kind;
        /// <summary>Where it is in the body.</summary>
        public talus_pose offset;
        /// <summary>A tool's joint.</summary>
        public fixed double joint[3];
        /// <summary>A tool's base.</summary>
        public fixed double @base[3];
        /// <summary>A tool's cutting edge.</summary>
        public fixed double teeth[3];
        /// <summary>A tool's width.</summary>
        public double width;
        /// <summary>Half of a box's sides.</summary>
        public fixed double half_extents[3];
        /// <summary>A round solid's radius.</summary>
        public double radius;
        /// <summary>Half of a cylinder's length. A capsule's leaves its ends out.</summary>
        public double half_length;
        /// <summary>The metres in one unit of `vertices`, along each axis. The default is 1.</summary>
        public fixed double scale[3];
        /// <summary>x, y and z for each vertex. They are copied.</summary>
        public void* vertices;
        /// <summary>The number of vertices.</summary>
        public UIntPtr vertex_count;
        /// <summary>Three vertex indices for each triangle. They are copied.</summary>
        public uint* indices;
        /// <summary>The number of triangles, at most 2^24.</summary>
        public UIntPtr triangle_count;
        /// <summary>What `vertices` holds: `TALUS_F64`, the default, or `TALUS_F32`.</summary>
        public uint vertex_scalar;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>One layer of a body as the soil sees it: three points in the world, one over another.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_body_column
    {
        /// <summary>The layer's underside.</summary>
        public fixed double bottom[3];
        /// <summary>Its upper side, which the soil rests on.</summary>
        public fixed double top[3];
        /// <summary>The top of the soil. It equals `top` where there is none.</summary>
        public fixed double surface[3];
        /// <summary>The soil's thickness in metres.</summary>
        public double soil;
        /// <summary>The soil's material.</summary>
        public uint material;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>A motor for each of six axes: along the host's three world axes, and about them at the body's
    /// origin. The motors bear the body's own weight for free, but not its load's. Fill it with
    /// `talus_drive_init`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_drive
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>What each motor moves, in kg or kg m^2. With 0 the axis keeps to its command, whatever the soil
        /// does.</summary>
        public fixed double inertia[6];
        /// <summary>The most that each gives, in N or N m.</summary>
        public fixed double limit[6];
        /// <summary>The velocity that each aims for, in m/s or rad/s.</summary>
        public fixed double command[6];
    }

    /// <summary>A kind of soil. Fill it with one of the `talus_material_` functions, and change what
    /// differs.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_material
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>Bank density in kg/m^3, from 10 to 30,000. It is rounded to a whole number.</summary>
        public double density;
        /// <summary>The slope of loose soil in radians, from 0 to pi/2.</summary>
        public double repose_angle;
        /// <summary>Bank cohesion in Pa, for cutting and for walls. Loose soil has none.</summary>
        public double cohesion;
        /// <summary>Internal friction in radians, from 0 to 1.2, for cutting and for walls.</summary>
        public double friction_angle;
        /// <summary>How much bank soil grows when it is loosened: 0.25 is a quarter. From 0 to 2.</summary>
        public double swell;
        /// <summary>Bekker's exponent n, from 0.1 to 3.</summary>
        public double bekker_n;
        /// <summary>Bekker's cohesive modulus, in N/m^(n+1). It is negative in a soil that bears more under a wider
        /// plate.</summary>
        public double bekker_kc;
        /// <summary>Bekker's frictional modulus, in N/m^(n+2).</summary>
        public double bekker_kphi;
        /// <summary>Cohesion for traction, in Pa.</summary>
        public double traction_cohesion;
        /// <summary>Friction for traction in radians, from 0 to 1.2.</summary>
        public double traction_angle;
        /// <summary>Janosi's shear modulus K, in metres.</summary>
        public double shear_modulus;
    }

    /// <summary>What is new in an episode. A part whose count is 0 stays as it is. Fill it with
    /// `talus_episode_init`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_episode
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>It replaces the field's.</summary>
        public ulong seed;
        /// <summary>Metres, or NaN for no data, x fastest. The ground is then as in a new field: all of the first
        /// material, with no bedrock.</summary>
        public double* heights;
        /// <summary>The number of the grid's samples, or 1 for level ground, or 0.</summary>
        public UIntPtr height_count;
        /// <summary>The index of each sample's material, x fastest. It needs `heights`.</summary>
        public byte* material_map;
        /// <summary>The number of the grid's samples, or 0.</summary>
        public UIntPtr material_map_count;
        /// <summary>They replace the field's.</summary>
        public talus_material* materials;
        /// <summary>The number of `materials`, which may differ from the field's only along with `heights`.</summary>
        public UIntPtr material_count;
    }

    /// <summary>How a host stores heights. A stored value is `(height - offset) / scale`. Fill it with
    /// `talus_format_init`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_format
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>Rectangles start at multiples of this, in the host's samples, and end at one or at its grid's edge.
        /// Default 1.</summary>
        public uint block;
        /// <summary>The host has a sample at every one in this many of the field's, the mean of those round it. Its
        /// grid is then `(width - 1) / coarsening + 1` wide, and likewise high. The default is 1.</summary>
        public uint coarsening;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The height in metres that is stored as 0.</summary>
        public double offset;
        /// <summary>The metres that one stored unit stands for. The default is 1.</summary>
        public double scale;
        /// <summary>The lowest value that the host can hold. Lower ones are clamped and reported. The default has no
        /// limit.</summary>
        public double lowest;
        /// <summary>The highest value that the host can hold, likewise.</summary>
        public double highest;
        /// <summary>What is stored, as it is, for no data. The default is NaN.</summary>
        public double no_data;
        /// <summary>A `TALUS_WINDOW_`: what is shown where an exchange has turned the soil into grains. The default is
        /// a hole.</summary>
        public uint window;
        /// <summary>0.</summary>
        public uint reserved2;
    }

    /// <summary>A grid of numbers that the library writes. They need no alignment.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_buffer
    {
        /// <summary>The value at column 0 and row 0.</summary>
        public void* data;
        /// <summary>The bytes from one column to the next. It may be negative.</summary>
        public IntPtr x_stride;
        /// <summary>The bytes from one row to the next. It may be negative.</summary>
        public IntPtr y_stride;
        /// <summary>`TALUS_F64` or `TALUS_F32`.</summary>
        public uint scalar;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>The heights that an export met.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_export_report
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The samples outside the host's range. If there are any, the host needs a heightfield with a wider
        /// one.</summary>
        public ulong clamped;
        /// <summary>The lowest height in metres, before clamping, or infinity if there was none.</summary>
        public double lowest;
        /// <summary>The highest height in metres, before clamping, or minus infinity if there was none.</summary>
        public double highest;
    }

    /// <summary>Which parts of the soil's force a body feels, and what keeps them stable.
    /// `talus_force_options_init` turns every part on.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_force_options
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>1 for the weight and the inertia of the soil that it carries, and in the dynamic model the impacts
        /// of parcels.</summary>
        public uint load;
        /// <summary>1 for the resistance of the soil ahead of a face that advances.</summary>
        public uint cutting;
        /// <summary>1 for the pressure of the soil under it.</summary>
        public uint bearing;
        /// <summary>1 for the shear under it. That follows the bearing pressure, whether or not `bearing` is
        /// on.</summary>
        public uint traction;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The kilograms that the host's solver accelerates with the wrench, from which the force is solved
        /// one step ahead. It may be from a tenth to 1.25 times the true mass: too much makes the body jitter, and too
        /// little lets it overshoot. The default of 0 is for a body that follows a set path, whatever the
        /// force.</summary>
        public double mass;
        /// <summary>The moments of inertia about the body's axes, in kg m^2. Each 0 stands for 0.6 of a solid box's
        /// round the body. Any other needs a `mass`.</summary>
        public fixed double inertia[3];
        /// <summary>The angle of friction between the tool and the soil in radians, from 0 to 1.2, and no more than the
        /// soil's own in effect. The default is a coefficient of 0.5.</summary>
        public double tool_friction;
    }

    /// <summary>How to make a field. Fill it with `talus_field_options_init`, and set at least the size and
    /// `cell_size`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_field_options
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>The number of columns, at most 2^20.</summary>
        public uint width;
        /// <summary>The number of rows, at most 2^20. There may be 2^34 samples in all; only those that change take
        /// memory.</summary>
        public uint height;
        /// <summary>4 makes diamond-shaped piles. 8 and 16 make rounder ones at more cost. The default stands for 8 in
        /// a field with materials or forces, and for 4 in any other. That default is 0.</summary>
        public uint neighbours;
        /// <summary>The distance between samples, in metres.</summary>
        public double cell_size;
        /// <summary>Every height is a whole number of these, in metres, up to 2^28 either side of 0. The default is 1
        /// mm.</summary>
        public double height_step;
        /// <summary>Where sample (0, 0) is along the columns' axis.</summary>
        public double origin_x;
        /// <summary>Where sample (0, 0) is along the rows' axis: y if z is up, and z if y is up.</summary>
        public double origin_y;
        /// <summary>The height of ground that nobody has written. The default is 0.</summary>
        public double base_height;
        /// <summary>The slope of the soil in radians, from 0 to pi/2. The default is 34 degrees, and leaves `materials`
        /// their own. Any other value replaces that of the first material.</summary>
        public double repose_angle;
        /// <summary>If above 0, a step runs this many iterations for each second of its time step, in place of
        /// `max_iterations`.</summary>
        public double iterations_per_second;
        /// <summary>In m/s^2, for forces and for the height of walls. The default is 9.81.</summary>
        public double gravity;
        /// <summary>The same seed gives the same bits. The default is 0.</summary>
        public ulong seed;
        /// <summary>The most iterations in a step, or in each of its sub-steps, where 0 relaxes nothing. By default the
        /// soil of a field with materials or forces flows in real time, and any other makes 3. That default is
        /// `TALUS_AUTOMATIC_ITERATIONS`.</summary>
        public uint max_iterations;
        /// <summary>The cells by which reported areas are padded: at least 2, and 4 by default.</summary>
        public uint cell_buffer;
        /// <summary>A `TALUS_ORDER_`: the order in which cells are relaxed. The default is
        /// `TALUS_ORDER_SWEEP`.</summary>
        public uint order;
        /// <summary>A `TALUS_INSTRUCTIONS_`: the widest vector instructions to use. It changes speed alone.</summary>
        public uint instructions;
        /// <summary>A `TALUS_UP_`: the vertical axis. The default is `TALUS_UP_Z`.</summary>
        public uint up;
        /// <summary>1 if the ground starts as undisturbed bank, which holds walls and swells when dug. 0, the default,
        /// is loose.</summary>
        public uint bank;
        /// <summary>Up to 32 materials, which are copied. Every column starts as the first. With none, the soil is
        /// cohesionless and does not swell.</summary>
        public talus_material* materials;
        /// <summary>The number of `materials`.</summary>
        public UIntPtr material_count;
        /// <summary>A `TALUS_MODEL_`: whether the soil has momentum. The default is `TALUS_MODEL_STATIC`.</summary>
        public uint model;
        /// <summary>The most parcels in flight, from 1 to 2^22. Beyond it neighbours merge. The default is 8,192, which
        /// in the static model 0 also stands for.</summary>
        public uint max_parcels;
        /// <summary>The most threads that `TALUS_ORDER_MULTIGRID` uses, the caller's among them: 1 by default, or 0 for
        /// one on each core. It changes speed alone. The other orders use the caller's thread.</summary>
        public uint threads;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>A grid of numbers that the library reads. They need no alignment. With both strides 0 it is one
    /// value, which is read once: on the whole grid, a call then costs time and memory only for the ground that is
    /// not flat.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_array
    {
        /// <summary>The value at column 0 and row 0.</summary>
        public void* data;
        /// <summary>The bytes from one column to the next. It may be negative, or 0 to repeat a value.</summary>
        public IntPtr x_stride;
        /// <summary>The bytes from one row to the next, likewise.</summary>
        public IntPtr y_stride;
        /// <summary>`TALUS_F64` or `TALUS_F32`.</summary>
        public uint scalar;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>A solid slice of one column, in metres.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_layer
    {
        /// <summary>The height of its underside.</summary>
        public double bottom;
        /// <summary>The height of its upper side.</summary>
        public double top;
        /// <summary>The thickness of the soil on it.</summary>
        public double soil;
        /// <summary>The body that it is part of, or 0 for one of the host's. Setting layers takes only 0.</summary>
        public ulong body;
        /// <summary>The material of the soil on it.</summary>
        public uint material;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>A source of soil, and one of its neighbours.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_pair
    {
        /// <summary>The source's column.</summary>
        public uint x;
        /// <summary>The source's row.</summary>
        public uint y;
        /// <summary>The source's layer, counted from the lowest, or `TALUS_TERRAIN`.</summary>
        public int layer;
        /// <summary>The neighbour's column.</summary>
        public uint to_x;
        /// <summary>The neighbour's row.</summary>
        public uint to_y;
    }

    /// <summary>One reading of a flat, round plate that is pressed straight down.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_plate_reading
    {
        /// <summary>In metres. For a square plate, give 1.13 times its side.</summary>
        public double diameter;
        /// <summary>In newtons.</summary>
        public double force;
        /// <summary>In metres under the surface.</summary>
        public double depth;
    }

    /// <summary>A point of a mesh of soil.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_vertex
    {
        /// <summary>In the world.</summary>
        public fixed double position[3];
        /// <summary>Of unit length, and out of the soil.</summary>
        public fixed double normal[3];
        /// <summary>The material that shows there.</summary>
        public uint material;
        /// <summary>1 if the terrain has been worked there since the start, and all over a load. Otherwise 0.</summary>
        public uint disturbed;
    }

    /// <summary>Some loose soil in flight.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_parcel
    {
        /// <summary>It lasts until the parcel lands, or merges into an older one. Ids count up from 1 after each
        /// reset.</summary>
        public ulong id;
        /// <summary>In the world.</summary>
        public fixed double position[3];
        /// <summary>In m/s.</summary>
        public fixed double velocity[3];
        /// <summary>In m^3.</summary>
        public double volume;
        /// <summary>Of a ball with that volume, to draw it. It hits things as a point.</summary>
        public double radius;
        /// <summary>An index into the field's materials.</summary>
        public uint material;
        /// <summary>0.</summary>
        public uint reserved;
    }

    /// <summary>A ray in the host's coordinates.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_ray
    {
        /// <summary>Where it starts.</summary>
        public fixed double origin[3];
        /// <summary>Where it points. It need not be of unit length.</summary>
        public fixed double direction[3];
        /// <summary>How far it reaches, in metres. It may be infinite.</summary>
        public double reach;
    }

    /// <summary>Where a ray first meets soil.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_hit
    {
        /// <summary>In metres from the origin: 0 if the ray starts inside soil, and infinity if it meets
        /// none.</summary>
        public double distance;
        /// <summary>The surface's unit normal there, or zeros.</summary>
        public fixed double normal[3];
    }

    /// <summary>Is told the iterations so far and the cells still being checked, with the parcels in flight, which
    /// end at 0 but may rise first. It returns 0 to go on, and anything else to cancel.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int talus_progress(void* context, ulong iterations, ulong active_cells);

    /// <summary>How far a settle has come.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_settle_progress
    {
        /// <summary>`sizeof` this struct, set by the library.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The iterations so far.</summary>
        public ulong iterations;
        /// <summary>The cells that are still being checked, and the parcels in flight. It ends at 0, but may rise
        /// first.</summary>
        public ulong active_cells;
        /// <summary>An estimate of the share of this call's work that is done. It never falls, and is 1 at the end
        /// alone.</summary>
        public double share;
    }

    /// <summary>Is told how far a settle has come, on the thread that called it. It returns 0 to go on, and
    /// anything else to cancel.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int talus_settle_watcher(void* context, talus_settle_progress* progress);

    /// <summary>A new pose for one body of a batch.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_move
    {
        /// <summary>The index of its field in the batch.</summary>
        public ulong field;
        /// <summary>The body.</summary>
        public ulong body;
        /// <summary>Where to sweep it.</summary>
        public talus_pose pose;
    }

    /// <summary>Where the soil is, exactly. Volumes are in height steps of one cell.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_totals
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The sum of the next four, `flying` and `compacted`. With one material and no swell, only the host's
        /// writes and pours change it.</summary>
        public long steps;
        /// <summary>The sum of the terrain's heights, which is negative below height 0.</summary>
        public long terrain;
        /// <summary>On bodies and on the host's layers.</summary>
        public long loads;
        /// <summary>With nowhere to go. It returns where it was once there is room.</summary>
        public long held;
        /// <summary>Dropped off the grid or on no-data.</summary>
        public long exported;
        /// <summary>The mass of it all, in units of `step_volume` kilograms. It wraps at 64 bits, which keeps
        /// differences exact. Only the host's writes and pours change it.</summary>
        public long mass;
        /// <summary>The part of `mass` that is less than a height step of each material.</summary>
        public long remainders;
        /// <summary>The cubic metres in one height step of one cell.</summary>
        public double step_volume;
        /// <summary>In the air, in the dynamic model.</summary>
        public long flying;
        /// <summary>Pressed into the terrain and into loads, as the loose soil that it was.</summary>
        public long compacted;
    }

    /// <summary>What a column of terrain is made of. Heights are in metres.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_strata
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>The top of the loose soil, or NaN for no data.</summary>
        public double height;
        /// <summary>The top of what does not avalanche: the bank, or else the bedrock, or else minus
        /// infinity.</summary>
        public double floor;
        /// <summary>The top of the bedrock, or minus infinity.</summary>
        public double bedrock;
        /// <summary>The material at the top of the bank.</summary>
        public uint bank_material;
        /// <summary>The material at the top of the loose soil, or of the bank where that lies bare.</summary>
        public uint loose_material;
    }

    /// <summary>The seconds that a field has spent in each phase of its steps and settles, by the wall
    /// clock.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_phase_times
    {
        /// <summary>`sizeof` this struct, set by the caller.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>Flying parcels.</summary>
        public double flight;
        /// <summary>Finding the forces, which includes solving the machines of a coupling.</summary>
        public double forces;
        /// <summary>Finding which bodies touch soil or each other.</summary>
        public double contacts;
        /// <summary>Moving the bodies, and the soil that they push aside.</summary>
        public double displacement;
        /// <summary>Landing the soil that has fallen.</summary>
        public double landing;
        /// <summary>Failing the walls of bank.</summary>
        public double walls;
        /// <summary>Relaxing the terrain, and the soil on bodies that touch it.</summary>
        public double avalanches;
        /// <summary>Shaking, conveying and relaxing the loads that bodies carry.</summary>
        public double loads;
    }

    /// <summary>Couplings of models of one size, each with its own data and its own field. Results are the same for
    /// any threads.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_mujoco_batch
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>They may share a model, unless that has a heightfield that collides.</summary>
        public talus_mujoco** couplings;
        /// <summary>The field of each.</summary>
        public talus_field** fields;
        /// <summary>The number of both.</summary>
        public UIntPtr count;
        /// <summary>With null, the caller's thread does all the work.</summary>
        public talus_threads* threads;
    }

    /// <summary>One fact about a build of MuJoCo. `talus/mujoco_soil.hpp` makes the list.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_mujoco_symbol
    {
        /// <summary>A member such as `mjData.qpos`, a struct, a constant or a function.</summary>
        public byte* name;
        /// <summary>The member's offset, the struct's size, the constant, or the function's address.</summary>
        public UIntPtr value;
        /// <summary>For a member, the bytes of each number that it holds or points at.</summary>
        public UIntPtr item_size;
    }

    /// <summary>One of a model's bodies, and how it meets the soil.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_mujoco_body
    {
        /// <summary>`sizeof` this struct.</summary>
        public uint struct_size;
        /// <summary>Its id in the model.</summary>
        public int id;
        /// <summary>0 if it digs and the soil bears it, or 1 if it only carries soil and feels its weight.</summary>
        public uint only_carries;
        /// <summary>0.</summary>
        public uint reserved;
        /// <summary>In the body's own frame. If there are none, they are made from its geoms.</summary>
        public talus_shape* shapes;
        /// <summary>The number of `shapes`.</summary>
        public UIntPtr shape_count;
    }

    /// <summary>One number or one vector for each grain, in the host's memory. It need not be aligned.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_grain_array
    {
        /// <summary>The first number of grain 0, or null for no array.</summary>
        public void* data;
        /// <summary>Bytes from one grain to the next, which may be negative. Only radii may have 0, for one radius that
        /// all share.</summary>
        public IntPtr stride;
        /// <summary>Bytes from x to y and from y to z. 0 means that they are next to each other.</summary>
        public IntPtr component_stride;
        /// <summary>A `TALUS_GRAIN_` value.</summary>
        public uint scalar;
        /// <summary>Must be 0.</summary>
        public uint reserved;
    }

    /// <summary>A host's grains. It is passed to each call and never kept. Start from `talus_pool_init`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct talus_pool
    {
        /// <summary>The struct's sizeof.</summary>
        public uint struct_size;
        /// <summary>How many grains it has, up to 100,000,000.</summary>
        public uint count;
        /// <summary>Any number that tells this pool from the host's others.</summary>
        public ulong id;
        /// <summary>Passed to the callbacks.</summary>
        public void* context;
        /// <summary>Required.</summary>
        public IntPtr set_fixed;
        /// <summary>Null to have the arrays below read instead.</summary>
        public IntPtr read;
        /// <summary>Required without `read`.</summary>
        public talus_grain_array positions;
        /// <summary>Required without `read`.</summary>
        public talus_grain_array velocities;
        /// <summary>May be left out for grains that do not spin.</summary>
        public talus_grain_array angular_velocities;
        /// <summary>May be left out unless a guard is on.</summary>
        public talus_grain_array radii;
        /// <summary>A byte for each grain, not 0 if it is fixed. May be null if none is.</summary>
        public byte* @fixed;
        /// <summary>Bytes from one of those to the next. 0 means 1.</summary>
        public IntPtr fixed_stride;
        /// <summary>The direction of gravity, at any scale, or zeros if it is not told. While `up_axis` is left at Z,
        /// arming takes X or Y instead if gravity pulls mostly down that axis.</summary>
        public fixed double gravity[3];
    }

    /// <summary>The constants and functions of talus.h.</summary>
    public static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "talus";
#endif

        /// <summary>Throws a TalusException unless the status is TALUS_OK.</summary>
        public static void Check(int status)
        {
            if (status != TALUS_OK) throw new TalusException(status, Decode(talus_last_error()));
        }

        // The library's text is UTF-8, which the marshaller would read in the system's code page on Windows.
        internal static string Decode(byte* text)
        {
            int length = 0;
            while (text[length] != 0) ++length;
            return System.Text.Encoding.UTF8.GetString(text, length);
        }

        /// <summary>In place of a link's index: what never moves.</summary>
        public const uint TALUS_WORLD = 4294967295;

        /// <summary>A joint's `locked`: every axis.</summary>
        public const uint TALUS_JOINT_FIXED = 63;

        /// <summary>A joint's `locked`: all but axis 3.</summary>
        public const uint TALUS_JOINT_HINGE = 55;

        /// <summary>A joint's `locked`: all but axis 0.</summary>
        public const uint TALUS_JOINT_SLIDER = 62;

        /// <summary>A joint's `locked`: axes 0, 1 and 2.</summary>
        public const uint TALUS_JOINT_BALL = 7;

        /// <summary>A term is of a mechanism, and its `axis` is a degree of freedom.</summary>
        public const uint TALUS_TERM_FREEDOM = 0;

        /// <summary>A term is of a link. Axes 0, 1 and 2 are its velocity, and 3, 4 and 5 its angular
        /// velocity.</summary>
        public const uint TALUS_TERM_LINK = 1;

        /// <summary>A term is of a joint, and its `axis` is one of the joint's six.</summary>
        public const uint TALUS_TERM_JOINT = 2;

        /// <summary>The host moves the body on a set path.</summary>
        public const uint TALUS_MOVER_PATH = 0;

        /// <summary>The body is fixed to the link `index`.</summary>
        public const uint TALUS_MOVER_LINK = 1;

        /// <summary>The mechanism `index` moves the body by its `axes`. Set `freedom` and `offset`.</summary>
        public const uint TALUS_MOVER_AXES = 2;

        /// <summary>The mechanism `index` moves the body by `jacobian`.</summary>
        public const uint TALUS_MOVER_JACOBIAN = 3;

        /// <summary>A grain that the host moves.</summary>
        public const uint TALUS_STATE_AWAKE = 0;

        /// <summary>A grain that is fixed until something disturbs it.</summary>
        public const uint TALUS_STATE_ASLEEP = 1;

        /// <summary>A grain of a window's wall or floor, which nothing wakes.</summary>
        public const uint TALUS_STATE_RIM = 2;

        /// <summary>A grain that is the host's own, and no soil. The exchange never changes it.</summary>
        public const uint TALUS_STATE_HOST = 3;

        /// <summary>The array holds `double`.</summary>
        public const uint TALUS_F64 = 0;

        /// <summary>The array holds `float`.</summary>
        public const uint TALUS_F32 = 1;

        /// <summary>A window of grains is exported as no data, as every other reading of the field shows it.</summary>
        public const uint TALUS_WINDOW_HOLE = 0;

        /// <summary>A window is exported as the top of the soil that is left under its grains.</summary>
        public const uint TALUS_WINDOW_FLOOR = 1;

        /// <summary>The ground is exported as if it had no window. It learns of the grains' moves only as they turn
        /// back into soil.</summary>
        public const uint TALUS_WINDOW_FILLED = 2;

        /// <summary>The `layer` of a pair whose source is the terrain.</summary>
        public const int TALUS_TERRAIN = -1;

        /// <summary>The most materials in a field.</summary>
        public const uint TALUS_MAX_MATERIALS = 32;

        /// <summary>Dry sand.</summary>
        public const uint TALUS_PRESET_DRY_SAND = 0;

        /// <summary>Gravel.</summary>
        public const uint TALUS_PRESET_GRAVEL = 1;

        /// <summary>Loam.</summary>
        public const uint TALUS_PRESET_LOAM = 2;

        /// <summary>Stiff clay.</summary>
        public const uint TALUS_PRESET_STIFF_CLAY = 3;

        /// <summary>Lunar regolith. Set the field's gravity to 1.62 to go with it.</summary>
        public const uint TALUS_PRESET_LUNAR_REGOLITH = 4;

        /// <summary>Loose, fine sand.</summary>
        public const uint TALUS_PRESET_FINE_SAND = 6;

        /// <summary>A firm haul road of crushed stone.</summary>
        public const uint TALUS_PRESET_ROAD = 7;

        /// <summary>The most samples in one terrain mesh.</summary>
        public const uint TALUS_MAX_MESH_SAMPLES = 16777216;

        /// <summary>Classes of pairs that share no cell, in a seeded random order, with vector instructions.</summary>
        public const uint TALUS_ORDER_SWEEP = 0;

        /// <summary>Cells that may be unstable, and then their neighbours, in a seeded shuffle. Far slower.</summary>
        public const uint TALUS_ORDER_SHUFFLED = 1;

        /// <summary>Like `TALUS_ORDER_SWEEP`, but wide avalanches share `threads`, and a settle moves them on coarser
        /// grids first. It settles wide piles and sites far faster.</summary>
        public const uint TALUS_ORDER_MULTIGRID = 3;

        /// <summary>The default of `max_iterations`, which leaves the pace of the soil to the field.</summary>
        public const uint TALUS_AUTOMATIC_ITERATIONS = 4294967295;

        /// <summary>The widest instructions that the CPU has.</summary>
        public const uint TALUS_INSTRUCTIONS_WIDEST = 0;

        /// <summary>What every CPU of the target has.</summary>
        public const uint TALUS_INSTRUCTIONS_BASELINE = 1;

        /// <summary>256-bit vectors on x86-64.</summary>
        public const uint TALUS_INSTRUCTIONS_AVX2 = 2;

        /// <summary>512-bit vectors on x86-64.</summary>
        public const uint TALUS_INSTRUCTIONS_AVX512 = 3;

        /// <summary>Z is up, columns run along x and rows along y. Left- and right-handed hosts alike. Beware that this
        /// is not a sleep axis: as a sleep controller's `up_axis`, 0 means X. Use `TALUS_SLEEP_UP_Z` there.</summary>
        public const uint TALUS_UP_Z = 0;

        /// <summary>Y is up, columns run along x and rows along z. Left- and right-handed hosts alike.</summary>
        public const uint TALUS_UP_Y = 1;

        /// <summary>Soil lands in the step in which it falls, and nothing depends on speed.</summary>
        public const uint TALUS_MODEL_STATIC = 0;

        /// <summary>Soil flies, loads feel acceleration, and wheels that slip dig in.</summary>
        public const uint TALUS_MODEL_DYNAMIC = 1;

        /// <summary>The plates from `joint` to `base` and from `base` to `teeth`, with two triangular sides, `width`
        /// apart.</summary>
        public const uint TALUS_SHAPE_BUCKET = 0;

        /// <summary>The plates from `base` to `joint` and from `joint` to `teeth`, `width` wide.</summary>
        public const uint TALUS_SHAPE_BLADE = 1;

        /// <summary>A solid box of `half_extents`.</summary>
        public const uint TALUS_SHAPE_BOX = 2;

        /// <summary>A solid sphere of `radius`.</summary>
        public const uint TALUS_SHAPE_SPHERE = 3;

        /// <summary>A solid cylinder of `radius` and `half_length`, along the up axis.</summary>
        public const uint TALUS_SHAPE_CYLINDER = 4;

        /// <summary>Such a cylinder with a half sphere on each end.</summary>
        public const uint TALUS_SHAPE_CAPSULE = 5;

        /// <summary>Any triangles, in any winding, closed or not: `vertices`, `indices` and `scale`.</summary>
        public const uint TALUS_SHAPE_MESH = 6;

        /// <summary>Work on the site. In bank ground a lower height is a cut, whose walls may fail, and a higher one is
        /// loose soil.</summary>
        public const uint TALUS_WRITE_EDIT = 0;

        /// <summary>The site as found. In bank ground it is all bank, which stays as it is until something disturbs
        /// it.</summary>
        public const uint TALUS_WRITE_SURVEY = 1;

        /// <summary>The last grain takes the removed one's index. The indices are removed in turn, each as the pool
        /// then stands.</summary>
        public const uint TALUS_REMOVAL_SWAP_WITH_LAST = 0;

        /// <summary>Later grains move down and keep their order. The indices, all distinct, are those before the
        /// removal.</summary>
        public const uint TALUS_REMOVAL_KEEP_ORDER = 1;

        /// <summary>A grain sleeps as soon as it is out of every reach, even if it moves.</summary>
        public const uint TALUS_SLEEP_POLICY_RADIUS = 0;

        /// <summary>A grain sleeps after `quiet_steps` quiet updates in a row, out of every reach.</summary>
        public const uint TALUS_SLEEP_POLICY_QUIET = 1;

        /// <summary>An update puts no grain to sleep, and the reach grows by `extra_wake_distance`.</summary>
        public const uint TALUS_SLEEP_POLICY_WAKE_ONCE = 2;

        /// <summary>Gravity pulls along -x. Beware that a field's `TALUS_UP_Z` is also 0, so as a sleep axis it means
        /// X.</summary>
        public const uint TALUS_SLEEP_UP_X = 0;

        /// <summary>Gravity pulls along -y.</summary>
        public const uint TALUS_SLEEP_UP_Y = 1;

        /// <summary>Gravity pulls along -z. This is the sleep axis for a field whose `up` is `TALUS_UP_Z`.</summary>
        public const uint TALUS_SLEEP_UP_Z = 2;

        /// <summary>A grain array of `double`.</summary>
        public const uint TALUS_GRAIN_F64 = 0;

        /// <summary>A grain array of `float`.</summary>
        public const uint TALUS_GRAIN_F32 = 1;

        /// <summary>Everything within `radius` of the centre.</summary>
        public const uint TALUS_WAKE_SPHERE = 0;

        /// <summary>Everything within `radius` of the volume's own z axis, between `-half_length` and
        /// `half_length`.</summary>
        public const uint TALUS_WAKE_CAPSULE = 1;

        /// <summary>A box of `half_extents` round the centre.</summary>
        public const uint TALUS_WAKE_BOX = 2;

        /// <summary>The major version of this header. `talus_version` gives that of the library, which may be
        /// newer.</summary>
        public const uint TALUS_VERSION_MAJOR = 0;

        /// <summary>The minor version of this header.</summary>
        public const uint TALUS_VERSION_MINOR = 3;

        /// <summary>The patch version of this header.</summary>
        public const uint TALUS_VERSION_PATCH = 0;

        /// <summary>This header's version as one number to compare: major * 1000000 + minor * 1000 + patch. 0.1.0 does
        /// not define it.</summary>
        public const uint TALUS_VERSION_NUMBER = 3000;

        /// <summary>Success.</summary>
        public const int TALUS_OK = 0;

        /// <summary>A pointer, size, enum or number is missing, unknown, not finite or out of range. Nothing
        /// changed.</summary>
        public const int TALUS_ERROR_INVALID_ARGUMENT = 1;

        /// <summary>The system refused an allocation. The handle is still usable, and no soil or grain is
        /// lost.</summary>
        public const int TALUS_ERROR_OUT_OF_MEMORY = 2;

        /// <summary>The sleep controller is already armed.</summary>
        public const int TALUS_ERROR_ALREADY_ARMED = 3;

        /// <summary>The sleep controller is not armed.</summary>
        public const int TALUS_ERROR_NOT_ARMED = 4;

        /// <summary>The pool's grain count changed while armed, unannounced.</summary>
        public const int TALUS_ERROR_COUNT_CHANGED = 5;

        /// <summary>The sleep controller is armed on another pool.</summary>
        public const int TALUS_ERROR_WRONG_POOL = 6;

        /// <summary>A handle was called from inside one of its own callbacks.</summary>
        public const int TALUS_ERROR_BUSY = 7;

        /// <summary>A callback returned a value other than 0.</summary>
        public const int TALUS_ERROR_CALLBACK_FAILED = 8;

        /// <summary>The progress callback cancelled the call. The next one resumes the work.</summary>
        public const int TALUS_ERROR_CANCELLED = 9;

        /// <summary>A body id was never issued, or its body has been removed.</summary>
        public const int TALUS_ERROR_STALE_BODY = 10;

        /// <summary>Snapshot bytes are truncated, altered, of another kind or of a newer format.</summary>
        public const int TALUS_ERROR_BAD_SNAPSHOT = 11;

        /// <summary>A fault inside the library. The handle that met it can only be destroyed.</summary>
        public const int TALUS_ERROR_POISONED = 12;

        /// <summary>An exchange's windows need more than `max_grains`. Some did not grow, and the rest of the update
        /// was done.</summary>
        public const int TALUS_ERROR_POOL_FULL = 13;

        /// <summary>Adds a heightfield with the terrain as it is now. The first has the index 0. It has a sample at
        /// every one in `coarsening` of the field's, and from 2 to 4,096 a side. `range` may be null, and it then
        /// follows the terrain. For an engine that cannot make its heightfield again, it is the lowest and the highest
        /// height in metres.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_add_heightfield(talus_coupling* coupling, talus_field* field, uint coarsening, double* range);

        /// <summary>Brings the heightfields up to date. It calls `talus_field_take_changes`, so the host must not. If
        /// the terrain has left a fixed range, that is an error, and the update is done all the same.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_update_ground(talus_coupling* coupling, talus_field* field, talus_prop* props, UIntPtr prop_count);

        /// <summary>Lists the rectangles of the field that the last update, mark or reset found to have changed.
        /// `count` gets their number, and `rects` as many as fit in `capacity`; it may be null if that is 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_list_changes(talus_coupling* coupling, talus_rect* rects, UIntPtr capacity, UIntPtr* count);

        /// <summary>Describes a heightfield. Set `heightfield-&gt;struct_size` first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_get_heightfield(talus_coupling* coupling, uint index, talus_heightfield* heightfield);

        /// <summary>Lists the rectangles of a heightfield whose samples the last update changed. `count` gets their
        /// number, and `patches` as many as fit in `capacity`; it may be null if that is 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_list_patches(talus_coupling* coupling, uint index, talus_rect* patches, UIntPtr capacity, UIntPtr* count);

        /// <summary>Writes a rectangle of a heightfield into `heights`, row after row with no gaps, in metres with NaN
        /// for no data.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_read_patch(talus_coupling* coupling, uint index, talus_rect* patch, float* heights);

        /// <summary>Makes a coupling, with no heightfield.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_create(talus_coupling** coupling);

        /// <summary>Frees a coupling, or does nothing with null. Its field keeps its bodies, and may be freed before or
        /// after it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_destroy(talus_coupling* coupling);

        /// <summary>Moves the mounted bodies to their poses and steps the field, with the forces of the step of `dt`
        /// seconds that the host is about to take. A body that is far from where its velocity has taken it is
        /// teleported. `wrenches` gets one for each mount, about its body's origin, to apply in that step. `reactions`
        /// may be null. It gets one for each link, about its centre of mass: that of the joints, and of the constraints
        /// that are rigid and have no bounds. A host whose solver iterates can apply these too, so that it starts from
        /// its answer. `report` may be null.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_step(talus_coupling* coupling, talus_field* field, talus_machines* machines, double dt, talus_wrench* wrenches, talus_wrench* reactions, talus_report* report);

        /// <summary>Makes a body a track until the next call or reset. `velocity` is three numbers: that of its ground
        /// run, in its own axes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_set_belt(talus_coupling* coupling, talus_field* field, ulong body, double* velocity);

        /// <summary>Has the next step put a body at the pose that it is then given, and disturb nothing on the
        /// way.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_teleport(talus_coupling* coupling, talus_field* field, ulong body);

        /// <summary>Does `talus_field_mark_start`, reads the heightfields anew, and forgets what has been
        /// inferred.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_mark_start(talus_coupling* coupling, talus_field* field);

        /// <summary>Does `talus_field_reset`, stops the belts, and reads the heightfields anew.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_reset(talus_coupling* coupling, talus_field* field, ulong seed, double* repose_angle);

        /// <summary>Saves the coupling. Save its field and the engine at the same moment. `count` gets the snapshot's
        /// length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_save(talus_coupling* coupling, byte* bytes, UIntPtr capacity, UIntPtr* count);

        /// <summary>Makes a coupling that continues bit for bit as the saved one would, over the field that was saved
        /// with it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_restore(byte* bytes, UIntPtr size, talus_coupling** coupling);

        /// <summary>Refuses an engine's `gravity`, which is three numbers, unless it points down the field's up axis
        /// and is as strong as the field's. It passes 0, since such a host applies the weights itself.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_check_gravity(talus_field* field, double* gravity);

        /// <summary>Gives the upper and then the lower end of a ray through the soil's surface at `point`, as six
        /// numbers. They are NaN where there is no ground. If the engine finds a floor on it that a body there collides
        /// with, the body would be held up twice.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_coupling_floor_ray(talus_field* field, double* point, double* ends);

        /// <summary>Fills the `size` bytes of `link`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_link_init(talus_link* link, UIntPtr size);

        /// <summary>Fills the `size` bytes of `joint`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_joint_init(talus_joint* joint, UIntPtr size);

        /// <summary>Fills the `size` bytes of `constraint`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_constraint_init(talus_constraint* constraint, UIntPtr size);

        /// <summary>Fills the `size` bytes of `mount`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mount_init(talus_mount* mount, UIntPtr size);

        /// <summary>Fills the `size` bytes of `machines`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_machines_init(talus_machines* machines, UIntPtr size);

        /// <summary>Makes an exchange for `field`, with no window yet. It keeps no pointer to the field.
        /// `sleep_options` may be null for the accurate preset; their up axis is taken from the field.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_create(talus_field* field, talus_exchange_options* options, talus_sleep_options* sleep_options, talus_exchange** exchange);

        /// <summary>Frees an exchange, or does nothing with null. Its field closes the windows with no soil lost, and
        /// may be freed before or after it. It calls no callback, so release it first if the pool is to be used
        /// again.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_destroy(talus_exchange* exchange);

        /// <summary>Moves the windows to the volumes, wakes and freezes grains as `talus_sleep_update` does, and turns
        /// those that have left the windows into soil. Call it before every step of the host; `dt` is the time in
        /// seconds until the next update. After a failed callback or `TALUS_ERROR_POOL_FULL` no soil is lost, the rest
        /// of the update has been tried, and the next one tries again. A callback that calls the field or the exchange
        /// gets `TALUS_ERROR_BUSY`. If the field's windows are no longer the exchange's, as after a reset, the field
        /// keeps all its soil, and the exchange removes its grains and begins anew.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_update(talus_exchange* exchange, talus_field* field, talus_exchange_pool* pool, talus_wake_volume* volumes, UIntPtr volume_count, double dt);

        /// <summary>Turns every grain back into soil, and closes the windows. A later update opens new ones. Call it
        /// before the field's start is marked.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_release(talus_exchange* exchange, talus_field* field, talus_exchange_pool* pool);

        /// <summary>Moves an exchange, usually a restored one, to a copy of its pool: takes its id, and fixes the
        /// sleepers and the rim.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_attach(talus_exchange* exchange, talus_exchange_pool* pool);

        /// <summary>Tells a restored field that its windows are this restored exchange's, so that they close if the
        /// exchange is freed before its first update. It does nothing if they are not.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_claim(talus_exchange* exchange, talus_field* field);

        /// <summary>Lists a `TALUS_STATE_` value for each grain of the pool. `count` gets their number, and `states` as
        /// many as fit in `capacity`; it may be null if that is 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_list_states(talus_exchange* exchange, byte* states, UIntPtr capacity, UIntPtr* count);

        /// <summary>Gives the counts and masses, at a cost that follows the grains. Set `stats-&gt;struct_size`
        /// first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_get_stats(talus_exchange* exchange, talus_exchange_stats* stats);

        /// <summary>Gives the figures of its sleep controller, which leave out the rim. Set `stats-&gt;struct_size`
        /// first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_get_sleep_stats(talus_exchange* exchange, talus_sleep_stats* stats);

        /// <summary>Gives its options, with the values that were chosen for those left at 0. Set
        /// `options-&gt;struct_size` first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_get_options(talus_exchange* exchange, talus_exchange_options* options);

        /// <summary>Gives the options of its sleep controller. Set `options-&gt;struct_size` first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_get_sleep_options(talus_exchange* exchange, talus_sleep_options* options);

        /// <summary>Saves the exchange with its sleep controller. Save the field and the pool at the same moment.
        /// `count` gets the snapshot's length, and `bytes` as much as fits in `capacity`; it may be null if that is
        /// 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_save(talus_exchange* exchange, byte* bytes, UIntPtr capacity, UIntPtr* count);

        /// <summary>Makes an exchange that continues exactly as the saved one would, over the field that was saved with
        /// it. Follow it with `talus_exchange_attach`, unless the restored pool has the same id and its grains are
        /// fixed as they were.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_restore(byte* bytes, UIntPtr size, talus_exchange** exchange);

        /// <summary>Fills `options` with the defaults. `size` is the caller's `sizeof *options`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_options_init(talus_exchange_options* options, UIntPtr size);

        /// <summary>Fills `pool` with an empty pool that has no callbacks. `size` is the caller's `sizeof
        /// *pool`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_exchange_pool_init(talus_exchange_pool* pool, UIntPtr size);

        /// <summary>Fills the `size` bytes of `batch`, which is its `sizeof`, with an empty batch.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_batch_init(talus_batch* batch, UIntPtr size);

        /// <summary>Does what `talus_field_set_bodies` does, with a row for each body of the batch, and then steps
        /// every field. `reports` may be null, or has one for each field, with the `struct_size` of the first
        /// set.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_batch_step(talus_batch* batch, talus_pose* poses, talus_velocity* velocities, talus_dynamics* dynamics, double dt, talus_report* reports);

        /// <summary>Does what `talus_field_read_bodies` does, with a row for each body of the batch. Unless `patch` is
        /// null, `heights` gets what `talus_field_height_patch` gives at each body's pose, one patch after
        /// another.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_batch_read(talus_batch* batch, talus_forces* forces, talus_load* loads, talus_patch* patch, double* heights);

        /// <summary>Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_body_options_init(talus_body_options* options, UIntPtr size);

        /// <summary>Adds a body made of `shape_count` shapes, with one load. `options` may be null for the defaults.
        /// Until the next step the body is at the last pose that it was given, and catches soil but moves none. It may
        /// be 100 m and 4,096 cells long, and a field may have 4,096. To use one mesh many times, see
        /// `talus_prepared_shape_create`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_add_body(talus_field* field, talus_shape* shapes, UIntPtr shape_count, talus_pose* pose, talus_body_options* options, ulong* body);

        /// <summary>Removes a body. Its load falls where it is.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_remove_body(talus_field* field, ulong body);

        /// <summary>Lists the bodies. `count` gets their number, and `bodies` as many as `capacity` allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_list_bodies(talus_field* field, ulong* bodies, UIntPtr capacity, UIntPtr* count);

        /// <summary>Gives where the last step left a body, with a rotation of unit length. One that has not been
        /// stepped since it was added, or since a reset, is at the last pose that it was given.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_body_pose(talus_field* field, ulong body, talus_pose* pose);

        /// <summary>Has the next step sweep a body to `pose`, in sub-steps of at most a cell. More than 4,096 of them
        /// are refused.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_pose(talus_field* field, ulong body, talus_pose* pose);

        /// <summary>Has the next step put a body and its load at `pose`, and disturb nothing on the way. That ends the
        /// body's contact with the soil, in `talus_field_settle` as in a step.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_teleport(talus_field* field, ulong body, talus_pose* pose);

        /// <summary>Gives a body's options.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_body_options(talus_field* field, ulong body, talus_body_options* options);

        /// <summary>Changes a body's options. One that stops carrying drops its load.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_body_options(talus_field* field, ulong body, talus_body_options* options);

        /// <summary>Gives the soil on a body, as of the last step.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_load(talus_field* field, ulong body, talus_load* load);

        /// <summary>Lists every layer of a body, loaded or not. To draw the load, see `talus_field_get_load_mesh`.
        /// `count` gets their number, and `columns` as many as `capacity` allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_body_columns(talus_field* field, ulong body, talus_body_column* columns, UIntPtr capacity, UIntPtr* count);

        /// <summary>Lists a body's triangles in the world, as 9 doubles each, after a mesh has been thinned to what the
        /// grid can show. `count` gets the number of triangles, and `corners` as many triangles as `capacity`
        /// allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_body_triangles(talus_field* field, ulong body, double* corners, UIntPtr capacity, UIntPtr* count);

        /// <summary>Fills the `size` bytes of `drive`, which is its `sizeof`, with the defaults, which hold the body
        /// still.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_drive_init(talus_drive* drive, UIntPtr size);

        /// <summary>Takes `steps` of `dt` in every field, with no engine: each body of the batch moves under its row of
        /// `drives` and the soil. Its forces must be on, and its dynamics are replaced. `poses` and `velocities` are
        /// the bodies' state, which is read and advanced: where the next step takes each, and how. A body that comes to
        /// move too far in one step ends its own field's steps, and is named.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_batch_drive(talus_batch* batch, talus_drive* drives, talus_pose* poses, talus_velocity* velocities, double dt, uint steps);

        /// <summary>Fills the `size` bytes of `episode`, which is its `sizeof`, with a seed of 0 and nothing else
        /// new.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_episode_init(talus_episode* episode, UIntPtr size);

        /// <summary>Like `talus_field_reset`, with new terrain or materials, which later resets then return
        /// to.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_reset_to(talus_field* field, talus_episode* episode);

        /// <summary>Does what `talus_field_reset_to` does, in each field whose byte of `mask` is not 0, or in all if
        /// that is null. `episodes` has one for each field. `poses` may be null, or has a row for each body of the
        /// batch, where it starts. Of the other fields' episodes and poses, only `struct_size` matters.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_batch_reset(talus_batch* batch, byte* mask, talus_episode* episodes, talus_pose* poses);

        /// <summary>Fills the `size` bytes of `format`, which is its `sizeof`, for metres on the field's own
        /// grid.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_format_init(talus_format* format, UIntPtr size);

        /// <summary>Gives the rectangles whose terrain has changed since the last call, or since the field was made,
        /// and forgets them. If there are more than `capacity`, which is at least 1, some are joined, so that no change
        /// is lost.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_take_changes(talus_field* field, talus_rect* rects, UIntPtr capacity, UIntPtr* count);

        /// <summary>Writes what `count` rectangles of the field cover into `samples`, which is the host's whole grid.
        /// `written` may be null, or gets for each the rectangle of the host's grid that was written; it may be `rects`
        /// itself. `report` may be null.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_export(talus_field* field, talus_rect* rects, UIntPtr count, talus_format* format, talus_buffer* samples, talus_rect* written, talus_export_report* report);

        /// <summary>Gives as `patch` the rectangle of the host's grid that a change to `rect` of the field's affects.
        /// It may be `rect` itself.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_export_rect(talus_field* field, talus_rect* rect, talus_format* format, talus_rect* patch);

        /// <summary>Writes `patch`, a rectangle of the host's grid, into `samples`, which is just its size.
        /// `talus_field_export_rect` gives the patch for a change. It may reach past the grid's far edges, as a padded
        /// heightfield does, and has no data there. `report` may be null.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_export_patch(talus_field* field, talus_rect* patch, talus_format* format, talus_buffer* samples, talus_export_report* report);

        /// <summary>Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_force_options_init(talus_force_options* options, UIntPtr size);

        /// <summary>Has each step work out the soil's force on a body. A body starts with every part off, which costs
        /// nothing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_force_options(talus_field* field, ulong body, talus_force_options* options);

        /// <summary>Gives which forces a body feels.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_force_options(talus_field* field, ulong body, talus_force_options* options);

        /// <summary>Gives the velocity with which a body reaches its pose in the next step, and in that step only.
        /// Without it the step takes the change of pose over its time step. A rim or a belt that slips digs, and a belt
        /// conveys. In the dynamic model the velocity also sways the load and throws what spills.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_velocity(talus_field* field, ulong body, talus_velocity* velocity);

        /// <summary>Fills the `size` bytes of `dynamics`, which is its `sizeof`, with the defaults, which are all
        /// 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_dynamics_init(talus_dynamics* dynamics, UIntPtr size);

        /// <summary>Tells how a body responds, in place of its force options' `mass` and `inertia`. The body must have
        /// its forces on. It holds until the next call, a reset, or the force options' return to those of a new body.
        /// `dynamics` may be null, which goes back to `mass` and `inertia`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_dynamics(talus_field* field, ulong body, talus_dynamics* dynamics);

        /// <summary>Gives the soil's force on a body, as of the last step, to apply until the next. With a `mass` or
        /// dynamics it is solved one step ahead, for the move that the host is about to make. With neither it is that
        /// of the move just made.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_forces(talus_field* field, ulong body, talus_forces* forces);

        /// <summary>Makes a field from `heights`, in metres with NaN for no data, or flat at `base_height` if that is
        /// null. Flat ground takes no memory for its samples, and neither do `heights` whose strides are both
        /// 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_create(talus_field_options* options, talus_array* heights, talus_field** field);

        /// <summary>Makes an independent field that continues bit for bit as this one would, with the same body ids.
        /// Unlike a restored one, it has the same `instructions`, and the same changes waiting for
        /// `talus_field_take_changes`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_clone(talus_field* field, talus_field** clone);

        /// <summary>Frees a field. Null is accepted.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_destroy(talus_field* field);

        /// <summary>Makes the terrain as it is now, with its materials and bedrock, and the bodies' loads, what
        /// `talus_field_reset` returns to.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_mark_start(talus_field* field);

        /// <summary>Turns every window of grains back into terrain with no exchange, and with exactly the soil that the
        /// field lent. It is for a clone or a snapshot that was taken while windows were open, and goes on without
        /// their exchange. The ground comes back as `TALUS_WINDOW_FILLED` shows it. Their exchange, if there is one,
        /// removes its grains in its next call.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_close_windows(talus_field* field);

        /// <summary>Starts a new episode, at a cost that follows the area touched. The terrain and the loads return to
        /// what they were when the field was made or last marked. The host's layers, and held and exported soil are
        /// gone. Bodies stay, as if each had just been added at the last pose that it was given: they keep their
        /// options, and lose their dynamics. `repose_angle` may be null; if not, it replaces that of the first
        /// material.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_reset(talus_field* field, ulong seed, double* repose_angle);

        /// <summary>Saves the whole field. `size` gets the number of bytes, and `bytes` as many as `capacity` allows,
        /// so call it with a capacity of 0 to learn the size.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_save(talus_field* field, byte* bytes, UIntPtr capacity, UIntPtr* size);

        /// <summary>Makes a field that continues bit for bit as the saved one would, with the same body ids.
        /// `instructions` is a `TALUS_INSTRUCTIONS_`. Export the whole grid afterwards, since the host's copy may be of
        /// a later time.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_restore(byte* bytes, UIntPtr size, uint instructions, talus_field** field);

        /// <summary>Replaces the host's layers in one column, and the soil on them. There may be 256, lowest first.
        /// They are refused if they overlap soil or one another.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_layers(talus_field* field, uint x, uint y, talus_layer* layers, UIntPtr count);

        /// <summary>Lists one column's layers, lowest first: the host's, and those of the bodies that touch soil.
        /// `count` gets their number, and `layers` as many as `capacity` allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_layers(talus_field* field, uint x, uint y, talus_layer* layers, UIntPtr capacity, UIntPtr* count);

        /// <summary>The rule's check, which changes nothing. `status` gets 0 for a stable pair, and otherwise two
        /// digits. The first is 4, 1 or 3 for a neighbour with no, one or more layers. The second is where soil would
        /// land: 0 on the terrain, 3 or 4 on the lowest layer with or without soil on it, and 1 or 2 likewise on a
        /// higher one.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_check_pair(talus_field* field, talus_pair* pair, uint* status);

        /// <summary>The rule's move: relaxes one pair once. `status` gets what the check found before it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_move_pair(talus_field* field, talus_pair* pair, uint* status);

        /// <summary>Fills the `size` bytes of `material`, which is its `sizeof`, with a `TALUS_PRESET_`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_material_init(talus_material* material, UIntPtr size, uint preset);

        /// <summary>Fills the `size` bytes of `material`, which is its `sizeof`, with a soil of this bank density in
        /// kg/m^3, friction angle in radians and cohesion in Pa. Its other values are estimated, for a field with this
        /// `gravity` in m/s^2.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_material_derive(talus_material* material, UIntPtr size, double density, double friction_angle, double cohesion, double gravity);

        /// <summary>Like `talus_material_derive`, for a soil whose `packing` is known: 0 if it has been poured loose, 1
        /// if it has been compacted, and 0.5 for what that function takes it to be.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_material_from_packing(talus_material* material, UIntPtr size, double density, double friction_angle, double cohesion, double gravity, double packing);

        /// <summary>Like `talus_material_derive`, for a soil that bears as a plate has found it to. It takes from 1 to
        /// 100,000 `readings`. One sets how much the soil bears. Several depths also set how that grows with depth, and
        /// several plates how it changes with width.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_material_from_plate(talus_material* material, UIntPtr size, double density, double friction_angle, double cohesion, talus_plate_reading* readings, UIntPtr count);

        /// <summary>Gives one of a field's materials. A field that was given none has one, made from its repose
        /// angle.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_material(talus_field* field, uint index, talus_material* material);

        /// <summary>Lists the kilograms of each material in the ground of `rect`, or of the grid if that is null: its
        /// terrain, what has been packed into that, and the cover on buried bodies. Where there is no bedrock the
        /// lowest stratum has no bottom. It then counts from height 0, and is negative if its top is lower. `count`
        /// gets the number of materials, and `kilograms` as many as `capacity` allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_composition(talus_field* field, talus_rect* rect, double* kilograms, UIntPtr capacity, UIntPtr* count);

        /// <summary>Like `talus_field_get_composition`, for a body's load.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_load_composition(talus_field* field, ulong body, double* kilograms, UIntPtr capacity, UIntPtr* count);

        /// <summary>Lists each material's part of the `mass` in `talus_totals`, wherever it is. Only the host's writes
        /// and pours change one, and an exchange until its windows are closed. `count` gets the number of materials,
        /// and `masses` as many as `capacity` allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_masses(talus_field* field, long* masses, UIntPtr capacity, UIntPtr* count);

        /// <summary>Fills the `size` bytes of `mechanism`, which is its `sizeof`, with the defaults, which are all
        /// 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mechanism_init(talus_mechanism* mechanism, UIntPtr size);

        /// <summary>Works out the velocity and the dynamics of `count` links. `freedoms` has the last degree of freedom
        /// that moves each, and `offsets` three numbers for each: from its tree's reference point to its origin, in
        /// world axes. `dynamics` must have the `struct_size` of its first row set. A bad row is named, and then no row
        /// is written. A field solves such bodies apart, so where two of them can touch the soil at once, use a
        /// coupling instead.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mechanism_solve(talus_mechanism* mechanism, uint* freedoms, double* offsets, UIntPtr count, talus_velocity* velocities, talus_dynamics* dynamics);

        /// <summary>Gives the soil on a body as a closed, smooth mesh of about its volume, which lies against the
        /// body's triangles. With no load it is empty. A triangle is 3 indices into `vertices`, and for its corners a,
        /// b and c the cross product of b - a and c - a points out of the soil. Each count gets the full number, and
        /// each array as many vertices or triangles as its capacity allows. Every call makes the mesh afresh, so keep
        /// the arrays, and ask again only if they were too short.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_load_mesh(talus_field* field, ulong body, talus_vertex* vertices, UIntPtr vertex_capacity, UIntPtr* vertex_count, uint* triangles, UIntPtr triangle_capacity, UIntPtr* triangle_count);

        /// <summary>Gives the terrain in `rect`, or all of it if that is null, in the form of
        /// `talus_field_get_load_mesh`. Each sample has a vertex, x fastest, and each square between them two
        /// triangles. No triangle uses a sample with no data, whose vertex is level with the lowest of the others. A
        /// vertex is disturbed if its height, or in bank ground the top of its bank, is not what `talus_field_reset`
        /// would return it to, or if it lies between two such.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_terrain_mesh(talus_field* field, talus_rect* rect, talus_vertex* vertices, UIntPtr vertex_capacity, UIntPtr* vertex_count, uint* triangles, UIntPtr triangle_capacity, UIntPtr* triangle_count);

        /// <summary>Gives a number that changes when the mesh of the terrain in `rect` does, and costs far less. It may
        /// also change with the ground near that.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_terrain_checksum(talus_field* field, talus_rect* rect, ulong* checksum);

        /// <summary>Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_options_init(talus_field_options* options, UIntPtr size);

        /// <summary>Gives a field's options, with the `instructions` that it really uses. `materials` is null: read
        /// each with `talus_field_get_material`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_options(talus_field* field, talus_field_options* options);

        /// <summary>Like `talus_field_pour`, with a `velocity` of up to 1,000 m/s, which is x, y, z. The static model's
        /// soil drops straight down.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_pour_moving(talus_field* field, double* point, double* velocity, double volume, uint material, long* steps);

        /// <summary>Lists the soil in flight, oldest first. `count` gets the number of parcels, which is at most the
        /// options' `max_parcels`, and `parcels` as many as `capacity` allows. The static model has none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_parcels(talus_field* field, talus_parcel* parcels, UIntPtr capacity, UIntPtr* count);

        /// <summary>Does the work that `talus_field_add_body` does on its shapes, once. The result suits every field
        /// with the `cell_size`, `height_step` and `up` of `field`, which is not changed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_prepared_shape_create(talus_field* field, talus_shape* shapes, UIntPtr shape_count, talus_prepared_shape** prepared);

        /// <summary>Frees a prepared shape. Bodies that were made from it are not affected. Null is accepted.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_prepared_shape_destroy(talus_prepared_shape* prepared);

        /// <summary>Like `talus_field_add_body`, with the same results, but the body shares the triangles of
        /// `prepared`. It is refused if that was prepared for another `cell_size`, `height_step` or `up`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_add_prepared_body(talus_field* field, talus_prepared_shape* prepared, talus_pose* pose, talus_body_options* options, ulong* body);

        /// <summary>Gives the terrain over or under `count` points, 3 doubles each, bilinear between samples, or if
        /// `with_loads` is 1 the highest soil of any kind. `heights` gets one double for each, and `normals`, unless it
        /// is null, 3. Both are NaN off the grid and next to no-data.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_sample(talus_field* field, double* points, UIntPtr count, uint with_loads, double* heights, double* normals);

        /// <summary>Gives the heights on a level grid that is centred on a robot and turns with its heading, above the
        /// robot's own. `heights` gets `columns` along the robot's x by `rows` across it, `spacing` metres apart, x
        /// fastest.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_height_patch(talus_field* field, talus_pose* robot, uint columns, uint rows, double spacing, uint with_loads, double* heights);

        /// <summary>Finds where each of `count` rays first meets the terrain, or if `with_loads` is 1 any soil. Bodies
        /// themselves stop no ray, and no-data is a hole. A load is met as the square columns that it is made
        /// of.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_cast_rays(talus_field* field, talus_ray* rays, UIntPtr count, uint with_loads, talus_hit* hits);

        /// <summary>Does what `talus_field_set_pose`, `talus_field_set_velocity` and `talus_field_set_dynamics` do, for
        /// `count` bodies. Each of the last three arrays may be null, which leaves that part as it is. A bad row is
        /// named, and then no row is set.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_bodies(talus_field* field, ulong* bodies, UIntPtr count, talus_pose* poses, talus_velocity* velocities, talus_dynamics* dynamics);

        /// <summary>Does what `talus_field_get_forces` and `talus_field_get_load` do, for `count` bodies. `forces` and
        /// `loads` may each be null, or have the `struct_size` of the first row set. A bad row is named, and then no
        /// row is written.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_read_bodies(talus_field* field, ulong* bodies, UIntPtr count, talus_forces* forces, talus_load* loads);

        /// <summary>Fills the `size` bytes of `shape`, which is its `sizeof`, with no offset and a scale of
        /// 1.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_shape_init(talus_shape* shape, UIntPtr size);

        /// <summary>Moves the bodies to their poses and relaxes the soil. `dt` is the time step in seconds, and may be
        /// 0 unless `iterations_per_second` is set or the model is dynamic. With 0, a body that has moved gets the
        /// force of a slow move. `report` may be null.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_step(talus_field* field, double dt, talus_report* report);

        /// <summary>Moves the bodies to their poses and relaxes the soil until it is at rest, which it always comes to.
        /// Soil in flight lands first, and what the bodies spill lands at once. `progress` and `report` may be null.
        /// After `TALUS_ERROR_CANCELLED`, the next call carries on to the same bits as an unbroken one.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_settle(talus_field* field, talus_progress progress, void* context, talus_report* report);

        /// <summary>Like `talus_field_settle`, with a callback that is also told the share done. `watcher` and `report`
        /// may be null.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_settle_watched(talus_field* field, talus_settle_watcher watcher, void* context, talus_report* report);

        /// <summary>Changes the option `threads`, which snapshots leave out: a restored field has 1.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_set_threads(talus_field* field, uint threads);

        /// <summary>Sets the poses in `moves`, and then steps `count` different fields on `threads` threads, or one for
        /// each core if that is 0. The results are those of one thread. `reports` may be null, or has one for each
        /// field, with the `struct_size` of the first set.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_step_batch(talus_field** fields, UIntPtr count, talus_move* moves, UIntPtr move_count, double dt, uint threads, talus_report* reports);

        /// <summary>Copies the terrain in `rect`, or all of it if that is null, to `heights`, which starts at the
        /// rectangle's corner. They are metres, with NaN for no data, and take in the cover on buried bodies.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_read_heights(talus_field* field, talus_rect* rect, talus_buffer* heights);

        /// <summary>Like `talus_field_read_heights`, for the metres of loose soil that bodies have pressed into each
        /// column, beyond its height. It is 0 where there is no data.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_read_compaction(talus_field* field, talus_rect* rect, talus_buffer* compaction);

        /// <summary>Sets the terrain in `rect`, or all of it if that is null. `write` is a `TALUS_WRITE_`. Soil written
        /// over a body buries it, soil written into one is displaced, and soil written into one of the host's layers is
        /// refused. On the whole grid, `heights` whose strides are both 0 cost only what is not flat.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_write_heights(talus_field* field, talus_rect* rect, talus_array* heights, uint write);

        /// <summary>Copies the materials in `rect`, or in the whole grid if that is null. `bank` and `surface` each get
        /// one index for each column, x fastest, and either may be null. The surface's is that of the loose soil, or
        /// the bank's where that lies bare.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_read_materials(talus_field* field, talus_rect* rect, byte* bank, byte* surface);

        /// <summary>Gives each column of `rect`, or of the grid if that is null, a material by its index in the
        /// options: the bank's in bank ground, and the loose soil's otherwise. `materials` holds one for each, x
        /// fastest.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_write_materials(talus_field* field, talus_rect* rect, byte* materials);

        /// <summary>Like `talus_field_write_materials` with one material. On the whole grid it costs only what is not
        /// flat.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_fill_materials(talus_field* field, talus_rect* rect, uint material);

        /// <summary>Makes the bank in `rect`, or everywhere if that is null, one material under the heights `tops`. NaN
        /// leaves a column as it is. In loose ground it is the loose soil. Write the heights first, and then the strata
        /// from the top one down: a column takes 32. On the whole grid, `tops` whose strides are both 0 cost only what
        /// is not flat.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_write_stratum(talus_field* field, talus_rect* rect, uint material, talus_array* tops);

        /// <summary>Sets the height under which nothing avalanches or is dug, in `rect` or everywhere if that is null.
        /// NaN means no bedrock, and a height above the terrain makes the column bare rock as it stands. On the whole
        /// grid, `heights` whose strides are both 0 cost only what is not flat.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_write_bedrock(talus_field* field, talus_rect* rect, talus_array* heights);

        /// <summary>Has the bank in `rect`, or everywhere if that is null, checked as if it had just been cut, so that
        /// surveyed walls that are too tall fail. It costs only what is not flat.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_disturb(talus_field* field, talus_rect* rect);

        /// <summary>Drops `volume` m^3 of a loose material at `point`, which is x, y, z. It lands on the first surface
        /// under the point, or on the terrain if that is higher, and passes through no solid. `steps` may be null, or
        /// gets the whole height steps that fell; what is less than one waits for the next pour. In the dynamic model
        /// it falls as one parcel, in the steps that follow.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_pour(talus_field* field, double* point, double volume, uint material, long* steps);

        /// <summary>Counts all soil afresh, from the heights and loads themselves. The cost follows the tiles
        /// touched.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_totals(talus_field* field, talus_totals* totals);

        /// <summary>Tells what one column of terrain is made of.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_strata(talus_field* field, uint x, uint y, talus_strata* strata);

        /// <summary>With 1, starts the clocks of `talus_field_get_phase_times` from 0. With 0, stops them. They cost
        /// about a microsecond a step, and change no result. A clone or a snapshot has none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_time_phases(talus_field* field, uint on);

        /// <summary>Where the time of the steps and settles has gone since the clocks were started. Without them it is
        /// all 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_field_get_phase_times(talus_field* field, talus_phase_times* times);

        /// <summary>Plays `frames` frames of `steps` steps in each coupling. With 0 steps it only reads. Each array may
        /// be null, or has a row for each frame of the first coupling, then for each of the second, and so on.
        /// `controls` go into `ctrl` before a frame. After it, `states` get `mjSTATE_FULLPHYSICS` and `sensors` get
        /// `sensordata`. If one coupling fails, the others still play.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_batch_step(talus_mujoco_batch* batch, UIntPtr frames, uint steps, double* controls, double* states, double* sensors);

        /// <summary>Returns the soil and MuJoCo's state to the start, and does `talus_mujoco_forward`, in each coupling
        /// whose item of `mask` is not 0. Each array has an item or a row for every coupling, and may be null: for all
        /// of them, for their own seeds, and for the states of the start. `states` are `mjSTATE_FULLPHYSICS`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_batch_reset(talus_mujoco_batch* batch, byte* mask, ulong* seeds, double* states);

        /// <summary>Makes a coupling with no bodies. `model` is an `mjModel`, and `data` its `mjData`. Both have to
        /// outlive the calls on it. `symbols` describe the host's build of MuJoCo, and are not kept.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_create(talus_mujoco_symbol* symbols, UIntPtr symbol_count, void* model, void* data, talus_mujoco** coupling);

        /// <summary>Frees a coupling, or does nothing with null. Its field keeps its bodies.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_destroy(talus_mujoco* coupling);

        /// <summary>Has `count` heightfield `geoms` follow the terrain, or all that overlap the field if that is null.
        /// One that collides is brought up to date in each step, through `talus_field_take_changes`. Any other is only
        /// written now.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_follow(talus_mujoco* coupling, talus_field* field, int* geoms, UIntPtr count);

        /// <summary>Lists the geoms that follow the terrain. `count` gets their number, and `geoms` as many as
        /// `capacity` allows.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_list_heightfields(talus_mujoco* coupling, int* geoms, UIntPtr capacity, UIntPtr* count);

        /// <summary>Likewise lists the bodies that can move and have geoms, which are the usual ones to
        /// attach.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_list_movable(talus_mujoco* coupling, int* bodies, UIntPtr capacity, UIntPtr* count);

        /// <summary>Puts `bodies` in the field, with the friction of their geoms. A floor that would hold one of them
        /// up as well as the soil does is refused, unless `replace_floor` is 1. Its contact is then taken off in the
        /// model.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_attach(talus_mujoco* coupling, talus_field* field, talus_mujoco_body* bodies, UIntPtr count, uint replace_floor);

        /// <summary>Takes a body out of the field. Its load falls.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_detach(talus_mujoco* coupling, talus_field* field, int body);

        /// <summary>Gives the field's body for an attached one.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_get_body(talus_mujoco* coupling, int body, ulong* id);

        /// <summary>Gives a line of text for each thing that will run, but likely not as the host means it to. `length`
        /// gets their bytes, and `text` as many as `capacity` allows, with no 0 at the end.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_get_warnings(talus_mujoco* coupling, talus_field* field, byte* text, UIntPtr capacity, UIntPtr* length);

        /// <summary>Does `count` times what `mj_step` does, with the soil. If MuJoCo's time has gone back to 0, to that
        /// of the start or to that of a keyframe, it first resets the soil. It refuses any other rewind. An error in
        /// MuJoCo gives `TALUS_ERROR_CALLBACK_FAILED`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_step(talus_mujoco* coupling, talus_field* field, uint count);

        /// <summary>Does what `mj_step1` does, with the soil.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_step1(talus_mujoco* coupling, talus_field* field);

        /// <summary>Steps the field, and does what `mj_step2` does.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_step2(talus_mujoco* coupling, talus_field* field);

        /// <summary>Does what `mj_forward` does, with the soil's surface and the wrenches of the last step.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_forward(talus_mujoco* coupling, talus_field* field);

        /// <summary>Gives the soil's wrench in the last step on each of the model's bodies, of which there are
        /// `count`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_get_wrenches(talus_mujoco* coupling, talus_field* field, talus_wrench* wrenches, UIntPtr count);

        /// <summary>Makes a body a track, through resets too. `velocity` is three numbers: that of its ground run, in
        /// its own axes.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_set_belt(talus_mujoco* coupling, talus_field* field, int body, double* velocity);

        /// <summary>Has the next step put a body where MuJoCo has it, and disturb nothing on the way.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_teleport(talus_mujoco* coupling, talus_field* field, int body);

        /// <summary>Makes the soil and MuJoCo's state as they are now the start.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_mark_start(talus_mujoco* coupling, talus_field* field);

        /// <summary>Does `talus_field_reset`. If `with_engine` is 1, MuJoCo's state returns to the start too.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_reset(talus_mujoco* coupling, talus_field* field, ulong seed, double* repose_angle, uint with_engine);

        /// <summary>Saves the coupling and MuJoCo's state. Clone or save its field at the same moment. `count` gets the
        /// snapshot's length, and `bytes` as much as fits in `capacity`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_save(talus_mujoco* coupling, byte* bytes, UIntPtr capacity, UIntPtr* count);

        /// <summary>Returns a coupling of the same model, and MuJoCo's state, to a saved moment. `field` becomes a copy
        /// of `saved_field`, at the cost of what differs if one was cloned from the other. That may be null if `field`
        /// is already of that moment.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_mujoco_restore(talus_mujoco* coupling, talus_field* field, talus_field* saved_field, byte* bytes, UIntPtr size);

        /// <summary>Makes a controller that is not armed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_create(talus_sleep_options* options, talus_sleep** sleep);

        /// <summary>Frees a controller, or does nothing with null. It calls no callback, so an armed one's sleepers
        /// stay fixed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_destroy(talus_sleep* sleep);

        /// <summary>Attaches to a settled pool, freezes the grains that are quiet now, and zeroes the statistics. If
        /// `set_fixed` fails the controller is armed all the same, so that `talus_sleep_release` can free what did
        /// freeze.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_arm(talus_sleep* sleep, talus_pool* pool);

        /// <summary>Wakes what the volumes (up to 65,536) and the awake grains disturb, then puts grains to sleep by
        /// the policy. Call it before every step of the host. It reads the awake grains once, and toggles at most once
        /// each way. `dt` is the time in seconds until the next update, over which volumes and fast grains are swept;
        /// with 0 nothing is. Grains in a failed toggle count as asleep, and the next update wakes them.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_update(talus_sleep* sleep, talus_pool* pool, talus_wake_volume* volumes, UIntPtr volume_count, double dt);

        /// <summary>Wakes every sleeper and detaches. It does nothing when not armed, and stays armed if `set_fixed`
        /// fails.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_release(talus_sleep* sleep, talus_pool* pool);

        /// <summary>Forgets the pool without any callback, so the sleepers stay fixed. List them first with
        /// `talus_sleep_list_sleeping`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_detach(talus_sleep* sleep);

        /// <summary>Moves an armed controller, usually a restored one, to a copy of its pool: takes its id and freezes
        /// the sleepers.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_attach(talus_sleep* sleep, talus_pool* pool);

        /// <summary>Announces that the host has appended `count` grains, which `pool` includes. They start awake,
        /// unless they are fixed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_grains_added(talus_sleep* sleep, talus_pool* pool, UIntPtr count);

        /// <summary>Announces that the host has removed grains, in the way that the `TALUS_REMOVAL_` value says. The
        /// next update wakes the sleepers that leant on them, and later ones what leant on those as they give
        /// way.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_grains_removed(talus_sleep* sleep, uint* indices, UIntPtr count, uint removal);

        /// <summary>Lists the fixed grains that are only asleep, ascending. A true checkpoint saves these as dynamic.
        /// `count` gets their number, and `indices` as many as fit in `capacity`; it may be null if that is
        /// 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_list_sleeping(talus_sleep* sleep, uint* indices, UIntPtr capacity, UIntPtr* count);

        /// <summary>Gives the sleeping count, the wake transitions and the other figures. Set `stats-&gt;struct_size`
        /// first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_get_stats(talus_sleep* sleep, talus_sleep_stats* stats);

        /// <summary>Gives the options that the controller was made with. Set `options-&gt;struct_size` first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_get_options(talus_sleep* sleep, talus_sleep_options* options);

        /// <summary>Saves the controller, armed or not; the host saves its own pool. `count` gets the snapshot's
        /// length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_save(talus_sleep* sleep, byte* bytes, UIntPtr capacity, UIntPtr* count);

        /// <summary>Makes a controller that continues exactly as the saved one would. Follow it with
        /// `talus_sleep_attach`, unless the restored pool has the same id and its sleepers are still fixed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_restore(byte* bytes, UIntPtr size, talus_sleep** sleep);

        /// <summary>Fills `options` with the defaults. `size` is the caller's `sizeof *options`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_options_init(talus_sleep_options* options, UIntPtr size);

        /// <summary>Fills `options` with the preset for digging and avalanches: a leaning wedge, every guard, and
        /// batches. It needs radii.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_options_init_accurate(talus_sleep_options* options, UIntPtr size);

        /// <summary>Fills `options` as RaiSim's controller behaves: a reach is the bare volume with its halo. Frozen
        /// grains then roof in a buried object, and push on it too hard.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_sleep_options_init_specified(talus_sleep_options* options, UIntPtr size);

        /// <summary>Fills `pool` with an empty pool that has no callbacks or arrays. `size` is the caller's `sizeof
        /// *pool`.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_pool_init(talus_pool* pool, UIntPtr size);

        /// <summary>The message of this thread's last failed call, or "" if none has failed. Never null. The next
        /// failed call on this thread overwrites it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* talus_last_error();

        /// <summary>The library's version, as "major.minor.patch".</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* talus_version();

        /// <summary>Makes `count` threads, the caller's among them, or one for each core if that is 0.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_threads_create(uint count, talus_threads** threads);

        /// <summary>Ends the threads. Null is accepted.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int talus_threads_destroy(talus_threads* threads);
    }
}
