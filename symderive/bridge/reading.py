"""SymPy expressions as terms. Nothing here asks SymPy to simplify or differentiate."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from symderive import ops
from symderive import terms as t
from symderive.bridge.names import Names
from symderive.bridge.ordering import is_negative, summands, with_closed_brackets
from symderive.bridge.spelling import latex_name
from symderive.terms import Index, Position, Shifted, Size, Term, Unsupported

FUNCTIONS: dict[Any, t.Elementwise] = {
    sp.exp: "exp", sp.log: "log", sp.Abs: "abs", sp.sign: "sign", sp.sin: "sin", sp.cos: "cos",
    sp.tan: "tan", sp.sinh: "sinh", sp.cosh: "cosh", sp.tanh: "tanh", sp.atan: "arctan",
    sp.erf: "erf",
}  # fmt: skip
# Operators whose arguments are the same, in the same order, on both sides of the bridge.
OPERATORS: dict[Any, Any] = {
    sp.Transpose: t.Transpose, sp.Trace: t.Trace, sp.Determinant: t.Determinant,
    sp.HadamardPower: t.HadamardPower, sp.DiagMatrix: t.Diag, sp.DiagonalOf: t.DiagonalOf,
    ops.Inner: t.Inner, ops.LogSumExp: t.LogSumExp, ops.Softmax: t.Softmax, ops.Vec: t.Vec,
    ops.Pinv: t.PseudoInverse, ops.HeldDerivative: t.Derivative,
}  # fmt: skip


def from_sympy(expression: Any, names: Names | None = None) -> Term:
    """Every value is real, and a 1×1 matrix is a scalar. Raises Unsupported for the rest."""
    names = names or Names()
    expression = sp.sympify(expression, strict=True)
    names.learn(expression)
    return _Reader(names, {}).of(expression)


class _Reader:
    def __init__(self, names: Names, bound: dict[Any, Term | tuple[Index, int]]) -> None:
        self.names = names
        self.bound = bound

    def of(self, part: Any) -> Term:
        if type(part) in OPERATORS:
            term: Term = OPERATORS[type(part)](*map(self.of, part.args))
            return term
        if type(part) in FUNCTIONS:
            operand = self.of(part.args[0])
            if not operand.shape.is_scalar:  # SymPy takes it for a function of the whole matrix
                name, matrix = FUNCTIONS[type(part)], part.args[0]
                whole = f"; of the whole matrix, ops.{name}m({matrix})" * (name in ("exp", "log"))
                raise Unsupported(
                    f"{part} is not supported; entry by entry, it is "
                    f'ops.entrywise("{name}", {matrix}){whole}'
                )
            return t.Apply(FUNCTIONS[type(part)], operand)
        found = self._leaf(part) or self._algebra(part) or self._structure(part)
        if found := found or self._analysis(part):
            return found
        raise Unsupported(f"{type(part).__name__} is not supported, in {part}")

    def _leaf(self, part: Any) -> Term | None:
        match part:
            case sp.Rational() | sp.Float() if part.is_finite:
                size = t.number(abs(_fraction(part)))
                return t.Negate(size) if part < 0 else size
            case sp.Symbol():
                return self._letter(part)
            case sp.MatrixSymbol():
                return self.names.symbol(part)
            case sp.Identity():
                return t.Identity(self.names.size(part.rows))
            case sp.ZeroMatrix():
                return t.Zero(self.names.shape(part))
            case sp.OneMatrix():
                return t.Ones(self.names.shape(part))
        return {sp.pi: t.Pi(), sp.E: t.Apply("exp", t.number(1))}.get(part)

    def _letter(self, letter: Any) -> Term:
        match self.bound.get(letter) or self.names.indices.get(letter):
            case Term() as term:
                return term
            case (index, offset):
                return _plus(t.IndexValue(index), -offset)
        name = self.names.latex(letter)
        return t.SizeValue(Size.of(name)) if name in self.names.size_letters else t.Symbol(name)

    def _algebra(self, part: Any) -> Term | None:
        match part:
            case ops.Hold() | ops.Scalar() | ops.Summed() | sp.UnevaluatedExpr():
                return self.of(part.args[0])
            case sp.Add():
                return t.add(*map(self.of, summands(part)))
            case sp.Mul():
                return self._product(part)
            case sp.Inverse():
                return t.Inverse(self.of(part.arg))
            case sp.MatPow():
                return t.Power(self.of(part.base), self.of(part.exp))
            case sp.Pow() if is_negative(part.exp):
                return t.Quotient(t.number(1), self.of(_reciprocal(part)))
            case sp.Pow() if part.exp == sp.S.Half and not part.base.is_Matrix:
                return t.Apply("sqrt", self.of(part.base))
            case sp.Pow():
                return t.Power(self.of(part.base), self.of(part.exp))
            case sp.Adjoint():
                return t.Transpose(self.of(part.arg))
            case sp.DotProduct():
                left, right = map(self.of, part.args)
                return t.Inner(left, right if left.shape == right.shape else t.Transpose(right))
            case sp.HadamardProduct():
                return reduce(t.Hadamard, map(self.of, part.args))
            case sp.KroneckerProduct():
                return reduce(t.Kronecker, map(self.of, part.args))
            case ops.Norm():
                return t.Norm(self.of(part.args[0]), part.args[1].name)
            case ops.Entrywise():
                return t.Apply(part.args[1].name, self.of(part.args[0]))
            case ops.MatrixFunction():
                return t.MatrixFunction(part.args[1].name, self.of(part.args[0]))
            case sp.Max() | sp.Min():
                return _extreme(part, self.of)
        return None

    def _product(self, product: Any) -> Term:
        factors = [f for arg in product.args for f in (arg.args if type(arg) is sp.Mul else [arg])]
        matrices = with_closed_brackets([factor for factor in factors if factor.is_Matrix])
        above: list[Term] = []
        below: list[Term] = []
        for factor in (factor for factor in factors if not factor.is_Matrix):
            if factor.is_Number and factor.is_finite:
                top, bottom = abs(_fraction(factor)).as_integer_ratio()
                above += [t.number(top)] * (top != 1)
                below += [t.number(bottom)] * (bottom != 1)
            elif factor.is_Pow and is_negative(factor.exp):
                below.append(self.of(_reciprocal(factor)))
            else:
                above.append(self.of(factor))
        if below:
            above = [t.Quotient(t.product(*above or [t.number(1)]), t.product(*below))]
        term = reduce(t.Product, [*above, *map(self.of, matrices)] or [t.number(1)])
        return t.Negate(term) if sum(map(is_negative, factors)) % 2 else term

    def _structure(self, part: Any) -> Term | None:
        match part:
            case sp.BlockMatrix():
                return self._blocks(part.blocks)
            case sp.MatrixBase() if part.rows == part.cols > 1 and part == sp.eye(part.rows):
                return t.Identity(Size.of(part.rows))
            case sp.MatrixBase() if part.rows and part.cols:
                return self._blocks(part)
            case sp.DiagonalMatrix():
                return t.Diag(t.DiagonalOf(self.of(part.arg)))
            case MatrixElement():
                return self._entry(part.parent, part.i, part.j)
            case sp.MatrixSlice():
                starts = map(_sliced, (part.rowslice, part.colslice), part.parent.shape)
                return self._entry(part.parent, *starts)
            case sp.Indexed() | ops.Member():
                base, *subscripts = part.args
                positions = tuple(self._position(subscript, None) for subscript in subscripts)
                shape = self.names.shape(base) if base.is_Matrix else t.SCALAR
                return t.Symbol(self.names.family(base, len(positions)), shape, positions)
            case sp.KroneckerDelta():
                return t.Delta(*(self._position(side, None) for side in part.args[:2]))
            case sp.Sum() | sp.Product():
                return self._binder(type(part), part.function, list(part.limits))
        return None

    def _blocks(self, table: Any) -> Term:
        return t.Blocks(tuple(tuple(map(self.of, row)) for row in table.tolist()))

    def _entry(self, matrix: Any, row: Any, column: Any) -> Term:
        whole = self.of(matrix)
        row, column = (
            None if at is None or size == 1 else self._position(at, size)
            for at, size in zip((row, column), matrix.shape, strict=True)
        )
        return whole if row is None and column is None else t.Entry(whole, row, column)

    def _position(self, at: Any, axis: Any) -> Position:
        """SymPy counts from 0, and from the end if negative; terms count from 1."""
        shift, letter = at.as_coeff_Add()
        known = self.bound.get(letter) or self.names.indices.get(letter)
        if (
            not known
            and letter.is_Symbol
            and self.names.latex(letter) not in self.names.size_letters
        ):
            if axis is None:
                raise Unsupported(f"nothing says how far {letter} runs: put it in a Sum")
            index = Index(self.names.latex(letter), self.names.size(axis))
            known = self.names.indices[letter] = index, 1
        if isinstance(known, tuple):
            by = int(shift) + 1 - known[1]
            return Shifted(known[0], by) if by else known[0]
        if at.free_symbols & {*self.bound, *self.names.indices}:
            raise Unsupported(f"a position must be an index plus a number, not {at}")
        return self.names.size(at + 1 + (axis if at.is_negative and axis else 0))

    def _binder(self, kind: Any, body: Any, limits: list[Any]) -> Term:
        if not limits:
            return self.of(body)
        letter, low, high = limits[-1]
        # An index runs over the axis that it is used on; failing that, over its own range.
        offset = 1 - int(low) if low.is_Integer else 1
        offset, axis = next(_axes(body, letter), (offset, high + offset))
        if axis.free_symbols & {*self.bound}:
            raise Unsupported(f"the range of {letter} depends on another index")
        taken = {value[0].name for value in self.bound.values() if isinstance(value, tuple)}
        name = latex_name(letter.name)
        while name in taken or self.names.known(name) not in (None, letter):
            name += "'"
        index = Index(name, self.names.size(axis))
        first, last = (
            None if end + offset == usual else self._position(end + offset - 1, None)
            for end, usual in ((low, 1), (high, axis))
        )
        inside = _Reader(self.names, self.bound | {letter: (index, offset)})
        term = inside._binder(kind, body, limits[:-1])
        return (t.SumOver if kind is sp.Sum else t.ProductOver)(index, term, first, last)

    def _analysis(self, part: Any) -> Term | None:
        match part:
            case sp.Derivative() if all(count.is_Integer for _, count in part.variable_count):
                return reduce(t.Derivative, map(self.of, part.variables), self.of(part.expr))
            case AppliedUndef():
                slots = ", ".join(f"#{k + 1}" for k in range(len(part.args)))
                name = f"{latex_name(part.name)}({slots})"
                return t.Call(name, tuple(map(self.of, part.args)))
            case ElementwiseApplyFunction():
                return self._entrywise(part.function.expr, part.function.variables[0], part.expr)
        return None

    def _entrywise(self, body: Any, letter: Any, matrix: Any) -> Term:
        """A scalar formula in `letter`, applied to each entry of `matrix`."""
        parts = (self._entrywise(argument, letter, matrix) for argument in body.args)
        if body == letter:
            return self.of(matrix)
        if not body.has(letter):
            return t.Product(self.of(body), t.Ones(self.names.shape(matrix)))
        if type(body) in FUNCTIONS:
            return t.Apply(FUNCTIONS[type(body)], next(parts))
        if body.is_Add or body.is_Mul:
            return t.add(*parts) if body.is_Add else reduce(t.Hadamard, parts)
        if body.is_Pow and not body.exp.has(letter):
            return t.HadamardPower(next(parts), self.of(body.exp))
        if body.is_Pow and body.base.is_positive:
            return t.Apply("exp", self._entrywise(body.exp * sp.log(body.base), letter, matrix))
        if isinstance(body, sp.Max | sp.Min):
            return _extreme(body, lambda argument: self._entrywise(argument, letter, matrix))
        raise Unsupported(f"{body} cannot be applied entry by entry")


def _extreme(part: Any, read: Callable[[Any], Term]) -> Term:
    """max(a, b) is a + relu(b - a), and min(a, b) is a - relu(a - b)."""
    first, *others = part.args
    other = type(part)(*others, evaluate=False)
    if isinstance(part, sp.Max):
        rise = t.Apply("relu", read(other) if first == 0 else t.subtract(read(other), read(first)))
        return rise if first == 0 else t.add(read(first), rise)
    return t.subtract(read(first), t.Apply("relu", t.subtract(read(first), read(other))))


def _fraction(number: Any) -> Fraction:
    """A float means the short fraction that rounds to it, as 1/3 does, or else its decimal."""
    if number.is_Rational:
        return Fraction(number.p, number.q)
    decimal = Fraction(str(number) if number._prec > 53 else repr(float(number)))
    short = decimal.limit_denominator(10**4)
    return short if float(short) == float(decimal) else decimal


def _reciprocal(power: Any) -> Any:
    return power.base if power.exp == -1 else sp.Pow(power.base, -power.exp, evaluate=False)


def _plus(term: Term, amount: int) -> Term:
    if amount < 0:
        return t.subtract(term, t.number(-amount))
    return t.add(term, t.number(amount)) if amount else term


def _sliced(bounds: Any, size: Any) -> Any | None:
    start, stop, step = bounds
    if (start, stop, step) == (0, size, 1):
        return None
    if stop - start != 1:
        raise Unsupported("a slice must be one row or one column; name the blocks of a BlockMatrix")
    return start


def _axes(body: Any, letter: Any) -> Iterator[tuple[int, Any]]:
    """Each axis that `letter` indexes, with what to add to it to count that axis from 1."""
    for part in sp.preorder_traversal(body):
        if isinstance(part, MatrixElement):
            positions = [part.i, part.j]
        elif isinstance(part, sp.MatrixSlice):
            positions = [part.rowslice[0], part.colslice[0]]
        else:
            continue
        for at, size in zip(positions, part.parent.shape, strict=True):
            if (at - letter).is_Integer and size != 1:
                yield int(at - letter) + 1, size
