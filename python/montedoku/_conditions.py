"""The keyword `where`."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._measure import Measure

Where: TypeAlias = str | Iterable[str] | Mapping[Any, float | tuple[float | None, float | None]]


def conditions(where: Where | None) -> tuple[list[str] | None, list[Measure]]:
    """Each condition as the command takes it, and the user's own measures among them."""
    if where is None:
        return None, []
    if not isinstance(where, Mapping):
        return [where] if isinstance(where, str) else list(where) or None, []
    texts, own = [], []
    for key, limits in where.items():
        measure = key if isinstance(key, str | Measure) else Measure(key)
        if isinstance(measure, Measure):
            own.append(measure)
        ends = limits if isinstance(limits, tuple | list) else (limits, limits)
        if len(ends) != 2:
            raise ValueError(f"where: {limits!r} is not one number or a pair (low, high)")
        low, high = ("" if end is None else repr(float(end)) for end in ends)
        texts.append(f"{measure if isinstance(measure, str) else measure.name}={low}..{high}")
    return texts or None, own
