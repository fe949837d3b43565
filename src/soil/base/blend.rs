//! What some soil is made of, in one word.

use super::options::MAX_MATERIALS;

/// One loose material, or else a mixture that the store keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blend(u32);

impl Blend {
    #[inline(always)]
    pub fn pure(material: u8) -> Self {
        Self(material.into())
    }

    #[inline(always)]
    pub fn mixed(mixture: usize) -> Self {
        Self((MAX_MATERIALS + mixture) as u32)
    }

    /// Its material, or else the index of its mixture.
    #[inline(always)]
    pub fn material(self) -> Result<u8, usize> {
        (self.0 as usize).checked_sub(MAX_MATERIALS).map_or(Ok(self.0 as u8), Err)
    }
}
