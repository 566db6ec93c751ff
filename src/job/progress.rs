//! How long work is watched and stopped.

use std::path::Path;

/// Hears how a study is going, and can stop it. `()` ignores everything.
pub trait Progress: Sync {
    /// From now on the work is saved in the folder of this spec file, which resumes it.
    fn saving(&self, _spec: &Path) {}

    /// The study has `total` trials, of which an earlier run has left `done`. Each measure of each
    /// puzzle counts as one.
    fn start(&self, _done: u64, _total: u64) {}

    /// This many more trials are in the run folder.
    fn advance(&self, _trials: u64) {}

    /// The trials have ended, whether or not all were run.
    fn finish(&self) {}

    /// Something that the user should know.
    fn note(&self, _message: &str) {}

    /// Asked often, from every thread. Once it is true it must stay true.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Progress for () {}
