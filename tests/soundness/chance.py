"""Random claims about probability, true and spoilt, with their truth from NumPy.

Each is a document. Truth comes from tables and covariance matrices that are built here.
"""

from __future__ import annotations

import random
from collections import Counter
from typing import NamedTuple

import numpy as np

from symderive.api.checking import check_text

NAMES = "uxyz"


class Trial(NamedTuple):
    text: str
    is_true: bool


def _split(choose, names):
    """Returns some targets among the names, and some of the rest as conditions."""
    names = choose.sample(names, len(names))
    count = choose.randint(1, min(2, len(names)))
    return names[:count], names[count : choose.randint(count, len(names))]


class Table:
    """A joint law in which, if `separated`, x and y are independent given z."""

    def __init__(self, choose, separated):
        numbers = np.random.default_rng(choose.getrandbits(32))
        self.mass = numbers.uniform(0.1, 1, (3,) * 4)
        if separated:
            self.mass /= self.mass.sum(axis=0)
            self.mass *= numbers.uniform(0.1, 1, (3, 1, 3)) * numbers.uniform(0.1, 1, (1, 3, 3))
        self.mass /= self.mass.sum()
        grids = np.meshgrid(*(numbers.normal(size=3) for _ in NAMES), indexing="ij")
        self.values = dict(zip(NAMES, grids, strict=True))

    def summed(self, array, kept):
        axes = tuple(k for k, name in enumerate(NAMES) if name not in kept)
        return array.sum(axis=axes, keepdims=True)

    def density(self, targets, given):
        return self.summed(self.mass, targets + given) / self.summed(self.mass, given)

    def mean(self, array, given):
        return self.summed(array * self.mass, given) / self.summed(self.mass, given)


def _bar(given):
    return rf" \mid {', '.join(given)}" * bool(given)


def _document(separated, left, right):
    said = "Let $u$, $x$, $y$ and $z$ be arbitrary random variables. "
    said += r"Suppose $x \perp y \mid z$. " * separated
    return rf"{said}Then \[ {left} = {right} \]"


def _spoilt(choose, given, others):
    """Drops or adds a condition, now and then. The claim may stay true."""
    if choose.random() > 0.3:
        return given
    return given[1:] if given and choose.random() < 0.6 else [*given, *others[:1]]


def densities(choose):
    """A conditional density as a product of others, with a variable summed out or not."""
    separated = choose.random() < 0.5
    table, (targets, given) = Table(choose, separated), _split(choose, list(NAMES))
    hidden = [name for name in NAMES if name not in targets + given][: choose.randint(0, 1)]
    order, known, texts, value = (
        choose.sample(targets + hidden, len(targets + hidden)),
        given,
        [],
        1,
    )
    for name in order:
        others = [x for x in targets + given + hidden if x not in known and x != name]
        own = _spoilt(choose, choose.sample(known, len(known)), others)
        texts.append(f"p({name}{_bar(own)})")
        value, known = value * table.density([name], own), [*known, name]
    if hidden:
        value = value.sum(axis=NAMES.index(hidden[0]), keepdims=True)
    right = "".join(rf"\sum_{name} " for name in hidden) + " ".join(texts)
    text = _document(separated, f"p({', '.join(targets)}{_bar(given)})", right)
    return Trial(text, np.allclose(table.density(targets, given), value))


def moments(choose):
    """A conditional mean or variance, by way of a finer condition."""
    separated = choose.random() < 0.5
    table, (factors, given) = Table(choose, separated), _split(choose, list(NAMES))
    finer = [*given, *[name for name in choose.sample(NAMES, 4) if name not in given][:1]]
    finer = choose.sample(finer, len(finer))
    inner = _spoilt(choose, finer, [name for name in NAMES if name not in finer]) or finer
    product, array = " ".join(factors), np.prod([table.values[x] for x in factors], axis=0)
    within, outer = table.mean(array, inner), _bar(given)
    mean = f"E[{product}{_bar(inner)}]"
    if choose.random() < 0.5:
        text = _document(separated, f"E[{product}{outer}]", f"E[{mean}{outer}]")
        return Trial(text, np.allclose(table.mean(array, given), table.mean(within, given)))

    def variance(values, condition):
        return table.mean(values**2, condition) - table.mean(values, condition) ** 2

    sign = choose.choice([1, 1, -1])
    value = table.mean(variance(array, inner), given) + sign * variance(within, given)
    left, plus = rf"\mathrm{{Var}}({product}{outer})", "+" if sign > 0 else "-"
    right = (
        rf"E[\mathrm{{Var}}({product}{_bar(inner)}){outer}] {plus} \mathrm{{Var}}({mean}{outer})"
    )
    return Trial(_document(separated, left, right), np.allclose(variance(array, given), value))


def gaussians(choose):
    """The law of one variable of a linear chain x → y → z, given some of the others."""
    a, b, shift = (choose.choice([-2, -1, 2, 3]) for _ in range(3))
    spreads = [choose.randint(1, 4) for _ in range(3)]
    mixing = np.array([[1, 0, 0], [a, 1, 0], [a * b, b, 1]])
    means, covariance = mixing[:, 0] * shift, mixing @ np.diag(spreads) @ mixing.T
    own, *given = choose.sample(range(3), choose.randint(1, 3))
    block = covariance[np.ix_(given, given)]
    scale = round(np.linalg.det(block))
    slopes = np.linalg.solve(block, covariance[given, own]) * scale
    offset = means[own] * scale - slopes @ means[given]
    numbers = [*slopes, offset, covariance[own, own] * scale - slopes @ covariance[given, own]]
    numbers, is_true = [round(x) for x in numbers], choose.random() < 0.5
    numbers[choose.randrange(len(numbers))] += not is_true
    mean = " + ".join(
        [*(f"({numbers[k]}) \\cdot {'xyz'[x]}" for k, x in enumerate(given)), f"({numbers[-2]})"]
    )
    said = rf"Let $x \sim N({shift}, {spreads[0]})$, $y \mid x \sim N({a} x, {spreads[1]})$ and "
    said += rf"$z \mid y \sim N({b} y, {spreads[2]})$. "
    law = rf"N(\frac{{{mean}}}{{{scale}}}, \frac{{{numbers[-1]}}}{{{scale}}})"
    return Trial(
        rf"{said}Then \[ {'xyz'[own]}{_bar(['xyz'[x] for x in given])} \sim {law} \]", is_true
    )


KINDS = (densities, moments, gaussians)


def tally(kind, seeds):
    """Counts the verdicts by truth, and returns the texts of those that are wrong too."""
    counts, wrong = Counter(), []
    for seed in seeds:
        text, is_true = kind(random.Random(seed))
        verdict = str(check_text(text, "tex").steps[-1].verdict)
        counts[bool(is_true), verdict] += 1
        if verdict in (("refuted", "ill-shaped") if is_true else ("proved", "tested")):
            wrong.append(text)
    return counts, wrong
