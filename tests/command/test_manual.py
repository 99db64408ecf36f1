"""The manual page and the completions, which the build leaves in manual/ beside the command."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest

TOPICS = [
    "learners",
    "plans",
    "metrics",
    "tests",
    "intervals",
    "generators",
    "formats",
    "input-formats",
    "notes",
]

# A shell's completion file, how to start it bare, and how to load that file.
SHELLS = {
    "bash": ("assay.bash", ["--norc", "--noprofile"], "source ../manual/assay.bash"),
    "zsh": ("_assay", ["-f"], "fpath=(${PWD:h}/manual $fpath); autoload compinit; compinit -uD"),
    "fish": ("assay.fish", ["--no-config"], "source ../manual/assay.fish"),
}

# What is typed after `assay`, and the words that the command then gets.
TYPED = {
    "cei\t": "ceiling",
    "--vers\t": "--version",
    "help dec\t": "help decompose",
    "help run ce\t": "help run ce",
    "run pat\t": "run patients.csv",
    "run sub\tin\t": "run subfolder/inner.csv",
    "run two\t--save-p\tpat\t": "run two words.csv --save-predictions patients.csv",
    "run --cost-matrix=pat\t": "run --cost-matrix=patients.csv",
    "run -q pat\t": "run -q patients.csv",
    "run -- --se\t": "run -- --se",
    "run --seed pat\t": "run --seed pat",
    "run -l rip\tpat\t": "run -l ripper patients.csv",
    "run -l c45:conf\t0.1,min_\t3": "run -l c45:confidence=0.1,min_leaf=3",
    "run --plan cv:folds=5 pat\t": "run --plan cv:folds=5 patients.csv",
    "run --plan=hol\t": "run --plan=holdout",
    "run --plan=cv:rep\t2": "run --plan=cv:repeats=2",
    "run --inner-plan hol\t": "run --inner-plan holdout",
    "run --select one\t": "run --select one-se",
    "score -m auc,corr\t": "score -m auc,correlation",
    "score --rows fol\t": "score --rows folds",
    "score --interval jef\t": "score --interval jeffreys",
    "score --format js\t": "score --format json",
    "score --input-format arf\t": "score --input-format arff",
    "compare --test wel\t": "compare --test welch",
    "compare --test fri\t": "compare --test friedman",
    "roc --prev\t": "roc --prevalence",
    "split --prev\t": "split --prev",
    "merge -o pat\t": "merge -o patients.csv",
    "generate esl-k\t": "generate esl-knn",
    "list lea\trip\t": "list learners ripper",
    "list commands cei\t": "list commands ceiling",
    "list input-formats arf\t": "list input-formats arff",
}


@pytest.fixture
def manual(assay):
    return assay.program.parent / "manual"


@pytest.fixture
def listing(assay):
    listing = assay.json("list")
    listing["input-formats"] = listing.pop("input_formats")
    listing["notes"] = listing.pop("note_codes")
    lists = {key for key, value in listing.items() if value and isinstance(value, list)}
    assert lists == {*TOPICS, "commands"}
    return listing


def require(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def type_into(command, keys, folder):
    """Run a shell on a terminal of its own until it prints <finished>."""
    keyboard, terminal = pty.openpty()
    env = {"PATH": os.environ["PATH"], "HOME": str(folder.parent), "TERM": "dumb"}
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    shell = subprocess.Popen(["setsid", "--ctty", *command], cwd=folder, env=env, **streams)
    screen = b""
    try:
        os.write(keyboard, keys.encode())
        while b"<finished>" not in screen:
            assert select.select([keyboard], [], [], 30)[0], screen
            screen += os.read(keyboard, 65536)
    finally:
        shell.kill()
        shell.wait()
        os.close(keyboard)
        os.close(terminal)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_in_the_shell(assay, manual, shell):
    if shell != "bash":
        require(shell)
    for name in ["patients.csv", "two words.csv", "subfolder/inner.csv"]:
        assay.write(f"work/{name}", "")
    (assay.folder / "manual").symlink_to(manual)
    assay.write("bin/assay", '#!/bin/sh\necho "$*" >> ../got\n')
    (assay.folder / "bin/assay").chmod(0o755)
    _, options, load = SHELLS[shell]
    lines = [f'export PATH="{assay.folder}/bin:$PATH"', load]
    lines += [f"assay {keys}" for keys in TYPED] + ["printf '<%s>' finished\n"]
    type_into([shell, *options, "-i"], "\n".join(lines), assay.folder / "work")
    got = (assay.folder / "got").read_text().splitlines()
    assert dict(zip(TYPED, got, strict=True)) == TYPED


@pytest.mark.parametrize("shell", SHELLS)
def test_completions_hold_every_name(manual, listing, shell):
    text = (manual / SHELLS[shell][0]).read_text()
    rows = set(re.findall(r"^ +'([^|]*)\|([^|]*)\|", text, re.M))
    wanted = {(topic, entry["name"]) for topic in [*TOPICS, "commands"] for entry in listing[topic]}
    for command in listing["commands"]:
        name = command["name"]
        for flag in command["flags"]:
            wanted.add((f"{name}-flags", f"--{flag['name']}"))
            wanted |= {(f"{name}-flags", f"-{letter}") for letter in flag.get("letter", "")}
            wanted |= {(f"{name}--{flag['name']}", choice) for choice in flag.get("choices", [])}
    assert wanted - rows == set()


def test_the_page_holds_every_command_flag_example_and_name(manual, listing):
    page = re.sub(r"\\f[BIR]", "", (manual / "assay.1").read_text())
    page = page.replace(r"\-", "-").replace(r"\(aq", "'").replace(r"\e", "\\")
    sections = dict(re.findall(r"^\.S[HS] ([^\n]*)\n(.*?)(?=^\.S[HS] )", page, re.M | re.S))
    for command in listing["commands"]:
        section = sections[f"assay {command['name']}"]
        for flag in command["flags"]:
            assert re.search(rf"^(-\w, )?--{flag['name']}(?![\w-])", section, re.M), flag
            assert flag["help"].replace("`", "") in page
        for example in command["examples"]:
            assert example["line"] in section
    titles = {"formats": "OUTPUT FORMATS", "input-formats": "INPUT FORMATS", "notes": "NOTE CODES"}
    for topic in TOPICS:
        for entry in listing[topic]:
            assert f".TP\n{entry['name']}\n" in sections[titles.get(topic, topic.upper())]


def test_the_lists_in_the_docs_are_current(assay, listing):
    subprocess.run([assay.program.with_name("assay_manual_writer"), assay.folder], check=True)
    made = {path.name: path.read_text() for path in assay.folder.glob("*.md")}
    for topic in [*TOPICS, "commands"]:
        assert all(f"`{entry['name']}`" in made[f"{topic}.md"] for entry in listing[topic])
    folder = assay.examples.parent / "docs/reference/lists"
    kept = {path.name: path.read_text() for path in folder.iterdir()}
    stale = {name for name, _ in made.items() ^ kept.items()}
    assert not stale, "run: build/assay_manual_writer docs/reference/lists"


def test_the_page_names_every_environment_variable(assay, manual):
    project = assay.examples.parent
    sources = [*project.glob("src/**/*.c"), *project.glob("cli/*.c")]
    read = {name for path in sources for name in re.findall(r'getenv\("(\w+)', path.read_text())}
    section = (manual / "assay.1").read_text().split(".SH ENVIRONMENT")[1]
    assert set(re.findall(r"^\.TP\n\.B (\w+)", section, re.M)) == read


def test_the_page_renders_without_warnings(manual):
    require("man")
    env = {**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"}
    command = ["man", "--warnings=w", "-l", manual / "assay.1"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    assert "assay run data.csv -l c45 -l 1r" in done.stdout
