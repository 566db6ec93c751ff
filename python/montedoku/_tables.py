"""The tool's CSV files as data frames."""

import io
from pathlib import Path
from typing import Any

import pandas as pd

# A full grid is all digits, and a solver may be called `null`.
_TEXT = ("box", "ensemble", "sampler", "pattern", "puzzle", "solver", "rival", "measure", "run")
# Before 3.1 pandas could miss a number's last bit, unless asked not to.
_IS_OLD = [int(part) for part in pd.__version__.split(".")[:2]] < [3, 1]
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _IS_OLD else {}


def parse(text: bytes) -> pd.DataFrame:
    """Only an empty cell is missing, and every number is read back exactly."""
    types = {**dict.fromkeys(_TEXT, "str"), "best_cost": "Int64", "unique": "boolean"}
    frame: pd.DataFrame = pd.read_csv(
        io.BytesIO(text),
        dtype=types,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
        **_EXACT,
    )
    return frame


def read(path: Path) -> pd.DataFrame:
    """The whole lines of a file, whose last row a kill may have cut short."""
    text = path.read_bytes()
    whole = text[: max(text.rfind(b"\n"), text.rfind(b"\r")) + 1]
    return parse(whole) if whole else pd.DataFrame()


def required(table: pd.DataFrame | None, folder: Path) -> pd.DataFrame:
    """A result that only a whole run has."""
    if table is None:
        raise ValueError(
            f"{folder} holds only part of its run, so it has no result yet; "
            "`merge` joins shards, and `run_spec` finishes a run"
        )
    return table
