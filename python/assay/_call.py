"""Long calls into the library, made so that Ctrl-C can stop them."""

import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import Error
from ._library import ProgressCallback
from ._notebook import ProgressBar

T = TypeVar("T")

# A signal that the kernel gives to another thread does not wake a waiting one.
_SIGNAL_POLL_SECONDS = 0.05


class Call:
    """Does C work on a thread of its own, while the calling thread waits.

    Python raises KeyboardInterrupt wherever the main thread is, and ctypes discards an exception
    that is raised in a callback. So the main thread must stay out of callbacks.
    """

    def __init__(self) -> None:
        stopped = self.stopped = threading.Event()
        bar = self._bar = ProgressBar()

        def on_progress(_user: object, progress: Any) -> bool:
            bar.state = progress[0].stage, progress[0].done, progress[0].total
            return stopped.is_set()

        self.on_progress = ProgressCallback(on_progress)
        self._errands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()

    def run(self, work: Callable[[], T]) -> T:
        """Return what `work` does. An exception on this thread stops it, and is then raised."""
        values: list[T] = []
        errors: list[BaseException] = []

        def attempt() -> None:
            try:
                values.append(work())
            except BaseException as error:
                errors.append(error)
            self._errands.put(None)

        thread = threading.Thread(target=attempt, name="assay", daemon=True)
        try:
            thread.start()
            self._serve()
        except BaseException:
            self.stopped.set()
            raise
        finally:
            self._bar.close()
            if thread.is_alive():
                thread.join()  # a second Ctrl-C leaves it behind, with all that it borrows
        if errors:
            raise errors.pop().with_traceback(None)
        return values.pop()

    def delegate(self, errand: Callable[[], T]) -> T:
        """From a callback, have the calling thread do `errand`.

        If that raises, `run` raises the same exception, and this raises Error.
        """
        answers: queue.SimpleQueue[T] = queue.SimpleQueue()
        self._errands.put(lambda: answers.put(errand()))
        while not self.stopped.is_set():
            try:
                return answers.get(timeout=_SIGNAL_POLL_SECONDS)
            except queue.Empty:
                continue
        raise Error("the call was stopped")

    def _serve(self) -> None:
        while True:
            self._bar.show()
            try:
                errand = self._errands.get(timeout=_SIGNAL_POLL_SECONDS)
            except queue.Empty:
                continue
            if errand is None:
                return
            errand()
