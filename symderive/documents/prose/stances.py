"""How the clause that leads up to a statement puts it: asserted, supposed, denied and so on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose.phrases import plain, text_at, word_at
from symderive.documents.prose.vocabulary import words

Stance = Literal[
    "",
    "asserted",  # as following from what went before: "hence", "this gives"
    "cited",  # as known already: "since", "recall that"
    "announced",  # as yet to be shown: "show that", "we claim"
    "stated",  # by a verb that serves definitions and claims alike: "is", "is given by"
    "mentioned",  # by a word that serves conditions and claims alike: "equation", "satisfies"
    "defined",
    "imposed",
    "supposed",
    "denied",
]

CLAIMING: tuple[Stance, ...] = ("asserted", "cited", "announced")
GRANTING: tuple[Stance, ...] = ("defined", "imposed", "supposed")

_CONDITIONALS = words("if iff when whenever unless whether provided until case cases")
_WORDS: dict[Stance, frozenset[str]] = {
    "asserted": words(
        "then thus hence therefore so get gets got obtain obtains obtained gives give giving "
        "yields yield yielding follows implies imply implying becomes become simplifies reduces "
        "find finds see shows conclude consequently deduce arrive leads leading indeed ergo "
        "whence rewrite rewritten expanded means tells"
    ),
    "cited": words(
        "since because using use used uses recall recalling note noting notice observe know "
        "identity identities rule lemma fact property holds definition"
    ),
    "announced": words("show prove verify claim goal check"),
    "stated": words("is are have has reads equals be"),
    "mentioned": words(
        "satisfy satisfies obey obeys given consider constraint constraints "
        "condition conditions equation equations system model problem solution solutions update "
        "iteration recursion want need needs seek"
    ),
    "defined": words(
        "let letting define defines defined defining denote denotes denoted denoting "
        "write writing put putting set call called where abbreviate introduce introducing notation"
    ),
    "imposed": words(
        "assume assumes assuming assumed suppose supposing satisfying subject s.t. such require "
        "requires requiring required must solve solves impose enforce choose "
        "choosing chosen setting assumption assumptions hypothesis"
    ),
    "supposed": _CONDITIONALS,
}
TELLING = frozenset().union(*_WORDS.values())
_STANCE_OF = {word: stance for stance, found in _WORDS.items() for word in found}
# A clause that opens with one of these is subordinate, so what follows its comma is asserted.
_SUBORDINATING = (_WORDS["asserted"] | _CONDITIONALS).union(
    words("since because as by from after with now finally also moreover furthermore similarly")
)
_CLAUSE_ENDS = words(", ; then so but hence therefore thus )")
_CONCLUDING = words("; then so hence therefore thus since because we")
_DENYING = re.compile(
    r"\b(?:not|never|cannot|\w+n t|nicht|pas) (?:\w+ ){0,2}?"
    r"(?:true|hold|have|write|say|case|impl\w+|mean|follow|conclude|assume|expect|get|gilt|vrai)\b"
    r"|\b(?:false|wrong\w*|incorrect\w*|mistake\w*|erroneous\w*|tempt\w+|disprove|lose|falsch|faux)\b"
    # In "on a mistake we have", the word belongs to another phrase than the statement does.
    r"(?!(?: (?!that\b|if\b|when\b)\w+)* we\b)"
)
_PHRASAL = words("arrive arrives arrived arriving up left us")
_LONGEST_CLAUSE = 40


def stance_of(lead: Sequence[Word], *, display: bool, rest: Sequence[Word] = ()) -> Stance:
    """`lead` holds the words before the statement, and `rest` those after it."""
    lead = _without_aside(lead[-2 * _LONGEST_CLAUSE :])
    start = _clause_start(lead)
    if _DENYING.search(plain(lead[start:][-14:])) and "necessarily" not in lead[start:]:
        return "denied"
    if re.search(r"(?:i\.e\.|, that is|namely)(?: [,:])?$", plain(lead[-4:])):
        return _restated(lead)
    if text_at(lead, len(lead) - 1) in (",", ";"):
        return _after_comma(lead[:-1], display, rest)
    if not display and (place := _joined_display(lead)) is not None:
        return stance_of(lead[:place], display=True)
    return _governing(lead, display)


def _joined_display(lead: Sequence[Word]) -> int | None:
    """The place of the displayed statement to which "and" adds this one."""
    place = len(lead) - 2 - (text_at(lead, len(lead) - 2) == ",")
    word = word_at(lead, place)
    is_statement = isinstance(word, Slot) and word.display and word.statement.relations
    return place if is_statement and lead[-1] == "and" else None


def is_under_supposition(lead: Sequence[Word]) -> bool:
    texts = [word for word in lead if isinstance(word, str)]
    is_opened = not {"suppose", "assume"}.isdisjoint(texts[:3])
    return is_opened and _CONCLUDING.isdisjoint(texts) and _WORDS["announced"].isdisjoint(texts)


def _without_aside(lead: Sequence[Word]) -> Sequence[Word]:
    """In "assume, for contradiction, that" the verb governs what follows the commas."""
    commas = [place for place, word in enumerate(lead) if word == ","]
    for first, second in pairwise(commas):
        if text_at(lead, second + 1) == "that" and text_at(lead, first - 1) in TELLING:
            return [*lead[:first], *lead[second + 1 :]]
    return lead


def is_conditional(said: Sequence[Word], place: int) -> bool:
    """ "In the case" opens a supposition; "in this case" and "is a special case" do not."""
    word, before = text_at(said, place), plain(said[max(0, place - 3) : place]).split()
    if word not in ("case", "cases"):
        return word in _CONDITIONALS
    is_opened = not before or not words("in for consider as").isdisjoint(before)
    return is_opened and words("this that our both all").isdisjoint(before)


def _clause_start(lead: Sequence[Word]) -> int:
    ends = (place + 1 for place in range(len(lead)) if text_at(lead, place) in _CLAUSE_ENDS)
    return max(ends, default=0)


def _after_comma(lead: Sequence[Word], display: bool, rest: Sequence[Word]) -> Stance:
    """The statement is one more of a list, or the main clause, or spells out a noun before it."""
    if not lead:
        return ""
    start = max((place + 1 for place, word in enumerate(lead) if word in (",", ";")), default=0)
    first, last = text_at(lead, start), lead[-1]
    first = text_at(lead, start + 1) if first in ("and", "but", ":") else first
    if isinstance(last, Slot) and last.display == display:
        before = stance_of(lead[:-1], display=display)
        goes_on = any(word in (",", "then") for word in rest if isinstance(word, str))
        if before not in ("supposed", "cited") or goes_on:
            return before
    if first in _SUBORDINATING or first.endswith("ing"):
        return "asserted"
    before = _governing(lead, display)
    is_apposed = not isinstance(last, Slot) and before in ("mentioned", "defined", *CLAIMING)
    return before if is_apposed else ""


def _governing(lead: Sequence[Word], display: bool) -> Stance:
    """The nearest telling word of the clause decides. A weak one waits for a better."""
    found: Stance = ""
    is_joined = text_at(lead, len(lead) - 1) in ("and", "with", "or")
    for place in range(len(lead) - 1, max(-1, len(lead) - _LONGEST_CLAUSE), -1):
        word = lead[place]
        if isinstance(word, Slot):
            if (found and word.statement.relations) or (display and word.display and not is_joined):
                break
            continue
        if word in (",", ";") and (found or (display and not is_joined)):
            is_inferred = found == "stated" and text_at(lead, place - 1) in _WORDS["asserted"]
            return "asserted" if is_inferred else found
        stance = _stance_at(lead, place)
        if found == "mentioned":
            if stance in ("supposed", "imposed", *CLAIMING):
                return stance if stance in GRANTING else found
        elif stance in ("stated", "mentioned"):
            found = stance
        elif stance and not (found and stance == "defined" and word != "where"):
            return stance
    return found


def _restated(lead: Sequence[Word]) -> Stance:
    """What follows "that is" spells out the clause before, which may be a supposition."""
    stances = (_stance_at(lead, place) for place in reversed(range(len(lead))))
    return next((one for one in stances if one in ("supposed", "imposed", "asserted")), "")


def _stance_at(lead: Sequence[Word], place: int) -> Stance:
    word, following = text_at(lead, place), text_at(lead, place + 1)
    before = plain(lead[max(0, place - 3) : place]).split()
    if word == "solve" and following == "for":
        return "asserted" if "can" in before else "mentioned"
    is_sought = word == "for" and not words("look looking search solve").isdisjoint(before[-1:])
    if is_sought:
        return "defined" if place == len(lead) - 1 else ""
    if place == len(lead) - 1 and word in ("with", "at", "for"):
        if word != "for" and _PHRASAL.intersection(before[-1:]):
            return "asserted"  # it belongs to the verb: "arrive at", "end up with"
        return "defined" if word == "with" else "supposed"
    earlier = word_at(lead, place - 1)
    is_new_clause = earlier == "," or isinstance(earlier, Slot) and earlier.display
    if word == "while" and place == len(lead) - 1 and not is_new_clause:
        return "supposed"  # the test of a loop
    if word in ("take", "fix", "pick") and not following:
        return "defined"
    if word == "must" and following == "have":
        return "mentioned"
    if word == "given" and following in ("by", "as"):
        return "stated"
    if word in ("write", "written", "expressed") and not words("can may also").isdisjoint(before):
        return "asserted"
    if word == "have" and "we" in before:
        return "stated" if "must" in before else "asserted"
    if word in _WORDS["announced"] and "for" in lead[place:] and "that" not in lead[place:]:
        return ""
    if word in ("satisfy", "satisfies") and before[-1:] in (["that"], ["which"]):
        return "imposed"
    if word == "such" and following != "that" or word == "follows" and before[-1:] == ["as"]:
        return ""
    if word in ("equation", "equations") and following in ("(", "ref"):
        return ""
    if word in _CONDITIONALS and not is_conditional(lead, place):
        return ""
    return _STANCE_OF.get(word, "")
