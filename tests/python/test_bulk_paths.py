"""Quick ways with many rows or names give what the plain ways give."""

import assay
import numpy as np
import pytest
from assay._tables import _texts
from assay._targets import _distinct_rows


@pytest.mark.parametrize("width", [2, 8, 9, 17, 64, 65, 130])
@pytest.mark.parametrize("kind", [bool, np.int64, np.float32])
def test_bits_sort_as_rows_do(width, kind):
    rng = np.random.default_rng(width)
    matrix = np.asfortranarray((rng.random((40, width)) < 0.4)[rng.integers(0, 40, 200)], kind)
    rows, codes = _distinct_rows(matrix)
    plain_rows, plain_codes = np.unique(matrix, axis=0, return_inverse=True)
    assert np.array_equal(rows, plain_rows)
    assert np.array_equal(codes, plain_codes.ravel())


@pytest.mark.parametrize("odd", [0.5, 2, -1, np.nan])
def test_other_values_are_kept_for_the_library_to_judge(odd):
    rows, codes = _distinct_rows(np.array([[1, 0], [0, odd]]))
    assert np.array_equal(rows[codes.ravel()[1]], [0, odd], equal_nan=True)


def test_many_names_are_encoded_as_each_would_be():
    names = ["", "é", "\udcff", *map(str, range(200)), ""]
    assert list(_texts(names)) == [name.encode(errors="surrogateescape") for name in names]
    with pytest.raises(assay.UsageError, match="NUL"):
        _texts([*names, "a\0b"])


def test_two_models_are_ranked_with_ties_shared():
    a, b = np.random.default_rng(1).integers(0, 4, (2, 30)) / 4
    result = assay.compare({"a": a, "b": b}, rows="datasets")
    ranks = {model.model: model.mean_rank for model in result.models}
    lead = np.sign(a - b).mean() / 2
    assert ranks == pytest.approx({"a": 1.5 - lead, "b": 1.5 + lead})
