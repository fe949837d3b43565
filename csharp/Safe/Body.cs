// A body of a field. Each method is the talus_field_ call of the same name, which talus.h describes.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>It keeps its field from the garbage collector. Once it is removed, its calls throw.</summary>
    public sealed unsafe class Body
    {
        public readonly Field Field;
        public readonly ulong Id;

        /// <summary>A clone or a restored field has the same ids as the one that it came from.</summary>
        public Body(Field field, ulong id)
        {
            if (field == null) throw new ArgumentNullException(nameof(field));
            Field = field;
            Id = id;
        }

        public void Remove()
        {
            using (var it = Field.Borrow()) Check(talus_field_remove_body(it.Field, Id));
        }

        public void SetOptions(talus_body_options options)
        {
            using (var it = Field.Borrow()) Check(talus_field_set_body_options(it.Field, Id, &options));
        }

        public void SetPose(Pose pose)
        {
            using (var it = Field.Borrow()) Check(talus_field_set_pose(it.Field, Id, (talus_pose*)&pose));
        }

        public void Teleport(Pose pose)
        {
            using (var it = Field.Borrow()) Check(talus_field_teleport(it.Field, Id, (talus_pose*)&pose));
        }

        public void SetVelocity(Vector linear, Vector angular = default(Vector), Vector belt = default(Vector))
        {
            var velocity = new talus_velocity();
            *(Vector*)velocity.linear = linear;
            *(Vector*)velocity.angular = angular;
            *(Vector*)velocity.belt = belt;
            using (var it = Field.Borrow()) Check(talus_field_set_velocity(it.Field, Id, &velocity));
        }

        public void SetForceOptions(talus_force_options options)
        {
            using (var it = Field.Borrow()) Check(talus_field_set_force_options(it.Field, Id, &options));
        }

        /// <summary>`mobility` is 6 by 6, and the free acceleration is linear and angular.</summary>
        public void SetDynamics(double[,] mobility, Wrench otherForces = default(Wrench),
            Vector freeLinear = default(Vector), Vector freeAngular = default(Vector))
        {
            if (mobility == null) throw new ArgumentNullException(nameof(mobility));
            if (mobility.GetLength(0) != 6 || mobility.GetLength(1) != 6)
                throw new ArgumentException("it must be [6, 6]", nameof(mobility));
            var dynamics = new talus_dynamics { struct_size = (uint)sizeof(talus_dynamics) };
            dynamics.other_forces = *(talus_wrench*)&otherForces;
            for (int index = 0; index < 36; ++index) dynamics.mobility[index] = mobility[index / 6, index % 6];
            ((Vector*)dynamics.free_acceleration)[0] = freeLinear;
            ((Vector*)dynamics.free_acceleration)[1] = freeAngular;
            using (var it = Field.Borrow()) Check(talus_field_set_dynamics(it.Field, Id, &dynamics));
        }

        /// <summary>Where the last step left it.</summary>
        public Pose Pose
        {
            get
            {
                Pose pose;
                using (var it = Field.Borrow()) Check(talus_field_get_body_pose(it.Field, Id, (talus_pose*)&pose));
                return pose;
            }
        }

        public Load Load
        {
            get
            {
                var raw = new talus_load { struct_size = (uint)sizeof(talus_load) };
                using (var it = Field.Borrow()) Check(talus_field_get_load(it.Field, Id, &raw));
                return new Load
                {
                    Steps = raw.steps,
                    Volume = raw.volume,
                    Mass = raw.mass,
                    Center = *(Vector*)raw.center,
                    Axis = *(Vector*)raw.axis,
                };
            }
        }

        /// <summary>The kilograms of each material in its load.</summary>
        public double[] LoadComposition()
        {
            var kilograms = new double[TALUS_MAX_MATERIALS];
            UIntPtr count, room = (UIntPtr)kilograms.Length;
            using (var it = Field.Borrow())
                fixed (double* first = kilograms)
                    Check(talus_field_get_load_composition(it.Field, Id, first, room, &count));
            Array.Resize(ref kilograms, (int)count);
            return kilograms;
        }

        public Forces Forces
        {
            get
            {
                var raw = new talus_forces { struct_size = (uint)sizeof(talus_forces) };
                using (var it = Field.Borrow()) Check(talus_field_get_forces(it.Field, Id, &raw));
                return new Forces
                {
                    Total = *(Wrench*)&raw.total,
                    Load = *(Wrench*)&raw.load,
                    Cutting = *(Wrench*)&raw.cutting,
                    Bearing = *(Wrench*)&raw.bearing,
                    Traction = *(Wrench*)&raw.traction,
                    CuttingLimit = *(Wrench*)&raw.cutting_limit,
                    BearingLimit = raw.bearing_limit,
                    TractionLimit = raw.traction_limit,
                    ContactArea = raw.contact_area,
                    Sinkage = raw.sinkage,
                    ContactOffset = *(Vector*)raw.contact_offset,
                    ContactNormal = *(Vector*)raw.contact_normal,
                };
            }
        }
    }
}
