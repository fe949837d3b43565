// Many fields in one call. Each method is the talus_batch_ call of the same name, which talus.h describes.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>The library's threads. Any number of batches may share them.</summary>
    public sealed unsafe class Threads : Handle
    {
        /// <summary>The caller's thread is one of `count`. With 0 there is one for each core.</summary>
        public Threads(uint count = 0)
        {
            talus_threads* made;
            Check(talus_threads_create(count, &made));
            SetHandle((IntPtr)made);
        }

        protected override bool ReleaseHandle() => talus_threads_destroy((talus_threads*)handle) == TALUS_OK;
    }

    /// <summary>Different fields, and the bodies that the rows of each array stand for. It owns none of them. Results
    /// are the same for any threads. A bad row is named, and then no field changes.</summary>
    public sealed unsafe class Batch
    {
        readonly Field[] fields;
        readonly talus_batch_body[] rows;
        readonly Threads threads;

        /// <summary>With no `threads`, the caller's thread does all the work.</summary>
        public Batch(Field[] fields, Body[] bodies, Threads threads = null)
        {
            this.fields = Require.NoNulls(fields, nameof(fields));
            this.threads = threads;
            rows = Array.ConvertAll(Require.NoNulls(bodies, nameof(bodies)), body =>
            {
                int index = Array.IndexOf(this.fields, body.Field);
                if (index < 0) throw new ArgumentException("a body is in none of the fields", nameof(bodies));
                return new talus_batch_body { field = (ulong)index, body = body.Id };
            });
        }

        /// <summary>Sets what is not null, and steps every field. It gives a report for each.</summary>
        public talus_report[] Step(double dt, RigidPose[] poses = null, talus_velocity[] velocities = null,
            Dynamics[] dynamics = null)
        {
            talus_report[] reports = BlankReports();
            using (var pins = new Pins())
            {
                talus_batch batch = Pin(pins);
                var given = new Rows(rows.Length, pins);
                Check(talus_batch_step(&batch, given.Of(poses), given.Of(velocities), given.Of(dynamics), dt,
                    (talus_report*)pins.Of(reports)));
            }
            return reports;
        }

        /// <summary>Fills the arrays that are not null.</summary>
        public void Read(Forces[] forces, Load[] loads = null)
        {
            using (var pins = new Pins())
            {
                new Rows(rows.Length, pins).Read(forces, loads, (rawForces, rawLoads) =>
                {
                    talus_batch batch = Pin(pins);
                    return talus_batch_read(&batch, rawForces, rawLoads, null, null);
                });
            }
        }

        /// <summary>Fills `heights`, as [body, row, column], with what `Field.ReadHeightPatch` gives at each
        /// pose.</summary>
        public void ReadHeightPatches(double[,,] heights, double spacing, bool withLoads = false)
        {
            if (Require.NotNull(heights, nameof(heights)).GetLength(0) != rows.Length)
                throw new ArgumentException($"it must have a patch for each of {rows.Length} bodies", nameof(heights));
            var patch = new talus_patch { spacing = spacing, with_loads = withLoads ? 1u : 0u };
            patch.rows = (uint)heights.GetLength(1);
            patch.columns = (uint)heights.GetLength(2);
            using (var pins = new Pins())
            {
                talus_batch batch = Pin(pins);
                Check(talus_batch_read(&batch, null, null, &patch, (double*)pins.Of(heights)));
            }
        }

        /// <summary>Takes `steps` with no engine. Each body moves under its motors and the soil, so its forces must be
        /// on. `poses` and `velocities` are read and advanced.</summary>
        public void Drive(Drive[] drives, RigidPose[] poses, talus_velocity[] velocities, double dt, uint steps = 1)
        {
            Require.Length(Require.NotNull(drives, nameof(drives)), rows.Length, nameof(drives));
            Require.NotNull(poses, nameof(poses));
            Require.NotNull(velocities, nameof(velocities));
            using (var pins = new Pins())
            {
                talus_batch batch = Pin(pins);
                var state = new Rows(rows.Length, pins);
                var motors = (talus_drive*)pins.Of(Array.ConvertAll(drives, it => it.Raw()));
                Check(talus_batch_drive(&batch, motors, state.Of(poses), state.Of(velocities), dt, steps));
            }
        }

        /// <summary>`episodes` has one for each field, or null for a field that is to go on as it is. `poses` are where
        /// the bodies of the others start.</summary>
        public void Reset(Episode[] episodes, RigidPose[] poses = null)
        {
            Require.Length(Require.NotNull(episodes, nameof(episodes)), fields.Length, nameof(episodes));
            var mask = Array.ConvertAll(episodes, it => it == null ? (byte)0 : (byte)1);
            var raw = new talus_episode[fields.Length];
            using (var pins = new Pins())
            {
                for (int index = 0; index < raw.Length; ++index)
                    raw[index] = (episodes[index] ?? new Episode()).Pin(fields[index], pins);
                talus_batch batch = Pin(pins);
                talus_pose* starts = new Rows(rows.Length, pins).Of(poses);
                Check(talus_batch_reset(&batch, (byte*)pins.Of(mask), (talus_episode*)pins.Of(raw), starts));
            }
        }

        /// <summary>Steps different fields once, on threads that last for this call. 0 is one for each core.</summary>
        public static talus_report[] StepAll(Field[] fields, double dt, uint threads = 0)
        {
            var all = new Batch(fields, new Body[0]);
            talus_report[] reports = all.BlankReports();
            using (var pins = new Pins())
            {
                talus_batch batch = all.Pin(pins);
                Check(talus_field_step_batch(batch.fields, batch.field_count, null, UIntPtr.Zero, dt, threads,
                    (talus_report*)pins.Of(reports)));
            }
            return reports;
        }

        talus_report[] BlankReports() =>
            Array.ConvertAll(fields, _ => new talus_report { struct_size = (uint)sizeof(talus_report) });

        talus_batch Pin(Pins pins)
        {
            talus_batch batch;
            Check(talus_batch_init(&batch, (UIntPtr)sizeof(talus_batch)));
            batch.fields = (talus_field**)pins.Of(Array.ConvertAll(fields, it => (IntPtr)pins.Borrow(it).Field));
            batch.field_count = (UIntPtr)fields.Length;
            batch.bodies = (talus_batch_body*)pins.Of(rows);
            batch.body_count = (UIntPtr)rows.Length;
            if (threads != null) batch.threads = pins.Borrow(threads).Threads;
            return batch;
        }
    }
}
