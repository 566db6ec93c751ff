//! Is the knock-out chain ergodic and uniform, and does its bias change the difficulty curve?

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Series};
use montedoku::cli::Experiment;
use montedoku::sample::{KnockOutChain, Refill};
use montedoku::stats::Curve;
use montedoku::study::{Row, Study};
use montedoku::{Estimate, Result, Shape};

const REFILLS: [(&str, Refill); 3] = [
    ("naive", Refill::Naive),
    ("uncorrected", Refill::Uncorrected),
    ("corrected", Refill::Corrected),
];

/// The mean rectangles of uniform grids by side, from a separate program: exact on 6×6, ± 0.001 on
/// 9×9, and by its own chain ± 0.05 and ± 0.15 beyond.
const UNIFORM: [(usize, f64); 4] = [(6, 7.323_529), (9, 11.577), (16, 30.12), (25, 59.9)];

fn main() -> ExitCode {
    Experiment::main("sampler_bias", "Is the knock-out chain fair, and does it matter?", |lab| {
        matrices(lab)?;
        rectangles(lab)?;
        difficulty(lab)
    })
}

fn matrices(lab: &Experiment) -> Result<()> {
    let caption = "Full 4×4 grids. Exact, from every set of kept cells and every relabelling. With 13 or more \
                   cells kept no step leaves a grid's relabellings, so there is no single stationary law.";
    let chart = |title, y| {
        Chart::new(title, Axis::integer("Cells kept, of 16"), Axis::linear(y)).caption(caption)
    };
    let mut distance = chart(
        "The knock-out chain's distance from uniform",
        "Total variation of the stationary law",
    );
    let mut gap = chart("How fast the knock-out chain mixes", "Spectral gap");
    for (name, refill) in REFILLS {
        let keeps = lab.size(vec![0, 2, 13], Vec::from_iter(0..16));
        let chains =
            lab.each(name, keeps, |keep, _| Ok((keep, KnockOutChain::exactly(refill, keep)?)))?;
        // What is left of 0 after rounding would set the axis.
        let tidy = |value: f64| Estimate::exact((value * 1e12).round() / 1e12);
        for (keep, chain) in &chains {
            let subject = format!("{name} on 4×4 keeping {keep}");
            lab.record("closed classes", &subject, tidy(chain.closed_classes as f64));
            lab.record("reachable grids", &subject, tidy(chain.reachable_grids as f64));
            if let Some(distance) = chain.relabelled_distance {
                lab.record("distance from uniform after relabelling", &subject, tidy(distance));
            }
        }
        let curve = |of: fn(&KnockOutChain) -> Option<f64>| -> Curve {
            chains
                .iter()
                .filter_map(|(keep, chain)| Some((*keep as f64, tidy(of(chain)?))))
                .collect()
        };
        distance = distance.series(Series::of(name, &curve(|chain| chain.distance)));
        gap = gap.series(Series::of(name, &curve(|chain| Some(chain.spectral_gap))));
    }
    lab.chart("distance", &distance)?;
    lab.chart("gap", &gap)
}

fn rectangles(lab: &Experiment) -> Result<()> {
    let (sides, grids) = (&UNIFORM[..lab.size(2, 4)], [20_000, 20_000, 3000, 1000]);
    let names = sides.iter().map(|(side, _)| format!("{side}×{side}"));
    let mut chart = Chart::dots(
        "Bias in the number of rectangles",
        names,
        Axis::linear("Mean rectangles ÷ the uniform value"),
    )
    .caption(format!(
        "Full grids, each from a chain of its own: 300 to 300,000 a point, or 20 with \
         --quick; seed: {}. 95% intervals, which leave out the 0.2 to 0.3% error of the \
         uniform value on 16×16 and 25×25. The naive recipe does not finish on 25×25.",
        lab.seed
    ));
    for (name, sampler) in
        [("naive", "naive"), ("uncorrected", "chain:accept=all"), ("corrected", "chain")]
    {
        let mut ratios = Vec::new();
        for (&(side, uniform), grids) in
            sides.iter().zip(grids).filter(|((side, _), _)| name != "naive" || *side <= 16)
        {
            let shape = Shape::from_side(side)?;
            let grids = match (name, side) {
                // Such a grid takes half a second.
                ("naive", 16) => 300,
                // It takes many more to show that a bias is small than that it is large.
                ("corrected", 6 | 9) => 15 * grids,
                _ => grids,
            };
            let study = Study::new(shape)
                .samplers([sampler])
                .clues([shape.cells()])
                .samples(lab.size(20, grids));
            let run = lab.sweep(
                &format!("{name}_{side}"),
                study.solvers(["none"]).measures(["rectangles"]),
            )?;
            let mean = run.summary().measure_curve("rectangles")?.at(shape.cells() as f64);
            lab.record("mean rectangles", format!("{name} on {shape}"), mean);
            ratios.push(mean.map(|mean| mean / uniform));
        }
        chart = chart.series(Series::in_rows(name, ratios));
    }
    lab.chart("rectangles", &chart)
}

fn difficulty(lab: &Experiment) -> Result<()> {
    let clues = Vec::from_iter((12..=48).step_by(lab.size(12, 3)));
    let study = Study::new(Shape::NINE).samplers(["exact", "naive"]).clues(clues.clone());
    let run = lab.sweep("difficulty", study.solvers(["anneal"]).samples(lab.size(20, 12_000)))?;
    let curves = |figure: fn(&Row) -> Estimate| {
        ["naive", "exact"].map(|name| {
            run.summary().only(|point, _| point.sampler == name).curve("anneal", figure)
        })
    };
    let ([naive, exact], [naive_unique, exact_unique]) =
        (curves(|row| row.median_steps), curves(|row| row.unique_share));
    let (naive, exact) = (naive?, exact?);
    lab.record("hardest clue count", "anneal on naive grids", naive.peak().place);
    lab.record("hardest clue count", "anneal on exact grids", exact.peak().place);
    let ratio = |above: &Curve, below: &Curve, from: usize| -> Curve {
        let counts = clues.iter().filter(|&&clues| clues >= from).map(|&clues| clues as f64);
        counts.map(|x| (x, above.at(x).over(below.at(x)))).collect()
    };
    let chart = Chart::new(
        "What naive grids do to the results",
        Axis::integer("Clues"),
        Axis::linear("On naive grids ÷ on exact grids"),
    )
    .series(Series::of("median proposals of anneal", &ratio(&naive, &exact, 0)))
    .series(Series::of(
        "share of puzzles that are unique",
        &ratio(&naive_unique?, &exact_unique?, 33),
    ))
    .caption(format!(
        "Planted 9×9 puzzles, {} a point from each sampler; seed: {}. 95% intervals.",
        lab.size(20, 12_000),
        lab.seed
    ));
    lab.chart("effect", &chart)
}
