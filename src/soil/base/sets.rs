//! Sets of indices: as bits, and as disjoint sets, where each names an earlier one of its set and the first names itself.

/// The first of a set.
#[inline]
pub fn root(sets: &mut [u32], mut index: u32) -> u32 {
    while sets[index as usize] != index {
        let above = sets[sets[index as usize] as usize];
        (sets[index as usize], index) = (above, above);
    }
    index
}

/// Makes two sets one.
#[inline]
pub fn join(sets: &mut [u32], a: u32, b: u32) {
    // Most neighbours already name the same one.
    if sets[a as usize] != sets[b as usize] {
        let (a, b) = (root(sets, a), root(sets, b));
        sets[a.max(b) as usize] = a.min(b);
    }
}

/// The indices of the bits that are set, from the lowest up.
#[inline(always)]
pub fn each_bit(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
