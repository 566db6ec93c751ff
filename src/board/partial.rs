//! Singles and locked candidates, on any board.
//!
//! Both are rules of exact cover, and know nothing of boxes. A *single* is the last candidate of a
//! constraint. Candidates are *locked* when all those of one constraint lie in another.

use super::{Candidate, Cover, Grid};

/// Added to the size of a constraint while it is being met, so that it shows no single.
const BEING_MET: u8 = 128;

/// A blank that some single fills.
#[derive(Clone, Copy)]
pub(crate) struct Single {
    pub(crate) candidate: u32,
    cell: u16,
    /// The constraints that show it, as bits: its cell, row and column, then its regions.
    shown_by: u8,
}

impl Single {
    /// Whether it is its digit's only place in some unit.
    pub(crate) fn is_hidden(self) -> bool {
        self.shown_by > 1
    }

    /// Whether it is that in a region, such as a box.
    pub(crate) fn is_hidden_in_region(self) -> bool {
        self.shown_by >> 3 != 0
    }
}

/// A puzzle part of the way to full, which keeps its list of singles up to date.
#[derive(Clone)]
pub(crate) struct PartialGrid<'a> {
    pub(crate) cover: &'a Cover,
    /// By candidate: whether it is neither placed nor ruled out.
    is_open: Vec<bool>,
    /// By constraint: its open candidates, of which it has none once it is met.
    sizes: Vec<u8>,
    pub(crate) singles: Vec<Single>,
    pub(crate) blanks: usize,
    pub(crate) candidates: usize,
    /// Whether a constraint has lost every candidate. Nothing else means anything then.
    pub(crate) is_broken: bool,
}

impl<'a> PartialGrid<'a> {
    pub(crate) fn new(cover: &'a Cover) -> Self {
        let (blanks, candidates) = (cover.blanks, cover.candidates.len());
        let (is_open, sizes, singles) = (vec![true; candidates], cover.sizes(), Vec::new());
        let mut new = Self { cover, is_open, sizes, singles, blanks, candidates, is_broken: false };
        for constraint in cover.constraints() {
            if new.sizes[usize::from(constraint)] == 1 {
                new.add_single(constraint);
            }
        }
        new
    }

    /// Whether a candidate is neither placed nor ruled out.
    pub(crate) fn is_open(&self, candidate: u32) -> bool {
        self.is_open[candidate as usize]
    }

    /// The open candidates of a constraint.
    #[inline]
    pub(crate) fn members(&self, constraint: u16) -> impl Iterator<Item = u32> {
        self.cover.members(constraint).iter().copied().filter(|&each| self.is_open[each as usize])
    }

    pub(crate) fn open_candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.cover.candidates.iter().zip(&self.is_open).filter_map(|(each, is)| is.then_some(each))
    }

    /// The constraints of the cells that are still blank.
    pub(crate) fn open_cells(&self) -> impl Iterator<Item = u16> {
        (0..self.cover.blanks as u16).filter(|&cell| self.sizes[usize::from(cell)] != 0)
    }

    /// The first blank with the fewest candidates, as its constraint.
    pub(crate) fn tightest_cell(&self) -> Option<u16> {
        self.open_cells().min_by_key(|&cell| self.sizes[usize::from(cell)])
    }

    /// The open constraints with the fewest candidates, cells first, where there is no single.
    pub(crate) fn tightest(&self) -> impl Iterator<Item = u16> {
        // A met constraint's 0 wraps round to the top, and the fold compiles to vector code.
        let least =
            self.sizes.iter().fold(u8::MAX - 1, |least, size| least.min(size.wrapping_sub(1)));
        let sizes = self.sizes.iter().enumerate();
        sizes.filter(move |(_, size)| **size == least + 1).map(|(at, _)| at as u16)
    }

    /// Places an open candidate.
    pub(crate) fn place(&mut self, placed: u32) {
        let cover = self.cover;
        let Candidate { cell, constraints, .. } = &cover.candidates[placed as usize];
        self.is_open[placed as usize] = false;
        constraints.each(|met| self.sizes[usize::from(met)] += BEING_MET - 1);
        for &met in constraints.iter() {
            if self.sizes[usize::from(met)] > BEING_MET {
                cover.members(met).iter().for_each(|&rival| self.remove(rival));
            }
        }
        constraints.each(|met| self.sizes[usize::from(met)] = 0);
        self.singles.retain(|single| single.cell != *cell);
        (self.blanks, self.candidates) = (self.blanks - 1, self.candidates - 1);
    }

    /// Places singles until there is none or the grid breaks; `None` if `admit` refuses one.
    #[must_use]
    pub(crate) fn place_singles(
        &mut self,
        mut admit: impl FnMut(&Candidate) -> bool,
    ) -> Option<()> {
        while let Some(&Single { candidate, .. }) = self.singles.last().filter(|_| !self.is_broken)
        {
            admit(&self.cover.candidates[candidate as usize]).then(|| self.place(candidate))?;
        }
        Some(())
    }

    /// Places every single, and writes them in `puzzle` too.
    pub(crate) fn fill_singles(&mut self, puzzle: &mut Grid) {
        _ = self.place_singles(|&Candidate { cell, digit, .. }| {
            puzzle.cells_mut()[usize::from(cell)] = digit;
            true
        });
    }

    /// One round of pointing and claiming. Says whether it removed a candidate.
    pub(crate) fn remove_locked(&mut self) -> bool {
        let (cover, before) = (self.cover, self.candidates);
        let constraints = |candidate: u32| &*cover.candidates[candidate as usize].constraints;
        for base in cover.constraints().skip(cover.blanks) {
            let size = self.sizes[usize::from(base)];
            let Some(first) = (size > 1).then(|| self.members(base).next()).flatten() else {
                continue;
            };
            for other in &constraints(first)[1..] {
                if self.sizes[usize::from(*other)] > size
                    && self.members(base).all(|member| constraints(member).contains(other))
                {
                    let outside = |member: &&u32| !constraints(**member).contains(&base);
                    cover.members(*other).iter().filter(outside).for_each(|&c| self.remove(c));
                }
            }
        }
        self.candidates < before
    }

    /// Rules out a candidate, if it is open.
    #[inline(always)]
    pub(crate) fn remove(&mut self, candidate: u32) {
        if std::mem::take(&mut self.is_open[candidate as usize]) {
            self.candidates -= 1;
            self.cover.candidates[candidate as usize].constraints.each(|constraint| {
                let size = &mut self.sizes[usize::from(constraint)];
                *size -= 1;
                match *size {
                    0 => self.is_broken = true,
                    1 => self.add_single(constraint),
                    _ => {}
                }
            });
        }
    }

    /// A cell forced to two digits keeps the first, and placing that breaks the grid.
    #[inline(never)]
    fn add_single(&mut self, constraint: u16) {
        let candidate = self.members(constraint).next().expect("it has one candidate");
        let Candidate { cell, constraints, .. } = self.cover.candidates[candidate as usize];
        let shown_by = 1 << constraints.iter().take_while(|&&each| each != constraint).count();
        match self.singles.iter_mut().find(|single| single.cell == cell) {
            Some(single) => single.shown_by |= shown_by,
            None => self.singles.push(Single { candidate, cell, shown_by }),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::testing::{any_planted, seeded};

    type Pairs = Vec<(u16, u8)>;

    /// Its singles, and the open candidates of each open constraint, in terms of cells and digits.
    fn state(grid: &PartialGrid<'_>) -> (Pairs, Vec<Pairs>) {
        let mut singles = Vec::from_iter(grid.singles.iter().map(|s| (s.cell, s.shown_by)));
        singles.sort_unstable();
        let members = grid.cover.constraints().zip(&grid.sizes).map(|(constraint, &size)| {
            let all = grid.members(constraint).map(|each| &grid.cover.candidates[each as usize]);
            assert_eq!(grid.members(constraint).count(), usize::from(size));
            Vec::from_iter(all.map(|each| (each.cell, each.digit)))
        });
        (singles, members.filter(|all| !all.is_empty()).collect())
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_grid_kept_up_to_date_is_the_one_built_afresh(mut puzzle in any_planted(12, 0.0..0.6), seed: u64) {
            let (cover, mut rng) = (Cover::new(&puzzle).unwrap(), Rng::new(seed));
            let mut grid = PartialGrid::new(&cover);
            while !grid.is_broken && grid.blanks > 0 {
                let all = Vec::from_iter(grid.open_cells().flat_map(|cell| grid.members(cell)));
                prop_assert_eq!(all.len(), grid.candidates);
                let chosen = all[rng.below(all.len())];
                grid.place(chosen);
                puzzle = cover.fill(&puzzle, [chosen as usize].into_iter());
                let fresh = Cover::new(&puzzle).map(|fresh| state(&PartialGrid::new(&fresh)));
                prop_assert_eq!((!grid.is_broken).then(|| state(&grid)), fresh);
            }
        }
    }
}
