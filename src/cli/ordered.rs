//! Working on items in parallel, and printing their results in order as they come.

mod feed;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

pub(super) use self::feed::{Entry, Feed};
use super::Halt;
use super::console::{self, Bar};
use crate::job::Progress;
use crate::solve::Stop;
use crate::{Error, Result};

/// A thread takes about this much work at a time, whether items cost microseconds or minutes.
const SLICE: Duration = Duration::from_millis(1);
const MAX_SLICE_ITEMS: usize = 1024;

/// While this many bytes of results wait behind a slow item, no thread takes more work.
const MAX_WAITING: usize = 16 << 20;

/// What a run of items has to say.
#[derive(Default)]
pub(super) struct Output {
    pub(super) data: Vec<u8>,
    pub(super) notes: Vec<String>,
    /// For the progress bar.
    pub(super) puzzles: u64,
}

impl Output {
    fn bytes(&self) -> usize {
        let notes = self.notes.iter().map(|note| size_of::<String>() + note.len());
        2 * size_of::<Self>() + self.data.capacity() + notes.sum::<usize>()
    }
}

/// The items that no thread has taken.
struct Supply<I> {
    items: I,
    slices: usize,
    /// What ended the items early. It is reported once all before it are printed.
    error: Option<Error>,
}

impl<T, I: Iterator<Item = Result<T>>> Supply<I> {
    /// Moves up to `size` items into `slice`, and gives its number.
    fn take(&mut self, size: usize, slice: &mut Vec<T>) -> usize {
        while slice.len() < size && self.error.is_none() {
            match self.items.next() {
                Some(Ok(item)) => slice.push(item),
                Some(Err(error)) => self.error = Some(error),
                None => break,
            }
        }
        self.slices += 1;
        self.slices - 1
    }
}

/// Results that wait for those before them.
#[derive(Default)]
struct Queue {
    printed: usize,
    /// By the number of their slice.
    waiting: BTreeMap<usize, Output>,
    bytes: usize,
}

impl Queue {
    fn deliver(&mut self, slice: usize, output: Output, bar: &Bar) -> Result<(), Halt> {
        bar.advance(output.puzzles);
        self.bytes += output.bytes();
        self.waiting.insert(slice, output);
        while let Some(output) = self.waiting.remove(&self.printed) {
            self.bytes -= output.bytes();
            output.notes.iter().for_each(|note| bar.note(note));
            console::print(output.data)?;
            self.printed += 1;
        }
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `work` on each of `0..items` and prints what it adds to the output, in order.
pub(super) fn print_in_order(
    items: usize,
    bar: &Bar,
    work: impl Fn(usize, &mut Output, Stop<'_>) -> Result<()> + Sync,
) -> Result<(), Halt> {
    print_stream((0..items).map(Ok), bar, work)
}

/// [`print_stream`] for the puzzles of a file. Gives their number.
pub(super) fn print_each(
    feed: &mut Feed,
    work: impl Fn(Entry, &mut Output, Stop<'_>) -> Result<()> + Sync,
) -> Result<usize, Halt> {
    let (bar, mut count) = (Bar::for_stream(feed.total()), 0);
    let printed =
        print_stream(feed.by_ref().inspect(|_| count += 1), &bar, |entry, output, stop| {
            output.puzzles += 1;
            work(entry, output, stop)
        });
    feed.tell(&bar);
    printed.map(|()| count)
}

/// Calls `work` on each item and prints what it adds to the output, in order and in bounded memory.
pub(super) fn print_stream<T>(
    items: impl Iterator<Item = Result<T>> + Send,
    bar: &Bar,
    work: impl Fn(T, &mut Output, Stop<'_>) -> Result<()> + Sync,
) -> Result<(), Halt> {
    let supply = Mutex::new(Supply { items: items.fuse(), slices: 0, error: None });
    let (queue, room, halt) = (Mutex::new(Queue::default()), Condvar::new(), OnceLock::new());
    let stop = || halt.get().is_some();
    let worker = || -> Result<(), Halt> {
        let (mut size, mut slice) = (1, Vec::new());
        while !stop() {
            let number = lock(&supply).take(size, &mut slice);
            if slice.is_empty() {
                break;
            }
            let (began, mut output) = (Instant::now(), Output::default());
            slice.drain(..).try_for_each(|item| work(item, &mut output, &stop))?;
            size = if began.elapsed() < SLICE {
                (size * 2).min(MAX_SLICE_ITEMS)
            } else {
                size.div_ceil(2)
            };
            let mut queue = lock(&queue);
            let was_full = queue.bytes > MAX_WAITING;
            queue.deliver(number, output, bar)?;
            if was_full {
                room.notify_all();
            }
            drop(room.wait_while(queue, |queue| queue.bytes > MAX_WAITING && !stop()));
        }
        Ok(())
    };
    rayon::broadcast(|_| {
        let ended = catch_unwind(AssertUnwindSafe(worker));
        // Only the first error is kept: later ones are its echo.
        let panic = ended.map(|ended| ended.map_err(|error| halt.set(error))).err();
        if panic.is_some() {
            halt.get_or_init(|| Error::interrupted().into());
        }
        // Threads that wait for this one's results must learn that none will come.
        drop(lock(&queue));
        room.notify_all();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    });
    let unread = lock(&supply).error.take().map(Halt::from);
    halt.into_inner().or(unread).map_or(Ok(()), Err)
}
