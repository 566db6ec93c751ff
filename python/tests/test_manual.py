"""Runs the manual's examples as they are written, and checks its links.

A page's `sh` and `python` blocks run in order, in one empty folder. Each has a process of its own,
so they share files but no variables. A `text` block straight after an example quotes its output.
`<!-- not run: reason -->` on the line before a block leaves it out.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/**/*.md"))]

FENCE = re.compile(r"^(?P<indent> *)```(?P<language>.*)\n(?P<body>(?s:.*?))^ *```$", re.MULTILINE)
NOT_RUN = re.compile(r"<!-- not run: \S.* -->\n\Z")
# A block in any other language is an error, so that `bash` or `py` cannot go unrun unnoticed.
LANGUAGES = {"sh", "python", "text", "rust", "toml", ""}
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail"], "python": [sys.executable]}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@dataclass
class Example:
    line: int
    language: str
    code: str
    quoted: str = ""


def examples_of(text):
    examples, previous_end = [], None
    for fence in FENCE.finditer(text):
        line, language = text.count("\n", 0, fence.start()) + 1, fence["language"]
        body = re.sub(f"(?m)^{fence['indent']}", "", fence["body"])
        assert language in LANGUAGES, f"line {line}: unknown language {language!r}"
        follows_example = previous_end and not text[previous_end : fence.start()].strip()
        previous_end = None
        if language == "text" and follows_example:
            examples[-1].quoted = body
        elif language in RUNNERS and not NOT_RUN.search(text[: fence.start()]):
            examples.append(Example(line, language, body))
            previous_end = fence.end()
    return examples


def run_page(text):
    """Runs a page's examples in the current folder."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for example in examples_of(text):
        # A file, since Dask's worker processes import the script that started them.
        script = Path(f"example_{example.line}.{'py' if example.language == 'python' else 'sh'}")
        script.write_text(example.code, encoding="utf-8")
        done = subprocess.run(
            [*RUNNERS[example.language], script],
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        place = f"the example at line {example.line}"
        assert done.returncode == 0, f"{place} failed:\n{done.stderr}"
        # `in` consumes the iterator, so the quoted lines must come in order.
        printed = (line.rstrip() for line in done.stdout.splitlines())
        for line in example.quoted.splitlines():
            is_found = line in ("", "...") or line.rstrip() in printed
            assert is_found, f"{place} did not print {line!r}, but:\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_examples_run_and_print_what_the_page_quotes(page):
    run_page(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\nmontedoku sample --no-such-flag\ntrue\n```", "line 1 failed"),
        ("```sh\nmontedoku count missing.txt | sort\n```", "line 1 failed"),
        ("- An item:\n  ```sh\n  false\n  ```", "line 2 failed"),
        ("```python\nraise ValueError\n```", "line 1 failed"),
        ("```sh\necho 12\n```\n\n```text\n1\n```", "did not print '1'"),
        ("```sh\necho 1; echo 2\n```\n\n```text\n2\n1\n```", "did not print '1'"),
        ("<!-- not run: -->\n```sh\nfalse\n```", "line 2 failed"),
        ("<!-- not run: slow -->\n```sh\nfalse\n```\n```sh\nfalse\n```", "line 5 failed"),
        ("```bash\ntrue\n```", "unknown language"),
    ],
)
def test_a_broken_example_fails(page, complaint):
    with pytest.raises(AssertionError, match=complaint):
        run_page(page)


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def leads_somewhere(folder, link):
    """Whether a relative link's file exists, with any heading that it names by GitHub's rule."""
    path, _, anchor = link.partition("#")
    target = folder / path
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(target))
    return anchor in (re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))
    links = [page.name + link if link.startswith("#") else link for link in links]
    assert [link for link in links if not leads_somewhere(page.parent, link)] == []


def test_every_page_that_the_code_names_exists():
    sources = ["src/**/*.rs", "experiments/*", "examples/*", "benches/src/*", "tests/suite/**/*.rs"]
    sources += ["python/montedoku/*.py", "python/check", "notebooks/*.ipynb", ".ci/run"]
    named = [
        (name_of(file), link)
        for pattern in sources
        for file in ROOT.glob(pattern)
        for link in re.findall(r"docs/[\w/-]+\.md(?:#[\w-]+)?", file.read_text(encoding="utf-8"))
    ]
    assert named
    assert [each for each in named if not leads_somewhere(ROOT, each[1])] == []


def test_the_readme_lists_every_page():
    readme = prose_of(ROOT / "README.md")
    pages = [name_of(page) for page in PAGES if page.is_relative_to(ROOT / "docs")]
    assert [page for page in pages if f"]({page})" not in readme] == []


def test_a_broken_link_is_found():
    assert leads_somewhere(ROOT, "docs/samplers.md#how-rare-they-are-estimate")
    assert not leads_somewhere(ROOT, "docs/samplers.md#no-such-heading")
    assert not leads_somewhere(ROOT, "docs/no-such-page.md")
