"""Gates where results are missing, and where the tolerance is worth few items."""

import json

import pytest
from scipy import stats

GATES = [["--require-better", "new"], ["--require-no-worse", "new", "--tolerance", "0.01"]]


def is_right(name, item):
    return int(name == "new" or item % 3 == 0)


def scores(assay, name, items):
    rows = "".join(f"q{item},{is_right(name, item)}\n" for item in items)
    return assay.write(f"{name}.csv", "id,score\n" + rows)


def predictions(assay, name, items):
    rows = "".join(f"q{i},{i % 2},{(i + 1 + is_right(name, i)) % 2}\n" for i in items)
    return assay.write(f"{name}.csv", "id,actual,predicted\n" + rows)


def judged(assay, *words):
    """The status, the gate, and its sentence."""
    done = assay(*words, "--format", "json")
    result = json.loads(done.stdout)
    (sentence,) = (each for each in result["answer"] if each.startswith("Gate"))
    return done.returncode, result.get("comparison", result)["gate"], sentence


@pytest.mark.parametrize("command", ["compare", "report"])
@pytest.mark.parametrize("write", [scores, predictions])
@pytest.mark.parametrize("flags", GATES)
def test_a_truncated_file_passes_only_with_drop_missing(assay, command, write, flags):
    words = [command, write(assay, "old", range(200)), write(assay, "new", range(60)), *flags]
    status, gate, sentence = judged(assay, *words)
    assert (status, gate["passed"], gate["requirements"][0]["missing"]) == (3, False, 140)
    assert "new lacks 140 results" in sentence
    assert "--drop-missing" in sentence
    status, gate, sentence = judged(assay, *words, "--drop-missing")
    assert (status, gate["passed"], gate["partial"]) == (0, True, True)
    assert "judged only the rest" in sentence


@pytest.mark.parametrize("write", [scores, predictions])
def test_a_third_model_may_not_take_items_from_the_pair(assay, write):
    items = {"old": range(80), "new": range(80), "other": range(30, 80)}
    words = ["compare", *(write(assay, *each) for each in items.items()), *GATES[0]]
    status, gate, sentence = judged(assay, *words, "--baseline", "old")
    assert (status, gate["requirements"][0]["rival_missing"]) == (3, 30)
    assert "other lacks 30 results" in sentence


@pytest.mark.parametrize("write", [scores, predictions])
def test_items_that_the_rival_lacks_fail_it(assay, write):
    words = ["compare", write(assay, "old", range(60)), write(assay, "new", range(100)), *GATES[0]]
    status, gate, _ = judged(assay, *words)
    assert (status, gate["requirements"][0]["rival_missing"]) == (3, 40)


def test_a_data_set_that_the_rival_has_no_predictions_for_fails_it(assay):
    rows = (
        f"d{data},{name},q{i},{i % 2},{(i + 1 + is_right(name, i + data)) % 2}\n"
        for name, sets in [("old", 11), ("new", 12)]
        for data in range(sets)
        for i in range(10 + data)
    )
    name = assay.write("p.csv", "dataset,model,id,actual,predicted\n" + "".join(rows))
    status, gate, _ = judged(assay, "compare", name, *GATES[0])
    assert (status, gate["requirements"][0]["rival_missing"]) == (3, 1)


@pytest.mark.parametrize("write", [scores, predictions])
def test_unpaired_models_need_not_share_items(assay, write):
    files = write(assay, "old", range(200)), write(assay, "new", range(60))
    assert judged(assay, "compare", *files, *GATES[0], "--unpaired")[0] == 0


@pytest.mark.parametrize(("sets", "kept"), [(1, 9), (1, 5), (8, 9), (8, 5)])
def test_missing_folds_fail_a_gate(assay, sets, kept):
    rows = (
        f"d{data},{name},{fold},{mean + (fold * data + fold**2 * len(name) * count) % 7 / 100}\n"
        for name, mean, count in [("old", 0.5, 10), ("new", 0.9, kept)]
        for data in range(sets)
        for fold in range(count)
    )
    name = assay.write("f.csv", "dataset,model,fold,accuracy\n" + "".join(rows))
    status, gate, _ = judged(assay, "compare", name, *GATES[0])
    assert (status, gate["requirements"][0]["missing"]) == (3, sets * (10 - kept))
    assert judged(assay, "compare", name, *GATES[0], "--drop-missing")[0] == 0


@pytest.mark.parametrize(("items", "lost"), [(100, 0), (120, 0), (130, 0), (200, 1), (1000, 10)])
def test_no_worse_passes_only_where_the_binomial_bears_it_out(assay, items, lost):
    rows = "".join(f"q{item},1,{int(item >= lost)}\n" for item in range(items))
    words = ["compare", assay.write("s.csv", "id,old,new\n" + rows), *GATES[1][:3], "0.03"]
    assert judged(assay, *words)[1]["passed"] == (stats.binom.cdf(lost, items, 0.03) < 0.025)
