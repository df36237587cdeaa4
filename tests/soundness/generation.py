"""Random well-shaped terms over every operator, and the hypotheses that their symbols carry."""

from fractions import Fraction
from random import Random
from typing import get_args

from symderive import terms as t
from symderive.terms import ONE, SCALAR, Property, Shape, Size
from tests.evaluate.notation import context

N, M, TWO = Size.of("n"), Size.of("m"), Size.of(2)
_PLAIN_SIZES = (N, N, N, N, M, M, TWO)
_SUMS = {a.plus(b): (a, b) for a, b in ((N, M), (N, N), (N, ONE), (ONE, ONE))}
_PRODUCTS = {a.times(b): (a, b) for a, b in ((N, M), (N, N), (TWO, N))}
_RECTANGULAR = (Property.POSITIVE, Property.NONNEGATIVE, Property.BINARY, Property.SIGN)
_ANY_SHAPE = (*_RECTANGULAR, Property.UNIT_NORM, Property.NONZERO)
_EXPONENTS = (2, 2, 2, 3, -1, -2, 0, Fraction(1, 2), Fraction(-1, 2), Fraction(3, 2))


class World:
    """A name stands for one shape and one set of hypotheses, so that terms meet by chance."""

    def __init__(self, seed):
        self.choose = Random(seed)
        self.given = {}
        self.indices = []
        self.averaging = False
        self.planted = None

    @property
    def context(self):
        independent = [(r.symbol.name, "other") for r in self.given if isinstance(r, t.Random)]
        return context(*self.given, independent=tuple(p for p in independent if p[0] != "other"))

    def pick(self, *options):
        return self.choose.choice(options)

    def chance(self, probability):
        return self.choose.random() < probability

    def state(self, *hypotheses):
        self.given.update(dict.fromkeys(hypotheses))

    def size(self):
        return self.pick(*_SUMS, *_PRODUCTS) if self.chance(0.1) else self.pick(*_PLAIN_SIZES)

    def shape(self):
        size = self.size()
        return self.pick(
            SCALAR, SCALAR, Shape(size, ONE), Shape(size, size), Shape(size, self.size())
        )

    def index(self, size):
        bound = [index for index in self.indices if index.size == size]
        return self.pick(*bound) if bound else t.Index(self.pick("i", "j") + str(size), size)

    def position(self, size):
        if self.chance(0.75 if self.indices else 0.4):
            return t.Shifted(self.index(size), 1) if self.chance(0.08) else self.index(size)
        return self.pick(ONE, ONE, size, TWO if size != ONE else ONE)

    def variable(self, shape, letters="ab"):
        return t.Symbol(f"{self.pick(*letters)}[{shape}]", shape)

    def having(self, held, shape):
        symbol = t.Symbol(f"{held}[{shape}]", shape)
        self.state(t.Fact(symbol, held))
        return symbol

    def member(self, shape, name="x"):
        return t.Symbol(f"{name}[{shape}]_#1", shape, (self.position(N),))

    def random(self, shape):
        kind = self.pick("gaussian", "moments", "bare", "other", "iid")
        if kind == "other" and shape.is_scalar:
            self.state(t.Random(t.symbol("other")))
            return t.symbol("other")
        symbol = stated = t.Symbol(f"{kind}[{shape}]", shape)
        if kind == "iid":
            symbol = self.member(shape, kind)
            stated = symbol.changed(positions=(t.Index("member", N),))
        if kind in ("bare", "other") or shape.columns != ONE:
            self.state(t.Random(stated, iid=kind == "iid"))
        else:
            spread = self.having(Property.POSITIVE_DEFINITE, Shape(shape.rows, shape.rows))
            mean = t.Symbol(f"mean[{shape}]", shape)
            self.state(t.Random(stated, mean, spread, kind == "gaussian", kind == "iid"))
        return symbol

    def tied(self, shape):
        """A symbol that a definition or a premise gives in terms of others."""
        kind = self.pick("defined", "modelled", "solved")
        symbol, factor = t.Symbol(f"{kind}[{shape}]", shape), t.symbol("scale")
        value = t.Add((t.Product(factor, t.Symbol(f"base[{shape}]", shape)), t.Ones(shape)))
        if kind == "defined":
            self.state(t.Definition(symbol, value))
        else:
            self.state(t.Equation(symbol if kind == "modelled" else t.Negate(symbol), value))
        return symbol

    def leaf(self, shape):
        if self.planted is not None and self.chance(0.5):
            planted, self.planted = self.planted, None
            return self.bridged(planted, shape)
        if self.averaging and self.chance(0.6):
            return self.random(shape)
        kind = self.choose.random()
        if kind < 0.5:
            return self.variable(shape)
        if kind < (0.8 if self.indices else 0.55):
            return self.member(shape)
        if kind < 0.75:
            square = shape.is_square and not shape.is_scalar
            return self.having(self.pick(*(Property if square else _ANY_SHAPE)), shape)
        return self.tied(shape) if kind < 0.84 else self.constant(shape)

    def constant(self, shape):
        if shape.is_scalar:
            value = t.number(self.pick(1, 2, 3, -1, -2, 4, Fraction(1, 2)))
            delta = t.Delta(self.position(N), self.position(N))
            return self.pick(
                *[value] * 4, t.Pi(), t.SizeValue(N), t.IndexValue(self.index(N)), delta
            )
        options = [t.Ones(shape)] * 3 + [t.Zero(shape)]
        options += [t.Identity(shape.rows)] * 6 * shape.is_square
        if shape.columns == ONE:
            options += [t.Basis(shape.rows, self.position(shape.rows))] * 3
        return self.pick(*options)

    def bridged(self, term, shape):
        """The term, multiplied on each side by whatever gives it the shape."""
        if term.shape.rows != shape.rows:
            term = t.Product(self.variable(Shape(shape.rows, term.shape.rows), "c"), term)
        if term.shape.columns != shape.columns:
            term = t.Product(term, self.variable(Shape(term.shape.columns, shape.columns), "c"))
        return term

    def around(self, hole, depth):
        """A term that holds the hole."""
        self.planted = hole
        term = self.term(self.shape(), depth)
        if self.planted is None:
            return term
        self.planted = None
        return t.Add((term, self.bridged(hole, term.shape)))

    def term(self, shape, depth):
        if depth <= 0:
            return self.leaf(shape)
        return _Operators(self, shape, depth).any()


class _Operators:
    def __init__(self, world, shape, depth):
        self.world, self.shape, self.depth = world, shape, depth
        self.pick = world.pick

    def part(self, rows=None, columns=None):
        shape = Shape(rows or self.shape.rows, columns or self.shape.columns)
        return self.world.term(shape, self.depth - self.pick(1, 1, 2))

    def any(self):
        rows, columns = self.shape
        options = [self.linear] * 3 + [self.product] * 4 + [self.entrywise] * 3
        options += [self.indexed, self.entry, self.calculus, self.call, self.moment]
        options += [self.square] * 3 * self.shape.is_square
        options += [self.scalar] * 8 * self.shape.is_scalar
        options += [self.vector] * 2 * (columns == ONE)
        options += [self.blocks] * 6 * (rows in _SUMS or columns in _SUMS)
        options += [self.kronecker] * 6 * (rows in _PRODUCTS or columns in _PRODUCTS)
        return self.pick(*options)()

    def linear(self):
        return self.pick(
            lambda: t.Add((self.part(), self.part())),
            lambda: t.subtract(self.part(), self.part()),
            lambda: t.Transpose(self.part(*self.shape.transposed)),
        )()

    def product(self):
        inner = self.pick(ONE, *[self.world.size()] * 3)
        return self.pick(
            *[lambda: t.Product(self.part(None, inner), self.part(inner, None))] * 6,
            lambda: t.Product(self.part(ONE, ONE), self.part()),
            lambda: t.Quotient(self.part(), self.part(ONE, ONE)),
            lambda: t.PseudoInverse(self.part(*self.shape.transposed)),
        )()

    def exponent(self):
        if self.world.chance(0.2):
            return self.pick(t.symbol("power"), t.SizeValue(N), t.SizeValue(N.minus(1)))
        return t.number(self.pick(*_EXPONENTS))

    def entrywise(self):
        return self.pick(
            *[lambda: t.Apply(self.pick(*get_args(t.Elementwise)), self.part())] * 2,
            lambda: t.Apply(self.pick("log", "sqrt", "abs", "exp"), self.part()),
            lambda: t.Hadamard(self.part(), self.part()),
            lambda: t.Quotient(self.part(), self.part()),
            lambda: t.HadamardPower(self.part(), self.exponent()),
        )()

    def square(self):
        return self.pick(
            *[lambda: t.Inverse(self.part())] * 2,
            lambda: t.Power(self.part(), self.exponent()),
            lambda: t.Diag(self.part(None, ONE)),
        )()

    def vector(self):
        rows = self.shape.rows
        return self.pick(
            lambda: t.DiagonalOf(self.part(rows, rows)),
            lambda: t.Softmax(self.part()),
            lambda: self.optimum(self.pick("argmin", "argmax"), self.shape),
        )()

    def scalar(self):
        size, shape = self.world.size(), self.world.shape()
        spread = Shape(size, size)
        return self.pick(
            *[lambda: t.Trace(self.part(size, size))] * 2,
            *[lambda: t.Determinant(self.part(size, size))] * 2,
            *[lambda: t.Norm(self.part(*shape), self.pick("2", "2", "F", "1", "inf"))] * 2,
            lambda: t.Inner(self.part(*shape), self.part(*shape)),
            lambda: t.LogSumExp(self.part(size, ONE)),
            lambda: self.bound(t.ProductOver, N, SCALAR),
            lambda: self.optimum(self.pick("min", "max"), Shape(size, ONE)),
            lambda: t.GaussianDensity(
                self.part(size, ONE),
                self.part(size, ONE),
                self.world.having(Property.POSITIVE_DEFINITE, spread),
            ),
        )()

    def optimum(self, kind, shape):
        variable = self.world.variable(shape, "w")
        body = t.Power(t.Norm(t.subtract(variable, self.part(*shape))), t.number(2))
        body = t.Add((body, t.Inner(variable, variable), self.part(ONE, ONE)))
        return t.Optimum(kind, variable, body if kind.endswith("min") else t.Negate(body))

    def bound(self, binder, size, shape, *more):
        index = t.Index(self.pick("i", "j") + str(size), size)
        self.world.indices.append(index)
        body = self.part(*shape)
        self.world.indices.pop()
        if not more and self.world.chance(0.15):
            more = self.pick((TWO, None), (None, size.minus(1)), (None, TWO))
        return binder(index, body, *more)

    def indexed(self):
        rows, columns = self.shape
        return self.pick(
            *[lambda: self.bound(t.SumOver, self.pick(N, N, N, M, TWO), self.shape)] * 2,
            lambda: self.bound(t.Stack, rows, Shape(ONE, columns), "down"),
            lambda: self.bound(t.Stack, columns, Shape(rows, ONE), "across"),
        )()

    def entry(self):
        if not self.shape.is_vector:
            return t.Negate(self.part())
        whole = [size if size != ONE else self.pick(N, N, M, TWO) for size in self.shape]
        places = [self.world.position(a) if b == ONE else None for a, b in zip(whole, self.shape)]  # noqa: B905
        return t.Entry(self.part(*whole), *places)

    def blocks(self):
        heights, widths = (self.pick(*[_SUMS.get(s, (s,))] * 3, (s,)) for s in self.shape)
        heights, widths = (parts[:: self.pick(1, -1)] for parts in (heights, widths))
        return t.Blocks(tuple(tuple(self.part(h, w) for w in widths) for h in heights))

    def kronecker(self):
        (a, b), (c, d) = (_PRODUCTS.get(s, (s, ONE))[:: self.pick(1, -1)] for s in self.shape)
        if self.world.chance(0.2):
            return self.bound(t.Stack, a, Shape(b, self.shape.columns), "down")
        if self.shape.columns == ONE and self.world.chance(0.7):
            return t.Vec(self.part(a, b))
        return t.Kronecker(self.part(a, c), self.part(b, d))

    def varied(self, body, shape):
        """A plain symbol of the body, or an entry of one, of this shape."""
        plain = [s for s in t.subterms(body) if isinstance(s, t.Symbol) and s.name[1] == "["]
        options = [s for s in plain if s.shape == shape and s.name[0] in "abx"]
        if shape.is_scalar:
            options += [
                t.Entry(
                    s, *(None if size == ONE else self.world.position(size) for size in s.shape)
                )
                for s in plain
                if s.name[0] in "ab" and not s.shape.is_scalar
            ]
        return self.pick(*options) if options else self.world.variable(shape)

    def calculus(self):
        rows, columns = self.shape
        kind = self.pick("gradient", "gradient", "jacobian", "slope", "differential", "at")
        flipped = self.world.chance(0.2)
        if flipped and kind not in ("differential", "at"):
            rows, columns = columns, rows
        if kind in ("differential", "at"):
            body = self.part()
            variable = self.world.variable(self.pick(self.shape, SCALAR, Shape(N, ONE)))
            if kind == "at":
                return t.At(body, variable, self.part(*variable.shape))
            return t.Differential(body, (variable,))
        if kind == "jacobian" and ONE not in self.shape:
            body, wanted = self.part(rows, ONE), Shape(columns, ONE)
        elif kind == "slope":
            body, wanted = self.part(rows, columns), SCALAR
        else:
            body, wanted = self.part(ONE, ONE), Shape(rows, columns)
        return t.Derivative(body, self.varied(body, wanted), flipped)

    def call(self):
        argument = self.part(*self.pick(SCALAR, Shape(N, ONE)))
        name = f"f[{argument.shape}][{self.shape}](#1)"
        if self.world.chance(0.5):
            return t.Call(name, (argument,), returns=self.shape)
        parameter = self.world.variable(argument.shape)
        body = t.Hadamard(self.world.bridged(parameter, self.shape), self.part())
        return t.Call("g" + name, (argument,), (parameter,), body)

    def moment(self):
        averaging, self.world.averaging = self.world.averaging, True
        rows, columns = self.shape
        term = self.pick(
            lambda: t.Expectation(self.part()),
            lambda: t.Covariance(self.part(rows, ONE), self.part(columns, ONE)),
        )()
        self.world.averaging = averaging
        return term
