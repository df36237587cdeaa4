"""What stands under a minimum or a maximum: its variables, their spaces, and their constraints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symderive.latex.syntax.names import name_of, spelt, stem, unscripted, whole_names
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning

OPTIMA = {"min": "min", "max": "max", "inf": "min", "sup": "max"}
OPTIMA |= {"arg" + name: "arg" + kind for name, kind in OPTIMA.items()}

_SIGNS = ("=", "!=", "<", ">", "<=", ">=", "succ", "succeq", "prec", "preceq")
_SUCH_THAT = ("st", "subjectto", "suchthat", "with")


class Feasible(NamedTuple):
    """Each of `spaces` pairs a variable with a set that gives its shape.

    Each of `conditions` is one relation between two sides.
    """

    variables: tuple[Node, ...]
    spaces: tuple[tuple[Node, Node], ...]
    conditions: tuple[Node, ...]


def feasible_set(under: Node, held: frozenset[str]) -> Feasible:
    """`held` are the names in the objective. Raises Unreadable if any part would be lost."""
    heads, tails = _parted(under)
    variables: list[Node] = []
    spaces: list[tuple[Node, Node]] = []
    conditions: list[Node] = []
    for is_head, chains in ((True, heads), (False, tails)):
        for chain in _distributed(chains, is_head):
            if is_head:
                variables += _varied(chain, held, variables)
            for link in _links(chain):
                if link.text == "in":
                    member, space = link.parts
                    conditions += _members_of(member, space, spaces)
                elif link.text in _SIGNS:
                    conditions.append(link)
                else:
                    raise _unread(link)
            if not is_head and chain.kind != "relation":
                raise _unread(chain)
    return Feasible(tuple(dict.fromkeys(variables)), tuple(spaces), tuple(conditions))


class Leading(NamedTuple):
    """`operator` is the min or max with its subscript, and `body` all that follows it."""

    kind: str
    operator: Node
    body: Node


def leading_optimum(node: Node) -> Leading | None:
    """Returns the optimum with which a side opens. With no subscript, max(a, b) is none."""
    first, *later = node.parts if node.kind == "sum" else (node,)
    factors = first.parts if first.kind == "product" else ()
    prefix = "arg" if factors and factors[0].kind == "operator" and factors[0].text == "arg" else ""
    factors = factors[bool(prefix) :]
    if len(factors) < 2:
        return None
    operator, *rest = factors
    base = operator.parts[0] if operator.kind == "sub" else operator
    is_call = base is operator and rest[0].kind == "group" and rest[0].parts[0].kind == "list"
    if base.kind != "operator" or prefix + base.text not in OPTIMA or is_call:
        return None
    head = spanning("product", "", *rest) if rest[1:] else rest[0]
    body = spanning("sum", "", head, *later) if later else head
    return Leading(OPTIMA[prefix + base.text], operator, body)


def confined(under: Node, conditions: Sequence[Node]) -> Node:
    """Returns the subscript with further constraints, which name no further variable."""
    items = items_of(under)
    separators = under.text if under.kind == "list" else ""
    return spanning("list", separators + "|" * len(conditions), *items, *conditions)


def _unread(node: Node) -> Unreadable:
    return Unreadable(f"an optimum over {spelt(node)} is outside what is checked", node.start)


def _parted(under: Node) -> tuple[list[Node], list[Node]]:
    """Returns the items before the first colon, bar or "s.t.", and those after it."""
    separators = under.text if under.kind == "list" else ""
    runs: list[list[Node]] = [[]]
    for separator, item in zip("," + separators, items_of(under), strict=True):
        first, *later = _cut(item)
        if separator in "|;":
            runs.append([])
        runs[-1].append(first)
        runs += [[piece] for piece in later]
    return runs[0], [item for run in runs[1:] for item in run]


def _cut(chain: Node) -> list[Node]:
    if chain.kind == "product":
        for at, part in enumerate(chain.parts[1:-1], 1):
            if part.kind == "words" and "".join(filter(str.isalpha, part.text)) in _SUCH_THAT:
                halves = chain.parts[:at], chain.parts[at + 1 :]
                return [spanning("product", "", *x) if x[1:] else x[0] for x in halves]
    if chain.kind != "relation":
        return [chain]
    before, (first, *after) = _cut(chain.parts[0]), _cut(chain.parts[1])
    if chain.text == "colon":
        return [*before, first, *after]
    return [*before[:-1], spanning("relation", chain.text, before[-1], first), *after]


def _distributed(chains: Sequence[Node], is_head: bool) -> Iterator[Node]:
    """`x, y > 0` says it of both. Before a longer constraint, a name is only a variable."""
    waiting: list[Node] = []
    for chain in chains:
        if chain.kind != "relation":
            waiting.append(chain)
            continue
        subject, value = chain.parts
        is_shared = name_of(subject) is not None and (subject not in waiting or not is_head)
        for one in waiting:
            yield spanning("relation", chain.text, one, value) if is_shared else one
        waiting = []
        yield chain
    yield from waiting


def _links(chain: Node) -> list[Node]:
    if chain.kind != "relation":
        return []
    before, last = chain.parts
    left = before.parts[1] if before.kind == "relation" else before
    return [*_links(before), spanning("relation", chain.text, left, last)]


def _varied(chain: Node, held: frozenset[str], known: Sequence[Node]) -> list[Node]:
    """Returns the variable that an item brings in: the subject of a constraint, if none is yet."""
    links = _links(chain)
    if not links:
        return [chain]
    subject = links[0].parts[links[0].text != "in" and bool(links[1:])]
    if not whole_names(subject) or subject.kind == "number" or stem(subject.text) == "0":
        subject = links[0].parts[1]
    if not whole_names(subject).isdisjoint(filter(None, map(name_of, known))):
        return []
    if name_of(subject) or is_square_of_name(subject):
        return [subject]
    names = [one for one in subject.walk() if name_of(one) in held and one.text != "T"]
    if len(set(names)) != 1:
        raise Unreadable(f"{spelt(chain)} does not say which symbol varies", chain.start)
    return names[:1]


def is_square_of_name(node: Node) -> bool:
    """As σ² is, which is varied as a whole."""
    return node.kind == "sup" and node.parts[1].text == "2" and name_of(node.parts[0]) is not None


def _members_of(member: Node, space: Node, spaces: list[tuple[Node, Node]]) -> list[Node]:
    """Returns the constraints that membership stands for, and notes the shape that it gives."""

    def related(sign: str, left: Node, right: Node) -> Node:
        return Node("relation", sign, (left, right), member.start, space.end)

    def leaf(kind: str, text: str) -> Node:
        return Node("mark" if kind == "mark" else "number", text, (), space.start, space.end)

    zero, turned = leaf("number", "0"), spanning("sup", "", member, leaf("mark", "T"))
    base, scripts = unscripted(space)
    if base.kind == "group" and base.text == "{" and not scripts:
        inner = feasible_set(base.parts[0], frozenset())
        if inner.variables != (member,) or not inner.conditions:
            raise _unread(space)
        spaces += inner.spaces
        return list(inner.conditions)
    if base.kind == "group" and base.parts[0].kind == "list" and base.parts[0].text == ",":
        return [related(*bound) for bound in _interval(member, space, base, scripts, spaces)]
    if space.kind == "product" and [stem(space.parts[0].text), *space.parts[2:]] == ["O"]:
        spaces.append((member, space))
        identity = Node("name", "I", (), space.start, space.end)
        return [related("=", spanning("product", "", turned, member), identity)]
    letter = stem(base.text) if base.kind == "name" else ""
    marks = [x for kind, x in scripts if kind == "sub" or x.kind == "mark" or _sign_in(x)]
    signs = [_sign_in(mark) for mark in marks]
    is_symmetric = letter == "S" and base.text in (r"\mathbb{S}", r"\mathbf{S}")
    is_sphere = any(script.kind == "sum" for _, script in scripts)
    if not (letter == "R" or (is_symmetric and not is_sphere)) or not all(signs):
        raise _unread(space)
    spaces.append((member, space))
    if is_symmetric:
        orders = [related({">": "succ", ">=": "succeq"}[sign], member, zero) for sign in signs]
        return orders or [related("=", member, turned)]
    return [related(sign, member, zero) for sign in signs]


def _sign_in(script: Node) -> str:
    """Returns the relation to 0 that a script such as +, ++ or >0 asks for."""
    if script.kind == "relation":
        is_bare = script.parts[0].kind == "empty" and script.parts[1].text == "0"
        return script.text if is_bare and script.text in (">", ">=") else ""
    marks = [part.text for part in script.parts or [script] if part.kind == "mark"]
    return {"+": ">=", "++": ">"}.get("".join(marks), "") if script.depth < 2 else ""


def _interval(
    member: Node,
    space: Node,
    bracket: Node,
    scripts: Sequence[tuple[str, Node]],
    spaces: list[tuple[Node, Node]],
) -> Iterator[tuple[str, Node, Node]]:
    fences = {"(": "()", "[": "[]"}.get(bracket.text, bracket.text)
    if fences not in ("()", "[]", "(]", "[)") or [kind for kind, _ in scripts] not in ([], ["sup"]):
        raise _unread(space)
    reals = Node("name", r"\mathbb{R}", (), space.start, space.end)
    spaces.append((member, spanning("sup", "", reals, scripts[0][1]) if scripts else reals))
    low, high = bracket.parts[0].parts
    for fence, (smaller, larger) in zip(fences, pairwise((low, member, high)), strict=True):
        if not any(part.text == "inf" for end in (smaller, larger) for part in end.walk()):
            yield "<" if fence in "()" else "<=", smaller, larger
