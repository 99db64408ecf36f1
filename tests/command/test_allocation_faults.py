"""Each job gives its usual output or says that memory ran out, whichever allocation is refused.

With ASSAY_ALLOCATIONS=every, each allocation is refused in turn. With `new`, the default, those
are left out that only repeat a chain of calls, as in a loop.
"""

import os
import re
import shlex
import subprocess

import jobs
import pytest

THREADED = ("run two.csv -l nb --plan cv:folds=3", "score binary.csv -m f1 --resamples 100")


def sweep(assay, lines):
    program = assay.program.with_name("fail_allocations")
    if not program.exists():
        pytest.skip("fail_allocations is built only with ASSAY_TESTS")
    assay.write("jobs", "".join("\t".join(shlex.split(line)) + "\n" for line in lines))
    done = subprocess.run(
        [program, os.environ.get("ASSAY_ALLOCATIONS", "new"), "jobs"],
        cwd=assay.folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    print(done.stdout)
    assert done.returncode == 0
    assert int(re.fullmatch(r"refused (\d+) of \d+ allocations\n", done.stdout)[1]) > len(lines)


@pytest.fixture
def listing(assay):
    if assay.is_sanitized() and "ASSAY_ALLOCATIONS" not in os.environ:
        pytest.skip("it is slow under a sanitizer; set ASSAY_ALLOCATIONS to run it")
    jobs.write_inputs(assay)
    jobs.write_saved_inputs(assay)
    return assay.json("list")


def on_one_thread(*groups):
    return [f"{line} --threads 1" for group in groups for line in group]


def test_reading_and_analysing(assay, listing):
    groups = jobs.reading_jobs(), jobs.analysis_jobs(listing), jobs.method_jobs(assay, listing)
    sweep(assay, on_one_thread(*groups))


def test_training(assay, listing):
    threaded = [f"{line} --threads 3" for line in THREADED]
    sweep(assay, ["library", *on_one_thread(jobs.training_jobs(listing)), *threaded])
