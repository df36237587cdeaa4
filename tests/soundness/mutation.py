"""Small random changes to a claim or its hypotheses, most of which make it false."""

from itertools import count

from symderive import terms as t
from symderive.terms import ShapeError, children, map_children

_FUNCTIONS = ("abs", "sign", "exp", "log", "sqrt", "relu")


def _changes(world, term):
    yield t.Negate(term)
    yield t.Product(t.number(2), term)
    yield t.Transpose(term)
    yield t.Inverse(term)
    yield t.Apply(world.pick(*_FUNCTIONS), term)
    yield world.leaf(term.shape)
    yield from children(term)
    match term:
        case t.Symbol(positions=(t.Index() as index,)):
            yield from [term.changed(positions=(t.Shifted(index, 1),))] * 3
        case t.Entry(_, row, column):
            yield from [term.changed(row=column, column=row)] * 3
        case t.Derivative(body, variable, transposed):
            yield from [t.Derivative(body, variable, not transposed)] * 3
        case t.SumOver() | t.ProductOver():
            yield from [term.changed(first=t.Size.of(2))] * 3
        case t.Norm():
            yield from (term.changed(kind=kind) for kind in ("2", "F", "1", "inf"))
        case t.Product(left, right) | t.Kronecker(left, right) | t.Covariance(left, right):
            yield from [type(term)(right, left)] * 3
            yield t.Hadamard(left, right)


def _changed(world, term):
    """Bound and varied symbols stay symbols."""
    binds = isinstance(term, t.Derivative | t.Differential | t.Optimum | t.At)
    places = [0] if binds else list(range(len(children(term))))
    if isinstance(term, t.Optimum):
        places = [1]
    if isinstance(term, t.Call):
        places = list(range(len(term.arguments)))
    if not places or world.chance(0.3):
        return world.pick(*_changes(world, term))
    place, counter = world.pick(*places), count()
    return map_children(term, lambda x: _changed(world, x) if next(counter) == place else x)


def mutated(world, term):
    """A term of the same shape that differs in one place."""
    while True:
        try:
            if (other := _changed(world, term)) != term and other.shape == term.shape:
                return other
        except ShapeError:
            continue


def weakened(world, context):
    """The context with one hypothesis less, or with another property in place of one."""
    field = world.pick(*(name for name in ("facts", "premises") if getattr(context, name)))
    hypotheses = list(getattr(context, field))
    dropped = hypotheses.pop(world.choose.randrange(len(hypotheses)))
    if field == "facts" and dropped.term.shape.is_square and world.chance(0.6):
        hypotheses.append(dropped.changed(property=world.pick(*t.Property)))
    return context.changed(**{field: tuple(hypotheses)})
