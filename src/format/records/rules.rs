//! What a record says of its rules and its boxes. Rules that are not plainly classic are refused.

use super::value::Value;
use crate::Shape;
use crate::format::Options;
use crate::format::message::{Checked, quote};

/// Words that name a variant, in lower case with only their letters.
const VARIANTS: &str = "killer jigsaw windoku hypersudoku thermo thermometer kropki antiknight \
    antiking samurai sandwich nonconsecutive irregular diagonalsudoku arrowsudoku sudokux xsudoku";

/// Columns and keys that hold extra rules, beside those named for a variant.
const EXTRAS: &str = "cage killercage arrow extraregion diagonal hyper renban whisper palindrome \
    xv disjointgroup littlekillersum sandwichsum inequalitie visualelement";

/// Values that stand for no extra rule.
const NOTHING: &str =
    "classic standard normal regular vanilla plain default none null false na nan";

/// The other words that a statement of the classic rules needs.
const CLASSIC: &str = "sudoku rule apply applie hold usual ordinary traditional basic only \
    boxgrid a an the of in into to from through and or with so such that is are be it any all \
    each every must should can may fill filled complete place put enter write solve use using \
    contain containing appear occur have has exactly once one time digit number empty blank cell \
    grid puzzle board x by nine unique distinct different within per sub row column col box boxe \
    block subgrid no not never without cannot repeat repeated repeating repetition duplicate \
    duplicated twice";

fn is_in(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known == word.as_bytes())
}

/// The letters of `text` in lower case, without a plural's `s`.
fn stem(text: &str) -> String {
    let letters = text.replace(|c: char| !c.is_alphabetic(), "").to_lowercase();
    letters.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&letters).to_owned()
}

fn stems(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(stem).collect()
}

pub(super) fn refusal(sign: &str) -> String {
    let cure = "if the puzzles are classic Sudoku, give --rules classic";
    format!("{sign} shows variant rules, or none that are plainly classic; {cure}")
}

/// Whether a word of `text`, or two together, name a variant.
pub(super) fn is_named_in(text: &str) -> bool {
    let words = stems(&text.replace(char::is_numeric, " n "));
    words.chunks(1).chain(words.windows(2)).any(|words| is_in(VARIANTS, &words.concat()))
}

/// Whether `text` says no more than the classic rules, and no less if it spells them out.
fn is_classic(text: &str) -> bool {
    let text =
        text.to_lowercase().replace('×', "x").replace("n't", " not").replace("box_grid", "boxgrid");
    let words = stems(&text.replace("sub-grid", "box").replace("sub-box", "box"));
    let count = |list: &str| words.iter().filter(|word| is_in(list, word)).count();
    // These are boxes only with a size, as in `3x3 region`.
    let regions = if count("x") > 0 { "region square" } else { "" };
    let boxes = count("box boxe block subgrid") + count(regions);
    let repeats = count("repeat repeated repeating repetition duplicate duplicated twice");
    words.iter().all(|word| [NOTHING, CLASSIC, regions].iter().any(|list| is_in(list, word)))
        && [count("row"), count("column col")] == [boxes; 2]
        && (count("no not never without cannot") == repeats || words == ["no"])
        && (count("x") == 0 || text.contains(char::is_numeric))
        && (boxes > 0 || count("cell digit number") == 0 || count("rule") == 0)
}

/// The words of a rule, a list of them, or an object that turns some on.
fn statement(value: &Value) -> String {
    let entry = |(key, value): &(String, Value)| match value.scalar() {
        _ if !is_on(value) => String::new(),
        Some(text) if is_in("text description", key) => text.to_owned(),
        Some("true" | "True") => key.clone(),
        _ => format!("{key} {}", statement(value)),
    };
    let parts = value.items().iter().map(statement).chain(value.entries().iter().map(entry));
    let name = value.get("type").or(value.get("name")).unwrap_or(value).scalar();
    name.map_or_else(|| Vec::from_iter(parts).join(" "), str::to_owned)
}

fn is_on(value: &Value) -> bool {
    let is_off = |text: &str| is_in(NOTHING, &stem(text)) || is_in(" no", &stem(text));
    let is_set = |text: &str| text.contains(|c| matches!(c, '1'..='9')) || !is_off(text);
    value.scalar().map_or(value.items().len() + value.entries().len() > 0, is_set)
}

/// The test of whether a field of this `name` makes its puzzle a variant, if it can.
fn test_for(name: &str) -> Option<fn(&Value) -> bool> {
    let (whole, words) = (stem(name), stems(name));
    let last = words.iter().rfind(|word| !is_in("text description name", word))?;
    Some(if is_in(EXTRAS, &whole) || is_in(VARIANTS, &whole) {
        is_on
    } else if is_in("rule ruleset rulestext variant constraint", last) || whole.ends_with("rule") {
        |rules| !is_classic(&statement(rules))
    } else if is_in("region zone", &whole) {
        // It may also name a part of the world.
        |map| {
            is_on(map) && map.scalar().is_none_or(|t| t.len() >= 16 && t.contains(char::is_numeric))
        }
    } else if is_in("type kind", last) {
        |kind| {
            // Each ipuz kind below plain Sudoku has other rules, but for the one with letters.
            let is_other =
                |url: &str| !is_in("sudoku wordoku", &stem(url.rsplit('/').next().unwrap_or(url)));
            let kind = statement(kind);
            let is_ipuz = kind.contains("ipuz.org") && kind.split(' ').any(is_other);
            is_ipuz || is_named_in(&kind) || is_in(EXTRAS, &stem(&kind)) || is_in("x X", &kind)
        }
    } else {
        return (name == "boxes").then_some(|boxes| boxes.scalar() == Some("false"));
    })
}

/// Whether a column of this name speaks of the rules or the boxes.
pub(super) fn is_about(name: &str) -> bool {
    test_for(name).is_some() || is_in("box boxrow boxcol boxcolumn boxheight boxwidth", &stem(name))
}

/// Refuses a `record` that shows other rules, unless the user has said which hold.
pub(super) fn check(record: &Value, options: &Options) -> Checked<()> {
    // In this format the boxes are a rule like any other, so without it they do not count.
    let lists_boxes = record.get("format").and_then(Value::scalar) == Some("sudoku-puzzle");
    for (key, value) in record.entries().iter().filter(|_| options.rules.is_none()) {
        let lacks_boxes = lists_boxes && key == "rules" && !is_on(value);
        if test_for(key).is_some_and(|is_variant| lacks_boxes || is_variant(value)) {
            return Err(refusal(&quote(key)));
        }
        check(value, options)?;
    }
    Ok(())
}

/// The shape that a `record` gives its puzzle, if any.
pub(super) fn boxes(record: &Value) -> Checked<Option<Shape>> {
    let entries = || record.entries().iter().filter(|(key, _)| key.starts_with(['b', 'B']));
    let side = |names| entries().find(|(key, _)| is_in(names, &stem(key)))?.1.scalar();
    let sides = side("boxrow boxheight").zip(side("boxcol boxcolumn boxwidth"));
    let rules = || record.get("rules")?.items().iter().find_map(|rule| rule.get("box"));
    let label = record.get("box").or_else(rules).map(|boxes| statement(boxes).replace(" x ", " "));
    let label = label.or(sides.map(|(rows, columns)| format!("{rows} {columns}")));
    let cause = "is not a box: write its rows and columns, as in 2x3, for a side of 4 to 64";
    let bad = |label: &str| format!("{} {cause}", quote(label));
    label.map(|l| Shape::from_box_label(&l.replace(' ', "x")).map_err(|_| bad(&l))).transpose()
}
