"""The exceptions that assay raises."""

import re
from typing import Any


class Error(Exception):
    """The base of all of assay's exceptions."""


class InputError(Error, ValueError):
    """The data cannot be read, or cannot answer the question."""


class UsageError(Error, ValueError):
    """An unknown name, or a keyword whose value is out of range."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class LearnerError(Error, RuntimeError):
    """A learner could not train or predict. `result` is what the others gave, if they finished."""

    result: Any = None


class MissingFileError(FileError, FileNotFoundError):
    """The FileError that code written for open() expects."""


for _kind in (Error, InputError, UsageError, FileError, LearnerError):
    _kind.__module__ = "assay"

_BY_STATUS: dict[int, type[Exception]] = {
    1: InputError,
    2: UsageError,
    3: FileError,
    4: MemoryError,
    6: LearnerError,
}

# Quoted text is the user's own, and is matched only so that it is passed over.
_COMMAND_LINE_WORDS = re.compile(
    r"(?<!\w)'[^']*'"
    r"|`assay list(?: (?P<topic>[\w-]+))?`"
    r"|(?<![\w/.-])(?:--(?P<flag>[a-z]+(?:-[a-z]+)*)|-(?P<letter>[lm])\b)"
    r"(?: (?P<choice>classification|regression|items|folds|datasets|models)\b(?= *(?:[,;.]|$)))?"
)
_LETTERS = {"l": "learners", "m": "metric"}


def _respell(match: re.Match[str]) -> str:
    if match[0].startswith("'"):
        return match[0]
    if match[0].startswith("`"):
        return f'assay.list("{match["topic"]}")' if match["topic"] else "assay.list()"
    keyword = (match["flag"] or _LETTERS[match["letter"]]).replace("-", "_")
    return f'{keyword}="{match["choice"]}"' if match["choice"] else f"`{keyword}`"


def in_keywords(message: str) -> str:
    """Reword a message of the library's so that it names keywords, not flags."""
    return _COMMAND_LINE_WORDS.sub(_respell, message)


def exception_for(status: int, message: str) -> Exception:
    kind = MissingFileError if ": no such file;" in message else _BY_STATUS.get(status, Error)
    return kind(in_keywords(message))
