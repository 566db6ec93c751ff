//! `solve`, `count`, `sample` and `list`, as a user meets them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Desk, PUZZLE, records};

#[test]
fn solve_gives_a_row_for_each_puzzle_in_order() {
    let desk = Desk::new();
    let clash = format!("11{}", ".".repeat(79));
    let no_solution = format!("12345678.{}9{}", ".".repeat(8), ".".repeat(63));
    let output = desk.ok("solve -", &format!("{PUZZLE}\n{clash}\n{no_solution}\n"));
    assert!(output.stdout.starts_with("index,puzzle,solver,status,solution,steps,seconds"));
    let rows = records(&output.stdout);
    let column = |name: &str| rows.iter().map(|row| row[name].as_str()).collect::<Vec<_>>();
    assert_eq!(column("index"), ["1", "2", "3"]);
    assert_eq!(column("puzzle"), [PUZZLE, &clash, &no_solution]);
    assert_eq!(column("status"), ["solved", "unsolvable", "unsolvable"]);
    assert_eq!(column("note"), ["", "row 1 column 1 and row 1 column 2 both hold 1", ""]);
    assert!(
        column("solution")[0].parse::<montedoku::Grid>().unwrap().solves(&PUZZLE.parse().unwrap())
    );
    assert!(output.stderr.contains("puzzle 2 is unsolvable: row 1 column 1 and"));
}

#[test]
fn an_exhausted_run_is_a_result_with_its_best_cost() {
    let output = Desk::new().ok("solve - --solver anneal:temperature=0.3 --max-steps 1e1", PUZZLE);
    let row = &records(&output.stdout)[0];
    assert_eq!(
        [&row["solver"], &row["status"], &row["steps"]],
        ["anneal:temperature=0.3", "exhausted", "10"]
    );
    assert!(crate::common::number(row, "best_cost") > 0.0 && output.stderr.contains("note: seed "));
}

#[test]
fn count_stops_at_its_limit_and_says_so() {
    let output = Desk::new()
        .ok("count - --limit 100", "................\n1234341221434321\n11..............\n");
    assert_eq!(output.stdout, "100\n1\n0\n");
    assert!(output.stderr.contains("1 of 3 puzzles reached the limit"));
}

#[test]
fn a_count_cut_short_never_looks_like_a_number() {
    let output = Desk::new().run("count - --max-steps 20", &".".repeat(36));
    assert!(output.status == 1 && output.stdout.starts_with(">="), "{}", output.stdout);
}

#[test]
fn output_is_the_same_on_one_thread_and_two() {
    let desk = Desk::new();
    let on = |threads: u8| {
        let puzzles = desk
            .ok(&format!("sample --clues 33 --count 1500 --seed 5 --threads {threads}"), "")
            .stdout;
        let mut rows = records(
            &desk
                .ok(&format!("solve - --solver anneal --seed 5 --threads {threads}"), &puzzles)
                .stdout,
        );
        rows.iter_mut().for_each(|row| drop(row.remove("seconds")));
        (desk.ok(&format!("count - --threads {threads}"), &puzzles).stdout, rows, puzzles)
    };
    assert!(on(1) == on(2));
}

#[test]
fn a_reported_seed_repeats_a_sample_and_a_larger_count_extends_it() {
    let desk = Desk::new();
    let first = desk.ok("sample --count 20", "");
    let seed = first.stderr.lines().find_map(|line| line.strip_prefix("note: seed ")).unwrap();
    assert!(
        desk.ok(&format!("sample --count 50 --seed {seed}"), "").stdout.starts_with(&first.stdout)
    );
    assert_ne!(desk.ok("sample --count 20", "").stdout, first.stdout);
}

#[test]
fn samples_of_any_shape_pipe_into_solve() {
    let desk = Desk::new();
    for (shape, clues) in
        [("--size 6", 27), ("--box 3x2", 27), ("--size 16", 192), ("--size 36", 972)]
    {
        let puzzles = desk.ok(&format!("sample {shape} --clues 75% --count 2"), "").stdout;
        assert_eq!(
            puzzles.lines().next().unwrap().parse::<montedoku::Grid>().unwrap().clues(),
            clues
        );
        let rows = records(&desk.ok(&format!("solve - {shape}"), &puzzles).stdout);
        assert_eq!(rows.iter().filter(|row| row["status"] == "solved").count(), 2, "{shape}");
    }
}

#[test]
fn a_biased_sampler_says_so() {
    assert!(Desk::new().ok("sample --sampler naive", "").stderr.contains("is biased"));
}

#[test]
fn list_shows_every_choice_with_its_parameters() {
    let text = Desk::new().ok("list", "").stdout;
    for word in [
        "exact",
        "backtrack",
        "schedule=fixed",
        "population=20",
        "thin=auto",
        "naive",
        "unique",
        "One step is",
    ] {
        assert!(text.contains(word), "{word}");
    }
}

#[test]
fn bad_input_is_refused_before_any_output() {
    let desk = Desk::new();
    desk.write("p.txt", &format!("{PUZZLE}\n{PUZZLE}\n{}\n", &PUZZLE[1..]));
    desk.refuses("solve p.txt", &["p.txt:3", "80 cells", "81"]);
    desk.refuses("count p.txt", &["p.txt:3"]);
    desk.refuses("count missing.txt", &["missing.txt"]);
    desk.refuses("count p.txt --limit 0", &["--limit", "from 1"]);
    desk.refuses("solve p.txt --solver aneal", &["--solver", "nearest is `anneal`"]);
    desk.refuses("solve p.txt --solver anneal:temp=1", &["nearest is `temperature`"]);
    desk.refuses("solve p.txt --solver genetic:elite=20", &["elite", "from 0 to 19"]);
    desk.refuses("solve p.txt --timeout NaN", &["--timeout"]);
    desk.refuses("sample --clues 82", &["--clues", "the most is 81"]);
    desk.refuses("sample --size 7", &["--size", "nearest is 6"]);
    desk.refuses("sample --size 9 --box 2x3", &["--box", "size 6"]);
    desk.refuses("sample --size 25 --sampler naive", &["--sampler", "up to 16"]);
    desk.refuses("sample --ensemble unique --clues 16", &["--clues", "at least 17"]);
    desk.refuses("sample --threads 0", &["--threads"]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_montedoku"));
    command
        .args(["sample", "--count", "1e9", "--seed", "1"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(output.stderr.lines().all(|line| line.unwrap().starts_with("note: ")));
}

#[test]
fn solve_all_lists_solutions_up_to_its_limit() {
    let many = "........2.2..5.8.1......3..7.4.9........8541.....37...18....9....7..9...2...4..58";
    let (desk, input) = (Desk::new(), format!("{many}\n{:.<81}\n", "11"));
    let output = desk.ok("solve - --all --limit 26", &input);
    let rows = records(&output.stdout);
    let solutions = std::collections::HashSet::<&String>::from_iter(
        rows[..26].iter().map(|row| &row["solution"]),
    );
    assert_eq!(
        (rows.len(), solutions.len(), &*rows[25]["number"], &*rows[26]["number"]),
        (27, 26, "26", "0")
    );
    assert!(!output.stderr.contains("more than") && output.stderr.contains("both hold 1"));

    let output = desk.ok("solve - --all --limit 25", many);
    assert!(records(&output.stdout).len() == 25 && output.stderr.contains("more than 25"));
    assert_eq!(desk.run("solve - --all --max-steps 3", many).status, 1);
    desk.refuses("solve - --limit 5", &["--all"]);
}

#[test]
fn a_count_in_bulk_stops_at_its_limit() {
    let band = format!("{:.<81}", "123456789456789123789123456");
    assert_eq!(
        Desk::new().ok("count - --limit 5000", &format!("{}\n{band}", ".".repeat(81))).stdout,
        "5000\n5000\n"
    );
}

#[test]
fn tables_name_rules_that_are_not_classic_and_read_back_with_them() {
    let desk = Desk::new();
    for command in ["solve -", "solve - --all --limit 1", "measure - --measures clues"] {
        let table = desk.ok(&format!("{command} --rules latin"), "................").stdout;
        assert_eq!(records(&table)[0]["rules"], "latin");
        assert_eq!(desk.ok("count - --column puzzle", &table).stdout, "576\n");
        assert!(!desk.ok(command, "................").stdout.contains("rules"));
    }
}

#[test]
fn a_flag_that_a_latin_file_contradicts_or_leaves_in_doubt_is_refused() {
    let desk = Desk::new();
    desk.write("blank.pls", &format!("order 4\n{}", "-1 -1 -1 -1\n".repeat(4)));
    desk.refuses("count blank.pls --box 2x2", &["`latin` have no boxes"]);
    assert_eq!(desk.ok("count blank.pls --box 2x2 --rules classic", "").stdout, "288\n");
    desk.write("list.txt", "0 0 0\n0 1 1\n0 2 2\n1 0 1\n1 1 2\n1 2 0\n");
    let convert = "convert list.txt --rules latin --size 3";
    desk.refuses(convert, &["--format list"]);
    assert_eq!(desk.ok(&format!("{convert} --format list"), "").stdout, "123231...\n");
}
