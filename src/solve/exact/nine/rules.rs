//! Inference on 9×9 candidates, for all digits and bands at once and without a branch.
//!
//! A word holds where one digit can go in one band: bit `9 * row + column`. In octal, each figure
//! is a *triad*, the three cells that a row shares with a box.

use super::lanes::Lanes;

/// Every cell of a band.
pub(super) const BAND: u32 = 0o777_777_777;

/// The candidates: digits 1 and 2, 3 and 4, 5 and 6, 7 and 8, then 9 in both halves.
pub(super) type Candidates<L> = [L; 5];

/// What is left to do after [`propagate`].
pub(super) enum Status {
    Contradiction,
    Solved,
    Open,
}

/// Applies a rule to all five vectors. A closure would not inherit the caller's target features.
macro_rules! each {
    ($rule:ident($candidates:expr $(, $more:expr)?)) => {{
        let [a, b, c, d, e] = $candidates;
        [$rule(a $(, $more)?), $rule(b $(, $more)?), $rule(c $(, $more)?), $rule(d $(, $more)?), $rule(e $(, $more)?)]
    }};
}
pub(super) use each;

/// Applies singles and locked candidates until a round solves no new cell, or if `is_hasty` once.
#[inline(always)]
pub(super) fn propagate<L: Lanes>(candidates: &mut Candidates<L>, is_hasty: bool) -> Status {
    let all = L::splat(BAND);
    let (some, several) = coverage(candidates);
    let mut solved = some.without(several);
    loop {
        // Rule by rule, not digit by digit: five short chains side by side keep the processor full.
        *candidates = each!(place(*candidates, solved));
        *candidates = lock_rows(*candidates);
        *candidates = lock_columns(*candidates);
        let alone = each!(alone_in_row(*candidates));
        let (mut pinned, mut impossible) = (L::splat(0), L::splat(0));
        for (digit, alone) in candidates.iter().zip(alone) {
            pinned = pinned | alone;
            impossible = impossible | digit.zero_words();
        }
        pinned = pinned | pinned.swap_halves();
        for (digit, alone) in candidates.iter_mut().zip(alone) {
            *digit = digit.without(pinned) | alone;
        }

        let (some, several) = coverage(candidates);
        if !(impossible | all.without(some) | (pinned & several)).is_zero() {
            return Status::Contradiction;
        }
        if several.is_zero() {
            return if is_solution(candidates) { Status::Solved } else { Status::Contradiction };
        }
        let now_solved = all.without(several);
        if now_solved.without(solved).is_zero() {
            // Unless two solved cells of one row hold the same digit.
            return if solved.without(pinned).is_zero() {
                Status::Open
            } else {
                Status::Contradiction
            };
        }
        if is_hasty {
            return Status::Open;
        }
        solved = now_solved;
    }
}

/// With one candidate in every cell: whether each digit is in every row, box and column.
#[inline(always)]
fn is_solution<L: Lanes>(candidates: &Candidates<L>) -> bool {
    let (mut rows, mut boxes, mut columns) = (L::splat(BAND), L::splat(BAND), L::splat(BAND));
    for &digit in candidates {
        let in_band = digit | digit.shr::<9>() | digit.shr::<18>();
        let in_two_bands = in_band | in_band.next_band();
        let low = L::splat(0o377_377_377);
        rows = rows & ((digit & low).plus(low) | digit);
        boxes = boxes & (in_band | in_band.shr::<1>() | in_band.shr::<2>());
        columns = columns & (in_band | in_two_bands.next_band());
    }
    let lacking = L::splat(0o400_400_400).without(rows) | L::splat(0o111).without(boxes);
    (lacking | L::splat(0o777).without(columns)).is_zero()
}

/// The cells with at least one candidate and with at least two, in both halves.
#[inline(always)]
pub(super) fn coverage<L: Lanes>(&[a, b, c, d, nine]: &Candidates<L>) -> (L, L) {
    let (one, two) = (a | b | c | d, (a & b) | (c & d) | ((a | b) & (c | d)));
    let (other_one, other_two) = (one.swap_halves(), two.swap_halves());
    let both = one | other_one;
    (both | nine, two | other_two | (one & other_one) | (both & nine))
}

/// The cells with at least two candidates and with at least three, in both halves.
#[inline(always)]
pub(super) fn open_cells<L: Lanes>(&[a, b, c, d, nine]: &Candidates<L>) -> [L; 2] {
    let (ab, cd) = (a | b, c | d);
    let (one, two, three) = (ab | cd, (a & b) | (c & d) | (ab & cd), (a & b & cd) | (c & d & ab));
    let (other_one, other_two) = (one.swap_halves(), two.swap_halves());
    let three = three | three.swap_halves() | (one & other_two) | (two & other_one);
    let two = two | other_two | (one & other_one);
    [two | ((one | other_one) & nine), three | (two & nine)]
}

/// The cells with at least four candidates.
#[inline(always)]
pub(super) fn crowded_cells<L: Lanes>(&[a, b, c, d, nine]: &Candidates<L>) -> L {
    // at_least[n] has the cells seen more than n times.
    let mut at_least = [nine, L::splat(0), L::splat(0), L::splat(0)];
    for pair in [a, b, c, d] {
        for digit in [pair, pair.swap_halves()] {
            let [one, two, three, four] = at_least;
            at_least =
                [one | digit, two | (one & digit), three | (two & digit), four | (three & digit)];
        }
    }
    at_least[3]
}

/// Clears the rest of each row where the digit is in a `solved` cell.
#[inline(always)]
fn place<L: Lanes>(digit: L, solved: L) -> L {
    let placed = digit & solved;
    digit.without(whole_rows(placed)) | placed
}

/// The digit's hidden singles in rows. After locking, those of boxes and columns soon follow.
#[inline(always)]
fn alone_in_row<L: Lanes>(digit: L) -> L {
    // An empty row borrows from the next, but then the state is a contradiction anyway.
    digit.without(whole_rows(digit & digit.minus(L::splat(0o001_001_001))))
}

/// Every cell of the rows that `cells` touches.
#[inline(always)]
pub(super) fn whole_rows<L: Lanes>(cells: L) -> L {
    let low = L::splat(0o377_377_377);
    let touched = ((cells & low).plus(low) | cells) & L::splat(0o400_400_400);
    touched.shl::<1>().minus(touched.shr::<8>())
}

/// Locked candidates in a band. A digit takes one triad in each row and each box, so a triad
/// stays only if the other two rows can be matched with the other two boxes.
///
/// Whether a triad has the digit is one bit of its three, so three vectors share the matching.
#[inline(always)]
fn lock_rows<L: Lanes>([a, b, c, d, e]: Candidates<L>) -> Candidates<L> {
    let [first, second, third] =
        [L::splat(0o111_111_111), L::splat(0o222_222_222), L::splat(0o444_444_444)];
    let three = match_triads(
        (from_above::<L, 1, 2>(a) & first)
            | (from_around::<L, 1>(b) & second)
            | (from_below::<L, 1, 2>(c) & third),
    );
    let two = match_triads((from_above::<L, 1, 2>(d) & first) | (from_around::<L, 1>(e) & second));
    let [ka, kb, kc, kd, ke] =
        [three & first, three & second, three & third, two & first, two & second];
    [
        a & ka.shl::<3>().minus(ka),
        b & kb.shl::<2>().minus(kb.shr::<1>()),
        c & kc.shl::<1>().minus(kc.shr::<2>()),
        d & kd.shl::<3>().minus(kd),
        e & ke.shl::<2>().minus(ke.shr::<1>()),
    ]
}

#[inline(always)]
fn match_triads<L: Lanes>(triads: L) -> L {
    let beside = next_box(triads);
    next_box(next_row((triads & next_row(beside)) | (next_row(triads) & beside)))
}

/// Locked candidates in the stacks: the same rule, between a stack's bands and its columns.
///
/// Which columns have the digit takes one row of a word, so here too three vectors share.
#[inline(always)]
fn lock_columns<L: Lanes>([a, b, c, d, e]: Candidates<L>) -> Candidates<L> {
    let [first, second, third] = [L::splat(0o777), L::splat(0o777_000), L::splat(0o777_000_000)];
    let three = match_columns(
        (from_above::<L, 9, 18>(a) & first)
            | (from_around::<L, 9>(b) & second)
            | (from_below::<L, 9, 18>(c) & third),
    );
    let two =
        match_columns((from_above::<L, 9, 18>(d) & first) | (from_around::<L, 9>(e) & second));
    [
        a & from_below::<L, 9, 18>(three & first),
        b & from_around::<L, 9>(three & second),
        c & from_above::<L, 9, 18>(three & third),
        d & from_below::<L, 9, 18>(two & first),
        e & from_around::<L, 9>(two & second),
    ]
}

#[inline(always)]
fn match_columns<L: Lanes>(columns: L) -> L {
    let beside = next_column(columns);
    next_column(((columns & beside.next_band()) | (columns.next_band() & beside)).next_band())
}

/// Each bit, or either of those `NEAR` and `FAR` places above it.
#[inline(always)]
fn from_above<L: Lanes, const NEAR: i32, const FAR: i32>(bits: L) -> L {
    bits | bits.shr::<NEAR>() | bits.shr::<FAR>()
}

/// Each bit, or either of those `NEAR` places from it.
#[inline(always)]
fn from_around<L: Lanes, const NEAR: i32>(bits: L) -> L {
    bits | bits.shr::<NEAR>() | bits.shl::<NEAR>()
}

/// Each bit, or either of those `NEAR` and `FAR` places below it.
#[inline(always)]
fn from_below<L: Lanes, const NEAR: i32, const FAR: i32>(bits: L) -> L {
    bits | bits.shl::<NEAR>() | bits.shl::<FAR>()
}

/// Rotates a band's rows. Bits above the band are left dirty.
#[inline(always)]
fn next_row<L: Lanes>(cells: L) -> L {
    cells.shr::<9>() | cells.shl::<18>()
}

/// Rotates the boxes of each row, and clears everything above the band.
#[inline(always)]
fn next_box<L: Lanes>(cells: L) -> L {
    (cells.shr::<3>() & L::splat(0o077_077_077)) | (cells.shl::<6>() & L::splat(0o700_700_700))
}

/// Rotates the columns of each box.
#[inline(always)]
fn next_column<L: Lanes>(cells: L) -> L {
    (cells.shr::<1>() & L::splat(0o333_333_333)) | (cells.shl::<2>() & L::splat(0o444_444_444))
}
