//! A comparison as tables for people, in a terminal and in the report.

use std::fmt;

use super::text::{Table, header, write_table};
use crate::Estimate;
use crate::analysis::compare::{Comparison, Effort, Finding, Pair, RankedSolver, Ranking, Tuning};
use crate::analysis::numbers::{duration, figures, percent, whole, with_interval};
use crate::lists::{distinct, ranges};
use crate::sweep::INPUT;

pub(super) const READING: &str = "\
A score is the geometric mean length of a run, so lower is better. The \
chance that any verdict of “faster” is due to luck is at most 5%, by Holm's \
correction over every pair at every clue count; a rank spans the places that the verdicts leave open. \
The expected length is the mean over puzzles, starting again after each unfinished run. Brackets hold \
95% intervals, and ≥ marks a figure that censoring makes a lower bound.";

pub(super) fn puzzles(count: u64) -> String {
    format!("{} puzzle{}", whole(count as f64), if count == 1 { "" } else { "s" })
}

impl Ranking {
    /// The kind of puzzle and the clue counts.
    pub(super) fn title(&self) -> String {
        let [shape, ensemble, sampler, pattern] = self.points[0].traits();
        let drawn = if ensemble == INPUT.0 {
            String::new()
        } else {
            format!(" (sampler {sampler}, pattern {pattern})")
        };
        format!("{shape} {ensemble} puzzles{drawn} with {} clues", self.clues())
    }

    pub(super) fn clues(&self) -> String {
        ranges(&Vec::from_iter(self.points.iter().map(|point| point.clues)))
    }

    /// How a setting that was not chosen did against the one that was.
    fn against_chosen(&self, setting: &Tuning) -> &'static str {
        let pair =
            self.pairs.iter().find(|pair| [&pair.solver, &pair.rival].contains(&&setting.solver));
        match pair.filter(|_| !setting.is_chosen) {
            None => "chosen",
            Some(pair) if pair.finding == Finding::Faster && pair.rival == setting.solver => {
                "slower"
            }
            Some(pair) => pair.finding.verdict(),
        }
    }
}

impl Finding {
    fn verdict(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Indistinct => "cannot be told apart",
            Self::Censored => "hidden by censoring",
        }
    }
}

/// Which solver beats all the others at each clue count, if there are others.
pub(super) fn leaders(each: &[Ranking]) -> Option<String> {
    fn leader(ranking: &Ranking) -> &str {
        let first = &ranking.standings[0];
        if first.ranks == (1, 1) { &first.solver } else { "no clear leader" }
    }
    let with_clues = |name: &str| {
        let led = each.iter().filter(|ranking| leader(ranking) == name);
        format!("{name} at {}", ranges(&Vec::from_iter(led.map(|ranking| ranking.points[0].clues))))
    };
    let parts = Vec::from_iter(distinct(each.iter().map(leader)).into_iter().map(with_clues));
    (each.first()?.standings.len() > 1)
        .then(|| format!("Fastest by clue count: {}.", parts.join("; ")))
}

/// A score or a ratio of scores, marked if it holds a charge for unfinished runs.
fn charged(estimate: Estimate, show: fn(f64) -> String, is_charged: bool) -> String {
    with_interval(estimate, show) + if is_charged { "†" } else { " " }
}

fn pair_cells(pair: &Pair) -> Vec<String> {
    let times = |ratio: f64| match ratio {
        0.01..100.0 => format!("{ratio:.2}"),
        _ => figures(ratio),
    };
    let p = if pair.p_holm < 0.001 { "<0.001".to_owned() } else { format!("{:.3}", pair.p_holm) };
    let (ratio, verdict) =
        (charged(pair.ratio, times, pair.is_charged), pair.finding.verdict().to_owned());
    vec![pair.solver.clone(), pair.rival.clone(), ratio, p, verdict]
}

/// The most solvers that a table for people lists. The CSV files have all.
const LISTED: usize = 24;

/// The standings that there is room for.
fn listed(ranking: &Ranking) -> &[RankedSolver] {
    &ranking.standings[..ranking.standings.len().min(LISTED)]
}

/// Ends a table's lead, if it has only some of `count` rows.
fn abridged(count: usize, file: &str) -> String {
    match count {
        ..=LISTED => String::new(),
        _ => format!(" These are the best {LISTED} of {}; {file} has all.", whole(count as f64)),
    }
}

const RANK_COLUMNS: [&str; 3] = ["rank", "finished", "score"];
const LENGTH_COLUMNS: [&str; 4] = ["median", "expected", "99% finish within", "restart cutoff"];

impl Comparison {
    fn show(&self) -> fn(f64) -> String {
        if self.effort == Effort::Steps { figures } else { duration }
    }

    fn rank_cells(&self, standing: &RankedSolver) -> Vec<String> {
        let RankedSolver { ranks: (best, worst), success_rate, score, .. } = *standing;
        let rank = if best == worst { best.to_string() } else { format!("{best}–{worst}") };
        vec![
            rank,
            with_interval(success_rate, percent),
            charged(score, self.show(), success_rate.value < 1.0),
        ]
    }

    /// Without repeats there is no cutoff to show.
    fn length_columns(&self) -> &[&str] {
        &LENGTH_COLUMNS[..3 + usize::from(self.repeats > 1)]
    }

    fn length_cells(&self, standing: &RankedSolver) -> Vec<String> {
        let lengths = [standing.median, standing.expected, standing.to_99];
        let cutoff = standing.cutoff.map_or_else(|| "none".to_owned(), self.show());
        let cells =
            lengths.into_iter().map(|length| with_interval(length, self.show())).chain([cutoff]);
        cells.take(self.length_columns().len()).collect()
    }

    /// The tables of an overall ranking, each after the sentence that leads into it.
    pub(super) fn tables(&self, ranking: &Ranking) -> Vec<(String, Table)> {
        let by_solver = |columns: &[&str], cells: fn(&Self, &RankedSolver) -> Vec<String>| {
            let row = |standing: &RankedSolver| {
                [vec![standing.solver.clone()], cells(self, standing)].concat()
            };
            [header(&[&["solver"], columns].concat()), listed(ranking).iter().map(row).collect()]
                .concat()
        };
        let setting = |each: &Tuning| {
            vec![
                each.solver.clone(),
                charged(each.tuning_score, self.show(), each.is_tuning_charged),
                charged(each.score, self.show(), each.success_rate.value < 1.0),
                with_interval(each.success_rate, percent),
                ranking.against_chosen(each).to_owned(),
            ]
        };
        let mut settings =
            header(&["setting", "tuning score", "score", "finished", "against the chosen"]);
        let mut tuning = Vec::from_iter(&ranking.tuning);
        if tuning.len() > LISTED {
            let order = |each: &Tuning| (!each.is_chosen, each.tuning_score.value);
            tuning.sort_by(|a, b| order(a).partial_cmp(&order(b)).expect("scores are numbers"));
        }
        settings.extend(tuning.into_iter().take(LISTED).map(setting));
        let mut pairs = header(&["solver", "rival", "ratio of scores", "p (Holm)", "verdict"]);
        let is_listed = |pair: &&Pair| listed(ranking).iter().any(|each| each.solver == pair.rival);
        pairs.extend(ranking.ranked_pairs().iter().filter(is_listed).map(pair_cells));

        let [tuned, tested] = [ranking.tuning_puzzles, ranking.puzzles].map(puzzles);
        let restarts = match self.repeats {
            1 => "With one run a puzzle, restarts cannot be judged; sweep with --repeats for that",
            _ => {
                "Restart cutoffs are chosen on half of the puzzles, and the 99% figures are from the other half"
            }
        };
        let tables = [
            (
                format!(
                    "Settings are chosen on {tuned} kept for tuning. All else is from the other {tested}.{}",
                    abridged(ranking.tuning.len(), "tuning.csv")
                ),
                settings,
            ),
            (
                format!(
                    "Ranked by {} on {tested}.{}",
                    self.effort.words(),
                    abridged(ranking.standings.len(), "ranking.csv")
                ),
                by_solver(&RANK_COLUMNS, Self::rank_cells),
            ),
            ("Each pair, on the same puzzles.".to_owned(), pairs),
            (
                format!("Run lengths. {restarts}."),
                by_solver(self.length_columns(), Self::length_cells),
            ),
        ];
        tables.into_iter().filter(|(_, table)| table.len() > 1).collect()
    }

    /// Every standing at single clue counts.
    pub(super) fn by_clues(&self, each: &[Ranking]) -> Table {
        let mut table =
            header(&[&["clues", "solver"], &RANK_COLUMNS[..], self.length_columns()].concat());
        for ranking in each {
            table.extend(listed(ranking).iter().map(|standing| {
                let names = vec![ranking.clues(), standing.solver.clone()];
                [names, self.rank_cells(standing), self.length_cells(standing)].concat()
            }));
        }
        table
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (overall, each) in self.families() {
            writeln!(f, "{}", overall.title())?;
            for (lead, table) in self.tables(overall) {
                writeln!(f, "\n{lead}")?;
                write_table(f, &table)?;
            }
            leaders(each).iter().try_for_each(|leaders| writeln!(f, "\n{leaders}"))?;
            writeln!(f)?;
        }
        writeln!(
            f,
            "A score is a geometric mean. Brackets hold 95% intervals, and ≥ marks a lower bound."
        )?;
        self.cautions().iter().try_for_each(|caution| writeln!(f, "{caution}"))
    }
}
