"""Simulates how often assay's intervals, tests and verdicts are right, and prints the tables."""

import argparse
import importlib
import pkgutil
import sys
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from page import RESULTS, write_results

from . import groups
from .cell import Cell, Table
from .markdown import Rows, render
from .tally import Tally, simulate

TRIALS = 2000


class Group(NamedTuple):
    description: str
    tables: Sequence[Table]


Groups = Mapping[str, Group]


def load_groups() -> Groups:
    names = [module.name for module in pkgutil.iter_modules(groups.__path__)]
    modules = {name: importlib.import_module(f"{groups.__name__}.{name}") for name in names}
    return {name: Group(each.__doc__ or "", each.TABLES) for name, each in modules.items()}


def parse_arguments(words: Sequence[str], known: Groups) -> argparse.Namespace:
    names = f"Groups: {', '.join(known)}."
    parser = argparse.ArgumentParser(prog="bench/validity", description=__doc__, epilog=names)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a group, or part of a cell's name (all)")
    add("--trials", type=int, metavar="N", help=f"trials a cell ({TRIALS})")
    add("--quick", action="store_true", help="run a few cells; fail if a default is out of bounds")
    add("--write", action="store_true", help=f"replace the groups' pages in {RESULTS}")
    add("--jobs", type=int, default=1, metavar="N", help="processes, which change no result (1)")
    arguments = parser.parse_args(words)
    arguments.groups = [name for name in known if name in arguments.names] or list(known)
    arguments.cells = [name for name in arguments.names if name not in known]
    cells = [
        cell for name in arguments.groups for table in known[name].tables for cell in table.cells
    ]
    for part in arguments.cells:
        if not any(part in cell.name for cell in cells):
            parser.error(f"no group is called '{part}', and no cell's name holds it. {names}")
    if arguments.jobs < 1 or (arguments.trials is not None and arguments.trials < 1):
        parser.error("--jobs and --trials must be at least 1")
    if arguments.write and (arguments.cells or arguments.quick):
        parser.error("--write takes whole groups")
    return arguments


def trials_for(cell: Cell, arguments: argparse.Namespace) -> int:
    """0 for a cell that was not chosen."""
    is_named = not arguments.cells or any(part in cell.name for part in arguments.cells)
    usual = cell.quick if arguments.quick else TRIALS
    return (arguments.trials or usual) if is_named and usual else 0


def run_cell(cell: Cell, trials: int, jobs: int) -> dict[str, Tally]:
    start = time.process_time()
    row = simulate(cell, trials, jobs)
    cost = f", {time.process_time() - start:.1f} s of CPU" if jobs == 1 else ""
    notes = {
        code: share
        for each in row.values()
        if each.is_default
        for code, share in each.notes.items()
    }
    raised = "".join(f"; {code} {share:.0%}" for code, share in notes.items())
    print(f"{cell.name}: {trials} trials{cost}{raised}", file=sys.stderr)
    return row


def run_table(table: Table, arguments: argparse.Namespace) -> Rows:
    chosen = [(cell, trials) for cell in table.cells if (trials := trials_for(cell, arguments))]
    return {cell.name: run_cell(cell, trials, arguments.jobs) for cell, trials in chosen}


def failures(rows: Rows) -> list[str]:
    return [f"{cell}: {name}" for cell, row in rows.items() for name in row if row[name].fails]


def main(words: Sequence[str], known: Groups) -> None:
    arguments = parse_arguments(words, known)
    failed = []
    for group in arguments.groups:
        texts = []
        for table in known[group].tables:
            if rows := run_table(table, arguments):
                texts.append(render(table, rows))
                print(f"\n{texts[-1]}", flush=True)
                failed += failures(rows)
        if arguments.write:
            footing = f"`bench/validity {group}`, {arguments.trials or TRIALS:,} trials a row."
            opening = known[group].description.strip() + "\n"
            write_results("validity", group, "\n".join([opening, *texts, footing]))
    if arguments.quick and failed:
        sys.exit("Out of bounds by more than the simulation's error:\n" + "\n".join(failed))


if __name__ == "__main__":
    main(sys.argv[1:], load_groups())
