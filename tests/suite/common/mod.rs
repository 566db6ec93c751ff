//! Running the tool as a user does, and reading what it writes.

#![allow(unreachable_pub, reason = "a test program exports nothing")]

pub mod boards;
pub mod fit;
pub mod four;
pub mod listing;
pub mod oracle;
pub mod programs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use assert_cmd::cargo::cargo_bin_cmd;
use montedoku::Grid;
use montedoku::format::Reader;
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use tempfile::TempDir;

/// A unique 9×9 puzzle with 30 clues, drawn by this tool.
pub const PUZZLE: &str =
    "95.1.......2.498.....5.8..1...7....25.4..2.....64...19...2.7.5..8.9.4....23..579.";

pub type Record = BTreeMap<String, String>;

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// An empty working folder.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Copies a folder that the release of format 1 wrote.
    pub fn stored(&self, name: &str, to: &str) {
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name);
        for file in std::fs::read_dir(kept).unwrap().map(Result::unwrap) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            self.write(&format!("{to}/{}", file.file_name().display()), &text);
        }
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run_args(&self, args: &[&str], stdin: &str) -> Output {
        let mut command = cargo_bin_cmd!("montedoku");
        let output = command.current_dir(&self.0).args(args).write_stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// `line` is split at spaces.
    pub fn run(&self, line: &str, stdin: &str) -> Output {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>(), stdin)
    }

    pub fn ok(&self, line: &str, stdin: &str) -> Output {
        let output = self.run(line, stdin);
        assert_eq!(output.status, 0, "{line}: {}", output.stderr);
        output
    }

    /// Asserts that `line` is refused with every one of `causes`, and changes no file.
    pub fn refuses(&self, line: &str, causes: &[&str]) {
        let before = snapshot(self.0.path());
        let Output { status, stdout, stderr } = self.run(line, "");
        assert_eq!((status, stdout.as_str()), (2, ""), "{line}: {stderr}");
        assert!(causes.iter().all(|cause| stderr.contains(cause)), "{line}: {stderr}");
        assert!(before == snapshot(self.0.path()), "{line} changed the folder");
    }

    pub fn table(&self, name: &str) -> Vec<Record> {
        records(&self.read(name))
    }

    /// A run's rows of measures, sorted.
    pub fn measures(&self, run: &str) -> Vec<Record> {
        let mut rows = self.table(&format!("{run}/measures.csv"));
        rows.sort();
        rows
    }

    /// A run's rows without their times, sorted.
    pub fn trials(&self, run: &str) -> Vec<Record> {
        let mut rows = self.table(&format!("{run}/trials.csv"));
        rows.iter_mut().for_each(|row| row.retain(|column, _| !column.ends_with("seconds")));
        rows.sort();
        rows
    }

    /// [`Self::trials`], without the columns that rows of format 1 leave empty.
    pub fn results(&self, run: &str) -> Vec<Record> {
        let mut rows = self.trials(run);
        rows.iter_mut()
            .for_each(|row| row.retain(|column, _| column != "deduced" && column != "note"));
        rows.sort();
        rows
    }
}

fn snapshot(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::from([(path.to_owned(), std::fs::read(path).unwrap_or_default())]);
    for entry in std::fs::read_dir(path).into_iter().flatten() {
        files.extend(snapshot(&entry.unwrap().path()));
    }
    files
}

pub fn records(text: &str) -> Vec<Record> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(record: &Record, column: &str) -> f64 {
    record[column].parse().unwrap()
}

/// What `montedoku sample` prints for these arguments.
pub fn sample(args: &str) -> Vec<Grid> {
    let text = Desk::new().ok(&format!("sample --seed 1 {args}"), "").stdout;
    Reader::new("sample", text.as_bytes()).map(Result::unwrap).collect()
}

/// The folder of public files.
pub fn data() -> PathBuf {
    let folder = std::env::var_os("MONTEDOKU_DATA").expect("MONTEDOKU_DATA names the data folder");
    Path::new(&folder).canonicalize().unwrap()
}

/// The text of one of the public files.
pub fn text(name: &str) -> String {
    std::fs::read_to_string(data().join(name)).unwrap()
}

/// A property test that runs the same cases every time.
pub fn seeded(cases: u32, seed: u64) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Default::default()
    }
}
