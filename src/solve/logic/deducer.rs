//! A puzzle part of the way through, and the loop that takes it further.

use std::fmt;

use super::marks::{Mark, Marks};
use super::work_queue::WorkQueue;
use super::{Candidate, Deduction, Search, Technique, Techniques, Words};
use crate::board::set_bits;
use crate::solve::{Meter, NEVER, Status};
use crate::{Error, Grid, Result, Shape};

/// A puzzle with its pencil marks, and the techniques to use on them.
///
/// Unless told to [assume one solution](Self::assume_unique), it fills a cell only with a digit
/// that every solution has there, and removes only candidates that no solution uses.
#[derive(Clone)]
pub struct Deducer {
    marks: Marks,
    queue: WorkQueue,
    techniques: Techniques,
    unique: bool,
    clashes: bool,
}

fn unmetered<T>(shape: Shape, work: impl FnOnce(&mut Search) -> T) -> T {
    work(&mut Search::with_shortcuts(&mut Meter::unlimited(NEVER), shape))
}

impl Deducer {
    /// Whether it can work on this board.
    ///
    /// # Errors
    /// If its side is over 64.
    pub fn check(shape: Shape) -> Result<()> {
        Error::unless(!shape.is_wide(), || {
            format!("deduction is for boards up to 64×64, not {shape}")
        })
    }

    /// Starts with every candidate that no clue rules out.
    ///
    /// # Panics
    /// On a board that [`Self::check`] refuses.
    pub fn new(puzzle: &Grid, techniques: Techniques) -> Self {
        Self::check(puzzle.shape()).unwrap_or_else(|refusal| panic!("{refusal}"));
        let (marks, clashes) = (Marks::new(puzzle), puzzle.clash().is_some());
        Self { marks, queue: WorkQueue::default(), techniques, unique: false, clashes }
    }

    /// Allows those of its techniques that assume one solution. On a puzzle with several, they can
    /// remove some solutions, or all.
    #[must_use]
    pub fn assume_unique(self) -> Self {
        Self { unique: true, ..self }
    }

    /// The clues, and the cells filled so far.
    pub fn grid(&self) -> &Grid {
        &self.marks.grid
    }

    /// The digits that `cell` may still hold, in rising order. A filled cell has none.
    ///
    /// # Panics
    /// If the board has no such cell.
    pub fn candidates(&self, cell: usize) -> impl Iterator<Item = u8> + use<> {
        set_bits(self.marks.digits(cell)).map(|digit| digit as u8 + 1)
    }

    /// Rubs out a pencil mark, if it is there.
    ///
    /// # Errors
    /// If the board has no such cell or digit.
    pub fn remove_candidate(&mut self, cell: usize, digit: u8) -> Result<()> {
        let mark = self.mark(cell, digit)?;
        if self.marks.has(mark) {
            self.marks.remove(mark);
        }
        Ok(())
    }

    /// Makes the simplest deduction, if there is one.
    pub fn step(&mut self) -> Option<Deduction> {
        unmetered(self.grid().shape(), |search| self.advance(search)).ok()
    }

    /// Makes every deduction. The status is solved, unsolvable or stuck.
    pub fn finish(&mut self) -> Status {
        unmetered(self.grid().shape(), |search| self.settle(search))
    }

    /// [Finishes](Self::finish), adds a clue, and finishes again. Returns the other cells that the
    /// clue unlocked, in the order that they were filled: none, if it was already known.
    ///
    /// # Errors
    /// If the board has no such cell or digit, or deduction shows that no solution has this clue.
    /// The clue is then left out.
    pub fn add_clue(&mut self, cell: usize, digit: u8) -> Result<Vec<Candidate>> {
        let (mark, words) = (self.mark(cell, digit)?, Words::new(self.grid().shape()));
        let refusal = || {
            let (digit, cell) = (words.digit(digit), words.cell(cell));
            Error::input(format!("no solution has {digit} in {cell}"))
        };
        if self.finish() == Status::Unsolvable {
            return Err(refusal());
        }
        if !self.marks.has(mark) {
            return (self.grid().cells()[cell] == digit).then(Vec::new).ok_or_else(refusal);
        }
        let moment = self.marks.moment();
        self.marks.place(mark);
        let steps = std::iter::from_fn(|| self.step());
        let unlocked = steps.filter_map(|deduction| deduction.placement()).collect();
        if self.marks.broken.is_some() {
            self.marks.rewind(moment);
            return Err(refusal());
        }
        Ok(unlocked)
    }

    /// What `technique` finds in the marks as they stand, whether or not it is selected. Nothing is
    /// applied. A kind of chain gives only its simplest deduction, and a technique that assumes one
    /// solution gives none unless [that is allowed](Self::assume_unique).
    pub fn deductions(&self, technique: Technique) -> Vec<Deduction> {
        if self.is_broken() || technique.assumes_one_solution() && !self.unique {
            return Vec::new();
        }
        let (mut marks, mut queue) = (self.marks.clone(), WorkQueue::default());
        marks.changes = [marks.grid.shape().all_digits(); 4];
        queue.take(&mut marks);
        let found = unmetered(self.grid().shape(), |search| {
            search.gather(|search| queue.work(technique.rule(), &marks, search))
        });
        found.continue_value().unwrap_or_default()
    }

    fn mark(&self, cell: usize, digit: u8) -> Result<Mark> {
        let shape = self.grid().shape();
        let (cells, side) = (shape.cells(), shape.side());
        if cell < cells && (1..=side).contains(&usize::from(digit)) {
            return Ok(Mark { cell, digit: usize::from(digit - 1) });
        }
        Err(Error::input(format!(
            "a {shape} board has no digit {digit} in cell {cell}: its digits run from 1 to {side}, \
             and its cells from 0 to {}",
            cells - 1
        )))
    }

    fn is_broken(&self) -> bool {
        self.clashes || self.marks.broken.is_some()
    }

    /// What has gone wrong, in words, once deduction has met a contradiction.
    pub(crate) fn contradiction(&self) -> Option<String> {
        self.marks.broken.map(|constraint| Words::new(self.grid().shape()).emptied(constraint))
    }

    /// The simplest deduction, not yet applied, or why there is none.
    pub(crate) fn find(&mut self, search: &mut Search) -> Result<Deduction, Status> {
        if self.is_broken() {
            return Err(Status::Unsolvable);
        }
        if self.marks.is_full() {
            return Err(Status::Solved);
        }
        self.queue.take(&mut self.marks);
        let usable = if self.unique { self.techniques } else { self.techniques.unconditional() };
        let works = |tool: Technique| self.queue.work(tool.rule(), &self.marks, search).is_break();
        if !usable.iter().any(works) {
            return Err(Status::Stuck);
        }
        search.take().ok_or(Status::Exhausted)
    }

    /// Applies what [`Self::find`] just gave.
    pub(crate) fn apply(&mut self, deduction: &Deduction) {
        deduction.placement.iter().for_each(|&mark| self.marks.place(mark));
        deduction.eliminations.iter().for_each(|&mark| self.marks.remove(mark));
    }

    /// Makes the simplest deduction, as one step of the budget.
    pub(crate) fn advance(&mut self, search: &mut Search) -> Result<Deduction, Status> {
        let deduction = self.find(search)?;
        if !search.step() {
            return Err(Status::Exhausted);
        }
        self.apply(&deduction);
        Ok(deduction)
    }

    /// Makes every deduction, and counts none of them as a step.
    fn settle(&mut self, search: &mut Search) -> Status {
        loop {
            match self.find(search) {
                Ok(deduction) => self.apply(&deduction),
                Err(end) => return end,
            }
        }
    }

    /// [Settles](Self::settle), and guesses whenever it is stuck. Each guess is a step.
    ///
    /// It guesses the first candidate of the cell, or of the digit in a unit, that has the fewest. If
    /// that leads to a contradiction, it takes the guess back, removes the candidate and deduces on.
    pub(super) fn settle_by_guessing(&mut self, search: &mut Search) -> Status {
        let mut guesses = Vec::new();
        loop {
            match self.settle(search) {
                Status::Stuck if search.step() => {
                    let guess = self.marks.first(self.marks.tightest());
                    guesses.push((guess, self.marks.moment()));
                    self.marks.place(guess);
                }
                Status::Stuck => return Status::Exhausted,
                Status::Unsolvable => {
                    let Some((guess, moment)) = guesses.pop() else { return Status::Unsolvable };
                    self.marks.rewind(moment);
                    // Nothing was pending when the guess was made.
                    self.queue = WorkQueue::default();
                    self.marks.remove(guess);
                }
                end => return end,
            }
        }
    }
}

impl fmt::Debug for Deducer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deducer").field("grid", self.grid()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::Rng;
    use crate::testing::{any_planted, any_variant, planted_under, seeded};

    /// Deduces with shortcuts and without, and removes a random mark whenever it is stuck, so that
    /// searches in vain are followed by small changes. Returns the uses of `technique`.
    fn compare(puzzle: &Grid, technique: Technique, helpers: Techniques, seed: u64) -> usize {
        let techniques = helpers.iter().chain([technique]).collect();
        let [mut quick, mut plain] = [(); 2].map(|()| Deducer::new(puzzle, techniques));
        let (mut rng, mut uses, mut searches) = (Rng::new(seed), 0, 0);
        while searches < 12 {
            let expected = plain.advance(&mut Search::new(&mut Meter::unlimited(NEVER)));
            assert_eq!(format!("{:?}", quick.step()), format!("{:?}", expected.as_ref().ok()));
            match expected {
                Ok(deduction) if deduction.technique() != technique => continue,
                Ok(_) => uses += 1,
                Err(Status::Stuck) => {
                    let all = Vec::from_iter(plain.marks.all());
                    let mark = all[rng.below(all.len())];
                    [&mut quick, &mut plain].into_iter().for_each(|each| each.marks.remove(mark));
                }
                Err(_) => break,
            }
            searches += 1;
        }
        uses
    }

    #[test]
    fn shortcuts_change_no_deduction() {
        use Technique::*;
        let puzzles = prop_oneof![
            2 => planted_under("classic", &[9], 0.3..0.42),
            1 => any_planted(8, 0.2..0.45),
            1 => any_variant(9, 0.15..0.4),
        ];
        let none = Techniques::from_iter([]);
        let helpers =
            prop::sample::select(vec![none, Techniques::SINGLES, "basic".parse().unwrap()]);
        for (technique, cases) in [
            (AlignedPair, 150),
            (AlternatingChain, 150),
            (AlignedTriple, 150),
            (Nishio, 60),
            (ForcingChain, 40),
            (DynamicChain, 30),
            (DynamicPlus, 10),
        ] {
            let uses = Cell::new(0);
            let inputs = (&puzzles, &helpers, any::<u64>());
            let outcome = TestRunner::new(seeded(cases)).run(&inputs, |(puzzle, helpers, seed)| {
                uses.set(uses.get() + compare(&puzzle, technique, helpers, seed));
                Ok(())
            });
            outcome.unwrap();
            assert!(uses.get() >= 30, "{technique} was used only {} times", uses.get());
        }
    }
}
