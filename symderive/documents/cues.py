"""What the words around an equation say of it: asserted, imposed, supposed or denied."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symderive.documents.outline import Sentence, Slot, Word
from symderive.documents.phrases import plain
from symderive.documents.vocabulary import words
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.statements import Statement

Stance = Literal["", "asserted", "stated", "defined", "imposed", "supposed", "denied"]

NOT_CLAIMED = ("defined", "imposed", "supposed")

_COMPARISONS = {"=", "!=", "<", ">", "<=", ">="}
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
_OPTIMALITY = words(
    "optimal optimum optimality minimum minimiser minimizer minimizes minimises maximum maximizes "
    "maximises best solution stationary"
)
_APPEALS = words(
    "equilibrium steady converges convergence limit perpendicular orthogonality orthonormality "
    "eigenvector eigenvectors eigenvalue eigenvalues independence uncorrelated vanishes commute "
    "commutes commuting commutative symmetry invariance invariant centred centered einstein "
    "convention abuse broadcasting special"
)
# With these, the sides are not meant to be quite equal.
_LOOSENESS = (
    r"\b(?:ignor\w+|neglect\w*|drop\w*|omit\w*|absorb\w*|discard\w*|approximat\w+|rescal\w+"
    r"|modulo|mod|proportional|negligible|up to|(?<=up to )sign|(?<=up to a )sign|roughly"
    r"|linearis\w+|lineariz\w+|(?:first|second) order(?! (?:\w+ )?condition)|field with)\b"
)
_QUESTIONING = (
    r"\b(?:true or false|prove or disprove|is it true|what is wrong|(?:find|spot) the (?:error|"
    r"mistake|flaw)|guess\w*|naive\w*|might (?:think|expect|hope)|common (?:error|mistake)s?"
    r"|fallac\w+|wrong|nonsense)\b"
)
_RETRACTING = (
    r"(?:false|wrong|incorrect|no ,)|(?:this|that|but|however)\b.*"
    r"\b(?:false|wrong|incorrect|nonsense|not (?:quite )?(?:work|right|true|correct|hold))"
)
_POINTERS = words("following follows below these")
_DECLARING = words("let suppose assume consider take fix given define")
_WINDOW = 80


class Cues(NamedTuple):
    """`appeal` and `optimality` are nearby words that may justify a step by something unread.

    `loosely` is a word by which the sides need not be equal, and `provisos` are the names that
    the sentence restricts, as in "if i ≠ j". `bare` says that no word stands between this formula
    and the display before it, `unannounced` that none leads up to it, `inside` that the nearest
    words are in the formula itself, and `explains` that "where" comes before. `sequel` is the next
    equation of the formula.
    """

    stance: Stance = ""
    zeroing: bool = False
    rearranging: bool = False
    system: bool = False
    modelling: bool = False
    appeal: str = ""
    optimality: str = ""
    loosely: str = ""
    cites: bool = False
    doubted: bool = False
    provisos: frozenset[str] = frozenset()
    bare: bool = False
    unannounced: bool = False
    inside: bool = False
    explains: bool = False
    sequel: Statement | None = None


def cues_in(
    sentence: Sentence, before: Sentence | None, after: Sentence | None
) -> Iterator[tuple[Slot, Cues]]:
    """Statements that stand side by side in a formula share their cues."""
    cues, provisos = Cues(), _provisos(sentence)
    for place, slot in sentence.slots():
        if not (place and _is_beside(sentence.words[place - 1], slot)):
            is_needed = slot.statement.relations or slot.display or _is_beside_next(sentence, place)
            cues = _cues(sentence, place, before, after) if is_needed else Cues()
        yield slot, cues._replace(provisos=provisos, sequel=_sequel(sentence, place, slot))


def _sequel(sentence: Sentence, place: int, slot: Slot) -> Statement | None:
    for word in sentence.words[place + 1 : place + _WINDOW]:
        if isinstance(word, Slot) and word.statement.relations and not word.statement.role:
            return word.statement if word.formula == slot.formula else None
    return None


def _is_beside_next(sentence: Sentence, place: int) -> bool:
    slot, *rest = sentence.words[place : place + 2]
    return isinstance(slot, Slot) and any(_is_beside(word, slot) for word in rest)


def _cues(sentence: Sentence, start: int, before: Sentence | None, after: Sentence | None) -> Cues:
    slot = sentence.words[start]
    assert isinstance(slot, Slot)
    lead = list(sentence.words[max(0, start - _WINDOW) : start])
    unannounced = slot.display and not any(isinstance(word, str) for word in lead)
    if before and unannounced:
        is_preamble = before.words[0] in _DECLARING and _POINTERS.isdisjoint(_texts(before.words))
        lead = [*(() if is_preamble else before.words[-_WINDOW:]), ":", *lead]
        unannounced = is_preamble
    fresh = _since_display(lead, slot)
    end = start
    while end < len(sentence.words) and _is_beside(sentence.words[end], slot):
        end += 1
    rest = _until_slot(sentence.words[end : end + 25])
    text, near = plain(fresh), set(_texts(fresh))
    reply = after.words[:12] if after and slot.display and end == len(sentence.words) else ()
    is_denied = _denies(fresh) or not _LATE_DENIALS.isdisjoint(rest)
    loosely = re.findall(_LOOSENESS, " ".join([text, *rest]))
    return Cues(
        "denied" if is_denied else _stance(lead, slot.display),
        zeroing=says_zero(text),
        rearranging=re.search(_REARRANGING, text) is not None,
        system=slot.in_system or not near.isdisjoint(_SYSTEMS),
        modelling=not near.isdisjoint(("model", "assume", "suppose", "constraint", "satisfies")),
        appeal=min(_APPEALS.intersection([*near, *rest]), default=""),
        optimality=min(_OPTIMALITY.intersection([*near, *rest]), default=""),
        loosely=loosely[-1] if loosely else "",
        cites="ref" in near or "ref" in rest,
        doubted=re.search(_QUESTIONING, text) is not None or _is_retracted(reply),
        bare=not fresh or fresh == [":"],
        unannounced=unannounced,
        inside=any(_is_beside(word, slot) for word in sentence.words[max(0, start - 12) : start]),
        explains=not _EXPLAINING.isdisjoint(_texts(lead[-40:])),
    )


def _texts(sentence: Sequence[Word]) -> list[str]:
    return [word for word in sentence if isinstance(word, str)]


def _is_retracted(reply: Sequence[Word]) -> bool:
    """As by "False, since …" or "This is wrong"."""
    return re.match(_RETRACTING, plain(reply)) is not None


def _provisos(sentence: Sentence) -> frozenset[str]:
    found: set[str] = set()
    for _, slot in sentence.slots():
        statement = slot.statement
        nodes = [side.node for side in statement.sides if side.node is not None]
        kinds = {relation.kind for relation in statement.relations}
        is_range = len(nodes) > 2 or statement.role == "range"
        is_short = all(not node.parts for node in nodes) and (statement.role or not slot.display)
        if kinds and kinds <= _COMPARISONS and is_short and not is_range:
            found.update(filter(None, map(name_of, nodes)))
    return frozenset(found)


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
