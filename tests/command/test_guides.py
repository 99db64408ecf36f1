"""Runs each command in the guides, and checks the output quoted under it."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
GUIDES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/guides/*.md"))]


@pytest.mark.parametrize("guide", GUIDES, ids=lambda g: g.stem)
def test_a_guide_quotes_what_assay_prints(assay, guide):
    (assay.folder / "examples").symlink_to(assay.examples)
    text = guide.read_text()
    sessions = re.findall(r"^\$ assay (.*?)\n(.*?)(?=^\$ |^```)", text, re.MULTILINE | re.DOTALL)
    assert len(sessions) == text.count("$ assay") > 0
    for command, quoted in sessions:
        shown, _, status = quoted.partition("[exit status ")
        done = assay(*shlex.split(command))
        assert done.returncode == int(status.rstrip("]\n") or 0), done.stderr
        rest = " ".join(done.stdout.split())
        for passage in " ".join(shown.split()).split("..."):
            assert passage.strip() in rest, command
            rest = rest[rest.index(passage.strip()) + len(passage.strip()) :]


def test_the_quiz_is_what_its_script_makes(assay):
    made = subprocess.check_output([sys.executable, assay.examples / "make_quiz.py"])
    assert made == (assay.examples / "quiz.csv").read_bytes()


def test_links_between_pages_lead_somewhere():
    pages = [
        PROJECT / "README.md",
        *PROJECT.glob("docs/**/*.md"),
        *PROJECT.glob("examples/**/*.md"),
    ]
    broken = [
        f"{page.name}: {link}"
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", page.read_text())
        if not (page.parent / link).exists()
    ]
    assert broken == []


def test_the_preferences_are_what_their_script_makes(assay):
    subprocess.check_call([sys.executable, assay.examples / "make_preferences.py", assay.folder])
    for name in ("votes.csv", "judged.csv", "stream.csv"):
        assert (assay.folder / name).read_bytes() == (assay.examples / name).read_bytes()
