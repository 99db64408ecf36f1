"""What can be done with a result."""

import json
import pickle
import re
from pathlib import Path

import assay
import numpy as np
import pytest

HOSTILE = '<script>alert(1)</script>" id="x'


@pytest.fixture(params=["fresh", "unpickled"])
def result(request):
    random = np.random.default_rng(1)
    scores = {name: random.random(60) for name in ("007", "NA", "=x", HOSTILE)}
    made = assay.score(actual=np.arange(60) % 2, score=scores, metric=["auc", "accuracy"])
    return made if request.param == "fresh" else pickle.loads(pickle.dumps(made))


def test_keys_are_attributes(result):
    tree = result.to_dict()
    assert result.results[0].metrics.auc.low == tree["results"][0]["metrics"]["auc"]["low"]
    assert result["notes"] == tree["notes"]
    assert [note.code for note in result.notes] == [note["code"] for note in tree["notes"]]
    assert "results" in dir(result)
    tree["results"].clear()
    assert result.to_dict()["results"]
    with pytest.raises(AttributeError, match="results"):
        _ = result.rezults
    assert not hasattr(result, "pop")


def test_tables_keep_names_and_every_digit(result):
    table = result.to_pandas().query("metric == 'auc'")
    assert dict(zip(table.model, table.value, strict=True)) == {
        row.model: row.metrics.auc.value for row in result.results
    }
    for name in result.table_names:
        assert len(result.to_pandas(name)) > 0
    with pytest.raises(assay.UsageError):
        result.to_pandas("absent")


def test_saving_follows_the_extension(result):
    for extension, start in {"html": "<!doctype", "svg": "<", "csv": "dataset,", "md": ""}.items():
        result.save(f"out.{extension}")
        assert Path(f"out.{extension}").read_text().lower().startswith(start)
    result.save(Path("out.JSON"))
    assert json.loads(Path("out.JSON").read_text()) == result.to_dict()
    result.save("figure", f"svg:figure={result.figure_names[-1]}")
    assert "<svg" in Path("figure").read_text()


def test_a_notebook_gets_tables_and_figures_that_keep_to_themselves(result):
    first, second = result._repr_html_(), result._repr_html_()
    assert "<table" in first
    assert "<svg" in first
    assert not re.search(r"<(script|html|body|iframe|link|meta)\b", first)
    for selector in re.findall(r"([^{}]+)\{", first.partition("<style>")[2].partition("</")[0]):
        assert all(part.strip().startswith(".assay-result") for part in selector.split(","))
    ids = set(re.findall(r' id="(.*?)"', first))
    assert set(re.findall(r"url\(#(.*?)\)", first)) <= ids
    assert not ids & set(re.findall(r' id="(.*?)"', second))


def test_notes_and_text_name_keywords():
    result = assay.run(assay.generate("gaussians:rows=60"), "nb", plan="time")
    assert "--time" in result.render()
    assert "`time`" in result.notes[0].text
    assert "`time`" in repr(result)
    assert "--" not in repr(result)
    named = assay.compare({"gpt --fast": [0.1, 0.5, 0.2], "b": [0.3, 0.9, 0.9]}, rows="items")
    assert repr(named).count("gpt --fast") == named.render().count("gpt --fast") > 1


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("pass --header no.", "pass header=False."),
        ("use --plan holdout or loo", 'use plan="holdout" or loo'),
        ("give --skip 3, or --min and --max", "give skip=3, or `min` and `max`"),
        ("add --save-splits FILE or", "add save_splits=FILE or"),
        ("--sd --icc", "`sd` `icc`"),
        ("tune it: -l 'knn:k=[1,5]'", 'tune it: learners="knn:k=[1,5]"'),
        ("see `assay list input-formats`", 'see assay.list("input-formats")'),
        ("`assay compare --unpaired` can", "assay.compare() with `unpaired` can"),
        ("add --format json.", 'add .render("json").'),
        ("no column '--z' in a--b.csv", "no column '--z' in a--b.csv"),
    ],
)
def test_rewording(message, expected):
    assert assay._wording.in_keywords(message) == expected


def test_a_pickle_has_a_version_and_names_nothing_private():
    result = assay.interval(1, 2)
    assert b"assay._" not in pickle.dumps([result, result.estimate, assay.Plan()])
    with pytest.raises(assay.InputError, match="later release"):
        result.__setstate__({**result.__getstate__(), "_version": 2})


def test_figures_can_be_left_out():
    assert assay.score(actual=[0, 1, 1], score=[1, 2, 3], figures=False).figure_names == []
