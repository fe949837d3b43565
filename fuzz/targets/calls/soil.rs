//! Materials, from a preset, derived, or fitted to a plate.

use arbitrary::Arbitrary;
use talus::ffi::{field::materials::*, status::*};
use talus_fuzz::{Number, Small, plain};

use crate::{last_error, sized};

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Soil {
    Preset(Small<8>),
    Derived([Number; 4]),
    Packed([Number; 2]),
    Pressed([[Number; 3]; 3], Small<4>),
}

impl Soil {
    /// One that is refused stays zeros, which a field refuses in turn.
    pub fn material(self) -> talus_material {
        let (mut material, size) = (sized!(talus_material), size_of::<talus_material>());
        // SAFETY: the material and the readings are live, and as large as the call is told.
        let status = unsafe {
            match self {
                Self::Preset(preset) => talus_material_init(&mut material, size, preset.0),
                Self::Derived(numbers) => {
                    // The offsets put most numbers in range, and leave each call some to refuse.
                    let [density, friction, cohesion, gravity] = plain(numbers);
                    let (density, friction) = (1500.0 * (density + 1.0), 0.7 * (friction + 0.8));
                    let (cohesion, gravity) = (2e4 * (cohesion + 0.8), 10.0 * (gravity + 1.0));
                    talus_material_derive(&mut material, size, density, friction, cohesion, gravity)
                }
                Self::Packed(numbers) => {
                    let [friction, packing] = plain(numbers).map(|it| 0.5 * (it + 0.9));
                    talus_material_from_packing(&mut material, size, 1500.0, friction, 0.0, 9.81, packing)
                }
                Self::Pressed(readings, count) => {
                    let readings = readings.map(plain).map(|[diameter, force, depth]| talus_plate_reading {
                        diameter: 0.2 * (diameter + 1.0),
                        force: 1e3 * (force + 1.0),
                        depth: 0.03 * (depth + 1.0),
                    });
                    let readings = &readings[..readings.len().min(count.0 as usize)];
                    talus_material_from_plate(&mut material, size, 1500.0, 0.6, 0.0, readings.as_ptr(), readings.len())
                }
            }
        };
        assert_ne!(status, TALUS_ERROR_POISONED, "{self:?}: {}", last_error());
        material
    }
}
