"""Python operators for terms, so that tests read like the mathematics."""

from fractions import Fraction

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Agreement, Counterexample


class Written:
    def __init__(self, term):
        self.term = term

    def __add__(self, other):
        return Written(t.add(self.term, plain(other)))

    def __radd__(self, other):
        return Written(t.add(plain(other), self.term))

    def __sub__(self, other):
        return Written(t.subtract(self.term, plain(other)))

    def __rsub__(self, other):
        return Written(t.subtract(plain(other), self.term))

    def __mul__(self, other):
        return Written(t.Product(self.term, plain(other)))

    def __rmul__(self, other):
        return Written(t.Product(plain(other), self.term))

    def __truediv__(self, other):
        return Written(t.Quotient(self.term, plain(other)))

    def __rtruediv__(self, other):
        return Written(t.Quotient(plain(other), self.term))

    def __pow__(self, other):
        return Written(t.Power(self.term, plain(other)))

    def __le__(self, other):
        return bound(self, "<=", other)

    def __lt__(self, other):
        return bound(self, "<", other)

    def __ge__(self, other):
        return bound(self, ">=", other)

    def __gt__(self, other):
        return bound(self, ">", other)

    def __neg__(self):
        return Written(t.Negate(self.term))

    def __getitem__(self, place):
        row, column = place if type(place) is tuple else (place, None)
        return Written(t.Entry(self.term, position(row), position(column)))

    @property
    def T(self):
        return Written(t.Transpose(self.term))


def position(place):
    return t.Size.of(place) if isinstance(place, int) else place


def plain(value):
    if isinstance(value, Written):
        return value.term
    if isinstance(value, int | float):
        return t.number(Fraction(value))
    return tuple(map(plain, value)) if type(value) in (tuple, list) else value


def node(kind):
    return lambda *fields: Written(kind(*map(plain, fields)))


def function(name):
    return lambda operand: Written(t.Apply(name, plain(operand)))


def symbols(names, rows=1, columns=1):
    made = [Written(t.symbol(name, rows, columns)) for name in names.split()]
    return made if len(made) > 1 else made[0]


def family(name, rows=1, columns=1):
    shape = t.Shape.of(rows, columns)
    return lambda place: Written(t.Symbol(name + "_{#1}", shape, (position(place),)))


def index(name, size):
    return t.Index(name, t.Size.of(size))


def eye(size):
    return Written(t.Identity(t.Size.of(size)))


def ones(rows, columns=1):
    return Written(t.Ones(t.Shape.of(rows, columns)))


def zero(rows, columns=1):
    return Written(t.Zero(t.Shape.of(rows, columns)))


def size(letter):
    return Written(t.SizeValue(t.Size.of(letter)))


def call(name, *arguments):
    return Written(t.Call(name, plain(arguments)))


def var(operand):
    return cov(operand, operand)


inv, pinv, tr, det = map(node, (t.Inverse, t.PseudoInverse, t.Trace, t.Determinant))
norm, diag, vec, kron, hadamard = map(node, (t.Norm, t.Diag, t.Vec, t.Kronecker, t.Hadamard))
grad, at, total, blocks = map(node, (t.Derivative, t.At, t.SumOver, t.Blocks))
expect, cov, optimum, density = map(
    node, (t.Expectation, t.Covariance, t.Optimum, t.GaussianDensity)
)
exp, log, sqrt, absolute, sigmoid = map(function, ("exp", "log", "sqrt", "abs", "sigmoid"))


def equation(left, right):
    return t.Equation(plain(left), plain(right))


def bound(left, relation, right):
    return t.Inequality(plain(left), plain(right), t.Relation(relation))


def fact(term, name):
    return t.Fact(plain(term), t.Property[name.upper().replace(" ", "_")])


def defined(symbol, value):
    return t.Definition(plain(symbol), plain(value))


def random(symbol, mean=None, covariance=None, **kind):
    return t.Random(plain(symbol), plain(mean), plain(covariance), **kind)


def context(*given, **fields):
    kinds = {
        "facts": t.Fact,
        "premises": t.Equation,
        "definitions": t.Definition,
        "randoms": t.Random,
        "size_orders": t.SizeOrder,
        "bounds": t.Inequality,
        "curvatures": t.Curvature,
    }
    known = {name: tuple(g for g in given if isinstance(g, kind)) for name, kind in kinds.items()}
    return t.Context(**known | fields)


def outcome(left, right, *given, **fields):
    return compare(equation(left, right), context(*given, **fields))


def agrees(left, right, *given, **fields):
    return isinstance(outcome(left, right, *given, **fields), Agreement)


def differs(left, right, *given, **fields):
    return isinstance(outcome(left, right, *given, **fields), Counterexample)
