// Gathers the bytes of a save.
using System;

namespace Talus.Safe
{
    static unsafe class Snapshot
    {
        public delegate int Save(byte* bytes, UIntPtr capacity, UIntPtr* size);

        /// <summary>It asks again if another thread has changed the size meanwhile.</summary>
        public static byte[] Take(Save save)
        {
            for (var bytes = new byte[0]; ;)
            {
                UIntPtr size;
                fixed (byte* first = bytes) Native.Check(save(first, (UIntPtr)bytes.Length, &size));
                if ((ulong)size == (ulong)bytes.Length) return bytes;
                bytes = new byte[(ulong)size];
            }
        }
    }
}
