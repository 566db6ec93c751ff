//! Sweeps that are killed, signalled or out of room, and folders that earlier releases wrote.

use std::path::Path;

use montedoku::study::Run;

use crate::common::Desk;

/// This folder must never be changed: it stands for every run that format 1 has recorded.
#[test]
fn a_version_1_folder_opens_whole_and_its_spec_still_runs() {
    let (desk, kept) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-v1"));
    for name in ["study.toml", "trials.csv", "measures.csv"] {
        desk.write(&format!("old/{name}"), &std::fs::read_to_string(kept.join(name)).unwrap());
    }
    let summary = Run::open(desk.path("old")).unwrap().summary().clone();
    let total =
        |count: fn(&montedoku::study::Row) -> u64| summary.rows().iter().map(count).sum::<u64>();
    assert_eq!(
        (summary.rows().len(), summary.measure_rows().len(), total(|row| row.runs)),
        (8, 8, 96)
    );
    let exhausted =
        desk.trials("old").iter().filter(|row| row["status"] == "exhausted").count() as u64;
    assert!(summary.is_complete() && exhausted > 0 && total(|row| row.exhausted) == exhausted);
    desk.ok("compare old", "");
    desk.ok("sweep old/study.toml --out new", "");
    assert_eq!(desk.trials("new").len(), 96);
}

#[cfg(unix)]
mod signals {
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use montedoku::Rng;

    use crate::common::Desk;

    const STUDY: &str =
        "sweep --clues 26,30 --solvers anneal --measures singles --block 3 --seed 1";

    /// Starts the tool, and returns once `run/trials.csv` has this many bytes or the tool has ended.
    fn start(desk: &Desk, line: &str, bytes: u64) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_montedoku"));
        command
            .current_dir(desk.path(""))
            .args(line.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let length = || desk.path("run/trials.csv").metadata().map_or(0, |file| file.len());
        while length() < bytes && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        child
    }

    #[test]
    fn a_sweep_killed_twenty_times_ends_with_the_rows_of_an_unbroken_one() {
        let (desk, mut rng) = (Desk::new(), Rng::new(1));
        let study = format!("{STUDY} --samples 2000");
        desk.ok(&format!("{study} --out whole"), "");
        let size = desk.read("whole/trials.csv").len();
        let mut moments = Vec::from_iter((0..20).map(|_| rng.below(size * 3 / 4) as u64));
        moments.sort_unstable();
        // The first falls in the setting up.
        moments[0] = 0;
        for bytes in moments {
            let mut child = start(&desk, &format!("{study} --out run"), bytes);
            std::thread::sleep(Duration::from_micros(rng.below(3000) as u64));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        assert!(desk.ok(&format!("{study} --out run"), "").stderr.contains("resuming"));
        assert!(desk.trials("run") == desk.trials("whole"));
        assert_eq!(desk.read("run/measure_summary.csv"), desk.read("whole/measure_summary.csv"));
    }

    #[test]
    fn ctrl_c_and_sigterm_leave_charts_of_what_was_done() {
        for signal in ["INT", "TERM"] {
            let desk = Desk::new();
            let mut child = start(&desk, &format!("{STUDY} --samples 1e7 --out run"), 5000);
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{signal} {0}; sleep 0.01; kill -{signal} {0}", child.id()))
                .status()
                .unwrap();
            assert_eq!(child.wait().unwrap().code(), Some(130));
            let runs: f64 = desk
                .table("run/summary.csv")
                .iter()
                .map(|row| crate::common::number(row, "runs"))
                .sum();
            assert!(
                runs as usize == desk.trials("run").len()
                    && desk.read("run/difficulty.svg").contains("incomplete")
            );
        }
    }

    /// A limit on the size of files fails a write part way, as a full disk does.
    #[test]
    fn a_failed_write_is_reported_and_loses_nothing() {
        let (desk, study) = (Desk::new(), format!("{STUDY} --samples 200"));
        let mut shell = Command::new("sh");
        shell
            .current_dir(desk.path(""))
            .arg("-c")
            .arg(format!("trap '' XFSZ; ulimit -f 20; exec \"$0\" {study} --out run"));
        let output = shell.arg(env!("CARGO_BIN_EXE_montedoku")).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && notes.contains("cannot write run/"), "{notes}");
        assert!(desk.ok(&format!("{study} --out run"), "").stderr.contains("resuming"));
        desk.ok(&format!("{study} --out whole"), "");
        assert!(desk.trials("run") == desk.trials("whole"));
    }
}
