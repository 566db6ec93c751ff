//! Sets of techniques, and how users write them.

use std::fmt;
use std::str::FromStr;

use super::bit;
use super::technique::Technique::{self, *};
use super::technique::{COUNT, RULES};
use crate::setting::Setting;
use crate::solve::set_bits;
use crate::{Error, Result};

/// A set of techniques. Collect it from [`Technique`]s, or parse names joined by `+`.
///
/// A name is a technique's, such as `naked-pair`, or a group's: `singles`, `direct`, `locked`,
/// `pairs`, `triples`, `quads`, `subsets`, `fish`, `wings`, `basic` (all of those), `uniqueness`,
/// `aligned`, `chains` or `all`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Techniques(u64);

const GROUPS: [(&str, Techniques); 14] = {
    use Techniques as Set;
    let pairs = Set::of(&[NakedPair, HiddenPair]);
    let triples = Set::of(&[NakedTriple, HiddenTriple]);
    let quads = Set::of(&[NakedQuad, HiddenQuad]);
    let aligned = Set::of(&[AlignedPair, AlignedTriple]);
    let chains = Set::of(&[AlternatingChain, Nishio, ForcingChain, DynamicChain, DynamicPlus]);
    [
        ("singles", Set::SINGLES),
        (
            "direct",
            Set::of(&[DirectPointing, DirectClaiming, DirectHiddenPair, DirectHiddenTriple]),
        ),
        ("locked", Set::of(&[Pointing, Claiming])),
        ("pairs", pairs),
        ("triples", triples),
        ("quads", quads),
        ("subsets", Techniques(pairs.0 | triples.0 | quads.0)),
        ("fish", Set::of(&[XWing, Swordfish, Jellyfish])),
        ("wings", Set::of(&[XyWing, XyzWing])),
        ("basic", Techniques(Set::ALL.0 & !(Set::UNIQUENESS.0 | aligned.0 | chains.0))),
        ("uniqueness", Set::UNIQUENESS),
        ("aligned", aligned),
        ("chains", chains),
        ("all", Set::ALL),
    ]
};

impl Techniques {
    /// Last cells, hidden singles and naked singles.
    pub const SINGLES: Self = Self::of(&[LastCell, HiddenSingle, NakedSingle]);
    /// Every technique.
    pub const ALL: Self = Self(bit(COUNT) - 1);
    const UNIQUENESS: Self = Self::of(&[UniqueLoop, BivalueGrave]);

    const fn of(techniques: &[Technique]) -> Self {
        match techniques {
            [] => Self(0),
            [first, rest @ ..] => Self(bit(*first as usize) | Self::of(rest).0),
        }
    }

    /// Its members, in the order that they are tried.
    pub fn iter(self) -> impl Iterator<Item = Technique> {
        set_bits(self.0).map(|index| RULES[index].technique)
    }

    /// Those that hold however many solutions there are.
    pub(super) fn unconditional(self) -> Self {
        Self(self.0 & !Self::UNIQUENESS.0)
    }

    fn named(name: &str) -> Result<Self> {
        let singly = RULES.iter().map(|rule| (rule.name, Self::of(&[rule.technique])));
        let known: Vec<(&str, Self)> = GROUPS.into_iter().chain(singly).collect();
        let name = name.trim();
        if name.is_empty() || name.contains([',', ' ']) {
            return Err(Error::input("join techniques with +, as in singles+x-wing"));
        }
        let found = known.iter().find(|(known, _)| *known == name);
        found.map(|(_, set)| *set).ok_or_else(|| {
            Error::unknown(
                "technique",
                name,
                &known.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
            )
        })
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
pub(in crate::solve) fn selection(setting: &Setting<'_>, cure: Option<&str>) -> Result<Techniques> {
    let text = setting.text("techniques");
    let techniques = text.parse()?;
    for name in text.split('+') {
        if let (Techniques(0), Some(cure)) = (Techniques::named(name)?.unconditional(), cure) {
            return Err(Error::input(format!("`{}` assumes one solution: {cure}", name.trim())));
        }
    }
    Ok(techniques)
}
