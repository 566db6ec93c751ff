//! `explain`, as a user runs it.

use crate::common::{Desk, PUZZLE, sample};
use montedoku::Shape;
use montedoku::sample::Source;
use montedoku::solve::exact;

/// Four blanks that can be filled in two ways.
const AMBIGUOUS: &str = "..343412..434321";

fn explain(puzzle: &str, flags: &str) -> String {
    Desk::new().ok(&format!("explain - {flags}"), puzzle).stdout
}

fn review(puzzle: &str, attempt: &str, flags: &str) -> String {
    let desk = Desk::new();
    desk.write("attempt.txt", attempt);
    desk.ok(&format!("explain - --attempt attempt.txt {flags}"), puzzle).stdout
}

#[track_caller]
fn says(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in its place:\n{text}")).1;
    }
}

fn edited(grid: &str, edits: &[(usize, char)]) -> String {
    let edit = |(cell, old)| edits.iter().find(|edit| edit.0 == cell).map_or(old, |edit| edit.1);
    grid.chars().enumerate().map(edit).collect()
}

fn solution() -> String {
    exact::solve(&PUZZLE.parse().unwrap()).unwrap().to_string()
}

#[test]
fn each_step_comes_with_the_grid() {
    let grid = |first: &str| {
        format!(
            "
      1  2   3  4
    +------+------+
  1 |{first} 2 | 3  4 |
  2 | 3  4 | 1  2 |
    +------+------+
  3 | 2  1 | 4  3 |
  4 | 4  3 | 2  1 |
    +------+------+
"
        )
    };
    let expected = format!(
        "Puzzle 1: 4×4, 15 clues\n{}\nIt has one solution.\n\n\
         Step 1 (rated 1.0). Last cell: r1c1 is the only blank in box 1. So r1c1 is 1.\n{}\n\
         Solved in 1 step. The hardest is step 1 (last-cell), rated 1.0.\n{}",
        grid(" . "),
        grid("[1]"),
        grid(" 1 ")
    );
    assert_eq!(explain(".234341221434321", ""), expected);
}

/// The cell and digit of each `r1c2 is 3` or `r1c2 and r1c3 are not 4 or 5` in a conclusion.
fn claims(conclusion: &str, side: usize) -> Vec<(usize, u8, bool)> {
    let mut claims = Vec::new();
    for clause in conclusion.split("; ") {
        let words = || clause.split([' ', ',', '.']);
        for (row, column) in words().filter_map(|word| word.strip_prefix('r')?.split_once('c')) {
            let [row, column] = [row, column].map(|number| number.parse::<usize>().unwrap() - 1);
            let digits = words().filter(|word| word.len() == 1);
            let claim = |digit| (row * side + column, digit, !clause.contains(" not "));
            claims.extend(digits.map(|digit| claim(u8::from_str_radix(digit, 36).unwrap())));
        }
    }
    claims
}

#[test]
fn the_words_alone_lead_to_the_solution() {
    for (rows, columns, count) in [(3, 3, 60), (3, 2, 10), (2, 5, 2)] {
        let source = Source::new(Shape::new(rows, columns).unwrap()).ensemble("dug").unwrap();
        let puzzles = source.draw(count, 1).unwrap();
        let file: String = puzzles.iter().map(|puzzle| format!("{puzzle}\n")).collect();
        let text = explain(&file, &format!("--box {rows}x{columns} --brief"));
        assert_eq!(text.matches("\nSolved in").count(), count);
        for (puzzle, text) in puzzles.iter().zip(text.split("Puzzle ").skip(1)) {
            let (solution, mut cells) = (exact::solve(puzzle).unwrap(), puzzle.cells().to_vec());
            for step in text.lines().filter(|line| line.starts_with("Step")) {
                let claims = claims(step.rsplit_once(" So ").unwrap().1, puzzle.shape().side());
                assert!(!claims.is_empty(), "{step}");
                for (cell, digit, holds) in claims {
                    assert_eq!(solution.cells()[cell] == digit, holds, "{step}");
                    cells[cell] = if holds { digit } else { cells[cell] };
                }
            }
            assert_eq!(cells, solution.cells());
        }
    }
}

#[test]
fn an_elimination_shows_the_candidates() {
    let text = explain("12..............", "--techniques pointing");
    says(&text, &["Pointing: box 1 must have its 3 in row 2", "So r2c3 and r2c4 are not 3."]);
    says(&text, &["{124}-3", "Braces hold", "Stuck with 14 blanks left."]);
}

#[test]
fn an_ambiguous_puzzle_shows_two_solutions_and_where_they_differ() {
    let text = explain(AMBIGUOUS, "");
    says(&text, &["more than one solution", "4 cells, in brackets: r1c1, r1c2, r3c1 and r3c2."]);
    for row in ["1 |[1][2]| 3  4 |", "1 |[2][1]| 3  4 |", "3 |[1][2]| 4  3 |", "Stuck with 4"] {
        says(&text, &[row]);
    }
    assert!(!text.contains("Step 1"), "{text}");
}

#[test]
fn it_says_why_it_did_not_finish() {
    let stuck = explain(PUZZLE, "--techniques last-cell");
    says(&stuck, &["None of the chosen techniques goes further", "only one solution", "To go on"]);
    let [(cell, digit, true)] = claims(stuck.rsplit_once("shows that").unwrap().1.trim(), 9)[..]
    else {
        panic!("{stuck}")
    };
    assert_eq!(solution().as_bytes()[cell], b'0' + digit);
    says(&explain(PUZZLE, "--max-steps 2"), &["Step 2", "The budget ended with 49 blanks left"]);
    says(&explain("1..1............", ""), &["no solution: row 1 column 1 and row 1 column 4"]);
    says(
        &explain("12....3.........", ""),
        &["no solution", "Contradiction: box 1 has no place left for 3"],
    );
    says(&explain(&solution(), ""), &["There is no blank to fill."]);
}

#[test]
fn an_attempt_gets_its_wrong_entries_and_one_hint() {
    // The 3 clashes with no clue, and r1c5 is right.
    let right = solution().chars().nth(4).unwrap();
    assert_ne!(solution().as_bytes()[2], b'3');
    let text = review(PUZZLE, &edited(PUZZLE, &[(0, '8'), (1, '.'), (2, '3'), (4, right)]), "");
    says(&text, &["2 wrong entries, in brackets: 8 in r1c1 (over the clue 9) and 3 in r1c3."]);
    says(&text, &["1 |[8] 5 [3]|", "rubbed out", "Hint 1", &format!("1 | 9  5 [8]| 1  {right} ")]);
    assert!(!text.contains("Hint 2"), "{text}");

    says(&review(PUZZLE, PUZZLE, ""), &["no wrong entry", "Hint 1"]);
    says(&review(PUZZLE, &solution(), ""), &["no wrong entry", "It solves the puzzle."]);
    says(&review(PUZZLE, &edited(&solution(), &[(0, '1')]), ""), &["Put the clues back"]);
    says(&review("12....3.........", "12....3.........", ""), &["no attempt can be right"]);
}

#[test]
fn an_entry_is_wrong_only_if_no_solution_has_it() {
    for first in ['1', '2'] {
        let text = review(AMBIGUOUS, &edited(AMBIGUOUS, &[(0, first)]), "");
        says(&text, &["no wrong entry", "Hint 1"]);
    }
    let text = review(AMBIGUOUS, &edited(AMBIGUOUS, &[(0, '1'), (8, '3')]), "");
    says(&text, &["1 wrong entry, in brackets: 3 in r3c1.", "So r1c2 is 2."]);
    let text = review(AMBIGUOUS, &edited(AMBIGUOUS, &[(0, '1'), (9, '2')]), "");
    says(&text, &["wrong by itself", "no solution has them all"]);
}

#[test]
fn large_boards_are_drawn_with_numbers() {
    let puzzle = sample("--size 36 --clues 1290").remove(0);
    let text = explain(&puzzle.to_string(), "");
    says(&text, &["36×36, 1290 clues", " 35  36\n", "Solved in 6 steps"]);
    let rows = text.lines().filter(|line| line.ends_with(['|', '+']));
    assert!(rows.map(str::len).all(|width| width == 4 + 36 * 4 + 7));
}

#[test]
fn bad_input_is_refused_before_any_output() {
    let desk = Desk::new();
    desk.write("one.txt", PUZZLE);
    desk.write("two.txt", &format!("{PUZZLE}\n{PUZZLE}\n"));
    desk.write("small.txt", AMBIGUOUS);
    desk.refuses("explain one.txt --attempt two.txt", &["--attempt: 2 attempts for 1 puzzle"]);
    desk.refuses("explain one.txt --attempt small.txt", &["--attempt", "small.txt"]);
    desk.refuses("explain one.txt --attempt none.txt", &["--attempt: none.txt: cannot open"]);
    desk.refuses("explain one.txt --techniques singles,pairs", &["--techniques", "with +"]);
    desk.refuses("explain one.txt --techniques single", &["the nearest is `singles`"]);
    let twice = desk.run("explain - --attempt -", PUZZLE);
    assert!(twice.status == 2 && twice.stderr.contains("only one of the two files can be -"));
}
