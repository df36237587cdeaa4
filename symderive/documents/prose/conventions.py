"""What a sentence says of the notation as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symderive.documents.outline.blocks import Sentence
from symderive.documents.prose.networks import broadcast_in
from symderive.documents.prose.phrases import plain
from symderive.documents.trees import spelled

_ROW_GRADIENTS = r"numerator layout|(?:gradient|derivative)s? (?:as|is|are) (?:a )?row\b"
_MARKS = {"t": "power_t", "*": "star", "ast": "star"}


def conventions_in(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each names a setting of the Scope, and its value."""
    text = plain(sentence.words)
    if lines := broadcast_in(text):
        yield "broadcast", lines
    if re.search(_ROW_GRADIENTS, text):
        yield "layout", "numerator"
    elif "denominator layout" in text:
        yield "layout", "denominator"
    elif re.search(r"\bprimes? (?:\w+ ){0,3}(?:derivative|differentiation)", text):
        yield "prime", "derivative"
    elif re.search(r"\bprimes? (?:\w+ ){0,3}transpos", text):
        yield "prime", "transpose"
    elif "transpos" in text:
        for place, slot in sentence.slots():
            written = spelled(slot.statement.sides[0].tokens)
            found = re.fullmatch(r"\w*(?:\^(t|\*|ast|prime)|')", written)
            if found and "transpos" in plain(sentence.words[place + 1 : place + 6]):
                yield _MARKS.get(found[1], "prime"), "transpose"
