"""One operand of a product: a plain factor, a call, or an operator with all that it reaches."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate import binders, calls, derivatives, leibniz
from symderive.latex.elaborate.activations import activated, is_activation
from symderive.latex.elaborate.applications import (
    FIRST,
    WHOLE,
    Operand,
    application,
    is_symbol,
    standard_derivative,
    standard_meaning,
    standard_word,
)
from symderive.latex.elaborate.arbitrary import arbitrary, has_matrix_values
from symderive.latex.elaborate.attempt import ARRAY, COLUMN, MARGIN, Attempt, Value, outside
from symderive.latex.elaborate.chance import chance_at
from symderive.latex.elaborate.clues import clues_in, core_of, is_bracket, letters_in
from symderive.latex.elaborate.conditions import marked_indicator
from symderive.latex.elaborate.dependence import PLAIN_D
from symderive.latex.elaborate.extremes import extreme_of
from symderive.latex.elaborate.factors import Item, is_operator, node_of, reach_of
from symderive.latex.elaborate.limits import approached, series_of
from symderive.latex.elaborate.opaque import opaque_operator
from symderive.latex.elaborate.optima import optimum_of
from symderive.latex.elaborate.partials import at_point, by_entry
from symderive.latex.elaborate.ranges import ranges_of
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.elaborate.reductions import EXTREMES, is_over_index, is_placed, over_index
from symderive.latex.elaborate.scripts import Script, with_scripts
from symderive.latex.elaborate.sequences import counted_forwards
from symderive.latex.elaborate.special import special_function
from symderive.latex.syntax.feasible import OPTIMA
from symderive.latex.syntax.names import call_of, name_of, rescripted, spelt, unscripted
from symderive.latex.syntax.tree import Node, Unreadable, items_of
from symderive.latex.syntax.vocabulary import ELEMENTWISE, VARIATIONS

_ORDERS = ("O", "o", "\\mathcal{O}")


def operand_at(at: Attempt, items: Sequence[Item], place: int, wanted: str) -> Operand:
    """The value that starts at `place`, and the place after it."""
    item = items[place]
    assert isinstance(item, Node)
    if at.scope.chance is not None and (found := chance_at(at, items, place, wanted)):
        return found
    following = items[place + 1] if place + 1 < len(items) else None
    base, scripts = unscripted(item) if item.kind in ("sub", "sup") else (item, [])
    operator = leibniz.operator_in(item) if item.kind == "fraction" else None
    if isinstance(following, Node) and (value := marked_indicator(at, item, following)):
        return value, place + 2
    if base.kind == "name" and isinstance(following, Node):
        if found := _after_name(at, items, place, base, scripts, wanted):
            return found
    elif base.kind == "operator":
        return _after_operator(at, items, place, base, scripts, wanted)
    elif operator is not None and operator.operand is None:
        return _derivative(at, items, place, operator, wanted)
    elif operator and isinstance(following, Node) and (value := at_point(at, operator, following)):
        return value, place + 2
    return at.value(item, wanted), place + 1


def _after_name(
    at: Attempt, items: Sequence[Item], place: int, base: Node, scripts: list[Script], wanted: str
) -> Operand | None:
    item, following = items[place : place + 2]
    assert isinstance(item, Node) and isinstance(following, Node)
    if base.text in VARIATIONS and not scripts and _is_differential(at, base.text):
        return _differential(at, items, place)
    if base.text == "E" and not scripts and _may_be_expectation(at, following):
        reason = "E is read as a symbol, and may be the expectation; write \\mathbb{E} if it is"
        at.doubt(reason, GuessKind.SCALAR_OR_OPERATOR, "E")
    if not is_bracket(following):
        return None
    bracket, after = unscripted(following)
    if not scripts and (special := special_function(at, base, bracket)):
        return with_scripts(at, special, following, after), place + 2
    if extreme := extreme_of(at, base, scripts, bracket):
        powers = [script for script in scripts if script[0] == "sup"]
        return with_scripts(at, extreme, following, [*powers, *after]), place + 2
    is_order = base.text in _ORDERS and bracket.text == "(" and not is_symbol(at, base.text)
    if is_order and not calls.definitions_of(at, base):
        raise outside(f"the order term {base.text}(…)", item)
    if (word := standard_word(at, base)) and not (scripts and calls.definitions_of(at, item)):
        return application(at, items, place, word, scripts, wanted)
    primes = 0
    while primes < len(scripts) and scripts[-primes - 1][1].text == "'":
        primes += 1
    head = rescripted(base, scripts[: len(scripts) - primes])
    acting: list[Script] = []
    if core_of(head)[1]:
        head, acting = head.parts[0], [("sup", head.parts[1])]
        is_known = core_of(head)[0] in at.scope.meanings or calls.definitions_of(at, head)
        is_lone = name_of(bracket.parts[0]) and bracket.text == "(" and acting[0][1].text != "T"
        is_called = at.clues.has("called", core_of(head)[0]) and name_of(bracket.parts[0])
        if core_of(head)[1] or primes or not (is_known or is_lone or is_called):
            return None
        is_inverse = acting[0][1].kind == "negate" and calls.is_call(at, head, bracket)
        if is_inverse and not has_matrix_values(at, head):
            if acting[0][1].parts[0].text != "1" or core_of(head)[0] in at.scope.meanings:
                raise outside("the inverse of a function", item)
            at.doubt(f"{spelt(item)} is read as a function of its own, and not as an inverse")
            points = [at.value(one) for one in items_of(bracket.parts[0])]
            value = arbitrary(at, item, bracket, points, "" if after else wanted)
            return with_scripts(at, value, following, after), place + 2
        is_read = is_inverse or acting[0][1].text in ("2", "T")
        if not is_read or spelt(head) == "\\sigma" and not is_known:
            return None
    is_unknown = not calls.definitions_of(at, head) and bracket.parts[0].kind != "list"
    is_sigmoid = spelt(head) == "\\sigma" and "\\sigma" not in at.scope.meanings
    if is_unknown and not is_sigmoid and is_activation(at, head):
        point = at.value(bracket.parts[0], COLUMN if wanted == ARRAY else wanted)
        value = activated(at, head, point, primes)
        return with_scripts(at, value, following, [*acting, *after]), place + 2
    if standard := standard_meaning(at, head, bracket):
        if primes:
            return standard_derivative(at, standard, primes, following, wanted), place + 2
        return application(
            at, items, place, standard, [*acting, *scripts[:1] * (standard == "E")], wanted
        )
    density = calls.gaussian(at, head, bracket)
    if density is not None:
        value = density
    else:
        if primes and at.scope.prime == "transpose" or not calls.is_call(at, head, bracket):
            return None
        if rate := _rate_of(at, item, bracket):
            value = derivatives.primed_call(at, *rate, bracket)
        elif primes and not calls.definitions_of(at, item):
            value = derivatives.primed_call(at, head, primes, bracket)
        else:
            is_flipped = any(script.text == "T" for _, script in (*acting, *after))
            hint = ARRAY if is_flipped else "" if after else wanted
            value = calls.called(at, item if primes else head, bracket, hint)
    return with_scripts(at, value, following, [*acting, *after]), place + 2


def _rate_of(at: Attempt, head: Node, bracket: Node) -> tuple[Node, int] | None:
    """In ẋ(t), beside a derivative of x(t), the function x and the number of dots."""
    dotted = re.fullmatch(r"\\(d+)ot\{(.*)\}", head.text)
    if not dotted or bracket.parts[0].kind == "list" or calls.definitions_of(at, head):
        return None
    if not (at.clues.has("called", dotted[2]) and at.clues.has("derivatives")):
        return None
    at.assumes[f"{head.text} is a derivative of {dotted[2]}"] = None
    return Node("name", dotted[2], (), head.start, head.end), len(dotted[1])


def _after_operator(
    at: Attempt, items: Sequence[Item], place: int, base: Node, scripts: list[Script], wanted: str
) -> Operand:
    item, name = items[place], base.text
    assert isinstance(item, Node)
    if name == "oint":
        raise outside("a contour integral", base)
    following = items[place + 1] if place + 1 < len(items) else None
    if not isinstance(following, Node):
        if name in ("E", "d"):
            letter = Node("name", name, (), base.start, base.end)
            return at.value(rescripted(letter, scripts)), place + 1
        raise Unreadable(f"nothing follows {spelt(item)}", item.start)
    if name == "arg" and (inner := unscripted(following))[0].text in OPTIMA:
        name, scripts, place = name + inner[0].text, [*scripts, *inner[1]], place + 1
        if not isinstance(items[min(place + 1, len(items) - 1)], Node) or place + 1 == len(items):
            raise Unreadable(f"nothing follows {name}", item.start)
    rest = items[place + 1 :]
    if name in ("sum", "prod"):
        ranges = ranges_of(at, item, [one for one in rest if isinstance(one, Node)])
        if name == "sum" and (series := series_of(at, ranges, node_of(rest), wanted)):
            return series, len(items)
        if name == "prod":
            rest = rest[: _product_reach(at, item, rest, {one.letter for one in ranges})]
        body = counted_forwards(at, ranges, node_of(rest))
        value = binders.summed(at, item, ranges, lambda: at.value(body, wanted))
        return value, place + 1 + len(rest)
    under = dict(scripts).get("sub")
    if at.scope.opaque and name in ("lim", *OPTIMA) and under and len(scripts) == 1:
        return opaque_operator(at, name, under, node_of(rest), wanted), len(items)
    if name == "lim":
        return approached(at, item, node_of(rest), wanted), len(items)
    if is_over_index(at, name, under, following):
        return application(at, items, place, name, scripts, wanted)
    is_index = under is not None and under.text in ("i", "j", "k") and len(scripts) == 1
    if name in EXTREMES and under and is_index and is_placed(under, node_of(rest)):
        end = _extreme_reach(rest, under.text)
        at.doubt(f"the {name} is read as over every {under.text}, and may be over only some")
        return over_index(at, name, under, node_of(rest[:end])), place + 1 + end
    if name in OPTIMA and (scripts or name not in ("min", "max")):
        return optimum_of(at, OPTIMA[name], under, node_of(rest)), len(items)
    if name == "d":
        return _differential(at, items, place)
    if operator := leibniz.operator_in(item):
        return _derivative(at, items, place, operator, wanted)
    if (
        name in ELEMENTWISE
        and [script.text for _, script in scripts] == ["'"]
        and is_bracket(following)
    ):
        return standard_derivative(at, name, 1, following, wanted), place + 2
    return application(at, items, place, name, scripts, wanted)


def _extreme_reach(rest: Sequence[Item], letter: str) -> int:
    """max_i reaches over its product, up to the next operator with the same index."""
    for place, item in enumerate(rest):
        if place and isinstance(item, Node) and is_operator(item) and letter in letters_in(item):
            return place - isinstance(rest[place - 1], str)
    return len(rest)


def _product_reach(at: Attempt, operator: Node, rest: Sequence[Item], letters: set[str]) -> int:
    """∏ p(x_i) p(θ) most likely ends with the last factor that holds the index."""
    holding = [
        n for n, one in enumerate(rest) if isinstance(one, Node) and letters & letters_in(one)
    ]
    end = reach_of(rest, holding[-1]) if holding else len(rest)
    if end >= len(rest):
        return len(rest)
    options = {"ending with its index": 0, WHOLE: MARGIN}
    return len(rest) if at.choose(operator, "reach", options) == WHOLE else end


def _derivative(
    at: Attempt, items: Sequence[Item], place: int, operator: leibniz.Operator, wanted: str
) -> Operand:
    item = items[place]
    assert isinstance(item, Node)
    if place + 1 == len(items) or not isinstance(first := items[place + 1], Node):
        raise Unreadable(f"nothing follows {spelt(item)}", item.start)
    end, is_named = place + 2, _is_function_name(at, first, operator)
    if end < len(items) and isinstance(second := items[end], Node) and is_bracket(second):
        head = first if core_of(first)[0] and not core_of(first)[1] else None
        bracket = unscripted(second)[0]
        if head and (calls.is_call(at, head, bracket) or standard_meaning(at, head, bracket)):
            end, is_named = end + 1, True
    end = reach_of(items, place + 1) if is_operator(first) else end
    whole = end
    while whole < len(items) and not _is_next_derivative(items, whole):
        whole += 1
    if is_operator(first) and isinstance(last := items[end - 1], Node) and core_of(last)[0]:
        end = whole  # as in ∇ tr AB
    if whole > end:
        is_single = is_named or first.kind == "group" and first.text in "([{" or is_operator(first)
        options = {WHOLE: 0.0, FIRST: 2.0}
        if is_single:
            is_plain = is_named and operator.is_nabla or first.text == "["
            options = {FIRST: 0, WHOLE: 1 if is_plain else MARGIN}
        end = whole if at.choose(node_of(items[place:whole]), "reach", options) == WHOLE else end
    operand, after = node_of(items[place + 1 : end]), []
    last = items[end - 1]
    is_gradient = is_named and operator.is_nabla and end - place <= 3
    if (
        is_gradient
        and isinstance(last, Node)
        and last.kind == "sup"
        and _is_on_slope(operator, last.parts[1])
    ):
        operand = node_of([*items[place + 1 : end - 1], last.parts[0]])
        after = [("sup", last.parts[1])]
    value = by_entry(at, operator, operand)
    value = value or derivatives.derivative_of(at, operator, operand, wanted)
    return with_scripts(at, value, operand, after), end


def _is_on_slope(operator: leibniz.Operator, script: Node) -> bool:
    """∇f(x)ᵀ is the transposed gradient, and ∇²f(x)⁻¹ the inverted Hessian."""
    return script.text == "T" or len(operator.variables) == 2 and script.kind == "negate"


def _is_function_name(at: Attempt, node: Node, operator: leibniz.Operator) -> bool:
    """The L of ∇L xᵀ, rather than the first factor of ∇ xᵀAx."""
    name, acting = core_of(node)
    if not name or name in (spelt(one) for one in operator.variables if one is not None):
        return False
    shape = at.scope.shapes.get(name)
    is_scalar = shape is None or shape.is_scalar
    is_defined = name in at.scope.functions or name in at.scope.defined and is_scalar and not acting
    return is_defined or name in ("f", "J", "L", "\\ell", "\\mathcal{L}") and shape is None


def _is_next_derivative(items: Sequence[Item], place: int) -> bool:
    item = items[place]
    if not isinstance(item, Node):
        return place + 1 < len(items) and _is_next_derivative(items, place + 1)
    is_sign = item.kind == "fraction" or unscripted(item)[0].text == "nabla"
    return is_sign and leibniz.operator_in(item) is not None


def _is_differential(at: Attempt, sign: str) -> bool:
    """A plain d or δ is one if it always stands before something, and is nothing else."""
    scope, clues = at.scope, at.clues
    if scope.meanings.get(sign) == "differential":
        return not clues.has("last", sign)
    if sign in scope.shapes or sign in scope.defined or clues.has("last", sign):
        return False
    if clues.has("limit", sign) or sign in scope.functions:
        return False
    if at.differentials and sign == "d":
        return True
    is_everywhere = len(at.sides) > 1 and all(
        not clues_in(side).isdisjoint((("bare", sign), ("applied", sign))) for side in at.sides
    )
    if sign == "d" and is_everywhere and (clues.has("differential") or clues.has("acting", sign)):
        at.assumes[PLAIN_D] = None
        return True
    if clues.has("acting", sign) and (is_everywhere or sign != "d"):
        at.presume(f"{sign} is the first variation", GuessKind.SCALAR_OR_OPERATOR)
        return True
    if is_everywhere:
        reason = f"{sign} is read as a symbol, and may be the sign of a small change"
        at.doubt(reason, GuessKind.SCALAR_OR_OPERATOR, sign)
    return False


def _may_be_expectation(at: Attempt, following: Node) -> bool:
    """As in EX² - (EX)²."""
    is_known = "E" in at.scope.shapes or "E" in at.scope.defined or at.clues.has("last", "E")
    return not is_known and bool(core_of(following)[0])


def _differential(at: Attempt, items: Sequence[Item], place: int) -> Operand:
    first = items[place + 1]
    assert isinstance(first, Node)
    end = place + 2
    if is_operator(first) or end < len(items) and _is_called(at, items[place + 1 : end + 1]):
        value, end = operand_at(at, items, place + 1, "")
    else:
        value = calls.bare_function(at, first, under_derivative=True) or at.value(first)
    at.differentials.append(value.term)
    return Value(t.Differential(value.term, ()), value.shape), end


def _is_called(at: Attempt, pair: Sequence[Item]) -> bool:
    head, bracket = pair
    if not (isinstance(head, Node) and isinstance(bracket, Node) and call_of(node_of(pair))):
        return False
    return bool(calls.definitions_of(at, head) or standard_meaning(at, head, bracket))
