"""A name as a constant, an entry of something known, a member of a family, or a plain symbol."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    MATRIX,
    ROW,
    SCALAR_KIND,
    Attempt,
    Entity,
    Misfit,
    Value,
)
from symderive.latex.elaborate.compounds import compound_of
from symderive.latex.elaborate.constants import constant_of
from symderive.latex.elaborate.fonts import Split, splits_in_other_fonts, splits_of
from symderive.latex.elaborate.guessing import (
    declared_shape,
    entity_of,
    known_shape,
    shows_array,
)
from symderive.latex.elaborate.positions import (
    entry_of,
    index_value,
    is_last,
    is_whole_axis,
    position_of,
    split_slots,
)
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.elaborate.scope import Tie
from symderive.latex.syntax.names import (
    head_of,
    is_bold,
    is_capital,
    is_counter,
    is_position,
    letter_in,
    name_of,
    rescripted,
    slots_of,
    spelt,
    template_of,
    templated,
    unscripted,
)
from symderive.latex.syntax.tree import Node, remembered, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import Definition, Index, Symbol, Transpose

_ENTRY, _OWN = "an entry", "a symbol of its own"


class Member(NamedTuple):
    """A scripted name, with the slots that may be its positions in a family."""

    template: str
    slots: tuple[Node, ...]


@remembered
def member_of(node: Node, two_digits: bool = False, layer: Node | None = None) -> Member | None:
    """The script `layer` is kept as a part of the name."""
    base, scripts = unscripted(node)
    if two_digits and len(split_slots(scripts[0][1])) == 2:
        scripts[0] = scripts[0][0], spanning("list", ",", *split_slots(scripts[0][1]))
    slots = {
        (number, place): slot
        for number, (kind, script) in enumerate(scripts)
        for place, slot in enumerate(slots_of(script))
        if is_position(slot) and (kind == "sub" or is_counter(script) or letter_in(slot))
        if script != layer
    }
    if not slots:
        return None
    return Member(templated(base.text, scripts, set(slots)), tuple(slots.values()))


def symbol_of(at: Attempt, node: Node, wanted: str) -> Value:
    """`node` is a name with only those scripts that are part of it."""
    name = spelt(node) if node.parts else node.text
    if name in at.parameters:
        return at.parameters[name]
    if name in at.bound:
        return index_value(at, name)
    if name in at.scope.arguments and name not in at.scope.defined and node is not at.head:
        return at.value(spanning("product", "", node, at.scope.arguments[name]), wanted)
    if twin := _in_bold(at, node, name):
        at.presume(f"{name} is {spelt(twin)}", GuessKind.TIE, name, template_of(node) or name)
        return symbol_of(at, twin, COLUMN if wanted == ARRAY else wanted)
    if constant := constant_of(at, node, name, wanted):
        return constant
    if node.parts:
        value = _entry(at, node, name, wanted) or compound_of(at, node, wanted)
        if value := value or _family_member(at, node, name, wanted):
            return value
    elif name in at.scope.indices and name in at.indexing.letters:
        return index_value(at, name)
    elif (name in INDEX_LETTERS or name in at.free) and not (
        name in at.scope.shapes or name in at.scope.sizes or name in at.members
    ):
        if name in at.indexing.letters:
            return index_value(at, name)
        at.labels.add(name)
    shape = entity_of(at, name, name, node, wanted).shape
    return Value(Symbol(name, shape, ()), shape)


def _entry(at: Attempt, node: Node, name: str, wanted: str) -> Value | None:
    others = _wholes_in_other_fonts(at, node, name)
    for whole, slots in (*splits_of(node), *others):
        if any(map(is_whole_axis, slots)):
            if "*" in (slot.text for slot in slots) and name in at.scope.defined:
                return None
            return entry_of(at, at.value(whole, MATRIX), slots)
        member = member_of(node, len(slots) == 2)
        tie = at.scope.ties.get(member.template) if member else None
        if tie is not None:
            if tie.part == "entry" and _is_spelt_alike(tie, whole) and slots[-1].text != "0":
                return entry_of(at, at.value(whole, MATRIX if slots[1:] else COLUMN), slots)
            continue
        shape, is_other = known_shape(at, spelt(whole), whole), (whole, slots) in others
        if shape is None and is_other and is_capital(spelt(whole)) == (len(slots) == 2):
            shape = at.value(whole, MATRIX if slots[1:] else COLUMN).shape
        if shape is None or shape.is_scalar or shape.is_vector != (len(slots) == 1):
            continue
        if _is_block(at, whole, slots):
            return None
        own = declared_shape(at, name, node)
        if own is not None and not own.is_scalar or any(slot.text == "0" for slot in slots):
            return None
        is_sized = all(size.constant for size in shape)
        template = member.template if member else name
        cost = _cost_of_entry(at, name, template, slots, wanted, is_sized or own is not None)
        subject = template if all(map(_is_counting, slots)) else name
        options = {_ENTRY: max(cost, 0), _OWN: max(-cost, 0)}
        if cost < 9 and at.choose(subject, "entry", options) == _ENTRY:
            if is_other and not at.scope.is_declared(whole):
                names = spelt(whole), template_of(whole) or name
                at.presume(f"{name} is an entry of {spelt(whole)}", GuessKind.TIE, *names)
            return entry_of(at, at.value(whole), slots)
    return None


def _wholes_in_other_fonts(at: Attempt, node: Node, name: str) -> list[Split]:
    """Those that the formulas hold. With no derivative about, a bare whole is tied afterwards."""
    clues, scope = at.clues, at.scope
    is_defined = not scope.defined.isdisjoint((name, template_of(node)))
    found = []
    for whole, slots in splits_in_other_fonts(node):
        family = template_of(whole) or ""
        is_held = any(clues.has(tag, spelt(whole)) for tag in ("bare", "parameter")) or (
            family
            and clues.has("placed", family)
            and not clues.has(f"at {letter_in(slots[0])}", family)
        )
        is_needed = whole.parts or is_defined or clues.has("derivatives")
        # Beside a bold m and bold m_k, the m_k that has a formula is a third thing.
        is_apart = is_defined and clues.has("placed", f"{spelt(whole)}_{{#1}}") and not slots[1:]
        if is_held and is_needed and not is_apart and not scope.functions.get(spelt(whole)):
            found.append((whole, slots))
    return found


def _is_block(at: Attempt, whole: Node, slots: Sequence[Node]) -> bool:
    """In a distribution that is written in blocks, Σ_{ab} is one of them."""
    is_lettered = all(slot.text in ("a", "b") and slot.text not in at.bound for slot in slots)
    return is_lettered and at.scope.chance is not None and spelt(whole) in at.scope.defined


def _is_spelt_alike(tie: Tie, whole: Node) -> bool:
    head, *rest = (part.text for part in tie.whole.walk() if not part.parts)
    return head == unscripted(whole)[0].text and bool(rest) == bool(whole.parts)


def _is_counting(slot: Node) -> bool:
    return letter_in(slot) in ("i", "j")


def _cost_of_entry(
    at: Attempt, name: str, template: str, slots: Sequence[Node], wanted: str, is_sized: bool
) -> float:
    """Less than zero if an entry is likelier than a symbol of its own; 9 if it cannot be one."""
    clues = at.clues
    letters = [letter_in(slot) for slot in slots]
    is_counted = any(letter in at.bound or letter in ("i", "j") for letter in letters)
    is_indexed = all(x is None or x in at.bound or x in INDEX_LETTERS for x in letters)
    is_indexed |= len(letters) == 1 and letters[0] in {*at.indexing.letters, *at.scope.indices}
    usage = at.scope.usages.get(name) or at.scope.usages.get(template)
    if shows_array(at, name) or not is_indexed and (len(slots) == 1 or not name[-2].islower()):
        return 9
    if usage is not None and not usage.shape.is_scalar and (usage.firm or not is_counted):
        return 2
    if len(slots) == 2:
        if not is_indexed:
            return -1 if at.varied or any(x in at.indexing.letters for x in letters) else 1
        return -2 if any(letters) or is_sized else -1 if wanted == SCALAR_KIND else 1
    if is_bold(name) and not is_sized:
        return -0.7 if wanted == SCALAR_KIND or clues.has("scalar", name) else 1
    if is_counted or any(clues.has("at " + x, template) for x in (*"ij", *clues.tagged("summed"))):
        return -1.5
    is_iterate = clues.has("shifted", template) or clues.has("from zero", template)
    is_array = wanted in (ARRAY, COLUMN, ROW, MATRIX) or clues.has("array", name)
    return 1 if is_iterate or is_array or letters == ["t"] or name in at.scope.defined else -1


def _family_member(at: Attempt, node: Node, name: str, wanted: str) -> Value | None:
    member = member_of(node, True)
    if member is None or member.template not in at.scope.ties:
        member = member_of(node, False, _layer_of(at, node))
    if member is None:
        return None
    template, slots = member
    if not _is_family(at, name, member):
        at.labels.update(filter(None, (template, *map(letter_in, slots))))
        return None
    at.indexing.families.add(template)
    tie = at.scope.ties.get(template)
    if tie is not None and template not in at.entities:
        _tie(at, template, tie, node, name)
    entity = entity_of(at, template, name, node, wanted, len(slots))
    if len(entity.ranges) != len(slots):
        raise Misfit(f"{name} has too many indices", excusable=True)
    positions = [position_of(at, *pair) for pair in zip(slots, entity.ranges, strict=True)]
    return Value(Symbol(template, entity.shape, tuple(positions)), entity.shape)


def _in_bold(at: Attempt, node: Node, name: str) -> Node | None:
    """Returns the bold v_a for a plain one under a norm: it is a vector that has lost its font."""
    base, scripts = unscripted(node)
    if not (scripts and at.clues.has("normed", name)) or is_bold(name):
        return None
    known = {*at.scope.shapes, *at.scope.defined}
    if not known.isdisjoint((name, base.text, template_of(node))):
        return None
    for font in ("\\mathbf", "\\boldsymbol"):
        twin = rescripted(Node("name", f"{font}{{{base.text}}}", (), base.start, base.end), scripts)
        if at.clues.has("transposed", spelt(twin)):
            return twin
    return None


def _layer_of(at: Attempt, node: Node) -> Node | None:
    """Returns the script that says which layer or step a name belongs to, beside a derivative.

    Each layer then has symbols of its own, which may be defined by those of the layer before.
    """
    clues, script, template = at.clues, node.parts[1], template_of(node) or ""
    if not clues.has("derivatives") or len(slots_of(script)) > 1:
        return None
    letter, summed = letter_in(slots_of(script)[0]), clues.tagged("summed")
    if letter in at.bound or letter in summed or letter in ("i", "j"):
        return None
    if is_counter(script):
        is_counted = any(clues.has("counter " + one, template) for one in (*summed, "i", "j"))
        return None if is_counted or not letter and node.parts[0].kind == "name" else script
    is_counted = any(clues.has("at " + one, template) for one in (*summed, "i", "j"))
    return script if letter and clues.has("stepped", letter) and not is_counted else None


def _is_family(at: Attempt, name: str, member: Member) -> bool:
    """In a recursion, x_k and x_{k+1} are two symbols; under a sum, x_k is one of many."""
    template, slots = member
    scope, clues, indexing = at.scope, at.clues, at.indexing
    letters = [letter for slot in slots if (letter := letter_in(slot))]
    if any(letter in at.bound or letter in indexing.letters for letter in letters):
        return True
    indices = [x for x in letters if x in INDEX_LETTERS or x in scope.indices]
    if template in indexing.families or template in scope.ties:
        if not letters:
            is_apart = name in scope.shapes and scope.shapes[name] != scope.shapes.get(template)
            return not is_apart and (template not in scope.ties or slots[-1].text != "0")
        count = scope.counts.get(template) or at.sizes.unknown()
        return bool(indices) or all(is_last(at, letter, count) for letter in letters)
    if clues.has("shifted", template):
        return False
    return any(letter[0] in "ij" or letter in scope.indices for letter in letters)


def _tie(at: Attempt, template: str, tie: Tie, node: Node, name: str) -> None:
    """Enter a family whose members the text calls the rows, columns or entries of something."""
    member = member_of(tie.member, True)
    if member is None or member.template != template:
        member = member_of(tie.member)
    assert member is not None
    spare = iter("ijkl" * len(member.slots))
    slots = [s if letter_in(s) else Node("name", next(spare)) for s in member.slots]
    indices = {letter_in(s) or "": Index(letter_in(s) or "", at.sizes.unknown()) for s in slots}
    in_whole = {part.text for part in tie.whole.walk()} - {head_of(name_of(tie.whole) or "")}
    picked = [slot for slot in slots if letter_in(slot) not in in_whole]
    if len(indices) != len(slots) or not picked:
        return
    if tie.part != "entry":
        picked.insert(tie.part == "row", Node("mark", ":"))
    outer, at.bound = at.bound, dict(indices)
    part = entry_of(at, at.value(tie.whole, MATRIX if picked[1:] else COLUMN), picked)
    at.bound = outer
    declared = declared_shape(at, name, node)
    flips = tie.transposed
    if tie.part != "entry" and declared is not None:
        flips = (declared.columns.constant == 1) == (tie.part == "row")
    elif tie.part == "row" and not flips:
        flips = at.choose(template, "row", {COLUMN: 0, ROW: 0.7}) == COLUMN
    if flips:
        part = Value(Transpose(part.term), part.shape.transposed)
    symbol = Symbol(template, part.shape, tuple(indices.values()))
    if declared is not None and not all(map(at.sizes.unify, declared, part.shape)):
        raise Misfit("{} cannot be {}", Value(symbol, declared), part, excusable=True)
    ranges = tuple(index.size for index in indices.values())
    question = (template, "row") if (template, "row") in at.decided else None
    at.entities[template] = Entity(part.shape, node, ranges, question)
    at.ties.append(Definition(symbol, part.term))
