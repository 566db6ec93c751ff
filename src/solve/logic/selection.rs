//! Sets of techniques, and how users write them.

use std::fmt;
use std::str::FromStr;

use super::rules::RULES;
use super::technique::COUNT;
use super::technique::Technique::{
    self, BivalueGrave, HiddenSingle, LastCell, NakedSingle, UniqueLoop,
};
use crate::board::{bit, set_bits};
use crate::setting::{Setting, look_up};
use crate::{Error, Result};

/// A set of techniques. Collect it from [`Technique`]s, or parse names joined by `+`.
///
/// A name is a technique's, such as `naked-pair`, or a group's: `singles`, `direct`, `locked`,
/// `pairs`, `triples`, `quads`, `subsets`, `fish`, `wings`, `basic` (all of those), `uniqueness`,
/// `aligned`, `chains` or `all`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Techniques(u64);

/// Each group, with what it stands for.
const GROUPS: [(&str, &str); 14] = [
    ("singles", "last-cell+hidden-single+naked-single"),
    ("direct", "direct-pointing+direct-claiming+direct-hidden-pair+direct-hidden-triple"),
    ("locked", "pointing+claiming"),
    ("pairs", "naked-pair+hidden-pair"),
    ("triples", "naked-triple+hidden-triple"),
    ("quads", "naked-quad+hidden-quad"),
    ("subsets", "pairs+triples+quads"),
    ("fish", "x-wing+swordfish+jellyfish"),
    ("wings", "xy-wing+xyz-wing"),
    ("basic", "singles+direct+locked+subsets+fish+wings"),
    ("uniqueness", "unique-loop+bivalue-grave"),
    ("aligned", "aligned-pair+aligned-triple"),
    ("chains", "alternating-chain+nishio+forcing-chain+dynamic-chain+dynamic-plus"),
    ("all", "basic+uniqueness+aligned+chains"),
];

impl Techniques {
    /// Last cells, hidden singles and naked singles.
    pub const SINGLES: Self =
        Self(bit(LastCell as usize) | bit(HiddenSingle as usize) | bit(NakedSingle as usize));
    /// Every technique.
    pub const ALL: Self = Self(bit(COUNT) - 1);
    const UNIQUENESS: Self = Self(bit(UniqueLoop as usize) | bit(BivalueGrave as usize));

    /// Its members, in the order that they are tried.
    pub fn iter(self) -> impl Iterator<Item = Technique> {
        set_bits(self.0).map(|index| RULES[index].technique)
    }

    /// Those that hold however many solutions there are.
    pub(super) fn unconditional(self) -> Self {
        Self(self.0 & !Self::UNIQUENESS.0)
    }

    fn named(name: &str) -> Result<Self> {
        let name = name.trim();
        if name.is_empty() || name.contains([',', ' ']) {
            return Err(Error::input("join techniques with +, as in singles+x-wing"));
        }
        let groups = GROUPS.into_iter().map(|(name, members)| (name, Err(members)));
        let singly = RULES.iter().map(|rule| (rule.name, Ok(Self::from_iter([rule.technique]))));
        look_up("technique", name, groups.chain(singly))?.or_else(str::parse)
    }
}

impl Technique {
    pub(super) fn assumes_one_solution(self) -> bool {
        Techniques::UNIQUENESS.0 & bit(self as usize) != 0
    }
}

impl FromStr for Techniques {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split('+').try_fold(Self(0), |set, name| Ok(Self(set.0 | Self::named(name)?.0)))
    }
}

impl FromIterator<Technique> for Techniques {
    fn from_iter<I: IntoIterator<Item = Technique>>(techniques: I) -> Self {
        Self(techniques.into_iter().fold(0, |set, technique| set | bit(technique as usize)))
    }
}

impl fmt::Debug for Techniques {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// A solver's `techniques` parameter. With a `cure`, the solver will not assume one solution, so a
/// name that would then do nothing is refused.
pub(super) fn selection(setting: &Setting<'_>, cure: Option<&str>) -> Result<Techniques> {
    let text = setting.text("techniques");
    let techniques = text.parse()?;
    for name in text.split('+') {
        if let (Techniques(0), Some(cure)) = (Techniques::named(name)?.unconditional(), cure) {
            return Err(Error::input(format!("`{}` assumes one solution: {cure}", name.trim())));
        }
    }
    Ok(techniques)
}
