"""Scores joined from several files, and the tables that other tools write."""

import csv

import pytest


def means(result):
    return {row["model"]: row["metrics"]["mean"]["value"] for row in result["results"]}


def prose(assay, *words):
    return " ".join(assay.text(*words).split())


def test_a_file_for_each_model_is_joined_by_item(assay):
    assay.write("runs/a.csv", "id,correct,latency\nq1,1,3\nq2,1,4\nq3,0,5\nq4,1,6\n")
    assay.write("runs/b.csv", "id,correct,latency\nq4,0,1\nq3,0,1\nq2,1,1\nq1,1,1\n")
    assay.write("wide.csv", "id,a,b\nq1,1,1\nq2,1,1\nq3,0,0\nq4,1,0\n")
    pairs = assay.json("compare", "wide.csv")["pairs"]
    assert assay.json("compare", "runs")["pairs"] == pairs
    assert assay.json("compare", "runs/a.csv", "runs/b.csv")["pairs"] == pairs
    assert means(assay.json("score", "runs", "--value", "latency")) == {"a": 4.5, "b": 1}
    assert means(assay.json("score", "runs", "-m", "latency")) == {"a": 4.5, "b": 1}


def test_files_of_one_name_are_told_apart_by_path(assay):
    old = assay.write("old/r.csv", "id,score\nx,1\ny,0\n")
    new = assay.write("new/r.csv", "id,score\nx,1\ny,1\n")
    assert means(assay.json("score", old, new)) == {old: 0.5, new: 1}


def test_splits_are_joined_by_name_and_not_by_order(assay):
    assay.write("a.csv", "fold,accuracy\n1,0.8\n2,0.7\n3,0.95\n")
    assay.write("b.csv", "fold,accuracy\n3,0.9\n1,0.7\n2,0.65\n")
    assay.write("wide.csv", "fold,a,b\n1,0.8,0.7\n2,0.7,0.65\n3,0.95,0.9\n")
    joined = assay.json("compare", "a.csv", "b.csv")["pairs"][0]
    assert joined["p"] == pytest.approx(assay.json("compare", "wide.csv")["pairs"][0]["p"])


def test_different_numbers_of_folds_are_unpaired(assay):
    assay.write("a.csv", "fold,accuracy\n1,0.8\n2,0.7\n3,0.95\n4,0.9\n")
    assay.write("b.csv", "fold,accuracy\n1,0.7\n2,0.65\n")
    assert assay.json("compare", "a.csv", "b.csv")["design"] == "unpaired"


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ("model,id,acc\nB,x,0\nA,y,1\n", "b.csv, line 3: a second row for model 'A' on 'y'"),
        ("model,id,acc\nB,x,1\nB,y,oops\n", "b.csv, line 3"),
        ("model,id,loss\nB,x,2\nB,y,3\n", "lower is better in one"),
        ("model,id,acc\nB,x,80\nB,y,90\n", "one unit"),
        ("model,fold,acc\nB,1,0.8\nB,2,0.9\n", "only one has folds"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(assay, second, reason):
    assay.write("a.csv", "model,id,acc\nA,x,1\nA,y,0\n")
    assay.write("b.csv", second)
    assert reason in assay.refusal("score", "a.csv", "b.csv")


def test_each_task_of_items_is_a_result(assay):
    rows = "task,model,item,value\nt,A,1,1\nt,A,2,0\nu,A,1,1\nu,A,2,1\nu,A,3,1\nu,B,3,0\n"
    results = assay.json("score", assay.write("long.csv", rows))["results"]
    found = [(row["dataset"], row["model"], row["n"]) for row in results]
    assert found[:3] == [("t", "A", 2), ("u", "A", 3), ("u", "B", 1)]


def test_the_column_of_models_may_come_last(assay):
    rows = "accuracy,dataset_name,classifier_name\n0.5,x,A\n0.7,y,A\n0.2,x,B\n0.4,y,B\n"
    result = assay.json("score", assay.write("long.csv", rows))
    assert means(result) == pytest.approx({"A": 0.6, "B": 0.3})


def test_a_guessed_direction_can_be_overruled(assay):
    table = assay.write("t.csv", "model,task,loss\nA,x,-1\nA,y,-2\nB,x,-3\nB,y,-4\n")
    assert "--higher-is-better" in assay.refusal("score", table)
    assert "A has the highest" in prose(assay, "score", table, "--higher-is-better")
    ranks = "dataset,A,B,C\n" + "".join(f"d{row},1,2.5,2.5\n" for row in range(5))
    assert "lower rank is better" in prose(assay, "score", assay.write("r.csv", ranks))


def test_a_weka_experiment(assay):
    schemes = [
        ("weka.classifiers.trees.J48", "'-C 0.25 -M 2'", 30),
        ("weka.classifiers.trees.J48", "'-C 0.1 -M 2'", 40),
        ("weka.classifiers.rules.ZeroR", "''", 100),
    ]
    table = (
        "Key_Dataset,Key_Run,Key_Scheme,Key_Scheme_options,Number_of_training_instances,"
        "Number_of_testing_instances,Mean_absolute_error,Root_relative_squared_error,SF\n"
    ) + "".join(
        f"cpu,{run},{scheme},{options},60,30,{run},{error + run},Infinity\n"
        for scheme, options, error in schemes
        for run in (1, 2, 3)
    )
    path = assay.write("weka.csv", table)
    result = assay.json("score", path)
    assert means(result) == {"J48 -C 0.25": 32, "J48 -C 0.1": 42, "ZeroR": 102}
    assert "assumed-folds" not in assay.notes(result)
    # Nadeau and Bengio: variance 1 x (1/3 + 30/60), and t(2) = 4.302653.
    high = result["results"][0]["metrics"]["mean"]["high"]
    assert high == pytest.approx(32 + 4.302653 * (1 / 3 + 1 / 2) ** 0.5)
    assert "J48 -C 0.25 has the lowest" in prose(assay, "score", path)
    assert means(assay.json("score", path, "-m", "mae"))["ZeroR"] == 2


def test_a_grid_search_with_two_metrics_and_a_failed_fit(assay):
    path = assay.write(
        "cv.csv",
        "params,split0_test_f1,split1_test_f1,split0_train_f1,split0_test_mse,split1_test_mse\n"
        "{'k': 1},0.5,0.7,1,-1,-3\n{'k': 2},0.9,,1,-1,\n{'k': 1},0.2,0.4,1,-5,-7\n",
    )
    result = assay.json("score", path)
    assert means(result) == pytest.approx({"k=1": 0.6, "k=1 (row 3)": 0.3})
    assert "failed-fits" in assay.notes(result)
    assert "k=1 has the highest" in prose(assay, "score", path, "--value", "mse")
    assert "f1" in assay.refusal("score", path, "--value", "auc", status=2)


def test_an_aslib_crash_is_not_a_fast_run(assay):
    assay.write(
        "s/algorithm_runs.arff",
        "@relation r\n@attribute instance_id string\n@attribute repetition numeric\n"
        "@attribute algorithm string\n@attribute secs numeric\n@attribute runstatus {ok,crash}\n"
        "@data\nx,1,A,10,ok\ny,1,A,20,ok\nx,1,B,1,crash\ny,1,B,2,ok\n",
    )
    assay.write(
        "s/description.txt",
        "performance_measures:\n- secs\nmaximize: [false]\nperformance_type:\n  - runtime\n"
        "algorithm_cutoff_time: 100\n",
    )
    assert means(assay.json("score", "s")) == {"A": 15, "B": 51}
    assert "A has the lowest" in prose(assay, "score", "s")


def test_resamples_are_repeats_of_a_data_set(assay):
    assay.write("m/A_rmse.csv", "Resamples:,0,1\nx,1,3\ny,5,7\n")
    assay.write("m/B_rmse.csv", "Resamples:,0,1\ny,9,9\nx,3,3\n")
    shares = {"A_rmse": (2 / 2.5 + 6 / 7.5) / 2, "B_rmse": (3 / 2.5 + 9 / 7.5) / 2}
    assert means(assay.json("score", "m")) == pytest.approx(shares)
    assert "lower rmse is better" in prose(assay, "score", "m")


@pytest.mark.parametrize(("name", "mark"), [("cv_results", ","), ("cv_results_semicolon", ";")])
def test_real_searches_give_their_own_means(assay, data, name, mark):
    path = data / f"formats/sklearn/{name}.csv"
    rows = csv.DictReader(path.read_text().splitlines(), delimiter=mark)
    stated = [float(row["mean_test_score"]) for row in rows]
    assert list(means(assay.json("score", path)).values()) == pytest.approx(stated, abs=1e-4)


@pytest.mark.parametrize("metrics", ["f1_macro,accuracy", "quadratic_loss,auc", "error,accuracy"])
def test_saved_scores_are_compared_on_their_first_metric(assay, metrics):
    words = ("run", assay.examples / "breast_cancer.csv", "-l", "nb", "-l", "1r", "-m", metrics)
    ran = assay.json(*words, "--save-scores", "s.csv")
    assert assay.json("compare", "s.csv")["answer"][0] in ran["answer"]
