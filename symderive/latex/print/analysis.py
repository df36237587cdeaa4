"""Calls, derivatives, optima, integrals and moments, as LaTeX."""

from __future__ import annotations

from collections.abc import Iterable

from symderive import terms as t
from symderive.latex.print.base import Printer
from symderive.latex.print.factors import (
    shape_of,
)
from symderive.latex.print.layout import (
    Level,
    Piece,
    braced,
    fraction,
    joined,
)
from symderive.latex.print.names import (
    filled,
    name_piece,
    position_text,
)
from symderive.terms import SCALAR, Term
from symderive.terms.optima import innermost
from symderive.terms.probability import Assignment

_OPTIMA = {"min": r"\min", "max": r"\max", "argmin": r"\arg\min", "argmax": r"\arg\max"}


def analysis(printer: Printer, term: Term) -> Piece | None:
    match term:
        case t.Call(name, arguments):
            parts = [printer.of(argument) for argument in arguments]
            if "#" not in name:
                return joined(parts, ", ").after(name) if parts else name_piece(name)
            text = filled(name, [part.text for part in parts])
            return Piece(text, Level.CALL, any(part.tall for part in parts))
        case t.At(body, variable, value):
            place = f"{printer.text(variable)} = {printer.text(value)}"
            text = rf"\left. {printer.text(body)} \right|_{{{place}}}"
            return Piece(text, Level.CALL, tall=True)
        case t.Derivative(body, variable, transposed):
            piece = _derivative(printer, body, variable)
            is_flipped = transposed and shape_of(term) != SCALAR
            return piece.raised(printer.style.transpose) if is_flipped else piece
        case t.Differential(operand):
            piece = printer.of(operand)
            piece = piece if isinstance(operand, t.Symbol) else piece.fenced()
            return Piece(rf"\mathrm{{d}}{piece.text}", Level.CALL, piece.tall)
        case t.Optimum():
            return optimum(printer, term)
        case t.Constraint(left, relation, right):
            sign = relation.latex if relation else r"\ne"
            return joined([printer.of(left), printer.of(right)], f" {sign} ")
        case t.Integral(variable, body, limits):
            ends = zip("_^", map(printer.text, limits or ()), strict=False)
            sign = r"\int" + "".join(script + braced(end) for script, end in ends)
            piece = printer.prefixed(sign, body)
            return piece._replace(text=rf"{piece.text} \, \mathrm{{d}}{printer.text(variable)}")
        case t.Between(_, body, (lower, upper)):
            bracket = printer.of(body).fenced("[", "]")
            return bracket.lowered(printer.text(lower)).raised(printer.text(upper))
        case t.Limit(variable, body, point, side):
            near = printer.of(point).raised("+" if side > 0 else "-") if side else printer.of(point)
            return printer.prefixed(rf"\lim_{{{printer.text(variable)} \to {near.text}}}", body)
        case t.Series(index, body, first):
            return printer.prefixed(rf"\sum_{{{index.name}={first}}}^{{\infty}}", body)
        case t.Expectation(operand):
            return printer.of(operand).after(r"\mathbb{E}", "[", "]")
        case t.Covariance(left, right) if left == right and shape_of(left) == SCALAR:
            return printer.of(left).after(r"\operatorname{Var}")
        case t.Covariance(left, right):
            sides = [left] if left == right else [left, right]
            return joined(map(printer.of, sides), ", ").after(r"\operatorname{Cov}")
        case t.Density(law):
            return _given(printer, _assigned(printer, term.targets), term).after(law)
        case t.Total(variable, body):
            return printer.prefixed(rf"\sum_{braced(printer.text(variable))}", body)
        case t.Conditional(moment, condition):
            operands = joined(map(printer.of, dict.fromkeys(t.children(moment))), ", ")
            inside = _given(printer, operands, condition)
            under = f"_{{{_assigned(printer, condition.targets).text}}}" if condition.count else ""
            if isinstance(moment, t.Expectation):
                return inside.after(rf"\mathbb{{E}}{under}", "[", "]")
            word = "Var" if len({*t.children(moment)}) == 1 else "Cov"
            return inside.after(rf"\operatorname{{{word}}}{under}")
        case t.GaussianDensity(point, mean, covariance):
            moments = joined(map(printer.of, (mean, covariance)), ", ")
            return joined([printer.of(point), moments], r" \mid ").after(r"\mathcal{N}")
    return None


def optimum(printer: Printer, term: t.Optimum, *, is_joint: bool = False) -> Piece:
    kind, variables = term.kind, [term.variable]
    joined_kinds = (kind.removeprefix("arg"),) if is_joint or not term.is_point else ()
    while (
        isinstance(term.body, t.Optimum) and term.body.kind in joined_kinds and not term.constraints
    ):
        term = term.body
        variables.append(term.variable)
    under = ", ".join(map(printer.text, variables))
    if term.constraints:
        under += " : " + ", ".join(printer.text(innermost(one)) for one in term.constraints)
    return printer.prefixed(f"{_OPTIMA[kind]}_{braced(under)}", term.body)


def _assigned(printer: Printer, assignments: Iterable[Assignment]) -> Piece:
    pieces = []
    for variable, value, member in assignments:
        name, piece = filled(variable, list(map(position_text, member))), printer.of(value)
        is_itself = isinstance(value, t.Symbol) and value.name == variable or "," in name
        is_itself |= isinstance(value, t.Power) and name == piece.text.replace("^2", "^{2}")
        pieces.append(piece if is_itself else piece._replace(text=f"{name} = {piece.text}"))
    return joined(pieces, ", ")


def _given(printer: Printer, first: Piece, term: t.Density) -> Piece:
    """The θ of p_θ is a condition that the law's name shows already."""
    given = [one for one in term.given if one.variable not in term.law.partition("_")[2]]
    return joined([first, _assigned(printer, given)], r" \mid ") if given else first


def _derivative(printer: Printer, body: Term, variable: Term) -> Piece:
    by, order = printer.text(variable), ""
    is_twice = isinstance(body, t.Derivative) and body.values[1:] == (variable, False)
    if is_twice and shape_of(body.values[0]) == SCALAR:
        body, order = body.values[0], "^2"
    piece = printer.of(body)
    is_name = isinstance(body, t.Symbol | t.Call | t.Entry)
    is_gradient = shape_of(body) == SCALAR and shape_of(variable) != SCALAR
    if is_gradient and (order or not printer.style.is_fraction):
        operator = Piece(rf"\nabla_{braced(by)}{order}")
    else:
        below = rf"\partial {printer.of(variable).raised('2').text if order else by}"
        if is_name:
            return fraction(rf"\partial{order} {piece.text}", below)
        operator = fraction(rf"\partial{order}", below)
    is_single = piece.level >= Level.FRACTION or isinstance(body, t.SumOver)
    piece = piece if is_single else piece.fenced()
    return joined([operator, piece], " ", Level.PRODUCT)._replace(greedy=True)
