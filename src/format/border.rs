//! The lines and gaps drawn in a grid, and whether they agree with its boxes.

use super::cell::{Cell, Symbol, before};
use crate::Shape;

/// The blanks that people also draw lines with.
const STROKES: [u8; 3] = *b"-_*";

/// Whether `text` could be a horizontal rule.
pub(super) fn is_drawn(text: &[u8]) -> bool {
    before(text, b"#").iter().all(|byte| STROKES.contains(byte) || b"+=| \t".contains(byte))
        || is_cornered(text)
}

/// Whether `text` is a rule with other signs at its joints, as in `.---.---.` or `|:--|:--|`.
fn is_cornered(text: &[u8]) -> bool {
    let mut strokes = text.trim_ascii().split(|byte| b".:'+| ".contains(byte));
    text.contains(&b'-')
        && strokes.all(|run| run.len() != 1 && run.iter().all(|&byte| byte == b'-'))
}

/// Tells a horizontal rule from blank cells, by the blanks that a file uses elsewhere.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    is_blank: [bool; STROKES.len()],
}

impl Rules {
    /// For a file with nothing but strokes, which must then be cells.
    pub(super) const NONE: Self = Self { is_blank: [true; STROKES.len()] };

    /// Takes in the cells of a line that is certainly no rule.
    pub(super) fn learn(&mut self, cells: &[Cell]) {
        for (is_blank, stroke) in self.is_blank.iter_mut().zip(STROKES) {
            *is_blank |= cells.iter().any(|cell| cell.symbol == Symbol::Blank(stroke));
        }
    }

    /// Whether `text` is a rule, in a file whose other lines hold `width` cells.
    pub(super) fn is_rule(self, text: &[u8], width: usize) -> bool {
        let text = before(text, b"#");
        let is_blank =
            |byte: &u8| STROKES.iter().zip(self.is_blank).any(|pair| pair == (byte, true));
        let runs = || text.split(|byte| b"| \t".contains(byte)).filter(|run| !run.is_empty());
        let fits = || runs().flatten().count() == width || runs().count() == width;
        is_drawn(text) && !(runs().flatten().all(is_blank) && fits())
    }
}

/// The places where something parts the cells of a row, or the rows of a grid.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cuts(u64);

#[derive(Clone, Copy)]
pub(super) enum Axis {
    Rows,
    Columns,
}

impl Cuts {
    /// Records a cut after this many rows or cells. One before the first means nothing.
    pub(super) fn add(&mut self, after: usize) {
        if (1..u64::BITS as usize).contains(&after) {
            self.0 |= 1 << after;
        }
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether a cut comes before the last of this many rows.
    pub(super) fn is_within(self, rows: usize) -> bool {
        (self.0.trailing_zeros() as usize) < rows
    }

    /// The length of the parts, if the cuts divide `side` evenly.
    fn step(self, side: usize) -> Option<usize> {
        let step = (self.0.trailing_zeros() as usize).min(side);
        let mut even = Self::default();
        (step..side).step_by(step).for_each(|after| even.add(after));
        (side.is_multiple_of(step) && even == self).then_some(step)
    }

    /// Refuses borders that mark anything but the boxes of `shape`, or every cell.
    pub(super) fn check_borders(self, axis: Axis, shape: Shape) -> Result<(), String> {
        if self.step(shape.side()).is_none() {
            return Err(format!(
                "the borders are uneven, so they do not mark the {} boxes of a {shape} grid",
                shape.box_label()
            ));
        }
        self.check_gaps(axis, shape)
    }

    /// Refuses gaps that mark other boxes than those of `shape`. Uneven gaps mark nothing.
    pub(super) fn check_gaps(self, axis: Axis, shape: Shape) -> Result<(), String> {
        let side = shape.side();
        let drawn = self.step(side).and_then(|step| match axis {
            Axis::Rows => Shape::new(step, side / step).ok(),
            Axis::Columns => Shape::new(side / step, step).ok(),
        });
        match drawn.filter(|&drawn| drawn != shape).map(Shape::box_label) {
            Some(drawn) => Err(format!(
                "the grid is drawn with {drawn} boxes, not {}; give --box {drawn}",
                shape.box_label()
            )),
            None => Ok(()),
        }
    }
}
