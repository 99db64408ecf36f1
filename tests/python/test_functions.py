"""The functions match the commands, and fail in Python's terms."""

import inspect
import io
import re
import subprocess
import sys

import assay
import numpy as np
import pytest

PYTHON_ONLY = {"classes", "n_jobs", "quantiles"}
CURE = "run python/write_commands.py"


def test_each_command_and_flag_is_there_and_no_other(command):
    commands = command("list", "commands")["commands"]
    functions = {name for name, value in vars(assay).items() if inspect.isfunction(value)}
    assert functions - {"metric", "scorer"} == {each["name"] for each in commands}, CURE
    for each in commands:
        function = getattr(assay, each["name"])
        parameters = inspect.signature(function).parameters.values()
        keywords = {p.name for p in parameters if p.kind is p.KEYWORD_ONLY} - PYTHON_ONLY
        flags = {f["name"].replace("-", "_") for f in each["flags"] if not f["command_line_only"]}
        flags |= {"lower_is_better", "higher_is_better"} if "metric" in flags else set()
        assert keywords == flags - {"learner"}, CURE  # which is the positional `learners`
        for parameter in parameters:
            assert parameter.annotation is not parameter.empty
            assert f"{parameter.name}: " in function.__doc__


def test_each_function_gives_the_commands_json(command):
    assay.generate("gaussians:rows=120").save("data.csv")
    ran = assay.run("data.csv", ["c45", "nb"], metric=["auc", "f1"], save_predictions="p.csv")
    for words, result in {
        "run data.csv -l c45 -l nb -m auc,f1 --save-predictions p.csv": ran,
        "split data.csv --plan cv:folds=3": assay.split("data.csv", plan="cv:folds=3"),
        "score p.csv --level 0.9": assay.score("p.csv", level=0.9),
        "score p.csv --figures": assay.score("p.csv", figures=True),
        "roc p.csv --cost-fn 5": assay.roc("p.csv", cost_fn=np.float32(5)),
        "compare p.csv -m auc": assay.compare("p.csv", metric="auc"),
        "ceiling p.csv": assay.ceiling(["p.csv"]),
        "report p.csv": assay.report("p.csv"),
        "power --sd 0.3 --items 500 --unpaired": assay.power(sd=0.3, items=500, unpaired=True),
        "interval 45 50": assay.interval(45, 50),
        "curve data.csv -l knn --over k=[1,5]": assay.curve("data.csv", "knn", over={"k": [1, 5]}),
        "decompose led -l nb --resamples 5": assay.decompose("led", "nb", resamples=5),
        "model data.csv -l 1r": assay.model("data.csv", learners="1r"),
        "generate led:rows=5 --seed 3": assay.generate("led:rows=5", seed=3),
        "list learners": assay.list("learners"),
    }.items():
        assert result.to_dict() == command(*words.split()), words
        assert result.render() == command(*words.split(), format="text"), words


def test_shards_merge():
    data = assay.generate("gaussians:rows=60")
    for part in (1, 2):
        assay.run(data, "nb", store=f"{part}.db", shard=(part, 2))
    assay.merge("1.db", "2.db", output="all.db")
    assert assay.run(data, "nb", store="all.db").results == assay.run(data, "nb").results


def test_a_quiz_asks_through_input(monkeypatch, capsys):
    x = np.arange(60) % 2
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n" + "yes\n" * 3))
    data = {"x": np.where(x, "on", "off"), "y": np.where(x, "yes", "no")}
    result = assay.quiz(data, "1r", cases=3)
    assert "of 3" in str(result)
    assert "yes" in capsys.readouterr().out


DATA = {"x": [1, 2, 3, 4] * 5, "y": ["a", "b"] * 10}


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: assay.run("absent.csv", "nb"), FileNotFoundError, "absent.csv"),
        (lambda: assay.run(DATA, "c54"), assay.UsageError, "c45"),
        (lambda: assay.run(DATA), assay.UsageError, 'learners="c45"'),
        (lambda: assay.run(DATA, "nb", level=2), assay.UsageError, "`level`"),
        (lambda: assay.run(DATA, "nb", seed=[1, 2]), assay.UsageError, "one value"),
        (lambda: assay.run(DATA, "nb", target="--z"), assay.Error, "'--z'"),
        (lambda: assay.run(DATA, {"mine": "nb"}), assay.UsageError, "renamed"),
        (lambda: assay.run(3, "nb"), assay.InputError, "no table"),
        (lambda: assay.run({"x": [1, 2], "y": [1]}, "nb"), assay.InputError, "1 values"),
        (lambda: assay.run([[1, 2], [1]], "nb"), assay.InputError, "differ in length"),
        (lambda: assay.run({"x": [np.inf], "y": [1]}, "nb"), assay.InputError, "infinite"),
        (lambda: assay.run({"x": [1j], "y": np.array([1j])}, "nb"), assay.InputError, "'y'"),
        (lambda: assay.run(DATA, "nb", target="y\0"), assay.UsageError, "NUL"),
        (lambda: assay.score(score=[0.1, 0.9]), assay.UsageError, "`actual`"),
        (lambda: assay.score(actual=[], score=[]), assay.InputError, "no rows"),
        (lambda: assay.score([0, 1, 1], [0.2, 0.7, 0.9]), assay.UsageError, "actual=y"),
        (lambda: assay.compare([np.ones(3), np.ones(3)]), assay.UsageError, "need names"),
        (lambda: assay.run(np.eye(2), np.arange(2)), assay.UsageError, "(X, y)"),
        (lambda: assay.score(), assay.UsageError, "`data`"),
        (lambda: assay.interval(1, 2).save("x.doc"), assay.UsageError, ".html"),
        (lambda: assay.interval(1, 2).save("no/x.json"), assay.FileError, "x.json"),
        (lambda: assay.interval(1, 2).save("no/x.md"), assay.FileError, "x.md"),
    ],
)
def test_errors(call, kind, words):
    with pytest.raises(kind, match=re.escape(words)):
        call()


def test_a_failed_program_raises_and_keeps_the_rest():
    with pytest.raises(assay.LearnerError, match="bad") as caught:
        assay.run(DATA, "nb", external={"bad": "false {train} {test} {out}"})
    assert "nb" in [row.model for row in caught.value.result.results]


def test_mypy_sees_the_keywords(project, monkeypatch):
    pytest.importorskip("mypy")
    monkeypatch.setenv("MYPYPATH", str(project / "python"))
    code = (
        "import assay, numpy as np\n"
        "assay.run((np.ones((2, 2)), [0, 1]), ['nb'], seed=2).notes\n"
        "assay.run('x.csv', ['nb'], sead=2)\n"
        "assay.score(actual=[1], score={'a': np.ones(1)}, level='high')\n"
    )
    words = [sys.executable, "-m", "mypy", "--follow-imports=silent", "-c", code]
    output = subprocess.run(words, capture_output=True, text=True, check=False).stdout
    assert re.findall(r":(\d+): error", output) == ["3", "4"], output
