"""The quick part of bench/validity, and the harness that runs it."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import assay
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

from page import RESULTS
from simulation import learning
from simulation.__main__ import Group, load_groups, main
from simulation.cell import Cell, Table, ask, covers, judged
from simulation.tally import simulate

GROUPS = load_groups()


def accuracy_cell(default):
    def trial(random):
        right = (random.random(12) < 0.5).astype(int)
        outcomes = {}
        for method in ("wilson", "wald"):
            report = ask(assay.interval, random, right.sum(), 12, interval=method)
            outcomes[method] = covers(report, "estimate", 0.5, default=method == default)
        return outcomes

    return Cell("Half of 12", trial, quick=400)


def group_of(cell):
    return {"made-up": Group("What is drawn.", [Table("Caption.", [cell])])}


@pytest.mark.parametrize("group", GROUPS)
def test_defaults_are_within_bounds(group, capsys):
    main([group, "--quick"], GROUPS)
    assert "| **" in capsys.readouterr().out


@pytest.mark.parametrize("group", GROUPS)
def test_each_group_has_its_place_and_each_row_its_own_name(group, project):
    page = project / RESULTS / f"validity/{group}.md"
    assert GROUPS[group].description.strip() in page.read_text()
    for table in GROUPS[group].tables:
        assert len({cell.name for cell in table.cells}) == len(table.cells)


@pytest.fixture
def rough_truths(monkeypatch):
    """A learner's true score takes a second to find, and a single trial has no use for it."""
    monkeypatch.setattr(learning, "TRAINING_SETS", 2)
    yield
    learning.true_scores.cache_clear()


@pytest.mark.usefixtures("rough_truths")
@pytest.mark.parametrize("group", GROUPS)
def test_every_cell_runs(group, capsys):
    main([group, "--trials", "1"], GROUPS)
    printed = capsys.readouterr().out
    assert all(
        f"| {cell.name} |" in printed for table in GROUPS[group].tables for cell in table.cells
    )


def test_a_weak_default_fails_the_quick_part(capsys):
    main(["--quick"], group_of(accuracy_cell("wilson")))
    assert "⚠" not in capsys.readouterr().out
    with pytest.raises(SystemExit, match="Half of 12: wald"):
        main(["--quick"], group_of(accuracy_cell("wald")))
    assert "⚠" in capsys.readouterr().out


def test_a_refusal_is_counted_and_never_passes(capsys):
    def trial(random):
        report = ask(assay.ceiling, random, {"model": ["a"], "item": ["x"], "score": [1]})
        return {"bound": covers(report, "bound", 1, default=True)}

    with pytest.raises(SystemExit, match="bound"):
        main(["--quick"], group_of(Cell("One model", trial, quick=3)))
    assert "| One model | no answer | 0.0 |" in capsys.readouterr().out


def test_a_contradiction_is_counted_and_fails(capsys):
    def trial(random):
        pair = {"p": 0.01, "difference": {"low": random.choice([-1, 1]), "high": 2}}
        report = {"notes": [], "comparison": {"pairs": [pair]}}
        ask(lambda **flags: SimpleNamespace(to_dict=lambda: report), random)
        return {"any": judged(report, True)}

    with pytest.raises(SystemExit, match="Contradictions"):
        main(["--quick"], group_of(Cell("Pair", trial, quick=40)))
    assert re.search(r"Contradictions: [12]\d in 40 trials", capsys.readouterr().out)


def test_jobs_change_no_result(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", f"{project / 'python'}:{project / 'bench'}")
    cell = Cell("Coin", lambda random: {"heads": judged({"notes": []}, random.random() < 0.5)})
    alone = simulate(cell, 41)["heads"].answers
    assert simulate(cell, 41, jobs=2)["heads"].answers == alone
    assert len(alone) == 41 and len(set(alone)) == 2


def test_write_replaces_only_its_group():
    page, other = RESULTS / "validity/made-up.md", RESULTS / "validity/other.md"
    page.parent.mkdir(parents=True)
    page.write_text("stale")
    other.write_text("kept")
    main(["--write", "--trials", "5"], group_of(accuracy_cell("wilson")))
    text = page.read_text()
    assert other.read_text() == "kept" and "What is drawn." in text
    assert "| Half of 12 |" in text and "5 trials a row" in text and "stale" not in text


def test_the_findings_quote_the_full_tables(project):
    page = project / "docs/validity.md"
    rows = re.findall(r"^\| \[.*?\]\((.*?)\).*? \| ([\d.]+) \| ([\d.]+)", page.read_text(), re.M)
    assert len(rows) == page.read_text().count("\n| [") > 0
    for path, default, textbook in rows:
        lines = (page.parent / path).read_text().splitlines()
        assert any(f"**{default}**" in line and f"| {textbook} " in line for line in lines), path
