"""--plot, the svg format, and the pictures as a converter and a browser see them."""

import csv
import io
import re
import struct
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import test_html_browser

browser = test_html_browser.browser

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = [
    '</svg><img src=x>&"',
    "模型" * 30,
    "Широкая модель " * 4,
    "نموذج",
    "W" * 70,
    "a\x01\uffff",
]
POINTS = "model,fpr,tpr\na,0.1,0.6\nb,0.3,0.9\n"

# The pairs of texts that overlap, and the texts that leave the picture.
TEXT_FAULTS = """() => {
  const sheet = document.documentElement.getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")].map((text) => {
    const turn = text.getAttribute("transform")?.match(/rotate\\(-45 (\\S+)/);
    return { name: text.textContent, box: text.getBoundingClientRect(), slant: turn && +turn[1] };
  });
  const meet = (a, b) => a.slant && b.slant
    ? Math.abs(a.slant - b.slant) * Math.SQRT1_2 < 12
    : !a.slant && !b.slant && a.box.left < b.box.right && b.box.left < a.box.right &&
      a.box.top + 1 < b.box.bottom - 1 && b.box.top + 1 < a.box.bottom - 1;
  const leaves = ({ box }) => box.left < sheet.left || box.right > sheet.right ||
    box.top < sheet.top || box.bottom > sheet.bottom;
  return [
    ...texts.filter(leaves).map((a) => a.name),
    ...texts.flatMap((a, i) =>
      texts.slice(0, i).filter((b) => meet(a, b)).map((b) => [a.name, b.name])),
  ];
}"""


def write_rows(assay, name, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return assay.write(name, text.getvalue())


def write_scores(assay, count):
    names = [*AWKWARD, *(f"model {i}" for i in range(count))][:count]
    random = np.random.default_rng(1)
    rows = [[f"d{i}", *random.normal(0.8 - np.arange(count) / 500, 0.03)] for i in range(12)]
    return write_rows(assay, "scores.csv", [["dataset", *names], *rows])


def awkward_figures(assay, count):
    scores = write_scores(assay, count)
    pairs = np.random.default_rng(2).integers(len(AWKWARD), size=(300, 2))
    rows = [["actual", "predicted"], *([AWKWARD[a], AWKWARD[b]] for a, b in pairs)]
    corners = [[name, i / 20, (i / 7) ** 0.5] for i, name in enumerate(AWKWARD, 1)]
    assay.text("compare", scores, "--plot", "figures")
    assay.text("ceiling", scores, "--plot", "figures")
    assay.text("score", write_rows(assay, "classes.csv", rows), "--plot", "figures")
    points = write_rows(assay, "points.csv", [["model", "fpr", "tpr"], *corners])
    assay.text("roc", points, "--plot", "figures")
    return sorted((assay.folder / "figures").iterdir())


def test_a_file_gets_the_main_figure_and_a_folder_all(assay):
    words = "roc", assay.write("p.csv", POINTS)
    assert assay.text(*words, "--plot", "main.svg") == assay.text(*words)
    assay.text(*words, "--plot", "all.v2/")
    names = [figure["name"] for figure in assay.json(*words, "--figures")["figures"]]
    files = {path.stem: path.read_text() for path in (assay.folder / "all.v2").iterdir()}
    assert files == {name: assay.text(*words, "--format", f"svg:figure={name}") for name in names}
    assert (assay.folder / "main.svg").read_text() == files[names[0]]
    assert "figures" not in assay.json(*words)


def test_the_title_can_be_left_to_the_paper(assay):
    words = "roc", assay.write("p.csv", POINTS), "--format"
    assert 'class="title"' in assay.text(*words, "svg")
    assert 'class="title"' not in assay.text(*words, "svg:title=no")


@pytest.mark.parametrize(
    ("words", "status", "cure"),
    [
        (["interval", 3, 10, "--plot", "a.svg"], 2, "interval draws no figures"),
        (["interval", 3, 10, "-o", "a.svg"], 2, "interval draws no figures"),
        (["roc", "p.csv", "--plot", "a.eps"], 2, "FILE.pdf"),
        (["roc", "p.csv", "--plot", "-"], 2, "--format svg"),
        (["roc", "p.csv", "--plot", "a.svg", "-o", "a.svg"], 2, "would overwrite"),
        (["roc", "p.csv", "--plot", "absent/a.svg"], 1, "cannot write"),
        (["roc", "p.csv", "--plot", "p.csv/"], 1, "cannot put figures"),
        (["roc", "p.csv", "--format", "svg:figure=rok", "-o", "a.svg"], 2, "did you mean 'roc'"),
        (["roc", "absent.csv", "--plot", "figures"], 1, "absent.csv"),
    ],
)
def test_a_refusal_leaves_nothing_behind(assay, words, status, cure):
    assay.write("p.csv", POINTS)
    assert cure in assay.refusal(*words, status=status)
    assert [path.name for path in assay.folder.iterdir()] == ["p.csv"]


def test_points_lie_where_the_mapping_says(assay):
    scores = write_scores(assay, 4)
    root = ElementTree.fromstring(assay.text("compare", scores, "--format", "svg:figure=intervals"))
    first, last, start, end = map(float, root.get("data-x").split())
    places = [float(c.get("cx")) for c in root.findall(f".//*[@class='point']/{SVG}circle")]
    means = [model["mean"]["value"] for model in assay.json("compare", scores)["models"]]
    expected = np.interp(sorted(means), [first, last], [start, end])
    assert sorted(places) == pytest.approx(expected, abs=0.06)


def test_names_stay_text_and_are_whole_on_hover(assay):
    svg = assay.text("compare", write_scores(assay, 6), "--format", "svg:figure=intervals")
    texts = {
        text.text: text.findtext(f"{SVG}title")
        for text in ElementTree.fromstring(svg).iter(f"{SVG}text")
    }
    assert {AWKWARD[0], "a\\x01\ufffd"} <= texts.keys()
    assert {AWKWARD[1], AWKWARD[4]} <= set(texts.values()) - texts.keys()


def test_many_rows_make_small_files(assay):
    values = np.random.default_rng(3).normal(size=(2, 100_000)).round(5)
    rows = zip(values[0], values.sum(axis=0), strict=True)
    assay.text(
        "score", write_rows(assay, "a.csv", [["actual", "predicted"], *rows]), "--plot", "all"
    )
    rows = zip((values[0] > 0).astype(int), values.sum(axis=0), strict=True)
    assay.text("roc", write_rows(assay, "b.csv", [["actual", "score"], *rows]), "--plot", "all")
    sizes = {path.stem: path.stat().st_size for path in (assay.folder / "all").iterdir()}
    assert {"roc", "residuals"} <= sizes.keys()
    assert max(sizes.values()) < 150_000


def printed(assay, name):
    """A PDF's width in millimetres, and its words with their boxes, as Poppler reads them."""
    words = ["pdftotext", "-bbox", assay.folder / name, "-"]
    page = subprocess.run(words, capture_output=True, check=True, text=True).stdout
    size = [float(side) for side in re.search(r'width="(.*?)" height="(.*?)"', page).groups()]
    found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', page)
    boxes = {word: [float(edge) for edge in box] for *box, word in found}
    assert all(box[0] >= 0 and box[2] <= size[0] and box[3] <= size[1] for box in boxes.values())
    return round(size[0] / 72 * 25.4), boxes


def test_pdf_fills_a_column_and_keeps_its_text_legible(assay):
    words = "roc", assay.write("p.csv", POINTS)
    assay.text(*words, "--plot", "one.pdf")
    assay(*words, "-o", "again.PDF")
    assay(*words, "--format", "pdf:width=120", "-o", "wide.pdf")
    (width, boxes), (wider, same) = printed(assay, "one.pdf"), printed(assay, "wide.pdf")
    heights = [each["40%"][3] - each["40%"][1] for each in (boxes, same)]
    assert (width, wider) == (89, 120)
    assert 7 < heights[0] == pytest.approx(heights[1], rel=0.02)
    assert (assay.folder / "one.pdf").read_bytes() == (assay.folder / "again.PDF").read_bytes()


def test_long_names_take_two_columns(assay):
    assay("compare", write_scores(assay, 8), "--format", "pdf:figure=intervals", "-o", "a.pdf")
    assert printed(assay, "a.pdf")[0] == 183


def test_png_has_the_pixels_for_its_width(assay):
    words = "roc", assay.write("p.csv", POINTS)
    assay.text(*words, "--plot", "fine.png")
    assay(*words, "--format", "png:dpi=100,width=127", "-o", "coarse.png")
    files = [(assay.folder / name).read_bytes() for name in ("fine.png", "coarse.png")]
    assert [struct.unpack(">x3s12xI", file[:20]) for file in files] == [
        (b"PNG", 2102),
        (b"PNG", 500),
    ]


@pytest.mark.parametrize("count", [2, 134])
def test_no_text_overlaps_or_is_clipped(assay, browser, count):
    page = browser.new_page(offline=True)
    for path in awkward_figures(assay, count):
        page.goto(path.as_uri())
        assert page.evaluate(TEXT_FAULTS) == [], path.name
    page.close()
