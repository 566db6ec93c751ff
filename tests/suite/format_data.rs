//! The reader on public collections, which have no place in this repository.
//!
//! Run with `MONTEDOKU_DATA=FOLDER cargo test --test suite format_data -- --ignored`.

use std::fs;
use std::path::{Path, PathBuf};

use montedoku::format::Reader;
use montedoku::{Grid, Result};

fn read(path: &Path) -> Result<(Vec<Grid>, Vec<String>)> {
    let mut reader = Reader::open(path)?;
    Ok((reader.by_ref().collect::<Result<_>>()?, reader.notes().to_vec()))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty(), "{}", folder.display());
    files
}

/// Checks a file whose lines, after `header` of them, start with a 9×9 puzzle line.
fn check_lines(path: &Path, header: usize) {
    let text = fs::read_to_string(path).unwrap();
    let expected = text.lines().skip(header).map(|line| &line[..81]);
    let (grids, notes) = read(path).unwrap();
    assert!(grids.iter().map(Grid::to_string).eq(expected), "{}", path.display());
    assert!(notes.is_empty(), "{notes:?}");
}

fn check_benchmark(path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let numbers = text.split_whitespace().skip(2).map(|word| word.parse::<i8>().unwrap());
    let cells: Vec<u8> = numbers.map(|number| number.max(0) as u8).collect();
    let (grids, _) = read(path).unwrap();
    assert_eq!(grids.iter().map(Grid::cells).collect::<Vec<_>>(), [cells], "{}", path.display());
    assert_eq!(grids[0].clash(), None);
}

fn check_format(path: &Path, expected: &str) {
    let name = path.file_name().unwrap().to_str().unwrap();
    let (grids, notes) = read(path).unwrap();
    match name {
        "16_1to9AG_zero_blank.txt" => {
            let clash = grids[0].clash().unwrap();
            assert_eq!((grids.len(), clash.digit, clash.cells), (1, 15, [(6, 6), (6, 15)]));
        }
        "16_gsf_15symbols.txt" | "sudocue.sdx" => {
            assert_eq!((grids.len(), grids[0].clash(), notes.len()), (1, None, 1), "{name}");
        }
        "qqwing_stats.txt" => {
            assert_eq!((grids.len(), notes.len()), (2, 1));
            assert!(notes[0].contains("skipped 2 solutions") && grids[1].clues() == 25);
        }
        _ => {
            let row = format!("{name},{},{}", grids.len(), grids[0]);
            assert!(expected.lines().any(|line| line == row), "{row}");
        }
    }
}

#[test]
#[ignore = "needs the folder that MONTEDOKU_DATA names"]
fn public_files_are_read_as_expected() {
    let data = crate::common::data();
    files(&data.join("large")).iter().for_each(|path| check_benchmark(path));
    files(&data.join("puzzles")).iter().for_each(|path| check_lines(path, 0));
    check_lines(&data.join("rated/berthier_minimal.csv"), 1);

    let formats = data.join("formats");
    let expected = fs::read_to_string(formats.join("expected.csv")).unwrap();
    let is_puzzles =
        |path: &PathBuf| !path.ends_with("expected.csv") && !path.ends_with("sources.csv");
    let samples = Vec::from_iter(files(&formats).into_iter().filter(is_puzzles));
    samples.iter().for_each(|path| check_format(path, &expected));
    // Four files have no row, and one row is the header.
    assert_eq!(samples.len(), expected.lines().count() + 3);
}
