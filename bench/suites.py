"""The suites. Each turns a workload into one row of its table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import floors
import measure
import wide
import workloads
from measure import Run, assay_command, megabytes, run_in_turn, seconds
from wide.job import Job, ratios
from workloads import Workload

DISAGREE = "DIFFER"
SCALE = 10
WIDTH_STEP = 4
# How many times the work grows with ten times the rows; n log n is taken as 12.
NEEDED_GROWTH = {"score": 12, "delong": 12, "tree": 12, "neighbours": 100, "loo-neighbours": 100}
Row = dict[str, str]


@dataclass(frozen=True)
class Suite:
    workloads: list[Workload] | list[Job]
    row: Callable[[Any, float], Row]
    preface: Callable[[float], str] = lambda _: ""


def duration(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def ratio(value: float) -> str:
    if value < 1:
        return f"{value:.2f}x"
    return f"{value:.1f}x" if value < 20 else f"{value:.0f}x"


def memory(runs: list[Run]) -> str:
    return f"{megabytes(runs):,.0f} MB"


def against_peers(workload: Workload, fraction: float) -> Row:
    workload = workload.shrunk(fraction)
    peers = [measure.peer_command(peer, workload) for peer in workload.peers]
    own, *others = run_in_turn(assay_command(workload), *peers)
    quickest = min(others, key=seconds)
    after_start = min(map(measure.seconds_after_start, others))
    answer = measure.assay_answer(workload, own)
    answers = [measure.peer_answer(runs) for runs in others]
    agree = all(abs(answer - other) <= workload.tolerance for other in answers)
    listed = ", ".join(f"{value:.5g}" for value in (answer, *answers))
    return {
        "assay": duration(seconds(own)),
        "Peer": duration(seconds(quickest)),
        "Ratio": ratio(seconds(quickest) / seconds(own)),
        "Peer after start-up": duration(after_start),
        "Ratio after start-up": ratio(after_start / seconds(own)),
        "assay's memory": memory(own),
        "Peer's memory": memory(quickest),
        "Answers": listed if agree else f"{DISAGREE}: {listed}",
    }


def threads(workload: Workload, fraction: float) -> Row:
    workload = workload.shrunk(fraction)
    one, two = run_in_turn(assay_command(workload, 1), assay_command(workload, 2))
    return {
        "One thread": duration(seconds(one)),
        "Two threads": duration(seconds(two)),
        "Gain": ratio(seconds(one) / seconds(two)),
        "Memory, one": memory(one),
        "Memory, two": memory(two),
        "Output": "identical" if len({run.output for run in one + two}) == 1 else DISAGREE,
    }


def scale(workload: Workload, fraction: float) -> Row:
    sizes = workload.shrunk(fraction), workload.shrunk(fraction * SCALE)
    small, large = run_in_turn(*map(assay_command, sizes))
    return {
        "Rows": f"{sizes[1].data.rows:,}",
        "Time": duration(seconds(large)),
        "Growth": ratio(seconds(large) / seconds(small)),
        "The method needs": f"{NEEDED_GROWTH.get(workload.name, SCALE)}x",
        "Memory": memory(large),
        "Memory's growth": ratio(megabytes(large) / megabytes(small)),
    }


def shapes(workload: Workload, fraction: float) -> Row:
    width = max(3, round(workload.data.width * fraction / WIDTH_STEP))
    widths = width, width * WIDTH_STEP
    sizes = [replace(workload, data=replace(workload.data, width=each)) for each in widths]
    small, large = run_in_turn(*(assay_command(size, output="text") for size in sizes))
    return {
        "Rows": f"{workload.data.rows:,}",
        "Sizes": f"{widths[0]:,} and {widths[1]:,}",
        "Smaller": duration(seconds(small)),
        "Larger": duration(seconds(large)),
        "Exponent": f"{math.log(seconds(large) / seconds(small), WIDTH_STEP):.1f}",
        "The method needs": str(dict(workloads.SHAPES)[workload]),
        "Memory": f"{memory(small)} and {memory(large)}",
    }


def hardware_rates(fraction: float) -> str:
    rates = floors.machine(fraction)
    return (
        f"An empty process takes {duration(rates.start)}. In a second, two threads read "
        f"{rates.file_bytes / 1e9:.1f} GB from the page cache or {rates.memory_bytes / 1e9:.1f} GB "
        f"from memory, do {rates.multiply_adds / 1e9:.0f} billion single-precision multiply-adds, "
        f"or draw {rates.random_bytes / 1e9:.1f} GB of random bits.\n\n"
    )


def hardware(workload: Workload, fraction: float) -> Row:
    workload, rates = workload.shrunk(fraction), floors.machine(fraction)
    reading = rates.start + workload.data.path().stat().st_size / rates.file_bytes
    work, working = floors.least_work(workload, rates)
    taken = seconds(run_in_turn(assay_command(workload))[0])
    return {
        "Start and read": duration(reading),
        "Least work": work,
        "Floor": duration(reading + working),
        "assay": duration(taken),
        "Distance": ratio(taken / (reading + working)),
    }


def everywhere(job: Job, fraction: float) -> Row:
    found, timing, agrees = ratios(job, fraction)
    sizes = {"Rows": f"{job.small:,} and {job.large:,}", "assay": duration(timing.python)}
    peer = {"Peer": timing.peer_name if agrees else f"{DISAGREE}: {timing.peer_name}"}
    return sizes | peer | {title: ratio(value) for title, value in found.items()}


# What opens each suite's page. The table of "fastest" is in docs/performance.md instead.
DESCRIPTIONS = {
    "usual": "Each library is called in the ordinary way, and only rapidstats uses both "
    "threads. Weka's J48 is the same algorithm as `c45`, and its time includes "
    "starting Java.",
    "votes": "`compare` on 2 million votes among 200 models. assay gives ratings, intervals, "
    "ranks and all pairs; arena-rank ratings and intervals; evalica only ratings. The"
    " answer is the gap from the best rating to the worst.",
    "variants": "Scores with all their digits, and features with few ties, show what the times "
    "owe to short numbers. Iris shows the fixed cost of a run.",
    "wide": "Metrics, learners, formats and commands beside their quickest peers, in one warm "
    "process, by the best of up to five runs. Small, Large and Ten times are ratios "
    "from Python, at three sizes. At the large size, C counts only the time within "
    "the library, and Command sets a whole process against the peer and polars' "
    "reading.",
    "threads": "One thread against two. The output must be the same, byte for byte.",
    "scale": "assay alone, on ten times the rows. Fixed costs make growth look smaller, and "
    "data that outgrows the processor's cache makes it larger.",
    "shapes": "assay alone, with text output, at two sizes and the same rows. The exponent is "
    "the power of the size that time follows between them.",
    "hardware": "A floor is an empty process, plus reading the file, plus the plain method's "
    "least work, each at the rate that NumPy or the kernel reaches here. It charges "
    "nothing for parsing or output, and a shortcut can pass it.",
}

SUITES = {
    "fastest": Suite(workloads.NINE, against_peers),
    "usual": Suite(workloads.USUAL, against_peers),
    "votes": Suite(workloads.VOTES, against_peers),
    "variants": Suite(workloads.VARIANTS, against_peers),
    "wide": Suite(wide.JOBS, everywhere),
    "threads": Suite(workloads.NINE, threads),
    "scale": Suite(workloads.NINE, scale),
    "shapes": Suite([workload for workload, _ in workloads.SHAPES], shapes),
    "hardware": Suite(workloads.NINE, hardware, hardware_rates),
}
