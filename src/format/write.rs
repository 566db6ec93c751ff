//! Puzzles as bordered grids and pictures, and a user's text as a CSV field.

use super::line::MAX_PACKED_SIDE;
use crate::Grid;

/// The side of a cell in a picture, and the room around each puzzle, in pixels.
const CELL: usize = 36;
const MARGIN: usize = 30;

/// Each cell's symbol, or nothing for a blank.
fn symbols(grid: &Grid) -> impl Iterator<Item = Option<String>> {
    let radix = if grid.shape().side() <= MAX_PACKED_SIDE { 36 } else { 10 };
    grid.cells().iter().map(move |&digit| {
        let letter = char::from_digit(digit.into(), radix).map(|c| c.to_ascii_uppercase().into());
        (digit != 0).then(|| letter.unwrap_or_else(|| digit.to_string()))
    })
}

/// The grid with a border round each box.
pub(crate) fn bordered(grid: &Grid) -> String {
    let shape = grid.shape();
    let (side, across) = (shape.side(), shape.box_columns());
    let width = if side <= MAX_PACKED_SIDE { 1 } else { 2 };
    let rule = format!("+{}", "-".repeat(across * (width + 1) + 1)).repeat(side / across) + "+\n";
    let mut text = rule.clone();
    for (cell, symbol) in symbols(grid).enumerate() {
        text += if cell.is_multiple_of(across) { "| " } else { "" };
        text += &format!("{:>width$} ", symbol.as_deref().unwrap_or("."));
        text += if (cell + 1).is_multiple_of(side) { "|\n" } else { "" };
        text += if (cell + 1).is_multiple_of(side * shape.box_rows()) { &rule } else { "" };
    }
    text
}

/// One SVG picture of all the puzzles, up to three abreast, each under its caption.
pub(crate) fn picture(puzzles: &[(String, Grid)]) -> String {
    let side = puzzles.iter().map(|(_, grid)| grid.shape().side()).max().unwrap_or(0);
    let (pitch, abreast) = (side * CELL + 2 * MARGIN, puzzles.len().clamp(1, 3));
    let (width, height) = (abreast * pitch, puzzles.len().div_ceil(abreast) * pitch);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Arial, sans-serif\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n"
    );
    for (index, (caption, grid)) in puzzles.iter().enumerate() {
        let (x, y) = (index % abreast * pitch + MARGIN, index / abreast * pitch + MARGIN);
        let drawing = drawing(caption, grid);
        svg += &format!("<g transform=\"translate({x} {y})\">\n{drawing}</g>\n");
    }
    svg + "</svg>\n"
}

fn drawing(caption: &str, grid: &Grid) -> String {
    let shape = grid.shape();
    let (side, length) = (shape.side(), shape.side() * CELL);
    let lines = |down: usize, across: usize, style: &str| {
        let rows = (0..=side).step_by(down).map(|row| format!("M0 {}h{length}", row * CELL));
        let columns = (0..=side).step_by(across).map(|at| format!("M{} 0v{length}", at * CELL));
        format!("<path d=\"{}\" {style}/>\n", rows.chain(columns).collect::<String>())
    };
    // A long caption is cut to its puzzle's width, and is whole in the tooltip.
    let room = length / 8;
    let cut = caption.chars().take(room).chain((caption.chars().count() > room).then_some('…'));
    let (whole, cut) = (escaped(caption.chars()), escaped(cut));
    let mut svg = format!("<title>{whole}</title>\n<text y=\"-9\" font-size=\"13\">{cut}</text>\n");
    svg += &lines(1, 1, "stroke=\"#999\"");
    let bold = "stroke=\"black\" stroke-width=\"2.5\" stroke-linecap=\"square\"";
    svg += &lines(shape.box_rows(), shape.box_columns(), bold);
    svg += "<g font-size=\"22\" text-anchor=\"middle\">\n";
    for (cell, symbol) in symbols(grid).enumerate() {
        let (x, y) = (cell % side * CELL + CELL / 2, cell / side * CELL + CELL / 2 + 8);
        svg.extend(symbol.map(|symbol| format!("<text x=\"{x}\" y=\"{y}\">{symbol}</text>\n")));
    }
    svg + "</g>\n"
}

fn escaped(text: impl Iterator<Item = char>) -> String {
    let is_barred = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text: String = text.map(|c| if is_barred(c) { ' ' } else { c }).collect();
    quick_xml::escape::escape(text).into_owned()
}

/// Adds a comma and `text` to a CSV `row`, so that a spreadsheet shows it and never runs it.
pub(crate) fn append_field(text: &str, row: &mut Vec<u8>) {
    let quote = if text.contains([',', ';', '\t', '"', '\r', '\n']) { "\"" } else { "" };
    row.extend(format!(",{quote}{}{quote}", inert(text).replace('"', "\"\"")).bytes());
}

/// A user's text as a cell that a spreadsheet will not run. A negative number is no formula.
pub(crate) fn inert(text: &str) -> std::borrow::Cow<'_, str> {
    let has_sign = text.trim_start().starts_with(['=', '+', '-', '@']);
    if has_sign && text.parse::<f64>().is_err() { format!("'{text}").into() } else { text.into() }
}
