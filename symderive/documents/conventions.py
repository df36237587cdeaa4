"""What a sentence says of the notation as a whole."""

from __future__ import annotations

import re

from symderive.documents.knowledge import Knowledge
from symderive.documents.outline import Sentence
from symderive.documents.phrases import plain
from symderive.documents.trees import spelled

_ROW_GRADIENTS = r"numerator layout|(?:gradient|derivative)s? (?:as|is|are) (?:a )?row\b"


def declare_conventions(known: Knowledge, sentence: Sentence) -> bool:
    """Returns whether the sentence stated one."""
    scope, text = known.scope, plain(sentence.words)
    known.broadcasts |= "broadcast" in text
    if re.search(_ROW_GRADIENTS, text):
        scope.layout = "numerator"
    elif "denominator layout" in text:
        scope.layout = "denominator"
    elif re.search(r"\bprimes? (?:\w+ ){0,3}(?:derivative|differentiation)", text):
        scope.prime = "derivative"
    elif not (mark := _transposing_mark(sentence, text)):
        return False
    elif mark == "t":
        scope.power_t = "transpose"
    elif mark == "*":
        scope.star = "transpose"
    else:
        scope.prime = "transpose"
    return True


def _transposing_mark(sentence: Sentence, text: str) -> str:
    """The superscript of "$q^*$ for the transpose", or of "a prime denotes the transpose"."""
    if "transpos" not in text:
        return ""
    if re.search(r"\bprimes? (?:\w+ ){0,3}transpos", text):
        return "'"
    for place, slot in sentence.slots():
        written = spelled(slot.statement.sides[0].tokens)
        found = re.fullmatch(r"\w*(?:\^(t|\*|ast|prime)|('))", written)
        if found and "transpos" in plain(sentence.words[place + 1 : place + 6]):
            return {"t": "t", "*": "*", "ast": "*"}.get(found[1], "'")
    return ""
