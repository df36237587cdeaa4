"""What a search hands to the kernel: plain data, which can be saved and checked again."""

from __future__ import annotations

from typing import NamedTuple

from symderive.kernel.atoms import Instance
from symderive.kernel.bounds.lines import BoundLine
from symderive.kernel.labels import Label
from symderive.kernel.networks import Factor, Head, Poly, Rational
from symderive.terms import Size, Term


class Rejected(Exception):
    """The certificate does not prove the claim, which may still be true."""


class Use(NamedTuple):
    """An earlier line in a context: relabelled, multiplied, and summed over labels not negative."""

    line: int
    coefficient: Rational = 1
    renaming: tuple[tuple[Label, Label], ...] = ()
    cofactor: tuple[Factor, ...] = ()


class Cite(NamedTuple):
    """One of the theory's laws."""

    law: Poly


class Combine(NamedTuple):
    uses: tuple[Use, ...]


class Inside(NamedTuple):
    """A power of an atom keeps its value when each argument loses a line that is 0."""

    atom: Instance
    lines: tuple[int, ...]
    power: Rational = 1


class Squares(NamedTuple):
    """The goal is 0, because the line is the sum of the squares of its entries."""

    line: int


class Cancel(NamedTuple):
    """The goal is 0, because the line is the goal times a factor that is nowhere 0."""

    line: int
    factor: Poly


class Squeeze(NamedTuple):
    """A poly is 0, because one line shows it to be nonnegative and the other its opposite."""

    line: int
    opposite: int


# Each line yields a poly that is 0, or else nonnegative, wherever the hypotheses hold.
Line = Cite | Combine | Inside | Squares | Cancel | Squeeze | BoundLine


class Certificate(NamedTuple):
    """The lines, and the sizes, positions, heads and pieces that they refer to by number.

    Those tables only give names. The kernel takes no law, sign or symmetry from them on trust.
    """

    lines: tuple[Line, ...] = ()
    sizes: tuple[Size, ...] = ()
    positions: tuple[Size, ...] = ()
    heads: tuple[Head, ...] = ()
    pieces: tuple[tuple[Factor, ...], ...] = ()


class ByCases(NamedTuple):
    """A certificate for each sign that `test` may have."""

    test: Term
    cases: tuple[Certificate | ByCases, ...]
