//! The samplers of full grids, held to exact and published values on what `sample` prints.

use crate::common::fit::{ERRORS, P_VALUE, distance, fit, lag_correlation, mean_and_variance};
use crate::common::{oracle, sample};

/// The mean rectangles of a uniform grid, and that figure's standard error.
fn reference(side: usize) -> (f64, f64) {
    match side {
        4 => (16.0 / 3.0, 0.0),
        6 => (7.323529, 0.0),
        9 => (11.577, 0.001),
        16 => (30.12, 0.05),
        25 => (59.9, 0.15),
        _ => unreachable!(),
    }
}

fn rectangles(side: usize, sampler: &str, count: usize) -> Vec<f64> {
    let grids = sample(&format!("--size {side} --sampler {sampler} --count {count}"));
    assert_eq!(grids.len(), count);
    assert!(grids.iter().all(|grid| grid.solves(grid)));
    grids.iter().map(|grid| grid.rectangles() as f64).collect()
}

fn errors(side: usize, sampler: &str) -> f64 {
    distance(&rectangles(side, sampler, if side <= 9 { 20_000 } else { 400 }), reference(side))
}

fn fit_4x4(sampler: &str) -> f64 {
    let uniform = oracle::all_4x4().into_iter().map(|grid| (grid, 1.0)).collect();
    let grids = sample(&format!("--size 4 --sampler {sampler} --count 50000"));
    fit(grids.iter().map(|grid| grid.cells().to_vec()), &uniform)
}

#[test]
fn the_chain_is_uniform_over_all_288_small_grids() {
    assert!(fit_4x4("chain") > P_VALUE);
}

#[test]
fn the_exact_sampler_is_uniform() {
    assert!(fit_4x4("exact") > P_VALUE);
    assert!(distance(&rectangles(6, "exact", 100_000), reference(6)) < ERRORS);
    let million = rectangles(9, "exact", 1_000_000);
    assert!(distance(&million, reference(9)) < ERRORS);
    assert!((mean_and_variance(&million).1.sqrt() - 3.517).abs() < 0.012);
    assert!(lag_correlation(&million).abs() * 1000.0 < ERRORS);
}

/// Rectangles cannot see a symmetry that was left out, and this can.
#[test]
fn the_exact_sampler_favours_no_place_and_no_label() {
    let grids = sample("--count 100000");
    // In another row, a cell's digit is as likely in any box as in any other that can hold it.
    for (cell, row) in [(0, 1), (40, 5), (80, 0), (13, 7)] {
        let is_open = |column: usize| {
            column != cell % 9 && (row / 3 != cell / 27 || column / 3 != cell % 9 / 3)
        };
        let weight = |column: usize| {
            if row / 3 != cell / 27 && column / 3 == cell % 9 / 3 { 1.5 } else { 1.0 }
        };
        let places = (0..9).filter(|&column| is_open(column));
        let law = places
            .flat_map(|column| (1..=9).map(move |digit| ((digit, column), weight(column))))
            .collect();
        let seen = grids.iter().map(|grid| {
            let digit = grid.cells()[cell];
            (digit, grid.cells()[9 * row..].iter().position(|&other| other == digit).unwrap())
        });
        assert!(fit(seen, &law) > P_VALUE, "{cell}, {row}");
    }
}

#[test]
fn the_chain_has_the_right_rectangles_at_every_size() {
    for side in [4, 6, 9, 16, 25] {
        let errors = errors(side, "chain");
        assert!(errors < ERRORS, "{side}: {errors}");
    }
}

#[test]
fn each_knock_out_passes_alone_and_fails_without_its_correction() {
    for kind in ["cells", "digits", "rows", "columns"] {
        let right = errors(6, &format!("chain:knockout={kind}"));
        let wrong = errors(6, &format!("chain:knockout={kind}:accept=all"));
        assert!(right < ERRORS && wrong > ERRORS, "{kind}: {right}, {wrong}");
    }
}

#[test]
fn the_biased_samplers_fail() {
    for sampler in ["naive", "chain:accept=all"] {
        assert!(fit_4x4(sampler) < P_VALUE, "{sampler}");
        for side in [4, 6, 9] {
            assert!(errors(side, sampler) > ERRORS, "{sampler} on {side}");
        }
    }
}

#[test]
fn naive_is_the_recipe_whose_grids_have_ten_and_a_half_rectangles() {
    assert!(distance(&rectangles(9, "naive", 5000), (10.5, 0.03)) < ERRORS);
}

#[test]
fn default_thinning_leaves_no_correlation_where_less_does() {
    for (side, count) in [(6, 10_000), (9, 10_000), (16, 1000)] {
        let errors =
            |sampler| lag_correlation(&rectangles(side, sampler, count)) * (count as f64).sqrt();
        assert!(errors("chain").abs() < ERRORS, "{side}");
        assert!(errors("chain:thin=3") > ERRORS, "{side}");
    }
}

/// A sweep takes only the first grid of each chain, which is all but the start without burn-in.
#[test]
fn the_first_grid_of_a_chain_is_fair_only_after_burn_in() {
    for (side, chains) in [(9, 5000), (16, 400)] {
        let first = |sampler: &str| {
            let all = rectangles(side, &format!("{sampler}:thin=1"), 16 * chains);
            distance(&all.into_iter().step_by(16).collect::<Vec<_>>(), reference(side))
        };
        assert!(first("chain") < ERRORS, "{side}");
        assert!(first("chain:burn_in=20") > ERRORS, "{side}");
    }
}

#[test]
fn every_kind_of_box_gets_lawful_grids() {
    for label in ["3x2", "2x5", "4x3", "2x32", "8x8"] {
        let shape = label
            .split_once('x')
            .map(|(r, c)| montedoku::Shape::new(r.parse().unwrap(), c.parse().unwrap()));
        let grids = montedoku::sample::Source::new(shape.unwrap().unwrap()).draw(2, 1).unwrap();
        assert!(grids.iter().all(|grid| grid.solves(grid)) && grids[0] != grids[1], "{label}");
    }
}
