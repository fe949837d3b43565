// A body of a field. Each method is the talus_field_ call of the same name, which talus.h describes.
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
            Field = Require.NotNull(field, nameof(field));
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

        public void SetPose(RigidPose pose)
        {
            using (var it = Field.Borrow()) Check(talus_field_set_pose(it.Field, Id, (talus_pose*)&pose));
        }

        public void Teleport(RigidPose pose)
        {
            using (var it = Field.Borrow()) Check(talus_field_teleport(it.Field, Id, (talus_pose*)&pose));
        }

        public void SetVelocity(Vector linear, Vector angular = default(Vector), Vector belt = default(Vector))
        {
            var velocity = new talus_velocity { Linear = linear, Angular = angular, Belt = belt };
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
            talus_dynamics raw = new Dynamics
            {
                Mobility = mobility, OtherForces = otherForces, FreeLinear = freeLinear, FreeAngular = freeAngular,
            }.Raw();
            using (var it = Field.Borrow()) Check(talus_field_set_dynamics(it.Field, Id, &raw));
        }

        /// <summary>Goes back to the `mass` and `inertia` of its force options.</summary>
        public void ClearDynamics()
        {
            using (var it = Field.Borrow()) Check(talus_field_set_dynamics(it.Field, Id, null));
        }

        public talus_body_options Options
        {
            get
            {
                var options = new talus_body_options { struct_size = (uint)sizeof(talus_body_options) };
                using (var it = Field.Borrow()) Check(talus_field_get_body_options(it.Field, Id, &options));
                return options;
            }
        }

        public talus_force_options ForceOptions
        {
            get
            {
                var options = new talus_force_options { struct_size = (uint)sizeof(talus_force_options) };
                using (var it = Field.Borrow()) Check(talus_field_get_force_options(it.Field, Id, &options));
                return options;
            }
        }

        /// <summary>Where the last step left it.</summary>
        public RigidPose Pose
        {
            get
            {
                RigidPose pose;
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
                return Load.Of(raw);
            }
        }

        /// <summary>The kilograms of each material in its load.</summary>
        public double[] LoadComposition()
        {
            using (var it = Field.Borrow())
                return Listing.Of<double>((items, room, count) =>
                    talus_field_get_load_composition(it.Field, Id, (double*)items, room, count),
                    (int)TALUS_MAX_MATERIALS);
        }

        /// <summary>Fills `mesh` with its load as a closed, smooth surface, which is empty if it has none.</summary>
        public void ReadLoadMesh(SurfaceMesh mesh)
        {
            using (var it = Field.Borrow())
                Require.NotNull(mesh, nameof(mesh)).Fill((vertices, room, count, triangles, most, found) =>
                    talus_field_get_load_mesh(it.Field, Id, vertices, room, count, triangles, most, found));
        }

        /// <summary>Its layers as the soil sees them, loaded or not.</summary>
        public talus_body_column[] Columns()
        {
            using (var it = Field.Borrow())
                return Listing.Of<talus_body_column>((items, room, count) =>
                    talus_field_get_body_columns(it.Field, Id, (talus_body_column*)items, room, count));
        }

        /// <summary>Its triangles in the world, after a mesh has been thinned to what the grid can show.</summary>
        public Triangle[] Triangles()
        {
            using (var it = Field.Borrow())
                return Listing.Of<Triangle>((items, room, count) =>
                    talus_field_get_body_triangles(it.Field, Id, (double*)items, room, count));
        }

        public Forces Forces
        {
            get
            {
                var raw = new talus_forces { struct_size = (uint)sizeof(talus_forces) };
                using (var it = Field.Borrow()) Check(talus_field_get_forces(it.Field, Id, &raw));
                return Forces.Of(raw);
            }
        }
    }
}
