// A machine in joint coordinates.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_mechanism`. An array that it may do without is left null.</summary>
    public sealed unsafe class Mechanism
    {
        public double[] MassMatrix, Speeds, Forces, Damping, Axes;
        public int[] Parents, RowLengths;

        /// <summary>Fills `velocities` and `dynamics` for links that `Field.SetBodies` is to move. Each link has the
        /// last degree of freedom that moves it, and the offset to it from its tree's reference point. A field solves
        /// such bodies apart, so use a `Coupling` where two can touch the soil at once.</summary>
        public void Solve(uint[] freedoms, Vector[] offsets, talus_velocity[] velocities, Dynamics[] dynamics)
        {
            int count = Require.NotNull(freedoms, nameof(freedoms)).Length;
            Require.Length(Require.NotNull(offsets, nameof(offsets)), count, nameof(offsets));
            Require.Length(Require.NotNull(velocities, nameof(velocities)), count, nameof(velocities));
            Require.Length(Require.NotNull(dynamics, nameof(dynamics)), count, nameof(dynamics));
            var solved = Array.ConvertAll(freedoms, _ => new talus_dynamics { struct_size = (uint)sizeof(talus_dynamics) });
            using (var pins = new Pins())
            {
                talus_mechanism raw = Pin(pins);
                Check(talus_mechanism_solve(&raw, (uint*)pins.Of(freedoms), (double*)pins.Of(offsets), (UIntPtr)count,
                    (talus_velocity*)pins.Of(velocities), (talus_dynamics*)pins.Of(solved)));
            }
            for (int row = 0; row < count; ++row) dynamics[row] = Dynamics.Of(solved[row]);
        }

        internal talus_mechanism Pin(Pins pins)
        {
            int count = Speeds?.Length ?? 0;
            talus_mechanism raw;
            Check(talus_mechanism_init(&raw, (UIntPtr)sizeof(talus_mechanism)));
            raw.freedom_count = (uint)count;
            raw.entry_count = (UIntPtr)(MassMatrix?.Length ?? 0);
            raw.mass_matrix = (double*)pins.Of(MassMatrix);
            raw.speeds = (double*)pins.Of(Speeds);
            raw.forces = (double*)pins.Of(Require.Length(Forces, count, nameof(Forces)));
            raw.damping = (double*)pins.Of(Require.Length(Damping, count, nameof(Damping)));
            raw.axes = (double*)pins.Of(Require.Length(Axes, 6L * count, nameof(Axes)));
            raw.parents = (int*)pins.Of(Require.Length(Parents, count, nameof(Parents)));
            raw.row_lengths = (int*)pins.Of(Require.Length(RowLengths, count, nameof(RowLengths)));
            return raw;
        }
    }
}
