// The ABI's options, filled with their defaults.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public static unsafe class Defaults
    {
        public static talus_field_options Field(uint width, uint height, double cellSize)
        {
            talus_field_options options;
            Check(talus_field_options_init(&options, (UIntPtr)sizeof(talus_field_options)));
            options.width = width;
            options.height = height;
            options.cell_size = cellSize;
            return options;
        }

        /// <summary>One of the `TALUS_PRESET_` soils.</summary>
        public static talus_material Material(uint preset)
        {
            talus_material material;
            Check(talus_material_init(&material, (UIntPtr)sizeof(talus_material), preset));
            return material;
        }

        /// <summary>A soil estimated from its density, friction and cohesion. `packing` is 0 if it is loose and 1 if it
        /// is compacted.</summary>
        public static talus_material Material(double density, double frictionAngle, double cohesion, double packing = 0.5, double gravity = 9.81)
        {
            talus_material material;
            Check(talus_material_from_packing(&material, (UIntPtr)sizeof(talus_material), density, frictionAngle, cohesion, gravity, packing));
            return material;
        }

        /// <summary>A soil that bears as one or more readings of a plate have found it to.</summary>
        public static talus_material MaterialFromPlate(double density, double frictionAngle, double cohesion, params talus_plate_reading[] readings)
        {
            talus_material material;
            fixed (talus_plate_reading* first = readings)
                Check(talus_material_from_plate(&material, (UIntPtr)sizeof(talus_material), density, frictionAngle, cohesion, first, (UIntPtr)(readings?.Length ?? 0)));
            return material;
        }

        public static talus_body_options Body()
        {
            talus_body_options options;
            Check(talus_body_options_init(&options, (UIntPtr)sizeof(talus_body_options)));
            return options;
        }

        /// <summary>Every part on. A mass of 0 is for a body on a set path, or one that is given dynamics.</summary>
        public static talus_force_options Forces(double mass = 0)
        {
            talus_force_options options;
            Check(talus_force_options_init(&options, (UIntPtr)sizeof(talus_force_options)));
            options.mass = mass;
            return options;
        }

        public static talus_format Format()
        {
            talus_format format;
            Check(talus_format_init(&format, (UIntPtr)sizeof(talus_format)));
            return format;
        }

        /// <summary>For grains whose radii are spread evenly between these, in metres.</summary>
        public static talus_exchange_options Exchange(double smallestRadius, double largestRadius)
        {
            talus_exchange_options options;
            Check(talus_exchange_options_init(&options, (UIntPtr)sizeof(talus_exchange_options)));
            options.smallest_radius = smallestRadius;
            options.largest_radius = largestRadius;
            return options;
        }

        public static talus_sleep_options Sleep(bool isAccurate = false)
        {
            talus_sleep_options options;
            var size = (UIntPtr)sizeof(talus_sleep_options);
            if (isAccurate) Check(talus_sleep_options_init_accurate(&options, size));
            else Check(talus_sleep_options_init(&options, size));
            return options;
        }

        /// <summary>RaiSim's controller, whose reach is the bare volume with its halo, with no wedge above
        /// it.</summary>
        public static talus_sleep_options SpecifiedSleep()
        {
            talus_sleep_options options;
            Check(talus_sleep_options_init_specified(&options, (UIntPtr)sizeof(talus_sleep_options)));
            return options;
        }
    }
}
