"""Every type that Arrow has is read, or refused with assay's own error."""

import decimal
import gc
import uuid

import assay
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from assay._tables import to_table
from sklearn.naive_bayes import GaussianNB

ORDER = ["small", "medium", "large"]
GRADES = ["medium", "large", "small"] * 10


def read(data):
    columns = to_table(data, "data").columns
    return {
        name: [None if cell != cell else cell for cell in column.decoded().tolist()]
        for name, column in columns.items()
    }


class OnlyAStream:
    def __init__(self, table):
        self._table = table

    def __arrow_c_stream__(self, requested_schema=None):
        return self._table.__arrow_c_stream__(requested_schema)


@pytest.mark.parametrize(
    "ordered",
    [
        lambda words: pd.Categorical(words, ORDER, ordered=True),
        lambda words: pa.array(pd.Categorical(words, ORDER, ordered=True)),
        lambda words: pl.Series(words, dtype=pl.Enum(ORDER)),
    ],
    ids=["pandas", "arrow", "polars"],
)
def test_ordered_categories_keep_their_order(ordered):
    x = np.arange(30.0)[:, None]
    for result in (
        assay.score(actual=ordered(GRADES), predicted=GRADES[::-1]),
        assay.model((x, ordered(GRADES)), "nb"),
    ):
        shown = str(result.to_dict())
        assert sorted(ORDER, key=lambda name: shown.index(f"'{name}'")) == ORDER


@pytest.mark.parametrize(
    "frequency", ["Y", "Y-JUN", "Q", "Q-NOV", "M", "2M", "W", "W-WED", "D", "h", "15min", "s"]
)
def test_a_period_is_its_start(frequency):
    periods = pd.Series(pd.period_range("1969-03-09", periods=60, freq=frequency))
    expected = read({"p": periods.dt.start_time})
    assert read({"p": periods}) == expected
    assert read(pa.table({"p": pa.array(periods)})) == expected


def test_uuids_are_labels():
    ids = [uuid.UUID(int=7**40), uuid.UUID(bytes=b"sixteen letters!")]
    for values in (ids, pd.Series(ids), pa.array(ids, pa.uuid()), pl.Series(ids, dtype=pl.Object)):
        assert read({"id": values}) == {"id": list(map(str, ids))}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pa.array([9, 1, None, 3], pa.int8()), {"x": [1, None, 3]}),
        (pa.nulls(3), {"x": [None, None]}),
        (pa.array([False, True, None]), {"x": ["True", None]}),
        (pa.array([0, 1, None, 2**60]), {"x": ["1", None, str(2**60)]}),
        (pa.array([0, decimal.Decimal("-0.3")], pa.decimal32(5, 2)), {"x": [-0.3]}),
        (pa.array([0, decimal.Decimal("0.1")], pa.decimal128(38, 20)), {"x": [0.1]}),
        (pa.array(["", "a", None, "b" * 20], pa.string_view()), {"x": ["a", None, "b" * 20]}),
        (pa.array([1.0, 2.5, np.nan]).dictionary_encode(), {"x": ["2.5", None]}),
        (
            pa.RunEndEncodedArray.from_arrays([2, 3, 5], ["a", None, "b"]),
            {"x": ["a", None, "b", "b"]},
        ),
        (
            pa.array([None, {"a": 1, "b": {"c": "u"}}, None, {"a": 2, "b": None}]),
            {"x.a": [1, None, 2], "x.b.c": ["u", None, None]},
        ),
        *(
            (
                pa.array([[0, 0], [1, 2], None, [3, None]], kind),
                {"x_0": [1, None, 3], "x_1": [2, None, None]},
            )
            for kind in (
                pa.list_(pa.int64(), 2),
                pa.large_list(pa.int64()),
                pa.list_view(pa.int64()),
            )
        ),
    ],
)
def test_a_slice_in_one_chunk_or_many(values, expected):
    values = values[1:]
    assert read(pa.table({"x": values})) == expected
    pieces = pa.chunked_array([values[row : row + 1] for row in range(len(values))])
    assert read(pa.table({"x": pieces})) == expected


@pytest.mark.parametrize(
    "values",
    [
        pa.array([[1], [1, 2]]),
        pl.Series([["a"], ["b"]]),
        pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8())),
        pa.array([pa.MonthDayNano([1, 2, 3])] * 2),
        pa.UnionArray.from_sparse(pa.array([0, 0], pa.int8()), [pa.array([1, 2])]),
        pa.array([np.inf, 1]),
        pa.array(["a\0", "b"]),
    ],
)
def test_other_types_are_refused_by_name(values):
    with pytest.raises(assay.InputError, match="column 'odd'"):
        assay.run({"odd": values, "y": [0, 1]}, "nb")


def test_a_keyword_takes_one_value_a_row():
    with pytest.raises(assay.InputError, match="several values"):
        assay.score(actual=pa.array([[0, 1], [1, 0]]), predicted=[0, 1])


def test_any_stream_is_a_table_and_estimators_get_its_parts():
    frame = assay.generate("gaussians:rows=60").to_pandas()
    x, y = frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1].to_numpy()
    nested = pa.table({"x": x.tolist(), "y": y})
    learners = ["nb", GaussianNB()]
    expected = [each.metrics for each in assay.run((x, y), learners).results]
    for data in (nested, pl.from_arrow(nested), OnlyAStream(nested)):
        assert [each.metrics for each in assay.run(data, learners).results] == expected


def test_a_failing_stream_gives_its_reason():
    def batches():
        yield pa.record_batch({"x": [1]})
        raise ValueError("the query failed")

    reader = pa.RecordBatchReader.from_batches(pa.schema({"x": pa.int64()}), batches())
    with pytest.raises(assay.InputError, match="the query failed"):
        assay.run(OnlyAStream(reader), "nb")


def test_a_column_keeps_arrow_memory_for_just_as_long_as_it_lives():
    gc.collect()
    before = pa.total_allocated_bytes()
    cells = to_table(pa.table({"x": [0.5] * 1000}), "data").columns["x"].cells
    gc.collect()
    assert pa.total_allocated_bytes() >= before + 8000 and cells.sum() == 500
    del cells
    gc.collect()
    assert pa.total_allocated_bytes() == before


@pytest.mark.parametrize("name", ["p.parquet", "p.feather", "p.xlsx"])
def test_files_open_by_path(name):
    frame = pd.DataFrame({"actual": [0, 1, 1, 0], "prob": [0.1, 0.7, 0.3, 0.4]})
    getattr(frame, "to_" + name[2:].replace("xlsx", "excel"))(name)
    sheet = {"sheet": "Sheet1"} if name.endswith("xlsx") else {}
    assert assay.score(name, metric="auc", **sheet).results[0].metrics.auc.value == 0.75
    with pytest.raises(assay.UsageError, match="does not apply"):
        assay.score(frame, sheet="Sheet1")
