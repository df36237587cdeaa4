"""Seeded random scalar functions of the vector x, or of the matrix X."""

import random

from symderive import terms as t

x, a = t.symbol("x", "n"), t.symbol("a", "n")
X, A = t.symbol("X", "n", "n"), t.symbol("A", "n", "n")
c = t.symbol("c")
ONES = t.Ones(x.shape)


def objective(seed, variable):
    choose = random.Random(seed)
    while variable.name not in t.free_names(term := _scalar(choose, 3, variable)):
        pass
    return term


def _scalar(choose, depth, variable):
    def scalar():
        return _scalar(choose, depth - 1, variable)

    def vector():
        return _vector(choose, depth - 1, variable)

    if depth <= 0:
        return choose.choice([c, t.number(2), t.Product(t.Transpose(a), vector())])
    makers = [
        lambda: t.add(scalar(), scalar()),
        lambda: t.subtract(scalar(), scalar()),
        lambda: t.Negate(scalar()),
        lambda: t.Product(scalar(), scalar()),
        lambda: t.Power(scalar(), t.number(choose.choice([2, 3]))),
        lambda: t.Apply(choose.choice(["exp", "softplus", "sigmoid"]), scalar()),
        lambda: t.Apply("log", t.add(t.number(1), t.Apply("exp", scalar()))),
        lambda: t.Product(t.Transpose(choose.choice([ONES, vector()])), vector()),
        lambda: t.Power(t.Norm(vector()), t.number(2)),
        lambda: t.LogSumExp(vector()),
        lambda: t.Trace(_matrix(choose, depth - 1, variable)),
    ]
    return choose.choice(makers)()


def _vector(choose, depth, variable):
    def vector():
        return _vector(choose, depth - 1, variable)

    if depth <= 0:
        return choose.choice([x, x, a] if variable == x else [a, t.Product(X, a)])
    makers = [
        vector,
        lambda: t.subtract(vector(), vector()),
        lambda: t.Product(_matrix(choose, depth - 1, variable), vector()),
        lambda: t.Product(_scalar(choose, depth - 1, variable), vector()),
        lambda: t.Hadamard(vector(), vector()),
        lambda: t.Apply(choose.choice(["exp", "tanh"]), vector()),
    ]
    return choose.choice(makers)()


def _matrix(choose, depth, variable):
    def matrix():
        return _matrix(choose, depth - 1, variable)

    if depth <= 0:
        return choose.choice([A, variable if variable == X else t.Diag(x)])
    makers = [
        lambda: t.Transpose(matrix()),
        lambda: t.add(matrix(), matrix()),
        lambda: t.Product(matrix(), matrix()),
        lambda: t.Inverse(t.add(A, matrix())),
    ]
    return choose.choice(makers)()
