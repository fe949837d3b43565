// Lifetimes, callbacks and refusals. Only the test of a lease has unsafe code: a user needs none.
using System;
using System.Runtime.InteropServices;
using System.Threading;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class HandleTests
{
    public static void ValuesAreLaidOutAsTheAbis()
    {
        Func<Type, Type, bool> match = (safe, raw) => Marshal.SizeOf(safe) == Marshal.SizeOf(raw);
        Expect(match(typeof(RigidPose), typeof(talus_pose)) && match(typeof(Wrench), typeof(talus_wrench)),
            "poses and wrenches match");
        Expect(match(typeof(Hit), typeof(talus_hit)) && match(typeof(WakeVolume), typeof(talus_wake_volume)),
            "hits and volumes match");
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
            Thrown<TalusException>(() => field.AddBody(new RigidPose(1, 1, 1), badIndex));
            Thrown<ArgumentNullException>(() => field.AddBody(new RigidPose(1, 1, 1), Shape.Sphere(1), null));
            Body ball = field.AddBody(new RigidPose(1, 1, 1), Shape.Sphere(0.1));
            Thrown<ArgumentException>(() => ball.SetDynamics(new double[3, 3]));
            ball.Remove();
            Expect(Thrown<TalusException>(ball.Remove).Status == TALUS_ERROR_STALE_BODY, "a removed body is stale");
        }
    }

    public static void UseAfterDisposalThrows()
    {
        Field field = Sand();
        Body ball = field.AddBody(new RigidPose(1, 1, 1), Shape.Sphere(0.1));
        field.Dispose();
        field.Dispose();
        Thrown<ObjectDisposedException>(() => field.Step());
        Thrown<ObjectDisposedException>(() => ball.SetPose(new RigidPose(0, 0, 0)));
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

    public static void TheLibraryIsOfThePackagesVersion()
    {
        string version = $"{TALUS_VERSION_MAJOR}.{TALUS_VERSION_MINOR}.{TALUS_VERSION_PATCH}";
        Expect(Library.Version == version, "the versions are the same");
    }
}
