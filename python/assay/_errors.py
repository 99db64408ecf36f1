"""The exceptions that assay raises."""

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


_BY_STATUS: dict[int, type[Exception]] = {
    1: InputError,
    2: UsageError,
    3: FileError,
    4: MemoryError,
    6: LearnerError,
}
_NO_SUCH_FILE, _NO_PROBABILITIES = 1, 2  # assay_cause


def exception_for(status: int, cause: int, message: str) -> Exception:
    kind = MissingFileError if cause == _NO_SUCH_FILE else _BY_STATUS.get(status, Error)
    if cause == _NO_PROBABILITIES:
        return kind(f"{message}. An estimator gives them when wrapped in CalibratedClassifierCV")
    return kind(message)
