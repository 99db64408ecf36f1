"""Keeps a function's forty keywords from burying the example that its help opens with."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def leading(*names: str) -> Callable[[F], F]:
    """The signature prints only the positional parameters and these. It still has them all."""

    class Signature(inspect.Signature):
        def format(self, **_: Any) -> str:
            every = self.parameters.values()
            shown = [
                each.replace(annotation=each.empty)
                for each in every
                if each.kind is not each.KEYWORD_ONLY or each.name in names
            ]
            text = str(inspect.Signature(shown))
            return text if len(shown) == len(every) else f"{text[:-1]}, ...)"

        __str__ = format

        def __reduce__(self) -> Any:
            return inspect.Signature, (tuple(self.parameters.values()),)

    def decorate(function: F) -> F:
        vars(function)["__signature__"] = Signature.from_callable(function)
        return function

    return decorate
