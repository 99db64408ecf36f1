"""A metric with a parameter, one with no loss for each row, and one given as a C callback."""

import csv
import ctypes
import json
import sqlite3
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint64, c_void_p

import assay
import numpy as np
import pytest
from assay import _library
from scipy import special, stats
from sklearn import linear_model, metrics

CLASSES, SCORES, PROBABILITIES, VALUES = range(4)
ROWS = 400


class Rows(ctypes.Structure):
    _fields_ = (
        ("count", c_size_t),
        ("actual", POINTER(c_double)),
        ("outputs", POINTER(c_double)),
        ("width", c_size_t),
        ("weights", POINTER(c_double)),
        ("class_count", c_size_t),
        ("class_names", c_void_p),
        ("positive", c_int32),
    )


Callback = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(Rows), POINTER(c_double), c_void_p)


class Definition(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("identity", c_char_p),
        ("need", c_int),
        ("lower_is_better", c_int),
        ("minimum", c_double),
        ("maximum", c_double),
        ("callback", Callback),
        ("user", c_void_p),
        ("reserved", c_uint64 * 4),
    )


add_metric = _library.fallible("request_add_metric", c_void_p, POINTER(Definition))
render = _library.fallible("report_render", c_void_p, c_char_p, POINTER(c_char_p))


def with_callback(command, path, function, need, options=(), status=0, **declared):
    def call(_user, pointer, value, _error):
        rows = pointer.contents
        view = np.ctypeslib.as_array
        outputs = view(rows.outputs, (rows.count, rows.width))
        value[0] = function(
            view(rows.actual, (rows.count,)),
            outputs[:, 0] if rows.width == 1 else outputs,
            view(rows.weights, (rows.count,)),
        )
        return status

    definition = Definition(**{"name": b"own", "need": need, "callback": Callback(call)} | declared)
    request = _library.Handle(_library.request_new, _library.request_free, command.encode())
    _library.request_add_argument(request, str(path).encode())
    add_metric(request, definition)
    for option, value in options:
        _library.request_set(request, option.encode(), value.encode())
    text = c_char_p()
    render(_library.Handle(_library.request_execute, _library.report_free, request), b"json", text)
    return json.loads(text.value)


def fbeta(actual, chances, weights=None):
    return metrics.fbeta_score(actual, chances >= 0.5, beta=2, sample_weight=weights)


def slope(actual, chances, weights=None):
    model = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-14)
    return model.fit(special.logit(chances)[:, None], actual, sample_weight=weights).coef_[0, 0]


def separation(actual, chances, weights=None):
    """Tjur's coefficient of discrimination."""
    weights = np.ones(len(actual)) if weights is None else weights
    return np.average(chances, weights=weights * actual) - np.average(
        chances, weights=weights * (1 - actual)
    )


@pytest.fixture
def table():
    """Two models' probabilities. Rows come in 100 clusters of four that are nearly the same."""
    rng = np.random.default_rng(3)
    risk = rng.normal(0, 1.5, ROWS // 4)
    columns = {
        "actual": np.repeat(rng.random(ROWS // 4) < special.expit(risk), 4).astype(int),
        "a": special.expit(np.repeat(risk, 4) + rng.normal(0, 0.1, ROWS)),
        "b": special.expit(np.repeat(risk + rng.normal(0, 1.5, ROWS // 4), 4)),
        "w": rng.integers(1, 9, ROWS) / 2,
        "site": np.repeat(np.arange(ROWS // 4), 4),
    }
    with open("p.csv", "w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return columns


@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"cluster": "site"}], ids=str)
@pytest.mark.parametrize(
    "name, reference", [("fbeta:beta=2", fbeta), ("calibration_slope", slope), ("own", separation)]
)
def test_value_interval_and_paired_test(table, name, reference, design):
    options = {"actual": "actual", "score": "a,b", **design}

    def answer(command):
        if name == "own":
            return with_callback(command, "p.csv", reference, PROBABILITIES, options.items())
        return getattr(assay, command)("p.csv", metric=name, **options).to_dict()

    weights = table["w"] if "weight" in design else np.ones(ROWS)
    units = np.arange(ROWS).reshape(-1, 4 if "cluster" in design else 1)

    def measure(drawn):
        rows = units[drawn].ravel()
        a, b = (reference(table["actual"][rows], table[m][rows], weights[rows]) for m in "ab")
        return np.array([a, a - b])

    value, difference = measure(np.arange(len(units)))
    errors = stats.bootstrap(
        [np.arange(len(units))], measure, n_resamples=300, method="percentile", rng=1
    ).standard_error

    found = answer("score")["results"][0]["metrics"][name]
    assert found["value"] == pytest.approx(value, rel=1e-9)
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 * errors[0], rel=0.2)
    (pair,) = answer("compare")["pairs"]
    found = pair["difference"]
    assert abs(found["value"]) == pytest.approx(abs(difference), rel=1e-9)
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 * errors[1], rel=0.2)
    if name == "calibration_slope" and "cluster" not in design:  # the default allows for skew
        (plain,) = assay.compare("p.csv", metric=name, test="delta", **options).to_dict()["pairs"]
        assert plain["p"] <= pair["p"] < 0.05
        pair = plain
    assert stats.norm.isf(pair["p"] / 2) == pytest.approx(abs(difference) / errors[1], rel=0.25)


def test_specs_are_keys_and_new_metrics_wait_to_be_asked(table, command):
    words = "score", "p.csv", "--actual", "actual", "--score", "a"
    specs = "fbeta:beta=1,AUC,fbeta:beta=1.5,FBeta,f1,calibration_slope,ece,kappa,auc"
    result = command(*words, "-m", specs)
    found = result["results"][0]["metrics"]
    assert list(found) == [*specs.lower().split(",")[:-1]]
    assert found["fbeta"] == found["fbeta:beta=1"] != found["fbeta:beta=1.5"]
    assert found["fbeta"]["value"] == pytest.approx(found["f1"]["value"], rel=1e-15)
    for spec, estimate in found.items():
        alone = command(*words, "-m", spec)["results"][0]["metrics"][spec]
        assert alone["value"] == estimate["value"]
    assert not {"fbeta", "calibration_slope"} & set(command(*words)["results"][0]["metrics"])
    assert "beta" in command("list", "metrics", format="text").split("fbeta")[1]


@pytest.mark.parametrize(
    "spec, words",
    [("fbeta:beta=0", "fbeta's beta"), ("fbeta:beta=1,beta=2", "twice"), ("fbeta:b=2", "'b'")],
)
def test_bad_parameters_are_refused(table, spec, words):
    with pytest.raises(assay.UsageError, match=words):
        assay.score("p.csv", actual="actual", score="a", metric=spec)


@pytest.mark.parametrize(
    "actual, chances, reason",
    [
        ([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9], "separate the classes"),
        ([0, 1, 0, 1], [0.3] * 4, "do not vary"),
    ],
)
def test_a_slope_that_does_not_exist_has_a_reason(actual, chances, reason):
    result = assay.score({"actual": actual, "score": chances}, metric="calibration_slope")
    found = result.to_dict()["results"][0]["metrics"]["calibration_slope"]
    assert found["value"] is None and reason in found["reason"]


def test_a_slope_cannot_tune(examples):
    with pytest.raises(assay.UsageError, match="cannot tune"):
        assay.run(
            examples / "breast_cancer.csv", learners="knn:k=[1,5]", metric="calibration_slope"
        )


def test_a_slope_cannot_lead_a_curve(examples):
    given = {"learners": "knn:k=[15,50]", "over": "k", "plan": "cv:folds=3"}
    data = examples / "breast_cancer.csv"
    with pytest.raises(assay.UsageError, match="cannot say where a curve does best"):
        assay.curve(data, metric="calibration_slope", **given)
    table = assay.curve(data, metric="brier,calibration_slope", **given).to_pandas()
    assert set(table.metric) == {"brier", "calibration_slope"}


@pytest.mark.parametrize(
    "gate",
    [{"rope": 0.1}, {"require_better": "timid"}, {"require_no_worse": "timid", "tolerance": 0.1}],
)
def test_a_slope_cannot_rank_models_or_decide_a_gate(gate):
    random = np.random.default_rng(0)
    logits = random.normal(size=ROWS)
    rows = {
        "actual": (random.random(ROWS) < special.expit(logits)).astype(int),
        "true": special.expit(logits),
        "timid": special.expit(logits / 3),
    }
    with pytest.raises(assay.UsageError, match="cannot be ranked by it"):
        assay.compare(rows, score=["true", "timid"], metric="calibration_slope", **gate)


def test_saved_scores_keep_their_metrics_scales():
    data = assay.generate("gaussians:rows=300").to_pandas()
    specs = "fbeta:beta=2,calibration_slope"
    ran = assay.run(data, ["logistic", "nb"], plan="cv:folds=3", metric=specs, save_scores="s.csv")
    for metric in ({}, {"metric": "fbeta:beta=2"}):
        assert assay.compare("s.csv", **metric).answer[0] in ran.answer
    assert assay.compare("s.csv", metric="calibration_slope").direction == "none"


def test_a_store_tells_tuning_metrics_apart(examples):
    data = examples / "breast_cancer.csv"
    grid, plan = "knn:k=[1,5]", "cv:folds=2"
    assay.run(data, learners=grid, plan=plan, metric="fbeta:beta=2.0", store="a.db")
    own = [("learner", grid), ("plan", plan), ("store", "b.db")]
    with_callback("run", data, lambda y, p, w: w @ (y == p) / w.sum(), CLASSES, own, identity=b"v2")
    for path, words in ("a.db", "-m fbeta:beta=2 --"), ("b.db", "-m own:identity=v2 --"):
        store = sqlite3.connect(path)
        assert any(words in line and "--positive" in line for line in store.iterdump())
        store.close()


@pytest.mark.parametrize(
    "need, name, function",
    [
        (CLASSES, "kappa", lambda y, p, w: metrics.cohen_kappa_score(y, p, sample_weight=w)),
        (SCORES, "auc", lambda y, p, w: metrics.roc_auc_score(y, p, multi_class="ovr")),
        (VALUES, "r2", lambda y, p, w: metrics.r2_score(y, p, sample_weight=w)),
    ],
)
def test_a_callback_in_a_run_agrees_with_its_twin(need, name, function):
    rng = np.random.default_rng(4)
    x = rng.normal(size=150)
    y = x + rng.normal(size=150)
    with open("d.csv", "w", newline="") as file:
        target = y if need == VALUES else np.array(list("abc"))[np.digitize(y, [-0.5, 0.5])]
        csv.writer(file).writerows([("x", "y"), *zip(x, target, strict=True)])
    options = [("learner", "knn"), ("plan", "cv:folds=3,repeats=1"), ("metric", name)]
    (result,) = with_callback("run", "d.csv", function, need, options)["results"]
    assert list(result["metrics"]) == ["own", name]
    own, twin = result["metrics"].values()
    assert own["value"] == pytest.approx(twin["value"], rel=1e-12)
    assert own["low"] < own["value"] < own["high"]


def test_a_callback_declares_its_direction(table):
    options = [("actual", "actual"), ("score", "a,b")]
    for lower, leader in enumerate("ab"):
        result = with_callback(
            "compare", "p.csv", separation, PROBABILITIES, options, lower_is_better=lower
        )
        assert result["answer"][0].startswith(f"{leader} is ahead")


@pytest.mark.parametrize(
    "declared, words",
    [
        ({"status": 1}, "'own' failed"),
        ({"maximum": 0.01}, "outside its range"),
        ({"minimum": 2, "maximum": 1}, "minimum below"),
        ({"name": b"mean"}, "another name"),
        ({"name": b"a,b"}, "cannot name"),
    ],
)
def test_a_faulty_callback_is_refused(table, declared, words):
    options = [("actual", "actual"), ("score", "a")]
    with pytest.raises(assay.Error, match=words):
        with_callback("score", "p.csv", separation, PROBABILITIES, options, **declared)


def test_a_callback_may_give_no_value(table):
    options = [("actual", "actual"), ("score", "a")]
    result = with_callback("score", "p.csv", lambda *_: np.nan, PROBABILITIES, options)
    found = result["results"][0]["metrics"]["own"]
    assert found["value"] is None and found["reason"]


@pytest.mark.parametrize("weight", [[], [("weight", "w")]], ids=["plain", "weighted"])
def test_a_callback_has_a_632_plus_estimate(table, weight):
    def right(actual, predicted, weights):
        return np.average(actual == predicted, weights=weights)

    options = [("target", "actual"), ("learner", "knn:k=1"), ("metric", "accuracy"), *weight]
    result = with_callback("run", "p.csv", right, CLASSES, [*options, ("plan", "bootstrap")])
    own, twin = result["results"][0]["metrics"].values()
    assert own["value"] == pytest.approx(twin["value"], abs=2e-4)
