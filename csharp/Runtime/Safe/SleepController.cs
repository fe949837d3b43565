// Pool sleep. Each method is the talus_sleep_ call of the same name, which talus.h describes.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>The controller of one pool. Disposing of it wakes nothing, so call `Release` first.</summary>
    public sealed unsafe class SleepController : Handle
    {
        readonly IPool pool;

        /// <summary>Set the options' `up_axis` with a `TALUS_SLEEP_UP_`, and never with `TALUS_UP_Z` or a field's `up`:
        /// that Z is 0, which the controller takes as X.</summary>
        public SleepController(IPool pool, talus_sleep_options options) : this(pool)
        {
            talus_sleep* made;
            Check(talus_sleep_create(&options, &made));
            SetHandle((IntPtr)made);
        }

        SleepController(IPool pool) { this.pool = Require.NotNull(pool, nameof(pool)); }

        protected override bool ReleaseHandle() => talus_sleep_destroy((talus_sleep*)handle) == TALUS_OK;

        /// <summary>Call `Attach` next, unless the sleepers are still fixed in `pool`.</summary>
        public static SleepController Restore(IPool pool, byte[] bytes)
        {
            var controller = new SleepController(pool);
            talus_sleep* made;
            fixed (byte* first = Require.NotNull(bytes, nameof(bytes)))
                Check(talus_sleep_restore(first, (UIntPtr)bytes.Length, &made));
            controller.SetHandle((IntPtr)made);
            return controller;
        }

        /// <summary>The host saves its own pool.</summary>
        public byte[] Save()
        {
            using (var it = Borrow())
                return Listing.Of<byte>((items, room, count) => talus_sleep_save(it.Sleep, (byte*)items, room, count));
        }

        /// <summary>Fixes the grains of the pool that are asleep, after `Restore`.</summary>
        public void Attach() => WithPool(talus_sleep_attach);

        /// <summary>Forgets the pool without calling it, so the sleepers stay fixed.</summary>
        public void Detach()
        {
            using (var it = Borrow()) Check(talus_sleep_detach(it.Sleep));
        }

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

        /// <summary>Announces that the host has appended `count` grains to the pool.</summary>
        public void GrainsAdded(uint count) =>
            WithPool((sleep, grains) => talus_sleep_grains_added(sleep, grains, (UIntPtr)count));

        /// <summary>Announces that the host has removed grains, in the way that the `TALUS_REMOVAL_` says.</summary>
        public void GrainsRemoved(int[] indices, uint removal)
        {
            var count = (UIntPtr)Require.NotNull(indices, nameof(indices)).Length;
            using (var it = Borrow())
                fixed (int* first = indices) Check(talus_sleep_grains_removed(it.Sleep, (uint*)first, count, removal));
        }

        /// <summary>The indices of the fixed grains that are only asleep, ascending.</summary>
        public int[] Sleeping()
        {
            using (var it = Borrow())
                return Listing.Of<int>((items, room, count) =>
                    talus_sleep_list_sleeping(it.Sleep, (uint*)items, room, count));
        }

        public talus_sleep_options Options
        {
            get
            {
                var options = new talus_sleep_options { struct_size = (uint)sizeof(talus_sleep_options) };
                using (var it = Borrow()) Check(talus_sleep_get_options(it.Sleep, &options));
                return options;
            }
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
                grains.read = PoolCallbacks.ReadAddress;
                grains.set_fixed = PoolCallbacks.SetFixedAddress;
                call.Finish(body(it.Sleep, &grains));
            }
        }
    }
}
