"""What an analysis returns."""

import ctypes
import importlib
import io
import itertools
import json
import os
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._call import Call
from ._errors import InputError, UsageError
from ._library import Handle, encode
from ._notebook import to_fragment
from ._wording import flags_in_names, in_keywords

_CANCELLED = 5  # assay_status
_PICKLE_VERSION = 1
_CSV_CELL = re.compile(r'(?:^|,)("(?:[^"]|"")*"|[^,]*)')


class Record(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"there is no '{key}' here, only {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Result:
    """The report of an analysis.

    It prints as the command does, and shows tables and figures in a notebook. The keys of the
    command's JSON are its attributes: ``result.results[0].metrics.accuracy.low``.
    """

    def __init__(self, report: Handle, lists_figures: bool) -> None:
        self._report: Handle | None = report  # None once unpickled
        self._lists_figures = lists_figures
        self._renderings: dict[str, str] = {}

    @property
    def notes(self) -> list[Record]:
        """What casts doubt on the result, each with a `code` and a `text`."""
        spared = flags_in_names(self.render())
        return [Record(note, text=in_keywords(note.text, spared)) for note in self._tree["notes"]]

    @cached_property
    def table_names(self) -> list[str]:
        """The tables that `to_pandas` can give."""
        return self._names(_library.report_table_name)

    @cached_property
    def figure_names(self) -> list[str]:
        """The figures that `save` can write."""
        return self._names(_library.report_figure_name)

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, as plain dicts and lists."""
        return self._parse(None)

    def to_pandas(self, table: str | None = None) -> Any:
        """One of `table_names` as a data frame; by default, the main one."""
        spec = "csv:quote=yes" if table is None else f"csv:quote=yes,table={table}"
        header, *rows = (
            [_cell(text) for text in _CSV_CELL.findall(line)]
            for line in self.render(spec).split("\n")[:-1]
        )
        return importlib.import_module("pandas").DataFrame(rows, columns=header)

    def render(self, format: str = "text") -> str:
        """The report in one of `assay.list("formats")`, such as "latex" or "svg:figure=roc"."""
        if self._report is None:
            if format not in self._renderings:
                raise UsageError(
                    f"an unpickled result has no '{format}'; render it before pickling"
                )
            return self._renderings[format]
        call, pieces = Call(), []

        def take(_user: object, address: int, length: int) -> int:
            pieces.append(ctypes.string_at(address, length))
            return _CANCELLED if call.stopped.is_set() else 0

        callback = _library.WriteCallback(take)
        call.run(lambda: _library.report_write(self._report, self._spec(format), callback, None))
        return b"".join(pieces).decode(errors="replace")

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the report in the format that the extension names, unless `format` is given."""
        formats = _formats_by_extension()
        format = format or formats.get(Path(path).suffix.lower())
        if format is None:
            raise UsageError(f"end '{path}' in one of {', '.join(formats)}, or give `format`")
        if self._report is None:
            _library.text_save(encode(self.render(format)), encode(os.fsdecode(path)))
            return
        call = Call()
        arguments = (self._report, self._spec(format), encode(os.fsdecode(path)), call.on_progress)
        call.run(lambda: _library.report_save(*arguments, None))

    def __repr__(self) -> str:
        text = self.render()
        return in_keywords(text, flags_in_names(text)).rstrip("\n")

    def _repr_html_(self) -> str:
        return to_fragment(self.render("html"))

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        return Record.__getattr__(self._tree, key)

    def __getitem__(self, key: str) -> Any:
        return self._tree[key]

    def __contains__(self, key: str) -> bool:
        return key in self._tree

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._tree]

    def __getstate__(self) -> dict[str, Any]:
        """A C report cannot be copied, so a pickle holds what it renders."""
        formats = ["text", "text:all=yes", "json", "markdown", "latex", "html"]
        if self.table_names:
            formats += ["csv", "csv:quote=yes"]
        if self.figure_names:
            formats += ["svg"]
        for name in self.table_names:
            formats += [f"csv:table={name}", f"csv:quote=yes,table={name}"]
        formats += [f"svg:figure={name}" for name in self.figure_names]
        return {
            "_version": _PICKLE_VERSION,
            "_report": None,
            "_lists_figures": self._lists_figures,
            "_renderings": {format: self.render(format) for format in formats},
            "table_names": self.table_names,
            "figure_names": self.figure_names,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["_version"] > _PICKLE_VERSION:
            raise InputError("this result was pickled by a later release of assay; upgrade")
        vars(self).update(state)

    @cached_property
    def _tree(self) -> Record:
        return Record(self._parse(Record))

    def _parse(self, kind: type[Record] | None) -> dict[str, Any]:
        tree: dict[str, Any] = json.loads(self.render("json"), object_pairs_hook=kind)
        return tree

    def _spec(self, format: str) -> bytes:
        """Figures are always drawn, but JSON lists them only if they were asked for."""
        return encode("json:figures=no" if format == "json" and not self._lists_figures else format)

    def _names(self, name_at: Any) -> list[str]:
        names = itertools.takewhile(bool, (name_at(self._report, i) for i in itertools.count()))
        return [name.decode() for name in dict.fromkeys(names)]


@cache
def _formats_by_extension() -> dict[str, str]:
    request = Handle(_library.request_new, _library.request_free, b"list")
    _library.request_add_argument(request, b"formats")
    listing = Result(Handle(_library.request_execute, _library.report_free, request), False)
    return {each.extension: each.name for each in listing.formats}


def _cell(text: str) -> Any:
    if text.startswith('"'):
        return text[1:-1].replace('""', '"')
    return json.loads(text) if text else np.nan


class Sample(Result):
    """Generated data, which any function that takes a data set takes as it is."""

    @cached_property
    def data(self) -> dict[str, NDArray[Any]]:
        """The columns by name. The target, y, is the last."""
        header, _, rows = self.render("csv").partition("\n")
        *features, target = header.split(",")
        numbers = np.loadtxt(
            io.StringIO(rows), delimiter=",", usecols=range(len(features)), ndmin=2
        )
        y = np.array([row.rpartition(",")[2] for row in rows.splitlines()])
        columns = dict(zip(features, np.ascontiguousarray(numbers.T), strict=True))
        try:
            return {**columns, target: y.astype(np.float64)}
        except ValueError:
            return {**columns, target: y}

    def to_pandas(self, table: str | None = None) -> Any:
        """The data as a data frame."""
        if table is not None:
            return super().to_pandas(table)
        return importlib.import_module("pandas").DataFrame(self.data)
