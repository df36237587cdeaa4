"""Short ways to put a step to the judge."""

from symderive.judge.decide import judge
from tests.evaluate.notation import context, equation


def judged(left, right, *given, **fields):
    return judge(equation(left, right), context(*given, **fields))


def verdict(left, right, *given, **fields):
    return judge(equation(left, right), context(*given, **fields), teach=False).verdict


def separates(left, true, false, *given, **fields):
    """The identity is proved, and its false neighbour refuted."""
    assert verdict(left, true, *given, **fields) == "proved"
    assert verdict(left, false, *given, **fields) == "refuted"
    return True
