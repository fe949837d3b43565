// Gathers what a call lists into an array of the right length.
using System;

namespace Talus.Safe
{
    static unsafe class Listing
    {
        public delegate int Call(void* items, UIntPtr capacity, UIntPtr* count);

        /// <summary>It asks again if there was too little room, as when another thread has added items
        /// meanwhile.</summary>
        public static Item[] Of<Item>(Call list, int room = 0) where Item : struct
        {
            for (var items = new Item[room]; ;)
            {
                UIntPtr count;
                using (var pins = new Pins()) Native.Check(list(pins.Of(items), (UIntPtr)items.Length, &count));
                bool didFit = (ulong)count <= (ulong)items.Length;
                Array.Resize(ref items, checked((int)count));
                if (didFit) return items;
            }
        }
    }
}
