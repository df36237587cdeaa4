"""Random integrals, series and limits, whose true values come from mpmath.

Each is written twice, as LaTeX and as a Python function, so that the reader is tried too.
"""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import NamedTuple

import mpmath as mp

from symderive import terms as t
from symderive.evaluate.enclosures import enclosure
from symderive.judge.decide import judge
from symderive.search.simplify import simplify
from tests.latex.reading import readings


class Part(NamedTuple):
    """`pole` is where it has no integral, and to the left of `edge` it has no value."""

    text: str
    at: Callable
    pole: float | None = None
    edge: float = -mp.inf


def _factor(choose: Random) -> Part:
    a, b, n = choose.randint(1, 3), choose.randint(-2, 3), choose.randint(1, 3)
    line, root = f"({a} x + ({b}))", mp.mpf(-b) / a
    return choose.choice(
        [
            Part(f"x^{{{n + 1}}}", lambda x: x ** (n + 1)),
            Part(line, lambda x: a * x + b),
            Part(rf"\frac{{1}}{{{line}^{{{n + 1}}}}}", lambda x: (a * x + b) ** -(n + 1), root),
            Part(rf"\frac{{1}}{{{line}}}", lambda x: 1 / (a * x + b), root),
            Part(rf"\sqrt{{{line}}}", lambda x: mp.sqrt(a * x + b), edge=root),
            Part(rf"\ln{line}", lambda x: mp.log(a * x + b), edge=root),
            Part(f"|{line}|", lambda x: abs(a * x + b)),
            Part(rf"\exp(-{line})", lambda x: mp.exp(-a * x - b)),
            Part(rf"\exp(-{a} x^2 + ({b}) x)", lambda x: mp.exp(-a * x**2 + b * x)),
            Part(rf"\sin({a} x)", lambda x: mp.sin(a * x)),
            Part(rf"\cos({n} x)", lambda x: mp.cos(n * x)),
            Part(rf"\frac{{1}}{{x^2 + {a}}}", lambda x: 1 / (x**2 + a)),
            Part(r"\arctan(x)", mp.atan),
        ]
    )


def _product(parts: list[Part]) -> tuple[str, Callable]:
    return r" \cdot ".join(one.text for one in parts), lambda x: mp.fprod(p.at(x) for p in parts)


def _integral(choose: Random):
    parts = [_factor(choose) for _ in range(choose.randint(1, 2))]
    text, function = _product(parts)
    lower, upper = sorted(choose.sample([-mp.inf, -2, -1, 0, 0.5, 1, 3, mp.inf], 2))
    if mp.isinf(lower) or mp.isinf(upper):
        text, steady = rf"{text} \cdot \exp(-x^2)", function

        def function(x):
            return steady(x) * mp.exp(-x * x)

    ends = [str(x).replace("+", "").replace("inf", r"\infty") for x in (lower, upper)]
    formula = rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {text} \, dx"
    poles = [one.pole for one in parts if one.pole is not None and lower <= one.pole <= upper]
    if any(one.edge > lower for one in parts):
        return formula, None
    if poles:
        is_cancelled = all(abs(function(x + mp.mpf(10) ** -20)) < 10**15 for x in poles)
        return formula, "unknown" if is_cancelled else None
    corners = {mp.mpf(b) / a for a in (1, 2, 3) for b in range(-3, 3)}
    return formula, mp.quad(
        function, [lower, *sorted(x for x in corners if lower < x < upper), upper]
    )


def _series(choose: Random):
    ratio = Fraction(choose.choice([-7, -5, -3, -2, -1, 1, 2, 3, 5, 6]), 5)
    degree, first, shift = choose.randint(2, 3), choose.randint(0, 3), choose.randint(0, 2)
    below = choose.random() < 0.5
    text = rf"(k - 1)^{{{degree}}} \left(\frac{{{ratio * 5}}}{{5}}\right)^k"
    text = rf"\frac{{{text}}}{{(k + {shift})!}}" if below else text
    formula = rf"\sum_{{k={first}}}^\infty {text}"
    if abs(ratio) >= 1 and not below:
        return formula, None
    r = mp.mpf(ratio.numerator) / ratio.denominator
    terms = (
        (k - 1) ** degree * r**k / mp.factorial((k + shift) * below) for k in range(first, 300)
    )
    return formula, mp.fsum(terms)


def _limit(choose: Random):
    small = [
        Part(r"\sin(2x)", lambda x: mp.sin(2 * x)),
        Part(r"(1 - \cos(x))", lambda x: 1 - mp.cos(x)),
        Part(r"(\exp(3x) - 1)", lambda x: mp.exp(3 * x) - 1),
        Part(r"(\ln(1 + x) - x)", lambda x: mp.log(1 + x) - x),
        Part(r"(\sqrt{1 + x} - 1)", lambda x: mp.sqrt(1 + x) - 1),
        Part(r"(x - \arctan(x))", lambda x: x - mp.atan(x)),
        Part(r"(x + x^2)", lambda x: x + x * x),
        Part(r"\sqrt{x}", mp.sqrt),
        Part(r"\exp(-1/x)", lambda x: mp.exp(-1 / x)),
    ]
    (above, top), (below, bottom) = (_product(choose.choices(small, k=2)) for _ in range(2))
    with mp.workdps(600):
        value = top(mp.mpf(10) ** -60) / bottom(mp.mpf(10) ** -60)
    return rf"\lim_{{x \to 0^+}} \frac{{{above}}}{{{below}}}", value if abs(value) < 10**9 else None


def _value(term):
    found = enclosure(term, {})
    return found and mp.mpf(found[0][0].numerator) / found[0][0].denominator


def analysis_trial(seed: int) -> str:
    """The kernel's closed form and the evaluator's value must be true, and a slip must not pass."""
    choose = Random(seed)
    with mp.workdps(30):
        formula, truth = choose.choice([_integral, _integral, _series, _limit])(choose)
        term = t.unfold(readings(formula)[0].terms[0])
        closed = simplify(term, t.Context())
        is_closed = closed is not None and not t.holds(closed, t.Integral, t.Series, t.Limit)
        if truth == "unknown":
            return "skipped"
        if truth is None:
            assert _value(term) is None, f"{formula} was given a value"
            verdict = judge(t.Equation(term, closed)).verdict if is_closed else "unchecked"
            assert verdict == "unchecked", f"{formula} has no value, and is {verdict}"
            return "without a value"
        for found in (_value(term), _value(closed) if is_closed else None):
            assert found is None or abs(found - truth) < 1e-12 * (1 + abs(truth)), formula
    if not is_closed:
        return "evaluated" if _value(term) is not None else "undecided"
    spoilt = t.add(closed, t.number(Fraction(1, 10**9)))
    assert judge(t.Equation(term, spoilt), teach=False).verdict in ("refuted", "unchecked"), formula
    return judge(t.Equation(term, closed), teach=False).verdict.value
