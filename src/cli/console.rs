//! Data to standard output; progress and notes to standard error; and Ctrl-C.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::format::Reader;
use crate::job::Progress;
use crate::{Error, Result};

/// How often a log, which cannot show a bar, gets a line.
const LOG_EVERY: Duration = Duration::from_secs(15);

/// A signal this soon after the first is its echo: `timeout` signals a process and then its group.
const ECHO: Duration = Duration::from_secs(1);

/// Whether the work under way will wind up by itself when asked.
static LISTENING: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Why a command ended early.
pub(super) enum Halt {
    Error(Error),
    /// Standard output was closed, as by `| head`.
    ReaderLeft,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// For a signal handler: asks the running command to stop.
///
/// Returns true if it will save its work and return. If false, the caller should end the process.
pub(super) fn interrupt() -> bool {
    static FIRST: Mutex<Option<Instant>> = Mutex::new(None);
    let mut first = FIRST.lock().unwrap_or_else(PoisonError::into_inner);
    if !INTERRUPTED.swap(true, Relaxed) {
        *first = Some(Instant::now());
    }
    LISTENING.load(Relaxed) && first.is_some_and(|first| first.elapsed() < ECHO)
}

/// Writes a line to standard error.
pub(super) fn say(line: &str) {
    // A closed standard error must not end the work.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Shows notes, and no progress.
pub(super) struct Notes;

impl Progress for Notes {
    fn note(&self, message: &str) {
        say(&format!("note: {message}"));
    }
}

/// Writes a reader's notes to standard error.
pub(super) fn say_notes(reader: &Reader) {
    reader.notes().iter().for_each(|note| Notes.note(note));
}

/// Writes data to standard output.
pub(super) fn print(data: impl AsRef<[u8]>) -> Result<(), Halt> {
    let mut out = io::stdout().lock();
    out.write_all(data.as_ref()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Halt::ReaderLeft,
        _ => Error::failure(format!("cannot write to standard output: {error}")).into(),
    })
}

/// At the mean pace so far. The recent pace swings wildly where some units cost far more than others.
fn time_left(elapsed: Duration, [from, done, total]: [u64; 3]) -> String {
    let ratio = total.saturating_sub(done) as f64 / done.saturating_sub(from) as f64;
    let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * ratio);
    left.map_or_else(|_| "?".to_owned(), |left| FormattedDuration(left).to_string())
}

/// A progress bar in a terminal, and an occasional line in a log.
pub(super) struct Bar {
    bar: ProgressBar,
    unit: &'static str,
    /// The spec file that resumes the work, once there is one.
    spec: Mutex<Option<PathBuf>>,
    /// What to say of that file.
    announce: Option<fn(&Path) -> String>,
    /// The units that an earlier run had done.
    resumed: Arc<AtomicU64>,
    /// When the last line was logged; `None` in a terminal.
    logged: Option<Mutex<Instant>>,
}

impl Bar {
    fn new(unit: &'static str, drawn: bool) -> Self {
        let target =
            if drawn { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let template = format!(
            "{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{elapsed}} gone, {{left}} left"
        );
        let resumed = Arc::new(AtomicU64::new(0));
        let from = resumed.clone();
        let left = move |state: &ProgressState, text: &mut dyn fmt::Write| {
            let span = [from.load(Relaxed), state.pos(), state.len().unwrap_or(0)];
            // A failed write only leaves the bar short.
            let _ = text.write_str(&time_left(state.elapsed(), span));
        };
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .with_key("left", left);
        let logged = (!io::stderr().is_terminal()).then(|| Mutex::new(Instant::now()));
        Self {
            bar: ProgressBar::with_draw_target(None, target).with_style(style),
            unit,
            spec: Mutex::default(),
            announce: None,
            logged,
            resumed,
        }
    }

    /// For a job that [`interrupt`] can stop from its start on.
    pub(super) fn for_job(unit: &'static str) -> Self {
        INTERRUPTED.store(false, Relaxed);
        Self::new(unit, true)
    }

    /// Has it note what `announce` makes of the spec file, as soon as there is one.
    pub(super) fn announcing(mut self, announce: fn(&Path) -> String) -> Self {
        self.announce = Some(announce);
        self
    }

    /// The spec file of the folder where the latest job has saved its work.
    pub(super) fn spec(&self) -> Option<PathBuf> {
        self.spec.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// For a command that prints as it goes. On a terminal its output is progress enough.
    pub(super) fn for_output(total: u64) -> Self {
        Self::for_stream(Some(total))
    }

    /// [`Self::for_output`], where the end may not be in sight.
    pub(super) fn for_stream(total: Option<u64>) -> Self {
        let bar = Self::new("puzzles", !io::stdout().is_terminal());
        match (total, ProgressStyle::with_template("{human_pos} puzzles, {elapsed} gone")) {
            (Some(total), _) => bar.bar.set_length(total),
            (None, style) => style.into_iter().for_each(|style| bar.bar.set_style(style)),
        }
        bar
    }
}

impl Progress for Bar {
    fn saving(&self, spec: &Path) {
        *self.spec.lock().unwrap_or_else(PoisonError::into_inner) = Some(spec.to_owned());
        self.announce.inspect(|announce| self.note(&announce(spec)));
    }

    fn start(&self, done: u64, total: u64) {
        LISTENING.store(true, Relaxed);
        if done > 0 {
            self.note(&format!("resuming, with {done} of {total} {} done", self.unit));
        }
        self.bar.reset();
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.resumed.store(done, Relaxed);
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn advance(&self, units: u64) {
        self.bar.inc(units);
        let Some(logged) = &self.logged else { return };
        let mut logged = logged.lock().unwrap_or_else(PoisonError::into_inner);
        if logged.elapsed() >= LOG_EVERY {
            *logged = Instant::now();
            let (done, unit, from) = (self.bar.position(), self.unit, self.resumed.load(Relaxed));
            say(&match self.bar.length() {
                Some(total) => format!(
                    "{done}/{total} {unit}, {} left",
                    time_left(self.bar.elapsed(), [from, done, total])
                ),
                None => format!("{done} {unit}"),
            });
        }
    }

    fn finish(&self) {
        self.bar.finish_and_clear();
    }

    fn note(&self, message: &str) {
        self.bar.suspend(|| Notes.note(message));
    }

    fn should_stop(&self) -> bool {
        INTERRUPTED.load(Relaxed)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        LISTENING.store(false, Relaxed);
        self.finish();
    }
}
