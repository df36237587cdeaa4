"""What a reading guessed of undeclared shapes: for its verdict, and for later formulas."""

from __future__ import annotations

from typing import Any

from symderive import terms as t
from symderive.latex.elaborate.attempt import (
    MARGIN,
    MATRIX,
    ROW,
    SCALAR_KIND,
    Attempt,
    Entity,
    kind_of,
)
from symderive.latex.elaborate.guessing import SHAPE, is_unusual, shows_array
from symderive.latex.elaborate.readings import GuessKind, Lesson, Reading, Usage
from symderive.latex.syntax.names import in_plain_font, is_bold
from symderive.terms import Size
from symderive.terms.unify import Unifier, has_unknown, resize

_UNNAMED = Size.of("?")


def note_guesses(at: Attempt) -> frozenset[str]:
    """List what was taken for granted of undeclared shapes; returns the names that changed kind."""
    reshaped = set()
    for name, entity in at.entities.items():
        shape, shown = at.sizes.shape(entity.shape), name.replace("#1", "i").replace("#2", "j")
        kind = kind_of(shape)
        is_squared = kind == MATRIX and shape.is_square and not entity.shape.is_square
        if is_squared and " of " not in name and any(map(has_unknown, entity.shape)):
            at.assumes[f"{shown} is square"] = None
        if entity.question is None or entity.question[1] != SHAPE:
            continue
        if name in ("i", "j", "\\imath") and name not in at.scope.defined:
            reason = f"{name} may be the imaginary unit, and complex numbers are not read"
            at.doubt(reason, GuessKind.NOTATION, name)
        usage = at.scope.usages.get(name)
        if usage is not None and usage.firm and kind_of(usage.shape) != kind:
            reshaped.add(name)
        is_shrunk = name in reshaped and kind in (SCALAR_KIND, ROW)
        if is_shrunk or is_unusual(name, kind) and name not in at.scope.defined:
            at.assumes[f"{shown} is {kind}"] = None
            at.doubt(f"the shapes fit only if {shown} is {kind}; declare it", GuessKind.SHAPE, name)
    _note_fonts(at)
    return frozenset(reshaped)


def _note_fonts(at: Attempt) -> None:
    """Authors let a font drift, so two symbols that differ in nothing else may be one."""
    scope = at.scope
    seen: dict[tuple[str, str], str] = {}
    for name, entity in at.entities.items():
        other = seen.setdefault((in_plain_font(name), kind_of(entity.shape)), name)
        if other != name and not all(
            x in scope.shapes or x in scope.defined for x in (name, other)
        ):
            reason = f"{other} and {name} are read as two symbols, and may be one"
            at.doubt(reason.replace("#1", "i").replace("#2", "j"), GuessKind.TIE, name, other)


def as_numbers(at: Attempt, reading: Reading) -> Reading | None:
    """The same with every size 1, if nothing shows that the capitals are matrices."""
    entities = at.entities.items()
    if at.clues.has("matrices") or at.clues.has("blocks") or at.written_sizes or reading.ties:
        return None
    if reading.conventions or any(_is_surely_array(at, *pair) for pair in entities):
        return None
    names = [name for name, entity in entities if kind_of(entity.shape) == MATRIX]
    axes = {at.sizes.resolve(size) for _, entity in entities for size in entity.shape} - {t.ONE}
    counts = {at.sizes.resolve(index.size) for index in (*at.unlimited, *dict(at.limits))}
    if not names or axes & counts or not all(size.letter for size in axes):
        return None
    terms = [resize(term, lambda size: t.ONE if size in axes else size) for term in reading.terms]
    if any(isinstance(part, t.Entry | t.Basis) for term in terms for part in t.subterms(term)):
        return None
    choices = (*reading.choices, f"{names[0]} is read as a number, and not as a matrix")
    return reading._replace(terms=tuple(terms), cost=reading.cost + MARGIN, choices=choices)


def with_square_sides(reading: Reading) -> Reading:
    """A semidefinite sign makes its sides square, where nothing has named one of their sizes."""
    shape = reading.terms[0].shape
    known, unnamed = sorted(shape, key=has_unknown)
    if shape.is_vector or shape.is_square or not (unnamed.letter and has_unknown(unnamed)):
        return reading
    sizes = Unifier(0)
    sizes.unify(unnamed, known)
    parts: dict[str, Any] = {
        field: tuple(resize(one, sizes.resolve) for one in getattr(reading, field))
        for field in ("terms", "ties", "conventions", "facts", "premises")
    }
    return reading._replace(**parts)


def _is_surely_array(at: Attempt, name: str, entity: Entity) -> bool:
    usage = at.scope.usages.get(name)
    is_sure = entity.question is None or is_bold(name) or usage is not None and usage.firm
    return is_sure and not entity.shape.is_scalar


def lesson_of(at: Attempt) -> Lesson:
    usages = [
        (name, usage)
        for name, entity in at.entities.items()
        if entity.question is not None and entity.question[1] == SHAPE
        if (usage := _usage(at, name, at.sizes.shape(entity.shape))) is not None
    ]
    limits = [(index.name, last) for index, last in at.limits if (last.letter or "|")[0] != "|"]
    return Lesson(tuple(usages), tuple(limits), next(iter(at.varied.values()), None))


def _usage(at: Attempt, name: str, shape: t.Shape) -> Usage | None:
    """Only size letters are kept: the numbers of an example do not bind what follows it."""
    kind, earlier = kind_of(shape), at.scope.usages.get(name)
    # A formula for the name shows its shape, however the name is spelt.
    is_given = at.entities[name].node is at.head and len(at.entities) > 1 and shape.is_scalar
    if is_unusual(name, kind) and not is_given and (kind != ROW or at.clues.has("blocks")):
        return None
    if earlier is not None and kind_of(earlier.shape) != kind:
        earlier = None
    sizes = [size if size.letter or size == t.ONE else _UNNAMED for size in shape]
    if earlier is not None:
        is_squared = shape.is_square and not earlier.shape.is_square
        pairs = zip(sizes, earlier.shape, strict=True)
        sizes = [old if has_unknown(new) or is_squared else new for new, old in pairs]
    if shape.is_scalar:
        firm = at.clues.has("scalar", name)
    else:
        firm = shows_array(at, name) or is_bold(name) or at.clues.has("matrices")
    return Usage(t.Shape(*sizes), firm or bool(earlier and earlier.firm))
