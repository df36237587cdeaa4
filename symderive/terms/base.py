"""What all terms share: they are frozen, compare by syntax, and know their shape."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Self, dataclass_transform

from symderive.terms.operators import Operator
from symderive.terms.sizes import Shape


@dataclass_transform(frozen_default=True, eq_default=False)
class Frozen:
    """A frozen record whose annotations are its fields.

    Dataclasses compile six methods a class on import, which would be a tenth of a short check.
    """

    __match_args__: ClassVar[tuple[str, ...]]
    values: ClassVar[tuple[Any, ...]]  # each record's own; as a ClassVar it is not a field
    _hash: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        fields = (name for name, kind in cls.__annotations__.items() if "ClassVar" not in str(kind))
        inherited = getattr(cls, "__match_args__", ())
        cls.__match_args__ = tuple(dict.fromkeys((*inherited, *fields)))  # type: ignore[misc]

    def __init__(self, *values: Any, **named: Any) -> None:
        names, fields = self.__match_args__, self.__dict__
        fields.update(zip(names, values))  # noqa: B905 (a keyword doubles the cost of the call)
        if named or len(values) != len(names):
            fields.update(named)
            if len(values) > len(names) or not all(hasattr(self, name) for name in names):
                raise TypeError(f"{type(self).__name__} takes {', '.join(names)}")
            values = tuple(getattr(self, name) for name in names)
        fields["values"] = values

    def changed(self, **named: Any) -> Self:
        return type(self)(**(dict(zip(self.__match_args__, self.values, strict=True)) | named))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen")

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.values == other.values)

    def __hash__(self) -> int:
        if not self._hash:
            self.__dict__["_hash"] = hash((type(self).__name__, self.values))
        return self._hash

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        return type(self), self.values

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.values))})"


class Term(Frozen):
    """A formula as its author wrote it. Constructors neither check nor simplify."""

    operator: ClassVar[Operator]

    def find_shape(self) -> Shape:
        raise NotImplementedError

    @cached_property
    def shape(self) -> Shape:
        """Raises ShapeError if any part of the term does not fit."""
        return self.find_shape()

    @property
    def span(self) -> tuple[int, int] | None:
        """Offsets in the author's source. Equality ignores it, and rebuilding drops it."""
        return self.__dict__.get("_span")

    def at_span(self, start: int, end: int) -> Self:
        placed = object.__new__(type(self))
        fields = placed.__dict__
        fields.update(self.__dict__)
        fields["_span"] = start, end
        fields.pop("_parts", None)  # they begin with the term itself, span and all
        return placed
