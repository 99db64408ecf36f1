"""Run by an environment's Python: does the main job by the command and by the installed package."""

import json
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import assay

data, scores = sys.argv[1:]
command = Path(sys.prefix, "bin/assay")


def printed(*words):
    return subprocess.check_output([command, *words], text=True)


assert Path(assay.__file__).is_relative_to(sys.prefix)
assert printed("--version").split() == ["assay", metadata.version("assay")]
assert assay.__version__ == metadata.version("assay")
assert {d.name for d in metadata.distributions()} - {"pip", "setuptools"} == {"assay", "numpy"}

result = assay.run(data, learners=["c45", "logistic", "svm"], plan="cv:repeats=2").to_dict()
flags = ["-l", "c45", "-l", "logistic", "-l", "svm", "--plan", "cv:repeats=2", "--format", "json"]
assert result == json.loads(printed("run", data, *flags))
assert all(0.9 < each["metrics"]["accuracy"]["value"] < 1 for each in result["results"])
assert assay.ceiling(scores).to_dict() == json.loads(printed("ceiling", scores, "--format", "json"))
