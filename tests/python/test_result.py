"""What can be done with a result."""

import csv
import html
import io
import json
import pickle
import re
from pathlib import Path

import assay
import numpy as np
import pandas as pd
import pytest

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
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
    result = assay.run(assay.generate("gaussians:rows=60"), "nb", plan="training")
    assert "--plan cv" in " ".join(result.render().split())
    assert 'plan="cv"' in result.notes[0].text
    assert 'plan="cv"' in repr(result)
    assert "--" not in repr(result)
    assert "⟦" not in result.render("json") + result.render("html") + repr(result)
    assert pickle.loads(pickle.dumps(result)).notes == result.notes


def test_a_users_text_is_never_respelt():
    scores = {"gpt --fast": [0.1, 0.5, 0.2], "⟦-1;1⟧ -l x": [0.3, 0.9, 0.9]}
    result = assay.compare(scores, rows="items")
    assert all(repr(result).count(name) == result.render().count(name) > 1 for name in scores)
    with pytest.raises(assay.UsageError, match="`baseline`: no model is called 'x --slow'"):
        assay.compare(scores, rows="items", baseline="x --slow")


def test_errors_name_keywords():
    with pytest.raises(assay.UsageError, match="^`level` must be a number"):
        assay.interval(1, 2, level=95)
    with pytest.raises(assay.UsageError, match=re.escape("assay.power(sd=0.3, difference=0.03)")):
        assay.power()
    with pytest.raises(assay.UsageError, match='plan="column:name=fold"'):
        assay.Plan("column").split(np.zeros(9))


def test_a_note_from_a_store_is_spelt_as_a_fresh_one():
    X = np.random.default_rng(1).random((80, 41))

    def run():
        return assay.run((X, X[:, 0] + X[:, 1]), "linear:size=2", plan="cv:folds=2", store="s.db")

    fresh = [note.text for note in run().notes if "`ignore`" in note.text]
    assert fresh
    assert [note.text for note in run().notes if "ignore" in note.text] == fresh
    assert fresh[0] in [note.text for note in assay.score("s.db").notes]
    assert "⟦".encode() not in Path("s.db").read_bytes()


def test_columns_have_the_types_of_their_values():
    result = assay.compare({"1": [0.1, 0.5, 0.2], "false\n": [0.3, 0.9, 0.9]}, rows="items")
    for name in result.table_names:
        table = result.to_pandas(name)
        assert [*table] == next(csv.reader(io.StringIO(result.render(f"csv:table={name}"))))
    pairs = result.to_pandas("pairs")
    assert {pairs.a[0], pairs.b[0]} == {"1", "false\n"}
    assert (pairs.p.dtype, pairs.p[0]) == (np.float64, result.pairs[0].p)


def test_counts_and_ranks_are_integers():
    passes = {"a": [1, 1, 0, 1] * 5, "b": [1, 0, 0, 1] * 5, "c": [0, 0, 0, 1] * 5}
    ranks = assay.compare(passes, rows="items").to_pandas("models")
    assert [*ranks["rank"]] == [1, 2, 3]
    assert set(ranks[["rank", "rank_low", "rank_high"]].dtypes) == {np.dtype(np.int64)}
    tasks = assay.ceiling(passes, rows="items").to_pandas("tasks")
    assert [*tasks.solved_by] == [2, 1, 0, 3] * 5
    assert (tasks.solved_by.dtype, tasks.suspect.dtype, tasks.best.dtype) == (int, int, float)


@pytest.mark.parametrize("spec", ["gaussians:rows=50", "led:rows=50", "friedman1:rows=50"])
def test_generated_columns_are_those_of_the_csv(spec):
    sample = assay.generate(spec)
    expected = pd.read_csv(io.StringIO(sample.render("csv")), engine="pyarrow")
    for each in (sample, pickle.loads(pickle.dumps(sample))):
        assert each.to_pandas().to_dict("list") == expected.to_dict("list")


def test_a_pickle_of_version_1_opens_whole():
    old = pickle.loads((FIXTURES / "version_1.pickle").read_bytes())
    for result in (old["compare"], pickle.loads(pickle.dumps(old["compare"]))):
        for name in (None, *result.table_names):
            text = result.render("csv" if name is None else f"csv:table={name}")
            header, *rows = csv.reader(io.StringIO(text))
            table = result.to_pandas(name)
            assert ([*table], len(table)) == (header, len(rows))
        pairs = result.to_pandas("pairs")
        assert {*pairs.a, *pairs.b} == {"007", 'say "hi", twice', "=x"}
        assert [*pairs.p] == [pair.p for pair in result.pairs]
        assert repr(result) == result.render().rstrip("\n")
        assert result.notes == result["notes"]
        assert html.escape(result.render("html")) in result._repr_html_()
    sample = old["generate"]
    assert sample.to_pandas().to_numpy().tolist() == sample.rows
    assert sample.data["x1"].dtype == np.float64


def test_a_pickle_has_a_version_and_names_nothing_private():
    result = assay.interval(1, 2)
    assert b"assay._" not in pickle.dumps([result, result.estimate, assay.Plan()])
    with pytest.raises(assay.InputError, match="later release"):
        result.__setstate__({**result.__getstate__(), "_version": 3})


def test_figures_can_be_left_out():
    assert assay.score(actual=[0, 1, 1], score=[1, 2, 3], figures=False).figure_names == []
