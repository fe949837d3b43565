// What a host tells a coupling in each step. talus.h describes each struct of the same name.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_mechanism`. An array that it may do without is left null.</summary>
    public sealed class Mechanism
    {
        public double[] MassMatrix, Speeds, Forces, Damping, Axes;
        public int[] Parents, RowLengths;
    }

    /// <summary>A `talus_link`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Link
    {
        internal uint Size;
        public uint Id;
        public Vector Position, Velocity, AngularVelocity, InverseMass;
        /// <summary>The rows of its inverse inertia tensor, in world axes.</summary>
        public Vector InverseInertiaX, InverseInertiaY, InverseInertiaZ;
        public Vector Force, Torque;

        /// <summary>At rest, with those moments of inertia about the world's axes.</summary>
        public Link(Vector position, double mass, Vector moments) : this()
        {
            Position = position;
            InverseMass = new Vector(1 / mass, 1 / mass, 1 / mass);
            InverseInertiaX.X = 1 / moments.X;
            InverseInertiaY.Y = 1 / moments.Y;
            InverseInertiaZ.Z = 1 / moments.Z;
        }
    }

    /// <summary>A `talus_joint`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Joint
    {
        internal uint Size;
        public uint Locked, First, Second;
        public Vector Anchor, Axis, Normal;

        public Joint(uint locked, uint first, uint second, Vector anchor, Vector axis) : this()
        {
            Locked = locked;
            First = first;
            Second = second;
            Anchor = anchor;
            Axis = axis;
        }
    }

    /// <summary>A `talus_mount`.</summary>
    public unsafe struct Mount
    {
        internal talus_mount Raw;
        internal double[] Jacobian;

        public static Mount OnPath(Body body, Pose pose) => Of(body, pose, TALUS_MOVER_PATH, 0);

        public static Mount OnLink(Body body, Pose pose, uint link) => Of(body, pose, TALUS_MOVER_LINK, link);

        public static Mount ByAxes(Body body, Pose pose, uint mechanism, uint freedom, Vector offset)
        {
            Mount mount = Of(body, pose, TALUS_MOVER_AXES, mechanism);
            mount.Raw.freedom = freedom;
            *(Vector*)mount.Raw.offset = offset;
            return mount;
        }

        public static Mount ByJacobian(Body body, Pose pose, uint mechanism, double[] jacobian)
        {
            Mount mount = Of(body, pose, TALUS_MOVER_JACOBIAN, mechanism);
            mount.Jacobian = jacobian;
            return mount;
        }

        static Mount Of(Body body, Pose pose, uint mover, uint index)
        {
            if (body == null) throw new ArgumentNullException(nameof(body));
            var raw = new talus_mount { struct_size = (uint)sizeof(talus_mount), mover = mover, body = body.Id };
            raw.pose = *(talus_pose*)&pose;
            raw.index = index;
            return new Mount { Raw = raw };
        }
    }

    /// <summary>A `talus_machines`.</summary>
    public sealed unsafe class Machines
    {
        public readonly List<Mechanism> Mechanisms = new List<Mechanism>();
        public readonly List<Link> Links = new List<Link>();
        public readonly List<Joint> Joints = new List<Joint>();
        public readonly List<talus_constraint> Constraints = new List<talus_constraint>();
        public readonly List<talus_term> Terms = new List<talus_term>();
        public readonly List<Mount> Mounts = new List<Mount>();

        /// <summary>Adds a constraint on one speed. `kind` is a `TALUS_TERM_`.</summary>
        public void Constrain(talus_constraint constraint, uint kind, uint index, uint axis, double weight = 1)
        {
            constraint.term_count = 1;
            Constraints.Add(constraint);
            Terms.Add(new talus_term { kind = kind, index = index, axis = axis, weight = weight });
        }

        /// <summary>What it points at is added to `pins`, which the caller frees.</summary>
        internal talus_machines Pin(List<GCHandle> pins)
        {
            var mechanisms = Mechanisms.ConvertAll(it => Pin(it, pins)).ToArray();
            var links = Links.ConvertAll(it => { it.Size = (uint)sizeof(Link); return it; }).ToArray();
            var joints = Joints.ConvertAll(it => { it.Size = (uint)sizeof(Joint); return it; }).ToArray();
            var mounts = Mounts.ConvertAll(it => Pin(it, mechanisms, pins)).ToArray();
            return new talus_machines
            {
                struct_size = (uint)sizeof(talus_machines),
                mechanisms = (talus_mechanism*)Pin(mechanisms, pins), mechanism_count = (uint)mechanisms.Length,
                links = (talus_link*)Pin(links, pins), link_count = (uint)links.Length,
                joints = (talus_joint*)Pin(joints, pins), joint_count = (uint)joints.Length,
                constraints = (talus_constraint*)Pin(Constraints.ToArray(), pins),
                constraint_count = (uint)Constraints.Count,
                terms = (talus_term*)Pin(Terms.ToArray(), pins), term_count = (UIntPtr)Terms.Count,
                mounts = (talus_mount*)Pin(mounts, pins), mount_count = (uint)mounts.Length,
            };
        }

        static talus_mechanism Pin(Mechanism given, List<GCHandle> pins)
        {
            int count = given.Speeds?.Length ?? 0;
            return new talus_mechanism
            {
                struct_size = (uint)sizeof(talus_mechanism),
                freedom_count = (uint)count,
                entry_count = (UIntPtr)(given.MassMatrix?.Length ?? 0),
                mass_matrix = (double*)Pin(given.MassMatrix, pins),
                speeds = (double*)Pin(given.Speeds, pins),
                forces = (double*)Pin(Sized(given.Forces, count, "Forces"), pins),
                damping = (double*)Pin(Sized(given.Damping, count, "Damping"), pins),
                axes = (double*)Pin(Sized(given.Axes, 6L * count, "Axes"), pins),
                parents = (int*)Pin(Sized(given.Parents, count, "Parents"), pins),
                row_lengths = (int*)Pin(Sized(given.RowLengths, count, "RowLengths"), pins),
            };
        }

        static talus_mount Pin(Mount given, talus_mechanism[] mechanisms, List<GCHandle> pins)
        {
            if (given.Raw.mover == TALUS_MOVER_JACOBIAN && given.Raw.index < mechanisms.Length)
            {
                long length = 6L * mechanisms[given.Raw.index].freedom_count;
                given.Raw.jacobian = (double*)Pin(Sized(given.Jacobian, length, "a Jacobian"), pins);
            }
            return given.Raw;
        }

        static Array Sized(Array items, long length, string name)
        {
            if (items == null || items.Length == length) return items;
            throw new ArgumentException($"the length of {name} is {items.Length}: it must be {length}");
        }

        static IntPtr Pin(Array items, List<GCHandle> pins)
        {
            if (items == null || items.Length == 0) return IntPtr.Zero;
            pins.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }
    }
}
