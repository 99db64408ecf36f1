"""A Result as the input of another call."""

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._columns import COVARIATE, Column, to_column
from ._errors import InputError, UsageError
from ._inputs import COLUMN_KEYWORDS, UNNAMED_BY
from ._labels import Guessed
from ._probe import keywords_of
from ._report import KeptPredictions
from ._result import Result, Sample
from ._sparse import is_sparse
from ._tables import Table, dimensions, is_frame, named_columns, unused_name

# What a command was asked to do with its inputs, as against how it was to read them.
_NOT_CARRIED = (
    *("figures", "interval", "resamples", "test", "by", "slices", "baseline", "learners"),
    *("min_precision", "min_recall", "max_fpr", "top"),
)


def _is_result(value: object) -> bool:
    return isinstance(value, Result) and not isinstance(value, Sample)


def follow(command: str, data: Any, keywords: dict[str, Any]) -> Any:
    """The inputs that Results in `data` stand for. `keywords` gains what they say of those."""
    named = data if isinstance(data, Mapping) else None
    given: Any = list(named.values()) if named else data
    given = given if isinstance(given, list | tuple) else [given]
    if not (len(given) > 0 and _is_result(given[0])):
        return data
    if "actual" not in keywords_of(command):
        raise UsageError(f"{command} cannot take a Result; give it the data")
    if not all(_is_result(each) and each.command == "run" for each in given):
        if len(given) > 1:
            raise UsageError("only the Results of runs can be given together; give the data")
        return _inputs_of(given[0], command, keywords)
    runs = [result._kept_predictions() for result in given]
    tables = [
        _renamed(kept.table, name, len(run))
        for name, run in zip(named or [None] * len(given), runs, strict=True)
        for kept in run
    ]
    _carry_design(given, [kept for run in runs for kept in run], command, keywords)
    for result in given:
        _warn_of_bias(result, command)
    _add_columns(tables, given[0], keywords)
    return _joined(tables)


def _carry(known: Mapping[str, Any], command: str, keywords: dict[str, Any]) -> None:
    for keyword, value in known.items():
        if keyword in keywords_of(command) and keywords.get(keyword) is None:
            keywords[keyword] = value


def _inputs_of(result: Result, command: str, keywords: dict[str, Any]) -> Any:
    if result._arguments is None:
        raise UsageError(
            f"this Result of {result.command} holds no predictions or scores for {command}; "
            "give it the data"
        )
    data, known = result._arguments
    is_carried = {key: not key.startswith(("save_", "require_")) for key in known}
    is_carried |= dict.fromkeys(_NOT_CARRIED, False)
    _carry({key: value for key, value in known.items() if is_carried[key]}, command, keywords)
    return data


def _renamed(table: Table, name: Any, model_count: int) -> Table:
    """The key of a dict of Results names their models."""
    model = table.columns["model"]
    own = (model.levels or [""])[0]
    name = own if name is None else str(name) if model_count == 1 else f"{name}: {own}"
    table = table.copy(name)
    table.columns["model"] = model._replace(levels=[name])
    return table


def _carry_design(
    results: Sequence[Result], kept: list[KeptPredictions], command: str, keywords: dict[str, Any]
) -> None:
    asked = results[0]._arguments[1] if results[0]._arguments else {}
    classes = kept[0].table.columns["actual"].levels
    known: dict[str, Any] = {"problem": "regression" if classes is None else "classification"}
    known["level"] = asked.get("level")
    positive = kept[0].positive
    if positive is not None and all(each.positive == positive for each in kept):
        known["positive"] = Guessed(positive) if asked.get("positive") is None else positive
    fractions = [each.test_fraction for each in kept]
    if not any(map(math.isnan, fractions)):
        known["test_fraction"] = max(fractions)
    has_own_costs = any(keywords.get(key) is not None for key in ("cost_fp", "cost_fn"))
    if command != "roc" or (len(classes or ()) == 2 and not has_own_costs):
        known["cost_matrix"] = asked.get("cost_matrix")
    # Without a metric, `score` gives them all, but holds subgroups and slices to accuracy.
    wants_one = command != "score" or keywords.get("by") is not None or keywords.get("slices")
    if wants_one and keywords.get("metric") is None and asked.get("metric") is not None:
        known |= {key: asked.get(key) for key in ("lower_is_better", "higher_is_better")}
        known["metric"] = _first(asked["metric"], results[0])
    _carry(known, command, keywords)


def _first(metrics: Any, run: Result) -> Any:
    if isinstance(metrics, Mapping):
        return dict([next(iter(metrics.items()))])
    if isinstance(metrics, str):  # the library has parted it, and keys each by its spec
        return next(iter(run.results[0].metrics))
    return _first(metrics[0], run) if isinstance(metrics, list | tuple) else metrics


def _warn_of_bias(run: Result, command: str) -> None:
    """Of what the run knew, and its predictions do not show."""
    first = run.results[0]
    name = next(iter(first.metrics))
    out_of_bag = first.get("bootstrap", {}).get(name, {}).get("oob")
    if any(each.optimistic for each in run.results):
        text = (
            "a model of this run was tested on rows that it was trained on, so what follows from "
            "its predictions is better than new data will give"
        )
    elif out_of_bag and out_of_bag.value != first.metrics[name].value:
        text = (
            f"a bootstrap's predictions are of the rows out of bag, so {command} gives out-of-bag "
            "figures, which run worse than the run's corrected ones; for those, ask assay.run()"
        )
    else:
        return
    warnings.warn(text, stacklevel=6)


def _add_columns(tables: list[Table], run: Result, keywords: dict[str, Any]) -> None:
    """Join to the predictions what a keyword gives or names by row of the run's data. A name means
    that data's column before the predictions' own, such as `model`."""
    own = {str(name): cells for name, cells in _tested_columns(run)}
    joined: dict[str, str] = {}

    def name_of(column: str) -> str:
        if column not in joined:
            joined[column] = _join(tables, "data", column, own[column])
        return joined[column]

    for keyword in (*COLUMN_KEYWORDS, "by"):
        names = []
        for name, member in _members(keyword, keywords.get(keyword), {*own, *tables[0].columns}):
            column, colon, cut = name.partition(":") if name not in own else (name, "", "")
            if keyword == "by" and isinstance(member, str) and column not in tables[0].columns:
                _check_has_columns(own, f"give the values of '{column}' as `by`")
            if isinstance(member, str):
                names.append(name_of(column) + colon + cut if column in own else name)
            else:
                _check_rows(run, keyword, member)
                names.append(_join(tables, keyword, name if keyword == "by" else keyword, member))
        if names:
            keywords[keyword] = names if keyword == "by" else names[0]
    if keywords.get("slices"):
        _check_has_columns(own, "for `slices`, run it on a data frame")
    conditions = str(keywords.get("where") or "")
    for name, cells in own.items():
        is_searched = keywords.get("slices") and not _is_target(to_column(cells, name), tables[0])
        if is_searched or name in conditions:
            name_of(name)


def _check_has_columns(own: Mapping[str, Any], cure: str) -> None:
    if not own:
        raise InputError(
            f"a run has its data's columns only of one table in memory, and no pickle does; {cure}"
        )


def _check_rows(run: Result, keyword: str, values: Any) -> None:
    """Refuse values of another number or order than the run's data has, if that is known."""
    if len({each.dataset for each in run.results}) > 1:
        raise UsageError(f"`{keyword}` gives values for one data set, and the run has several")
    beside = Table("data")
    if is_sparse(run._tested_data):
        beside.add("X", np.zeros(run._tested_data.shape[0]))
    for name, cells in _tested_columns(run)[:1]:
        beside.add(str(name), cells)
    beside.add_apart(keyword, values)


def _tested_columns(run: Result) -> list[tuple[Any, Any]]:
    data = run._tested_data
    return named_columns(data) if is_frame(data) or isinstance(data, Mapping | np.ndarray) else []


def _members(keyword: str, given: Any, known: set[str]) -> list[tuple[str, Any]]:
    """Each column that a keyword gives, with its name; a name stands for itself."""
    if isinstance(given, str):
        names = given.split(",") if keyword == "by" and given not in known else [given]
        return [(name, name) for name in names]
    if dimensions(given) == 0:
        return []
    is_list = keyword == "by" and isinstance(given, list | tuple)
    if is_list and all(
        dimensions(each) > 0 or (isinstance(each, str) and each.partition(":")[0] in known)
        for each in given
    ):
        return [member for each in given for member in _members(keyword, each, known)]
    if keyword == "by" and dimensions(given) > 1:
        return [(str(name), cells) for name, cells in named_columns(given)]
    return [(str(getattr(given, "name", None) or UNNAMED_BY), given)]


def _join(tables: list[Table], keyword: str, name: str, values: Any) -> str:
    """Add the values of the rows that the ids name, and return the column's name."""
    column, name = to_column(values, name), unused_name(name, *tables)
    for table in tables:
        ids = table.columns["id"].cells.astype(np.intp)
        if len(ids) > 0 and ids.max() >= len(column.cells):
            raise InputError(
                f"`{keyword}` has {len(column.cells):,} values, but the run tested row "
                f"{ids.max():,}; give one for each row of its data"
            )
        table.add(name, column._replace(cells=column.cells[ids]), COVARIATE)
    return name


def _is_target(column: Column, table: Table) -> bool:
    """Whether its values and the actual ones pair off one to one."""
    actual = table.columns["actual"]
    cells = column.cells[table.columns["id"].cells.astype(np.intp)]
    if actual.levels is None:
        return np.array_equal(cells, actual.cells)
    pairs = np.unique(np.column_stack([cells, actual.cells]), axis=0)
    return len(pairs) == len(np.unique(cells)) == len(np.unique(actual.cells))


def _joined(tables: list[Table]) -> list[Table]:
    tables = [table for table in tables if table.row_count > 0]
    keys = [(str(table.columns["dataset"].levels), table.name) for table in tables]
    if len(set(keys)) < len(keys):
        raise UsageError("two of the runs have a model of one name; give them as a dict by name")
    return tables
