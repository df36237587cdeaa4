"""The difference between a side and its repair, as changes to the side's own tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symderive import terms as t
from symderive.documents.sources.rewriting import Change
from symderive.judge.explain.tidying import plain_fields, signed_factors, written_form
from symderive.latex.print.layout import Level, braced
from symderive.latex.print.names import name_piece
from symderive.latex.print.printer import latex
from symderive.report.fixes.source import Range, Source, Unplaced
from symderive.report.notation import Notation, one_line, spelled
from symderive.terms import Term, children, factors_of

# These swallow, or may swallow, a factor that comes after them.
_OPEN_ENDED = t.SumOver | t.ProductOver | t.Derivative | t.Optimum | t.Negate
_LOOSE = t.Add | t.Hadamard | t.Kronecker
_GAP = r"(?:\s|\\[,;!: ]|\\cdot\b|\\times\b)*"


def changes_between(old: Term, new: Term, source: Source, notation: Notation) -> list[Change]:
    """Disjoint and in order. Raises Unplaced if the source has no tokens that are just the slip."""
    found = list(dict.fromkeys(_Differ(old, source, notation).term(old, new, is_argument=False)))
    merged: list[Change] = []
    for change in sorted(found, key=lambda change: change[:2]):
        if merged and change.start < merged[-1].end:
            raise Unplaced
        if merged and change.start == merged[-1].end:
            last = merged.pop()
            change = Change(last.start, change.end, last.text + change.text)
        merged.append(change)
    if not merged:
        raise Unplaced
    return [_kept_apart(source.text, change) for change in merged]


def _kept_apart(text: str, change: Change) -> Change:
    """A letter must not run into the command before it."""
    start, end, new = change
    before = text[max(0, start - 50) : start]
    if new[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before):
        new = " " + new
    if text[end : end + 1].isalpha() and re.search(r"\\[A-Za-z]+$", before + new):
        new += " "
    return Change(start, end, new)


def own_spellings(term: Term, source: Source) -> dict[Term, str]:
    """The author's text for each part that has some, and that holds only mathematics."""
    found = {}
    for part in t.subterms(term):
        try:
            where = source.inside(part)
        except Unplaced:
            continue
        text = source[where]
        is_whole = all(text.count(one) == text.count(other) for one, other in ("{}", "()", "[]"))
        if is_whole and not isinstance(part, t.Product) and source.is_plain(where, layout=True):
            found[part] = one_line(text, source.text, source.tokens)
    return found


class _Differ:
    def __init__(self, side: Term, source: Source, notation: Notation) -> None:
        self.side, self.source, self.notation = side, source, notation

    def term(self, old: Term, new: Term, is_argument: bool) -> Iterator[Change]:
        """The brackets round an argument are its function's, so changes stay inside them."""
        if written_form(old) == written_form(new):
            return
        if isinstance(old, t.Add) and isinstance(new, t.Add) and len(old.terms) == len(new.terms):
            for place, (one, other) in enumerate(zip(old.terms, new.terms, strict=True)):
                yield from self.summand(one, other, is_first=place == 0, is_argument=False)
        else:
            yield from self.summand(old, new, is_first=True, is_argument=is_argument)

    def summand(self, old: Term, new: Term, is_first: bool, is_argument: bool) -> Iterator[Change]:
        (was_negative, before), (is_negative, after) = signed_factors(old), signed_factors(new)
        forms = [list(map(written_form, factors)) for factors in (before, after)]
        if was_negative == is_negative and forms[0] == forms[1]:
            return
        head = _common(*forms)
        tail = _common(forms[0][head:][::-1], forms[1][head:][::-1])
        gone, come = before[head : len(before) - tail], after[head : len(after) - tail]
        is_prefixed = not gone and head == 0
        is_negated_twice = isinstance(factors_of(_unsigned(old))[0], t.Negate)
        if is_negated_twice and (head == 0 or was_negative != is_negative):
            raise Unplaced
        if was_negative and not is_negative:
            yield from self.without_minus(old, is_first)
        elif is_negative and not was_negative:
            yield from self.with_minus(self.opening(old, is_argument))
        if come and is_prefixed:
            start = self.opening(_unsigned(old), is_argument and not was_negative)
            yield Change(start, start, self.printed_factors(come) + " ")
        elif come and not gone:
            end = self.source.extent(before[head - 1]).end
            yield Change(end, end, " " + self.printed_factors(come))
        elif gone and not come:
            yield self.deletion(before, head, len(gone))
        elif gone:
            is_alone = len(before) == 1 and not was_negative
            yield from self.factors(gone, come, is_alone)
        is_bound = (is_prefixed and come) or (is_negative and not was_negative)
        is_loose = is_bound and len(before) == 1 and isinstance(before[0], _LOOSE)
        if is_loose and (is_argument or not self.source.is_bracketed(before[0])):
            yield from self.fence(self.bounds(before[0], is_argument))

    def bounds(self, term: Term, is_argument: bool) -> Range:
        if is_argument and self.source.is_bracketed(term):
            return self.source.inside(term)
        return self.source.core(term)

    def opening(self, term: Term, is_argument: bool) -> int:
        """Where a sign or a new first factor goes."""
        start = self.bounds(term, is_argument).start
        if isinstance(term, t.Product) and not self.source.is_bracketed(term):
            try:
                return self.source.extent(factors_of(term)[0]).start
            except Unplaced:  # a macro gives several factors
                pass
        return start

    def with_minus(self, start: int) -> Iterator[Change]:
        signs = self.source.signs_before(start)
        if any(self.source[sign] != "+" for sign in signs):
            raise Unplaced
        yield from [Change(*sign, "-") for sign in signs] or [Change(start, start, "-")]

    def without_minus(self, old: Term, is_first: bool) -> Iterator[Change]:
        source, negated = self.source, factors_of(old)[0]
        if not isinstance(negated, t.Negate):
            raise Unplaced
        signs = source.signs_before(self.opening(negated.operand, is_argument=False))
        minuses = [sign for sign in signs if source[sign] != "+"]
        if not minuses:
            raise Unplaced
        is_idle = is_first or minuses != signs or source.is_bracketed(negated)
        for start, end in minuses:
            spaces = re.match(" *", source.text[end : end + 9])
            assert spaces is not None
            yield Change(start, end + spaces.end(), "") if is_idle else Change(start, end, "+")

    def deletion(self, factors: Sequence[Term], first: int, count: int) -> Change:
        """The space or dot that joins the factors to a neighbour goes with them."""
        source, last = self.source, first + count - 1
        start, end = source.whole(factors[first]).start, source.whole(factors[last]).end
        if last + 1 < len(factors):
            gap = re.compile(_GAP).match(source.text, end, source.side.end)
            end += len(gap[0].partition("\n")[0]) if gap else 0
        elif gap := re.search(_GAP + "$", source.text[max(0, start - 20) : start]):
            start -= len(gap[0]) * ("\n" not in gap[0])
        return self.removal(Range(start, end))

    def removal(self, where: Range, new: str = "") -> Change:
        if not self.source.is_plain(where):
            raise Unplaced
        return Change(*where, new)

    def factors(self, old: list[Term], new: list[Term], is_alone: bool) -> Iterator[Change]:
        """`is_alone` says that nothing multiplies or negates these factors."""
        if len(old) == 1:
            yield from self.operand(old[0], t.product(*new), is_alone)
        elif len(old) != len(new):
            raise Unplaced
        elif sorted(map(latex, old)) == sorted(map(latex, new)):
            yield from self.reordered(old, new)
        else:
            for one, other in zip(old, new, strict=True):
                yield from self.operand(one, other, is_alone=False) if one != other else ()

    def reordered(self, old: list[Term], new: list[Term]) -> Iterator[Change]:
        """The factors change places, and all that stands between them stays."""
        source, unused = self.source, [latex(factor) for factor in old]
        places = [source.whole(factor) for factor in old]
        gaps = "".join(source.text[a.end : b.start] for a, b in zip(places, places[1:]))  # noqa: B905
        if re.search(r"[()]", gaps) and not all(factor.shape.is_square for factor in old):
            raise Unplaced
        for place, factor in enumerate(map(latex, new)):
            origin = place if unused[place] == factor else unused.index(factor)
            unused[origin] = ""
            if origin != place:
                if not self.is_closed(old[origin]):
                    raise Unplaced
                yield Change(*places[place], source[places[origin]])

    def is_closed(self, term: Term) -> bool:
        if self.source.is_bracketed(term):
            return True
        if isinstance(term, _OPEN_ENDED | _LOOSE):
            return False
        return not isinstance(term, t.Apply) or self.source[self.source.core(term)][-1] in ")]}|"

    def operand(self, old: Term, new: Term, is_alone: bool) -> Iterator[Change]:
        source, parts = self.source, children(old)
        kept = [part for part in parts if written_form(part) == written_form(new)]
        is_alike = type(old) is type(new) and parts and plain_fields(old) == plain_fields(new)
        changed = [(a, b) for a, b in zip(parts, children(new), strict=False) if a != b]
        if _is_scripted(new, old):
            yield from self.suffixed(old, new)
        elif kept and source.has_own_tokens(kept[0]):
            yield from self.unwrapped(old, kept[0], is_alone)
        elif kept and isinstance(old, t.Power) and source.has_own_tokens(old.exponent):
            yield self.removal(source.script(old.exponent))
        elif is_alike and isinstance(old, t.Add):
            yield from self.term(old, new, is_argument=False)
        elif is_alike and isinstance(old, t.Kronecker) and parts == children(new)[::-1]:
            yield from self.reordered(list(parts), list(children(new)))
        elif is_alike and isinstance(old, t.Quotient) and parts == children(new)[::-1]:
            for one, other in (parts, parts[::-1]):
                yield Change(*source.whole(one), self.fenced(old, one, source[source.whole(other)]))
        elif is_alike and all(self.can_enter(one, other) for one, other in changed):
            for one, other in changed:
                yield from self.argument(old, one, other)
        else:
            yield self.replaced(old, new, is_alone)

    def can_enter(self, old: Term, new: Term) -> bool:
        if type(old) is not type(new):
            return self.source.has_own_tokens(old)
        return any(map(self.source.has_own_tokens, t.subterms(old)))

    def argument(self, parent: Term, old: Term, new: Term) -> Iterator[Change]:
        source = self.source
        is_base = isinstance(parent, t.Transpose | t.Inverse | t.Power) and old is parent.values[0]
        is_single = len(signed_factors(new)[1]) == 1 and not signed_factors(new)[0]
        if not source.has_own_tokens(old):  # as the norm in \norm{x}^2 may not
            yield from self.operand(old, new, is_alone=False)
            return
        if is_base and _is_scripted(new, old):
            # Two superscripts do not compile.
            where = source.core(old)
            yield Change(where.start, where.start, "(")
            yield from self.suffixed(old, new, closer=")")
            return
        is_grown = (
            len(source[source.core(old)]) == 1 < len(latex(new))
            if self.takes_braces(parent, old)
            else not (is_single or isinstance(parent, t.SumOver)) or is_base and children(new)
        )
        is_open = not source.is_bracketed(old) and (
            is_base and not children(old) or not source.is_fenced(source.extent(old))
        )
        if is_grown and is_open and not isinstance(old, t.Product):
            where = source.core(old)
            yield self.removal(where, self.fenced(parent, old, self.printed(new), always=True))
        else:
            yield from self.term(old, new, is_argument=True)

    def takes_braces(self, parent: Term, part: Term) -> bool:
        """Whether it is the argument of a TeX command, as in `x^2` or `\\frac12`."""
        if isinstance(parent, t.Quotient):
            top, bottom = (child.span or (0, 0) for child in children(parent))
            return "/" not in self.source.text[top[1] : bottom[0]]
        is_root = isinstance(parent, t.Apply) and parent.function == "sqrt"
        return is_root or isinstance(parent, t.Power | t.HadamardPower) and part is parent.exponent

    def fenced(self, parent: Term, old: Term, text: str, always: bool = False) -> str:
        """The text, made fit to stand in the place of `old`."""
        if len(text) == 1 or (not always and self.source.is_fenced(self.source.extent(old))):
            return text
        return f"{{{text}}}" if self.takes_braces(parent, old) else f"({text})"

    def suffixed(self, old: Term, new: Term, closer: str = "") -> Iterator[Change]:
        where = self.source.core(old)
        is_name = isinstance(old, t.Symbol) and name_piece(old.name).level >= Level.LOWERED
        is_atom = is_name or isinstance(old, t.Norm | t.SizeValue)
        if not (is_atom or self.source.is_bracketed(old)):
            yield from self.fence(where)
        if isinstance(new, t.Power):
            suffix = "^" + braced(latex(new.exponent))
        else:
            suffix = self.notation.transpose if isinstance(new, t.Transpose) else "^{-1}"
        yield Change(where.end, where.end, suffix + closer)

    def unwrapped(self, old: Term, kept: Term, is_alone: bool) -> Iterator[Change]:
        outer, inner = self.source.inside(old), self.source.whole(kept)
        if is_alone and not isinstance(kept, t.Add) and not signed_factors(kept)[0]:
            inner = self.source.inside(kept) if self.source.is_plain(inner) else inner
        is_open = not (is_alone or self.source.is_bracketed(old) or self.is_closed(kept))
        is_signed = signed_factors(kept)[0] and not self.source.is_bracketed(kept)
        opener, closer = "()" if is_open or is_signed else ("", "")
        ends = Range(outer.start, inner.start), Range(inner.end, outer.end)
        # A macro such as \inv{A} stands at both ends, so they are plain only together.
        if not all(map(self.source.is_plain, ends)) and not self.source.is_plain(outer):
            raise Unplaced
        for where, text in zip(ends, (opener, closer), strict=True):
            if where.start < where.end or text:
                yield Change(*where, text)

    def replaced(self, old: Term, new: Term, is_alone: bool) -> Change:
        where, text = self.source.inside(old), self.printed(new)
        if isinstance(new, _LOOSE) and not (is_alone or self.source.is_bracketed(old)):
            text = f"({text})"
        is_own = not children(old) or t.rational(old) is not None
        if not is_own and any(macro not in text for macro in self.source.macros(where)):
            raise Unplaced
        return self.removal(where, text)

    def fence(self, where: Range) -> Iterator[Change]:
        text = self.source[where]
        is_matrix = "\\begin" in text
        if "\\\\" in text and not is_matrix:
            raise Unplaced
        is_tall = re.search(r"\\(?:[dt]?frac|sum|prod)", text) and self.source.is_plain(where)
        opener, closer = (r"\left( ", r" \right)") if is_tall else ("(", ")")
        yield Change(where.start, where.start, opener)
        yield Change(where.end, where.end, closer)

    def printed(self, term: Term) -> str:
        return spelled(term, own_spellings(self.side, self.source), self.notation)

    def printed_factors(self, factors: list[Term]) -> str:
        return self.printed(t.product(*factors))


def _common(one: Sequence[object], other: Sequence[object]) -> int:
    """The length of what both begin with."""
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _is_scripted(term: Term, base: Term) -> bool:
    return isinstance(term, t.Transpose | t.Inverse | t.Power) and children(term)[0] == base


def _unsigned(term: Term) -> Term:
    first = factors_of(term)[0]
    return first.operand if isinstance(first, t.Negate) else term
