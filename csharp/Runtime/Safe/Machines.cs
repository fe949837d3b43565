// What a host tells a coupling in each step. talus.h describes each struct of the same name.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_link`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Link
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
            fixed (Link* self = &this) Check(talus_link_init((talus_link*)self, (UIntPtr)sizeof(Link)));
            Position = position;
            InverseMass = new Vector(1 / mass, 1 / mass, 1 / mass);
            InverseInertiaX.X = 1 / moments.X;
            InverseInertiaY.Y = 1 / moments.Y;
            InverseInertiaZ.Z = 1 / moments.Z;
        }
    }

    /// <summary>A `talus_joint`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct LinkJoint
    {
        internal uint Size;
        public uint Locked, First, Second;
        public Vector Anchor, Axis, Normal;

        public LinkJoint(uint locked, uint first, uint second, Vector anchor, Vector axis) : this()
        {
            fixed (LinkJoint* self = &this) Check(talus_joint_init((talus_joint*)self, (UIntPtr)sizeof(LinkJoint)));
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

        public static Mount OnPath(Body body, RigidPose pose) => Of(body, pose, TALUS_MOVER_PATH, 0);

        public static Mount OnLink(Body body, RigidPose pose, uint link) => Of(body, pose, TALUS_MOVER_LINK, link);

        public static Mount ByAxes(Body body, RigidPose pose, uint mechanism, uint freedom, Vector offset)
        {
            Mount mount = Of(body, pose, TALUS_MOVER_AXES, mechanism);
            mount.Raw.freedom = freedom;
            mount.Raw.Offset = offset;
            return mount;
        }

        public static Mount ByJacobian(Body body, RigidPose pose, uint mechanism, double[] jacobian)
        {
            Mount mount = Of(body, pose, TALUS_MOVER_JACOBIAN, mechanism);
            mount.Jacobian = jacobian;
            return mount;
        }

        static Mount Of(Body body, RigidPose pose, uint mover, uint index)
        {
            if (body == null) throw new ArgumentNullException(nameof(body));
            talus_mount raw;
            Check(talus_mount_init(&raw, (UIntPtr)sizeof(talus_mount)));
            raw.mover = mover;
            raw.body = body.Id;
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
        public readonly List<LinkJoint> Joints = new List<LinkJoint>();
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

        internal talus_machines Pin(Pins pins)
        {
            var mechanisms = Mechanisms.ConvertAll(it => Require.NotNull(it, nameof(Mechanisms)).Pin(pins)).ToArray();
            var links = Links.ConvertAll(it => { it.Size = (uint)sizeof(Link); return it; }).ToArray();
            var joints = Joints.ConvertAll(it => { it.Size = (uint)sizeof(LinkJoint); return it; }).ToArray();
            var mounts = Mounts.ConvertAll(it => Pin(it, mechanisms, pins)).ToArray();
            talus_machines raw;
            Check(talus_machines_init(&raw, (UIntPtr)sizeof(talus_machines)));
            raw.mechanisms = (talus_mechanism*)pins.Of(mechanisms);
            raw.mechanism_count = (uint)mechanisms.Length;
            raw.links = (talus_link*)pins.Of(links);
            raw.link_count = (uint)links.Length;
            raw.joints = (talus_joint*)pins.Of(joints);
            raw.joint_count = (uint)joints.Length;
            raw.constraints = (talus_constraint*)pins.Of(Constraints.ToArray());
            raw.constraint_count = (uint)Constraints.Count;
            raw.terms = (talus_term*)pins.Of(Terms.ToArray());
            raw.term_count = (UIntPtr)Terms.Count;
            raw.mounts = (talus_mount*)pins.Of(mounts);
            raw.mount_count = (uint)mounts.Length;
            return raw;
        }

        static talus_mount Pin(Mount given, talus_mechanism[] mechanisms, Pins pins)
        {
            if (given.Raw.mover == TALUS_MOVER_JACOBIAN && given.Raw.index < mechanisms.Length)
            {
                long length = 6L * mechanisms[given.Raw.index].freedom_count;
                given.Raw.jacobian = (double*)pins.Of(Require.Length(given.Jacobian, length, "jacobian"));
            }
            return given.Raw;
        }
    }
}
