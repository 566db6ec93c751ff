"""How rare a measure's extreme values are."""

from pathlib import Path

import pandas as pd

from . import _chart, _core, _dask, _tables
from ._board import RegionsLike, keywords
from ._job import PathLike, job
from ._measure import Measure, MeasureLike
from ._own import fingerprinted


class Tail:
    """What `tail` found. It displays as its chart."""

    def __init__(self, folder: Path, notes: list[str] | None) -> None:
        self.folder = folder
        """Where its table, chart and replicas are."""
        self._table = None if notes is None else _tables.read(folder / "tail.csv")
        self._place = folder.resolve()

    @property
    def table(self) -> pd.DataFrame:
        """The table that `montedoku estimate --tail` prints: a row for each threshold."""
        return _tables.required(self._table, self.folder)

    def chart(self) -> _chart.Chart:
        """The probabilities against their thresholds."""
        _tables.required(self._table, self.folder)
        return _chart.saved(self._place, "", "tail", ["tail"])

    def __repr__(self) -> str:
        return f"Tail({str(self.folder)!r})"

    def _repr_svg_(self) -> str | None:
        return None if self._table is None else self.chart().svg


def tail(
    measure: MeasureLike,
    *,
    clues: int | str | None = None,
    ensemble: str | None = None,
    sampler: str | None = None,
    pattern: str | None = None,
    size: int | None = None,
    box: str | None = None,
    rules: str | None = None,
    regions: RegionsLike | None = None,
    side: str | None = None,
    to: float | None = None,
    decades: int | None = None,
    replicas: int | None = None,
    walkers: int | None = None,
    shard: str | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    cluster: _dask.Cluster | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Tail:
    """Estimates P(measure ≥ x) far into the tail, as `montedoku estimate --tail` does.

    `measure` is a label, a function or a `Measure`. `out`, `shard` and `cluster` are as for
    `estimate`, except that a function takes no shards and no cluster.
    """
    own = (
        []
        if isinstance(measure, str)
        else [measure if isinstance(measure, Measure) else Measure(measure)]
    )
    if own and (shard is not None or cluster is not None):
        raise ValueError("the tail of a function takes no shard and no cluster")
    choices = dict(
        keywords(size, box, rules, regions),
        tail=own[0].name if own else measure,
        clues=clues,
        ensemble=ensemble,
        sampler=sampler,
        pattern=pattern,
        side=side,
        to=to,
        decades=decades,
        replicas=replicas,
        walkers=walkers,
        shard=shard,
        seed=seed,
        out=out,
    )
    with (
        fingerprinted(own),
        _dask.pool(cluster, []) as pool,
        job(threads, progress, "stages") as running,
    ):
        return Tail(*_core.tail((running, choices, pool), own[0] if own else None)[1:])
