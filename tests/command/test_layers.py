"""The rules of docs/architecture.md on what may include, call and say what."""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
SOURCE = PROJECT / "src"
OBJECTS = Path(os.environ.get("ASSAY", PROJECT / "build/assay")).parent / "CMakeFiles/assay.dir/src"
PATHS = [*SOURCE.rglob("*.[ch]"), *SOURCE.rglob("*.def")]
FILES = {str(path.relative_to(SOURCE)): path.read_text() for path in PATHS}

# The files of a command that may tell a Report anything.
TELLS = re.compile(r"(^|/)(command\.[ch]|catalog\.c|(\w+_)?report\.[ch]|report/.*|figures.*)$")

# A comment, a character, or a run of string literals, which alone is captured.
TOKEN = re.compile(r"""/\*.*?\*/|'(?:\\.|[^'\\])'|((?:"(?:\\.|[^"\\])*"\s*)+)""", re.S)
OPTION = re.compile(r"(?<![\w/.-])(?:--(?:[a-z]|%)[\w%.-]*|-[lmo]\b)|`assay [^`]*`")
MARKED = re.compile(r"⟦[^⟦⟧]*⟧")

# Their dashes are SQL's, Markdown's or another program's, or they write a line for a shell.
NOT_MESSAGES = re.compile(
    r"store/schema|api/command_line|trial_cache/definition|io/process|external/command_words"
    r"|report/(html/page|formats/(markdown|latex))|base/(ask|option_marks)"
)
OTHER_PROGRAMS_OPTIONS = {"--lines", "--log_samples", "--no-log-samples", "--save-details"}


def assert_none(faults):
    faults = sorted(faults)
    if faults:
        pytest.fail("\n".join([f"{len(faults)} to mend:", *faults]), pytrace=False)


def documented_depths():
    rows = re.findall(r"^\| (`src/.*?) \|", (PROJECT / "docs/architecture.md").read_text(), re.M)
    return {name: depth for depth, row in enumerate(rows) for name in re.findall(r"src/(\w+)", row)}


def folder_of(name):
    return name.partition("/")[0]


def includes(text):
    return re.findall(r'^#include "((?!assay/)\w+/.*)"', text, re.M)


@functools.cache
def way_to_report(name):
    """The headers through which a file reaches report/, or None."""
    if folder_of(name) == "report":
        return name
    ways = filter(None, map(way_to_report, includes(FILES[name])))
    return next((f"{name} -> {way}" for way in ways), None)


def literals(name):
    """Each run of string literals in a file, joined, after its place and the code before it."""
    text = FILES[name]
    for match in TOKEN.finditer(text):
        if match[1]:
            line = text.count("\n", 0, match.start()) + 1
            words = "".join(re.findall(r'"((?:\\.|[^"\\])*)"', match[1]))
            yield f"{name}:{line}", text[max(0, match.start() - 40) : match.start()], words


def references():
    """For each source file, those whose functions or tables it names, with the names."""
    objects = {OBJECTS / f"{name}.o": name for name in FILES if name.endswith(".c")}
    listing = subprocess.check_output(["nm", "-APg", *objects], text=True)
    owners, uses = {}, []
    for path, symbol, kind in re.findall(r"^(.*): (\S+) (\w)", listing, re.M):
        if kind == "U":
            uses.append((objects[Path(path)], symbol))
        else:
            owners[symbol] = objects[Path(path)]
    graph = {name: {} for name in objects.values()}
    for name, symbol in uses:
        if symbol in owners:
            graph[name].setdefault(owners[symbol], []).append(symbol)
    return graph


def shortest_circle(graph, start):
    paths, seen = [[start]], set()
    for path in paths:
        for callee in sorted(graph[path[-1]].keys() - seen):
            if callee == start:
                return path
            seen.add(callee)
            paths.append([*path, callee])
    return None


def test_includes_point_one_way():
    depths = documented_depths()
    assert set(depths) == {folder.name for folder in SOURCE.iterdir()}
    assert_none(
        f"{name} includes {header}"
        for name, text in FILES.items()
        for header in includes(text)
        if folder_of(header) != folder_of(name)
        and depths[folder_of(header)] >= depths[folder_of(name)]
    )


def test_the_command_uses_only_the_public_headers():
    assert_none(path.name for path in PROJECT.glob("cli/*.[ch]") if includes(path.read_text()))


def test_the_engine_and_the_statistics_know_no_report():
    names = [name for name in FILES if folder_of(name) in ("experiment", "infer", "metric")]
    assert_none(filter(None, map(way_to_report, names)))


def test_commands_compute_before_they_tell():
    names = [name for name in FILES if folder_of(name) == "commands"]
    assert_none(filter(None, (way_to_report(name) for name in names if not TELLS.search(name))))


def test_inference_names_no_flag_and_adds_no_note():
    names = [name for name in FILES if folder_of(name) == "infer"]
    flags = [
        f"{place} names {option}"
        for name in names
        for place, _, words in literals(name)
        for option in OPTION.findall(words)
    ]
    notes = [
        f"{name} calls {function}"
        for name in names
        for function in set(re.findall(r"\b(add_note|add_warning|add_reading)\(", FILES[name]))
    ]
    assert_none(flags + notes)


def test_every_option_in_a_message_is_marked():
    assert_none(
        f"{place} has a bare {fault}"
        for name in FILES
        if not NOT_MESSAGES.search(name)
        for place, before, words in literals(name)
        if not words.startswith("assay ") and not before.endswith(".usage = ")  # help's examples
        for rest in [MARKED.sub("", words)]
        for fault in {*OPTION.findall(rest), *re.findall("[⟦⟧]", rest)} - OTHER_PROGRAMS_OPTIONS
    )


@pytest.mark.skipif(not OBJECTS.is_dir(), reason="the command is not in a build folder")
def test_no_files_call_each_other_in_a_circle():
    graph = references()
    circles = {frozenset(way): way for name in graph if (way := shortest_circle(graph, name))}
    assert_none(
        " -> ".join(
            f"{caller} ({', '.join(graph[caller][callee][:3])})"
            for caller, callee in zip(way, [*way[1:], way[0]], strict=True)
        )
        for way in circles.values()
    )
