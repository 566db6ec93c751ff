//! The reader on files as people and other programs write them, and its options.

use std::io::{self, Read};

use montedoku::format::{Format, Options, Reader, Symbols};

use crate::format::{FOUR, NINE, lines, parted, reader, reads, refusal, refuses, sixteen};

const SOLVED: &str = "1234341221434321";

fn with(text: &str, options: Options) -> Reader<'_> {
    reader(text).options(options)
}

/// A 9×9 `puzzle` with one cell a field.
fn sheet(puzzle: &str, delimiter: &str, blank: &str) -> String {
    let row = |row| parted(row, 1, delimiter).replace('.', blank) + "\n";
    parted(puzzle, 9, "\n").lines().map(row).collect()
}

#[test]
fn ids_ratings_and_quotes_may_come_before_a_puzzle() {
    let uuid = "123e4567-e89b-12d3-a456-426614174000,";
    for lead in ["17 ", "00015097c6c3 ", "7.2\teasy\t", "Puzzle 1: ", uuid, "'", "5,\""] {
        reads(&format!("{lead}{NINE} 7\n{lead}{}", NINE.replace('.', "x")), &[NINE; 2], &[]);
    }
    reads(&format!("no. 7: {}", parted(NINE, 1, " ")), &[NINE], &[]);
}

#[test]
fn a_solution_never_stands_in_for_a_damaged_puzzle() {
    let (puzzle, full) = (NINE.replace('.', "0"), NINE.replace('.', "8"));
    let good = format!("1,{puzzle},{full}\n").repeat(2);
    refuses(&format!("{good}3,{},{full}", &puzzle[..40]), "p:3: 40 cells, but a 9×9");
    refuses(&format!("{good}3,,{full}"), "p:3: a solution without its puzzle");
    refuses(&format!("{full},{puzzle}"), "p:1: a full grid comes before a puzzle");
    let second = Options::default().column("2");
    assert_eq!(lines(with(&format!("{full},{puzzle}"), second)), [NINE]);
    refuses(&format!("Puzzle 1: {NINE}\nPuzzle 2:\nPuzzle 3: {NINE}"), "p:2: ");
}

#[test]
fn titles_are_noted_and_never_hide_a_record() {
    let (grid, note) = (parted(NINE, 9, "\n"), ["p: took line 1, `My puzzles`, to be a title"]);
    for body in [NINE, &grid, &format!("id,puzzle\n1,{NINE}"), &sheet(NINE, ";", "")] {
        reads(&format!("My puzzles\n\n{body}"), &[NINE], &note);
        reads(&format!("# Title\n```text\n{body}\n```\n"), &[NINE], &[]);
    }
    reads(&format!("My puzzles\n```json\n{:?}\n```", [NINE; 2]), &[NINE; 2], &note);
    reads(&format!("| id | puzzle |\n|---|:--|\n| 1 | {NINE} |"), &[NINE], &[]);
    reads(&format!("My puzzles\n==========\n{NINE}"), &[NINE], &note);
    reads(&format!("Grid 01\n{grid}\nPuzzle 123\n{grid}"), &[NINE; 2], &[]);
    refuses(&format!("{NINE}\nnot a puzzle\n{NINE}"), "p:2: `not a puzzle` is not a puzzle line");
    refuses(&format!("{} easy\n{NINE}\n{NINE}", &NINE[..12]), "p:1: 12 cells");
    refuses(&format!("Grid 1\n{}\nGrid 2\n{grid}", &grid[10..]), "p:10: `Grid 2` comes after 8");
}

#[test]
fn a_solution_under_its_grid_is_skipped_with_a_note() {
    let [puzzle, solution] = [FOUR, SOLVED].map(|line| parted(line, 4, "\n"));
    let text = format!("{puzzle}\n\n{solution}\n\nNumber of Givens: 8\n").repeat(2);
    let note = "p: skipped 2 solutions, each after its puzzle; --format reads them too";
    reads(&text, &[FOUR; 2], &[note]);
    assert_eq!(lines(with(&text, Options::default().format(Format::Grid))).len(), 4);
    reads(&format!("{FOUR}\n{SOLVED}\nDifficulty: Easy\n").repeat(2), &[FOUR; 2], &[note]);
    reads(&format!("Grid 1\n{puzzle}\nGrid 2\n{solution}"), &[FOUR, SOLVED], &[]);
}

#[test]
fn solutions_among_bare_lines_are_skipped_only_where_they_alternate() {
    let text = format!("{FOUR}\n{SOLVED}\n").repeat(2);
    let note = "p: skipped 2 solutions, each after its puzzle; --format reads them too";
    reads(&text, &[FOUR; 2], &[note]);
    let once = format!("{FOUR}\n{SOLVED}\n{FOUR}\n{FOUR}");
    reads(&once, &[FOUR, SOLVED, FOUR, FOUR], &[crate::format::SOLUTION_NOTE]);
    assert_eq!(lines(with(&once, Options::default().skip_solutions(true))), [FOUR; 3]);
    reads(&format!("{SOLVED}\n{SOLVED}\n{FOUR}"), &[SOLVED, SOLVED, FOUR], &[]);
    let mut meant = with(&text, Options::default().format(Format::Line));
    assert_eq!((lines(meant.by_ref()).len(), meant.notes().len()), (4, 0));
}

#[test]
fn saved_games_give_their_clues() {
    let marks = "1 23 u3 4\n23 4 13 2\n2 14 14 3\n24 3 24 1";
    let mut game = reader(marks);
    assert_eq!(lines(game.by_ref()), [FOUR]);
    assert!(game.notes()[0].contains("took each lone digit to be a clue"));
    let text = format!("[Puzzle]\n{}\n[State]\n12.4\n.4.2\n2..3\n.3.1", parted(FOUR, 4, "\n"));
    reads(&text, &[FOUR], &["p: this is a saved game: read its `[Puzzle]`, and skipped the rest"]);
    reads("┌──┬──┐\n│1·│·4│\n│·4│·2│\n├──┼──┤\n│2·│·3│\n│·3│·1│\n└──┴──┘", &[FOUR], &[]);
}

#[test]
fn sheets_may_have_empty_cells_headers_labels_and_margins() {
    for delimiter in [",", ";", "\t"] {
        for blank in ["", "0", "X", "_"] {
            let text = sheet(NINE, delimiter, blank);
            let led = |lead: &dyn Fn(usize) -> String| -> String {
                text.lines()
                    .enumerate()
                    .map(|(at, row)| format!("{}{delimiter}{row}\n", lead(at)))
                    .collect()
            };
            let header = |names| parted(names, 1, delimiter);
            for text in [
                format!("{}\n{text}", header("abcdefghi")),
                format!("{}\n{text}", header("123456789")),
                format!("{delimiter}{}\n{}", header("012345678"), led(&|at| at.to_string())),
                format!("{}\n{}", delimiter.repeat(9), led(&|_| String::new())),
                text.replace('\n', &format!("{delimiter}\n")),
                text.replacen('\n', "\n\n", 2),
            ] {
                reads(&text, &[NINE], &[]);
            }
            reads(&format!("{text}{}\n{text}", delimiter.repeat(8)), &[NINE; 2], &[]);
        }
    }
    reads("1.0,,,4.0\n,4.0,,2.0\n2.0,,,3.0\n,3.0,,1.0", &[FOUR], &[]);
    reads(&format!("{0}\n{0}", parted(NINE, 1, ",")), &[NINE; 2], &[]);
}

#[test]
fn a_sheet_keeps_its_rows_and_columns_in_place() {
    let empty = ".".repeat(9);
    for puzzle in [
        format!("{empty}{}", &NINE[9..]),
        format!("{}{empty}", &NINE[..72]),
        format!("123456789{}", &NINE[9..]),
        format!("..1234...{}", &NINE[9..]),
        format!(".12345678{}", &NINE[9..]),
        format!("{:.<81}", "1..4"),
    ] {
        reads(&sheet(&puzzle, ",", ""), &[&puzzle], &[]);
    }
    let open_top = sheet(&format!("{empty}{}", &NINE[9..]), ",", "");
    refuses(&format!("{open_top},,,,,,,,\n"), "p:2: the empty row above may be");
    let text = sheet(NINE, ",", "");
    refuses(&text.replacen(",,", ",", 1), "p:1: 8 cells, but a row of a 9×9 grid has 9");
    refuses(&text.replacen('5', "?", 1), "p:1: `?` in column 5 is not one cell");
    refuses(&sheet(NINE, ",", "0").replacen('5', "", 1), "p:1: column 5 is empty");
    refuses(text.split_once('\n').unwrap().1, "p:1: 8 rows, but a 9×9 grid has 9");
}

#[test]
fn json_holds_puzzles_in_any_usual_way() {
    let rows = "[[1,0,0,4],[0,4,0,2],[2,0,0,3],[0,3,0,1]]";
    for text in [
        rows.to_owned(),
        rows.replace('0', "null"),
        format!("[{}]", rows.replace(['[', ']'], "")),
        format!("[\"{}\"]", parted(FOUR, 4, "\",\"")),
        format!("```json\n[\"{FOUR}\"]\n```"),
        format!("{{\"solution\": \"{SOLVED}\", \"clues\": 8, \"Puzzle\": \"{FOUR}\"}}"),
        format!("{{\"a\": {{\"grids\": [{{\"value\": {rows}}}]}}, \"solutions\": [\"{SOLVED}\"]}}"),
    ] {
        reads(&text, &[FOUR], &[]);
        reads(&format!("{text}\n{text}\n"), &[FOUR; 2], &[]);
    }
    reads(
        &format!("{{\"z\": [\"{FOUR}\"], \"a\": [\"{SOLVED}\"]}}"),
        &[FOUR],
        &["p: took the puzzles from `z`; --column chooses another"],
    );
    reads(&format!("{:?}", [FOUR; 16]), &[FOUR; 16], &[]);
    refuses(&format!("[{{\"puzzle\": \"{FOUR}\"}},\n{{\"id\": 2}}]"), "p:2: no usable column");
    refuses(&format!("{{\"all\": [\"{NINE}\", \"{}\"]}}", &NINE[1..]), "p:1: `.all[1]`: 80 cells");
    refuses(&rows.replacen("0,", "", 1), "p:1: row 1 has 3 cells, but there are 4 rows");
    refuses("{\n\"a\": 1,\n}", "p:3: the JSON is broken");
    let text = format!("{{\"start\": \"{FOUR}\"}}");
    assert_eq!(lines(with(&text, Options::default().column("start"))), [FOUR]);
}

#[test]
fn xml_must_be_whole() {
    let game = format!("<game data=\"{}\"/>\n", NINE.replace('.', "0"));
    let text = format!("<?xml version=\"1.0\"?>\n<opensudoku>\n<!-- {game} -->{game}{game}");
    reads(&format!("{text}</opensudoku>"), &[NINE; 2], &[]);
    refuses(&text, "p:6: the XML is broken: it ends within `opensudoku`");
    refuses(&format!("{text}<game/>"), "p:6: the game has no `data`");
}

#[test]
fn variant_rules_are_refused() {
    let json = |extra: &str| format!("{{\"givens\": \"{FOUR}\", {extra}}}");
    for text in [
        json(r#""rules": [{"type": "box_grid", "box": [2, 2]}, {"type": "parity"}]"#),
        json(r#""cages": [{"sum": 3}]"#),
        json(r#""diagonal+": true"#),
        json(r#""meta": {"type": "Killer Sudoku"}"#),
        json(r#""format": "sudoku-puzzle", "rules": []"#),
        format!("{{\"puzzles\": [\"{FOUR}\"], \"variant\": \"X\"}}"),
        format!("puzzle,variant\n{FOUR},anti-knight"),
        format!("Jigsaw Sudoku\n{FOUR}"),
        format!("{FOUR} 1112132233243444"),
    ] {
        assert!(refusal(reader(&text)).contains("shows variant rules"), "{text}");
    }
    reads(&json(r#""cages": [], "diagonal": false, "variant": "Classic 4x4""#), &[FOUR], &[]);
    reads(&format!("puzzle,region,type\n{FOUR},Europe,daily"), &[FOUR], &[]);
}

#[test]
fn options_settle_what_is_ambiguous() {
    let (hex, full) = (sixteen(".0123456789ABCDEF", 1), sixteen(".123456789ABCDEFG", 1));
    assert_eq!(lines(with(&hex, Options::default().symbols(Symbols::FromZero))), [full]);
    let blanks = hex.replace('0', ".");
    assert_eq!(lines(with(&hex, Options::default().symbols(Symbols::FromOne))), [blanks]);
    let text = [FOUR; 16].join("\n");
    assert_eq!(lines(with(&text, Options::default().format(Format::Grid))), [FOUR.repeat(16)]);

    let text = format!("answer;start\n{SOLVED};{FOUR}");
    reads(&text, &[FOUR], &["p: took the puzzles from column 2; --column chooses another"]);
    assert_eq!(lines(with(&text, Options::default().column("Answer"))), [SOLVED]);
    assert_eq!(
        refusal(with(&text, Options::default().keep(["id"]))),
        "p:1: no usable column `id`; choose one with --keep (there are `answer`, `start`)"
    );
    refuses("puzzle,id\n4.3E+78,1", "p:2: a spreadsheet has rounded the puzzle");
}

#[test]
fn kept_fields_keep_their_text_in_any_encoding() {
    let text = format!("puzzle,who\n{FOUR},\"Zoë, €\"\n");
    let units = || text.encode_utf16();
    let windows = [&text.as_bytes()[..31], b"\xEB, \x80\"\n"].concat();
    let unmarked = Vec::from_iter(units().flat_map(u16::to_le_bytes));
    let marked = [0xFEFF].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect();
    let keep = || Options::default().keep(["who"]);
    for (bytes, encoding) in
        [(&windows, "windows-1252"), (&unmarked, "utf-16le"), (&marked, "utf-8")]
    {
        let options = keep().encoding(encoding.parse().unwrap());
        let mut reader = Reader::new("p", &bytes[..]).options(options);
        assert_eq!(reader.next().unwrap().unwrap().to_string(), FOUR);
        assert_eq!(reader.kept(), ["Zoë, €"]);
    }
    for (bytes, cure) in [(&windows, "--encoding windows-1252"), (&unmarked, "--encoding utf-16le")]
    {
        assert!(refusal(Reader::new("p", &bytes[..]).options(keep())).contains(cure));
    }
    let titled = [b"\xC9t\xE9 2024\nGrilles r\xE9solues\n", &windows[..]].concat();
    assert_eq!(lines(Reader::new("p", &titled[..])), [FOUR]);
}

#[test]
fn bad_records_are_skipped_and_counted_on_request() {
    let three = |write: &dyn Fn(&str) -> String| {
        [NINE, &NINE.replacen('5', "?", 1), NINE].map(write).concat()
    };
    for text in [
        three(&|line| format!("{line}\n")),
        three(&|line| parted(line, 9, "\n") + "\n"),
        three(&|line| sheet(line, ",", "")),
        three(&|line| format!("{{\"puzzle\": \"{line}\"}}\n")),
        format!("id,puzzle\n{}", three(&|line| format!("1,{line}\n"))),
        format!("<opensudoku>{}</opensudoku>", three(&|line| format!("<game data='{line}'/>"))),
    ] {
        assert!(refusal(reader(&text)).contains("`?` in column 5"), "{text}");
        let mut reader = with(&text, Options::default().skip_invalid(true));
        assert_eq!((lines(reader.by_ref()), reader.skipped()), (vec![NINE.to_owned(); 2], 1));
        assert!(reader.notes()[0].starts_with("skipped p:") && reader.notes()[0].contains("`?`"));
        assert_eq!(reader.notes()[1], "p: skipped 1 bad record in all");
    }
    let all_bad = with(&NINE[1..], Options::default().skip_invalid(true));
    assert_eq!(refusal(all_bad), "p: no puzzle found among 1 bad record");
}

#[test]
fn nesting_and_values_have_limits_but_a_list_has_none() {
    let endless =
        |start: &'static str, byte| Reader::new("p", start.as_bytes().chain(io::repeat(byte)));
    assert!(refusal(endless("", b'[')).contains("over 64 levels"));
    refuses(&format!("<opensudoku>{}", "<a>".repeat(64)), "p:1: the nesting is over 64 levels");
    assert!(refusal(endless("{\"", b'a')).contains("over 16 MiB"));
    assert!(refusal(endless("<opensudoku><a b='", b'a')).contains("over 1 MiB"));
    let unclosed = format!("[{}", format!("\"{NINE}\",").repeat(5000));
    assert_eq!(reader(&unclosed).take_while(Result::is_ok).count(), 5000);
}
