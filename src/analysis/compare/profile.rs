//! The curves of a cactus plot, and of Dolan and Moré's performance profile.

use itertools::Itertools;

use super::paired::PairedRuns;

/// A longer curve is thinned to one point in each cell of a grid that has this many to a side. It
/// only rises, so it crosses at most twice as many.
const CELLS: usize = 200;

/// One solver's two curves on one kind of puzzle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    pub(crate) solver: String,
    pub(crate) runs: u64,
    /// Lengths, each with its place from 1 among the finished runs. The last place is their number.
    pub(crate) cactus: Vec<(f64, u64)>,
    /// Ratios from 1 up, each with the puzzles that it finished within that ratio of the best.
    pub(crate) ratios: Vec<(f64, u64)>,
}

/// Some of `points`, which rise in both parts. Each is as it was, and one that is left out lies
/// within a cell of the next that is kept.
fn thinned(points: impl Iterator<Item = (f64, u64)> + Clone) -> Vec<(f64, u64)> {
    if points.clone().nth(2 * CELLS).is_none() {
        return points.collect();
    }
    let least = points.clone().map(|point| point.0).find(|&value| value > 0.0).unwrap_or(1.0);
    let (most, count) = points.clone().last().expect("there are many");
    let decades = libm::log10(most.max(least) / least).max(f64::MIN_POSITIVE);
    let cell = |(value, place): (f64, u64)| {
        let across = CELLS as f64 * libm::log10(value / least) / decades;
        (across.floor(), place * CELLS as u64 / count)
    };
    let cells = points.clone().skip(1).chunk_by(|&point| cell(point));
    points.take(1).chain(cells.into_iter().filter_map(|(_, cell)| cell.last())).collect()
}

/// There are no more than `most`.
fn sorted(values: impl Iterator<Item = f64>, most: usize) -> Vec<f64> {
    let mut sorted = Vec::with_capacity(most);
    sorted.extend(values);
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// The curves of the solvers that are `shown`. The best on a puzzle is the best of all `rivals`.
pub(super) fn profiles(paired: PairedRuns<'_>, rivals: &[usize], shown: &[usize]) -> Vec<Profile> {
    let lengths = |solver| paired.by_puzzle(solver).map(|it| it.length.max(paired.effort.least()));
    let mut best = vec![f64::INFINITY; paired.puzzles()];
    for &rival in rivals {
        best.iter_mut().zip(lengths(rival)).for_each(|(best, length)| *best = best.min(length));
    }
    let runs = best.len() * paired.repeats;
    let profile = |&solver: &usize| {
        let cactus = thinned(sorted(paired.finished(solver), runs).iter().copied().zip(1..));

        let finished = lengths(solver).zip(&best).filter(|(length, _)| length.is_finite());
        let ratios = sorted(finished.map(|(length, best)| length / best), best.len());
        // The curve starts at 1 even if it was never the best, and equal ratios are one step.
        let counted = [(1.0, 0)].into_iter().chain(ratios.iter().copied().zip(1..));
        let steps = counted.coalesce(|a, b| if a.0 == b.0 { Ok(b) } else { Err((a, b)) });
        let solver = paired.solvers[solver].to_owned();
        Profile { solver, runs: runs as u64, cactus, ratios: thinned(steps) }
    };
    shown.iter().map(profile).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_true_points_both_ends_and_a_rare_long_tail() {
        // Half are 0, nearly all the rest lie from 1 to 2, and ten stand far apart.
        let value = |place: u64| match place {
            ..=50_000 => 0.0,
            50_001..=99_990 => f64::from(place as u32) / 50_000.0,
            _ => f64::from(10 << (place - 99_990)),
        };
        let kept = thinned((1..=100_000).map(|place| (value(place), place)));
        assert!(kept.len() <= 2 * CELLS + 3 && kept[0] == (0.0, 1));
        assert!(kept.iter().all(|&(length, place)| length == value(place)));
        assert!(kept.windows(2).all(|pair| pair[1].1 - pair[0].1 <= 500));
        assert!(kept.contains(&(0.0, 50_000)));
        assert!(kept.iter().rev().map(|point| point.1).take(11).eq((99_990..=100_000).rev()));
    }
}
