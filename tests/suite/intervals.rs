//! What a sweep prints where its runs cannot vouch for a mean or a peak.

use crate::common::{Desk, number};

/// The solver's line in the table of hardest clue counts, with single spaces.
fn hardest(desk: &Desk, solver: &str, flags: &str) -> String {
    let printed =
        desk.ok(&format!("sweep --solvers {solver} {flags} --seed 1 --out run"), "").stdout;
    let line = printed.lines().find(|line| line.starts_with(solver)).unwrap();
    Vec::from_iter(line.split_whitespace().skip(1)).join(" ")
}

#[test]
fn a_heavy_tail_opens_the_mean_and_the_expected_length_and_a_light_one_does_not() {
    let desk = Desk::new();
    desk.ok("sweep --clues 20 --solvers backtrack,anneal --seed 1 --out run", "");
    desk.ok("compare run --by steps", "");
    for (file, figure) in [("run/summary.csv", "mean"), ("run/ranking.csv", "expected")] {
        for row in desk.table(file) {
            let [low, high] = ["low", "high"].map(|end| number(&row, &format!("{figure}_{end}")));
            assert_eq!(row[&format!("{figure}_is_lower_bound")], "false");
            let is_right = match &*row["solver"] {
                "backtrack" => high.is_infinite(),
                _ => high < 1.5 * low,
            };
            assert!(is_right, "{row:?}");
        }
    }
}

#[test]
fn a_curve_that_is_highest_at_an_end_has_no_peak() {
    for (clues, expected) in [
        ("40,45,50", "no peak in range (highest at 40) "),
        ("0,10,20", "no peak in range (highest at 20) "),
        ("30", "only 30 was swept "),
    ] {
        let desk = Desk::new();
        let line = hardest(&desk, "anneal", &format!("--clues {clues} --samples 200"));
        assert!(line.starts_with(expected), "{line}");
        assert!(desk.read("run/report.html").contains(expected.trim()));
    }
}

#[test]
fn the_hardest_clue_count_may_be_one_that_was_not_swept_or_lie_outside_the_range() {
    // It is 26 or 27.
    let coarse = hardest(&Desk::new(), "anneal", "--clues 10,25,40");
    assert!(coarse.starts_with("25 [11, 39] "), "{coarse}");
    let narrow = hardest(&Desk::new(), "anneal", "--clues 22..30,45 --samples 50");
    assert!(narrow.contains(" [≤22, "), "{narrow}");
}

#[test]
fn a_peak_of_medians_that_are_certain_still_has_a_height_with_an_interval() {
    let line = hardest(&Desk::new(), "backtrack", "--clues 0,1,6");
    assert!(line.starts_with("1 [1, 5] 85 [85, 8"), "{line}");
    assert!(!line.contains("[85, 85]"), "{line}");
}
