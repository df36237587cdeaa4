"""Random well-shaped terms, rich in the forms that the planner treats specially."""

from fractions import Fraction
from random import Random

from symderive import terms as t
from symderive.terms import ONE, SCALAR, Property, Shape, Size

M, N = Size.of("m"), Size.of("n")
SQUARE_KINDS = {
    "S": Property.POSITIVE_DEFINITE,
    "H": Property.SYMMETRIC,
    "D": Property.DIAGONAL,
    "L": Property.LOWER_TRIANGULAR,
    "U": Property.UPPER_TRIANGULAR,
    "Q": Property.ORTHOGONAL,
}


class Formulas:
    def __init__(self, seed):
        self.random = Random(seed)
        self.facts = set()
        self.indices = []

    def formula(self):
        term = self.of(Shape(self.size(), self.size()), self.random.choice([2, 3, 3, 4]))
        facts = sorted((f for f in self.facts if f.term.name in t.free_names(term)), key=repr)
        return term, t.Context(tuple(facts))

    def size(self):
        return self.random.choice([M, N, ONE])

    def symbol(self, shape, letters="AB", held=None):
        name = f"{self.random.choice(letters)}_{{{shape.rows},{shape.columns}}}"
        symbol = t.Symbol(name, shape)
        if held := held or SQUARE_KINDS.get(name[0]):
            self.facts.add(t.Fact(symbol, held))
        return symbol

    def leaf(self, shape):
        pick = self.random.choice
        if self.indices and self.random.random() < 0.7:
            return self.indexed(shape, pick(self.indices))
        options = [self.symbol(shape)] * 6 + [t.Ones(shape)]
        if shape.is_scalar:
            options += [t.number(Fraction(pick([1, 2, 3]), pick([1, 2]))), t.SizeValue(N), t.Pi()]
            options += [self.symbol(shape, "p", Property.POSITIVE)] * 2
        elif shape.is_square:
            options += [t.Identity(shape.rows), *(self.symbol(shape, x) for x in SQUARE_KINDS)]
        return pick(options)

    def indexed(self, shape, index):
        rows, columns = shape
        options = [t.Symbol(f"f_{{{rows},{columns},{index.size}}}^{{(#1)}}", shape, (index,))]
        if rows == ONE:
            options.append(t.Entry(self.symbol(Shape(index.size, columns)), index, None))
        if columns == ONE:
            options.append(t.Entry(self.symbol(Shape(rows, index.size)), None, index))
        if shape == Shape(index.size, ONE):
            options.append(t.Basis(index.size, index))
        if shape.is_scalar:
            options.append(self.random.choice([t.IndexValue(index), t.Delta(index, ONE)]))
        return self.random.choice(options)

    def of(self, shape, depth):
        if depth <= 0 or self.random.random() < 0.1:
            return self.leaf(shape)
        makers = self.any_shape(shape, depth - 1)
        if shape.is_scalar:
            makers += self.scalars(depth - 1) * 2
        elif shape.is_square:
            makers += self.squares(shape, depth - 1)
        elif shape.columns == ONE:
            makers += self.columns(shape, depth - 1)
        return self.random.choice(makers)()

    def any_shape(self, shape, depth):
        rows, columns = shape
        inner, pick = self.size(), self.random.choice
        wide = pick([M, N])

        def same():
            return self.of(shape, depth)

        def part(height, width, less=0):
            return self.of(Shape(height, width), depth - less)

        def product():
            return t.Product(part(rows, inner), part(inner, columns))

        def common_factor():
            shared, rest = part(rows, wide, 1), (part(wide, columns, 1) for _ in "ab")
            return t.subtract(*(t.product(self.leaf(SCALAR), shared, x) for x in rest))

        def blocks():
            across = t.Blocks(((part(rows, wide, 1), part(rows, inner, 1)),))
            return t.Product(
                across, t.Blocks(((part(wide, columns, 1),), (part(inner, columns, 1),)))
            )

        return [
            product,
            product,
            product,
            common_factor,
            blocks,
            lambda: t.add(same(), same()),
            lambda: t.subtract(same(), same()),
            lambda: t.Negate(same()),
            lambda: t.Product(part(ONE, ONE), same()),
            lambda: t.Quotient(same(), pick([part(ONE, ONE), same()])),
            lambda: t.Transpose(part(columns, rows)),
            lambda: t.Hadamard(same(), same()),
            lambda: t.HadamardPower(same(), t.number(pick([2, 3, -1]))),
            lambda: t.Apply(pick(t.Elementwise.__args__), same()),
            lambda: t.PseudoInverse(part(columns, rows, 1)),
            lambda: t.Product(t.Inverse(part(rows, rows)), same()),
            lambda: t.Product(self.fit(rows, wide, depth - 1), part(wide, columns, 1)),
            lambda: t.Product(part(rows, wide, 1), t.Transpose(self.fit(columns, wide, depth - 1))),
            lambda: t.Kronecker(part(rows, ONE), part(ONE, columns)),
            lambda: self.through_kronecker(shape, depth - 1),
            lambda: self.bound(t.SumOver, wide, shape, depth),
        ]

    def fit(self, unknowns, points, depth):
        pick = self.random.choice
        design = self.of(Shape(points, unknowns), depth)
        square = self.leaf(Shape(points, points))
        weight = pick([[], [], [square], [t.Inverse(square)]])
        side = t.product(t.Transpose(design), *weight)
        gram = t.product(*pick([[], [self.leaf(SCALAR)]]), side, design)
        ridge = t.Product(self.leaf(SCALAR), t.Identity(unknowns))
        inverse = t.Inverse(pick([gram, t.add(gram, ridge), t.subtract(ridge, gram)]))
        return t.Product(inverse, side)

    def through_kronecker(self, shape, depth):
        left, right = (self.of(Shape(size, size), depth) for size in (M, N))
        middle = t.Kronecker(left, right)
        middle = self.random.choice([middle, t.Inverse(middle), t.Product(middle, middle)])
        first = t.Kronecker(self.leaf(Shape(shape.rows, M)), self.leaf(Shape(ONE, N)))
        last = t.Product(t.Vec(self.leaf(Shape(N, M))), self.leaf(Shape(ONE, shape.columns)))
        return t.product(first, middle, last)

    def bound(self, binder, size, shape, depth, *rest):
        self.indices.append(index := t.Index("ijkl"[len(self.indices)], size))
        body = self.of(shape, depth)
        self.indices.pop()
        return binder(index, body, *(rest or self.random.choice([(), (), (), (Size.of(2),)])))

    def scalars(self, depth):
        pick = self.random.choice
        size = pick([M, N])
        shape = Shape(size, self.size())

        def square():
            return self.of(Shape(size, size), depth)

        def logarithm(operand):
            return t.Apply("log", operand)

        return [
            lambda: t.Trace(square()),
            lambda: t.Determinant(square()),
            lambda: logarithm(t.Determinant(square())),
            lambda: logarithm(
                t.Product(self.leaf(SCALAR), t.Power(t.Determinant(square()), t.number(2)))
            ),
            lambda: logarithm(t.add(t.number(1), t.Apply("exp", self.of(SCALAR, depth)))),
            lambda: t.Norm(self.of(shape, depth), pick(["2", "F", "1", "inf"])),
            lambda: t.Norm(self.of(Shape(ONE, size), depth), pick(["2", "F", "1", "inf"])),
            lambda: t.Inner(self.of(shape, depth), self.of(shape, depth)),
            lambda: t.LogSumExp(self.of(Shape(size, ONE), depth)),
            lambda: t.Power(self.of(SCALAR, depth), t.number(pick([2, -1, 4, Fraction(1, 2)]))),
            lambda: t.Entry(square(), pick([ONE, size]), Size.of(2)),
            lambda: self.bound(t.ProductOver, size, SCALAR, depth),
            lambda: self.bound(t.SumOver, size, SCALAR, depth + 1),
        ]

    def squares(self, shape, depth):
        powers = [-2, -1, 0, 2, 3, 5, Fraction(1, 2), Fraction(-1, 2)]
        return [
            lambda: t.Inverse(self.of(shape, depth)),
            lambda: t.Inverse(t.product(*(self.leaf(shape) for _ in range(3)))),
            lambda: t.Power(self.of(shape, depth - 1), t.number(self.random.choice(powers))),
            lambda: t.Diag(self.of(Shape(shape.rows, ONE), depth)),
            lambda: t.Diag(self.of(Shape(ONE, shape.rows), depth)),
        ]

    def columns(self, shape, depth):
        return [
            lambda: t.DiagonalOf(self.of(Shape(shape.rows, shape.rows), depth)),
            lambda: t.Softmax(self.of(shape, depth)),
            lambda: t.Apply("log", t.Softmax(self.of(shape, depth))),
            lambda: self.bound(t.Stack, shape.rows, SCALAR, depth, "down"),
            lambda: t.Entry(self.of(Shape(shape.rows, N), depth), None, N),
        ]
