"""Works out the files and tables that a call's data and keywords stand for."""

import os
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from . import _sparse
from ._columns import COVARIATE, distinct_numbers, is_a
from ._errors import InputError, UsageError
from ._result import Sample
from ._tables import (
    Table,
    dimensions,
    is_frame,
    is_plain_matrix,
    named_columns,
    to_table,
    unused_name,
)
from ._targets import take_quantiles

Input = str | Table

# Keywords that name a column, and so may give its values instead.
COLUMN_KEYWORDS = (
    *("actual", "id", "fold", "repeat", "cluster", "model", "item", "value"),
    *("weight", "group", "time", "target", "judge", "cost_fp", "cost_fn", "query", "event"),
)
OUTPUT_KEYWORDS = ("predicted", "score")
UNNAMED_BY = "subgroup"  # what values given as `by` are called


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_pair(data: Any) -> bool:
    """Whether it is (X, y)."""
    return (
        isinstance(data, tuple | list)
        and len(data) == 2
        and dimensions(data[0]) > (0 if isinstance(data, tuple) else 1)
        and (dimensions(data[1]) == 1 or getattr(data[1], "shape", ())[1:] == (1,))
    )


def _is_whole(data: Any) -> bool:
    """Whether a member of a list or dict is an input by itself, not a row or a column."""
    if isinstance(data, Mapping):
        return bool(data) and all(dimensions(column) > 0 for column in data.values())
    return is_path(data) or isinstance(data, Sample | Table) or dimensions(data) > 1


def _are_rows(data: Any) -> bool:
    """A tuple, or a list of arrays, more likely holds columns."""
    return isinstance(data, list) and all(isinstance(row, list | tuple | Mapping) for row in data)


def to_input(data: Any, name: str, is_dataset: bool) -> Input:
    if isinstance(data, Table):  # a Result's predictions
        return data
    if is_path(data):
        return os.fsdecode(data)
    if isinstance(data, Sample):
        data = data.data
    if not (is_dataset and _is_pair(data)):
        return to_table(data, name, is_dataset)
    if _sparse.is_sparse(data[0]):
        table = Table(name, data[0])
        table.sparse = _sparse.lend(data[0], name)
    else:
        table = to_table(data[0], name, is_dataset)
    table.y = data[1]
    return table


def to_inputs(data: Any, is_dataset: bool) -> list[Input]:
    if data is None:
        return []
    if isinstance(data, Mapping) and data and all(map(_is_whole, data.values())):
        for name, member in data.items():
            if is_path(member) and Path(member).name.partition(".")[0] != name:
                raise UsageError(
                    f"'{member}' cannot be named '{name}', since a file goes by its own name; "
                    "give the paths as a list, or read them into data frames"
                )
        return [to_input(member, str(name), is_dataset) for name, member in data.items()]
    is_list = isinstance(data, list | tuple) and not (is_dataset and _is_pair(data))
    if not (is_list and all(map(_is_whole, data))):
        if is_list and not _are_rows(data):
            raise UsageError(
                "columns need names; give them by keyword, as in score(actual=y, score=p), "
                "or as a dict"
            )
        data = [data]
    return [
        to_input(member, _default_name(member, place, len(data)), is_dataset)
        for place, member in enumerate(data, 1)
    ]


def _default_name(data: Any, place: int, count: int) -> str:
    name = str(data.generator).partition(":")[0] if isinstance(data, Sample) else "data"
    return name if count == 1 else f"{name}{place}"


def bind_targets(inputs: Sequence[Input], options: dict[str, Any]) -> None:
    """Make the y of each (X, y) its table's last column, and the target."""
    pairs = [table for table in inputs if isinstance(table, Table) and table.y is not None]
    if not pairs:
        return
    name = options.get("target", getattr(pairs[0].y, "name", None) or "y")
    if dimensions(name) > 0:
        raise UsageError("the target is given twice; give either (X, y) or `target`")
    if any(str(name) in table.columns for table in pairs) and "target" in options:
        raise UsageError(f"`target` names X's column '{name}', but y is given too; give one")
    name = unused_name(str(name), *pairs)
    for table in pairs:
        table.add(name, table.y)
    if len(pairs) == len(inputs):
        options["target"] = name


def _holds_values(value: Any, inputs: Sequence[Input]) -> bool:
    """Whether `predicted` or `score` gives values, rather than the names of columns."""
    if not isinstance(value, list | tuple) or not all(isinstance(word, str) for word in value):
        return dimensions(value) > 0
    return not inputs or any(
        isinstance(table, Table)
        and len(value) == table.row_count
        and not set(value) <= set(table.columns)
        for table in inputs
    )


def _only_table(inputs: Sequence[Input], keyword: str) -> Table:
    if len(inputs) > 1 or not isinstance(inputs[0], Table):
        raise UsageError(
            f"`{keyword}` can give values only beside one table in memory; name a column instead"
        )
    return inputs[0]


def _by_members(by: Any, inputs: Sequence[Input]) -> list[tuple[str, Any]]:
    """Each column of `by` under the name that it is to have: either its values, or its own name."""
    if isinstance(by, str):
        is_whole = any(isinstance(table, Table) and by in table.columns for table in inputs)
        return [(name, name) for name in ([by] if is_whole else re.split(r"(?<!\\),", by))]
    if dimensions(by) == 0:
        return [(str(by), str(by))]
    if isinstance(by, list | tuple) and any(map(dimensions, by)):
        members = list(by)
    elif dimensions(by) > 1:
        return [(str(name), values) for name, values in named_columns(by)]
    else:
        members = [by] if _holds_values(by, inputs) else list(by)
    names = [getattr(member, "name", None) for member in members]
    titles = [name if name and isinstance(name, str) else UNNAMED_BY for name in names]
    return [
        (member if isinstance(member, str) else name, member)
        for name, member in zip(titles, members, strict=True)
    ]


def _bind_subgroups(inputs: list[Input], options: dict[str, Any], is_dataset: bool) -> None:
    """Values given as `by` describe the rows, and are no features."""
    by, names, added = options["by"], [], []
    is_pair = "test_data" in options and not isinstance(by, str) and dimensions(by) > 1
    for name, member in [("by", by)] if is_pair else _by_members(by, inputs):
        if isinstance(member, str):
            names.append(member.replace("\\,", ","))
            continue
        table = _only_table(inputs, "by")
        if "test_data" in options:
            added.append(
                _add_to_both((table, _only_table([options["test_data"]], "by")), "by", member)
            )
        else:
            added.append(table.add_apart(name, member, COVARIATE))
        names.append(added[-1])
    options["by"] = names
    if is_dataset and added:
        ignored = options.get("ignore", [])
        options["ignore"] = [*(ignored.split(",") if isinstance(ignored, str) else ignored), *added]


def bind_columns(inputs: list[Input], options: dict[str, Any], is_dataset: bool) -> list[Input]:
    """Move values given by keyword into tables, and leave the columns' names in their place."""
    classes = options.pop("classes", None)
    if quantiles := take_quantiles(options):
        inputs = inputs or [Table("data")]
        table = _only_table(inputs, "predicted")
        options["predicted"] = [table.add_apart(*column) for column in quantiles.items()]
    if any(_holds_values(options[key], inputs) for key in OUTPUT_KEYWORDS if key in options):
        beside = _only_table(inputs, "predicted` or `score") if inputs else Table("data")
        return _prediction_tables(beside, options, classes)
    if classes is not None:
        raise UsageError("`classes` names the columns of an array given as `score`; leave it out")
    for keyword in COLUMN_KEYWORDS:
        if dimensions(options.get(keyword)) == 0:
            continue
        inputs = inputs or [Table("data")]
        if "test_data" in options:
            tables = _only_table(inputs, keyword), _only_table([options["test_data"]], keyword)
            options[keyword] = _add_to_both(tables, keyword, options[keyword])
        else:
            options[keyword] = _only_table(inputs, keyword).add_apart(keyword, options[keyword])
    if "by" in options and inputs:
        _bind_subgroups(inputs, options, is_dataset)
    return inputs


def _add_to_both(tables: tuple[Table, Table], keyword: str, pair: Any) -> str:
    """Add a column to the training and the test table, under one name that neither has."""
    if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(map(dimensions, pair))):
        raise UsageError(
            f"`{keyword}` gives values, but none for `test_data`; give a pair, "
            "(training values, test values), or name a column of both tables"
        )
    name = unused_name(keyword, *tables)
    for table, values in zip(tables, pair, strict=True):
        table.add(name, values)
    return name


def _values_of(beside: Table, keyword: str, value: Any) -> Any:
    if dimensions(value) > 0:
        return value
    if str(value) not in beside.columns:
        raise UsageError(f"`{keyword}` is {value!r}, which is no column; give a value for each row")
    return beside.columns[str(value)]


def _lend_subgroups(beside: Table, shared: Table, name: str, member: Any) -> str:
    """Add one column of `by`, and return what names it. A name may end in how to cut it."""
    cut = ""
    while isinstance(member, str) and member not in beside.columns and ":" in member:
        member, _, last = member.rpartition(":")
        name, cut = member, f":{last}{cut}"
    name = UNNAMED_BY if name in (*COLUMN_KEYWORDS, *OUTPUT_KEYWORDS) else name
    return shared.add_apart(name, _values_of(beside, "by", member), COVARIATE) + cut


def _lend_covariates(beside: Table, shared: Table, options: dict[str, Any]) -> None:
    """Add the columns that `slices` may search: those that no keyword has used."""
    used = {id(column.cells) for column in shared.columns.values()}
    for keyword in OUTPUT_KEYWORDS:
        names = [
            each for _, each in _by_model(keyword, options.get(keyword)) if isinstance(each, str)
        ]
        used |= {id(beside.columns[name].cells) for name in names if name in beside.columns}
    for name, column in beside.columns.items():
        if id(column.cells) not in used and name not in (*shared.columns, *OUTPUT_KEYWORDS):
            shared.add(name, column)


def _prediction_tables(beside: Table, options: dict[str, Any], classes: Any) -> list[Input]:
    """A table for each model, named after it, all sharing the columns that describe the rows."""
    if "actual" not in options:
        raise UsageError("`actual` is missing; give each row's true class or value")
    shared = Table("data")
    shared.check_order("data", beside.original)
    for keyword in COLUMN_KEYWORDS:
        is_one_cost = keyword.startswith("cost_") and isinstance(options.get(keyword), Number)
        if keyword in options and not is_one_cost:
            shared.add(keyword, _values_of(beside, keyword, options[keyword]))
            options[keyword] = keyword
    if "by" in options:
        members = _by_members(options["by"], [beside] if beside.columns else [])
        options["by"] = [_lend_subgroups(beside, shared, *member) for member in members]
    if options.get("slices"):
        _lend_covariates(beside, shared, options)
    tables: dict[str, Table] = {}
    for keyword in OUTPUT_KEYWORDS:
        if keyword not in options:
            continue
        for name, given in _by_model(keyword, options.pop(keyword)):
            table = tables.setdefault(str(name), shared.copy(str(name)))
            values = _values_of(beside, keyword, given)
            if keyword == "score" and _is_matrix(values):
                _add_probabilities(table, values, classes)
            elif keyword == "score" and classes is not None:
                raise UsageError(
                    f"{name}: `classes` names the columns of a 2-D `score`, but this has one; "
                    "give the class that a high score stands for as `positive`"
                )
            else:
                table.add(keyword, values)
    return list(tables.values())


def _is_matrix(values: Any) -> bool:
    return dimensions(values) > 1 and getattr(values, "shape", ())[1:] != (1,)


def _by_model(keyword: str, value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, Mapping) or (keyword == "predicted" and is_frame(value)):
        return list(value.items()) if isinstance(value, Mapping) else named_columns(value)
    return [("predictions", value)]


def _sorted_classes(table: Table) -> list[str]:
    """The actual classes in scikit-learn's order."""
    cells, levels, _, spells_numbers = table.columns["actual"]
    if levels is None:
        numbers = distinct_numbers(cells)
        if numbers.dtype.kind != "f":
            return list(map(str, numbers.tolist()))
        return [np.format_float_positional(x, trim="-") for x in numbers.tolist()]
    names = [levels[code] for code in np.unique(cells[cells >= 0])]
    return sorted(names, key=Decimal) if spells_numbers else sorted(names)


def _add_probabilities(table: Table, matrix: Any, classes: Any) -> None:
    columns = matrix.T if is_plain_matrix(matrix) else named_columns(matrix)
    if classes is None:
        is_named = is_frame(matrix) and not (
            is_a(matrix, "pandas", "DataFrame") and is_a(matrix.columns, "pandas", "RangeIndex")
        )
        classes = _sorted_classes(table)
        if is_named:
            named = [str(name).removeprefix("prob_") for name, _ in columns]
            if not {name.casefold() for name in named} & {name.casefold() for name in classes}:
                raise InputError(
                    f"{table.name}: no column of `score` is named for a class; "
                    "give `classes`, or several models as a dict"
                )
            classes = named
    if len(classes) != len(columns):
        raise InputError(
            f"{table.name}: `score` has {len(columns)} columns for {len(classes)} classes; "
            "name each column's class with `classes`, or give several models as a dict"
        )
    table.add_columns([f"prob_{str(name).strip()}" for name in classes], matrix)


def to_costs(costs: Any) -> Input:
    """A cost matrix, which may also be a dict of dicts: actual class, predicted class, cost."""
    if isinstance(costs, Mapping) and all(isinstance(row, Mapping) for row in costs.values()):
        costs = [{"": str(actual), **row} for actual, row in costs.items()]
    elif is_a(costs, "pandas", "DataFrame") and costs.shape[0] == costs.shape[1]:
        costs = {"": costs.index, **dict(costs.items())}
    elif not (is_path(costs) or is_frame(costs) or isinstance(costs, Mapping)):
        raise UsageError(
            "`cost_matrix` must name its classes; give {actual: {predicted: cost}} or a data frame"
        )
    return to_input(costs, "cost_matrix", is_dataset=False)
