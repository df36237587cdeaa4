"""All that one sentence declares, with how far each declaration reaches."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symderive.documents.outline.blocks import Sentence, Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.circumstances import Circumstance, circumstance_of
from symderive.documents.prose.clauses import declared_in
from symderive.documents.prose.conventions import conventions_in
from symderive.documents.prose.curvature import curvatures_in
from symderive.documents.prose.declarations import Declaration, declared_by
from symderive.documents.prose.decompositions import decompositions_in
from symderive.documents.prose.dependence import dependence_in
from symderive.documents.prose.independence import unnamed_strength
from symderive.documents.prose.networks import network_in
from symderive.documents.prose.phrases import group_at, phrase_end, plain, subject_of, text_at
from symderive.documents.prose.spectra import spectra_in
from symderive.documents.prose.stances import GRANTING, Stance, is_conditional, stance_of
from symderive.documents.prose.strays import speaks_of_all, stray_properties, unread_reasons
from symderive.documents.prose.supports import densities_with_support
from symderive.documents.trees import subjects_of
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import Property

# How far a hypothesis reaches. "lasting" outlives its section, and "nowhere" serves no proof.
Extent = Literal["nowhere", "sentence", "paragraph", "item", "statement", "section", "lasting"]

_SAID_OF = ("fact", "denied", "unread", "rank")
_FILLERS = english.words("a an and , also both again always thus therefore indeed clearly").union(
    *(phrase.split() for phrase in english.PROPERTIES)
)
_INTRODUCING = english.words("let suppose consider fix take given any")
_RESTRICTING = ("let", "take", "choose", "pick")
_ASSUMING = english.words("suppose assume assuming supposing")
_UNIVERSAL = english.words("any every arbitrary")
_UNIVERSAL_PAIRS = (("for", "all"), ("there", "exists"), ("a", "general"))
_ADVERBS = english.words("now again here instead")
_REPORTED = re.compile(
    r"\b(?:later|below|next (?:section|chapter|lecture)) (?:\S+ ){0,4}(?:assum|suppos|requir)"
    r"|\b(?:some|many|other|most) (?:\w+ ){1,2}(?:assum|suppos|requir|take)"
    r"|\b(?:might|could|would|sometimes) (?:\w+ )?(?:assum|suppos|requir)"
)
# "Hopfield assumed", but not "is assumed" or "as we assumed".
_PAST = re.compile(
    r"(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bhave )(?<!\bwe )\b(?:assumed|supposed|required) that"
)
_RETRACTING = re.compile(
    r"\b(?:drop\w*|relax\w*|remov\w+|lift\w*|without|no longer) (?:\w+ ){0,3}"
    r"(?:assum|restriction|requir|hypothes)"
    r"|\b(?:assumption|restriction|requirement|constraint)s? (?:is|are) (?:now )?"
    r"(?:dropped|relaxed|removed|lifted)"
)
# "Now add $v$ to $u$" changes u, unless the sentence goes on to draw something from the sum.
_ALTERING = re.compile(
    r"(?:^|; )(?:(?:now|next|then|,|we) ){0,3}(?:add|subtract) [^;]{0,80} (?:to|from) \$(?=$| [.;])"
)
_FOR_NOW = re.compile(
    r"\b(?:(?:suppose|assume) first|first (?:suppose|assume)|for (?:now|the moment|this part))\b"
)
_DEFINING = re.compile(r"\b(?:let|put|define|set|write|denote|consider)\b")
_GENERALISING = re.compile(
    r"^(?:\w+ )?(?:in general|(?:in|for) the general case|more generally"
    r"|for (?:an? )?(?:arbitrary|general) (?:\w+ ){0,2}(?:matri\w+|vectors?)(?! \$))\b"
)


class Said(NamedTuple):
    declaration: Declaration
    stance: Stance
    extent: Extent


class Predicate(NamedTuple):
    """What words say that a formula is. `properties` is empty unless they say just that."""

    slot: Slot
    stance: Stance
    last_word: str
    properties: tuple[Property, ...]


class Annotation(NamedTuple):
    """`introduces` says that the sentence brings in its symbols, as "let" does.

    `rebound` are the symbols that start afresh, as in "for any A". `retracts` is how long all that
    was supposed is set aside, as by "in general".
    `independence` is said of things that the sentence does not name, and so are the `strays`.
    It `generalises` if what follows owes nothing to the numbers of an example.
    """

    said: tuple[Said, ...]
    introduces: bool
    rebound: tuple[Node, ...]
    retracts: Extent
    claims: tuple[Predicate, ...]
    conventions: tuple[tuple[str, str], ...]
    independence: str
    is_foreign: bool
    circumstance: Circumstance | None
    strays: tuple[Property, ...]
    generalises: bool


def annotate(sentence: Sentence) -> Annotation:
    words = sentence.words
    texts = {word for word in words if isinstance(word, str)}
    slots = [(place, slot) for place, slot in sentence.slots() if slot.order != "skip"]
    found = [(place, one) for place, slot in slots for one in declared_by(slot.statement)]
    found += declared_in(words)
    found += (curvatures := list(curvatures_in(words)))
    # A function whose description was read whole has nothing unread in it.
    shaped = {one.subject for _, one in curvatures}
    shaped -= {one.subject for _, one in curvatures if one.kind == "unread"}
    found = [pair for pair in found if pair[1].kind != "unread" or pair[1].subject not in shaped]
    names_a_pair = any(one.kind in ("independent", "uncorrelated") for _, one in found)
    found += [(0, one) for one in (*dependence_in(words), *decompositions_in(sentence))]
    spectral = list(spectra_in(words))
    read = {
        x for _, one in spectral for x in (one.subject, *(one.other.parts[1:] if one.other else ()))
    }
    found = [x for x in found if x[1].kind not in ("unread", "named") or x[1].subject not in read]
    # The entries of a diagonal matrix do not make it a vector.
    diagonal = {
        x for _, one in spectral if one.detail == "diagonal" for x in (one.subject, one.other)
    }
    found = [
        x
        for x in found
        if x[1].kind not in ("tie", "length") or diagonal.isdisjoint((x[1].subject, x[1].other))
    ]
    found += [*spectral, *densities_with_support(words), *network_in(words)]
    is_foreign = len(texts) > 3 and texts.isdisjoint(english.COMMON) and not sentence.directive
    if is_foreign:
        # Words of another language may say anything of the symbols that they stand beside.
        subjects = filter(None, (subject_of(slot) for _, slot in slots if not slot.display))
        lone = (member for subject in subjects for member in subjects_of(subject))
        found += [(0, Declaration("unread", member, "foreign")) for member in lone]
    found += [(0, one) for one in _unread_restrictions(sentence, [one for _, one in found])]
    found += [(0, Declaration("unread", node, "exists")) for node in _existing(words)]
    found += [(0, one) for one in unread_reasons(words, [one for _, one in found])]
    text, stances = plain(words), {place: stance_at(words, place) for place, _ in found}
    return Annotation(
        tuple(Said(one, stances[at], extent_at(sentence, at, stances[at])) for at, one in found),
        not texts.isdisjoint(_INTRODUCING),
        tuple(_rebound(words)),
        "section" if _RETRACTING.search(text) else _if_general(text),
        tuple(_claims(words, slots, [one for _, one in found])),
        tuple(conventions_in(sentence)),
        "" if names_a_pair else unnamed_strength(words),
        is_foreign,
        circumstance_of(words),
        tuple(stray_properties(words, [one for _, one in found])),
        speaks_of_all(words) or _if_general(text) != "nowhere",
    )


def _if_general(text: str) -> Extent:
    return "sentence" if _GENERALISING.search(text) else "nowhere"


def stance_at(words: Sequence[Word], place: int) -> Stance:
    slot = words[place]
    is_display = isinstance(slot, Slot) and slot.display
    return stance_of(words[max(0, place - 80) : place], display=is_display, rest=words[place:][:25])


def extent_at(sentence: Sentence, place: int, stance: Stance) -> Extent:
    """How far the statement at this place of the sentence reaches, by its words alone."""
    if sentence.directive:
        return "lasting"
    words = sentence.words[max(0, place - 80) : place + 80]
    place, text = min(place, 80), plain(words)
    if stance in ("denied", "announced") or _REPORTED.search(text):
        return "nowhere"
    conditions = [at for at in range(len(words)) if is_conditional(words, at)]
    # "For λ > 0, define …" brings in λ for as long as the definition lasts.
    is_introduced = not conditions and text_at(words, 0) == "for" and _DEFINING.search(text)
    if (
        (stance == "supposed" and not is_introduced)
        or conditions
        and (stance not in GRANTING or conditions[0] < place)
    ):
        return "sentence"
    if _FOR_NOW.search(plain(words[:place])):
        return "paragraph"
    is_possible = re.search(r"\b(?:can|may|might) be (?:complex|singular|negative|zero)\b", text)
    return "sentence" if is_possible or "contradiction" in text or _PAST.search(text) else "lasting"


def _rebound(words: Sequence[Word]) -> Iterator[Node]:
    """The symbols of "for any $A$", "there exists $B$", "$A$ is arbitrary", "replace $x$ by"."""
    for place in range(len(words)):
        word, before = text_at(words, place), text_at(words, place - 1)
        subjects: list[Node] = []
        if word in _UNIVERSAL or (before, word) in _UNIVERSAL_PAIRS:
            subjects = group_at(words, phrase_end(words, place + 1))[0]
            subjects = subjects or _subjects_before(words, place - 1 - (before in ("a", "an")))
        elif word in ("replace", "replacing") and text_at(words, place + 2) in ("by", "with"):
            subjects = group_at(words, place + 1)[0]
        members = (member for subject in subjects for member in subjects_of(subject))
        yield from (one for one in members if not one.parts and one.text not in INDEX_LETTERS)
    if found := _ALTERING.search(text := plain(words)):
        target = subject_of(words[text.count(" ", 0, found.end())])
        yield from [target] if target and name_of(target) else []


def _subjects_before(words: Sequence[Word], verb: int) -> list[Node]:
    """The symbols of "$A$ and $B$ are" or "$v$ now be"."""
    verb -= text_at(words, verb) in _ADVERBS
    if text_at(words, verb) not in english.COPULAS:
        return []
    end = verb - (text_at(words, verb - 1) in _ADVERBS)
    is_plural = text_at(words, verb) != "is" and text_at(words, verb + 1) not in ("a", "an", "any")
    groups = (
        group_at(words, start) for start in range(max(0, end - 9 if is_plural else end - 1), end)
    )
    return next((subjects for subjects, after in groups if after == end), [])


def _existing(words: Sequence[Word]) -> Iterator[Node]:
    """A symbol that "exists" has some particular value, which the text does not give."""
    for place in range(1, len(words)):
        pair = text_at(words, place - 1), text_at(words, place)
        if pair in (("there", "exists"), ("there", "exist"), ("for", "some")):
            for subject in group_at(words, phrase_end(words, place + 1))[0]:
                yield from subjects_of(subject)


def _claims(
    words: Sequence[Word], slots: Sequence[tuple[int, Slot]], found: Sequence[Declaration]
) -> Iterator[Predicate]:
    """Each "$X$ is …" that ends in a mathematical property."""
    for place, slot in slots:
        if text_at(words, place + 1) not in ("is", "are") or subject_of(slot) is None:
            continue
        phrase = [text_at(words, at) for at in range(place + 2, phrase_end(words, place + 2))]
        phrase = [word for word in phrase if word not in english.ARRAY_NOUNS]
        is_owned = text_at(words, place - 1) == "of"
        if phrase and phrase[-1] in english.PREDICATES and phrase[0] != "the" and not is_owned:
            node = slot.statement.sides[0].node
            said = [one for one in found if one.subject is node and one.kind in _SAID_OF]
            held = [one.detail for one in said if one.kind == "fact"]
            is_whole = len(held) == len(said) and _FILLERS.issuperset(phrase)
            is_one = text_at(words, place + 1) == "is" and not slot.statement.relations
            properties = tuple(x for x in held if isinstance(x, Property) and is_whole and is_one)
            yield Predicate(slot, stance_at(words, place), phrase[-1], properties)


def _unread_restrictions(sentence: Sentence, found: list[Declaration]) -> Iterator[Declaration]:
    """The symbols of which a sentence supposes something that was not read."""
    words, said = sentence.words, plain(sentence.words).split()
    is_supposed = said[0] in _RESTRICTING or not _ASSUMING.isdisjoint(said)
    if sentence.directive or not is_supposed or text_at(words, 1) in ("us", "s"):
        return
    read = {name_of(node) for one in found for node in (one.subject, one.other) if node}
    for place, slot in sentence.slots():
        if any(relation.kind != "in" for relation in slot.statement.relations):
            return
        following = text_at(words, place + 1)
        has_verb = (
            following
            and following not in english.FUNCTION_WORDS
            and text_at(words, place - 1) == "that"
        )
        for node in subjects_of(subject) if (subject := subject_of(slot)) else ():
            if (name := name_of(node)) and (has_verb or name not in read):
                yield Declaration("unread", node, "restriction")
