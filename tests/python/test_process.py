"""Threads, Ctrl-C and fork. Each script would outlast its time limit if it were held up."""

from concurrent.futures import ThreadPoolExecutor

import assay
import pytest

OPENING = """
import multiprocessing, os, signal, threading, time
import assay
data = assay.generate("waveform:rows=2000")
def endless():
    assay.run(data, "forest:trees=1000", plan="cv:repeats=1000", threads=2)
def quick(_=None):
    return assay.run(data, "nb", threads=2)
"""


def test_other_threads_run_and_ctrl_c_interrupts(script):
    code = """
def interrupt():
    while time.process_time() < start + 0.5:
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
expected, start = quick().results, time.process_time()
other = threading.Thread(target=interrupt)
other.start()
try:
    endless()
except KeyboardInterrupt:
    other.join()
    print(threading.active_count(), quick().results == expected)
"""
    assert script(OPENING + code) == "1 True\n"


@pytest.mark.parametrize(
    ("data", "learner"),
    [
        ("noise:rows=150000", "svm"),
        ("friedman1:rows=150000", "svm:epsilon=0.001"),
        ("noise:rows=8000,features=500", "svm:kernel=linear,cost=1e6"),
        ("noise:rows=1500,features=760", "svm:kernel=linear"),
    ],
)
def test_ctrl_c_stops_svm_and_leaves_nothing(script, data, learner):
    code = f"""
import ctypes, gc
class Heap(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]
mallinfo = ctypes.CDLL(None).mallinfo2
mallinfo.restype = Heap
def bytes_in_use():
    gc.collect()
    counts = mallinfo().counts
    return counts[4] + counts[7]
def interrupt(start):
    while time.process_time() < start + 1:
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
def cancel():
    other = threading.Thread(target=interrupt, args=[time.process_time()])
    other.start()
    try:
        assay.run(big, "{learner}", threads=2)
    except KeyboardInterrupt:
        other.join()
    return bytes_in_use()
signal.signal(signal.SIGINT, signal.default_int_handler)
big, small = assay.generate("{data}"), assay.generate("waveform:rows=100")
expected = assay.run(small, "svm").results
first, second = cancel(), cancel()
for _ in range(3):  # BLIS's pools grow when two threads first overlap; a leak would grow each time
    if second - first >= 100_000:
        first, second = second, cancel()
print(second - first < 100_000, assay.run(small, "svm").results == expected)
"""
    assert script(OPENING + code) == "True True\n"


def test_use_after_fork(script):
    code = """
expected = quick().results
threading.Thread(target=endless, daemon=True).start()
with multiprocessing.get_context("fork").Pool(2) as pool:
    print([result.results == expected for result in pool.map(quick, range(2))], flush=True)
os._exit(0)
"""
    assert script(OPENING + code) == "[True, True]\n"


def test_calls_from_several_threads_agree():
    data = assay.generate("led:rows=200")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: str(assay.run(data, ["c45", "nb"])), range(8)))) == 1
