"""The mistakes that new users make, and what the command says of them."""

import random

import pytest


def write_scores(assay, rows, positives, **shifts):
    """Each model's score is noise, plus its shift for the class 'ill'."""
    draw = random.Random(1)
    lines = [",".join(["actual", *shifts])]
    for row in range(rows):
        is_ill = row >= rows - positives
        scores = (f"{draw.gauss(shift * is_ill, 1):.1f}" for shift in shifts.values())
        lines.append(",".join(["ill" if is_ill else "well", *scores]))
    return assay.write("scores.csv", "\n".join(lines)), "--score", ",".join(shifts)


def reversals(result):
    return [note["text"] for note in result["notes"] if note["code"] == "reversed-scores"]


@pytest.mark.parametrize("command", ["score", "compare", "roc"])
def test_the_wrong_positive_class_is_noticed(assay, command):
    words = (command, *write_scores(assay, 100, 40, old=1.5, new=2), "--resamples", 100)
    (note,) = reversals(assay.json(*words, "--positive", "well"))
    assert "the scores of old and new run the wrong way: 'well' gets the lower ones" in note
    assert not reversals(assay.json(*words, "--positive", "ill"))


def test_only_the_reversed_model_is_named_though_positives_are_few_and_last(assay):
    words = write_scores(assay, 5000, 20, sound=2, backward=-2, useless=0)
    (note,) = reversals(assay.json("compare", *words, "--positive", "ill", "--resamples", 100))
    assert "the scores of backward run" in note


@pytest.mark.parametrize(("count", "is_noted"), [(6, False), (7, True)])
def test_a_reversal_must_be_beyond_chance(assay, count, is_noted):
    """With n rows of each class, an AUC of 0 is n * sqrt(3 / (2n + 1)) errors below a half."""
    rows = "".join(f"1,{-row}\n0,{row}\n" for row in range(1, count + 1))
    result = assay.json("score", assay.write("p.csv", "actual,score\n" + rows), "-m", "auc")
    assert bool(reversals(result)) == is_noted


def test_constant_scores_are_not_reversed(assay):
    name = assay.write("p.csv", "actual,score\n" + "1,3\n0,3\n" * 50)
    assert not reversals(assay.json("score", name, "-m", "auc"))


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("run -l J48", "did you mean 'c45'?"),
        ("run -l random-forest", "did you mean 'forest'?"),
        ("run -l nb -m aucs", "did you mean 'auc'?"),
        ("run -l nb -m tree", "unknown metric 'tree'; choose from"),
        ("run -l c45,nb", "each learner needs a flag of its own"),
        ("run -l nb --plan cv,folds=5", "a colon comes before parameters"),
        ("run -l knn:k=1,5", "in brackets: k=[1,5]"),
        ("run -l nb --plan cv:5", "as in cv:folds=5"),
        ("run -l nb --plan cv:folds=5,stratify", "as in cv:stratify=VALUE"),
        ("run -l nb --level 95", "not '95'; as a share, that percentage is 0.95"),
        ("run -l nb --level 950", "not '950'\n"),
        ("roc --prevalence 2%", "that percentage is 0.02"),
        ("compare --tolerance 1%", "that percentage is 0.01"),
        ("run -l nb --folds 5", "as in --plan cv:folds=5"),
        ("run -l nb --label y", "with --target"),
        ("score --label y", "with --actual"),
        ("compare --json", "give --format json"),
        ("compare --alpha 0.01", "--level 0.99 for an alpha of 0.01"),
        (
            "compare --top 5",
            "'--top', which is for roc, ceiling and report; see `assay help compare`",
        ),
        ("score --cost-fn 5", "which is for roc and report"),
        ("compare --folds 5", "did you mean '--fold'?"),
        ("compare --nonsense", "no option '--nonsense'; see `assay help compare`"),
    ],
)
def test_habits_from_other_tools_get_advice(assay, line, advice):
    assert advice in assay.refusal(*line.split(), assay.examples / "breast_cancer.csv", status=2)


def test_a_cut_table_names_the_format_that_shows_all_of_it(assay):
    rows = "".join(f"model{row},{row}\n" for row in range(200))
    name = assay.write("board.csv", "model,score\n" + rows)
    cut = assay.text("score", name)
    wider = cut.split("more rows")[1].split("--format ")[1].split()[0]
    assert "model1 " not in cut
    assert "model1 " in assay.text("score", name, "--format", wider)


def test_an_alpha_given_as_the_level_cannot_open_a_gate(assay):
    gate = ("compare", assay.examples / "breast_cancer_predictions.csv", "--require-no-worse", "nb")
    gate += ("--tolerance", 0.01)
    assert assay(*gate).returncode == 3
    assert "give --level 0.95" in assay.refusal(*gate, "--level", 0.05, status=2)


@pytest.mark.parametrize("name", ["result.docx", "result.XLSX", "result.json.gz"])
def test_text_is_not_written_under_another_formats_name(assay, name):
    assert "-o cannot write" in assay.refusal("interval", 1, 9, "-o", name, status=2)
    assert not (assay.folder / name).exists()
    assay.text("interval", 1, 9, "-o", name, "--format", "text")
    assert (assay.folder / name).read_text().startswith("1 of 9")


def test_points_beside_a_share_are_noticed(assay):
    assert "give --difference 0.03" in " ".join(
        assay.text("power", "--sd", 0.3, "--difference", 3).split()
    )
    for sd, difference in [(0.3, 0.03), (30, 3)]:
        result = assay.json("power", "--sd", sd, "--difference", difference)
        assert "mixed-units" not in assay.notes(result)


def test_power_says_which_count_its_chance_is_for(assay):
    text = assay.text("power", "--sd", 0.3, "--difference", 0.03, "--items", 100)
    assert "100 items will detect it 17% of the time" in text


def test_a_lone_model_is_said_to_lose_to_no_model(assay):
    words = write_scores(assay, 60, 6, weak=0.8)
    text = " ".join(assay.text("roc", *words, "--positive", "ill", "--cost-fn", 4).split())
    assert "of the time, and otherwise no model." in text


def test_a_file_of_totals_is_not_taken_for_one_more_task(assay):
    tasks = assay.write("tasks.csv", "id,a,b\nq1,0.5,0.6\nq2,0.4,0.9\nq3,0.3,0.3\n")
    totals = assay.write("totals.csv", "model,overall\na,40\nb,60\n")
    named = assay.write("named.csv", "model,task,score\na,q4,0.8\nb,q4,1\n")
    alone = [
        assay.write(f"{task}.csv", f"model,{task}\na,{task[1]}\nb,9\n") for task in ("t1", "t2")
    ]
    for files, means, is_left_out in [
        ((tasks, totals), [0.4, 0.6], True),
        ((tasks, named), [0.5, 0.7], False),
        (alone, [1.5, 9], False),
    ]:
        result = assay.json("compare", *files)
        assert [model["mean"]["value"] for model in result["models"]] == pytest.approx(means)
        assert ("summary" in [note["code"] for note in result["notes"]]) == is_left_out


def test_fractions_beside_percentages_without_a_sign_are_noted(assay):
    fractions = assay.write("a.csv", "dataset,a\nx,0.91\ny,0.85\nz,0.7\n")
    percents = assay.write("b.csv", "dataset,b\nx,88\ny,80\nz,72\n")
    poor = assay.write("c.csv", "dataset,c\nx,0.5\ny,3\nz,0\n")
    totals = assay.write("totals.csv", "model,score\na,0.4\nb,60\nc,4.4\n")
    spread = assay.write("spread.csv", "dataset,d\nx,72\ny,15\nz,80\n")
    assert "fractions beside percentages" in assay.refusal("compare", fractions, percents)
    for words, is_noted in [
        ((fractions, spread), True),
        ((fractions, percents, "--max", 100), False),
        ((fractions, percents, "--lower-is-better"), False),
        ((poor, percents), False),
        ((fractions, poor), False),
        ((totals,), False),
    ]:
        assert ("mixed-units" in assay.notes(assay.json("compare", *words))) == is_noted


def test_models_scored_on_different_numbers_of_items_each_show_their_own(assay):
    counts = {("a", "s"): 13, ("b", "s"): 17, ("a", "t"): 11, ("b", "t"): 11}
    rows = [f"{m},{t},{t}{i},{i % 2}\n" for (m, t), count in counts.items() for i in range(count)]
    table = assay.write("tasks.csv", "model,task,item,score\n" + "".join(rows))
    words = assay.text("score", table, "--format", "text:table=metrics").split()
    assert [word for word in words if word.isdigit()] == ["24", "24", "13", "17", "11", "11"]


def test_both_files_of_a_c45_pair_do_not_make_two_data_sets(assay):
    names = assay.write("d.names", "yes, no.\nx: continuous.\n")
    data = assay.write("d.data", "".join(f"{i},{('yes', 'no')[i % 2]}\n" for i in range(20)))
    for files in [(data, names), (names, data)]:
        done = assay("run", *files, "-l", "nb", "-l", "1r")
        assert done.returncode == 2
        assert "d.data is given twice, also as" in done.stderr
        assert "d.names, and would count as two data sets" in done.stderr


def test_reversed_scores_are_seen_in_a_long_file_of_alternating_classes(assay):
    path = assay.write("long.csv", "actual,score\n" + "0,0.8\n1,0.3\n" * 50_000)
    notes = assay.json("score", path, "-m", "auc")["notes"]
    assert "reversed-scores" in [note["code"] for note in notes]
