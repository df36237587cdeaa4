"""The shape of a name: as declared, as used before, or as its spelling and its place suggest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    LOSS,
    MATRIX,
    ROW,
    SCALAR_KIND,
    Attempt,
    Entity,
    kind_of,
)
from symderive.latex.elaborate.clues import core_of, letters_in
from symderive.latex.elaborate.readings import Usage
from symderive.latex.elaborate.spreading import EPSILONS
from symderive.latex.syntax.names import (
    INCREMENT,
    head_of,
    is_bold,
    is_capital,
    slots_of,
    spelt,
    stem,
    template_of,
    undecorated,
)
from symderive.latex.syntax.tree import Node
from symderive.latex.syntax.vocabulary import SCALAR_LETTERS
from symderive.terms import SCALAR, Shape, Size
from symderive.terms.unify import has_unknown

SHAPE = "shape"
EARLIER_SIZES = ("a size", "earlier sizes")
KEPT, DROPPED = "as in earlier formulas", "free of earlier formulas"

# A kind that costs no more than this is taken wherever the place asks for it.
_PLAUSIBLE = 1.5
_UNUSUAL = 2.0
_LIKE_PLAIN = "the shape of its plain name"


@lru_cache(maxsize=4096)
def _by_spelling(name: str) -> dict[str, float]:
    letter = stem(name)
    is_word = len(letter) > 1 and letter[0] != "\\"
    if re.search(r"_\{(?:#\d,#\d|[i-l],?[i-l])\}", name) and not is_bold(name):
        return {SCALAR_KIND: 0, COLUMN: 2, MATRIX: 2}
    if is_bold(name):
        if is_capital(name):
            return {MATRIX: 0, COLUMN: 1.2, SCALAR_KIND: 4}
        return {COLUMN: 0, MATRIX: 3, SCALAR_KIND: 3}
    if is_word or name == "N" or "\\mathcal" in name:
        return {SCALAR_KIND: 0, MATRIX: 1.2, COLUMN: 1.5}
    if is_capital(name):
        return {MATRIX: 0, SCALAR_KIND: 1, COLUMN: 1.4}
    return {SCALAR_KIND: 0, COLUMN: 1, MATRIX: 3.5}


def is_unusual(name: str, kind: str) -> bool:
    """Too far from what the spelling suggests to accuse an author on."""
    return _by_spelling(name).get(kind, _UNUSUAL) >= _UNUSUAL


def declared_shape(at: Attempt, name: str, node: Node) -> Shape | None:
    shapes = at.scope.shapes
    return shapes.get(name) or (shapes.get(template_of(node) or "") if node.parts else None)


def usage_of(at: Attempt, name: str, node: Node) -> Usage | None:
    usages = at.scope.usages
    return usages.get(name) or usages.get(template_of(node) or "") or usages.get(undecorated(name))


def known_shape(at: Attempt, name: str, node: Node) -> Shape | None:
    """Without guessing."""
    if name in at.parameters:
        return at.parameters[name].shape
    entity = at.entities.get(name) or at.entities.get(template_of(node) or "")
    if entity is not None:
        if entity.question:
            at.consulted.append(entity.question)
        return entity.shape
    usage = usage_of(at, name, node)
    declared = declared_shape(at, name, node) or at.scope.shapes.get(undecorated(name))
    return declared or (usage.shape if usage else None)


def shows_array(at: Attempt, name: str) -> bool:
    """Whether the formulas transpose the name, or take its norm."""
    return _is_transposed(at, name) or at.clues.has("normed", name)


def _is_transposed(at: Attempt, name: str) -> bool:
    clues = at.clues
    if clues.has("transposed", name):
        return True
    marks = ("'", "t") if ("transposes", "") not in clues.own else ()
    return any(clues.has("transposed by " + mark, name) for mark in marks)


def entity_of(at: Attempt, key: str, name: str, node: Node, wanted: str, slots: int = 0) -> Entity:
    """`key` is the name, or the template of its family."""
    entity = at.entities.get(key)
    if entity is None:
        count = at.scope.counts.get(key)
        ranges = (count,) if count else tuple(at.sizes.unknown() for _ in range(slots))
        shape = at.scope.shapes.get(key) or declared_shape(at, name, node)
        question = None if shape else (key, SHAPE)
        shape = shape or _guess(at, key, name, node, wanted)
        entity = at.entities[key] = Entity(shape, node, ranges, question)
        at.kinds.setdefault((head_of(undecorated(key)), _script_count(node)), kind_of(shape))
    elif entity.question:
        at.consulted.append(entity.question)
        if key in at.scope.usages:
            at.consulted.append(EARLIER_SIZES)
    return entity


def _guess(at: Attempt, key: str, name: str, node: Node, wanted: str) -> Shape:
    usage = usage_of(at, key, node)
    options = _options(at, key, name, node, wanted or _kin(at, name, node), usage)
    plain = undecorated(key)
    like = None
    if plain != key and key not in at.scope.usages:
        model = at.entities.get(plain)
        like = model.shape if model else at.scope.shapes.get(plain)
    if like is not None and not (like.is_scalar and shows_array(at, name)):
        options = {kind: cost + 2 for kind, cost in options.items()}
        if "\\hat" in key or "^{*}" in key:
            options.pop(kind_of(like), None)
        options[_LIKE_PLAIN] = 0
    kind = at.choose(key, SHAPE, options)
    if like is not None and kind == _LIKE_PLAIN:
        return like
    fresh = at.shaped(kind)
    if usage is None or kind_of(usage.shape) != kind or not any(map(_is_letter, usage.shape)):
        return fresh
    if at.choose(*EARLIER_SIZES, {KEPT: 0, DROPPED: 0.8}) == DROPPED:
        return fresh
    sizes = (new if has_unknown(old) else old for old, new in zip(usage.shape, fresh, strict=True))
    return Shape(*sizes)


def _is_letter(size: Size) -> bool:
    return size.constant != 1 and not has_unknown(size)


def _kin(at: Attempt, name: str, node: Node) -> str:
    """μ_1 is most likely what μ_0 is, or μ."""
    if name.startswith(INCREMENT):
        changed = Node("name", head_of(name)[len(INCREMENT) : -1])
        shape = known_shape(at, changed.text, changed)
        return kind_of(shape) if shape else ""
    head = head_of(undecorated(name))
    if head == name:
        return ""
    if kind := at.kinds.get((head, _script_count(node))):
        return kind
    whole = at.scope.shapes.get(head)
    is_counted = any(part.text in at.bound or part.text in ("i", "j") for part in node.walk())
    return kind_of(whole) if whole and not is_counted else ""


def _script_count(node: Node) -> int:
    """x_i is not what x is, nor x_{ij} what x_i is."""
    while node.kind == "sup":
        node = node.parts[0]
    return len(slots_of(node.parts[1])) if node.parts else 0


def _options(
    at: Attempt, key: str, name: str, node: Node, wanted: str, usage: Usage | None
) -> dict[str, float]:
    clues, options = at.clues, dict(_by_spelling(key))
    is_array = shows_array(at, name) or clues.has("array", name)
    is_size = name in at.scope.sizes or clues.has("limit", name)
    if not is_array and (is_size or clues.has("scalar", name) and not is_bold(name)):
        options = {kind: cost + 1 for kind, cost in options.items()} | {SCALAR_KIND: 0}
        wanted = "" if wanted == ARRAY else wanted
    elif is_array:
        options[SCALAR_KIND] += 2.5
    elif _is_observation(at, key):
        options |= {SCALAR_KIND: 0, MATRIX: 1}
    if wanted == ARRAY:
        wanted = COLUMN if options[COLUMN] < options[MATRIX] else MATRIX
    if wanted == LOSS:
        wanted, options[SCALAR_KIND] = "", 2 if is_bold(name) else -0.6
    if wanted == ROW:
        options[ROW] = 2.5
    if wanted and node is at.head:
        options[wanted] = min(options.values()) - 0.1
    elif wanted and options[wanted] <= min(options.values()) + _PLAUSIBLE:
        # A capital stays a matrix, the most general thing, unless something forbids it.
        stays = is_capital(name) and wanted == SCALAR_KIND and options[MATRIX] == 0 and not at.bound
        options[wanted] = options[wanted] if stays else min(options.values()) - 0.6
    if usage is not None:
        options = _as_before(at, key, node, options, usage)
    if _is_signed_number(at, name, usage):
        options = {SCALAR_KIND: 0}
    is_surely_array = is_bold(name) and name == head_of(name) and node is not at.head and not usage
    if is_surely_array or _is_transposed(at, name) or clues.has("normed", name) and not node.parts:
        options.pop(SCALAR_KIND, None)
    if at.scope.code is not None and node is not at.head and "#" not in key:
        options = _in_code(at, name, options, is_array)
    least = min(options.values())
    return {kind: cost - least for kind, cost in options.items()}


def _is_signed_number(at: Attempt, name: str, usage: Usage | None) -> bool:
    """T > 0 makes a number of T, but among matrices P > 0 may say that P is definite."""
    if name not in at.scope.signed or not is_capital(name) or is_bold(name):
        return False
    if usage is not None and usage.firm and not usage.shape.is_scalar:
        return False
    beside = at.clues.tagged("bare") | at.clues.tagged("applied")
    shapes = (at.scope.shapes.get(other, SCALAR) for other in beside)
    has_arrays = any(map(is_bold, beside)) or not all(shape.is_scalar for shape in shapes)
    return not (has_arrays or at.clues.has("matrices") or at.clues.has("blocks"))


def _in_code(at: Attempt, name: str, options: dict[str, float], is_array: bool) -> dict[str, float]:
    """A test with a vector where the code has a matrix would miss every slip about a batch."""
    assert at.scope.code is not None
    parts = [part for side in at.sides for part in side.walk()]
    if stem(name) in EPSILONS and not is_array:
        roots = (part for part in parts if part.kind == "root")
        if at.clues.has("scalar", name) or any(name in letters_in(root) for root in roots):
            return {SCALAR_KIND: 0}
    if not at.scope.code.by_spelling or name in at.scope.defined:
        return options
    if not is_capital(name):
        # Y - Xβ is not to be saved by making a number of β.
        pairs = (pair for part in parts if part.kind == "product" for pair in pairwise(part.parts))
        is_applied = any(is_capital(core_of(a)[0]) and spelt(b) == name for a, b in pairs)
        is_vector = is_applied and min(options, key=options.__getitem__) == COLUMN
        barred = (MATRIX, SCALAR_KIND) if is_vector else (MATRIX,)
        return {kind: cost for kind, cost in options.items() if kind not in barred}
    is_number = (
        _by_spelling(name)[SCALAR_KIND] == 0
        or name in at.scope.sizes
        or at.clues.has("limit", name)
        or at.clues.has("scalar", name)
        or any(_is_coefficient(name, part.parts) for part in parts if part.kind == "product")
    )
    kinds = (MATRIX, SCALAR_KIND) if is_number else (MATRIX,)
    return {kind: cost for kind, cost in options.items() if kind in kinds}


def _is_coefficient(name: str, factors: Sequence[Node]) -> bool:
    """As the C of C Σ ξ_i is: a factor with no capital beside it."""
    capitals = [core_of(factor)[0] for factor in factors if is_capital(core_of(factor)[0])]
    return capitals == [name]


def _is_observation(at: Attempt, key: str) -> bool:
    """Statistics writes numbers as X_i, Ȳ and E[Y]."""
    if is_bold(key) or stem(key) not in ("X", "Y", "Z") or ("matrices", "") in at.clues.own:
        return False
    return "#" in key or "\\bar" in key or at.clues.has("moments") and not at.clues.has("matrices")


def _as_before(
    at: Attempt, key: str, node: Node, options: dict[str, float], usage: Usage
) -> dict[str, float]:
    before = kind_of(usage.shape)
    is_default = before == SCALAR_KIND and _by_spelling(key)[SCALAR_KIND] == 0
    if is_default and key not in at.scope.defined or not usage.firm and node is at.head:
        return options
    least = min(options.values())
    options = {kind: cost - least + (1.5 if usage.firm else 0.7) for kind, cost in options.items()}
    if usage.firm and before != SCALAR_KIND and node is not at.head:
        # A step is not saved by turning the vector of earlier formulas into something smaller.
        options.pop(ROW, None)
        if ("matrices", "") in at.clues.own and stem(key) not in SCALAR_LETTERS:
            options.pop(SCALAR_KIND, None)
    return options | {before: 0}
