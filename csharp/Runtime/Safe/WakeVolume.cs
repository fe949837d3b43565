// The volume that holds a moving object, round which grains stay awake.
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_wake_volume`.</summary>
    public unsafe struct WakeVolume
    {
        talus_wake_volume raw;

        public static WakeVolume Sphere(Vector center, double radius) =>
            At(new RigidPose(center.X, center.Y, center.Z),
                new talus_wake_volume { shape = TALUS_WAKE_SPHERE, radius = radius });

        public static WakeVolume Capsule(RigidPose pose, double radius, double halfLength) =>
            At(pose, new talus_wake_volume { shape = TALUS_WAKE_CAPSULE, radius = radius, half_length = halfLength });

        public static WakeVolume Box(RigidPose pose, Vector halfExtents)
        {
            var box = new talus_wake_volume { shape = TALUS_WAKE_BOX };
            box.HalfExtents = halfExtents;
            return At(pose, box);
        }

        public WakeVolume Moving(Vector velocity, Vector angularVelocity = default(Vector))
        {
            talus_wake_volume moving = raw;
            moving.Velocity = velocity;
            moving.AngularVelocity = angularVelocity;
            return new WakeVolume { raw = moving };
        }

        static WakeVolume At(RigidPose pose, talus_wake_volume volume)
        {
            volume.Center = pose.Position;
            *(talus_quaternion*)&volume.qw = pose.Rotation;
            return new WakeVolume { raw = volume };
        }
    }
}
