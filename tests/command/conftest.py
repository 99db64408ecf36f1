"""Fixtures for testing the command as a user runs it. $ASSAY names the program to test."""

import functools
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]

# Tests run in the background or under nohup inherit these as ignored, and so would assay.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


def refuse_constant(word):
    raise ValueError(f"{word} is not JSON")


class Assay:
    """Runs the command in an empty folder of its own."""

    program = Path(os.environ.get("ASSAY", PROJECT / "build/assay")).resolve()
    examples = PROJECT / "examples"

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        """Write text or bytes to a file in the folder, and return its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def __call__(self, *words, stdin=b"", env=None):
        done = subprocess.run(
            [self.program, *map(str, words)],
            cwd=self.folder,
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env={**os.environ, **(env or {})},
            capture_output=True,
            timeout=300,
            check=False,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def text(self, *words, **options):
        done = self(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *words, **options):
        output = self.text(*words, "--format", "json", **options)
        return json.loads(output, parse_constant=refuse_constant)

    def refusal(self, *words, status=1, **options):
        """Return the one line with which the command refuses."""
        done = self(*words, **options)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert done.stderr.startswith("assay"), done.stderr
        assert done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    @staticmethod
    @functools.cache
    def is_sanitized(kind="asan"):
        return f"__{kind}_init".encode() in Assay.program.read_bytes()

    @staticmethod
    def notes(result):
        return [note["code"] for note in result["notes"]]


@pytest.fixture
def assay(tmp_path):
    return Assay(tmp_path)


@pytest.fixture
def data():
    """The optional folder of real public files."""
    folder = os.environ.get("ASSAY_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("ASSAY_DATA does not name a folder of real data")
    return Path(folder).resolve()
