"""A standard function among factors: which letters name one, and how far it reaches."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate import averages, calls, functions
from symderive.latex.elaborate.arithmetic import added, divided, entrywise, negated, scalar
from symderive.latex.elaborate.attempt import MARGIN, Attempt, Value, outside
from symderive.latex.elaborate.clues import is_bracket
from symderive.latex.elaborate.factors import Item, is_operator, node_of, reach_of
from symderive.latex.elaborate.leibniz import slopes_in
from symderive.latex.elaborate.named import DEFINED
from symderive.latex.elaborate.reductions import REDUCTIONS, is_over_index, over_index
from symderive.latex.elaborate.scripts import Script, with_scripts
from symderive.latex.syntax.names import name_of, spelt, stem, unscripted
from symderive.latex.syntax.tree import Node
from symderive.latex.syntax.vocabulary import ELEMENTWISE

Operand = tuple[Value, int]

FIRST, WHOLE = "acting on one factor", "acting on the whole product"

_INSIDE, _OUTSIDE = "on the argument", "on the result"

_INVERTED = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_STANDARD = ("sigmoid", "softmax", "softplus", "relu", "deviation")


def is_symbol(at: Attempt, name: str) -> bool:
    """Whether the name is an ordinary symbol here."""
    return name in at.scope.shapes or name in at.scope.defined or at.clues.has("bare", name)


def standard_word(at: Attempt, head: Node) -> str:
    """The standard function that a word before a bracket names, unless the text has its own."""
    word = stem(head.text).lower()
    is_word = head.text.lower() == f"\\mathrm{{{word}}}" and word in functions.WORDS
    is_taken = head.text in at.scope.shapes or head.text in at.scope.defined
    return word if is_word and not is_taken and not calls.definitions_of(at, head) else ""


def standard_meaning(at: Attempt, head: Node, bracket: Node) -> str:
    """The standard function that a letter stands for."""
    scope, name = at.scope, spelt(head)
    if calls.definitions_of(at, head) and not (name == "E" and bracket.text == "["):
        return ""
    if word := standard_word(at, head):
        return word
    if scope.meanings.get(name) in _STANDARD:
        return scope.meanings[name]
    is_taken = is_symbol(at, name)
    is_sigma = name == "\\sigma" and bracket.parts[0].kind != "list" and name not in scope.shapes
    # The bare σ of ∂σ/∂a is that function too.
    is_derived = is_sigma and any(head == of for side in at.sides for of, _ in slopes_in(side))
    if is_sigma and (not is_taken or is_derived or name_of(bracket.parts[0])):
        at.presume("\\sigma is the logistic sigmoid")
        return "sigmoid"
    letter = unscripted(head)[0].text
    if letter in ("E", "\\mathbf{E}") and not is_taken:
        if bracket.text == "(":
            if at.clues.has("derivatives") or head.parts:
                return ""
            options = {"the expectation": 0.0, "a function": 1.0}
            if at.choose("E", "call", options) == "a function":
                return ""
            at.presume("E is the expectation")
        return "E"
    return ""


def standard_derivative(at: Attempt, name: str, order: int, following: Node, wanted: str) -> Value:
    bracket, after = unscripted(following)
    if name not in ("sigmoid", "tanh", "softplus", "relu") or order > 1:
        raise outside(f"a prime on {name}", bracket)
    point = at.value(bracket.parts[0], wanted)
    if name == "relu":
        slope = t.Cases(point.term, ">", t.Ones(point.shape), t.Zero(point.shape))
        return with_scripts(at, Value(slope, point.shape), bracket, after)
    value = functions.function_of_value(
        at, "sigmoid" if name == "softplus" else name, point, bracket
    )
    one = scalar(t.number(1))
    if name == "sigmoid":
        value = entrywise(at, value, added(at, [one, negated(value)]))
    elif name == "tanh":
        value = added(at, [one, negated(entrywise(at, value, value))])
    return with_scripts(at, value, bracket, after)


def application(
    at: Attempt, items: Sequence[Item], place: int, name: str, scripts: list[Script], wanted: str
) -> Operand:
    item, following = items[place : place + 2]
    assert isinstance(item, Node) and isinstance(following, Node)
    under = next((script for kind, script in scripts if kind == "sub"), None)
    acting = [script for script in scripts if script[0] == "sup"]
    by_entries = any(script.text in ("odot", "circ") for _, script in acting)
    acting = [script for script in acting if script[1].text not in ("odot", "circ")]
    if name in _INVERTED and [spelt(script) for _, script in acting] == ["-1"]:
        name, acting = "arc" + name, []
    if name in ELEMENTWISE or name in functions.WORDS or name in DEFINED:
        if any(script.kind == "negate" for _, script in acting):
            raise outside(f"the inverse of {name}", item)
        if any(script.text == "'" for _, script in acting):
            raise outside(f"a prime on {name}", item)
    reduction = "var" if name == "Var" else name
    if under is not None and is_over_index(at, reduction, under, following):
        bracket, outer = unscripted(following)
        if is_bracket(following):
            value = over_index(at, reduction, under, bracket.parts[0])
            return with_scripts(at, value, following, [*acting, *outer]), place + 2
        end = _unbracketed_reach(at, name, items, place)
        return over_index(at, reduction, under, node_of(items[place + 1 : end])), end
    if under is not None and name in functions.MOMENTS:
        at.averaged_over.update(() if at.scope.chance else [spelt(under)])
    elif under is not None and name == "softmax":
        acting.insert(0, ("sub", under))
    elif under is not None and name != "log":
        hint = f" (for one axis, write {name}(X, axis=0))" if name in REDUCTIONS else ""
        raise outside(f"a subscript on {name}{hint}", item)
    end = place + 2
    after: list[Script] = []
    if is_bracket(following) and not _runs_on(at, name, items, place):
        bracket, after = unscripted(following)
        argument = bracket.parts[0]
        if after and _scripts_inside(at, name, following, bracket, after):
            argument, after = following, []
    else:
        end = _unbracketed_reach(at, name, items, place)
        argument = node_of(items[place + 1 : end])
    wanted = "" if after or acting else wanted
    if by_entries:
        value = functions.of_each_entry(at, name, argument)
    elif name in functions.MOMENTS and at.scope.chance is not None:
        value = averages.moment_of(at, name, argument, under, wanted)
    elif name in functions.MOMENTS:
        value = functions.moment_of(at, name, argument, wanted, under is not None)
    else:
        value = functions.function_of(at, name, argument, wanted)
    if under is not None and name == "log" and under.text != "e":
        value = divided(at, value, functions.function_of(at, "log", under, ""))
    return with_scripts(at, value, following, [*acting, *after]), end


def _runs_on(at: Attempt, name: str, items: Sequence[Item], place: int) -> bool:
    """E(x - μ)(x - μ)ᵀ and tr(A + B)(A - B) have lost their outer brackets."""
    first, *rest = items[place + 1 : place + 3]
    if (
        name not in ("E", "tr")
        or not rest
        or not isinstance(rest[0], Node)
        or not is_bracket(rest[0])
    ):
        return False
    assert isinstance(first, Node)
    bracket = unscripted(first)[0]
    if bracket.text != "(" or bracket.parts[0].kind != "sum":
        return False
    return at.choose(first, "reach", {FIRST: 0, WHOLE: MARGIN}) == WHOLE


def _scripts_inside(
    at: Attempt, name: str, whole: Node, bracket: Node, after: list[Script]
) -> bool:
    """Brackets around a sum may be there for the power, as in log (1 + x)²."""
    inside, (kind, script) = bracket.parts[0], after[0]
    if kind == "sub" or script.text in ("T", "'") or name_of(inside) or inside.kind == "list":
        return False
    is_moment = name == "E" and bracket.text == "(" and inside.kind == "sum"
    is_inverse = script.kind == "negate" and script.parts[0].text == "1"
    if is_moment or name == "log" and script.text != "2" or name == "tr" and is_inverse:
        options = {_INSIDE: 0.0, _OUTSIDE: 0.7}
    elif name in ("log", "tr") and bracket.text == "(":
        options = {_OUTSIDE: 0, _INSIDE: MARGIN if name == "log" or inside.kind == "sum" else 0.7}
    else:
        return False
    if options[_OUTSIDE] > MARGIN or options[_INSIDE] > MARGIN:
        at.doubt(f"the superscript of {spelt(whole)} may be on {name} or on its argument")
    return at.choose(whole, "superscript of a call", options) == _INSIDE


def _unbracketed_reach(at: Attempt, name: str, items: Sequence[Item], place: int) -> int:
    first = items[place + 1]
    assert isinstance(first, Node)
    end = whole = reach_of(items, place + 1)
    while whole < len(items) and isinstance(item := items[whole], Node) and not is_operator(item):
        whole += 1
    is_closed = unscripted(first)[0].kind in ("group", "matrix") and not is_bracket(first)
    if whole == end or is_closed or is_operator(first):
        return end
    if first.kind == "number" or name in ("tr", "vec", *functions.MOMENTS) or is_bracket(first):
        return whole
    options = {WHOLE: 0.0, FIRST: MARGIN} if end == place + 2 else {FIRST: 0, WHOLE: MARGIN}
    return whole if at.choose(node_of(items[place:whole]), "reach", options) == WHOLE else end
