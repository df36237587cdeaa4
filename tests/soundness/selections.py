"""Random claims with cases, labels, triangular sums and recurrences, put to the kernel alone.

Each claim is made with a few choices, of which only some make it true. Its truth comes from plain
loops over fractions, at small sizes and with values that often lie on the edge of a case.
"""

from fractions import Fraction
from math import prod
from random import Random

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Counterexample
from symderive.kernel.proof import Proved
from symderive.kernel.theory import Statement
from symderive.search.inducting import by_induction
from symderive.search.prover import begin
from symderive.terms.labels import has_one_class, is_class

N, K = t.Size.of("n"), t.Size.of("K")
I, J, C = t.Index("i", N), t.Index("j", N), t.Index("c", K)
X, A = t.symbol("x"), t.symbol("a")
_POINTS = 150


def member(name, position):
    return t.Symbol(name + "_{#1}", t.SCALAR, (position,))


def indicator(test, relation):
    return t.Cases(test, relation, t.Ones(t.SCALAR), t.Zero(t.SCALAR))


def value(term, point, at):
    def of(inner, **more):
        return value(inner, point, at | more)

    def place(position):
        if isinstance(position, t.Size):
            return position.at(at)
        return (
            at[position.name] if isinstance(position, t.Index) else place(position[0]) + position.by
        )

    match term:
        case t.Symbol(name, _, positions):
            return at[name] if name in at else point(name, *map(place, positions))
        case t.Number(number):
            return number
        case t.Ones() | t.Zero():
            return int(isinstance(term, t.Ones))
        case t.SizeValue(position) | t.IndexValue(position):
            return place(position)
        case t.Add(parts):
            return sum(map(of, parts))
        case t.Negate(inner):
            return -of(inner)
        case t.Product(left, right):
            return of(left) * of(right)
        case t.Power(base, exponent):
            return Fraction(of(base)) ** int(of(exponent))
        case t.Apply(function, inner):
            u = of(inner)
            return {"abs": abs(u), "relu": max(u, 0), "sign": (u > 0) - (u < 0)}[function]
        case t.Cases(test, relation, then, otherwise):
            u = of(test)
            return of(then if {">": u > 0, ">=": u >= 0, "=": u == 0}[relation] else otherwise)
        case t.SumOver(index, body, first, last) | t.ProductOver(index, body, first, last):
            steps = range(place(first or t.ONE), place(last or index.size) + 1)
            total = sum if isinstance(term, t.SumOver) else prod
            return total(of(body, **{index.name: k}) for k in steps)
    state = of(term.start)
    for k in range(1, place(term.count) + 1):
        state = of(term.body, **{term.index.name: k, term.variable.name: state})
    return state


def is_true(claim, choose):
    for _ in range(_POINTS):
        sizes, drawn = {"n": choose.randint(1, 4), "K": choose.randint(1, 3)}, {}

        def point(*key, sizes=sizes, drawn=drawn):
            pool = range(1, sizes["K"] + 1) if key[0][0] == "y" else (-2, -1, 0, 0, 1, 2)
            return drawn.setdefault(key, choose.choice([2, 3, -2] if key[0] == "r" else pool))

        if value(claim.left, point, sizes) != value(claim.right, point, sizes):
            return False
    return True


def cases(choose):
    u = choose.choice([X, t.subtract(X, A), t.Product(X, A), t.Product(t.number(-2), X)])

    def piece():
        return choose.choice([u, t.Negate(u), t.number(0), t.number(1)])

    def side():
        test, relation = choose.choice([u, t.Negate(u)]), choose.choice([">", ">=", "="])
        return choose.choice([
            t.Cases(test, relation, piece(), piece()),
            t.Product(indicator(test, relation), piece()),
            t.subtract(piece(), t.Product(indicator(test, relation), piece())),
            t.Apply(choose.choice(["abs", "relu", "sign"]), test),
        ])  # fmt: skip

    return t.Equation(side(), side())


def triangles(choose):
    body = choose.choice([
        t.Product(member("u", I), member("u", J)),
        t.Product(member("u", I), member("v", J)),
        member("u", J),
        t.number(1),
    ])  # fmt: skip

    def side():
        outer, inner = choose.sample([I, J], 2)
        ends = choose.choice([
            (None, outer), (None, t.Shifted(outer, -1)), (outer, None), (t.Shifted(outer, 1), None),
        ])  # fmt: skip
        around = choose.choice(
            [(None, None), (None, None), (t.Size.of(2), None), (None, N.minus(1))]
        )
        return t.SumOver(outer, t.SumOver(inner, body, *ends), *around)

    return t.Equation(side(), side())


def labels(choose):
    y = member("y", I)
    picked = t.SumOver(C, t.Cases(is_class(C, y).test, "=", member("p", C), t.Zero(t.SCALAR)))

    def side():
        change = choose.choice(
            [lambda u: u, lambda u: t.Product(u, u), lambda u: t.Apply("abs", u)]
        )
        weight = is_class(C, y)
        return choose.choice([
            t.SumOver(I, change(picked)),
            t.SumOver(C, t.Product(t.SumOver(I, weight), change(member("p", C)))),
            t.SumOver(C, change(t.SumOver(I, t.Product(weight, member("p", C))))),
            t.SumOver(I, t.SumOver(C, change(t.Product(weight, member("p", C))))),
        ])  # fmt: skip

    return t.Equation(side(), side())


def recurrences(choose):
    state, rate = t.symbol("s"), t.symbol("r")
    step = t.add(t.Product(rate, state), member("u", I))

    def off(term):
        return t.add(term, t.number(choose.choice([0, 0, 0, 1, -1])))

    weight = t.Power(rate, off(t.subtract(t.SizeValue(N), t.IndexValue(J))))
    last = choose.choice([None, None, None, N.minus(1)])
    inputs = t.SumOver(J, t.Product(weight, member("u", J)), None, last)
    closed = t.add(t.Product(t.Power(rate, off(t.SizeValue(N))), X), inputs)
    return t.Equation(t.Unrolled(I, step, state, X, N), closed)


def parts(choose):
    def total(last):
        return t.SumOver(J, member("u", J), None, last)

    end = choose.choice([I, I, t.Shifted(I, -1)])
    weight = t.add(t.SizeValue(N), t.Negate(t.IndexValue(I)), t.number(choose.randint(0, 2)))
    gap = t.subtract(member("v", t.Shifted(I, 1)), member("v", I))
    rest = t.SumOver(I, t.Product(total(end), gap), None, choose.choice([None, N.minus(1)]))
    products = t.SumOver(I, t.Product(member("u", I), member("v", I)))
    whole = t.Product(total(None), member("v", N.plus(choose.randint(0, 1))))
    return choose.choice([
        t.Equation(t.SumOver(I, total(end)), t.SumOver(I, t.Product(weight, member("u", I)))),
        t.Equation(products, t.subtract(whole, rest)),
    ])  # fmt: skip


def telescopes(choose):
    by = choose.choice([1, -1])
    gap = t.subtract(member("u", t.Shifted(I, by)), member("u", I))
    first = choose.choice([None, None, t.Size.of(2)])
    ends = [member("u", N.plus(choose.randint(0, 1))), member("u", t.Size.of(choose.randint(0, 2)))]
    return t.Equation(t.SumOver(I, gap, first), t.subtract(*ends[::by]))


KINDS = (cases, triangles, labels, recurrences, parts, telescopes)


def is_proved(claim, context):
    try:
        start = begin(Statement(claim, context))
    except t.Unsupported:
        return False
    proof = start if isinstance(start, Proved) else start.quickly() or start.deeply(hopeful=False)
    return bool(proof or by_induction(claim, context))


def trial(kind, seed):
    """Returns what came of one claim. An outcome that starts with FAULT must never happen."""
    choose = Random(seed)
    claim = kind(choose)
    context = t.Context(premises=(has_one_class(member("y", I), K),) * (kind is labels))
    proved = is_proved(claim, context)
    if not is_true(claim, choose):
        return "FAULT: false, yet proved" if proved else "false, and not proved"
    if isinstance(compare(claim, context, shrink=False), Counterexample):
        return "FAULT: true, yet refuted"
    return "true, and proved" if proved else "true, and not proved"
