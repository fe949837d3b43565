// What a reset may bring that is new.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_episode`. What is left null stays as it is, and later resets return to what is new.</summary>
    public sealed unsafe class Episode
    {
        public ulong? Seed;
        /// <summary>New ground, as [y, x], with NaN for no data. It is all of the first material, with no
        /// bedrock.</summary>
        public double[,] Heights;
        /// <summary>The height of new, level ground, in place of `Heights`.</summary>
        public double? Level;
        /// <summary>The index of each sample's material, as [y, x]. It needs new ground.</summary>
        public byte[,] MaterialMap;
        /// <summary>They replace the field's. Their number may change only along with the ground.</summary>
        public talus_material[] Materials;

        internal talus_episode Pin(Field field, Pins pins)
        {
            talus_field_options options = field.Options;
            Array heights = Require.Size(Heights, options.width, options.height, nameof(Heights));
            Array map = Require.Size(MaterialMap, options.width, options.height, nameof(MaterialMap));
            if (Level.HasValue && heights != null) throw new ArgumentException("give Heights or Level, and not both");
            if (Level.HasValue) heights = new[] { Level.Value };
            talus_episode raw;
            Check(talus_episode_init(&raw, (UIntPtr)sizeof(talus_episode)));
            raw.seed = Seed ?? options.seed;
            raw.heights = (double*)pins.Of(heights);
            raw.height_count = (UIntPtr)(heights?.Length ?? 0);
            raw.material_map = (byte*)pins.Of(map);
            raw.material_map_count = (UIntPtr)(map?.Length ?? 0);
            raw.materials = (talus_material*)pins.Of(Materials);
            raw.material_count = (UIntPtr)(Materials?.Length ?? 0);
            return raw;
        }
    }
}
