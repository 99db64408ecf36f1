"""The figures of score, run, curve, decompose and model, read back against their JSON."""

import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

HOSTILE = ["</svg><img src=x>", "a&b ]]> 'c'", "日本語の名前" * 12]


class Drawing:
    """An SVG file, whose pixels are turned back into the data's units."""

    def __init__(self, path):
        self.root = ElementTree.parse(path).getroot()

    def pixel(self, axis, value):
        first, last, start, end = map(float, self.root.get(f"data-{axis}").split())
        if self.root.get(f"data-{axis}-log"):
            first, last, value = map(math.log, (first, last, value))
        return start + (end - start) * (value - first) / (last - first)

    def series(self, name=""):
        return [group for group in self.root.iter() if group.get("data-name") == name]

    def hovers(self, name=""):
        groups = self.series(name)
        return [title.text.split("\n") for g in groups for title in g.findall(".//{*}title")]

    def assert_curve(self, name, places, estimates, has_band=True):
        """The line runs through the estimates, and the band along their intervals."""
        low, middle, high = (
            [
                (self.pixel("x", place), self.pixel("y", estimate[key]))
                for place, estimate in zip(places, estimates, strict=True)
            ]
            for key in ["low", "value", "high"]
        )
        assert (self.series(name)[0].find(".//*[@class='band']") is not None) == has_band
        for kind, expected in [("line", middle), ("band", low + high[::-1])][: 1 + has_band]:
            path = self.series(name)[0].find(f".//*[@class='{kind}']").get("d")
            assert numbers_in(path) == pytest.approx(np.ravel(expected), abs=0.11)


def numbers_in(text):
    return [float(word) for word in re.findall(r"-?\d+\.?\d*", text.replace(",", ""))]


def assert_reads(line, *values):
    """A line of a hover gives these values, to the digits that it shows."""
    reading = line.rsplit(": ", 1)[1]
    if "%" in reading:
        # These two stand for a range, whose middle is within the same tolerance of all of it.
        reading = reading.replace("<0.1%", "0.05%").replace(">99.9%", "99.95%")
        assert numbers_in(reading) == pytest.approx([100 * value for value in values], abs=0.051)
    else:
        assert numbers_in(reading) == pytest.approx(values, rel=2e-3, abs=1e-3)


def assert_reads_estimate(line, estimate):
    assert_reads(line, estimate["value"], estimate["low"], estimate["high"])


def draw(assay, *words):
    (assay.folder / "figures").mkdir()
    result = assay.json(*words, "--plot", "figures")
    names = [figure["name"] for figure in result["figures"]]
    return result, {name: Drawing(assay.folder / f"figures/{name}.svg") for name in names}


def write(assay, name, columns):
    rows = zip(*columns.values(), strict=True)
    return assay.write(name, "".join(",".join(map(str, row)) + "\n" for row in [columns, *rows]))


@pytest.fixture
def dataset(assay):
    random = np.random.default_rng(1)
    x = random.normal(size=200)
    labels = np.take(HOSTILE, np.digitize(x + random.normal(size=200) / 2, [-0.5, 0.5]))
    return write(assay, "<a&b>.csv", {"<x>": x.round(2), "class": labels})


def test_subgroups_lead_and_reliability_follows(assay):
    random = np.random.default_rng(2)
    chance = random.random(600).round(3)
    columns = {"actual": (random.random(600) < chance) * 1, "prob": chance, "<g>": HOSTILE * 200}
    result, figures = draw(assay, "score", write(assay, "p.csv", columns), "--by", "<g>")
    assert list(figures) == ["subgroups", "metrics", "reliability", "confusion"]
    card = result["results"][0]
    for hover, part in zip(figures["subgroups"].hovers(), [card, *card["subgroups"]], strict=True):
        assert hover[0] == f"{part.get('subgroup', 'all rows')} (n = {part['n']})"
        assert_reads_estimate(hover[1], part["metrics"]["auc"])
    assert len(figures["metrics"].hovers()) > 2
    for name, reading in figures["metrics"].hovers():
        assert_reads_estimate(reading, card["metrics"][name.lower().replace(" ", "_")])
    curve = card["calibration"]["curve"]
    risks, observed = ([point[key] for point in curve] for key in ("probability", "observed"))
    figures["reliability"].assert_curve("observed", risks, observed)


@pytest.mark.parametrize("class_count", [2, 26, 1000])
def test_each_cell_of_the_confusion_matrix_is_its_count(assay, class_count):
    random = np.random.default_rng(3)
    actual = np.arange(8000) % class_count
    predicted = np.where(random.random(8000) < 0.7, actual, random.permutation(actual))
    predicted[actual == 1] = 0
    names = np.array([*HOSTILE, *(f"c{i}" for i in range(1000))])
    path = write(assay, "p.csv", {"actual": names[actual], "predicted": names[predicted]})
    result, figures = draw(assay, "score", path)
    cells = {
        tuple(line.split(": ", 1)[1] for line in hover[1:]): numbers_in(hover[0])[0]
        for hover in figures["confusion"].hovers()
    }
    shown = {name for pair in cells for name in pair}
    assert len(shown) == (21 if class_count == 1000 else class_count)
    assert (HOSTILE[1], HOSTILE[0]) in cells
    matrix = result["results"][0]["confusion"]
    labels = [name if name in shown else "(others)" for name in matrix["classes"]]
    expected = {(row, column): 0 for row in shown for column in shown if class_count == 2}
    for row, column in np.argwhere(matrix["counts"]):
        pair = labels[row], labels[column]
        expected[pair] = expected.get(pair, 0) + matrix["counts"][row][column]
    expected.pop(("(others)", "(others)"), None)
    assert cells == expected


@pytest.mark.parametrize(
    ("values", "kinds"), [("yn", ["confusion"]), ([0.5, 1.5], ["predicted", "residuals"])]
)
def test_files_are_named_after_their_models(assay, values, kinds):
    column = [*values] * 10
    path = write(assay, "p.csv", {"actual": column, "Old": column[::-1], "../new": column})
    _, figures = draw(assay, "score", path, "--predicted", "Old,../new")
    for kind in kinds:
        for word, model in [("old", "Old"), ("new", "../new")]:
            assert f"of {model} on p" in figures[f"{kind}-{word}-on-p"].root.get("aria-label")


@pytest.mark.parametrize(
    ("count", "flags", "words"),
    [(13, [], "for up to 12 results, and here are 13"), (2, ["-m", "accuracy"], "without -m")],
)
def test_figures_that_are_left_out_are_named(assay, count, flags, words):
    models = [f"m{index}" for index in range(count)]
    path = write(assay, "p.csv", dict.fromkeys(["actual", *models], "yn" * 10))
    command = ["score", path, "--predicted", ",".join(models), *flags]
    assert words not in " ".join(assay.text(*command).split())
    assert words in " ".join(assay.text(*command, "--plot", "all").split())


def test_thresholds_can_be_read_all_along_a_roc_curve(assay):
    random = np.random.default_rng(5)
    actual = np.arange(4000) % 2
    scores = random.normal(actual).round(3)
    _, figures = draw(assay, "roc", write(assay, "p.csv", {"actual": actual, "score": scores}))
    hovers = figures["roc"].hovers()
    assert 35 <= len(hovers) <= 40
    for name, across, up in hovers:
        flagged = scores >= numbers_in(name)[-1]
        assert_reads(across, flagged[actual == 0].mean())
        assert_reads(up, flagged[actual == 1].mean())


def test_a_regression_shows_each_row_and_its_residual(assay):
    actual, predicted = np.random.default_rng(4).normal(size=(2, 50)).round(2)
    path = write(assay, "<p>.csv", {"actual": actual, "predicted": predicted})
    _, figures = draw(assay, "score", path)
    assert list(figures)[:2] == ["predicted", "residuals"]
    for name, heights in [("predicted", actual), ("residuals", actual - predicted)]:
        points = [hover for hover in figures[name].hovers() if len(hover) == 2]
        for hover, place, height in zip(points, predicted, heights, strict=True):
            assert_reads(hover[0], place)
            assert_reads(hover[1], height)


def test_many_rows_make_a_small_file_that_keeps_an_outlier(assay):
    actual, predicted = np.random.default_rng(5).normal(size=(2, 100_000)).round(3)
    actual[777] = 40
    path = write(assay, "p.csv", {"actual": actual, "predicted": predicted})
    _, figures = draw(assay, "score", path)
    assert float(figures["predicted"].root.get("data-y").split()[1]) >= 40
    assert figures["residuals"].series("mean ± one standard deviation")
    assert all(path.stat().st_size < 200_000 for path in (assay.folder / "figures").iterdir())


def test_a_run_draws_its_models_best_first_and_against_their_size(assay, dataset):
    result, figures = draw(assay, "run", dataset, "-l", "baseline", "-l", "nb", "-l", "knn:k=1")
    assert next(iter(figures)) == "accuracy"
    cards = sorted(result["results"], key=lambda card: -card["metrics"]["accuracy"]["value"])
    for (name, reading), card in zip(figures["accuracy"].hovers(), cards, strict=True):
        assert name == card["model"]
        assert_reads_estimate(reading, card["metrics"]["accuracy"])
        group = figures["size"].hovers("unbeaten" if card["pareto_optimal"] else "beaten")
        (hover,) = (hover for hover in group if hover[1] == name)
        assert_reads(hover[2], card["complexity"]["parameters"])
        assert_reads_estimate(hover[3], card["metrics"]["accuracy"])


@pytest.mark.parametrize("count", [2, 7])
def test_a_run_on_several_data_sets_has_a_row_for_each(assay, dataset, count):
    learners = [word for k in range(count) for word in ["-l", f"knn:k={1 + 4 * k}"]]
    result, figures = draw(assay, "run", dataset, assay.examples / "breast_cancer.csv", *learners)
    for card in result["results"]:
        group = figures["accuracy"].hovers(card["model"] if count == 2 else "each model")
        (hover,) = (hover for hover in group if hover[-3:-1] == [card["model"], card["dataset"]])
        estimate = card["metrics"]["accuracy"]
        keys = ["value", "low", "high"] if count == 2 else ["value"]
        assert_reads(hover[-1], *(estimate[key] for key in keys))


@pytest.mark.parametrize("over", ["k=1,3,9,27", "rows"])
def test_a_curve_is_its_series(assay, dataset, over):
    result, figures = draw(assay, "curve", dataset, "-l", "knn", "--over", over, "-m", "error")
    places = [point["setting"] for point in result["series"]]
    for name in ["training", "test"]:
        figures["curve"].assert_curve(name, places, [point[name] for point in result["series"]])
    if over != "rows":
        assert figures["curve"].series(f"best: k={result['results'][0]['best']['setting']}")


def test_a_sweep_draws_each_part_of_the_loss(assay):
    words = ["friedman1", "-l", "knn", "--over", "k=1,5,25", "--resamples", 5, "--test-rows", 80]
    result, figures = draw(assay, "decompose", *words)
    for name, key in [("total", "loss"), ("bias²", "bias"), ("variance", "variance")]:
        parts = [entry["squared"][key] for entry in result["results"]]
        figures["decomposition"].assert_curve(name, [1, 5, 25], parts, has_band=key == "loss")
    assert figures["decomposition"].series(f"least: k={result['best'][0]['setting']}")


def test_without_the_truth_noise_is_part_of_the_bias(assay, dataset):
    result, figures = draw(assay, "decompose", dataset, "-l", "nb", "-l", "1r")
    assert not figures["decomposition"].series("noise")
    hovers = figures["decomposition"].hovers("bias² and noise")
    for hover, entry in zip(hovers, result["results"], strict=True):
        assert hover[1] == entry["model"]
        assert_reads_estimate(hover[2], entry["kohavi_wolpert"]["bias"])


def test_each_rule_has_its_precision_and_coverage(assay, dataset):
    result, figures = draw(assay, "model", dataset, "-l", "ripper")
    for rule in result["results"][0]["rules"]:
        group = figures["rules"].hovers(f"predicts {rule['prediction']}")
        (hover,) = (hover for hover in group if hover[1] == f"#{rule['number']}")
        assert_reads(hover[2], rule["coverage"])
        assert_reads(hover[3], rule["precision"])
