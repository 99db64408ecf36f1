"""Intervals where the rows are degenerate, and what becomes of --interval and --resamples."""

import assay
import numpy as np
import pytest


def figures(**arguments):
    return assay.score(**arguments).to_dict()["results"][0]["metrics"]


def ends(estimate):
    return [estimate["low"], estimate["high"]]


def notes(result, code):
    return [note["text"] for note in result.to_dict()["notes"] if note["code"] == code]


@pytest.mark.parametrize("unit", [1, 0.7, 1e-200, 1e200])
@pytest.mark.parametrize("flags", [{}, {"weight": [0.3, 1.9]}, {"interval": "bca"}])
def test_two_rows_give_a_ratio_no_interval(unit, flags):
    actual, predicted = unit * np.array([[0.3, 1.4], [1.1, 2.2]])
    found = figures(actual=actual, predicted=predicted, **flags)
    for metric in ("r2", "rae", "correlation", "correlation_squared"):
        assert ends(found[metric]) == [None, None]
        assert "three rows" in found[metric]["reason"]


def test_rounding_is_not_taken_for_a_spread():
    random = np.random.default_rng(0)
    for low, high, error in random.normal(size=(30, 3)):
        actual = np.tile([low, high], 3)
        data = {"actual": actual, "predicted": actual + error, "problem": "regression"}
        found = figures(**data, level=0.999)
        assert ends(found["r2"]) == ends(found["rae"]) == [None, None]
        assert (found["correlation"]["value"], found["correlation"]["method"]) == (1, "wilson")


def test_a_trace_of_weight_leaves_error_the_mirror_of_accuracy():
    found = figures(actual=[0, 1, 1, 0], predicted=[0, 1, 1, 1], weight=[1, 1, 1, 1e-30])
    assert ends(found["error"]) == pytest.approx(1 - np.array(ends(found["accuracy"]))[::-1])


def test_a_class_of_vanishing_weight_claims_no_certainty():
    data = {"actual": [0, 0, 1, 1], "predicted": [0, 0, 1, 1], "cluster": [0, 1, 2, 3]}
    found = figures(**data, weight=[1e100, 1e100, 1e-100, 1e-100], metric="balanced_accuracy")
    assert found["balanced_accuracy"]["low"] < 0.5


@pytest.mark.parametrize(
    ("labels", "flags"), [([0] * 5, {}), ([0, 0, 0, 1, 1, 1], {"cluster": [0, 0, 0, 1, 2, 3]})]
)
def test_a_perfect_score_does_not_depend_on_the_names_of_classes(labels, flags):
    first, second = (
        figures(actual=each, predicted=each, metric="balanced_accuracy", **flags)
        for each in (np.array(labels), 1 - np.array(labels))
    )
    assert first == second


def test_a_named_interval_is_judged_by_the_scores_and_not_by_their_fallback():
    passes = {"data": {"m": np.ones(30)}, "rows": "items", "cluster": np.arange(30) // 3}
    assert figures(**passes, interval="cr2") == figures(**passes)
    with pytest.raises(assay.UsageError, match="clusters"):
        figures(**passes, interval="exact")
    with pytest.raises(assay.UsageError, match="does not fit"):
        figures(data={"m": np.full(9, 0.5)}, rows="items", min=0, max=1, interval="exact")


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("cluster-t", "'t' takes with clusters"),
        ("conservative-t", "the default on repeated splits"),
        ("corrected-t", "over folds"),
    ],
)
def test_a_reported_name_that_does_not_apply_is_explained(name, cure):
    with pytest.raises(assay.UsageError, match=cure):
        figures(actual=[0, 1, 1], predicted=[0, 1, 0], interval=name)


def test_resamples_that_are_not_drawn_are_noted():
    actual, *guesses = np.random.default_rng(1).integers(2, size=(4, 30))

    def is_noted(command, models, **flags):
        predicted = {f"m{index}": guesses[index] for index in range(models)}
        result = command(actual=actual, predicted=predicted, resamples=100, **flags)
        return bool(notes(result, "unused-resamples"))

    for command, models in [(assay.score, 1), (assay.compare, 2)]:
        assert is_noted(command, models)
        assert not is_noted(command, models, interval="bca")
    assert not is_noted(assay.score, 3)  # for the winner
    assert not is_noted(assay.compare, 2, metric="f1", test="bootstrap")
    data = {"x": np.arange(30.0), "y": actual}
    assert notes(assay.run(data, "nb", resamples=100), "unused-resamples")
    assert not notes(assay.run(data, "nb"), "unused-resamples")
    for learners, options, is_unused in [
        (["nb", "1r"], {}, True),
        (["nb", "1r"], {"plan": "holdout"}, True),
        (["nb", "1r"], {"plan": "holdout", "interval": "bca"}, False),
        (["nb", "1r"], {"plan": "holdout", "metric": "kappa", "test": "bootstrap"}, False),
        (["nb", "1r", "c45"], {}, True),
    ]:
        result = assay.run(data, learners, resamples=400, **options)
        assert bool(notes(result, "unused-resamples")) == is_unused, (learners, options)


def test_notes_on_several_models_neither_repeat_nor_clash():
    actual = np.arange(40) % 2
    result = assay.score(
        actual=actual, score={"m0": 1.0 - actual, "m1": 0.9 * (1 - actual)}, positive=1
    )
    assert len(notes(result, "clipped")) == len(notes(result, "reversed-scores")) == 1
    (baseline,) = notes(result, "no-better-than-baseline")
    assert baseline.startswith("On the test set, m0 and m1 do no better")
    assert "nothing was learned" not in baseline


def test_every_command_gives_an_estimate_the_same_interval():
    random = np.random.default_rng(2)
    actual, predicted, rival = random.normal(size=(3, 40))
    alone = figures(actual=actual, predicted=predicted)
    twice = {"actual": np.tile(actual, 2), "predicted": np.append(predicted, rival)}
    (result,) = assay.score(**twice, by=np.repeat(["a", "b"], 40)).to_dict()["results"]
    assert result["subgroups"][0]["metrics"] == alone
    pair = {"actual": actual, "predicted": {"a": predicted, "b": rival}}
    cases = [(assay.compare, "rmse"), (assay.compare, "r2"), (assay.compare, "mae")]
    for command, metric in [*cases, (assay.ceiling, "mae")]:
        mean = command(**pair, metric=metric).to_dict()["models"][0]["mean"]
        assert ends(mean) == pytest.approx(ends(alone[metric]))
