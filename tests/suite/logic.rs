//! Deduction, against an oracle and against its promises.

use std::collections::HashSet;

use crate::common::{PUZZLE, oracle, seeded};
use montedoku::sample::Source;
use montedoku::solve::logic::{Candidate, Deducer, Deduction, Technique, Techniques};
use montedoku::solve::{Status, exact};
use montedoku::{ErrorKind, Grid, Rng, Shape};
use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

fn draw(rows: usize, columns: usize, clues: usize, count: usize) -> Vec<Grid> {
    Source::new(Shape::new(rows, columns).unwrap()).clues(clues).draw(count, 1).unwrap()
}

fn minimal(rows: usize, columns: usize, count: usize) -> Vec<Grid> {
    Source::new(Shape::new(rows, columns).unwrap()).ensemble("dug").unwrap().draw(count, 1).unwrap()
}

fn keeps(deduction: &Deduction, solution: &[u8]) -> bool {
    let is_true = |candidate: Candidate| solution[candidate.cell] == candidate.digit;
    deduction.placement().is_none_or(is_true) && !deduction.eliminations().any(is_true)
}

/// Takes every step, and holds to `solutions` all that any technique finds along the way: at every
/// step that is no single, and at some that are. Returns the techniques that found something.
fn audit(mut deducer: Deducer, solutions: &[Vec<u8>], rng: &mut Rng) -> HashSet<Technique> {
    let (puzzle, mut seen) = (deducer.grid().clone(), HashSet::new());
    loop {
        let before = deducer.clone();
        let step = deducer.step();
        let mut found: Vec<Deduction> = Vec::new();
        if step.as_ref().is_none_or(|step| step.rating() > 2.3) || rng.below(40) == 0 {
            found.extend(Techniques::ALL.iter().flat_map(|technique| before.deductions(technique)));
            // `deductions` looks everywhere, and `step` only where its queue says.
            let simplest = found.first().map(Deduction::technique);
            assert_eq!(step.as_ref().map(Deduction::technique), simplest, "{puzzle}");
        }
        for deduction in found.iter().chain(&step) {
            let text = deduction.to_string();
            assert!(solutions.iter().all(|grid| keeps(deduction, grid)), "{puzzle}: {text}");
            let mut changed = deduction.eliminations().chain(deduction.placement()).peekable();
            assert!(changed.peek().is_some(), "{puzzle}: {text}");
            assert!(changed.all(|c| before.candidates(c.cell).any(|digit| digit == c.digit)));
            seen.insert(deduction.technique());
        }
        if step.is_none() {
            let ends = [(Status::Solved, solutions.len() == 1), (Status::Stuck, true)];
            assert!(ends.contains(&(deducer.finish(), true)), "{puzzle}");
            return seen;
        }
    }
}

#[test]
fn no_deduction_removes_a_digit_of_any_solution() {
    let (mut seen, mut rng, mut ambiguous) = (HashSet::new(), Rng::new(1), 0);
    for (rows, columns, clues, count) in [
        (2, 2, 3, 30),
        (2, 3, 10, 40),
        (3, 2, 10, 40),
        (2, 4, 23, 20),
        (3, 3, 30, 40),
        (5, 2, 42, 6),
        (3, 4, 72, 4),
    ] {
        for puzzle in draw(rows, columns, clues, count) {
            let solutions = oracle::solutions(&puzzle);
            ambiguous += usize::from(solutions.len() > 1);
            seen.extend(audit(Deducer::new(&puzzle, Techniques::ALL), &solutions, &mut rng));
        }
    }
    assert!(ambiguous > 150, "{ambiguous}");
    let unseen: Techniques = Techniques::ALL.iter().filter(|tool| !seen.contains(tool)).collect();
    assert_eq!(unseen, "uniqueness".parse().unwrap());
}

#[test]
fn no_deduction_that_assumes_one_solution_removes_it() {
    let (mut seen, mut rng) = (HashSet::new(), Rng::new(1));
    for (rows, columns, count) in [(2, 3, 60), (3, 2, 60), (4, 2, 20), (3, 3, 60), (2, 5, 3)] {
        for puzzle in minimal(rows, columns, count) {
            let solution = exact::solve(&puzzle).unwrap().cells().to_vec();
            let deducer = Deducer::new(&puzzle, Techniques::ALL).assume_unique();
            seen.extend(audit(deducer, &[solution], &mut rng));
        }
    }
    assert_eq!(seen.into_iter().collect::<Techniques>(), Techniques::ALL);
}

/// The check that the two tests above rest on can fail.
#[test]
fn a_false_assumption_of_one_solution_does_remove_some() {
    let loses_one = |puzzle: &Grid| {
        let mut deducer = Deducer::new(puzzle, Techniques::ALL).assume_unique();
        let solutions = oracle::solutions(puzzle);
        std::iter::from_fn(|| deducer.step()).any(|step| !solutions.iter().all(|s| keeps(&step, s)))
    };
    assert!(draw(2, 3, 10, 40).iter().any(loses_one));
}

#[test]
fn large_boards_keep_their_planted_solution() {
    for (rows, columns, percent) in [(4, 4, 45), (5, 5, 50), (7, 7, 66), (8, 8, 70), (2, 32, 72)] {
        let full = &draw(rows, columns, (rows * columns).pow(2), 1)[0];
        let mut rng = Rng::new(1);
        let cells = full.cells().iter().map(|&d| if rng.below(100) < percent { d } else { 0 });
        let puzzle = Grid::new(full.shape(), cells.collect()).unwrap();
        let mut deducer = Deducer::new(&puzzle, "basic+alternating-chain".parse().unwrap());
        let steps: Vec<Deduction> = std::iter::from_fn(|| deducer.step()).collect();
        assert!(steps.len() > 20 && steps.iter().all(|step| keeps(step, full.cells())));
    }
}

proptest! {
    #![proptest_config(seeded(200, 1))]

    /// Each technique must hold without the simpler ones having run first.
    #[test]
    fn any_set_of_techniques_is_sound_and_uses_no_other(chosen: u32, also: u32, seed: u64) {
        let picked = |&(index, _): &(usize, Technique)| (chosen & also) >> index & 1 == 1;
        let set: Techniques = Techniques::ALL.iter().enumerate().filter(picked).map(|p| p.1).collect();
        let puzzle = &Source::new(Shape::new(2, 3).unwrap()).clues(11).draw(1, seed).unwrap()[0];
        let (solutions, mut deducer) = (oracle::solutions(puzzle), Deducer::new(puzzle, set));
        while let Some(step) = deducer.step() {
            prop_assert!(set.iter().any(|technique| technique == step.technique()));
            prop_assert!(solutions.iter().all(|solution| keeps(&step, solution)), "{step}");
        }
        let names: Vec<String> = set.iter().map(|technique| technique.to_string()).collect();
        prop_assert_eq!(names.join("+").parse().ok(), Some(set).filter(|_| !names.is_empty()));
    }
}

#[test]
fn a_clue_unlocks_exactly_what_starting_afresh_would_add() {
    let techniques = "singles+locked+pairs".parse().unwrap();
    for full in draw(3, 3, 81, 5).into_iter().chain(draw(3, 2, 36, 5)) {
        let mut order: Vec<usize> = (0..full.cells().len()).collect();
        Rng::new(1).shuffle(&mut order);
        let mut deducer = Deducer::new(&Grid::blank(full.shape()), techniques);
        let (mut clues, mut unlocks) = (vec![0; order.len()], 0);
        for cell in order {
            let mut expected = deducer.grid().cells().to_vec();
            (clues[cell], expected[cell]) = (full.cells()[cell], full.cells()[cell]);
            for Candidate { cell, digit, .. } in deducer.add_clue(cell, clues[cell]).unwrap() {
                assert_eq!(std::mem::replace(&mut expected[cell], digit), 0);
                unlocks += 1;
            }
            let mut fresh =
                Deducer::new(&Grid::new(full.shape(), clues.clone()).unwrap(), techniques);
            fresh.finish();
            assert_eq!([deducer.grid().cells(), fresh.grid().cells()], [&expected; 2]);
        }
        assert!(unlocks > full.clues() / 4);
    }
}

#[test]
fn a_refused_clue_changes_nothing() {
    let state = |deducer: &Deducer| {
        let marks: Vec<Vec<u8>> = (0..16).map(|cell| deducer.candidates(cell).collect()).collect();
        (deducer.grid().clone(), marks)
    };
    let mut deducer = Deducer::new(&"12..............".parse().unwrap(), Techniques::SINGLES);
    let before = state(&deducer);
    for (cell, digit, cause) in [
        (16, 1, "its cells from 0 to 15"),
        (5, 0, "its digits run from 1 to 4"),
        (5, 5, "its digits run from 1 to 4"),
        (0, 2, "no solution has 2 in r1c1"),
        (3, 1, "no solution has 1 in r1c4"),
        // No clash, but it leaves row 1 a single digit for two cells.
        (6, 3, "no solution has 3 in r2c3"),
    ] {
        let error = deducer.add_clue(cell, digit).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
        assert_eq!(state(&deducer), before);
    }
    assert_eq!(deducer.add_clue(2, 3).unwrap().len(), 1);
    assert!(deducer.remove_candidate(16, 1).is_err());
}

#[test]
fn clashing_clues_and_emptied_cells_are_unsolvable() {
    let mut clashing = Deducer::new(&"1234123412341234".parse().unwrap(), Techniques::ALL);
    assert_eq!(clashing.finish(), Status::Unsolvable);
    let mut emptied = Deducer::new(&PUZZLE.parse().unwrap(), Techniques::ALL);
    (1..=9).for_each(|digit| emptied.remove_candidate(2, digit).unwrap());
    assert!(emptied.step().is_none() && emptied.finish() == Status::Unsolvable);
}
