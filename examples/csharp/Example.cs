// Digs and sleeps from C#, with callbacks of the kind that Unity's ahead-of-time compiler accepts.
using System;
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
        Sleep();
    }
}
