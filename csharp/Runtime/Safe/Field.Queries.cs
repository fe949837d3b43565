// The calls of a field that find its surface, as a sensor would. With `withLoads`, soil on bodies counts too.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public sealed unsafe partial class Field
    {
        /// <summary>It is NaN off the grid, and next to no-data.</summary>
        public double HeightAt(Vector point, bool withLoads = false)
        {
            double height;
            using (var it = Borrow())
                Check(talus_field_sample(it.Field, &point.X, (UIntPtr)1, withLoads ? 1u : 0u, &height, null));
            return height;
        }

        /// <summary>Fills `heights`, and `normals` unless that is null, with one for each point.</summary>
        public void Sample(Vector[] points, double[] heights, Vector[] normals = null, bool withLoads = false)
        {
            int count = Require.NotNull(points, nameof(points)).Length;
            Require.Length(Require.NotNull(heights, nameof(heights)), count, nameof(heights));
            Require.Length(normals, count, nameof(normals));
            using (var it = Borrow())
                fixed (Vector* at = points, ups = normals)
                fixed (double* found = heights)
                {
                    uint loads = withLoads ? 1u : 0u;
                    Check(talus_field_sample(it.Field, (double*)at, (UIntPtr)count, loads, found, (double*)ups));
                }
        }

        /// <summary>Fills `heights` with those above the robot's own, on a level grid that is centred on it and turns
        /// with its heading. The columns run along the robot's x.</summary>
        public void ReadHeightPatch(RigidPose robot, double[,] heights, double spacing, bool withLoads = false)
        {
            talus_rect size = RectOf(0, 0, heights, nameof(heights));
            using (var it = Borrow())
                fixed (double* first = heights)
                    Check(talus_field_height_patch(
                        it.Field, (talus_pose*)&robot, size.width, size.height, spacing, withLoads ? 1u : 0u, first));
        }

        public Hit CastRay(Vector origin, Vector direction, double reach = double.PositiveInfinity,
            bool withLoads = false)
        {
            var ray = new talus_ray { Origin = origin, Direction = direction, reach = reach };
            Hit hit;
            using (var it = Borrow())
                Check(talus_field_cast_rays(it.Field, &ray, (UIntPtr)1, withLoads ? 1u : 0u, (talus_hit*)&hit));
            return hit;
        }

        /// <summary>Fills `hits` with one for each ray.</summary>
        public void CastRays(talus_ray[] rays, Hit[] hits, bool withLoads = false)
        {
            int count = Require.NotNull(rays, nameof(rays)).Length;
            Require.Length(Require.NotNull(hits, nameof(hits)), count, nameof(hits));
            using (var it = Borrow())
                fixed (talus_ray* cast = rays)
                fixed (Hit* met = hits)
                    Check(talus_field_cast_rays(it.Field, cast, (UIntPtr)count, withLoads ? 1u : 0u, (talus_hit*)met));
        }
    }
}
