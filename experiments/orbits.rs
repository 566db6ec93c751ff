//! Can the symmetry moves reach every grid, which of them are redundant, and how few are enough?

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Point, Series};
use montedoku::cli::Experiment;
use montedoku::sample::{Source, grid_count};
use montedoku::solve::exact;
use montedoku::stats::Blocks;
use montedoku::symmetry::{Move, Subgroup, Symmetry, canonical, order};
use montedoku::{Estimate, Grid, Result, Rng, Shape};

fn main() -> ExitCode {
    Experiment::main("orbits", "Can the symmetry moves reach every grid?", |lab| {
        small_orbits(lab)?;
        nine_by_nine(lab)?;
        redundancy(lab)?;
        fewest_moves(lab)
    })
}

fn number(count: Option<u128>) -> f64 {
    count.map_or(f64::NAN, |count| count as f64)
}

fn symmetries(shape: Shape, moves: impl IntoIterator<Item = Move>) -> Result<Vec<Symmetry>> {
    moves.into_iter().map(|step| step.on(shape)).collect()
}

/// How many times smaller than the whole group is the one that `generators` generate.
fn index(shape: Shape, generators: &[Symmetry]) -> Result<f64> {
    Ok(number(order(shape)) / number(Subgroup::generated(shape, generators)?.order()))
}

/// Sorts every grid with its first row in order. Each stands for equally many others.
fn small_orbits(lab: &Experiment) -> Result<()> {
    let mut chart = Chart::new(
        "The orbits of small boards",
        Axis::integer("Orbit, from the largest"),
        Axis::log("Share of all grids"),
    )
    .caption("Exact, from the canonical form of every full grid whose first row is in order.");
    for side in [4, 6] {
        let (shape, mut grids, mut sizes) = (Shape::from_side(side)?, Vec::new(), HashMap::new());
        let first_row = (1..=shape.cells()).map(|cell| if cell <= side { cell as u8 } else { 0 });
        exact::enumerate(&Grid::new(shape, first_row.collect())?, |grid| {
            grids.push(grid);
            ControlFlow::Continue(())
        });
        for form in lab.each("forms", &grids, |grid, _| canonical(grid))? {
            *sizes.entry(form.grid).or_insert(0.0) += 1.0;
        }
        let mut shares = Vec::from_iter(sizes.values().map(|size| size / grids.len() as f64));
        shares.sort_by(|a, b| b.total_cmp(a));
        lab.record("orbits", shape, Estimate::exact(shares.len() as f64));
        lab.record("share of grids in the largest orbit", shape, Estimate::exact(shares[0]));
        let points = (1..).zip(shares).map(|(rank, share)| Point::new(rank.into(), share));
        chart = chart.series(Series::new(shape.to_string(), points));
    }
    lab.chart("orbits", &chart)
}

/// An orbit has the group's order over its grid's automorphisms, so their mean counts the orbits.
fn nine_by_nine(lab: &Experiment) -> Result<()> {
    let largest = number(order(Shape::NINE)) / number(grid_count(Shape::NINE));
    let grids = Source::new(Shape::NINE).draw(lab.size(200, 1_000_000), lab.seed)?;
    let counts = lab.each("automorphisms", grids, |grid, _| Ok(canonical(&grid)?.automorphisms))?;
    lab.record("share of grids in the largest orbit", Shape::NINE, Estimate::exact(largest));
    let smaller = Blocks::singly(counts.iter().map(|&count| count > 1)).share();
    lab.record("share of grids in smaller orbits", Shape::NINE, smaller);
    let mean = Blocks::singly(counts.iter().map(|&count| count as f64)).mean();
    let orbits =
        if smaller.value > 0.0 { mean.map(|mean| mean / largest) } else { Estimate::UNKNOWN };
    lab.record("orbits", Shape::NINE, orbits);
    Ok(())
}

fn redundancy(lab: &Experiment) -> Result<()> {
    let omissions: [&[&str]; 8] = [
        &["Rows"],
        &["Bands"],
        &["Columns"],
        &["Stacks"],
        &["Columns", "Stacks"],
        &["Rows", "Columns"],
        &["Transpose"],
        &["Digits"],
    ];
    let names = omissions.map(|kinds| format!("without {}", kinds.join(" and ").to_lowercase()));
    let mut chart = Chart::dots("What is lost without one kind of move", names, Axis::log("Whole group ÷ what the other moves generate"))
        .caption("Exact group orders, by the Schreier–Sims method. At 1 the moves are redundant. A 6×6 board has no transposition.");
    for side in [4, 6, 9] {
        let shape = Shape::from_side(side)?;
        let without = |kinds: &&[&str]| {
            let is_kept =
                |step: &Move| !kinds.iter().any(|kind| format!("{step:?}").starts_with(kind));
            let kept = symmetries(shape, Move::all(shape).into_iter().filter(is_kept))?;
            index(shape, &kept).map(Estimate::exact)
        };
        let losses = omissions.iter().map(without).collect::<Result<Vec<_>>>()?;
        chart = chart.series(Series::in_rows(shape.to_string(), losses));
    }
    lab.chart("redundancy", &chart)
}

fn fewest_moves(lab: &Experiment) -> Result<()> {
    use Move::{Bands, Columns, Digits, Rows, Stacks, Transpose};
    let shape = Shape::NINE;
    let swaps = [Transpose, Rows(0, 1), Rows(1, 2), Bands(0, 1), Bands(1, 2)];
    let swaps =
        symmetries(shape, swaps.into_iter().chain((1..9).map(|digit| Digits(digit, digit + 1))))?;
    lab.record(
        "whole group over what they generate",
        "13 simple moves",
        Estimate::exact(index(shape, &swaps)?),
    );
    let without =
        |skipped: usize| index(shape, &[&swaps[..skipped], &swaps[skipped + 1..]].concat());
    let least = (0..swaps.len())
        .try_fold(f64::INFINITY, |least, each| without(each).map(|index| least.min(index)))?;
    lab.record(
        "whole group over what they generate",
        "the best 12 of those",
        Estimate::exact(least),
    );

    let compound = |moves: &[Move]| {
        moves.iter().try_fold(Symmetry::identity(shape), |all, step| all.then(&step.on(shape)?))
    };
    let four = [
        compound(&Vec::from_iter((1..9).map(|digit| Digits(digit, digit + 1)).chain([Transpose])))?,
        compound(&[Digits(1, 2)])?,
        compound(&[Rows(0, 1), Stacks(0, 1), Stacks(1, 2)])?,
        compound(&[Bands(0, 1), Columns(0, 1), Columns(1, 2)])?,
    ];
    lab.record(
        "whole group over what they generate",
        "4 compound moves",
        Estimate::exact(index(shape, &four)?),
    );

    // A normal subgroup that holds (ab)² for all swaps a and b leaves a quotient in which they commute.
    // That is a vector space over two elements, and no fewer moves than its dimension can span it.
    let mut rng = Rng::new(lab.seed);
    let mut roots = Vec::from_iter((0..40).map(|_| Symmetry::random(shape, &mut rng)));
    for a in &swaps {
        roots.extend(swaps.iter().map(|b| a.then(b)).collect::<Result<Vec<_>>>()?);
    }
    let squares = roots.iter().map(|root| root.then(root)).collect::<Result<Vec<_>>>()?;
    let (group, mut is_normal) = (Subgroup::generated(shape, &squares)?, true);
    for (swap, square) in
        swaps.iter().flat_map(|swap| squares.iter().map(move |square| (swap, square)))
    {
        is_normal &= group.contains(&swap.then(square)?.then(swap)?);
    }
    let bound =
        if is_normal { Estimate::exact(index(shape, &squares)?.log2()) } else { Estimate::UNKNOWN };
    lab.record("no generating set is smaller than", shape, bound);
    Ok(())
}
