"""What words say of a network: its activations, its gradients' names, and what acts on rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import plain, subject_of
from symderive.latex.elaborate.activations import ELEMENTWISE
from symderive.latex.elaborate.leibniz import is_one_slope
from symderive.latex.syntax.names import call_of, is_capital, name_of
from symderive.latex.syntax.tree import Node, items_of, spanning

_EACH = r"(?:element|entry|component|point|coordinate) ?wise"
_NOUN = r"activation functions?|non ?linearity"
_ACTIVATION = rf"(?:{_NOUN}|activation|{_EACH}(?: \w+){{0,2}})"
_BEFORE = re.compile(rf"(?:{_NOUN}|{_EACH}(?: \w+){{1,2}}|(?:an|any) (?:\w+ )?activation)$")
_AFTER = re.compile(
    rf"(?:is|be|denotes?) (?:an?|any|the|some) (?:\w+ ){{0,3}}?{_ACTIVATION}"
    r"(?: ,|$| \.| and| applied| with| that| ;)"
    rf"|(?:(?:is|be|,) )?(?:applied|acts?|acting|taken|operates) "
    rf"(?:{_EACH}|(?:to|on) (?:each|every) (?:entry|element|component|coordinate)|entry by entry)"
)
_PARTICULAR = re.compile(
    r"\b(?:sigmoid|logistic|relu|tanh|hyperbolic|softplus|softmax|rectifi\w+)\b"
)
_GRADIENT = r"(?:the |an? )?(?:\w+ ){0,2}?(?:gradient|derivative|error|adjoint)s?"
_STANDS_FOR = re.compile(
    rf"(?:for|denotes?|be|is|to denote|stands? for|means?) (?:{_GRADIENT} )?\$"
)
_NAMED = r"(?:(?:the|an?|some|any) (?:\w+ ){1,3})?\$"
_IN_WORDS = re.compile(
    rf"(?:for|denotes?|be|is|to denote|stands? for) {_GRADIENT} of (?:{_NAMED}|the (?:loss|cost)) "
    rf"(?:with respect to|by|w r t|wrt) {_NAMED}"
)
_ADDED = re.compile(
    r"\b(?:added|broadcast\w*|subtracted|replicated|repeated) (?:to|from|over|across|along|on) "
    r"(?:each|every|all|all the|the) (rows?|columns?)\b"
)
_LINEWISE = re.compile(
    r"\b(row|column) ?(?:wise|by row|by column)|\b(?:each|every|along the) (row|column)"
)
_PARTITION = re.compile(r"\bpartition(?:s|ed)?\b(?! function)|\bclusters \$")
_WEIGHTS = re.compile(r"(?:(?:is|are) (?:an? )?(?:one hot|probability)|sums? to one)")
_REACH = 14


def broadcast_in(text: str) -> str:
    """Returns the lines of a matrix that the sentence adds a vector to."""
    if found := _ADDED.search(text):
        return found[1].removesuffix("s") + "s"
    return "either" * bool(re.search(r"(?<!\bno )(?<!\bwithout )(?<!\bnot )\bbroadcast", text))


def network_in(words: Sequence[Word]) -> Iterator[tuple[int, Declaration]]:
    """Yields each declaration with its place in the sentence."""
    text = plain(words)
    sides = (side for word in words if isinstance(word, Slot) for side in word.statement.sides)
    trees = (part for side in sides if side.node for part in side.node.walk())
    found = _LINEWISE.search(text)
    if found and ("softmax" in text or any(part.text == "softmax" for part in trees)):
        yield 0, Declaration("meaning", Node("name", "softmax"), (found[1] or found[2]) + "s")
    for place, word in enumerate(words):
        if isinstance(word, Slot) and not word.display:
            said = (*_rows_of_weights(words, place), *_said_of(words, place, text))
            yield from ((place, one) for one in said)


def _said_of(words: Sequence[Word], place: int, text: str) -> Iterator[Declaration]:
    if (subject := _formula(words[place])) is None:
        return
    before, after = plain(words[max(0, place - 4) : place]), words[place + 1 : place + _REACH]
    first, head = items_of(subject)[0], (call_of(subject) or (subject,))[0]
    if first.kind == "sub" and is_capital(first.parts[0].text) and _PARTITION.search(text):
        yield Declaration("meaning", first.parts[0], "partition")
    if name_of(head) is None:
        return
    if (_BEFORE.search(before) or _AFTER.match(plain(after))) and not _PARTICULAR.search(text):
        yield Declaration("meaning", head, ELEMENTWISE)
    elif head is subject and (slope := _slope_after(after, before)):
        yield Declaration("gradient", subject, other=slope)
    elif _is_introduced_call(subject, before, plain(after)):
        yield Declaration("arguments", head, other=subject.parts[1])
    elif plain(after[:4]) in ("is equal to $", "is equal to 0") and _is_start(subject):
        yield Declaration("equals", subject, other=_formula(after[3]))


def _is_start(subject: Node) -> bool:
    """Whether it is the first member of a sequence: x(0), x_0 or x^{(0)}."""
    return bool(subject.parts) and [x.text for x in subject.parts[1].walk() if not x.parts] == ["0"]


def _is_introduced_call(subject: Node, before: str, after: str) -> bool:
    """Whether the words say that K(θ) is a matrix which varies with its argument."""
    call = call_of(subject)
    if call is None or call[0].parts or not all(map(name_of, items_of(subject.parts[1].parts[0]))):
        return False
    is_matrix = before.endswith("matrix") or re.match(
        r"(?:is|be) (?:[\w$]+ ){0,7}matri(?:x|ces)", after
    )
    return bool(is_matrix) and subject.parts[1].text == "(" and not after.startswith("is the")


def _formula(word: Word) -> Node | None:
    is_lone = isinstance(word, Slot) and not word.statement.relations
    return word.statement.sides[0].node if isinstance(word, Slot) and is_lone else None


def _rows_of_weights(words: Sequence[Word], place: int) -> Iterator[Declaration]:
    """Where the rows of Y are one-hot, Y 1 = 1."""
    before, after = plain(words[max(0, place - 3) : place]), plain(words[place + 1 : place + 6])
    is_said = re.search(r"(?:the rows|each row|every row) of$", before) and _WEIGHTS.match(after)
    if is_said and (matrix := subject_of(words[place])) is not None:
        ones = Node("name", "\\mathbf{1}", (), matrix.end, matrix.end)
        yield Declaration("equals", spanning("product", "", matrix, ones), other=ones)


def _slope_after(words: Sequence[Word], before: str) -> Node | None:
    words = ["for", *words] if before.endswith("denote by") else words
    text = plain(words)
    found = _STANDS_FOR.match(text) or _IN_WORDS.match(text)
    slots = (
        [word for word in words[: len(found[0].split())] if isinstance(word, Slot)] if found else []
    )
    nodes = [side.node for slot in slots for side in slot.statement.sides if side.node]
    if len(nodes) == len(slots) == 1 and is_one_slope(nodes[0]):
        return nodes[0]
    if not (nodes and _IN_WORDS.match(text)) or len(nodes) > len(slots):
        return None
    if not all(map(name_of, nodes)):
        return None
    nabla = Node("operator", "nabla", (), nodes[0].start, nodes[0].start)
    sign = spanning("sub", "", nabla, nodes[-1])
    return spanning("product", "", sign, nodes[0]) if nodes[1:] else sign
