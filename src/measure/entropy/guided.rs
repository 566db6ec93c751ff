//! Stochastic enumeration that is guided by belief propagation.
//!
//! Near the hardness peak almost every branch of the search tree is barren, and walkers that are
//! kept with equal chances all die. Here a walker branches on one candidate, placed or ruled out,
//! and each child's chance to be kept follows the solutions that the beliefs expect below it. Its
//! weight is divided by that chance, so the count is unbiased however wrong the beliefs are.
//!
//! Sharp beliefs fasten on one solution and miss the rest. So a walker that gets them stops, and
//! its solutions are counted exactly.

use std::f64::consts::LN_2;

use crate::board::{Cover, PartialGrid};
use crate::cpu::Vectors;
use crate::solve::beliefs::{Bands, ByDigit, LANES, Lanes, Messages};
use crate::solve::{Meter, exact};
use crate::{Grid, Rng};

const REACTION: f32 = 0.84;
/// The power of the expected solutions that a child's chance follows. Below 1, it hedges.
const TRUST: f32 = 0.8;
/// Each child gets at least this share of its parent's chance.
const LEAST_SHARE: f32 = 0.15;
/// A walker whose mean belief in a placement is above this is counted exactly, within these nodes.
const SHARP: f32 = 0.6;
const COUNT_NODES: u64 = 20_000;

/// What all the replicas on one puzzle share.
pub(super) struct Tree<'a> {
    root: Walker<'a>,
    messages: ByDigit<'a>,
    beliefs: Vec<Lanes>,
    /// The messages with no guess made.
    settled: Vec<Lanes>,
}

#[derive(Clone)]
struct Walker<'a> {
    grid: PartialGrid<'a>,
    /// The puzzle, and the digits placed.
    filled: Grid,
    /// The natural logarithm of the number of nodes that it stands for.
    log_weight: f64,
    /// Its parent's number among the walkers of the level above.
    parent: usize,
}

/// What the beliefs say of a walker.
struct Outlook {
    entropy: f32,
    sharpness: f32,
    /// The candidate to branch on, and its belief.
    candidate: u32,
    belief: f32,
}

struct Child {
    parent: usize,
    candidate: u32,
    is_placed: bool,
    /// The natural logarithm of what its chance to be kept is in proportion to.
    log_worth: f64,
}

impl<'a> Tree<'a> {
    /// `cover` is that of `puzzle`, which has a blank but no single.
    pub(super) fn new(puzzle: &Grid, cover: &'a Cover, bands: &'a Bands) -> Self {
        let (grid, filled) = (PartialGrid::new(cover), puzzle.clone());
        let mut tree = Self {
            root: Walker { grid, filled, log_weight: 0.0, parent: 0 },
            messages: ByDigit::new(bands, REACTION, 1e-4),
            beliefs: vec![Lanes::ZERO; cover.candidates.len()],
            settled: Vec::new(),
        };
        (0..5).for_each(|_| _ = tree.look(Vectors::best()));
        Self { settled: tree.messages.messages.clone(), ..tree }
    }

    /// The base-2 logarithm of an unbiased count, from `size` walkers; `None` if the meter ends.
    /// A step is a node of an exact count, or a look at the beliefs of one walker.
    pub(super) fn replica(&mut self, size: usize, meter: &mut Meter, rng: &mut Rng) -> Option<f64> {
        let (mut walkers, mut saved) = (vec![self.root.clone()], vec![self.settled.clone()]);
        // The natural logarithm of each weighted find.
        let mut found = Vec::new();
        while !walkers.is_empty() {
            let (mut children, mut own_messages) = (Vec::new(), Vec::new());
            for (first, batch) in (0..).step_by(LANES).zip(walkers.chunks(LANES)) {
                self.inherit(batch, &saved);
                let outlooks = self.look(Vectors::best());
                own_messages.push(self.messages.messages.clone());
                for ((parent, walker), outlook) in (first..).zip(batch).zip(outlooks) {
                    meter.step().then_some(())?;
                    match (outlook.sharpness > SHARP).then(|| walker.count(meter)).flatten() {
                        Some(0) => {}
                        Some(count) => found.push(walker.log_weight + libm::log(count as f64)),
                        None => children.extend(walker.children(parent, &outlook)),
                    }
                }
            }
            let kept = keep(&children, size, rng);
            let next =
                kept.filter_map(|(child, chance)| walkers[child.parent].child(child, chance));
            let (full, open): (Vec<_>, _) = next.partition(|walker| walker.grid.blanks == 0);
            found.extend(full.iter().map(|walker| walker.log_weight));
            (walkers, saved) = (open, own_messages);
        }
        let top = found.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Some(top / LN_2 + libm::log2(found.iter().map(|log| libm::exp(log - top)).sum()))
    }

    /// Gives each walker a lane, with its parent's messages for the candidates that it still has.
    fn inherit(&mut self, batch: &[Walker<'_>], saved: &[Vec<Lanes>]) {
        let messages = &mut self.messages.messages;
        for (lane, Walker { grid, filled, parent, .. }) in batch.iter().enumerate() {
            for (own, parents) in messages.iter_mut().zip(&saved[parent / LANES]) {
                own.0[lane] = parents.0[parent % LANES];
            }
            for ((number, candidate), own) in (0..).zip(&grid.cover.candidates).zip(&mut *messages)
            {
                let is_placed = filled.cells()[usize::from(candidate.cell)] == candidate.digit;
                own.0[lane] = if grid.is_open(number) | is_placed { own.0[lane] } else { 0.0 };
            }
        }
    }

    /// Two sweeps. The candidate to branch on is the one whose belief is nearest to a half.
    fn look(&mut self, vectors: Vectors) -> [Outlook; LANES] {
        let (mut least, mut best, mut squares) = (Lanes::ONE, Lanes::ZERO, Lanes::ZERO);
        let (entropy, are_sound) = vectors.run(
            #[inline(always)]
            || {
                self.messages.sweep(&mut self.beliefs, |_, _| Lanes::ONE);
                let entropy = self.messages.sweep_for_entropy(&mut self.beliefs);
                for (number, &belief) in self.beliefs.iter().enumerate() {
                    let gap = (belief - Lanes::all(0.5)) * (belief - Lanes::all(0.5));
                    best = best.at_least(Lanes::all(number as f32).only_where(least - gap));
                    least = gap.at_most(least);
                    squares += belief * belief;
                }
                (entropy, self.messages.rescale())
            },
        );
        std::array::from_fn(|lane| {
            let candidate = best.0[lane] as u32;
            if !are_sound[lane] || squares.0[lane].is_nan() {
                // Messages run away at a contradiction, which an exact count will soon confirm.
                self.messages.reset(lane);
                return Outlook { entropy: 0.0, sharpness: 1.0, candidate, belief: 0.5 };
            }
            let sharpness = squares.0[lane] / self.root.grid.blanks as f32;
            let belief = self.beliefs[candidate as usize].0[lane];
            Outlook { entropy: entropy.0[lane], sharpness, candidate, belief }
        })
    }
}

impl Walker<'_> {
    /// `None` if that takes too long.
    fn count(&self, meter: &mut Meter<'_>) -> Option<u64> {
        let mut allowed = vec![0u128; self.filled.cells().len()];
        for open in self.grid.open_candidates() {
            allowed[usize::from(open.cell)] |= 1 << (open.digit - 1);
        }
        meter.within(COUNT_NODES, |meter| exact::count_allowed(&self.filled, &allowed, meter))
    }

    fn children(&self, parent: usize, outlook: &Outlook) -> [Child; 2] {
        let any = || self.grid.tightest().find_map(|tightest| self.grid.members(tightest).next());
        let open = Some(outlook.candidate).filter(|&it| self.grid.is_open(it)).or_else(any);
        let candidate = open.expect("a walker has a blank");
        let belief = outlook.belief.clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
        [(true, belief), (false, 1.0 - belief)].map(|(is_placed, share)| {
            let expected = f64::from(TRUST * outlook.entropy + libm::logf(share));
            Child { parent, candidate, is_placed, log_worth: self.log_weight + expected }
        })
    }

    /// `None` if the singles that follow break it.
    fn child(
        &self,
        &Child { parent, candidate, is_placed, .. }: &Child,
        chance: f64,
    ) -> Option<Self> {
        let mut child =
            Self { parent, log_weight: self.log_weight - libm::log(chance), ..self.clone() };
        if is_placed {
            child.grid.place(candidate);
            child.filled = self.grid.cover.fill(&self.filled, [candidate as usize].into_iter());
        } else {
            child.grid.remove(candidate);
        }
        child.grid.fill_singles(&mut child.filled);
        (!child.grid.is_broken).then_some(child)
    }
}

/// About `size` of `children`, each with the chance that it had: in proportion to its worth, or 1 if
/// that would be more (Fearnhead and Clifford, 2003).
fn keep<'c>(
    children: &'c [Child],
    size: usize,
    rng: &mut Rng,
) -> impl Iterator<Item = (&'c Child, f64)> + use<'c> {
    let top = children.iter().map(|child| child.log_worth).fold(f64::NEG_INFINITY, f64::max);
    let worth = move |child: &Child| libm::exp((child.log_worth - top).max(-20.0));
    let mut sorted = Vec::from_iter(children.iter().map(worth));
    sorted.sort_by(f64::total_cmp);
    // The worth from which a child is sure to be kept: the others share the room that is left.
    let (mut sum, mut sure) = (0.0, 0.0);
    for (larger, &worth) in (0..sorted.len()).rev().zip(&sorted) {
        let room = size.saturating_sub(larger) as f64;
        sum += worth;
        if room > 0.0 && worth * room <= sum {
            sure = sum / room;
        }
    }
    let mut position = rng.unit();
    children.iter().filter_map(move |child| {
        let chance = (worth(child) / sure).min(1.0);
        position += chance;
        (position >= 1.0).then(|| position -= 1.0).map(|()| (child, chance))
    })
}

#[cfg(test)]
mod tests {
    use super::super::average;
    use super::*;
    use crate::Shape;
    use crate::solve::NEVER;

    fn with_tree<T>(side: usize, work: impl FnOnce(Tree<'_>) -> T) -> T {
        let blank = Grid::blank(Shape::from_side(side).unwrap());
        let cover = Cover::new(&blank).unwrap().by_digit();
        work(Tree::new(&blank, &cover, &Bands::new(&cover, blank.shape()).unwrap()))
    }

    #[test]
    fn replicas_are_unbiased_as_counts_but_not_as_logarithms() {
        let (mut rng, truth) = (Rng::new(1), libm::log2(28_200_960.0));
        let logs = with_tree(6, |mut tree| {
            let one = |_| tree.replica(2, &mut Meter::unlimited(NEVER), &mut rng).unwrap();
            Vec::from_iter((0..1500).map(one))
        });
        let (value, error) = average(&logs).unwrap();
        assert!(error < 0.05 && (value - truth).abs() < 4.0 * error, "{value} ± {error}");
        let alive = Vec::from_iter(logs.into_iter().filter(|log| log.is_finite()));
        let mean_log = alive.iter().sum::<f64>() / alive.len() as f64;
        assert!((mean_log - truth).abs() > 4.0 * error, "{mean_log}");
    }

    #[test]
    fn a_child_is_kept_as_often_as_its_chance_says() {
        let child = |(parent, worth): (usize, f64)| Child {
            parent,
            candidate: 0,
            is_placed: true,
            log_worth: worth.ln(),
        };
        let children =
            Vec::from_iter([1.0, 50.0, 2.0, 4.0, 1.0].into_iter().enumerate().map(child));
        let (chances, mut times, mut rng) = ([0.25, 1.0, 0.5, 1.0, 0.25], [0.0; 5], Rng::new(1));
        for _ in 0..4000 {
            for (child, chance) in keep(&children, 3, &mut rng) {
                assert!((chance - chances[child.parent]).abs() < 1e-9);
                times[child.parent] += 1.0 / 4000.0;
            }
        }
        assert!(times.iter().zip(chances).all(|(share, chance)| (share - chance).abs() < 0.03));
    }

    #[test]
    fn every_level_of_vectors_gives_the_same_outlook() {
        let entropies = |vectors| with_tree(12, |mut it| it.look(vectors).map(|it| it.entropy));
        assert!(itertools::Itertools::all_equal(&mut Vectors::all().map(entropies)));
    }
}
