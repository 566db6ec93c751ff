//! `diagnose`: several runs of a Markov chain from unlike starts, as a table and trace plots.

use std::path::Path;

use rayon::prelude::*;

use super::Progress;
use crate::chart::{Axis, Chart, Point, Series};
use crate::rng::derive_seed;
use crate::sample::Subject;
use crate::stats::{self, Diagnosis};
use crate::{Result, Rng, files};

const TABLE_FILE: &str = "diagnostics.csv";
const DRAWS_FILE: &str = "draws.csv";

/// Draws are taken this many times in each of the chain's thinning intervals.
const DRAWS_PER_THIN: u64 = 8;
/// A chain shorter than this many autocorrelation times cannot measure one.
const TIMES_NEEDED: f64 = 50.0;
const R_HAT_LIMIT: f64 = 1.01;
/// A trace plot shows the burn-in and this many draws after it, of this many chains.
const TRACE: (usize, usize) = (200, 4);

struct Trace {
    /// By observable: the values from the start on, burn-in included.
    series: Vec<Vec<f64>>,
    /// The steps after burn-in that changed the state.
    moves: u64,
}

pub(crate) struct Checkup {
    subject: Subject,
    seed: u64,
    /// The steps between draws.
    stride: u64,
    /// The draws that are part of burn-in, the start among them.
    early: usize,
    traces: Vec<Trace>,
    /// By observable.
    findings: Vec<Option<Diagnosis>>,
}

impl Checkup {
    /// The files that [`Self::save`] writes.
    pub(crate) fn files(subject: &Subject) -> Vec<String> {
        let charts = subject
            .observables
            .iter()
            .flat_map(|name| ["svg", "png"].map(|kind| format!("trace_{name}.{kind}")));
        charts.chain([TABLE_FILE, DRAWS_FILE].map(str::to_owned)).collect()
    }

    /// Keeps `draws` draws, at least 8, from each of `chains` chains.
    pub(crate) fn run(
        subject: Subject,
        chains: usize,
        draws: usize,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let stride = (subject.thin / DRAWS_PER_THIN).max(1);
        let early = 1 + subject.burn_in.div_ceil(stride) as usize;
        progress.start(0, (chains * (early + draws)) as u64);
        let trace = |number: usize| {
            let (mut rng, stop) =
                (Rng::new(derive_seed(seed, &format!("diagnose/{number}"))), &|| {
                    progress.should_stop()
                });
            let mut chain = (subject.start)(number, &mut rng, stop)?;
            let mut trace = Trace { series: vec![Vec::new(); subject.observables.len()], moves: 0 };
            for draw in 0..early + draws {
                let moves = chain.advance(if draw == 0 { 0 } else { stride }, &mut rng, stop)?;
                trace.moves += if draw < early { 0 } else { moves };
                trace
                    .series
                    .iter_mut()
                    .zip(chain.observe(stop)?)
                    .for_each(|(series, value)| series.push(value));
                progress.advance(1);
            }
            Ok(trace)
        };
        let traces: Result<Vec<Trace>> = (0..chains).into_par_iter().map(trace).collect();
        progress.finish();
        let traces = traces?;
        let finding = |observable: usize| {
            stats::diagnose(&Vec::from_iter(
                traces.iter().map(|trace| trace.series[observable][early..].to_vec()),
            ))
        };
        let findings = (0..subject.observables.len()).into_par_iter().map(finding).collect();
        Ok(Self { subject, seed, stride, early, traces, findings })
    }

    fn draws(&self) -> usize {
        self.traces[0].series[0].len() - self.early
    }

    fn observables(&self) -> impl Iterator<Item = (&str, Option<Diagnosis>)> {
        self.subject.observables.iter().copied().zip(self.findings.iter().copied())
    }

    /// A row for each observable. One that never varied has empty cells.
    pub(crate) fn to_csv(&self) -> String {
        let Subject { burn_in, thin, .. } = self.subject;
        let (chains, steps) = (self.traces.len(), self.draws() as u64 * self.stride);
        let acceptance = self.traces.iter().map(|trace| trace.moves as f64).sum::<f64>()
            / steps as f64
            / chains as f64;
        let mut text = "observable,mean,standard_error,acceptance,autocorrelation_time,effective_sample_size,r_hat,burn_in,thin,chains,steps\n".to_owned();
        for (index, (name, finding)) in self.observables().enumerate() {
            let cells = match finding {
                None => {
                    format!("{},,{acceptance:.3e},,,", self.traces[0].series[index][self.early])
                }
                Some(Diagnosis {
                    mean,
                    standard_error,
                    autocorrelation_time,
                    bulk_size,
                    r_hat,
                }) => {
                    let time = autocorrelation_time * self.stride as f64;
                    format!(
                        "{mean:.4},{standard_error:.3e},{acceptance:.3e},{time:.1},{bulk_size:.1},{r_hat:.4}"
                    )
                }
            };
            text += &format!("{name},{cells},{burn_in},{thin},{chains},{steps}\n");
        }
        text
    }

    /// What the figures mean for the chain's user, a sentence each.
    pub(crate) fn verdicts(&self) -> Vec<String> {
        let Subject { thin, relies_on_mixing, .. } = self.subject;
        let mut verdicts = Vec::new();
        for (name, finding) in self.observables() {
            let Some(Diagnosis { autocorrelation_time, r_hat, .. }) = finding else { continue };
            let time = autocorrelation_time * self.stride as f64;
            if r_hat > R_HAT_LIMIT {
                verdicts.push(format!("{name}: R-hat is {r_hat:.3}, above {R_HAT_LIMIT}, so the chains do not yet agree"));
            }
            if (self.draws() as f64) < TIMES_NEEDED * autocorrelation_time {
                verdicts.push(format!("{name}: the chains are shorter than {TIMES_NEEDED} autocorrelation times, so that time may be far too low; raise --draws"));
            } else if relies_on_mixing && (thin as f64) < 2.0 * time {
                verdicts.push(format!("{name}: thinning by {thin} steps is under two autocorrelation times, so samples are correlated"));
            }
        }
        if self.traces.iter().any(|trace| trace.moves == 0) {
            verdicts.push("a chain never moved after its burn-in".to_owned());
        } else if self.findings.iter().all(Option::is_none) {
            verdicts.push("no observable varied, so nothing can be said of mixing".to_owned());
        }
        if verdicts.is_empty() {
            verdicts.push(
                "the chains agree on every observable that varied, which is evidence of mixing and not proof"
                    .to_owned(),
            );
        }
        let constant = self.observables().filter(|(_, finding)| finding.is_none());
        verdicts.extend(constant.map(|(name, _)| format!("{name}: it never varied")));
        if !relies_on_mixing {
            verdicts.push("splitting does not need one walker to mix: its errors come from independent populations".to_owned());
        }
        verdicts
    }

    pub(crate) fn save(&self, dir: &Path) -> Result<()> {
        files::replace(&dir.join(TABLE_FILE), self.to_csv().as_bytes())?;
        let mut draws = format!("chain,step,is_burn_in,{}\n", self.subject.observables.join(","));
        for (chain, trace) in self.traces.iter().enumerate() {
            for draw in 0..self.early + self.draws() {
                draws += &format!("{chain},{},{}", draw as u64 * self.stride, draw < self.early);
                draws.extend(trace.series.iter().map(|series| format!(",{}", series[draw])));
                draws.push('\n');
            }
        }
        files::replace(&dir.join(DRAWS_FILE), draws.as_bytes())?;
        let names = self.subject.observables.par_iter().enumerate();
        names.try_for_each(|(index, name)| {
            self.trace_chart(index).save(dir.join(format!("trace_{name}")))
        })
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
