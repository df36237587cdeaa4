"""The laws and independences that the text has stated, and which densities they determine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis, Support
from symderive.documents.outline.blocks import Sentence
from symderive.documents.prose import chance as prose
from symderive.documents.prose.annotation import Extent, extent_at, stance_at
from symderive.documents.trees import Pair, mentions, subjects_of, unwrapped, zero_at
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import head_of, name_of, stem, template_of, whole_names
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.terms.probability import is_parameter

_MOST_KEPT, _MOST_DERIVED = 12, 2


def note_chance(env: Environment, sentence: Sentence) -> None:
    """Enters what the words of a sentence say of random variables."""
    words = sentence.words
    topics = prose.topics_in(words)
    for node, is_random in prose.variables_in(words):
        topics += [f"variable {name_of(node)}", *[f"random {name_of(node)}"] * is_random]
    for apart in prose.independences_in(words):
        extent = _extent(sentence, apart.place) if apart else "nowhere"
        if apart is None or extent == "nowhere":
            topics.append("independence")
        elif apart.disjoint:
            for (one,), (other,) in combinations(apart.groups, 2):
                both = chance.made_call("P", spanning("binary", "cap", one, other), one)
                state_law(env, (both, zero_at(other)), extent)
        else:
            env.last_supposition = (
                env.place.sentence if extent == "sentence" else env.last_supposition
            )
            env.separations = (*env.separations[-_MOST_KEPT:], (apart, env.mark("apart", extent)))
    sides = (side.node for _, slot in sentence.slots() for side in slot.statement.sides)
    if any(chance.has_bar(x) for node in sides if node for _, x in chance.densities_in(node)):
        topics.append("probability")
    env.topics |= dict.fromkeys(topics, env.mark("said"))
    if kept := prose.kept_in(words):
        env.kept = kept, env.mark("kept")
    for place, subject, law in prose.laws_in(words):
        density = chance.made_call("p", subject, subject)
        state_law(env, (density, law.at(subject, law.parameters[0])), _extent(sentence, place))


def _extent(sentence: Sentence, place: int) -> Extent:
    stance = stance_at(sentence.words, place)
    extent = "nowhere" if sentence.is_question else extent_at(sentence, place, stance)
    return "section" if extent == "lasting" else extent


def is_about(env: Environment, topic: str) -> bool:
    return bool(env.text_of(env.topics.get(topic)))


def state_law(
    env: Environment, sides: Pair, extent: Extent, slack: str = "", support: Support = "given"
) -> None:
    """A density's formula replaces an earlier one of the same density."""
    law = Hypothesis("law", sides, env.place, None, extent, support, detail=slack)
    others = (old for old in env.laws[-_MOST_KEPT:] if old.nodes[0] != sides[0])
    env.laws = (*others, law)
    env.note_extent(law)


def state_derived(env: Environment, sides: Pair, extent: Extent) -> None:
    """A formula that follows from the laws is none of them, but members may borrow it."""
    others = [old for old in env.derived_laws[-_MOST_DERIVED:] if old.nodes[0] != sides[0]]
    env.derived_laws = (*others, Hypothesis("law", sides, env.place, None, extent))


def state_ahead(env: Environment, statement: Statement) -> None:
    """The law in "where ε ∼ N(0, 1)" holds in the display before it."""
    nodes, kinds = [side.node for side in statement.sides], [x.kind for x in statement.relations]
    if kinds == ["sim"] and nodes[0] and nodes[1]:
        for pair in as_densities(env, nodes[0], nodes[1], "sim"):
            if standing_of(env, pair[0]) == "new":
                state_law(env, pair, "sentence")


def laws_here(env: Environment) -> list[Hypothesis]:
    return [law for law in env.laws if env.holds(law)]


def as_densities(env: Environment, left: Node, right: Node, sign: str) -> list[Pair]:
    """Returns `y | x ∼ N(m, S)` or `p(y | x) = N(m, S)` as p(y | x) = N(y | m, S).

    There is one pair for each subject of a list, and none if the right side names no distribution.
    """
    law, call = chance.distribution_of(right), chance.density_of(left)
    if law is None or call is None and sign != "sim":
        return []
    targets, given = chance.sides_of_bar(call[1] if call else left)
    subjects = [chance.listed(targets)] if call else subjects_of(chance.listed(targets))
    # In y ∼ N(wᵀx, σ²), a w that has a law of its own is a condition.
    lawful = distributed(env) - mentions(chance.listed((*targets, *given)))
    named = {name_of(x): x for one in law.parameters for x in one.walk() if name_of(x) in lawful}
    given += () if call else tuple(named.values())
    pairs = []
    for subject in subjects:
        items = items_of(unwrapped(subject))
        values = [
            x.parts[1] if chance.variable_in(x) is not x and x.parts[1:] else x for x in items
        ]
        rows = (spanning("row", "", value) for value in values)
        point = law.point or (spanning("matrix", "", *rows) if values[1:] else values[0])
        density = left if call else chance.made_call("p", chance.listed(items, given), left)
        pairs.append((density, right if law.point else law.at(point, right)))
    return pairs


def subject_in(statement: Statement, left: Node) -> Node:
    """The sign of `Y | X = x ∼ N(x, 1)` has all that is before it for its left side."""
    first, kinds = statement.sides[0].node, [sign.kind for sign in statement.relations]
    if kinds != ["=", "sim"] or first is None or not chance.has_bar(first):
        return left
    value = statement.sides[1].node or left
    return spanning(
        "list", first.text, *first.parts[:-1], spanning("relation", "=", first.parts[-1], value)
    )


def _keys(nodes: Iterable[Node]) -> frozenset[str]:
    """X and x are one variable, and so are all the members of a family."""
    names = (x for node in nodes for x in _variables(chance.variable_in(node)))
    return frozenset(names)


def _variables(node: Node) -> Iterator[str]:
    if name := name_of(node):
        is_member = any(part.text in ("i", "n") for part in node.walk() if part is not node)
        yield is_member and template_of(node) or name
    else:
        for part in node.parts:
            yield from _variables(part)


def _sides(density: Node) -> tuple[frozenset[str], frozenset[str]]:
    call = chance.density_of(density)
    targets, given = chance.sides_of_bar(call[1]) if call else ((), ())
    return _keys(targets), _keys(given)


def _is_plain(density: Node) -> bool:
    call = chance.density_of(density)
    return call is not None and stem(name_of(call[0]) or "").lower() != "q"


def distributed(env: Environment) -> frozenset[str]:
    """Returns the variables that have a law, and the parts of those that are written out."""
    names = {
        x for law in laws_here(env) if _is_plain(law.nodes[0]) for x in _sides(law.nodes[0])[0]
    }
    values = (one.nodes[1] for one in map(env.definition_of, sorted(names)) if one)
    stacks = (value for value in values if unwrapped(value).kind == "matrix")
    return frozenset(names.union(*(_keys([stack]) for stack in stacks)))


def follows_from_laws(env: Environment, node: Node) -> bool:
    """Whether a variable has a law, or a formula in one that has."""
    names = mentions(node).union(*(one.names() for one in env.definitions_for(mentions(node))))
    return not distributed(env).isdisjoint(names | {name.upper() for name in names})


def standing_of(env: Environment, density: Node) -> str:
    """Returns "new", "restated" if the density has a formula, or "determined" by the others."""
    call, lawful = chance.density_of(density), distributed(env)
    targets = [x for x in chance.sides_of_bar(call[1])[0] if x.kind != "dots"] if call else []
    if not (_is_plain(density) and all(follows_from_laws(env, x) for x in targets)):
        return "new"
    if not all(name_of(x) or x.kind in ("matrix", "relation") for x in targets):
        return "determined"
    own, given = _sides(density)
    conditioned = chance.sides_of_bar(call[1])[1] if call else ()
    lawful |= _keys(x for x in conditioned if follows_from_laws(env, x))
    for law in laws_here(env):
        others, conditions = _sides(law.nodes[0])
        conditions |= _keys([law.nodes[1]]) - others
        if _is_plain(law.nodes[0]) and own == others and given & lawful == conditions & lawful:
            is_claimable = (
                law.detail
                and density == law.nodes[0]
                or law.detail
                and given == _sides(law.nodes[0])[1]
            )
            return "proportional" if is_claimable else "restated"
    return "determined"


def density_under(node: Node) -> tuple[Node, str] | None:
    """Returns the density of p(x), log p(x) or -log p(x), and which of "", "log", "-log" it is."""
    inner = unwrapped(node.parts[0] if node.kind == "negate" else node)
    if inner.kind == "product" and inner.parts[0] == Node("operator", "log"):
        rest = inner.parts[1:]
        density = unwrapped(spanning("product", "", *rest) if rest[1:] else rest[0])
        form = "-log" if node.kind == "negate" else "log"
        return (density, form) if chance.density_of(density) else None
    return (node, "") if chance.density_of(node) else None


def varying_in(env: Environment, head: Node | None, by: tuple[Node, ...]) -> list[tuple[Node, ...]]:
    """Returns what a constant may be free of, by the words or else by the head of its chain."""
    found = head and density_under(head)
    call = found and chance.density_of(found[0])
    said = by or (env.kept[0] if env.kept and env.text_of(env.kept[1]) else ())
    if not found or not call:
        return [said] * bool(said)
    targets, given = (
        tuple(x.parts[1] if x.kind == "relation" else x for x in side)
        for side in chance.sides_of_bar(call[1])
    )
    is_fitting = any(head_of(x) in whole_names(call[1]) for one in said for x in whole_names(one))
    if by or is_fitting and env.kept and env.kept[1].place.paragraph == env.place.paragraph:
        return [said]
    # A likelihood is a function of its parameters.
    parameters = tuple(x for x in given if is_parameter(name_of(x) or ""))
    is_posterior = any(is_parameter(name_of(x) or "") for x in targets)
    if not parameters or is_posterior or standing_of(env, found[0]) == "determined":
        return [targets]
    return [targets, parameters, *((x,) for x in parameters if parameters[1:])]
