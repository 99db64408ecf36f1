"""The HTML page in headless Chromium. $ASSAY_BROWSER names the browser; empty, it skips these."""

import itertools
import os
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

HOSTILE = ["</script><img src=x>", "\" onmouseover='alert(1)'", "<!--&amp;]]>", "chosen point"]
POINTS = "model,fpr,tpr\na,0,0.25\nb,0.25,0.75\nc,0.5,1\nd,0.125,0.5\ne,0.25,0.75\n"


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("ASSAY_BROWSER", shutil.which("chromium"))
    if not path or path.startswith("/snap/"):
        pytest.skip("ASSAY_BROWSER does not name a Chromium, other than a snap")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, assay):
    """Opens a command's page. The test fails on any console message, error or request."""
    faults, pages = [], []

    def open_page(*words, unfolds=True, **options):
        assay.text(*words, "-o", "page.html")
        address = (assay.folder / "page.html").as_uri()
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address)
        for summary in page.locator("summary").all() if unfolds else []:
            summary.click()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def write_scores(assay, names):
    """Return the words that give `roc` some seeded scores, with ties, for models of these names."""
    random = np.random.default_rng(3)
    actual = random.random(300) < 0.3
    lines = ["model,id,actual,score"]
    for number, name in enumerate(names):
        quoted = name.replace('"', '""')
        scores = random.normal(1.3 * actual, np.where(actual, 0.6 + 0.5 * number, 1))
        lines += [f'"{quoted}",{i},{int(actual[i])},{scores[i]:.1f}' for i in range(len(actual))]
    return "roc", assay.write("scores.csv", "\n".join(lines)), "--resamples", "20"


def column(table, index):
    return table.locator(f"tbody td:nth-child({index + 1})").all_text_contents()


def test_tables_sort_by_unrounded_values_and_by_keyboard(assay, visit):
    assay.write(
        "p.csv", "model,fpr,tpr\nm10,0.100002,0.8\nm9,0.100001,0.7\nm2,0.09,0.9\nm1,0.2,0.95"
    )
    table = visit("roc", "p.csv").locator("[data-table=models]")
    first = column(table, 0)
    button = table.get_by_role("button", name="FP rate")
    button.click()
    assert column(table, 0) == ["m2", "m9", "m10", "m1"]
    assert column(table, 1)[1] == column(table, 1)[2]
    button.press("Enter")
    assert column(table, 0) == ["m1", "m10", "m9", "m2"]
    assert table.locator("[aria-sort=descending]").text_content() == "FP rate"
    button.press("Space")
    assert column(table, 0) == first
    table.get_by_role("button", name="model").click()
    assert column(table, 0) == ["m1", "m2", "m9", "m10"]


def test_a_column_after_one_with_intervals_sorts_by_its_own_values(assay, visit):
    rows = [f"q{i},{i % 2},{int(i % 5 > 0)},{int(i % 7 == 0)}\n" for i in range(70)]
    page = visit("compare", assay.write("s.csv", "item,a,b,c\n" + "".join(rows)))
    table = page.locator("[data-table=differences]")
    headers = table.locator("th")
    assert headers.and_(page.locator("[colspan]")).count() == 1
    table.get_by_role("button", name="adjusted p").click()
    values = table.locator("td:nth-last-child(2)").evaluate_all(
        "(cells) => cells.map((cell) => Number(cell.dataset.value))"
    )
    assert values == sorted(pair["p_adjusted"] for pair in assay.json("compare", "s.csv")["pairs"])


def test_infinity_is_greatest_and_empty_cells_stay_last(assay, visit):
    table = visit(*write_scores(assay, "ab"), "--cost-fn", "1").locator("[data-table=corners]")
    for descends in (False, True):
        table.get_by_role("button", name="threshold").click()
        cells = column(table, 1)
        numbers = sorted((cell for cell in cells if cell), key=float, reverse=descends)
        assert cells == numbers + [""] * (len(cells) - len(numbers))
    table.get_by_role("button", name="to slope").click()
    slopes = [float(cell) for cell in column(table, 6)]
    assert slopes == sorted(slopes)
    assert slopes[-1] == np.inf


# The settings, the verdict, and the chosen point and its line's ends as laid out, in rates.
READ_CHOICE = """() => {
  const find = (selector) => document.querySelector(`[data-figure=roc] ${selector}`);
  const svg = find("svg");
  const rates = (point) => ["x", "y"].map((axis) => {
    const [from, to, first, last] = svg.dataset[axis].split(" ").map(Number);
    return from + ((point[axis] - first) / (last - first)) * (to - from);
  });
  const box = find("[data-name='chosen point'] .point").getBoundingClientRect();
  const centre = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2)
    .matrixTransform(svg.getScreenCTM().inverse());
  const line = find("[data-name='line of equal cost'] path");
  return [
    ["share", "fp", "fn"].map((name) => find(`[name=${name}]`).value),
    Array.from(find("output").childNodes, (node) => node.textContent),
    [centre, line.getPointAtLength(0), line.getPointAtLength(1e6)].map(rates),
  ];
}"""
SET_BOXES = """(boxes, values) => boxes.forEach((box, i) => {
  box.value = values[i];
  box.dispatchEvent(new Event("input"));
})"""


def check_choice(assay, page, words):
    (share, fp, fn), (verdict, detail), places = page.evaluate(READ_CHOICE)
    flags = ["--prevalence", share, "--cost-fp", fp, "--cost-fn", fn]
    result = assay.json(*words, *flags)
    best = result["optimal"]
    name, _, threshold = verdict.partition(" at threshold ")
    assert name.replace('"', "") == f"Best: {best['model']}", flags
    assert (float(threshold) if threshold else None) == best["threshold"], flags
    cost = detail.split("costs ")[1].split()[0]
    assert float(cost) == pytest.approx(best["cost"], rel=1e-3), flags
    point, *ends = np.array(places)
    assert point == pytest.approx([best["fpr"], best["tpr"]], abs=0.005), flags
    normal = np.array([(1 - float(share)) * float(fp), -float(share) * float(fn)])
    assert (ends - point) @ normal / np.hypot(*normal) == pytest.approx([0, 0], abs=0.005), flags


@pytest.mark.parametrize("has_ties", [False, True])
def test_sliders_agree_with_the_command(assay, visit, has_ties):
    words = ("roc", assay.write("p.csv", POINTS)) if has_ties else write_scores(assay, "abc")
    page = visit(*words, "--cost-fn", "1")
    start = page.text_content("output")
    costs = [(1, 1), (2, 1), (1, 4), (0.1, 0.3), (50, 1), (0, 1), (1, 0)]
    for share, (fp, fn) in itertools.product([0.01, 0.2, 0.5, 0.9], costs):
        page.eval_on_selector_all("[type=number]", SET_BOXES, [share, fp, fn])
        check_choice(assay, page, words)
    page.fill("[name=fn]", "1")
    for slider in page.get_by_role("slider").all():
        for key in ("Home", "PageUp", "End", "ArrowLeft"):
            slider.press(key)
            check_choice(assay, page, words)
    page.fill("[name=share]", "2")
    assert "between 0 and 1" in page.text_content("output")
    page.get_by_role("button", name="Reset").click()
    assert page.text_content("output") == start


@pytest.mark.parametrize("flag", ["--cost-fp", "--cost-fn"])
def test_sliders_start_from_the_flags_even_at_a_cost_of_zero(assay, visit, flag):
    words = ("roc", assay.write("p.csv", POINTS))
    page = visit(*words, flag, "0", "--prevalence", "0.00001")
    assert page.input_value(f"[name={flag[-2:]}]") == "0"
    check_choice(assay, page, words)


def test_a_limit_leaves_no_sliders(assay, visit):
    page = visit(*write_scores(assay, "ab"), "--max-fpr", "0.1")
    assert page.locator("[data-name='your limit']").count() == 1
    assert page.get_by_role("slider").count() == 0


def test_points_tell_their_values_on_hover_and_focus(assay, visit):
    page = visit("roc", assay.write("p.csv", POINTS))
    page.hover("[data-figure=roc] [data-name=c] [data-tip]", force=True)
    assert all(part in page.text_content(".tip") for part in ("c", "50", "100"))
    page.mouse.move(0, 0)
    assert page.text_content(".tip") == ""
    page.locator("[data-figure=roc] .picture").press("Home")
    assert "always negative" in page.text_content(".tip")
    page.keyboard.press("ArrowRight")
    assert "25" in page.text_content(".tip")
    page.keyboard.press("Escape")
    assert page.text_content(".tip") == ""


def test_names_stay_text_in_the_page_and_in_a_saved_figure(assay, visit):
    page = visit(*write_scores(assay, HOSTILE), "--cost-fn", "1")
    assert page.locator("img, [onmouseover]").count() == 0
    assert page.locator("script").count() == 1
    assert sorted(column(page.locator("[data-table=models]"), 0)) == sorted(HOSTILE)
    assert any(name in page.text_content("output b") for name in HOSTILE)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as SVG").first.click()
    assert saving.value.suggested_filename == "roc.svg"
    svg = ElementTree.parse(saving.value.path()).getroot()
    assert svg.tag == "{http://www.w3.org/2000/svg}svg"
    assert all(part.tag.startswith("{http://www.w3.org/2000/svg}") for part in svg.iter())
    assert set(HOSTILE) <= {t.text.split(": AUC")[0] for t in svg.findall(".//{*}text")}


@pytest.mark.parametrize("command", ["roc", "score", "compare"])
@pytest.mark.parametrize("has_script", [True, False])
def test_the_page_is_whole_on_a_phone_with_or_without_script(assay, visit, command, has_script):
    words = (command, *write_scores(assay, ["long_" * 40, "模型" * 30, "c"])[1:2])
    page = visit(*words, viewport={"width": 375, "height": 700}, java_script_enabled=has_script)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    answer = [sentence.replace("`", "") for sentence in assay.json(*words)["answer"]]
    assert page.locator("#answer p").all_text_contents() == answer
    assert all(part.is_visible() for part in page.locator("table, svg, #command").all())
    assert (page.locator("button, input").count() > 0) == has_script


def test_dark_mode_is_dark_but_prints_light_and_unscrolled(assay, visit):
    page = visit("list", color_scheme="dark", viewport={"width": 700, "height": 300})
    paper = "getComputedStyle(document.body).backgroundColor"
    clipped = "(boxes) => boxes.some((box) => box.scrollHeight > box.clientHeight + 1)"
    assert page.evaluate(paper) != "rgb(255, 255, 255)"
    assert page.eval_on_selector_all(".rows", clipped)
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    assert not page.eval_on_selector_all(".rows", clipped)


def test_detail_is_folded_until_it_is_printed(visit, assay):
    page = visit("report", assay.examples / "risks.csv", "--score", "old,new", unfolds=False)
    assert page.locator("#answer + figure").get_attribute("data-figure") == "roc"
    folded = page.locator('figure[data-figure="precision-recall"]')
    assert not folded.is_visible()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert folded.is_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert not folded.is_visible()
