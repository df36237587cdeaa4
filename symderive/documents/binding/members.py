"""What a formula for any member of a family says of one, and the wholes that entries belong to.

Where an index is summed over, or is i or j, a name is read as a family and needs none of this.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.instances import without_width
from symderive.documents.trees import mentions, names_of
from symderive.latex.elaborate.clues import clues_in, letters_in
from symderive.latex.elaborate.fonts import splits_in_other_fonts
from symderive.latex.syntax.names import (
    ESTIMATES,
    is_counter,
    name_of,
    rescripted,
    slots_of,
    template_of,
    unscripted,
)
from symderive.latex.syntax.tree import Node, replaced

# A formula that is given under one letter of a group holds under the others.
_INDICES, _LABELS = frozenset("klmnt"), frozenset("abcdpqrs")
_MOST_INSTANCES = 12


def instances_for(
    env: Environment, claim: Sequence[Node], known: Sequence[Hypothesis]
) -> list[Hypothesis]:
    """Returns the formulas for the m_1 or m_l of a claim, where one is known for m_k or for m."""
    general = [(one, subject) for one in known if (subject := _subject(one))]
    seen = {name_of(subject) for _, subject in general}
    pending, made = list(names_of(*claim).items()), list[Hypothesis]()
    while pending and general and len(made) < _MOST_INSTANCES:
        name, node = pending.pop(0)
        if name in seen or not node.parts:
            continue
        seen.add(name)
        found = (_instance(env, *pair, node, claim) for pair in general)
        if instance := next(filter(None, found), None):
            made.append(instance)
            pending += names_of(instance.nodes[1]).items()
    return made


def _subject(hypothesis: Hypothesis) -> Node | None:
    """The name that gets a formula, be it through its square."""
    left = hypothesis.nodes[0]
    if hypothesis.kind == "premise" and left.kind == "sup" and left.parts[1].text == "2":
        return left.parts[0] if left.parts[0].parts and name_of(left.parts[0]) else None
    return left if hypothesis.kind == "definition" and name_of(left) else None


def _instance(
    env: Environment, general: Hypothesis, subject: Node, name: Node, claim: Sequence[Node]
) -> Hypothesis | None:
    if subject == name.parts[0]:
        return _for_sample(env, general, name, claim)
    left, value = general.nodes
    changes = _changes(subject, name)
    summed = {
        letter for side in (*claim, value) for tag, letter in clues_in(side) if tag == "summed"
    }
    if not changes or any(new.text in summed for new in changes.values()):
        return None
    for old, new in changes.items():
        is_label = {old.text, new.text} <= _LABELS
        if ("summed", old.text) in clues_in(value) or not (
            is_label or env.is_near(general.place) and _is_position(old, new, subject, general)
        ):
            return None
    own = replaced(left, changes)
    own = without_width(own) if general.kind == "definition" else own
    return general._replace(nodes=(own, replaced(value, changes)))


def _changes(subject: Node, name: Node) -> dict[Node, Node]:
    """What stands in the name for each letter of the subject's scripts."""
    (base, scripts), (head, others) = unscripted(subject), unscripted(name)
    ones, news = ([(kind, x) for kind, s in one for x in slots_of(s)] for one in (scripts, others))
    if base != head or [kind for kind, _ in ones] != [kind for kind, _ in news]:
        return {}
    changes = {old: new for (_, old), (_, new) in zip(ones, news, strict=True) if old != new}
    is_plain = all(old.kind == "name" and not new.parts for old, new in changes.items())
    return changes if is_plain and replaced(subject, changes) == name else {}


def _is_position(old: Node, new: Node, subject: Node, general: Hypothesis) -> bool:
    """The n of m_n = (n x + m_0)/(n + 1) is none, and neither is the 0 of a prior or a start."""
    value = general.nodes[1]
    names, has_set = names_of(value), any(tag == "set" for tag, _ in clues_in(value))
    if old.text in names or ("limit", old.text) in clues_in(value) and not has_set:
        return False
    is_own = any(template_of(node) == template_of(subject) for node in names.values())
    if is_own or old.text not in letters_in(value):
        return False
    if new.kind != "number":
        return {old.text, new.text} <= _INDICES and new.text not in letters_in(value)
    is_counting = old.text in _INDICES | _LABELS or old.text in "ij" and has_set
    return is_counting and new.text.isdigit() and (new.text != "0" or old.text in "kc")


def _for_sample(
    env: Environment, general: Hypothesis, name: Node, claim: Sequence[Node]
) -> Hypothesis | None:
    """Where ŷ = wᵀx is a number, ŷ_n is wᵀx_n. A plain y_n beside that formula may be data."""
    (left, value), script = general.nodes, name.parts[1]
    shape, is_index = env.scope.shape_of(left), name.kind == "sub" or is_counter(script)
    if not (is_index and shape and shape.is_scalar and env.is_near(general.place)):
        return None
    if env.definition_of(template_of(name)) or script not in _scripts(claim):
        return None
    written = names_of(*claim)
    scripted = {x: rescripted(x, [(name.kind, script)]) for x in names_of(value).values()}
    changes = {old: new for old, new in scripted.items() if name_of(new) in written}
    is_beside = any(
        name_of(name) in mentions(side) and name_of(new) in mentions(side)
        for side in claim
        for new in changes.values()
    )
    if not changes or is_beside and not (name_of(left) or "").startswith(ESTIMATES):
        return None
    own = Node(name.kind, name.text, name.parts, left.start, left.start)
    return general._replace(nodes=(own, replaced(value, changes)), support="unproved")


def _scripts(claim: Iterable[Node]) -> Iterator[Node]:
    """The scripts that number samples."""
    for node in names_of(*claim).values():
        if node.parts and [x.text for x in slots_of(node.parts[1])] in (["i"], ["n"]):
            yield node.parts[1]


def wholes_of(env: Environment, *nodes: Node) -> dict[Node, Node]:
    """Returns for each z_i of the trees the bold z, if the definitions of this section hold it."""
    splits = [
        (x, whole) for x in names_of(*nodes).values() for whole, _ in splits_in_other_fonts(x)
    ]
    near = (one for one in env.definitions.values() if splits and env.is_near(one.place))
    held = frozenset().union(*(one.names() for one in near if env.holds(one)))
    return {
        entry: whole
        for entry, whole in reversed(splits)
        if name_of(whole) in held
        if not (env.definition_of(name_of(entry)) or env.definition_of(template_of(entry)))
    }
