"""What all terms share: they are frozen, compare by syntax, and know their shape."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Self, dataclass_transform

from symderive.terms.sizes import Shape


@dataclass_transform(frozen_default=True, eq_default=False)
class Frozen:
    """A frozen record whose annotations are its fields.

    Dataclasses compile six methods a class on import, which would be a tenth of a short check.
    """

    __match_args__: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        cls.__match_args__ = tuple(cls.__annotations__)  # type: ignore[misc]

    def __init__(self, *values: Any, **named: Any) -> None:
        names = self.__match_args__
        self.__dict__.update(zip(names, values, strict=False), **named)
        if len(values) != len(names):
            if len(values) > len(names) or not all(hasattr(self, name) for name in names):
                raise TypeError(f"{type(self).__name__} takes {', '.join(names)}")
            values = tuple(getattr(self, name) for name in names)
        self.__dict__["_values"] = values

    @property
    def values(self) -> tuple[Any, ...]:
        values: tuple[Any, ...] = self.__dict__["_values"]
        return values

    def changed(self, **named: Any) -> Self:
        return type(self)(**(dict(zip(self.__match_args__, self.values, strict=True)) | named))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen")

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self) and self.__dict__["_values"] == other.__dict__["_values"]
        )

    def __hash__(self) -> int:
        known: int | None = self.__dict__.get("_hash")
        if known is None:
            known = self.__dict__["_hash"] = hash((type(self).__name__, self.values))
        return known

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        return type(self), self.values

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.values))})"


class Term(Frozen):
    """A formula as its author wrote it. Constructors neither check nor simplify."""

    def find_shape(self) -> Shape:
        raise NotImplementedError

    @property
    def shape(self) -> Shape:
        """Raises ShapeError if any part of the term does not fit."""
        known: Shape | None = self.__dict__.get("_shape")
        if known is None:
            known = self.__dict__["_shape"] = self.find_shape()
        return known

    @property
    def span(self) -> tuple[int, int] | None:
        """Offsets in the author's source. Equality ignores it, and rebuilding drops it."""
        return self.__dict__.get("_span")

    def at_span(self, start: int, end: int) -> Self:
        placed = type(self)(*self.values)
        placed.__dict__["_span"] = start, end
        return placed
