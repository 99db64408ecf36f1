"""The library's messages name flags; a Python user typed keywords."""

import re
from collections.abc import Container

# Quoted text is the user's own, and a whole command line is for the shell. Those are matched only
# so that they are passed over.
_COMMAND_LINE_WORDS = re.compile(
    r"(?<!\w)'[^'\n]*'"
    r"|`assay\s+list(?:\s+(?P<topic>[\w-]+))?`"
    r"|`assay\s+(?P<command>[a-z]+)(?P<flags>\s+-[^`]*)?`"
    r"|`assay\s[^`]*`|\bassay [a-z]+ [^\n]*?--[^\n]*"
    r"|(?<![\w/.-])(?:--(?P<flag>[a-z]+(?:-[a-z]+)*)|-(?P<letter>[lmo])\b)"
    r"(?: (?!-[lmo]\b)(?P<value>'[^'\n]*'|-?\w[\w-]*(?:[.:=][\w.=-]*\w)?))?",
)
_LETTERS = {"l": "learners", "m": "metric", "o": "output"}

# A word after a flag may be its value or the sentence's next word. These are values.
_NUMBER_OR_PLACEHOLDER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?|[A-Z]+")
_NAME = re.compile(
    r"'.*'|.*[\d:=].*|classification|regression|items|folds|datasets|models|rows|k|comma|point"
    r"|csv|json|html|text|no|qid|cv|holdout|loo|time|permutation|accuracy|brier|mse|rmse"
)


def _respell_flag(match: re.Match[str]) -> str:
    keyword = (match["flag"] or _LETTERS[match["letter"]]).replace("-", "_")
    value = match["value"] or ""
    if _NUMBER_OR_PLACEHOLDER.fullmatch(value):
        return f"{keyword}={value}"
    if not _NAME.fullmatch(value):
        return f"`{keyword}` {value}".rstrip()
    if keyword == "format":
        return f'.render("{value}")'
    return f"{keyword}=False" if value == "no" else f'{keyword}="{value.strip(chr(39))}"'


def flags_in_names(text: str) -> set[str]:
    """Those in the tables of a report's text, such as the --fast of a model "gpt --fast"."""
    rows = (line for line in text.splitlines() if "  " in line.strip())
    return {word for row in rows for word in row.split() if word.startswith("-")}


def in_keywords(message: str, spared: Container[str] = ()) -> str:
    """Reword a message so that it names keywords and functions, but for the flags in `spared`."""

    def respell(match: re.Match[str]) -> str:
        if match["flag"] or match["letter"]:
            return match[0] if match[0].split()[0] in spared else _respell_flag(match)
        if match["command"]:
            flags = match["flags"]
            return f"assay.{match['command']}()" + (f" with{in_keywords(flags)}" if flags else "")
        if match[0].startswith("`assay") and "list" in match[0].split()[1]:
            return f'assay.list("{match["topic"]}")' if match["topic"] else "assay.list()"
        return match[0]

    return _COMMAND_LINE_WORDS.sub(respell, message)
