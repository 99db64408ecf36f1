"""The exceptions that assay raises."""

from typing import Any

from ._wording import in_keywords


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


_BY_STATUS: dict[int, type[Exception]] = {
    1: InputError,
    2: UsageError,
    3: FileError,
    4: MemoryError,
    6: LearnerError,
}


def exception_for(status: int, message: str) -> Exception:
    kind = MissingFileError if ": no such file;" in message else _BY_STATUS.get(status, Error)
    return kind(in_keywords(message))
