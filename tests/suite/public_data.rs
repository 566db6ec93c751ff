//! Checks on the public puzzle files in the folder that `MONTEDOKU_DATA` names.

use crate::common::{Desk, data, number, records, text};

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn counts_agree_with_the_counted_list() {
    let counted = text("puzzles/counted.txt");
    let expected: Vec<&str> = counted.lines().map(|line| line.split(':').nth(1).unwrap()).collect();
    let by_sat = records(&Desk::new().ok("solve - --solver sat", &counted).stdout);
    let statuses = expected.iter().map(|&count| if count == "0" { "unsolvable" } else { "solved" });
    assert!(by_sat.iter().map(|row| &row["status"]).eq(statuses));
    assert_eq!(Desk::new().ok("count -", &counted).stdout.lines().collect::<Vec<_>>(), expected);
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_known_lists_are_unique_or_not_as_published() {
    for (name, count, puzzles) in [
        ("puzzles/17clue.txt", "1\n", 49_158),
        ("puzzles/top1465.txt", "1\n", 1465),
        ("puzzles/hardest1106.txt", "1\n", 375),
        ("puzzles/serg.txt", "2\n", 10_000),
        ("formats/16_AP.txt", "1\n", 1),
    ] {
        assert!(
            Desk::new().ok("count - --limit 2", &text(name)).stdout == count.repeat(puzzles),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn anneal_solves_the_first_hundred_hard_puzzles() {
    let first: String = text("puzzles/top1465.txt").split_inclusive('\n').take(100).collect();
    let rows = records(
        &Desk::new().ok("solve - --solver anneal --max-steps 1000000000 --seed 1", &first).stdout,
    );
    assert_eq!(rows.iter().filter(|row| row["status"] == "solved").count(), 100);
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn exact_and_weighted_solve_every_large_instance() {
    let files: Vec<_> = std::fs::read_dir(data().join("large")).unwrap().collect();
    assert_eq!(files.len(), 40);
    for file in files {
        let puzzle = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for line in ["solve -", "solve - --solver weighted --max-steps 20000000 --seed 1"] {
            assert_eq!(records(&Desk::new().ok(line, &puzzle).stdout)[0]["status"], "solved");
        }
    }
}

/// The budgets are what a second, or three, give on a slow machine.
#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_other_stochastic_solvers_solve_hard_puzzles() {
    for (solver, every, max_steps) in
        [("weighted", 1, "5e6"), ("tempering", 70, "1.5e8"), ("memetic", 70, "1.5e8")]
    {
        let puzzles: String =
            text("puzzles/top1465.txt").split_inclusive('\n').step_by(every).collect();
        let line = format!("solve - --solver {solver} --max-steps {max_steps} --seed 1");
        let rows = records(&Desk::new().ok(&line, &puzzles).stdout);
        assert_eq!(
            rows.iter().filter(|row| row["status"] == "solved").count(),
            1465usize.div_ceil(every),
            "{solver}"
        );
    }
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn a_sweep_charts_berthiers_minimal_puzzles() {
    let (desk, file) = (Desk::new(), text("rated/berthier_minimal.csv"));
    desk.ok("sweep --input - --solvers anneal,backtrack --seed 1 --out run", &file);
    let (puzzles, summary) = (records(&file), desk.table("run/summary.csv"));
    for row in &summary {
        let expected =
            puzzles.iter().filter(|puzzle| puzzle["clues"] == row["clues"]).count() as f64;
        assert_eq!(
            [number(row, "runs"), number(row, "solved"), number(row, "unique_share")],
            [expected, expected, 1.0]
        );
    }
    assert_eq!(
        summary.iter().map(|row| number(row, "runs")).sum::<f64>(),
        2.0 * puzzles.len() as f64
    );
    assert!(desk.read("run/difficulty.svg").contains("ensemble: input"));
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_chance_of_one_solution_matches_the_reference_table() {
    let ours = records(&Desk::new().ok("estimate --down-to 26 --walkers 200 --seed 1", "").stdout);
    for theirs in records(&text("p_unique_9x9.csv")) {
        let row = ours.iter().find(|row| row["clues"] == theirs["clues"]).unwrap();
        let chance = 10f64.powf(number(row, "log10_p_unique"));
        let error = (chance * 10f64.ln() * number(row, "standard_error"))
            .hypot(number(&theirs, "standard_error"));
        assert!((chance - number(&theirs, "p_unique")).abs() < 4.0 * error, "{}", theirs["clues"]);
    }
}
