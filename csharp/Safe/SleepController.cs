// Pool sleep. Each method is the talus_sleep_ call of the same name, which talus.h describes.
using System;
using System.Runtime.InteropServices;
using static Talus.Native;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif

namespace Talus.Safe
{
    /// <summary>The host's grains. What a method throws comes out of the controller's call.</summary>
    public interface IPool
    {
        int Count { get; }
        Grain Read(int index);
        void SetFixed(int index, bool isFixed);
    }

    /// <summary>A `talus_wake_volume`.</summary>
    public unsafe struct WakeVolume
    {
        talus_wake_volume raw;

        public static WakeVolume Sphere(Vector center, double radius) =>
            At(new Pose(center.X, center.Y, center.Z),
                new talus_wake_volume { shape = TALUS_WAKE_SPHERE, radius = radius });

        public static WakeVolume Capsule(Pose pose, double radius, double halfLength) =>
            At(pose, new talus_wake_volume { shape = TALUS_WAKE_CAPSULE, radius = radius, half_length = halfLength });

        public static WakeVolume Box(Pose pose, Vector halfExtents)
        {
            var box = new talus_wake_volume { shape = TALUS_WAKE_BOX };
            *(Vector*)box.half_extents = halfExtents;
            return At(pose, box);
        }

        public WakeVolume Moving(Vector velocity, Vector angularVelocity = default(Vector))
        {
            talus_wake_volume moving = raw;
            *(Vector*)moving.velocity = velocity;
            *(Vector*)moving.angular_velocity = angularVelocity;
            return new WakeVolume { raw = moving };
        }

        static WakeVolume At(Pose pose, talus_wake_volume volume)
        {
            *(Vector*)volume.center = pose.Position;
            *(talus_quaternion*)&volume.qw = pose.Rotation;
            return new WakeVolume { raw = volume };
        }
    }

    /// <summary>The controller of one pool. Disposing of it wakes nothing, so call `Release` first.</summary>
    public sealed unsafe class SleepController : Handle
    {
        // Static fields keep the delegates alive while the library holds their addresses.
        static readonly talus_read_grains Reader = Read;
        static readonly talus_set_fixed Setter = SetFixed;

        readonly IPool pool;

        public SleepController(IPool pool, talus_sleep_options options)
        {
            if (pool == null) throw new ArgumentNullException(nameof(pool));
            this.pool = pool;
            talus_sleep* made;
            Check(talus_sleep_create(&options, &made));
            SetHandle((IntPtr)made);
        }

        protected override bool ReleaseHandle() => talus_sleep_destroy((talus_sleep*)handle) == TALUS_OK;

        public void Arm() { WithPool((sleep, grains) => talus_sleep_arm(sleep, grains)); }

        public void Release() { WithPool((sleep, grains) => talus_sleep_release(sleep, grains)); }

        public void Update(double dt, params WakeVolume[] volumes)
        {
            if (volumes == null) throw new ArgumentNullException(nameof(volumes));
            WithPool((sleep, grains) =>
            {
                fixed (WakeVolume* first = volumes)
                    return talus_sleep_update(sleep, grains, (talus_wake_volume*)first, (UIntPtr)volumes.Length, dt);
            });
        }

        public talus_sleep_stats Stats
        {
            get
            {
                var stats = new talus_sleep_stats { struct_size = (uint)sizeof(talus_sleep_stats) };
                using (var it = Borrow()) Check(talus_sleep_get_stats(it.Sleep, &stats));
                return stats;
            }
        }

        delegate int PoolCall(talus_sleep* sleep, talus_pool* grains);

        void WithPool(PoolCall body)
        {
            using (var it = Borrow())
            using (var call = new Callback<IPool>(pool))
            {
                talus_pool grains;
                Check(talus_pool_init(&grains, (UIntPtr)sizeof(talus_pool)));
                grains.count = checked((uint)pool.Count);
                grains.context = call.Context;
                grains.read = Marshal.GetFunctionPointerForDelegate(Reader);
                grains.set_fixed = Marshal.GetFunctionPointerForDelegate(Setter);
                call.Finish(body(it.Sleep, &grains));
            }
        }

        [MonoPInvokeCallback(typeof(talus_read_grains))]
        static int Read(void* context, uint* indices, UIntPtr count, talus_grain* grains)
        {
            var call = Callback<IPool>.Of(context);
            try
            {
                for (int k = 0; k < (int)count; ++k)
                {
                    Grain grain = call.Target.Read((int)indices[k]);
                    *(Vector*)grains[k].position = grain.Position;
                    *(Vector*)grains[k].velocity = grain.Velocity;
                    *(Vector*)grains[k].angular_velocity = grain.AngularVelocity;
                    grains[k].radius = grain.Radius;
                    grains[k].@fixed = grain.IsFixed ? 1u : 0u;
                }
                return 0;
            }
            catch (Exception thrown) { return call.Keep(thrown); }
        }

        [MonoPInvokeCallback(typeof(talus_set_fixed))]
        static int SetFixed(void* context, uint* indices, UIntPtr count, uint isFixed)
        {
            var call = Callback<IPool>.Of(context);
            try
            {
                for (int k = 0; k < (int)count; ++k) call.Target.SetFixed((int)indices[k], isFixed != 0);
                return 0;
            }
            catch (Exception thrown) { return call.Keep(thrown); }
        }
    }
}
