"""The rules of differentiation, each applied one level deep.

A pending derivative is a `Differential` or a `Derivative` that stands in a term. The same rules
serve both, since they differ only in what is left of the variable itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from string import ascii_letters
from typing import NamedTuple

from symderive import terms as t
from symderive.derive.activations import entrywise_slope, relu_slope, softmax_axis
from symderive.derive.algebra import Algebra
from symderive.derive.dependence import is_linear, mentions
from symderive.derive.entrywise import entry_form, lifted, placeholders
from symderive.derive.expanding import constants_out, with_operand
from symderive.derive.monomials import Monomial, chain, links, split, written
from symderive.terms import Elementwise, Shape, Symbol, Term, Unsupported, is_euclidean

_ONE, _TWO = t.number(1), t.number(2)
_SLOPES: dict[Elementwise, Callable[[Term], Term]] = {
    "exp": lambda u: t.Apply("exp", u),
    "log": lambda u: t.Quotient(_ONE, u),
    "sqrt": lambda u: t.Quotient(_ONE, t.Product(_TWO, t.Apply("sqrt", u))),
    "abs": lambda u: t.Apply("sign", u),
    "sign": lambda u: t.number(0),
    "sin": lambda u: t.Apply("cos", u),
    "cos": lambda u: t.Negate(t.Apply("sin", u)),
    "tan": lambda u: t.add(_ONE, t.Power(t.Apply("tan", u), _TWO)),
    "sinh": lambda u: t.Apply("cosh", u),
    "cosh": lambda u: t.Apply("sinh", u),
    "tanh": lambda u: t.subtract(_ONE, t.Power(t.Apply("tanh", u), _TWO)),
    "arctan": lambda u: t.Quotient(_ONE, t.add(_ONE, t.Power(u, _TWO))),
    "erf": lambda u: t.Product(
        t.Quotient(_TWO, t.Apply("sqrt", t.Pi())), t.Apply("exp", t.Negate(t.Power(u, _TWO)))
    ),
    "sigmoid": lambda u: t.Product(t.Apply("sigmoid", u), t.subtract(_ONE, t.Apply("sigmoid", u))),
    "softplus": lambda u: t.Apply("sigmoid", u),
}
_NAMES = {
    "log": "the logarithm",
    "exp": "the exponential",
    "sqrt": "the square root",
    "abs": "the absolute value",
    "sigmoid": "the sigmoid",
}


class Move(NamedTuple):
    rule: str
    result: Term


def _totals(matrix: Term, axis: str) -> Term:
    """Each entry replaced by the sum of its row, or of its column."""
    rows, columns = matrix.shape
    if axis == "row":
        return t.Product(matrix, t.Ones(Shape(columns, columns)))
    return t.Product(t.Ones(Shape(rows, rows)), matrix)


class Calculus:
    """Differentiates by `variable`, with differentials or with the derivative sign.

    The `names` vary with it, and are left for the caller to open.
    """

    def __init__(
        self,
        algebra: Algebra,
        variable: Symbol,
        differentials: bool,
        names: frozenset[str] = frozenset(),
    ) -> None:
        self.names = names
        self.algebra = algebra
        self.variable = variable
        self.differentials = differentials
        # A gradient sign stands only on scalars, so it cannot enter a trace or a product.
        self.enters = differentials or variable.shape.is_scalar

    def varies(self, term: Term) -> bool:
        return mentions(term, self.variable) or self.hides(term)

    def hides(self, term: Term) -> bool:
        return not self.names.isdisjoint(t.free_names(term))

    def pending(self, term: Term) -> Term:
        if self.differentials:
            return t.Differential(term, (self.variable,))
        return t.Derivative(term, self.variable)

    def body(self, term: Term) -> Term | None:
        """What is still to be differentiated, if the term is a pending derivative."""
        if not isinstance(term, t.Differential | t.Derivative):
            return None
        inner: Term = term.values[0]
        is_done = inner == self.variable if self.differentials else self._is_unknowable(inner)
        is_done = is_done or (isinstance(inner, Symbol) and inner.name in self.names)
        return inner if term == self.pending(inner) and not is_done else None

    def _is_unknowable(self, term: Term) -> bool:
        """An arbitrary function of the variable itself."""
        arguments = term.arguments if isinstance(term, t.Call) else ()
        return list(filter(self.varies, arguments)) == [self.variable]

    def d(self, term: Term) -> Term:
        if not self.varies(term):
            return t.Zero(self.pending(term).shape)
        if not self.enters and not term.shape.is_scalar:
            raise Unsupported("a gradient is taken of a scalar")
        if term == self.variable and not self.differentials:
            return _ONE
        if isinstance(term, Symbol) and term.name == self.variable.name and term != self.variable:
            # Another member of the variable's family varies only where it is that one.
            pairs = zip(term.positions, self.variable.positions, strict=True)
            return t.product(*(t.Delta(a, b) for a, b in pairs if a != b), self.d(self.variable))
        if isinstance(term, t.Transpose):
            return t.Transpose(self.d(term.operand))
        return self.pending(term)

    def by_linearity(self, term: Term) -> Term:
        """Past sums, constant factors and linear operators, as far as that goes."""
        parts = []
        for monomial in self.algebra.summands(term):
            if self.varies(written(monomial)):
                before, core, after = split(monomial, self.varies)
                inner = self._past(core.atom) if core.atom else self.d(written(core))
                parts.append(t.Product(t.Product(written(before), inner), written(after)))
        return t.add(*parts) if parts else self.d(t.Zero(term.shape))

    def _past(self, atom: Term) -> Term:
        inside = t.children(atom)
        if isinstance(atom, t.Add):
            return self.by_linearity(atom)
        if isinstance(atom, t.SumOver):
            return constants_out(self.algebra, atom.changed(body=self.by_linearity(atom.body)))
        if is_linear(atom) if self.enters else isinstance(atom, t.Expectation):
            return with_operand(atom, self.by_linearity(inside[0]))
        if not self.enters:
            return self.d(atom)
        if isinstance(atom, t.Blocks):
            return t.map_children(atom, self.by_linearity)
        if isinstance(atom, t.Product) and not atom.left.shape.is_scalar:
            word = Monomial(factors=tuple(links(atom)))
            if not (self.varies(word.factors[0]) and self.varies(word.factors[-1])):
                before, core, after = map(written, split(word, self.varies))
                return t.Product(t.Product(before, self.by_linearity(core)), after)
        is_bilinear = isinstance(atom, t.Hadamard | t.Kronecker) and not all(
            map(self.varies, inside)
        )
        if is_bilinear or (isinstance(atom, t.Quotient) and not self.varies(atom.denominator)):
            return t.map_children(atom, lambda c: self.by_linearity(c) if self.varies(c) else c)
        return self.d(atom)

    def move(self, term: Term) -> Move:
        """The rule for a term that linearity cannot simplify."""
        monomial = self.algebra.monomial(term)
        if monomial.atom:
            return self._of_atom(monomial.atom)
        if len(monomial.scalars) == 1 and monomial.shape.is_scalar:
            base, power = monomial.scalars[0]
            if isinstance(base, t.Norm) and is_euclidean(base) and power == 2:
                return Move("derivative of a squared norm", t.Product(_TWO, self._along(base)))
            return self._of_atom(t.Power(base, t.number(power)))
        above = monomial._replace(scalars=tuple(s for s in monomial.scalars if s[1] > 0))
        below = Monomial(scalars=tuple((b, -power) for b, power in monomial.scalars if power < 0))
        if below.scalars and self.varies(top := written(above)):
            bottom = written(below)
            gap = t.subtract(t.Product(bottom, self.d(top)), t.Product(top, self.d(bottom)))
            return Move("quotient rule", t.Quotient(gap, t.Power(bottom, _TWO)))
        scalars = [written(Monomial(scalars=(raised,))) for raised in monomial.scalars]
        matrices = list(monomial.factors) or [written(monomial.word)]
        return self._product_rule([*scalars, *matrices])

    def _product_rule(self, factors: list[Term]) -> Move:
        parts = [
            t.product(*factors[:place], self.d(factor), *factors[place + 1 :])
            for place, factor in enumerate(factors)
            if self.varies(factor)
        ]
        return Move("product rule", t.add(*parts))

    def _along(self, norm: t.Norm) -> Term:
        return t.Inner(norm.operand, self.d(norm.operand))

    def _of_atom(self, atom: Term) -> Move:
        d = self.d
        match atom:
            case t.Product():
                return self._product_rule(links(atom))
            case t.Hadamard(left, right) | t.Kronecker(left, right):
                times = type(atom)
                return Move("product rule", t.add(times(d(left), right), times(left, d(right))))
            case t.Quotient(top, bottom):
                return self._of_quotient(top, bottom)
            case t.ProductOver(index, body, first, last):
                shares = t.SumOver(index, t.Quotient(d(body), body), first, last)
                return Move("product rule", t.Product(atom, shares))
            case t.Call(_, (operand,)) if axis := softmax_axis(atom):
                change = t.subtract(d(operand), _totals(t.Hadamard(atom, d(operand)), axis))
                return Move(f"derivative of softmax, {axis} by {axis}", t.Hadamard(atom, change))
            case t.Call(name, (operand,)) if slope := entrywise_slope(atom):
                through = f"chain rule, through ${name.partition('(')[0]}$"
                return Move(through, t.Hadamard(slope, d(operand)))
            case t.Call(body=Term()):
                return Move("by definition", d(t.unfold(atom)))
            case t.Call(body=None):
                return Move("chain rule", t.add(*self._through(atom)))
            case t.Inverse(operand):
                sandwich = chain([atom, d(operand), atom])
                return Move("derivative of an inverse", t.Negate(sandwich))
            case t.Determinant(operand):
                return Move("Jacobi's formula", t.Product(atom, self._relative(operand)))
            case t.Norm(operand) if is_euclidean(atom):
                return Move("derivative of a norm", t.Quotient(self._along(atom), atom))
            case t.Norm(operand, "1") if operand.shape.is_vector:
                slope = t.Inner(t.Apply("sign", operand), d(operand))
                return Move("derivative of the 1-norm, where no entry is 0", slope)
            case t.LogSumExp(operand) if operand.shape.is_vector:
                return Move("derivative of log-sum-exp", t.Inner(t.Softmax(operand), d(operand)))
            case t.Softmax(operand) if operand.shape.columns == t.ONE:
                spread = t.subtract(t.Diag(atom), t.Product(atom, t.Transpose(atom)))
                return Move("derivative of softmax", t.Product(spread, d(operand)))
            case t.Power(base, exponent) if atom.shape.is_scalar and self.varies(exponent):
                logarithm = t.Product(exponent, t.Apply("log", base))
                return Move("derivative of an exponential", t.Product(atom, d(logarithm)))
            case t.Power(base, exponent) | t.HadamardPower(base, exponent) if not self.varies(
                exponent
            ) and (atom.shape.is_scalar or isinstance(atom, t.HadamardPower)):
                lower = Algebra().tidy(t.subtract(exponent, _ONE))
                return self._chained(
                    "a power", lambda u: t.Product(exponent, t.Power(u, lower)), base
                )
            case t.Apply("log", operand) if move := self._of_logarithm(operand):
                return move
            case t.Apply("relu", operand):
                each = t.Product if operand.shape.is_scalar else t.Hadamard
                return Move("chain rule, through ReLU", each(relu_slope(operand), d(operand)))
            case t.Apply(function, operand):
                return self._chained(_NAMES.get(function, function), _SLOPES[function], operand)
        raise Unsupported(f"no rule differentiates this {type(atom).__name__.lower()}")

    def _through(self, call: t.Call) -> Iterator[Term]:
        """An arbitrary function's slope by each argument, times that argument's derivative."""
        spare = next(name for name in "uvzst" + ascii_letters if name not in t.free_names(call))
        for place, argument in enumerate(call.arguments):
            if not self.varies(argument):
                continue
            slope: Term = t.Derivative(call, argument)
            if not self._is_unknowable(call):
                free = Symbol(spare, argument.shape)
                arguments = (*call.arguments[:place], free, *call.arguments[place + 1 :])
                slope = t.At(t.Derivative(call.changed(arguments=arguments), free), free, argument)
            yield (t.Inner if call.shape.is_scalar else t.Product)(slope, self.d(argument))

    def _of_quotient(self, top: Term, bottom: Term) -> Move:
        """Entry by entry."""
        top = t.Product(top, t.Ones(bottom.shape)) if top.shape.is_scalar else top
        gap = t.subtract(t.Hadamard(bottom, self.d(top)), t.Hadamard(top, self.d(bottom)))
        scale = t.Quotient(t.Ones(bottom.shape), t.HadamardPower(bottom, _TWO))
        return Move("quotient rule", t.Hadamard(scale, gap))

    def _of_logarithm(self, operand: Term) -> Move | None:
        """A logarithm that undoes part of its operand has a simpler slope than the two apart."""
        match operand:
            case t.Determinant(inner) | t.Apply("abs", t.Determinant(inner)):
                return Move("derivative of log det", self._relative(inner))
            case t.Softmax(inner):
                shift = t.Product(t.Inner(operand, self.d(inner)), t.Ones(inner.shape))
                return Move("derivative of log softmax", t.subtract(self.d(inner), shift))
            case t.Call(_, (inner,)) if axis := softmax_axis(operand):
                mean = _totals(t.Hadamard(operand, self.d(inner)), axis)
                rule = f"derivative of log softmax, {axis} by {axis}"
                return Move(rule, t.subtract(self.d(inner), mean))
            case t.Entry(t.Softmax() as inner) if self.enters:
                return Move(
                    "the logarithm acts entry by entry",
                    with_operand(operand, self.d(t.Apply("log", inner))),
                )
            case t.Add((one, t.Apply("exp", inner))) | t.Add((t.Apply("exp", inner), one)):
                if self.algebra.same(one, t.Ones(one.shape)):
                    return self._chained("softplus", _SLOPES["softplus"], inner)
        return None

    def _relative(self, matrix: Term) -> Term:
        return t.Trace(t.Product(t.Inverse(matrix), self.d(matrix)))

    def _chained(self, name: str, slope: Callable[[Term], Term], inner: Term) -> Move:
        rule = f"derivative of {name}" if inner == self.variable else f"chain rule, through {name}"
        if inner.shape.is_scalar:
            return Move(rule, t.Product(slope(inner), self.d(inner)))
        return Move(rule, t.Hadamard(self._each(slope, inner, inner.shape), self.d(inner)))

    def _each(self, slope: Callable[[Term], Term], inner: Term, shape: Shape) -> Term:
        indices = placeholders(shape)
        whole = lifted(self.algebra, slope(entry_form(inner, *indices)), *indices)
        if whole is None:
            raise Unsupported("the slope of a function cannot be written for a whole matrix")
        return whole
