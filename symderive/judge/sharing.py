"""The judge's answers depend on their questions alone, so another process may give them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar, cast

Asked = ParamSpec("Asked")
Answer = TypeVar("Answer")
# It is given the question, the way to work out the answer, and the answer for a right step.
Source = Callable[[Hashable, Callable[[], Any], Any], Any]

_sources: list[Source] = []


def shared(usual: object) -> Callable[[Callable[Asked, Answer]], Callable[Asked, Answer]]:
    def decorated(work: Callable[Asked, Answer]) -> Callable[Asked, Answer]:
        @wraps(work)
        def asked(*values: Asked.args, **named: Asked.kwargs) -> Answer:
            if not _sources:
                return work(*values, **named)
            question = work.__name__, values, *named.items()
            return cast(Answer, _sources[-1](question, partial(work, *values, **named), usual))

        return asked

    return decorated


@contextmanager
def answered_by(source: Source) -> Iterator[None]:
    _sources.append(source)
    try:
        yield
    finally:
        _sources.pop()
