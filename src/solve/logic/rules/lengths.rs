//! Lower bounds on the facts that it takes to get from each supposition to each claim.
//!
//! A proof by cases has the facts of all its cases. So a sum of rows shows, for every claim at once,
//! whether those cases could give a shorter proof than the best so far.

/// The supposition does not lead to the claim.
const NEVER: u8 = u8::MAX;
/// Stands for any greater length too.
const LONGEST: u8 = NEVER - 1;

/// A row comes in blocks of a fixed size, which the compiler can work on whole.
const BLOCK: usize = 64;
type Block = [u8; BLOCK];

/// A sum that is [`NEVER`] only if a term is.
fn add(first: u8, second: u8) -> u8 {
    first.saturating_add(second).min(LONGEST).max(first.max(second))
}

#[inline(always)]
fn zip(first: Block, second: Block, join: impl Fn(u8, u8) -> u8) -> Block {
    std::array::from_fn(|at| join(first[at], second[at]))
}

fn is_under(length: u8, limit: usize) -> bool {
    length != NEVER && usize::from(length) < limit
}

/// Rows with a length for each claim. It takes a byte for each, so it suits only small boards.
pub(super) struct Lengths {
    blocks: Vec<Block>,
    /// The blocks in a row.
    width: usize,
}

impl Lengths {
    /// As yet, no row leads to any claim.
    pub(super) fn new(rows: usize, claims: usize) -> Self {
        let width = claims.div_ceil(BLOCK);
        Self { blocks: vec![[NEVER; BLOCK]; rows * width], width }
    }

    pub(super) fn set(&mut self, row: usize, claim: usize, length: usize) {
        self.blocks.as_flattened_mut()[row * self.width * BLOCK + claim] =
            length.min(LONGEST.into()) as u8;
    }

    /// Whether `row` may lead to `claim` in under `limit` facts.
    pub(super) fn may_reach(&self, row: usize, claim: usize, limit: usize) -> bool {
        is_under(self.blocks.as_flattened()[row * self.width * BLOCK + claim], limit)
    }

    /// Whether all these rows may lead to one claim, with under `limit` facts between them.
    pub(super) fn may_agree(&self, rows: impl Rows, limit: usize) -> bool {
        let sums = (0..self.width).map(|block| self.join(rows.clone(), block, add));
        let least = sums.fold([NEVER; BLOCK], |least, sum| zip(least, sum, u8::min));
        is_under(least.into_iter().fold(NEVER, u8::min), limit)
    }

    /// Lowers `row` to the sum of `cases`, wherever that is less.
    pub(super) fn lower_to_sum(&mut self, row: usize, cases: impl Rows) {
        self.lower(row, |lengths, block| lengths.join(cases.clone(), block, add));
    }

    /// Lowers `row` to the least of `others` plus `more`, and says whether that changed it.
    pub(super) fn lower_past(&mut self, row: usize, others: impl Rows, more: u8) -> bool {
        self.lower(row, |lengths, block| {
            zip(lengths.join(others.clone(), block, u8::min), [more; BLOCK], add)
        })
    }

    #[inline(always)]
    fn lower(&mut self, row: usize, to: impl Fn(&Self, usize) -> Block) -> bool {
        let mut changes = [0; BLOCK];
        for block in 0..self.width {
            let (new, old) = (to(self, block), &mut self.blocks[row * self.width + block]);
            changes = zip(changes, zip(*old, new, u8::saturating_sub), u8::max);
            *old = zip(*old, new, u8::min);
        }
        changes.into_iter().fold(0, u8::max) != 0
    }

    #[inline(always)]
    fn join(&self, mut rows: impl Rows, block: usize, join: impl Fn(u8, u8) -> u8 + Copy) -> Block {
        let of = |row: usize| self.blocks[row * self.width + block];
        let mut all = rows.next().map_or([NEVER; BLOCK], of);
        for row in rows {
            all = zip(all, of(row), join);
        }
        all
    }
}

/// The numbers of some rows.
pub(super) trait Rows: Iterator<Item = usize> + Clone {}

impl<T: Iterator<Item = usize> + Clone> Rows for T {}
