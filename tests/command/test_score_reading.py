"""Tables of scores are read by evidence or asked about: totals, direction, summaries and JSON."""

import json
import re
import shlex

import pytest
from scipy import stats

LOSSES = [(6.03, 4.26), (10.46, 7.79), (8.06, 5.49), (3.55, 2.26), (6.95, 5.21), (5.26, 3.08)]


def compare(assay, text, *flags, name="t.csv"):
    return assay.json("compare", assay.write(name, text), *flags)


def means(result):
    return {row["model"]: row["mean"]["value"] for row in result["models"]}


def offers(assay, *words):
    """The results of the commands that a refusal suggests, which must all work."""
    commands = re.findall(r"`assay ([^`]*)`", assay.refusal(*words))
    assert commands
    return [assay.json(*shlex.split(command)) for command in commands]


def wide(header):
    return header + "\n" + "".join(f"d{i},{a},{b}\n" for i, (a, b) in enumerate(LOSSES))


def long(header, more=lambda model: ""):
    rows = [
        f"{model},d{i},{pair[side]}{more(model)}\n"
        for i, pair in enumerate(LOSSES)
        for side, model in enumerate(["bad", "good"])
    ]
    return header + "\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", long("model,dataset,sMAPE (%)")),
        ("t.csv", long("model,dataset,val/nll")),
        ("t.csv", long("model,dataset,value,metric", lambda _: ",crps")),
        ("t.csv", long("model,dataset,wobble,rank", lambda m: ",1" if m == "good" else ",2")),
        ("t.csv", wide("dataset,bad~RMSE,good~RMSE")),
        ("results_mase.csv", wide("dataset,bad,good")),
    ],
)
def test_evidence_of_direction(assay, name, text):
    result = compare(assay, text, name=name)
    assert (result["leader"], result["direction"]) == ("good", "lower")


@pytest.mark.parametrize("name", ["t.csv", "time_series.csv", "error_analysis.csv", "ms.csv"])
def test_an_assumed_direction_is_said_and_passes_no_gate(assay, name):
    assert compare(assay, wide("dataset,a,b"), name=name)["direction"] == "assumed-higher"
    assert assay.text("compare", name).startswith("If higher is better, a is ahead")
    assert "--lower-is-better" in assay.refusal("compare", name, "--require-better", "a")
    assert assay.json("compare", name, "--higher-is-better")["direction"] == "higher"


@pytest.mark.parametrize(
    ("header", "cell", "is_model"),
    [
        ("n", 300, False),
        ("n_features", 12, False),
        ("fit_time", 900.5, False),
        ("a_std", 0.02, False),
        ("seconds", 5.5, False),
        ("LR", 5.5, True),
        ("VAR", 5.5, True),
        ("InceptionTime", 5.5, True),
        ("Mean", 9.5, True),
    ],
)
def test_values_decide_whether_a_column_is_a_model(assay, header, cell, is_model):
    rows = "".join(f"d{i},{a},{b},{cell}\n" for i, (a, b) in enumerate(LOSSES))
    assert (header in means(compare(assay, f"dataset,a,b,{header}\n{rows}"))) == is_model


def test_totals_without_errors_are_ranked_and_not_tested(assay):
    text = "Model,MAE,R2,TT (Sec)\na,2,0.9,1\nb,1,0.8,2\nc,4,0.7,3\nd,3,0.6,1\n"
    result = compare(assay, text)
    assert (result["design"], result["metric"], result["leader"]) == ("totals", "r2", "a")
    assert [pair["p"] for pair in result["pairs"]] == [None] * 3
    assert compare(assay, text, "--value", "MAE")["leader"] == "b"
    assert "No test is possible" in " ".join(assay.text("compare", "t.csv").split())
    assert assay("compare", "t.csv", "--require-better", "a").returncode == 3
    assert assay("compare", "t.csv", "--require-no-worse", "a", "--tolerance", 1).returncode == 3
    assert "--test" in assay.refusal("compare", "t.csv", "--test", "sign", status=2)


@pytest.mark.parametrize(
    "text",
    [
        "model,rmse,rmse_std,n\na,3.1,1.2,16\nb,4.2,2.0,25\n",
        ",rmse,se,n\na,3.1,0.3,16\nb,4.2,0.4,25\n",
    ],
)
def test_totals_with_errors_match_scipy(assay, text):
    result = compare(assay, text)
    expected = stats.ttest_ind_from_stats(3.1, 1.2, 16, 4.2, 2.0, 25, equal_var=False)
    (pair,) = result["pairs"]
    assert (pair["statistic"], pair["p"]) == pytest.approx(tuple(expected))
    mean = result["models"][0]["mean"]
    assert (mean["low"], mean["high"]) == pytest.approx(stats.t.interval(0.95, 15, 3.1, 0.3))
    assert assay.json("score", "t.csv")["results"][0]["metrics"]["mean"] == mean
    df = 0.5**4 / (0.3**4 / 15 + 0.4**4 / 24)
    gap = pair["difference"]
    assert (gap["low"], gap["high"]) == pytest.approx(stats.t.interval(0.95, df, -1.1, 0.5))
    assert assay("compare", "t.csv", "--require-better", "a").returncode == 0
    assert assay("compare", "t.csv", "--require-better", "b").returncode == 3


def test_totals_without_counts_are_taken_as_normal(assay):
    result = compare(assay, "model,f1,f1_stderr\na,0.8,0.03\nb,0.7,0.04\n")
    assert result["pairs"][0]["p"] == pytest.approx(2 * stats.norm.sf(2))
    assert result["models"][0]["mean"]["low"] == pytest.approx(stats.norm.ppf(0.025, 0.8, 0.03))


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("model,accuracy,n\na,0.8,70\nb,0.6,80\n", 1),
        ("model,accuracy,n\na,80,70\nb,60,80\n", 100),
        ("model,correct,total\na,56,70\nb,48,80\n", 1),
    ],
)
def test_totals_with_counts_match_scipy(assay, text, unit):
    result = compare(assay, text)
    (pair,) = result["pairs"]
    table = [[56, 14], [48, 32]]
    pearson = stats.chi2_contingency(table, correction=False).statistic
    assert pair["p"] == pytest.approx(stats.chi2.sf(pearson * 149 / 150, 1))
    wilson = stats.binomtest(56, 70).proportion_ci(method="wilson")
    assert result["models"][0]["mean"]["low"] == pytest.approx(wilson.low * unit)
    # Newcombe (1998), table II, example (a), method 6. Skew moves the upper end out.
    gap = pair["difference"]
    assert gap["low"] / unit == pytest.approx(0.0528, abs=1e-4)
    assert 0.3382 <= gap["high"] / unit < 0.3402


@pytest.mark.parametrize(
    "text",
    [
        "run_id,metrics.rmse,params.alpha,tags.mlflow.runName\nx,0.8,0.5,a\ny,0.7,0.1,b\n",
        "Rank,Model,Arena Score,Votes\n1,b,1300,200\n2,a,1290,30000\n",
        "model,top1,top1_err,param_count\na,76.1,23.9,44.5\nb,77.4,22.6,25.6\n",
        "model,val_acc,test_acc\na,0.9,0.7\nb,0.8,0.8\n",
        "model,epoch,val_loss\na,12,0.5\nb,17,0.4\n",
    ],
)
def test_what_describes_a_run_is_not_averaged_with_its_total(assay, text):
    result = compare(assay, text)
    assert (result["design"], result["leader"]) == ("totals", "b")


def test_dots_reach_into_records_that_have_nothing_flat(assay):
    name = assay.write("p.jsonl", '{"y":{"t":1},"o":{"p":1}}\n{"y":{"t":0},"o":{"p":1}}\n')
    result = assay.json("score", name, "--actual", "y.t", "--predicted", "o.p")
    assert result["results"][0]["metrics"]["accuracy"]["value"] == 0.5


def test_a_negated_loss_is_a_score(assay):
    loss = "root_mean_squared_error"
    text = f"model,score_val,eval_metric\na,-3.5,{loss}\nb,-2.5,{loss}\n"
    assert compare(assay, text)["leader"] == "b"


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0.5,0.6\n0.7,0.4\n0.6,0.9\n",
        "number,value,params_C\n0,0.7,3.5\n1,0.8,8.1\n2,0.6,0.2\n",
        "model,dataset,metric,value\na,x,auc,0.4\nb,x,auc,0.7\na,y,mae,0.4\nb,y,mae,0.7\n",
        "model,task,result,auc,logloss\na,x,0.9,0.9,0.3\nb,x,0.8,0.8,0.4\na,y,0.2,0.7,0.2\nb,y,0.3,0.6,0.3\n",
        "trial_id,loss,training_iteration,config/lr\nx0,0.5,10,0.01\nx1,0.4,10,0.1\n",
        "model,accuracy\na,85\nb,0.91\n",
        "model,mmlu,arc,perplexity\na,60.5,50.5,7.1\nb,61.5,52.5,8.2\n",
        "set,accuracy,f1\niris,0.8,0.7\nwine,0.9,0.8\n",
    ],
)
def test_a_doubt_is_asked_about_with_commands_that_work(assay, text):
    assert all(result["leader"] for result in offers(assay, "compare", assay.write("t.csv", text)))


def test_summaries_show_a_table_on_its_side(assay):
    result = compare(assay, "Dataset,x,y,z,Mean\nP,70,90,50,70\nQ,80,60,55,65\nMax,80,90,55,75\n")
    assert means(result) == {"P": 70, "Q": 65}
    upright = "Dataset,P,Q,Max\nx,70,80,80\ny,90,60,90\nz,50,55,55\nMean,70,65,75\n"
    assert means(compare(assay, upright)) == {"P": 70, "Q": 65}


@pytest.mark.parametrize(
    "text",
    [
        "dataset,a,b\nx,90,80\ny,70,60\nAverage,80,70\nStd,14,14\nWins,2,0\n",
        "dataset,a,b,diff,p-value\nx,90,80,10,0.03\ny,70,60,10,0.2\n",
    ],
)
def test_what_contrasts_the_models_is_no_task_or_model(assay, text):
    assert means(compare(assay, text)) == {"a": 80, "b": 70}


@pytest.mark.parametrize(
    ("measure", "leader"), [("1-AUC", "a"), ("error_reduction", "b"), ("1-shot accuracy", "b")]
)
def test_a_measure_that_is_turned_round(assay, measure, leader):
    assert compare(assay, f"model,{measure}\na,0.1\nb,0.2\n")["leader"] == leader


def test_a_row_called_max_is_a_summary_only_if_it_is_one(assay):
    assert means(compare(assay, "who,a,b\nAnn,5,6\nBo,7,8\nMax,3,1\n")) == {"a": 5, "b": 5}


@pytest.mark.parametrize(
    "counted",
    [
        "a,q,2,3\na,r,0,3\nb,q,3,3\nb,r,1,3\n",
        "a,q,1,2\na,q,0,1\na,r,0,3\nb,q,1,3\nb,r,1,1\nb,r,0,2\n",
    ],
)
def test_counts_beside_an_item_are_that_many_rows(assay, counted):
    runs = {"a,q": "110", "a,r": "000", "b,q": "111", "b,r": "100"}
    rows = "".join(f"{key},{i},{run}\n" for key in runs for i, run in enumerate(runs[key]))
    expected = compare(assay, "model,item,repeat,correct\n" + rows)
    result = compare(assay, "model,item,correct,count\n" + counted)
    assert (result["models"], result["pairs"]) == (expected["models"], expected["pairs"])


def test_one_pass_in_ten_runs_is_no_pass(assay):
    text = "model,id,correct,count\na,x,1,10\na,y,0,10\nb,x,1,10\nb,y,1,10\n"
    assert means(compare(assay, text)) == pytest.approx({"a": 0.05, "b": 0.1})


def test_models_with_a_column_for_each_measure(assay):
    text = "dataset,a_acc,a_time,b_acc,b_time\nx,0.5,3,0.75,5\ny,0.5,2,0.75,6\n"
    assert means(compare(assay, text)) == {"a_acc": 0.5, "b_acc": 0.75}
    assert means(compare(assay, text, "--value", "time")) == {"a_time": 2.5, "b_time": 5.5}


def test_caret_and_mlr3(assay):
    splits = [(fold, rep) for rep in (1, 2) for fold in (1, 2, 3)]
    cells = list(zip(splits, LOSSES, strict=True))
    plain = "repeat,fold,a,b\n" + "".join(f"{r},{f},{a},{b}\n" for (f, r), (a, b) in cells)
    caret = "Resample,a~MAE,a~RMSE,b~MAE,b~RMSE\n" + "".join(
        f"Fold{f}.Rep{r},1,{a},2,{b}\n" for (f, r), (a, b) in cells
    )
    expected = compare(assay, plain, "--lower-is-better")["pairs"]
    assert compare(assay, caret, "--value", "RMSE")["pairs"] == expected
    assert means(compare(assay, caret)) == {"a": 1, "b": 2}
    mlr3 = "task_id,learner_id,iteration,regr.rmse\n" + "".join(
        f"cars,a,{i},{a}\ncars,b,{i},{b}\n" for i, (a, b) in enumerate(LOSSES)
    )
    result = compare(assay, mlr3)
    assert (result["design"], result["leader"]) == ("folds", "b")


def test_a_blank_model_is_named_as_the_reason(assay):
    blank = assay.write("t.csv", "id,a,b\nx,1,\ny,0,\n")
    assert "every score of 'b' is missing" in assay.refusal("compare", blank)


SCORES = {"a": {"q1": 1, "q2": 1, "q3": 0, "q4": 1}, "b": {"q1": 0, "q2": 1, "q3": 0, "q4": 0}}
ROWS = [{"model": m, "id": q, "out": {"ok": v}} for m in SCORES for q, v in SCORES[m].items()]


@pytest.mark.parametrize(
    ("document", "flags"),
    [
        ([{"subject": m, "rank": 1, "answers": SCORES[m]} for m in SCORES], []),
        ([{"model": m, "runs": {q: [v, v] for q, v in SCORES[m].items()}} for m in SCORES], []),
        (SCORES, []),
        ({m: {q: {"passed": bool(v)} for q, v in SCORES[m].items()} for m in SCORES}, []),
        ({"version": 2, "rows": ROWS}, ["--value", "out.ok"]),
        ({"all": {"rows": ROWS}}, ["--records", "all.rows", "--value", "out.ok"]),
        ([{"model": "a", "m": {"acc": 0.75, "f1": 1}}, {"model": "b", "m": {"acc": 0.25}}], []),
        ({"a": {"accuracy": 0.75, "f1": 0.1}, "b": {"accuracy": 0.25, "f1": 0.2}}, []),
    ],
)
def test_nested_json(assay, document, flags):
    result = compare(assay, json.dumps(document), *flags, name="t.json")
    assert means(result) == {"a": 0.75, "b": 0.25}


def test_numbers_that_are_not_of_a_records_figure_are_no_items(assay):
    rows = [("a", 0.75, 100), ("b", 0.25, 900)]
    document = [{"model": m, "usage": {"in": n, "out": 9}, "acc": acc} for m, acc, n in rows]
    assert means(compare(assay, json.dumps(document), name="t.json")) == {"a": 0.75, "b": 0.25}


@pytest.mark.parametrize(
    "document",
    [
        {"model": ["a", "b"], "accuracy": [0.75, 0.25]},
        {"accuracy": {"a": 0.75, "b": 0.25}, "loss": {"a": 3.5, "b": 4.5}},
        {"n_rows": {"0": 150, "1": 90}, "a": {"0": 1, "1": 0.5}, "b": {"0": 0.1, "1": 0.4}},
    ],
)
def test_json_by_columns(assay, document):
    assert means(compare(assay, json.dumps(document), name="t.json")) == {"a": 0.75, "b": 0.25}


@pytest.mark.parametrize(("key", "design"), [("fold_{}", "folds"), ("{}", "items")])
def test_json_keys_say_whether_scores_are_of_folds(assay, key, design):
    sides = enumerate("ab")
    document = {m: {key.format(i): pair[at] for i, pair in enumerate(LOSSES)} for at, m in sides}
    assert compare(assay, json.dumps(document), name="t.json")["design"] == design


def test_nested_json_that_could_be_read_two_ways_is_asked_about(assay):
    rows = [{"model": row["model"], "id": row["id"], "correct": row["out"]["ok"]} for row in ROWS]
    lists = assay.write("lists.json", json.dumps({"dev": rows, "test": rows}))
    assert len(offers(assay, "compare", lists)) == 2
    maps = assay.write(
        "maps.json", json.dumps([{"model": m, "u": s, "v": s} for m, s in SCORES.items()])
    )
    assert len(offers(assay, "compare", maps)) == 2
    assert "--records" in assay.refusal("compare", lists, "--records", "none", status=2)
    flat = assay.write("t.csv", wide("dataset,a,b"))
    assert "--records" in assay.refusal("compare", flat, "--records", "rows", status=2)
