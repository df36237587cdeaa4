"""The earlier equations that a link may follow from, found by the symbols that they share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.documents.binding.environment import Environment
from symderive.documents.roles.steps import Link, Role, Source
from symderive.documents.trees import Pair, function_named, mentions, names_of, unstarred
from symderive.latex.syntax.names import name_of


def sources_of(env: Environment, link: Link, zeros: Sequence[Pair], is_due: bool) -> list[Source]:
    """With `is_due`, nothing has yet been drawn from the derivatives that were set to zero."""
    line = link.before
    before = [(pair,) for pair in (line.equation, line.earlier) if pair] if line else []
    zeroed: list[tuple[Pair, ...]] = [(pair,) for pair in reversed(zeros)]
    if len(zeros) > 1:
        zeroed.append(tuple(zeros))

    def aliases(previous: tuple[Pair, ...]) -> tuple[Pair, ...]:
        is_solved = (
            previous in zeroed
            or line
            and line.role is not Role.DEFINES
            and not (line.names and line.role is Role.IDENTITY)
        )
        return tuple(_aliases(env, link, previous)) if is_solved else ()

    sources = (
        Source(link.left, previous, aliases(previous), previous in zeroed)
        for previous in dict.fromkeys([*zeroed, *before] if is_due else [*before, *zeroed])
    )
    return [source for source in sources if _is_about(env, link, source)]


def _is_about(env: Environment, link: Link, source: Source) -> bool:
    """Whether the earlier equation shares symbols with this one, and can be solved for its name."""
    left, right = link.pair
    earlier = frozenset().union(*(mentions(node) for pair in source.previous for node in pair))
    is_repeated = link.pair in source.previous and not source.zeroed
    if earlier.isdisjoint(mentions(left) | mentions(right)) or is_repeated:
        return False
    name = name_of(left) or function_named(left)
    if name is None or any(name_of(new) == name for new, _ in source.aliases):
        return True
    return name in earlier or any(name in one.names() for one in env.definitions_for(earlier))


def _aliases(env: Environment, link: Link, previous: tuple[Pair, ...]) -> Iterator[Pair]:
    """In a solving sequence, x may turn into x* or x̂, or back; or b into β̂."""
    before = [node for pair in previous for node in pair]
    now, earlier = names_of(*link.pair), names_of(*before)
    everything = earlier | now
    parts = {name: p for node in (*before, *link.pair) for p in node.walk() if (name := name_of(p))}
    heads = (name_of(left) or "" for left, _ in previous)
    is_answer = all(head != unstarred(head) for head in heads)
    for name, node in everything.items():
        base = unstarred(name)
        if is_answer and node == link.pair[0] and name not in earlier:
            continue  # after β̂ = …, ŷ is a new quantity, and no solution for y
        if base == name or any(name in names and base in names for names in (now, earlier)):
            continue
        model = env.definition_of(base)
        gone = [old for key, old in earlier.items() if key not in now and key != "I"]
        is_renamed = len(gone) == 1 and (
            len(now) == 1 or bool((now.keys() - {"I"}) & earlier.keys())
        )
        if base in everything:
            yield node, everything[base]
        elif base in parts and not any(part == parts[base] for part in node.walk()):
            yield node, parts[base]
        elif name in earlier:
            continue
        elif is_renamed and node == link.pair[0] and not env.definition_of(name_of(gone[0])):
            yield node, gone[0]
        elif model and model.kind == "model":
            yield node, model.nodes[0]
