//! A shortcut through the first two rows of a full, lawful grid.
//!
//! Its first row reads `1 2 3 ...` under every order of columns, so the plain search tries them
//! all. But a digit of the second row then reads as the place of the column that has it on top.
//! If that column has no place yet, the first one open to it is strictly best: no choice is left.

use super::least::{Partial, SIDE, Search, swap_runs};

/// Searches from each of `starts`, which have nothing chosen.
pub(super) fn search(search: &mut Search, starts: &[Partial]) {
    let side = search.shape.side();
    for column in 0..side {
        search.admits(column, column as u8 + 1);
    }
    for &start in starts {
        search.each_row(start, 0, |search, first| {
            let mut column_of = [0; SIDE + 1];
            for (&digit, column) in search.line(&first, 0).digits[..side].iter().zip(0..) {
                column_of[usize::from(digit)] = column;
            }
            search.each_row(first, 1, |search, second| {
                let on_top = search.line(&second, 1).digits.map(|d| column_of[usize::from(d)]);
                read_second_row(search, second, &on_top, 0);
            });
        });
    }
}

/// `on_top` gives, by column, the column whose first row holds this one's second-row digit.
/// Here the pinned columns are those with a place. They lead their stack, and their stacks the board.
fn read_second_row(search: &mut Search, mut partial: Partial, on_top: &[u8; SIDE], at: usize) {
    let (side, width) = (search.shape.side(), search.shape.box_columns());
    if at == side {
        let top = search.line(&partial, 0).digits;
        for column in partial.columns.into_iter().take(side) {
            partial.label(top[usize::from(column)]);
        }
        return search.next_row(partial, 2);
    }
    let start = usize::from(search.stack_start[at]);
    let end = match partial.pinned >> partial.columns[at] & 1 {
        1 => at + 1,
        _ if at == start => side,
        _ => start + width,
    };
    for &column in &partial.columns[at..end] {
        let mut next = partial;
        pin(search, &mut next, column);
        let place = pin(search, &mut next, on_top[usize::from(column)]);
        if search.admits(side + at, place as u8 + 1) {
            read_second_row(search, next, on_top, at + 1);
        }
    }
}

/// The place of `column`, which takes the first open to it if it has none.
fn pin(search: &Search, partial: &mut Partial, column: u8) -> usize {
    let (width, pinned) = (search.shape.box_columns(), partial.pinned);
    let mut at = partial.columns.iter().take_while(|&&other| other != column).count();
    if pinned >> column & 1 == 1 {
        return at;
    }
    let is_open = |columns: &[u8; SIDE], at: usize| pinned >> columns[at] & 1 == 0;
    let mut start = usize::from(search.stack_start[at]);
    if is_open(&partial.columns, start)
        && let Some(first) = (0..start).step_by(width).find(|&at| is_open(&partial.columns, at))
    {
        swap_runs(&mut partial.columns, first, start, width);
        (at, start) = (at - start + first, first);
    }
    let place = (start..at).find(|&at| is_open(&partial.columns, at)).unwrap_or(at);
    partial.columns.swap(place, at);
    partial.pinned |= 1 << column;
    place
}
