//! Which vector instructions the kernels may use. It changes their speed and never their results.

use std::sync::LazyLock;

use crate::{Error, Result};

/// The environment variable that sets a lower level than the processor's.
const VARIABLE: &str = "MONTEDOKU_VECTORS";

const LEVELS: [(&str, Level); 3] =
    [("plain", Level::Plain), ("avx2", Level::Avx2), ("avx512", Level::Avx512)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Plain,
    /// AVX2, BMI1 and POPCNT.
    Avx2,
    /// Those, AVX-512F and AVX-512VL.
    Avx512,
}

/// A level that this processor has. Only this module makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors(Level);

impl Vectors {
    #[inline]
    pub(crate) fn best() -> Self {
        static BEST: LazyLock<Level> =
            LazyLock::new(|| present().min(allowed().unwrap_or(Level::Plain)));
        Self(*BEST)
    }

    /// Every level that can run here, the plain one first.
    #[cfg(test)]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        LEVELS.into_iter().filter(|(_, level)| *level <= present()).map(|(_, level)| Self(level))
    }

    #[inline]
    pub(crate) fn level(self) -> Level {
        self.0
    }

    /// Runs plain code, compiled with AVX2 and the bit count if this level has them.
    ///
    /// That holds only for what is inlined: mark `work`, and what it calls, `#[inline(always)]`.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.0 >= Level::Avx2 {
            #[target_feature(enable = "avx2,bmi1,popcnt")]
            fn compiled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: a `Vectors` is never above what the processor has.
            return unsafe { compiled(work) };
        }
        work()
    }
}

/// The most that the environment allows.
pub(crate) fn allowed() -> Result<Level> {
    let Some(given) = std::env::var_os(VARIABLE).filter(|given| !given.is_empty()) else {
        return Ok(Level::Avx512);
    };
    let found = LEVELS.iter().find(|(name, _)| given == *name).map(|(_, level)| *level);
    found.ok_or_else(|| {
        Error::unknown("level", &given.to_string_lossy(), &LEVELS.map(|(name, _)| name))
            .at(VARIABLE)
    })
}

fn present() -> Level {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
    {
        let is_wide = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
        return if is_wide { Level::Avx512 } else { Level::Avx2 };
    }
    Level::Plain
}
