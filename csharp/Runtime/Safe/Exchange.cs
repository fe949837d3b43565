// The exchange. Each method is the talus_exchange_ call of the same name, which talus.h describes.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>Turns a field's soil into a pool's grains round moving objects, and back behind them. Disposing of it
    /// loses no soil but removes no grain, so call `Release` first if the pool is to be used again.</summary>
    public sealed unsafe class Exchange : Handle
    {
        delegate int PoolCall(talus_exchange* exchange, talus_field* field, talus_exchange_pool* grains);

        public readonly Field Field;
        readonly IExchangePool pool;

        /// <summary>0 if the pool gives each grain the mass that it is told. Otherwise, the density that it gives its
        /// grains, in kg/m³.</summary>
        public double OwnDensity { get; set; }

        /// <summary>With no `sleep` options it has the accurate preset. Their up axis is taken from the
        /// field.</summary>
        public Exchange(Field field, IExchangePool pool, talus_exchange_options options,
            talus_sleep_options? sleep = null) : this(field, pool)
        {
            talus_sleep_options given = sleep.GetValueOrDefault();
            talus_exchange* made;
            using (var site = field.Borrow())
                Check(talus_exchange_create(site.Field, &options, sleep.HasValue ? &given : null, &made));
            SetHandle((IntPtr)made);
        }

        Exchange(Field field, IExchangePool pool)
        {
            Field = Require.NotNull(field, nameof(field));
            this.pool = Require.NotNull(pool, nameof(pool));
        }

        protected override bool ReleaseHandle() => talus_exchange_destroy((talus_exchange*)handle) == TALUS_OK;

        /// <summary>`field` and `pool` are those of the moment that was saved. Call `Attach` next, unless the pool's
        /// grains are fixed as they were.</summary>
        public static Exchange Restore(Field field, IExchangePool pool, byte[] bytes)
        {
            var exchange = new Exchange(field, pool);
            using (var site = field.Borrow())
            {
                talus_exchange* made;
                fixed (byte* first = Require.NotNull(bytes, nameof(bytes)))
                    Check(talus_exchange_restore(first, (UIntPtr)bytes.Length, &made));
                exchange.SetHandle((IntPtr)made);
                using (var it = exchange.Borrow()) Check(talus_exchange_claim(it.Exchange, site.Field));
            }
            return exchange;
        }

        /// <summary>Save the field and the pool at the same moment.</summary>
        public byte[] Save()
        {
            using (var it = Borrow())
                return Listing.Of<byte>((items, room, count) =>
                    talus_exchange_save(it.Exchange, (byte*)items, room, count));
        }

        /// <summary>Call it before every step of the host. `dt` is the time until the next update.</summary>
        public void Update(double dt, params WakeVolume[] volumes)
        {
            var count = (UIntPtr)Require.NotNull(volumes, nameof(volumes)).Length;
            WithPool((exchange, field, grains) =>
            {
                fixed (WakeVolume* first = volumes)
                    return talus_exchange_update(exchange, field, grains, (talus_wake_volume*)first, count, dt);
            });
        }

        /// <summary>Turns every grain back into soil.</summary>
        public void Release() => WithPool(talus_exchange_release);

        /// <summary>Fixes the grains of the pool that are asleep or in the rim, after `Restore`.</summary>
        public void Attach() => WithPool((exchange, field, grains) => talus_exchange_attach(exchange, grains));

        /// <summary>A `TALUS_STATE_` for each grain of the pool.</summary>
        public byte[] States()
        {
            using (var it = Borrow())
                return Listing.Of<byte>((items, room, count) =>
                    talus_exchange_list_states(it.Exchange, (byte*)items, room, count));
        }

        public talus_exchange_stats Stats
        {
            get
            {
                var stats = new talus_exchange_stats { struct_size = (uint)sizeof(talus_exchange_stats) };
                using (var it = Borrow()) Check(talus_exchange_get_stats(it.Exchange, &stats));
                return stats;
            }
        }

        public talus_sleep_stats SleepStats
        {
            get
            {
                var stats = new talus_sleep_stats { struct_size = (uint)sizeof(talus_sleep_stats) };
                using (var it = Borrow()) Check(talus_exchange_get_sleep_stats(it.Exchange, &stats));
                return stats;
            }
        }

        /// <summary>They have the values that were chosen for those left at 0.</summary>
        public talus_exchange_options Options
        {
            get
            {
                var options = new talus_exchange_options { struct_size = (uint)sizeof(talus_exchange_options) };
                using (var it = Borrow()) Check(talus_exchange_get_options(it.Exchange, &options));
                return options;
            }
        }

        public talus_sleep_options SleepOptions
        {
            get
            {
                var options = new talus_sleep_options { struct_size = (uint)sizeof(talus_sleep_options) };
                using (var it = Borrow()) Check(talus_exchange_get_sleep_options(it.Exchange, &options));
                return options;
            }
        }

        void WithPool(PoolCall body)
        {
            using (Lease it = Borrow(), site = Field.Borrow())
            using (var call = new Callback<IPool>(pool))
            {
                talus_exchange_pool grains;
                Check(talus_exchange_pool_init(&grains, (UIntPtr)sizeof(talus_exchange_pool)));
                grains.count = checked((uint)pool.Count);
                grains.context = call.Context;
                grains.read = PoolCallbacks.ReadAddress;
                grains.set_fixed = PoolCallbacks.SetFixedAddress;
                grains.add = PoolCallbacks.AddAddress;
                grains.remove = PoolCallbacks.RemoveAddress;
                grains.own_density = OwnDensity;
                call.Finish(body(it.Exchange, site.Field, &grains));
            }
        }
    }
}
