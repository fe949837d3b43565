// The calls of a field that read, write and export its terrain. Arrays are [y, x], and their sizes are checked.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public sealed unsafe partial class Field
    {
        public talus_rect Grid
        {
            get
            {
                talus_field_options options = Options;
                return new talus_rect { width = options.width, height = options.height };
            }
        }

        public talus_totals Totals()
        {
            var totals = new talus_totals { struct_size = (uint)sizeof(talus_totals) };
            using (var it = Borrow()) Check(talus_field_get_totals(it.Field, &totals));
            return totals;
        }

        /// <summary>Each material's part of the mass in the totals.</summary>
        public long[] Masses()
        {
            var masses = new long[TALUS_MAX_MATERIALS];
            UIntPtr count;
            using (var it = Borrow())
                fixed (long* first = masses)
                    Check(talus_field_get_masses(it.Field, first, (UIntPtr)masses.Length, &count));
            Array.Resize(ref masses, (int)count);
            return masses;
        }

        /// <summary>The kilograms of each material in the ground of `rect`, or of the whole grid.</summary>
        public double[] Composition(talus_rect? rect = null)
        {
            talus_rect area = rect ?? Grid;
            var kilograms = new double[TALUS_MAX_MATERIALS];
            UIntPtr count;
            using (var it = Borrow())
                fixed (double* first = kilograms)
                    Check(talus_field_get_composition(it.Field, &area, first, (UIntPtr)kilograms.Length, &count));
            Array.Resize(ref kilograms, (int)count);
            return kilograms;
        }

        /// <summary>Makes the bank one material under a height, everywhere.</summary>
        public void WriteStratum(uint material, double top)
        {
            var array = new talus_array { data = &top, scalar = TALUS_F64 };
            using (var it = Borrow()) Check(talus_field_write_stratum(it.Field, null, material, &array));
        }

        /// <summary>Makes the bank one material under `tops`, from column `x` and row `y` on.</summary>
        public void WriteStratum(uint x, uint y, uint material, float[,] tops)
        {
            talus_rect rect = RectOf(x, y, tops, nameof(tops));
            using (var it = Borrow())
                fixed (float* data = tops)
                {
                    talus_buffer array = BufferOf(data, rect.width);
                    Check(talus_field_write_stratum(it.Field, &rect, material, (talus_array*)&array));
                }
        }

        /// <summary>Gives the whole height steps that fell.</summary>
        public long Pour(Vector point, double volume, uint material = 0, Vector velocity = default(Vector))
        {
            long steps;
            using (var it = Borrow())
                Check(talus_field_pour_moving(it.Field, &point.X, &velocity.X, volume, material, &steps));
            return steps;
        }

        public double HeightAt(Vector point, bool withLoads = false)
        {
            double height;
            using (var it = Borrow())
                Check(talus_field_sample(it.Field, &point.X, (UIntPtr)1, withLoads ? 1u : 0u, &height, null));
            return height;
        }

        public Hit CastRay(Vector origin, Vector direction, double reach = double.PositiveInfinity,
            bool withLoads = false)
        {
            var ray = new talus_ray { reach = reach };
            *(Vector*)ray.origin = origin;
            *(Vector*)ray.direction = direction;
            Hit hit;
            using (var it = Borrow())
                Check(talus_field_cast_rays(it.Field, &ray, (UIntPtr)1, withLoads ? 1u : 0u, (talus_hit*)&hit));
            return hit;
        }

        /// <summary>Sets the terrain from column `x` and row `y` on, as far as the array reaches.</summary>
        public void WriteHeights(uint x, uint y, float[,] heights, uint write = TALUS_WRITE_EDIT)
        {
            talus_rect rect = RectOf(x, y, heights, nameof(heights));
            using (var it = Borrow())
                fixed (float* data = heights)
                {
                    talus_buffer array = BufferOf(data, rect.width);
                    Check(talus_field_write_heights(it.Field, &rect, (talus_array*)&array, write));
                }
        }

        /// <summary>Fills the array with the terrain from column `x` and row `y` on.</summary>
        public void ReadHeights(uint x, uint y, float[,] heights)
        {
            talus_rect rect = RectOf(x, y, heights, nameof(heights));
            using (var it = Borrow())
                fixed (float* data = heights)
                {
                    talus_buffer buffer = BufferOf(data, rect.width);
                    Check(talus_field_read_heights(it.Field, &rect, &buffer));
                }
        }

        public talus_rect[] TakeChanges(int most = 64)
        {
            var rects = new talus_rect[most];
            UIntPtr count;
            using (var it = Borrow())
                fixed (talus_rect* first = rects)
                    Check(talus_field_take_changes(it.Field, first, (UIntPtr)most, &count));
            Array.Resize(ref rects, (int)count);
            return rects;
        }

        /// <summary>The rectangle of the host's grid that a change to `rect` of the field's affects.</summary>
        public talus_rect ExportRect(talus_rect rect, talus_format format)
        {
            using (var it = Borrow()) Check(talus_field_export_rect(it.Field, &rect, &format, &rect));
            return rect;
        }

        /// <summary>Fills the array from column `x` and row `y` of the host's grid on, in the host's format.</summary>
        public talus_export_report ExportPatch(uint x, uint y, talus_format format, float[,] samples)
        {
            talus_rect patch = RectOf(x, y, samples, nameof(samples));
            var report = new talus_export_report { struct_size = (uint)sizeof(talus_export_report) };
            using (var it = Borrow())
                fixed (float* data = samples)
                {
                    talus_buffer buffer = BufferOf(data, patch.width);
                    Check(talus_field_export_patch(it.Field, &patch, &format, &buffer, &report));
                }
            return report;
        }

        static talus_rect RectOf(uint x, uint y, float[,] values, string name)
        {
            if (values == null) throw new ArgumentNullException(name);
            uint rows = (uint)values.GetLength(0), columns = (uint)values.GetLength(1);
            return new talus_rect { x = x, y = y, width = columns, height = rows };
        }

        static void CheckSize(float[,] values, uint width, uint height, string name)
        {
            if (values.GetLength(0) == height && values.GetLength(1) == width) return;
            string size = $"[{values.GetLength(0)}, {values.GetLength(1)}]";
            throw new ArgumentException($"it is {size}, and must be [{height}, {width}]", name);
        }

        /// <summary>A `talus_array` is laid out the same.</summary>
        static talus_buffer BufferOf(float* data, uint width) => new talus_buffer
        {
            data = data,
            x_stride = (IntPtr)sizeof(float),
            y_stride = (IntPtr)((long)width * sizeof(float)),
            scalar = TALUS_F32,
        };
    }
}
