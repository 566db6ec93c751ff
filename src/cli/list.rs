//! `list`.

use super::console;
use crate::board::RULES;
use crate::measure::MEASURES;
use crate::sample::{ENSEMBLES, LEVELS, PATTERNS, SAMPLERS};
use crate::setting::Entry;
use crate::solve::{self, SOLVERS};
use crate::{Result, Shape};

const WIDTH: usize = 100;

/// `lead`, then `text` wrapped beside it.
fn hanging(lead: &str, text: &str) -> String {
    let indent = lead.chars().count();
    let (mut out, mut column) = (lead.to_owned(), indent);
    for word in text.split_whitespace() {
        if column + 1 + word.chars().count() > WIDTH {
            out += &format!("\n{:indent$}", "");
            column = indent;
        }
        out += &format!(" {word}");
        column += 1 + word.chars().count();
    }
    out + "\n"
}

/// `more` adds to an entry's description, by its name.
fn section<T: ?Sized>(
    title: &str,
    entries: &[Entry<T>],
    more: impl Fn(&str) -> Result<String>,
) -> Result<String> {
    let mut out = format!("{title}\n");
    for entry in entries {
        let about = format!("{} {}", entry.about, more(entry.name)?);
        out += &hanging(&format!("  {:<13}", entry.name), &about);
        for parameter in entry.parameters {
            let setting = format!("{}={}", parameter.name, parameter.default);
            out += &hanging(&format!("{:18}{setting:<21}", ""), parameter.about);
        }
    }
    Ok(out + "\n")
}

pub(super) fn run() -> Result<()> {
    let budgets = |name: &str| {
        let solver = solve::named(name)?;
        let [nine, large] =
            [Shape::NINE, Shape::from_side(25)?].map(|shape| solver.default_max_steps(shape));
        let other =
            if nine == large { String::new() } else { format!(" on 9×9, {large} on 25×25") };
        Ok(format!("Default budget: {nine} {}{other}.", solver.steps()))
    };
    let mut out = section("Solvers", SOLVERS, budgets)?;
    out += &section("Samplers of full grids", SAMPLERS, |_| Ok(String::new()))?;
    out += &section("Ensembles", ENSEMBLES, |_| Ok(String::new()))?;
    out += &section("Measures", MEASURES, |_| Ok(String::new()))?;
    out += "Clue patterns\n";
    out.extend(PATTERNS.iter().map(|(_, name, about)| hanging(&format!("  {name:<13}"), about)));
    out += "\nLevels of difficulty\n";
    out.extend(LEVELS.iter().map(|it| {
        hanging(&format!("  {:<13}", it.name), &format!("{}: {}", it.condition, it.about))
    }));
    out += "\nRules, which + joins\n";
    out.extend(RULES.iter().map(|(name, about)| hanging(&format!("  {name:<13}"), about)));
    out += "\nParameters follow a name: anneal:temperature=0.3:restarts=luby\n";
    console::print(
        out + "Any program can be a solver too: see --program in `montedoku sweep --help`\n",
    )
}
