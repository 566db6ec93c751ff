//! `convert`, the reading flags, and streaming, as a user meets them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use montedoku::format::Options;
use montedoku::{Grid, Shape};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::{Desk, PUZZLE, records, seeded};
use crate::format::{FOUR, reader, shaped};

#[test]
fn every_form_but_the_picture_reads_back() {
    let desk = Desk::new();
    let mut files = vec![format!("{FOUR}\n1234341221434321\n{:.<16}\n", "")];
    files.extend([6, 9, 16, 25, 36].map(|side| {
        let line = |clue: usize| {
            let mut cells = vec![0; side * side];
            cells[clue] = clue as u8;
            Grid::new(Shape::from_side(side).unwrap(), cells).unwrap()
        };
        format!("{}\n{}\n{}\n", line(1), line(side), line(0))
    }));
    for lines in files {
        for form in ["line", "grid", "csv", "json"] {
            let text = desk.ok(&format!("convert - --to {form}"), &lines).stdout;
            assert_eq!(desk.ok("convert -", &text).stdout, lines, "{text}");
        }
    }
    let mixed = format!("index,box,puzzle\n1,3x2,{:.<36}\n2,2x2,{FOUR}\n", "6");
    let json = desk.ok("convert - --to json", &mixed).stdout;
    assert_eq!(desk.ok("convert - --to csv", &json).stdout, mixed);
    assert!(desk.ok("convert -", &mixed).stderr.contains("several shapes"));
}

#[test]
fn kept_columns_follow_their_puzzles_and_stay_text() {
    let desk = Desk::new();
    let name = "<script>&\"";
    let text = format!("{name},puzzle,=1+1,index\n\"a,<b>\n\",{PUZZLE},=2+2,-3\n");
    let keep = format!("--keep {name},=1+1,index");
    for command in ["solve -", "solve - --all", "measure - --measures clues", "convert - --to csv"]
    {
        let row = records(&desk.ok(&format!("{command} {keep}"), &text).stdout).remove(0);
        let fields = [name, "'=1+1", "input_index", "index", "puzzle"].map(|name| &row[name]);
        assert_eq!(fields, ["a,<b>\n", "'=2+2", "-3", "1", PUZZLE]);
    }
    let json = desk.ok(&format!("convert - --to json {keep}"), &text).stdout;
    assert!(json.contains(r#""<script>&\"":"a,<b>\n","=1+1":"=2+2""#), "{json}");

    let svg = desk.ok(&format!("convert - --to svg {keep}"), &text).stdout;
    assert!(svg.contains("a,&lt;b&gt;") && !svg.contains("<b>"));
    assert_eq!(svg.matches("<text x=").count(), 30);
    desk.write("p.txt", &format!("{FOUR}\n").repeat(301));
    desk.refuses("convert p.txt --to svg", &["up to 300"]);
    desk.refuses("convert p.txt --keep id", &["--keep", "--to csv"]);
    desk.refuses("solve p.txt --keep id", &["--keep", "no usable column `id`"]);
    desk.refuses("count p.txt --format jsn", &["--format", "nearest is `json`"]);
}

#[test]
fn a_late_bad_record_comes_after_every_result_before_it() {
    let desk = Desk::new();
    let file = |good: usize| format!("{}1\n{FOUR}\n", format!("{FOUR}\n").repeat(good));
    desk.write("early.txt", &file(99_999));
    desk.refuses("convert early.txt", &["early.txt:100000"]);
    let output = desk.run("convert - --threads 2", &file(120_000));
    assert_eq!((output.status, output.stdout.lines().count()), (2, 120_000));
    assert!(output.stderr.contains("stdin:120001: 1 cell"));
    let output = desk.ok("count - --skip-invalid", &file(120_000));
    assert!(output.stdout.lines().count() == 120_001 && output.stderr.contains("1 bad record"));
}

#[test]
fn endless_input_gives_output_and_ends_with_its_reader() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_montedoku"));
    command.args(["count", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, lines) = (child.stdin.take().unwrap(), "1234341221434321\n".repeat(1000));
    // The bound makes a command that waits for the end fail, where it would fill the memory.
    let writer =
        std::thread::spawn(move || (0..3000).all(|_| input.write_all(lines.as_bytes()).is_ok()));
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((&*first, output.status.code(), &*output.stderr), ("1", Some(0), &[][..]));
    assert!(!writer.join().unwrap());
}

/// The grids that `explain` drew in `text`, each with the digits that it shows.
fn drawn(text: &str, shape: Shape) -> Vec<(&str, Grid)> {
    let digit = |word: &str| match word.parse() {
        Ok(number) => number,
        Err(_) => u8::from_str_radix(word, 36).unwrap_or(0),
    };
    let grid = |picture: &str| {
        let rows = picture.lines().filter_map(|line| Some(line.split_once('|')?.1));
        let words = rows.flat_map(|row| row.split(['|', ' ', '[', ']'])).filter(|w| !w.is_empty());
        Grid::new(shape, words.map(digit).collect()).unwrap()
    };
    text.split("\n\n").filter(|part| part.contains("+--")).map(|part| (part, grid(part))).collect()
}

proptest! {
    #![proptest_config(seeded(10, 14))]

    #[test]
    fn every_grid_that_a_command_prints_reads_back(
        (rows, columns) in select(vec![(2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (2, 5), (4, 4), (6, 6)]),
        percent in 35..95usize,
        seed: u32,
    ) {
        let (desk, shape) = (Desk::new(), Shape::new(rows, columns).unwrap());
        let read = |text: &str| -> Vec<Grid> {
            let is_usual = Shape::from_side(shape.side()).unwrap() == shape;
            let options = if is_usual { Options::default() } else { shaped(shape) };
            reader(text).options(options).map(|grid| grid.unwrap()).collect()
        };
        let (boxes, percent) = (format!("--box {rows}x{columns}"), percent.max(2 * shape.side() + 20));
        let clues = shape.cells() * percent / 100;
        let lines = desk.ok(&format!("sample {boxes} --clues {clues} --count 2 --seed {seed}"), "").stdout;
        let puzzles = read(&lines);
        prop_assert_eq!(puzzles.iter().map(|grid| format!("{grid}\n")).collect::<String>(), &*lines);
        for command in ["convert - --to grid", "convert - --to csv", "convert - --to json", "solve -", "measure - --measures clues"] {
            prop_assert_eq!(&read(&desk.ok(&format!("{command} {boxes}"), &lines).stdout), &puzzles);
        }
        let moved = read(&desk.ok(&format!("transform - {boxes} --seed {seed}"), &lines).stdout);
        prop_assert!(moved.len() == 2 && moved.iter().all(|grid| grid.clues() == clues));
        let told = desk.ok(&format!("explain - {boxes} --max-steps 3000"), &lines).stdout;
        let pictures = drawn(&told, shape);
        prop_assert_eq!(&pictures[0].1, &puzzles[0]);
        let is_new = |(index, (text, _)): &(usize, &(&str, Grid))| *index < 6 || text.contains('{');
        for (_, (picture, grid)) in pictures.iter().enumerate().filter(is_new).take(12) {
            prop_assert_eq!(&read(picture)[..], std::slice::from_ref(grid), "{}", picture);
        }
    }
}
