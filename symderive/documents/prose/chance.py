"""What a sentence says of random variables: independences, laws in words, and its subject."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.phrases import plain, subject_of, text_at, word_at
from symderive.documents.prose.qualifiers import is_disowned
from symderive.documents.trees import subjects_of, unwrapped
from symderive.latex.syntax.chance import Distribution, sides_of_bar
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Kind, Node, items_of

Group = tuple[Node, ...]

# What a text is about bears on how its formulas are read, and on what it may leave unsaid.
TOPICS = {
    name: re.compile(pattern)
    for name, pattern in {
        "probability": r"probab|densit|distribut|random|likelihood|prior\b|posterior|bayes|entropy"
        r"|expect|marginal|divergence|\bevents?\b|\b(?:pdf|pmf)\b",
        "polynomial": r"polynomial",
        "prior": r"\bprior|posterior|bayesian|evidence",
        # A sample is called independent, with no condition and no denial.
        "sample": r"^(?!.*(?:\bnot\b|n't|\bnon\b|conditional|linear"
        r"|independent\w* (?:given|variab)))"
        r"(?=.*\b(?:samples?|examples|observations|data|points|draws|trials|measurements)\b)"
        r".*(?:\bi\.?i\.?d|\bindependent(?:ly)?\b(?! of (?!each|one)))",
        "information": r"entrop|information",
        "events": r"\bevents?\b",
        "general": r"\bno (?:\w+ )?independence|\bnot (?:\w+ ){0,3}independent|\bdependent\b"
        r"|\b(?:arbitrary|any|general) (?:\w+ ){0,3}(?:variables|events|densit|distribution|joint)",
        "structure": r"markov|graph|network|naive|hmm|hidden|\bmodel|mixture|latent|factori[sz]"
        r"|exchangeab|memoryless|separat|filter|sampl|assum|random\w*ed",
        "special": r"uniform|\bflat\b|equal(?:ly)? (?:prior|likel|probab)|symmetric (?:prop|distr)"
        r"|improper|informative|stationar|balance|determinis",
        "exhaustive": r"\bbinary|\btwo (?:class|hypothes|values|outcomes)|partition|exhaustive",
        "overlap": r"disjoint|exclusive|partition|subset|contained|\bimplies\b",
        "trials": r"\b(?:number of|counts?(?: the)?) (?:\w+ )?(?:trials|tosses|flips|attempts)\b",
        "rate": r"\brate\b",
        "scale": r"\bscale\b",
    }.items()
}
_INDEPENDENT, _IID = ("independent", "independently"), ("iid", "i.i.d.", "i.i.d")
_DISJOINT = ("disjoint", "exclusive")
_CONDITIONS = ("given", "conditional", "conditioned", "conditionally", "conditioning")
_LINKING = english.COPULAS | english.words(
    "all both also again still now then thus hence therefore to assumed taken drawn sampled "
    "generated two three random variables events mutually jointly statistically conditionally and ,"
)
_VERBS = english.COPULAS | english.words("has have follows follow")
_AROUND_A_LAW = _VERBS | english.words(
    "a an the as with distributed distribution law random variable variables vector noise success "
    "multivariate standard independent iid i.i.d. two"
)
_VARIABLES = re.compile(r"variables?|events?|vectors?")
_KEPT = re.compile(
    r"(?:function of|depend(?:ing|s)? on|free of|involv\w+|constants? in|respect to)$"
)
_SLACK = re.compile(r"const|\bterms?\b|\bfactors?\b|\bup to\b|as a function|proportional")
# Each adjective with its family, and the words that may bring in its parameters, in order.
_LAWS = {
    "exponential": ("Exponential", ["rate|parameter"]),
    "poisson": ("Poisson", ["rate|parameter|mean|intensity"]),
    "bernoulli": ("Bernoulli", ["parameter|probability|mean"]),
    "binomial": ("Binomial", ["parameters", "and"]),
    "beta": ("Beta", ["parameters", "and"]),
    "gamma": ("Gamma", ["shape", "rate"]),
    "normal": ("Normal", ["mean", "(?:co)?variance(?: matrix)?"]),
    "gaussian": ("Normal", ["mean", "(?:co)?variance(?: matrix)?"]),
    "uniform": ("Uniform", ["on|over|interval"]),
}


class Apart(NamedTuple):
    """The `groups` are independent of each other, or else disjoint. `place` is that of the word.

    If they are `alike`, they have one law, and so have all the members of a family among them.
    """

    place: int
    groups: tuple[Group, ...]
    given: Group = ()
    alike: bool = False
    disjoint: bool = False


def topics_in(words: Sequence[Word]) -> list[str]:
    text = plain(words)
    return [name for name, pattern in TOPICS.items() if pattern.search(text)]


def variables_in(words: Sequence[Word]) -> Iterator[tuple[Node, bool]]:
    """Yields each symbol that is called a variable or an event, and whether a random one."""
    for place, word in enumerate(words):
        if not isinstance(word, str) or not _VARIABLES.fullmatch(word):
            continue
        start = place
        while start > place - 6 and text_at(words, start - 1).isalpha():
            start -= 1
        is_predicate = text_at(words, start) in (*english.COPULAS, *english.DETERMINERS)
        after = _group_after(words, place + 1)[0] if _members(word_at(words, place + 1)) else ()
        is_random = "random" in words[start:place]
        if is_random or not word.startswith("vector"):
            group = after or (_group_before(words, start) if is_predicate else ())
            yield from ((node, is_random) for node in group)


def kept_in(words: Sequence[Word]) -> Group:
    """Returns the variables that a constant is said to be free of."""
    for place, word in enumerate(words if _SLACK.search(plain(words)) else ()):
        lead = plain(words[max(0, place - 3) : place])
        if isinstance(word, Slot) and (_KEPT.search(lead) or lead.endswith("independent of")):
            return _group_after(words, place)[0]
    return ()


def _members(word: Word | None) -> Group:
    node = subject_of(word)
    found = tuple(subjects_of(unwrapped(node))) if node else ()
    return found if all(map(name_of, found)) else ()


def _group_after(words: Sequence[Word], place: int) -> tuple[Group, int]:
    """Returns the symbols of "the data $D$ and the label $y$", and the place after them."""
    found: Group = ()
    end = place
    while True:
        start = place
        while place < start + 4 and (text := text_at(words, place)).isalpha():
            if text in english.COPULAS or text in _CONDITIONS or text in english.BREAKS:
                return found, end
            place += 1
        if not (members := _members(word_at(words, place))):
            return found, end
        found, end = found + members, place + 1
        joints = [text_at(words, end), text_at(words, end + 1)]
        is_listed = joints[0] == "," and (joints[1] == "and" or _is_listed_on(words, end + 1))
        if joints[0] != "and" and not is_listed:
            return found, end
        place = end + 1 + (joints == [",", "and"])


def _is_listed_on(words: Sequence[Word], place: int) -> bool:
    """After "given $z$, $x$ and $y$ are …", the list is another clause's."""
    ahead = plain(words[place : place + 8])
    return bool(re.match(r"\$", ahead)) and not re.match(
        r"\$(?: (?:,|and|\$))* (?:is|are)\b", ahead
    )


def _group_before(words: Sequence[Word], end: int) -> Group:
    found: Group = ()
    while members := _members(word_at(words, end - 1)):
        found, end = members + found, end - 1
        is_condition = any(x in _CONDITIONS for x in words[max(0, end - 4) : max(0, end - 2)])
        if text_at(words, end - 1) not in (",", "and") or is_condition and words[end - 1] == ",":
            break
        end -= 1 + (plain(words[max(0, end - 2) : end]) == ", and")
    return found


def _given_in(words: Sequence[Word], place: int) -> Group | None:
    """Returns the conditions in the clause of a word, or None if some are not read."""
    ends = [k for k, word in enumerate(words) if word == ";"]
    first, last = (
        max([0, *(k for k in ends if k < place)]),
        min([len(words), *(k for k in ends if k > place)]),
    )
    for at in sorted(range(first, last), key=lambda k: abs(k - place)):
        is_on = text_at(words, at + 1) in ("on", "upon")
        is_given = words[at] == "given" and text_at(words, at + 1) not in ("by", "that", "as")
        if is_given or words[at] in _CONDITIONS and is_on:
            return _group_after(words, at + 1 + is_on)[0] or None
    return None if "conditionally" in words[first:last] else ()


def independences_in(words: Sequence[Word]) -> Iterator[Apart | None]:
    """None stands for a word about independence that was not read."""
    for place, word in enumerate(words):
        if isinstance(word, Slot):
            yield from _in_formula(place, word)
        elif word in (*_INDEPENDENT, *_IID, *_DISJOINT) and not is_disowned(words, place):
            yield from _by_family(_in_words(words, place), words)
        elif word == "independence" and not is_disowned(words, place):
            yield None


def _by_family(apart: Apart | None, words: Sequence[Word]) -> Iterator[Apart | None]:
    """Independent pairs (x_i, y_i) are two families, and nothing parts an x_i from its y_i."""
    members = tuple(x for group in apart.groups for x in group) if apart else ()
    slots = (side.node for word in words if isinstance(word, Slot) for side in word.statement.sides)
    tuples = (part for node in slots if node for part in node.walk() if part.text == "(")
    if apart and members[1:] and any(items_of(unwrapped(x)) == members for x in tuples):
        yield from (apart._replace(groups=((x,),)) if x.parts else None for x in members)
    else:
        yield apart


def _in_formula(place: int, slot: Slot) -> Iterator[Apart | None]:
    signs, (left, *rest) = slot.statement.relations, [side.node for side in slot.statement.sides]
    if len(signs) != 1 or left is None:
        return
    if signs[0].kind == "perp" and rest[0] is not None:
        others, given = sides_of_bar(rest[0])
        groups = [
            tuple(y for x in g for y in items_of(unwrapped(x))) for g in ((left,), others, given)
        ]
        is_plain = all(name_of(node) for group in groups for node in group)
        yield Apart(place, (groups[0], groups[1]), groups[2]) if is_plain else None
    elif signs[0].kind == "sim" and (note := re.sub(r"\W", "", signs[0].note).lower()):
        subjects, given = sides_of_bar(left)
        whole = Node("list", "," * (len(subjects) - 1), subjects) if subjects[1:] else subjects[0]
        if "iid" in note or "ind" in note:
            yield Apart(place, tuple((x,) for x in subjects_of(whole)), given, alike="iid" in note)


def _in_words(words: Sequence[Word], place: int) -> Apart | None:
    word, given, start = words[place], _given_in(words, place), place
    while text_at(words, start - 1) in _LINKING:
        start -= 1
    # As in "let $A$ and $B$ be two data sets that are independent".
    if found := re.search(r"\$ ((?:be|are) (?:[a-z]+ ){1,4}(?:that|which))$", plain(words[:start])):
        start -= len(found[1].split())
    subjects, after = _group_before(words, start), place + 1
    is_predicate = any(
        x in english.COPULAS or x in ("drawn", "sampled") for x in words[start:place]
    )
    before = text_at(words, place - 1)
    if given is None or before == "pairwise" or before.endswith("ly") and before not in _LINKING:
        return None
    alike = word in _IID or "identically" in words[after : after + 3]
    if text_at(words, after) in ("of", "from") and word == "independent":
        if text_at(words, after + 1) not in ("each", "one"):
            others = _group_after(words, after + 1)[0]
            subjects = subjects or _group_before(words, start - 1)
            return Apart(place, (subjects, others), given) if subjects and others else None
    elif not (subjects and (is_predicate or start == place)):
        # As in "two independent readings are $X$ and $Y$".
        while after < place + 6 and (text := text_at(words, after)) and text not in english.BREAKS:
            after += 1
        while text_at(words, after) in english.COPULAS:
            after += 1
        subjects = _group_after(words, after)[0]
    is_family = any(node.parts for node in subjects)
    if len(subjects) < 2 and not is_family:
        return None
    return Apart(place, tuple((node,) for node in subjects), given, alike, word in _DISJOINT)


def laws_in(words: Sequence[Word]) -> Iterator[tuple[int, Node, Distribution]]:
    """Yields each subject of "$T$ is exponential with rate $\\lambda$", after its place."""
    for place, word in enumerate(words):
        if not isinstance(word, str) or (found := _LAWS.get(word.removesuffix("ly"))) is None:
            continue
        start = place
        while text_at(words, start - 1) in _AROUND_A_LAW:
            start -= 1
        end = place + 1
        while text_at(words, end) in _AROUND_A_LAW:
            end += 1
        is_said = text_at(words, start) in _VERBS and not is_disowned(words, place)
        subjects = _group_before(words, start) if is_said else ()
        is_led = re.fullmatch(found[1][0], text_at(words, end)) is not None
        parameters = _parameters(words[place + 1 : place + 16], found[1]) if is_led else ()
        if subjects and found[0] == "Normal" and words[place - 1] == "standard":
            at, spread = subjects[-1].end, "I" if "vector" in plain(words) else "1"
            kind: Kind = "name" if spread == "I" else "number"
            parameters = Node("number", "0", (), at, at), Node(kind, spread, (), at, at)
        if found[0] == "Uniform" and parameters:
            parameters = items_of(parameters[0].parts[0]) if parameters[0].kind == "group" else ()
            parameters = parameters if len(parameters) == 2 else ()
        if parameters and _given_in(words, place) == ():
            yield from (
                (place, subject, Distribution(found[0], parameters)) for subject in subjects
            )


def _parameters(words: Sequence[Word], leads: Sequence[str]) -> Group:
    slots = [(k, word) for k, word in enumerate(words) if isinstance(word, Slot)][: len(leads)]
    nodes = [slot.statement.sides[0].node for _, slot in slots]
    fits = len(slots) == len(leads) and all(
        re.search(rf"\b(?:{lead})$", plain(words[:k]))
        for (k, _), lead in zip(slots, leads, strict=True)
    )
    return tuple(filter(None, nodes)) if fits and all(nodes) else ()
