"""Letters for what the author never named: sizes, layers, gradients, and indices that clash."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from string import ascii_letters

from symderive import terms as t
from symderive.derive.lines import Prose, Worked
from symderive.latex.print.names import restyled
from symderive.latex.syntax.names import head_of, is_bold, stem
from symderive.terms import Context, Size, Symbol, Term
from symderive.terms.unify import is_unknown, rebuilt, resize

# Each letter that a derivation may bring in, before those that stand in for it if it is taken.
_SPARES = [
    row.split()
    for row in (
        "z u s v q",
        "h a g o",
        "p a q",
        "r e u v",
        "Z U S P",
        "H A F",
        "P A",
        "R E U",
        "G D F",
        r"\delta \gamma \zeta \psi",
        r"\lambda \nu \mu \eta \xi \kappa \omega",
        r"\Lambda \Gamma \Xi \Omega",
    )
]


class Names:
    """Gives out names that are new to a problem."""

    def __init__(self, objective: Term, context: Context) -> None:
        symbols = _symbols_in(objective, context)
        values = [definition.value for definition in context.definitions]
        self.taken = {symbol.name for symbol in symbols} | t.size_letters(objective, context)
        self.own = {head_of(name) for name in self.taken if name == head_of(name)}
        self.is_bold = any(is_bold(symbol.name) for symbol in t.free_symbols(objective, *values))

    def new(self, letter: str, label: str, value: Term) -> Symbol:
        """`label` is a script, such as `_{1}`. The name also gets the value's free indices."""
        indices = sorted(t.free_indices(value))
        places = ",".join(f"#{number + 1}" for number in range(len(indices)))
        if places and label.startswith("_"):
            label = f"{label[:-1]},{places}}}"
        elif places:
            label = f"_{{{places}}}{label}"
        font = "bold" if self.is_bold and not value.shape.is_scalar else "plain"
        name = _spare(restyled(letter, font) + label, self.taken | self.own)
        self.taken.add(name)
        return Symbol(name, value.shape, tuple(indices))


def _spare(name: str, taken: Collection[str]) -> str:
    """The name, or the same with another letter. Beside a vector z, z_1 would be its entry."""
    letter = stem(name)
    row = next((row for row in _SPARES if row[0] == letter), None)
    row = row or next((row for row in _SPARES if letter in row), [])
    letters = [letter, *row, *(rf"\tilde{{{one}}}" for one in (letter, *row))]
    head = head_of(name)
    before, _, after = head.rpartition(letter)
    bold = "bold" if is_bold(name) else "plain"
    heads = (restyled(one, bold) if before else one for one in letters)
    names = [other + name[len(head) :] for other in heads]
    free = (one for one in names if one not in taken and head_of(one) not in taken)
    return next(free, rf"\check{{{head}}}{name[len(head) :]}")


def _symbols_in(*records: t.Frozen) -> list[Symbol]:
    found: dict[str, Symbol] = {}

    def noted(term: Term) -> Term:
        if isinstance(term, Symbol):
            found.setdefault(term.name, term)
        return term

    for record in records:
        rebuilt(record, noted)
    return list(found.values())


def with_spare_names(
    worked: Worked, given: Sequence[Term], context: Context, taken: Collection[str]
) -> Worked:
    """The derivation, with other letters for the symbols that it brings in if those are `taken`."""
    old = {symbol.name for symbol in _symbols_in(*given, context)}
    claims = (line.claim for line in worked.lines)
    new = [symbol.name for symbol in _symbols_in(*claims) if symbol.name not in old]
    names: dict[str, str] = {}
    for name in (name for name in new if "^{2}" not in name):
        names[name] = _spare(name, {*taken, *old, *names.values(), *new} - {name} | {*taken})

    def renamed(term: Term) -> Term:
        is_new = isinstance(term, Symbol) and term.name in names
        return term.changed(name=names[term.name]) if isinstance(term, Symbol) and is_new else term

    return rebuilt(worked, renamed)


def letters_for(
    sizes: Iterable[str], terms: Iterable[Term], taken: Collection[str] = ()
) -> dict[str, Size]:
    """A letter for each unnamed size, that is in none of the terms' names and sizes."""
    parts = [part for term in terms for part in t.subterms(term)]
    names = [part.name for part in parts if isinstance(part, t.Symbol | t.Call)]
    names += [index.name for part in parts for index in t.free_indices(part)]
    used = {*re.findall(r"\\[A-Za-z]+|.", " ".join([*names, *t.size_letters(*parts)])), *"deijEIT"}
    unnamed = list(dict.fromkeys(filter(is_unknown, sizes)))
    usual = "mnpqrk" if unnamed[1:] else "nmpqrk"
    free = dict.fromkeys(x for x in usual + ascii_letters if x not in used and x not in taken)
    return dict(zip(unnamed, map(Size.of, free), strict=False))


def with_named_sizes(
    worked: Worked, declared: Collection[str], taken: Collection[str] = ()
) -> tuple[Worked, dict[str, Size]]:
    """Every size that is stated gets a letter, and so does one that shows in a formula, as in 1/n.

    The shape of a symbol is stated unless it is `declared`, with all its sizes, or is defined.
    """
    sides = [side for line in worked.lines for side in line.claim.sides]
    parts = [part for side in sides for part in t.subterms(side)]
    blocks = [
        child for part in parts if isinstance(part, t.Kronecker) for child in t.children(part)
    ]
    sized = [part for part in parts if isinstance(part, t.SizeValue)]
    shown = t.size_letters(*sized, *filter(_is_constant, blocks))
    defined = {definition.symbol.name for definition in worked.context.definitions}
    opened = [t.unfold(side, worked.context.definitions) for side in sides[:1]]
    symbols = [one for one in t.free_symbols(*opened, *sides) if one.name not in defined]
    inferred = [one for one in symbols if one.name not in declared and "^{2}" not in one.name]
    # What is said to be positive is plainly a number.
    signed = {fact.term for fact in worked.context.facts if fact.term.shape.is_scalar}
    inferred = [one for one in inferred if one not in signed]
    if all(one.shape.is_scalar for one in symbols):
        inferred = []
    matrices = sorted(inferred, key=lambda one: one.shape.is_vector)
    stated = [letter for one in matrices for size in one.shape for letter in sorted(size.letters)]
    letters = letters_for([*stated, *sorted(shown)], [*sides, *opened], taken)
    inferred = [
        x for x in symbols if x in inferred or t.size_letters(x) & letters.keys() & {*stated}
    ]
    first, *rest = worked.lines
    unexplained = [size for size in letters if size not in stated]
    lead = [word for size in unexplained for word in _explained(Size.of(size), symbols)]
    lines = (first.changed(lead=(*lead, *first.lead)), *rest)
    worked = worked.changed(lines=lines, inferred=tuple(inferred))
    return resize(worked, lambda size: size.replace(letters)), letters


def with_distinct_indices(term: Term, outer: frozenset[str] = frozenset()) -> Term:
    """A sum inside a sum over the same letter gets another."""
    if isinstance(term, t.SumOver | t.ProductOver):
        taken = outer | t.free_names(term) | {index.name for index in t.free_indices(term)}
        if term.index.name in outer:
            name = next(name for name in "jklrst" + ascii_letters if name not in taken)
            fresh = term.index._replace(name=name)
            term = term.changed(index=fresh, body=t.move_indices(term.body, {term.index: fresh}))
        outer |= {term.index.name}
    return t.map_children(term, lambda child: with_distinct_indices(child, outer))


def _is_constant(term: Term) -> bool:
    return isinstance(term, t.Identity | t.Ones)


def _explained(size: Size, symbols: list[t.Symbol]) -> Prose:
    for symbol in sorted(symbols, key=lambda symbol: not symbol.shape.is_vector):
        if size in symbol.shape:
            axis = "rows" if symbol.shape.rows == size else "columns"
            what = "entries" if symbol.shape.is_vector else axis
            return "Let ", t.SizeValue(size), f" be the number of {what} of ", symbol, ". "
    return "Let ", t.SizeValue(size), " be the number of terms in the sum. "
