"""How a long axis is made of shorter ones: side by side in blocks, or nested in pairs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from symderive.kernel.algebra import constant, plus
from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import FIRST_SPARE, Label, label, sort_of
from symderive.kernel.networks import Head, Poly
from symderive.terms import ONE, Size


def spare(atoms: Atoms, number: int, size: Size) -> Label:
    return label(FIRST_SPARE - number, atoms.sort(size))


def _summed(atoms: Atoms, poly: Poly, *labels: Label) -> Poly:
    return atoms.summed(poly, [x for x in labels if atoms.sizes[sort_of(x)] != ONE])


def _same(atoms: Atoms, left: Label, right: Label) -> Poly:
    return constant(1) if atoms.sizes[sort_of(left)] == ONE else atoms.delta(left, right)


def _embedding(atoms: Atoms, offset: Size, outer: Label, inner: Label) -> Poly:
    """1 where `outer` is `inner` plus `offset`, and otherwise 0."""
    whole, part = atoms.sizes[sort_of(outer)], atoms.sizes[sort_of(inner)]
    if part == whole:
        return _same(atoms, outer, inner)
    if part == ONE:
        return atoms.delta(outer, atoms.fixed(offset.plus(1), sort_of(outer)))
    if places := atoms.written_out(part):
        return plus(*(
            atoms.times(
                atoms.delta(inner, place),
                atoms.delta(outer, atoms.fixed(offset.plus(k + 1), sort_of(outer))),
            )
            for k, place in enumerate(places)
        ))  # fmt: skip
    detail = "block", whole, offset, part
    return atoms.network((atoms.head(detail, Head("block", detail)), (outer, inner), 1))


def embeddings(atoms: Atoms, parts: Sequence[Size], outer: Label, number: int) -> list[Poly]:
    """For each part, the map from the spare label `number` of its size into `outer`."""
    offsets = list(accumulate(parts, Size.plus, initial=Size.of(0)))

    def maps(outer: Label, number: int) -> list[Poly]:
        pairs = zip(offsets, parts, strict=False)
        return [_embedding(atoms, at, outer, spare(atoms, number, part)) for at, part in pairs]

    key = "blocks", tuple(parts)
    if key not in atoms.remembered and len(parts) > 1:
        atoms.remembered[key] = True
        here, there = spare(atoms, 2, offsets[-1]), spare(atoms, 3, offsets[-1])
        first, second, far = maps(here, 0), maps(here, 1), maps(there, 0)
        inner = [spare(atoms, 0, part) for part in parts]
        for a, part in enumerate(parts):
            same = _same(atoms, inner[a], spare(atoms, 1, part))
            atoms.state(atoms.times(first[a], second[a]), atoms.times(first[a], same))
            atoms.state(atoms.summed(first[a], [here]), constant(1))
            for other in second[:a]:
                atoms.state(atoms.times(first[a], other), {})
        pairs = [
            _summed(atoms, atoms.times(e, f), x) for e, f, x in zip(first, far, inner, strict=True)
        ]
        atoms.state(plus(*pairs), atoms.delta(here, there))
        singles = [_summed(atoms, e, x) for e, x in zip(first, inner, strict=True)]
        atoms.state(plus(*singles), constant(1))
    return maps(outer, number)


def embedded(atoms: Atoms, poly: Poly, embedding: Poly, inner: Label) -> Poly:
    return _summed(atoms, atoms.times(poly, embedding), inner)


def paired(atoms: Atoms, poly: Poly, slow: Label, fast: Label, outer: Label) -> Poly:
    """Merge two free labels into one, as a Kronecker product or `vec` does."""
    sizes = atoms.sizes[sort_of(slow)], atoms.sizes[sort_of(fast)]
    if ONE in sizes:
        return atoms.renamed(poly, {fast if sizes[0] == ONE else slow: outer})
    if (blocks := atoms.written_out(sizes[0])) and (places := atoms.written_out(sizes[1])):
        cells = [{slow: block, fast: place} for block in blocks for place in places]
        return plus(*(
            atoms.times(
                atoms.renamed(poly, cell),
                atoms.delta(outer, atoms.fixed(Size.of(k + 1), sort_of(outer))),
            )
            for k, cell in enumerate(cells)
        ))  # fmt: skip
    pairing = atoms.network((_pairing(atoms, *sizes), (outer, slow, fast), 1))
    return atoms.summed(atoms.times(poly, pairing), [slow, fast])


def _pairing(atoms: Atoms, slow: Size, fast: Size) -> int:
    known = len(atoms.heads)
    head = atoms.head(("pair", slow, fast), Head("pair", (slow, fast)))
    if head >= known:
        here, there = (spare(atoms, k, slow.times(fast)) for k in (0, 1))
        i, j, k, l = (spare(atoms, n + 2, size) for n, size in enumerate((slow, fast, slow, fast)))
        pair, other, far = (
            atoms.network((head, labels, 1))
            for labels in ((here, i, j), (here, k, l), (there, i, j))
        )
        same = atoms.times(atoms.delta(i, k), atoms.delta(j, l))
        atoms.state(atoms.times(pair, other), atoms.times(pair, same))
        atoms.state(atoms.summed(pair, [here]), constant(1))
        atoms.state(atoms.summed(atoms.times(pair, far), [i, j]), atoms.delta(here, there))
        atoms.state(atoms.summed(pair, [i, j]), constant(1))
    return head
