// Keeps arrays in place and handles alive for the length of one call.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Talus.Safe
{
    sealed unsafe class Pins : IDisposable
    {
        readonly List<GCHandle> arrays = new List<GCHandle>();
        readonly List<Lease> leases = new List<Lease>();

        /// <summary>The address of the first item, or null if there is none.</summary>
        public void* Of(Array items)
        {
            if (items == null || items.Length == 0) return null;
            arrays.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return (void*)arrays[arrays.Count - 1].AddrOfPinnedObject();
        }

        public Lease Borrow(Handle handle)
        {
            leases.Add(handle.Borrow());
            return leases[leases.Count - 1];
        }

        public void Dispose()
        {
            arrays.ForEach(pin => pin.Free());
            leases.ForEach(lease => lease.Dispose());
        }
    }
}
