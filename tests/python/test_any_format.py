"""A table is read by the same evidence, or asked about, whatever holds it."""

import io
import json

import assay
import numpy as np
import pandas as pd
import pytest

RANDOM = np.random.default_rng(5)
ROWS = 150
TRUTH = RANDOM.integers(0, 2, ROWS)
RISK = np.clip(0.35 + 0.3 * TRUTH + RANDOM.normal(0, 0.22, ROWS), 0.01, 0.99).round(3)
LABEL = (RISK >= 0.5).astype(int)
AGE = RANDOM.integers(20, 80, ROWS)
ANIMALS = ["cat", "dog", "fox"]
SHARES = RANDOM.dirichlet([1, 1, 1], ROWS).round(9)
PLAIN = {"actual": TRUTH, "predicted": LABEL}


def typed(text):
    return pd.read_csv(io.StringIO(text.replace(" ", "\n")))


READ = {
    "stronger name": {"label": LABEL, "probability": RISK, "GroundTruth": TRUTH},
    "confidence": {"gold": TRUTH, "label": LABEL, "score": np.maximum(RISK, 1 - RISK).round(3)},
    "class names": {
        "truth": RANDOM.choice(ANIMALS, ROWS),
        **dict(zip(ANIMALS, SHARES.T, strict=True)),
    },
    "training rows": {**PLAIN, "bucket": ["train"] * 120 + ["test"] * 30},
    "training flag": {**PLAIN, "is_train": AGE > 50},
    "no label": {"label": [*TRUTH, -100], "prediction": [*LABEL, 0]},
    "weight": {**PLAIN, "weight": AGE},
    "methods": {"actual": [*TRUTH] * 2, "pred": [*LABEL, *TRUTH], "method": sorted("ab" * ROWS)},
    "codes": {"actual": ["EU", "NA", "AS"] * 4, "predicted": ["AS", "NA", "EU"] * 4},
    "matrix": typed("actual,yes,no yes,40,10 no,5,45"),
    "counts": typed("actual,predicted,count yes,yes,40 yes,no,10 no,yes,5 no,no,45"),
    "totals": typed("Model,MAE,R2,seconds a,2,0.9,1 b,1,0.8,2 c,4,0.7,3"),
    "errors": typed("model,rmse,rmse_std,n a,3.1,1.2,16 b,4.2,2.0,25"),
    "sizes": typed("dataset,a,b,n_features x,0.6,0.4,12 y,0.8,0.7,30 z,0.5,0.6,7"),
    "on its side": typed("Dataset,x,y,z,Mean P,70,90,50,70 Q,80,60,55,65 Max,80,90,55,75"),
    "tallies": typed("model,item,correct,count a,q,2,3 a,r,0,3 b,q,3,3 b,r,1,3"),
    "caret": typed("Resample,a~MAE,b~MAE Fold1,1.5,2 Fold2,1.2,2.5 Fold3,1,1.75"),
    "metric": typed("model,task,metric,value a,x,mae,1.5 a,y,mae,2 b,x,mae,3 b,y,mae,2.5"),
    "measures as rows": typed("metric,svm,rf accuracy,0.8,0.85 rmse,0.5,0.3"),
}
ASKED = {
    "equal claims": {"label": TRUTH, "target": LABEL, "pred": LABEL},
    "own prediction": {"id": range(ROWS), "label": LABEL, "prob": RISK},
    "measurement": {**PLAIN, "weight": AGE, "height": AGE},
    "data set": {"Age": AGE, "Apache": RISK, "Died": np.where(TRUTH, "Yes", "No")},
    "trials": typed("number,value,params_C 0,0.7,3.5 1,0.8,8.1 2,0.6,0.2"),
    "measures": typed("metric,cat,dog recall,0.8,0.85 f1,0.5,0.3 support,40,60"),
    "scales": typed("model,accuracy a,85 b,0.91"),
}
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path, row_group_size=40),
    "arrow": lambda frame, path: frame.to_feather(path, chunksize=40),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("list"))),
}


def hold(columns, form, folder):
    frame = pd.DataFrame(columns)
    if form == "frame":
        return frame
    WRITERS[form](frame, folder / f"t.{form}")
    return folder / f"t.{form}"


@pytest.mark.parametrize("form", ["parquet", "arrow", "xlsx", "jsonl", "json", "frame"])
@pytest.mark.parametrize("kind", READ)
def test_the_same_results_as_csv(kind, form, tmp_path):
    def figures(table):
        return [(row.n, row.metrics) for row in assay.score(table).results]

    assert figures(hold(READ[kind], form, tmp_path)) == figures(hold(READ[kind], "csv", tmp_path))


@pytest.mark.parametrize("form", [*WRITERS, "frame"])
@pytest.mark.parametrize("kind", ASKED)
def test_the_same_doubts_as_csv(kind, form, tmp_path):
    with pytest.raises(assay.Error, match=r"run `assay|add \w+=|use `assay"):
        assay.score(hold(ASKED[kind], form, tmp_path))


@pytest.mark.parametrize("form", ["csv", "parquet", "json"])
@pytest.mark.parametrize("is_truth_shuffled", [False, True])
def test_an_index_joins_files(form, is_truth_shuffled, tmp_path):
    frame = pd.DataFrame({**PLAIN, "site": "a"})
    shuffled = frame.sample(frac=1, random_state=1)
    truth, guesses = (shuffled, frame) if is_truth_shuffled else (frame, shuffled)
    paths = tmp_path / "truth.csv", tmp_path / f"guesses.{form}"
    truth[["actual"]].to_csv(paths[0])
    options = {"index": True} if form == "parquet" else {}
    getattr(guesses[["predicted", "site"]], f"to_{form}")(paths[1], **options)
    accuracy = assay.score(*paths).results[0].metrics.accuracy.value
    assert accuracy == pytest.approx(np.mean(LABEL == TRUTH))
