"""No operator lacks its row, its laws in the kernel, its value, or its LaTeX."""

import inspect
import sys

import pytest

from symderive import terms as t
from symderive.evaluate.rules import RULES
from symderive.kernel.operators import LAWS
from symderive.latex.print import printer
from symderive.terms.operators import Operator


def leaves_of(kind):
    below = [one for one in kind.__subclasses__() if one.__module__.startswith("symderive.terms")]
    return [leaf for one in below for leaf in leaves_of(one)] or [kind]


OPERATORS = leaves_of(t.Term)
PRINTERS = "".join(
    inspect.getsource(module)
    for name, module in sys.modules.items()
    if name.startswith(printer.__package__)
)


@pytest.mark.parametrize("kind", OPERATORS, ids=lambda kind: kind.__name__)
def test_an_operator_has_its_row_and_is_printed(kind):
    assert isinstance(kind.operator, Operator)
    assert kind.operator.name or f"t.{kind.__name__}(" in PRINTERS


def test_the_kernel_and_the_evaluator_know_every_operator():
    assert set(LAWS) == set(RULES) == set(OPERATORS)


def test_a_changed_claim_keeps_its_relation():
    x, y = t.symbol("x"), t.symbol("y")
    bound = t.claim_of(x, t.Relation.BELOW, y)
    assert bound.mapped(t.Negate) == t.Inequality(t.Negate(x), t.Negate(y), t.Relation.BELOW)
    assert bound.gap == t.subtract(y, x) == t.Inequality(y, x, bound.relation.reversed).gap
