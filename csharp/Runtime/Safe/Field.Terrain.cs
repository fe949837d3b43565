// The calls of a field that read and write its terrain. Arrays are [y, x], and their sizes are checked.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public sealed unsafe partial class Field
    {
        delegate int GridCall(talus_field* field, talus_rect* rect, talus_buffer* values);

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

        /// <summary>Gives the whole height steps that fell. Only the dynamic model uses `velocity`.</summary>
        public long Pour(Vector point, double volume, uint material = 0, Vector velocity = default(Vector))
        {
            long steps;
            using (var it = Borrow())
                Check(talus_field_pour_moving(it.Field, &point.X, &velocity.X, volume, material, &steps));
            return steps;
        }

        /// <summary>Sets the terrain from column `x` and row `y` on, as far as the array reaches.</summary>
        public void WriteHeights(uint x, uint y, float[,] heights, uint write = TALUS_WRITE_EDIT) =>
            OnGrid(x, y, heights, nameof(heights), (field, rect, values) =>
                talus_field_write_heights(field, rect, (talus_array*)values, write));

        /// <summary>Levels the whole grid, with no array of its size.</summary>
        public void WriteHeights(double height, uint write = TALUS_WRITE_EDIT)
        {
            talus_array array = Everywhere(&height);
            using (var it = Borrow()) Check(talus_field_write_heights(it.Field, null, &array, write));
        }

        /// <summary>Fills the array with the terrain from column `x` and row `y` on.</summary>
        public void ReadHeights(uint x, uint y, float[,] heights) =>
            OnGrid(x, y, heights, nameof(heights), talus_field_read_heights);

        /// <summary>Fills the array with the metres of loose soil that bodies have pressed into each column.</summary>
        public void ReadCompaction(uint x, uint y, float[,] compaction) =>
            OnGrid(x, y, compaction, nameof(compaction), talus_field_read_compaction);

        /// <summary>Has the bank in `rect`, or everywhere, checked as if it had just been cut, so that walls that are
        /// too tall fail.</summary>
        public void Disturb(talus_rect? rect = null)
        {
            talus_rect area = rect ?? Grid;
            using (var it = Borrow()) Check(talus_field_disturb(it.Field, &area));
        }

        void OnGrid(uint x, uint y, float[,] values, string name, GridCall call)
        {
            talus_rect rect = RectOf(x, y, values, name);
            using (var it = Borrow())
                fixed (float* data = values)
                {
                    talus_buffer buffer = BufferOf(data, rect.width);
                    Check(call(it.Field, &rect, &buffer));
                }
        }

        static talus_rect RectOf(uint x, uint y, Array values, string name)
        {
            uint rows = (uint)Require.NotNull(values, name).GetLength(0), columns = (uint)values.GetLength(1);
            return new talus_rect { x = x, y = y, width = columns, height = rows };
        }

        /// <summary>With both strides 0, one value stands for every sample.</summary>
        static talus_array Everywhere(double* value) => new talus_array { data = value, scalar = TALUS_F64 };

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
