"""The private BLAS, in a process that has NumPy's, threads and forks."""

import multiprocessing
import threading

import assay
import numpy as np
import pytest

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(700, 40))
Y = X @ RANDOM.normal(size=40) + RANDOM.normal(size=700)


def error(x=X):
    result = assay.run((x, Y), ["linear"], plan="cv:folds=3", metric="mse", threads=2)
    return result.results[0].metrics["mse"].value


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.int16])
def test_the_order_of_a_matrix_changes_nothing(kind):
    x = (X * 100).astype(kind)
    assert error(x) == error(np.asfortranarray(x)) == error(np.repeat(x, 2, axis=1)[:, ::2])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_multiplies_though_it_was_forked_amid_products():
    expected, is_over = error(), threading.Event()

    def keep_busy():
        while not is_over.is_set():
            error()

    thread = threading.Thread(target=keep_busy)
    thread.start()
    try:
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            assert pool.map_async(error, [X] * 4, chunksize=1).get(30) == [expected] * 4
    finally:
        is_over.set()
        thread.join()
