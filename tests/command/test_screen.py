"""Text fits one screen, and `text:all=yes` holds all that the screen does."""

import math
import random
import re

import pytest

SCREEN, LEADERBOARD, STUDY = 25, 30, 45
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


@pytest.fixture
def inputs(assay):
    draw = random.Random(1)
    for example in assay.examples.glob("*.csv"):
        assay.write(example.name, example.read_bytes())
    models = ",".join(f"m{model}" for model in range(40))
    passes = [
        [f"q{i}", *(int(draw.random() < 0.3 + m / 100) for m in range(40))] for i in range(90)
    ]
    assay.write("board.csv", csv(f"item,{models}", passes))
    means = [[f"d{i}", *(round(draw.uniform(0.6, 0.9), 3) for _ in range(5))] for i in range(30)]
    assay.write("sets.csv", csv("dataset,a,b,c,d,e", means))
    folds = [
        [i, round(draw.gauss(0.8, 0.02), 4), round(draw.gauss(0.78, 0.02), 4)] for i in range(10)
    ]
    assay.write("folds.csv", csv("fold,a,b", folds))
    risks = [(draw.random(), i % 30) for i in range(600)]
    rows = [[int(draw.random() < risk**2), round(risk, 3), f"s{site}"] for risk, site in risks]
    assay.write("risks.csv", csv("actual,prob,site", rows))
    rows = [[f"c{i % 25}", f"c{(i + (draw.random() < 0.3)) % 25}"] for i in range(500)]
    assay.write("classes.csv", csv("actual,predicted", rows))
    rows = [[round(y := draw.gauss(50, 9), 2), round(y + draw.gauss(0, 3), 2)] for _ in range(80)]
    assay.write("numbers.csv", csv("actual,predicted", rows))
    rows = [
        [f"t{i % 40}", i, int(draw.random() < 0.6), int(draw.random() < 0.7)] for i in range(800)
    ]
    assay.write("suite.csv", csv("task,item,old,new", rows))
    for index in range(16):
        rows = [
            [round(x := draw.gauss(0, 1), 3), "ab"[x + draw.gauss(0, 1) > 0]] for _ in range(60)
        ]
        assay.write(f"d{index}.csv", csv("x,class", rows))


DATA_SETS = " ".join(f"d{index}.csv" for index in range(16))
COMMANDS = [
    ("score risks.csv", SCREEN),
    ("score risks.csv --by site", LEADERBOARD),
    ("score risks.csv --slices", SCREEN),
    ("score classes.csv", SCREEN),
    ("score numbers.csv", SCREEN),
    ("score breast_cancer_predictions.csv", SCREEN + 1),
    ("score suite.csv", SCREEN),
    ("score board.csv", LEADERBOARD),
    ("score judged.csv --value human --judge judge", SCREEN),
    ("compare board.csv", LEADERBOARD),
    ("compare board.csv --baseline m3", LEADERBOARD),
    ("compare sets.csv", SCREEN),
    ("compare folds.csv", SCREEN),
    ("compare suite.csv --require-better new", LEADERBOARD),
    ("compare votes.csv", SCREEN),
    ("compare stream.csv --sequential", SCREEN),
    ("ceiling board.csv", SCREEN),
    ("ceiling suite.csv", SCREEN),
    ("ceiling holte_accuracies.csv", SCREEN),
    ("roc risks.csv --cost-fn 5", SCREEN),
    ("power stream.csv --difference 0.02", SCREEN),
    ("run d0.csv -l c45:min_leaf=[2,9] -l nb -l 1r", SCREEN),
    ("run d0.csv -l nb --plan bootstrap", SCREEN),
    (f"run {DATA_SETS} -l 1r -l nb", STUDY),
    (f"run {DATA_SETS} -l 1r -l nb -l c45 -l cart -l knn", STUDY),
    (f"curve d0.csv -l knn --over k={list(range(1, 30))}".replace(", ", ","), SCREEN),
    ("curve d0.csv -l c45 -l nb --over rows", SCREEN),
    ("model breast_cancer.csv -l nb", SCREEN),
    ("model d0.csv -l c45 -l 1r -l nb", SCREEN),
    ("decompose d0.csv -l c45 -l nb", SCREEN),
    ("split d0.csv --plan cv:repeats=10", SCREEN),
]


def numbers_in(text):
    """Each with half a unit of its last place."""
    words = [word.replace(",", "") for word in NUMBER.findall(text)]
    return [(float(word), 0.5 / 10 ** len(word.partition(".")[2])) for word in words]


@pytest.mark.usefixtures("inputs")
@pytest.mark.parametrize(("command", "lines"), COMMANDS, ids=[c[:50] for c, _ in COMMANDS])
def test_the_screen_is_short_and_all_holds_the_rest(assay, command, lines):
    words = command.split()
    screen = assay.text(*words)
    assert len(screen.splitlines()) <= lines, screen
    assert max(map(len, screen.splitlines())) <= 100
    assert screen.count("all=yes") <= 1

    whole = assay.text(*words, "--format", "text:all=yes")
    flat = " ".join(whole.split())
    result = assay.json(*words)
    notes = [note["text"] for note in result["notes"]]
    for sentence in result["answer"] + notes + result["inputs"] + result["methods"]:
        assert " ".join(sentence.split()) in flat
    figures = numbers_in(whole)
    story = re.split(r"^(?:Note|Input) ", screen, flags=re.MULTILINE)[0]
    for value, slack in numbers_in(re.sub(r"\.\.\. and .*", "", story)):
        assert any(abs(value - other) <= slack + own for other, own in figures), value


@pytest.mark.usefixtures("inputs")
def test_a_t_statistic_comes_with_its_degrees_of_freedom(assay):
    rows = [line.split(",") for line in (assay.folder / "folds.csv").read_text().split()[1:]]
    gaps = [float(a) - float(b) for _, a, b in rows]
    mean = sum(gaps) / 10
    t = mean / math.sqrt(sum((gap - mean) ** 2 for gap in gaps) / 9 / 10)
    words = ("compare", "folds.csv", "--test", "paired-t")
    assert f"t(9) = {abs(t):.2f}, p" in " ".join(assay.text(*words).split())
    assert assay.json(*words)["pairs"][0]["df"] == 9
    assert "t(" not in assay.text("compare", "sets.csv", "--test", "permutation")


def test_a_cut_table_keeps_the_rows_that_matter(assay):
    rows = [
        [f"t{task}", item, int(item < 30), int(item < (5 if task == 37 else 30))]
        for task in range(40)
        for item in range(50)
    ]
    assay.write("suite.csv", csv("task,item,old,new", rows))
    screen = assay.text("score", "suite.csv")
    assert "\n  t37 " in screen
    assert "more rows; shown are those where the models differ most" in screen


@pytest.mark.usefixtures("inputs")
def test_assumptions_stay_on_the_screen(assay):
    def shown(command):
        return " ".join(assay.text(*command.split()).split())

    assert "positive 'malignant'" in shown("score breast_cancer_predictions.csv")
    assert "taking higher score as better" in shown("compare sets.csv")
    assert "target (last column)" in shown(f"run {DATA_SETS} -l 1r")


@pytest.mark.usefixtures("inputs")
@pytest.mark.parametrize("form", ["markdown", "latex", "html"])
def test_documents_keep_what_the_screen_leaves_out(assay, form):
    assert "Confusion matrix" not in assay.text("score", "risks.csv")
    assert "Confusion matrix" in assay.text("score", "risks.csv", "--format", form)


def test_an_interval_that_leaves_out_zero_is_not_shown_to_reach_it(assay):
    gaps = [0.7158 + (-1) ** fold * 0.94868 for fold in range(10)]
    assay.write("folds.csv", csv("fold,a,b", [[i, 5 + gap, 5] for i, gap in enumerate(gaps)]))
    screen = " ".join(assay.text("compare", "folds.csv", "--test", "paired-t").split())
    assert "more than chance" in screen
    assert float(re.search(r"for the lead is (\S+) to", screen)[1]) > 0
