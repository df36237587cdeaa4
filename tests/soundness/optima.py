"""Random problems with stated optima, whose truth a fine grid or NumPy decides."""

import random
from fractions import Fraction

import numpy as np

from symderive import terms as t
from symderive.judge.decide import forget, judge
from symderive.terms import Constraint, Context, Equation, Fact, Optimum, Property, Relation

x = t.symbol("x")
_GRID = np.arange(-24 * 240, 24 * 240 + 1) / 240
_SLACK = 1e-9


def _n(value):
    return t.number(Fraction(value))


def _summand(choose):
    """A term in x, and the same in NumPy."""
    weight, shift = choose.choice([-1, 1, 1, 1, 2, 3]), choose.randint(-3, 3)
    u = t.add(x, _n(shift))
    term, function = choose.choice(
        [
            (t.Power(u, _n(2)), lambda v: v**2),
            (t.Power(u, _n(2)), lambda v: v**2),
            (u, lambda v: v),
            (t.Power(u, _n(3)), lambda v: v**3),
            (t.Power(u, _n(4)), lambda v: v**4),
            (t.Apply("abs", u), np.abs),
            (t.Apply("exp", u), np.exp),
            (t.Negate(t.Apply("log", u)), lambda v: -np.log(v)),
            (t.Negate(t.Apply("sqrt", u)), lambda v: -np.sqrt(v)),
            (t.Quotient(_n(1), u), lambda v: 1 / v),
        ]
    )
    return t.Product(_n(weight), term), lambda v: weight * function(v + shift)


def _bounds(choose):
    tests = {">=": np.greater_equal, ">": np.greater, "<=": np.less_equal, "<": np.less}
    for _ in range(choose.choice([0, 0, 1, 1, 2])):
        sign, end = choose.choice([">=", ">=", ">", "<=", "<=", "<"]), choose.randint(-3, 3)
        yield Constraint(x, Relation(sign), _n(end)), tests[sign](_GRID, end)


def scalar_claim(seed):
    """Returns a claim, and whether the grid shows it to be false or else agrees with it.

    The stated point is the grid's best, the best if the bounds are forgotten, a place where the
    slope changes sign, or a neighbour of one of those.
    """
    choose = random.Random(seed)
    parts = [_summand(choose) for _ in range(choose.randint(1, 3))]
    bounds, sense = list(_bounds(choose)), choose.choice([1, 1, 1, -1])
    with np.errstate(all="ignore"):
        free = sense * sum(function(_GRID) for _, function in parts)
        free = np.where(np.isfinite(free), free, np.inf)
        turns = np.flatnonzero(np.diff(free)[:-1] * np.diff(free)[1:] < 0) + 1
    values = np.where(
        np.logical_and.reduce([np.isfinite(free), *(x for _, x in bounds)]), free, np.inf
    )
    place = choose.choice([values.argmin()] * 3 + [free.argmin(), *turns[:2]])
    place = int(np.clip(place + choose.choice([0, 0, 0, 0, 1, -120]), 0, len(_GRID) - 1))
    point, body = _n(Fraction(place - len(_GRID) // 2, 240)), t.add(*(term for term, _ in parts))
    kind = ("min", "max")[sense < 0]
    constraints = tuple(constraint for constraint, _ in bounds)
    is_beaten = (
        values[place] > values.min() + _SLACK * (1 + abs(values.min()))
        if np.isfinite(values.min())
        else True
    )
    if choose.random() < 0.6 or not np.isfinite(free[place]):
        return Equation(Optimum("arg" + kind, x, body, constraints), point), bool(is_beaten)
    is_other = not np.isfinite(values.min()) or abs(free[place] - values.min()) > 1e-2 * (
        1 + abs(values.min())
    )
    claim = Equation(Optimum(kind, x, body, constraints), t.bind(body, [x], [point]))
    return claim, bool(is_other or values.min() < free[place] - _SLACK * (1 + abs(values.min())))


def matrix_claim(seed):
    """Returns a claim about a quadratic with its context, and whether NumPy finds it false."""
    choose, rng = random.Random(seed), np.random.default_rng(seed)
    A, w, y, a = t.symbol("A", "m", "n"), t.symbol("w", "n"), t.symbol("y", "m"), t.symbol("a", "n")
    weight, pull = choose.choice([1, 2, 3, -1]), choose.choice([0, 1, -2])
    stated_weight, stated_pull = choose.choice(
        [(weight, pull)] * 3 + [(2 * weight, pull), (-weight, pull), (weight, pull + 1)]
    )
    residual = t.subtract(t.Product(A, w), y)
    squares = t.add(t.Inner(residual, residual), t.Product(_n(weight), t.Inner(w, w)))
    body = t.add(squares, t.Product(_n(2 * pull), t.Inner(a, w)))
    inverse = t.Inverse(
        t.add(t.Product(t.Transpose(A), A), t.Product(_n(stated_weight), t.Identity(w.shape.rows)))
    )
    point = t.Product(
        inverse, t.subtract(t.Product(t.Transpose(A), y), t.Product(_n(stated_pull), a))
    )
    is_tied, is_moved = choose.random() < 0.5, choose.random() < 0.8
    if is_tied and is_moved:
        along = t.Product(inverse, a)
        miss = t.Quotient(t.subtract(t.Inner(a, point), _n(1)), t.Inner(a, along))
        point = t.subtract(point, t.Product(miss, along))
    constraints = (Constraint(t.Inner(a, w), Relation.EQUAL, _n(1)),) * is_tied
    claim = Equation(Optimum("argmin", w, body, constraints), point)
    if choose.random() < 0.4:
        claim = Equation(Optimum("min", w, body, constraints), t.bind(body, [w], [point]))

    def solved(matrix, data, normal, weight, pull, tied):
        hessian = matrix.T @ matrix + weight * np.eye(len(normal))
        best, along = (
            np.linalg.solve(hessian, b) for b in (matrix.T @ data - pull * normal, normal)
        )
        return best - tied * along * (normal @ best - 1) / (normal @ along)

    drawn = rng.normal(size=(2, 5)), rng.normal(size=2), rng.normal(size=5)
    right, stated = (
        solved(*drawn, weight, pull, is_tied),
        solved(*drawn, stated_weight, stated_pull, is_tied and is_moved),
    )
    # A wide A leaves directions in which a negative weight has no bottom.
    is_false = weight < 0 or not np.allclose(right, stated)
    return claim, Context(facts=(Fact(a, Property.NONZERO),)), bool(is_false)


def outcome_of(seed):
    """Returns the claim, its context, what is known of its truth, and its verdict."""
    if seed % 4:
        (claim, is_false), context = scalar_claim(seed), Context()
        truth = "false" if is_false else "unbeaten on the grid"
    else:
        claim, context, is_false = matrix_claim(seed)
        truth = "false" if is_false else "true"
    verdict = judge(claim, context, teach=False).verdict
    forget()
    return claim, context, truth, verdict
