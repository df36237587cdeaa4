"""What the code for one operator may ask of the emitter: the code for its operands."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from symderive.numeric.code import Code, Identifiers, call, suffixed
from symderive.numeric.structure import Structure
from symderive.terms import Index, Size, Term


class Emitting(ABC):
    """`variables` gives the Python name of each symbol and size letter.

    The matrices in `inverted` are factorised in any case.
    """

    def __init__(
        self,
        variables: dict[str, str],
        structure: Structure,
        describe: Callable[[Term], str],
        identifiers: Identifiers,
        inverted: set[Term],
    ) -> None:
        self.variables, self.structure, self.describe = variables, structure, describe
        self.identifiers, self.inverted = identifiers, inverted
        self.counters: dict[Index, str] = {}
        self.done: dict[Term, Code] = {}

    @abstractmethod
    def of(self, term: Term) -> Code:
        """A float for a 1×1 term, and a 2-D array or an Operator for any other."""

    @abstractmethod
    def factor(self, term: Term) -> Code:
        """One factor of a chain, or a scalar."""

    @abstractmethod
    def size(self, size: Size) -> Code:
        """An integer."""

    def dense(self, term: Term) -> Code:
        code = self.of(term)
        return suffixed(code, ".dense()") if code.lazy else code

    def array(self, term: Term) -> Code:
        """2-D even if it is a scalar."""
        return call("np.atleast_2d", self.of(term)) if term.shape.is_scalar else self.dense(term)
