"""OR-Tools CP-SAT on one thread, for `--program 'cpsat=python benches/cpsat.py {seed}'`.

It reads a classic puzzle with square boxes from standard input, and needs `pip install ortools`.
"""

import math
import sys
from collections import defaultdict

from ortools.sat.python import cp_model


def solve(cells: list[int], seed: int) -> None:
    """Prints the solution, from a model with one variable for each candidate."""
    side = math.isqrt(len(cells))
    box = math.isqrt(side)

    def units(cell: int) -> list[int]:
        row, column = divmod(cell, side)
        return [row, side + column, 2 * side + row // box * box + column // box]

    given = {(unit, digit) for cell, digit in enumerate(cells) for unit in units(cell)}
    model, candidates, constraints = cp_model.CpModel(), {}, defaultdict(list)
    for cell in (cell for cell, digit in enumerate(cells) if digit == 0):
        own = units(cell)
        for digit in range(1, side + 1):
            places = [(unit, digit) for unit in own]
            if given.isdisjoint(places):
                candidates[cell, digit] = model.new_bool_var("")
                for constraint in [cell, *places]:
                    constraints[constraint].append(candidates[cell, digit])
    for members in constraints.values():
        model.add_exactly_one(members)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = seed
    solver.parameters.linearization_level = 0
    if solver.solve(model) == cp_model.OPTIMAL:
        for (cell, digit), variable in candidates.items():
            if solver.value(variable):
                cells[cell] = digit
        print(*cells)
    print("c seconds", solver.wall_time)


if __name__ == "__main__":
    line = input()
    digits = line.split() if " " in line else [int(c.replace(".", "0"), 36) for c in line]
    solve([int(digit) for digit in digits], int(sys.argv[1]))
