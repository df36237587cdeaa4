"""Steps put to the kernel alone as well as to the judge, whose cross-check would hide a fault."""

from tests.evaluate.notation import context, equation
from tests.judge.asking import verdict
from tests.soundness.trials import bare_proof


def unprovable(left, right, *given, **fields):
    return bare_proof(equation(left, right), context(*given, **fields)) is None


def false(left, right, *given, **fields):
    return (
        unprovable(left, right, *given, **fields)
        and verdict(left, right, *given, **fields) == "refuted"
    )


def true(left, right, *given, **fields):
    return verdict(left, right, *given, **fields) == "proved"
