// The calls of a field for a host that gives solids column by column, and for the avalanche rule on one pair.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public sealed unsafe partial class Field
    {
        /// <summary>Replaces the host's layers in one column, lowest first, and the soil on them.</summary>
        public void SetLayers(uint x, uint y, params talus_layer[] layers)
        {
            var count = (UIntPtr)Require.NotNull(layers, nameof(layers)).Length;
            using (var it = Borrow())
                fixed (talus_layer* first = layers) Check(talus_field_set_layers(it.Field, x, y, first, count));
        }

        /// <summary>Those of one column, lowest first: the host's, and those of the bodies that touch soil.</summary>
        public talus_layer[] Layers(uint x, uint y)
        {
            using (var it = Borrow())
                return Listing.Of<talus_layer>((items, room, count) =>
                    talus_field_get_layers(it.Field, x, y, (talus_layer*)items, room, count));
        }

        /// <summary>0 for a stable pair, and otherwise the two digits of `talus_field_check_pair`.</summary>
        public uint CheckPair(talus_pair pair)
        {
            uint status;
            using (var it = Borrow()) Check(talus_field_check_pair(it.Field, &pair, &status));
            return status;
        }

        /// <summary>Relaxes one pair once, and gives what `CheckPair` found before that.</summary>
        public uint MovePair(talus_pair pair)
        {
            uint status;
            using (var it = Borrow()) Check(talus_field_move_pair(it.Field, &pair, &status));
            return status;
        }
    }
}
