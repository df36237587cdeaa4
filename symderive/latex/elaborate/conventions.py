"""Ties that a text takes for granted: x_i is an entry of x, or a row of X."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive import terms as t
from symderive.latex.elaborate.attempt import COLUMN, MATRIX, Attempt, Entity, kind_of
from symderive.latex.elaborate.positions import split_slots
from symderive.latex.elaborate.symbols import member_of
from symderive.latex.syntax.names import (
    head_of,
    letter_in,
    stem,
    template_of,
)
from symderive.terms import Definition, Index, Shape, Size
from symderive.terms.unify import has_unknown


def tie_by_convention(at: Attempt, terms: Sequence[t.Term]) -> list[Definition]:
    """Returns the conventions. That y_i is an entry of y is plain notation, and goes to `ties`."""
    tied = {tie.symbol.name for tie in at.ties}
    arrays = _arrays(at)
    found = list(_designs(at, arrays, terms))
    for name, member in list(at.entities.items()):
        if (
            not member.node.parts
            or name[0] == "["
            or name in tied
            or " of " in name
            or name in at.scope.defined
        ):
            continue
        is_from_zero = at.clues.has("from zero", template_of(member.node) or name)
        if is_from_zero or name != head_of(name) + _plain_script(name):
            continue
        for whole_name, shape in _wholes(arrays, name):
            whole = t.Symbol(whole_name, shape)
            tie = (_of_family if member.ranges else _of_numbered)(at, name, member, whole)
            if tie is not None:
                is_plain = whole_name == head_of(name) and member.shape.is_scalar
                (at.ties if is_plain else found).append(tie)
                at.entities.setdefault(whole_name, Entity(shape, member.node.parts[0]))
                break
    return [*found, *_means(at)]


def _designs(
    at: Attempt, arrays: dict[str, Shape], terms: Sequence[t.Term]
) -> Iterator[Definition]:
    """Beside the vectors φ(x_n), Φ is the matrix that has them for its rows, or its columns."""
    for name, shape in arrays.items():
        if stem(name) not in ("\\Phi", "\\Psi") or shape.is_vector or name in at.scope.defined:
            continue
        for call in (part for term in terms for part in t.subterms(term)):
            head = at.heads.get(call.name) if isinstance(call, t.Call) else None
            if (
                head is None
                or stem(head.text) != stem(name).lower()
                or kind_of(call.shape) != COLUMN
            ):
                continue
            (point, *more), length = t.children(call), at.sizes.resolve(call.shape.rows)
            if more or not isinstance(point, t.Symbol) or len(point.positions) != 1:
                continue
            index, (rows, columns) = point.positions[0], at.sizes.shape(shape)
            by_rows = length != rows or rows == columns
            axes = (rows, columns) if by_rows else (columns, rows)
            if isinstance(index, Index) and _fits(at, (index.size, length), axes):
                stack = t.Stack(index, call, "across")
                yield Definition(t.Symbol(name, shape), t.Transpose(stack) if by_rows else stack)
                break


def _means(at: Attempt) -> Iterator[Definition]:
    """Beside a sum of the x_i, x̄ or x̄_n is their mean."""
    for name, member in at.entities.items():
        bars = (f"{bar}{{{head_of(name)}}}" for bar in ("\\bar", "\\overline"))
        if len(member.ranges) != 1 or at.clues.has("moments"):
            continue
        shape, count = at.sizes.shape(member.shape), at.sizes.resolve(member.ranges[0])
        names = (bar + script for bar in bars for script in ("", f"_{{{count}}}"))
        mean = next(
            (bar for bar in names if bar in at.entities and bar not in at.scope.defined), ""
        )
        if not mean:
            continue
        if at.sizes.shape(at.entities[mean].shape) == shape and not has_unknown(count):
            index = Index("i", count)
            total = t.SumOver(index, t.Symbol(name, shape, (index,)))
            at.assumes[f"{mean} is the mean of the {name.replace('#1', 'i')}"] = None
            yield Definition(t.Symbol(mean, shape), t.Quotient(total, t.SizeValue(count)))


def _plain_script(name: str) -> str:
    script = name[len(head_of(name)) :]
    return script if script.count("{") == 1 else ""


def _accents(name: str) -> set[str]:
    return {
        accent
        for accent in ("\\hat", "\\tilde", "\\bar", "\\dot", "\\mathcal", "\\Delta")
        if accent in name
    }


def _arrays(at: Attempt) -> dict[str, Shape]:
    """The unscripted vectors and matrices that are in the formulas, or that a definition brings."""
    defined = {name: at.scope.shapes[name] for name in at.scope.defined & at.scope.shapes.keys()}
    shapes = defined | {name: entity.shape for name, entity in at.entities.items()}
    return {name: s for name, s in shapes.items() if name == head_of(name) and not s.is_scalar}


def _wholes(arrays: dict[str, Shape], member: str) -> Iterator[tuple[str, Shape]]:
    head, letter = head_of(member), stem(member).lower()
    names = [n for n in arrays if stem(n).lower() == letter and _accents(n) == _accents(head)]
    for name in sorted(names, key=lambda name: (name != head, stem(name) != stem(head), name)):
        yield name, arrays[name]


def _fits(at: Attempt, wanted: tuple[Size, ...], given: tuple[Size, ...]) -> bool:
    """Unify all the sizes, or none."""
    sizes = at.sizes
    before, waiting = dict(sizes.bound), len(sizes.pending)
    if all(map(sizes.unify, wanted, given)) and len(sizes.pending) == waiting:
        return True
    sizes.bound = before
    del sizes.pending[waiting:]
    return False


def _of_family(at: Attempt, name: str, member: Entity, whole: t.Symbol) -> Definition | None:
    rows, columns = whole.shape
    indices = tuple(Index(x, size) for x, size in zip("ij", member.ranges, strict=False))
    symbol, kind = t.Symbol(name, member.shape, indices), kind_of(whole.shape)
    if member.shape.is_scalar and len(member.ranges) == 1 + (kind == MATRIX):
        if not _fits(
            at, member.ranges, (rows, columns) if kind == MATRIX else (whole.shape.length,)
        ):
            return None
        row, column = (
            indices if kind == MATRIX else (indices[0], None)[:: 1 if kind == COLUMN else -1]
        )
        return Definition(symbol, t.Entry(whole, row, column))
    if (
        kind != MATRIX
        or len(member.ranges) != 1
        or member.shape.is_scalar
        or not member.shape.is_vector
    ):
        return None
    length, is_column = member.shape.length, kind_of(member.shape) == COLUMN
    for by_rows in _orientations(at, member, whole.shape):
        if _fits(at, (member.ranges[0], length), (rows, columns) if by_rows else (columns, rows)):
            part = t.Entry(whole, *((indices[0], None) if by_rows else (None, indices[0])))
            return Definition(symbol, t.Transpose(part) if by_rows == is_column else part)
    return None


def _orientations(at: Attempt, member: Entity, whole: Shape) -> tuple[bool, bool]:
    """Rows first, unless the sizes or the letters point to columns."""
    rows, columns = at.sizes.shape(whole)
    length, count = (at.sizes.resolve(size) for size in (member.shape.length, member.ranges[0]))
    if rows != columns and (length in (rows, columns) or count in (rows, columns)):
        by_rows = length == columns or count == rows
    else:
        found = member_of(member.node)
        letter = letter_in(found.slots[0]) if found else ""
        by_rows = letter not in ("j", "k") and stem(member.node.parts[0].text) not in "uvq"
    return by_rows, not by_rows


def _of_numbered(at: Attempt, name: str, member: Entity, whole: t.Symbol) -> Definition | None:
    """x_2, beside a vector x of two or more entries."""
    slots = split_slots(member.node.parts[1]) if member.node.kind == "sub" else ()
    sizes = [size for size in at.sizes.shape(whole.shape) if size != t.ONE]
    if not member.shape.is_scalar or len(slots) != len(sizes) or any(map(has_unknown, sizes)):
        return None
    places = [int(slot.text) if slot.text.isdigit() and len(slot.text) < 3 else 0 for slot in slots]
    if not all(
        0 < place <= (size.constant or 0) for place, size in zip(places, sizes, strict=True)
    ):
        return None
    remaining = map(Size.of, places)
    row, column = (None if size == t.ONE else next(remaining) for size in whole.shape)
    return Definition(t.Symbol(name, member.shape), t.Entry(whole, row, column))
