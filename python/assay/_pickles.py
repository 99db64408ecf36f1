"""What a pickled result holds, since a C report cannot be copied."""

import html
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Column
from ._errors import InputError
from ._report import Columns, KeptPredictions
from ._tables import Table

VERSION = 2


def pack(columns: Columns) -> list[tuple[str, str, list[Any]]]:
    """As lists, since one release of NumPy may not open another's arrays."""
    return [(name, cells.dtype.str, cells.tolist()) for name, cells in columns]


def unpack(columns: list[tuple[str, str, list[Any]]]) -> Columns:
    return [(name, np.array(cells, kind)) for name, kind, cells in columns]


def pack_predictions(kept: KeptPredictions) -> tuple[Any, ...]:
    columns = [
        (name, column.cells.dtype.str, column.cells.tobytes(), column.levels)
        for name, column in kept.table.columns.items()
    ]
    return columns, kept.positive, kept.test_fraction


def unpack_predictions(packed: tuple[Any, ...]) -> KeptPredictions:
    table = Table("predictions")
    for name, kind, cells, levels in packed[0]:
        native = np.dtype(kind).newbyteorder("=")
        table.columns[name] = Column(np.frombuffer(cells, kind).astype(native), levels)
    return KeptPredictions(table, *packed[1:])


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    if state["_version"] > VERSION:
        raise InputError("this result was pickled by a later release of assay; upgrade")
    return _from_version_1(state) if state["_version"] == 1 else state


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """It held only what the command renders, so its messages keep the shell's spelling."""
    renderings = state["_renderings"]
    tree = json.loads(renderings["json"])
    tables: dict[str | None, Columns] = {
        name: _read_table(renderings[f"csv:quote=yes,table={name}"])
        for name in state["table_names"]
    }
    if tree["command"] == "generate":
        cells = zip(*tree["rows"], strict=True)
        tables[None] = [
            (name, _array(list(each))) for name, each in zip(tree["columns"], cells, strict=True)
        ]
    elif tables:
        tables[None] = _read_table(renderings["csv:quote=yes"])
    page = html.escape(renderings["html"])
    return {
        **state,
        "_notes": tree["notes"],
        "_printed": renderings["text"],
        "_embedded": f'<iframe sandbox width="100%" height="600" srcdoc="{page}"></iframe>',
        "_tables": {name: pack(columns) for name, columns in tables.items()},
    }


def _read_table(text: str) -> Columns:
    """From "csv:quote=yes", in which all text is quoted and all else is as in JSON."""
    header, *rows = ([*_cells(line)] for line in text.split("\n")[:-1])
    return [(name, _array([row[i] for row in rows])) for i, name in enumerate(header)]


def _cells(line: str) -> Iterator[Any]:
    cell = ""
    for piece in line.split(","):
        cell += piece
        if cell.count('"') % 2 == 1:  # the comma was within quotes
            cell += ","
            continue
        yield cell[1:-1].replace('""', '"') if '"' in cell else json.loads(cell or "NaN")
        cell = ""


def _array(cells: list[Any]) -> NDArray[Any]:
    kinds = set(map(type, cells))
    return np.array(cells, None if kinds in ({bool}, {int}, {float}, {int, float}) else object)
