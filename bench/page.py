"""Writes measured tables into the docs."""

import sys
from collections.abc import Iterable
from pathlib import Path


def table_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def table_head(names: list[str]) -> str:
    return table_line(names) + "|---" * len(names) + "|\n"


def replace_marked(page: Path, name: str, text: str) -> None:
    """Puts `text` between the page's two comments that bear `name`."""
    opening, closing = f"<!-- {name} -->\n", f"<!-- end of {name} -->\n"
    before, _, rest = page.read_text().partition(opening)
    _, found, after = rest.partition(closing)
    if not found:
        sys.exit(f"{page} lacks the markers {opening.strip()} and {closing.strip()}")
    page.write_text(f"{before}{opening}\n{text}\n\n{closing}{after}")
