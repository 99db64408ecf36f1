"""Makes the report's web page fit inside a notebook."""

import html


def to_fragment(page: str) -> str:
    return f'<iframe sandbox="allow-scripts" width="100%" height="600" srcdoc="{html.escape(page)}"></iframe>'
