//! What it is for a puzzle to be hard for every solver.
//!
//! A search that is steered by one solver's tree finds that solver's blind spot: puzzles that another
//! method solves at once. So on 9×9, hardness is the geometric mean of the trees of three different
//! searches, times a penalty for whatever patterns, and then trial and error, can remove. On other
//! boards it is just the tree of clause learning.

use std::sync::LazyLock;

use super::pool::Member;
use crate::board::scramble;
use crate::measure::{Measure, Reading};
use crate::solve::exact::{self, Clue};
use crate::solve::logic::{Deducer, Techniques};
use crate::solve::{Meter, Stop};
use crate::stats::Measured;
use crate::{Grid, Rng, Shape};

/// What the logarithm of hardness loses if trial and error removes every candidate at once. Much
/// less lets the trees' blind spots win.
const PENALTY: f64 = 16.0;
/// The logarithm of the largest tree that counts under the whole penalty. Such a puzzle is easy, and a
/// larger tree is a blind spot, which would fill the pool before any hard puzzle was found.
const EASY_TREE: f64 = 3.0;
/// The trees that steer the search, and those of each search for a finalist.
const STEERING_TREES: usize = 6;
const FINAL_TURNS: usize = 16;
/// About the spread of the logarithm of one tree's size. A mean this many errors short is given up.
const SPREAD: f64 = 0.5;
/// How far a neighbour's trees are hoped to exceed its parent's, as a logarithm.
const GAIN: f64 = 0.3;
/// On 9×9 each clue past this number lowers the score that steers. Such puzzles have many neighbours,
/// and would otherwise fill the pool, though the hardest have fewer clues.
const USUAL_CLUES: usize = 22;
const CLUE_COST: f64 = 0.3;

/// The size of a search's whole tree, or `None` if the meter ends.
type Tree = fn(&Grid, &mut Meter<'_>) -> Option<u64>;

/// The quickest comes first. Only the last serves every board.
const TREES: [Tree; 3] = [
    |puzzle, meter| exact::count_near(puzzle, None, 2, meter).map(|_| meter.steps()),
    |puzzle, meter| exact::branchings(puzzle, meter).ok().map(|count| count + 1),
    |puzzle, meter| exact::exhaust_by_learning(puzzle, meter).then(|| meter.steps()),
];

fn trees(shape: Shape) -> &'static [Tree] {
    if shape == Shape::NINE { &TREES } else { &TREES[2..] }
}

/// The logarithms of the sizes of each search's tree in turn, each in a new orientation. They end
/// only if `stop` says so.
fn log_sizes(puzzle: &Grid, rng: &mut Rng, stop: Stop<'_>) -> impl Iterator<Item = f64> {
    let size = move |tree: &Tree| tree(&scramble(puzzle, rng), &mut Meter::unlimited(stop));
    trees(puzzle.shape()).iter().cycle().map_while(size).map(|size| libm::log(size.max(1) as f64))
}

/// The logarithm of the penalty, which is at most 0.
fn log_penalty(puzzle: &Grid) -> f64 {
    // Every search is slow to see that a few digits cannot fill more cells, which a person sees at once.
    static PATTERNS: LazyLock<Techniques> =
        LazyLock::new(|| "basic+uniqueness".parse().expect("they are groups"));
    let Some(cells) = puzzle.as_nine() else { return 0.0 };
    let start = Deducer::new(puzzle, *PATTERNS).assume_unique();
    let (mut end, mut gone) = (start.clone(), Vec::new());
    end.finish();
    for cell in puzzle.blanks() {
        let is_left =
            |digit| end.grid().cells()[cell] == digit || end.candidates(cell).any(|it| it == digit);
        gone.extend(
            start
                .candidates(cell)
                .filter(|&digit| !is_left(digit))
                .map(|digit| Clue { cell, digit }),
        );
    }
    PENALTY * (exact::survival(cells, &gone, 0.0).expect("no share is below 0") - 1.0)
}

/// The most that the mean logarithm of the trees counts for, beside this penalty.
fn ceiling(log_penalty: f64) -> f64 {
    if log_penalty < 0.0 { EASY_TREE + (PENALTY + log_penalty) / 2.0 } else { f64::INFINITY }
}

/// The most that the trees of a neighbour of `member` are likely to add to its score.
pub(super) fn hope_near(member: &Member) -> f64 {
    member.score - log_penalty(&member.puzzle) + GAIN
}

/// Whether the score may reach `bar`. Most puzzles fail within a few probes.
pub(super) fn is_promising(puzzle: &Grid, bar: f64, hope: f64) -> bool {
    let least = 1.0 + (bar - hope) / PENALTY;
    puzzle.as_nine().is_none_or(|cells| exact::survival(cells, &[], least).is_some())
}

/// A noisy logarithm of the hardness, unless it is clearly going to be below `bar`.
pub(super) fn score(puzzle: &Grid, bar: f64, rng: &mut Rng, stop: Stop<'_>) -> Option<f64> {
    let extra_clues = puzzle.as_nine().map_or(0, |_| puzzle.clues().saturating_sub(USUAL_CLUES));
    let penalty = log_penalty(puzzle);
    let known = penalty - CLUE_COST * extra_clues as f64;
    if known + ceiling(penalty) < bar {
        return None;
    }
    // Beside a large penalty the trees hardly matter, so the dearest is left out.
    let trees = if penalty < -PENALTY / 4.0 { 2 } else { STEERING_TREES };
    let (mut sizes, mut sum, all) = (log_sizes(puzzle, rng, stop), 0.0, trees as f64);
    for count in (1..=trees).map(|count| count as f64) {
        sum += sizes.next()?;
        if known + sum / count + SPREAD * (1.0 / count - 1.0 / all).sqrt() < bar {
            return None;
        }
    }
    Some(known + (sum / all).min(ceiling(penalty)))
}

/// The hardness of a unique puzzle, with many trees.
pub(super) struct Hardness;

impl Measure for Hardness {
    fn name(&self) -> &str {
        "hardness"
    }

    fn measure(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Reading {
        let searches = trees(puzzle.shape()).len();
        let sizes = Vec::from_iter(log_sizes(puzzle, rng, meter.stop).take(FINAL_TURNS * searches));
        if sizes.len() < FINAL_TURNS * searches {
            return Reading::Undefined("it was stopped".to_owned());
        }
        let turns = sizes.chunks(searches);
        let means = Vec::from_iter(turns.map(|turn| turn.iter().sum::<f64>() / turn.len() as f64));
        let Measured { estimate, standard_error } = Measured::mean(&means);
        let penalty = log_penalty(puzzle);
        let value = libm::exp(estimate.value.min(ceiling(penalty)) + penalty);
        Reading::Estimate { value, standard_error: value * standard_error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_puzzle_that_only_patterns_solve_gets_the_whole_penalty() {
        let puzzle: Grid =
            "4.67..9......8......1.94...........7..9.6..81.7.5...9.........62..........4...819"
                .parse()
                .unwrap();
        assert!(exact::survival(puzzle.as_nine().unwrap(), &[], 0.9).is_some());
        assert_eq!(log_penalty(&puzzle), -PENALTY);
        let score = score(&puzzle, f64::NEG_INFINITY, &mut Rng::new(1), crate::solve::NEVER);
        assert_eq!(score, Some(EASY_TREE - PENALTY));
    }
}
