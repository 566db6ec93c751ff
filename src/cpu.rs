//! Which vector instructions the kernels may use. It changes their speed and never their results.

use std::sync::LazyLock;

use crate::{Error, Result};

/// The environment variable that sets a lower level than the processor's.
const VARIABLE: &str = "MONTEDOKU_VECTORS";

const LEVELS: [(&str, Level); 4] = [
    ("plain", Level::Plain),
    ("neon", Level::Neon),
    ("avx2", Level::Avx2),
    ("avx512", Level::Avx512),
];

/// In order of width. No processor has them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Plain,
    /// The 128-bit vectors of 64-bit Arm.
    Neon,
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
        static BEST: LazyLock<Level> = LazyLock::new(|| {
            let most = allowed().unwrap_or(Level::Plain);
            present().filter(|&level| level <= most).max().unwrap_or(Level::Plain)
        });
        Self(*BEST)
    }

    /// Every level that can run here, the plain one first.
    #[cfg(test)]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        present().map(Self)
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

/// The levels that this processor has, from the lowest.
fn present() -> impl Iterator<Item = Level> {
    LEVELS.into_iter().map(|(_, level)| level).filter(|&level| is_present(level))
}

fn is_present(level: Level) -> bool {
    match level {
        Level::Plain => true,
        // The NEON code takes a word's first byte to be its lowest.
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        Level::Neon => std::arch::is_aarch64_feature_detected!("neon"),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("popcnt")
        }
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => {
            is_present(Level::Avx2)
                && is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512vl")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Otherwise the tests that compare paths would compare the plain one with itself.
    #[test]
    fn arm_processors_have_neon_and_others_do_not() {
        let is_arm = cfg!(all(target_arch = "aarch64", target_endian = "little"));
        assert_eq!(Vectors::all().any(|vectors| vectors.level() == Level::Neon), is_arm);
    }
}
