"""From an attempt that fitted to a reading: sizes are settled, and what was assumed is listed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive import terms as t
from symderive.latex.elaboration.attempt import (
    MARGIN,
    MATRIX,
    ROW,
    SCALAR_KIND,
    Attempt,
    Entity,
    Misfit,
    Value,
    kind_of,
    subject_of,
)
from symderive.latex.elaboration.clues import letters_in
from symderive.latex.elaboration.conventions import tie_by_convention
from symderive.latex.elaboration.dependence import with_dependence, with_differentials
from symderive.latex.elaboration.derivatives import JACOBIAN
from symderive.latex.elaboration.guessing import SHAPE, is_unusual, shows_array
from symderive.latex.names import is_bold, is_capital, name_of, template_of
from symderive.latex.readings import Lesson, Reading, Usage
from symderive.latex.tree import Node, Unreadable
from symderive.terms import Size, Term
from symderive.terms.unify import has_unknown, resize

_SIZE_LETTERS = frozenset("ndND")
_UNNAMED = Size.of("?")


def finished(at: Attempt, chains: Sequence[Sequence[Node]], values: Sequence[Value]) -> Reading:
    _require_arrays(at)
    _settle_limits(at)
    _settle_moments(at)
    conventions = tie_by_convention(at)
    if clash := at.sizes.settle():
        one, other = (shown_size(at.sizes.resolve(size)) for size in clash)
        raise Misfit(f"the sizes {one} and {other} must be equal", excusable=True)
    heads = {name_of(chain[0]) or "" for chain in chains if len(chain) == 2}
    _name_lone_size(at, chains[0], heads)
    numbers = _numbers(at, heads)

    def finish(term: Term) -> Term:
        if isinstance(term, t.Symbol):
            return numbers.get(term.name, term)
        if isinstance(term, t.SumOver | t.ProductOver) and term.last == term.index.size:
            return term.changed(last=None)
        return term

    terms, ties = [value.term for value in values], at.ties
    if numbers or at.sizes.bound:
        terms = [resize(term, at.sizes.resolve, finish) for term in terms]
        ties, conventions = (
            [resize(tie, at.sizes.resolve) for tie in group] for group in (ties, conventions)
        )
    if at.varied or at.differentials:
        known = _definitions(at, chains, terms) | {
            d.symbol.name: d.value for d in ties + conventions
        }
        terms = with_differentials(at, terms, known) if at.differentials else terms
        terms = with_dependence(at, terms, len(chains[0]), known)
    reshaped = _note_guesses(at)
    layout = at.decided.get(JACOBIAN, ("",))[0]
    return Reading(
        tuple(terms),
        at.cost,
        tuple(_choices(at)),
        tuple(at.assumes),
        tuple(ties),
        tuple(conventions),
        tuple(at.doubts),
        reshaped,
        "numerator" if layout == "numerator" else "denominator" if layout else "",
        _lesson(at),
    )


def shown_size(size: Size) -> str:
    return "?" if has_unknown(size) else str(size)


def _require_arrays(at: Attempt) -> None:
    """tr(AB) = AB is not saved by making numbers of its matrices."""
    if ("matrices", "") in at.clues.own and all(
        one.shape.is_scalar for one in at.entities.values()
    ):
        guesses = [name for name, one in at.entities.items() if one.question and is_capital(name)]
        if guesses and not at.written_sizes and not at.partitions and at.cost:
            raise Misfit(f"the shapes fit only if {guesses[0]} is a number", excusable=True)


def _settle_limits(at: Attempt) -> None:
    """An index runs as far as the longest sum over it, unless an axis has settled its size."""
    sizes = at.sizes
    for index, last in sorted(at.limits, key=lambda limit: -_offset(limit[1])):
        whole = last.minus(min(_offset(last), 0)) if last.letters else last
        is_fitted = has_unknown(sizes.resolve(index.size)) and sizes.unify(index.size, whole)
        spare = sizes.resolve(index.size).minus(sizes.resolve(last)).constant
        is_short = last.constant is not None and sizes.resolve(index.size).constant is None
        if not is_fitted and (spare is None or spare < 0) and not is_short:
            axis = shown_size(sizes.resolve(index.size))
            raise Misfit(f"{index.name} runs to {last}, along an axis of {axis}", excusable=True)
    for index in at.unlimited:
        stated = at.scope.indices.get(index.name)
        size = stated or at.scope.limits.get(index.name)
        if size and has_unknown(sizes.resolve(index.size)) and (stated or _is_used(at, size)):
            sizes.unify(index.size, size)


def _offset(size: Size) -> int:
    return sum(count for letters, count in size.monomials if not letters)


def _is_used(at: Attempt, size: Size) -> bool:
    return size.letter in at.entities or at.clues.has("limit", size.letter or "")


def _settle_moments(at: Attempt) -> None:
    over = at.averaged_over - {""}
    if len(over) > 1 or over and len(at.averaged_over) > 1 and min(over).startswith("given"):
        raise Unreadable("expectations over different things are outside what is checked")
    if over:
        at.assumes[f"every expectation is the same one ({min(over)})"] = None
    if over and len(at.averaged_over) > 1:
        at.doubt("the expectations may be over different things")


def _name_lone_size(at: Attempt, claim: Sequence[Node], heads: set[str]) -> None:
    """In tr(I) = n, with nothing declared, n can only be the one size that there is."""
    scope, taken = at.scope, at.clues.tagged("limit") | heads | at.varied.keys()
    letters = [
        name
        for name in _SIZE_LETTERS.intersection(at.entities)
        if at.entities[name].shape.is_scalar
        and sum(name in letters_in(side) for side in claim) == 1
        if not (
            name in scope.shapes or name in scope.sizes or name in scope.defined or name in taken
        )
    ]
    if len(letters) != 1 or len(claim) < 2:
        return
    sizes = [size for entity in at.entities.values() for size in (*entity.shape, *entity.ranges)]
    sizes += [*at.written_sizes, *(index.size for index in at.unlimited)]
    found = {at.sizes.resolve(size) for size in sizes} - {t.ONE}
    if len(found) == 1 and has_unknown(size := found.pop()) and size.letter:
        at.sizes.unify(size, Size.of(letters[0]))
        at.assumes[f"{letters[0]} is the only size that the formula leaves unnamed"] = None


def _numbers(at: Attempt, heads: set[str]) -> dict[str, Term]:
    """The scalar symbols that are π, or the size of something."""
    scope = at.scope
    scalars = [
        name
        for name, entity in at.entities.items()
        if entity.shape.is_scalar and not entity.ranges and name not in at.varied
    ]
    found: dict[str, Term] = {}
    if "\\pi" in scalars and not ("\\pi" in scope.shapes or "\\pi" in scope.defined | heads):
        found["\\pi"] = t.Pi()
    if any(name != "\\pi" for name in scalars):
        letters = scope.sizes & {"n", "N"}
        sizes = [
            size for entity in at.entities.values() for size in (*entity.shape, *entity.ranges)
        ]
        for size in {*sizes, *at.written_sizes, *(last for _, last in at.limits)}:
            letters |= at.sizes.resolve(size).letters | size.letters
        for name in letters.intersection(scalars):
            if name in heads and name not in scope.sizes:
                continue
            found[name] = t.SizeValue(at.sizes.resolve(Size.of(name)))
    return found


def _definitions(
    at: Attempt, chains: Sequence[Sequence[Node]], terms: Sequence[Term]
) -> dict[str, Term]:
    """What the chains after the first define. A model holds at one point, and defines nothing."""
    found, place = {}, len(chains[0])
    for chain in chains[1:]:
        left = terms[place]
        left = left.operand if isinstance(left, t.Entry) else left
        if len(chain) == 2 and isinstance(left, t.Symbol) and name_of(chain[0]):
            keys = {name_of(chain[0]), template_of(chain[0])}
            if keys & at.scope.defined or chain[0].start > chains[0][0].start:
                found[left.name] = terms[place + 1]
        place += len(chain)
    return found


def _note_guesses(at: Attempt) -> frozenset[str]:
    """List what was taken for granted of undeclared shapes; returns the names that changed kind."""
    reshaped = set()
    for name, entity in at.entities.items():
        shape, shown = at.sizes.shape(entity.shape), name.replace("#1", "i").replace("#2", "j")
        kind = kind_of(shape)
        if kind == MATRIX and shape.is_square and not entity.shape.is_square and " of " not in name:
            if has_unknown(entity.shape.rows) or has_unknown(entity.shape.columns):
                at.assumes[f"{shown} is square"] = None
        if entity.question is None or entity.question[1] != SHAPE:
            continue
        if name in ("i", "j", "\\imath") and name not in at.scope.defined:
            at.doubt(f"{name} may be the imaginary unit, and complex numbers are not read")
        usage = at.scope.usages.get(name)
        if usage is not None and usage.firm and kind_of(usage.shape) != kind:
            reshaped.add(name)
        is_shrunk = name in reshaped and kind in (SCALAR_KIND, ROW)
        if is_shrunk or is_unusual(name, kind) and name not in at.scope.defined:
            at.assumes[f"{shown} is {kind}"] = None
            at.doubt(f"the shapes fit only if {shown} is {kind}; declare it")
    return frozenset(reshaped)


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


def _is_surely_array(at: Attempt, name: str, entity: Entity) -> bool:
    usage = at.scope.usages.get(name)
    is_sure = entity.question is None or is_bold(name) or usage is not None and usage.firm
    return is_sure and not entity.shape.is_scalar


def _choices(at: Attempt) -> Iterator[str]:
    for question, (answer, options) in at.decided.items():
        has_rival = sum(cost <= MARGIN for cost in options.values()) > 1
        if options[answer] > 0 or has_rival and question[1] != SHAPE:
            yield f"{subject_of(question)} is read as {answer}"


def _lesson(at: Attempt) -> Lesson:
    usages = [
        (name, usage)
        for name, entity in at.entities.items()
        if entity.question is not None and entity.question[1] == SHAPE
        if (usage := _usage(at, name, at.sizes.shape(entity.shape))) is not None
    ]
    limits = [(index.name, last) for index, last in at.limits if last.letter]
    return Lesson(tuple(usages), tuple(limits), next(iter(at.varied.values()), None))


def _usage(at: Attempt, name: str, shape: t.Shape) -> Usage | None:
    """Only size letters are kept: the numbers of an example do not bind what follows it."""
    kind, earlier = kind_of(shape), at.scope.usages.get(name)
    if is_unusual(name, kind) and (kind != ROW or at.clues.has("blocks")):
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
