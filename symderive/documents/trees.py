"""Questions about a formula that its neutral tree answers, before any shape is known."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from symderive.latex.syntax.bars import likely_variables
from symderive.latex.syntax.feasible import OPTIMA
from symderive.latex.syntax.names import (
    call_of,
    fence_call,
    head_of,
    is_density,
    is_family,
    name_of,
    spelt,
    stem,
    template_of,
    with_runs_closed,
)
from symderive.latex.syntax.tree import Node, items_of, remembered, spanning
from symderive.latex.tokens.token import Token

Pair = tuple[Node, Node]

_FONTS = r"\\(?:math\w+|bm|boldsymbol|vec|text\w*|left|right|operatorname)|\\[,;! ]"
_OPTIMAL = (
    r"\\(?:wide)?hat|\^\{(?:\*|\\star|\\ast)\}"
    r"|[_^]\{(?:\\\w+\{)?(?i:ml|mle|map|ls|ols|wls|gls|opt|ridge|min|ln)\}?\}"
)


def spelled(tokens: Iterable[Token]) -> str:
    """The letters and signs of a formula, without fonts, grouping or backslashes."""
    kept = [t.text for t in tokens if t.text not in "{} " and not re.fullmatch(_FONTS, t.text)]
    return "".join(kept).replace("\\", "")


def unwrapped(node: Node) -> Node:
    while node.kind == "group" and node.text in "([{":
        node = node.parts[0]
    return node


def subjects_of(node: Node) -> list[Node]:
    """The items of `a, b`; for `x_1, …, x_n`, the one member x_i that stands for them all."""
    items = items_of(node)
    if not any(item.kind == "dots" for item in items) or template_of(items[0]) is None:
        return [item for item in items if item.kind != "dots"] or [node]
    return [_generic(items[0])]


def _generic(member: Node) -> Node:
    if member.kind == "number":
        return Node("name", "i", (), member.start, member.end)
    parts = tuple(map(_generic, member.parts))
    return Node(member.kind, member.text, parts, member.start, member.end)


def transposed(node: Node) -> Node:
    base = node if node.kind == "name" else spanning("group", "(", node)
    return spanning("sup", "", base, Node("mark", "T", (), node.end, node.end))


def outer_square(node: Node) -> Node:
    return spanning("product", "", spanning("group", "(", node), transposed(node))


def by_inverse(left: Node, right: Node) -> tuple[Node, Node] | None:
    """S⁻¹ = V as the definition S = (V)⁻¹."""
    if left.kind != "sup" or spelt(left.parts[1]) != "-1" or right.kind == "matrix":
        return None
    base, power = left.parts
    name = name_of(base)
    if name is None or name in mentions(right) or not right.parts:
        return None
    return base, Node("sup", "", (spanning("group", "(", right), power), right.start, right.end)


def zero_at(node: Node) -> Node:
    return Node("number", "0", (), node.end, node.end)


def is_zero(node: Node) -> bool:
    core = node.parts[0] if node.kind == "sub" else node
    return core.kind in ("number", "name") and stem(core.text) == "0"


def is_literal(node: Node) -> bool:
    """A number, or a zero, ones or identity matrix."""
    core = node.parts[0] if node.kind in ("sub", "negate") else node
    return core.kind == "number" or (core.kind == "name" and stem(core.text) in ("0", "1", "I"))


@lru_cache(maxsize=4096)
def unstarred(name: str) -> str:
    """The unknown whose optimal value this name would be, as ŵ and w* are of w."""
    bare = re.sub(_OPTIMAL, "", name)
    if bare.startswith("{"):
        head = head_of(bare)
        bare = head[1:-1] + bare[len(head) :]
    return bare


@lru_cache(maxsize=4096)
def mentions(node: Node) -> frozenset[str]:
    """Every name and family that any part of the tree could be."""
    own = {name for name in (name_of(node), template_of(node)) if name}
    return frozenset(own.union(*map(mentions, node.parts)))


@remembered
def named_parts(node: Node) -> tuple[tuple[str, Node], ...]:
    """The largest parts that can be one symbol, in reading order."""
    if name := name_of(node):
        return ((name, node),)
    parts = node.parts[:1] if node.kind == "sup" and node.parts[1].text == "T" else node.parts
    if node.kind in ("integral", "between"):
        is_integral = node.kind == "integral"
        own = names_of(*(parts[:1] if is_integral else likely_variables(node)[:1]))
        body, *limits = parts[is_integral:]
        is_bound = not is_integral or limits[1].kind != "empty"
        free = {name: part for name, part in named_parts(body) if not (is_bound and name in own)}
        ends = (end.parts[1] if end.kind == "relation" else end for end in limits)
        return tuple((free | names_of(*ends)).items())
    return tuple(dict(pair for part in parts for pair in named_parts(part)).items())


def names_of(*nodes: Node) -> dict[str, Node]:
    return dict(pair for node in nodes for pair in named_parts(node))


def has_operator(node: Node, *operators: str) -> bool:
    return any(part.kind == "operator" and part.text in operators for part in node.walk())


def may_need_bounds(node: Node) -> bool:
    """Whether the tree has a kink or runs to infinity, so that it may equal another in part."""
    marks = ("group", "|"), ("mark", "inf")
    return has_operator(node, *OPTIMA, "sign", "relu", "abs") or any(
        part.kind in ("root", "cases") or (part.kind, part.text) in marks for part in node.walk()
    )


def has_moment(node: Node) -> bool:
    return any(part.text in ("E", "Var", "Cov") for part in node.walk())


def applications(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each name that is followed by round brackets, with what those hold."""
    for part in node.walk():
        for head, after in pairwise(part.parts if part.kind == "product" else ()):
            if name_of(head) and after.kind == "group" and after.text == "(":
                yield head, after.parts[0]


def is_derivative(node: Node) -> bool:
    return has_operator(node, "nabla", "partial") or any(map(_is_leibniz, node.walk()))


def _is_leibniz(node: Node) -> bool:
    if node.kind != "fraction":
        return False
    firsts = [next(part for part in side.walk() if not part.parts) for side in node.parts]
    return all(stem(first.text) == "d" for first in firsts) and bool(node.parts[1].parts)


def is_analytic(node: Node) -> bool:
    """Whether it holds an integral, a limit or an infinite sum."""
    return any(
        part.kind in ("integral", "between")
        or part.text == "lim"
        or (part.kind == "sup" and part.parts[1].text == "inf" and has_operator(part, "sum"))
        for part in node.walk()
    )


def remainder_of(node: Node) -> Node | None:
    """The dots, O(h²) or o(h) in which a sum ends."""
    if node.kind != "sum":
        return None
    last = node.parts[-1].parts[0] if node.parts[-1].kind == "negate" else node.parts[-1]
    call = call_of(last)
    is_order = call is not None and call[0].text in ("O", "o", "\\mathcal{O}")
    return last if is_order or last.kind == "dots" else None


def as_call(node: Node) -> Node:
    """⟨x, y⟩, ‖x‖ and ‖x‖² as calls of a function, and any other tree as it is."""
    is_squared = node.kind == "sup" and node.parts[1].text == "2"
    return fence_call(node.parts[0] if is_squared else node) or node


def function_named(left: Node) -> str | None:
    """The f of a left side f(x, y) whose arguments are distinct variables."""
    call = call_of(as_call(left))
    if call is None:
        return None
    variables = [name_of(a.parts[0] if _is_raised(a) else a) for a in variables_of(as_call(left))]
    return name_of(call[0]) if all(variables) and len(set(variables)) == len(variables) else None


def variables_of(call: Node) -> tuple[Node, ...]:
    """The arguments of a call, without the data x_1, …, x_n or {x_i} of a function."""
    head, bracket = call.parts
    if is_density(spelt(head)):
        return items_of(bracket.parts[0])
    return tuple(x for x in items_of(with_runs_closed(bracket).parts[0]) if not is_family(x))


def likelihood_in(left: Node) -> Node | None:
    """The L or L(θ) of a left side log L(θ) or -log L(θ)."""
    left = left.parts[0] if left.kind == "negate" else left
    if left.kind != "product" or left.parts[0] != Node("operator", "log"):
        return None
    inner = unwrapped(spanning("product", "", *left.parts[1:]) if left.parts[2:] else left.parts[1])
    return inner if stem(name_of(inner) or function_named(inner) or "") == "L" else None


def _is_raised(argument: Node) -> bool:
    """Whether it is the σ² of a density, and no name such as x′ or θ^{(t)}."""
    return argument.kind == "sup" and name_of(argument) is None


def symbols_in(*nodes: Node) -> frozenset[str]:
    """The names in the trees, without those of the identity, zeros and ones."""
    return frozenset(name for name, node in names_of(*nodes).items() if not is_literal(node))


def is_closed(node: Node) -> bool:
    """Whether the tree is made of numbers alone."""
    return node.kind != "empty" and not symbols_in(node)


def is_instance(node: Node) -> bool:
    """Whether the tree is the value of one example: numbers, or a matrix written out."""
    return is_closed(node) or unwrapped(node).kind == "matrix"


def is_variant(one: Node, other: Node) -> bool:
    """Alike but for signs and numbers, as two roots or two lines are, and no two steps."""
    return _outline(one) == _outline(other)


def _outline(node: Node) -> str:
    return re.sub(r"[-+\d.]", "", spelt(node))


def optimum_of(node: Node) -> tuple[str, list[Node]] | None:
    """The kind and the variables of a tree that is or starts with `\\min_{x \\in S}`."""
    head = node.parts[0] if node.kind == "product" else node
    operator = head.parts[0] if head.kind == "sub" else head
    if operator.kind != "operator" or operator.text not in OPTIMA:
        return None
    under = head.parts[1] if head.parts else Node("empty")
    while under.kind == "relation":
        under = under.parts[0]
    return OPTIMA[operator.text], [item for item in items_of(under) if name_of(item)]


def conditions_in(*nodes: Node) -> frozenset[str]:
    """The names that stand after the bar of a conditional law or moment."""
    lists = (part for node in nodes for part in node.walk() if part.kind == "list")
    given = (one.parts[one.text.index("|") + 1 :] for one in lists if "|" in one.text)
    return frozenset().union(*(symbols_in(*parts) for parts in given))


def shown(name: str) -> str:
    """A name for a message: a family is shown by one of its members."""
    return name.replace("#1", "i").replace("#2", "j")
