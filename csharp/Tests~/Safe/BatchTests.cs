// Many fields in one call.
using System;
using System.Linq;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class BatchTests
{
    sealed class Yard : IDisposable
    {
        public readonly Field[] Fields = { Sand(), Sand(), Sand() };
        /// <summary>In the opposite order to their fields.</summary>
        public readonly Body[] Boxes;

        public Yard() { Boxes = Fields.Reverse().Select(field => AddBox(field, 1, 0.1)).ToArray(); }

        public void Dispose() => Array.ForEach(Fields, field => field.Dispose());
    }

    static RigidPose[] Sunk(params double[] depths) => Array.ConvertAll(depths, it => new RigidPose(1, 1, 0.1 - it));

    public static void ABatchOnThreadsGivesTheBitsOfSingleFields()
    {
        using (Yard yard = new Yard(), singles = new Yard())
        using (var threads = new Threads(2))
        {
            var batch = new Batch(yard.Fields, yard.Boxes, threads);
            talus_report[] reports = null;
            for (int step = 0; step < 10; ++step)
            {
                RigidPose[] poses = Sunk(0.001 * step, 0.002 * step, 0.003 * step);
                reports = batch.Step(0.01, poses);
                for (int row = 0; row < 3; ++row) singles.Boxes[row].SetPose(poses[row]);
                foreach (Field field in singles.Fields) field.Step(0.01);
            }
            Expect(reports.Length == 3 && reports.All(it => it.body_area.width > 0), "each field reports");
            var forces = new Forces[3];
            batch.Read(forces, new Load[3]);
            Expect(forces.SequenceEqual(singles.Boxes.Select(it => it.Forces)), "the forces are the same");
            Expect(forces[2].Total.Force.Z > forces[0].Total.Force.Z, "the deepest box is pushed hardest");

            var patches = new double[3, 2, 5];
            var last = new double[2, 5];
            batch.ReadHeightPatches(patches, 0.1);
            singles.Fields[0].ReadHeightPatch(singles.Boxes[2].Pose, last, 0.1);
            Expect(last[0, 0] < 0 && patches.Cast<double>().Skip(20).SequenceEqual(last.Cast<double>()), "patches match");
        }
    }

    public static void AResetLeavesTheFieldsWithNoEpisode()
    {
        using (var yard = new Yard())
        {
            foreach (Field field in yard.Fields) field.WriteHeights(0, 0, new float[,] { { 1 } });
            var batch = new Batch(yard.Fields, yard.Boxes);
            batch.Reset(new[] { new Episode { Level = -2 }, null, new Episode() }, Sunk(-1, -2, -3));
            Expect(yard.Fields.Select(it => HeightsOf(it)[0, 0]).SequenceEqual(new float[] { -2, 1, 0 }), "two were reset");
            Expect(Near(yard.Boxes[2].Pose.Position.Z, 3.1) && Near(yard.Boxes[1].Pose.Position.Z, 0.1), "theirs moved");
        }
    }

    public static void AStrongerMotorPressesDeeper()
    {
        using (var yard = new Yard())
        {
            Drive[] drives = Array.ConvertAll(new[] { 100.0, 300, 900 }, force => new Drive
            {
                Masses = new Vector(0, 0, 50), MostForce = new Vector(0, 0, force), Velocity = new Vector(0, 0, -0.1),
            });
            RigidPose[] poses = Sunk(0, 0, 0);
            new Batch(yard.Fields, yard.Boxes).Drive(drives, poses, new talus_velocity[3], 0.01, 150);
            Expect(poses[2].Position.Z < poses[1].Position.Z && poses[1].Position.Z < poses[0].Position.Z, "they differ");
            Expect(Math.Abs(yard.Boxes[1].Forces.Total.Force.Z - 300) < 15, "the soil stalls the motor");
        }
    }

    public static void StepAllStepsEachField()
    {
        using (Field flat = Sand(), pile = Unsettled(), single = Unsettled())
        {
            talus_report[] reports = Batch.StepAll(new[] { flat, pile }, 0.01, threads: 2);
            single.SetThreads(2);
            single.Step(0.01);
            Expect(reports[0].equilibrium == 1 && reports[1].equilibrium == 0, "only the pile still moves");
            Expect(Same(HeightsOf(pile), HeightsOf(single)) && single.Options.threads == 2, "threads change nothing");
        }
    }

    public static void BadRowsAreRefused()
    {
        using (var yard = new Yard())
        {
            var batch = new Batch(yard.Fields, yard.Boxes);
            Thrown<ArgumentException>(() => new Batch(new[] { yard.Fields[0] }, yard.Boxes));
            Thrown<ArgumentException>(() => batch.Step(0.01, Sunk(0, 0)));
            Thrown<ArgumentException>(() => batch.Read(new Forces[4]));
            Thrown<ArgumentException>(() => batch.ReadHeightPatches(new double[2, 3, 3], 0.1));
            Thrown<ArgumentException>(() => batch.Reset(new Episode[2]));
            Thrown<ArgumentException>(() => batch.Drive(new Drive[2], Sunk(0, 0, 0), new talus_velocity[3], 0.01));
            Expect(Thrown<TalusException>(() => batch.Step(0.01, Sunk(0, double.NaN, 0))).Message.Contains("row 1"),
                "the row is named");
            yard.Fields[2].Dispose();
            Thrown<ObjectDisposedException>(() => batch.Step(0.01));
            yard.Fields[0].Dispose();
            Expect(yard.Fields[0].IsClosed, "the refused call let go of the other fields");
        }
    }
}
