//! Kinds of fault that have been reported against other Sudoku tools.

use montedoku::solve::{self, Budget, Status, exact};
use montedoku::symmetry::Symmetry;
use montedoku::{Grid, Rng, Shape};

use crate::common::{Desk, PUZZLE, records, sample};

/// The names in one section of `list`, or of `--help`.
fn names(line: &str, section: &str) -> Vec<String> {
    let text = Desk::new().ok(line, "").stdout;
    let lines = text
        .lines()
        .skip_while(|line| *line != section)
        .skip(1)
        .take_while(|line| !line.is_empty());
    lines
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect()
}

#[test]
fn no_solver_hangs_on_a_clash_or_solves_one() {
    let solvers = names("list", "Solvers");
    assert_eq!(solvers.len(), 16);
    let input = format!("{:.<81}\n{:.<81}\n{}\n", "11", "9.......9", "123456789".repeat(9));
    for solver in solvers {
        let rows = records(&Desk::new().ok(&format!("solve - --solver {solver}"), &input).stdout);
        assert_eq!(
            rows.iter()
                .filter(|row| row["status"] == "unsolvable" && row["solution"].is_empty())
                .count(),
            3,
            "{solver}"
        );
    }
}

#[test]
fn a_sparse_puzzle_is_found_ambiguous_at_once_in_every_orientation() {
    let sparse: Grid =
        "001000000200000000003000000400000005005000600600000040007103000800000000009020000"
            .parse()
            .unwrap();
    let mut rng = Rng::new(1);
    let turned = (0..300).map(|_| Symmetry::random(Shape::NINE, &mut rng).apply(&sparse).unwrap());
    let input: String = turned
        .chain(sample("--clues 8..16 --count 300"))
        .map(|puzzle| format!("{puzzle}\n"))
        .collect();
    assert!(
        Desk::new().ok("count - --limit 2 --max-steps 30000", &input).stdout == "2\n".repeat(3000)
    );
}

#[test]
fn clash_free_puzzles_are_settled_without_a_heavy_tail() {
    let solver = solve::named("exact").unwrap();
    let status = |puzzle: &Grid| {
        solve::run(&*solver, puzzle, Budget::default().max_steps(30_000), 0).unwrap().status
    };
    let statuses =
        Vec::from_iter(sample("--ensemble random --clues 12..22 --count 3000").iter().map(status));
    assert!(statuses.contains(&Status::Unsolvable) && !statuses.contains(&Status::Exhausted));
}

#[test]
fn near_unique_puzzles_get_their_true_counts() {
    let mut text =
        "........2.2..5.8.1......3..7.4.9........8541.....37...18....9....7..9...2...4..58"
            .to_owned();
    assert_eq!(exact::count(&text.parse().unwrap(), 100), 26);
    text.replace_range(47..48, "5");
    assert_eq!(exact::count(&text.parse().unwrap(), 100), 1);
    assert!(exact::count(&".....1..1.43.31.".parse().unwrap(), 100) > 1);
}

#[test]
fn nine_equal_rows_are_no_solution() {
    let grid: Grid = "123456789".repeat(9).parse().unwrap();
    assert!(!grid.solves(&Grid::blank(Shape::NINE)));
    let outcome =
        solve::run(&*solve::named("anneal").unwrap(), &grid, Budget::default(), 0).unwrap();
    assert!(outcome.status == Status::Unsolvable && outcome.best_cost != Some(0));
}

#[test]
fn unseeded_runs_differ_and_seeded_ones_match() {
    let grids = |line| Desk::new().ok(line, "").stdout;
    assert_ne!(grids("sample"), grids("sample"));
    assert_eq!(grids("sample --seed 1"), grids("sample --seed 1"));
}

#[test]
fn a_sample_count_is_a_total() {
    let desk = Desk::new();
    for samples in [100, 150] {
        desk.ok(&format!("sweep --clues 40 --solvers exact --samples {samples} --out run"), "");
    }
    assert_eq!(desk.trials("run").len(), 150);
}

#[test]
fn markup_in_a_name_stays_text() {
    let (desk, name) = (Desk::new(), "<script>&\"");
    desk.write(name, PUZZLE);
    let output =
        desk.run_args(&["sweep", "--input", name, "--solvers", "exact", "--out", "run"], "");
    assert_eq!(output.status, 0);
    for page in ["run/report.html", "run/difficulty.svg"].map(|file| desk.read(file)) {
        assert!(!page.contains("<script") && page.contains("&lt;script&gt;&amp;"));
    }
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let (desk, commands) = (Desk::new(), names("--help", "Commands:"));
    let script = desk.ok("completions bash", "").stdout;
    assert!(commands.len() > 15);
    for command in commands.iter().filter(|command| *command != "help") {
        assert!(desk.ok(&format!("{command} --help"), "").stdout.contains("Example"), "{command}");
        assert!(script.contains(&format!("montedoku,{command})")), "{command}");
    }
}
