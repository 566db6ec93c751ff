"""Executes the notebooks, each in an empty folder. With --update, it keeps their outputs."""

import re
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def without_bars(outputs: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """The outputs as they end up on a screen, where a progress bar has rubbed itself out."""
    for output in outputs:
        if output.output_type == "stream":
            output.text = re.sub(r"[^\n]*\r", "", output.text)
    return [output for output in outputs if output.get("text") != ""]


def main() -> None:
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        with tempfile.TemporaryDirectory() as folder:
            place = {"metadata": {"path": folder}}
            options = {"record_timing": False, "coalesce_streams": True}
            NotebookClient(notebook, timeout=600, resources=place, **options).execute()
        print(f"{path.name} ran")
        if sys.argv[1:] == ["--update"]:
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = without_bars(cell.outputs)
            nbformat.write(notebook, path)


if __name__ == "__main__":
    main()
