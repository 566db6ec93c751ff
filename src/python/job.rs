//! Long work for Python: on threads of its own, while the calling thread serves the interpreter.
//!
//! The calling thread holds the GIL only to look for Ctrl-C, show progress, and run the Python code
//! that the work asks for. So that code can be interrupted and debugged like any other.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use super::keywords::Keywords;
use crate::job::{Progress, THREADS, thread_pool};
use crate::{Error, ErrorKind, Result};

const TICK: Duration = Duration::from_millis(100);

type Callback = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The thread that Python called from, as the work sees it.
pub(super) struct Caller {
    /// `None` says that the work has ended.
    callbacks: Sender<Option<Callback>>,
    display: Arc<Py<PyAny>>,
    done: AtomicU64,
    is_stopped: AtomicBool,
    /// The folder that the work is being saved in, if any.
    folder: OnceLock<PathBuf>,
}

impl Caller {
    /// Runs `callback` on the calling thread. An exception there stops the work, and is raised in place
    /// of its result.
    pub(super) fn call<T: Send + 'static>(
        &self,
        callback: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        // A send fails only if nobody is left to care.
        let callback: Callback =
            Box::new(move |py| callback(py).map(|value| drop(reply.send(value))));
        let _ = self.callbacks.send(Some(callback));
        answer.recv().map_err(|_| {
            self.is_stopped.store(true, Relaxed);
            Error::interrupted()
        })
    }
}

impl Progress for Caller {
    fn saving(&self, spec: &Path) {
        self.folder.get_or_init(|| spec.parent().unwrap_or(spec).to_owned());
    }

    fn start(&self, done: u64, total: u64) {
        self.done.store(done, Relaxed);
        let display = self.display.clone();
        // Its error has stopped the work already.
        let _ = self.call(move |py| display.call_method1(py, "start", (done, total)).map(drop));
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    fn note(&self, message: &str) {
        let (display, message) = (self.display.clone(), message.to_owned());
        // As above.
        let _ = self.call(move |py| display.call_method1(py, "note", (message,)).map(drop));
    }

    fn should_stop(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}

/// Tells the calling thread that the work has ended, even by a panic.
struct EndSignal(Sender<Option<Callback>>);

impl Drop for EndSignal {
    fn drop(&mut self) {
        // The calling thread listens until it hears this.
        let _ = self.0.send(None);
    }
}

/// The threads for one call, and the Python object that shows its progress.
#[pyclass(frozen, module = "montedoku._core")]
pub(super) struct Job {
    threads: Option<u64>,
    display: Arc<Py<PyAny>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(keywords: Keywords<'_>, display: Py<PyAny>) -> PyResult<Self> {
        crate::cpu::allowed()?;
        Ok(Self { threads: keywords.count("threads", THREADS)?, display: Arc::new(display) })
    }
}

impl Job {
    pub(super) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Arc<Caller>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (pool, (callbacks, inbox)) = (thread_pool(self.threads)?, mpsc::channel());
        let (end_signal, inbox) = (EndSignal(callbacks.clone()), Mutex::new(inbox));
        let (display, done, is_stopped) = (self.display.clone(), 0.into(), false.into());
        let caller =
            &Arc::new(Caller { callbacks, display, done, is_stopped, folder: OnceLock::new() });
        let (mut raised, mut shown, mut result) = (None, Instant::now(), None);
        let show = || self.display.call_method1(py, "show", (caller.done.load(Relaxed),)).map(drop);
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _end_signal = end_signal;
                result = Some(work(caller));
            });
            loop {
                let wait =
                    || inbox.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(TICK);
                let callback = match py.detach(wait) {
                    Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                    Ok(callback) => callback,
                    Err(RecvTimeoutError::Timeout) => None,
                };
                // After an exception callbacks are dropped, which their senders take as a stop.
                if raised.is_none() {
                    let mut served = callback.map_or(Ok(()), |callback| callback(py));
                    if shown.elapsed() >= TICK {
                        shown = Instant::now();
                        served = served.and_then(|()| py.check_signals()).and_then(|()| show());
                    }
                    raised = served.inspect_err(|_| caller.is_stopped.store(true, Relaxed)).err();
                }
            }
        });
        let result = result.expect("the scope waits for the work");
        let is_refusal = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input);
        let result = raised.map_or_else(|| Ok(result?), Err);
        if let (Err(error), Some(dir), false) = (&result, caller.folder.get(), is_refusal) {
            error.add_note(py, format!("The work so far is saved; pass out={dir:?} to resume."))?;
        }
        result
    }
}
