"""Evaluate predictive models: how good is one, is it better than another, and how sure is that?

Each of the command's analyses is a function here, with a keyword for each flag::

    assay.run(data, learners=["c45", "1r"], plan="cv:repeats=10")
    assay.score(actual=y, score=p)

assay.metric("auc", y, p) gives one figure, and assay.scorer("auc") serves scikit-learn.
"""

from . import _library
from ._commands import (
    ceiling,
    compare,
    curve,
    decompose,
    generate,
    interval,
    merge,
    model,
    power,
    quiz,
    report,
    roc,
    run,
    score,
    split,
)
from ._commands import list as list
from ._errors import Error, FileError, InputError, LearnerError, UsageError
from ._measure import Estimate, metric, scorer
from ._monitor import Monitor
from ._result import Record, Result, Sample
from ._splitter import Plan

__version__: str = _library.version().decode()

# Not `list`, which would hide the built-in one.
__all__ = [
    "Error",
    "Estimate",
    "FileError",
    "InputError",
    "LearnerError",
    "Monitor",
    "Plan",
    "Record",
    "Result",
    "Sample",
    "UsageError",
    "ceiling",
    "compare",
    "curve",
    "decompose",
    "generate",
    "interval",
    "merge",
    "metric",
    "model",
    "power",
    "quiz",
    "report",
    "roc",
    "run",
    "score",
    "scorer",
    "split",
]

# Pickles and tracebacks then name nothing private.
for _name in (*__all__, "list"):
    globals()[_name].__module__ = __name__
