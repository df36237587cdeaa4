"""What a noun phrase says of its symbol: "a symmetric $n \\times n$ matrix"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.documents.outline.blocks import Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.independence import independence_of
from symderive.documents.prose.phrases import part_among, plain, space_of, subject_of, text_at
from symderive.documents.prose.qualifiers import is_negated, is_qualified
from symderive.documents.trees import subjects_of
from symderive.latex.syntax.names import call_of, fence_call, name_of, stem
from symderive.latex.syntax.tree import Node
from symderive.terms import Property

# A property that could not be taken at its word still says something.
_LOADED = english.LOADED | english.PROPERTY_WORDS
_DEFINITE = (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)


def described_by(
    phrase: Sequence[Word], subjects: list[Node], rest: Sequence[Word] = ()
) -> Iterator[Declaration]:
    """A noun phrase, or a run of adjectives; `rest` is what follows it."""
    if not phrase:
        return
    text = f" {plain(phrase)} "
    said = set(text.split())
    relative = text_at(rest, 0) == "to"  # "orthogonal to y" is no property of x
    members = [member for subject in subjects for member in subjects_of(subject)]
    meaning = _meaning(text, plain(rest))
    if meaning == "deviation" and not all(map(call_of, members)):
        meaning = ""  # a plain letter is the deviation of one thing
    is_standard = not said.isdisjoint(("standard", "canonical", "coordinate"))
    if meaning == "basis" and not is_standard:
        # Any basis has basis vectors, but those called e are the standard ones.
        meaning *= all(stem(name_of(member) or "") == "e" for member in members)
    if meaning:
        yield from (
            Declaration("meaning", m, meaning)
            for m in members
            if _is_symbol(m) or meaning == "deviation"
        )
        text = text.replace(" unit ", " ")
    if said & {"norm", "product"} and said.isdisjoint(english.USUAL_NORMS):
        fences = (member for member in members if fence_call(member))
        yield from (Declaration("meaning", m, "arbitrary") for m in fences if "the" not in said)
    for subject in subjects:
        yield from _shapes(phrase, said, subject, meaning)
    facts, unread = ([], text) if relative else _properties(text, plain(rest).split())
    loaded = (
        ""
        if meaning or "arbitrary" in said
        else min(_LOADED.intersection(unread.split()), default="")
    )
    if " possibly negative " in f"{text}{plain(rest)} ":
        facts.append((True, Property.POSITIVE))
        loaded = ""
    for member in members:
        for denied, value in facts:
            yield Declaration("denied" if denied else "fact", member, value)
        lead, is_full, _ = text.partition(" full rank ")
        if is_full and said.isdisjoint(english.NEGATIONS) and not is_qualified(lead.split(), ()):
            yield Declaration("rank", member)
        yield from _chance(text, said, member)
        if field := _field(phrase, said):
            yield Declaration("field", member, field)
        for word in sorted(said & english.OF_COMPLEX):
            yield Declaration("conjugating", member, word)
        for aspect in said.intersection(english.ASPECTS):
            yield Declaration("aspect", member, english.ASPECTS[aspect])
        if not said.isdisjoint(english.CONFINING):
            yield Declaration("confined", member)
        elif not said.isdisjoint(english.RANGED):
            yield Declaration("confined", member, "range")
        if loaded or "the" in said:
            yield Declaration("unread" if loaded else "named", member, loaded)
    yield from independence_of(phrase, members, rest)


def _meaning(text: str, rest: str) -> str:
    """The standard thing that a phrase names: "the sigmoid function", not "a sigmoid output"."""
    for key, meaning in english.MEANINGS.items():
        if meaning == "ones" and f" {key} " in f"{text}{rest} ":
            return meaning
        before, found, after = text.partition(f" {key} ")
        if found and english.GENERIC_NOUNS.issuperset(after.strip(" ,").split()):
            is_altered = meaning == "identity" and is_qualified(
                before.split(), after.split(), rest.split()
            )
            if not (is_altered or is_negated(before.split())):
                return meaning
    return ""


def _field(phrase: Sequence[Word], said: set[str]) -> str:
    """A "complex model" is only complicated."""
    last = text_at(phrase, len(phrase) - 1)
    nouns = (english.KINDS[kind] for kind in ("scalar", "vector", "matrix"))
    if "complex" in said and last in {"complex", "valued"}.union(*nouns, english.PROPERTY_ENDINGS):
        return "complex"
    if last in english.NOT_REAL:
        return "complex"
    return "real" if "real" in said else "implied" if said & english.OF_COMPLEX else ""


def _is_symbol(node: Node) -> bool:
    return name_of(node) is not None or node.kind == "operator"


def _shapes(
    phrase: Sequence[Word], said: set[str], subject: Node, meaning: str
) -> Iterator[Declaration]:
    for place, word in enumerate(phrase):
        if (shape := space_of(word)) is not None:
            yield Declaration("shape", subject, shape)
            return
        size = subject_of(word)
        if (
            size
            and text_at(phrase, place + 1) in ("dimensional", "vector")
            and "matrix" not in said
        ):
            yield Declaration("length", subject, other=size)
            return
    last = text_at(phrase, len(phrase) - 1)
    kinds = [kind for kind, nouns in english.KINDS.items() if last in nouns]
    is_adjectives = last in english.PROPERTY_ENDINGS and {"square", "and"} <= said
    if "square" in said and (last == "square" or kinds == ["matrix"] or is_adjectives):
        yield Declaration("kind", subject, "square")
    elif kinds and not (meaning and kinds == ["function"]):
        yield Declaration(
            "kind", subject, "row" if "row" in said and "vector" in last else kinds[0]
        )
    elif "scalar" in said or (
        ("real" in said and last in ("real", "variable", "constant", "constants"))
        or ("positive" in said and last in ("constant", "constants"))
    ):
        yield Declaration("kind", subject, "scalar")


def _properties(text: str, rest: list[str]) -> tuple[list[tuple[bool, Property]], str]:
    """Each property named, with whether it is denied; and the words that are left."""
    found = []
    if " block " in text or " orthogonal projec" in text:
        if " orthogonal projec" in text:
            found = [(False, Property.SYMMETRIC), (False, Property.IDEMPOTENT)]
        return found, text
    if " one hot " in text and not is_negated(text.partition(" one hot ")[0].split()):
        found = [(False, Property.BINARY), (False, Property.UNIT_NORM)]
        return found * (" matri" not in text), text.replace(
            " one hot ", " "
        ) if " matri" not in text else text
    for phrase, value in english.PROPERTIES.items():
        before, match, after = text.partition(f" {phrase} ")
        if not match:
            continue
        noun = after.split()[:1]
        if phrase == "unit" and not set(noun) & english.KINDS["vector"]:
            continue
        if value in (Property.DIAGONAL, Property.ORTHOGONAL) and part_among(noun):
            continue
        is_denied = is_negated(before.split())
        if is_denied or not is_qualified(before.split(), after.split(), rest):
            found.append((is_denied, value))
            text = text if phrase in english.UNDERSTATED else f"{before} {after}"
    if (True, Property.SYMMETRIC) in found:
        # Definite means symmetric to the kernel.
        definite = [one for one in found if one[1] in _DEFINITE]
        found = [one for one in found if one not in definite]
        text += "definite " * bool(definite)
    nouns = [word for word in text.split() if word not in english.KINDS["matrix"]][-1:]
    is_matrix = " matri" in text or "precision" not in nouns
    is_plain = " cross " not in text and " not " not in text
    if english.SEMIDEFINITE_NOUNS.intersection(nouns) and is_matrix and is_plain:
        found.append((False, Property.POSITIVE_SEMIDEFINITE))
    return found, text


def _chance(text: str, said: set[str], member: Node) -> Iterator[Declaration]:
    if " non random " in text or " not random " in text or said & english.CONSTANT:
        yield Declaration("constant", member)
    elif "random" in said or (
        "noise" in said
        and said.isdisjoint(english.SEMIDEFINITE_NOUNS)
        and text.endswith((" noise ", " vector ", " term "))
    ):
        laws = (text.partition(f" {word} ") for word in english.GAUSSIAN)
        is_gaussian = any(law and not is_qualified(lead.split(), ()) for lead, law, _ in laws)
        yield Declaration("random", member, "gaussian" if is_gaussian else "")
        if said & english.GAUSSIAN and not is_gaussian:
            yield Declaration("unread", member, "distribution")
    if said & {"iid", "i.i.d."}:
        yield Declaration("random", member, "iid")
    if " zero mean " in text or " mean zero " in text:
        yield Declaration("mean", member)
