// Ownership of the library's objects.
using System;
using System.Runtime.InteropServices;

namespace Talus.Safe
{
    /// <summary>An object of the library. `Dispose` frees it once the calls in progress on it have returned, or else
    /// the garbage collector does. The collector does not see the library's memory, so dispose of large
    /// fields.</summary>
    public abstract class Handle : SafeHandle
    {
        internal Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Keeps the object alive for raw calls, even if another thread disposes of it meanwhile.</summary>
        /// <exception cref="ObjectDisposedException">It has been disposed of.</exception>
        public Lease Borrow()
        {
            bool isHeld = false;
            DangerousAddRef(ref isHeld);
            return new Lease(this);
        }
    }

    /// <summary>A handle's pointer, for a `using` block. Dispose of it once, and do not copy it.</summary>
    public unsafe struct Lease : IDisposable
    {
        readonly Handle owner;

        internal Lease(Handle owner) { this.owner = owner; }

        public talus_field* Field => (talus_field*)((Field)owner).DangerousGetHandle();
        public talus_coupling* Coupling => (talus_coupling*)((Coupling)owner).DangerousGetHandle();
        public talus_prepared_shape* Shape => (talus_prepared_shape*)((PreparedShape)owner).DangerousGetHandle();
        public talus_sleep* Sleep => (talus_sleep*)((SleepController)owner).DangerousGetHandle();
        public talus_exchange* Exchange => (talus_exchange*)((Exchange)owner).DangerousGetHandle();
        public talus_threads* Threads => (talus_threads*)((Threads)owner).DangerousGetHandle();

        public void Dispose() { owner?.DangerousRelease(); }
    }
}
