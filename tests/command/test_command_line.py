"""Flags, help, `assay list`, and where the output goes."""

import json
import os
import re
import shlex
import subprocess

import pytest

COUNT = ("interval", 81, 263)


def commands(assay):
    return assay.json("list", "commands")["commands"]


def test_overview_names_every_command(assay):
    overview = assay.text()
    assert overview == assay.text("help") == assay.text("--help") == assay.text("-h")
    names = {command["name"] for command in commands(assay)}
    assert names >= {"run", "split", "compare", "ceiling", "interval", "list"}
    assert all(f"\n  {name} " in overview for name in names)


def test_version(assay):
    assert re.fullmatch(r"assay \d+\.\d+\.\d+\n", assay.text("--version"))


def test_help_is_found_anywhere_and_shows_every_flag(assay):
    for command in commands(assay):
        page = assay.text("help", command["name"])
        assert page == assay.text(command["name"], "--nonsense", "x", "-h")
        assert max(map(len, page.splitlines())) <= 100
        assert all(f"--{flag['name']}" in page and flag["help"] for flag in command["flags"])
        letters = [flag["letter"] for flag in command["flags"] if "letter" in flag]
        assert len(letters) == len(set(letters))


def test_every_help_example_parses(assay):
    """An example's files may be absent (status 1), but its usage is never wrong (status 2)."""
    for command in commands(assay):
        assert command["examples"]
        for example in command["examples"]:
            words = shlex.split(example["line"])
            words = words[words.index("assay") + 1 :]
            ends = [words.index(mark) for mark in (">", "|", "&&") if mark in words]
            done = assay(*words[: min(ends, default=len(words))])
            assert done.returncode in (0, 1), (example, done.stderr)


@pytest.mark.parametrize(
    "words",
    [
        (*COUNT, "--level=0.9"),
        ("interval", "--level", "0.9", "81", "263"),
        ("interval", "--level", "0.5", "81", "--level", "0.9", "--quiet", "--", "263"),
    ],
)
def test_spellings_of_a_flag(assay, words):
    assert assay.text(*words) == assay.text(*COUNT, "--level", "0.9") != assay.text(*COUNT)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("intreval",), "did you mean 'interval'?"),
        (("help", "ceilng"), "did you mean 'ceiling'?"),
        (("list", "lerners"), "did you mean 'learners'?"),
        ((*COUNT, "--levle", "0.9"), "did you mean '--level'?"),
        ((*COUNT, "--fromat=json"), "did you mean '--format'?"),
        ((*COUNT, "-level", "0.9"), "did you mean '--level'?"),
        ((*COUNT, "-z\n\033"), "no option '-z??'"),
        ((*COUNT, "--level"), "--level needs a value"),
        ((*COUNT, "-o", "--quiet"), "--output needs a value"),
        ((*COUNT, "--quiet=no"), "takes no value"),
        ((*COUNT, "--level", "-0.5"), "above 0 and below 1, not '-0.5'"),
        ((*COUNT, "--threads", "0"), "--threads must be"),
        ((*COUNT, "5"), "too many arguments"),
        (("interval",), "an argument is missing"),
        (("--seed", "3", "list"), "a command must come before"),
        (("run", "-", "-"), "only once"),
        (("ceiling", "absent.csv", "--format", "jsno"), "did you mean 'json'?"),
    ],
)
def test_bad_usage(assay, words, message):
    assert message in assay.refusal(*words, status=2)


def test_a_dash_is_standard_input_and_two_end_the_flags(assay):
    table = (assay.examples / "holte_accuracies.csv").read_bytes()
    assay.write("--help", table)
    piped = assay.json("ceiling", "-", stdin=table)
    named = json.loads(assay.text("ceiling", "--format", "json", "--", "--help"))
    assert piped["bound"] == named["bound"]


def test_the_extension_picks_the_format_unless_one_is_named(assay):
    assert assay.text(*COUNT, "-o", "a.JSON") == ""
    assert json.loads((assay.folder / "a.JSON").read_text()) == assay.json(*COUNT)
    assay.text(*COUNT, "-ob.json", "--format", "text")
    assay.text(*COUNT, "--output=c.unknown")
    for name in ("b.json", "c.unknown"):
        assert (assay.folder / name).read_text() == assay.text(*COUNT, "-o", "-")


@pytest.mark.parametrize("path", ["absent/out.json", ".", "absent/"])
def test_an_unwritable_output_is_refused_before_the_work(assay, path):
    assert "cannot write" in assay.refusal("ceiling", "absent.csv", "-o", path)


def test_a_failure_leaves_the_old_output(assay):
    assay.write("out.json", "old")
    assay.refusal("ceiling", "absent.csv", "-o", "out.json")
    assert [path.read_text() for path in assay.folder.iterdir()] == ["old"]


def test_the_output_never_replaces_an_input(assay):
    assay.write("scores.csv", "task,a,b\nx,1,2\ny,2,1\n")
    assert "overwrite" in assay.refusal("ceiling", "scores.csv", "-o", "./scores.csv", status=2)


@pytest.mark.parametrize("sink", ["closed pipe", "full disk"])
def test_a_failed_write_is_an_error(assay, sink):
    if sink == "closed pipe":
        reading, writing = os.pipe()
        os.close(reading)
    else:
        writing = os.open("/dev/full", os.O_WRONLY)
    done = subprocess.run(
        [assay.program, "list"], stdout=writing, stderr=subprocess.PIPE, check=False
    )
    os.close(writing)
    assert done.returncode == 1
    assert done.stderr.startswith(b"assay: cannot write to standard output")


def test_list_gives_parameters_with_defaults_and_ranges(assay):
    listing = assay.json("list")
    for topic in ("learners", "plans", "metrics", "tests", "intervals", "formats", "input_formats"):
        assert listing[topic]
        for entry in listing[topic]:
            assert entry["summary"]
            assert all(parameter["help"] for parameter in entry["parameters"])
    [learner] = assay.json("list", "learners", "1r")["learners"]
    [bucket] = learner["parameters"]
    assert (bucket["name"], bucket["default"], bucket["minimum"]) == ("min_bucket", "6", 1)
    text = assay.text("list")
    assert "min_bucket=6" in text
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize(
    ("command", "flag"), [("ceiling", "weight"), ("roc", "threshold"), ("score", "chance")]
)
def test_a_flag_that_does_not_apply_is_neither_listed_nor_taken(assay, command, flag):
    assert f"--{flag} " not in assay.text(command, "--help").partition("Examples")[2]
    for words in ([f"--{flag}", "1"], [f"--{flag}=1"]):
        assert f"leave out --{flag}" in assay.refusal(command, "a.csv", *words, status=2)
