"""A request read where it stands: the task, its terms, and all that the text has said of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from symderive import terms as t
from symderive.documents.binding.contexts import Setting, reach
from symderive.documents.binding.entering import complex_among
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound, read_near
from symderive.documents.requests.wording import USAGE, Wording
from symderive.documents.trees import (
    Pair,
    has_operator,
    is_closed,
    is_derivative,
    mentions,
    names_of,
)
from symderive.errors import SymderiveError
from symderive.latex.elaborate.readings import OF_STRUCTURE, Failure, GuessKind
from symderive.latex.print.printer import latex
from symderive.latex.syntax.layout import split_formula
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning
from symderive.latex.tokens.lexer import tokenize
from symderive.terms import Claim, Context, Term

Task = Literal["derivative", "hessian", "minimize", "maximize", "solve"]

_OPTIMA: dict[str, Task] = {
    "min": "minimize",
    "argmin": "minimize",
    "max": "maximize",
    "argmax": "maximize",
}
_MOST_ABBREVIATIONS = 6
_CONSTANTS = ("I", "E", "e", r"\pi", r"\sigma", r"\mathbf{I}", r"\mathbf{1}")


class Problem(NamedTuple):
    """An unknown is a symbol, an entry of one, or the square of a number.

    `conditions` are the equations to solve, or the constraints. `name` is that of the solution.
    A derivative `is_transposed` if the text lays it out against the shape of its variable, and
    `is_fraction` if it is asked for with ∂.
    `declared` are the names whose shapes the text states, and `taken` all that it has used.
    `bounds` are the stated inequalities of its numbers, and `explained` the functions that the
    text has given a meaning or a formula.
    """

    task: Task
    objective: Term | None
    unknowns: tuple[Term, ...]
    conditions: tuple[Claim, ...]
    context: Context
    name: str
    is_transposed: bool
    is_fraction: bool
    declared: frozenset[str]
    taken: frozenset[str]
    bounds: tuple[t.Inequality, ...]
    explained: frozenset[str]


class _Related(NamedTuple):
    sides: tuple[Node, ...]
    sign: str = ""


def posed(wording: Wording, env: Environment) -> Problem:
    """Raises SymderiveError, with the cause, if the request has no one clear meaning."""
    formulas = [_parsed(text) for text in wording.formulas]
    conditions = [_relation(text) for text in wording.constraints]
    unknowns = [_parsed(text).sides[0] for text in wording.unknowns]
    first = formulas[0].sides
    optimum = _optimum(first[-1]) if len(formulas) == 1 else None
    task: Task = "derivative"
    name = ""
    if optimum:
        task, under, objective = optimum
        name = _solution_name(first)
        unknowns, limits = _under_the_sign(under, unknowns)
        conditions = [*limits, *conditions]
        subjects = [_slope(objective, unknown) for unknown in unknowns]
    elif conditions:
        raise SymderiveError(r"only a `\min` or a `\max` takes constraints")
    elif formulas[0].sign:
        task = "solve"
        conditions = [formula for formula in formulas if formula.sign]
        subjects = [*(formula.sides[0] for formula in formulas if not formula.sign), *unknowns]
        if not subjects:
            raise SymderiveError("an equation needs its unknown, as in `Ax = b for x`")
    elif formulas[1:] or unknowns:
        raise SymderiveError(f"this is not one derivative; {USAGE}")
    else:
        subjects = [first[0]]
    # A bare derivative on both sides would be taken for a total and a partial one.
    pairs = [(spanning("group", "(", subject), subject) for subject in subjects]
    pairs += [(one.sides[0], one.sides[1]) for one in conditions]
    setting, read = _bound(env, pairs)
    claims = tuple(
        t.claim_of(left, t.Relation(one.sign), right)
        for (left, right), one in zip(read[len(subjects) :], conditions, strict=True)
    )
    terms = [left for left, _ in read[: len(subjects)]]
    body, is_transposed = None, False
    if task != "solve":
        slopes = [_as_derivative(term) for term in terms]
        body, variable, is_transposed = slopes[0]
        if not optimum and (inner := _derivative_in(body)) and inner[1] == variable:
            task, body = "hessian", inner[0]
        terms = [variable for _, variable, _ in slopes]
    context = _at_every_point(setting, len(pairs) - 1, terms)
    _require_formula(body, context)
    symbols = t.free_symbols(*(side for pair in read for side in pair))
    names = reach(symbols, context.definitions)
    declared = frozenset(name for name in names if _is_declared(env, name))
    taken = frozenset([*env.bindings, *env.definitions, *env.scope.sizes, *env.scope.functions])
    is_fraction = task == "derivative" and not is_transposed and has_operator(first[0], "partial")
    asked = task, body, tuple(terms), claims, context, name, is_transposed, is_fraction
    explained = frozenset([*env.scope.meanings, *env.scope.functions])
    return Problem(*asked, declared, taken, _stated_bounds(env, pairs, names), explained)


def _stated_bounds(
    env: Environment, pairs: list[Pair], names: frozenset[str]
) -> tuple[t.Inequality, ...]:
    """They are read beside the request, so that their symbols have the same shapes."""
    stated = [one for one in env.bounds_about(names) if one.support != "unproved"]
    try:
        limits = [(one.nodes[0], one.nodes[1]) for one in stated]
        read = _bound(env, [*pairs, *limits])[1][len(pairs) :] if stated else []
    except SymderiveError:
        return ()
    return tuple(
        t.Inequality(left, right, t.Relation(one.detail))
        for one, (left, right) in zip(stated, read, strict=False)
        if left.shape.is_scalar
    )


def _parsed(text: str) -> _Related:
    parts = split_formula(tokenize(text))
    if len(parts) != 1 or not isinstance(statement := parts[0], Statement):
        raise SymderiveError(f"`{text}` is not one formula; {USAGE}")
    sides = [side.node for side in statement.sides if side.node is not None]
    if len(sides) < len(statement.sides):
        problem = next(filter(None, (side.problem for side in statement.sides)), "a side is empty")
        raise SymderiveError(f"cannot read `{text}`: {problem}")
    signs = [relation.kind for relation in statement.relations]
    if signs not in ([], ["="], ["<="], [">="]):
        raise SymderiveError(rf"`{text}` may have one sign, out of `=`, `\le` and `\ge`")
    return _Related(tuple(sides), *signs)


def _relation(text: str) -> _Related:
    if not (related := _parsed(text)).sign:
        raise SymderiveError(f"the constraint `{text}` is no equation or inequality")
    return related


def _optimum(node: Node) -> tuple[Task, Node | None, Node] | None:
    """The task, what stands under the sign, and the objective, which runs to the end."""
    first, *others = node.parts if node.kind == "sum" else (node,)
    factors = list(first.parts if first.kind == "product" else (first,))
    if (factors[0].kind, factors[0].text) == ("operator", "arg") and factors[1:]:
        factors.pop(0)
    sign, *under = factors[0].parts if factors[0].kind == "sub" else factors[:1]
    if sign.kind != "operator" or sign.text not in _OPTIMA:
        return None
    if not factors[1:]:
        raise SymderiveError(f"there is nothing to {_OPTIMA[sign.text]}")
    leading = spanning("product", "", *factors[1:]) if factors[2:] else factors[1]
    objective = spanning("sum", "", leading, *others) if others else leading
    return _OPTIMA[sign.text], next(iter(under), None), objective


def _solution_name(sides: Sequence[Node]) -> str:
    if sides[1:] and name_of(sides[0]) is None:
        raise SymderiveError(f"only a symbol can name the solution, not `{spelt(sides[0])}`")
    return spelt(sides[0]) if sides[1:] else ""


def _under_the_sign(under: Node | None, named: list[Node]) -> tuple[list[Node], list[_Related]]:
    """The unknowns, and the bounds in `x \\ge 0`. No other set may be passed over in silence."""
    unknowns, limits = list(named), []
    for item in items_of(under) if under else ():
        if item.kind != "relation":
            unknowns.append(item)
            continue
        unknown, other = item.parts
        is_free = item.text == "in" and spelt(other).partition("^")[0] == r"\mathbb{R}"
        if name_of(unknown) is None or not (is_free or item.text in ("<=", ">=")):
            raise SymderiveError(
                f"`{spelt(item)}` is not read under the sign; declare it in the text, or write it "
                "after `subject to`"
            )
        unknowns.append(unknown)
        limits += [] if is_free else [_Related(item.parts, item.text)]
    if not unknowns:
        raise SymderiveError(r"the unknown goes under the sign, as in `\min_w`")
    return unknowns, limits


def _slope(objective: Node, unknown: Node) -> Node:
    """An objective is read as its derivative is, so that what varies with the unknown is known."""
    sign = Node("operator", "partial")
    operator = spanning("fraction", "", sign, spanning("product", "", sign, unknown))
    return spanning("product", "", operator, spanning("group", "(", objective))


def _bound(env: Environment, pairs: list[Pair]) -> tuple[Setting, list[tuple[Term, Term]]]:
    """The pairs as terms. Names that may shorten the result are read with them, if they fit."""
    question = Question(*pairs[0], tuple(pairs[1:]))
    if name := complex_among(env, *question.names):
        raise SymderiveError(f"{name} may be complex, and complex numbers are not read")
    extra = tuple((node, node) for node in _abbreviations(env, question.names))
    try:
        setting = _setting(env, question._replace(previous=(*extra, *pairs[1:])))
    except SymderiveError:
        setting, extra = _setting(env, question), ()
    end = len(setting.full.premises) - len(pairs) + 1
    kept = (*setting.full.premises[: end - len(extra)], *setting.full.premises[end:])
    setting = setting._replace(full=setting.full.changed(premises=kept))
    premises = setting.full.premises
    read = (setting.claim, *premises[len(premises) - len(pairs) + 1 :])
    return setting, [one.sides for one in read]


def _setting(env: Environment, question: Question) -> Setting:
    scope, alone = read_near(env, question)
    if isinstance(alone, Failure):
        raise SymderiveError(f"cannot read the request: {alone.reason}")
    obligation = bound(env, question, scope, alone)
    layout = obligation.layout or "numerator"
    settings = [one for one in obligation.settings if one.reading.layout in ("", layout)]
    best, *others = settings or obligation.settings
    reading = best.reading
    if any(one.kind is GuessKind.BRACKET for one in reading.guesses):
        raise SymderiveError("cannot read the request: its brackets do not pair")
    doubts = (*OF_STRUCTURE, GuessKind.DEPENDENCE)
    cause = obligation.gap or best.unmet
    if cause := cause or next((one.message for one in reading.guesses if one.kind in doubts), ""):
        raise SymderiveError(cause)
    for other in others:
        choices = set(reading.choices) ^ set(other.reading.choices)
        if other.reading.cost <= reading.cost and other.claim != best.claim and choices:
            raise SymderiveError(
                f"the request can be read in several ways ({'; '.join(sorted(choices))}); "
                "declare its symbols"
            )
    return best


def _abbreviations(env: Environment, names: frozenset[str]) -> list[Node]:
    """The latest names that the text has given to formulas in these symbols, or to their slopes."""
    known = names.union(*(one.names() for one in env.definitions_for(names)), _CONSTANTS)
    found: list[Node] = []
    said = {*filter(env.holds, env.definitions.values()), *env.premises_about(known)}
    for one in sorted(said, key=lambda one: one.nodes[0].start):
        if one.kind not in ("definition", "premise"):
            continue
        # A premise such as E[x yᵀ] = C gives a name too.
        name, value = one.nodes if one.kind == "definition" else one.nodes[::-1]
        own = name_of(name)
        if own is None or own in known or "*" in own or is_closed(value):
            continue
        held = [not known.isdisjoint(mentions(node)) for node in names_of(value).values()]
        if any(held) if is_derivative(value) else all(held):
            known |= mentions(name)
            found.append(name)
    return found[-_MOST_ABBREVIATIONS:]


def _derivative_in(term: Term) -> tuple[Term, Term, bool] | None:
    match term:
        case t.Derivative(body, variable, transposed):
            return body, variable, transposed
        case t.Quotient(t.Derivative(body, variable), t.Product(two, root)) if (
            root == variable and t.rational(two) == 2
        ):
            return body, t.Power(root, two), False
    return None


def _as_derivative(term: Term) -> tuple[Term, Term, bool]:
    if found := _derivative_in(term):
        return found
    if isinstance(term, t.At):
        raise SymderiveError("ask for the derivative at its own variable, not at another point")
    raise SymderiveError(f"`{latex(term)}` is no derivative, optimum or equation; {USAGE}")


def _at_every_point(setting: Setting, own: int, unknowns: Sequence[Term]) -> Context:
    """Without the request's own equations, and any that ties an unknown to one value."""
    context = setting.full
    varied = frozenset().union(*map(t.free_names, unknowns))
    premises = context.premises[: len(context.premises) - own]
    return context.changed(
        premises=tuple(
            one
            for one in premises
            if one not in setting.unproved
            if varied.isdisjoint(reach(one.sides, context.definitions))
        )
    )


def _require_formula(objective: Term | None, context: Context) -> None:
    opened = objective and t.unfold(objective, context.definitions)
    is_bare = isinstance(opened, t.Call) and all(isinstance(x, t.Symbol) for x in opened.arguments)
    if objective and (is_bare or isinstance(opened, t.Symbol)):
        raise SymderiveError(f"the text above gives no formula for {latex(objective)}")


def _is_declared(env: Environment, name: str) -> bool:
    try:
        return env.scope.is_declared(parse_text(name.replace("#1", "i").replace("#2", "j")))
    except Unreadable:
        return True
