"""Sweeps."""

import os
from collections.abc import Iterable, Sequence

from . import _core, _dask
from ._board import RegionsLike, keywords
from ._conditions import Where, conditions
from ._ensemble import Ensemble, EnsembleLike
from ._job import Clues, Labels, PathLike, job
from ._measure import Measure, MeasureLike
from ._own import Own, fingerprinted, split
from ._programs import Programs, definitions
from ._puzzles import PuzzlesLike
from ._runs import Run
from ._solver import Solver, SolverLike
from ._sources import for_sweep


def _labels(choice: object, labels: list[str], own: Sequence[Own]) -> list[str] | None:
    """A keyword as the core takes it, which overrides a spec file even if all are functions."""
    return None if choice is None else labels or [part.name for part in own]


def sweep(
    spec: PathLike | None = None,
    *,
    size: int | Iterable[int] | None = None,
    box: Labels | None = None,
    rules: Labels | None = None,
    regions: RegionsLike | None = None,
    ensemble: EnsembleLike | Iterable[EnsembleLike] | None = None,
    sampler: Labels | None = None,
    pattern: Labels | None = None,
    level: Labels | None = None,
    where: Where | None = None,
    where_method: str | None = None,
    clues: Clues | None = None,
    solvers: SolverLike | Iterable[SolverLike] | None = None,
    program: Programs | None = None,
    measures: MeasureLike | Iterable[MeasureLike] | None = None,
    samples: int | None = None,
    repeats: int | None = None,
    block: int | None = None,
    max_steps: int | None = None,
    timeout: float | None = None,
    input: "PathLike | PuzzlesLike | None" = None,
    shard: str | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    cluster: _dask.Cluster | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Run:
    """Runs solvers and measures over clue counts into a run folder, as `montedoku sweep` does.

    The keywords override the spec file, if there is one. A call with the same `out` resumes or
    extends the run.

    `solvers`, `measures` and `ensemble` may each mix labels and functions, bare or as a `Solver`, a
    `Measure` or an `Ensemble`. An empty list of solvers leaves only the measures. With a function
    as a solver the sweep has one thread, so that no run's seconds include waiting for the GIL.

    `where` is as for `sample`. A function in it is also taken as a measure.

    `program` defines outside programs, for `solvers` to name: `{"tabu": "./tabu {file} {seed}"}`,
    or one or more strings `"NAME=COMMAND"`. Without `solvers`, they are the ones that run.

    `input` is a file's path, or a batch of puzzles. Each size, or each of those puzzles, is taken
    under each of `rules`. `regions` is a jigsaw's map, as for `Puzzles`.

    `cluster` is a `distributed.Client` or a scheduler's address. Its workers need this build of
    the package and no shared disk, and give the rows that a local run would.
    """
    solver_labels, own_solvers = split(solvers, Solver)
    measure_labels, own_measures = split(measures, Measure)
    ensemble_labels, own_ensembles = split(ensemble, Ensemble)
    texts, conditioned = conditions(where)
    known = [(part.name, part.function) for part in own_measures]
    own_measures += [part for part in conditioned if (part.name, part.function) not in known]
    own = [*own_solvers, *own_measures, *own_ensembles]
    is_path = input is None or type(input) is str or isinstance(input, os.PathLike)
    names = rules.split(",") if isinstance(rules, str) else [] if rules is None else list(rules)
    puzzles = input if is_path else for_sweep(input, names, regions)
    with (
        fingerprinted(own),
        _dask.pool(cluster, own) as pool,
        job(1 if own_solvers and pool is None else threads, progress, "trials") as running,
    ):
        choices = dict(
            keywords(size, box, None if rules is None else names, regions),
            spec=spec,
            ensemble=_labels(ensemble, ensemble_labels, own_ensembles),
            sampler=sampler,
            pattern=pattern,
            level=level,
            where=texts,
            where_method=where_method,
            clues=clues,
            solvers=None if solvers is None else solver_labels or "none",
            program=definitions(program),
            measures=_labels(measures, measure_labels, own_measures),
            samples=samples,
            repeats=repeats,
            block=block,
            max_steps=max_steps,
            timeout=timeout,
            input=puzzles,
            shard=shard,
            seed=seed,
            out=out,
        )
        folder, statistics = _core.sweep((running, choices, pool), own)
    return Run(statistics, folder)
