//! Telling the deductions, and why they ended.

use super::{Allowance, Halt, Solutions, count, picture, say, show};
use crate::Grid;
use crate::solve::Status;
use crate::solve::logic::{self, Deducer, Deduction, Search, Techniques, Words};

pub(super) struct Teller {
    pub(super) techniques: Techniques,
    pub(super) unique: bool,
    pub(super) brief: bool,
    pub(super) allowance: Allowance,
}

/// How far the deductions got.
struct Told {
    deducer: Deducer,
    /// None if they stopped at the first cell filled.
    end: Option<Status>,
    steps: usize,
    /// The first of the hardest steps, and its number.
    hardest: Option<(usize, Deduction)>,
}

impl Teller {
    /// Tells every step.
    pub(super) fn solve(&self, puzzle: &Grid, solutions: &Solutions) -> Result<(), Halt> {
        match solutions {
            Solutions::Several(_) => say("Every step below holds for all its solutions.")?,
            Solutions::None => say("The steps below suppose that it had one.")?,
            _ => {}
        }
        let Told { deducer, end, steps, hardest } = self.tell(puzzle, false)?;
        let Some(Status::Solved) = end else { return self.admit(&deducer, end, solutions) };
        let Some((number, hardest)) = hardest else { return say("There is no blank to fill.") };
        say(&format!(
            "Solved in {}. The hardest is step {number} ({}), rated {:.1}.",
            count(steps, "step"),
            hardest.technique(),
            hardest.rating()
        ))?;
        show(&picture::grid(deducer.grid(), &[]))
    }

    /// Tells the steps up to the first that fills a cell.
    pub(super) fn hint(&self, position: &Grid, solutions: &Solutions) -> Result<(), Halt> {
        let Told { deducer, end, .. } = self.tell(position, true)?;
        if end.is_none() { Ok(()) } else { self.admit(&deducer, end, solutions) }
    }

    fn tell(&self, puzzle: &Grid, one_cell: bool) -> Result<Told, Halt> {
        let deducer = Deducer::new(puzzle, self.techniques);
        let deducer = if self.unique { deducer.assume_unique() } else { deducer };
        let mut told = Told { deducer, end: None, steps: 0, hardest: None };
        let default = logic::default_max_steps(puzzle.shape());
        let mut meter = self.allowance.meter(self.allowance.budget.steps_or(default));
        let mut search = Search::new(&mut meter);
        let mut key = (!self.brief && picture::shows_marks(puzzle.shape())).then_some(
            "Braces hold a blank's candidates. Those after a minus sign have just been removed.",
        );
        loop {
            let step = match told.deducer.advance(&mut search) {
                Ok(step) => step,
                Err(end) => return Ok(Told { end: Some(end), ..told }),
            };
            told.steps += 1;
            let label = if one_cell { "Hint" } else { "Step" };
            say(&format!("{label} {} (rated {:.1}). {step}", told.steps, step.rating()))?;
            match step.placement() {
                _ if self.brief => {}
                Some(filled) => show(&picture::grid(told.deducer.grid(), &[filled.cell]))?,
                None => {
                    show(&picture::marks(&told.deducer, Some(&step)))?;
                    key.take().map(say).transpose()?;
                }
            }
            if one_cell && step.placement().is_some() {
                return Ok(told);
            }
            if told.hardest.as_ref().is_none_or(|(_, hardest)| step.rating() > hardest.rating()) {
                told.hardest = Some((told.steps, step));
            }
        }
    }

    /// Says why the deductions ended short of a solution, and shows where.
    fn admit(
        &self,
        deducer: &Deducer,
        end: Option<Status>,
        solutions: &Solutions,
    ) -> Result<(), Halt> {
        let grid = deducer.grid();
        let blanks = count(grid.shape().cells() - grid.clues(), "blank");
        let tools = match self.techniques {
            Techniques::ALL => "No technique that this program knows",
            _ => "None of the chosen techniques",
        };
        let stuck = format!("Stuck with {blanks} left. {tools} goes further");
        say(&match (deducer.contradiction(), solutions) {
            (Some(cause), _) => format!("Contradiction: {cause}. So there is no solution."),
            _ if end == Some(Status::Exhausted) => {
                format!("The budget ended with {blanks} left; --max-steps and --timeout set it.")
            }
            (_, Solutions::One(_)) => format!("{stuck}, though the puzzle has only one solution."),
            (_, Solutions::None) => {
                format!("{stuck}: it took a search to rule out every solution.")
            }
            _ => format!("{stuck}."),
        })?;
        show(&picture::marks(deducer, None))?;
        let (Some(Status::Stuck), Solutions::One(solution)) = (end, solutions) else {
            return Ok(());
        };
        let blanks = (0..grid.shape().cells()).filter(|&cell| grid.cells()[cell] == 0);
        let tightest = blanks.min_by_key(|&cell| deducer.candidates(cell).count());
        let words = Words::new(grid.shape());
        tightest.map_or(Ok(()), |cell| {
            let (digit, cell) = (words.digit(solution.cells()[cell]), words.cell(cell));
            say(&format!("To go on: search, not deduction, shows that {cell} is {digit}."))
        })
    }
}
