//! No command replaces a file that the user wrote or edited, and each redraws its own.

use crate::common::Desk;

const STUDY: &str = "sweep --size 4 --clues 6,8 --solvers anneal,exact --samples 6";

#[test]
fn plot_and_compare_refuse_to_replace_any_file_of_the_users() {
    let desk = Desk::new();
    desk.ok(&format!("{STUDY} --seed 1 --out a"), "");
    desk.ok(&format!("{STUDY} --seed 2 --out b"), "");
    for (command, file) in [
        ("plot a", "summary.csv"),
        ("plot a", "scores.png"),
        ("plot a b", "report.html"),
        ("plot a b", "difficulty.svg"),
        ("compare a", "ranking.csv"),
        ("merge a", "pairs.csv"),
        (STUDY, "success.png"),
    ] {
        desk.write(&format!("for-{file}/{file}"), "mine");
        desk.refuses(&format!("{command} --out for-{file}"), &[file, "would be replaced"]);
    }
    // Having our columns does not make a table ours.
    desk.write("paper/summary.csv", &desk.read("a/summary.csv"));
    desk.refuses("plot b --out paper", &["summary.csv"]);
}

#[test]
fn output_is_redrawn_until_the_user_edits_it() {
    let desk = Desk::new();
    desk.ok(&format!("{STUDY} --seed 1 --out a"), "");
    desk.ok(&format!("{STUDY} --seed 2 --out b"), "");
    desk.write("out/notes.txt", "mine");
    for command in ["plot a", "plot a b", "compare b --by steps"] {
        desk.ok(&format!("{command} --out out"), "");
    }
    assert_eq!(desk.read("out/summary.csv"), desk.read("b/summary.csv"));
    assert_eq!(desk.read("out/notes.txt"), "mine");

    for folder in ["out", "a"] {
        let file = format!("{folder}/difficulty.svg");
        desk.write(&file, &desk.read(&file).replace("Difficulty", "Figure 2"));
        desk.refuses(&format!("plot a --out {folder}"), &["difficulty.svg"]);
    }
    desk.refuses(
        &format!("{STUDY} --samples 7 --out a").replace("--samples 6", ""),
        &["difficulty.svg"],
    );
}

#[test]
fn a_folder_without_its_list_is_redrawn_but_for_what_is_plainly_not_ours() {
    let desk = Desk::new();
    desk.ok(&format!("{STUDY} --measures singles --out a"), "");
    desk.ok("plot a --out drawn", "");
    for folder in ["a", "drawn"] {
        std::fs::remove_file(desk.path(&format!("{folder}/.montedoku-files"))).unwrap();
        desk.ok(&format!("compare a --by steps --out {folder}"), "");
    }
    desk.stored("input", "old");
    desk.write("old/ranking.csv", "solver,rank\nmine,1\n");
    desk.refuses("plot old", &["ranking.csv"]);
    for edit in [|text: String| text.replace('\n', ",note\n"), |text| text + "see the log\n"] {
        desk.stored("sweep", "noted");
        desk.write("noted/summary.csv", &edit(desk.read("noted/summary.csv")));
        desk.refuses("plot noted", &["summary.csv"]);
    }
}

#[test]
fn a_users_file_is_never_taken_for_rows() {
    let desk = Desk::new();
    desk.ok(&format!("{STUDY} --out a"), "");
    // With no line end, it looks like a header that a kill cut short.
    desk.write("a/measures.csv", "my notes");
    desk.refuses(&format!("{STUDY} --measures singles --out a"), &["measures.csv", "your own"]);
    desk.write("b/measures.pending.csv", "my notes");
    desk.refuses(&format!("{STUDY} --measures singles --out b"), &["measures.pending.csv"]);
    desk.write("c/replicas.csv", "my notes");
    desk.refuses("estimate --size 4 --down-to 10 --out c", &["replicas.csv", "your own"]);
}

#[test]
fn a_resumed_estimate_and_a_resumed_sweep_keep_what_the_user_added() {
    let (desk, estimate) = (Desk::new(), "estimate --size 4 --down-to 12 --walkers 2 --out e");
    desk.ok(&format!("{estimate} --replicas 2"), "");
    desk.ok(&format!("{estimate} --replicas 3"), "");
    desk.write("e/counts.svg", "mine");
    desk.refuses(&format!("{estimate} --replicas 4"), &["counts.svg"]);

    desk.stored("input", "old");
    let noted = desk.read("old/input.csv").replace('\n', ",note\n");
    desk.write("old/input.csv", &noted);
    desk.ok("sweep old/study.toml --out old", "");
    assert_eq!(desk.read("old/input.csv"), noted);
}
