"""Threads, Ctrl-C and fork. Each script would outlast its time limit if it were held up."""

from concurrent.futures import ThreadPoolExecutor

import assay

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
