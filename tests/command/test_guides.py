"""The README and the docs: their commands print what is quoted, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
FOLDERS = [".", "docs/**", "examples/**", "bench/**"]
PAGES = [page for folder in FOLDERS for page in PROJECT.glob(f"{folder}/*.md")]


def test_the_docs_quote_what_assay_prints(assay):
    done = subprocess.run(
        [sys.executable, PROJECT / "scripts/refresh-manual", "--check"],
        env={**os.environ, "ASSAY": str(assay.program)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"run scripts/refresh-manual\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("guide", sorted(PROJECT.glob("docs/guides/*.md")), ids=lambda g: g.stem)
def test_a_guide_has_a_worked_example_and_is_in_the_index(guide):
    text = guide.read_text()
    assert text.count("```console\n$ assay ") == text.count("$ assay") > 0
    assert f"(guides/{guide.name})" in (PROJECT / "docs/README.md").read_text()


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(PROJECT)}: {path}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("name", ["quiz", "risks"])
def test_an_example_is_what_its_script_makes(assay, name):
    made = subprocess.check_output([sys.executable, assay.examples / f"make_{name}.py"])
    assert made == (assay.examples / f"{name}.csv").read_bytes()


def test_the_preferences_are_what_their_script_makes(assay):
    subprocess.check_call([sys.executable, assay.examples / "make_preferences.py", assay.folder])
    for name in ("votes.csv", "judged.csv", "stream.csv"):
        assert (assay.folder / name).read_bytes() == (assay.examples / name).read_bytes()
