//! Folders that the release of format 1 wrote. The fixtures must never be changed.

use crate::common::{Desk, Record, number};

/// The rows of a run with their times, sorted.
fn rows(desk: &Desk, run: &str) -> Vec<Record> {
    let mut rows = desk.table(&format!("{run}/trials.csv"));
    rows.sort();
    rows
}

/// Rows of format 1, with the column that they gain.
fn as_classic(mut rows: Vec<Record>) -> Vec<Record> {
    for row in &mut rows {
        assert_eq!(row.insert("rules".to_owned(), "classic".to_owned()), None);
    }
    rows
}

/// The solvers whose revisions have risen since.
const REVISED: [&str; 2] = ["genetic", "weighted"];

/// Copies a fixture without the rows of [`REVISED`] solvers. A solver that has left no row is free
/// to change, so the copy resumes.
fn resumable(desk: &Desk, name: &str, to: &str) {
    desk.stored(name, to);
    let path = format!("{to}/trials.csv");
    let text = desk.read(&path);
    let kept = text
        .split_inclusive('\n')
        .filter(|line| !line.split(',').any(|cell| REVISED.contains(&cell)));
    desk.write(&path, &String::from_iter(kept));
}

#[test]
fn one_whose_solver_has_been_revised_is_not_resumed() {
    let desk = Desk::new();
    desk.stored("sweep", "run");
    desk.refuses("sweep run/study.toml --out run", &["`genetic` was revision 1"]);
}

#[test]
fn they_plot_and_compare_by_the_wall_clock_with_their_rows_untouched() {
    for name in ["sweep", "input"] {
        let desk = Desk::new();
        desk.stored(name, "run");
        let (trials, ranking) = (desk.read("run/trials.csv"), desk.table("run/ranking.csv"));
        assert!(!desk.ok("plot run", "").stdout.contains("not true"));
        assert!(desk.ok("compare run", "").stdout.contains("Ranked by wall-clock seconds"));
        let scores = |rows: &[Record]| {
            Vec::from_iter(rows.iter().map(|row| (row["unit"].clone(), number(row, "score"))))
        };
        assert_eq!(scores(&desk.table("run/ranking.csv")), scores(&ranking));
        assert_eq!(desk.read("run/trials.csv"), trials);
        desk.refuses("compare run --by cpu_seconds", &["format 1", "--by seconds"]);
    }
}

#[test]
fn resuming_one_keeps_every_cell_and_gives_only_new_rows_a_processor_time() {
    for name in ["sweep", "input", "shard-1"] {
        let desk = Desk::new();
        resumable(&desk, name, "run");
        let (whole, text) = (desk.trials("run"), desk.read("run/trials.csv"));
        desk.write("run/trials.csv", &text[..text.len() / 2]);
        let last_whole = text[..text.len() / 2].rfind('\n').unwrap();
        desk.write("cut/trials.csv", &text[..=last_whole]);

        desk.ok("sweep run/study.toml --out run", "");
        let mut resumed = desk.results("run");
        resumed.retain(|row| !REVISED.contains(&&*row["solver"]));
        assert!(resumed == as_classic(whole), "{name}");
        let mut old = rows(&desk, "run");
        let added = ["cpu_seconds", "deduced", "reported_seconds", "note"];
        old.retain_mut(|row| added.iter().all(|column| row.remove(*column).unwrap().is_empty()));
        assert_eq!(old, as_classic(rows(&desk, "cut")));
        assert!(desk.read("run/study.toml").starts_with("format = 2"));
        assert!(desk.ok("compare run", "").stdout.contains("wall-clock"));
        desk.ok("sweep run/study.toml --out run", "");
    }
}

#[test]
fn its_shards_merge_with_one_another_and_with_new_ones() {
    let desk = Desk::new();
    desk.stored("shard-0", "0");
    desk.stored("shard-1", "1");
    desk.ok("sweep 1/study.toml --out new-1", "");
    desk.ok("sweep 0/study.toml --shard 0/1 --out straight", "");
    for (parts, out) in [("0 1", "old"), ("0 new-1 1", "mixed")] {
        desk.ok(&format!("merge {parts} --out {out}"), "");
        assert!(desk.results(out) == desk.results("straight"));
    }
    assert_eq!(rows(&desk, "mixed").iter().filter(|row| row["cpu_seconds"].is_empty()).count(), 8);
}

#[test]
fn a_conversion_that_was_killed_between_its_files_is_finished() {
    let desk = Desk::new();
    resumable(&desk, "sweep", "whole");
    let [trials, measures] = ["trials", "measures"].map(|it| desk.read(&format!("whole/{it}.csv")));
    let old_measures = desk.measures("whole");
    desk.ok("sweep whole/study.toml --out whole", "");
    assert_eq!(desk.measures("whole"), as_classic(old_measures));
    let whole = (desk.trials("whole"), desk.measures("whole"));
    // The spec is written first, then the trials, and then the measures.
    for is_early in [true, false] {
        if is_early {
            desk.write("whole/trials.csv", &trials);
        }
        desk.write("whole/measures.csv", &measures);
        desk.write("whole/.montedoku-partial-measures.csv", "size,box,ens");
        desk.ok("sweep whole/study.toml --out whole", "");
        assert!((desk.trials("whole"), desk.measures("whole")) == whole);
    }
    desk.refuses("sweep whole/study.toml --rules latin --sampler auto --out whole", &["rules are"]);
}
