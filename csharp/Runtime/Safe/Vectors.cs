// The structs' vectors, for code that is not unsafe. Generated from include/talus.h by bindings/generate.py.
using Talus.Safe;

namespace Talus
{
    public unsafe partial struct talus_prop
    {
        /// <summary>Its lowest corner in the world.</summary>
        public Vector Min
        {
            get { fixed (double* first = min) return *(Vector*)first; }
            set { fixed (double* first = min) *(Vector*)first = value; }
        }

        /// <summary>Its highest.</summary>
        public Vector Max
        {
            get { fixed (double* first = max) return *(Vector*)first; }
            set { fixed (double* first = max) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_wrench
    {
        /// <summary>In N.</summary>
        public Vector Force
        {
            get { fixed (double* first = force) return *(Vector*)first; }
            set { fixed (double* first = force) *(Vector*)first = value; }
        }

        /// <summary>In N m, about the body's origin.</summary>
        public Vector Torque
        {
            get { fixed (double* first = torque) return *(Vector*)first; }
            set { fixed (double* first = torque) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_link
    {
        /// <summary>Of its centre of mass.</summary>
        public Vector Position
        {
            get { fixed (double* first = position) return *(Vector*)first; }
            set { fixed (double* first = position) *(Vector*)first = value; }
        }

        /// <summary>There, in m/s.</summary>
        public Vector Velocity
        {
            get { fixed (double* first = velocity) return *(Vector*)first; }
            set { fixed (double* first = velocity) *(Vector*)first = value; }
        }

        /// <summary>In rad/s.</summary>
        public Vector AngularVelocity
        {
            get { fixed (double* first = angular_velocity) return *(Vector*)first; }
            set { fixed (double* first = angular_velocity) *(Vector*)first = value; }
        }

        /// <summary>One over its mass, along each axis. 0 locks that axis, and a link with no inverse at all is on a
        /// set path.</summary>
        public Vector InverseMass
        {
            get { fixed (double* first = inverse_mass) return *(Vector*)first; }
            set { fixed (double* first = inverse_mass) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_joint
    {
        /// <summary>Where it is in the world.</summary>
        public Vector Anchor
        {
            get { fixed (double* first = anchor) return *(Vector*)first; }
            set { fixed (double* first = anchor) *(Vector*)first = value; }
        }

        /// <summary>A direction in the world. The default is x.</summary>
        public Vector Axis
        {
            get { fixed (double* first = axis) return *(Vector*)first; }
            set { fixed (double* first = axis) *(Vector*)first = value; }
        }

        /// <summary>Another, which is made square to that. With 0 any is taken.</summary>
        public Vector Normal
        {
            get { fixed (double* first = normal) return *(Vector*)first; }
            set { fixed (double* first = normal) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_pose
    {
        /// <summary>The place of the body's origin.</summary>
        public Vector Position
        {
            get { fixed (double* first = position) return *(Vector*)first; }
            set { fixed (double* first = position) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_mount
    {
        /// <summary>From its tree's reference point to its origin, in world axes.</summary>
        public Vector Offset
        {
            get { fixed (double* first = offset) return *(Vector*)first; }
            set { fixed (double* first = offset) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_sleep_options
    {
        /// <summary>The length of a periodic box along each axis, in metres, or 0 where it does not repeat. Reaches and
        /// guards wrap round it, wherever it starts. Default 0.</summary>
        public Vector Period
        {
            get { fixed (double* first = period) return *(Vector*)first; }
            set { fixed (double* first = period) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_grain
    {
        /// <summary>Its centre, in metres.</summary>
        public Vector Position
        {
            get { fixed (double* first = position) return *(Vector*)first; }
            set { fixed (double* first = position) *(Vector*)first = value; }
        }

        /// <summary>In m/s.</summary>
        public Vector Velocity
        {
            get { fixed (double* first = velocity) return *(Vector*)first; }
            set { fixed (double* first = velocity) *(Vector*)first = value; }
        }

        /// <summary>In rad/s.</summary>
        public Vector AngularVelocity
        {
            get { fixed (double* first = angular_velocity) return *(Vector*)first; }
            set { fixed (double* first = angular_velocity) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_new_grain
    {
        /// <summary>Its centre, in metres.</summary>
        public Vector Position
        {
            get { fixed (double* first = position) return *(Vector*)first; }
            set { fixed (double* first = position) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_wake_volume
    {
        /// <summary>In metres.</summary>
        public Vector Center
        {
            get { fixed (double* first = center) return *(Vector*)first; }
            set { fixed (double* first = center) *(Vector*)first = value; }
        }

        /// <summary>Of a box, in metres.</summary>
        public Vector HalfExtents
        {
            get { fixed (double* first = half_extents) return *(Vector*)first; }
            set { fixed (double* first = half_extents) *(Vector*)first = value; }
        }

        /// <summary>In m/s. The volume is swept along it over the step.</summary>
        public Vector Velocity
        {
            get { fixed (double* first = velocity) return *(Vector*)first; }
            set { fixed (double* first = velocity) *(Vector*)first = value; }
        }

        /// <summary>In rad/s. The volume grows by as much as the turn can move it in the step.</summary>
        public Vector AngularVelocity
        {
            get { fixed (double* first = angular_velocity) return *(Vector*)first; }
            set { fixed (double* first = angular_velocity) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_velocity
    {
        /// <summary>Of the body's origin, in m/s.</summary>
        public Vector Linear
        {
            get { fixed (double* first = linear) return *(Vector*)first; }
            set { fixed (double* first = linear) *(Vector*)first = value; }
        }

        /// <summary>In rad/s.</summary>
        public Vector Angular
        {
            get { fixed (double* first = angular) return *(Vector*)first; }
            set { fixed (double* first = angular) *(Vector*)first = value; }
        }

        /// <summary>Of a track's ground run relative to the body, in m/s: backwards when it drives forwards. The belt
        /// runs round the whole body at that speed. 0 for anything else.</summary>
        public Vector Belt
        {
            get { fixed (double* first = belt) return *(Vector*)first; }
            set { fixed (double* first = belt) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_forces
    {
        /// <summary>From the body's origin to the centre of the pressure, in world axes.</summary>
        public Vector ContactOffset
        {
            get { fixed (double* first = contact_offset) return *(Vector*)first; }
            set { fixed (double* first = contact_offset) *(Vector*)first = value; }
        }

        /// <summary>The direction in which the soil pushes there.</summary>
        public Vector ContactNormal
        {
            get { fixed (double* first = contact_normal) return *(Vector*)first; }
            set { fixed (double* first = contact_normal) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_load
    {
        /// <summary>Its centre of mass in the world, or the body's origin if there is none.</summary>
        public Vector Center
        {
            get { fixed (double* first = center) return *(Vector*)first; }
            set { fixed (double* first = center) *(Vector*)first = value; }
        }

        /// <summary>The direction of one side of its columns, which are squares one cell wide.</summary>
        public Vector Axis
        {
            get { fixed (double* first = axis) return *(Vector*)first; }
            set { fixed (double* first = axis) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_shape
    {
        /// <summary>A tool's joint.</summary>
        public Vector Joint
        {
            get { fixed (double* first = joint) return *(Vector*)first; }
            set { fixed (double* first = joint) *(Vector*)first = value; }
        }

        /// <summary>A tool's base.</summary>
        public Vector Base
        {
            get { fixed (double* first = @base) return *(Vector*)first; }
            set { fixed (double* first = @base) *(Vector*)first = value; }
        }

        /// <summary>A tool's cutting edge.</summary>
        public Vector Teeth
        {
            get { fixed (double* first = teeth) return *(Vector*)first; }
            set { fixed (double* first = teeth) *(Vector*)first = value; }
        }

        /// <summary>Half of a box's sides.</summary>
        public Vector HalfExtents
        {
            get { fixed (double* first = half_extents) return *(Vector*)first; }
            set { fixed (double* first = half_extents) *(Vector*)first = value; }
        }

        /// <summary>The metres in one unit of `vertices`, along each axis. The default is 1.</summary>
        public Vector Scale
        {
            get { fixed (double* first = scale) return *(Vector*)first; }
            set { fixed (double* first = scale) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_body_column
    {
        /// <summary>The layer's underside.</summary>
        public Vector Bottom
        {
            get { fixed (double* first = bottom) return *(Vector*)first; }
            set { fixed (double* first = bottom) *(Vector*)first = value; }
        }

        /// <summary>Its upper side, which the soil rests on.</summary>
        public Vector Top
        {
            get { fixed (double* first = top) return *(Vector*)first; }
            set { fixed (double* first = top) *(Vector*)first = value; }
        }

        /// <summary>The top of the soil. It equals `top` where there is none.</summary>
        public Vector Surface
        {
            get { fixed (double* first = surface) return *(Vector*)first; }
            set { fixed (double* first = surface) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_force_options
    {
        /// <summary>The moments of inertia about the body's axes, in kg m^2. Each 0 stands for 0.6 of a solid box's
        /// round the body. Any other needs a `mass`.</summary>
        public Vector Inertia
        {
            get { fixed (double* first = inertia) return *(Vector*)first; }
            set { fixed (double* first = inertia) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_vertex
    {
        /// <summary>In the world.</summary>
        public Vector Position
        {
            get { fixed (double* first = position) return *(Vector*)first; }
            set { fixed (double* first = position) *(Vector*)first = value; }
        }

        /// <summary>Of unit length, and out of the soil.</summary>
        public Vector Normal
        {
            get { fixed (double* first = normal) return *(Vector*)first; }
            set { fixed (double* first = normal) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_parcel
    {
        /// <summary>In the world.</summary>
        public Vector Position
        {
            get { fixed (double* first = position) return *(Vector*)first; }
            set { fixed (double* first = position) *(Vector*)first = value; }
        }

        /// <summary>In m/s.</summary>
        public Vector Velocity
        {
            get { fixed (double* first = velocity) return *(Vector*)first; }
            set { fixed (double* first = velocity) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_ray
    {
        /// <summary>Where it starts.</summary>
        public Vector Origin
        {
            get { fixed (double* first = origin) return *(Vector*)first; }
            set { fixed (double* first = origin) *(Vector*)first = value; }
        }

        /// <summary>Where it points. It need not be of unit length.</summary>
        public Vector Direction
        {
            get { fixed (double* first = direction) return *(Vector*)first; }
            set { fixed (double* first = direction) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_hit
    {
        /// <summary>The surface's unit normal there, or zeros.</summary>
        public Vector Normal
        {
            get { fixed (double* first = normal) return *(Vector*)first; }
            set { fixed (double* first = normal) *(Vector*)first = value; }
        }
    }

    public unsafe partial struct talus_pool
    {
        /// <summary>The direction of gravity, at any scale, or zeros if it is not told. While `up_axis` is left at Z,
        /// arming takes X or Y instead if gravity pulls mostly down that axis.</summary>
        public Vector Gravity
        {
            get { fixed (double* first = gravity) return *(Vector*)first; }
            set { fixed (double* first = gravity) *(Vector*)first = value; }
        }
    }
}
