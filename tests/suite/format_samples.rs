//! The sample files of data sets and tools in `tests/fixtures/formats`. Those named for numpy and
//! pandas are their real output.

use std::path::Path;

use montedoku::Result;
use montedoku::format::{Options, Reader};

use crate::common::{Desk, records};

pub(crate) struct Sample {
    pub(crate) name: String,
    pub(crate) text: String,
    /// Its puzzle lines, or a part of its refusal.
    expected: Result<Vec<String>, String>,
}

pub(crate) fn samples() -> Vec<Sample> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let rows = records(&read("expected.csv"));
    assert_eq!(rows.len() + 1, std::fs::read_dir(&folder).unwrap().count());
    let sample = |row: &crate::common::Record| {
        let expected = match &*row["outcome"] {
            "read" => Ok(row["puzzles"].split(' ').map(String::from).collect()),
            _ => Err(row["cause"].clone()),
        };
        Sample { name: row["file"].clone(), text: read(&row["file"]), expected }
    };
    rows.iter().map(sample).collect()
}

fn read(bytes: &[u8], options: Options) -> Result<Vec<String>> {
    Reader::new("p", bytes).options(options).map(|grid| Ok(grid?.to_string())).collect()
}

#[track_caller]
fn check(Sample { name, expected, .. }: &Sample, bytes: &[u8]) {
    match (read(bytes, Options::default()), expected) {
        (Ok(puzzles), Ok(expected)) => assert_eq!(&puzzles, expected, "{name}"),
        (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{name}: {error}"),
        (outcome, _) => panic!("{name}: {outcome:?}"),
    }
}

#[test]
fn each_sample_gives_its_puzzles_or_its_cause_as_windows_saves_it_too() {
    for sample in samples() {
        let windows = format!("\u{feff}{}", sample.text.replace('\n', "\r\n"));
        check(&sample, sample.text.as_bytes());
        check(&sample, windows.as_bytes());
        check(&sample, &Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)));
    }
}

#[test]
fn no_sample_is_misread_after_a_spreadsheet_or_a_word_processor() {
    let changes: [fn(&str) -> String; 7] = [
        |text| text.replace('\n', ",,\n"),
        |text| text.replace(',', ";"),
        |text| text.lines().map(|line| format!("\"{}\"\n", line.replace('"', "\"\""))).collect(),
        |text| text.replace("...", "…").replace("--", "—"),
        |text| text.replace("\",", "”,").replace("\":", "”:").replace('"', "“"),
        |text| text.replace(' ', "\u{a0}"),
        |text| text.replace('\n', "\n\n"),
    ];
    let mut same = 0;
    for Sample { name, text, expected } in samples() {
        for (index, change) in changes.iter().enumerate() {
            if let Ok(puzzles) = read(change(&text).as_bytes(), Options::default()) {
                assert_eq!(Ok(puzzles), expected, "{name}, change {index}");
                same += 1;
            }
        }
    }
    assert!(same > 300, "only {same} were read");
}

#[test]
fn the_options_that_detection_chose_read_each_sample_alike() {
    for sample in samples().iter().filter(|sample| sample.expected.is_ok()) {
        let mut reader = Reader::new("p", sample.text.as_bytes());
        reader.by_ref().for_each(drop);
        let again = read(sample.text.as_bytes(), reader.chosen());
        assert_eq!(again.map_err(|error| error.to_string()), sample.expected, "{}", sample.name);
    }
    let (desk, text) = (Desk::new(), "y;my start\n1234341221434321;1..4.4.22..3.3.1\n");
    let shown = desk.ok("convert - --show-options", text).stdout;
    assert_eq!(shown, "--format csv --column='my start' --box 2x2 --symbols 1-9A-G\n");
}

#[test]
fn each_sample_of_one_puzzle_is_read_within_a_field() {
    for sample in samples() {
        if sample.expected.as_ref().is_ok_and(|puzzles| puzzles.len() == 1) {
            let csv = format!("id,start\n1,\"{}\"\n", sample.text.replace('"', "\"\""));
            check(&sample, csv.as_bytes());
            check(&sample, serde_json::json!([{"start": sample.text}]).to_string().as_bytes());
        }
    }
}
