"""Results that are not alike: several tasks or filters, other folds and gaps."""

import json

import pytest

HITS = {"a": [1, 1, 1, 0, 1, 1], "b": [0, 1, 0, 0, 1, 0]}


def write_filters(assay):
    for model, hits in HITS.items():
        records = [
            {"doc_id": i, "filter": name, "metrics": ["acc"], "acc": hit or (name == "loose")}
            for name in ("strict", "loose")
            for i, hit in enumerate(hits)
        ]
        text = "".join(json.dumps(record) + "\n" for record in records)
        assay.write(f"logs/{model}/samples_sums_2025-01-01T00-00-00.000000.jsonl", text)


def write_tasks(assay, tasks):
    rows = [
        f"{model},{task},q{i},{hit}\n"
        for task, models in tasks.items()
        for model, hits in models.items()
        for i, hit in enumerate(hits)
    ]
    return assay.write("tasks.csv", "model,task,item,score\n" + "".join(rows))


def prose(assay, *words):
    return " ".join(assay.text(*words).split())


def test_each_filter_gets_its_own_result(assay):
    write_filters(assay)
    compared = assay.json("compare", "logs", "--test", "mcnemar")
    assert compared["dataset"] == "sums (strict)"
    assert compared["pairs"][0]["p"] == pytest.approx(0.25)
    assert [task["pairs"][0]["p"] for task in compared["by_dataset"]] == pytest.approx([0.25, 1])
    bounds = [task["bound"]["value"] for task in assay.json("ceiling", "logs")["by_dataset"]]
    assert bounds == pytest.approx([5 / 6, 1])
    assert "overall" not in assay.json("score", "logs")
    assert prose(assay, "score", "logs/a").startswith("On sums (strict), a's mean acc is 83.3%")
    gated = assay("compare", "logs", "--require-better", "b", "--format", "json")
    assert (gated.returncode, json.loads(gated.stdout)["dataset"]) == (3, "sums (strict)")


def test_a_stray_task_does_not_stop_a_comparison(assay):
    name = write_tasks(assay, {"stray": {"c": [1, 0]}, "sums": HITS})
    for command in ("compare", "ceiling", "power"):
        assert assay.json(command, name)["dataset"] == "sums"


def test_the_overall_score_pools_shared_items(assay):
    name = write_tasks(assay, {"x": HITS, "y": {"a": [0, 0], "b": [1, 1]}, "z": {"a": [1, 1]}})
    result = assay.json("score", name)
    assert len(result["results"]) == 5
    overall = [(row["n"], row["metrics"]["mean"]["value"]) for row in result["overall"]]
    assert overall == [(8, pytest.approx((5 / 6 + 0) / 2)), (8, pytest.approx((2 / 6 + 1) / 2))]
    assert "unmatched" in assay.notes(result)
    assert prose(assay, "score", name).startswith("On 2 tasks, each counting alike, b has")


def test_a_model_keeps_its_own_number_of_folds(assay):
    head = "model,fold,score\n"
    ten = "".join(f"a,{i},{80 + i % 4}\n" for i in range(10))
    five = "".join(f"b,{i},{70 + i}\n" for i in range(5))
    mean = assay.json("score", assay.write("f.csv", head + ten + five))["results"][1]["metrics"]
    assert mean["mean"]["high"] == pytest.approx(72 + 2.7764451 * (2.5 * (1 / 5 + 1 / 4)) ** 0.5)


def test_leaders_are_found_on_shared_tasks(assay):
    name = assay.write("g.csv", "dataset,a,b,c\nx,9,7,1\ny,8,7,2\nz,9,6,1\nw,,,99\n")
    assert "a against b" in prose(assay, "power", name)
    assert "unmatched" in assay.notes(assay.json("score", name))


def test_omnibus_tests_can_be_named(assay):
    items = assay.write("i.csv", "id,a,b\nq,1,0\nr,1,0\ns,1,0\nt,1,0\nu,0,1\nv,1,1\n")
    sets = assay.write("d.csv", "dataset,a,b\nq,5,2\nr,7,3\ns,4,1\nt,9,8\nu,2,6\n")
    for name, test in ((items, "cochran"), (sets, "friedman")):
        omnibus = assay.json("compare", name, "--test", test)["omnibus"]
        assert (omnibus["test"], omnibus["statistic"]) == (test, pytest.approx((4 - 1) ** 2 / 5))
    assert "0 or 1" in assay.refusal("compare", sets, "--test", "cochran", status=2)


def test_candidates_are_named_by_what_varies(assay):
    rows = [
        f"\"(1, 2)\",{c},rbf,\"{{'a': (1, 2), 'c': {c}, 'kind': 'rbf'}}\",0.{c},0.5\n"
        for c in (1, 2)
    ]
    head = "param_a,param_c,param_kind,params,split0_test_score,split1_test_score\n"
    result = assay.json("score", assay.write("cv.csv", head + "".join(rows)))
    assert [row["model"] for row in result["results"]] == ["c=1", "c=2"]


def test_advice_for_ranking_scores_works(assay):
    name = assay.write("p.csv", "actual,a,b\n1,3,-2\n0,-1,4\n1,2,5\n0,-3,-1\n1,-2,3\n")
    for command in ("ceiling", "power"):
        words = (command, name, "--score", "a,b")
        assert "--threshold" in assay.refusal(*words, "-m", "average_precision", status=2)
        assert assay(*words, "-m", "accuracy", "--threshold", 0).returncode == 0


def test_help_leaves_out_idle_flags(assay):
    assert "--chance" in assay.text("ceiling", "--help")
    assert "--chance" not in assay.text("compare", "--help")


def test_predictions_on_other_numbers_of_folds_are_unpaired(assay):
    for model, folds in (("a", 10), ("b", 5)):
        rows = [f"{i},{i % 2},{int(i % (folds - 2) > 0)},{i // 2 % folds}\n" for i in range(40)]
        assay.write(f"{model}.csv", "id,actual,predicted,fold\n" + "".join(rows))
    found = assay.json("compare", "a.csv", "b.csv")
    assert (found["design"], found["pairs"][0]["test"]) == ("unpaired", "corrected-welch")
    assert "Welch t test on 10 and 5 folds" in found["answer"][0]
    scores = [
        f"{model},{fold},{sum(i % 2 == (i % (folds - 2) > 0) for i in rows) / len(rows)}\n"
        for model, folds in (("a", 10), ("b", 5))
        for fold in range(folds)
        for rows in [[i for i in range(40) if i // 2 % folds == fold]]
    ]
    table = assay.json("compare", assay.write("s.csv", "model,fold,accuracy\n" + "".join(scores)))
    assert found["pairs"][0]["p"] == pytest.approx(table["pairs"][0]["p"])


def test_a_test_fraction_is_not_ignored(assay):
    name = assay.write("t.csv", "part,a,b\nx,5,4\ny,7,4\nz,6,6\n")
    words = ("compare", name, "--test-fraction", 0.3)
    assert "--rows folds" in assay.refusal(*words, status=2)
    assert assay.json(*words, "--rows", "folds")["design"] == "folds"


def test_a_report_leads_with_the_comparison_of_the_result_that_it_names(assay):
    write_filters(assay)
    named, compared = assay.json("report", "logs")["answer"][:2]
    assert "sums (strict)" in named
    assert compared.startswith("b is behind a")
