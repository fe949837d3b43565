// Exports, meshes and parcels.
using System;
using System.Linq;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class DrawingTests
{
    public static void PatchesOfTheChangesAddUpToTheTerrain()
    {
        using (Field field = Unsettled())
        {
            field.Settle();
            var patched = new float[41, 65];
            foreach (talus_rect change in field.TakeChanges())
            {
                talus_rect at = field.ExportRect(change, Defaults.Format());
                var patch = new float[at.height, at.width];
                field.ExportPatch(at.x, at.y, Defaults.Format(), patch);
                for (int y = 0; y < at.height; ++y)
                    for (int x = 0; x < at.width; ++x) patched[at.y + y, at.x + x] = patch[y, x];
            }
            Expect(patched[20, 50] > 0.2 && Same(patched, HeightsOf(field)), "they are the same");
        }
    }

    public static void AnExportFillsTheHostsWholeGrid()
    {
        using (Field field = Unsettled())
        {
            field.Settle();
            var whole = new float[41, 65];
            talus_export_report report = field.Export(field.TakeChanges(), Defaults.Format(), whole);
            Expect(Same(whole, HeightsOf(field)), "it is the terrain");
            Expect(report.highest > 0.2 && Near(report.highest, whole.Cast<float>().Max()), "the peak is reported");
            talus_format coarse = Defaults.Format();
            coarse.coarsening = 2;
            var half = new float[21, 33];
            field.Export(new[] { field.Grid }, coarse, half);
            Expect(half[10, 25] > 0.2, "a coarser grid has the pile");
            Thrown<ArgumentException>(() => field.Export(new[] { field.Grid }, Defaults.Format(), half));
        }
    }

    public static void AMeshFollowsTheTerrainAndKeepsItsArrays()
    {
        using (Field field = Unsettled())
        {
            var corner = new talus_rect { width = 3, height = 2 };
            ulong whole = field.TerrainChecksum(), far = field.TerrainChecksum(corner);
            field.Settle();
            Expect(field.TerrainChecksum() != whole && field.TerrainChecksum(corner) == far, "only the pile changed");
            var mesh = new SurfaceMesh();
            field.ReadTerrainMesh(mesh);
            Expect(mesh.VertexCount == 65 * 41 && mesh.TriangleCount == 2 * 64 * 40, "each square has two triangles");
            Expect(mesh.Indices.Max() == mesh.VertexCount - 1, "they use the last vertex");
            talus_vertex[] vertices = mesh.Vertices;
            Expect(Near(vertices[20 * 65 + 50].Position.Z, HeightsOf(field)[20, 50]), "the peak is in it");
            field.ReadTerrainMesh(mesh, corner);
            Expect(mesh.VertexCount == 6 && mesh.TriangleCount == 4 && mesh.Vertices == vertices, "it is used again");
        }
    }

    public static void ParcelsFlyAndLand()
    {
        talus_field_options options = Defaults.Field(65, 41, 0.05);
        options.model = TALUS_MODEL_DYNAMIC;
        using (var field = new Field(options))
        {
            field.Pour(new Vector(0.5, 0.5, 3), 0.001, velocity: new Vector(2, 0, 0));
            field.Pour(new Vector(0.5, 1.5, 3), 0.001);
            field.Step(0.5);
            var parcels = new talus_parcel[options.max_parcels];
            Expect(field.ReadParcels(parcels) == 2 && Near(parcels[0].Position.X, 1.5), "one has flown a metre");
            Expect(field.ReadParcels(new talus_parcel[1]) == 1, "a short array is not overrun");
            field.Settle();
            Expect(field.ReadParcels(parcels) == 0, "they have landed");
        }
    }
}
