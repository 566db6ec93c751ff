//! Deductions in plain words.

use std::fmt;

use super::deduction::{Cause, Claim, Deduction, Escape, Fact, Reason};
use super::marks::{Constraint, Mark};
use super::{Technique, Words, list};

impl Words {
    /// `If a, then b, c and d`.
    fn argument(self, facts: &[Fact]) -> String {
        let step = |&Fact { claim, cause }: &Fact| {
            let why = match cause {
                Cause::Supposed | Cause::Excluded(_) => return self.claim(claim),
                Cause::Last(Constraint::Cell(_)) => "its last candidate".to_owned(),
                Cause::Last(Constraint::Digit { unit, .. }) => {
                    format!("the last place in {}", self.unit(unit))
                }
                Cause::Pattern(technique, _) => technique.prose(),
            };
            format!("{} ({why})", self.claim(claim))
        };
        match list(facts[1..].iter().map(step), "and").as_str() {
            "" => format!("Suppose that {}", step(&facts[0])),
            rest => format!("If {}, then {rest}", step(&facts[0])),
        }
    }

    fn deadly(self, cells: &[usize], guardians: &[Mark], escape: &Escape) -> String {
        let true_one = guardians.iter().map(|&mark| self.claim(Claim { mark, holds: true }));
        let (true_one, mut cells) = (list(true_one, "or"), cells.to_vec());
        cells.sort_unstable();
        let danger = if cells.is_empty() {
            "every blank would have two candidates and every digit two places, which never gives \
             exactly one solution"
                .to_owned()
        } else {
            let cells = self.cells(cells, "and");
            format!("{cells} would hold two digits that could swap, giving a second solution")
        };
        let sequel = match *escape {
            Escape::Plain => String::new(),
            Escape::Subset { unit, ref others, digits } => format!(
                " With {}, that uses up {} in {}.",
                self.cells(others.iter().copied(), "and"),
                self.symbols(digits),
                self.unit(unit)
            ),
            Escape::Locked { unit, digit } => format!(
                " The other of those two cells is {}, which has no other place in {}.",
                self.symbol(digit),
                self.unit(unit)
            ),
        };
        format!("{true_one}, or else {danger}.{sequel}")
    }

    fn reason(self, reason: &Reason, deduction: &Deduction) -> String {
        let placed =
            deduction.placement.map(|mark| (self.cell(mark.cell), self.symbol(mark.digit)));
        let (target, value) = placed.unwrap_or_default();
        match *reason {
            Reason::LastCell(unit) => format!("{target} is the only blank in {}.", self.unit(unit)),
            Reason::Single(Constraint::Cell(_)) => {
                format!("every digit but {value} is ruled out of {target}.")
            }
            Reason::Single(Constraint::Digit { unit, .. }) => {
                format!("{} has only one place for {value}.", self.unit(unit))
            }
            Reason::Locked { unit, cover, digit } => {
                let (unit, digit, cover) = (self.unit(unit), self.symbol(digit), self.unit(cover));
                format!("{unit} must have its {digit} in {cover}, so the rest of {cover} has none.")
            }
            Reason::Naked { unit, positions, digits } => format!(
                "{} can hold only {}, so they use those up in {}.",
                self.positions(unit, positions),
                self.symbols(digits),
                self.unit(unit)
            ),
            Reason::Hidden { unit, positions, digits } => format!(
                "{} can have {} only in {}, so those cells hold nothing else.",
                self.unit(unit),
                self.symbols(digits),
                self.positions(unit, positions)
            ),
            Reason::Direct { ref pattern, unit } => format!(
                "{} Then {} has only one place for {value}.",
                self.reason(pattern, deduction),
                self.unit(unit)
            ),
            Reason::Fish { digit, ref bases, ref covers } => format!(
                "{} must each have their {} in {2}, so the rest of {2} have none.",
                self.lines(bases),
                self.symbol(digit),
                self.lines(covers)
            ),
            Reason::Wing { pivot, pincers, digit } => {
                let (pivot, z) = (self.cell(pivot), self.symbol(digit));
                let [first, second] = pincers.map(|Mark { cell, digit }| {
                    format!("is {}, then {} is {z}", self.symbol(digit), self.cell(cell))
                });
                let third = match deduction.technique {
                    Technique::XyWing => String::new(),
                    _ => format!("; or else it is {z} itself"),
                };
                format!(
                    "if {pivot} {first}; if it {second}{third}. A cell that sees {z} in every case cannot hold it."
                )
            }
            Reason::Deadly { ref cells, ref guardians, ref escape } => {
                self.deadly(cells, guardians, escape)
            }
            Reason::Aligned { ref cells, ref excluders } => format!(
                "{} each see {}, whose digits must leave each of them a candidate. Try every \
                 combination, and some candidates are in none that works.",
                self.cells(excluders.iter().copied(), "and"),
                self.cells(cells.iter().copied(), "and")
            ),
            Reason::Chain { ref facts, closed } => {
                let ends = [facts[0], facts[facts.len() - 1]];
                let [first, last] =
                    ends.map(|fact| self.claim(Claim { holds: true, ..fact.claim }));
                let moral = if closed {
                    "That leads back to the start, so these are all true or all false, and a \
                     candidate that is ruled out either way can go"
                        .to_owned()
                } else {
                    format!("Either {first} or {last}")
                };
                format!("{}. {moral}.", self.argument(facts))
            }
            Reason::Refutation { ref facts, emptied } => {
                let Mark { cell, digit } = facts[facts.len() - 1].claim.mark;
                let both =
                    || format!("{} both is and is not {}", self.cell(cell), self.symbol(digit));
                let end = emptied.map_or_else(both, |constraint| self.emptied(constraint));
                format!("{}. But then {end}.", self.argument(facts))
            }
            Reason::Cases(ref cases) => {
                let starts = list(cases.iter().map(|facts| self.claim(facts[0].claim)), "or");
                let longer = cases.iter().filter(|facts| facts.len() > 1);
                longer.fold(format!("either {starts}."), |text, facts| {
                    format!("{text} {}.", self.argument(facts))
                })
            }
        }
    }

    /// `r1c2 is 5`, or `r1c2 and r1c3 are not 4 or 5; r2c2 is not 4`.
    fn effect(self, deduction: &Deduction) -> String {
        if let Some(mark) = deduction.placement {
            return self.claim(Claim { mark, holds: true });
        }
        let mut groups: Vec<(Vec<usize>, String)> = Vec::new();
        for marks in deduction.eliminations.chunk_by(|a, b| a.cell == b.cell) {
            let digits = list(marks.iter().map(|mark| self.symbol(mark.digit)), "or");
            match groups.iter_mut().find(|(_, lost)| *lost == digits) {
                Some((cells, _)) => cells.push(marks[0].cell),
                None => groups.push((vec![marks[0].cell], digits)),
            }
        }
        let clause = |(cells, digits): (Vec<usize>, String)| {
            let verb = if cells.len() == 1 { "is" } else { "are" };
            format!("{} {verb} not {digits}", self.cells(cells, "and"))
        };
        groups.into_iter().map(clause).collect::<Vec<_>>().join("; ")
    }
}

impl Technique {
    /// Its name as a sentence has it.
    fn prose(self) -> String {
        match self.to_string().split_once("-wing") {
            Some((letters, _)) => format!("{}-wing", letters.to_uppercase()),
            None => self.to_string().replace('-', " "),
        }
    }
}

impl fmt::Display for Deduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = Words::new(self.shape);
        let mut name = match &self.reason {
            Reason::Deadly { cells, .. } if cells.len() == 4 => "unique rectangle".to_owned(),
            Reason::Chain { closed: true, .. } => "alternating cycle".to_owned(),
            _ => self.technique.prose(),
        };
        name[..1].make_ascii_uppercase();
        let mut reason = words.reason(&self.reason, self);
        reason[..1].make_ascii_lowercase();
        write!(f, "{name}: {reason} So {}.", words.effect(self))
    }
}
