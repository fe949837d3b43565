//! Soil as a short list of parts, each of one material, and how such a list is kept short with no grain lost.

use super::options::MAX_MATERIALS;

/// A list of loose soil is folded down to this many parts.
pub const FEW_PARTS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub steps: i64,
    pub material: u8,
}

/// Moves whole parts to others of their material until `most` are left or no material has two, and gives how many are
/// left at the start of `parts`. Each move is the one that takes the least soil the least far.
pub fn fold(parts: &mut [Part], most: usize) -> usize {
    let mut count = parts.len();
    while count > most {
        let (mut last, mut level, mut best) = ([(usize::MAX, 0.0); MAX_MATERIALS], 0.0, (f64::MAX, 0, 0));
        for (index, part) in parts[..count].iter().enumerate() {
            let end = level + part.steps as f64;
            let (lower, lower_end) = std::mem::replace(&mut last[usize::from(part.material)], (index, end));
            if let Some(other) = parts.get(lower) {
                let cost = part.steps.min(other.steps) as f64 * (level - lower_end);
                if cost < best.0 {
                    best = if part.steps <= other.steps { (cost, index, lower) } else { (cost, lower, index) };
                }
            }
            level = end;
        }
        let (_, from, to) = best;
        if from == to {
            break;
        }
        parts[to].steps += parts[from].steps;
        parts.copy_within(from + 1..count, from);
        count -= 1;
    }
    count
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
