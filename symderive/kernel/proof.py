"""Certificates, and their replay. Nothing else can make a `Proved`."""

from __future__ import annotations

from typing import NamedTuple, final

from symderive.kernel import determinants, matrices, scalars, signs
from symderive.kernel.algebra import minus, plus, scaled
from symderive.kernel.atoms import Atoms, Instance
from symderive.kernel.labels import JOINT, SORTS, Label, is_fixed, sort_of
from symderive.kernel.networks import DELTA, Factor, Poly, Rational
from symderive.kernel.optima import least_value, minimiser
from symderive.kernel.theory import Theory
from symderive.terms import Equation, Fact, Shape, Size, Symbol


class Rejected(Exception):
    """The certificate does not prove the claim, which may still be true."""


class Use(NamedTuple):
    """An earlier line in a context: relabelled, multiplied, and summed over labels not negative."""

    line: int
    coefficient: Rational = 1
    renaming: tuple[tuple[Label, Label], ...] = ()
    cofactor: tuple[Factor, ...] = ()


class Cite(NamedTuple):
    law: int


class Combine(NamedTuple):
    uses: tuple[Use, ...]


class Inside(NamedTuple):
    """An atom equals the same function of its arguments, each less a line that is 0."""

    atom: Instance
    lines: tuple[int, ...]


class Squares(NamedTuple):
    """The goal is 0, because the line is the sum of the squares of its entries."""

    line: int


# Each line yields a poly that is 0 wherever the hypotheses hold. The last must yield the goal.
Line = Cite | Combine | Inside | Squares


@final
class Proved:
    """Building one is the check. `used` holds the facts and premises that were cited."""

    def __init__(self, theory: Theory, certificate: tuple[Line, ...]) -> None:
        zeros: list[Poly] = []
        for line in certificate:
            zeros.append(_replay(theory, line, zeros))
        if (zeros[-1] if zeros else {}) != theory.goal:
            raise Rejected("the certificate does not add up to the claim")
        self.theory, self.certificate = theory, certificate
        cited = [theory.atoms.laws[line.law].source for line in certificate if isinstance(line, Cite)]
        self.used: tuple[Fact | Equation, ...] = tuple(dict.fromkeys(filter(None, cited)))
        self.presupposed: tuple[Fact, ...] = tuple(dict.fromkeys(theory.lowering.presupposed))


def _replay(theory: Theory, line: Line, zeros: list[Poly]) -> Poly:
    atoms = theory.atoms
    try:
        match line:
            case Cite(law):
                return atoms.laws[law].poly
            case Combine(uses):
                return plus(*(in_context(atoms, zeros[use.line], use) for use in uses))
            case Inside(atom, lines):
                return congruence(atoms, atom, [zeros[k] for k in lines])
            case Squares(k) if zeros[k] == squares(atoms, theory.goal):
                return theory.goal
    except IndexError:
        raise Rejected("the certificate cites what does not exist") from None
    raise Rejected("the line is not the sum of the goal's squares")


def squares(atoms: Atoms, poly: Poly) -> Poly:
    variables = sorted(x for x in atoms.free_labels(poly) if not is_fixed(x))
    return atoms.summed(atoms.times(poly, poly), variables)


def in_context(atoms: Atoms, zero: Poly, use: Use) -> Poly:
    for old, new in use.renaming:
        if old >= 0 or is_fixed(old) or sort_of(old) != sort_of(new) or new >= 2 * JOINT * SORTS:
            raise Rejected("a label is replaced by one of another kind")
    for factor in use.cofactor:
        head, labels, power = factor
        if any(x >= 2 * JOINT * SORTS for x in labels):
            raise Rejected("a cofactor reaches into a sum")
        if head == DELTA and (len(labels) != 2 or len({*map(sort_of, labels)}) > 1):
            raise Rejected("a delta joins different ranges")
        if power < 0 and not signs.factor_is_nonzero(atoms, factor):
            raise Rejected("a cofactor divides by what may be 0")
        if power.denominator > 1 and atoms.kind(factor) not in signs.NEVER_NEGATIVE:
            raise Rejected("a cofactor takes a root of what may be negative")
    return scaled(atoms.within(zero, dict(use.renaming), use.cofactor), use.coefficient)


def congruence(atoms: Atoms, atom: Instance, zeros: list[Poly]) -> Poly:
    """The atom, less its value at changed arguments."""
    head, labels = atom
    arguments = atoms.arguments_of(head, labels)
    if atom not in atoms.made or len(zeros) != len(arguments):
        raise Rejected("the atom is not in the problem")
    for argument, zero in zip(arguments, zeros, strict=True):
        if not all(map(is_fixed, atoms.free_labels(zero) - atoms.free_labels(argument))):
            raise Rejected("an argument gains an index")
    changed = [minus(argument, zero) for argument, zero in zip(arguments, zeros, strict=True)]
    return minus(atoms.network((head, labels, 1)), _applied(atoms, atom, changed))


def _applied(atoms: Atoms, atom: Instance, arguments: list[Poly]) -> Poly:
    (kind, detail, *_), first = atoms.heads[atom[0]], arguments[0]
    match kind, detail:
        case _ if kind in scalars.FUNCTIONS:
            return scalars.FUNCTIONS[kind](atoms, first)
        case "power", _:
            return scalars.count_power(atoms, first, atoms.arguments_of(*atom)[1])
        case "det", Size() as size:
            return determinants.determinant(atoms, first, size)
        case "product", Size() as size:
            return scalars.product_over(atoms, first, atoms.row(size))
        case "min", Symbol() as variable:
            return least_value(atoms, first, variable)
    # The rest return matrices, whose axes are the atom's last labels.
    axes = _axes_of(atoms, kind, detail)
    match kind, detail:
        case "inverse", Size() as size:
            value = matrices.inverse(atoms, first, size)
        case "root", Size() as size:
            value = matrices.root(atoms, first, size)
        case "argmin", Symbol() as variable:
            value = minimiser(atoms, first, variable)
        case "call" | "norm", _:
            value = atoms.use(atoms.whole(kind, detail, arguments, axes))[0]
        case _:
            raise Rejected("the atom's arguments cannot be changed")
    return atoms.renamed(value, dict(zip(axes, atom[1][len(atom[1]) - len(axes) :], strict=True)))


def _axes_of(atoms: Atoms, kind: str, detail: object) -> list[Label]:
    match detail:
        case Size():
            return atoms.axes(Shape(detail, detail))
        case Symbol():
            return atoms.axes(detail.shape)
        case (_, Shape() as shape, *_) if kind == "call":
            return atoms.axes(shape)
    return []
