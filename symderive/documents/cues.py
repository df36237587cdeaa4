"""What the words around an equation say of it: asserted, imposed, supposed or denied."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from symderive.documents.outline import Sentence, Slot, Word
from symderive.documents.phrases import plain
from symderive.documents.vocabulary import words

Stance = Literal["", "asserted", "stated", "defined", "imposed", "supposed", "denied"]

_STANCES: dict[Stance, frozenset[str]] = {
    "asserted": words(
        "then thus hence therefore so get gets obtain obtains obtained gives give giving yields "
        "yield yielding follows implies imply becomes become simplifies reduces find see show "
        "shows prove verify recall note notice observe identity rule lemma conclude consequently"
    ),
    "stated": words("is are have has reads equals be"),
    "defined": words(
        "let define defines defined defining definition denote denotes denoted write writing put "
        "putting set call called where abbreviate introduce introducing notation"
    ),
    "imposed": words(
        "assume assumes assuming suppose satisfy satisfies satisfying satisfied subject s.t. such "
        "require requires requiring required must want need needs seek solve solves impose "
        "enforce choose choosing chosen setting given consider means"
    ),
    "supposed": words("if iff when whenever unless whether case provided e.g. example until"),
}
_CONDITIONS = words(
    "constraint constraints condition conditions equation equations system model assumption "
    "assumptions hypothesis requirement problem solution solutions update iteration recursion"
)
_DENIALS = words(
    "not never false wrong wrongly incorrect incorrectly mistake mistakes erroneous cannot "
    "fails fail tempting tempted disprove counterexample isn doesn don lose nicht falsch pas faux"
)
_EXPLAINING = words("where with here")
_LATE_DENIALS = words("false wrong incorrect fails mistake nonsense")
_ZEROING = (
    r"\b(?:set|sets|setting|equat\w+|put|putting|forc\w+)\b.{0,80}\b(?:to|equal|=) (?:zero|0)\b"
    r"|\bvanish|\bfirst order (?:\w+ )?condition|\bstationar|\bzeroing\b"
    r"|\b(?:gradient|derivative)s? (?:\S+ ){0,4}(?:is|be|equals?|are) (?:equal to )?(?:zero|0)\b"
)
_REARRANGING = (
    r"\b(?:rearrang|solving|solved|multiply|premultiply|divid|simplif|collect|isolat|equivalently"
    r"|expanding|cancel|factoring|transposing|inverting|solve for)"
)
_SYSTEMS = words("system systems simultaneous simultaneously coupled conditions constraints kkt")
# These may bring in knowledge that no formula states.
_APPEALS = words(
    "optimal optimum optimality minimum minimiser minimizer minimizes minimises maximum maximizes "
    "maximises best solution stationary equilibrium steady converges convergence limit "
    "perpendicular orthogonality orthonormality eigenvector eigenvectors eigenvalue eigenvalues "
    "independence uncorrelated vanish vanishes ignore ignoring ignored neglect neglecting drop "
    "dropping dropped omit omitting absorb absorbing absorbed approximately approximation "
    "approximate proportional einstein convention abuse broadcasting"
)


class Cues(NamedTuple):
    """`appeal` is a nearby word that may justify the step by something that was not read.

    `bare` says that no word stands between this formula and the display before it, `inside`
    that the nearest words are in the formula itself, and `explains` that "where" comes before.
    """

    stance: Stance = ""
    zeroing: bool = False
    rearranging: bool = False
    system: bool = False
    modelling: bool = False
    appeal: str = ""
    bare: bool = False
    inside: bool = False
    explains: bool = False


def cues_of(sentence: Sentence, place: int, before: Sentence | None) -> Cues:
    slot = sentence.words[place]
    assert isinstance(slot, Slot)
    start = place
    while start and _is_beside(sentence.words[start - 1], slot):
        start -= 1
    lead = list(sentence.words[max(0, start - 80) : start])
    if before and slot.display and not any(isinstance(word, str) for word in lead):
        lead = [*before.words[-80:], ":", *lead]
    fresh = _since_display(lead, slot)
    text = plain(fresh)
    near = set(text.split())
    after = _until_slot(sentence.words[place + 1 : place + 25])
    stance = _stance(lead, slot.display)
    if _denies(fresh) or _LATE_DENIALS.intersection(after):
        stance = "denied"
    return Cues(
        stance,
        zeroing=says_zero(text),
        rearranging=re.search(_REARRANGING, text) is not None,
        system=slot.in_system or not near.isdisjoint(_SYSTEMS),
        modelling=not near.isdisjoint(("model", "assume", "suppose", "constraint", "satisfies")),
        appeal=min(_APPEALS.intersection([*near, *after]), default=""),
        bare=not fresh or fresh == [":"],
        inside=any(_is_beside(word, slot) for word in sentence.words[max(0, start - 12) : start]),
        explains=not _EXPLAINING.isdisjoint(w for w in lead[-40:] if isinstance(w, str)),
    )


def says_zero(text: str) -> bool:
    return re.search(_ZEROING, text) is not None


def _is_beside(word: Word, slot: Slot) -> bool:
    return isinstance(word, Slot) and word.formula == slot.formula


def _since_display(lead: list[Word], slot: Slot) -> list[Word]:
    for place in range(len(lead) - 1, -1, -1):
        word = lead[place]
        if isinstance(word, Slot) and word.display and word.formula != slot.formula:
            return lead[place + 1 :]
    return lead


def _until_slot(rest: Sequence[Word]) -> list[str]:
    found = []
    for word in rest:
        if isinstance(word, Slot):
            break
        found.append(word)
    return found


def _denies(lead: Sequence[Word]) -> bool:
    """Only the last clause counts."""
    for word in reversed(lead[-14:]):
        if word in (";", "then", "so", "but", "therefore", ")"):
            break
        if isinstance(word, str) and word in _DENIALS:
            return "necessarily" not in lead[-14:]
    return False


def _stance(lead: list[Word], display: bool) -> Stance:
    """The nearest telling word decides; a display is governed by its own clause alone."""
    found: Stance = ""
    for distance, word in enumerate(reversed(lead)):
        if isinstance(word, Slot):
            if found or (display and word.display and lead[-1] not in ("and", "with")):
                break
            continue
        if word in (",", ";") and (found or (display and lead[-1] != "and")):
            break
        if word in _CONDITIONS:
            return "imposed"
        if distance == 0 and word in ("with", "at", "for"):
            return "defined" if word == "with" else "supposed"
        stance = next((name for name, cues in _STANCES.items() if word in cues), None)
        if word == "given" and lead[len(lead) - distance :][:1] in (["by"], ["as"]):
            stance = "stated"
        if word == "have" and "we" in lead[-distance - 3 :]:
            stance = "asserted"
        if stance == "stated":
            found = stance
        elif stance and not (found and stance == "defined" and word != "where"):
            return stance
    return found
