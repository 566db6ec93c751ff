//! The SAT solver, and the formula that `export` writes.

use crate::common::{Desk, records, sample};
use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use montedoku::Grid;
use montedoku::solve::exact;

/// Every model of the exported file, as the grid that its comments spell.
fn models(puzzle: &Grid) -> Vec<Grid> {
    let text = Desk::new().ok("export - --to dimacs", &puzzle.to_string()).stdout;
    let numbers =
        |line: &str| -> Vec<i32> { line.split(' ').filter_map(|word| word.parse().ok()).collect() };
    let (comments, formula): (Vec<&str>, Vec<&str>) =
        text.lines().partition(|line| line.starts_with('c'));
    let [variables, clauses] = numbers(formula[0])[..] else { panic!("{}", formula[0]) };
    assert_eq!(clauses as usize, formula.len() - 1);

    let mut solver = BasicSolver::default();
    for line in &formula[1..] {
        let literals = numbers(line.strip_suffix(" 0").unwrap()).into_iter();
        let mut clause =
            literals.map(|n| Lit::new(solver.var_of_int(n.unsigned_abs() - 1), n > 0)).collect();
        solver.add_clause_reuse(&mut clause);
    }
    assert_eq!(solver.num_vars(), variables as u32);
    let mut grids = Vec::new();
    while grids.len() < 300 && solver.solve_limited(&[]) == lbool::TRUE {
        let (model, mut cells) = (solver.get_model().to_vec(), puzzle.cells().to_vec());
        for comment in &comments[2..] {
            let [variable, row, column, digit] = numbers(comment)[..] else { panic!("{comment}") };
            if model[variable as usize - 1] == lbool::TRUE {
                cells[(row as usize - 1) * puzzle.shape().side() + column as usize - 1] =
                    digit as u8;
            }
        }
        grids.push(Grid::new(puzzle.shape(), cells).unwrap());
        let mut other = (0..)
            .zip(model)
            .map(|(n, value)| Lit::new(solver.var_of_int(n), value != lbool::TRUE))
            .collect();
        solver.add_clause_reuse(&mut other);
    }
    grids
}

#[test]
fn the_formula_has_one_model_for_each_solution() {
    let odd = ["................", "11..............", "1234341221434321"]
        .map(|text| text.parse().unwrap());
    // The sparse 18×18 has constraints that are split into groups.
    for puzzle in
        [sample("--clues 30 --count 5"), sample("--size 18 --clues 8"), odd.into()].concat()
    {
        let mut models = models(&puzzle);
        assert!(models.iter().all(|model| model.solves(&puzzle)));
        assert_eq!(models.len() as u64, exact::count(&puzzle, 300));
        models.sort_by(|a, b| a.cells().cmp(b.cells()));
        assert!(models.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn sat_solves_a_hard_large_board() {
    let puzzle = sample("--size 25 --clues 45%")[0].to_string();
    assert_eq!(
        records(&Desk::new().ok("solve - --solver sat", &puzzle).stdout)[0]["status"],
        "solved"
    );
}
