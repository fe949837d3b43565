// The arrays of a call that takes a row for each of many bodies. Each may be null.
using System;

namespace Talus.Safe
{
    sealed unsafe class Rows
    {
        readonly int count;
        readonly Pins pins;

        public delegate int Reader(talus_forces* forces, talus_load* loads);

        public Rows(int count, Pins pins)
        {
            this.count = count;
            this.pins = pins;
        }

        public talus_pose* Of(RigidPose[] poses) => (talus_pose*)pins.Of(Require.Length(poses, count, nameof(poses)));

        public talus_velocity* Of(talus_velocity[] velocities) =>
            (talus_velocity*)pins.Of(Require.Length(velocities, count, nameof(velocities)));

        public talus_dynamics* Of(Dynamics[] dynamics)
        {
            if (Require.Length(dynamics, count, nameof(dynamics)) == null) return null;
            return (talus_dynamics*)pins.Of(Array.ConvertAll(dynamics, it => it.Raw()));
        }

        public void Read(Forces[] forces, Load[] loads, Reader read)
        {
            var rawForces = new talus_forces[Require.Length(forces, count, nameof(forces))?.Length ?? 0];
            var rawLoads = new talus_load[Require.Length(loads, count, nameof(loads))?.Length ?? 0];
            if (rawForces.Length > 0) rawForces[0].struct_size = (uint)sizeof(talus_forces);
            if (rawLoads.Length > 0) rawLoads[0].struct_size = (uint)sizeof(talus_load);
            Native.Check(read((talus_forces*)pins.Of(rawForces), (talus_load*)pins.Of(rawLoads)));
            for (int row = 0; row < rawForces.Length; ++row) forces[row] = Forces.Of(rawForces[row]);
            for (int row = 0; row < rawLoads.Length; ++row) loads[row] = Load.Of(rawLoads[row]);
        }
    }
}
