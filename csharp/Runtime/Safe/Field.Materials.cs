// The calls of a field that tell or set what its ground is made of. Arrays are [y, x].
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public sealed unsafe partial class Field
    {
        /// <summary>A field that was given no material has one, made from its repose angle.</summary>
        public talus_material Material(uint index = 0)
        {
            var material = new talus_material { struct_size = (uint)sizeof(talus_material) };
            using (var it = Borrow()) Check(talus_field_get_material(it.Field, index, &material));
            return material;
        }

        /// <summary>Each material's part of the mass in the totals.</summary>
        public long[] Masses()
        {
            using (var it = Borrow())
                return Listing.Of<long>((items, room, count) =>
                    talus_field_get_masses(it.Field, (long*)items, room, count), (int)TALUS_MAX_MATERIALS);
        }

        /// <summary>The kilograms of each material in the ground of `rect`, or of the whole grid.</summary>
        public double[] Composition(talus_rect? rect = null)
        {
            using (var it = Borrow())
                return Listing.Of<double>((items, room, count) =>
                {
                    talus_rect area = rect ?? Grid;
                    return talus_field_get_composition(it.Field, &area, (double*)items, room, count);
                }, (int)TALUS_MAX_MATERIALS);
        }

        /// <summary>What the column at `x` and `y` is made of.</summary>
        public talus_strata Strata(uint x, uint y)
        {
            var strata = new talus_strata { struct_size = (uint)sizeof(talus_strata) };
            using (var it = Borrow()) Check(talus_field_get_strata(it.Field, x, y, &strata));
            return strata;
        }

        /// <summary>Fills the arrays with the index of the material that shows, and of the bank's, from column `x` and
        /// row `y` on.</summary>
        public void ReadMaterials(uint x, uint y, byte[,] surface, byte[,] bank = null)
        {
            talus_rect rect = RectOf(x, y, surface, nameof(surface));
            Require.Size(bank, rect.width, rect.height, nameof(bank));
            using (var it = Borrow())
                fixed (byte* shown = surface, under = bank)
                    Check(talus_field_read_materials(it.Field, &rect, under, shown));
        }

        /// <summary>Gives each column a material by its index, from column `x` and row `y` on.</summary>
        public void WriteMaterials(uint x, uint y, byte[,] materials)
        {
            talus_rect rect = RectOf(x, y, materials, nameof(materials));
            using (var it = Borrow())
                fixed (byte* first = materials) Check(talus_field_write_materials(it.Field, &rect, first));
        }

        /// <summary>Gives one material to `rect`, or to the whole grid.</summary>
        public void FillMaterials(uint material, talus_rect? rect = null)
        {
            talus_rect area = rect ?? Grid;
            using (var it = Borrow()) Check(talus_field_fill_materials(it.Field, &area, material));
        }

        /// <summary>Makes the bank one material under a height, everywhere.</summary>
        public void WriteStratum(uint material, double top)
        {
            talus_array array = Everywhere(&top);
            using (var it = Borrow()) Check(talus_field_write_stratum(it.Field, null, material, &array));
        }

        /// <summary>Makes the bank one material under `tops`, from column `x` and row `y` on.</summary>
        public void WriteStratum(uint x, uint y, uint material, float[,] tops) =>
            OnGrid(x, y, tops, nameof(tops), (field, rect, values) =>
                talus_field_write_stratum(field, rect, material, (talus_array*)values));

        /// <summary>Sets the height under which nothing slides or is dug, everywhere. NaN means no bedrock.</summary>
        public void WriteBedrock(double height)
        {
            talus_array array = Everywhere(&height);
            using (var it = Borrow()) Check(talus_field_write_bedrock(it.Field, null, &array));
        }

        /// <summary>Sets the bedrock from column `x` and row `y` on.</summary>
        public void WriteBedrock(uint x, uint y, float[,] heights) =>
            OnGrid(x, y, heights, nameof(heights), (field, rect, values) =>
                talus_field_write_bedrock(field, rect, (talus_array*)values));
    }
}
