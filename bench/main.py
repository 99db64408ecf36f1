"""Times assay beside its peers, checks that the answers agree, and prints Markdown tables."""

import argparse
import os
import re
import subprocess
import sys
import textwrap
import time
import warnings
from importlib.metadata import version
from pathlib import Path

from measure import ASSAY
from page import RESULTS, replace_marked, table_head, table_line, write_results
from peers_usual import WEKA
from suites import DESCRIPTIONS, DISAGREE, SUITES, Suite
from wide.job import Job
from workloads import Workload

PAGE = Path("docs/performance.md")
PEER_PACKAGES = {
    "fastest": ["numpy", "numba", "polars", "scipy", "scikit-learn"],
    "usual": ["pandas", "scikit-learn", "scipy", "rapidstats"],
    "votes": ["evalica", "arena-rank", "pandas"],
    "wide": ["numpy", "polars", "scipy", "scikit-learn", "scikit-learn-intelex"],
    "variants": ["numpy", "numba", "polars", "scikit-learn"],
}


def short_name(workload: Workload | Job) -> str:
    return workload.name.split(":")[0]


def first_line(*command: str) -> str:
    return subprocess.check_output(command, text=True).splitlines()[0]


def conditions(suite: str) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else os.uname().machine
    versions = [first_line(ASSAY, "--version")]
    versions += [f"{package} {version(package)}" for package in PEER_PACKAGES.get(suite, [])]
    if suite in PEER_PACKAGES:
        versions.append(first_line(sys.executable, "--version"))
    if suite == "usual":
        versions.append("Weka " + first_line("java", "-cp", WEKA, "weka.core.Version"))
    return f"`bench/speed {suite}` on {processor}, {os.cpu_count()} cores: {', '.join(versions)}."


def run_suite(suite: Suite, chosen: list[Workload | Job], fraction: float) -> str:
    """Prints each row as it is measured, and returns all that it printed."""
    text, printed = suite.preface(fraction), 0
    for workload in chosen:
        row = {"Workload": workload.name} | suite.row(workload, fraction)
        if workload is chosen[0]:
            text += table_head(list(row))
        text += table_line(row.values())
        print(text[printed:], end="", flush=True)
        printed = len(text)
    return text


def write_table(suite: str, text: str) -> None:
    footing = textwrap.fill(conditions(suite), 100, break_on_hyphens=False)
    if suite == "fastest":
        replace_marked(PAGE, suite, f"{text}\n{footing}")
    else:
        write_results("speed", suite, f"{DESCRIPTIONS[suite]}\n\n{text}\n{footing}")


def parse_arguments() -> argparse.Namespace:
    known = dict.fromkeys(short_name(each) for suite in SUITES.values() for each in suite.workloads)
    names = f"Suites: {', '.join(SUITES)}. Workloads: {', '.join(known)}."
    parser = argparse.ArgumentParser(prog="bench/speed", description=__doc__, epilog=names)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a suite or a workload (all)")
    parser.add_argument("--fraction", type=float, default=1, help="shrink the data to this share")
    parser.add_argument("--write", action="store_true", help=f"update {PAGE} and {RESULTS}")
    arguments = parser.parse_args()
    arguments.suites = [name for name in SUITES if name in arguments.names] or list(SUITES)
    arguments.workloads = set(arguments.names) - set(SUITES)
    if unknown := arguments.workloads - set(known):
        parser.error(f"nothing is called {', '.join(sorted(unknown))}. {names}")
    if not 0 < arguments.fraction <= 1:
        parser.error("--fraction must be above 0 and at most 1")
    if arguments.write and (arguments.workloads or arguments.fraction < 1):
        parser.error("--write takes whole suites at full size")
    arguments.workloads = arguments.workloads or set(known)
    return arguments


def main() -> None:
    arguments = parse_arguments()
    warnings.simplefilter("ignore")  # the peers', as when they stop short
    tables = {}
    for name in arguments.suites:
        suite, start = SUITES[name], time.perf_counter()
        chosen = [each for each in suite.workloads if short_name(each) in arguments.workloads]
        if not chosen:
            continue
        print(f"## {name}\n", flush=True)
        tables[name] = run_suite(suite, chosen, arguments.fraction)
        print(f"\n{conditions(name)} It took {time.perf_counter() - start:.0f} s.\n")
        if arguments.write and DISAGREE not in tables[name]:
            write_table(name, tables[name])
    if not tables:
        sys.exit("Those suites have none of those workloads")
    if failed := [name for name, text in tables.items() if DISAGREE in text]:
        sys.exit(f"Answers differ in: {', '.join(failed)}. Such a table is never written.")


if __name__ == "__main__":
    main()
