"""The replay of certificates. Nothing else can make a `Proved`."""

from __future__ import annotations

from contextlib import suppress
from typing import final

from symderive.kernel import determinants, matrices, scalars, signs
from symderive.kernel.algebra import minus, plus, scaled
from symderive.kernel.atoms import Atoms, Instance
from symderive.kernel.bounds.kinks import cases_of, tests_in
from symderive.kernel.bounds.lines import BoundLine, Ceiling, Curved, Tangent
from symderive.kernel.bounds.replay import ABSURD, Bounds
from symderive.kernel.certificates import (
    ByCases,
    Cancel,
    Certificate,
    Cite,
    Combine,
    Inside,
    Line,
    Rejected,
    Squares,
    Squeeze,
    Use,
)
from symderive.kernel.labels import JOINT, SORTS, Label, is_fixed, sort_of
from symderive.kernel.networks import DELTA, Poly, Rational
from symderive.kernel.optima import least_value, minimiser
from symderive.kernel.theory import BUDGET, Statement, Theory
from symderive.terms import Claim, Curvature, Equation, Fact, Shape, Size, Symbol, Unsupported

Hypothesis = Fact | Claim | Curvature


@final
class Replay:
    """The value of each line, worked out when it is asked for, after those that it cites."""

    def __init__(self, theory: Theory, *lines: Line) -> None:
        self.theory = theory
        self.lines = list(lines)
        self._zeros: dict[int, Poly] = {}
        self._cited: dict[Fact | Claim, None] = {}
        self.bounds = Bounds(theory.supposed, self.lines, self.zero)

    def certificate(self) -> Certificate:
        atoms = self.theory.atoms
        sizes, positions = tuple(atoms.sizes), tuple(atoms.positions)
        return Certificate(
            tuple(self.lines), sizes, positions, tuple(atoms.heads), tuple(atoms.pieces)
        )

    def add(self, line: Line) -> int:
        self.lines.append(line)
        return len(self.lines) - 1

    def zero(self, number: int, before: int | None = None) -> Poly:
        if not 0 <= number < (len(self.lines) if before is None else before):
            raise Rejected("a line cites one that does not come before it")
        if number not in self._zeros:
            self._zeros[number] = self._replay(number)
        return self._zeros[number]

    @property
    def cited(self) -> tuple[Hypothesis, ...]:
        return (*self._cited, *filter(None, self.bounds.sources))

    def concludes(self) -> bool:
        """Whether the last lines are all that the claim asks for.

        Those of an inequality are its gap, or each entry that is written out. Before them, for
        the semidefinite order, comes the line that shows the gap to be symmetric.
        """
        theory, count = self.theory, len(self.lines)
        claim, goal = theory.claim, theory.goal
        if count and isinstance(self.lines[-1], BoundLine) and self.bounds.of(count - 1) == ABSURD:
            return True
        if isinstance(claim, Equation):
            return (self.zero(count - 1) if count else {}) == goal
        relation = claim.relation
        wanted = theory.supposed.to_show(goal, claim.left.shape, relation.is_semidefinite)
        if (first := count - len(wanted)) < 0:
            return False
        skew = minus(goal, theory.atoms.transposed(goal)) if relation.is_semidefinite else {}
        if skew and self.zero(first - 1) != skew:
            return False
        return all(
            shown.poly == poly
            and shown.strict >= relation.is_strict
            and shown.provided <= theory.atoms.free_labels(poly)
            for shown, poly in zip(map(self.bounds.of, range(first, count)), wanted, strict=True)
        )

    def _replay(self, number: int) -> Poly:
        atoms, goal = self.theory.atoms, self.theory.goal
        match self.lines[number]:
            case Cite(poly) if law := next((x for x in atoms.laws if x.poly == poly), None):
                if law.source:
                    self._cited[law.source] = None
                return law.poly
            case Combine(uses):
                return plus(*(in_context(atoms, self.zero(use.line, number), use) for use in uses))
            case Inside(atom, lines, power):
                return _congruence(atoms, atom, [self.zero(k, number) for k in lines], power)
            case Squares(line) if self.zero(line, number) == squares(atoms, goal):
                return goal
            case Cancel(line, factor) if signs.is_nonzero(atoms, factor):
                if self.zero(line, number) == atoms.times(factor, goal):
                    return goal
            case Squeeze(line, opposite):
                one, other = self.bounds.of(line, number), self.bounds.of(opposite, number)
                is_general = one.provided | other.provided <= atoms.free_labels(one.poly)
                if is_general and not plus(one.poly, other.poly):
                    return one.poly
        raise Rejected("the line follows from no rule")


class Unfinished(Rejected):
    """The lines do not add up to the claim. No proof rests on `theory`, so a search may use it."""

    def __init__(self, theory: Theory) -> None:
        super().__init__("the certificate does not add up to the claim")
        self.theory = theory


@final
class Proved:
    """Building one is the check: the certificate's last line must be the goal.

    The theory is built here, from the statement alone, so nothing that a search did to its own
    can reach it.
    """

    # Of a proof by cases, these two are those of the last case.
    theory: Theory
    certificate: Certificate
    used: tuple[Hypothesis, ...]
    presupposed: tuple[Fact, ...]

    def __init__(self, statement: Statement, certificate: Certificate | ByCases) -> None:
        if isinstance(certificate, ByCases):
            self._by_cases(statement, certificate)
            return
        theory = Theory(*statement)
        theory.atoms.budget = BUDGET
        replay = Replay(theory, *certificate.lines)
        try:
            _adopt_names(theory, certificate)
            # These lines make new atoms, which any line may then use.
            for number, line in enumerate(certificate.lines):
                if isinstance(line, Inside | Tangent | Ceiling | Curved):
                    with suppress(Rejected, Unsupported):
                        (replay.zero if isinstance(line, Inside) else replay.bounds.of)(number)
            if theory.statement.ordered:
                # Most of those lines lead nowhere, and what they cite is not used.
                replay = Replay(theory, *certificate.lines)
            is_finished = replay.concludes()
        except IndexError:
            raise Rejected("a line refers to something that has no name") from None
        if not is_finished:
            raise Unfinished(theory)
        self.theory, self.certificate = theory, certificate
        self.used = (*theory.substituted, *replay.cited)
        self.presupposed = tuple(dict.fromkeys(theory.lowering.presupposed))

    def _by_cases(self, statement: Statement, certificate: ByCases) -> None:
        if certificate.test not in tests_in(statement):
            raise Rejected("the claim has no such cases")
        cases = cases_of(statement, certificate.test)
        if len(cases) != len(certificate.cases):
            raise Rejected("a case is left out")
        self.used, self.presupposed = (), ()
        for (part, supposed), lines in zip(cases, certificate.cases, strict=True):
            proof = Proved(part, lines)
            self.theory, self.certificate = proof.theory, proof.certificate
            self.used += tuple(x for x in proof.used if x != supposed and x not in self.used)
            self.presupposed += tuple(x for x in proof.presupposed if x not in self.presupposed)


def _adopt_names(theory: Theory, certificate: Certificate) -> None:
    """Number what the search met as the search did, since normal forms are sorted by number."""
    atoms = theory.atoms
    for size in certificate.sizes:
        atoms.sort(size)
    for position in certificate.positions:
        atoms.fixed(position, 0)
    pieces = list(reversed(certificate.pieces[len(atoms.pieces) :]))
    for head in (*certificate.heads[len(atoms.heads) :], None):
        while pieces and all(factor[0] < len(atoms.heads) for factor in pieces[-1]):
            atoms.budget = BUDGET
            atoms.network(*pieces.pop())
        if head and not (atoms.adopt(head) or theory.lowering.moments.adopt(head)):
            raise Rejected("a new head is neither an atom nor a size")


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


def _congruence(atoms: Atoms, atom: Instance, zeros: list[Poly], power: Rational) -> Poly:
    """The atom's power, less the same at changed arguments."""
    if atom not in atoms.made or len(zeros) != len(atoms.heads[atom[0]].arguments):
        raise Rejected("the atom is not in the problem")
    arguments, factor = atoms.arguments_of(*atom), (*atom, power)
    for argument, zero in zip(arguments, zeros, strict=True):
        if not all(map(is_fixed, atoms.free_labels(zero) - atoms.free_labels(argument))):
            raise Rejected("an argument gains an index")
    if power < 0 and not signs.factor_is_nonzero(atoms, factor):
        raise Rejected("the atom may be 0")
    changed = [minus(argument, zero) for argument, zero in zip(arguments, zeros, strict=True)]
    if atoms.kind(factor) == "exp":
        value = scalars.exponential(atoms, scaled(changed[0], power))
    elif atoms.kind(factor) == "abs":
        value = scalars.magnitude(atoms, changed[0], power)
    elif power.denominator == 1:
        value = scalars.integer_power(atoms, _applied(atoms, atom, changed), int(power))
    else:
        raise Rejected("the atom may be negative")
    return minus(atoms.network(factor), value)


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
        case "call" | "norm" | "largest" | "largest eigenvalue", _:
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
