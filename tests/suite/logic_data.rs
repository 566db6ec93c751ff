//! Deduction and its rating, against the public files in the folder that `MONTEDOKU_DATA` names.

use std::collections::BTreeMap;

use crate::common::{Desk, Record, number, records, text};
use montedoku::Grid;
use montedoku::measure::{self, Reading};
use montedoku::solve::logic::{Deducer, Deduction, Technique, Techniques};
use montedoku::solve::{self, Budget, Status};

fn rate(puzzle: &str) -> Reading {
    measure::take(&*measure::named("rating").unwrap(), &puzzle.parse().unwrap(), 0).unwrap()
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_complete_solvers_agree_with_the_counted_list() {
    for name in ["brute", "hybrid", "hybrid:techniques=singles", "hybrid:techniques=basic"] {
        let solver = solve::named(name).unwrap();
        for line in text("puzzles/counted.txt").lines() {
            let fields: Vec<&str> = line.split(':').collect();
            let outcome = solve::run(&*solver, &fields[0].parse().unwrap(), Budget::default(), 0);
            let outcome = outcome.unwrap();
            let expected = if fields[1] == "0" { Status::Unsolvable } else { Status::Solved };
            assert_eq!(outcome.status, expected, "{name}: {line}");
            if fields[1] == "1" {
                assert_eq!(outcome.solution.unwrap().to_string(), fields[2]);
            }
        }
    }
}

/// HoDoKu writes a candidate as digit, row, column.
fn candidates(field: &str) -> Vec<(usize, u8)> {
    let candidate = |word: &str| {
        let [digit, row, column] = [0, 1, 2].map(|at| word.as_bytes()[at] - b'1');
        (usize::from(row * 9 + column), digit + 1)
    };
    let mut candidates: Vec<_> = field.split_whitespace().map(candidate).collect();
    candidates.sort_unstable();
    candidates
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn each_technique_passes_its_cases_in_the_hodoku_library() {
    use Technique::*;
    let expected = BTreeMap::from([
        ("0000", (LastCell, 37)),
        ("0002", (HiddenSingle, 36)),
        ("0003", (NakedSingle, 35)),
        ("0100", (Pointing, 36)),
        ("0101", (Claiming, 36)),
        ("0200", (NakedPair, 27)),
        ("0201", (NakedTriple, 27)),
        ("0202", (NakedQuad, 11)),
        ("0210", (HiddenPair, 27)),
        ("0211", (HiddenTriple, 27)),
        ("0212", (HiddenQuad, 17)),
        ("0300", (XWing, 11)),
        ("0301", (Swordfish, 11)),
        ("0302", (Jellyfish, 12)),
        ("0600-1", (UniqueLoop, 8)),
        ("0601-1", (UniqueLoop, 18)),
        // Of 12. The other needs a subset that has no rating on Sudoku Explainer's scale.
        ("0602-1", (UniqueLoop, 11)),
        ("0603-1", (UniqueLoop, 11)),
        ("0610", (BivalueGrave, 12)),
        ("0800", (XyWing, 9)),
        ("0801", (XyzWing, 16)),
    ]);
    let (mut passed, mut failed) = (BTreeMap::new(), Vec::new());
    let library = text("rated/hodoku_reglib-1.3.txt");
    for line in library.lines().filter(|line| line.starts_with(':')) {
        let fields: Vec<&str> = line.split(':').collect();
        let Some(&(technique, _)) = expected.get(fields[1]) else { continue };
        let puzzle: Grid = fields[3].replace('+', "").parse().unwrap();
        let mut deducer = Deducer::new(&puzzle, Techniques::ALL).assume_unique();
        for (cell, digit) in candidates(fields[4]) {
            deducer.remove_candidate(cell, digit).unwrap();
        }
        let matches = |found: &Deduction| {
            let removed = found.eliminations().map(|lost| (lost.cell, lost.digit));
            let placed = found.placement().into_iter().map(|filled| (filled.cell, filled.digit));
            removed.eq(candidates(fields[5])) && placed.eq(candidates(fields[6]))
        };
        let found = deducer.deductions(technique);
        // For a rectangle with a subset, HoDoKu lists at once what follows in two units.
        let removes = |&(cell, digit): &(usize, u8)| {
            let mut removed = found.iter().flat_map(Deduction::eliminations);
            removed.any(|lost| (lost.cell, lost.digit) == (cell, digit))
        };
        let in_parts = fields[1] == "0602-1" && candidates(fields[5]).iter().all(removes);
        if found.iter().any(matches) || in_parts {
            passed.entry(fields[1]).or_insert((technique, 0)).1 += 1;
        } else {
            failed.push(line);
        }
    }
    assert_eq!((passed, failed.len()), (expected, 1), "{failed:#?}");
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn singles_solve_exactly_the_puzzles_that_need_no_whip() {
    let singles = solve::named("logic:techniques=singles").unwrap();
    let rows = records(&text("rated/berthier_minimal.csv"));
    assert_eq!(rows.len(), 21_375);
    for row in rows {
        let outcome = solve::run(&*singles, &row["puzzle"].parse().unwrap(), Budget::default(), 0);
        let expected = if row["w"] == "0" { Status::Solved } else { Status::Stuck };
        assert_eq!(outcome.unwrap().status, expected, "{}", row["puzzle"]);
    }
}

/// Ties share their mean rank.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        (sorted.partition_point(|x| x < value) + sorted.partition_point(|x| x <= value)) as f64
    };
    values.iter().map(|value| rank(value) / 2.0).collect()
}

/// The share of pairs that are equal, and their Spearman correlation.
fn agreement(label: &str, pairs: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let (ours, theirs): (Vec<f64>, Vec<f64>) = pairs.unzip();
    let count = ours.len() as f64;
    let equal = ours.iter().zip(&theirs).filter(|(a, b)| a == b).count();
    let (x, y) = (ranks(&ours), ranks(&theirs));
    let moment = |x: &[f64], y: &[f64]| -> f64 {
        x.iter().zip(y).map(|(x, y)| (x - count / 2.0) * (y - count / 2.0)).sum()
    };
    let spearman = moment(&x, &y) / (moment(&x, &x) * moment(&y, &y)).sqrt();
    println!("{label}: {equal} of {count} equal, Spearman {spearman:.5}");
    (equal as f64 / count, spearman)
}

fn both_ratings(file: &str, column: &str) -> Vec<(f64, f64)> {
    let both = |row: &Record| match rate(&row["puzzle"]) {
        Reading::Value(rating) => (rating, number(row, column)),
        other => panic!("{}: {other:?}", row["puzzle"]),
    };
    records(&text(file)).iter().map(both).collect()
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_rating_follows_sudoku_explainer_on_minimal_puzzles() {
    let both = both_ratings("rated/berthier_minimal.csv", "ser");
    let pairs = || both.iter().copied();
    assert!(agreement("up to 4.4", pairs().filter(|pair| pair.1 <= 4.4)).0 >= 0.999);
    assert!(agreement("above 4.4", pairs().filter(|pair| pair.1 > 4.4)).1 >= 0.98);
    assert!(agreement("all", pairs()).1 >= 0.99);
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_rating_follows_sudoku_explainer_on_puzzles_that_people_play() {
    let both = both_ratings("human/solving_times.csv", "sudoku_explainer");
    assert!(agreement("human", both.into_iter()).0 >= 0.99);
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_hardest_puzzles_get_a_lower_bound() {
    let hardest = text("puzzles/hardest1106.txt");
    for puzzle in hardest.lines().take(10) {
        assert!(matches!(rate(puzzle), Reading::AtLeast(9.5..12.0)), "{puzzle}");
    }
    let told = Desk::new().ok("explain - --brief", hardest.lines().next().unwrap()).stdout;
    assert!(told.contains("No technique that this program knows goes further, though"), "{told}");
}
