"""Runs the code of the manual and of examples/."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
SUFFIXES = {"python": ".py", "r": ".R"}
INTERPRETERS = {".py": sys.executable, ".R": "Rscript"}
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def program(page, language):
    """The page's blocks in order, on their own line numbers so that errors point at the page."""
    text = page.read_text(encoding="utf-8")
    lines = [""] * (text.count("\n") + 1)
    for block in FENCE.finditer(text):
        if block[2].lower() == language:
            first = text.count("\n", 0, block.start(3))
            for number, line in enumerate(block[3].splitlines(), first):
                lines[number] = line.removeprefix(block[1])
    return "\n".join(lines)


def run(script, folder):
    process = subprocess.run(
        [INTERPRETERS[script.suffix], script],
        cwd=folder,
        env=os.environ | {"MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert process.returncode == 0, process.stdout[-2000:] + process.stderr[-4000:]


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{page.name}-{language}")
        for page in PAGES
        for language in SUFFIXES
        if program(page, language).strip()
    ],
)
def test_a_page_runs(page, language, tmp_path):
    script = tmp_path / f"page{SUFFIXES[language]}"
    script.write_text(program(page, language), encoding="utf-8")
    (tmp_path / "examples").symlink_to(CHECKOUT / "examples")  # pages run from a clone's root
    run(script, tmp_path)


@pytest.mark.parametrize(
    "script",
    sorted(path for path in CHECKOUT.glob("examples/*") if path.suffix in INTERPRETERS),
    ids=lambda script: script.name,
)
def test_an_example_runs(script, tmp_path):
    run(script, tmp_path)


@pytest.mark.parametrize("language", SUFFIXES)
def test_the_readme_shows_each_language(language):
    assert "neuralnet(" in program(PAGES[0], language)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`\n]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []
