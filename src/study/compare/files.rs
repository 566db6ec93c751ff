//! A comparison's CSV files and charts.

use super::tables::puzzles;
use super::{Comparison, Finding, Ranking, Standing};
use crate::chart::{self, Axis, Chart, Mark, Series};
use crate::setting::base_name;
use crate::study::curve::{Curve, label};
use crate::study::selection::{self, MOST_CURVES};
use crate::study::sheet::{Sheet, bounded, interval, number};
use crate::study::{Point, Summary, distinct};

/// The files of [`Comparison::sheets`].
pub(in crate::study) const SHEETS: [&str; 4] =
    ["ranking.csv", "pairs.csv", "tuning.csv", "run_lengths.csv"];
/// The names of the files of [`Comparison::charts`].
pub(in crate::study) const CHARTS: [&str; 2] = ["run_lengths", "scores"];

/// The columns of each sheet, after those that say which ranking a row is from.
const COLUMNS: [&str; 4] = [
    "solver,best_rank,worst_rank,success_rate,success_low,success_high,score,score_low,score_high,\
     median,median_low,median_high,median_is_lower_bound,\
     expected,expected_low,expected_high,expected_is_lower_bound,\
     to_99,to_99_low,to_99_high,to_99_is_lower_bound,cutoff",
    "solver,rival,ratio,ratio_low,ratio_high,is_charged,p,p_holm,finding",
    "solver,is_chosen,tuning_puzzles,tuning_score,tuning_low,tuning_high,score,score_low,score_high,\
     success_rate,success_low,success_high",
    "solver,length,finished,finished_low,finished_high,finished_is_lower_bound",
];

/// A ranking's rows in each sheet.
fn rows(ranking: &Ranking) -> [Vec<Vec<String>>; 4] {
    let standings = ranking.standings.iter().map(|each| {
        let mut cells =
            vec![each.solver.clone(), each.ranks.0.to_string(), each.ranks.1.to_string()];
        cells.extend([each.success_rate, each.score].into_iter().flat_map(interval));
        cells.extend([each.median, each.expected, each.to_99].into_iter().flat_map(bounded));
        cells.push(each.cutoff.map(number).unwrap_or_default());
        cells
    });
    let pairs = ranking.pairs.iter().map(|pair| {
        let finding = match pair.finding {
            Finding::Faster => "faster",
            Finding::Indistinct => "indistinct",
            Finding::Censored => "censored",
        };
        let tests = vec![
            pair.is_charged.to_string(),
            number(pair.p),
            number(pair.p_holm),
            finding.to_owned(),
        ];
        [vec![pair.solver.clone(), pair.rival.clone()], interval(pair.ratio), tests].concat()
    });
    let settings = ranking.tuning.iter().map(|each| {
        let mut cells = vec![
            each.solver.clone(),
            each.is_chosen.to_string(),
            ranking.tuning_puzzles.to_string(),
        ];
        cells.extend(
            [each.tuning_score, each.score, each.success_rate].into_iter().flat_map(interval),
        );
        cells
    });
    let curves = ranking.standings.iter().flat_map(|each| {
        let row =
            |&(length, share)| [vec![each.solver.clone(), number(length)], bounded(share)].concat();
        each.curve.iter().map(row)
    });
    [standings.collect(), pairs.collect(), settings.collect(), curves.collect()]
}

fn run_lengths(standing: &Standing) -> impl Iterator<Item = chart::Point> {
    (1..).zip(&standing.curve).map(|(count, &(length, share))| {
        let point = chart::Point::new(length, share.value).interval(share.low, share.high);
        // The band shows what censoring leaves open, and one arrow says why.
        let is_last = count == standing.curve.len();
        if is_last && share.is_lower_bound { point.mark(Mark::LowerBound) } else { point }
    })
}

/// One solver on one kind of puzzle, and the rankings that it is in.
struct Charted<'a> {
    curve: Curve<'a>,
    style: usize,
    overall: &'a Ranking,
    each: &'a [Ranking],
}

impl Comparison {
    pub(in crate::study) fn sheets(&self) -> [Sheet<'static>; 4] {
        let mut sheets = std::array::from_fn(|index| Sheet {
            file: SHEETS[index],
            header: format!("{},unit,puzzles,{}", Point::COLUMNS, COLUMNS[index]),
            rows: Vec::new(),
        });
        let rankings = self.families().flat_map(|(overall, each)| {
            [(overall, !each.is_empty())]
                .into_iter()
                .chain(each.iter().map(|single| (single, false)))
        });
        for (ranking, is_pooled) in rankings {
            let mut lead = ranking.points[0].cells();
            if is_pooled {
                lead.pop();
                lead.push("all".to_owned());
            }
            lead.extend([self.effort.name().to_owned(), ranking.puzzles.to_string()]);
            for (sheet, rows) in sheets.iter_mut().zip(rows(ranking)) {
                sheet.rows.extend(rows.into_iter().map(|cells| [lead.clone(), cells].concat()));
            }
        }
        sheets
    }

    /// The curves that there is room for: every solver's best settings.
    fn charted<'a>(&'a self, summary: &'a Summary) -> Vec<Charted<'a>> {
        let (others, mut charted) = (summary.selected_curves().curves, Vec::new());
        let mut new_styles = others.len()..;
        for curve in summary.curves() {
            let is_akin = |ranking: &Ranking| ranking.points[0].is_akin(&curve.rows[0].point);
            let Some((overall, each)) = self.families().find(|(overall, _)| is_akin(overall))
            else {
                continue;
            };
            let kind = base_name(curve.solver);
            let settings = overall.standings.iter().filter(|each| base_name(&each.solver) == kind);
            let room = selection::room(settings.clone().count());
            if charted.len() < MOST_CURVES
                && settings.take(room).any(|each| each.solver == curve.solver)
            {
                // A solver looks as it does on the summary's other charts.
                let is_same = |other: &Curve<'_>| {
                    (other.solver, &other.family) == (curve.solver, &curve.family)
                };
                let style =
                    others.iter().position(is_same).or_else(|| new_styles.next()).unwrap_or(0);
                charted.push(Charted { curve, style, overall, each });
            }
        }
        charted
    }

    /// The run-length curves, and the scores against clue count.
    pub(in crate::study) fn charts(&self, summary: &Summary) -> [Chart; 2] {
        let unit = self.effort.words();
        let overall = || self.families().map(|(overall, _)| overall);
        let is_tuned = overall().any(|ranking| !ranking.tuning.is_empty());
        let tuned = "Settings were chosen on half of the puzzles, and these are the other half.";
        let mut notes = Vec::from_iter(is_tuned.then_some(tuned));
        notes.extend(self.cautions.iter().map(String::as_str));
        let curves = self.charted(summary);
        let count: usize = overall().map(|ranking| ranking.standings.len()).sum();
        let abridged =
            format!("Of {count} curves, those of the best scores are shown; ranking.csv has all.");
        notes.extend((curves.len() < count).then_some(abridged.as_str()));
        let pools =
            distinct(overall().map(|r| format!("{} with {} clues", puzzles(r.puzzles), r.clues())));
        // Only scores charge for unfinished runs.
        let uncharged = Vec::from_iter(notes.iter().copied().filter(|note| !note.contains('†')));
        let method = format!(
            "Over {}, with 95% Wilson intervals. {}",
            pools.join(", or "),
            uncharged.join(" ")
        );
        let (x, y) = (Axis::log(format!("Length of run ({unit})")), Axis::share("Runs finished"));
        let mut lengths = summary.titled("Run lengths", x, y, method.trim_end());
        let method =
            format!("With 95% bootstrap intervals. {}", notes.join(" ").replace(" (†)", ""));
        let y = Axis::log(format!("Score: geometric mean {unit}"));
        let mut scores = summary.frame("Scores", y, method.trim_end());

        for Charted { curve, style, overall, each } in curves {
            let place = |ranking: &Ranking| {
                ranking.standings.iter().position(|each| each.solver == curve.solver)
            };
            let standing = &overall.standings[place(overall).expect("it was found there")];
            let name = label(curve.solver, &curve.family);
            lengths = lengths.series(Series::new(&name, run_lengths(standing)).style(style));
            let singles = if each.is_empty() { std::slice::from_ref(overall) } else { each };
            let point = |single: &Ranking| {
                let Standing { score, success_rate, .. } = single.standings[place(single)?];
                let point = summary.point(&single.points[0], score);
                Some(if success_rate.value < 1.0 { point.mark(Mark::Censored) } else { point })
            };
            scores =
                scores.series(Series::new(name, singles.iter().filter_map(point)).style(style));
        }
        [lengths, scores]
    }
}
