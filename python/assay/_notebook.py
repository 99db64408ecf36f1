"""Makes the report's web page fit inside a notebook, which other outputs share."""

import re
import uuid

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

# The library escapes '<' and '"' in the user's text, so these match only its own markup.
_NEEDS_PAGE = re.compile(r'<(nav|script|ol(?= class="choices"))\b.*?</\1>', re.DOTALL)
_METHODS = re.compile(r'<section id="methods">\s*<h2>Methods</h2>(.*?)</section>', re.DOTALL)
_ID = re.compile(r'( id="|="url\(#)')


def to_fragment(page: str) -> str:
    """The page's content with no script, and with no style or id that reaches outside it."""
    body = page.partition("<main>")[2].rpartition("</main>")[0]
    body = _NEEDS_PAGE.sub("", body).replace("<h2>Evidence</h2>", "")
    body = _METHODS.sub(r"<details><summary>Methods and inputs</summary>\1</details>", body)
    body = body.replace("<section id=", "<section class=")
    body = _ID.sub(rf"\1assay-{uuid.uuid4().hex[:8]}-", body)
    return f'<div class="assay-result">{_STYLE}{body}</div>'
