// A field's life and time. Each method is the talus_field_ call of the same name, which talus.h describes.
using System;
using static Talus.Native;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif

namespace Talus.Safe
{
    /// <summary>A site: terrain, the bodies on it, and their loads.</summary>
    public sealed unsafe partial class Field : Handle
    {
        // A static field keeps the delegate alive while the library holds its address.
        static readonly talus_settle_watcher Teller = Tell;

        /// <summary>Flat ground, of `materials` if any are given.</summary>
        public Field(talus_field_options options, params talus_material[] materials)
            : this(options, null, materials) { }

        /// <summary>Ground with these heights, as [y, x].</summary>
        public Field(talus_field_options options, float[,] heights, params talus_material[] materials)
        {
            Require.Size(heights, options.width, options.height, nameof(heights));
            if (options.material_count != UIntPtr.Zero && (materials?.Length ?? 0) == 0)
                throw new ArgumentException("the options count materials: give them as arguments", nameof(materials));
            talus_field* made;
            fixed (talus_material* first = materials)
            fixed (float* data = heights)
            {
                options.materials = first;
                options.material_count = (UIntPtr)(materials?.Length ?? 0);
                talus_buffer array = BufferOf(data, options.width);
                Check(talus_field_create(&options, heights == null ? null : (talus_array*)&array, &made));
            }
            SetHandle((IntPtr)made);
        }

        Field(talus_field* made) { SetHandle((IntPtr)made); }

        protected override bool ReleaseHandle() => talus_field_destroy((talus_field*)handle) == TALUS_OK;

        public static Field Restore(byte[] bytes, uint instructions = TALUS_INSTRUCTIONS_WIDEST)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            talus_field* made;
            fixed (byte* first = bytes) Check(talus_field_restore(first, (UIntPtr)bytes.Length, instructions, &made));
            return new Field(made);
        }

        public byte[] Save()
        {
            using (var it = Borrow())
                return Listing.Of<byte>((items, room, count) => talus_field_save(it.Field, (byte*)items, room, count));
        }

        public Field Clone()
        {
            talus_field* made;
            using (var it = Borrow()) Check(talus_field_clone(it.Field, &made));
            return new Field(made);
        }

        public talus_field_options Options
        {
            get
            {
                var options = new talus_field_options { struct_size = (uint)sizeof(talus_field_options) };
                using (var it = Borrow()) Check(talus_field_get_options(it.Field, &options));
                return options;
            }
        }

        public void MarkStart()
        {
            using (var it = Borrow()) Check(talus_field_mark_start(it.Field));
        }

        public void Reset(ulong seed, double? reposeAngle = null)
        {
            double angle = reposeAngle ?? 0;
            using (var it = Borrow()) Check(talus_field_reset(it.Field, seed, reposeAngle.HasValue ? &angle : null));
        }

        /// <summary>Resets it to new ground or materials.</summary>
        public void Reset(Episode episode)
        {
            using (var it = Borrow())
            using (var pins = new Pins())
            {
                talus_episode raw = Require.NotNull(episode, nameof(episode)).Pin(this, pins);
                Check(talus_field_reset_to(it.Field, &raw));
            }
        }

        /// <summary>Turns every window of grains back into terrain, with no soil lost. It is for a clone or a restored
        /// field that goes on without its `Exchange`.</summary>
        public void CloseWindows()
        {
            using (var it = Borrow()) Check(talus_field_close_windows(it.Field));
        }

        /// <summary>The dynamic model needs a `dt` above 0, and so do `iterations_per_second` and a force that is
        /// solved one step ahead.</summary>
        public talus_report Step(double dt = 0)
        {
            var report = new talus_report { struct_size = (uint)sizeof(talus_report) };
            using (var it = Borrow()) Check(talus_field_step(it.Field, dt, &report));
            return report;
        }

        /// <summary>Changes the option `threads`, which snapshots leave out.</summary>
        public void SetThreads(uint threads)
        {
            using (var it = Borrow()) Check(talus_field_set_threads(it.Field, threads));
        }

        /// <summary>Starts the clocks of <see cref="PhaseTimes"/> from 0, or stops them.</summary>
        public void TimePhases(bool on = true)
        {
            using (var it = Borrow()) Check(talus_field_time_phases(it.Field, on ? 1u : 0u));
        }

        /// <summary>The seconds in each phase of the steps and settles since the clocks were started.</summary>
        public talus_phase_times PhaseTimes()
        {
            var times = new talus_phase_times { struct_size = (uint)sizeof(talus_phase_times) };
            using (var it = Borrow()) Check(talus_field_get_phase_times(it.Field, &times));
            return times;
        }

        /// <summary>`goesOn` returns false to cancel, which gives a report with no equilibrium.</summary>
        public talus_report Settle(Func<talus_settle_progress, bool> goesOn = null)
        {
            var report = new talus_report { struct_size = (uint)sizeof(talus_report) };
            using (var it = Borrow())
            using (var call = new Callback<Func<talus_settle_progress, bool>>(goesOn))
            {
                int status = talus_field_settle_watched(it.Field, goesOn == null ? null : Teller, call.Context, &report);
                call.Finish(status == TALUS_ERROR_CANCELLED ? TALUS_OK : status);
            }
            return report;
        }

        [MonoPInvokeCallback(typeof(talus_settle_watcher))]
        static int Tell(void* context, talus_settle_progress* progress)
        {
            var call = Callback<Func<talus_settle_progress, bool>>.Of(context);
            try { return call.Target(*progress) ? 0 : 1; }
            catch (Exception thrown) { return call.Keep(thrown); }
        }
    }
}
