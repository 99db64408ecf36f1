"""Writes assay/_commands.py from the command's own help. Run it after changing a flag.

python python/write_commands.py build/assay && ruff format python
"""

import ctypes
import json
import sys
import textwrap
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent / "assay"
SPELLING_PYTHON = 1  # assay_spelling

OPENING = '''"""A function for each command. python/write_commands.py writes this file."""

from collections.abc import Mapping
from typing import Any, Literal, cast

from ._execute import execute
from ._help import leading
from ._result import Result, Sample
from ._types import Column, Data, Learners, Metrics, Names, Outputs, Path, Splits, Values


def _call(command: str, arguments: dict[str, Any], *inputs: str) -> Result:
    keywords = dict(arguments)
    given = [keywords.pop(name) for name in inputs]
    if inputs[0] == "data":
        more = keywords.pop("more", ())
        return execute(command, (*given, *more) if more else given[0], keywords)
    return execute(command, given, keywords)
'''

# Each is (name, declaration, help).
DATASET = (
    "data",
    "data: Data",
    "a path, a data frame, a dict of columns, (X, y) or generated data",
)
DATASETS = (*DATASET[:2], DATASET[2] + "; several, as a list or a dict by name")
RESULTS = [
    (
        "data",
        "data: Data | None = None",
        "a path, a data frame, a dict of columns or the Result of a run; several, as a list or a "
        "dict by name. "
        "Leave it out to give values as `actual`, and `predicted` or `score`",
    ),
    ("*more", "*more: Data", "further files or tables"),
]
LEARNERS = (
    "learners",
    "learners: Learners | None = None",
    'specs such as "c45" and scikit-learn estimators: one, a list, or a dict by name',
)
BUILT_IN = ("learners", "learners: Names | None = None", 'one or more specs, such as "c45"')
POSITIONALS = {
    "run": [DATASETS, LEARNERS],
    "split": [DATASET],
    "curve": [DATASET, LEARNERS],
    "decompose": [(*RESULTS[0][:2], "a data set, a generator's spec, or predictions"), LEARNERS],
    "model": [DATASET, BUILT_IN],
    "quiz": [DATASET, BUILT_IN],
    "merge": [("data", "data: Path | Values", "one or more stores"), RESULTS[1]],
    "interval": [
        ("successes", "successes: int", "how many trials succeeded"),
        ("trials", "trials: int", "how many there were"),
    ],
    "generate": [("name", "name: str", 'a generator, with any parameters: "waveform:rows=500"')],
    "list": [
        ("topic", "topic: str | None = None", 'such as "learners" or "metrics"'),
        ("name", "name: str | None = None", "one of the topic's entries"),
    ],
}
BY_KIND = {
    "text": "str",
    "number": "float",
    "integer": "int",
    "switch": "bool",
    "list": "Names",
    "repeated": "Names",
}
BY_PLACEHOLDER = {"FILE": "Path", "STORE": "Path", "N": "int", "N|FILE": "int | Path"}
BY_NAME = {
    "by": "Outputs",
    "cost_matrix": "Data",
    "external": "Names | Mapping[str, str]",
    "header": "bool",
    "metric": "Metrics",
    "over": "str | Mapping[str, Values]",
    "pair": "Names",
    "positive": "str | float",
    "predicted": "Outputs",
    "qrels": "Data",
    "score": "Outputs",
    "shard": "str | tuple[int, int]",
    "test_data": "Data",
}
HELP = {
    "figures": "False saves the time of making figures; True also lists them in `to_dict`",
    "require_better": "set `gate.passed` by whether this model is shown to beat the "
    "others, or `baseline`",
    "require_no_worse": "set `gate.passed` by whether a loss beyond `tolerance` is ruled "
    "out for this model",
    "test_data": "test on this file, table or (X, y), after training on all of `data`",
    "ignore": "columns to leave out",
}

# Help opens with these examples, and then these arguments.
OPENINGS = {
    "run": (
        [
            'result = assay.run((X, y), [LogisticRegression(), "forest"], metric="auc")',
            "result.predictions  # out of fold",
            "assay.roc(result, cost_fn=5)",
        ],
        "data learners metric plan target group time",
    ),
    "split": (
        ['assay.split((X, y), plan="cv:folds=5", save_splits="folds.csv")'],
        "data plan group",
    ),
    "score": (
        [
            'result = assay.score(actual=y, score=p, metric=["auc", "brier"])',
            "result.results[0].metrics.auc.low",
        ],
        "actual predicted score metric positive by cluster",
    ),
    "roc": (
        ["assay.roc(actual=y, score=p, cost_fn=5).optimal.threshold"],
        "actual score positive cost_fp cost_fn min_recall max_fpr",
    ),
    "compare": (
        ['assay.compare(actual=y, score={"old": q, "new": p}, metric="auc").pairs[0].p'],
        "data actual predicted score metric baseline cluster",
    ),
    "ceiling": (['assay.ceiling(actual=y, score={"old": q, "new": p})'], "data metric margin"),
    "power": (["assay.power(sd=0.3, difference=0.03)"], "data difference sd items"),
    "interval": (["assay.interval(75, 100)"], "successes trials level"),
    "curve": (
        ['assay.curve((X, y), LogisticRegression(), over={"C": [0.01, 1, 100]})'],
        "data learners over metric plan",
    ),
    "decompose": (['assay.decompose((X, y), "c45", resamples=20)'], "data learners over resamples"),
    "model": (['assay.model((X, y), "c45")'], "data learners target"),
    "quiz": (['assay.quiz((X, y), "c45")'], "data learners target"),
    "generate": (['assay.generate("waveform:rows=500").to_pandas()'], "name seed"),
    "report": (['assay.report(actual=y, score={"old": q, "new": p}).save("report.html")'], "data"),
    "merge": (['assay.merge("first.db", "second.db", output="all.db")'], "data output"),
    "list": (['assay.list("metrics")'], "topic name"),
}
DIRECTIONS = {
    "lower_is_better": ("bool", "the first function in `metric` is a loss (default: by trying it)"),
    "higher_is_better": ("bool", "it is a gain"),
}


def type_of(name: str, flag: dict[str, Any]) -> str:
    if name in BY_NAME:
        return BY_NAME[name]
    if flag["kind"] == "choice":
        return f"Literal[{', '.join(map(json.dumps, flag['choices']))}]"
    if flag.get("placeholder") == "X|COLUMN":
        return "float | Column"
    if flag.get("placeholder") == "COLUMN":
        return "Column"
    return BY_PLACEHOLDER.get(flag.get("placeholder", ""), BY_KIND[flag["kind"]])


def keywords_of(command: dict[str, Any]) -> list[tuple[str, str, str]]:
    takes_estimators = LEARNERS in POSITIONALS.get(command["name"], [])
    found = {}
    for flag in command["flags"]:
        if flag["command_line_only"] or flag["name"] == "learner":
            continue
        name = flag["name"].replace("-", "_")
        kind = type_of(name, flag)
        text = HELP.get(name) or flag["help"]
        if kind.endswith(("Column", "Outputs")):
            text += "; or the values themselves"
        if name == "metric":
            text += "; names, or functions of (actual, predicted)"
        if name == "plan" and "learners" in (each[0] for each in POSITIONALS[command["name"]]):
            kind, text = "Splits", text + "; or a splitter, or a list of (training, test) rows"
        if flag.get("default") is not None and "default" not in text:
            text += f" (default: {flag['default']})"
        found[name] = (kind, text)
        if name == "score":
            found["classes"] = ("Values", "the class of each column of a 2-D `score`, if unsorted")
        if name == "event":
            found["quantiles"] = ("Values", "the level of each column of a 2-D `predicted`")
    if "metric" in found:
        found |= {name: each for name, each in DIRECTIONS.items() if name not in found}
    if takes_estimators:
        found["n_jobs"] = ("int", "how many estimators joblib fits at once; -1 for all cores")
    return [(name, f"{name}: {kind} | None = None", text) for name, (kind, text) in found.items()]


def wrap(text: str, first: int, later: int) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * first, subsequent_indent=" " * later)


def function_for(command: dict[str, Any]) -> str:
    name, summary = command["name"], command["summary"]
    positionals = POSITIONALS.get(name, RESULTS)
    keywords = keywords_of(command)
    star = [] if positionals[-1][0] == "*more" else ["*"]
    declarations = [*(each[1] for each in positionals), *star, *(each[1] for each in keywords)]
    examples, leading = OPENINGS[name][0], OPENINGS[name][1].split()
    lines = {key: wrap(f"{key}: {text}.", 8, 12) for key, _, text in positionals + keywords}
    sections = [
        "\n".join(f"    >>> {line}" for line in examples),
        "\n".join(["    Args:", *map(lines.pop, leading)]),
        wrap(command["description"], 4, 4),
        *(["\n".join(["    Other Args:", *lines.values()])] if lines else []),
    ]
    body = "\n\n".join(sections)
    inputs = ", ".join(f'"{key}"' for key, _, _ in positionals if key not in ("*more", "learners"))
    call = f'_call("{name}", locals(), {inputs})'
    kind, call = ("Sample", f"cast(Sample, {call})") if name == "generate" else ("Result", call)
    return f'''

@leading({", ".join(map(json.dumps, leading))})
def {name}({", ".join(declarations)},) -> {kind}:
    """{summary[0].upper()}{summary[1:]}.

{body}
    """
    return {call}
'''


def list_commands(program: Path) -> Any:
    """From the library beside the command. The package may not import until this script has run."""
    library = ctypes.CDLL(str(program.resolve().with_name("libassay.so")))
    request, report, pieces = ctypes.c_void_p(), ctypes.c_void_p(), []

    def take(_user: object, address: int, length: int) -> int:
        pieces.append(ctypes.string_at(address, length))
        return 0

    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)(
        take
    )
    if (
        library.assay_request_new(b"list", ctypes.byref(request), None)
        or library.assay_request_add_argument(request, b"commands", None)
        or library.assay_request_execute(request, ctypes.byref(report), None)
        or library.assay_report_write_spelt(report, b"json", SPELLING_PYTHON, callback, None, None)
    ):
        sys.exit("the library could not list its commands")
    return json.loads(b"".join(pieces))["commands"]


def main() -> None:
    functions = map(function_for, list_commands(Path(sys.argv[1])))
    (PACKAGE / "_commands.py").write_text(OPENING + "".join(functions), encoding="utf-8")


if __name__ == "__main__":
    main()
