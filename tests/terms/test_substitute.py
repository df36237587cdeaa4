import pickle

import pytest

from symderive import terms as t

x, y, z = (t.symbol(name) for name in "xyz")
i, j = (t.Index(name, t.Size.of("n")) for name in "ij")


def member(*positions):
    return t.Symbol("a_{#1 #2}", positions=positions)


def test_an_arriving_index_is_not_captured():
    moved = t.move_indices(t.SumOver(j, member(i, j)), {i: j})
    assert moved.index != j
    assert moved.body == member(j, moved.index)


def test_an_arriving_symbol_is_not_captured():
    bound = t.bind(t.Optimum("min", x, t.Product(x, y)), [y], [x])
    assert bound.variable != x
    assert bound.body == t.Product(bound.variable, x)


def test_arguments_are_bound_all_at_once():
    assert t.bind(t.subtract(x, y), [x, y], [y, x]) == t.subtract(y, x)


def test_a_derivative_by_a_defined_symbol_is_taken_before_its_value():
    slope = t.Derivative(t.Product(z, z), z)
    assert t.unfold(slope, [t.Definition(z, t.add(x, y))]) == t.At(slope, z, t.add(x, y))


def test_a_circular_definition_is_refused():
    with pytest.raises(t.Unsupported, match="in terms of itself"):
        t.unfold(x, [t.Definition(x, t.Negate(y)), t.Definition(y, t.Negate(x))])


def test_terms_are_frozen_and_compare_by_syntax():
    term = t.add(x, y)
    assert term.at_span(3, 8) == pickle.loads(pickle.dumps(term)) != t.add(y, x)
    with pytest.raises(AttributeError):
        term.terms = ()
