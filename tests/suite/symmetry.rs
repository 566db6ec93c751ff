//! The group and its canonical forms, against the definitions and the published class counts.

use std::collections::{HashMap, HashSet};

use crate::common::fit::{P_VALUE, fit};
use crate::common::{Desk, PUZZLE, oracle, text};
use montedoku::sample::Source;
use montedoku::symmetry::{Move, Symmetry, canonical, order};
use montedoku::{Grid, Rng, Shape};

fn shape(rows: usize, columns: usize) -> Shape {
    Shape::new(rows, columns).unwrap()
}

/// Every product of the moves that `keep` admits.
fn generated(shape: Shape, keep: impl Fn(&Move) -> bool) -> HashSet<Symmetry> {
    let moves = Move::all(shape).into_iter().filter(keep).map(|step| step.on(shape).unwrap());
    let (moves, mut waiting) = (Vec::from_iter(moves), vec![Symmetry::identity(shape)]);
    let mut group = HashSet::from_iter(waiting.clone());
    while let Some(known) = waiting.pop() {
        let products = moves.iter().map(|step| known.then(step).unwrap());
        waiting.extend(products.filter(|product| group.insert(product.clone())));
    }
    group
}

/// Planted puzzles of any density, full grids, and arbitrary cells in a few digits, which clash.
fn any_board(shape: Shape, rng: &mut Rng) -> Grid {
    let (cells, most) = (shape.cells(), 1 + rng.below(shape.cells()));
    let clues = [cells, rng.below(cells), rng.below(most)][rng.below(3)];
    if rng.below(3) > 0 {
        return Source::new(shape).clues(clues).draw(1, rng.bits()).unwrap().remove(0);
    }
    let digits = 1 + rng.below(shape.side());
    let cell = |_| if rng.below(cells) < clues { 1 + rng.below(digits) as u8 } else { 0 };
    Grid::new(shape, (0..cells).map(cell).collect()).unwrap()
}

#[test]
fn the_moves_generate_the_group_and_random_elements_are_uniform_on_it() {
    let (four, mut rng) = (shape(2, 2), Rng::new(1));
    let weights: HashMap<_, _> = generated(four, |_| true).into_iter().map(|s| (s, 1.0)).collect();
    assert_eq!((weights.len(), order(four)), (3072, Some(3072)));
    assert!(fit((0..60_000).map(|_| Symmetry::random(four, &mut rng)), &weights) > P_VALUE);

    let moves = Move::all(four);
    let mut step = |at: Symmetry, _| at.then(&moves[rng.below(moves.len())].on(four)?);
    let walks = (0..20_000).map(|_| (0..8).try_fold(Symmetry::identity(four), &mut step).unwrap());
    assert!(fit(walks, &weights) < P_VALUE);

    assert_eq!(order(Shape::NINE), Some(1_218_998_108_160));
    assert_eq!((order(shape(2, 3)), order(shape(8, 8))), (Some(3456 * 720), None));
}

#[test]
fn composition_and_inverse_act_as_they_say_on_every_shape() {
    let mut rng = Rng::new(1);
    for shape in (2..=32).flat_map(|r| (2..=32).flat_map(move |c| Shape::new(r, c))) {
        for _ in 0..8 {
            let cells = (0..shape.cells()).map(|_| rng.below(shape.side() + 1) as u8);
            let grid = Grid::new(shape, cells.collect()).unwrap();
            let [a, b] = [(); 2].map(|()| Symmetry::random(shape, &mut rng));
            let in_turn = b.apply(&a.apply(&grid).unwrap()).unwrap();
            assert_eq!(a.then(&b).unwrap().apply(&grid).unwrap(), in_turn);
            assert_eq!(a.then(&a.inverse()).unwrap(), Symmetry::identity(shape));
        }
    }
}

#[test]
fn each_move_does_what_its_name_says_or_is_refused() {
    let grid: Grid = "12.4341.21434321".parse().unwrap();
    for (step, image) in [
        (Move::Rows(0, 1), "341.12.421434321"),
        (Move::Bands(0, 1), "2143432112.4341."),
        (Move::Columns(2, 3), "124.34.121344312"),
        (Move::Stacks(1, 0), ".4121.3443212143"),
        (Move::Digits(1, 4), "42.1314.24131324"),
        (Move::Transpose, "13242413.1424.31"),
    ] {
        assert_eq!(step.on(grid.shape()).unwrap().apply(&grid).unwrap().to_string(), image);
    }
    for (step, cause) in [
        (Move::Rows(1, 2), "stay in its band"),
        (Move::Stacks(0, 2), "off the board"),
        (Move::Columns(usize::MAX, 0), "off the board"),
        (Move::Digits(0, 1), "from 1"),
        (Move::Transpose, "not square"),
    ] {
        assert!(step.on(shape(2, 3)).unwrap_err().to_string().contains(cause), "{step:?}");
    }
    let nine = Symmetry::identity(Shape::NINE);
    assert!(nine.apply(&grid).is_err() && nine.then(&Symmetry::identity(grid.shape())).is_err());
}

#[test]
fn the_form_is_the_least_image_and_automorphisms_are_those_that_give_it() {
    let mut rng = Rng::new(1);
    for (shape, boards) in [(shape(2, 2), 1000), (shape(2, 3), 100), (shape(3, 2), 100)] {
        let layouts = generated(shape, |step| !matches!(step, Move::Digits(..)));
        for _ in 0..boards {
            let board = any_board(shape, &mut rng);
            // For one layout, the least labels are those in order of first appearance.
            let mut seen = Vec::new();
            let images = Vec::from_iter(layouts.iter().map(|layout| {
                seen = vec![0];
                let label = |digit: &u8| {
                    seen.extend((!seen.contains(digit)).then_some(*digit));
                    seen.iter().position(|other| other == digit).unwrap() as u8
                };
                Vec::from_iter(layout.apply(&board).unwrap().cells().iter().map(label))
            }));
            let (least, form) = (images.iter().min().unwrap(), canonical(&board).unwrap());
            let ties = images.iter().filter(|&image| image == least).count();
            let relabellings: usize = (1..=shape.side() + 1 - seen.len()).product();
            assert_eq!(form.grid.cells(), least, "{board}");
            assert_eq!(form.automorphisms, (ties * relabellings) as u64, "{board}");
        }
    }
}

#[test]
fn a_random_symmetry_changes_neither_form_nor_automorphisms() {
    let mut rng = Rng::new(1);
    for shape in [shape(2, 4), shape(4, 2), Shape::NINE] {
        for _ in 0..100 {
            let board = any_board(shape, &mut rng);
            let twin = Symmetry::random(shape, &mut rng).apply(&board).unwrap();
            let [form, same] = [&board, &twin].map(|board| canonical(board).unwrap());
            assert_eq!((&form.grid, form.automorphisms), (&same.grid, same.automorphisms));
            assert_eq!(same.symmetry.apply(&twin).unwrap(), form.grid);
        }
    }
}

#[test]
fn the_classes_of_small_grids_are_as_published_and_their_sizes_add_up() {
    for (shape, classes, grids) in
        [(shape(2, 2), 2, 288), (shape(2, 3), 49, 28_200_960), (shape(3, 2), 49, 28_200_960)]
    {
        let first_row = (1..=shape.cells()).map(|at| if at <= shape.side() { at as u8 } else { 0 });
        let all = oracle::solutions(&Grid::new(shape, first_row.collect()).unwrap());
        let forms = all.into_iter().map(|cells| canonical(&Grid::new(shape, cells).unwrap()));
        let forms: HashMap<_, _> = forms.flatten().map(|f| (f.grid, f.automorphisms)).collect();
        let sizes = forms.values().map(|&same| order(shape).unwrap() / u128::from(same));
        assert_eq!((forms.len(), sizes.sum::<u128>()), (classes, grids));
    }
}

#[test]
fn the_most_symmetric_boards_have_their_known_automorphisms() {
    let whole = order(Shape::NINE).unwrap() as u64;
    let shift = |row: usize| (0..9).map(move |c| (c / 3 + row) % 3 * 3 + (c + row / 3) % 3 + 1);
    let regular: String = (0..9).flat_map(shift).map(|digit| digit.to_string()).collect();
    for (text, automorphisms) in [
        (".".repeat(81), whole),
        (format!("{:.<81}", "5"), whole / 729),
        ("7".repeat(81), whole / 9),
        (regular, 648),
    ] {
        assert_eq!(canonical(&text.parse().unwrap()).unwrap().automorphisms, automorphisms);
    }
}

#[test]
fn transform_draws_equivalent_puzzles_and_canon_joins_them() {
    let desk = Desk::new();
    let twins = desk.ok("transform - --count 30 --seed 1", PUZZLE).stdout;
    assert_eq!(twins.lines().collect::<HashSet<_>>().len(), 30);
    assert_eq!(twins, desk.ok("transform - --count 30 --seed 1 --threads 1", PUZZLE).stdout);
    let form = canonical(&PUZZLE.parse().unwrap()).unwrap().grid;
    assert_eq!(desk.ok("canon -", &twins).stdout, format!("{form}\n").repeat(30));
    assert_eq!(desk.ok("canon - --automorphisms", PUZZLE).stdout, format!("{form},1\n"));

    let blanks = |line: &str| Vec::from_iter(line.trim().chars().map(|symbol| symbol == '.'));
    let tally = |line: &str| Vec::from_iter(('1'..='9').map(|digit| line.matches(digit).count()));
    let [labels, cells] = ["labels", "cells"]
        .map(|part| desk.ok(&format!("transform - --only {part} --seed 1"), PUZZLE).stdout);
    assert!(blanks(&labels) == blanks(PUZZLE) && tally(&labels) != tally(PUZZLE));
    assert!(blanks(&cells) != blanks(PUZZLE) && tally(&cells) == tally(PUZZLE));

    desk.write("ten.txt", &".".repeat(100));
    desk.refuses("canon ten.txt", &["puzzle 1", "up to 9×9, not 10×10"]);
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_17_clue_puzzles_stay_distinct_under_any_symmetry() {
    let (desk, puzzles) = (Desk::new(), text("puzzles/17clue.txt"));
    let forms = desk.ok("canon -", &puzzles).stdout;
    assert_eq!(forms.lines().collect::<HashSet<_>>().len(), 49_158);
    assert!(desk.ok("canon -", &desk.ok("transform - --seed 1", &puzzles).stdout).stdout == forms);
}
