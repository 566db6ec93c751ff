//! Every ensemble and pattern, through each method, against its exactly enumerated law on 4×4.

use montedoku::{Grid, Shape};

use crate::common::fit::P_VALUE;
use crate::common::four::{PLANTED, admits, check, clash_free, fit_of, minimal, solvable, unique};
use crate::common::{oracle, sample};

#[test]
fn flags_that_ask_for_puzzles_never_give_full_grids() {
    let desk = crate::common::Desk::new();
    for flags in [
        "--ensemble unique --pattern half-turn",
        "--ensemble planted",
        "--pattern mirror",
        "--ensemble minimal",
    ] {
        desk.refuses(&format!("sample {flags} --count 3"), &["--clues", "need a clue count"]);
    }
    let unique = montedoku::sample::Source::new(montedoku::Shape::NINE).ensemble("unique").unwrap();
    assert!(unique.draw(1, 1).is_err());
    let clues = |flags| sample(flags)[0].clues();
    assert!(clues("--sampler chain") == 81 && clues("--ensemble dug") < 40);
}

#[test]
fn the_enumerated_laws_have_the_reference_sizes() {
    let sizes = |clues| [solvable(clues).len(), unique(clues).len(), minimal(clues).len()];
    assert_eq!(
        [4, 5, 6].map(sizes),
        [[164_320, 25_728, 25_728], [652_032, 284_160, 58_368], [1_594_752, 1_041_408, 1536]]
    );
}

#[test]
fn planted_weighs_a_puzzle_by_its_solutions() {
    let right = ["planted", "planted --sampler chain"];
    check(&PLANTED[4], 4, 50_000, &right, &["solvable", "planted --sampler naive"]);
}

#[test]
fn unique_is_uniform() {
    check(&unique(5), 5, 70_000, &["unique:method=rejection"], &["dug", "unique --sampler naive"]);
    let splitting = "unique:method=splitting:start=8";
    check(&unique(4), 4, 6000, &["unique:method=rejection", splitting], &[]);
    check(&unique(5), 5, 6000, &[splitting], &["dug"]);
}

#[test]
fn minimal_is_uniform() {
    check(&minimal(5), 5, 20_000, &["minimal:method=rejection"], &["dug"]);
    check(&minimal(5), 5, 6000, &["minimal:method=splitting"], &["dug"]);
}

#[test]
fn solvable_is_uniform() {
    check(
        &solvable(4),
        4,
        40_000,
        &["solvable:method=planted", "solvable:method=random"],
        &["planted"],
    );
    check(&solvable(4), 4, 6000, &["solvable:method=chain"], &["planted"]);
}

#[test]
fn random_is_uniform() {
    check(
        &clash_free(4),
        4,
        50_000,
        &["random:method=rejection", "random:method=chain"],
        &["planted"],
    );
}

#[test]
fn each_pattern_is_uniform_over_the_cells_that_it_admits() {
    for (pattern, clues) in
        [("balanced", 6), ("digits", 5), ("half-turn", 6), ("mirror", 6), ("diagonal", 6)]
    {
        for (ensemble, mut law) in [("planted", PLANTED[clues].clone()), ("unique", unique(clues))]
        {
            law.retain(|&puzzle, _| admits(pattern, puzzle));
            let right = format!("{ensemble} --pattern {pattern}");
            check(&law, clues, 20_000, &[&right], &[&format!("{right} --sampler naive")]);
        }
    }
}

/// The mistake that the weights of a symmetric pattern are there to avoid.
#[test]
fn a_diagonal_pattern_built_greedily_fails() {
    let (mut law, mut rng, grids) = (PLANTED[6].clone(), montedoku::Rng::new(1), oracle::all_4x4());
    law.retain(|&puzzle, _| admits("diagonal", puzzle));
    let greedy = std::iter::repeat_with(|| {
        let (grid, mut cells) = (&grids[rng.below(288)], vec![0; 16]);
        while cells.iter().filter(|&&digit| digit != 0).count() < 6 {
            let (row, column) = (rng.below(4), rng.below(4));
            [4 * row + column, 4 * column + row]
                .into_iter()
                .for_each(|cell| cells[cell] = grid[cell]);
        }
        Grid::new(Shape::from_side(4).unwrap(), cells).unwrap()
    });
    let draws: Vec<Grid> = greedy.filter(|puzzle| puzzle.clues() == 6).take(20_000).collect();
    assert!(fit_of(&draws, &law) < P_VALUE);
}
