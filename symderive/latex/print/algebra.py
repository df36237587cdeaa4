"""Symbols, arithmetic, functions and cases, as LaTeX."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.print.analysis import optimum
from symderive.latex.print.base import Printer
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
    filled,
    is_named,
    name_piece,
    position_text,
    restyled,
)
from symderive.terms import ONE, SCALAR, Term
from symderive.terms.optima import joint_point

_CIRCULAR = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_FUNCTIONS = {
    **{name: f"\\{name}" for name in ("exp", "log", "arctan", *_CIRCULAR)},
    "sigmoid": r"\sigma",
    "relu": r"\operatorname{ReLU}",
}
_NORMS = {"2": "2", "F": "F", "1": "1", "inf": r"\infty"}


def named(printer: Printer, term: Term) -> Piece | None:
    if not term.operator.name:
        return None
    return joined(map(printer.sized, t.children(term)), ", ").after(term.operator.name)


def leaf(printer: Printer, term: Term) -> Piece | None:
    match term:
        case t.Symbol(name, shape, positions):
            if printer.is_restyled(shape):
                name = restyled(name, printer.style.vectors)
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
            return printer.ones(shape)
    return None


def algebra(printer: Printer, term: Term) -> Piece | None:
    match term:
        case t.Add(parts):
            return joined(_signed(printer, parts), " ") if parts[1:] else printer.of(parts[0])
        case t.Negate(operand):
            piece = printer.of(operand).at_least(Level.CIRCLED)
            return piece._replace(text=f"-{piece.text}", level=Level.NEGATIVE)
        case t.Product():
            return _product(printer, printed_factors(term))
        case t.Quotient(top, bottom) if shape_of(top) == shape_of(bottom) != SCALAR:
            return _circled(printer, top, r"\oslash", bottom)
        case t.Quotient(top, bottom):
            return fraction(printer.text(top), printer.text(bottom))
        case t.Power(t.Apply(function, operand), t.Number(value)) if (
            function in _CIRCULAR and value > 1
        ):
            return printer.of(operand).after(f"{_FUNCTIONS[function]}^{braced(str(value))}")
        case t.Power(base, exponent):
            return _base(printer, base).raised(_exponent(printer, exponent))
        case t.HadamardPower(base, exponent):
            circle = "" if shape_of(base) == SCALAR else r"\odot "
            return _base(printer, base).raised(circle + _exponent(printer, exponent, bool(circle)))
        case t.Transpose(t.Inverse(operand)):
            return printer.of(operand).raised(f"-{printer.style.transpose}")
        case t.Transpose(operand):
            return _base(printer, operand).raised(printer.style.transpose)
        case t.Inverse(operand):
            return _base(printer, operand).raised("-1")
        case t.PseudoInverse(operand):
            return printer.of(operand).raised("+")
        case t.Norm(operand, kind):
            bars = printer.sized(operand).fenced(r"\|", r"\|")
            is_plain = kind == "2" and shape_of(operand).is_vector
            return bars if is_plain else bars.lowered(_NORMS[kind])
        case t.Inner(left, right):
            return joined(map(printer.of, (left, right)), ", ").fenced(r"\langle", r" \rangle")
        case t.Apply("log", t.Determinant() as volume):
            piece = printer.of(volume)
            return Piece(rf"\log {piece.text}", Level.PRODUCT, piece.tall, greedy=True)
        case t.Apply("abs", operand) if shape_of(operand) != SCALAR:
            # Bars around a matrix are a determinant, and around a vector its length.
            return printer.of(operand).after(r"\operatorname{abs}")
        case t.Apply("exp" | "log" | "sqrt" as function, operand) if (
            shape := shape_of(operand)
        ) and (shape.is_square and shape != SCALAR):
            sign = _FUNCTIONS.get(function, r"\operatorname{sqrt}")
            return printer.of(operand).after(rf"{sign}^{{\odot}}")
        case t.Apply(function, operand):
            return _applied(printer, function, printer.of(operand))
        case t.MatrixFunction(function, operand):
            return printer.of(operand).after(rf"\operatorname{{{function}m}}")
        case t.Cases():
            return _cases(printer, term)
        case t.Hadamard(left, right):
            return _circled(printer, left, r"\odot", right)
        case t.Kronecker(left, right):
            return _circled(printer, left, r"\otimes", right)
        case t.Blocks() if whole := joint_point(term):
            return optimum(printer, whole[0], is_joint=True)
        case t.Blocks(rows):
            return matrix(map(printer.text, row) for row in rows)
    return None


def _is_indicator(term: t.Cases) -> bool:
    return isinstance(term.then, t.Ones) and isinstance(term.otherwise, t.Zero)


def _cases(printer: Printer, term: t.Cases) -> Piece:
    if _is_indicator(term):
        return Piece(rf"\mathbb{{1}}[{_condition(printer, term)}]", Level.CALL)
    rows = []
    rest: Term | None = term
    while isinstance(rest, t.Cases) and not _is_indicator(rest):
        rows.append(f"{printer.text(rest.then)} & {_condition(printer, rest)}")
        rest = rest.otherwise
    rows += [rf"{printer.text(rest)} & \text{{otherwise}}"] if rest else []
    text = r" \\ ".join(rows)
    return Piece(rf"\begin{{cases}} {text} \end{{cases}}", Level.SUM, True)


def _condition(printer: Printer, term: t.Cases) -> str:
    sign = r"\ge" if term.relation == ">=" else term.relation
    match term.test:
        case t.Delta(left, right) if term.relation == ">":
            return f"{position_text(left)} = {position_text(right)}"
        case t.Add((left, t.Negate(right))):
            return f"{printer.text(left)} {sign} {printer.text(right)}"
    return f"{printer.text(term.test)} {sign} 0"


def _base(printer: Printer, term: Term) -> Piece:
    """A script after these cannot be taken for part of their argument."""
    match term:
        case t.Softmax() | t.Vec() | t.Expectation() | t.Covariance() | t.Apply("sigmoid"):
            return printer.of(term)._replace(level=Level.ATOM)
        case t.Call(body=None) if not shape_of(term).is_vector and term.name.endswith(")"):
            return printer.of(term)._replace(level=Level.ATOM)
    return printer.of(term)


def _signed(printer: Printer, parts: tuple[Term, ...]) -> list[Piece]:
    pieces = [printer.of(parts[0]).at_least(Level.NEGATIVE)]
    for part in parts[1:]:
        piece = printer.of(part).at_least(Level.NEGATIVE)
        is_negative = piece.level == Level.NEGATIVE
        text = f"- {piece.text[1:]}" if is_negative else f"+ {piece.text}"
        pieces.append(piece._replace(text=text))
    return pieces


def _product(printer: Printer, factors: list[Term]) -> Piece:
    if isinstance(factors[0], t.Negate):
        rest = _product(printer, [*printed_factors(factors[0].operand), *factors[1:]])
        rest = rest.at_least(Level.PRODUCT)
        return rest._replace(text=f"-{rest.text}", level=Level.NEGATIVE)
    pieces: list[Piece] = []
    is_negative = False
    for place, factor in enumerate(factors):
        piece = printer.of(factor)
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


def _circled(printer: Printer, left: Term, sign: str, right: Term) -> Piece:
    """Authors disagree on how these bind beside a product, so both sides are single factors."""
    operand = printer.sized if sign == r"\otimes" else printer.of
    first = operand(left)
    if not (sign == r"\odot" and isinstance(left, t.Hadamard)):
        first = first.closed().at_least(Level.FRACTION)
    second = operand(right).closed().at_least(Level.FRACTION)
    return joined([first, second], f" {sign} ", Level.CIRCLED)


def _exponent(printer: Printer, exponent: Term, fenced: bool = False) -> str:
    if (value := t.rational(exponent)) is not None:
        return f"({value})" if fenced and value.denominator != 1 else str(value)
    piece = printer.of(exponent)
    return (piece.at_least(Level.FRACTION) if fenced else piece).text


def _applied(printer: Printer, function: str, operand: Piece) -> Piece:
    if function == "sqrt":
        return Piece(rf"\sqrt{{{operand.text}}}", Level.CALL, operand.tall)
    if function == "abs":
        # Bare bars pair up wrongly when they are nested.
        return operand.fenced(r"\lvert", r" \rvert")
    name = _FUNCTIONS.get(function, rf"\operatorname{{{function}}}")
    if function == "sigmoid" and any(s.name == name for s in t.free_symbols(printer.whole)):
        name = r"\operatorname{sigmoid}"
    return operand.after(name)
