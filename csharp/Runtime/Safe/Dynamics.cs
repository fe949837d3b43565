// How a body responds to forces, and the motors that move it where there is no engine.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_dynamics`: how a body responds in the host's next step.</summary>
    public unsafe struct Dynamics
    {
        /// <summary>As [6, 6]: the acceleration that each unit of force and torque gives.</summary>
        public double[,] Mobility;
        /// <summary>What else acts on the body, such as its weight.</summary>
        public Wrench OtherForces;
        /// <summary>The same as an acceleration, for a host that has it so. The two are added.</summary>
        public Vector FreeLinear, FreeAngular;

        internal static Dynamics Of(talus_dynamics raw)
        {
            var mobility = new double[6, 6];
            for (int index = 0; index < 36; ++index) mobility[index / 6, index % 6] = raw.mobility[index];
            return new Dynamics
            {
                Mobility = mobility,
                OtherForces = *(Wrench*)&raw.other_forces,
                FreeLinear = ((Vector*)raw.free_acceleration)[0],
                FreeAngular = ((Vector*)raw.free_acceleration)[1],
            };
        }

        internal talus_dynamics Raw()
        {
            double[,] mobility = Require.Size(Require.NotNull(Mobility, "mobility"), 6, 6, "mobility");
            talus_dynamics raw;
            Check(talus_dynamics_init(&raw, (UIntPtr)sizeof(talus_dynamics)));
            for (int index = 0; index < 36; ++index) raw.mobility[index] = mobility[index / 6, index % 6];
            *(Wrench*)&raw.other_forces = OtherForces;
            ((Vector*)raw.free_acceleration)[0] = FreeLinear;
            ((Vector*)raw.free_acceleration)[1] = FreeAngular;
            return raw;
        }
    }

    /// <summary>A `talus_drive`: a motor along each of the world's axes, and one about each.</summary>
    public unsafe struct Drive
    {
        /// <summary>What each motor moves, in kg and kg m². With 0 it keeps to its command, whatever the soil
        /// does.</summary>
        public Vector Masses, Moments;
        /// <summary>The most that each gives, in N and N m.</summary>
        public Vector MostForce, MostTorque;
        /// <summary>What each aims for, in m/s and rad/s.</summary>
        public Vector Velocity, AngularVelocity;

        internal talus_drive Raw()
        {
            talus_drive raw;
            Check(talus_drive_init(&raw, (UIntPtr)sizeof(talus_drive)));
            ((Vector*)raw.inertia)[0] = Masses;
            ((Vector*)raw.inertia)[1] = Moments;
            ((Vector*)raw.limit)[0] = MostForce;
            ((Vector*)raw.limit)[1] = MostTorque;
            ((Vector*)raw.command)[0] = Velocity;
            ((Vector*)raw.command)[1] = AngularVelocity;
            return raw;
        }
    }
}
