"""The HTML format as a file: what it holds, and the command that makes it again."""

import html
import os
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

SCORES = "item,a,b\n" + "".join(f"q{i},{i % 2},{int(i % 5 > 0)}\n" for i in range(30))


def command_in(page):
    return html.unescape(re.search(r'<pre id="command">(.*?)</pre>', page)[1])


@pytest.mark.parametrize(
    "name", ["plain.csv", "it's $HOME `x` *.csv", "-dash.csv", "two\nlines'.csv", "模型.csv"]
)
def test_the_recorded_command_makes_the_same_page(assay, name):
    assay.write(name, SCORES)
    flags = ["--level", "0.9", "--lower-is-better", "--min", "-1", "--seed", "7", "--threads", "1"]
    page = assay.text("compare", *flags, "--format", "html", "--", name)
    assert "--threads" not in command_in(page)
    assert "random seed 7." in page
    again = subprocess.run(
        ["bash", "-c", command_in(page)],
        cwd=assay.folder,
        env={**os.environ, "PATH": f"{assay.program.parent}:{os.environ['PATH']}"},
        capture_output=True,
        check=True,
    )
    assert again.stdout.decode() == page


def test_the_page_holds_all_that_json_tells_and_in_order(assay):
    words = ["roc", assay.examples / "breast_cancer_predictions.csv", "--positive", "malignant"]
    result = assay.json(*words)
    assay.text(*words, "-o", "page.html")
    page = html.unescape((assay.folder / "page.html").read_text())
    notes = [note["text"] for note in result["notes"]]
    parts = [*result["answer"], *notes, "<svg", "<table", *result["methods"], *result["inputs"]]
    places = [page.index(part) for part in parts]
    assert places == sorted(places)
    assert assay.text("--version").strip() in page
    assert "--seed" not in str(result)


def drawn_line(assay, words, figure, name):
    """The corners of a series' line, in the units of its axes."""
    svg = ElementTree.fromstring(assay.text(*words, "--format", f"svg:figure={figure}"))
    path = svg.find(f".//*[@data-name='{name}']//*[@class='line']").get("d")
    pixels = np.array(re.findall(r"-?[\d.]+", path), float).reshape(-1, 2)
    low, high, first, last = np.array([svg.get(f"data-{a}").split() for a in "xy"], float).T
    return low + (pixels - first) / (last - first) * (high - low)


def test_the_drawn_curves_have_the_areas_and_costs_that_roc_reports(assay):
    random = np.random.default_rng(5)
    rows = [f"{int(y)},{random.normal(y):.1f}\n" for y in random.random(200) < 0.3]
    words = ["roc", assay.write("s.csv", "actual,m\n" + "".join(rows)), "--score", "m"]
    metrics = assay.json("score", *words[1:])["results"][0]["metrics"]
    words += ["--cost-fn", 1]
    result = assay.json(*words)
    for figure, metric in [("roc", "auc"), ("precision-recall", "average_precision")]:
        x, y = drawn_line(assay, words, figure, "m").T
        area = np.diff(x) @ (y[1:] + y[:-1]) / 2
        assert area == pytest.approx(metrics[metric]["value"], abs=0.002)
    x, y = drawn_line(assay, words, "cost", "m").T
    share = 1 / (1 + result["slope"])
    assert np.interp(share, x, y) == pytest.approx(result["optimal"]["cost"], abs=0.002)
    start, end = drawn_line(assay, words, "roc", "line of equal cost")
    assert (end - start)[1] / (end - start)[0] == pytest.approx(result["slope"], rel=0.01)


def test_a_long_table_says_what_it_leaves_out(assay):
    rows = [f"m{m},q{i},{(i * m) % 7}\n" for m in range(1225) for i in range(4)]
    assay.write("long.csv", "model,item,value\n" + "".join(rows))
    cut, whole = (
        assay.text("score", "long.csv", "--format", form) for form in ("html", "html:all=yes")
    )
    assert "the first 1,000 of 1,225 rows" in cut
    assert whole.count("<tr>") - cut.count("<tr>") == 225


@pytest.mark.parametrize("line", ["interval 3 10", "list", "power --sd 1 --difference 0.1"])
def test_commands_without_figures_have_a_page(assay, line):
    page = assay.text(*line.split(), "--format", "html")
    assert page.startswith("<!DOCTYPE html>")
    assert command_in(page) == f"assay {line} --seed 1 --format html"


@pytest.mark.parametrize(
    ("form", "marked"),
    [
        ("html", "<code>assay run</code>"),
        ("markdown", " `assay run` "),
        ("latex", r"\texttt{assay run}"),
    ],
)
def test_a_command_in_a_sentence_is_set_as_code(assay, form, marked):
    assay.text("generate", "gaussians:rows=40", "-o", "a.csv")
    assert marked in assay.text("curve", "a.csv", "-l", "knn", "--over", "k=1,3", "--format", form)


def test_a_wrong_table_name_lists_each_table_once(assay):
    assay.text("generate", "gaussians:rows=40", "-o", "a.csv")
    assay.text("run", "a.csv", "-l", "nb", "-l", "knn", "--plan", "loo", "--store", "s.db")
    refusal = assay("report", "s.db", "--format", "csv:table=zzzz").stderr
    names = refusal.split("choose from")[1].replace(",", " ").split()
    assert len(set(names)) == len(names) > 5
