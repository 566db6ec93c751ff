//! Seeded outputs that a release must keep, on every processor.
//!
//! If one changes on purpose, raise the revision of its solver, sampler, ensemble or measure, so that
//! no run is resumed across the change, and then pin the new value.

use crate::common::{PUZZLE, records};

const SPARSE: &str =
    "95.1.......2.498.....5.8..1...7....25.4..2......4........2.7.5....9......23..5...";

/// A checksum (FNV-1a) of what the tool prints with these vector instructions, times aside.
fn checksum(line: &str, stdin: &str, vectors: &str) -> String {
    let (mut command, folder) =
        (assert_cmd::cargo::cargo_bin_cmd!("montedoku"), tempfile::tempdir().unwrap());
    command.current_dir(&folder).env("MONTEDOKU_VECTORS", vectors).args(line.split(' '));
    let mut text = String::from_utf8(
        command.write_stdin(stdin).assert().success().get_output().stdout.clone(),
    )
    .unwrap();
    if line.starts_with("solve") {
        text = records(&text)
            .iter()
            .map(|row| format!("{} {}\n", row["solution"], row["steps"]))
            .collect();
    }
    format!(
        "{:08x}",
        text.bytes()
            .fold(0x811c_9dc5u32, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    )
}

#[track_caller]
fn check(lines: impl Iterator<Item = String> + Clone, stdin: &str, expected: &str) {
    for vectors in ["plain", "avx2", "avx512"] {
        let found = Vec::from_iter(lines.clone().map(|line| checksum(&line, stdin, vectors)));
        assert_eq!(found.join(" "), expected, "{vectors}: {:#?}", Vec::from_iter(lines.clone()));
    }
}

#[test]
fn samples_are_pinned() {
    let laws = [
        "planted --clues 30",
        "planted --size 16 --clues 100 --pattern balanced",
        "planted --sampler naive --clues 81",
        "unique --clues 32 --pattern mirror",
        "unique:walkers=24 --clues 24",
        "solvable --clues 28",
        "random --clues 40",
        "dug",
        "unique --size 6 --clues 8",
    ];
    check(
        laws.iter().map(|law| format!("sample --seed 1 --count 3 --ensemble {law}")),
        "",
        "b7e5e0ca 972c324a 6371fdde 31e7efce 7d0eef6c 1994e7f5 9e056e5d f62672be 719a0def",
    );
}

#[test]
fn solvers_are_pinned() {
    let solvers =
        "exact brute backtrack logic hybrid sat anneal tempering genetic memetic weighted"
            .split(' ');
    check(
        solvers.map(|solver| format!("solve - --seed 1 --solver {solver}")),
        &format!("{PUZZLE}\n{SPARSE}"),
        "f6061db5 38516939 d612f7c8 cc211254 4c469541 2414ecb2 163dd555 814cce22 9644699b 7dc5fb62 df8a2e63",
    );
}

#[test]
fn counts_measures_and_estimates_are_pinned() {
    let lines = [
        "count -",
        "measure - --measures solutions,backbone,rating,dependency,refutation,human",
        "estimate --down-to 24 --walkers 8 --replicas 4 --seed 1",
        "estimate --size 6 --down-to 9 --replicas 2 --seed 1",
    ];
    check(
        lines.into_iter().map(String::from),
        &format!("{PUZZLE}\n{SPARSE}"),
        "f3da081a 954bc47f 527f0da0 e084182c",
    );
}

#[test]
fn an_unknown_vector_level_is_refused() {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("montedoku");
    command.env("MONTEDOKU_VECTORS", "sse9").arg("list").assert().code(2);
}
