// The exchange between soil and grains.
using System;
using System.Collections.Generic;
using System.Linq;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class ExchangeTests
{
    sealed class Bed : IExchangePool
    {
        public List<talus_new_grain> Grains = new List<talus_new_grain>();
        public List<bool> Fixed = new List<bool>();
        /// <summary>It throws rather than grow beyond the one, or shrink below the other.</summary>
        public int Most = int.MaxValue, Least;

        public int Count => Grains.Count;
        public Grain Read(int index) => new Grain { Position = Grains[index].Position };
        public void SetFixed(int index, bool isFixed) { Fixed[index] = isFixed; }

        public void Add(talus_new_grain grain)
        {
            if (Count == Most) throw new FormatException();
            Grains.Add(grain);
            Fixed.Add(true);
        }

        public void Remove(int index)
        {
            if (Count == Least) throw new FormatException();
            int last = Count - 1;
            Grains[index] = Grains[last];
            Fixed[index] = Fixed[last];
            Grains.RemoveAt(last);
            Fixed.RemoveAt(last);
        }
    }

    static Exchange Open(Field field, Bed bed, talus_sleep_options? sleep = null)
    {
        talus_exchange_options options = Defaults.Exchange(0.018, 0.022);
        options.margin = options.depth = 0.1;
        return new Exchange(field, bed, options, sleep);
    }

    static void Move(Exchange exchange, double x) => exchange.Update(0.01, WakeVolume.Sphere(new Vector(x, 1, 0.1), 0.1));

    static long Drift(Exchange exchange, Bed bed)
    {
        talus_exchange_stats stats = exchange.Stats;
        long grains = bed.Grains.Sum(it => (long)Math.Round(it.mass / stats.mass_unit));
        return exchange.Field.Totals().mass + stats.remainder + grains;
    }

    static bool IsFlat(Field field) => HeightsOf(field).Cast<float>().All(it => it == 0);

    public static void AWindowFollowsABallAndLosesNoSoil()
    {
        var bed = new Bed();
        using (Field field = Sand())
        using (Exchange exchange = Open(field, bed))
        {
            for (double x = 0.8; x < 2.5; x += 0.1)
            {
                Move(exchange, x);
                Expect(Drift(exchange, bed) == 0, "the mass is exact");
            }
            Expect(exchange.Stats.grains_removed > 0 && bed.Grains.Min(it => it.Position.X) > 1.2, "it has moved on");
            Expect(exchange.States().Select(it => it != TALUS_STATE_AWAKE).SequenceEqual(bed.Fixed), "states match");
            Expect(exchange.SleepStats.awake_count == bed.Fixed.Count(it => !it), "the awake grains are counted");
            Expect(exchange.Options.density > 0 && exchange.SleepOptions.guard_mid_air == 1, "defaults were chosen");
            exchange.Release();
            Expect(bed.Count == 0 && IsFlat(field), "the ground is as it was");
        }
    }

    public static void APoolThatThrowsHalfwayLosesNoSoil()
    {
        var bed = new Bed { Most = 100 };
        using (Field field = Sand())
        using (Exchange exchange = Open(field, bed))
        {
            Thrown<FormatException>(() => Move(exchange, 1));
            Expect(exchange.Stats.grains_added == 100, "the first grains were booked");
            Expect(exchange.Stats.grain_count == bed.Count && Drift(exchange, bed) == 0, "none is astray");
            bed.Most = int.MaxValue;
            Move(exchange, 1);
            bed.Least = 50;
            Thrown<FormatException>(exchange.Release);
            Expect(exchange.Stats.grain_count == 50 && Drift(exchange, bed) == 0, "the last grains are still booked");
        }
    }

    public static void ARestoredExchangeGoesOnAlike()
    {
        var bed = new Bed();
        using (Field field = Sand())
        using (Exchange exchange = Open(field, bed))
        {
            Move(exchange, 1);
            var copy = new Bed { Grains = bed.Grains.ToList(), Fixed = bed.Fixed.ConvertAll(it => false) };
            using (Field other = field.Clone(), alone = field.Clone())
            using (Exchange restored = Exchange.Restore(other, copy, exchange.Save()))
            {
                restored.Attach();
                Expect(copy.Fixed.SequenceEqual(bed.Fixed), "the same grains are fixed");
                Move(exchange, 1.5);
                Move(restored, 1.5);
                Expect(copy.Grains.SequenceEqual(bed.Grains), "both made the same grains");
                Expect(!IsFlat(alone), "a clone has the window");
                alone.CloseWindows();
                Expect(IsFlat(alone), "it can be closed with no exchange");
            }
        }
    }

    public static void SleepOptionsAndAPoolsDensityReachTheLibrary()
    {
        using (Field field = Sand())
        using (Exchange exchange = Open(field, new Bed(), Defaults.Sleep()))
        {
            Expect(exchange.SleepOptions.guard_mid_air == 0, "the options are not the preset");
            exchange.OwnDensity = 500;
            Expect(Thrown<TalusException>(() => Move(exchange, 1)).Message.Contains("density"), "light grains are refused");
        }
    }
}
