"""What words suppose of a function's shape: "$f$ is convex and $L$-smooth"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import plain, space_of, text_at, word_at
from symderive.documents.prose.qualifiers import is_disowned
from symderive.latex.syntax.names import call_of, name_of
from symderive.latex.syntax.tree import Node

_NOUNS = english.KINDS["function"] | english.words("loss cost objective")
_HARMLESS = _NOUNS | english.words(
    "a an the any every some and , also both twice continuously differentiable continuous proper "
    "closed real valued arbitrary"
)
_ADJECTIVES = english.words("convex concave smooth lipschitz strongly strictly")
_CONSTANTS = english.words("parameter constant modulus")
_CONFINING = re.compile(
    r"(?:on|over|in|near|around|at|along|with respect|w\.r\.t|under|or|if|only)\b"
)
_EVERYWHERE = re.compile(r"(?:in|with respect to) the euclidean norm")


def curvatures_in(words: Sequence[Word]) -> Iterator[tuple[int, Declaration]]:
    """A description that is not read whole leaves its function unread."""
    if _ADJECTIVES.isdisjoint(word for word in words if isinstance(word, str)):
        return
    for place in range(len(words)):
        function, is_gradient = _function_at(words, place)
        if function is None:
            continue
        for start, end in _descriptions(words, place):
            run = words[start:end]
            if _ADJECTIVES.isdisjoint(word for word in run if isinstance(word, str)):
                continue
            found = _read(run, words[max(end, place + 1) :], is_gradient)
            if found is None or is_disowned(words, place):
                yield place, Declaration("unread", function, "curvature")
            for kind, constant in () if is_disowned(words, place) else found or ():
                yield place, Declaration("curvature", function, kind, constant)


def _function_at(words: Sequence[Word], place: int) -> tuple[Node | None, bool]:
    """Returns the f of "$f$", "$f(x)$", "$f : …$" or "$\\nabla f$", and whether it is the last."""
    slot = words[place]
    if not isinstance(slot, Slot) or slot.display or _is_constant(words, place):
        return None, False
    node, signs = slot.statement.sides[0].node, slot.statement.relations
    if node is None or (signs and signs[0].kind != "colon"):
        return None, False
    is_gradient = node.kind == "product" and node.parts[0].text == "nabla"
    node = node.parts[1] if is_gradient else (call_of(node) or (node,))[0]
    is_gradient |= plain(words[max(0, place - 2) : place]) == "gradient of"
    return (node if name_of(node) else None), is_gradient


def _is_constant(words: Sequence[Word], place: int) -> bool:
    is_prefix = text_at(words, place + 1) in ("strongly", "smooth", "lipschitz")
    return isinstance(word_at(words, place), Slot) and is_prefix


def _descriptions(words: Sequence[Word], place: int) -> Iterator[tuple[int, int]]:
    """The words that stand before the function, and those that a verb says of it."""

    def belongs(at: int) -> bool:
        word = text_at(words, at)
        is_joint = word in (",", "and") or word not in english.FUNCTION_WORDS
        return _is_constant(words, at) or bool(word) and (is_joint or word in _HARMLESS)

    start = place
    while belongs(start - 1) and text_at(words, start) not in english.DETERMINERS:
        start -= 1
    if text_at(words, place - 1) not in (",", "and"):
        yield start, place
    verb = text_at(words, place + 1)
    if verb in english.COPULAS or verb in ("has", "have"):
        end = place + 2
        while belongs(end):
            end += 1
        yield place + 2, end


def _read(
    run: Sequence[Word], rest: Sequence[Word], is_gradient: bool
) -> list[tuple[str, Node | None]] | None:
    found: list[tuple[str, Node | None]] = []
    constant, manner = None, ""
    for place, word in enumerate(run):
        if isinstance(word, Slot):
            constant = word.statement.sides[0].node
        elif word in ("strongly", "strictly"):
            manner = word
        elif word in _ADJECTIVES:
            is_slope = is_gradient or not {"gradient", "gradients"}.isdisjoint(
                text_at(run, place + k) for k in (1, 2)
            )
            kind = {"lipschitz": "smooth" if is_slope else "Lipschitz"}.get(word, word)
            if (manner and word != "convex") or (is_gradient and word != "lipschitz"):
                return None
            found.append((f"{manner} {kind}".strip(), constant))
            constant, manner = None, ""
        elif word not in _HARMLESS and word not in ("gradient", "gradients"):
            return None
    following = plain(rest[:6])
    is_whole_space = following.startswith(("on $", "over $")) and space_of(rest[1]) is not None
    is_confined = text_at(run, len(run) - 1) not in (",", "and") and _CONFINING.match(following)
    if is_confined and not (is_whole_space or _EVERYWHERE.match(following)):
        return None
    return _with_constant(found, rest)


def _with_constant(
    found: list[tuple[str, Node | None]], rest: Sequence[Word]
) -> list[tuple[str, Node | None]] | None:
    """Takes in "with parameter $L$". With no constant, "smooth" only means differentiable."""
    texts = plain(rest[:4]).split()
    if found and found[-1][1] is None and texts[:1] == ["with"] and "$" in texts:
        slot = rest[texts.index("$")]
        if isinstance(slot, Slot) and texts[texts.index("$") - 1] in _CONSTANTS:
            found[-1] = found[-1][0], slot.statement.sides[0].node
    kept = [pair for pair in found if pair != ("smooth", None)]
    is_vague = any(kind in ("strongly convex", "Lipschitz") and not node for kind, node in kept)
    return None if is_vague else kept
