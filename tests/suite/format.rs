//! What the reader makes of small files, exactly.

use std::io::{self, Read};

use montedoku::format::{Options, Reader};
use montedoku::{ErrorKind, Grid, Result, Shape};

pub(crate) const FOUR: &str = "1..4.4.22..3.3.1";
const SIX: &str = "1.3.5.4.6.2..3.5.1.6.2.43.5.1.6.2.4.";
pub(crate) const NINE: &str =
    "1...5...9.5...9..3..91...5.2...6...1.6...1..4..12...6.3...7...2.7...2..5..23...7.";

pub(crate) const SOLUTION_NOTE: &str = "p: line 2 solves the puzzle above it, but was read as a \
    puzzle, as are any others like it; give --skip-solutions, or --format line if they are meant";

pub(crate) const SKIPPED_NOTE: &str =
    "p: skipped 1 solution, each after its puzzle; --format reads them too";

pub(crate) fn shaped(shape: Shape) -> Options {
    Options::default().shape(shape)
}

pub(crate) fn reader(text: &str) -> Reader<'_> {
    Reader::new("p", text.as_bytes())
}

pub(crate) fn lines(reader: impl Iterator<Item = Result<Grid>>) -> Vec<String> {
    reader.map(|grid| grid.unwrap().to_string()).collect()
}

#[track_caller]
pub(crate) fn reads(text: &str, puzzles: &[&str], notes: &[&str]) {
    let mut reader = reader(text);
    assert_eq!(lines(reader.by_ref()), puzzles, "{text}");
    assert_eq!(reader.notes(), notes, "{text}");
}

#[track_caller]
pub(crate) fn refusal(mut reader: Reader) -> String {
    let error = reader.find_map(Result::err).expect("the file was read");
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(reader.next().is_none());
    error.to_string()
}

#[track_caller]
pub(crate) fn refuses(text: &str, start: &str) {
    let message = refusal(reader(text));
    assert!(message.starts_with(start), "{message}");
}

/// `text` with `separator` after every `width` characters but the last.
pub(crate) fn parted(text: &str, width: usize, separator: &str) -> String {
    let parts: Vec<_> = text.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
    parts.join(separator)
}

/// A lawful 16×16 puzzle in these symbols, the blank first, with a blank in every `gap`th cell.
pub(crate) fn sixteen(symbols: &str, gap: usize) -> String {
    let digit = |cell: usize| (cell / 16 * 4 + cell / 64 + cell) % 16 + 1;
    let symbol = |cell: usize| symbols.as_bytes()[if cell % gap == 1 { 0 } else { digit(cell) }];
    (0..256).map(|cell| char::from(symbol(cell))).collect()
}

#[test]
fn lines_may_have_later_fields_comments_and_any_blank() {
    for tail in [" 7", "\tx", ":1:2", ",sudoku", ";", "# é", "|3", "  ", &format!(",{NINE}")] {
        reads(&format!("# top\n\n{NINE}{tail}\n # mid\n {NINE}{tail}\n"), &[NINE; 2], &[]);
    }
    for blank in ["0", "-", "_", "*"] {
        reads(&format!("{0}\n{NINE}\n{0}", NINE.replace('.', blank)), &[NINE; 3], &[]);
    }
    reads(&NINE.replacen('.', "0", 3), &[NINE], &[]);
    for tail in ["", " ED=1.5", "\t7", ",7", " | 7"] {
        reads(&(parted(&NINE.replace('.', "0"), 1, " ") + tail), &[NINE], &[]);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let grid = parted(FOUR, 4, "\n");
    for text in
        [format!("{FOUR}\n{FOUR}"), format!("puzzle\n{FOUR}\n{FOUR}"), format!("{grid}\n{grid}")]
    {
        for end in ["\n", "\r\n", "\r", "  \r\n", "\r\r\n"] {
            reads(&format!("\u{feff}{}", text.replace('\n', end)), &[FOUR; 2], &[]);
        }
    }
    refuses(&format!("{FOUR}\r\n\r{FOUR}\n1"), "p:4: 1 cell, but");
}

#[test]
fn a_damaged_line_is_blamed_wherever_it_stands() {
    let small = NINE.replace(['7', '9'], ".");
    for cut in [80, 64, 36] {
        let cause = format!("{cut} cells, but a 9×9 puzzle has 81");
        refuses(&format!("{NINE}\n{NINE}\n{}", &small[..cut]), &format!("p:3: {cause}"));
        let text = format!("{}\n{NINE}", &small[..cut]);
        assert_eq!(reader(&text).next().unwrap().unwrap_err().to_string(), format!("p:1: {cause}"));
        refuses(&format!("puzzle\n{text}"), &format!("p:2: {cause}"));
    }
    refuses(&NINE[1..], "p:1: 80 cells, but a 9×9 puzzle has 81");
    refuses(&FOUR[1..], "p:1: 15 cells, but a 4×4 puzzle has 16");
    refuses(&format!("{NINE}\n{}\n{NINE}", "-".repeat(81)), "p:2: `---");
}

#[test]
fn the_start_of_a_larger_puzzle_is_not_a_small_one() {
    let sparse = format!("{}{}", ".".repeat(64), &NINE[64..]);
    refuses(&parted(&sparse, 64, " "), "p:1: 64 cells, but a 9×9");
    reads(&format!("0000000000000001 {NINE}"), &[NINE], &[]);
    refuses(&parted(&".".repeat(256), 16, "|"), "p:1: 16 cells, but a 16×16");
    refuses(&format!("{}? {}", "0 ".repeat(36), "1 ".repeat(44)), "p:1: 36 cells, but a 9×9");
}

#[test]
fn a_bad_symbol_gets_its_column() {
    refuses(
        &format!("{NINE}\n{}", NINE.replacen('5', "x", 1)),
        "p:2: `X` in column 5 is out of range: a 9×9 puzzle here has 1-9, and `.` for a blank",
    );
    refuses(&NINE.replacen('5', "é", 1), "p:1: `é` in column 5 is not a digit");
    refuses(&NINE.replacen('5', "\x1b", 1), "p:1: `\\u{1b}` in column 5");
    refuses("1 . . 4\n. 4 . 2\n2 . 5 3\n. 3 . 1", "p:3: `5` in column 5 is out of range");
}

#[test]
fn clashing_clues_are_read() {
    let clashing = format!("11{}", ".".repeat(79));
    reads(&clashing, &[&clashing], &[]);
}

#[test]
fn sixteen_lines_of_sixteen_are_told_apart() {
    let text = [FOUR; 16].join("\n");
    reads(&text, &[FOUR; 16], &[]);
    let as_one = reader(&text).options(shaped(Shape::from_side(16).unwrap()));
    assert_eq!(lines(as_one), [FOUR.repeat(16)]);
    refuses(&text.replacen('3', "5", 1), "p:1: `5` in column 12");

    let blank = ".".repeat(16);
    let text = [blank.as_str(); 16].join("\n");
    let note = "p: took each line to be a 4×4 puzzle; for a row of a 16×16 grid, give --size 16";
    reads(&text, &[blank.as_str(); 16], &[note]);
}

#[test]
fn the_symbols_of_a_16x16_puzzle_come_from_the_evidence() {
    let standard = sixteen(".123456789ABCDEFG", 3);
    let hex =
        "p: took the symbols to be 0-9 and A-F, with 0 as 1, since blanks have another symbol";
    for (symbols, notes) in [
        ("0123456789abcdefg", &[][..]),
        ("-ABCDEFGHIJKLMNOP", &["p: took the symbols to be A-P, with A as 1"]),
        (".0123456789ABCDEF", &[hex]),
    ] {
        let text = sixteen(symbols, 3);
        reads(&format!("{text}\n{text}"), &[standard.as_str(); 2], notes);
        reads(&parted(&text, 16, "\n"), &[&standard], notes);
    }
    let fifteen = standard.replace('G', ".");
    let note = "p: took the symbols to be 1-9 and A-G, though no G appears";
    reads(&fifteen, &[&fifteen], &[note]);

    let (puzzle, solution) = (sixteen(".0123456789ABCDEF", 3), sixteen(".0123456789ABCDEF", 1));
    let full = sixteen(".123456789ABCDEFG", 1);
    reads(&format!("{puzzle}\n{solution}"), &[&standard], &[hex, SKIPPED_NOTE]);
    reads(
        &format!("{puzzle}\n{solution}\n{puzzle}"),
        &[&standard, &full, &standard],
        &[SOLUTION_NOTE, hex],
    );
    refuses(&solution, "p:1: `0` may be a blank, or a digit");
    refuses(&format!("{fifteen}\n{puzzle}"), "p:2: this puzzle seems to be in 0-9 and A-F");
    refuses(&standard.replacen('.', "0", 1), "p:1: the puzzle has both `0` and another blank");
    refuses(&NINE.replace('9', "0"), "p:1: the puzzle has both `0` and another blank");
}

#[test]
fn csv_has_a_puzzle_column_anywhere() {
    for delimiter in [",", ";", "\t"] {
        for name in ["Puzzle", "puzzles", "QUIZ", "quizzes", "\"sudoku\""] {
            let text =
                format!("id,{name},note\n#1,\"{SIX}\",\"a,\n\"\"b\"\n,,\n# c\n2, {SIX} ,5\",\n");
            reads(&text.replace(',', delimiter), &[SIX; 2], &[]);
        }
    }
    reads(&format!("sep=;\nid;puzzle\n1;{FOUR}"), &[FOUR], &[]);
    reads(&format!("sudoku,puzzle\n1,{FOUR}"), &[FOUR], &[]);
}

#[test]
fn a_box_column_gives_each_row_its_shape() {
    let text = format!("size,box,puzzle\n6,2x3,{SIX}\n6,3x2,{SIX}\n4,2x2,{FOUR}\n");
    let shapes: Vec<Shape> = reader(&text).map(|grid| grid.unwrap().shape()).collect();
    assert_eq!(shapes, [(2, 3), (3, 2), (2, 2)].map(|(r, c)| Shape::new(r, c).unwrap()));
    assert_eq!(
        refusal(reader(&text).options(shaped(shapes[0]))),
        "p:3: the puzzle is 6×6 (3×2 boxes), but 6×6 was asked for"
    );
    refuses(&format!("box,puzzle\n3x3,{SIX}"), "p:2: 36 cells, but a 9×9 puzzle has 81");
    refuses(&format!("box,puzzle\n,{SIX}"), "p:2: `` is not a box");
}

#[test]
fn no_csv_record_is_lost_or_shifted() {
    refuses(&format!("puzzle,note\n{FOUR},\"a\n{FOUR},b\n"), "p:2: a quote opens here");
    refuses(&format!("puzzle,note\n{FOUR},\"a\n{FOUR},\"b\n"), "p:2: a quote opens here");
    refuses(&format!("id,puzzle,next\n{FOUR},{FOUR}"), "p:2: 2 fields, but the header has 3");
    refuses(&format!("puzzle\n{FOUR},{FOUR}"), "p:2: 2 fields, but the header has 1");
    refuses(&format!("id,puzzle\n1,{FOUR}\n2,"), "p:3: the puzzle field holds no");
    refuses(&format!("id,puzzle\n#1,{FOUR}\n#2,"), "p:3: the puzzle field holds no");
    refuses(&format!("puzzle,id\n{FOUR},1\n#NAME?,2"), "p:3: the puzzle field holds no");
    refuses(&format!("puzzle,Puzzle\n{FOUR},{FOUR}"), "p:1: columns 1 and 2 could both be");
}

#[test]
fn grids_may_be_packed_spaced_or_framed() {
    for grid in [
        "1..4\n.4.2\n2..3\n.3.1",
        "1 0 0 4\n0 4 0 2 # row 2\n\n2\t0\t0\t3\n0 3 0 1\n",
        "1. .4\n.4 .2\n2. .3\n.3 .1",
        "+--+--+\n|1.|.4|\n|.4|.2|\n+--+--+\n|2.|.3|\n|.3|.1|\n+--+--+",
        "1- | -4\n-4 | -2\n-------\n2- | -3\n-3 | -1",
        "2\n1\n1\t-1\t-1\t4\t\n-1 4 -1 2\n2 -1 -1 3\n-1 3 -1 1",
    ] {
        reads(&format!("{grid}\n{grid}"), &[FOUR; 2], &[]);
    }
    reads("a..d\n.d.b\nb..c\n.c.a", &[FOUR], &["p: took the symbols to be A-D, with A as 1"]);
    reads("1--4\n----\n2--3\n-3-1", &["1..4....2..3.3.1"], &[]);
}

#[test]
fn a_grid_has_all_its_rows_and_cells() {
    refuses("1..4\n.4.\n2..3\n.3.1", "p:2: 3 cells, but a row of a 4×4 grid has 4");
    refuses("1..4\n.4.2\n2..3\n\n", "p:3: 3 rows, but a 4×4 grid has 4");
    refuses("1..4\n.4.2\n2..3\n\n1..4\n.4.2\n2..3\n.3.1\n.3.1", "p:1: the blank lines");
    refuses("1..4\n.4.2\n2..3\n.3.1\n.3.1\n\n1..4\n.4.2\n2..3", "p:5: the blank lines");
    refuses("3\n1\n1 -1 -1 4\n", "p:3: 4 cells, but a row of a 9×9 grid has 9");
    refuses("2\n1\n", "p:2: 0 rows, but a 4×4 grid has 4");
}

#[test]
fn borders_must_agree_with_the_boxes() {
    let tall = Shape::new(3, 2).unwrap();
    let rows = |draw: fn(&str) -> String| -> String {
        parted(SIX, 6, "\n").lines().map(|row| draw(row) + "\n").collect()
    };
    let banded =
        |rule| format!("{}\n{rule}\n{}", parted(&SIX[..18], 6, "\n"), parted(&SIX[18..], 6, "\n"));
    for text in [
        rows(|row| parted(row, 2, "|")),
        rows(|row| parted(row, 2, " ")),
        rows(|row| parted(&parted(row, 1, " "), 4, " ")),
        banded("------"),
        banded(""),
    ] {
        refuses(&text, "p:1: the grid is drawn with 3x2 boxes, not 2x3; give --box 3x2");
        assert_eq!(lines(reader(&text).options(shaped(tall))), [SIX]);
    }
    refuses(&rows(|row| parted(row, 4, "|")), "p:1: the borders are uneven");
}

#[test]
fn other_forms_are_refused_by_name() {
    for (text, start) in [
        ("", "p: no puzzle found"),
        ("# nothing\n\n", "p: no puzzle found"),
        ("id,puzzle\n", "p: no puzzle found"),
        ("{\"puzzle\": [1]}", "p:1: `.puzzle`: this is no puzzle"),
        ("<?xml?>\n<html/>", "p:2: this XML starts with `html`"),
        ("PK\x03\x04\0\0", "p:1: this is a binary file"),
        ("1 234 32 4\n3 4 1 2\n2 1 4 3\n4 3 2 1", "p:1: `234` in column 3 is not one cell"),
    ] {
        refuses(text, start);
    }
}

#[test]
fn endless_input_streams_or_is_cut_short() {
    let endless =
        |start: &'static str, byte| Reader::new("p", start.as_bytes().chain(io::repeat(byte)));
    assert!(refusal(endless("", b'.')).starts_with("p:1: the line is over 1 MiB"));
    assert!(refusal(endless("puzzle\n\"", b'\n')).starts_with("p:2: a quote opens here"));
    assert_eq!(lines(endless(FOUR, b'\n').take(1)), [FOUR]);
}

#[test]
fn opening_names_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.txt");
    for bad in [folder.path(), &path] {
        let error = Reader::open(bad).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().starts_with(&format!("{}: ", bad.display())));
    }
    std::fs::write(&path, NINE).unwrap();
    assert_eq!(lines(Reader::open(&path).unwrap()), [NINE]);
}

#[test]
fn parsing_takes_exactly_one_puzzle() {
    assert_eq!(FOUR.parse::<Grid>().unwrap().cells()[..4], [1, 0, 0, 4]);
    let refusal = |text: &str| text.parse::<Grid>().unwrap_err().to_string();
    assert_eq!(refusal(""), "text: no puzzle found");
    assert_eq!(refusal(&format!("{FOUR}\n{FOUR}")), "text:2: a second puzzle; give just one");
    assert_eq!(refusal(&format!("{FOUR}\n1")), "text:2: 1 cell, but a 4×4 puzzle has 16");
}
