"""Terms as LaTeX that a person would write, and that reads back with the same value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from symderive import terms as t
from symderive.latex.print.factors import (
    printed_factors,
    shape_of,
    starts_with_number,
    starts_with_ones,
)
from symderive.latex.print.layout import (
    Level,
    Piece,
    braced,
    fraction,
    joined,
    matrix,
    number_piece,
)
from symderive.latex.print.names import (
    entry_text,
    filled,
    is_named,
    limits_text,
    name_piece,
    position_text,
    restyled,
    subscripts,
)
from symderive.terms import ONE, SCALAR, Claim, Fact, Shape, Size, Term
from symderive.terms.optima import innermost, joint_point
from symderive.terms.probability import Assignment


class Style(NamedTuple):
    """`transpose` is the superscript: `T`, `\\top`, `\\mathsf{T}` or `\\intercal`.

    A first derivative by a vector or a matrix is written with ∇, unless it `is_fraction`.
    """

    vectors: Literal["as written", "bold", "arrow", "plain"] = "as written"
    transpose: str = "T"
    is_fraction: bool = False


AS_WRITTEN = Style()
Spelling = Callable[[Term], str | None]

_CIRCULAR = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_FUNCTIONS = {
    **{name: f"\\{name}" for name in ("exp", "log", "arctan", *_CIRCULAR)},
    "sigmoid": r"\sigma",
    "relu": r"\operatorname{ReLU}",
}
_NORMS = {"2": "2", "F": "F", "1": "1", "inf": r"\infty"}
_OPTIMA = {"min": r"\min", "max": r"\max", "argmin": r"\arg\min", "argmax": r"\arg\max"}
_TWO_VALUES = {t.Property.BINARY: "0, 1", t.Property.SIGN: "-1, 1"}


def latex(term: Term, style: Style = AS_WRITTEN, written: Spelling | None = None) -> str:
    """`written` may give the author's own text for a part, which then binds as that part does."""
    return _Printer(style, term, written).of(term).text


def sentence(
    statement: Fact | Claim | t.Curvature | str, style: Style = AS_WRITTEN, math: str = ""
) -> str:
    """Such as "A^T A is invertible". `math` goes on both sides of each formula: "$" in prose."""
    if isinstance(statement, Fact) and math and statement.property in _TWO_VALUES:
        values, (rows, columns) = _TWO_VALUES[statement.property], statement.term.shape
        size = rows if columns == t.ONE else rf"{rows} \times {columns}"
        power = "" if statement.term.shape.is_scalar else f"^{{{size}}}"
        return rf"{math}{latex(statement.term, style)} \in \{{{values}\}}{power}{math}"
    if isinstance(statement, Fact):
        return f"{math}{latex(statement.term, style)}{math} is {statement.property.value}"
    if isinstance(statement, Claim):
        left, right = (latex(side, style) for side in statement.sides)
        return f"{math}{left} {statement.relation.latex} {right}{math}"
    if isinstance(statement, t.Curvature):
        name, constant = statement.function.partition("(")[0], statement.constant
        modulus = "" if constant is None else f"{math}{latex(constant, style)}{math}-"
        return f"{math}{name}{math} is {modulus}{statement.kind}"
    return statement


def prose(
    parts: Iterable[str | Term | Fact | Claim | t.Curvature],
    style: Style = AS_WRITTEN,
    math: str = "$",
) -> str:
    """Words and the terms that they mention, run together."""
    return "".join(
        math + latex(part, style) + math if isinstance(part, Term) else sentence(part, style, math)
        for part in parts
    )


def _is_indicator(term: t.Cases) -> bool:
    return isinstance(term.then, t.Ones) and isinstance(term.otherwise, t.Zero)


class _Printer:
    def __init__(self, style: Style, whole: Term, written: Spelling | None = None) -> None:
        self.style = style
        self.written = written
        self.whole = whole

    def of(self, term: Term) -> Piece:
        piece = self._named(term) or self._leaf(term) or self._algebra(term)
        piece = piece or self._indexed(term) or self._analysis(term)
        text = self.written(term) if self.written else None
        return piece if text is None else piece._replace(text=text)

    def _text(self, term: Term) -> str:
        return self.of(term).text

    def _is_restyled(self, shape: Shape) -> bool:
        return self.style.vectors != "as written" and shape.is_vector and shape != SCALAR

    def _leaf(self, term: Term) -> Piece | None:
        match term:
            case t.Symbol(name, shape, positions):
                if self._is_restyled(shape):
                    name = restyled(name, self.style.vectors)
                places = [position_text(position) for position in positions]
                return name_piece(filled(name, places) if places else name)
            case t.Number(value):
                return number_piece(value)
            case t.Pi():
                return Piece(r"\pi")
            case t.Infinity():
                return Piece(r"\infty")
            case t.SizeValue(size) if not is_named(size):
                return Piece(r"\mathrm{size}")
            case t.SizeValue(size) if size.letter:
                return name_piece(size.letter)
            case t.SizeValue(size):
                simple = len(size.monomials) == 1 and size.monomials[0][1] > 0
                return Piece(str(size), Level.PRODUCT if simple else Level.SUM)
            case t.IndexValue(index):
                return name_piece(index.name)
            case t.Identity(size):
                return Piece("1" if size == ONE else "I")
            case t.Zero():
                return Piece("0")
            case t.Ones(shape):
                return self._ones(shape)
        return None

    def _ones(self, shape: Shape, sized: bool = False) -> Piece:
        def column(size: Size) -> Piece:
            ones = Piece(r"\mathbf{1}")
            return ones.lowered(str(size)) if sized and is_named(size) else ones

        if shape.columns == ONE:
            return Piece("1") if shape == SCALAR else column(shape.rows)
        row = column(shape.columns).raised(self.style.transpose)
        return row if shape.rows == ONE else joined([column(shape.rows), row], " ", Level.PRODUCT)

    def _sized(self, term: Term) -> Piece:
        """An operand whose size its neighbours do not settle."""
        if isinstance(term, t.Identity) and is_named(term.size) and term.size != ONE:
            return Piece("I").lowered(str(term.size))
        return self._ones(term.shape, sized=True) if isinstance(term, t.Ones) else self.of(term)

    def _algebra(self, term: Term) -> Piece | None:
        match term:
            case t.Add(parts):
                return joined(self._signed(parts), " ") if parts[1:] else self.of(parts[0])
            case t.Negate(operand):
                piece = self.of(operand).at_least(Level.CIRCLED)
                return piece._replace(text=f"-{piece.text}", level=Level.NEGATIVE)
            case t.Product():
                return self._product(printed_factors(term))
            case t.Quotient(top, bottom) if shape_of(top) == shape_of(bottom) != SCALAR:
                return self._circled(top, r"\oslash", bottom)
            case t.Quotient(top, bottom):
                return fraction(self._text(top), self._text(bottom))
            case t.Power(t.Apply(function, operand), t.Number(value)) if (
                function in _CIRCULAR and value > 1
            ):
                return self.of(operand).after(f"{_FUNCTIONS[function]}^{braced(str(value))}")
            case t.Power(base, exponent):
                return self._base(base).raised(self._exponent(exponent))
            case t.HadamardPower(base, exponent):
                circle = "" if shape_of(base) == SCALAR else r"\odot "
                return self._base(base).raised(circle + self._exponent(exponent, bool(circle)))
            case t.Transpose(t.Inverse(operand)):
                return self.of(operand).raised(f"-{self.style.transpose}")
            case t.Transpose(operand):
                return self._base(operand).raised(self.style.transpose)
            case t.Inverse(operand):
                return self._base(operand).raised("-1")
            case t.PseudoInverse(operand):
                return self.of(operand).raised("+")
            case t.Norm(operand, kind):
                bars = self._sized(operand).fenced(r"\|", r"\|")
                is_plain = kind == "2" and shape_of(operand).is_vector
                return bars if is_plain else bars.lowered(_NORMS[kind])
            case t.Inner(left, right):
                return joined(map(self.of, (left, right)), ", ").fenced(r"\langle", r" \rangle")
            case t.Apply("log", t.Determinant() as volume):
                piece = self.of(volume)
                return Piece(rf"\log {piece.text}", Level.PRODUCT, piece.tall, greedy=True)
            case t.Apply("abs", operand) if shape_of(operand) != SCALAR:
                # Bars around a matrix are a determinant, and around a vector its length.
                return self.of(operand).after(r"\operatorname{abs}")
            case t.Apply("exp" | "log" | "sqrt" as function, operand) if (
                shape := shape_of(operand)
            ) and (shape.is_square and shape != SCALAR):
                sign = _FUNCTIONS.get(function, r"\operatorname{sqrt}")
                return self.of(operand).after(rf"{sign}^{{\odot}}")
            case t.Apply(function, operand):
                return self._applied(function, self.of(operand))
            case t.MatrixFunction(function, operand):
                return self.of(operand).after(rf"\operatorname{{{function}m}}")
            case t.Cases():
                return self._cases(term)
            case t.Hadamard(left, right):
                return self._circled(left, r"\odot", right)
            case t.Kronecker(left, right):
                return self._circled(left, r"\otimes", right)
            case t.Blocks() if whole := joint_point(term):
                return self._optimum(whole[0], is_joint=True)
            case t.Blocks(rows):
                return matrix(map(self._text, row) for row in rows)
        return None

    def _named(self, term: Term) -> Piece | None:
        if not term.operator.name:
            return None
        return joined(map(self._sized, t.children(term)), ", ").after(term.operator.name)

    def _cases(self, term: t.Cases) -> Piece:
        if _is_indicator(term):
            return Piece(rf"\mathbb{{1}}[{self._condition(term)}]", Level.CALL)
        rows = []
        rest: Term | None = term
        while isinstance(rest, t.Cases) and not _is_indicator(rest):
            rows.append(f"{self._text(rest.then)} & {self._condition(rest)}")
            rest = rest.otherwise
        rows += [rf"{self._text(rest)} & \text{{otherwise}}"] if rest else []
        text = r" \\ ".join(rows)
        return Piece(rf"\begin{{cases}} {text} \end{{cases}}", Level.SUM, True)

    def _condition(self, term: t.Cases) -> str:
        sign = r"\ge" if term.relation == ">=" else term.relation
        match term.test:
            case t.Delta(left, right) if term.relation == ">":
                return f"{position_text(left)} = {position_text(right)}"
            case t.Add((left, t.Negate(right))):
                return f"{self._text(left)} {sign} {self._text(right)}"
        return f"{self._text(term.test)} {sign} 0"

    def _base(self, term: Term) -> Piece:
        """A script after these cannot be taken for part of their argument."""
        match term:
            case t.Softmax() | t.Vec() | t.Expectation() | t.Covariance() | t.Apply("sigmoid"):
                return self.of(term)._replace(level=Level.ATOM)
            case t.Call(body=None) if not shape_of(term).is_vector and term.name.endswith(")"):
                return self.of(term)._replace(level=Level.ATOM)
        return self.of(term)

    def _signed(self, parts: tuple[Term, ...]) -> list[Piece]:
        pieces = [self.of(parts[0]).at_least(Level.NEGATIVE)]
        for part in parts[1:]:
            piece = self.of(part).at_least(Level.NEGATIVE)
            is_negative = piece.level == Level.NEGATIVE
            text = f"- {piece.text[1:]}" if is_negative else f"+ {piece.text}"
            pieces.append(piece._replace(text=text))
        return pieces

    def _product(self, factors: list[Term]) -> Piece:
        if isinstance(factors[0], t.Negate):
            rest = self._product([*printed_factors(factors[0].operand), *factors[1:]])
            rest = rest.at_least(Level.PRODUCT)
            return rest._replace(text=f"-{rest.text}", level=Level.NEGATIVE)
        pieces: list[Piece] = []
        is_negative = False
        for place, factor in enumerate(factors):
            piece = self.of(factor)
            if place == 0 and piece.level == Level.NEGATIVE and t.rational(factor) is not None:
                is_negative = True
            elif isinstance(factor, t.Product) or piece.level < Level.PRODUCT:
                piece = piece.fenced()
            if place < len(factors) - 1:
                piece = piece.closed()
            # 2·3 is not 23, 2·𝟏 is not 21, and 2·½ is not two and a half.
            after_number = place > 0 and isinstance(factors[place - 1], t.Number)
            is_mixed = after_number and (piece.level == Level.FRACTION or starts_with_ones(factor))
            if is_mixed or (place > 0 and starts_with_number(factor)):
                piece = piece._replace(text=rf"\cdot {piece.text}")
            elif place > 0 and t.Differential in (type(factor), type(factors[place - 1])):
                piece = piece._replace(text=rf"\, {piece.text}")
            pieces.append(piece)
        return joined(pieces, " ", Level.NEGATIVE if is_negative else Level.PRODUCT)

    def _circled(self, left: Term, sign: str, right: Term) -> Piece:
        """Authors disagree on how these bind beside a product, so both sides are single factors."""
        operand = self._sized if sign == r"\otimes" else self.of
        first = operand(left)
        if not (sign == r"\odot" and isinstance(left, t.Hadamard)):
            first = first.closed().at_least(Level.FRACTION)
        second = operand(right).closed().at_least(Level.FRACTION)
        return joined([first, second], f" {sign} ", Level.CIRCLED)

    def _exponent(self, exponent: Term, fenced: bool = False) -> str:
        if (value := t.rational(exponent)) is not None:
            return f"({value})" if fenced and value.denominator != 1 else str(value)
        piece = self.of(exponent)
        return (piece.at_least(Level.FRACTION) if fenced else piece).text

    def _applied(self, function: str, operand: Piece) -> Piece:
        if function == "sqrt":
            return Piece(rf"\sqrt{{{operand.text}}}", Level.CALL, operand.tall)
        if function == "abs":
            # Bare bars pair up wrongly when they are nested.
            return operand.fenced(r"\lvert", r" \rvert")
        name = _FUNCTIONS.get(function, rf"\operatorname{{{function}}}")
        if function == "sigmoid" and any(s.name == name for s in t.free_symbols(self.whole)):
            name = r"\operatorname{sigmoid}"
        return operand.after(name)

    def _indexed(self, term: Term) -> Piece | None:
        match term:
            case t.SumOver(
                index, t.Cases(t.Add((t.IndexValue(at), t.Negate(label))), "=", picked, t.Zero())
            ) if at == index and term.first is term.last is None:
                # One term is left: that whose position is the label.
                named = index._replace(name=self._text(label))
                return self.of(t.move_indices(picked, {index: named}))
            case t.Entry(t.Symbol(name, shape, ()), row, column) if self._is_restyled(shape):
                # An entry of a bold vector is not bold.
                return name_piece(restyled(name, "plain")).lowered(entry_text(shape, row, column))
            case t.Entry(operand, row, column):
                return self.of(operand).lowered(entry_text(shape_of(operand), row, column))
            case t.Basis(_, position):
                return Piece("e").lowered(position_text(position))
            case t.Delta(left, right):
                return Piece(r"\delta").lowered(
                    subscripts(position_text(left), position_text(right))
                )
            case t.SumOver(index, body, first, last) | t.ProductOver(index, body, first, last):
                sign = r"\sum" if isinstance(term, t.SumOver) else r"\prod"
                return self._prefixed(sign + limits_text(index, first, last), body)
            case t.Unrolled(index, body, variable, start, count):
                step = rf"{self._text(variable)} \mapsto {self._text(body)}"
                limits = limits_text(index, None, count)
                return self.of(start).after(rf"\left( {step} \right){limits}")
            case t.Stack(index, body, direction):
                ends = [ONE, index.size if is_named(index.size) else Size.of(2)]
                cells = [self._text(t.move_indices(body, {index: end})) for end in ends]
                dots = r"\vdots" if direction == "down" else r"\cdots"
                cells.insert(1 if is_named(index.size) else 2, dots)
                return matrix([cell] for cell in cells) if direction == "down" else matrix([cells])
        return None

    def _prefixed(self, operator: str, body: Term) -> Piece:
        piece = self.of(body).at_least(Level.PRODUCT)
        return Piece(f"{operator} {piece.text}", Level.PRODUCT, tall=True, greedy=True)

    def _optimum(self, term: t.Optimum, *, is_joint: bool = False) -> Piece:
        kind, variables = term.kind, [term.variable]
        joined_kinds = (kind.removeprefix("arg"),) if is_joint or not term.is_point else ()
        while (
            isinstance(term.body, t.Optimum)
            and term.body.kind in joined_kinds
            and not term.constraints
        ):
            term = term.body
            variables.append(term.variable)
        under = ", ".join(map(self._text, variables))
        if term.constraints:
            under += " : " + ", ".join(self._text(innermost(one)) for one in term.constraints)
        return self._prefixed(f"{_OPTIMA[kind]}_{braced(under)}", term.body)

    def _analysis(self, term: Term) -> Piece:
        match term:
            case t.Call(name, arguments):
                parts = [self.of(argument) for argument in arguments]
                if "#" not in name:
                    return joined(parts, ", ").after(name) if parts else name_piece(name)
                text = filled(name, [part.text for part in parts])
                return Piece(text, Level.CALL, any(part.tall for part in parts))
            case t.At(body, variable, value):
                place = f"{self._text(variable)} = {self._text(value)}"
                text = rf"\left. {self._text(body)} \right|_{{{place}}}"
                return Piece(text, Level.CALL, tall=True)
            case t.Derivative(body, variable, transposed):
                piece = self._derivative(body, variable)
                is_flipped = transposed and shape_of(term) != SCALAR
                return piece.raised(self.style.transpose) if is_flipped else piece
            case t.Differential(operand):
                piece = self.of(operand)
                piece = piece if isinstance(operand, t.Symbol) else piece.fenced()
                return Piece(rf"\mathrm{{d}}{piece.text}", Level.CALL, piece.tall)
            case t.Optimum():
                return self._optimum(term)
            case t.Constraint(left, relation, right):
                sign = relation.latex if relation else r"\ne"
                return joined([self.of(left), self.of(right)], f" {sign} ")
            case t.Integral(variable, body, limits):
                ends = zip("_^", map(self._text, limits or ()), strict=False)
                sign = r"\int" + "".join(script + braced(end) for script, end in ends)
                piece = self._prefixed(sign, body)
                return piece._replace(text=rf"{piece.text} \, \mathrm{{d}}{self._text(variable)}")
            case t.Between(_, body, (lower, upper)):
                bracket = self.of(body).fenced("[", "]")
                return bracket.lowered(self._text(lower)).raised(self._text(upper))
            case t.Limit(variable, body, point, side):
                near = self.of(point).raised("+" if side > 0 else "-") if side else self.of(point)
                return self._prefixed(rf"\lim_{{{self._text(variable)} \to {near.text}}}", body)
            case t.Series(index, body, first):
                return self._prefixed(rf"\sum_{{{index.name}={first}}}^{{\infty}}", body)
            case t.Expectation(operand):
                return self.of(operand).after(r"\mathbb{E}", "[", "]")
            case t.Covariance(left, right) if left == right and shape_of(left) == SCALAR:
                return self.of(left).after(r"\operatorname{Var}")
            case t.Covariance(left, right):
                sides = [left] if left == right else [left, right]
                return joined(map(self.of, sides), ", ").after(r"\operatorname{Cov}")
            case t.Density(law):
                return self._given(self._assigned(term.targets), term).after(law)
            case t.Total(variable, body):
                return self._prefixed(rf"\sum_{braced(self._text(variable))}", body)
            case t.Conditional(moment, condition):
                operands = joined(map(self.of, dict.fromkeys(t.children(moment))), ", ")
                inside = self._given(operands, condition)
                under = f"_{{{self._assigned(condition.targets).text}}}" if condition.count else ""
                if isinstance(moment, t.Expectation):
                    return inside.after(rf"\mathbb{{E}}{under}", "[", "]")
                word = "Var" if len({*t.children(moment)}) == 1 else "Cov"
                return inside.after(rf"\operatorname{{{word}}}{under}")
            case t.GaussianDensity(point, mean, covariance):
                moments = joined(map(self.of, (mean, covariance)), ", ")
                return joined([self.of(point), moments], r" \mid ").after(r"\mathcal{N}")
        raise TypeError(f"{type(term).__name__} has no LaTeX")

    def _assigned(self, assignments: Iterable[Assignment]) -> Piece:
        pieces = []
        for variable, value, member in assignments:
            name, piece = filled(variable, list(map(position_text, member))), self.of(value)
            is_itself = isinstance(value, t.Symbol) and value.name == variable or "," in name
            pieces.append(piece if is_itself else piece._replace(text=f"{name} = {piece.text}"))
        return joined(pieces, ", ")

    def _given(self, first: Piece, term: t.Density) -> Piece:
        """The θ of p_θ is a condition that the law's name shows already."""
        given = [one for one in term.given if one.variable not in term.law.partition("_")[2]]
        return joined([first, self._assigned(given)], r" \mid ") if given else first

    def _derivative(self, body: Term, variable: Term) -> Piece:
        by, order = self._text(variable), ""
        is_twice = isinstance(body, t.Derivative) and body.values[1:] == (variable, False)
        if is_twice and shape_of(body.values[0]) == SCALAR:
            body, order = body.values[0], "^2"
        piece = self.of(body)
        is_name = isinstance(body, t.Symbol | t.Call | t.Entry)
        is_gradient = shape_of(body) == SCALAR and shape_of(variable) != SCALAR
        if is_gradient and (order or not self.style.is_fraction):
            operator = Piece(rf"\nabla_{braced(by)}{order}")
        else:
            below = rf"\partial {self.of(variable).raised('2').text if order else by}"
            if is_name:
                return fraction(rf"\partial{order} {piece.text}", below)
            operator = fraction(rf"\partial{order}", below)
        is_single = piece.level >= Level.FRACTION or isinstance(body, t.SumOver)
        piece = piece if is_single else piece.fenced()
        return joined([operator, piece], " ", Level.PRODUCT)._replace(greedy=True)
