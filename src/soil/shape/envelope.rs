//! The surface that soil meets, along one line of a view. Soil that is trapped between lugs is a part of the body, and
//! facets stand for a curve.

use glam::DVec2;

/// The samples along a line.
pub const SAMPLES: usize = 128;
/// Lugs trap the soil of a gap that is no longer than so many times its depth.
const TRAPPED: f64 = 10.0;
/// The cosine of the sharpest fold between two facets of a curve: 35°, so that 12 sides make a circle and 8 do not.
const FACET: f64 = 0.82;
/// A slope is that of the chord over this share of the line each way, which is 15° of a circle.
const SMOOTHED: f64 = 0.13;

/// Where a line has no sample.
pub const MISSED: f64 = f64::MIN;

/// What a row of lugs makes of a sample.
#[derive(Clone, Copy)]
pub enum Lugged {
    /// The tip of a lug, or soil that is trapped between two, at this height.
    Surface(f64),
    /// The flank of the last lug that is seen, where the row goes on round the body.
    Flank,
}

/// Lays a bridge over each gap in a row of lugs, and tells `lay` of each sample of the row. No gap is longer than
/// `longest`. One gap alone, as between two skids, traps nothing.
pub fn bridge(heights: &[f64; SAMPLES], spacing: f64, longest: f64, mut lay: impl FnMut(usize, Lugged)) {
    let point = |at: usize| DVec2::new(at as f64 * spacing, heights[at]);
    let depth_under = |from: usize, to: usize, at: usize| {
        let chord = point(to) - point(from);
        (point(at) - point(from)).perp_dot(chord) / chord.length()
    };
    let mut start = 0;
    for run in heights.chunk_by(|&a, &b| (a == MISSED) == (b == MISSED)) {
        let samples = start..start + run.len();
        start = samples.end;
        if run[0] == MISSED || run.windows(3).all(|it| it[0] + it[2] - 2.0 * it[1] < spacing / 4.0) {
            continue;
        }
        // The upper hull, with no side longer than a gap.
        let (mut hull, mut count) = ([0; SAMPLES], 0);
        for next in samples.clone() {
            while let [.., before, last] = hull[..count]
                && point(before).distance(point(next)) <= longest
                && depth_under(before, next, last) > 1e-3 * spacing
            {
                count -= 1;
            }
            (hull[count], count) = (next, count + 1);
        }
        let is_peak =
            |at: usize| at == 0 || at + 1 == count || depth_under(hull[at - 1], hull[at + 1], hull[at]) < spacing / 2.0;
        let is_gap = |&side: &usize| {
            let (from, to) = (hull[side], hull[side + 1]);
            let least = (point(from).distance(point(to)) / TRAPPED).max(spacing);
            (from + 1..to).any(|at| depth_under(from, to, at) >= least) && is_peak(side) && is_peak(side + 1)
        };
        let (mut last, mut ends): (Option<[usize; 2]>, Option<[[usize; 2]; 2]>) = (None, None);
        let rise = |[from, to]: [usize; 2]| (heights[to] - heights[from]) / (to - from) as f64;
        for gap in (0..count - 1).filter(is_gap).map(|side| [hull[side], hull[side + 1]]) {
            if let Some(before) = last.replace(gap).filter(|it| point(it[1]).distance(point(gap[0])) <= longest) {
                (before[1]..gap[0]).for_each(|at| lay(at, Lugged::Surface(heights[at])));
                for side @ [from, to] in [before, gap] {
                    (from..=to)
                        .for_each(|at| lay(at, Lugged::Surface(heights[from] + rise(side) * (at - from) as f64)));
                }
                ends = Some([ends.map_or(before, |it| it[0]), gap]);
            }
        }
        if let Some([first, last]) = ends {
            let flanks =
                [(rise(first) > spacing, samples.start..first[0]), (rise(last) < -spacing, last[1] + 1..samples.end)];
            flanks.into_iter().filter(|it| it.0).flat_map(|it| it.1).for_each(|at| lay(at, Lugged::Flank));
        }
    }
}

/// Tells `note` the slope of the curve at each sample that has a neighbour on its own side of every sharp fold.
pub fn find_slopes(heights: &[f64; SAMPLES], spacing: f64, mut note: impl FnMut(usize, f64)) {
    let (mut ways, mut lengths) = ([DVec2::ZERO; SAMPLES], [0.0; SAMPLES]);
    for at in 1..SAMPLES {
        let is_side = heights[at - 1] != MISSED && heights[at] != MISSED;
        let side = if is_side { DVec2::new(spacing, heights[at] - heights[at - 1]) } else { DVec2::ZERO };
        let length = side.length();
        (ways[at], lengths[at]) = (side / length.max(1e-300), lengths[at - 1] + length);
    }
    // The side that leads to a sample has a fold in it if those before and after it disagree, or it does with either.
    let agree = |a: usize, b: usize| {
        b >= SAMPLES || ways[a] == DVec2::ZERO || ways[b] == DVec2::ZERO || ways[a].dot(ways[b]) > FACET
    };
    let is_smooth =
        |at: usize| ways[at] != DVec2::ZERO && agree(at - 1, at + 1) && agree(at - 1, at) && agree(at, at + 1);
    let (window, mut first) = (SMOOTHED * spacing * SAMPLES as f64, 0);
    while first < SAMPLES {
        let last = (first + 1..SAMPLES).take_while(|&at| is_smooth(at)).last().unwrap_or(first);
        let mut sides = [first + 1; 2];
        for at in (first..=last).filter(|_| last > first) {
            let reach = window.min(lengths[at] - lengths[first]).min(lengths[last] - lengths[at]).max(spacing / 2.0);
            let [from, to] = [0, 1].map(|end| {
                let (length, side) = (lengths[at] + reach * [-1.0, 1.0][end], &mut sides[end]);
                while *side < last && lengths[*side] < length {
                    *side += 1;
                }
                DVec2::new(*side as f64 * spacing, heights[*side]) + ways[*side] * (length - lengths[*side])
            });
            note(at, (to.y - from.y) / (to.x - from.x));
        }
        first = last + 1;
    }
}
