"""Label sets, quantiles, rankings and censored times, from arrays, lists and frames."""

import json
from pathlib import Path

import assay
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

FOLDER = Path(__file__).resolve().parents[1] / "reference/targets"
CASES = json.loads((FOLDER / "expected.json").read_text())["cases"]


def check(case, *data, **keywords):
    expected = CASES[case]["values"]
    for result in assay.score(*data, metric=list(expected), **keywords).to_dict()["results"]:
        found = {name: each["value"] for name, each in result["metrics"].items()}
        assert found == pytest.approx(expected)


def label_lists():
    frame = pd.read_csv(FOLDER / "labels.csv", keep_default_na=False)
    return [[cell.split(";") if cell else [] for cell in frame[name]] for name in frame.columns[:2]]


def indicators(lists):
    return np.array([[label in own for label in "abcde"] for own in lists], int)


@pytest.mark.parametrize(
    "form",
    [
        list,
        pd.Series,
        pl.Series,
        lambda lists: [{ord(label) for label in own} for own in lists],
        indicators,
        lambda lists: indicators(lists) > 0,
        lambda lists: indicators(lists).tolist(),
        lambda lists: sparse.csr_matrix(indicators(lists)),
        lambda lists: pd.DataFrame(indicators(lists), columns=list("abcde")),
    ],
)
def test_label_sets(form):
    actual, predicted = map(form, label_lists())
    check("labels", actual=actual, predicted=predicted)
    expected = CASES["labels"]["values"]["f1_macro"]
    assert assay.metric("f1_macro", actual, predicted) == pytest.approx(expected)


def test_label_sets_in_frames():
    actual, predicted = label_lists()
    check("labels", pd.DataFrame({"actual": actual, "predicted": predicted}))
    check("labels", pl.DataFrame({"actual": actual, "predicted": predicted}), labels=",")
    check("labels", pd.read_csv(FOLDER / "labels.csv"), labels=";")


def test_indicator_frames_are_matched_by_their_columns():
    actual, predicted = (pd.DataFrame(indicators(x), columns=list("abcde")) for x in label_lists())
    check("labels", actual=actual, predicted={"a": predicted, "b": predicted[list("edcba")]})
    with pytest.raises(assay.InputError, match="threshold"):
        assay.score(actual=actual, predicted=0.9 * predicted)


def test_quantiles():
    frame = pd.read_csv(FOLDER / "quantiles.csv")
    columns, levels = frame[["q10", "q50", "q90"]], [0.1, 0.5, 0.9]
    matrix = columns.to_numpy()
    check("quantiles", frame)
    check("quantiles", actual=frame.actual, predicted=columns)
    check("quantiles", actual=frame.actual, predicted=dict(zip(levels, matrix.T, strict=True)))
    check(
        "quantiles_weighted",
        actual=frame.actual,
        predicted=matrix,
        quantiles=levels,
        weight=frame.w,
    )
    found = assay.compare(
        actual=frame.actual, predicted={"a": matrix, "b": matrix + 9}, quantiles=levels
    )
    assert found.to_dict()["leader"] == "a"
    coverage = assay.metric("coverage", frame.actual, matrix, quantiles=levels)
    assert coverage == pytest.approx(CASES["quantiles"]["values"]["coverage"])
    with pytest.raises(assay.InputError, match="3 columns for 2"):
        assay.score(actual=frame.actual, predicted=matrix, quantiles=levels[:2])


def test_rankings():
    frame = pd.read_csv(FOLDER / "rankings.csv")
    grades, scores = (frame[name].to_numpy().reshape(-1, 5) for name in ("label", "score"))
    check("rankings", frame, query="qid")
    check(
        "rankings",
        actual=frame.label,
        score={"a": frame.score, "b": 2 * frame.score},
        query=frame.qid,
    )
    check("rankings_weighted", actual=grades, score=scores, weight=frame.w[::5])
    expected = pytest.approx(CASES["rankings"]["values"]["ndcg:k=2"])
    assert assay.metric("ndcg:k=2", frame.label, frame.score, query=frame.qid) == expected
    assert assay.metric("ndcg:k=2", grades, scores) == expected


def test_runs_and_judgments_as_dicts():
    def nested(name, place):
        found = {}
        for fields in map(str.split, (FOLDER / name).read_text().splitlines()):
            found.setdefault(fields[0], {})[fields[2]] = float(fields[place])
        return found

    run, qrels = nested("run.txt", 4), nested("qrels.txt", 3)
    check("trec", run, qrels=qrels)
    check("trec", {"a": run, "b": run}, qrels=FOLDER / "qrels.txt")


def test_censored_times():
    frame = pd.read_csv(FOLDER / "times.csv")
    check("times", frame, event="event")
    check("times", actual=frame.time, score=frame.risk, event=frame.event > 0)
    expected = CASES["times"]["values"]["c_index"]
    assert assay.metric("c_index", frame.time, frame.risk, event=frame.event) == pytest.approx(
        expected
    )
