//! The table, draws and trace plots of a chain's diagnostics.

use super::csv::{self, Fixed, Scientific};
use crate::Result;
use crate::analysis::chains::ChainDiagnostics;
use crate::chart::{Axis, Chart, Point, Series};
use crate::job::outputs::{self, Output};
use crate::sample::Subject;
use crate::stats::Diagnosis;

const TABLES: [&str; 2] = ["diagnostics.csv", "draws.csv"];
const HEADER: &str = "observable,mean,standard_error,acceptance,autocorrelation_time,\
                      effective_sample_size,r_hat,burn_in,thin,chains,steps";
/// A trace plot shows the burn-in and this many draws after it, of this many chains.
const TRACE: (usize, usize) = (200, 4);

fn chart_names(subject: &Subject) -> impl Iterator<Item = String> {
    subject.observables.iter().map(|name| format!("trace_{name}"))
}

/// The names of [`ChainDiagnostics::files`].
pub(crate) fn file_names(subject: &Subject) -> Vec<String> {
    let charts = chart_names(subject).flat_map(|name| outputs::chart_files(&name));
    charts.chain(TABLES.map(str::to_owned)).collect()
}

impl ChainDiagnostics {
    /// A row for each observable. One that never varied has empty cells.
    pub(crate) fn to_csv(&self) -> String {
        let Subject { burn_in, thin, .. } = self.subject;
        let (chains, steps) = (self.traces.len(), self.draws() as u64 * self.stride);
        let moves: f64 = self.traces.iter().map(|trace| trace.moves as f64).sum();
        let acceptance = Scientific(moves / steps as f64 / chains as f64, 3);
        let rows = self.observables().enumerate().map(|(index, (name, found))| {
            let constant = || self.traces[0].series[index][self.early].to_string();
            let mean = found.map_or_else(constant, |found| format!("{:.4}", found.mean));
            let mixing = found.map_or(
                [None; 3],
                |Diagnosis { autocorrelation_time, bulk_size, r_hat, .. }| {
                    [
                        Fixed(autocorrelation_time * self.stride as f64, 1),
                        Fixed(bulk_size, 1),
                        Fixed(r_hat, 4),
                    ]
                    .map(Some)
                },
            );
            let error = found.map(|found| Scientific(found.standard_error, 3));
            (name, mean, error, acceptance, mixing, burn_in, thin, chains, steps)
        });
        csv::table(HEADER, rows)
    }

    pub(crate) fn files(&self) -> Result<Vec<Output>> {
        let draws = self.traces.iter().enumerate().flat_map(|(chain, trace)| {
            (0..self.early + self.draws()).map(move |draw| {
                let values =
                    Vec::from_iter(trace.series.iter().map(|series| series[draw].to_string()));
                (chain, draw as u64 * self.stride, draw < self.early, values)
            })
        });
        let header = format!("chain,step,is_burn_in,{}", self.subject.observables.join(","));
        let tables = TABLES.into_iter().zip([self.to_csv(), csv::table(&header, draws)]);
        let charts =
            chart_names(&self.subject).zip(0..).map(|(name, at)| (name, self.trace_chart(at)));
        let mut files = outputs::drawn(&Vec::from_iter(charts))?;
        files.extend(tables.map(|(name, text)| (name.to_owned(), text.into_bytes())));
        Ok(files)
    }

    fn trace_chart(&self, observable: usize) -> Chart {
        let Subject { name, burn_in, observables, .. } = &self.subject;
        let figures = self.findings[observable].map_or_else(String::new, |found| {
            let time = found.autocorrelation_time * self.stride as f64;
            format!(
                " Over {} chains in full: autocorrelation time {time:.0} steps, R-hat {:.3}.",
                self.traces.len(),
                found.r_hat
            )
        });
        let caption = format!(
            "The first steps of {name}, from unlike starts; seed: {}. Burn-in ends at step {burn_in}.{figures}",
            self.seed
        );
        let what = observables[observable].replace('_', " ");
        let chart =
            Chart::new(format!("Trace of {what}"), Axis::integer("Step"), Axis::linear(what))
                .caption(caption);
        self.traces.iter().take(TRACE.1).enumerate().fold(chart, |chart, (number, trace)| {
            let values = trace.series[observable].iter().take(self.early + TRACE.0);
            let points = (0u64..)
                .zip(values)
                .map(|(draw, &value)| Point::new((draw * self.stride) as f64, value));
            chart.series(Series::new(format!("chain {number}"), points))
        })
    }
}
