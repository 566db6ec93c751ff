"""`search` gives what the command does, and takes a function as its measure."""

import pytest

import montedoku as md


def top_row(puzzle):
    return int((puzzle.array[0] > 0).sum())


def test_it_finds_what_a_spec_for_the_command_does(tmp_path):
    found = md.search(minimize="clues", size=4, count=3, evaluations=2500, seed=1, out="one")
    assert found.table["value"].tolist() == [4, 4, 4]
    assert md.count(found.puzzles).tolist() == [1, 1, 1]
    assert found.table["puzzle"].tolist() == str(found).split()
    md.run_spec("one/search.toml", out="other")
    assert (tmp_path / "other/search.csv").read_text() == (found.folder / "search.csv").read_text()


def test_a_function_steers_it_from_puzzles_in_memory():
    start = md.sample(3, size=6, ensemble="dug", seed=1)
    found = md.search(maximize=top_row, input=start, count=2, evaluations=600, seed=1, out="run")
    assert found.table["value"].tolist() == [top_row(puzzle) for puzzle in found.puzzles] == [6, 6]
    with pytest.raises(ValueError, match="function of your own"):
        md.run_spec("run/search.toml", out="run")
    with pytest.raises(ValueError, match="code of its measure has changed"):
        md.search(maximize=md.Measure(len, name="top_row"), input=start, out="run")


def test_bad_input_names_its_keyword():
    with pytest.raises(ValueError, match=r"^count: "):
        md.search(count=0)
    with pytest.raises(ValueError, match=r"^minimize: "):
        md.search(maximize=top_row, minimize="clues")
