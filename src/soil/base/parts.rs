//! Soil as a short list of parts, each of one material, and how such a list is kept short with no grain lost.

use super::options::MAX_MATERIALS;

/// A list of loose soil is folded down to this many parts.
pub const FEW_PARTS: usize = 8;
/// No list is longer, so an index fits in these bits.
const MOST_PARTS: usize = 128;
const INDEX: u32 = MOST_PARTS as u32 - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub steps: i64,
    pub material: u8,
}

/// Moves whole parts to others of their material until `most` are left or no material has two, and gives how many are
/// left at the start of `parts`. The moves are those that take the least soil the least far.
pub fn fold(parts: &mut [Part], most: usize) -> usize {
    if parts.len() <= most {
        return parts.len();
    }
    // Each part's move to the one of its material under it: the cost, with the part's index in the lowest bits.
    let (mut moves, mut count, mut level) = ([0_u32; MOST_PARTS], 0, 0.0);
    let (mut last, mut ends) = ([usize::MAX; MAX_MATERIALS], [0.0_f32; MAX_MATERIALS]);
    for (index, part) in parts.iter().enumerate() {
        let material = usize::from(part.material);
        if let Some(lower) = parts.get(last[material]) {
            let cost = part.steps.min(lower.steps) as f32 * (level - ends[material]);
            (moves[count], count) = (cost.to_bits() & !INDEX | index as u32, count + 1);
        }
        level += part.steps as f32;
        (last[material], ends[material]) = (index, level);
    }
    let needed = (parts.len() - most).min(count);
    if needed < count {
        moves[..count].select_nth_unstable(needed);
    }
    let (chosen, mut gone) = (moves[..needed].iter().fold(0_u128, |bits, it| bits | 1 << (it & INDEX)), 0_u128);
    for index in 0..parts.len() {
        let home = &mut last[usize::from(parts[index].material)];
        if chosen >> index & 1 == 0 {
            *home = index;
            continue;
        }
        let (from, to) = if parts[index].steps <= parts[*home].steps { (index, *home) } else { (*home, index) };
        parts[to].steps += parts[from].steps;
        (*home, gone) = (to, gone | 1 << from);
    }
    let mut kept = 0;
    for index in 0..parts.len() {
        (parts[kept], kept) = (parts[index], kept + usize::from(gone >> index & 1 == 0));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thinnest_part_joins_its_nearest_kin_and_no_material_is_dropped() {
        let list =
            |all: &[(i64, u8)]| all.iter().map(|&(steps, material)| Part { steps, material }).collect::<Vec<_>>();
        let mut parts = list(&[(50, 0), (40, 1), (1, 0), (30, 2), (60, 0)]);
        assert_eq!(fold(&mut parts, 4), 4);
        assert_eq!(parts[..4], list(&[(50, 0), (40, 1), (30, 2), (61, 0)]));
        assert_eq!(fold(&mut parts[..4], 1), 3);
        assert_eq!(parts[..3], list(&[(40, 1), (30, 2), (111, 0)]));
    }
}
