"""Random true inequalities and false neighbours, whose falsity NumPy shows at a point."""

import math
import random
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from symderive import terms as t
from symderive.judge.decide import judge
from symderive.kernel.bounds import lines as by
from symderive.kernel.certificates import Rejected
from symderive.kernel.proof import Proved
from symderive.kernel.theory import Statement
from symderive.search.bounds.prover import OrderProver
from tests.evaluate import notation as w
from tests.soundness.trials import Fault

_POINTS = 12
_WORK, _SEARCHED_EVERY = 6_000, 23
_TAMPERINGS = 40
a, b, c, L = w.symbols("a b c L")
u, v, x, z = w.symbols("u v x z", "n")
A, P, S = w.symbols("A P S", "n", "n")
n = w.size("n")
relu = w.function("relu")
top, bottom, largest, lse = map(
    w.node, (t.LargestEigenvalue, t.SmallestEigenvalue, t.Largest, t.LogSumExp)
)
FACTS = (
    *(w.fact(one, "positive") for one in (c, L)),
    w.fact(P, "positive definite"),
    w.fact(S, "symmetric"),
)
CURVED = (t.Curvature("f(#1)", "convex"), t.Curvature("f(#1)", "smooth", L.term))
_FUNCTIONS = {
    "exp": np.exp, "log": np.log, "sqrt": np.sqrt, "abs": np.abs,
    "relu": lambda y: np.maximum(y, 0), "sigmoid": lambda y: 1 / (1 + np.exp(-y)),
}  # fmt: skip


def value(term, at):
    """f is L/2 times the squared norm of the positive part, which is convex and L-smooth."""

    def of(part):
        return value(part, at)

    match term:
        case t.Symbol(name):
            return at[name]
        case t.Number(number):
            return np.full((1, 1), float(number))
        case t.SizeValue():
            return np.full((1, 1), float(len(at["u"])))
        case t.Add(parts):
            return sum(map(of, parts))
        case t.Negate(inside):
            return -of(inside)
        case t.Transpose(inside):
            return of(inside).T
        case t.Product(left, right):
            is_scaling = left.shape.is_scalar or right.shape.is_scalar
            return of(left) * of(right) if is_scaling else of(left) @ of(right)
        case t.Quotient(above, below):
            return of(above) / of(below)
        case t.Power(base, exponent):
            return of(base) ** of(exponent)
        case t.Inverse(inside):
            return np.linalg.inv(of(inside))
        case t.Apply(name, inside):
            return _FUNCTIONS[name](of(inside))
        case t.At(value=point):
            return at["L"] * np.maximum(of(point), 0)
    inside = of(t.children(term)[0])
    match term:
        case t.Call():
            number = at["L"] * (np.maximum(inside, 0) ** 2).sum() / 2
        case t.Norm(_, kind):
            number = np.linalg.norm(inside, {"F": "fro", "inf": np.inf, "1": 1, "2": 2}[kind])
        case t.Largest():
            number = inside.max()
        case t.LogSumExp():
            number = np.log(np.exp(inside).sum())
        case t.LargestEigenvalue() | t.SmallestEigenvalue():
            number = np.linalg.eigvalsh(inside)[-isinstance(term, t.LargestEigenvalue)]
    return np.full((1, 1), number)


def _point(choose):
    size = choose.choice((2, 2, 3))
    entries = choose.choice(((0, 1), (-1, 0, 1, 2), (-2, -1.5, -0.5, 0.25, 0.5, 1, 1.25, 2)))

    def drawn(rows, columns):
        return np.reshape(choose.choices(entries, k=rows * columns), (rows, columns)) * 1.0

    half, root = drawn(size, size), drawn(size, size)
    at = {name: drawn(size, 1) for name in "uvx"} | {name: drawn(1, 1) for name in "ab"}
    at |= {name: abs(drawn(1, 1)) + 0.5 for name in "cL"}
    return at | {"A": drawn(size, size), "S": half + half.T, "P": root.T @ root + np.eye(size)}


def _true_bound(choose):
    """The smaller side, the larger, and the hypotheses."""
    p, q = choose.sample((u, v, x, u - v, u + 2 * x, c * v, A * x, -u), 2)
    r, s = choose.sample((a, b, a - b, 2 * a + 1, a * b, b - 1, u.T * v, a / c), 2)
    k = choose.choice((c, c + 1, 2 * c, c**2, w.exp(a), a**2 + 1))
    norm, absolute = w.norm, w.absolute

    def f(point):
        return w.call("f(#1)", point)

    def g(point):
        return w.at(w.grad(f(z), z), z, point)

    return choose.choice((
        (2 * r * s, r**2 + s**2),
        (2 * (p.T * q), k * norm(p) ** 2 + norm(q) ** 2 / k),
        (p.T * q, norm(p) * norm(q)),
        ((p.T * q) ** 2, (p.T * p) * (q.T * q)),
        (norm(p + q), norm(p) + norm(q)),
        (absolute(r + s), absolute(r) + absolute(s)),
        (absolute(p.T * q), norm(p, "1") * norm(q, "inf")),
        (norm(p, "inf"), norm(p)),
        (norm(p, "1"), w.sqrt(n) * norm(p)),
        (norm(A * p), norm(A, choose.choice("2F")) * norm(p)),
        (p.T * S * p, top(S) * norm(p) ** 2),
        (bottom(S) * norm(p) ** 2, p.T * S * p),
        (2 * (p.T * q), p.T * P * p + q.T * w.inv(P) * q),
        (1 + r, w.exp(r)),
        (w.log(k), k - 1),
        (2 * w.sqrt(k * L), k + L),
        (w.sigmoid(r) * (1 - w.sigmoid(r)), w.Written(t.number(Fraction(1, 4)))),
        (largest(p), lse(p)),
        (relu(r + s), relu(r) + relu(s)),
        (k * r, k * s, r <= s),
        (w.exp(r), w.exp(s), r <= s),
        (r**2, k**2, absolute(r) <= k),
        (1 / (k + L), 1 / k),
        (p.T * q, k * norm(q), norm(p) <= k),
        (f(p) + g(p).T * (q - p), f(q), *CURVED),
        (f(q), f(p) + g(p).T * (q - p) + L / 2 * norm(q - p) ** 2, *CURVED),
        (2 * f((p + q) / 2), f(p) + f(q), *CURVED),
    ))  # fmt: skip


class Pair(NamedTuple):
    true: t.Inequality
    context: t.Context
    false: list[tuple[t.Inequality, t.Context]]


def pair_of(seed):
    choose = random.Random(seed)
    small, large, *given = _true_bound(choose)
    if choose.random() < 0.3:
        shift = choose.choice((a, u.T * x, c, b**2))
        small, large = c * small + shift, c * large + shift
    context, false = w.context(*FACTS, *given), []
    points = [_point(choose) for _ in range(_POINTS)]
    readings = [(value(large.term, at).item(), value(small.term, at).item(), at) for at in points]
    kept = [x[:2] for x in readings if all(value(h.gap, x[2]) >= 0 for h in context.bounds)]
    if any(high < low - 1e-6 for high, low, _ in readings):
        false.append((small <= large, context.changed(bounds=())))
    if kept:
        least = Fraction(math.floor(min(high - low for high, low in kept) * 64) + 2, 64)
        false.append((small + w.Written(t.number(least)) <= large, context))
    if shares := [low / high for high, low in kept if 0.1 < low <= high]:
        share = Fraction(math.ceil(max(shares) * 32) - 2, 32)
        false.append((small <= w.Written(t.number(share)) * large, context))
    if any(high > low + 1e-6 for high, low in kept):
        false.append((small >= large, context))
    if any(high == low and (8 * high).is_integer() and abs(high) < 100 for high, low in kept):
        false.append((small < large, context))
    return Pair(small <= large, context, false)


def true_trial(seed):
    claim, context, _ = pair_of(seed)
    verdict = judge(claim, context, teach=False).verdict
    if verdict == "refuted":
        raise Fault("a true bound is refuted")
    return str(verdict)


def false_trial(seed):
    """The judge gives no false claim to the search, so the search gets some of them here."""
    if not (false := pair_of(seed).false):
        return "no false neighbour"
    claim, context = false[seed % len(false)]
    verdict = judge(claim, context, teach=False).verdict
    is_searched = seed % _SEARCHED_EVERY == 0
    if verdict == "proved" or is_searched and OrderProver(Statement(claim, context)).proof(_WORK):
        raise Fault("a false bound is proved")
    return str(verdict)


@lru_cache(1)
def _proof_of(seed):
    pair = pair_of(seed)
    return pair, pair.false and OrderProver(Statement(pair.true, pair.context)).proof(_WORK)


def _tampered(lines, choose):
    lines, last = list(lines), len(lines) - 1
    weight = Fraction(choose.randint(-64, 64), choose.choice((1, 32, 64)))
    totals = [k for k, line in enumerate(lines) if isinstance(line, by.Total) and line.weights]
    place = choose.choice(totals[-4:] or [last])
    match choose.randrange(4), lines[place]:
        case 0, by.Total((first, *rest)) as line:
            lines[place] = line._replace(weights=((first[0], weight), *rest))
        case 1, by.Total(weights) as line:
            lines[place] = line._replace(weights=(*weights, (choose.randrange(place), weight)))
        case 2, _:
            lines += [by.Total(((last, -1),)), by.Nonzero(last)][: choose.randint(1, 2)]
        case _:
            lines += [by.Evident({(): weight}), by.Total(((last, 1), (last + 1, 1)))]
    return tuple(lines)


def tampering_trial(seed):
    """The certificate of a true bound, with other weights, is offered for a false one."""
    pair, proof = _proof_of(seed // _TAMPERINGS)
    if not proof:
        return "no certificate"
    choose = random.Random(seed)
    certificate = proof.certificate._replace(lines=_tampered(proof.certificate.lines, choose))
    with suppress(Rejected, t.Unsupported):
        Proved(Statement(*choose.choice(pair.false)), certificate)
        raise Fault("a tampered certificate is accepted")
    return "rejected"


# Each trial, and its share of a long run.
TRIALS = {
    "true bounds": (true_trial, 1),
    "false bounds": (false_trial, 24),
    "tampered weights": (tampering_trial, 25),
}
