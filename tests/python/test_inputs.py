"""Data in memory means what the same data in a CSV file does."""

import datetime

import assay
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from assay._tables import to_table
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

ROWS = 90


def chunked(frame):
    table = pa.Table.from_pandas(frame, preserve_index=False)
    return pa.concat_tables([table.slice(0, 3), table.slice(3)])


def through_parquet(frame):
    frame.to_parquet("frame.parquet")
    return pl.scan_parquet("frame.parquet")


def as_lists(frame):
    return chunked(frame).to_pydict()


@pytest.fixture(
    params=[
        pd.DataFrame.copy,
        pd.DataFrame.convert_dtypes,
        lambda frame: frame.astype(object),
        lambda frame: chunked(frame).to_pandas(types_mapper=pd.ArrowDtype),
        lambda frame: pl.from_arrow(chunked(frame), rechunk=False),
        lambda frame: chunked(frame).to_pylist(),
        chunked,
        through_parquet,
        as_lists,
    ],
    ids=["pandas", "nullable", "object", "backed", "polars", "records", "arrow", "lazy", "lists"],
)
def convert(request):
    return request.param


def findings(result):
    return {key: value for key, value in result.to_dict().items() if key != "inputs"}


def written(frame, name="data", index=False):
    frame.to_csv(f"{name}.csv", index=index)
    return f"{name}.csv"


@pytest.fixture
def frame():
    random = np.random.default_rng(1)
    size = random.normal(size=ROWS)
    columns = {
        "size": np.where(random.random(ROWS) < 0.1, np.nan, size),
        "count": pd.array([None, *random.integers(0, 9, ROWS - 1)], "Int64"),
        "colour": random.choice(np.array(["red", "grün", "a,b", "?", None]), ROWS),
        "grade": pd.Categorical(random.choice(["lo", "hi"], ROWS), ["unused", "lo", "hi"]),
        "flag": pd.array([None, *(random.random(ROWS - 1) < 0.5)], "boolean"),
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.permutation(ROWS) // 2, "D"),
        "y": np.where(size + random.normal(size=ROWS) > 0, "sick", "well"),
    }
    return pd.DataFrame(columns)


def test_a_data_set(frame, convert):
    for options in ({}, {"time": "day", "plan": "time:folds=3"}, {"target": "count"}):
        options |= {"learners": ["knn", "cart"], "drop_missing": True}
        expected = assay.run(written(frame), **options)
        assert assay.run(convert(frame), **options).results == expected.results
    shown = assay.model(convert(frame), ["nb", "c45"])
    assert shown.results == assay.model(written(frame), ["nb", "c45"]).results


@pytest.mark.parametrize("classes", [[2, 0, 1], [True, False], ["yes", "no"], [1.0, -1.0]])
def test_classes_of_any_type(classes, convert):
    actual, predicted = np.random.default_rng(2).choice(classes, (2, ROWS))
    sheet = pd.DataFrame({"actual": actual, "predicted": predicted})
    assert findings(assay.score(convert(sheet))) == findings(assay.score(written(sheet)))
    sheet = pd.DataFrame({"x": np.arange(ROWS) % 7, "y": actual})
    assert assay.run(convert(sheet), "nb").results == assay.run(written(sheet), "nb").results


@pytest.mark.parametrize("kind", [bool, float])
def test_a_table_of_scores(kind, convert):
    scores = np.random.default_rng(3).random((30, 3))
    sheet = pd.DataFrame(scores > 0.3 if kind is bool else scores, columns=["a", "b", "c"])
    sheet.insert(0, "task", [f"t{i}" for i in range(30)])
    for analyse in (assay.compare, assay.ceiling):
        assert findings(analyse(convert(sheet))) == findings(analyse(written(sheet)))


def test_true_and_false_are_passes_unless_beside_numbers():
    passes = pd.DataFrame(np.random.default_rng(3).random((30, 2)) > 0.3, columns=["a", "b"])
    assert assay.compare(passes, rows="items").pairs == assay.compare(passes.astype(int)).pairs
    described = passes.astype(int).assign(is_hard=passes.a)
    assert [row.model for row in assay.compare(described, rows="items").models] == ["a", "b"]


@pytest.mark.parametrize("name", [None, "dataset", "model"])
def test_an_index_names_the_rows(name):
    scores = np.random.default_rng(4).random((6, 6))
    sheet = pd.DataFrame(scores, pd.Index(list("uvwxyz"), name=name), list("abcdef"))
    assert findings(assay.ceiling(sheet)) == findings(assay.ceiling(written(sheet, index=True)))


def test_a_dict_of_dicts_is_matched_by_key():
    scores = {"a": {"x": 0.5, "y": 0.6, "z": 0.7}, "b": {"z": 0.1, "x": 0.4, "y": 0.65}}
    assert assay.compare(scores).pairs == assay.compare(pd.DataFrame(scores)).pairs


def test_a_frame_of_scores_must_name_classes():
    with pytest.raises(assay.InputError, match="several models as a dict"):
        assay.score(actual=[0, 1], score=pd.DataFrame({"old": [0.2, 0.7], "new": [0.8, 0.3]}))


def test_an_index_may_have_a_role_but_is_no_feature(frame):
    indexed = frame.set_index("day")
    options = {"learners": "nb", "time": "day", "plan": "time"}
    assert assay.run(indexed, **options).results == assay.run(frame, **options).results
    assert assay.run(indexed, "nb").results == assay.run(frame, **options).results
    without = assay.run(frame, "knn", ignore=["day"])
    assert assay.run(indexed, "knn", plan="cv").results == without.results


def test_dates_are_seconds_since_1970():
    moment = datetime.datetime(1970, 1, 2, 1, tzinfo=datetime.timezone(datetime.timedelta(hours=1)))
    for day in (datetime.date(1970, 1, 2), datetime.datetime(1970, 1, 2), moment):
        for make in (list, pd.Series, pl.Series, pa.array):
            cells = to_table({"day": make([day, None])}, "data").columns["day"].cells
            np.testing.assert_array_equal(cells, [86400, np.nan])


def test_large_integers_stay_apart():
    for make in (list, np.array, pd.Series, pd.array, pl.Series, pa.array):
        column = to_table({"id": make([2**60, 2**60 + 1])}, "data").columns["id"]
        assert [column.levels[code] for code in column.cells] == [str(2**60), str(2**60 + 1)]


def test_doubles_are_not_copied():
    values = np.arange(100.0)
    for data in (
        {"x1": values},
        pd.DataFrame({"x1": values}, copy=False),
        pl.DataFrame({"x1": values}),
        pa.table({"x1": values}),
        values.reshape((50, 2), order="F"),
    ):
        assert np.shares_memory(to_table(data, "data").columns["x1"].cells, values), type(data)


def test_pairs_and_named_data_sets(frame):
    x, y = frame.drop(columns="y"), frame.y
    expected = assay.run(frame, "nb", group="day").results
    assert assay.run((x, y), "nb", group="day").results == expected
    assert assay.run(x, "nb", target=list(y), group="day").results == expected
    assert assay.run((x.drop(columns="day"), y), "nb", group=x.day).results == expected
    both = assay.run({"whole": frame, "array": (x[["size"]].to_numpy(), list(y))}, "nb")
    assert [row.dataset for row in both.results] == ["whole", "array"]


def test_generated_data_is_ready_to_run():
    for name in ("led", "friedman1", "waveform"):
        sample = assay.generate(f"{name}:rows=80")
        sample.save(f"{name}.csv")
        assert assay.run(sample, "knn").results == assay.run(f"{name}.csv", "knn").results
        assert sample.to_pandas().to_numpy().tolist() == sample.rows


def test_test_data_and_costs_as_tables(frame):
    training, test = frame[:60], frame[60:]
    costs = pd.DataFrame([[0, 5], [1, 0]], ["sick", "well"], ["sick", "well"])
    files = {"test_data": written(test, "test"), "cost_matrix": written(costs, "costs", True)}
    expected = assay.run(written(training), "nb", **files).results
    assert "cost" in expected[0].metrics
    for given in (costs, costs.to_dict("index"), costs.reset_index()):
        assert assay.run(training, "nb", test_data=test, cost_matrix=given).results == expected
    pairs = [(part.drop(columns="y"), list(part.y)) for part in (training, test)]
    assert assay.run(pairs[0], "nb", test_data=pairs[1], cost_matrix=costs).results == expected


@pytest.mark.parametrize("classes", [[10, 2, 1], ["b", "c", "a"], [1, 0], [True, False]])
def test_probabilities_are_in_scikit_learns_order(classes):
    random = np.random.default_rng(5)
    y, p = random.choice(classes, ROWS), random.dirichlet(np.ones(len(classes)), ROWS)
    backwards = sorted(classes, reverse=True)
    for given in (
        {"actual": y, "score": p},
        {"actual": pd.Categorical(y, classes), "score": p.tolist()},
        {"actual": y, "score": p[:, ::-1], "classes": backwards},
        {"actual": y, "score": pd.DataFrame(p[:, ::-1], columns=backwards)},
    ):
        found = assay.score(**given, metric="log_loss").results[0].metrics.log_loss.value
        assert found == pytest.approx(metrics.log_loss(y, p))


def test_several_models_as_a_dict():
    random = np.random.default_rng(6)
    y, scores = random.integers(0, 2, ROWS), {"a,1": random.random(ROWS), "b": random.random(ROWS)}
    weight = random.random(ROWS)
    result = assay.score(actual=y, score=scores, weight=weight, metric=["auc"])
    assert {row.model: row.metrics.auc.value for row in result.results} == pytest.approx(
        {name: metrics.roc_auc_score(y, p, sample_weight=weight) for name, p in scores.items()}
    )
    sheet = pd.DataFrame({"actual": y, **scores})
    expected = assay.compare(written(sheet), score=list(scores)).pairs
    assert assay.compare(actual=y, score=scores).pairs == expected
    assert assay.compare(sheet, actual="actual", score=scores).pairs == expected


def test_lists_of_labels_with_scores():
    result = assay.score(
        actual=["a", "b", "b", "a"],
        predicted=["a", "b", "a", "a"],
        score=[1, 4, 3, 2],
        positive="b",
    )
    (found,) = (row.metrics for row in result.results)
    assert (found.accuracy.value, found.auc.value) == (0.75, 1)


def test_series_in_different_orders_are_refused():
    y = pd.Series([0, 0, 1, 1])
    with pytest.raises(assay.InputError, match="another order"):
        assay.score(actual=y, predicted=y[::-1])
    assert assay.score(actual=y.set_axis([9, 5, 7, 1]), predicted=y).results[0].n == 4


def test_a_column_of_nothing_is_left_out(frame):
    result = assay.run(frame.assign(empty=pd.Categorical([None] * ROWS)), "nb", target="y")
    assert result.results == assay.run(frame, "nb").results
    assert "unused-column" in [note.code for note in result.notes]


def test_masked_values_are_missing():
    actual = np.ma.masked_equal([0, 1, 9, 1], 9)
    assert assay.score(actual=actual, predicted=[0, 1, 1, 0], drop_missing=True).results[0].n == 3


def test_no_table_library_is_imported(script):
    code = """
import sys, assay
assay.run(assay.generate("led"), "nb")._repr_html_()
print({"pandas", "polars", "pyarrow", "sklearn", "scipy", "joblib"} & set(sys.modules))"""
    assert script(code) == "set()\n"


@pytest.mark.parametrize(
    "classes", [[2.0, 10.0, 33.0], ["2", "10", "33"], [2**60, 9 * 10**17, 3], [" z", "a b", "c"]]
)
@pytest.mark.parametrize(
    "kind", [np.array, pl.Series, pd.Categorical, lambda y: pa.array(y).dictionary_encode()]
)
def test_classes_sort_as_the_type_that_they_had(classes, kind):
    random = np.random.default_rng(3)
    y, p = random.choice(classes, ROWS), random.dirichlet(np.ones(3), ROWS)
    result = assay.score(actual=kind(y), score=p, metric=["log_loss"])
    assert result.results[0].metrics.log_loss.value == pytest.approx(metrics.log_loss(y, p))


def test_classes_are_not_ignored_beside_one_score_a_row():
    with pytest.raises(assay.UsageError, match="as `positive`"):
        assay.score(actual=[0, 1, 1], score=[0.9, 0.2, 0.1], classes=[1, 0])


def test_indexes_that_name_other_rows_are_refused():
    y = pd.Series([0, 1, 1], index=[7, 3, 5])
    assay.score(actual=y, score=pd.Series([0.1, 0.8, 0.7]))
    with pytest.raises(assay.InputError, match="names other rows"):
        assay.score(actual=y, score=pd.Series([0.1, 0.8, 0.7], index=[3, 5, 9]))


def test_a_dict_of_series_keeps_their_index():
    sheet = pd.DataFrame({"a": [0.9, 0.8, 0.7], "b": [0.5, 0.9, 0.8]}, index=["x", "y", "z"])
    assert assay.ceiling(dict(sheet.items())).to_dict() == assay.ceiling(sheet).to_dict()


@pytest.mark.parametrize(
    ("name", "convert"),
    [(None, pa.Table.from_pandas), ("row", pa.Table.from_pandas), (None, through_parquet)],
)
def test_an_index_kept_by_arrow_is_neither_target_nor_feature(name, convert):
    sample = assay.generate("waveform:rows=90").to_pandas().sort_values("y", ignore_index=True)
    shuffled = sample.sample(frac=1, random_state=1).rename_axis(name)
    learners = ["c45", GaussianNB()]
    given, plain = (assay.run(data, learners).results for data in (convert(shuffled), shuffled))
    assert [each.metrics for each in given] == [each.metrics for each in plain]


@pytest.mark.parametrize("learner", ["nb", GaussianNB()])
def test_values_for_test_data_come_as_a_pair(learner):
    random = np.random.default_rng(1)
    weights, groups = random.random(60) + 0.5, np.arange(60) // 4
    frame = assay.generate("gaussians:rows=60").to_pandas()
    whole = frame.assign(w=weights, g=groups)
    named = assay.run(whole[:40], learner, test_data=whole[40:], weight="w", group="g")
    pairs = {"weight": np.split(weights, [40]), "group": tuple(np.split(groups, [40]))}
    assert assay.run(frame[:40], learner, test_data=frame[40:], **pairs).results == named.results
    assert assay.run(frame[:40], learner, test_data=frame[40:]).results != named.results


@pytest.mark.parametrize("kind", [int, float, bool])
def test_true_is_1_and_false_is_0_as_the_positive_class(kind):
    y, guesses = np.array([[1, 1, 1, 1, 0, 0], [1, 1, 1, 0, 0, 1]]).astype(kind)
    for positive, recall in [(True, 0.75), (1, 0.75), (False, 0.5), (0, 0.5)]:
        result = assay.score(actual=y, predicted=guesses, positive=positive, metric="recall")
        assert result.results[0].metrics.recall.value == recall
        ran = assay.run(
            (y[:, None] * 1, y),
            "baseline",
            positive=positive,
            metric="recall",
            plan="training",
            problem="classification",
        )
        assert ran.results[0].metrics.recall.value == positive
    with pytest.raises(assay.InputError, match="no class"):
        assay.score(actual=y + 2, predicted=guesses + 2, positive=True)


def test_values_that_test_data_lacks_are_refused():
    X, y = np.arange(40.0).reshape(20, 2), ["a", "b"] * 10
    with pytest.raises(assay.UsageError, match="column of both tables"):
        assay.run((X, y), "nb", test_data=(X, y), weight=np.ones(20))


def test_a_null_run_is_counted_and_fails_a_gate(convert):
    rows = [
        (model, f"q{item}", repeat, None if model == "new" and fails else float(not fails))
        for model in ("old", "new")
        for item in range(20)
        for repeat in range(3)
        for fails in [repeat < item % 3]
    ]
    frame = pd.DataFrame(rows, columns=["model", "item", "repeat", "correct"])
    result = assay.compare(convert(frame), require_better="new")
    assert not result["gate"]["passed"]
    assert [(each["model"], each["count"]) for each in result["missing"]] == [("new", 19)]
