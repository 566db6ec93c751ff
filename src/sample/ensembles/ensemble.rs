//! What makes up an ensemble.

use std::sync::Arc;

use itertools::Itertools;

use crate::measure::Measure;
use crate::sample::condition::{Conditions, Level};
use crate::sample::method::{Method, Mover, Request};
use crate::sample::{Sampler, Subject};
use crate::setting::Setting;
use crate::{Error, Result};

type MethodFor = Arc<dyn Fn(Request, &Arc<dyn Sampler>) -> Result<Method> + Send + Sync>;
type ChainFor = Arc<dyn Fn(Request) -> Result<Option<Subject>> + Send + Sync>;

/// A law over puzzles with a given number of clues.
#[derive(Clone)]
pub(crate) struct Ensemble {
    /// With any conditions.
    pub(super) name: String,
    pub(super) conditions: Conditions,
    pub(super) revision: u32,
    /// Whether a user has written it.
    pub(crate) is_own: bool,
    /// A hash of a user's code, if there is one.
    pub(super) fingerprint: Option<String>,
    /// The way to meet a request with a sampler's grids, or the reason why there is none.
    pub(crate) method: MethodFor,
    /// The way to draw when no clue count is given, if that is not the full grid.
    pub(crate) method_without_count: Option<fn(Request) -> Method>,
    /// Whether it can be had with a pattern other than `uniform`.
    pub(crate) takes_patterns: bool,
    /// Whether some of its puzzles are known to have no solution.
    pub(crate) may_be_unsolvable: bool,
    /// The Markov chain that serves it where exact methods do not, if there is one.
    pub(crate) chain: ChainFor,
    /// The step of a chain that keeps its law, if it has one. It takes no notice of conditions.
    pub(crate) mover: fn(Request) -> Option<Mover>,
}

impl Ensemble {
    /// Solvable puzzles with a clue count, and no pattern or chain.
    pub(super) fn new(
        setting: &Setting<'_>,
        method: impl Fn(Request) -> Result<Method> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: setting.label(),
            conditions: Conditions::default(),
            revision: 1,
            is_own: false,
            fingerprint: None,
            method: Arc::new(move |request, _| method(request)),
            method_without_count: None,
            takes_patterns: false,
            may_be_unsolvable: false,
            chain: Arc::new(|_| Ok(None)),
            mover: |_| None,
        }
    }

    /// The same ensemble, after a `change` to its conditions.
    pub(super) fn changed(
        &self,
        change: impl FnOnce(&mut Conditions) -> Result<()>,
    ) -> Result<Self> {
        let mut conditions = self.conditions.clone();
        change(&mut conditions)?;
        let name = format!("{}{}", self.base(), conditions.suffix());
        Ok(Self { name, conditions, ..self.clone() })
    }

    /// The same ensemble under the options `level`, `where` and `where_method`, which may be on the
    /// caller's `own` measures. `at` blames an error on one of those options.
    pub(crate) fn given(
        &self,
        level: Option<Level>,
        conditions: &[String],
        method: Option<&str>,
        own: &[Arc<dyn Measure>],
        at: &dyn Fn(&str, Error) -> Error,
    ) -> Result<Self> {
        self.changed(|all| {
            let mut texts = level
                .map(|it| it.condition)
                .into_iter()
                .chain(conditions.iter().map(String::as_str));
            texts.try_for_each(|text| all.add(text, own)).map_err(|error| at("where", error))?;
            method
                .map_or(Ok(()), |it| all.set_method(it))
                .map_err(|error| at("where_method", error))
        })
    }

    pub(crate) fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    /// [`Self::name`], without the conditions.
    pub(crate) fn base(&self) -> &str {
        &self.name[..self.name.len() - self.conditions.suffix().len()]
    }

    /// A hash of the user's code in it or in its conditions, if there is any.
    pub(crate) fn fingerprint(&self) -> Option<String> {
        let mut all = self.fingerprint.as_deref().into_iter().chain(self.conditions.fingerprints());
        Some(all.join("+")).filter(|all| !all.is_empty())
    }

    /// The name and the parameters that the user set, and any conditions.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Raised whenever the seeded output changes, as it does when a request gets another method.
    pub(crate) fn revision(&self) -> u32 {
        self.revision.wrapping_add(self.conditions.revision())
    }
}
