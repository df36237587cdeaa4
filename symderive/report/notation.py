"""A repair in its author's own spelling, and as the smallest change to the source."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from symderive.judge.verdicts import Finding
from symderive.latex.print.printer import Style, latex
from symderive.latex.tokens.lexer import is_word_command, tokenize, untokenize
from symderive.latex.tokens.token import Token
from symderive.report.steps import Edit
from symderive.terms import Add, Equation, Negate, Number, Term, Transpose, children, subterms

_ROWS = frozenset(["&", "\\\\"])
_UNSEEN = frozenset(["\\nonumber", "\\notag"])
_SPACING = frozenset([" ", "~", "\\ ", "\\,", "\\;", "\\:", "\\!", "\\quad", "\\qquad"])
_TRANSPOSE = r"\^(\{)?(T|\\top|\\intercal|\\(?:math(?:rm|sf)|text(?:rm|sf)?)\{T\})(?(1)\})"
_BRACKET = re.compile(r"(?:\\(?:left|right|[Bb]igg?[lr]?)\s*)?(?<!\\)([()\[\]])")
_PLACEHOLDER = "\0"


class Notation(NamedTuple):
    """`transpose` is all that follows the operand in the source: `^\\top`, `\\T` or a prime."""

    style: Style = Style()
    transpose: str = "^T"


def notation_of(text: str, formulas: Iterable[Sequence[Token]]) -> Notation:
    """The document's commonest way to write a transpose."""
    counts: Counter[tuple[str, str]] = Counter()
    pattern = re.compile(_TRANSPOSE)
    for tokens in formulas:
        for place, token in enumerate(tokens):
            if token.text == "^":
                ahead = [t for t in tokens[place : place + 8] if t.text != " "]
                if match := pattern.match("".join([t.text for t in ahead])):
                    last = ahead[len(tokenize(match[0])) - 1]
                    source = text[token.start : last.end]
                    is_suffix = re.fullmatch(r"\^?\{?\\[A-Za-z]+\}?", source)
                    is_balanced = source.count("{") == source.count("}")
                    counts[match[2], source if is_suffix and is_balanced else match[0]] += 1
    if not counts:
        return Notation()
    sign, source = counts.most_common(1)[0][0]
    return Notation(Style(transpose=sign), source)


def without_layout(tokens: Iterable[Token]) -> list[Token]:
    """Without the row breaks and alignment marks of a display. A matrix keeps its own."""
    kept, depth = [], 0
    for token in tokens:
        depth += (token.text == "\\begin") - (token.text == "\\end")
        if token.text not in _UNSEEN and (depth > 0 or token.text not in _ROWS):
            kept.append(token)
    return kept


def one_line(source: str) -> str:
    if any(mark in source for mark in ("&", "\\\\", "%")):
        source = untokenize(without_layout(tokenize(source)))
    return " ".join(source.split())


def repair_edit(finding: Finding, text: str, notation: Notation) -> tuple[str, Edit]:
    """The whole repaired side, and the edit that makes it."""
    repair, claim = finding.judgement.repair, finding.claim
    assert repair is not None
    side = finding.left_span if repair.side == "left" else finding.right_span
    old = claim and (claim.left if repair.side == "left" else claim.right)
    new, (start, end) = repair.term, side
    spellings = _spellings(old, text, side) if old else {}
    while old and (pair := _changed_child(old, new)) and pair[0] in spellings and pair[0].span:
        if not start <= pair[0].span[0] < pair[0].span[1] <= end:
            break
        (old, new), (start, end) = pair, _inside_brackets(text, *pair[0].span)
    if claim and _writes_primes(claim, text):
        notation = notation._replace(transpose="'")
    printed = _with_own_brackets(_spelled(new, spellings, notation), text[start:end])
    edit = Edit(*_narrowed(text, start, end, printed, notation.transpose), repair.unique)
    return one_line(text[side[0] : edit.start] + edit.text + text[edit.end : side[1]]), edit


def _inside_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """A part's span takes in the brackets round it, which belong to its parent."""
    source = text[start:end]
    whole = [inside for inside, *span in _bracketed(source) if span == [0, len(source)]]
    if whole and not whole[0].startswith("\\begin"):  # a matrix's are its own
        opener, *_, closer = _BRACKET.finditer(source)
        return _inside_brackets(text, start + opener.end(), start + closer.start())
    return start, end


def _writes_primes(claim: Equation, text: str) -> bool:
    parts = [*subterms(claim.left), *subterms(claim.right)]
    return any(isinstance(p, Transpose) and p.span and text[p.span[1] - 1] == "'" for p in parts)


def _with_own_brackets(new: str, old: str) -> str:
    """A bracket whose inside is unchanged keeps its size, its shape and its spacing."""
    written = {inside: old[start:end] for inside, start, end in _bracketed(old)}
    parts, reached = [], 0
    for inside, start, end in sorted(_bracketed(new), key=lambda found: found[1]):
        if start >= reached and inside in written:
            parts += [new[reached:start], one_line(written[inside])]
            reached = end
    return "".join([*parts, new[reached:]])


def _bracketed(source: str) -> Iterator[tuple[str, int, int]]:
    """Each pair of brackets: its inside without spaces and sizes, and its range."""
    opened: list[re.Match[str]] = []
    for bracket in _BRACKET.finditer(source):
        if bracket[1] in "([":
            opened.append(bracket)
        elif opened:
            first = opened.pop()
            inside = _BRACKET.sub(r"\1", source[first.end() : bracket.start()])
            yield "".join(inside.split()), first.start(), bracket.end()


def _spellings(term: Term, text: str, side: tuple[int, int]) -> dict[Term, str]:
    """The source of each part that stands whole in it, outside any macro's body."""
    found: dict[Term, str] = {}
    pending: list[tuple[Term, tuple[int, int] | None]] = [(term, None)]
    while pending:
        part, outer = pending.pop()
        span, inner = part.span, children(part)
        if span is not None and span == outer:
            continue  # one macro call gave both this part and more
        if span and side[0] <= span[0] < span[1] <= side[1] and _is_whole(text[slice(*span)]):
            found.setdefault(part, one_line(text[slice(*_inside_brackets(text, *span))]))
        pending += [(child, span or outer) for child in inner]
    return found


def _is_whole(source: str) -> bool:
    words = Counter(token.text for token in tokenize(source))
    pairs = ["{}", "()", "[]", ("\\left", "\\right"), ("\\begin", "\\end")]
    return all(words[opener] == words[closer] for opener, closer in pairs)


def _changed_child(old: Term, new: Term) -> tuple[Term, Term] | None:
    """The one part that differs, if it is of the same kind and so needs no new brackets."""
    if type(old) is not type(new) or len(children(old)) != len(children(new)):
        return None
    plain = [
        [value for value in term.values if not isinstance(value, Term | tuple)]
        for term in (old, new)
    ]
    changed = [(a, b) for a, b in zip(children(old), children(new), strict=True) if a != b]
    if len(changed) != 1 or plain[0] != plain[1]:
        return None
    before, after = changed[0]
    is_signed = latex(before).startswith("-") or latex(after).startswith("-")
    is_alike = type(before) is type(after) and not isinstance(before, Number)
    return changed[0] if is_alike and not is_signed else None


def _spelled(term: Term, spellings: dict[Term, str], notation: Notation) -> str:
    printed = latex(term, Style(transpose=_PLACEHOLDER), partial(_reused, spellings))
    is_prime = notation.transpose == "'"
    suffix = notation.transpose + " " * (not is_prime and notation.transpose[-1].isalpha())
    printed = printed.replace(f"^{_PLACEHOLDER}", suffix)
    printed = printed.replace(_PLACEHOLDER, notation.style.transpose)
    return " ".join(printed.split()).replace(" )", ")")


def _reused(spellings: dict[Term, str], part: Term) -> str | None:
    """The printer joins sums by their signs, so it spells those itself."""
    return None if isinstance(part, Add | Negate) else spellings.get(part)


def _narrowed(text: str, start: int, end: int, new: str, suffix: str) -> tuple[int, int, str]:
    """Leave out of the edit what both versions begin and end with, and with it the layout."""
    old_tokens, new_tokens = (
        [token for token in without_layout(tokens) if token.text not in _SPACING]
        for tokens in (tokenize(text[start:end], start), tokenize(new))
    )
    most = min(len(old_tokens), len(new_tokens))
    head = next((n for n in range(most) if old_tokens[n].text != new_tokens[n].text), most)
    tail = next(
        (n for n in range(most - head) if old_tokens[~n].text != new_tokens[~n].text), most - head
    )
    # An insertion or a deletion takes a neighbour along, whose spacing it then shares.
    if 0 < head < len(new_tokens) - tail and new_tokens[head].text in ("^", "'", suffix):
        head -= 1  # so does a suffix
    elif head + tail == most:
        head, tail = (head, tail - 1) if tail else (max(head - 1, 0), tail)
    if most == 0:
        return start, end, new
    first, last = old_tokens[head].start, old_tokens[~tail].end
    middle = new[new_tokens[head].start : new_tokens[~tail].end]
    if head and old_tokens[head - 1].end == first:
        is_spaced = new_tokens[head - 1].end < new_tokens[head].start
        runs_on = is_word_command(old_tokens[head - 1].text) and middle[0].isalpha()
        middle = " " * (runs_on or (is_spaced and middle[0] in "+-")) + middle
    if is_word_command(new_tokens[~tail].text) and text[last : last + 1].isalpha():
        middle += " "
    return first, last, middle
