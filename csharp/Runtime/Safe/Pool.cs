// The host's grains, and the callbacks through which the library reaches them.
using System;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif

namespace Talus.Safe
{
    /// <summary>The host's grains. What a method throws comes out of the call that used it.</summary>
    public interface IPool
    {
        int Count { get; }
        Grain Read(int index);
        void SetFixed(int index, bool isFixed);
    }

    /// <summary>A pool that an `Exchange` may add grains to and remove them from.</summary>
    public interface IExchangePool : IPool
    {
        /// <summary>Appends a grain that is at rest and fixed.</summary>
        void Add(talus_new_grain grain);
        /// <summary>Removes a grain, and moves the last one into the gap.</summary>
        void Remove(int index);
    }

    /// <summary>Their context is that of a `Callback` of the pool.</summary>
    static unsafe class PoolCallbacks
    {
        // Static fields keep the delegates alive while the library holds their addresses.
        static readonly talus_read_grains Reader = Read;
        static readonly talus_set_fixed Setter = SetFixed;
        static readonly talus_add_grains Adder = Add;
        static readonly talus_remove_grains Remover = Remove;

        public static IntPtr ReadAddress => Marshal.GetFunctionPointerForDelegate(Reader);
        public static IntPtr SetFixedAddress => Marshal.GetFunctionPointerForDelegate(Setter);
        public static IntPtr AddAddress => Marshal.GetFunctionPointerForDelegate(Adder);
        public static IntPtr RemoveAddress => Marshal.GetFunctionPointerForDelegate(Remover);

        [MonoPInvokeCallback(typeof(talus_read_grains))]
        static int Read(void* context, uint* indices, UIntPtr count, talus_grain* grains)
        {
            var call = Callback<IPool>.Of(context);
            try
            {
                for (int k = 0; k < (int)count; ++k)
                {
                    Grain grain = call.Target.Read((int)indices[k]);
                    grains[k].Position = grain.Position;
                    grains[k].Velocity = grain.Velocity;
                    grains[k].AngularVelocity = grain.AngularVelocity;
                    grains[k].radius = grain.Radius;
                    grains[k].@fixed = grain.IsFixed ? 1u : 0u;
                }
                return 0;
            }
            catch (Exception thrown) { return call.Keep(thrown); }
        }

        [MonoPInvokeCallback(typeof(talus_set_fixed))]
        static int SetFixed(void* context, uint* indices, UIntPtr count, uint isFixed)
        {
            var call = Callback<IPool>.Of(context);
            try
            {
                for (int k = 0; k < (int)count; ++k) call.Target.SetFixed((int)indices[k], isFixed != 0);
                return 0;
            }
            catch (Exception thrown) { return call.Keep(thrown); }
        }

        [MonoPInvokeCallback(typeof(talus_add_grains))]
        static int Add(void* context, talus_new_grain* grains, UIntPtr count, UIntPtr* done)
        {
            var call = Callback<IPool>.Of(context);
            try
            {
                for (; *done != count; *done += 1) ((IExchangePool)call.Target).Add(grains[(int)*done]);
                return 0;
            }
            catch (Exception thrown) { return call.Keep(thrown); }
        }

        [MonoPInvokeCallback(typeof(talus_remove_grains))]
        static int Remove(void* context, uint* indices, UIntPtr count, UIntPtr* done)
        {
            var call = Callback<IPool>.Of(context);
            try
            {
                for (; *done != count; *done += 1) ((IExchangePool)call.Target).Remove((int)indices[(int)*done]);
                return 0;
            }
            catch (Exception thrown) { return call.Keep(thrown); }
        }
    }
}
