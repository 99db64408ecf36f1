"""CSV, Markdown and LaTeX output: the same figures as JSON, and names that stay text."""

import csv
import io
import re

import pytest

NAMES = ["=cmd|' /C calc'!A0", "a_b & 50% \\input{x}", "<img src=x> *b* [c](d)\x1b[2J"]


@pytest.fixture
def table(assay):
    lines = io.StringIO()
    rows = [[f"d{i}", 0.5 + i / 50, 0.6 - i / 90, 0.4 + i % 3 / 10] for i in range(9)]
    csv.writer(lines).writerows([["dataset", *NAMES], *rows])
    return assay.write("scores.csv", lines.getvalue())


def test_csv_has_every_digit(assay):
    [row] = csv.DictReader(io.StringIO(assay.text("interval", 12, 40, "--format", "csv")))
    estimate = assay.json("interval", 12, 40)["estimate"]
    assert {key: row[key] for key in estimate} == {k: str(v) for k, v in estimate.items()}


def test_csv_names_are_no_formulas(assay, table):
    rows = list(csv.reader(io.StringIO(assay.text("compare", table, "--format", "csv"))))
    cells = {cell for row in rows for cell in row}
    assert len({len(row) for row in rows}) == 1
    assert {"'" + NAMES[0], NAMES[1]} <= cells


def test_notes_follow_a_lone_table_on_standard_error(assay):
    done = assay("run", assay.examples / "breast_cancer.csv", "-l", "1r-star", "--format", "csv")
    assert "upper bound" in done.stderr
    assert "upper bound" not in done.stdout


def test_a_wrong_table_lists_the_right_ones(assay):
    assert "estimate" in assay.refusal("interval", 1, 2, "--format", "csv:table=x", status=2)


def test_markdown_keeps_names_as_text(assay, table):
    text = assay.text("compare", table, "--format", "markdown")
    assert r"\<img src=x\> \*b\* \[c\](d)\\x1b\[2J" in text
    for block in text.split("\n\n"):
        if block.startswith("|"):
            assert len({re.sub(r"\\.", "", line).count("|") for line in block.splitlines()}) == 1


def test_latex_keeps_names_as_text(assay, table):
    text = assay.text("compare", table, "--format", "latex")
    assert r"a\_b \& 50\% \textbackslash{}input\{x\}" in text
    assert text.count(r"\toprule") == text.count(r"\bottomrule") > 0
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("name", "mark"), [("r.csv", ",low,"), ("r.md", "<summary>Methods"), ("r.tex", r"\item")]
)
def test_the_extension_picks_the_format(assay, name, mark):
    assay.text("interval", 12, 40, "-o", name)
    assert mark in (assay.folder / name).read_text()
