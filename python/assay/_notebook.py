"""A report's look in a notebook, which other outputs share."""

import secrets

# What a report is embedded with. Each id has it, and each showing puts another in its place.
NUMBER = 2**32 - 1

# Every rule is scoped, and colours come from the notebook's theme.
_STYLE = """<style>
.assay-result { max-width: 54rem; line-height: 1.45; }
.assay-result h2 { margin: 1em 0 0.3em; font-size: 1.15em; }
.assay-result h3 { margin: 0 0 0.3em; font-size: 1em; }
.assay-result figure { margin: 1.2em 0; text-align: left; }
.assay-result .answer p:first-child { font-size: 1.15em; }
.assay-result .notes { padding-left: 1em; border-left: 4px solid #dba33a; }
.assay-result .rows { max-height: 34rem; overflow: auto; }
.assay-result table { margin: 0; border-collapse: collapse; }
.assay-result th, .assay-result td { padding: 0.2em 0.6em; text-align: left; }
.assay-result .number { font-variant-numeric: tabular-nums; text-align: right; }
.assay-result .interval { padding-left: 0; opacity: 0.7; }
.assay-result svg { max-width: 100%; height: auto; }
.assay-result summary { cursor: pointer; }
</style>"""


def show(content: str) -> str:
    content = content.replace(f"frame-{NUMBER}", f"frame-{secrets.randbits(32)}")
    return f'<div class="assay-result">{_STYLE}{content}</div>'
