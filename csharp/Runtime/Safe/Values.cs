// The ABI's vectors, and the structs that hold them, in forms that need no unsafe code.
using System.Runtime.InteropServices;

namespace Talus.Safe
{
    /// <summary>In the host's axes. It is laid out as three doubles.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vector
    {
        public double X, Y, Z;

        public Vector(double x, double y, double z) { X = x; Y = y; Z = z; }

        public override string ToString() => $"({X}, {Y}, {Z})";
    }

    /// <summary>A `talus_pose`. The rotation's parts go by name, since Unity orders them x, y, z, w.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct RigidPose
    {
        public Vector Position;
        public talus_quaternion Rotation;

        /// <summary>Not rotated.</summary>
        public RigidPose(double x, double y, double z) : this(new Vector(x, y, z), new talus_quaternion { w = 1 }) { }

        public RigidPose(Vector position, talus_quaternion rotation) { Position = position; Rotation = rotation; }
    }

    /// <summary>A `talus_wrench`. The torque is about the body's origin.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Wrench
    {
        public Vector Force, Torque;
    }

    /// <summary>What `talus_forces` holds.</summary>
    public unsafe struct Forces
    {
        public Wrench Total, Load, Cutting, Bearing, Traction, CuttingLimit;
        public double BearingLimit, TractionLimit, ContactArea, Sinkage;
        public Vector ContactOffset, ContactNormal;

        internal static Forces Of(talus_forces raw) => new Forces
        {
            Total = *(Wrench*)&raw.total,
            Load = *(Wrench*)&raw.load,
            Cutting = *(Wrench*)&raw.cutting,
            Bearing = *(Wrench*)&raw.bearing,
            Traction = *(Wrench*)&raw.traction,
            CuttingLimit = *(Wrench*)&raw.cutting_limit,
            BearingLimit = raw.bearing_limit,
            TractionLimit = raw.traction_limit,
            ContactArea = raw.contact_area,
            Sinkage = raw.sinkage,
            ContactOffset = raw.ContactOffset,
            ContactNormal = raw.ContactNormal,
        };
    }

    /// <summary>What `talus_load` holds.</summary>
    public struct Load
    {
        public long Steps;
        public double Volume, Mass;
        public Vector Center, Axis;

        internal static Load Of(talus_load raw) =>
            new Load { Steps = raw.steps, Volume = raw.volume, Mass = raw.mass, Center = raw.Center, Axis = raw.Axis };
    }

    /// <summary>A `talus_hit`. The distance is infinite for a miss.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Hit
    {
        public double Distance;
        public Vector Normal;
    }

    /// <summary>Three corners. It is laid out as nine doubles.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Triangle
    {
        public Vector A, B, C;
    }

    /// <summary>A `talus_grain`.</summary>
    public struct Grain
    {
        public Vector Position, Velocity, AngularVelocity;
        public double Radius;
        public bool IsFixed;
    }
}
