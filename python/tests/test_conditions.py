"""Conditions, levels, selections and tails."""

import pandas as pd
import pytest

import montedoku as md

FOUR = {"size": 4, "clues": 5, "seed": 1}


def corner(puzzle):
    return puzzle.array[0, 0]


def first_cells(draw):
    cells = draw.grid().array.copy()
    cells.flat[draw.clues :] = 0
    return cells


def test_conditions_draw_what_the_command_does(command):
    printed = command("sample --level medium --where spare_clues=..16 --count 3 --seed 1").split()
    for where in ["spare_clues=..16", ["spare_clues=..16"], {"spare_clues": (None, 16)}]:
        assert md.sample(3, level="medium", where=where, seed=1).lines == printed
    with pytest.raises(ValueError, match="where: `rating=12"):
        md.sample(level="easy", where={"rating": (12, None)})


@pytest.mark.parametrize("method", ["rejection", "splitting:walkers=16"])
def test_a_condition_may_be_on_a_function(method):
    puzzles = md.sample(4, **FOUR, where={corner: 3}, where_method=method)
    assert list(puzzles.array[:, 0, 0]) == [3] * 4


def test_a_sweep_of_functions_under_a_condition_resumes_from_its_spec():
    own = {"ensemble": first_cells, "where": {corner: (2, 3)}, "out": "run"}
    md.sweep(**FOUR, **own, solvers="exact", samples=4)
    rows = md.sweep("run/study.toml", **own, samples=8).measures
    assert set(rows["ensemble"]) == {"first_cells where corner=2..3"}
    assert len(rows) == 8 and set(rows["corner"]) <= {2, 3}


def test_a_test_set_shares_no_class_with_a_training_set():
    law = {"size": 4, "clues": 4, "ensemble": "unique", "distinct": True}
    train = md.sample(8, **law, seed=1)
    assert len(md.sample(5, **law, exclude=train, seed=2)) == 5
    with pytest.raises(ValueError, match="only 5 of the 6"):
        md.sample(6, **law, exclude=train, seed=2)


def test_a_tail_is_the_commands_and_may_be_of_a_function(command, same_rows):
    tail = md.tail("solutions", **FOUR, replicas=4, out="tail")
    same_rows(
        tail.table, command("estimate --tail solutions --size 4 --clues 5 --seed 1 --replicas 4")
    )
    pd.testing.assert_frame_equal(md.run_spec("tail/tail.toml", out="tail").table, tail.table)
    assert "4×4 planted puzzles with 5 clues" in tail.chart().svg

    row = md.tail(corner, **FOUR, replicas=8, walkers=8).table.set_index("threshold").loc[4]
    assert 10 ** row["log10_p_low"] < 5 / 16 / 4 < 10 ** row["log10_p_high"] < 0.2
