//! Working on items in parallel, and printing their results in order as they come.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::console::{self, Bar, lock};
use crate::format::write::append_field;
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
    /// What `write!` calls. Writing to memory cannot fail.
    pub(super) fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        self.data.write_fmt(text).expect("memory takes any text");
    }

    /// Ends a CSV row with fields that may need quotes, such as the user's own.
    pub(super) fn end_row<'a>(&mut self, fields: impl IntoIterator<Item = &'a String>) {
        fields.into_iter().for_each(|field| append_field(field, &mut self.data));
        self.data.push(b'\n');
    }

    fn bytes(&self) -> usize {
        let notes = self.notes.iter().map(|note| size_of::<String>() + note.len());
        2 * size_of::<Self>() + self.data.capacity() + notes.sum::<usize>()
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
    fn deliver(&mut self, slice: usize, output: Output, bar: &Bar) -> Result<()> {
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

/// Calls `work` on each item and prints what it adds to the output, in order and in bounded memory.
pub(super) fn print_in_order<T>(
    items: impl Iterator<Item = Result<T>> + Send,
    bar: &Bar,
    work: impl Fn(T, &mut Output, Stop<'_>) -> Result<()> + Sync,
) -> Result<()> {
    // What ends the items early is reported once all before it are printed.
    let mut unread = None;
    let items = items.map_while(|item| item.map_err(|error| unread = Some(error)).ok());
    // The items that no thread has taken, and the number of the next slice of them.
    let supply = Mutex::new((items.fuse(), 0));
    let (queue, room, failure) = (Mutex::new(Queue::default()), Condvar::new(), OnceLock::new());
    let stop = || failure.get().is_some();
    let worker = || -> Result<()> {
        let (mut size, mut slice) = (1, Vec::new());
        while !stop() {
            let number = {
                let (items, next) = &mut *lock(&supply);
                slice.extend(items.take(size));
                std::mem::replace(next, *next + 1)
            };
            if slice.is_empty() {
                break;
            }
            let (began, mut output) = (Instant::now(), Output::default());
            slice.drain(..).try_for_each(|item| work(item, &mut output, &stop))?;
            let is_quick = began.elapsed() < SLICE;
            size = if is_quick { (size * 2).min(MAX_SLICE_ITEMS) } else { size.div_ceil(2) };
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
        let panic = ended.map(|ended| ended.map_err(|error| failure.set(error))).err();
        if panic.is_some() {
            failure.get_or_init(Error::interrupted);
        }
        // Threads that wait for this one's results must learn that none will come.
        drop(lock(&queue));
        room.notify_all();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    });
    failure.into_inner().or(unread).map_or(Ok(()), Err)
}
