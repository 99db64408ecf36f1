"""Tallies as the tables that bench/results/README.md explains."""

import math
import textwrap

from page import table_head, table_line

from .cell import Table
from .tally import CONTRADICTIONS, Tally, ratio_of

Rows = dict[str, dict[str, Tally]]  # by cell, then by method


def _share(value: float) -> str:
    return "<1%" if 0 < value < 0.005 else f"{value:.0%}"


def entry(tally: Tally, shows_width: bool) -> str:
    if not tally.answers:
        return "no answer"
    text = f"{100 * tally.rate:.1f}"
    if tally.is_default:
        text = f"**{text}**"
    if tally.is_weak:
        text += " ⚠"
    if shows_width and not math.isnan(tally.width):
        text += f" [{tally.width:.3g}]"
    if tally.unanswered:
        text += f" ({_share(tally.unanswered)} none)"
    return text


def _ratio(above: Tally, below: Tally) -> str:
    found = ratio_of(above, below)
    return "no answer" if found is None else f"{100 * found[0]:.1f} ± {100 * found[1]:.1f}"


def render(table: Table, rows: Rows) -> str:
    columns = dict.fromkeys(method for row in rows.values() for method in row)
    methods = [column for column in columns if column != CONTRADICTIONS]
    text = textwrap.fill(table.caption, 100, break_on_hyphens=False) + "\n\n"
    extras = [" as a share of ".join(table.ratio)] if table.ratio else []
    text += table_head([table.heading, *methods, "±", *extras])
    for name, row in rows.items():
        entries = [entry(row[method], table.widths) if method in row else "" for method in methods]
        entries.append(f"{100 * max(tally.error for tally in row.values()):.1f}")
        if table.ratio:
            entries.append(_ratio(*(row[method] for method in table.ratio)))
        text += table_line([name, *entries])
    checks = [row[CONTRADICTIONS].answers for row in rows.values() if CONTRADICTIONS in row]
    if checks:
        found, trials = sum(map(sum, checks)), sum(map(len, checks))
        text += f"\n{CONTRADICTIONS}: {found:,} in {trials:,} trials.\n"
    return text
