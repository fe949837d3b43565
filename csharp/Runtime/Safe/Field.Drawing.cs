// The calls of a field that give the host what to draw: changed heights, meshes, and the soil in flight.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public sealed unsafe partial class Field
    {
        /// <summary>The rectangles that have changed since the last call. Beyond `most`, some are joined.</summary>
        public talus_rect[] TakeChanges(int most = 64)
        {
            using (var it = Borrow())
                return Listing.Of<talus_rect>((items, room, count) =>
                    talus_field_take_changes(it.Field, (talus_rect*)items, room, count), most);
        }

        /// <summary>The rectangle of the host's grid that a change to `rect` of the field's affects.</summary>
        public talus_rect ExportRect(talus_rect rect, talus_format format)
        {
            using (var it = Borrow()) Check(talus_field_export_rect(it.Field, &rect, &format, &rect));
            return rect;
        }

        /// <summary>Fills the array from column `x` and row `y` of the host's grid on, in the host's format. Unity's
        /// `SetHeightsDelayLOD` takes its area from the array's size, so it needs such a patch.</summary>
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

        /// <summary>Writes what `rects` of the field cover into `samples`, which is the host's whole grid, and never a
        /// patch of it.</summary>
        public talus_export_report Export(talus_rect[] rects, talus_format format, float[,] samples)
        {
            var count = (UIntPtr)Require.NotNull(rects, nameof(rects)).Length;
            talus_rect whole = ExportRect(Grid, format);
            Require.Size(Require.NotNull(samples, nameof(samples)), whole.width, whole.height, nameof(samples));
            var report = new talus_export_report { struct_size = (uint)sizeof(talus_export_report) };
            using (var it = Borrow())
                fixed (talus_rect* first = rects)
                fixed (float* data = samples)
                {
                    talus_buffer buffer = BufferOf(data, whole.width);
                    Check(talus_field_export(it.Field, first, count, &format, &buffer, null, &report));
                }
            return report;
        }

        /// <summary>Fills `mesh` with the terrain in `rect`, or all of it. Each sample has a vertex, x
        /// fastest.</summary>
        public void ReadTerrainMesh(SurfaceMesh mesh, talus_rect? rect = null)
        {
            using (var it = Borrow())
                Require.NotNull(mesh, nameof(mesh)).Fill((vertices, room, count, triangles, most, found) =>
                {
                    talus_rect area = rect ?? Grid;
                    return talus_field_get_terrain_mesh(it.Field, &area, vertices, room, count, triangles, most, found);
                });
        }

        /// <summary>A number that changes when the mesh of `rect`, or of the whole grid, does. It costs far
        /// less.</summary>
        public ulong TerrainChecksum(talus_rect? rect = null)
        {
            talus_rect area = rect ?? Grid;
            ulong checksum;
            using (var it = Borrow()) Check(talus_field_get_terrain_checksum(it.Field, &area, &checksum));
            return checksum;
        }

        /// <summary>Fills the array with the soil in flight, oldest first, and gives how many it wrote. An array of the
        /// options' `max_parcels` always holds them all, so keep one from frame to frame.</summary>
        public int ReadParcels(talus_parcel[] parcels)
        {
            UIntPtr count, room = (UIntPtr)Require.NotNull(parcels, nameof(parcels)).Length;
            using (var it = Borrow())
                fixed (talus_parcel* first = parcels) Check(talus_field_get_parcels(it.Field, first, room, &count));
            return Math.Min((int)count, parcels.Length);
        }
    }
}
