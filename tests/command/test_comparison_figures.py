"""The figures of compare, ceiling and power, read back from their pixels and held to the JSON."""

import csv
import io
import math
import os
import random
import re
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import PROJECT

HOSTILE = ["</script><img src=x>", "a&b \"c\" 'd'", "]]><!--", "模型 مرحبا", "x" * 300, "%s%n"]
PIXEL = 0.06  # coordinates are rounded to a tenth


class Drawing:
    def __init__(self, path):
        self.root = ElementTree.parse(path).getroot()

    def pixel(self, axis, value):
        first, last, start, end = map(float, self.root.get(f"data-{axis}").split())
        scale = math.log if self.root.get(f"data-{axis}-log") else float
        share = (scale(value) - scale(first)) / (scale(last) - scale(first))
        return start + share * (end - start)

    def pixels(self, axis, values):
        return pytest.approx([self.pixel(axis, value) for value in values], abs=PIXEL)

    def series(self, name):
        groups = self.root.iterfind(".//*[@data-name]")
        return [group for group in groups if group.get("data-name").split(":")[0] == name]

    def points(self, name, axis):
        circles = [c for group in self.series(name) for c in group.iterfind(".//{*}circle")]
        return [float(circle.get(f"c{axis}")) for circle in circles]

    def line(self, name, axis):
        path = self.series(name)[-1].find(".//{*}path[@class='line']").get("d")
        return [float(word) for word in re.findall(r"-?[\d.]+", path)]["xy".index(axis) :: 2]

    def assert_estimates(self, name, rows):
        """`rows` are pairs of a place down the page and an estimate."""
        assert self.points(name, "y") == self.pixels("y", [row for row, _ in rows])
        assert self.points(name, "x") == self.pixels("x", [each["value"] for _, each in rows])
        paths = [p.get("d") for group in self.series(name) for p in group.iterfind(".//{*}path")]
        strokes = re.findall(r"M([\d.]+) ([\d.]+)L([\d.]+) ([\d.]+)", "".join(paths))
        ends = [float(x) for x0, y0, x1, y1 in strokes if y0 == y1 for x in (x0, x1)]
        assert ends == self.pixels("x", [each[end] for _, each in rows for end in ("low", "high")])


def draw(assay, *words):
    result = assay.json(*words, "--plot", "figures/")
    names = [figure["name"] for figure in result["figures"]]
    return result, {name: Drawing(assay.folder / f"figures/{name}.svg") for name in names}


def board(assay, models, tasks, step=0.02):
    """Write a table of scores in which each model is a step better than the one before."""
    luck = random.Random(1)
    text = io.StringIO()
    rows = [[luck.uniform(0.3, 0.5) + step * m for m in range(len(models))] for _ in tasks]
    csv.writer(text).writerows(
        [["dataset", *models], *([task, *row] for task, row in zip(tasks, rows, strict=True))]
    )
    return assay.write("board.csv", text.getvalue()), rows


def numbered(stem, count):
    return [f"{stem}{index}" for index in range(count)]


def best_first(result):
    return sorted(result["models"], key=lambda model: -model["mean"]["value"])


def test_ranks_and_means_are_the_json_s_with_the_best_group_marked(assay):
    result, figures = draw(assay, "compare", assay.examples / "quiz.csv")
    assert list(figures) == ["leaderboard", "differences", "intervals"]
    for figure, key in (("leaderboard", "rank"), ("intervals", "mean")):
        for name, is_best in (("may be the best", True), ("shown not to be", False)):
            models = enumerate(best_first(result))
            rows = [(row, model[key]) for row, model in models if model["in_best_group"] == is_best]
            assert rows
            figures[figure].assert_estimates(name, rows)


def test_differences_are_from_the_baseline(assay):
    path, _ = board(assay, numbered("m", 6), numbered("t", 20))
    result, figures = draw(assay, "compare", path, "--baseline", "m0")
    assert next(iter(figures)) == "differences"
    rows = {True: [], False: []}
    others = [model["model"] for model in best_first(result) if model["model"] != "m0"]
    for row, name in enumerate(others):
        (pair,) = (pair for pair in result["pairs"] if name in (pair["a"], pair["b"]))
        sign, each = (1 if pair["a"] == name else -1), pair["shift"]
        low, high = sorted(sign * each[end] for end in ("low", "high"))
        rows[pair["significant"]].append(
            (row, {"value": sign * each["value"], "low": low, "high": high})
        )
    assert all(rows.values())
    figures["differences"].assert_estimates("shown to differ", rows[True])
    figures["differences"].assert_estimates("not shown to differ, after adjustment", rows[False])


def test_a_diagram_too_large_to_draw_is_said_to_be_left_out(assay):
    path, _ = board(assay, numbered("m", 31), numbered("t", 12))
    assert "critical-difference" not in assay.text("compare", path)
    text = " ".join(assay.text("compare", path, "--plot", "figures/").split())
    assert "diagram is drawn for up to 30 models, and here are 31" in text
    assert (assay.folder / "figures/leaderboard.svg").exists()


def test_a_long_axis_of_ranks_starts_at_one(assay):
    _, figures = draw(assay, "compare", board(assay, numbered("m", 40), numbered("t", 12))[0])
    assert {"1", "40"} <= {text.text for text in figures["leaderboard"].root.iterfind(".//{*}text")}


def test_the_rope_is_a_band_about_zero(assay):
    _, figures = draw(assay, "compare", assay.examples / "holte_accuracies.csv", "--rope", 1)
    figure = figures["differences"]
    band = figure.series("too small to matter (--rope)")[0].find(".//{*}rect")
    assert [float(band.get("x"))] == figure.pixels("x", [-1])
    width = figure.pixel("x", 1) - figure.pixel("x", -1)
    assert float(band.get("width")) == pytest.approx(width, abs=2 * PIXEL)


@pytest.mark.parametrize("test", ["wilcoxon", "nemenyi"])
def test_bars_join_the_longest_runs_without_a_significant_pair(assay, test):
    path, _ = board(assay, numbered("m", 8), numbered("t", 25), step=0.025)
    result, figures = draw(assay, "compare", path, "--test", test)
    assert next(iter(figures)) == "critical-difference"
    order = [model["model"] for model in sorted(result["models"], key=lambda m: m["mean_rank"])]
    differ = [{pair["a"], pair["b"]} for pair in result["pairs"] if pair["significant"]]
    runs = [order[i:j] for i in range(8) for j in range(i + 2, 9)]
    runs = [run for run in runs if not any(pair <= set(run) for pair in differ)]
    longest = [run for run in runs if not any(set(run) < set(other) for other in runs)]
    root = figures["critical-difference"].root
    bars = [bar.findtext("{*}title") for bar in root.iterfind(".//*[@class='bar']")]
    assert len(longest) > 1
    assert [re.findall(r"m\d", bar) for bar in bars] == [[run[0], run[-1]] for run in longest]
    text = "".join(root.itertext())
    assert all(f"{model['mean_rank']:.2f}" in text for model in result["models"])
    assert (f"{result['critical_difference']:.2f}" in text) == (test == "nemenyi")


@pytest.mark.parametrize(("count", "axis"), [(12, "x"), (60, "y")])
@pytest.mark.parametrize("best", [max, min])
def test_the_ceiling_plot_shows_each_task_and_the_bound(assay, count, axis, best):
    path, rows = board(assay, numbered("m", 4), numbered("t", count))
    direction = "--higher-is-better" if best is max else "--lower-is-better"
    result, figures = draw(assay, "ceiling", path, direction, "--min", 0, "--max", 1)
    figure, leader = figures["ceiling"], result["leaders"]["a"]
    rows.sort(key=best, reverse=best is max)
    assert figure.points(leader, axis) == figure.pixels(axis, [r[int(leader[1])] for r in rows])
    edge = figure.line("best on each", axis)
    assert [edge[0], edge[-1]] == figure.pixels(axis, [best(rows[0]), best(rows[-1])])
    for name, level in (
        ("bound", result["bound"]["value"]),
        ("leaders' average", result["leaders"]["mean"]["value"]),
        ("best possible", result["range"]["top"]),
    ):
        assert figure.line(name, axis) == figure.pixels(axis, [level, level])
    growth = figures["growth"]
    bounds = [row["bound"] for row in result["growth"]]
    assert growth.points("expected bound", "y") == growth.pixels("y", bounds)


def bar_heights(figure):
    bars = figure.series("")[0].iterfind(".//{*}rect/{*}title")
    return [int(title.text.split()[-1]) for title in bars]


def test_many_passes_and_failures_are_grouped_by_difficulty(assay):
    result, figures = draw(assay, "ceiling", assay.examples / "quiz.csv")
    figure, leader = figures["ceiling"], result["leaders"]["a"]
    heights = figure.points(leader, "y")
    (mean,) = (model["mean"]["value"] for model in result["models"] if model["model"] == leader)
    assert len(heights) == 20
    assert [sum(heights) / 20] == figure.pixels("y", [mean])
    everyone = figure.points("mean of all models", "y")
    assert everyone == sorted(everyone)
    tasks = csv.DictReader(
        io.StringIO(assay.text("ceiling", assay.examples / "quiz.csv", "--format", "csv"))
    )
    solvers = [int(task["solved_by"]) for task in tasks]
    expected = [solvers.count(count) for count in sorted(set(solvers))]
    assert [height for height in bar_heights(figures["difficulty"]) if height] == expected


def test_every_task_is_in_a_bin_of_difficulty(assay):
    path, _ = board(assay, numbered("m", 3), numbered("t", 77))
    assert sum(bar_heights(draw(assay, "ceiling", path)[1]["difficulty"])) == 77


def test_the_power_curve_passes_through_the_answer(assay):
    result, figures = draw(assay, "power", "--sd", 0.4, "--difference", 0.03)
    figure = figures["power"]
    curve = list(zip(figure.line("", "x"), figure.line("", "y"), strict=True))
    x, y = figure.pixel("x", result["items_needed"]), figure.pixel("y", result["power"])
    assert curve[0][0] < x < curve[-1][0]
    assert all(height >= y - PIXEL if at < x else height <= y + 1 for at, height in curve)
    assert f"{result['items_needed']:,}" in "".join(figure.series("needed")[0].itertext())


def test_a_run_draws_its_comparison_and_ceiling(assay):
    for seed in (1, 2, 3):
        assay.text("generate", "waveform:rows=60", "--seed", seed, "-o", f"w{seed}.csv")
    learners = ["-l", "nb", "-l", "1r", "-l", "c45", "--plan", "cv:folds=3"]
    _, figures = draw(assay, "run", "w1.csv", "w2.csv", "w3.csv", *learners)
    assert {"critical-difference", "differences", "parts", "ceiling", "growth"} <= set(figures)


@pytest.mark.parametrize("command", ["compare", "ceiling", "report"])
@pytest.mark.parametrize("extra", [0, 45, 220])
def test_hostile_names_stay_text_at_any_size(assay, command, extra):
    path, _ = board(assay, numbered("m", extra) + HOSTILE, HOSTILE + numbered("t", extra))
    _, figures = draw(assay, command, path)
    assert figures
    for figure in figures.values():
        tags = {element.tag.split("}")[1] for element in figure.root.iter()}
        assert not tags & {"script", "img"}
        numbers = [value for each in figure.root.iter() for value in each.attrib.values()]
        assert not any(re.search(r"\b(nan|inf)\b", value) for value in numbers)
    assert extra > 45 or any(
        HOSTILE[0] in "".join(each.root.itertext()) for each in figures.values()
    )


@pytest.mark.parametrize("score", ["0", "0.5", "1e300"])
def test_scores_that_never_vary_are_drawn(assay, score):
    rows = "".join(f"t{task},{score},{score},{score}\n" for task in range(50))
    _, figures = draw(assay, "report", assay.write("flat.csv", "dataset,a,b,c\n" + rows))
    assert {"differences", "ceiling"} <= set(figures)


def test_the_readme_s_figures_are_current(assay):
    subprocess.run(
        [PROJECT / "scripts/readme-figures", assay.folder],
        env={**os.environ, "ASSAY": str(assay.program)},
        check=True,
    )
    made = {path.name: path.read_text() for path in assay.folder.iterdir()}
    kept = {path.name: path.read_text() for path in (PROJECT / "docs/images").glob("*.svg")}
    assert made
    assert made == kept, "run scripts/readme-figures"
