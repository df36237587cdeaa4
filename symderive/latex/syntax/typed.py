"""Mathematics as it is typed for a program or a chat, such as `A.T @ x**2`, respelt as TeX.

Each rule is a pattern over one character a token. In a formula, a rule applies only where TeX's own
reading makes no sense. What is `plain`, because no TeX will set it, gets further rules.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from symderive.latex.syntax import vocabulary as words
from symderive.latex.tokens.lexer import command_set, tokenize, untokenize
from symderive.latex.tokens.token import Token

# Opens a token that is no TeX, but the reason why its place has two readings.
UNCLEAR = "\\unclear "

_LETTERS = sorted((name[1:] for name in words.GREEK - {"\\ell"}), key=len, reverse=True)
_LONG = "|".join(name for name in _LETTERS if len(name) > 3)
_SHORT = "|".join(name for name in _LETTERS if len(name) == 3)
_SHORTEST = "|".join(name for name in _LETTERS if len(name) == 2)
# The argument of these is words or a label.
_VERBAL = words.TEXTS | command_set(
    "begin end label tag ref eqref cref cite mathrm mathit mathsf mathtt operatorname color"
    " textcolor intertext shortintertext hspace vspace"
)
_AFTER_OPERAND = r"(?<=[\w)\]}|‖'])(?<![\^_]\{)"
_OPERAND = r"[\w(\[|‖\\-]"
_NUMBER = r"\d+(?:\.\d+)?"
_START, _END = r"(?<![A-Za-z])", r"(?![A-Za-z])"
_INSIDE = r"[^()]*+"
for _ in range(4):
    _INSIDE = rf"(?:[^()]++|\({_INSIDE}\))*+"
_ARGUMENT = rf"(?:[^(),]++|\({_INSIDE}\))++"

_PROGRAM = rf"[\w)] ?(?:\*\*?|@) ?[\w(]|\.T{_END}|{_START}(?:{_LONG}|inv\()"
_SIGNS = re.compile(
    rf"[*@]|\.[A-Za-z'/^]|\^ ?(?:[-(]|\d\.?\d)|\d[eE][-+]?\d|[=-]>|eye|{_LONG}|{_SHORT}"
)

Spelling = Sequence[str | int]


class Rule(NamedTuple):
    """A number in the spelling stands for the tokens of that group.

    A rule is for every formula; or one with no `commands`; or one of those that also shows signs
    of a `program`; or only for a `plain` line.
    """

    pattern: str
    spelling: Spelling | Callable[[re.Match[str]], Spelling]
    needs: str = ""


def _unclear(message: str) -> Callable[[re.Match[str]], Spelling]:
    return lambda found: [UNCLEAR + message.format(found[0].strip(), *found.groups())]


def _command(found: re.Match[str]) -> Spelling:
    return [f"\\{found[0]}"]


def _decimal(found: re.Match[str]) -> Spelling:
    return [format(Decimal(found[0]), "f")]


def _matrix(found: re.Match[str]) -> Spelling:
    """`[[1, 2], [3, 4]]` and `[1 2; 3 4]`."""
    text = found[0][1:-1].strip()
    rows = re.findall(r"\[([^\]]*)\]", text) or text.split(";")
    entries = (re.split(r" ?, ?|(?<=[\w)]) (?=-?[\w(])", row.strip()) for row in rows)
    return [r"\begin{bmatrix}" + r"\\".join(map("&".join, entries)) + r"\end{bmatrix}"]


_SCIENTIFIC = r"(?<![\w.^])(?:%s)(?![\d^_]|\.\d)"
_ENTRIES = r"[-+*/^.,()0-9A-Za-z ]++"
_RULES = (
    Rule(r"(?<![\w.])(?:np|numpy|torch|jnp|scipy|la)\.(?:linalg\.)?(?=[a-z]{3})", [], "commands"),
    Rule(r"<==?>", ["\\iff"]),
    Rule(r"(?<![<>:=])==?>", ["\\implies"]),
    Rule(r"(?<![\^_])--?>", ["\\to"], "program"),
    Rule(r"(?<= )!=", ["\\ne"], "plain"),
    Rule(r"~=|=~", ["\\approx"], "plain"),
    Rule(
        rf"\[ ?\[{_ENTRIES}\](?:[,;]? ?\[{_ENTRIES}\])* ?\]|\[{_ENTRIES}(?:;{_ENTRIES})+\]",
        _matrix,
        "plain",
    ),
    Rule(
        _SCIENTIFIC % r"(?:1|\d*\.\d+)[eE][-+]?\d{1,3}|\d+[eE](?:\d{1,3}|-\d{1,3}(?=\*))", _decimal
    ),
    Rule(_SCIENTIFIC % r"\d+[eE][-+]\d{1,3}", _decimal, "program"),
    Rule(
        _SCIENTIFIC % r"(\d+)e(-\d{1,3})",
        _unclear(
            "`{0}` is a number if typed, and a difference in TeX; write {1} \\cdot 10^{{{2}}}"
        ),
        "commands",
    ),
    Rule(rf"{_AFTER_OPERAND}(?<![\^_]\d)\.(?:T{_END}|transpose\(\)|')|(?<=\d)\.T{_END}", ["^{T}"]),
    Rule(rf"{_AFTER_OPERAND}\.dot(?=\()", ["\\cdot"]),
    Rule(
        rf"{_START}(?:dot|matmul)\(({_ARGUMENT}),({_ARGUMENT})\)",
        ["((", 1, ")\\cdot(", 2, "))"],
        "plain",
    ),
    Rule(rf"{_START}solve\(({_ARGUMENT}),({_ARGUMENT})\)", ["((", 1, ")^{-1}(", 2, "))"], "plain"),
    Rule(rf"{_START}(?:eye|identity)\((\w+)\)", ["I_{", 1, "}"]),
    Rule(rf"{_START}inverse(?=\()", ["inv"], "commands"),
    Rule(rf"{_START}Id{_END}", ["I"], "plain"),
    Rule(r"(?<=[^\W\d]|[) ])\.\*", ["\\odot"]),
    Rule(rf"{_START}(?:lam|lamb|lamda|lmbda){_END}", ["\\lambda"], "plain"),
    Rule(_LONG, _command, "commands"),
    Rule(rf"{_START}(?:{_LONG}|{_SHORT}){_END}", _command),
    Rule(rf"{_START}(?:{_SHORTEST}){_END}", _command, "program"),
    Rule(rf"{_START}(?:nabla|partial|sum(?=_)|prod(?=_)){_END}", _command, "plain"),
    Rule(rf"{_START}[Gg]rad(?:ient)?{_END}(?=_| ?[\w(|])", ["\\nabla"], "plain"),
    Rule(rf"{_START}[Hh]ess(?:ian)?{_END}(?= ?[\w(|])", ["\\nabla^2"], "plain"),
    Rule(r"([^\W\d_])(?:_?hat|\^hat|\u0302)" + _END, ["\\hat{", 1, "}"], "plain"),
    Rule(r"([^\W\d_])(?:_?bar|\u0304)" + _END, ["\\bar{", 1, "}"], "plain"),
    Rule(r"(?<=[^\W\d_])(?<![\^_].)(?<![a-z]{2})([0-9])(?![\d.])", ["_{", 1, "}"], "plain"),
    Rule(r"(?<=[^\W\d_])[_^]?star" + _END, ["^{*}"], "plain"),
    Rule(r"(?<![\\∇])_([a-z]{2,}+|[A-Z]{2,}+|\d\d++)(?!_)", ["_{", 1, "}"], "plain"),
    Rule(r"(?<=[\w)]/\w) (?=[A-Z(]|\|\||\w(?:\^T|'))", ["*"], "plain"),
    Rule(rf"_\(({_INSIDE})\)", ["_{", 1, "}"], "plain"),
    Rule(rf"{_AFTER_OPERAND} ?\*\* ?\(({_INSIDE})\)", ["^{", 1, "}"]),
    Rule(rf"{_AFTER_OPERAND}(?: ?\*\* ?(?=-?\d)|\*\*)(-?(?:{_NUMBER}|\w))", ["^{", 1, "}"]),
    Rule(rf"{_AFTER_OPERAND} \*\* (-?\w)", ["^{", 1, "}"], "plain"),
    Rule(r"(?<=[^\W\d_])(?<![\^_].)\*(?= ?(?:[=)\],]|$)| [-+])", ["^{*}"], "commands"),
    Rule(r"(?<=[^\W\d_e])\^(\([ijklt](?:[-+]\d)?\))", ["^{", 1, "}"]),
    Rule(
        r"(?<=[^\W\d_e])\^\((\d+)\)",
        _unclear("`{0}` may be a power or a label; write `^{{{1}}}` or `^{{({1})}}`"),
    ),
    Rule(rf"\^\(({_INSIDE})\)", ["^{", 1, "}"]),
    Rule(
        r"\^(-1/\d)",
        _unclear(
            "in `{0}`, the exponent may end before the slash; write `^{{{1}}}` if it does not"
        ),
    ),
    Rule(rf"\^ ?(-{_NUMBER})(?!_)", ["^{", 1, "}"]),
    Rule(
        r"\^(-T)|(?<=e)\^(-\w)(?![\w^])", lambda found: ["^{", found.lastindex or 1, "}"], "program"
    ),
    Rule(
        r"\^ ?(\d\d+|\d\.\d+)(?![\d_])",
        _unclear(
            "in TeX, `{0}` raises only its first character; "
            "write `^{{{1}}}` if all of it is the exponent"
        ),
    ),
    Rule(
        r"(?:[A-Z]|T\}) ?\* ?[A-Z](?=.*@)|@.*?(?:[A-Z]|T\}) ?\* ?[A-Z]",
        _unclear("beside `@`, a `*` between matrices may be entrywise; write `@` or `\\odot`"),
        "commands",
    ),
    Rule(rf"{_AFTER_OPERAND}( ?)@(?= ?{_OPERAND})", [1, "\\cdot"]),
)


def is_typed(text: str) -> bool:
    """Whether a text shows signs that only a program's notation has."""
    return "\\" not in text and re.search(_PROGRAM, text) is not None


def retyped(tokens: Sequence[Token]) -> Sequence[Token]:
    """The tokens of a formula with what is typed respelt. Each keeps its place in the source."""
    text = "".join([token.text if len(token.text) == 1 else "\\" for token in tokens])
    if not _SIGNS.search(text):
        return tokens
    met = {"", *["commands"] * ("\\" not in text), *["program"] * is_typed(text)}
    return _applied([rule for rule in _RULES if rule.needs in met], tokens, may_refuse=True)


def plain_as_tex(text: str) -> str:
    """A line that was never meant for TeX, as TeX. What has two readings is left as it is."""
    return untokenize(_applied(_RULES, tokenize(text.replace("%", "\\%")), may_refuse=False))


def with_greek(text: str) -> str:
    """For a string that stands beside a typed one, so that `mu` is one letter in both."""
    letters = {"mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π"}
    return re.sub(rf"{_START}(?:{_SHORTEST}){_END}", lambda found: letters[found[0]], text)


_compiled = cache(re.compile)


def _applied(rules: Sequence[Rule], tokens: Sequence[Token], may_refuse: bool) -> Sequence[Token]:
    text = _outline(tokens)
    for rule in rules:
        respelt: list[Token] = []
        done = 0
        for found in _compiled(rule.pattern).finditer(text):
            spelling = rule.spelling(found) if callable(rule.spelling) else rule.spelling
            if may_refuse or not any(str(part).startswith(UNCLEAR) for part in spelling):
                respelt += (*tokens[done : found.start()], *_placed(spelling, found, tokens))
                done = found.end()
        if done:
            tokens = [*respelt, *tokens[done:]]
            text = _outline(tokens)
    return tokens


def _outline(tokens: Sequence[Token]) -> str:
    """One character a token: α for any Greek letter, and a blank for what `\\text` holds."""
    marks, depth, is_verbal = [], 0, False
    for text, _, _ in tokens:
        if depth or (is_verbal and text == "{"):
            depth += (text == "{") - (text == "}")
            marks.append("\0" if depth else "}")
        elif len(text) == 1:
            marks.append(text)
        else:
            marks.append("α" if text in words.GREEK else "‖" if text == "\\|" else "\\")
        is_verbal = text in _VERBAL or (is_verbal and text in " *")
    return "".join(marks)


def _placed(spelling: Spelling, found: re.Match[str], tokens: Sequence[Token]) -> Iterator[Token]:
    """New tokens get the place of those that they replace."""
    start = tokens[found.start()].start
    for part, following in zip(spelling, [*spelling[1:], None], strict=False):
        if isinstance(part, int):
            yield from (kept := tokens[found.start(part) : found.end(part)])
            start = kept[-1].end if kept else start
            continue
        is_last = not isinstance(following, int)
        end = tokens[found.end() - 1].end if is_last else tokens[found.start(following or 0)].start
        texts = [part] if part.startswith(UNCLEAR) else [one.text for one in tokenize(part)]
        yield from (Token(text, min(start, end), end) for text in texts)
