"""Evaluate predictive models: how good is one, is it better than another, and how sure is that?

Each of the command's analyses is a function here, with a keyword for each flag::

    assay.run(data, learners=["c45", "1r"], plan="cv:repeats=10")
    assay.score(actual=y, score=p)

assay.metric("auc", y, p) gives one figure, and assay.scorer("auc") serves scikit-learn.
assay.list("learners") shows what can be chosen by name.

Keywords:
    `learners` and `metric` take lists. Where a flag has a small syntax of its own, Python's works
    too: over={"k": [1, 5]}, shard=(1, 8), pair=["old", "new"], external={"mine": "./learn ..."},
    and cost_matrix={0: {0: 0, 1: 1}, 1: {0: 5, 1: 0}}, by actual and then predicted class.

    With `test_data`, give a column's values as a pair: weight=(training_weights, test_weights). As
    `positive`, True and 1 are one class, as are False and 0. Two pandas objects whose indexes
    differ are refused, unless one just counts from 0 and the other is no shuffle of it.

How a table's columns are read (from polars 1.3 and pyarrow 14 on):
    floats, integers: as numbers. Integers beyond 2^53 are labels, so that ids stay apart.
    strings, booleans: as cells of CSV. "?" and "NA" are missing, and numerals are numbers.
    categories: as labels, even if they are numerals. One that never occurs is left out.
    ordered categories, a polars Enum: as labels that keep their order, all of them declared as in
        ARFF. An array of probabilities is still in scikit-learn's sorted order.
    dates, times, periods: as dates, in UTC unless they have a zone. A period is its start, and a
        duration its seconds.
    UUIDs: as labels.
    Arrow's and polars's structs and lists: as a column for each part, for estimators too. A type
        that cannot be read raises InputError.
    None, NaN, NaT, null, masked: as missing.
    a pandas index, also one kept by Arrow: as the first column, called "index" if it has no name.
        In a data set it is never a feature, but `group` or `time` may name it.

    Contiguous float64 columns without nulls, as in a Fortran-ordered matrix, are read in place.

What a scikit-learn estimator gets:
    X from memory: your own pandas, polars or Arrow table, array or sparse matrix, with its types,
        names and index. The target is taken out, as are the columns named by `group`, `time`,
        `weight`, `ignore` or the plan, and ids and owners unless `feature` names them. Free text
        stays, though built-in learners leave it out. With `time`, rows run from the earliest. Of
        a precomputed kernel or distance, it gets the columns of the training rows.
    X if `data` or `test_data` is a file, or from a generator: a pandas frame of floats and
        categoricals, or an array if pandas is absent.
    y: a NumPy array of your own labels, or of floats for regression.
    sample_weight: the `weight` column, if `fit` takes it, and otherwise you get a warning. A
        wrapper passes it to the estimators within, and a pipeline to its last step.
    random_state: each that is None, at any depth and in splitters and a search's candidates too,
        is set from `seed` and the split. So are NumPy's and Python's global generators, for the
        length of the fit.
    over: "rows", or any name that `set_params` takes, such as "logisticregression__C".

    Probabilities come from `predict_proba` and are matched by `classes_`; a class that a training
    set lacks has probability 0. Failing that, `decision_function` gives scores for two classes,
    which `save_predictions` does not write. For more, wrap it in CalibratedClassifierCV.

    One more fit, on all rows, gives the training score. With `metric`, that fit is made only beside
    a built-in learner, a store or the bootstrap, and `predict_proba` is called only for a metric,
    a file or a store that reads it.

    Fits are sent in waves of four for each worker, and at most 256; a wave ends before the next
    starts. With several workers, that number replaces `threads`. An estimator's exception stops
    the analysis, and is raised with its own type and traceback.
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
