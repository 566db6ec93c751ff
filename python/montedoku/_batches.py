"""Drawing, counting, solving and measuring batches of puzzles."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core, _tables
from ._board import CLASSIC, RegionsLike, boards_of, keywords, remember
from ._conditions import Where, conditions
from ._ensemble import Ensemble, EnsembleLike
from ._job import Clues, job
from ._measure import Measure, MeasureLike
from ._own import chosen, split
from ._programs import Programs, definitions
from ._puzzles import Puzzles, PuzzlesLike, wrap
from ._solver import Solver, SolverLike, described


def sample(
    count: int = 1,
    *,
    clues: Clues | None = None,
    size: int | None = None,
    box: str | None = None,
    rules: str | None = None,
    regions: RegionsLike | None = None,
    ensemble: EnsembleLike | None = None,
    sampler: str | None = None,
    pattern: str | None = None,
    level: str | None = None,
    where: Where | None = None,
    where_method: str | None = None,
    distinct: bool = False,
    exclude: "PuzzlesLike | None" = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Puzzles:
    """Draws `count` random puzzles for each clue count, as `montedoku sample` does.

    Without `clues` they are full grids. An `ensemble` or a `pattern` needs `clues`, except that
    `dug` then gives minimal puzzles. A note says whether their law is exact, asymptotic or biased.
    `ensemble` is a label, a function, or an `Ensemble`.

    `where` is one or more conditions such as `"rating=6.5..7.5"`, or a dict from labels and
    functions to ranges: `{"rating": (9, None)}`. `level` names a range of the rating.
    `distinct` and `exclude` skip puzzles that are equivalent to earlier ones, or to those given.
    """
    board = keywords(size, box, rules, regions)
    labels, own = split(ensemble, Ensemble)
    if ensemble is not None and len(labels) + len(own) != 1:
        raise ValueError("ensemble: it takes one value, not a list")
    law = dict(board, ensemble=labels or None, sampler=sampler, pattern=pattern)
    texts, measures = conditions(where)
    given = dict(level=level, where=texts, where_method=where_method, distinct=distinct)
    excluded = Puzzles([] if exclude is None else exclude, box, rules, regions)._batch
    with job(threads, progress) as running:
        choices = dict(law | given, count=count, clues=clues, seed=seed)
        return wrap(_core.sample(running, [*own, *measures], excluded, choices))


def count(
    puzzles: PuzzlesLike,
    limit: int = 1_000_000,
    *,
    rules: str | None = None,
    regions: RegionsLike | None = None,
    max_steps: int | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> NDArray[np.int64]:
    """Each puzzle's number of solutions, or `limit` if it has that many or more.

    A count that its budget cuts short raises `RuntimeError`; the measure `solutions` gives a lower
    bound instead. `rules` and `regions` are as for `Puzzles`.
    """
    batch = Puzzles(puzzles, None, rules, regions)._batch
    limits = dict(limit=limit, max_steps=max_steps, timeout=timeout)
    with job(threads, progress) as running:
        return np.frombuffer(_core.count(running, batch, limits), dtype=np.int64).copy()


def _frame(puzzles: Puzzles) -> pd.DataFrame:
    lines = pd.Series(puzzles.lines, dtype=str)
    return pd.DataFrame({"index": np.arange(1, len(puzzles) + 1), "puzzle": lines})


def _with_boards(frame: pd.DataFrame, puzzles: Puzzles) -> pd.DataFrame:
    """A result whose puzzles would otherwise be read back as classic ones."""
    distinct = puzzles._batch.boards()[0]
    if all(rules == CLASSIC for _, _, rules, _ in distinct):
        return frame
    boards = boards_of(puzzles._batch)
    frame = frame.assign(box=[it.box for it in boards], rules=[it.rules for it in boards])
    remember(frame, (it.rules for it in boards), (it.regions for it in boards))
    return frame


def solve(
    puzzles: PuzzlesLike,
    solver: SolverLike | None = None,
    *,
    program: Programs | None = None,
    rules: str | None = None,
    regions: RegionsLike | None = None,
    max_steps: int | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The rows of `montedoku solve`, one for each puzzle. Every solution has been checked.

    `solver` is a label such as `"anneal:restarts=luby"`, a function, or a `Solver`. By default it
    is the `program`, which is as for `sweep`, or else `exact`. A program's rows also have
    `cpu_seconds` and `reported_seconds`.

    `rules` and `regions` are as for `Puzzles`. Unless all are classic, the rows end with `box` and
    `rules`.
    """
    batch = Puzzles(puzzles, None, rules, regions)
    choice = None if solver is None else described(solver)
    choices = dict(program=definitions(program), max_steps=max_steps, timeout=timeout, seed=seed)
    # Python code runs one call at a time, and a run's seconds must not include waiting for another.
    with job(1 if isinstance(choice, Solver) else threads, progress) as running:
        name, is_program, rows = _core.solve(running, batch._batch, choice, choices)
    times = ["cpu_seconds", "reported_seconds"]
    columns = ["status", "solution", "steps", "seconds", "best_cost", "note", *times]
    types = {"steps": "Int64", "best_cost": "Int64", **dict.fromkeys(times, "float64")}
    results = _tables.with_plain_steps(pd.DataFrame(rows, columns=columns).astype(types))
    results = results if is_program else results.drop(columns=times)
    return _with_boards(_frame(batch).assign(solver=name).join(results), batch)


def measure(
    puzzles: PuzzlesLike,
    measures: MeasureLike | Iterable[MeasureLike],
    *,
    rules: str | None = None,
    regions: RegionsLike | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The rows of `montedoku measure`: a column for each measure, and then a note for each.

    `measures` may mix labels, functions and `Measure`s.

    A note gives the reason for a missing value, marks a lower bound, or has a standard error.
    `rules` and `regions`, and the columns that they add, are as for `solve`.
    """
    batch = Puzzles(puzzles, None, rules, regions)
    parts = chosen(measures.split(",") if isinstance(measures, str) else measures, Measure)
    for name in (part.name for part in parts if isinstance(part, Measure)):
        if name in ("index", "puzzle", "box", "rules") or name.endswith("_note"):
            raise ValueError(f"`{name}` cannot name a measure, since other columns have such names")
    with job(threads, progress) as running:
        names, rows = _core.measure(running, batch._batch, parts, dict(seed=seed))
    frame = _frame(batch)
    for at, name in enumerate(names):
        frame[name] = pd.Series([row[at][0] for row in rows], dtype=float)
    for at, name in enumerate(names):
        frame[f"{name}_note"] = pd.Series([row[at][1] or None for row in rows], dtype=object)
    return _with_boards(frame, batch)
