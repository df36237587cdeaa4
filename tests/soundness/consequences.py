"""An equation, and one that follows from it."""

from symderive import terms as t
from symderive.terms import ONE, Property, Shape
from tests.soundness.generation import M, N

_ONE_TO_ONE = ("exp", "tanh", "sigmoid", "sinh")


def _valid(world, left, right):
    """A new premise and a conclusion: the same thing done to both sides, or undone."""
    shape = left.shape
    other = world.term(shape, world.pick(0, 1))
    before, after = world.term(Shape(M, shape.rows), 0), world.term(Shape(shape.columns, N), 0)
    regular = world.having(
        world.pick(Property.INVERTIBLE, Property.POSITIVE_DEFINITE), Shape(shape.rows, shape.rows)
    )
    function = world.pick(*_ONE_TO_ONE)
    reversible = world.pick(
        t.Transpose,
        lambda side: t.subtract(side, other),
        lambda side: t.Product(regular, side),
        lambda side: t.Apply(function, side),
    )
    if world.chance(0.4):
        return t.Equation(reversible(left), reversible(right)), t.Equation(left, right)
    move = world.pick(
        reversible,
        lambda side: t.Product(before, side),
        lambda side: t.Product(side, after),
        lambda side: t.Inner(side, other),
        lambda side: t.Product(t.Transpose(side), side),
        t.Norm,
    )
    return t.Equation(left, right), t.Equation(move(left), move(right))


def consequence(world):
    """The conclusion, and a context whose last premise implies it."""
    shape = world.pick(t.SCALAR, Shape(N, ONE), Shape(N, ONE), Shape(N, N), Shape(M, N))
    left, right = (world.term(shape, world.pick(0, 1, 1, 2)) for _ in range(2))
    premise, conclusion = _valid(world, left, right)
    # A constraint on a random symbol is a model, with rules of its own.
    if world.context.randoms:
        world.given.clear()
        return consequence(world)
    world.state(premise)
    return conclusion, world.context
