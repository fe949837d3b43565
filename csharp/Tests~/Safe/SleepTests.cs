// The sleep controller.
using System;
using System.Linq;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class SleepTests
{
    sealed class Row : IPool
    {
        public bool[] Fixed = new bool[100];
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
            sleep.Update(0.01, WakeVolume.Sphere(new Vector(0, 0, 0), 0.2), WakeVolume.Box(new RigidPose(9, 0, 0),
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
        options.Period = new Vector(10, 0, 0);
        using (var sleep = new SleepController(row, options))
        {
            sleep.Arm();
            sleep.Update(0.01, WakeVolume.Sphere(new Vector(0, 0, 0), 0));
            Expect(!row.Fixed[98] && row.Fixed[95], "those across the seam are awake");
        }
    }

    public static void ARestoredControllerFreezesACopyOfThePool()
    {
        Row row = new Row(), copy = new Row();
        talus_sleep_options options = Defaults.Sleep();
        options.halo = 0.55;
        using (var sleep = new SleepController(row, options))
        {
            sleep.Arm();
            sleep.Update(0.01, WakeVolume.Sphere(new Vector(0, 0, 0), 0));
            Expect(sleep.Sleeping().SequenceEqual(Enumerable.Range(6, 94)), "the sleepers are listed");
            using (SleepController restored = SleepController.Restore(copy, sleep.Save()))
            {
                restored.Attach();
                Expect(copy.Fixed.SequenceEqual(row.Fixed) && restored.Options.halo == 0.55, "the copy is the same");
            }
            sleep.Detach();
            Expect(sleep.Stats.armed == 0 && row.Fixed[99], "detaching wakes nothing");
        }
    }

    public static void ThePoolMayChangeIfThatIsAnnounced()
    {
        var row = new Row();
        using (var sleep = new SleepController(row, Defaults.Sleep()))
        {
            sleep.Arm();
            Array.Resize(ref row.Fixed, 103);
            Expect(Thrown<TalusException>(() => sleep.Update(0.01)).Status == TALUS_ERROR_COUNT_CHANGED, "it is noticed");
            sleep.GrainsAdded(3);
            Expect(sleep.Stats.awake_count == 3, "the new grains are awake");
            Array.Resize(ref row.Fixed, 101);
            sleep.GrainsRemoved(new[] { 101, 102 }, TALUS_REMOVAL_KEEP_ORDER);
            Expect(sleep.Stats.awake_count == 1 && sleep.Stats.sleeping_count == 100, "two are gone");
        }
    }
}
