"""Claims whose truth is known by construction, and which fail only where few points are tried.

Each maker returns a claim, its context, and whether the claim is true.
"""

from fractions import Fraction

from symderive import terms as t
from tests.evaluate.notation import (
    absolute,
    context,
    det,
    equation,
    exp,
    fact,
    function,
    index,
    inv,
    log,
    node,
    norm,
    optimum,
    sqrt,
    symbols,
    total,
    zero,
)

x, y = symbols("x y")
relu, number = function("relu"), node(t.Number)


def rank(world):
    """A Gram matrix is singular, and a projection is I, at some orders of the sizes only."""
    written = [world.choose.randrange(2, world.pick(6, 14, 60, 5000)) for _ in range(2)]
    rows, columns = world.pick(written, written, ("m", written[1]), (written[0], "m"))
    X, v = symbols("X", rows, columns), symbols("v", rows)
    both_written = "m" not in (rows, columns)
    if world.chance(0.5) or (both_written and rows < columns):
        return equation(det(X.T * X), 0), context(), both_written and rows < columns
    if world.chance(0.5):
        return equation(X * inv(X.T * X) * X.T * v, v), context(), rows == columns or _forced(rows)
    given = context(fact(X, "orthonormal columns"))
    return equation(norm(X.T * v), norm(v)), given, rows == columns or _forced(rows)


def _forced(rows):
    """Only two columns, or one, fit in two rows; and a claim is not refuted at size 1."""
    return rows == 2


def kink(world):
    """An affine function, a square or a narrow peak passes 0 far from every ordinary value."""
    scale = number(world.pick(1, 3, 7) * Fraction(10) ** world.choose.randrange(-12, 13))
    centre = world.choose.randrange(-90, 90)
    gap = world.pick(x - scale, scale - x * x, scale - absolute(x - centre), x * y - scale)
    if world.chance(0.2):
        return equation(relu(-(gap**2) - scale), 0), context(), True
    if world.chance(0.2):
        i = index("i", "n")
        gap = node(t.IndexValue)(i) - world.choose.randrange(6, 60)
        return equation(total(i, relu(gap)), 0), context(), False
    return equation(world.pick(relu(gap), absolute(gap) + gap), 0), context(), False


def domain(world):
    """A parabola's least value is at -c, which a logarithm or a root of the variable excludes."""
    c = world.choose.randrange(1, 9)
    confined = world.pick(sqrt(x) ** 2, exp(log(x)), x + 0 * log(x), x * sqrt(x) / sqrt(x))
    kind, free = world.pick("min", "argmin"), (x + c) ** 2
    if world.chance(0.3):
        barrier = optimum("min", y, y - log(y))
        kinked = optimum(kind, x, (absolute(x) + c) ** 2)
        return equation(barrier + kinked, barrier + optimum(kind, x, free)), context(), False
    return equation(optimum(kind, x, (confined + c) ** 2), optimum(kind, x, free)), context(), False


def null_vector(world):
    """A slip in u, which follows only because a premise and an inverse make u vanish."""
    A, (u, v) = symbols("A", "n", "n"), symbols("u v", "n")
    premise = world.pick(equation(A * u, zero("n")), equation(A * (u + v), A * v))
    slip = world.pick(v - u, v + 2 * u, v + A.T * u, v)
    if world.chance(0.5):
        return equation(inv(A) * (v + u), inv(A) * slip), context(premise), False
    regular = fact(A, world.pick("invertible", "positive definite", "orthogonal"))
    return equation(A.T * (v + u), A.T * slip), context(premise, regular), False


MAKERS = (rank, kink, domain, null_vector)
