"""What the commands that train do unasked with times, ids, owners and copies, and how a store that
was begun without that is resumed."""

import shlex

import numpy as np
import pandas as pd
import pytest

ROWS = 200


def noise(rows=ROWS):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    return frame.assign(y=random.choice(["no", "yes"], rows))


def write(assay, frame, name="d.csv", **columns):
    return assay.write(name, pd.DataFrame(columns, frame.index).join(frame).to_csv(index=False))


def accuracy(assay, *words):
    return assay.json("run", *words)["results"][0]["metrics"]["accuracy"]["value"]


def people(count=40, each=5):
    frame = noise(count).loc[np.arange(count).repeat(each)].reset_index(drop=True)
    frame[list("abc")] += np.random.default_rng(1).normal(0, 0.01, (count * each, 3))
    return frame


def role_of(assay, name, values):
    words = ("split", write(assay, noise(), **{name: values}))
    text = " ".join(assay.text(*words, "--format", "text:all=yes").split())
    if "3 numeric features" not in text:
        return "feature"
    return "group" if f"groups in '{name}'" in text else "id"


SPACED, RECURRING = np.arange(ROWS) * 13 + 5, np.arange(ROWS) // 5
SHUFFLED = np.random.default_rng(0).permutation(ROWS)
ROLES = {
    "id": {
        **dict.fromkeys(["id", "orderID", "Unnamed: 0", "index", "customer_id", "patient"], SPACED),
        **dict.fromkeys(["n", "X", "record", "No."], np.arange(ROWS) + 1),
        "ticket": SHUFFLED + 7,
        "uuid": [f"u{row}" for row in range(ROWS)],
    },
    "group": {
        **dict.fromkeys(
            ["patient", "speaker_id", "UserID", "userid", "id", "id_client"], RECURRING
        ),
        "Subject No": RECURRING,
        "speaker": [f"s{row % 6}" for row in range(ROWS)],
    },
    "feature": {
        **dict.fromkeys(["age", "patient_age", "user_rating", "store_id", "visit_no"], RECURRING),
        **dict.fromkeys(["paid", "income", "grid"], SPACED),
        **dict.fromkeys(["dose", "day", "x", "x1"], np.arange(ROWS)),
        "year": np.arange(ROWS) + 1800,
        "index": np.linspace(0, 1, ROWS),
        "student": ["yes", "no"] * (ROWS // 2),
        "patient": np.arange(ROWS) % 2,
    },
}


@pytest.mark.parametrize(("role", "name"), [(role, name) for role in ROLES for name in ROLES[role]])
def test_a_columns_role(assay, role, name):
    assert role_of(assay, name, ROLES[role][name]) == role


def test_an_id_cannot_give_the_class_away(assay):
    words = (write(assay, noise().sort_values("y"), id=SPACED), "-l", "c45")
    assert accuracy(assay, *words) == accuracy(assay, *words, "--ignore", "id") < 0.62
    assert accuracy(assay, *words, "--feature", "id") > 0.95
    assert "--feature id keeps it" in " ".join(assay.text("run", *words).split())
    assert "'nope'" in assay.refusal("run", *words, "--feature", "nope", status=2)


def test_one_persons_rows_stay_together(assay):
    words = (write(assay, people(), patient=RECURRING), "-l", "knn:k=1")
    assert accuracy(assay, *words) == accuracy(assay, *words, "--group", "patient") < 0.7
    assert accuracy(assay, *words, "--ignore", "patient") > 0.95
    assert accuracy(assay, *words, "--feature", "patient") > 0.95
    assert "--ignore patient undoes that" in " ".join(assay.text("run", *words).split())


def test_the_usual_plan_shrinks_to_a_few_owners_and_a_given_one_names_them(assay):
    data = write(assay, noise(), speaker=np.arange(ROWS) % 6)
    assert len(assay.json("split", data)["splits"]) == 6
    assert "6 groups in 'speaker'" in assay.refusal("split", data, "--plan", "cv:folds=8")


def test_a_missing_owner_is_refused_with_its_cures(assay):
    data = write(assay, noise(), patient=[None, *RECURRING[1:]])
    assert "--ignore patient" in assay.refusal("split", data)


def test_predictions_are_saved_where_only_one_data_set_has_owners(assay):
    sets = write(assay, noise(), patient=RECURRING), write(assay, noise(), "e.csv")
    assay.text("run", *sets, "-l", "nb", "--save-predictions", "p.csv")
    saved = pd.read_csv(assay.folder / "p.csv")
    assert saved.groupby("dataset").cluster.nunique().to_dict() == {"d": 40, "e": ROWS}


def test_copies_stay_together_unless_coarse_features_could_repeat(assay):
    twice = pd.concat([noise(), noise()], ignore_index=True)
    words = (write(assay, twice), "-l", "knn:k=1")
    assert accuracy(assay, *words) < 0.62 < 0.9 < accuracy(assay, *words, "--split-copies")
    twice[list("abc")] = twice[list("abc")].round()
    words = (write(assay, twice), "-l", "knn:k=1")
    assert accuracy(assay, *words) == accuracy(assay, *words, "--split-copies")


@pytest.mark.parametrize(
    "command", [("split",), ("run", "-l", "nb"), ("curve", "-l", "nb", "--over", "rows")]
)
def test_times_imply_the_plan(assay, command):
    words = (*command, write(assay, noise(), t=SHUFFLED), "--time", "t")
    assert assay.json(*words) == assay.json(*words, "--plan", "time")


def test_decompose_does_not_train_on_the_future_unasked(assay):
    words = ("decompose", write(assay, noise(), t=SHUFFLED), "-l", "nb", "--time", "t")
    assert "--test-data" in assay.refusal(*words, status=2)
    assert "time-leak" in assay.notes(assay.json(*words, "--plan", "bootstrap:repeats=20"))


def test_in_time_order_an_owners_past_may_be_trained_on(assay):
    data = write(assay, noise(), t=np.arange(ROWS), customer=np.arange(ROWS) % 20)
    assert len(assay.json("split", data, "--time", "t")["splits"][0]["train"]) == 35


def test_an_external_learner_gets_its_rows_by_time_and_is_scored_by_row(assay):
    data = write(assay, pd.DataFrame({"x": SHUFFLED, "y": SHUFFLED}), t=SHUFFLED)
    assay.write(
        "echo.sh",
        "for f in $1 $2; do tail -n +2 $f | cut -d, -f1 | sort -nc || exit 1; done\n"
        "{ echo predicted; tail -n +2 $2 | cut -d, -f1; } > $3\n",
    )
    external = "own=sh echo.sh {train} {test} {out}"
    result = assay.json("run", data, "--time", "t", "--external", external)
    assert result["results"][0]["metrics"]["rmse"]["value"] == 0


@pytest.mark.parametrize("plan", ["time:gap=33", "holdout:test=0.99", "time:folds=199"])
def test_a_plan_with_almost_nothing_to_train_on_is_refused(assay, plan):
    for command in (("run", "-l", "nb"), ("split",)):
        assert "rows to train on" in assay.refusal(*command, write(assay, noise()), "--plan", plan)


def test_the_order_of_the_file_is_not_taken_against_its_dates(assay):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(SHUFFLED, "D")
    done = assay("split", write(assay, noise(), day=days), "--plan", "time")
    assert done.returncode == 1
    assert "--time day" in done.stderr
    assay.json("split", "d.csv", "--plan", "time", "--feature", "day")


@pytest.mark.parametrize(
    ("frame", "columns", "flags", "old"),
    [
        (noise(), {"order id": SPACED}, "", "--feature 'order id'"),
        (people(), {"patient": RECURRING}, "", "--feature patient --split-copies"),
        (pd.concat([noise(100)] * 2, ignore_index=True), {}, "", "--split-copies"),
        (noise(), {"t": SHUFFLED}, "--time t", "--plan cv"),
        (noise(), {"w": np.full(ROWS, 0.01)}, "--weight w", "--raw-weights"),
    ],
)
def test_a_store_of_the_old_defaults_names_the_flags_that_resume_it(
    assay, frame, columns, flags, old
):
    words = ("run", write(assay, frame, **columns), "-l", "nb", "--store", "s.db", *flags.split())
    assay.text(*words, *shlex.split(old))
    before = assay.json("score", "s.db")
    assert old in assay.refusal(*words).replace(" and --", " --")
    assert assay.json("score", "s.db") == before


def test_dates_that_are_a_feature_are_said_to_be(assay):
    rows = [f"2024-03-{day:02},{day % 7},{day * 1.5}" for day in range(1, 31)]
    words = ("run", assay.write("d.csv", "\n".join(["date,x,y", *rows])), "-l", "knn")
    assert "'date' taken as a feature" in " ".join(assay.text(*words, "--plan", "cv").split())
    assert "as a feature" not in " ".join(assay.text(*words, "--time", "date").split())
