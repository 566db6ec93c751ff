//! The signs that a puzzle has other rules than rows, columns and boxes.

/// Words that name a variant, in lower case with only their letters.
const NAMES: [&str; 17] = [
    "killer",
    "jigsaw",
    "windoku",
    "hypersudoku",
    "thermo",
    "kropki",
    "antiknight",
    "antiking",
    "samurai",
    "sandwich",
    "nonconsecutive",
    "irregular",
    "diagonalsudoku",
    "arrowsudoku",
    "sudokux",
    "xsudoku",
    "thermometer",
];

/// Columns and keys that hold extra rules, beside those that [`NAMES`] has.
const FIELDS: [&str; 13] = [
    "cage",
    "killercage",
    "arrow",
    "extraregion",
    "diagonal",
    "hyper",
    "renban",
    "whisper",
    "palindrome",
    "xv",
    "disjointgroup",
    "littlekillersum",
    "sandwichsum",
];

/// Values that stand for no extra rule, as stems without a last `x`, which `9x9` leaves.
const CLASSIC: [&str; 19] = [
    "", "classic", "standard", "normal", "regular", "vanilla", "plain", "default", "none", "null",
    "false", "no", "na", "row", "column", "col", "bo", "boxe", "boxgrid",
];

pub(super) fn refusal(sign: &str) -> String {
    format!("{sign} shows variant rules, and only classic Sudoku is read")
}

/// The letters of `text` in lower case, without a plural's `s`.
fn stem(text: &[u8]) -> String {
    let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic());
    let mut stem: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    if stem.ends_with('s') {
        stem.pop();
    }
    stem
}

/// Whether a word of `text`, or two together, name a variant.
pub(super) fn is_named_in(text: &[u8]) -> bool {
    let words = text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let mut last = String::new();
    words.map(stem).any(|word| {
        let pair = std::mem::replace(&mut last, word.clone()) + &word;
        NAMES.contains(&&*word) || NAMES.contains(&&*pair)
    })
}

/// What a column or key says about the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    /// It holds extra rules, or turns one on.
    Extra,
    /// It maps the cells to irregular regions, or names a part of the world.
    Regions,
    /// It names the rules.
    Rules,
    /// It may name the rules, or anything else.
    Kind,
}

impl Field {
    pub(super) fn named(name: &[u8]) -> Option<Self> {
        match &*stem(name) {
            "region" => Some(Self::Regions),
            "variant" | "constraint" => Some(Self::Rules),
            "rule" | "ruleset" | "rulestext" | "type" | "kind" => Some(Self::Kind),
            name => (FIELDS.contains(&name) || NAMES.contains(&name)).then_some(Self::Extra),
        }
    }

    /// Whether this text in the field makes its puzzle a variant.
    pub(super) fn shows_variant(self, value: &[u8]) -> bool {
        let has_digit = value.iter().any(|byte| matches!(byte, b'1'..=b'9'));
        let is_classic =
            || CLASSIC.contains(&stem(value).replace("sudoku", "").trim_end_matches('x'));
        match self {
            Self::Extra => has_digit || !is_classic(),
            Self::Regions => has_digit && value.len() >= 16,
            Self::Rules => !is_classic() || is_named_in(value) || is_x(value),
            Self::Kind => is_named_in(value) || is_x(value) || FIELDS.contains(&&*stem(value)),
        }
    }
}

/// Whether `value` is the X of Sudoku X, and not that of `9x9`.
fn is_x(value: &[u8]) -> bool {
    value.eq_ignore_ascii_case(b"x")
}

/// Whether `field` maps the cells of a jigsaw puzzle to its regions: each of `side` symbols fills
/// `side` cells, mostly next to one another.
pub(super) fn is_region_map(field: &[u8]) -> bool {
    let side = field.len().isqrt();
    let is_region = |symbol: &u8| field.iter().filter(|&other| other == symbol).count() == side;
    let touching = field.windows(2).filter(|pair| pair[0] == pair[1]).count();
    side <= 25 && 4 * touching > field.len() && field.iter().all(is_region)
}
