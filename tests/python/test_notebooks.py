"""Runs the example notebooks in a kernel, and holds their answers to independent figures."""

import os

import nbclient
import nbformat
import pytest
from traitlets.config import Config

FRAUD = """
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict

folds = StratifiedKFold(5, shuffle=True, random_state=0)
risk = cross_val_predict(models["logistic"], X, loans.Class, cv=folds, method="predict_proba")[:, 0]
is_bad = (loans.Class == "bad").to_numpy()
tests = [test for _, test in folds.split(X, is_bad)]

found = run.results[0].metrics.average_precision
by_fold = [average_precision_score(is_bad[t], risk[t]) for t in tests]
assert np.isclose(found.value, np.mean(by_fold))
assert found.low > is_bad.mean()

mine = np.mean([caught(loans.Class.to_numpy()[t], risk[t]) for t in tests])
assert own.direction == "higher"
assert np.isclose({each.model: each.mean.value for each in own.models}["logistic"], mine)

assert budget.recommended and half.recommended and money.recommended
assert 0.04 < choice.flagged <= 0.05 and 0.04 < flagged.mean() < 0.06
assert precision.low < is_bad[np.argsort(-risk)[: len(risk) // 20]].mean() < precision.high
assert half.optimal.tpr >= 0.5
assert half.optimal.cross_fitted_tpr.low < 0.5 < half.optimal.cross_fitted_tpr.high

assert money.optimal.model == "logistic"
refused = risk >= money.optimal.threshold - 1e-12
losses = np.where(is_bad, ~refused / 2, refused / 20) * amount
assert np.isclose(money.optimal.cost, losses.mean())
assert money.optimal.cross_fitted_cost.high < np.mean(is_bad * amount / 2)
assert weak.slices and all(each.n < 0.55 * len(loans) for each in weak.slices)
"""

RISK_MODEL = """
from sklearn.metrics import roc_auc_score

X, y = development.drop(columns="event"), development.event
fitted, happened = model["logistic"].fit(X, y), validation.event
risk = fitted.predict_proba(validation[X.columns])[:, 1]

corrected = internal.results[0].metrics
assert 0 < roc_auc_score(y, fitted.predict_proba(X)[:, 1]) - corrected.auc.value < 0.02
assert 0.9 < corrected.calibration_slope.value < 1

found = external.results[0].metrics
refit = LogisticRegression(C=np.inf, tol=1e-9).fit(np.log(risk / (1 - risk))[:, None], happened)
assert np.isclose(found.auc.value, roc_auc_score(happened, risk)) and found.auc.low > 0.6
assert np.isclose(found.calibration_slope.value, refit.coef_.item(), atol=1e-4)
assert card.results[0].calibration.curve

assert transport.design == "unpaired" and transport.pairs[0].p > 0.05
assert np.isclose(benefit, np.mean((risk >= 0.2) * np.where(happened, 1, -0.25)))
for each, (_, rows) in zip(subgroups.results[0].subgroups, validation.groupby("meno"), strict=True):
    theirs = roc_auc_score(rows.event, fitted.predict_proba(rows[X.columns])[:, 1])
    assert np.isclose(each.metrics.auc.value, theirs)

by_root_n = len(validation) * ((found.auc.high - found.auc.low) / 0.05) ** 2
assert np.isclose(size.items_needed, by_root_n, rtol=0.1)
for name in ("calibration.pdf", "decision_curve.pdf"):
    assert open(name, "rb").read(5) == b"%PDF-"
"""

CHECKS = {"fraud": FRAUD, "risk_model": RISK_MODEL}


def test_each_is_checked_and_stored_without_outputs(examples):
    paths = list(examples.glob("*.ipynb"))
    assert {path.stem for path in paths} == set(CHECKS)
    assert not any(cell.get("outputs") for path in paths for cell in nbformat.read(path, 4).cells)


@pytest.mark.parametrize("name", CHECKS)
def test_it_runs_and_gives_sound_answers(name, examples, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # so that the kernel is this Python
        monkeypatch.setenv(variable, os.getcwd())
    notebook = nbformat.read(examples / f"{name}.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(CHECKS[name]))
    on_no_port = Config({"KernelManager": {"transport": "ipc", "ip": "kernel"}})
    nbclient.NotebookClient(notebook, config=on_no_port).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sum("<svg" in str(output.get("data")) for output in outputs) >= 2
