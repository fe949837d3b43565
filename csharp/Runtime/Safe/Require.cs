// The checks of arguments that the library cannot make, since it sees only addresses.
using System;

namespace Talus.Safe
{
    static class Require
    {
        public static Kind NotNull<Kind>(Kind value, string name) where Kind : class
        {
            if (value == null) throw new ArgumentNullException(name);
            return value;
        }

        /// <summary>A copy, so that the caller's later changes cannot undo the check.</summary>
        public static Kind[] NoNulls<Kind>(Kind[] values, string name) where Kind : class
        {
            var copy = (Kind[])NotNull(values, name).Clone();
            if (Array.IndexOf(copy, null) >= 0) throw new ArgumentNullException(name, "one of its items is null");
            return copy;
        }

        /// <summary>Null passes, for an array that a call may do without.</summary>
        public static Item[] Length<Item>(Item[] items, long length, string name)
        {
            if (items == null || items.Length == length) return items;
            throw new ArgumentException($"its length is {items.Length}, and must be {length}", name);
        }

        /// <summary>Null passes here too.</summary>
        public static Item[,] Size<Item>(Item[,] values, uint width, uint height, string name)
        {
            if (values == null || values.GetLength(0) == height && values.GetLength(1) == width) return values;
            string size = $"[{values.GetLength(0)}, {values.GetLength(1)}]";
            throw new ArgumentException($"it is {size}, and must be [{height}, {width}]", name);
        }
    }
}
