"""Differentiation along a direction: one rule for each operator."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.kernel.spelling import is_euclidean, spelled_out
from symderive.terms import ONE, Term, Unsupported, number, subtract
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
_LINEAR = (t.Negate, t.Transpose, t.Trace, t.Vec, t.Diag, t.DiagonalOf, t.Entry, t.Expectation)
_BILINEAR = (t.Product, t.Inner, t.Hadamard, t.Kronecker, t.Covariance)


def differential(term: Term, variable: t.Symbol, direction: Term) -> Term:
    """How fast `term` changes as `variable` moves along `direction`.

    The term must be unfolded and hold no derivative. Other members of a family stay put.
    """
    return _Differential(variable, direction).or_zero(term)


def derivative(term: t.Derivative) -> Term:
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
    change = differential(term.body, symbol, t.Product(units[0], t.Transpose(units[1])))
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


class _Differential:
    """None stands for zero."""

    def __init__(self, variable: t.Symbol, direction: Term) -> None:
        self.variable, self.direction = variable, direction
        self.done: dict[Term, Term | None] = {}

    def or_zero(self, term: Term) -> Term:
        return self.of(term) or t.Zero(term.shape)

    def of(self, term: Term) -> Term | None:
        if self.variable.name not in free_names(term):
            return None
        if term not in self.done:
            self.done[term] = self._rule(term)
        return self.done[term]

    def _rule(self, term: Term) -> Term | None:
        d = self.or_zero
        if isinstance(term, _LINEAR):
            return term.changed(operand=d(term.operand))
        if isinstance(term, _BILINEAR):
            left, right = self.of(term.left), self.of(term.right)
            return _total(left and term.changed(left=left), right and term.changed(right=right))
        match term:
            case t.Symbol(_, _, positions):
                pairs = zip(positions, self.variable.positions, strict=True)
                return t.product(*(t.Delta(a, b) for a, b in pairs if a != b), self.direction)
            case t.Add(parts):
                return _total(*map(self.of, parts))
            case t.Blocks(rows):
                return t.Blocks(tuple(tuple(map(d, row)) for row in rows))
            case t.SumOver() | t.Stack() | t.ProductOver():
                return self._over_index(term)
            case t.Quotient(top, bottom):
                above, below = self.of(top), self.of(bottom)
                times = t.Product if bottom.shape.is_scalar else t.Hadamard
                return _total(
                    above and t.Quotient(above, bottom),
                    below and t.Negate(times(term, t.Quotient(below, bottom))),
                )
            case t.Power(base, exponent) if not base.shape.is_scalar:
                return self._matrix_power(base, exponent)
            case t.Power() | t.HadamardPower():
                return self._power(term)
            case t.Inverse(inside):
                return t.Negate(t.Product(t.Product(term, d(inside)), term))
            case t.Determinant(t.Power(base, exponent)):
                return self.of(t.Power(t.Determinant(base), exponent))
            case t.Determinant(inside):
                return t.Product(term, t.Trace(t.Product(t.Inverse(inside), d(inside))))
            case t.Norm(inside) if is_euclidean(term):
                return t.Quotient(t.Inner(inside, d(inside)), term)
            case t.Apply(function, inside) if function in _SLOPES:
                return t.Hadamard(_SLOPES[function](inside, term, t.Ones(term.shape)), d(inside))
            case t.Call(body=None):
                return _total(*(self._chain_rule(term, k) for k in range(len(term.arguments))))
        if (plainer := spelled_out(term)) is not None:
            return self.of(plainer)
        raise Unsupported(f"no rule differentiates this {type(term).__name__.lower()}")

    def _over_index(self, term: t.SumOver | t.Stack | t.ProductOver) -> Term:
        index = t.fresh_index(term.index, self.variable, self.direction, term)
        if index != term.index:
            index = t.fresh_index(index, self.variable, self.direction, term, term.body)
        body = t.move_indices(term.body, {term.index: index})
        if not isinstance(term, t.ProductOver):
            return term.changed(index=index, body=self.or_zero(body))
        rates = t.SumOver(index, t.Quotient(self.or_zero(body), body), term.first, term.last)
        return t.Product(term, rates)

    def _power(self, term: t.Power | t.HadamardPower) -> Term | None:
        base, exponent = term.base, term.exponent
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
