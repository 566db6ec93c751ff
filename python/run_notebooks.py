"""Executes the notebooks, each in an empty folder. With --update, it keeps their outputs."""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def is_progress(output: nbformat.NotebookNode) -> bool:
    return output.output_type == "stream" and "\r" in output.text


def main() -> None:
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        with tempfile.TemporaryDirectory() as folder:
            place = {"metadata": {"path": folder}}
            NotebookClient(notebook, timeout=600, resources=place, record_timing=False).execute()
        print(f"{path.name} ran")
        if sys.argv[1:] == ["--update"]:
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = [output for output in cell.outputs if not is_progress(output)]
            nbformat.write(notebook, path)


if __name__ == "__main__":
    main()
