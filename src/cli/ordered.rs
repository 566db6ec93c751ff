//! Working on items in parallel, and printing their results in order as they come.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::Halt;
use super::console::{self, Bar};
use crate::Result;
use crate::solve::Stop;
use crate::study::Progress;

/// A thread takes about this much work at a time, whether items cost microseconds or minutes.
const SLICE: Duration = Duration::from_millis(1);
const MAX_SLICE_ITEMS: usize = 512;

/// What a run of items has to say.
#[derive(Default)]
pub(super) struct Output {
    pub(super) data: Vec<u8>,
    pub(super) notes: Vec<String>,
    /// For the progress bar.
    pub(super) puzzles: u64,
}

/// Results that wait for those before them.
#[derive(Default)]
struct Queue {
    printed: usize,
    /// By first item: the item after the last, and the output.
    waiting: BTreeMap<usize, (usize, Output)>,
}

impl Queue {
    fn deliver(&mut self, items: Range<usize>, output: Output, bar: &Bar) -> Result<(), Halt> {
        bar.advance(output.puzzles);
        self.waiting.insert(items.start, (items.end, output));
        while let Some((end, output)) = self.waiting.remove(&self.printed) {
            output.notes.iter().for_each(|note| bar.note(note));
            console::print(output.data)?;
            self.printed = end;
        }
        Ok(())
    }
}

/// Calls `work` on each of `0..items` and prints what it adds to the output, in order.
pub(super) fn print_in_order(
    items: usize,
    bar: &Bar,
    work: impl Fn(usize, &mut Output, Stop<'_>) -> Result<()> + Sync,
) -> Result<(), Halt> {
    let (next, queue, halt) = (AtomicUsize::new(0), Mutex::new(Queue::default()), OnceLock::new());
    let stop = || halt.get().is_some();
    let worker = || -> Result<(), Halt> {
        let mut size = 1;
        while !stop() {
            let start = next.fetch_add(size, Relaxed);
            if start >= items {
                break;
            }
            let (slice, began, mut output) =
                (start..items.min(start + size), Instant::now(), Output::default());
            slice.clone().try_for_each(|item| work(item, &mut output, &stop))?;
            size = if began.elapsed() < SLICE {
                (size * 2).min(MAX_SLICE_ITEMS)
            } else {
                size.div_ceil(2)
            };
            queue.lock().unwrap_or_else(PoisonError::into_inner).deliver(slice, output, bar)?;
        }
        Ok(())
    };
    // Only the first error is kept: later ones are its echo.
    rayon::broadcast(|_| worker().map_err(|error| halt.set(error)).is_ok());
    halt.into_inner().map_or(Ok(()), Err)
}
