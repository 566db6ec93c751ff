//! XY-wings and XYZ-wings: a pivot that sees two pincers, `xz` and `yz`.

use super::{Continue, Flow, Mark, Marks, Reason, Search, bit, has_two, lowest, set_bits};

pub(super) fn xy(marks: &Marks, search: &mut Search) -> Flow {
    let mut pivots = marks.layout.cells().filter(|&cell| has_two(marks.digits(cell)));
    pivots.try_for_each(|pivot| around(marks, pivot, marks.digits(pivot), search))
}

pub(super) fn xyz(marks: &Marks, search: &mut Search) -> Flow {
    for pivot in marks.layout.cells() {
        let digits = marks.digits(pivot);
        if has_two(digits & digits.wrapping_sub(1)) {
            set_bits(digits).try_for_each(|z| around(marks, pivot, digits & !bit(z), search))?;
        }
    }
    Continue(())
}

/// The wings whose pivot has the digits `xy`, and perhaps `z` as a third.
fn around(marks: &Marks, pivot: usize, xy: u64, search: &mut Search) -> Flow {
    let (x, y, third) = (lowest(xy), lowest(xy & (xy - 1)), marks.digits(pivot) & !xy);
    search.look(marks.layout.side)?;
    for first in marks.rivals(Mark { cell: pivot, digit: x }) {
        let z = marks.digits(first.cell) & !bit(x);
        if !has_two(z | bit(x)) || z == bit(y) || third != 0 && z != third {
            continue;
        }
        search.look(marks.layout.side)?;
        for second in marks.rivals(Mark { cell: pivot, digit: y }) {
            if marks.digits(second.cell) == z | bit(y) {
                let (cells, digit) = ([first.cell, second.cell, pivot], lowest(z));
                let victims = marks.seeing(&cells[..if third == 0 { 2 } else { 3 }], digit);
                let pincers = [first, second];
                search.eliminate(marks, victims, 0, || Reason::Wing { pivot, pincers, digit })?;
            }
        }
    }
    Continue(())
}
