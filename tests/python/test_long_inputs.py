"""The shortcuts that long inputs take give what the plain ways do."""

import json

import assay
import numpy as np
import pytest


def scores(count, lead, seed):
    rng = np.random.default_rng(seed)
    a = rng.uniform(0.6, 0.9, count)
    return {"a": a, "b": a + rng.normal(lead, 0.02, count)}


def bayes(table, **options):
    return assay.compare(table, rows="datasets", rope=0.01, **options)


def test_bayesian_signed_rank_matches_its_definition_on_any_threads():
    table, rng = scores(25, 0.006, 3), np.random.default_rng(0)
    points = np.append(table["b"] - table["a"], 0)
    averages = (points[:, None] + points) / 2
    weights = rng.dirichlet([1] * 25 + [0.5], 40_000)
    regions = [averages > 0.01, abs(averages) <= 0.01, averages < -0.01]
    shares = [((weights @ region) * weights).sum(axis=1) for region in regions]
    expected = np.bincount(np.argmax(shares, axis=0), minlength=3) / len(weights)
    found = bayes(table, threads=1).pairs[0].posterior
    assert 0.1 < expected[0] < 0.9
    assert found.b_better == pytest.approx(expected[0], abs=0.012)
    assert found == bayes(table, threads=3).pairs[0].posterior


def test_data_sets_that_decide_a_bayesian_test_are_those_that_a_retest_finds():
    table = scores(12, 0.022, 5)

    def chance(without):
        kept = {name: np.delete(column, without) for name, column in table.items()}
        return bayes(kept).pairs[0].posterior.b_better

    # The level falls in the widest gap below the whole's chance, so that no draw can matter.
    chances = np.array([chance([row]) for row in range(12)])
    below = np.sort(chances[chances < chance([]) - 0.005])
    gap = np.diff(below).argmax()
    level = below[gap : gap + 2].mean()
    assert np.diff(below)[gap] > 0.006
    named = {"dataset": [f"set{row}" for row in range(12)], **table}
    decisive = bayes(named, level=level).fragility.decisive
    assert sorted(decisive) == sorted(f"set{row}" for row in np.flatnonzero(chances < level))


@pytest.fixture
def lines():
    """Five megabytes of lm-evaluation-harness's samples, two in three of them right."""
    text = 'Some "quoted" words, é, and a new line.\n' * 40
    records = (
        {"doc_id": row, "doc": {"question": text}, "filter": "none", "acc": float(row % 3 > 0)}
        for row in range(3000)
    )
    return [json.dumps(record, ensure_ascii=False) for record in records]


def score_log(tmp_path, lines, encoding="utf-8", **options):
    path = tmp_path / "samples_quiz_2026-01-01T00-00-00.000000.jsonl"
    path.write_bytes("\n".join(lines).encode(encoding))
    result = assay.score(path, **options).results[0]
    return result.n, result.metrics["mean"].value


@pytest.mark.parametrize("threads", [1, 3])
def test_long_log_is_read_whole_whatever_its_odd_lines(tmp_path, lines, threads):
    lines[700] = json.dumps(json.loads(lines[700]), indent=1)
    lines[1500:1502] = [lines[1500] + " " + lines[1501], "", "# a comment"]
    lines[2000] = lines[2000].replace('"acc":', r'"\u0061cc":') + "\r"
    lines[2600] = lines[2600][:-1] + ",}"
    for encoding in ("utf-8", "windows-1252"):
        found = score_log(tmp_path, lines, encoding, threads=threads)
        assert found == (3000, pytest.approx(2 / 3))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda line: line[:500], "line 2501: is truncated"),
        (lambda line: line.replace("Some", "So\0e"), "line 2501: holds a zero byte"),
        (lambda line: line.replace("2500", "7"), "line 2501: item '7' is there a second time"),
    ],
)
def test_damage_deep_in_a_long_log_is_placed(tmp_path, lines, damage, message):
    lines[2500] = damage(lines[2500])
    with pytest.raises(assay.InputError, match=message):
        score_log(tmp_path, lines, threads=3)


def test_with_a_named_metric_a_long_regression_is_drawn_from_a_sample():
    actual = np.random.default_rng(0).normal(size=30_000)
    predicted = actual / 2
    named = assay.score(actual=actual, predicted=predicted, metric="rmse")
    assert "a random 4,000 of the 30,000 rows" in named.render("html")
    assert "a random" not in assay.score(actual=actual, predicted=predicted).render("html")
    again = assay.score(actual=actual, predicted=predicted, metric="rmse")
    predicted[:] = 0
    assert again.render("svg:figure=residuals") == named.render("svg:figure=residuals")


@pytest.mark.parametrize("labels", [[0, 1, 2], [3, 40, 41], [-5, 0, 10**6]])
def test_splits_depend_only_on_the_order_of_the_classes(labels):
    codes = np.random.default_rng(0).integers(0, 3, 200)

    def tests(y):
        return [test.tolist() for _, test in assay.Plan("cv").split(y, y)]

    assert tests(np.array(labels)[codes]) == tests(np.array(list("abc"))[codes])


@pytest.mark.parametrize(
    "labels", [[True, False], ["dog", "Cat", "cat ", "eel"], ["b", "?", "a", None], ["2", "x", "1"]]
)
def test_long_columns_of_labels_give_what_a_file_gives(tmp_path, labels):
    rng = np.random.default_rng(0)
    columns = {name: [labels[i] for i in rng.integers(0, len(labels), 1000)] for name in "yp"}
    path = tmp_path / "labels.jsonl"
    rows = zip(*columns.values(), strict=True)
    path.write_text("\n".join(json.dumps({"y": y, "p": p}) for y, p in rows))

    def outcome(data):
        try:
            found = assay.score(data, actual="y", predicted="p", drop_missing=True).results[0]
        except assay.InputError as error:
            return str(error).partition(", column")[2]
        return found.n, found.metrics.accuracy.value, found.metrics.balanced_accuracy.value

    assert outcome(columns) == outcome(path)


def test_a_sampled_regression_still_shows_its_outliers():
    actual = np.random.default_rng(0).normal(size=100_000)
    predicted = actual / 2
    actual[[777, 77_777]] = 500, -900
    result = assay.score(actual=actual, predicted=predicted, metric="rmse")
    assert "and the 20 with the largest errors" in result.render("html")
    drawn = result.render("svg:figure=residuals")
    assert ">400<" in drawn
    assert ">\u2212800<" in drawn
