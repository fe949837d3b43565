// A field's terrain, materials and resets.
using System;
using System.Linq;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class GroundTests
{
    public static void TheMaterialsOfOptionsAreNotDropped()
    {
        using (Field field = Sand()) Thrown<ArgumentException>(() => new Field(field.Options));
    }

    public static void APlateAndAPackingSetHowMuchASoilBears()
    {
        var reading = new talus_plate_reading { diameter = 0.1, force = 400, depth = 0.05 };
        talus_material soil = Defaults.MaterialFromPlate(1500, 0.6, 0, reading);
        double area = Math.PI / 400, modulus = soil.bekker_kc / Math.Sqrt(area) + soil.bekker_kphi;
        Expect(Math.Abs(modulus * Math.Pow(0.05, soil.bekker_n) * area - 400) < 1e-6, "the curve passes through the reading");
        Expect(Defaults.Material(1500, 0.6, 0, packing: 0).bekker_kphi < Defaults.Material(1500, 0.6, 0).bekker_kphi, "loose soil is softer");
    }

    public static void AStratumIsWeighed()
    {
        talus_field_options options = Defaults.Field(20, 20, 0.1);
        options.bank = 1;
        using (var field = new Field(options, Defaults.Material(TALUS_PRESET_LOAM), Defaults.Material(TALUS_PRESET_ROAD)))
        {
            field.WriteStratum(1, -0.5);
            Expect(Math.Abs(field.Composition()[0] - 4 * 0.5 * 1700) < 1e-6, "half a metre of loam is left");
            long loam = field.Masses()[0];
            field.WriteStratum(3, 4, 1, new float[,] { { -0.25f, float.NaN } });
            Expect(loam - field.Masses()[0] == 250 * 1700, "one column has lost 250 steps of it");
        }
    }

    public static void CopiesContinueAlikeAndAResetReturns()
    {
        var slope = new float[3, 4] { { 0, 0, 0, 1 }, { 0, 0, 0, 1 }, { 0, 0, 0, 2 } };
        using (Field field = new Field(Defaults.Field(4, 3, 0.1), slope), clone = field.Clone(),
            restored = Field.Restore(field.Save()))
        {
            foreach (Field it in new[] { field, clone, restored }) it.Settle();
            Expect(!Same(HeightsOf(field), slope) && Same(HeightsOf(field), HeightsOf(clone)), "the clone slid alike");
            Expect(Same(HeightsOf(field), HeightsOf(restored)), "the restored field slid alike");
            field.WriteHeights(1, 1, new float[,] { { 5 } });
            Expect(HeightsOf(field)[1, 1] == 5, "a height was written");
            field.Reset(1);
            Expect(Same(HeightsOf(field), slope), "the reset undid both");
            field.WriteHeights(7);
            field.MarkStart();
            field.WriteHeights(8);
            field.Reset(1);
            Expect(HeightsOf(field)[1, 1] == 7, "a reset returns to the start that was marked");
        }
    }

    static Field Bank()
    {
        talus_field_options options = Defaults.Field(20, 12, 0.1);
        options.bank = 1;
        return new Field(options, Defaults.Material(TALUS_PRESET_DRY_SAND), Defaults.Material(TALUS_PRESET_ROAD));
    }

    public static void MaterialsAreReadWhereTheyWereWritten()
    {
        using (Field field = Bank())
        {
            Expect(field.Material(1).density == Defaults.Material(TALUS_PRESET_ROAD).density, "the second is the road");
            field.FillMaterials(1, new talus_rect { x = 2, y = 1, width = 3, height = 1 });
            field.WriteMaterials(3, 1, new byte[,] { { 0 }, { 1 } });
            field.Pour(new Vector(0.2, 0.1, 1), 0.0001, material: 0);
            byte[,] surface = new byte[2, 3], bank = new byte[2, 3];
            field.ReadMaterials(2, 1, surface, bank);
            Expect(bank.Cast<byte>().SequenceEqual(new byte[] { 1, 0, 1, 0, 1, 0 }), "the bank is as written");
            Expect(surface.Cast<byte>().SequenceEqual(new byte[] { 0, 0, 1, 0, 1, 0 }), "the poured sand shows");
            talus_strata strata = field.Strata(2, 1);
            Expect(strata.bank_material == 1 && strata.floor == 0 && Near(strata.height, 0.01), "sand lies on road");
            Thrown<ArgumentException>(() => field.ReadMaterials(2, 1, surface, new byte[3, 2]));
        }
    }

    public static void ASurveyedWallStandsUntilItIsDisturbedUnlessItIsRock()
    {
        using (Field field = Bank())
        {
            field.WriteHeights(1, TALUS_WRITE_SURVEY);
            field.WriteBedrock(-1);
            field.WriteHeights(4, 5, new float[,] { { 3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3 } }, TALUS_WRITE_SURVEY);
            field.WriteBedrock(14, 5, new float[,] { { 3 } });
            field.Settle();
            Expect(HeightsOf(field)[5, 4] == 3 && HeightsOf(field)[0, 19] == 1, "it is as surveyed");
            field.Disturb();
            field.Settle();
            Expect(HeightsOf(field)[5, 4] < 2 && HeightsOf(field)[5, 14] == 3, "the sand fell and the rock stood");
            Expect(field.Strata(0, 0).bedrock == -1, "there is bedrock everywhere");
        }
    }

    public static void AnEpisodeBringsNewGroundAndKeepsTheSeed()
    {
        using (Field field = Bank())
        {
            var episode = new Episode { Seed = 7, Heights = new double[12, 20], MaterialMap = new byte[12, 20] };
            episode.Heights[2, 15] = 0.25;
            episode.MaterialMap[2, 15] = 1;
            field.Reset(episode);
            Expect(HeightsOf(field)[2, 15] == 0.25 && field.Strata(15, 2).bank_material == 1, "the ground is new");
            field.Reset(new Episode { Level = 2, Materials = new[] { Defaults.Material(TALUS_PRESET_LOAM) } });
            Expect(HeightsOf(field)[2, 15] == 2 && field.Masses().Length == 1, "it is level loam");
            Expect(field.Options.seed == 7, "the seed stayed");
            Thrown<ArgumentException>(() => field.Reset(new Episode { Heights = new double[20, 12] }));
            Thrown<ArgumentException>(() => field.Reset(new Episode { Heights = episode.Heights, Level = 1 }));
        }
    }

    public static void SoilSlidesOffAHostsLayer()
    {
        using (Field field = Sand())
        {
            field.SetLayers(3, 4, new talus_layer { bottom = 0.5, top = 0.6, soil = 0.2 });
            var pair = new talus_pair { x = 3, y = 4, layer = 0, to_x = 4, to_y = 4 };
            Expect(field.CheckPair(pair) == 40 && Near(field.Layers(3, 4).Single().soil, 0.2), "a check moves nothing");
            Expect(field.MovePair(pair) == 40, "the move found the same");
            double left = field.Layers(3, 4).Single().soil;
            Expect(left < 0.2 && Near(left + HeightsOf(field)[4, 4], 0.2), "what it lost is on the ground");
        }
    }

    public static void QueriesAgreeOnASlope()
    {
        var slope = new float[9, 11];
        for (int y = 0; y < 9; ++y)
            for (int x = 0; x < 11; ++x) slope[y, x] = 0.25f * x;
        using (var field = new Field(Defaults.Field(11, 9, 1), slope))
        {
            Vector[] points = { new Vector(2, 3, 0), new Vector(6.5, 1, 0), new Vector(-5, 0, 0) };
            var heights = new double[3];
            var normals = new Vector[3];
            field.Sample(points, heights, normals);
            Expect(heights[0] == field.HeightAt(points[0]) && Near(heights[1], 1.625), "points are on the slope");
            Expect(Near(normals[0].X / normals[0].Z, -0.25) && double.IsNaN(heights[2]), "one is off the grid");

            var hits = new Hit[2];
            var down = new talus_ray { Origin = new Vector(4, 4, 3), Direction = new Vector(0, 0, -1), reach = 9 };
            talus_ray brief = down;
            brief.reach = 1;
            field.CastRays(new[] { down, brief }, hits);
            Expect(Near(hits[0].Distance, 2) && double.IsInfinity(hits[1].Distance), "only the long ray hits");

            var patch = new double[2, 3];
            field.ReadHeightPatch(new RigidPose(4, 4, 3), patch, 2);
            Expect(Near(patch[0, 0], -2.5) && Near(patch[1, 2], -1.5), "the patch rises along the robot's x");
            Thrown<ArgumentException>(() => field.Sample(points, new double[2]));
            Thrown<ArgumentException>(() => field.CastRays(new[] { down }, hits));
        }
    }
}
