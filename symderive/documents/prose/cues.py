"""What the words around a formula say of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symderive.documents.outline.blocks import Sentence, Slot, Word
from symderive.documents.prose.flow import points_ahead
from symderive.documents.prose.lead_ins import other_matter
from symderive.documents.prose.phrases import group_at, numbered, phrase_end, plain, text_at
from symderive.documents.prose.problems import Posed, problems_in
from symderive.documents.prose.stances import (
    GRANTING,
    Stance,
    is_conditional,
    is_under_supposition,
    stance_of,
)
from symderive.documents.prose.vocabulary import words
from symderive.documents.trees import is_derivative
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import Node, items_of
from symderive.latex.syntax.vocabulary import INDEX_LETTERS

Result = Literal["", "optimum", "gradient", "hessian"]

_COMPARISONS = {"=", "!=", "<", ">", "<=", ">="}
_EXPLAINING = words("where with here")
_LATE_DENIALS = re.compile(r"\b(?:is|are) (?:\w+ )?(?:false|wrong|incorrect|nonsense)\b|^fails\b")
# What may stand before such a verb, if the formula is its subject.
_OF_FORMULA = re.compile(r"(?:(?!the )\w+ |[,;] )*")
_ZEROING = re.compile(
    r"\b(?:set|sets|setting|equat(?!ion)\w+|put|putting|forc\w+)\b.{0,80}"
    r"\b(?:to|equal|=) (?:zero|0)\b"
    r"|\bvanish|\bfirst order (?:\w+ )?condition|\bstationar(?:ity|y point)|\bzeroing\b"
    r"|\b(?:gradient|derivative)s? (?:\S+ ){0,4}(?:is|be|equals?|are) (?:equal to )?(?:zero|0)\b"
)
_IS_ZERO = re.compile(r"\$(\d+) (?:[,.] )?(?:which|(?:and )?(?:this|it)) (?:is|equals) zero\b")
_REARRANGING = re.compile(
    r"\b(?:rearrang|solving|solved|multiply|premultiply|divid|simplif|collect|isolat|equivalently"
    r"|expanding|cancel|factoring|transposing|inverting|solve for)"
)
_RESULTS: dict[Result, re.Pattern[str]] = {
    "optimum": re.compile(
        r"\b(?:(?:min|max)imi[sz](?:e|er|ed|ing|es)|optim(?:um|al|ality)|solution|mle|minimum|maximum)\b"
    ),
    "gradient": re.compile(
        r"\b(?:gradient|derivative|jacobian)\b(?! (?:(?:de|a)scent|step|method))"
    ),
    "hessian": re.compile(r"\bhessian\b"),
}
_SYSTEMS = words("system systems simultaneous simultaneously coupled conditions constraints kkt")
# These may bring in knowledge that no formula states.
_APPEALS = words(
    "equilibrium steady converges convergence limit perpendicular orthogonality orthonormality "
    "eigenvector eigenvectors eigenvalue eigenvalues independence uncorrelated vanishes commute "
    "commutes commuting commutative symmetry invariance invariant centred centered einstein "
    "convention abuse broadcasting special surrogate pretend pretending replaces"
)
# With these, the sides are not meant to be quite equal.
_LOOSENESS = re.compile(
    r"\b(?:ignor\w+|neglect\w*|drop\w*|omit\w*|absorb\w*|discard\w*|approximat\w+|rescal\w+"
    r"|modulo|mod|proportional|negligible|(?<!add )(?<!adds )(?<!sum )(?<!sums )up to"
    r"|(?<=up to )sign|(?<=up to a )sign|roughly"
    r"|linearis\w+|lineariz\w+|(?:first|second) order(?! (?:\w+ )?condition)|field with)\b"
)
_QUESTIONING = re.compile(
    r"\b(?:true or false|prove or disprove|is it true|what is wrong|which of (?:these|the follow)"
    r"|(?:find|spot) the (?:error|mistake|flaw|bug)|guess\w*|naive(?! bayes)\w*|wrote"
    r"|might (?:think|expect|hope)|common (?:error|mistake)|fallac\w+|wrong|nonsense)"
)
_RETRACTING = re.compile(
    r"(?:false|wrong|incorrect|no ,)|(?:this|that|but|however|what)\b.*"
    r"\b(?:false|wrong|incorrect|nonsense|not (?:quite )?(?:work|right|true|correct|hold))"
)
_EXHIBITING = re.compile(r"\b(?:eigenvectors?|null vectors?|(?:a|one) (?:\w+ ){0,2}solution)\b")
_EXCHANGING = re.compile(r"\b(?:replac|substitut|plug)|\bin (?:its )?place\b|\binstead of\b")
_DECLARING = words("let suppose assume consider take fix given define")
_WINDOW = 80


class Cues(NamedTuple):
    """`appeal` is a nearby word that may justify a step by something unread.

    `result` says that the words present the formula as an optimum or a derivative, and they may
    name its `variables`. `loosely` is a word by which the sides need not be equal, and
    `provisos` are the names that the sentence restricts, as in "if i ≠ j". `bare` says that no
    word stands between this formula and the display before it, `inside` that the nearest words
    are in the formula itself, and `explains` that "where" comes before. `sequel` is the next
    equation of the formula, and `other_matter` are leading words that are no part of the working.
    It `exhibits` one solution of many, such as an eigenvector. The words put one of the
    `exchanged` names in the place of another.
    It is `under_supposition` if the sentence opens with "suppose" and has drawn nothing since.
    The sentence speaks of all values of the `quantified` names. `posed` is what it claims of an
    optimum, where this formula is the answer or is called convex.
    """

    stance: Stance = ""
    zeroing: bool = False
    rearranging: bool = False
    system: bool = False
    conditional: bool = False
    constrains: bool = False
    constant: bool = False
    result: Result = ""
    variables: tuple[Node, ...] = ()
    appeal: str = ""
    loosely: str = ""
    cites: tuple[str, ...] = ()
    questioned: bool = False
    provisos: frozenset[str] = frozenset()
    bare: bool = False
    inside: bool = False
    explains: bool = False
    sequel: Statement | None = None
    other_matter: str = ""
    is_alternative: bool = False
    under_supposition: bool = False
    exhibits: bool = False
    exchanged: frozenset[str] = frozenset()
    quantified: frozenset[str] = frozenset()
    posed: tuple[Posed, ...] = ()

    @property
    def by(self) -> Node | None:
        return self.variables[0] if self.variables else None


def cues_in(
    sentence: Sentence, before: Sentence | None, after: Sentence | None
) -> Iterator[tuple[Slot, Cues]]:
    """Statements that stand side by side in a formula share their cues."""
    cues, provisos, quantified = Cues(), _provisos(sentence), _quantified(sentence)
    problems = list(problems_in(sentence.words))
    for place, slot in sentence.slots():
        posed = tuple(one for one in problems if one.is_about(slot))
        if not (place and _is_beside(sentence.words[place - 1], slot)):
            cues = _cues(sentence, place, before, after)
            cues = cues._replace(provisos=provisos, quantified=quantified)
        yield slot, cues._replace(sequel=_sequel(sentence, place, slot), posed=posed)


def says_zero(said: Sequence[Word]) -> bool:
    return _ZEROING.search(plain(said)) is not None


def _calls_slope_zero(said: Sequence[Word], fresh: int) -> bool:
    """Whether "this is zero" follows a derivative, within the last `fresh` words."""
    for found in _IS_ZERO.finditer(numbered(said)):
        slot = said[int(found[1])]
        head = slot.statement.sides[0].node if isinstance(slot, Slot) else None
        if head and is_derivative(head) and found.string.count(" ", found.end()) < fresh:
            return True
    return False


def asks(said: Sequence[Word]) -> bool:
    """Whether the words leave it open that what follows is false."""
    return _QUESTIONING.search(plain(said)) is not None


def _sequel(sentence: Sentence, place: int, slot: Slot) -> Statement | None:
    for word in sentence.words[place + 1 : place + _WINDOW]:
        if isinstance(word, Slot) and word.statement.relations and not word.statement.role:
            return word.statement if word.formula == slot.formula else None
    return None


def _cues(sentence: Sentence, start: int, before: Sentence | None, after: Sentence | None) -> Cues:
    slot = sentence.words[start]
    assert isinstance(slot, Slot)
    own = sentence.words[max(0, start - _WINDOW) : start]
    is_unannounced = slot.display and not any(isinstance(word, str) for word in own)
    borrowed = before.words[-_WINDOW:] if before and is_unannounced and _leads_on(before) else ()
    lead = [*borrowed, ":", *own] if borrowed else list(own)
    fresh = _since_display(lead, slot)
    end = start
    while end < len(sentence.words) and _is_beside(sentence.words[end], slot):
        end += 1
    following = sentence.words[end : end + 25]
    rest = _until_slot(following)
    text, near = plain(fresh), {word for word in fresh if isinstance(word, str)}
    reply = after.words[:12] if after and slot.display and end == len(sentence.words) else ()
    stance = stance_of(lead, display=slot.display, rest=following)
    if borrowed and stance in (*GRANTING, "denied", "announced", "cited"):
        # These govern their own sentence only, unless it points ahead.
        stance = stance if stance in GRANTING and points_ahead(borrowed) else "mentioned"
    if stance == "imposed" and re.match(r"(?:equal )?to zero\b", " ".join(rest)):
        stance = "cited"  # in "setting ∇f = g to zero", only the zero is imposed
    tail = before.words[-2:] if before else ()
    denial = _LATE_DENIALS.search(" ".join(rest))
    is_denied = denial is not None and _OF_FORMULA.fullmatch(denial.string[: denial.start()])
    loosely = _LOOSENESS.findall(" ".join([text, *rest]))
    return Cues(
        "denied" if is_denied else stance,
        zeroing=says_zero(fresh) or _calls_slope_zero([*tail, *own], len(fresh)),
        rearranging=_REARRANGING.search(text) is not None,
        system=slot.in_system or not near.isdisjoint(_SYSTEMS),
        constrains=re.search(r"\b(?:subject to|constraints?)\b|s\.t\.", text) is not None,
        constant=re.search(r"\bconstant|\bnot depend|\bindependent of", text) is not None,
        conditional=any(is_conditional(own, place) for place in range(len(own))),
        result=_result(fresh[-16:]),
        variables=_variables(fresh),
        exhibits=_EXHIBITING.search(text) is not None,
        exchanged=_lone_names(fresh) if _EXCHANGING.search(text) else frozenset(),
        under_supposition=is_under_supposition(own),
        is_alternative=text_at(own, len(own) - 1) == "or",
        appeal=min(_APPEALS.intersection([*near, *rest]), default=""),
        loosely=loosely[-1] if loosely else "",
        cites=_cited(sentence, start - len(fresh), start, before if borrowed else None),
        questioned=sentence.is_question
        or asks(fresh)
        or bool(_RETRACTING.match(plain(reply)) or denial and not is_denied),
        bare=not fresh or fresh == [":"],
        inside=any(_is_beside(word, slot) for word in sentence.words[max(0, start - 12) : start]),
        explains=any(word in _EXPLAINING for word in lead[-40:] if isinstance(word, str)),
        other_matter=other_matter(fresh, before.words[-_WINDOW:] if before else ()),
    )


def _lone_names(said: Sequence[Word]) -> frozenset[str]:
    slots = (word for word in said if isinstance(word, Slot) and not word.statement.relations)
    nodes = (slot.statement.sides[0].node for slot in slots)
    return frozenset(name_of(node) or "" for node in nodes if node)


def _leads_on(sentence: Sentence) -> bool:
    """A sentence that only declares says nothing of a display that follows it."""
    is_complete = re.search(r"\b(?:assum|suppos)\w* that \$ \w", plain(sentence.words))
    declares = is_complete or text_at(sentence.words, 0) in _DECLARING
    return points_ahead(sentence.words) or not declares


def _result(lead: Sequence[Word]) -> Result:
    """The last such noun, unless another equation stands between it and the formula."""
    cuts = [k + 1 for k, word in enumerate(lead) if isinstance(word, Slot) and _equates(word)]
    text = plain(lead[max(cuts, default=0) :])
    found = [(m.start(), kind) for kind, noun in _RESULTS.items() for m in noun.finditer(text)]
    return max(found)[1] if found else ""


def _equates(slot: Slot) -> bool:
    return any(relation.kind == "=" for relation in slot.statement.relations)


def _variables(lead: Sequence[Word]) -> tuple[Node, ...]:
    for place, word in reversed(list(enumerate(lead))):
        is_named = plain(lead[max(0, place - 2) : place]).endswith(
            ("respect to", "w.r.t.", "wrt", "function of", "depend on")
        )
        if is_named and isinstance(word, Slot):
            group = [word.statement.sides[0].node, *group_at(lead, place)[0][1:]]
            return tuple(one for node in group if node for one in items_of(node))
    return ()


def _cited(sentence: Sentence, start: int, end: int, before: Sentence | None) -> tuple[str, ...]:
    """The labels in the lead, and the equation numbers that are typed there."""
    labels = [label for place, label in sentence.references if start <= place <= end]
    labels += [label for _, label in before.references] if before else []
    typed = re.findall(r"\( (\d[\d.]*[a-z]?) \)", plain(sentence.words[max(0, start) : end]))
    return (*labels, *typed)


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


def _quantified(sentence: Sentence) -> frozenset[str]:
    nodes: list[Node | None] = []
    said = sentence.words
    for place, word in enumerate(said):
        if isinstance(word, Slot):
            nodes += [word.statement.sides[0].node] * (word.statement.role == "forall")
        elif word in ("any", "every", "all", "each"):
            nodes += group_at(said, phrase_end(said, place + 1))[0]
    names = (name_of(one) for node in nodes if node for one in items_of(node))
    return frozenset(name for name in names if name and name not in INDEX_LETTERS)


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
