"""scikit-learn's estimators as learners."""

import os
import signal
import threading
import time
import traceback

import assay
import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification, make_regression
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

PLAN = "cv:folds=3,repeats=2"
X, Y = make_classification(90, 5, flip_y=0.2, random_state=0)
FITS = []


class Spy(BaseEstimator):
    def __init__(self, setting=None, random_state=None):
        self.setting = setting
        self.random_state = random_state

    def fit(self, X, y, sample_weight=None):
        assert not hasattr(self, "X_")
        self.X_, self.y_, self.weights_ = X, y, sample_weight
        FITS.append(self)
        return self

    def predict(self, X):
        self.test_ = X
        return np.repeat(self.y_[0], X.shape[0])


@pytest.fixture(autouse=True)
def forget_fits():
    FITS.clear()


def value(result, metric="accuracy", place=0):
    return result.results[place].metrics[metric].value


def reference(estimator, X, y, scoring, **keywords):
    mean = cross_val_score(estimator, X, y, scoring=scoring, cv=assay.Plan(PLAN), **keywords).mean()
    return pytest.approx(abs(mean), abs=1e-9)


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        KNeighborsClassifier(2),  # ties
        FixedThresholdClassifier(GaussianNB(), threshold=0.9),  # not the likeliest class
        GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1]}, cv=2),
    ],
)
def test_scores_equal_scikit_learns(estimator):
    y = pd.Series(pd.Categorical(np.array(["no", "yes"])[Y], ["yes", "no"]))
    result = assay.run((X, y), learners=estimator, plan=PLAN, metric=["accuracy", "auc"])
    assert value(result) == reference(estimator, X, y, "accuracy")
    assert value(result, "auc") == reference(estimator, X, y, "roc_auc")


def test_regression_beside_a_built_in_learner():
    X, y = make_regression(50, 3, noise=9, random_state=0)
    result = assay.run((X, y), learners=["linear", LinearRegression()], plan=PLAN, metric="mae")
    assert [each.model for each in result.results] == ["linear", "LinearRegression"]
    assert value(result, "mae", 1) == reference(LinearRegression(), X, y, "neg_mean_absolute_error")
    assert value(result, "mae", 1) == pytest.approx(value(result, "mae"))


def test_names():
    learners = [GaussianNB(), GaussianNB(var_smoothing=1), make_pipeline(StandardScaler(), Spy())]
    names = [each.model for each in assay.run((X, Y), learners=learners, plan="holdout").results]
    assert names == ["GaussianNB()", "GaussianNB(var_smoothing=1)", "StandardScaler+Spy"]
    assert assay.run((X, Y), learners={"mine": Spy()}).results[0].model == "mine"


def frame_from(start, count):
    rows = np.arange(start, start + count)
    return pd.DataFrame(
        {
            "row": rows.astype(np.int16),
            "label": pd.array([None if row % 7 == 0 else 10 + row % 2 for row in rows], "Int64"),
            "text": [f"word{row}" for row in rows],
            "kind": pd.Categorical(rows % 3),
            "site": rows % 6,
            "w": rows + 1.0,
            "junk": rows,
        },
        index=rows[::-1],
    )


def test_it_gets_the_users_own_rows_and_columns():
    frame, columns = frame_from(0, 40), ["row", "text", "kind"]
    assay.run(
        frame,
        learners=Spy(),
        plan=PLAN,
        target="label",
        group="site",
        weight="w",
        ignore="junk",
        feature="row",
        drop_missing=True,
    )
    assert len(FITS) >= 6
    for fit in FITS:
        pd.testing.assert_frame_equal(fit.X_, frame[columns].iloc[fit.X_.row])
        assert fit.y_.dtype.kind == "i"
        assert list(fit.y_) == list(frame.label.iloc[fit.X_.row])
        assert list(fit.weights_) == list(fit.X_.row + 1)
        assert {*fit.X_.row, *fit.test_.row} == {row for row in range(40) if row % 7}


def test_a_test_table_is_matched_by_name():
    test = frame_from(100, 10).iloc[:, ::-1]
    flags = {"target": "label", "feature": ["row", "w", "junk"], "drop_missing": True}
    assay.run(frame_from(0, 40), learners=Spy(), test_data=test, **flags)
    expected = test.dropna()[["row", "text", "kind", "site", "w", "junk"]]
    assert any(fit.test_.equals(expected) for fit in FITS)
    assert all(fit.X_.row.max() < 40 for fit in FITS)


def converters():
    polars, arrow = pytest.importorskip("polars"), pytest.importorskip("pyarrow")
    return [np.float32, sparse.csr_matrix, polars.DataFrame, lambda X: arrow.table({"a": X[:, 0]})]


@pytest.mark.parametrize("place", range(4))
def test_containers_stay_what_they_are(place):
    data = converters()[place](X)
    assay.run((data, Y == 1), learners=Spy(), plan="holdout")
    assert type(FITS[0].X_) is type(data)
    assert getattr(FITS[0].X_, "dtype", None) == getattr(data, "dtype", None)
    assert FITS[0].y_.dtype == bool


def test_a_pipeline_reads_free_text():
    texts = [f"{'good' if label else 'bad'} number{row}" for row, label in enumerate(Y)]
    words = make_column_transformer((CountVectorizer(), "text"))
    frame = pd.DataFrame({"text": texts, "y": Y})
    assert value(assay.run(frame, learners=make_pipeline(words, LogisticRegression()))) == 1
    pipeline = make_pipeline(CountVectorizer(), LogisticRegression())
    assert value(assay.run((texts, Y), learners=pipeline)) == 1


def test_a_file_becomes_a_frame(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("size,colour,y\n" + "1.5,red,3\n,blue,4\n2,,3\n" * 4)
    assay.run(path, learners=Spy(), plan="training")
    fit = FITS[0]
    assert fit.X_.head(3).fillna({"size": 0}).astype(object).fillna("").to_dict("list") == {
        "size": [1.5, 0, 2],
        "colour": ["red", "blue", ""],
    }
    assert list(fit.y_[:3]) == [3, 4, 3]


def test_probabilities_follow_the_classes_that_training_has():
    frame = pd.DataFrame({"x": range(8), "y": list("bbbcabcc")})
    result = assay.run(
        frame[:4], test_data=frame[4:], learners=DummyClassifier(), metric="quadratic_loss"
    )
    losses = {"a": 1 + 0.75**2 + 0.25**2, "b": 2 * 0.25**2, "c": 2 * 0.75**2}
    assert value(result, "quadratic_loss") == pytest.approx(np.mean([losses[c] for c in "abcc"]))


def test_without_predict_proba_there_are_only_classes():
    result = assay.run((X, Y), learners=LinearSVC(), plan=PLAN)
    assert value(result) == reference(LinearSVC(), X, Y, "accuracy")
    with pytest.raises(assay.LearnerError, match="CalibratedClassifierCV"):
        assay.run((X, Y), learners=LinearSVC(), metric="log_loss")


def test_weights_reach_a_pipelines_last_step_or_are_warned_of():
    weights = np.arange(1.0, len(Y) + 1)
    assay.run((X, Y), learners=make_pipeline(StandardScaler(), Spy()), weight=weights)
    assert all(len(fit.weights_) == len(fit.y_) for fit in FITS)
    with pytest.warns(UserWarning, match="takes no sample_weight"):
        assay.run((X, Y), learners=KNeighborsClassifier(), weight=weights)


def test_only_an_unset_random_state_is_seeded():
    def states(estimator, seed):
        FITS.clear()
        assay.run((X, Y), learners=make_pipeline(estimator), plan=PLAN, seed=seed)
        assert estimator.random_state in (None, 7)
        return {fit.random_state for fit in FITS}

    assert len(states(Spy(), 1)) >= 6
    assert states(Spy(), 1) == states(Spy(), 1) != states(Spy(), 2)
    assert states(Spy(random_state=7), 1) == {7}


@pytest.mark.parametrize("over", [{"n_neighbors": np.array([9, 1])}, "n_neighbors=[1,9]"])
def test_a_curve_over_a_parameter(over):
    series = assay.curve((X, Y), learners=KNeighborsClassifier(), over=over, plan=PLAN).series
    assert [point.setting for point in series] == [1, 9]
    assert series[0].training.value == 0
    assert 1 - series[1].test.value == reference(KNeighborsClassifier(9), X, Y, "accuracy")


def test_over_takes_any_object():
    settings = [None, (3, 4), "a,b", True]
    assay.curve((X, Y), learners=Spy(), over={"setting": settings}, plan="holdout")
    assert {fit.setting for fit in FITS} == set(settings)


def test_a_curve_over_rows():
    assay.curve((X, Y), learners=Spy(), over={"rows": [10, 30]}, plan=PLAN)
    assert {len(fit.y_) for fit in FITS} - {len(Y)} == {10, 30}


def test_decompose_agrees_with_a_built_in_learner():
    learners = ["linear", LinearRegression()]
    result = assay.decompose("friedman1:rows=40", learners=learners, resamples=5, test_rows=20)
    table = result.to_pandas().select_dtypes("number")
    half = len(table) // 2
    np.testing.assert_allclose(table[:half], table[half:], rtol=1e-6)
    swept = assay.decompose((X, Y), learners=Spy(), over={"setting": [1, 2]}, resamples=5)
    assert [each.model for each in swept.results] == ["Spy:setting=1", "Spy:setting=2"]


@pytest.mark.parametrize(
    ("analysis", "keywords"),
    [
        (assay.run, {}),
        (assay.curve, {"over": {"setting": [1, 2]}}),
        (assay.decompose, {"resamples": 5}),
    ],
)
def test_a_store_saves_fits_and_notices_a_change(analysis, keywords, tmp_path):
    def results(estimator, **more):
        store = tmp_path / "s.db"
        return analysis((X, Y), learners=estimator, store=store, **keywords, **more).results

    first = results(Spy())
    FITS.clear()
    assert results(Spy(), trust_stored="Spy") == first
    assert not FITS
    assert results(Spy()) == first
    assert len(FITS) == 1  # the recheck of the user's own code
    with pytest.raises(assay.Error, match="Spy"):
        results(Spy(random_state=1))


def test_a_store_notices_changed_code_and_text(tmp_path):
    def run(function, frame):
        learner = make_pipeline(FunctionTransformer(function), Spy())
        assay.run(frame, learners=learner, target="site", store=tmp_path / "s.db")

    frame = frame_from(0, 40)
    run(lambda X: X, frame)
    run(lambda X: X, frame)
    with pytest.raises(assay.Error, match="Spy"):
        run(lambda X: X.copy(), frame)
    with pytest.raises(assay.Error, match="Spy"):
        run(lambda X: X, frame.assign(text=frame.text + "s"))


def forest(**keywords):
    learners = [RandomForestClassifier(3), "nb"]
    return assay.run((X, Y), learners=learners, plan=PLAN, metric="auc", **keywords).to_dict()


def test_results_do_not_depend_on_the_workers():
    with joblib.parallel_config(backend="threading"):
        threaded = forest(n_jobs=3)
    assert forest() == forest(threads=1) == forest(n_jobs=2) == threaded


def test_fits_run_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        on_cluster = forest()
        with pytest.raises(ValueError, match="max_depth"):
            assay.run((X, Y), learners=DecisionTreeClassifier(max_depth=-1))
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) > 0
    assert on_cluster == forest()


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_an_exception_comes_back_whole(n_jobs):
    def divide(X):
        return 1 // 0

    pipeline = make_pipeline(FunctionTransformer(divide), GaussianNB())
    with pytest.raises(ZeroDivisionError) as caught:
        assay.run((X, Y), learners=pipeline, n_jobs=n_jobs)
    assert "in divide" in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_ctrl_c_stops_a_fit(n_jobs):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # ignored in a background job
    parent = os.getpid()

    def interrupt(X):
        os.kill(parent, signal.SIGINT)
        time.sleep(600)

    pipeline = make_pipeline(FunctionTransformer(interrupt), GaussianNB())
    with pytest.raises(KeyboardInterrupt):
        assay.run((X, Y), learners=pipeline, plan="training", n_jobs=n_jobs)
    assert "assay" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(
    ("learner", "over", "message"),
    [
        (Ridge(), "rows", 'problem="regression"'),
        (Ridge, "rows", r"give Ridge\(\)"),
        (StandardScaler(), "rows", "no learner"),
        (Spy(), "setting", "needs values"),
        (Spy(), {"setting": [1, 1.0]}, "cannot tell 1 from 1.0"),
        (make_pipeline(Spy()), {"setting": [1, 2]}, "try spy__setting"),
    ],
)
def test_misuse_is_named(learner, over, message):
    with pytest.raises(assay.UsageError, match=message):
        assay.curve((X, Y), learners=learner, over=over)


def test_with_a_metric_named_an_estimator_does_only_what_it_needs():
    calls = []

    class Counted(LogisticRegression):
        def fit(self, x, y):
            calls.append("fit")
            return super().fit(x, y)

        def predict_proba(self, x):
            calls.append("proba")
            return super().predict_proba(x)

    def run(**options):
        calls.clear()
        result = assay.run((X, Y), [Counted()], plan="cv:folds=3", **options).results[0]
        return (
            calls.count("fit"),
            calls.count("proba"),
            "training" in result,
            result.metrics.accuracy,
        )

    *work, accuracy = run()
    assert work == [4, 4, True]
    assert run(metric="accuracy") == (3, 0, False, accuracy)
    assert run(metric=["accuracy", "auc"]) == (3, 3, False, accuracy)
