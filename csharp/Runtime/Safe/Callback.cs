// Carries a managed object to a callback, and its exception back.
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Talus.Safe
{
#if !UNITY_5_3_OR_NEWER
    // Unity has its own, in the namespace AOT.
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
#endif

    /// <summary>An exception must not cross the library, so it waits here until the call has returned.</summary>
    sealed unsafe class Callback<Host> : IDisposable
    {
        public readonly Host Target;
        GCHandle self;
        ExceptionDispatchInfo caught;

        public Callback(Host target)
        {
            Target = target;
            self = GCHandle.Alloc(this);
        }

        public void* Context => (void*)GCHandle.ToIntPtr(self);

        public static Callback<Host> Of(void* context) => (Callback<Host>)GCHandle.FromIntPtr((IntPtr)context).Target;

        /// <summary>Gives the value to return to the library.</summary>
        public int Keep(Exception thrown)
        {
            caught = caught ?? ExceptionDispatchInfo.Capture(thrown);
            return 1;
        }

        public void Finish(int status)
        {
            caught?.Throw();
            Native.Check(status);
        }

        public void Dispose() { self.Free(); }
    }
}
