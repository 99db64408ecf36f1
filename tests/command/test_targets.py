"""Label sets, quantiles, rankings and censored times: their values, and how they are read."""

import json
import math
import re
import shlex
import shutil
from pathlib import Path
from statistics import NormalDist

import pytest

FOLDER = Path(__file__).resolve().parents[1] / "reference/targets"
CASES = json.loads((FOLDER / "expected.json").read_text())["cases"]
Z = NormalDist().inv_cdf(0.975)


@pytest.fixture(autouse=True)
def samples(assay):
    shutil.copytree(FOLDER, assay.folder, dirs_exist_ok=True)


def values(assay, *words):
    results = assay.json("score", *words)["results"]
    return [{name: each["value"] for name, each in own["metrics"].items()} for own in results]


def offers(message):
    return [shlex.split(command)[1:] for command in re.findall(r"run `([^`]*)`", message)]


def rows_of(assay, name):
    return [line.split(",") for line in (assay.folder / name).read_text().splitlines()[1:]]


def table(assay, header, rows, name="t.csv"):
    return assay.write(name, "".join(",".join(map(str, row)) + "\n" for row in [[header], *rows]))


@pytest.mark.parametrize("name", CASES)
def test_values_match_the_reference(assay, name):
    case = CASES[name]
    words = ["score", case["file"], *case["flags"], "-m", ",".join(case["values"])]
    found = assay.json(*words)["results"][0]["metrics"]
    assert {key: each["value"] for key, each in found.items()} == pytest.approx(case["values"])
    assert all(each["low"] <= each["value"] <= each["high"] for each in found.values())


@pytest.mark.parametrize("name", ["times", "times_weighted"])
def test_concordance_has_the_variance_that_r_gives(assay, name):
    """But for the sandwich's n / (n - 1). The delta interval is symmetric in the logit."""
    case = CASES[name]
    words = [case["file"], *case["flags"]]
    found = assay.json("score", *words, "--interval", "delta")["results"][0]["metrics"]["c_index"]
    value, high = found["value"], found["high"]
    odds = (high / (1 - high)) / (value / (1 - value))
    error = math.log(odds) * value * (1 - value) / Z
    assert error**2 == pytest.approx(case["variance"] * 60 / 59, rel=1e-9)
    (pair,) = assay.json("compare", *words, "--score", "risk,other", "--test", "delta")["pairs"]
    error = pair["difference"]["value"] / pair["statistic"]
    assert error**2 == pytest.approx(case["gap_variance"] * 60 / 59, rel=1e-9)


def test_trec_evals_own_test(assay, data):
    words = [data / "evals/trec/results.test", "--qrels", data / "evals/trec/qrels.test"]
    (found,) = values(assay, *words, "-m", "map,mrr,P@10,nDCG@10")
    expected = {"map": 0.1785, "mrr": 0.4064, "P@10": 0.3, "nDCG@10": 0.3016}
    assert found == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "lead"), [("labels", "f1_micro"), ("rankings", "ndcg:k=10"), ("times", "c_index")]
)
def test_without_flags_it_asks_and_every_offer_works(assay, name, lead):
    first, *others = offers(assay.refusal("score", f"{name}.csv"))
    assert next(iter(values(assay, *first[1:])[0])) == lead
    assert others
    for words in others:
        assert lead != next(iter(values(assay, *words[1:])[0]))


def test_a_metric_of_one_kind_finds_its_column(assay):
    for name, metric in (("rankings", "map"), ("times", "c_index")):
        expected = CASES[name]["values"][metric]
        assert values(assay, f"{name}.csv", "-m", metric) == [{metric: pytest.approx(expected)}]


def test_a_run_needs_its_judgments(assay):
    assert "--qrels" in assay.refusal("score", "run.txt")
    assert "--qrels" in assay.refusal("score", table(assay, "qid,docno,score", ["112", "123"]))


@pytest.mark.parametrize("command", ["roc", "ceiling", "decompose"])
@pytest.mark.parametrize("name", ["labels.csv", "quantiles.csv", "rankings.csv", "times.csv"])
def test_other_commands_send_them_to_score(assay, command, name):
    assert "`assay score" in assay.refusal(command, name)


def test_run_refuses_them(assay):
    rows = [(i % 7, i + 1, i % 2, ["a", "a;b", "b", "b;c", "c"][i % 5]) for i in range(40)]
    name = table(assay, "x,time,event,tags", rows)
    assert "assay score" in assay.refusal("run", name, "-l", "cart", "-m", "c_index", status=2)
    for target in ("tags", "time"):
        (words,) = offers(assay.refusal("run", name, "-l", "cart", "--target", target))
        assay.text(*words)
    assert "--qrels" in assay.refusal("run", "run.txt", "-l", "cart")


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("actual,predicted", [['"Salem, OR"', '"Bend, OR"'], ['"Bend, OR"'] * 2, ["Reno"] * 2]),
        ("actual,predicted", [["very good", "good"], ["good", "good"], ["very bad", "bad"]]),
        ("actual,predicted", [["cat|tabby", "cat|manx"], ["dog|pug"] * 2, ["cat|manx"] * 2]),
        ("actual,predicted", [['"(0, 10]"'] * 2, ['"(10, 20]"', '"(0, 10]"']]),
        ("actual,predicted,q1,q2,q3", [["a", "a", 1, 2, 3], ["b", "a", 2, 3, 4]]),
        ("actual,predicted,q1,q2,q3", [[1.5, 1.2, 1, 2, 3], [2.5, 2.1, 2, 3, 4]]),
        ("actual,predicted,p10,p25", [[1.5, 1.2, 9, 2], [2.5, 2.1, 2, 3]]),
        ("actual,predicted,time,event", [[1.5, 1.2, 3, 0], [2.5, 2.1, 4, 1]]),
        ("qid,label,prob", [[1, 0, 0.2], [2, 1, 0.7], [3, 1, 0.6]]),
    ],
)
def test_ordinary_files_are_read_as_before(assay, header, rows):
    (found,) = values(assay, table(assay, header, rows))
    assert next(iter(found)) in ("accuracy", "rmse", "auc")


@pytest.mark.parametrize(
    "spell",
    [
        repr,
        lambda labels: json.dumps(labels).upper(),
        lambda labels: repr(labels).replace(",", ""),
        lambda labels: repr(set(labels)),
        lambda labels: str([int(label in labels) for label in "abcde"]),
        lambda labels: "[" + ", ".join(f"np.int64({ord(label)})" for label in labels) + "]",
    ],
)
def test_lists_of_labels_need_no_flag(assay, spell):
    def cell(text):
        return '"' + spell(text.split(";") if text else []).replace('"', '""') + '"'

    name = table(
        assay, "y_true,y_pred", [map(cell, row[:2]) for row in rows_of(assay, "labels.csv")]
    )
    assert values(assay, name)[0] == pytest.approx(values(assay, "labels.csv", "--labels", ";")[0])


def test_json_lists_are_label_sets(assay):
    records = [
        {"id": i, "labels": a.split(";") if a else [], "prediction": b.split(";") if b else []}
        for i, (a, b, _) in enumerate(rows_of(assay, "labels.csv"))
    ]
    name = assay.write("t.jsonl", "\n".join(map(json.dumps, records)))
    assert values(assay, name) == values(assay, "labels.csv", "--labels", ";")


@pytest.mark.parametrize(
    "header",
    [
        "actual,q0.1,q0.5,q0.9",
        "actual,0.1,0.5,0.9",
        "target,p10,p50,p90",
        "y,pred_q10,pred_q50,pred_q90",
        "observed,quantile_0.1,quantile_0.5,quantile_0.9",
        "y,ETS-lo-80,ETS-median,ETS-hi-80",
        "actual,Lo 80,q50,Hi 80",
    ],
)
def test_spellings_of_quantiles(assay, header):
    name = table(assay, header, [row[:4] for row in rows_of(assay, "quantiles.csv")])
    assert values(assay, name) == values(assay, "quantiles.csv")


def test_a_row_for_each_quantile(assay):
    rows = [
        (place, row[0], level, row[1 + column])
        for column, level in enumerate((0.1, 0.5, 0.9))
        for place, row in enumerate(rows_of(assay, "quantiles.csv"))
    ]
    header = "location,observed,quantile_level,predicted"
    assert values(assay, table(assay, header, rows)) == values(assay, "quantiles.csv")
    assert "not every forecast" in assay.refusal("score", table(assay, header, rows[1:]))


def test_models_are_compared_on_the_quantiles_that_they_share(assay):
    rows = [[*row[:4], row[1], row[3]] for row in rows_of(assay, "quantiles.csv")]
    found = assay.json("score", table(assay, "actual,a_q10,a_q50,a_q90,b_q10,b_q90", rows))
    a, b = (result["metrics"]["pinball"]["value"] for result in found["results"])
    assert a == b
    assert "no column holds" in assay.refusal("score", "t.csv", "-m", "pinball:quantile=0.3")


def test_quantiles_that_cross_are_noted(assay):
    assert "crossing-quantiles" in assay.notes(assay.json("score", "quantiles.csv"))


def test_runs_are_paired_by_query_whatever_their_order(assay):
    lines = (assay.folder / "run.txt").read_text().splitlines(keepends=True)
    assay.write("same.txt", "".join(reversed(lines)))
    found = assay.json("compare", "run.txt", "same.txt", "--qrels", "qrels.txt", "-m", "map")
    assert found["pairs"][0]["difference"]["value"] == 0
    assay.write("twice.txt", "".join([*lines, lines[0]]))
    assert "line 169" in assay.refusal("score", "twice.txt", "--qrels", "qrels.txt")


def test_runs_and_judgments_may_be_tables(assay):
    def fields(name, *places):
        lines = (assay.folder / name).read_text().splitlines()
        return [[line.split()[place] for place in places] for line in lines]

    table(assay, "qid,docno,score", fields("run.txt", 0, 2, 4), "run.csv")
    table(assay, "query-id,corpus-id,score", fields("qrels.txt", 0, 2, 3), "qrels.csv")
    expected = values(assay, "run.txt", "--qrels", "qrels.txt")
    assert values(assay, "run.csv", "--qrels", "qrels.csv") == expected


def test_the_first_rank_is_the_best(assay):
    name = table(assay, "query,relevance,rank", ["a11", "a02", "b01", "b12"])
    assert values(assay, name, "--query", "query", "-m", "mrr") == [{"mrr": 0.75}]


def test_a_query_has_one_weight(assay):
    name = table(assay, "qid,label,score,w", ["a111", "a022"])
    assert "line 3" in assay.refusal("score", name, "--query", "qid", "--weight", "w")


@pytest.mark.parametrize(
    ("column", "marks", "flags"),
    [
        ("status", ("1", "2"), []),
        ("status", ("Alive", "Dead"), []),
        ("died", ("False", "True"), []),
        ("censored", ("1", "0"), ["--positive", "0"]),
    ],
)
def test_spellings_of_events(assay, column, marks, flags):
    rows = [(row[0], marks[int(row[1])], row[2]) for row in rows_of(assay, "times.csv")]
    words = [table(assay, f"days,{column},risk", rows), "--event", column]
    assert values(assay, *words, *flags) == [pytest.approx(CASES["times"]["values"])]
    if flags:
        assert len(offers(assay.refusal("score", *words))) == 2


def test_a_predicted_time_runs_the_other_way(assay):
    rows = [(row[0], row[1], 9 - float(row[2])) for row in rows_of(assay, "times.csv")]
    name = table(assay, "time,event,predicted_time", rows)
    assert values(assay, name, "--event", "event") == [pytest.approx(CASES["times"]["values"])]


@pytest.mark.parametrize("name", ["labels", "quantiles", "rankings", "times"])
def test_subgroups_clusters_and_tests_work_on_every_kind(assay, name):
    case = CASES[name]
    words = [case["file"], *case["flags"]]
    (result,) = assay.json("score", *words, "--by", "w")["results"]
    assert sum(group["n"] for group in result["subgroups"]) == result["n"]
    (result,) = assay.json("score", *words, "--cluster", "w")["results"]
    assert all(each["low"] < each["high"] for each in result["metrics"].values())
    shutil.copy(assay.folder / case["file"], assay.folder / "copy.csv")
    for metric in set(case["values"]) - {"coverage"}:
        (pair,) = assay.json("compare", "copy.csv", *words, "-m", metric)["pairs"]
        assert pair["difference"]["value"] == 0


def test_flags_of_two_kinds_are_refused(assay):
    for flags in (["--labels", ";"], ["--threshold", "1"], ["--problem", "regression"]):
        assert "--query" in assay.refusal(
            "score", "rankings.csv", "--query", "qid", *flags, status=2
        )
