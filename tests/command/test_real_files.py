"""Over real files: every command that assay suggests runs, and no flag for reading is ignored."""

import re
import shlex

import pytest

MAX_BYTES = 400_000
TABLES = {".csv", ".tsv", ".arff", ".json", ".jsonl", ".data"}

# Each is wrong for any file, or changes what is read, so it must be refused or alter the output.
FLAGS = [
    *(
        [f"--{name}", "nowhere"]
        for name in [
            "actual",
            "predicted",
            "score",
            "positive",
            "id",
            "fold",
            "weight",
            "cost-matrix",
            "dataset",
            "by",
            "model",
            "item",
            "value",
            "repeat",
            "cluster",
            "all-items",
            "ignore",
            "input-format",
            "decimal",
            "encoding",
        ]
    ),
    ["--where", "nowhere=1"],
    ["--delimiter", "~"],
    ["--header", "no"],
    ["--skip", "1000000"],
    ["--threshold", "0.123"],
    ["--min", "1e9"],
    ["--max=-1e9"],
]


@pytest.fixture
def files(data):
    """One small file of each folder, ending and first line."""
    kinds = {}
    for path in sorted(data.rglob("*")):
        if path.suffix in TABLES and path.is_file() and path.stat().st_size < MAX_BYTES:
            with path.open("rb") as file:
                kinds.setdefault((path.parent, path.suffix, file.readline(40)), path)
    return list(kinds.values())


@pytest.mark.parametrize("command", ["score", "compare"])
def test_every_suggested_command_runs(assay, files, command):
    lines = {
        line
        for path in files
        for line in re.findall(r"run `(assay [^`]*)`", assay(command, path).stderr)
    }
    assert lines
    outcomes = {line: assay(*shlex.split(line)[1:]) for line in sorted(lines)}
    assert not {line: done.stderr for line, done in outcomes.items() if done.returncode != 0}


def test_no_flag_is_ignored(assay, files):
    ignored = []
    seen = set()
    for path in files:
        plain = assay("score", path, "--format", "json")
        if plain.returncode == 0 and (path.parent, path.suffix) not in seen:
            seen.add((path.parent, path.suffix))
            ignored += [
                f"{path} {' '.join(flag)}"
                for flag in FLAGS
                if assay("score", path, "--format", "json", *flag).stdout == plain.stdout
            ]
    assert seen
    assert not ignored
