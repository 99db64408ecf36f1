"""What a notebook shows: a report's look, which other outputs share, and a progress bar."""

import html
import secrets
import sys
import time
from typing import Any

_QUIET_SECONDS = 1
_SECONDS_BETWEEN_UPDATES = 0.2

# What a report is embedded with. Each id has it, and each showing puts another in its place.
NUMBER = 2**32 - 1

# Every rule is scoped, and colours come from the notebook's theme. Jupyter sets all cells to the
# right, by a rule that only a longer selector outweighs.
_STYLE = """<style>
.assay-result { max-width: 54rem; line-height: 1.45; }
.assay-result h2 { margin: 1em 0 0.3em; font-size: 1.15em; }
.assay-result h3 { margin: 0 0 0.3em; font-size: 1em; font-weight: 600; }
.assay-result figure { margin: 1.2em 0; text-align: left; }
.assay-result .answer p:first-child { font-size: 1.15em; }
.assay-result .notes { padding-left: 1em; border-left: 4px solid #dba33a; }
.assay-result .rows { max-height: 34rem; overflow: auto; }
.assay-result table { margin: 0; border-collapse: collapse; }
.assay-result .rows table th,
.assay-result .rows table td { padding: 0.2em 0.6em; text-align: left; }
.assay-result .rows table .number { font-variant-numeric: tabular-nums; text-align: right; }
.assay-result .number, .assay-result .interval { white-space: nowrap; }
.assay-result .rows table .interval { padding-left: 0; opacity: 0.7; }
.assay-result svg { max-width: 100%; height: auto; }
.assay-result summary { cursor: pointer; }
</style>"""


def show(content: str) -> str:
    content = content.replace(f"frame-{NUMBER}", f"frame-{secrets.randbits(32)}")
    return f'<div class="assay-result">{_STYLE}{content}</div>'


class ProgressBar:
    """It appears once a call has taken a second, and only in a notebook."""

    def __init__(self) -> None:
        self.state: tuple[bytes | None, int, int] = None, 0, 0  # the stage, steps done, and of
        self._due = time.monotonic() + _QUIET_SECONDS
        self._output: Any = None

    def show(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
        ipython = sys.modules.get("IPython")
        if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
            return
        stage, done, total = self.state
        words = (stage or b"working").decode() + (f": {done:,} of {total:,}" if total else "")
        amount = f' value="{done}" max="{total}"' if total else ""
        bar = f"<progress{amount}></progress> {html.escape(words)}"
        bundle = {"text/html": bar, "text/plain": words}
        if self._output is None:
            self._output = ipython.display.display(bundle, raw=True, display_id=True)
        else:
            self._output.update(bundle, raw=True)

    def close(self) -> None:
        if self._output is not None:
            self._output.update({"text/html": "", "text/plain": ""}, raw=True)
            self._output = None
