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

    /// <summary>A `talus_pose`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Pose
    {
        public Vector Position;
        public talus_quaternion Rotation;

        /// <summary>Not rotated.</summary>
        public Pose(double x, double y, double z) : this(new Vector(x, y, z), new talus_quaternion { w = 1 }) { }

        public Pose(Vector position, talus_quaternion rotation) { Position = position; Rotation = rotation; }
    }

    /// <summary>A `talus_wrench`. The torque is about the body's origin.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Wrench
    {
        public Vector Force, Torque;
    }

    /// <summary>What `talus_forces` holds.</summary>
    public struct Forces
    {
        public Wrench Total, Load, Cutting, Bearing, Traction, CuttingLimit;
        public double BearingLimit, TractionLimit, ContactArea, Sinkage;
        public Vector ContactOffset, ContactNormal;
    }

    /// <summary>What `talus_load` holds.</summary>
    public struct Load
    {
        public long Steps;
        public double Volume, Mass;
        public Vector Center, Axis;
    }

    /// <summary>A `talus_hit`. The distance is infinite for a miss.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Hit
    {
        public double Distance;
        public Vector Normal;
    }

    /// <summary>A `talus_grain`.</summary>
    public struct Grain
    {
        public Vector Position, Velocity, AngularVelocity;
        public double Radius;
        public bool IsFixed;
    }
}
