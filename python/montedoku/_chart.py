"""Charts, which display inline."""

from dataclasses import dataclass, field
from pathlib import Path

from . import _core
from ._job import PathLike


@dataclass(frozen=True)
class Chart:
    """A finished chart, the same as the command draws."""

    svg: str = field(repr=False)
    """The text of its SVG file."""

    def save(self, path: PathLike) -> None:
        """Writes it as SVG or as a 300 dpi PNG, by the ending of `path`."""
        file = Path(path)
        if file.suffix.lower() not in (".svg", ".png"):
            raise ValueError(f"{file}: a chart's file must end in .svg or .png")
        file.write_bytes(
            self.svg.encode() if file.suffix.lower() == ".svg" else _core.png(self.svg)
        )

    def _repr_svg_(self) -> str:
        return self.svg


def saved(folder: Path, prefix: str, name: str, names: list[str]) -> Chart:
    """The chart `name`, which must be one of `names`, from its file in `folder`."""
    if name not in names:
        raise ValueError(f"unknown chart `{name}` (choices: {', '.join(names)})")
    return Chart((folder / f"{prefix}{name}.svg").read_text(encoding="utf-8"))
