// Digs, throws soil, rests a plate and sleeps from C#, with callbacks of the kind that Unity's ahead-of-time compiler accepts.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using Talus;
using static Talus.Native;

// In Unity, delete this and write `using AOT;`.
sealed class MonoPInvokeCallbackAttribute : Attribute
{
    public MonoPInvokeCallbackAttribute(Type type) { }
}

sealed class Grains
{
    public readonly bool[] Fixed = new bool[100];
    public Exception Caught;
}

static unsafe class Example
{
    // Static fields keep the delegates alive while the library holds their addresses.
    static readonly talus_read_grains Reader = Read;
    static readonly talus_set_fixed Setter = SetFixed;
    static readonly talus_progress Teller = Tell;

    [MonoPInvokeCallback(typeof(talus_read_grains))]
    static int Read(void* context, uint* indices, UIntPtr count, talus_grain* grains)
    {
        var host = (Grains)GCHandle.FromIntPtr((IntPtr)context).Target;
        try
        {
            for (int k = 0; k < (int)count; ++k)
            {
                grains[k].position[0] = 0.1 * indices[k];
                grains[k].@fixed = host.Fixed[indices[k]] ? 1u : 0u;
            }
            return 0;
        }
        catch (Exception thrown) { host.Caught = thrown; return 1; }
    }

    [MonoPInvokeCallback(typeof(talus_set_fixed))]
    static int SetFixed(void* context, uint* indices, UIntPtr count, uint isFixed)
    {
        var host = (Grains)GCHandle.FromIntPtr((IntPtr)context).Target;
        // An exception must not cross the library, so it waits in the host until the call has returned.
        try
        {
            for (int k = 0; k < (int)count; ++k) host.Fixed[indices[k]] = isFixed != 0;
            return 0;
        }
        catch (Exception thrown) { host.Caught = thrown; return 1; }
    }

    [MonoPInvokeCallback(typeof(talus_progress))]
    static int Tell(void* context, ulong iterations, ulong activeCells)
    {
        ++*(int*)context;
        return 0;
    }

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected that " + what);
        Console.WriteLine(what);
    }

    static void Dig()
    {
        talus_field_options options;
        Check(talus_field_options_init(&options, (UIntPtr)sizeof(talus_field_options)));
        options.width = options.height = 129;
        options.cell_size = 0.05;
        options.up = TALUS_UP_Y;
        talus_field* field;
        Check(talus_field_create(&options, null, &field));
        try
        {
            talus_shape shape;
            Check(talus_shape_init(&shape, (UIntPtr)sizeof(talus_shape)));
            shape.kind = TALUS_SHAPE_SPHERE;
            shape.radius = 0.4;
            var pose = new talus_pose { rotation = new talus_quaternion { w = 1 } };
            pose.position[0] = 1.0; pose.position[1] = 0.3; pose.position[2] = 3.0;
            ulong ball;
            Check(talus_field_add_body(field, &shape, (UIntPtr)1, &pose, null, &ball));
            for (int step = 0; step < 200; ++step)
            {
                pose.position[0] += 0.01;
                Check(talus_field_set_pose(field, ball, &pose));
                Check(talus_field_step(field, 0.01, null));
            }
            int told = 0;
            Check(talus_field_settle(field, Teller, &told, null));
            Expect(told > 0, "settling reported its progress");

            // Unity's terrain takes floats from 0 to 1 as [z, x]. Here they span -1 to 1 m.
            var heights = new float[129, 129];
            talus_format format;
            Check(talus_format_init(&format, (UIntPtr)sizeof(talus_format)));
            format.offset = -1; format.scale = 2; format.lowest = 0; format.highest = 1;
            var whole = new talus_rect { width = 129, height = 129 };
            fixed (float* data = heights)
            {
                var samples = new talus_buffer { data = data, scalar = TALUS_F32 };
                samples.x_stride = (IntPtr)sizeof(float);
                samples.y_stride = (IntPtr)(129 * sizeof(float));
                Check(talus_field_export(field, &whole, (UIntPtr)1, &format, &samples, null, null));
            }
            Expect(Math.Abs(heights[60, 40] - 0.45) < 0.002, "the rut is 10 cm deep");

            var totals = new talus_totals { struct_size = (uint)sizeof(talus_totals) };
            Check(talus_field_get_totals(field, &totals));
            Expect(totals.steps == 0, "no soil was made or lost");
        }
        finally { talus_field_destroy(field); }
    }

    static void ThrowAndPress()
    {
        talus_field_options options;
        Check(talus_field_options_init(&options, (UIntPtr)sizeof(talus_field_options)));
        options.width = options.height = 65;
        options.cell_size = 0.05;
        options.up = TALUS_UP_Y;
        options.model = TALUS_MODEL_DYNAMIC;
        talus_field* field;
        Check(talus_field_create(&options, null, &field));
        try
        {
            long poured;
            fixed (double* point = new[] { 0.5, 3.0, 0.5 }, velocity = new[] { 0.0, 0.0, 2.0 })
                Check(talus_field_pour_moving(field, point, velocity, 0.001, 0, &poured));
            Check(talus_field_step(field, 0.5, null));
            fixed (talus_parcel* parcels = new talus_parcel[options.max_parcels])
            {
                UIntPtr count;
                Check(talus_field_get_parcels(field, parcels, (UIntPtr)options.max_parcels, &count));
                Expect((int)count == 1 && Math.Abs(parcels[0].position[2] - 1.5) < 1e-9, "a parcel has flown a metre");
            }

            talus_shape shape;
            Check(talus_shape_init(&shape, (UIntPtr)sizeof(talus_shape)));
            shape.kind = TALUS_SHAPE_BOX;
            shape.half_extents[0] = shape.half_extents[1] = shape.half_extents[2] = 0.2;
            var pose = new talus_pose { rotation = new talus_quaternion { w = 1 } };
            pose.position[0] = 2.5; pose.position[1] = 0.2; pose.position[2] = 1.0;
            ulong plate;
            Check(talus_field_add_body(field, &shape, (UIntPtr)1, &pose, null, &plate));
            for (int step = 0; step < 40; ++step)
            {
                Check(talus_field_set_pose(field, plate, &pose));
                Check(talus_field_step(field, 0.01, null));
                pose.position[1] -= 0.001;
            }
            var pressed = new float[65, 65];
            fixed (float* data = pressed)
            {
                var samples = new talus_buffer { data = data, scalar = TALUS_F32 };
                samples.x_stride = (IntPtr)sizeof(float);
                samples.y_stride = (IntPtr)(65 * sizeof(float));
                Check(talus_field_read_compaction(field, null, &samples));
            }
            Expect(pressed[20, 50] > 0 && pressed[50, 20] == 0, "the ground is denser under the plate");

            var totals = new talus_totals { struct_size = (uint)sizeof(talus_totals) };
            Check(talus_field_get_totals(field, &totals));
            Expect(totals.flying == 0 && totals.compacted > 0 && totals.steps == poured, "all of it is counted");
        }
        finally { talus_field_destroy(field); }
    }

    // Lowers a plate of 200 kg onto sand, and gives the depth at which it rests.
    static double RestingDepth(bool givesMobility)
    {
        const double mass = 200, dt = 1.0 / 240;
        talus_field_options options;
        Check(talus_field_options_init(&options, (UIntPtr)sizeof(talus_field_options)));
        options.width = options.height = 61;
        options.cell_size = 0.05;
        options.up = TALUS_UP_Y;
        talus_field* field;
        Check(talus_field_create(&options, null, &field));
        try
        {
            talus_shape shape;
            Check(talus_shape_init(&shape, (UIntPtr)sizeof(talus_shape)));
            shape.kind = TALUS_SHAPE_BOX;
            shape.half_extents[0] = shape.half_extents[2] = 0.15; shape.half_extents[1] = 0.05;
            var pose = new talus_pose { rotation = new talus_quaternion { w = 1 } };
            pose.position[0] = pose.position[2] = 1.5; pose.position[1] = 0.05;
            ulong plate;
            Check(talus_field_add_body(field, &shape, (UIntPtr)1, &pose, null, &plate));
            talus_force_options feeling;
            Check(talus_force_options_init(&feeling, (UIntPtr)sizeof(talus_force_options)));
            feeling.mass = givesMobility ? 0 : mass;
            Check(talus_field_set_force_options(field, plate, &feeling));

            // It slides up and down a rail, so the other five axes have no mobility.
            talus_dynamics dynamics;
            Check(talus_dynamics_init(&dynamics, (UIntPtr)sizeof(talus_dynamics)));
            dynamics.mobility[6 * 1 + 1] = 1 / mass;
            var velocity = new talus_velocity();
            var forces = new talus_forces { struct_size = (uint)sizeof(talus_forces) };
            for (int step = 0; step < 720; ++step)
            {
                double weight = mass * 9.81 * Math.Min(1, step * dt / 2);
                dynamics.other_forces.force[1] = -weight;
                if (givesMobility) Check(talus_field_set_dynamics(field, plate, &dynamics));
                Check(talus_field_set_pose(field, plate, &pose));
                Check(talus_field_set_velocity(field, plate, &velocity));
                Check(talus_field_step(field, dt, null));
                Check(talus_field_get_forces(field, plate, &forces));
                velocity.linear[1] += dt * (forces.total.force[1] - weight) / mass;
                pose.position[1] += dt * velocity.linear[1];
            }
            if (givesMobility) RefuseBadDynamics(field, plate, dynamics);
            return 0.05 - pose.position[1];
        }
        finally { talus_field_destroy(field); }
    }

    static byte[] Save(talus_field* field)
    {
        UIntPtr size;
        Check(talus_field_save(field, null, UIntPtr.Zero, &size));
        var bytes = new byte[(int)size];
        fixed (byte* first = bytes) Check(talus_field_save(field, first, size, &size));
        return bytes;
    }

    static void ExpectRefusal(int status, string cause)
    {
        string message = "";
        try { Check(status); }
        catch (TalusException refusal) { message = refusal.Message; }
        Expect(message.Contains(cause), $"a refusal says \"{cause}\"");
    }

    static void RefuseBadDynamics(talus_field* field, ulong body, talus_dynamics good)
    {
        byte[] before = Save(field);
        talus_dynamics unknown = good, lopsided = good, negative = good;
        unknown.mobility[0] = double.NaN;
        lopsided.mobility[1] = 1;
        negative.mobility[0] = -1;
        ExpectRefusal(talus_field_set_dynamics(field, body, &unknown), "mobility is NaN");
        ExpectRefusal(talus_field_set_dynamics(field, body, &lopsided), "be symmetric");
        ExpectRefusal(talus_field_set_dynamics(field, body, &negative), "be positive semi-definite");
        ExpectRefusal(talus_field_set_dynamics(field, body + 1, &good), "does not exist");
        ExpectRefusal(talus_field_set_dynamics(null, body, &good), "is null");
        Expect(Save(field).SequenceEqual(before), "the refusals changed nothing");
    }

    static void Rest()
    {
        double byMass = RestingDepth(givesMobility: false), byMobility = RestingDepth(givesMobility: true);
        Expect(byMass > 0.01 && Math.Abs(byMobility - byMass) < 1e-4, "a plate rests as deep by mobility as by mass");
    }

    static void Sleep()
    {
        talus_sleep_options options;
        Check(talus_sleep_options_init(&options, (UIntPtr)sizeof(talus_sleep_options)));
        talus_sleep* sleep;
        Check(talus_sleep_create(&options, &sleep));
        var grains = new Grains();
        var context = GCHandle.Alloc(grains);
        Action<int> finish = status => { if (grains.Caught != null) throw grains.Caught; Check(status); };
        try
        {
            talus_pool pool;
            Check(talus_pool_init(&pool, (UIntPtr)sizeof(talus_pool)));
            pool.count = (uint)grains.Fixed.Length;
            pool.context = (void*)GCHandle.ToIntPtr(context);
            pool.read = Marshal.GetFunctionPointerForDelegate(Reader);
            pool.set_fixed = Marshal.GetFunctionPointerForDelegate(Setter);

            finish(talus_sleep_arm(sleep, &pool));
            var ball = new talus_wake_volume { radius = 0.2 };
            finish(talus_sleep_update(sleep, &pool, &ball, (UIntPtr)1, 0.01));
            Expect(Array.IndexOf(grains.Fixed, true) == 6, "six grains are awake round the ball");
            finish(talus_sleep_release(sleep, &pool));
            Expect(Array.IndexOf(grains.Fixed, true) < 0, "release woke the rest");
        }
        finally { talus_sleep_destroy(sleep); context.Free(); }
    }

    static void Main()
    {
        Dig();
        ThrowAndPress();
        Rest();
        Sleep();
    }
}
