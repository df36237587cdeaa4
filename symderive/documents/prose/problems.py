"""What words say of an optimum: "the minimiser of … over $w$ is …", "… is largest at …"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.outline.constraints import as_condition, constraints_at, marker_at
from symderive.latex.syntax.feasible import leading_optimum
from symderive.latex.syntax.tree import Node, items_of, spanning

Wanted = Literal["point", "value", "convex", "strictly convex"]


class Domain(NamedTuple):
    """`varied` are variables, perhaps with their sets. `sets` belong to whatever varies."""

    varied: tuple[Node, ...] = ()
    conditions: tuple[Node, ...] = ()
    sets: tuple[Node, ...] = ()


class Posed(NamedTuple):
    """`sense` is 1 for a minimum, -1 for a maximum, and 0 for the solution of a posed problem.

    With no `objective`, the words mean one that came before. `answers` are the formulas that they
    present, and `unread` is a word by which the problem may be confined further. "The minimum"
    `is_loose`, since authors say it of the point as well as of the value.
    """

    wanted: Wanted
    sense: int
    objective: Slot | None
    domain: Domain
    answers: tuple[Slot, ...]
    unread: str = ""
    is_loose: bool = False

    def is_about(self, slot: Slot) -> bool:
        return any(slot is one for one in self.answers or (self.objective,))


_TRIGGER = re.compile(
    r"m(?:in|ax)im|smallest|largest|least|greatest|lowest|highest|solution|solve[ds]|optim|conv?ex|concave"
)
_LEAST = r"(?:minim\w+|smallest|least|lowest)"
_EXTREME = (
    r"(?P<sense>minim(?:um|al)|maxim(?:um|al)|smallest|largest|least|greatest|lowest|highest)"
)
_QUALITY = r"(?:(?:unique|global|optimal|closed form|analytic|explicit|only) )*"
_FILLER = (
    r"(?:(?:then|thus|therefore|hence|indeed|simply|just|also|clearly|always|exactly|uniquely"
    r"|globally|given by|equal to|the (?:point|vector|matrix|number|value)|:|,) )*"
)
_NOUN = (
    r"(?:(?:the|this|that|our|squared|total|ridge|negative|log|least squares|weighted|quadratic"
    r"|regulari[sz]ed|mean|expected|function|loss|cost|objective|error|likelihood|sum|expression"
    r"|quotient|rayleigh|ratio|risk|distance|norm|variance|polynomial|form|bound|problem|entropy"
    r"|optimi[sz]ation|program|it) )"
)
_OBJECTIVE = rf"(?P<named>{_NOUN}*)(?:\$(?P<objective>\d+) )?"
_FORMULA = rf"(?P<named>{_NOUN}*)\$(?P<objective>\d+) "
_ANSWER = rf"{_FILLER}(?P<answers>\$\d+ (?:(?:, |and )*\$\d+ )*)"
_OF = rf"(?:(?:of|to) {_OBJECTIVE}(?:, )?)?"
_AT = r"(?:at|by|when|for|by (?:taking|choosing|setting))"
_REACHED = r"(?:attained|achieved|reached|obtained|found|located)"
_VERB = r"(?P<sense>minimi[sz]|maximi[sz])"

_THE = rf"(?:the|its|whose) {_QUALITY}"
_IS = rf"{_OBJECTIVE}(?:, )?is {_FILLER}"
_HAS = rf"{_OBJECTIVE}(?:, )?(?:has|attains|reaches|achieves|takes) (?:the |a |its )?{_QUALITY}"
_LIES = rf"(?:is {_FILLER}(?:{_REACHED} )?|occurs |lies )(?:at|when) "
_EQUALS = rf"{_OF}(?:is|equals) {_ANSWER}"

_FORMS: dict[Wanted, tuple[str, ...]] = {
    "point": (
        rf"{_VERB}er {_OF}(?:is|equals) (?:at )?{_ANSWER}",
        rf"(?:\$(?P<variable>\d+) )?(?:that|which) {_VERB}es {_OBJECTIVE}is {_ANSWER}",
        rf"{_IS}{_VERB}ed {_AT} {_ANSWER}",
        rf"{_IS}(?:at (?:its|a) )?{_EXTREME} (?:at|when|for) {_ANSWER}",
        rf"{_HAS}{_EXTREME} (?:value )?(?:(?:of )?\$(?P<value>\d+) )?(?:at|when) {_ANSWER}",
        rf"{_EXTREME} (?:value )?{_OF}{_LIES}{_ANSWER}",
        rf"(?P<answers>\$\d+ ){_FILLER}{_VERB}es {_FORMULA}",
        rf"(?P<answers>\$\d+ )is {_FILLER}(?:the|a) {_QUALITY}{_VERB}er (?:of {_OBJECTIVE})?",
        rf"{_VERB}ing {_FORMULA}(?:, )?(?:gives|yields|we (?:get|obtain|find)) {_ANSWER}",
        rf"{_HAS}(?:solution|optimum|{_VERB}er) {_ANSWER}",
        rf"{_IS}solved by {_ANSWER}",
        rf"{_THE}solution {_EQUALS}",
    ),
    "value": (
        rf"{_THE}(?:{_EXTREME}|optimal) (?:possible )?value {_EQUALS}",
        rf"{_THE}(?P<sense>minimum|maximum|infimum|supremum) {_EQUALS}",
        rf"{_HAS}(?:{_EXTREME}|optimal) value (?:of )?{_ANSWER}",
    ),
    "convex": (
        rf"{_FORMULA}is {_FILLER}(?:a )?(?:jointly )?(?P<strictly>strictly )?"
        r"(?P<sense>convex|concave) (?:function )?",
    ),
}
_PATTERNS = [
    (re.compile(rf"(?<!\S){x}"), wanted) for wanted, forms in _FORMS.items() for x in forms
]

_OVER = re.compile(
    r"(?:(?:as a function of|with respect to|w\.r\.t\.|wrt|with (?:the )?variables?"
    r"|over|among|on|in)"
    r" (?P<kind>(?:(?:all|the|every|real|nonzero|non zero|positive|nonnegative|non negative|unit|"
    r"symmetric|definite|semidefinite|numbers?|scalars?|vectors?|matrix|matrices|parameters?|"
    r"interval|weights?) )*))\$(?P<first>\d+) (?P<more>(?:and \$\d+ )*)(?P<with>with |satisfying )?"
)
# Left over, one of these may confine the problem, or take the claim back.
_CONFINING = frozenset(
    [
        "over",
        "among",
        "amongst",
        "subject",
        "s.t.",
        "constraint",
        "constraints",
        "constrained",
        "restricted",
        "within",
        "local",
        "locally",
        "satisfying",
        "feasible",
        "sphere",
        "ball",
        "simplex",
        "interval",
        "integer",
        "integers",
        "approximately",
        "roughly",
        "near",
        "on",
        "inside",
        "along",
    ]
)
_UNREAD = re.compile(
    r"(?<!\S)(?:over|among|subject to|under|on|within) (?:[^\s,]+ ){1,6}?(?=(?:is|has|gives) )"
)
_DENYING = frozenset(["not", "no", "never", "nor", "whether", "if", "suppose", "assume", "let"])


def problems_in(words: Sequence[Word]) -> Iterator[Posed]:
    if not any(isinstance(word, str) and _TRIGGER.search(word) for word in words):
        return
    kept, domain = _without_domain(words)
    text = _UNREAD.sub("", _spelt(kept))
    taken: set[str] = set()
    for pattern, wanted in _PATTERNS:
        for match in pattern.finditer(text):
            said = match.groupdict()
            places = re.findall(r"\d+", said.get("answers") or said["objective"])
            key = f"{wanted == 'convex'} {places[0]}"
            clause = re.split(r"[,;:] |then ", text[: match.start()])[-1].split()
            if key in taken or not _DENYING.isdisjoint(clause) or _is_owned(text, match, said):
                continue
            taken.add(key)
            posed = _posed(words, kept, domain, wanted, said, places)
            yield posed
            if value := said.get("value"):
                taken.add(f"False {value}")
                yield posed._replace(wanted="value", answers=(_slot(words, value),))


def _is_owned(text: str, match: re.Match[str], said: dict[str, str]) -> bool:
    """The subject of "the derivative of $f$ is smallest at" is not read."""
    before = text[: match.start()].split()[-1:]
    if "objective" in said and match.start("named") == match.start():
        is_whole = said["objective"] or said["named"].startswith(("the ", "this ", "it ", "our "))
        return not is_whole or before in (["of"], ["in"], ["and"], ["to"]) and not said["named"]
    has_of = "named" in said and said["named"] is not None
    return has_of and not (said["named"] or said["objective"])


def _spelt(kept: Sequence[tuple[int, Word]]) -> str:
    return "".join(f"{word} " if isinstance(word, str) else f"${at} " for at, word in kept)


def _slot(words: Sequence[Word], place: str) -> Slot:
    slot = words[int(place)]
    assert isinstance(slot, Slot)
    return slot


def _posed(
    words: Sequence[Word],
    kept: Sequence[tuple[int, Word]],
    domain: Domain,
    wanted: Wanted,
    said: dict[str, str],
    places: list[str],
) -> Posed:
    word = said.get("sense") or ""
    sense = 1 if re.match(rf"{_LEAST}|inf|convex", word + "e") else -1 if word else 0
    objective = _slot(words, said["objective"]) if said.get("objective") else None
    if said.get("variable") and (node := as_condition(_slot(words, said["variable"]).statement)):
        domain = domain._replace(varied=(node, *domain.varied))
    unread = next((x for _, x in kept if isinstance(x, str) and x in _CONFINING), "")
    if wanted == "convex":
        # Whatever else is said of a place or a variable is not read.
        after = _spelt([pair for pair in kept if pair[0] > int(places[0])])
        unread = unread or "".join(
            re.findall(
                r"con\w+ (?:function )?(in|for|when|whenever|only|if|iff|provided|as) ", after
            )
        )
        return Posed(
            "strictly convex" if said["strictly"] else wanted, sense, objective, domain, (), unread
        )
    answers = tuple(_slot(words, place) for place in places)
    is_loose = wanted == "value" and all(word != "value" for _, word in kept)
    return Posed(wanted, sense, objective, domain, answers, unread, is_loose)


def _without_domain(words: Sequence[Word]) -> tuple[list[tuple[int, Word]], Domain]:
    """Returns the words that are left, with their places, once the domain has been taken out."""
    varied: list[Node] = []
    conditions: list[Node] = []
    sets: list[Node] = []
    kept: list[tuple[int, Word]] = []
    place = 0
    while place < len(words):
        end = place
        if (
            (length := marker_at(words, place))
            and words[place] != "under"
            or _is_under(words, place)
        ):
            found, end = constraints_at(words, place + max(length, 1))
            before = next((x for _, x in reversed(kept) if x not in (",", ";")), None)
            conditions += () if found is None or _poses(before) else found
            end = place if found is None else end
        elif match := _OVER.match(_spelt(list(enumerate(words[place : place + 16], place)))):
            places = re.findall(r"\d+", f"{match['first']} {match['more']}")
            slots = [_slot(words, at) for at in places]
            if (read := _varied(slots, match["kind"].split())) is not None:
                end = int(places[-1]) + 1
                varied, conditions, sets = varied + read[0], conditions + read[1], sets + read[2]
                found, after = constraints_at(words, end + 1) if match["with"] else (None, end)
                conditions, end = conditions + (found or []), after if found else end
        if end == place:
            kept.append((place, words[place]))
        place = max(end, place + 1)
    return kept, Domain(tuple(varied), tuple(conditions), tuple(sets))


def _is_under(words: Sequence[Word], place: int) -> bool:
    return words[place] == "under" and any(
        x in ("constraint", "constraints") for x in words[place:][:3]
    )


def _poses(word: Word | None) -> bool:
    """Whether it is an optimum, under which the constraints stand already."""
    nodes = [side.node for side in word.statement.sides] if isinstance(word, Slot) else []
    return any(node and leading_optimum(node) for node in nodes)


def _varied(
    slots: Sequence[Slot], kind: list[str]
) -> tuple[list[Node], list[Node], list[Node]] | None:
    """Returns the variables, what the adjectives ask of them, and any set that stands alone."""
    varied, conditions, sets = [], [], []
    for slot in slots:
        chain = as_condition(slot.statement)
        if chain is None or slot.display:
            return None
        if chain.kind == "group" or r"\mathbb" in next(
            x.text for x in chain.walk() if x.text or not x.parts
        ):
            sets.append(chain)
            continue
        varied.append(chain)
        subject = chain.parts[0] if chain.kind == "relation" else chain
        conditions += [x for one in items_of(subject) for x in _asked_of(one, " ".join(kind))]
    is_lost = sets and any(_asked_of(sets[0], " ".join(kind)))
    return None if is_lost else (varied, conditions, sets)


def _asked_of(variable: Node, kind: str) -> Iterator[Node]:
    def number(text: str) -> Node:
        return Node("number", text, (), variable.end, variable.end)

    signs = {
        "positive semidefinite": "succeq",
        "positive definite": "succ",
        "non ?negative": ">=",
        "non ?zero": "!=",
        "positive(?! (?:semi)?definite)": ">",
    }
    for words, sign in signs.items():
        if re.search(words, kind):
            yield spanning("relation", sign, variable, number("0"))
    if "unit vector" in kind:
        yield spanning("relation", "=", spanning("group", "||", variable), number("1"))
    if "symmetric" in kind and "definite" not in kind:
        turned = spanning("sup", "", variable, Node("mark", "T", (), variable.end, variable.end))
        yield spanning("relation", "=", variable, turned)
