"""The words of the sentence in which a formula stands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from symderive.documents.passages import Boundary, Directive, Formula, Passage, Prose, Reference
from symderive.latex.tokens.lexer import untokenize
from symderive.report.records import Phrase, Surroundings

_STOP = re.compile(r"(?<!\b[a-z])(?<!\bcf)(?<!\b[Ee]q)[.!?](?=\s|$)")
_FINAL_STOP = re.compile(r"(?<!\\right)\.(?:\\end\{[\w*]+\}|\\[\\,; ]|[\s}])*$")
# On each side: passages, and characters.
_REACH, _LONGEST = 24, 240


def surroundings_of(passages: Sequence[Passage], place: int) -> Surroundings:
    """A display that opens its sentence gets the sentence before it."""
    formula = passages[place]
    assert isinstance(formula, Formula)
    above = passages[max(0, place - _REACH) : place][::-1]
    before = list(_within_limit(_back_to_stop(_phrases(above, formula.display), formula.display)))
    if _FINAL_STOP.search(untokenize(formula.tokens[-24:])):
        return Surroundings(tuple(before[::-1]))
    below = _phrases(passages[place + 1 : place + _REACH], formula.display)
    after = tuple(_within_limit(_on_to_stop(below), is_ahead=True))
    is_new = formula.display and after and after[0].text.lstrip()[:1].isupper()
    return Surroundings(tuple(before[::-1]), () if is_new and not after[0].is_formula else after)


def _phrases(passages: Iterable[Passage], is_at_display: bool) -> Iterator[Phrase]:
    """Markdown sets a display off by blank lines, which do not end its sentence."""
    for passage in passages:
        match passage:
            case Boundary("paragraph") if is_at_display:
                continue
            case Directive():
                continue
            case Prose(text):
                yield Phrase(text)
            case Reference(label):
                yield Phrase(f"[{label}]")
            case Formula(tokens, False):
                yield Phrase(untokenize(tokens).strip(), True)
            case _:
                return
        is_at_display = False


def _back_to_stop(phrases: Iterable[Phrase], may_skip: bool) -> Iterator[Phrase]:
    for phrase in phrases:
        words = phrase.text.rstrip(" .!?") if may_skip else phrase.text
        stops = [] if phrase.is_formula else list(_STOP.finditer(words))
        yield Phrase(phrase.text[stops[-1].end() :]) if stops else phrase
        if stops:
            return
        may_skip = False


def _on_to_stop(phrases: Iterable[Phrase]) -> Iterator[Phrase]:
    for phrase in phrases:
        stop = None if phrase.is_formula else _STOP.search(phrase.text)
        yield Phrase(phrase.text[: stop.end()]) if stop else phrase
        if stop:
            return


def _within_limit(phrases: Iterable[Phrase], is_ahead: bool = False) -> Iterator[Phrase]:
    room = _LONGEST
    for phrase in phrases:
        # A formula's source is about three times as long as it looks.
        size = len(phrase.text) // 3 if phrase.is_formula else len(phrase.text)
        if size > room:
            words = "" if phrase.is_formula else phrase.text
            cut = words[:room].rpartition(" ")[0] + " …"
            yield Phrase(cut if is_ahead else "… " + words[size - room :].partition(" ")[2])
            return
        room -= size
        yield phrase
