//! Counting solutions: one by one, and on 9×9 in bulk once they prove to be many.

use std::ops::ControlFlow;

use super::dispatch::Kernel;
use super::kernel::{End, Query};
use super::nine::bulk;
use crate::cpu::Vectors;
use crate::solve::Meter;

/// Visiting this many solutions costs about as much as setting up a count in bulk.
const FEW: u64 = 30;
/// The least limit for which a count in bulk pays.
const BULK_LIMIT: u64 = 2000;
/// What visiting a solution costs, in the units of [`bulk::Watch`].
const VISIT_WORK: u64 = 200;
/// The work that a count in bulk may do before it must be ahead of visiting.
const GRACE_WORK: u64 = 20_000_000;

/// The solutions that a count found within its budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) found: u64,
    /// False if the budget ended before both the search and the limit did.
    pub(crate) decided: bool,
}

/// Counts up to `limit`. Each find lets the meter run for `renewal` more steps.
#[inline]
pub(super) fn tally(query: Query<'_>, limit: u64, meter: &mut Meter<'_>, renewal: u64) -> Tally {
    if limit >= BULK_LIMIT
        && query.ban.is_none()
        && let Some(cells) = query.puzzle.as_nine()
    {
        let first = one_by_one(query, FEW, meter, renewal);
        if first.found < FEW {
            return first;
        }
        let at_least = |tally: Tally| Tally { found: tally.found.max(FEW), ..tally };
        let rest = in_bulk(cells, limit, meter, renewal);
        return at_least(rest.unwrap_or_else(|| one_by_one(query, limit, meter, renewal)));
    }
    one_by_one(query, limit, meter, renewal)
}

#[inline]
fn one_by_one(query: Query<'_>, limit: u64, meter: &mut Meter<'_>, renewal: u64) -> Tally {
    let mut found = 0u64;
    let add = |more, meter: &mut Meter<'_>| {
        found = found.saturating_add(more).min(limit);
        meter.renew(renewal);
        if found < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    // A guide stands for a known solution, and without a budget no one counts the nodes.
    let is_easy = query.guide.is_some() && meter.is_unlimited();
    let kernel = if is_easy { Kernel::quickest } else { Kernel::of }(query.puzzle.shape());
    let decided = limit == 0 || kernel.count(query, meter, add) == End::Finished;
    Tally { found, decided }
}

/// `None` if it falls behind visiting, as it does where few clues leave few solutions.
fn in_bulk(cells: &[u8; 81], limit: u64, meter: &mut Meter<'_>, renewal: u64) -> Option<Tally> {
    let (mut total, mut is_behind) = (0, false);
    let is_whole = bulk::count(cells, Vectors::best(), &mut |found, work| {
        if std::mem::replace(&mut total, found) < found {
            meter.renew(renewal);
        }
        is_behind = found < limit && work.saturating_sub(GRACE_WORK) / VISIT_WORK > found;
        // Its steps are far longer than a search's, so the clock is read at each.
        found < limit && !is_behind && !meter.is_halted() && meter.step()
    });
    let decided = is_whole || total >= limit;
    (decided || !is_behind).then_some(Tally { found: total.min(limit), decided })
}
