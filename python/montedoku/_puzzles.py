"""Puzzles, as strings and as arrays."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, TypeAlias, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _picture
from ._core import Batch
from ._job import PathLike, say

PuzzlesLike: TypeAlias = "Puzzles | str | Iterable[str] | pd.DataFrame | ArrayLike"

_SHOWN = 8


class Puzzle(str):
    """One puzzle or full grid. It is its own line, row by row with `.` for a blank.

    `Puzzle(source)` takes text in any form that the tool reads, or a square array with 0 for a
    blank. `box`, such as `"3x2"`, is needed only where the box is not the squarest.
    """

    _batch: Batch

    def __new__(cls, source: PuzzlesLike, box: str | None = None) -> Self:
        batch = Puzzles(source, box)._batch
        if len(batch) != 1:
            raise ValueError(f"there are {len(batch)} puzzles; give just one, or use Puzzles")
        return cls._of(batch)

    @classmethod
    def _of(cls, batch: Batch) -> Self:
        puzzle = str.__new__(cls, batch.lines()[0])
        puzzle._batch = batch
        return puzzle

    def __reduce__(self) -> tuple[type[Self], tuple[NDArray[np.uint8], str]]:
        return type(self), (self.array, self.box)

    @property
    def box(self) -> str:
        """The rows and columns of a box, such as `"2x3"`."""
        return _labels(self._batch)[0]

    @property
    def clues(self) -> int:
        """The number of filled cells."""
        return int(np.count_nonzero(self.array))

    @property
    def array(self) -> NDArray[np.uint8]:
        """A new square array of its digits, with 0 for a blank."""
        cells = _cells(self._batch)
        return cells.reshape(math.isqrt(cells.size), -1)

    def _repr_svg_(self) -> str:
        symbols = self.split() if " " in self else list(self)
        shown = ["" if symbol in (".", "0") else symbol for symbol in symbols]
        return _picture.draw(shown, *self._batch.boxes()[0])


class Puzzles(Sequence[Puzzle]):
    """A batch of puzzles. Every function that takes one also takes what this does:

    - text in any form that the tool reads, or a list or series with a puzzle in each string;
    - a data frame with a column `puzzle`, and perhaps `box`;
    - an array of shape (count, side, side) or (count, cells), with 0 for a blank. A square array
      of up to 64 rows is one puzzle, so give sixteen 4×4 puzzles the first shape.

    `box`, such as `"3x2"`, is needed only where the box is not the squarest.
    """

    def __init__(self, source: PuzzlesLike, box: str | None = None) -> None:
        self._batch: Batch = _convert(source, box)

    def __reduce__(self) -> tuple[type[Self], tuple[list[Puzzle]]]:
        return type(self), (list(self),)

    def __len__(self) -> int:
        return len(self._batch)

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...
    @overload
    def __getitem__(self, index: slice) -> "Puzzles": ...
    def __getitem__(self, index: int | slice) -> "Puzzle | Puzzles":
        if not isinstance(index, slice) and not -len(self) <= index < len(self):
            raise IndexError(f"there is no puzzle {index} among {len(self)}")
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return wrap(self._batch.pick(list(chosen)))
        return Puzzle._of(self._batch.pick([chosen]))

    def __iter__(self) -> Iterator[Puzzle]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Puzzles):
            return NotImplemented
        ours, theirs = self._batch, other._batch
        return (ours.boxes(), ours.cells()) == (theirs.boxes(), theirs.cells())

    @property
    def lines(self) -> list[str]:
        """Each puzzle's line, as a plain string."""
        return self._batch.lines()

    @property
    def array(self) -> NDArray[np.uint8]:
        """A new array of shape (count, side, side), with 0 for a blank."""
        sides = {rows * columns for rows, columns in self._batch.boxes()}
        if len(sides) > 1:
            raise ValueError(f"puzzles of sides {sorted(sides)} do not fit one array")
        side = sides.pop() if sides else 0
        return _cells(self._batch).reshape(len(self), side, side)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("puzzles have no array to share; allow a copy")
        return np.asarray(self.array, dtype=dtype)

    def __repr__(self) -> str:
        more = [f"and {len(self) - _SHOWN:,} more"] if len(self) > _SHOWN else []
        return "Puzzles([" + ",\n         ".join([*map(repr, self[:_SHOWN].lines), *more]) + "])"

    def _repr_html_(self) -> str:
        pictures = " ".join(puzzle._repr_svg_() for puzzle in self[:_SHOWN])
        return f"<div>{pictures}<p>{min(len(self), _SHOWN)} of {len(self):,} puzzles</p></div>"


def wrap(batch: Batch) -> Puzzles:
    puzzles = Puzzles.__new__(Puzzles)
    puzzles._batch = batch
    return puzzles


def _labels(batch: Batch) -> list[str]:
    return [f"{rows}x{columns}" for rows, columns in batch.boxes()]


def _cells(batch: Batch) -> NDArray[np.uint8]:
    return np.frombuffer(batch.cells(), dtype=np.uint8).copy()


def _noted(read: tuple[Batch, list[str]]) -> Batch:
    for note in read[1]:
        say(note)
    return read[0]


def _from_array(array: NDArray[Any], box: str | None) -> Batch:
    if array.dtype.kind not in "iuf":
        raise ValueError("puzzles must be all text, or an array of numbers with 0 for a blank")
    is_square = array.ndim in (2, 3) and array.shape[-1] == array.shape[-2] <= 64
    side = array.shape[-1] if is_square else math.isqrt(array.shape[-1]) if array.ndim else 0
    if not is_square and not (array.ndim in (1, 2) and side * side == array.shape[-1]):
        raise ValueError(
            f"an array of shape {array.shape} holds no puzzles; "
            "give it the shape (side, side), (count, side, side) or (count, cells)"
        )
    is_digit = (array >= 0) & (array <= side)
    if array.dtype.kind == "f":
        is_digit &= array == np.floor(array)
    if not is_digit.all():
        place = tuple(np.argwhere(~is_digit)[0].tolist())
        raise ValueError(
            f"the array has {array[place]} at {place}; digits are 1 to {side}, and 0 is a blank"
        )
    return Batch.from_cells(array.astype(np.uint8).tobytes(), dict(size=side, box=box))


def _from_items(items: list[Any], box: str | None) -> Batch:
    kinds = set(map(type, items))
    if not any(issubclass(kind, str) for kind in kinds) and items:
        return _from_array(np.asarray(items), box)
    if not all(issubclass(kind, str) for kind in kinds):
        index, item = next(pair for pair in enumerate(items) if not isinstance(pair[1], str))
        raise ValueError(f"puzzles[{index}]: {item!r} is not text, as the others are")
    if Puzzle in kinds:
        # A line does not say what its box is.
        return Batch.join([Puzzle(item, box)._batch for item in items])
    return _noted(Batch.from_items(items, dict(box=box)))


def _convert(source: Any, box: str | None) -> Batch:
    if isinstance(source, Puzzles | Puzzle):
        if box is not None and set(_labels(source._batch)) - {box}:
            raise ValueError(f"these puzzles already have a box, and it is not {box}")
        return source._batch
    if isinstance(source, str):
        return _noted(Batch.from_text(source, dict(box=box)))
    if isinstance(source, pd.DataFrame):
        if "puzzle" not in source:
            raise ValueError("the data frame has no column `puzzle`")
        if "box" in source and len(source):
            text = source[["box", "puzzle"]].to_csv(index=False)
            return _noted(Batch.from_text(text, dict(box=box)))
        source = source["puzzle"]
    if isinstance(source, np.ndarray) and source.dtype.kind not in "OUT":
        return _from_array(source, box)
    if isinstance(source, bytes | os.PathLike) or not isinstance(source, Iterable):
        raise TypeError(f"a {type(source).__name__} is not puzzles; `read` reads a file")
    return _from_items(list(source), box)


def read(
    path: PathLike,
    *,
    size: int | None = None,
    box: str | None = None,
    format: str | None = None,
    symbols: str | None = None,
    column: str | int | None = None,
    rules: str | None = None,
    encoding: str | None = None,
    skip_solutions: bool = False,
    skip_invalid: bool = False,
) -> Puzzles:
    """The puzzles of a file, in any form that the tool reads. The keywords settle any doubt."""
    choices = dict(
        size=size,
        box=box,
        format=format,
        symbols=symbols,
        column=column,
        rules=rules,
        encoding=encoding,
        skip_solutions=skip_solutions,
        skip_invalid=skip_invalid,
    )
    return wrap(_noted(Batch.from_file(path, choices)))
