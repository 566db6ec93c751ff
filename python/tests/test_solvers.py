import _thread
import random
import threading
import time

import pytest

import montedoku as md

FOUR = "1..4.4.22..3.3.1"


def dawdler(puzzle, search):
    """Takes a random number of steps, and then looks the answer up."""
    for left in range(random.Random(search.seed).randrange(20), -1, -1):
        if not search.step():
            return None
        search.record_cost(left)
    return md.solve(puzzle, progress=False)["solution"][0]


def test_a_function_joins_a_comparison_on_the_same_puzzles_within_the_budget():
    study = {"size": 4, "clues": [4, 8], "samples": 15, "max_steps": 12, "seed": 1}
    run = md.sweep(solvers=[dawdler, "backtrack"], **study)
    ours, theirs = (run.trials[run.trials["solver"] == name] for name in ["dawdler", "backtrack"])
    assert list(ours["puzzle"]) == list(theirs["puzzle"])
    solved = ours["status"] == "solved"
    assert set(ours["status"]) == {"solved", "exhausted"}
    assert (ours["steps"][~solved] == 12).all() and (ours["best_cost"][solved] == 0).all()
    assert set(run.compare().ranking["solver"]) == {"dawdler", "backtrack"}
    assert list(md.sweep(solvers=dawdler, **study).trials["steps"]) == list(ours["steps"])


def test_each_kind_of_answer_has_its_status():
    def status(function, puzzle=FOUR, **budget):
        return md.solve(puzzle, md.Solver(function, name="mine"), seed=1, **budget)["status"][0]

    solution = md.Puzzle(md.solve(FOUR)["solution"][0])
    assert status(lambda _: solution.array) == status(lambda _: str(solution)) == "solved"
    assert status(lambda _: None) == "stuck"
    assert status(lambda _: "unsolvable", "12....3.......4.") == "unsolvable"
    assert status(lambda _, s: [s.step(), s.step(), solution][-1], max_steps=1) == "exhausted"
    assert status(lambda _: time.sleep(0.02) or solution, timeout=0.001) == "exhausted"


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda puzzle: puzzle, RuntimeError, "claimed that .* but it does not"),
        (lambda puzzle: "2143341212344321", RuntimeError, "but it does not"),
        (lambda puzzle: "unsolvable", RuntimeError, "but it has a solution"),
        (lambda puzzle: [1, 2, 3], ValueError, "holds no puzzles"),
        (lambda puzzle: 1 / 0, ZeroDivisionError, "In the solver `mine`"),
    ],
)
def test_a_false_answer_or_an_exception_stops_the_sweep_and_leaves_no_row(function, error, message):
    with pytest.raises(error, match=message):
        md.sweep(input=[FOUR], solvers=md.Solver(function, name="mine"), out="run")
    assert md.open_run("run").trials.empty


def test_a_changed_function_is_not_resumed_and_a_nameless_one_is_refused():
    md.sweep(input=[FOUR], solvers=dawdler, out="run")
    with pytest.raises(ValueError, match="was revision 1 and is now 2"):
        md.sweep(input=[FOUR], solvers=md.Solver(dawdler, revision=2), out="run")
    with pytest.raises(ValueError, match="needs a name"):
        md.solve(FOUR, lambda puzzle: None)


def spin(puzzle):
    while True:
        pass


@pytest.mark.parametrize(
    "endless",
    [
        lambda: md.count("." * 256, 10**18),
        lambda: md.sample(10**8, ensemble="unique", clues=26),
        lambda: md.measure(["." * 625] * 10**4, "entropy"),
        lambda: md.estimate(17, walkers=100_000),
        lambda: md.sweep(clues=25, samples=10**8),
        lambda: md.sweep(clues=25, solvers=spin),
    ],
)
def test_ctrl_c_stops_a_call_and_another_thread_can_run_to_send_it(endless):
    threading.Timer(0.4, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert md.count(FOUR).tolist() == [1]


def test_a_long_call_shows_progress_unless_told_not_to(capsys, monkeypatch):
    def slow(puzzle):
        time.sleep(0.15)

    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    for progress in [True, False]:
        md.solve([FOUR] * 10, slow, seed=1, progress=progress)
        assert ("/10" in capsys.readouterr().err) == progress
