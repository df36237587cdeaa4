"""Finding the mathematics in a line that has no dollars, such as `so x = inv(A)*b, I think`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symderive.latex.syntax import vocabulary
from symderive.latex.syntax.typed import plain_as_tex
from symderive.latex.tokens.lexer import word_set

# Stands in a line for what is a formula or a comment already.
COVERED = "\0"

_KNOWN = frozenset(
    {name[1:].lower() for name in vocabulary.GREEK}
    | word_set("nabla inv pinv tr det log ln exp diag sqrt argmin argmax eye lam lamb lamda lmbda")
)
_SHORT_WORDS = word_set(
    "am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we eq ie eg vs"
    " hw pd qed"
)
_ENGLISH = re.compile(
    r"(?:I|[A-Za-z][a-z]+)['’](?:s|t|m|ll|d|ve|re)|(?:[a-z]\.)+[a-z]|[A-Za-z]{2,}(?:[-/][a-z]{3,})+"
    r"|\w+://.*|</?[a-z]+.*>|&\w+|\w+@\w+\.[a-z.]{2,}|[A-Za-z]-\w{2,}[a-z]|\d+(?:st|nd|rd|th)"
)
_SIGN = re.compile(r"[=^*@+/|\\_∇∂²ᵀ⁻−‖']|\w\(|[\w)] ?- ?[\w(]|\d[A-Za-z]|\[.*\]")
_INFIX = tuple("=+-−*/@^·<>")
_ARROW = re.compile(r"=?=>|-?->|<=>|[⇒⟹→∴]")
_MATHEMATICAL = re.compile(
    r"\\(?:boxed|[dt]?frac|math|bm|boldsymbol|vec|hat|bar|left|right|top|cdot|times|sqrt|[lr]Vert"
    r"|operatorname|in\b|approx|le|ge|[|,;])"
)
_NOT_PROSE = vocabulary.GREEK | vocabulary.OPERATOR_COMMANDS.keys()
_ANNOUNCING = re.compile(
    r"(?:\b(?:is|be|get|got|gives|equals|to|so)|['’]s|:)\W*$|^\W*$", re.IGNORECASE
)
_ANSWER = re.compile(r"(?i:\b(?:answer|ans|result|solution)) *=(?!>)")
_CITATION = re.compile(r"(?<=[\w)\]]) +\((?:\d{1,2}|\*+)\)$")


def formulas_in(line: str, *, is_bare: bool) -> Iterator[tuple[int, int, str]]:
    """Yields each stretch of mathematics, with its TeX.

    If the file `is_bare` of marked formulas, lone letters and numbers are mathematics too.
    """
    line = _ANSWER.sub(lambda found: found[0][:-1] + ":", line)
    for start, end in _stretches(line):
        text = _CITATION.sub("", line[start:end])
        is_whole = _ANNOUNCING.search(line[:start]) and not line[end:].strip(" .!")
        is_letter = is_bare and text not in ("a", "I") and not text[0].isdigit()
        has_operand = re.search(r"[^\W_]", text) is not None
        if has_operand and (_SIGN.search(text) or is_whole or is_letter):
            yield start, end, plain_as_tex(_with_named_heads(text))


def _with_named_heads(text: str) -> str:
    """The word in `gradient = 2Ax` is one name, and no product of its letters."""

    def named(found: re.Match[str]) -> str:
        is_symbol = found[0].lower() in _KNOWN or found[0].endswith(("hat", "star", "bar"))
        return found[0] if is_symbol else f"\\mathrm{{{found[0].lower()}}}"

    return re.sub(r"(?:^|(?<=[>⇒⟹→] ))[A-Za-z][a-z]{2,}(?= *=)", named, text)


def _stretches(line: str) -> Iterator[tuple[int, int]]:
    found = list(re.finditer(rf"[^\s{COVERED}]+|{COVERED}+", line))
    texts = ["", *(word[0] for word in found), ""]
    start = end = depth = 0
    for word, before, after in zip(found, texts, texts[2:], strict=False):
        text = word[0]
        is_inside = end > start
        is_mathematics = _is_mathematics(text, before if is_inside else "", after)
        if is_inside and (not is_mathematics or (depth <= 0 and _is_gap(line, end, word))):
            yield from _trimmed(line, start, end)
            start, is_inside = end, False
        if not is_mathematics:
            continue
        start, depth = (start, depth) if is_inside else (word.start(), 0)
        end = word.end()
        depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        if depth <= 0 and text[-1] in ",.;:?!":
            yield from _trimmed(line, start, end)
            start = end
    yield from _trimmed(line, start, end)


def _is_gap(line: str, end: int, word: re.Match[str]) -> bool:
    """A wide space parts two formulas, unless a sign joins them."""
    is_joined = line[end - 1] in _INFIX or word[0].startswith(_INFIX)
    return word.start() - end > 2 and not is_joined


def _trimmed(line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Without the punctuation of the sentence, or the bracket of a remark that it ends or opens."""
    text = re.sub(r"(?:[,.;:?!]| [-–—]+| =>| ->)+$", "", line[start:end])
    if text.endswith(" -") or re.match(r" -+ *$", line[start + len(text) : end]):
        # A dash before words is punctuation, but at the end of a line it is a minus.
        text = text if line[end:].strip() else line[start:end]
    balance = text.count("(") - text.count(")")
    if balance < 0 and text.endswith(")") and "(" in line[:start]:
        text = text[:-1]
    elif balance > 0 and text.startswith("(") and ")" in line[end:]:
        text, start = text[1:], start + 1
    if text:
        yield start, start + len(text)


def _is_mathematics(word: str, before: str, after: str) -> bool:
    """`before` is the word before if that is mathematics."""
    core = word.strip(',.;:?!"“”()')
    if word[0] == COVERED or _ENGLISH.fullmatch(core):
        return False
    if command := re.search(r"\\(?:[A-Za-z]+|.)", word):
        return command[0] in _NOT_PROSE or _MATHEMATICAL.match(command[0]) is not None
    is_operand = (before.endswith(_INFIX) and not _ARROW.fullmatch(before)) or (
        after.startswith(_INFIX) and not _ARROW.fullmatch(after)
    )
    if not core.isalpha() or not core.isascii():
        is_word = re.fullmatch(r"[^\W\d_][a-zß-ÿ]{2,}\d*|[a-z]{2,}\d+|[#✓✔∎□]+", core)
        return not is_word
    if core.lower() in _KNOWN or re.fullmatch(r"\w(?:hat|star)|(?:beta|theta)hat", core):
        return core.lower() not in ("that", "what", "chat")
    if len(core) == 1:
        is_english = core in "aI" and re.match(r"[a-z]{2}", after) and core == word
        return is_operand or not is_english or before.lower() in _KNOWN
    if core.lower() in ("grad", "gradient", "hess", "hessian") and core == word:
        return re.match(r"=|[A-Za-z](?:$|\()|\(.*[\^*]", after) is not None and after != "I"
    if after.startswith("=") and not _ARROW.fullmatch(after) and not before and core == word:
        return core.lower() not in _SHORT_WORDS and len(core) > 1 and _is_quantity(core)
    if core.lower() in _SHORT_WORDS:
        return is_operand and not core.islower() and before.endswith(_INFIX) and before != "-"
    if len(core) == 2:
        return True
    # AtA or XTX may be a product, and TODO is none.
    return not core[1:].islower() and (is_operand or bool(before))


def _is_quantity(word: str) -> bool:
    """Whether a word before an equals sign is its left side, as "this" and "which" are not."""
    return word.lower() not in word_set("this that which then thus hence all and get also now")
