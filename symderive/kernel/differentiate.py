"""Differentiation along a direction: one rule for each operator."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from symderive import terms as t
from symderive.kernel.spelling import spelled_out
from symderive.terms import ONE, Term, Unsupported, is_euclidean, number, subtract
from symderive.terms.walk import free_names

# The slope of each function at u, given u, the function's value, and a matrix of ones.
_SLOPES: dict[str, Callable[[Term, Term, Term], Term]] = {
    "exp": lambda u, value, one: value,
    "log": lambda u, value, one: t.Quotient(one, u),
    "sqrt": lambda u, value, one: t.Quotient(one, t.Product(number(2), value)),
    "abs": lambda u, value, one: t.Quotient(value, u),
    "sign": lambda u, value, one: t.Quotient(t.Zero(u.shape), u),
    "sin": lambda u, value, one: t.Apply("cos", u),
    "cos": lambda u, value, one: t.Negate(t.Apply("sin", u)),
    "arctan": lambda u, value, one: t.Quotient(one, t.add(one, t.Hadamard(u, u))),
    "erf": lambda u, value, one: t.Quotient(
        t.Product(number(2), t.Apply("exp", t.Negate(t.Hadamard(u, u)))), t.Apply("sqrt", t.Pi())
    ),
    "sigmoid": lambda u, value, one: t.Hadamard(value, subtract(one, value)),
    "tanh": lambda u, value, one: subtract(one, t.Hadamard(value, value)),
}

Rules = Mapping[type[Term], Callable[["Differentiation", Any], Term | None]]


def derivative(rules: Rules, term: t.Derivative) -> Term:
    """The matrix of the differentials along each entry of the variable."""
    symbol = t.varied_symbol(term.variable)
    part = term.variable
    places: list[t.Position | None] = [None, None]
    while isinstance(part, t.Entry):
        if not isinstance(part.operand, t.Symbol):
            raise Unsupported("a derivative by an entry of a row or column")
        places, part = [part.row, part.column], part.operand
    running: list[t.Index | None] = []
    units = []
    for size, place, name in zip(symbol.shape, places, ("∂i", "∂j"), strict=True):
        free = t.fresh_index(t.Index(name, size), term) if place is None and size != ONE else None
        running.append(free)
        position = free or place
        units.append(number(1) if position is None else t.Basis(size, position))
    direction = t.Product(units[0], t.Transpose(units[1]))
    change = Differentiation(rules, symbol, direction).or_zero(term.body)
    down, across = running
    if not term.body.shape.is_scalar and (down or across):
        down, across = None, down or across
        change = change if change.shape.columns == ONE else t.Transpose(change)
    change = t.Stack(down, change, "down") if down else change
    change = t.Stack(across, change, "across") if across else change
    return t.Transpose(change) if term.transposed else change


def _total(*parts: Term | None) -> Term | None:
    present = [part for part in parts if part is not None]
    return t.add(*present) if present else None


class Differentiation:
    """How fast terms change as `variable` moves along `direction`. None stands for zero.

    The terms must be unfolded and hold no derivative. Other members of a family stay put.
    """

    def __init__(self, rules: Rules, variable: t.Symbol, direction: Term) -> None:
        self.rules, self.variable, self.direction = rules, variable, direction
        self.done: dict[Term, Term | None] = {}

    def or_zero(self, term: Term) -> Term:
        return self.of(term) or t.Zero(term.shape)

    def of(self, term: Term) -> Term | None:
        if self.variable.name not in free_names(term):
            return None
        if term not in self.done:
            self.done[term] = self.rules[type(term)](self, term)
        return self.done[term]

    def constant(self, term: Term) -> None:
        return None

    def no_rule(self, term: Term) -> Term:
        raise Unsupported(f"no rule differentiates this {type(term).__name__.lower()}")

    def spelled(self, term: Term) -> Term | None:
        plainer = spelled_out(term)
        return self.no_rule(term) if plainer is None else self.of(plainer)

    def linear(self, term: Term) -> Term:
        return t.map_children(term, self.or_zero)

    def bilinear(self, term: Term) -> Term | None:
        left, right = map(self.of, t.children(term))
        return _total(left and term.changed(left=left), right and term.changed(right=right))

    def symbol(self, term: t.Symbol) -> Term:
        pairs = zip(term.positions, self.variable.positions, strict=True)
        return t.product(*(t.Delta(a, b) for a, b in pairs if a != b), self.direction)

    def sum(self, term: t.Add) -> Term | None:
        return _total(*map(self.of, term.terms))

    def quotient(self, term: t.Quotient) -> Term | None:
        above, below, bottom = self.of(term.numerator), self.of(term.denominator), term.denominator
        times = t.Product if bottom.shape.is_scalar else t.Hadamard
        return _total(
            above and t.Quotient(above, bottom),
            below and t.Negate(times(term, t.Quotient(below, bottom))),
        )

    def inverse(self, term: t.Inverse) -> Term:
        return t.Negate(t.Product(t.Product(term, self.or_zero(term.operand)), term))

    def determinant(self, term: t.Determinant) -> Term | None:
        inside = term.operand
        if isinstance(inside, t.Power):
            return self.of(t.Power(t.Determinant(inside.base), inside.exponent))
        return t.Product(term, t.Trace(t.Product(t.Inverse(inside), self.or_zero(inside))))

    def norm(self, term: t.Norm) -> Term | None:
        if not is_euclidean(term):
            return self.spelled(term)
        return t.Quotient(t.Inner(term.operand, self.or_zero(term.operand)), term)

    def applied(self, term: t.Apply) -> Term | None:
        if term.function not in _SLOPES:
            return self.spelled(term)
        slope = _SLOPES[term.function](term.operand, term, t.Ones(term.shape))
        return t.Hadamard(slope, self.or_zero(term.operand))

    def chain_rule(self, term: t.Call) -> Term | None:
        if term.body is not None:
            return self.no_rule(term)
        return _total(*(self._chain_rule(term, k) for k in range(len(term.arguments))))

    def leibniz(self, term: t.Integral) -> Term | None:
        """The integrand is presupposed to be regular enough to differentiate under the sign."""
        own = term.variable
        if own.positions or own.name in free_names(self.direction):
            return self.no_rule(term)
        inner = None if own.name == self.variable.name else self.of(term.body)
        moves = [
            t.product(number(sign), rate, t.bind(term.body, [own], [end]))
            for sign, end in zip((-1, 1), term.limits or (), strict=False)
            if (rate := self.of(end))
        ]
        return _total(inner and term.changed(body=inner), *moves)

    def termwise(self, term: t.Series) -> Term:
        if term.index in t.free_indices(self.direction) | t.free_indices(self.variable):
            return self.no_rule(term)
        return term.changed(body=self.or_zero(term.body))

    def gamma(self, term: t.Gamma) -> Term | None:
        """Of its slope, no more is known than of an unknown function's."""
        return self.chain_rule(t.Call("\\Gamma(#1)", (term.operand,)))

    def over_index(self, term: t.SumOver | t.Stack | t.ProductOver) -> Term:
        index = t.fresh_index(term.index, self.variable, self.direction, term)
        if index != term.index:
            index = t.fresh_index(index, self.variable, self.direction, term, term.body)
        body = t.move_indices(term.body, {term.index: index})
        if not isinstance(term, t.ProductOver):
            return term.changed(index=index, body=self.or_zero(body))
        rates = t.SumOver(index, t.Quotient(self.or_zero(body), body), term.first, term.last)
        return t.Product(term, rates)

    def power(self, term: t.Power | t.HadamardPower) -> Term | None:
        base, exponent = term.base, term.exponent
        if isinstance(term, t.Power) and not base.shape.is_scalar:
            return self._matrix_power(base, exponent)
        power = t.rational(exponent)
        if power == 2 and isinstance(base, t.Norm) and is_euclidean(base):
            return t.Product(number(2), t.Inner(base.operand, self.or_zero(base.operand)))
        lower = subtract(exponent, number(1)) if power is None else number(power - 1)
        slope = t.Product(exponent, term.changed(exponent=lower))
        below, above = self.of(base), self.of(exponent)
        return _total(
            below and t.Hadamard(slope, below),
            above and t.Product(above, t.Hadamard(term, t.Apply("log", base))),
        )

    def _matrix_power(self, base: Term, exponent: Term) -> Term | None:
        power = t.rational(exponent)
        if power is None or power.denominator > 1 or abs(power) > 24:
            raise Unsupported("no rule differentiates this power of a matrix")
        factors = [base if power > 0 else t.Inverse(base)] * abs(int(power))
        return self.of(t.product(*factors)) if factors else None

    def _chain_rule(self, call: t.Call, k: int) -> Term | None:
        """The partial derivative of an unknown function is another unknown function."""
        change = self.of(call.arguments[k])
        if change is None:
            return None
        name, *earlier = call.name.split(" ∂")
        if change.shape.is_scalar and all(a.shape.is_scalar for a in call.arguments):
            name = " ∂".join([name, *sorted([*earlier, str(k)])])
            return t.Product(call.changed(name=name), change)
        name = f"{call.name} ∂{k}"
        if change.shape.is_scalar:
            return t.Product(call.changed(name=name), change)
        if call.shape.is_scalar:
            return t.Inner(call.changed(name=name, returns=change.shape), change)
        if call.shape.columns == change.shape.columns == ONE:
            jacobian = call.changed(name=name, returns=t.Shape(call.shape.rows, change.shape.rows))
            return t.Product(jacobian, change)
        raise Unsupported("no rule differentiates an unknown function from matrices to matrices")
