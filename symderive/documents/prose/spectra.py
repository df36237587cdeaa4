"""What words say of eigenvalues, singular values and their vectors."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import numbered
from symderive.documents.trees import subjects_of
from symderive.latex.syntax.names import is_capital, name_of
from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import Property

_KIND = r"(?P<kind>(?:left |right )?(?:singular|eigen) ?(?:value|vector))s?"
_OWNER = r"(?: (?:of|for) (?:the matrix )?\$(?P<owner>\d+))?"
_FAMILIES = (
    rf"{_KIND}{_OWNER}(?: ,| are| be| by| as)? \$(?P<members>\d+)",
    rf"\$(?P<members>\d+) (?:are|is|be|denotes?|for) (?:the|its) (?:\S+ ){{0,2}}?{_KIND}{_OWNER}",
)
_DIAGONALS = (
    r"\$(?P<owner>\d+) (?:is |be )?(?:an? |the )?diagonal (?:matrix )?(?:with|whose|of) (?:the )?"
    r"(?:diagonal )?(?:entries|elements) (?:are )?\$(?P<members>\d+)",
)
_COUNTS = ("zero", "one", "two", "three", "four")
_RANKS = (rf"\$(?P<owner>\d+) (?:has|is of) rank (?P<rank>\$\d+|\d|{'|'.join(_COUNTS)})\b",)
_WITH = r"(?:,? (?:with|for|having|(?:corresponding|belonging) to|associated (?:with|to)))"
_VALUE = r"(?: the| its| an)?(?: corresponding| associated)? eigenvalue \$(?P<value>\d+)"
_VECTOR = r"eigenvector \$(?P<vector>\d+)"
_PAIRS = (
    rf"\$(?P<vector>\d+) (?:is|be) (?:an?|the) (?:\S+ ){{0,2}}?eigenvector{_OWNER}"
    rf" ?{_WITH}{_VALUE}",
    rf"\$(?P<value>\d+) (?:is|be) an eigenvalue{_OWNER} ?{_WITH}(?: the| an?)?(?: \S+)?? {_VECTOR}",
)
_RUN = r"(?P<values>\$\d+(?:(?: ,| and| , and) \$\d+)*)"
_VALUES = (
    rf"eigenvalues?{_OWNER} (?:are|is)(?: therefore| thus| then)? {_RUN}",
    rf"\$(?P<owner>\d+) has (?:the |two |three )?eigenvalues? {_RUN}",
    rf"{_RUN} (?:is an|are (?:the )?) ?eigenvalues?{_OWNER}",
)
_THEIR_VECTORS = (rf"with (?:the )?(?:corresponding |associated )?eigenvectors? {_RUN}",)
_THE_EIGENVALUES = re.compile(r"(?<!of )(?<!among )\b(?:the|its) eigenvalues (?:of \S+ )?are")


class Eigenpair(NamedTuple):
    """`slot` holds the vector, or else the value. With no `matrix`, the sentence names none.

    The last value of a list that is said to be complete has the whole `spectrum`.
    """

    slot: Slot
    matrix: Node | None
    value: Node
    vector: Node | None = None
    is_unit: bool = False
    spectrum: tuple[Node, ...] = ()


def _matches(words: Sequence[Word], patterns: Sequence[str]) -> Iterator[re.Match[str]]:
    if any(
        isinstance(word, str) and word.startswith(("eigen", "singular", "diagonal", "rank"))
        for word in words
    ):
        text = numbered(words)
        for pattern in patterns:
            yield from re.finditer(pattern, text)


def _slot(words: Sequence[Word], place: str) -> Slot:
    slot = words[int(place)]
    assert isinstance(slot, Slot)
    return slot


def _first(slot: Slot) -> Node | None:
    return slot.statement.sides[0].node


def _last(slot: Slot) -> Node | None:
    """The 3 of λ = 3."""
    is_equated = all(sign.kind == "=" for sign in slot.statement.relations)
    return slot.statement.sides[-1 if is_equated else 0].node


def _owner(words: Sequence[Word], found: re.Match[str]) -> Node | None:
    """The matrix that the phrase names, or else the first that the sentence does."""
    if found["owner"]:
        return _first(_slot(words, found["owner"]))
    nodes = (_first(word) for word in words if isinstance(word, Slot))
    return next((one for one in nodes if one and is_capital(name_of(one) or "")), None)


def _member(slot: Slot) -> Node | None:
    """The λ_i of λ_1, …, λ_n, of λ_1 ≥ … ≥ λ_n, or of λ_j."""
    node, statement = _first(slot), slot.statement
    if node is None or any(sign.kind == "=" for sign in statement.relations):
        return None
    first = items_of(node)[0]
    if first.kind != "sub" or first.parts[0].kind != "name" or is_capital(first.parts[0].text):
        return None
    parts = (part for side in statement.sides if side.node for part in side.node.walk())
    is_run = any(
        part.kind == "dots" or part.kind == "sub" and part.parts[1].kind == "name" for part in parts
    )
    if first.parts[1].text == "1" and is_run:
        return subjects_of(spanning("list", ",", first, Node("dots")))[0]
    return first if first.parts[1].text in INDEX_LETTERS else None


def spectra_in(words: Sequence[Word]) -> Iterator[tuple[int, Declaration]]:
    for found in _matches(words, _FAMILIES):
        if member := _member(_slot(words, found["members"])):
            kind = found["kind"].replace("eigen ", "eigen")
            yield int(found["members"]), Declaration("spectral", member, kind, _owner(words, found))
    for found in _matches(words, _DIAGONALS):
        if member := _member(_slot(words, found["members"])):
            owner = _owner(words, found)
            yield int(found["members"]), Declaration("spectral", member, "diagonal", owner)
    for pair in _pairs(words):
        if pair.matrix and pair.vector and name_of(pair.vector) and name_of(pair.value):
            others = spanning("list", ",", pair.matrix, pair.value)
            place = words.index(pair.slot)
            yield place, Declaration("kind", pair.vector, "vector")
            yield place, Declaration("eigenvector", pair.vector, other=others)
            if pair.is_unit:
                yield place, Declaration("fact", pair.vector, Property.UNIT_NORM)


def _pairs(words: Sequence[Word]) -> Iterator[Eigenpair]:
    for found in _matches(words, _PAIRS):
        slot, value = _slot(words, found["vector"]), _last(_slot(words, found["value"]))
        if value and (vector := _last(slot)):
            is_unit = bool(re.search(r"\b(?:unit|normali[sz]ed)\b", found[0]))
            yield Eigenpair(slot, _owner(words, found), value, vector, is_unit)


def ranks_in(words: Sequence[Word]) -> Iterator[tuple[Slot, Node, Node]]:
    """Yields each matrix that is said to have some rank, between the slot to blame and the rank."""
    for found in _matches(words, _RANKS):
        slot, said = _slot(words, found["owner"]), found["rank"]
        if (matrix := _first(slot)) is None:
            continue
        if said[0] != "$":
            digits = str(_COUNTS.index(said)) if said in _COUNTS else said
            yield slot, matrix, Node("number", digits, (), matrix.start, matrix.end)
        elif rank := _last(slot := _slot(words, said[1:])):
            yield slot, matrix, rank


def eigenpairs_in(words: Sequence[Word]) -> Iterator[Eigenpair]:
    """Yields each eigenvalue that the words state, with its vector if they give one."""
    yield from (pairs := list(_pairs(words)))
    for found in () if pairs else _matches(words, _VALUES):
        owner, values = _owner(words, found), _listed(words, found)
        is_whole = _THE_EIGENVALUES.search(found.string[: found.end()]) is not None
        spectrum = tuple(value for _, value in values) * is_whole
        for count, (slot, value) in enumerate(values, start=1):
            yield Eigenpair(slot, owner, value, spectrum=spectrum * (count == len(values)))
        for vectors in (_listed(words, one) for one in _matches(words, _THEIR_VECTORS)):
            if len(vectors) == len(values):
                for (slot, vector), (_, value) in zip(vectors, values, strict=True):
                    yield Eigenpair(slot, owner, value, vector)


def _listed(words: Sequence[Word], found: re.Match[str]) -> list[tuple[Slot, Node]]:
    slots = (_slot(words, place) for place in re.findall(r"\d+", found["values"]))
    return [(slot, one) for slot in slots if (node := _last(slot)) for one in items_of(node)]
