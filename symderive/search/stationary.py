"""Guesses at the best point of a problem. Whether one is right is for the kernel to say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.kernel.algebra import merged
from symderive.kernel.factoring import factorise
from symderive.kernel.networks import Monomial, Poly
from symderive.kernel.optimality.changes import rescalings
from symderive.kernel.optimality.convexity import is_affine
from symderive.kernel.optimality.programs import (
    SYMMETRIC,
    Point,
    Program,
    as_bound,
    at,
    is_zero,
    placed,
)
from symderive.kernel.optimality.witnesses import Witness, direction, eigenvector
from symderive.kernel.theory import Theory
from symderive.search import simplify as simplifying
from symderive.search.multipliers import level_of
from symderive.search.raising import Raising
from symderive.terms import Context, Equation, Inequality, Symbol, Term, free_names

_MOST_PARTIAL = 3


def simplify(term: Term, context: Context) -> Term | None:
    """The kernel may write a symmetric matrix transposed, which a reader would not."""
    plain = simplifying.simplify(term, context)
    for fact in (fact for fact in context.facts if fact.property in SYMMETRIC):
        plain = plain and t.rename(plain, t.Transpose(fact.term), fact.term)
    return plain


def witnesses(program: Program, hints: Sequence[Term] = ()) -> Iterator[Witness]:
    """`hints` are terms in which the point may be written out."""
    for point in points(program, hints):
        yield Witness(point, program.value_at(point))
    if len(program.variables) == 1 and program.variables[0].shape.columns == t.ONE:
        for scaled in (program, *(other for other, _ in rescalings(program))):
            yield from _on_a_sphere(scaled, program)


def points(program: Program, hints: Sequence[Term] = ()) -> Iterator[Point]:
    """Several variables are eliminated one at a time, from the last."""
    *others, last = program.variables
    if not others:
        values = (*_values(program, last), *_written_in(hints, program, last))
        indices = t.free_indices(program.objective)
        yield from ({last: x} for x in dict.fromkeys(values) if t.free_indices(x) <= indices)
        return
    ties = [t.subtract(*x.sides) for x in program.constraints if isinstance(x, Equation)]
    solved = [root for tie in ties for root in roots(tie, last, program.context)]
    guesses = solved or chain(_values(program, last), [t.Zero(last.shape)])
    for value in islice((x for x in guesses if not t.free_indices(x)), _MOST_PARTIAL):
        rest = program._replace(
            variables=tuple(others),
            objective=at(program.objective, {last: value}),
            constraints=tuple(placed(one, {last: value}) for one in program.constraints),
        )
        yield from ({**point, last: at(value, point)} for point in points(rest))


def _written_in(hints: Sequence[Term], program: Program, variable: Symbol) -> Iterator[Term]:
    for part in (part for hint in hints for part in t.subterms(hint)):
        factors = t.factors_of(part)
        for start in range(len(factors)):
            with suppress(t.ShapeError):
                tail = t.product(*factors[start:])
                is_free = not t.free_indices(tail) and not program.names & free_names(tail)
                if is_free and tail.shape == variable.shape and not tail.shape.is_scalar:
                    yield tail
    yield t.Zero(variable.shape)


def _gaps(program: Program) -> Iterator[tuple[Term, bool]]:
    """Yields what each constraint keeps at or above 0, and whether it keeps it at 0."""
    for stated in map(as_bound, program.constraints):
        if isinstance(stated, Equation):
            yield t.subtract(*stated.sides), True
        elif isinstance(stated, Inequality) and stated.relation in ("<=", ">="):
            yield stated.gap, False


def _values(program: Program, variable: Symbol) -> Iterator[Term]:
    context, gaps = program.inside, [x for x in _gaps(program) if variable.name in free_names(x[0])]
    plain = context.changed(premises=())
    objectives = [*(other.objective for other, _ in rescalings(program)), program.objective]
    if variable.shape.is_scalar:
        slopes = (t.Derivative(objective, variable) for objective in objectives)
        stationary = [root for slope in slopes for root in roots(slope, variable, plain)]
        ends = [root for gap, _ in gaps for root in roots(gap, variable, plain)]
        yield from (*_at_a_corner(program.objective, variable, plain), *stationary, *ends)
        for root, end in ((root, end) for root in stationary[:1] for end in ends):
            yield t.add(end, t.Apply("relu", t.subtract(root, end)))
            yield t.subtract(end, t.Apply("relu", t.subtract(end, root)))
        return
    flat = [x for x in gaps if is_affine(x[0], program.names) and not t.free_indices(x[0])]
    for objective in objectives if variable.shape.columns == t.ONE else ():
        for binding in dict.fromkeys([(*(g for g, is_tie in flat if is_tie),), (*dict(flat),)]):
            yield from _of_a_quadratic(objective, variable, binding, plain)
        yield from _of_a_quotient(objective, variable, plain)
    if variable.shape.is_square:
        for symbol in t.free_symbols(program.objective):
            if symbol.shape == variable.shape and symbol.name not in program.names:
                yield from (symbol, t.Inverse(symbol))


def sides_of_corner(objective: Term, variable: Symbol) -> tuple[Term, Term] | None:
    """Returns the objective where the variable is positive, and where it is negative."""
    corners = (t.Apply("abs", variable), t.Norm(variable, "1"))
    corner = next((x for x in corners if x.shape.is_scalar and x in t.subterms(objective)), None)
    total = variable if variable.shape.is_scalar else t.Inner(t.Ones(variable.shape), variable)
    if corner is None:
        return None
    return t.rename(objective, corner, total), t.rename(objective, corner, t.Negate(total))


def thresholded(above: Term, below: Term, context: Context) -> Term:
    """Returns `above` where that is positive, `below` where that is negative, and 0 between."""
    halves = (t.Quotient(x, t.number(2)) for x in (t.add(below, above), t.subtract(below, above)))
    centre, width = (simplify(half, context) or half for half in halves)
    excess = t.Apply("relu", t.subtract(t.Apply("abs", centre), width))
    return (t.Product if centre.shape.is_scalar else t.Hadamard)(t.Apply("sign", centre), excess)


def _at_a_corner(objective: Term, variable: Symbol, context: Context) -> Iterator[Term]:
    if sides := sides_of_corner(objective, variable):
        above, below = (roots(t.Derivative(side, variable), variable, context) for side in sides)
        yield from (thresholded(*pair, context) for pair in zip(above, below, strict=False))


def quadratic(term: Term, variable: Symbol, context: Context) -> tuple[Term, Term, Term] | None:
    """Returns the H, g and c of ½ xᵀHx + gᵀx + c."""
    gradient, origin = t.Derivative(term, variable), t.Zero(variable.shape)
    hessian = simplify(t.Derivative(gradient, variable), context)
    if hessian is None or variable.name in free_names(hessian):
        return None
    slope, level = (simplify(t.At(one, variable, origin), context) for one in (gradient, term))
    return (hessian, slope, level) if slope and level else None


def _of_a_quadratic(
    objective: Term, variable: Symbol, binding: Sequence[Term], context: Context
) -> Iterator[Term]:
    found = quadratic(objective, variable, context)
    if (
        found is None
        or isinstance(found[0], t.Zero)
        or any(x.shape.columns != t.ONE for x in binding)
    ):
        return
    hessian, slope, _ = found
    if not binding:
        yield t.Negate(t.Product(t.Inverse(hessian), slope))
        return
    rows = [simplify(t.Derivative(gap, variable, gap.shape.is_scalar), context) for gap in binding]
    known = tuple((row,) for row in rows if row is not None)
    if len(known) == len(rows):
        table = t.Blocks(known) if known[1:] else known[0][0]
        gap = t.Blocks(tuple((x,) for x in binding)) if binding[1:] else binding[0]
        free = t.Negate(t.Product(t.Inverse(hessian), slope))
        across = t.Product(t.Inverse(hessian), t.Transpose(table))
        pull = t.Product(t.Inverse(t.Product(table, across)), at(gap, {variable: free}))
        yield t.subtract(free, t.Product(across, pull))


def _of_a_quotient(objective: Term, variable: Symbol, context: Context) -> Iterator[Term]:
    """Over a quadratic form, a function of aᵀx is at its best along the form's inverse of a."""
    if not isinstance(objective, t.Quotient):
        return
    below = quadratic(objective.denominator, variable, context)
    names = frozenset([variable.name])
    for part in t.subterms(objective.numerator) if below else ():
        if below and part.shape.is_scalar and names & free_names(part) and is_affine(part, names):
            if slope := simplify(t.Derivative(part, variable), context):
                form = simplify(t.Quotient(below[0], t.number(2)), context)
                yield t.Product(t.Inverse(form or below[0]), slope)
            return


def _multiple_of_identity(matrix: Term, context: Context) -> Term | None:
    size = t.SizeValue(matrix.shape.rows)
    scale = simplify(t.Quotient(t.Trace(matrix), size), context)
    if scale is None:
        return None
    rest = simplify(t.subtract(matrix, t.Product(scale, t.Identity(matrix.shape.rows))), context)
    return scale if isinstance(rest, t.Zero) else None


def _spheres(program: Program, variable: Symbol) -> Iterator[tuple[Term, Term]]:
    """Yields the Q and r of each constraint that compares xᵀQx with r."""
    for stated in program.constraints:
        level = level_of(stated, variable)
        form = (
            quadratic(level, variable, program.context) if level and level.shape.is_scalar else None
        )
        if form and isinstance(form[1], t.Zero) and not isinstance(form[0], t.Zero):
            yield form[0], t.Product(t.number(-2), form[2])


def _on_a_sphere(scaled: Program, program: Program) -> Iterator[Witness]:
    """`scaled` has the solutions of `program`, and may be easier to take apart."""
    (variable,), context, objective = program.variables, program.context, scaled.objective
    if isinstance(objective, t.Quotient) and variable.name in free_names(objective.denominator):
        top, bottom = (quadratic(x, variable, context) for x in objective.values)
        if top and bottom and all(is_zero(x) for x in (*top[1:], *bottom[1:])):
            yield from _eigenvectors(top[0], bottom[0], t.number(1), scaled, program)
    form = quadratic(objective, variable, context)
    for matrix, level in _spheres(program, variable) if form else ():
        assert form is not None
        hessian, slope, _ = form
        downhill = t.Product(t.number(-program.sense), slope)
        if isinstance(slope, t.Zero):
            yield from _eigenvectors(
                hessian, matrix, t.Quotient(level, t.number(2)), scaled, program
            )
        elif (scale := _multiple_of_identity(matrix, context)) is None:
            along = t.Product(t.Inverse(matrix), downhill)
            length = t.Apply("sqrt", t.Quotient(level, t.Inner(along, t.Product(matrix, along))))
            for value in (t.Product(length, along), t.Negate(t.Product(length, along))):
                yield Witness({variable: value}, program.value_at({variable: value}))
        else:
            radius = _root(t.Quotient(level, scale), context)
            generic = t.Product(radius, t.Quotient(downhill, t.Norm(downhill)))
            if value_there := simplify(program.value_at({variable: generic}), context):
                unit = direction(downhill, program.taken)
                yield Witness({variable: t.Product(radius, unit.symbol)}, value_there, unit)


def _eigenvectors(
    top: Term, bottom: Term, level: Term, scaled: Program, program: Program
) -> Iterator[Witness]:
    """Where the scaled objective is ½ xᵀ top x, and ½ xᵀ bottom x is `level`."""
    context, two = program.context, t.number(2)
    top, bottom = (simplify(t.Quotient(x, two), context) or x for x in (top, bottom))
    stretch = level
    if scale := _multiple_of_identity(bottom, context):
        top = simplify(t.Quotient(top, scale), context) or t.Quotient(top, scale)
        stretch = t.Quotient(level, scale)
    extreme, vector = eigenvector(top, None if scale else bottom, program.sense, program.taken)
    level = simplify(level, context) or level
    value = extreme if t.rational(level) == 1 else t.Product(level, extreme)
    point = {program.variables[0]: t.Product(_root(stretch, context), vector.symbol)}
    yield Witness(point, value if scaled is program else t.Apply("sqrt", value), vector)


def _root(square: Term, context: Context) -> Term:
    return simplify(t.Apply("sqrt", square), context) or t.Apply("sqrt", square)


def roots(term: Term, variable: Symbol, context: Context) -> list[Term]:
    """Returns values of a scalar at which a scalar term may vanish."""
    if not (term.shape.is_scalar and variable.shape.is_scalar):
        return []
    try:
        theory = Theory(Equation(term, t.number(0)), context.changed(premises=(), bounds=()))
        powers = factorise(theory.atoms, theory.goal)[1] if theory.goal else []
        bases = [
            x for x, power in powers if power > 0 and variable.name in theory.atoms.names_in(x)
        ]
        return [root for base in bases for root in _roots_of(theory, base, variable)]
    except SymderiveError:
        return []


def _roots_of(theory: Theory, base: Poly, variable: Symbol) -> Iterator[Term]:
    """Of a sum in one function of the variable: of two of its powers, or of three in a row."""
    atoms, groups = theory.atoms, dict[Monomial, Poly]()
    for monomial, coefficient in base.items():
        varying = tuple(x for x in monomial if variable.name in atoms.names_in([(x,)]))
        groups.setdefault(varying, {})[merged(monomial, varying, -1)] = coefficient
    pieces = {piece for varying in groups for piece, _ in varying}
    if len(pieces) != 1:
        return

    def written(poly: Poly) -> Term:
        return Raising(theory).matrix(poly, t.SCALAR)

    carrier = written({((pieces.pop(), 1),): 1})
    by_power = {varying[0][1] if varying else 0: poly for varying, poly in groups.items()}
    ordered = [(power, written(by_power[power])) for power in sorted(by_power)]
    levels: list[Term] = []
    match ordered:
        case [_]:
            levels = [t.number(0)]
        case [(low, c), (high, a)]:
            level: Term = t.Negate(t.Quotient(c, a))
            root = t.Power(level, t.number(Fraction(1) / (high - low)))
            levels = [level] if high - low == 1 else [root, t.Negate(root)]
        case [(0, c), (1, b), (2, a)]:
            spread = t.Apply("sqrt", t.subtract(t.Product(b, b), t.product(t.number(4), a, c)))
            twice = t.Product(t.number(2), a)
            levels = [t.Quotient(t.subtract(x, b), twice) for x in (spread, t.Negate(spread))]
    for level in levels:
        match carrier:
            case Symbol():
                yield level
            case t.Apply("exp" | "log" | "abs" as function, inside):
                undone = t.Apply("exp" if function == "log" else "log", level)
                if function == "log" and isinstance(inside, t.Apply) and inside.function == "abs":
                    inside = inside.operand
                gap = t.subtract(inside, level if function == "abs" else undone)
                yield from roots(gap, variable, theory.context)
