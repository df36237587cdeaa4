"""The layers of a network: names for their inputs and outputs, and for the gradients there."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symderive import terms as t
from symderive.derive.activations import is_by_lines, softmax_axis
from symderive.derive.monomials import is_bracket, links, occurrences
from symderive.derive.naming import Names
from symderive.terms import Definition, Symbol, Term

_DEEPEST, _MOST_REPEATS = 2, 3


def is_tangled(gradient: Term) -> bool:
    """Whether brackets nest in it, or it writes a layer out again and again."""
    layers = (x for x in t.subterms(gradient) if is_activation(x) and weights_in(_input_of(x)))
    repeats = max((occurrences(gradient, layer) for layer in layers), default=0)
    return _nesting(gradient) >= _DEEPEST or repeats >= _MOST_REPEATS


def _input_of(function: Term) -> Term:
    return function.arguments[0] if isinstance(function, t.Call) else t.children(function)[0]


def _nesting(term: Term) -> int:
    """How deep the brackets round factors go."""
    if isinstance(term, t.Apply | t.Norm | t.Call | t.Inverse):
        return 0
    inner = [_nesting(child) + _is_fenced(child, term) for child in t.children(term)]
    return max(inner, default=0)


def _is_fenced(factor: Term, parent: Term) -> bool:
    if isinstance(parent, t.Hadamard):
        return is_bracket(factor) or isinstance(factor, t.Product)
    return isinstance(parent, t.Product) and (is_bracket(factor) or isinstance(factor, t.Hadamard))


def is_activation(term: Term) -> bool:
    is_function = isinstance(term, t.Apply | t.Softmax) or is_by_lines(term)
    return is_function and not term.shape.is_scalar


def weights_in(term: Term) -> list[Term]:
    """The matrices by which a sum of products multiplies. If there are any, it is a layer."""
    if isinstance(term, t.Quotient):
        return weights_in(term.numerator)
    if isinstance(term, t.Add | t.Negate | t.Transpose):
        return [one for part in t.children(term) for one in weights_in(part)]
    factors = [factor for factor in links(term) if not factor.shape.is_scalar]
    if len(factors) == 1 and isinstance(term, t.Product):
        return weights_in(factors[0])
    return [factor for factor in factors if not factor.shape.is_vector] if factors[1:] else []


class Layering:
    """Names the layers that the author wrote out in place, from the input on.

    `objective` and `definitions` then use the `new` names. `moving` are the names that vary.
    """

    def __init__(
        self, objective: Term, definitions: Sequence[Definition], moving: set[str], names: Names
    ) -> None:
        self.moving, self.names = set(moving), names
        self.new: list[Definition] = []
        self.definitions = [
            one.changed(value=self._named(one.value, one.symbol)) for one in definitions[::-1]
        ]
        self.objective = self._named(objective)

    def _moves(self, term: Term) -> bool:
        return not self.moving.isdisjoint(t.free_names(term))

    def _named(self, term: Term, own: Symbol | None = None) -> Term:
        """`own` is the author's name for the term, whose number its input takes."""
        if not self._moves(term):
            return term
        if is_activation(term) or isinstance(term, t.Norm | t.LogSumExp):
            inner = self._named(_input_of(term))
            like = own if own and layer_number(own) else None
            if weights_in(inner):
                inner = self._name("r" if isinstance(term, t.Norm) else "z", inner, like)
            is_call = isinstance(term, t.Call)
            return term.changed(arguments=(inner,)) if is_call else term.changed(operand=inner)
        if isinstance(term, t.Call):
            return term
        term = t.map_children(term, self._named)
        is_product = isinstance(term, t.Product)
        if is_product and not any(factor.shape.is_scalar for factor in t.children(term)):
            return t.map_children(term, self._output)
        return term

    def _output(self, factor: Term) -> Term:
        """An activation that a further layer takes in."""
        if isinstance(factor, t.Transpose):
            return t.map_children(factor, self._output)
        if not (is_activation(factor) and any(_input_of(factor) == x.symbol for x in self.new)):
            return factor
        is_softmax = isinstance(factor, t.Softmax) or softmax_axis(factor)
        return self._name("p" if is_softmax else "h", factor, like=_input_of(factor))

    def _name(self, letter: str, value: Term, like: Term | None = None) -> Symbol:
        if old := next((one for one in self.new if one.value == value), None):
            return old.symbol
        model = like or weights_in(value)[0]
        model = model.operand if isinstance(model, t.Transpose) else model
        number = layer_number(model) if letter != "r" else ""
        symbol = self.names.new(letter if value.shape.is_vector else letter.upper(), number, value)
        self.new.append(Definition(symbol, value))
        self.moving.add(symbol.name)
        return symbol


def layer_number(symbol: Term) -> str:
    """The script that numbers a layer, as in W_1 or z^{(2)}."""
    name = symbol.name if isinstance(symbol, Symbol) else ""
    found = re.search(r"_\{\d+(?=[,}])|\^\{[(\[]\w+[)\]]\}", name)
    return "" if found is None else found[0] + "}" * (found[0][0] == "_")
