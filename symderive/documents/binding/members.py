"""What a formula for any member of a family says of one.

Where an index is summed over, or is i or j, a name is read as a family and needs none of this.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.instances import at_step, step_of, without_width
from symderive.documents.trees import has_operator, mentions, names_of
from symderive.latex.elaborate.clues import clues_in, letters_in
from symderive.latex.elaborate.leibniz import slopes_in
from symderive.latex.syntax.feasible import OPTIMA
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
_STEPS = _INDICES | {"s"}
_MOST_INSTANCES = 12


def instances_for(
    env: Environment, claim: Sequence[Node], known: Sequence[Hypothesis]
) -> list[Hypothesis]:
    """Returns the formulas for the m_1 or m_l of a claim, where one is known for m_k or for m."""
    general = [(one, subject) for one in known if (subject := _subject(one))]
    seen = {name_of(subject) for _, subject in general}
    general += [(one, one.nodes[0]) for one in _of_next_steps(env, claim)]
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


def _of_next_steps(env: Environment, claim: Sequence[Node]) -> Iterator[Hypothesis]:
    """A formula for y_{t+1} is not kept under its family."""
    bases = {node.parts[0] for node in names_of(*claim).values() if node.parts}
    for one in env.definitions.values() if bases else ():
        left = one.nodes[0]
        is_alike = one.kind == "definition" and left.parts and left.parts[0] in bases
        if is_alike and (step := step_of(left)) and step.letter and step.shift and env.holds(one):
            yield one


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
    if shifted := _at_other_step(env, general, name, summed):
        return shifted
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


def _at_other_step(
    env: Environment, general: Hypothesis, name: Node, summed: set[str]
) -> Hypothesis | None:
    """e_{k+1} from e_k, or y_{s+1} from y_{t+1}. A recurrence is written out elsewhere."""
    left, value = general.nodes
    own, wanted = step_of(left), step_of(name)
    if not (own and wanted and own.letter and wanted.letter) or not (own.shift or wanted.shift):
        return None
    is_counted = own.letter in _INDICES & letters_in(value) and wanted.letter in _STEPS
    is_free = wanted.letter == own.letter or wanted.letter not in letters_in(value)
    is_own = any(node.parts[:1] == left.parts[:1] for node in names_of(value).values())
    if is_own or summed & {own.letter, wanted.letter} or not env.is_near(general.place):
        return None
    instance = at_step(general, own, wanted)
    return instance if is_counted and is_free and instance.nodes[0] == name else None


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
    if is_own or old.text not in letters_in(value) or has_operator(value, *OPTIMA):
        return False
    if new.kind != "number":
        return old.text in _INDICES and new.text in _STEPS and new.text not in letters_in(value)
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


def as_differentiated(claim: Sequence[Node], known: Sequence[Hypothesis]) -> Iterator[Hypothesis]:
    """A name that a model or a solution gives is held fixed, but not in its own derivative."""
    bodies = {body for side in claim for body, _ in slopes_in(side)}
    for one in known:
        left, value = one.nodes[0], one.nodes[-1]
        is_own = one.kind == "model" and left in bodies
        yield one._replace(kind="definition", nodes=(without_width(left), value)) if is_own else one
