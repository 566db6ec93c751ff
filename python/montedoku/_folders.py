"""The calls that serve every kind of run."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from . import _core, _dask
from ._chains import Diagnosis
from ._grids import GridCount
from ._job import PathLike, job
from ._rarity import Census
from ._runs import Run, open_run
from ._tail import Tail

_Result: TypeAlias = Run | Census | Tail | GridCount | Diagnosis | Path


def _opened(kind: str, folder: Path, notes: list[str] | None) -> _Result:
    if kind == "sweep":
        return open_run(folder)
    if kind == "estimate":
        return Census(folder, notes)
    if kind == "tail":
        return Tail(folder, notes)
    if kind == "grids":
        return GridCount(folder, notes)
    return Diagnosis(folder, notes) if kind == "diagnose" else folder


def run_spec(
    spec: PathLike,
    *,
    shard: str | None = None,
    out: PathLike | None = None,
    cluster: _dask.Cluster | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> _Result:
    """Runs or resumes a spec file of any kind, as `montedoku run` does.

    It returns what `sweep`, `estimate`, `tail`, `count_grids` or `diagnose` would, or else the
    folder.
    """
    with _dask.pool(cluster, []) as pool, job(threads, progress, "steps") as running:
        finished = _core.run_spec((running, dict(shard=shard, out=out), pool), Path(spec))
    return _opened(*finished)


def merge(parts: Iterable[PathLike], out: PathLike) -> _Result:
    """Joins the shards of a run into the folder `out`, as `montedoku merge` does.

    It returns what `run_spec` would for that run.
    """
    folders = [parts] if isinstance(parts, str | os.PathLike) else parts
    with job() as running:
        finished = _core.merge(running, [Path(part) for part in folders], Path(out))
    return _opened(*finished)
