"""No name steers a terminal or becomes a spreadsheet's formula, and saved names read back."""

import csv
import io
import re
import shlex

import jobs
import pytest

CONTROLS = "\x1b[2J\x07\x08\r\x7f\x9b\u202e\u2066\u2028"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
RUN = "run two.csv -l 1r -l nb --plan cv:folds=2"


def steering(name):
    return name + CONTROLS


def formula(name):
    return "=+-@"[ord(name[0]) % 4] + name + "()"


def shown(done):
    text = done.stdout + done.stderr
    assert not CONTROL.search(text), done.args
    return text


def formulas_in(text):
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    return [
        cell
        for cell in cells
        if re.match(r"[=+\-@\t\r]", cell) and not re.fullmatch(r"-[\d.e+-]+", cell)
    ]


def jobs_with_names(assay):
    """Their words, without the format."""
    listing = assay.json("list")
    for line in (*jobs.training_jobs(listing), *jobs.analysis_jobs(listing)):
        if (
            re.search(r"\.csv", line)
            and "--store" not in line
            and not re.search(r" -o |resampled|^run \w+.csv -l \S+ --plan cv|^split", line)
        ):
            yield shlex.split(line.replace("--format html", ""))


@pytest.mark.parametrize(
    "format", ["text:all=yes", "json", "markdown:all=yes", "latex:all=yes", "html:all=yes"]
)
def test_results_and_notes_spell_controls_out(assay, format):
    jobs.write_inputs(assay, name=steering)
    texts = []
    for words in jobs_with_names(assay):
        if (
            format.startswith("text")
            or words[0] in ("compare", "roc", "decompose")
            or "leaky.csv" in words
        ):
            done = assay(*words, "--format", format)
            assert done.returncode == 0, done.stderr
            texts.append(shown(done))
    assert any("2J" in text for text in texts)


@pytest.mark.parametrize(
    "line",
    [
        "{}",
        "-{}",
        "help {}",
        "run {} -l nb",
        "run two.csv -{}",
        "run two.csv --{}",
        "run two.csv -l {}",
        "run two.csv -l knn:k={}",
        "run two.csv -l nb --target {}",
        "run two.csv -l nb --positive {}",
        "run two.csv -o absent/{}",
        "run two.csv --plot f.{}",
        "run two.csv --format {}",
        "score two.csv",
    ],
)
def test_errors_have_no_controls(assay, line):
    jobs.write_inputs(assay, name=steering)
    stray_byte = "\udc9b"
    done = assay(*(word.format(steering("x") + stray_byte) for word in line.split()))
    assert done.returncode in (1, 2)
    assert "2J" in shown(done)


def test_a_files_name_has_no_controls(assay):
    jobs.write_inputs(assay)
    for command, source in (("run -l 1r", "two.csv"), ("report", "binary.csv")):
        name = assay.write(steering(source) + ".csv", (assay.folder / source).read_bytes())
        for format in ("text", "csv", "svg"):
            done = assay(*command.split(), name, "--format", format)
            assert done.returncode == 0
            shown(done)


def test_an_external_learners_complaint_has_no_controls(assay):
    jobs.write_inputs(assay)
    assay.write("complaint", steering("no").encode() + b"\x9b")
    external = ("--external", "x=cat complaint >&2; exit 3 # {train} {test} {out}")
    for others in ((), ("-l", "1r")):
        assert "2J" in shown(assay("run", "two.csv", "--plan", "holdout", *external, *others))


@pytest.mark.parametrize("learner", ["c45", "logistic"])
def test_a_quizs_questions_have_no_controls(assay, learner):
    jobs.write_inputs(assay, name=steering)
    done = assay("quiz", "two.csv", "-l", learner, stdin=steering("x") + "\n1\n2\n" * 9)
    assert "2J" in done.stderr
    shown(done)


def test_no_table_holds_a_formula(assay):
    jobs.write_inputs(assay, name=formula)
    guarded = 0
    for line in (
        "score classes.csv",
        "report binary.csv",
        "compare tasks.csv",
        "ceiling items.csv",
        "model many.csv -l c45",
        "model two.csv -l logistic",
        "run leaky.csv -l nb",
    ):
        listed = assay.refusal(*line.split(), "--format", "csv:table=?", status=2).partition(
            "choose from "
        )[2]
        assert listed
        for table in set(re.split(", | and ", listed.strip())):
            if not table.endswith(" more"):
                text = assay.text(*line.split(), "--format", f"csv:table={table}")
                assert not formulas_in(text), (line, table)
                guarded += "'=" in text
    assert guarded > 5


@pytest.mark.parametrize("name", [formula, lambda text: "'" + formula(text), steering])
def test_saved_files_hold_no_formula_and_read_back(assay, name):
    jobs.write_inputs(assay, name=lambda text: re.sub("^'", "''", name(text)))
    data = assay.write(name("d") + ".csv", (assay.folder / "roles.csv").read_bytes())
    study = ["--group", "group", "--plan", "cv:folds=2", "--", data]
    saving = ["--save-predictions", "out/p.csv", "--save-scores", "out/s.csv"]
    [run] = assay.json("run", "-l", "nb", *saving, *study[:-2], f"./{data}")["results"]
    assay.text("split", "--save-splits", "out/splits.csv", *study)
    assay.text("quiz", "-l", "1r", "--save-sheet", "out/sheet.csv", *study)
    assay.text("quiz", "-l", "1r", "--answers", "out/answers.csv", *study, stdin="1\n" * 20)
    for path in (assay.folder / "out").iterdir():
        assert not formulas_in(path.read_bytes().decode()), path.name
    [scored] = assay.json("score", "out/p.csv", "--positive", name("a"))["results"]
    assert scored["dataset"] == run["dataset"] == name("d")
    assert scored["metrics"]["accuracy"]["value"] == pytest.approx(
        run["metrics"]["accuracy"]["value"]
    )
    assay.text("score", "out/s.csv")


def test_generated_data_holds_no_formula(assay):
    for generator in assay.json("list", "generators")["generators"]:
        assert not formulas_in(assay.text("generate", f"{generator['name']}:rows=30"))
