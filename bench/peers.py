"""The peers: `peers.py NAME FILE` prints its answer, then its seconds after start-up.

A peer imports what it alone needs and returns its work, so that the clock starts after the imports.
"""

import sys
import time
from collections.abc import Callable
from importlib import import_module

Work = Callable[[str], float]
THREADS = 2

if __name__ == "__main__":
    module, name = sys.argv[1].split(".")
    work: Work = getattr(import_module(f"peers_{module}"), name)()
    start = time.perf_counter()
    answer = float(work(sys.argv[2]))
    print(answer, time.perf_counter() - start)
