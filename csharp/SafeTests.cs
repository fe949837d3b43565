// Tests of the safe classes. Only the test of a lease has unsafe code, so the others show that a user needs none.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;
using Talus;
using Talus.Safe;
using static Talus.Native;

static class SafeTests
{
    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected that " + what);
    }

    static Kind Thrown<Kind>(Action call) where Kind : Exception
    {
        try { call(); }
        catch (Kind thrown) { return thrown; }
        throw new Exception("expected a " + typeof(Kind).Name);
    }

    static Field Sand() => new Field(Defaults.Field(65, 41, 0.05), Defaults.Material(TALUS_PRESET_DRY_SAND));

    static Field Unsettled()
    {
        Field field = Sand();
        field.Pour(new Vector(2.5, 1, 0), 0.1);
        return field;
    }

    static float[,] HeightsOf(Field field)
    {
        var heights = new float[field.Grid.height, field.Grid.width];
        field.ReadHeights(0, 0, heights);
        return heights;
    }

    static bool Same(float[,] a, float[,] b) => a.Cast<float>().SequenceEqual(b.Cast<float>());

    public static void ValuesAreLaidOutAsTheAbis()
    {
        Func<Type, Type, bool> match = (safe, raw) => Marshal.SizeOf(safe) == Marshal.SizeOf(raw);
        Expect(match(typeof(Pose), typeof(talus_pose)) && match(typeof(Wrench), typeof(talus_wrench)),
            "poses and wrenches match");
        Expect(match(typeof(Hit), typeof(talus_hit)) && match(typeof(WakeVolume), typeof(talus_wake_volume)),
            "hits and volumes match");
    }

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

    public static void APlateRestsAtBekkersDepth()
    {
        const double Mass = 200, Dt = 1.0 / 240;
        var mobility = new double[6, 6];
        mobility[2, 2] = 1 / Mass;
        using (Field field = Sand())
        {
            double height = 0.15, speed = 0;
            Body plate = field.AddBody(new Pose(1, 1, height), Shape.Box(new Vector(0.15, 0.15, 0.15)));
            plate.SetForceOptions(Defaults.Forces());
            for (double time = 0; time < 3; time += Dt)
            {
                double gravity = 9.81 * Math.Min(time / 2, 1);
                plate.SetPose(new Pose(1, 1, height));
                plate.SetVelocity(new Vector(0, 0, speed));
                plate.SetDynamics(mobility, freeLinear: new Vector(0, 0, -gravity));
                field.Step(Dt);
                speed += (plate.Forces.Total.Force.Z / Mass - gravity) * Dt;
                height += speed * Dt;
            }
            talus_material sand = Defaults.Material(TALUS_PRESET_DRY_SAND);
            double depth = Math.Pow(Mass * 9.81 / 0.09 / (sand.bekker_kc / 0.3 + sand.bekker_kphi), 1 / sand.bekker_n);
            Expect(Math.Abs(plate.Forces.Sinkage - depth) < 0.001, "it sank");
            Expect(Math.Abs(0.15 - plate.Pose.Position.Z - depth) < 0.001, "its pose followed");
        }
    }

    public static void AMeshCatchesSoilAfterItsPreparedShapeIsGone()
    {
        float[] corners = { -500, -500, 0, 500, -500, 0, 500, 500, 0, -500, 500, 0 };
        using (Field field = Sand())
        {
            Body tray;
            Shape square = Shape.Mesh(corners, new[] { 0, 1, 2, 0, 2, 3 }, 0.001).At(new Pose(0, 0, 1));
            using (PreparedShape shape = field.Prepare(square))
                tray = field.AddBody(new Pose(1, 1, 0), shape);
            long steps = field.Pour(new Vector(1, 1, 2), 0.005);
            field.Settle();
            Expect(steps > 0 && tray.Load.Steps == steps && tray.Load.Center.Z > 1, "the load is on the tray");
            Expect(field.CastRay(new Vector(1, 1, 3), new Vector(0, 0, -1), withLoads: true).Distance < 2,
                "a ray meets it");
        }
    }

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
        }
    }

    public static void BadInputThrows()
    {
        Expect(Thrown<TalusException>(() => new Field(Defaults.Field(9, 9, -1))).Message.Contains("cell_size"),
            "the option is named");
        Expect(Thrown<TalusException>(() => Field.Restore(new byte[9])).Status == TALUS_ERROR_BAD_SNAPSHOT,
            "the status is kept");
        Thrown<ArgumentException>(() => new Field(Defaults.Field(4, 3, 1), new float[4, 3]));
        Thrown<ArgumentException>(() => Shape.Mesh(new float[8], new int[3]));
        using (Field field = Sand())
        {
            Thrown<TalusException>(() => field.ReadHeights(60, 0, new float[2, 6]));
            Shape badIndex = Shape.Mesh(new float[9], new[] { 0, 1, -1 });
            Thrown<TalusException>(() => field.AddBody(new Pose(1, 1, 1), badIndex));
            Thrown<ArgumentNullException>(() => field.AddBody(new Pose(1, 1, 1), Shape.Sphere(1), null));
            Body ball = field.AddBody(new Pose(1, 1, 1), Shape.Sphere(0.1));
            Thrown<ArgumentException>(() => ball.SetDynamics(new double[3, 3]));
            ball.Remove();
            Expect(Thrown<TalusException>(ball.Remove).Status == TALUS_ERROR_STALE_BODY, "a removed body is stale");
        }
    }

    public static void UseAfterDisposalThrows()
    {
        Field field = Sand();
        Body ball = field.AddBody(new Pose(1, 1, 1), Shape.Sphere(0.1));
        field.Dispose();
        field.Dispose();
        Thrown<ObjectDisposedException>(() => field.Step());
        Thrown<ObjectDisposedException>(() => ball.SetPose(new Pose(0, 0, 0)));
    }

    public static void DisposalWaitsForTheCallInProgress()
    {
        Field field = Unsettled();
        talus_report report = field.Settle(progress =>
        {
            var other = new Thread(field.Dispose);
            other.Start();
            other.Join();
            return true;
        });
        Expect(report.equilibrium == 1, "the call finished");
        Thrown<ObjectDisposedException>(() => field.Step());
    }

    public static unsafe void ALeaseServesRawCalls()
    {
        Field field = Sand();
        using (Lease lease = field.Borrow())
        {
            field.Dispose();
            talus_rect corner = new talus_rect { width = 2, height = 2 };
            Check(talus_field_disturb(lease.Field, &corner));
        }
        Expect(field.IsClosed, "it was freed after the lease");
    }

    public static void ACallbacksExceptionComesOutOfTheCall()
    {
        using (Field field = Unsettled())
        {
            Thrown<FormatException>(() => field.Settle(progress => { throw new FormatException(); }));
            var nested = Thrown<TalusException>(() => field.Settle(progress => field.Totals().steps > 0));
            Expect(nested.Status == TALUS_ERROR_BUSY, "a call from a callback is refused");
            Expect(field.Settle().equilibrium == 1, "the field still works");
        }
        using (var field = new Field(Defaults.Field(257, 257, 0.02)))
        {
            // A small pile is at rest before the first report.
            field.Pour(new Vector(2.5, 2.5, 0), 2);
            Expect(field.Settle(progress => false).equilibrium == 0, "it can be cancelled");
        }
    }

    sealed class Row : IPool
    {
        public readonly bool[] Fixed = new bool[100];
        public bool IsBroken;

        public int Count => Fixed.Length;
        public Grain Read(int index) =>
            IsBroken ? Fail() : new Grain { Position = new Vector(0.1 * index, 0, 0), IsFixed = Fixed[index] };
        public void SetFixed(int index, bool isFixed) { Fixed[index] = isFixed; }

        static Grain Fail() { throw new FormatException(); }
    }

    public static void GrainsSleepAwayFromABall()
    {
        var row = new Row { IsBroken = true };
        using (var sleep = new SleepController(row, Defaults.Sleep()))
        {
            Thrown<FormatException>(sleep.Arm);
            row.IsBroken = false;
            sleep.Arm();
            sleep.Update(0.01, WakeVolume.Sphere(new Vector(0, 0, 0), 0.2), WakeVolume.Box(new Pose(9, 0, 0),
                new Vector(0.1, 0.1, 0.1)));
            Expect(Array.IndexOf(row.Fixed, true) == 6 && !row.Fixed[90] && row.Fixed[70],
                "those near a volume are awake");
            Expect(sleep.Stats.sleeping_count == row.Fixed.Count(it => it), "the others are counted");
            sleep.Release();
            Expect(!row.Fixed.Any(it => it), "release woke the rest");
        }
    }

    public static void OnlyTheDefaultReachRisesToTheSurface()
    {
        foreach (bool isSpecified in new[] { false, true })
        {
            var row = new Row();
            talus_sleep_options options = isSpecified ? Defaults.SpecifiedSleep() : Defaults.Sleep();
            options.up_axis = TALUS_SLEEP_UP_X;
            using (var sleep = new SleepController(row, options))
            {
                sleep.Arm();
                sleep.Update(0.01, WakeVolume.Sphere(new Vector(0, 0, 0), 0));
                Expect(!row.Fixed[0] && row.Fixed[99] == isSpecified, "the top grain sleeps only as specified");
            }
        }
    }

    public static void AVolumeWrapsRoundThePeriod()
    {
        var row = new Row();
        talus_sleep_options options = Defaults.Sleep();
        unsafe { options.period[0] = 10; }
        using (var sleep = new SleepController(row, options))
        {
            sleep.Arm();
            sleep.Update(0.01, WakeVolume.Sphere(new Vector(0, 0, 0), 0));
            Expect(!row.Fixed[98] && row.Fixed[95], "those across the seam are awake");
        }
    }

    public static void ACouplingRestsATableAndItsCopyGoesOnAlike()
    {
        using (Field field = Sand())
        using (var coupling = new Coupling(field))
        {
            var machines = new Machines();
            var table = new Link(new Vector(1, 1, 0.1), 60, new Vector(5, 5, 5)) { Force = new Vector(0, 0, -600) };
            machines.Links.Add(table);
            machines.Joints.Add(new Joint(TALUS_JOINT_SLIDER, TALUS_WORLD, 0, table.Position, new Vector(0, 0, 1)));
            machines.Constrain(Coupling.Motor(-1, 100), TALUS_TERM_JOINT, 0, 0);
            Body foot = field.AddBody(new Pose(1, 1, 0.1), Shape.Box(new Vector(0.1, 0.1, 0.1)));
            foot.SetForceOptions(Defaults.Forces());
            coupling.AddHeightfield();
            for (int step = 0; step < 100; ++step)
            {
                machines.Links[0] = table;
                machines.Mounts.Clear();
                machines.Mounts.Add(Mount.OnLink(foot, new Pose(1, 1, table.Position.Z), 0));
                coupling.Step(machines, 0.01);
                table.Velocity.Z += 0.01 * (coupling.Wrenches[0].Force.Z - 700) / 60;
                table.Position.Z += 0.01 * table.Velocity.Z;
            }
            Expect(Math.Abs(coupling.Wrenches[0].Force.Z - 700) < 1, "the soil bears the weight and the motor");
            coupling.UpdateGround();
            Expect(coupling.ReadPatch(coupling.Patches()[0]).Cast<float>().Min() < -0.01, "the ground shows the print");
            using (Field other = field.Clone())
            using (Coupling copy = Coupling.Restore(other, coupling.Save()))
            {
                coupling.Step(machines, 0.01);
                copy.Step(machines, 0.01);
                Expect(copy.Wrenches[0].Force.Z == coupling.Wrenches[0].Force.Z, "the copy gives the same bits");
            }
        }
    }

    static int Main()
    {
        int failed = 0;
        MethodInfo[] tests = typeof(SafeTests).GetMethods(BindingFlags.Public | BindingFlags.Static);
        foreach (MethodInfo test in tests)
        {
            try { test.Invoke(null, null); }
            catch (TargetInvocationException thrown)
            {
                ++failed;
                Console.WriteLine($"{test.Name} failed: {thrown.InnerException}");
            }
        }
        Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
        return failed == 0 && tests.Length > 0 ? 0 : 1;
    }
}
