"""Reads the parts of one derivation, so that its symbols keep their shapes from line to line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import sympy as sp

from symderive import terms as t
from symderive.api.inputs import merged, read_inputs
from symderive.api.relations import inequality_parts
from symderive.bridge import Names
from symderive.errors import SymderiveError
from symderive.latex.print.base import AS_WRITTEN
from symderive.latex.print.names import restyled
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of, name_of
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.tree import Unreadable
from symderive.publish.macros import expanded
from symderive.terms import Context, Equation, ShapeError, Size, Symbol, Term
from symderive.terms.unify import Record, is_unknown, resize

_TRANSPOSE = r"\\top\b|\\intercal\b|\\math(?:sf|rm)\{T\}"
_STAND_IN = r"\tilde{\Upsilon}"
_MINIMUM = r"^\s*(?:\\arg\s*)?\\(?:arg)?m(?:in|ax)_\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w)"


class Problem(NamedTuple):
    expressions: tuple[Term, ...]
    equations: tuple[Equation, ...]
    unknowns: tuple[Term, ...]


class Reader:
    def __init__(self, assume: Sequence[Any]) -> None:
        self.assume = list(assume)
        self.names = Names()
        self.known: list[Symbol] = []
        self.context = Context()
        self.style = AS_WRITTEN
        self._settled: dict[str, Size] = {}
        self._read_definitions: set[str] = set()

    def inherit(self, other: Reader, context: Context) -> None:
        self.names, self.style = other.names, other.style
        self.assume += other.assume
        self._read_definitions |= other._read_definitions
        self.remember(*other.known)
        self.learn(context)

    def learn(self, context: Context) -> Context:
        whole = merged(context, self.context)
        self.context = whole.changed(
            facts=tuple(one for one in whole.facts if not self._is_stale(one.term)),
            premises=tuple(one for one in whole.premises if not self._is_stale(*one.sides)),
            bounds=tuple(one for one in whole.bounds if not self._is_stale(*one.sides)),
        )
        return self.context

    def _is_stale(self, *terms: Term) -> bool:
        """Whether an assumption was read before any line had shown the shape of its symbol."""
        shapes = {symbol.name: symbol.shape for symbol in self.known}
        return any(
            shapes.get(symbol.name, symbol.shape) != symbol.shape
            and any(map(is_unknown, t.size_letters(symbol)))
            for symbol in t.free_symbols(*terms)
        )

    def remember(self, *terms: Term) -> None:
        self.known = t.free_symbols(*self.known, *terms)

    def settle(self, sizes: Mapping[str, Size]) -> None:
        """Put sizes in place of some that had no name."""
        self._settled = {old: size.replace(sizes) for old, size in self._settled.items()}
        self._settled |= sizes
        self.known = list(map(self.updated, self.known))
        self.context = self.updated(self.context)

    def declared(self) -> set[str]:
        """The symbols whose shapes were given, by SymPy or by an assumption."""
        from symderive.api.settling import as_tex, with_operator_names
        from symderive.documents.formulas import shaped_among

        written = [one for one in self.known if self.names.known(one.name) is None]
        texts = [with_operator_names(as_tex(x)) for x in self.assume if isinstance(x, str)]
        stated = shaped_among(written, texts) if written else set()
        return {one.name for one in self.known if one not in written} | stated

    def updated(self, record: Record) -> Record:
        """What was read earlier, with the sizes that later lines have settled."""
        return resize(record, lambda size: size.replace(self._settled))

    def _read(self, items: Sequence[Any], equal: bool = False) -> tuple[Term, ...]:
        # LaTeX must know what a line has defined, to see what varies and what is random.
        made = [d for d in self.context.definitions if d.symbol.name not in self._read_definitions]
        is_latex = any(isinstance(item, str) for item in items)
        told = [f"${latex(d.symbol)} := {latex(d.value)}$" for d in made if is_latex]
        terms, context, _ = read_inputs(
            items, [*self.assume, *told], equal=equal, known=self.known, names=self.names
        )
        names = {one.symbol.name for one in made}
        read = tuple(one for one in context.definitions if one.symbol.name not in names)
        context = context.changed(definitions=read)
        self._read_definitions |= {one.symbol.name for one in read}
        self.settle(dict(_changed_sizes(self.known, terms)))
        terms = tuple(map(self.updated, terms))
        self.remember(*terms)
        self.learn(context)
        for text in (item for item in items if isinstance(item, str)):
            if sign := re.search(_TRANSPOSE, text):
                self.style = self.style._replace(transpose=sign[0])
        return terms

    def _matched(self, left: Any, right: Any) -> tuple[Term, ...]:
        """Two sides of one shape. LaTeX takes what it leaves open, as of I, from the other side."""
        texts = [side for side in (left, right) if isinstance(side, str)]
        if len(texts) != 1:
            return self._read([left, right], equal=True)
        (settled,) = self._read([right if isinstance(left, str) else left])
        if t.rational(settled) == 0:
            return self._read([left, right], equal=True)
        self.remember(Symbol(_STAND_IN, settled.shape))
        try:
            _, term = self._read([_STAND_IN, *texts], equal=True)
        finally:
            self.known = [symbol for symbol in self.known if symbol.name != _STAND_IN]
        settled = self.updated(settled)
        return (term, settled) if isinstance(left, str) else (settled, term)

    def _sides(self, left: Any, right: Any) -> tuple[Term, ...]:
        """Sides of different shapes are read all the same, for the judge to blame."""
        try:
            return self._matched(left, right)
        except ShapeError:
            return self._read([left, right])

    def expression(self, item: Any, like: Term | None = None) -> Term:
        return (self._sides(like, item) if like else self._read([item]))[-1]

    def equation(self, item: Any) -> Equation:
        return Equation(*self._sides(*_pair(item)))

    def claim(self, item: Any) -> t.Claim:
        if (parts := inequality_parts(item)) is None:
            return self.equation(item)
        left, right = self._sides(parts[0], parts[2])
        return t.claim_of(left, parts[1], right)

    def definition(self, name: Any, value: Any) -> tuple[Symbol, Term]:
        symbol, term = self._matched(name, value)
        if not isinstance(symbol, Symbol):
            raise SymderiveError(f"only a symbol can be defined, not {name}")
        return symbol, term

    def problem(
        self, expressions: Sequence[Any], equations: Sequence[Any], unknowns: Sequence[Any]
    ) -> Problem:
        """Everything is read at once, since each formula may settle shapes in the others."""
        pairs = [_pair(item) for item in equations]
        gaps = [
            rf"\left({left}\right) - \left({right}\right)"
            for left, right in pairs
            if isinstance(left, str) and isinstance(right, str)
        ]
        if not unknowns:
            raise SymderiveError("name at least one unknown")
        formulas = [*map(_objective, expressions), *gaps]
        found = read_inputs(formulas, self.assume, known=self.known, names=self.names).terms
        unknowns = [
            _as_written(item, found) if isinstance(item, str) else item for item in unknowns
        ]
        names = [_name_of(item) for item in unknowns if isinstance(item, str)]
        self.assume += _entry_declarations(found, {head_of(name) for name in names})
        terms = self._read(formulas)[: len(expressions)]
        # The definitions are read again with each unknown, and must keep their sizes.
        self.remember(*(side for one in self.context.definitions for side in one.values))
        read = tuple(Equation(*self._matched(*pair)) for pair in pairs)
        variables = dict.fromkeys(self._read([item])[0] for item in unknowns)
        # That z_y is an entry of z needs no step of its own.
        ties = [one for one in self.context.definitions if _names_own_entry(one)]
        rest = tuple(one for one in self.context.definitions if one not in ties)
        self.context = self.context.changed(definitions=rest)
        return Problem(
            tuple(t.unfold(term, ties) if ties else term for term in terms),
            tuple(
                Equation(*(t.unfold(side, ties) for side in e.values)) if ties else e for e in read
            ),
            tuple(t.unfold(variable, ties) for variable in variables),
        )


def _changed_sizes(known: Sequence[Symbol], terms: Sequence[Term]) -> Iterator[tuple[str, Size]]:
    before = {symbol.name: symbol.shape for symbol in known}
    for part in (part for term in terms for part in t.subterms(term)):
        if isinstance(part, Symbol) and part.name in before:
            for old, new in zip(before[part.name], part.shape, strict=True):
                if old != new and old.letter and is_unknown(old.letter):
                    yield old.letter, new


def _names_own_entry(definition: t.Definition) -> bool:
    whole = definition.value.operand if isinstance(definition.value, t.Entry) else None
    return isinstance(whole, Symbol) and whole.name == head_of(definition.symbol.name)


def _as_written(unknown: str, terms: Sequence[Term]) -> str:
    """A plain x stands for the formula's bold or arrowed one."""
    name, written = _name_of(unknown), [symbol.name for symbol in t.free_symbols(*terms)]
    alike = [other for other in written if restyled(other, "plain") == name]
    return alike[0] if len(alike) == 1 and name not in written else unknown


def _entry_declarations(terms: Sequence[Term], heads: set[str]) -> Iterator[str]:
    """If x or x_k is the variable and the formula has x_i, then subscripts pick out entries."""
    symbols = {symbol.name: symbol for symbol in t.free_symbols(*terms)}
    members = {head_of(name): symbol for name, symbol in symbols.items() if symbol.positions}
    entries = [p.operand for term in terms for p in t.subterms(term) if isinstance(p, t.Entry)]
    indexed = heads & {*members, *(whole.name for whole in entries if isinstance(whole, Symbol))}
    if not indexed:
        return
    for head, member in members.items():
        if head not in symbols and member.shape.is_scalar and len(member.positions) <= 2:
            yield f"${head}$ is a {'matrix' if member.positions[1:] else 'vector'}"
    for name, symbol in symbols.items():
        script = re.fullmatch(r".*_\{([a-z])\}", name)
        if script and symbol.shape.is_scalar and head_of(name) in indexed:
            yield rf"${script[1]} = 1, 2, \dots$"


def _name_of(text: str) -> str:
    try:
        return name_of(parse_text(expanded(text).strip("$ "))) or ""
    except Unreadable:
        return ""


def _objective(item: Any) -> Any:
    """Of f(x) = …, the right side; of a minimum, what is minimised."""
    if not isinstance(item, str):
        return item
    sides = split_sides(item)
    if len(sides) > 2 or (sides[1:] and not _name_of(sides[0].partition("(")[0].rstrip(": "))):
        raise SymderiveError(f"expected a formula, not the equation {item}")
    return re.sub(_MINIMUM, "", sides[-1])


def _pair(item: Any) -> tuple[Any, Any]:
    """The sides of an equation. A lone expression equals 0."""
    if isinstance(item, sp.Equality):
        return item.lhs, item.rhs
    if isinstance(item, bool | sp.logic.boolalg.BooleanAtom):
        raise SymderiveError(
            f"the equation was reduced to {item} before it got here: write it as (left, right)"
        )
    sides = (
        split_sides(item) if isinstance(item, str) else item if isinstance(item, tuple) else [item]
    )
    if len(sides) > 2:
        raise SymderiveError(f"an equation has two sides, but {item} has {len(sides)}")
    return sides[0], sides[1] if sides[1:] else 0


def split_sides(text: str) -> list[str]:
    """At each `=` outside braces, so not at that of \\sum_{i=1}."""
    sides, depth = [""], 0
    for character in text:
        depth += (character == "{") - (character == "}")
        if character == "=" and depth == 0:
            sides.append("")
        else:
            sides[-1] += character
    return sides
