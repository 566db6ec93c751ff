//! Restart policies, shared by the stochastic solvers.

use super::{Meter, Verdict};
use crate::Result;
use crate::setting::{Parameter, Setting};

/// The parameter that scales every [`Policy`] but `None`.
pub(super) const CUTOFF: Parameter = Parameter {
    name: "cutoff",
    default: "100000",
    about: "steps in the first attempt (restarts=fixed, luby or geometric)",
};

/// The parameter that names a [`Policy`], where there is none by default.
pub(super) const POLICY: Parameter =
    Parameter { name: "restarts", default: "none", about: "none, fixed, luby or geometric" };

/// How the length of attempts grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Policy {
    /// One attempt has the whole budget.
    None,
    /// 1, 1, 1, …
    Fixed,
    /// 1, 1, 2, 1, 1, 2, 4, …
    Luby,
    /// 1, 2, 4, …
    Geometric,
}

impl Policy {
    pub(super) const NAMES: [(&str, Self); 4] = [
        ("none", Self::None),
        ("fixed", Self::Fixed),
        ("luby", Self::Luby),
        ("geometric", Self::Geometric),
    ];
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Restarts {
    policy: Policy,
    cutoff: u64,
}

impl Restarts {
    pub(super) fn read(policy: Policy, setting: &Setting<'_>) -> Result<Self> {
        let cutoff = match policy {
            Policy::None => u64::MAX,
            _ => setting.number(CUTOFF.name, 1..=u64::MAX)?,
        };
        Ok(Self { policy, cutoff })
    }

    /// Reads [`POLICY`] and [`CUTOFF`].
    pub(super) fn read_policy(setting: &Setting<'_>) -> Result<Self> {
        Self::read(setting.choice(POLICY.name, &Policy::NAMES)?, setting)
    }

    /// The steps that attempt `index` may take, counted from 0.
    fn length(self, index: u64) -> u64 {
        self.cutoff.saturating_mul(match self.policy {
            Policy::None | Policy::Fixed => 1,
            Policy::Luby => luby(index),
            Policy::Geometric => 1 << index.min(63),
        })
    }

    /// Repeats `attempt` until it has a verdict or the budget is spent.
    /// An attempt that has no verdict must have taken a step.
    pub(super) fn run(
        self,
        meter: &mut Meter<'_>,
        mut attempt: impl FnMut(&mut Meter<'_>) -> Verdict,
    ) -> Verdict {
        let mut index = 0;
        loop {
            let verdict = meter.within(self.length(index), &mut attempt);
            if verdict != Verdict::Exhausted || meter.is_spent() {
                return verdict;
            }
            index += 1;
        }
    }
}

/// Term `index` of the sequence of Luby, Sinclair and Zuckerman, counted from 0.
pub(super) fn luby(index: u64) -> u64 {
    let mut position = index + 1;
    while !(position + 1).is_power_of_two() {
        position -= (1 << position.ilog2()) - 1;
    }
    position.div_ceil(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::NEVER;

    #[test]
    fn attempts_follow_their_policy_until_the_budget_ends() {
        for (policy, expected) in [
            (Policy::None, &[125][..]),
            (Policy::Fixed, &[10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 5]),
            (Policy::Luby, &[10, 10, 20, 10, 10, 20, 40, 5]),
            (Policy::Geometric, &[10, 20, 40, 55]),
        ] {
            let cutoff = if policy == Policy::None { u64::MAX } else { 10 };
            let mut lengths = Vec::new();
            Restarts { policy, cutoff }.run(&mut Meter::new(125, None, NEVER), |meter| {
                lengths.push(std::iter::repeat(()).take_while(|()| meter.step()).count());
                Verdict::Exhausted
            });
            assert_eq!(lengths, expected);
        }
    }
}
