"""The threads and the progress bar of one call."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from ._core import Job

if TYPE_CHECKING:
    from tqdm import tqdm

PathLike: TypeAlias = str | os.PathLike[str]
Clues: TypeAlias = int | str | Iterable[int | str]
Labels: TypeAlias = str | Iterable[str]


def say(note: str) -> None:
    """Tells the user something that they should know, as the command does."""
    print(f"note: {note}", file=sys.stderr)


class Display:
    """A progress bar, which appears once a call has taken a second."""

    def __init__(self, unit: str | None) -> None:
        self._unit = unit
        self._bar: tqdm[NoReturn] | None = None
        self._is_drawn = False

    def start(self, done: int, total: int) -> None:
        if self._unit is None:
            return
        from tqdm import tqdm

        # A log cannot redraw a bar, so it gets one seldom.
        pause = 0.1 if sys.stderr.isatty() or "ipykernel" in sys.modules else 15
        self._bar = tqdm(
            initial=done,
            total=total,
            unit=f" {self._unit}",
            leave=False,
            delay=max(1, pause),
            mininterval=pause,
            miniters=0,
            smoothing=0,
        )

    def show(self, done: int) -> None:
        if self._bar is not None:
            self._is_drawn |= bool(self._bar.update(done - self._bar.n))

    def note(self, message: str) -> None:
        if self._bar is not None and self._is_drawn:
            self._bar.clear()
        say(message)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


@contextmanager
def job(threads: int | None = None, progress: bool = False, unit: str = "puzzles") -> Iterator[Job]:
    """The threads and the display for one call."""
    display = Display(unit if progress else None)
    try:
        yield Job({"threads": threads}, display)
    finally:
        display.close()
