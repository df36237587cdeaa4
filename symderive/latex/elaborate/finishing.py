"""From an attempt that fitted to a reading: sizes are settled, and what was assumed is listed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from symderive import terms as t
from symderive.latex.elaborate.attempt import (
    MARGIN,
    MATRIX,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
    subject_of,
)
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.conventions import tie_by_convention
from symderive.latex.elaborate.dependence import with_dependence, with_differentials
from symderive.latex.elaborate.evidence import lesson_of, note_guesses
from symderive.latex.elaborate.guessing import SHAPE
from symderive.latex.elaborate.labels import hypotheses_of
from symderive.latex.elaborate.layouts import JACOBIAN
from symderive.latex.elaborate.metrics import METRIC
from symderive.latex.elaborate.readings import Reading
from symderive.latex.elaborate.sets import find_parts
from symderive.latex.elaborate.varying import replaced_parameters, with_varying
from symderive.latex.syntax.names import head_of, is_capital, name_of, template_of
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.terms import Size, Term
from symderive.terms.unify import has_unknown, resize

_SIZE_LETTERS = frozenset("ndND")


def finished(at: Attempt, chains: Sequence[Sequence[Node]], values: Sequence[Value]) -> Reading:
    substituted = _substituted(values)
    find_parts(at, substituted)
    _share_lacking_indices(at, chains, values)
    _require_arrays(at)
    _require_matrices(at, values)
    _settle_limits(at)
    conventions = tie_by_convention(at, [value.term for value in values])
    find_parts(at, substituted)
    if clash := at.sizes.settle():
        one, other = (shown_size(at.sizes.resolve(size)) for size in clash)
        raise Misfit(f"the sizes {one} and {other} must be equal", excusable=True)
    heads = {name_of(chain[0]) or "" for chain in chains if len(chain) == 2}
    _share_length_of_ones(at)
    _name_lone_size(at, chains[0], heads)
    numbers = _numbers(at, heads)
    for name in sorted(substituted):
        if any(name in size.letters for size in (*dict(at.limits).values(), *at.written_sizes)):
            raise Unreadable(f"another value for the size {name} is outside what is checked")
        numbers.pop(name, None)

    def finish(term: Term) -> Term:
        if isinstance(term, t.Symbol):
            if term.name.startswith(METRIC):
                return term.changed(name=f"{term.name}^{{({term.shape.rows})}}")
            return numbers.get(term.name, term)
        if isinstance(term, t.Call) and not all(isinstance(p, t.Symbol) for p in term.parameters):
            return _without_sizes(term)
        if isinstance(term, t.SumOver | t.ProductOver) and term.last == term.index.size:
            return term.changed(last=None)
        return term

    terms, ties = [value.term for value in values], at.ties
    if numbers or at.sizes.bound or at.scope.meanings or at.scope.functions:
        terms = [resize(term, at.sizes.resolve, finish) for term in terms]
        ties, conventions = (
            [resize(tie, at.sizes.resolve) for tie in group] for group in (ties, conventions)
        )
    tied = {tie.symbol.name: tie.value for tie in ties + conventions}
    known = _definitions(at, chains, terms) | tied
    terms = with_differentials(at, terms, known) if at.differentials else terms
    terms = with_varying(at, terms, known, _equated(chains, terms))
    if at.varied:
        known = _definitions(at, chains, terms) | tied
        terms = with_dependence(at, terms, len(chains[0]), known)
    reshaped = note_guesses(at)
    _note_summation_convention(at, terms[: len(chains[0])])
    implied = [resize(one, at.sizes.resolve) for one in hypotheses_of(at)]
    layout = at.decided.get(JACOBIAN, ("",))[0]
    return Reading(
        tuple(terms),
        at.cost,
        tuple(_choices(at)),
        tuple(at.assumes),
        tuple(ties),
        tuple(conventions),
        tuple(at.guesses),
        reshaped,
        "numerator" if layout == "numerator" else "denominator" if layout else "",
        lesson_of(at),
        frozenset(at.arbitrary),
        tuple(one for one in implied if isinstance(one, t.Fact)),
        tuple(one for one in implied if isinstance(one, t.Equation)),
    )


def _note_summation_convention(at: Attempt, sides: Sequence[Term]) -> None:
    """One index too many is a sum that was forgotten, but x_i a_{ij} x_j is written on purpose."""
    if len(at.indexing.letters) < 2 or len(sides) != 2:
        return
    left, right = ({index.name for index in t.free_indices(side)} for side in sides)
    for side, extra in zip(sides, (left - right, right - left), strict=True):
        leaves = [part for part in t.subterms(side) if isinstance(part, t.Symbol | t.Entry)]
        uses = Counter(index.name for leaf in leaves for index in t.free_indices(leaf))
        if len(extra) > 1 and all(uses[letter] == 2 for letter in extra):
            at.doubt(f"{' and '.join(sorted(extra))} are repeated, and may be summed over")


def shown_size(size: Size) -> str:
    return "?" if has_unknown(size) else str(size)


def _substituted(values: Sequence[Value]) -> set[str]:
    """The variables that a derivative, a call or an evaluation bar gives other values."""
    names = set()
    for part in (part for value in values for part in t.subterms(value.term)):
        if isinstance(part, t.At | t.Limit | t.Between | t.Integral):
            names.add(part.variable.name)
        elif isinstance(part, t.Derivative):
            names.add(t.varied_symbol(part.variable).name)
        elif isinstance(part, t.Call):
            names |= {parameter.name for parameter in replaced_parameters(part)}
    return names


def _share_lacking_indices(
    at: Attempt, chains: Sequence[Sequence[Node]], values: Sequence[Value]
) -> None:
    """In F = f(v_k), k is the k of the claim, since F has none of its own."""
    terms, count = [value.term for value in values], len(chains[0])
    claimed = {index.name: index for term in terms[:count] for index in t.free_indices(term)}
    for start, chain in zip(accumulate(map(len, chains)), chains[1:], strict=False):
        if len(chain) == 2 and isinstance(terms[start], t.Symbol):
            for index in sorted(t.free_indices(terms[start + 1]) - t.free_indices(terms[start])):
                at.sizes.unify(index.size, claimed.setdefault(index.name, index).size)


def _without_sizes(call: t.Call) -> Term:
    """In f(n, x), a size n is no parameter."""
    pairs = zip(call.parameters, call.arguments, strict=True)
    kept = [pair for pair in pairs if isinstance(pair[0], t.Symbol)]
    if not kept and call.body is not None:
        return call.body
    parameters, arguments = zip(*kept, strict=True)
    name = f"{call.name.partition('(')[0]}({','.join(f'#{n + 1}' for n in range(len(kept)))})"
    return call.changed(name=name, parameters=parameters, arguments=arguments)


def _require_arrays(at: Attempt) -> None:
    """tr(AB) = AB is not saved by making numbers of its matrices."""
    if ("matrices", "") in at.clues.own and all(
        one.shape.is_scalar for one in at.entities.values()
    ):
        guesses = [name for name, one in at.entities.items() if one.question and is_capital(name)]
        if guesses and not at.written_sizes and not at.partitions and at.cost:
            raise Misfit(f"the shapes fit only if {guesses[0]} is a number", excusable=True)


def _require_matrices(at: Attempt, values: Sequence[Value]) -> None:
    """Nor are e^{A+B} = e^A e^B and x = Aᵀb / AᵀA saved by making less of their matrices."""
    shrunk = {
        name: kind
        for (name, topic), (kind, options) in at.decided.items()
        if topic == SHAPE and name in at.entities and name not in at.scope.defined
        if is_capital(name)
        and name == head_of(name)
        and options.get(MATRIX) == 0
        and kind != MATRIX
    }
    if not shrunk:
        return
    numbers = {name for name, kind in shrunk.items() if kind == SCALAR_KIND}
    for part in (part for value in values for part in t.subterms(value.term)):
        if isinstance(part, t.Quotient):
            name = min(t.free_names(part.denominator) & shrunk.keys() - numbers, default="")
            if name and isinstance(part.denominator, t.Product):
                advice = f"if {name} is a vector, declare it"
                raise Misfit(f"there is no dividing by a matrix; {advice}", excusable=True)
        elif isinstance(part, t.Apply) and part.function == "exp":
            name = min(t.free_names(part) & numbers, default="")
            if name and len(shrunk) > 1:
                advice = f"if {name} is a number, declare it"
                raise Misfit(f"{name} may be a matrix in an exponent; {advice}", excusable=True)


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


def settle_moments(at: Attempt) -> None:
    """Called after each chain, so that the one that brings in another law is blamed."""
    over = at.averaged_over - {""}
    if len(over) > 1 or over and len(at.averaged_over) > 1 and min(over).startswith("given"):
        raise Unreadable("expectations over different things are outside what is checked")
    if over:
        at.assumes[f"every expectation is the same one ({min(over)})"] = None
    if over and len(at.averaged_over) > 1:
        at.doubt("the expectations may be over different things")


def _share_length_of_ones(at: Attempt) -> None:
    """In 𝟏𝟏ᵀ𝟏𝟏ᵀ no symbol settles the inner length, and every 𝟏 is the same vector."""
    lengths = list(dict.fromkeys(map(at.sizes.resolve, at.unsized_ones)))
    held = {at.sizes.resolve(size) for entity in at.entities.values() for size in entity.shape}
    loose = [size for size in lengths if has_unknown(size) and size not in held]
    if len(lengths) > 1 and len(lengths) - len(loose) < 2:
        model = next((size for size in lengths if size not in loose), loose[0])
        if all(at.sizes.unify(size, model) for size in loose):
            at.assumes["the vectors of ones have one length"] = None


def _name_lone_size(at: Attempt, claim: Sequence[Node], heads: set[str]) -> None:
    """In tr(I) = n, with nothing declared, n can only be the one size that there is."""
    scope, taken = at.scope, at.clues.tagged("limit") | heads | at.varied.keys()
    is_constant = all(entity.shape.is_scalar for entity in at.entities.values())
    letters = [
        name
        for name in _SIZE_LETTERS.intersection(at.entities)
        if at.entities[name].shape.is_scalar
        and sum(name in letters_in(side) for side in claim) == 1
        if not (name in scope.shapes or name in scope.defined or name in taken)
        if name not in scope.sizes or is_constant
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
    """The scalar symbols that are π, e, or the size of something."""
    scope = at.scope
    scalars = [
        name
        for name, entity in at.entities.items()
        if entity.shape.is_scalar and not entity.ranges and name not in at.varied
    ]
    found: dict[str, Term] = {}
    if "\\pi" in scalars and not ("\\pi" in scope.shapes or "\\pi" in scope.defined | heads):
        found["\\pi"] = t.Pi()
    is_analysis = at.clues.has("exponentials") or at.clues.has("limits")
    if "e" in scalars and is_analysis and not ("e" in scope.shapes or "e" in scope.defined | heads):
        found["e"] = t.Call("e", (), (), t.Apply("exp", t.number(1)))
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
            is_made = is_made_definition(chain)
            if keys & at.scope.defined or is_made or chain[0].start > chains[0][0].start:
                found[left.name] = terms[place + 1]
        place += len(chain)
    return found


def is_made_definition(chain: Sequence[Node]) -> bool:
    """Whether the chain is a definition that stands nowhere in the text: its name has no width."""
    return chain[0].start == chain[0].end


def _equated(chains: Sequence[Sequence[Node]], terms: Sequence[Term]) -> dict[str, Term]:
    """What the chains after the first set a lone symbol equal to, as a definition or not."""
    starts = accumulate(map(len, chains))
    pairs = (
        terms[place : place + 2] for place, x in zip(starts, chains[1:], strict=False) if x[1:]
    )
    return {left.name: right for left, right in pairs if isinstance(left, t.Symbol)}


def _choices(at: Attempt) -> Iterator[str]:
    for question, (answer, options) in at.decided.items():
        has_rival = sum(cost <= MARGIN for cost in options.values()) > 1
        if options[answer] > 0 or has_rival and question[1] != SHAPE:
            yield f"{subject_of(question)} is read as {answer}"
