"""How rare unique and minimal puzzles are."""

from pathlib import Path

from . import _chart, _core, _dask, _tables
from ._job import PathLike, flags, job


class Census:
    """What `estimate` found. It displays as its chart of P(unique)."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        """Where its table, charts and replicas are."""
        self.table = _tables.read(folder / "estimate.csv")
        """The table that `montedoku estimate` prints: a row for each clue count, falling."""
        self._place = folder.resolve()

    def chart(self, name: str = "p_unique") -> _chart.Chart:
        """The chart `p_unique` or `counts`."""
        return _chart.saved(self._place, "", name, ["p_unique", "counts"])

    def __repr__(self) -> str:
        return f"Census({str(self.folder)!r})"

    def _repr_svg_(self) -> str:
        return self.chart().svg


def estimate(
    down_to: int | str,
    *,
    size: int | None = None,
    box: str | None = None,
    replicas: int | None = None,
    walkers: int | None = None,
    start: int | str | None = None,
    sampler: str | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    cluster: _dask.Cluster | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Census:
    """Estimates how many puzzles are unique and minimal, as `montedoku estimate` does.

    Without `walkers`, a pilot run chooses them for each clue count.
    A call with the same `out` resumes, and may add replicas. `cluster` is as for `sweep`.
    """
    choices = flags(
        down_to=down_to,
        size=size,
        box=box,
        replicas=replicas,
        walkers=walkers,
        start=start,
        sampler=sampler,
        seed=seed,
        out=out,
    )
    with _dask.pool(cluster, []) as pool, job(threads, progress, "stages") as running:
        return Census(_core.estimate(running, choices, pool))
