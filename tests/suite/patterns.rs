//! Unique, minimal and dug puzzles that keep a pattern.

use std::collections::HashMap;

use montedoku::Grid;
use montedoku::solve::exact;

use crate::common::fit::{ERRORS, P_VALUE, distance, fit, mean_and_variance};
use crate::common::four::{Law, Puzzle, admits, check, minimal, pack, sets_of, unique, unlabelled};
use crate::common::{Desk, PUZZLE, number, oracle, records, sample};

fn shown(puzzle: &Grid) -> Vec<bool> {
    puzzle.cells().iter().map(|&digit| digit != 0).collect()
}

/// Each puzzle that these sets of cells show of a grid, with its number of solutions.
fn planted_in(sets: impl Iterator<Item = Vec<usize>>) -> Law {
    let (grids, mut law) = (oracle::all_4x4(), Law::new());
    for cells in sets {
        let keep: Puzzle = cells.iter().map(|cell| 15 << (4 * cell)).sum();
        grids.iter().for_each(|grid| *law.entry(pack(grid) & keep).or_default() += 1.0);
    }
    law
}

const SPLITTING: &str = "method=splitting:start=9";

#[test]
fn splitting_is_uniform_over_the_unique_puzzles_of_each_pattern() {
    for (pattern, clues) in [("half-turn", 6), ("diagonal", 5), ("balanced", 5), ("digits", 6)] {
        let mut law = unique(clues);
        law.retain(|&puzzle, _| admits(pattern, puzzle));
        let right = format!("unique:{SPLITTING} --pattern {pattern}");
        check(&law, clues, 1500, &[&right], &[]);
    }
}

#[test]
fn minimal_puzzles_with_a_pattern_are_uniform_and_dug_ones_are_not() {
    let mut law = minimal(5);
    law.retain(|&puzzle, _| admits("diagonal", puzzle));
    let right =
        ["method=rejection", SPLITTING].map(|it| format!("minimal:{it} --pattern diagonal"));
    check(&law, 5, 750, &[&right[0], &right[1]], &[]);
    check(&law, 5, 10_000, &[], &["dug --pattern diagonal"]);
}

#[test]
fn turns_and_masks_are_uniform_by_either_method() {
    let symmetric = |pattern: &'static str| {
        let cells = |set: &[usize]| set.iter().map(|cell| 1 << (4 * cell)).sum();
        (pattern, 8, planted_in(sets_of(8).filter(|set| admits(pattern, cells(set)))))
    };
    let mask = ("mask:cells=8c52", 6, planted_in([vec![0, 4, 5, 9, 11, 14]].into_iter()));
    for (pattern, clues, planted) in [symmetric("quarter-turn"), symmetric("dihedral"), mask] {
        let fit_of = |law: &Law, ensemble: &str, count: usize| {
            let args = format!("--size 4 --clues {clues} --count {count} --pattern {pattern}");
            let (draws, mut classes) =
                (sample(&format!("{args} --ensemble {ensemble}")), Law::new());
            law.iter()
                .for_each(|(&it, weight)| *classes.entry(unlabelled(it)).or_default() += weight);
            fit(draws.iter().map(|draw| unlabelled(pack(draw.cells()))), &classes)
        };
        let mut unique = planted.clone();
        unique.retain(|_, solutions| *solutions == 1.0);
        assert!(fit_of(&planted, "planted", 3000) > P_VALUE, "{pattern}");
        assert!(fit_of(&unique, "unique", 3000) > P_VALUE, "{pattern}");
        assert!(fit_of(&unique, &format!("unique:{SPLITTING}"), 500) > P_VALUE, "{pattern}");
        assert!(fit_of(&unique, "unique --sampler naive", 10_000) < P_VALUE, "{pattern}");
    }
}

#[test]
fn digging_by_orbits_has_the_law_of_every_order_of_them() {
    let pair = |first: usize| 15 << (4 * first) | 15 << (4 * (15 - first));
    let sets =
        (0..256).map(|on: usize| (0..16).filter(|&at| on >> at.min(15 - at) & 1 == 1).collect());
    let solutions = planted_in(sets);
    // The chance of each puzzle and set of tried pairs, after one more pair at a time.
    let grids = oracle::all_4x4().into_iter().map(|grid| pack(&grid));
    let mut states = HashMap::<_, _>::from_iter(grids.map(|grid| ((grid, 0u8), 1.0)));
    for _ in 0..8 {
        for ((puzzle, tried), chance) in std::mem::take(&mut states) {
            for first in (0..8).filter(|first| tried >> first & 1 == 0) {
                let fewer = Some(puzzle & !pair(first)).filter(|fewer| solutions[fewer] == 1.0);
                *states.entry((fewer.unwrap_or(puzzle), tried | 1 << first)).or_default() += chance;
            }
        }
    }
    let mut law = Law::new();
    states.iter().for_each(|((puzzle, _), p)| *law.entry(unlabelled(*puzzle)).or_default() += p);
    let fit_of = |sampler| {
        let draws = sample(&format!(
            "--size 4 --ensemble dug --pattern half-turn --count 10000 --sampler {sampler}"
        ));
        fit(draws.iter().map(|draw| unlabelled(pack(draw.cells()))), &law)
    };
    assert!(fit_of("exact") > P_VALUE && fit_of("naive") < P_VALUE);
}

#[test]
fn on_9x9_splitting_with_a_pattern_agrees_with_rejection_and_digging_does_not() {
    let spare_clues = |ensemble: &str, count: usize, block: usize| {
        let args = format!("--clues 28 --pattern mirror --count {count} --measures spare_clues");
        let rows =
            Desk::new().ok(&format!("sample --seed 1 {args} --ensemble {ensemble}"), "").stdout;
        let spare = Vec::from_iter(records(&rows).iter().map(|row| number(row, "spare_clues")));
        Vec::from_iter(spare.chunks(block).map(|all| all.iter().sum::<f64>() / block as f64))
    };
    let (mean, variance) = mean_and_variance(&spare_clues("unique:method=rejection", 300, 1));
    let exact = (mean, (variance / 300.0).sqrt());
    let split = spare_clues("unique:method=splitting:start=34:walkers=64", 120, 8);
    assert!(distance(&split, exact) < ERRORS);
    assert!(distance(&spare_clues("dug", 120, 1), exact) > ERRORS);
}

#[test]
fn few_clues_keep_their_pattern_and_many_can_be_minimal() {
    let turned =
        |cells: &[bool]| Vec::from_iter((0..81).map(|at| cells[9 * (at % 9) + 8 - at / 9]));
    for puzzle in sample("--ensemble unique:walkers=24 --clues 24 --pattern dihedral --count 3") {
        assert!(puzzle.clues() == 24 && exact::count(&puzzle, 2) == 1);
        let cells = shown(&puzzle);
        assert!(turned(&cells) == cells && cells.chunks(9).rev().eq(cells.chunks(9)));
    }
    let args = "--ensemble minimal:walkers=24 --clues 31 --count 3 --measures clues,spare_clues";
    for row in records(&Desk::new().ok(&format!("sample --seed 1 {args}"), "").stdout) {
        assert_eq!([&*row["clues"], &*row["spare_clues"]], ["31", "0"]);
    }
}

#[test]
fn diagnose_checks_the_chain_that_keeps_the_pattern() {
    let line =
        "diagnose --size 6 --ensemble unique:walkers=8 --clues 14 --pattern half-turn --draws 20";
    let output = Desk::new().ok(&format!("{line} --chains 2 --seed 1"), "");
    assert!(
        output.stderr.contains("in the `half-turn` pattern")
            && output.stdout.contains("spare_clues")
    );
}

#[test]
fn a_mask_is_read_as_people_write_it_and_its_run_needs_no_file() {
    let (desk, wanted) = (Desk::new(), shown(&PUZZLE.parse().unwrap()));
    let grid = |[clue, blank]: [&str; 2], between: &str, end: &str| {
        let row =
            |row: &[bool]| Vec::from_iter(row.iter().map(|&it| if it { clue } else { blank }));
        String::from_iter(wanted.chunks(9).map(|cells| row(cells).join(between) + end))
    };
    for text in [
        PUZZLE.to_owned(),
        PUZZLE.replace('.', "x"),
        String::from_iter(
            PUZZLE.as_bytes().chunks(9).map(|row| format!("{}\n", row.escape_ascii())),
        ),
        format!("2024\n{}", grid(["x", "."], " | ", "\n--+--\n")),
        grid(["x", "."], "", ""),
        grid(["1.000e+00", "0.000e+00"], " ", "\n"),
        grid(["#", "."], "", "\n"),
        grid(["1", "0"], ",", "\n"),
        format!("\u{feff}My mask\r\n\r\n{}", grid(["X", ""], ";", "\r\n")),
        format!("# 2 of 3\n{}", grid(["*", "_"], " ", "\n")),
    ] {
        desk.write("a,b:c.txt", &text);
        let line = desk.ok("sample --pattern mask:file=a,b:c.txt --seed 1", "").stdout;
        assert_eq!(shown(&line.trim().parse().unwrap()), wanted, "{text}");
    }
    std::fs::create_dir(desk.path("specs")).unwrap();
    desk.write("specs/m.txt", "x...\nxx..\n.x.x\n..x.\n");
    desk.write(
        "specs/s.toml",
        "size = 4\npattern = 'mask:file=m.txt'\nensemble = 'dug'\nsolvers = 'exact'",
    );
    desk.ok("sweep specs/s.toml --samples 2 --out run", "");
    std::fs::remove_file(desk.path("specs/m.txt")).unwrap();
    desk.ok("sweep run/study.toml --samples 5 --out run", "");
    let rows = desk.trials("run");
    assert!(rows.len() == 5 && rows.iter().all(|row| row["pattern"] == "mask:cells=8c52"));
    assert!(rows.iter().all(|row| row["unique"] == "true" && row["clues"] == "6"));
}

#[test]
fn a_mask_that_cannot_serve_is_refused_with_its_reason() {
    let desk = Desk::new();
    desk.write("two.txt", &format!("{PUZZLE}\n{PUZZLE}\n"));
    desk.write("short.txt", "x...\nxx.\n.x.x\n..x.\n");
    desk.write("empty.txt", "");
    desk.write("wide.csv", "x,,,,\nx,x,,,\n,x,,x,\n,,x,,\n");
    for (args, cause) in [
        ("--pattern mask", "mask:file=FILE"),
        ("--pattern mask:file=none.txt", "cannot open"),
        ("--pattern mask:file=two.txt", "has several"),
        ("--pattern mask:file=short.txt --size 4", "short.txt:2"),
        ("--pattern mask:file=wide.csv", "4 rows of 5 cells"),
        ("--pattern mask:file=empty.txt", "empty.txt"),
        ("--pattern mask:cells=8c52", "the mask is 4×4"),
        ("--pattern mask:cells=8c52 --size 4 --clues 5", "has 6 cells"),
        ("--pattern mask:cells=ff00 --size 4 --ensemble unique", "rows 3 and 4 are empty"),
        ("--pattern mask:cells=8421 --size 4 --ensemble unique:walkers=16", "there may be none"),
        ("--pattern balanced --ensemble dug", "need a clue count"),
    ] {
        desk.refuses(&format!("sample {args}"), &[cause]);
    }
}
