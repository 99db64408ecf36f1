"""Imports the checkout's package. $ASSAY and $ASSAY_LIBRARY name the build to test."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ASSAY", PROJECT / "build/assay")).resolve()

os.environ.setdefault("ASSAY_LIBRARY", str(PROGRAM.with_name("libassay.so")))
os.environ["PYTHONPATH"] = str(PROJECT / "python")
sys.path.insert(0, os.environ["PYTHONPATH"])


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    return PROJECT


@pytest.fixture
def examples():
    return PROJECT / "examples"


@pytest.fixture
def command():
    """Runs the command, and gives its JSON or its text in another format."""

    def run(*words, format="json"):
        output = subprocess.check_output([PROGRAM, *map(str, words), "--format", format], text=True)
        return json.loads(output) if format == "json" else output

    return run


@pytest.fixture
def script():
    """Runs Python code in a process of its own, and gives what it prints."""

    def run(code):
        return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120)

    return run
