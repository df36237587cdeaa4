"""Our own LaTeX as plain Unicode text, for a terminal."""

from __future__ import annotations

import re
import unicodedata
from collections import deque

_TOKEN = r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|."
_SIGNS = {
    r"\nabla": "∇", r"\partial": "∂", r"\sum": "∑", r"\prod": "∏", r"\|": "‖", r"\odot": "⊙",
    r"\oslash": "⊘", r"\otimes": "⊗", r"\cdot": "·", r"\infty": "∞", r"\langle": "⟨",
    r"\le": "≤", r"\preceq": "⪯", r"\prec": "≺", r"\succeq": "⪰", r"\succ": "≻", r"\ne": "≠",
    r"\rangle": "⟩", r"\lvert": "|", r"\rvert": "|", r"\mid": "|", r"\ge": "≥", r"\vdots": "⋮",
    r"\cdots": "⋯", r"\ell": "ℓ", r"\\": ";", "&": ",", r"\begin{bmatrix}": "[",
    r"\end{bmatrix}": "]", r"\left": "", r"\right": "", r"\,": "", r"\begin{cases}": "{",
    r"\end{cases}": "}",
}  # fmt: skip
_ACCENTS = {
    r"\hat": "\u0302", r"\widehat": "\u0302", r"\tilde": "\u0303", r"\widetilde": "\u0303",
    r"\bar": "\u0304", r"\overline": "\u0304", r"\dot": "\u0307", r"\vec": "\u20d7",
}  # fmt: skip
_FONTS = (r"\operatorname", r"\boldsymbol", r"\text", r"\math")
_SCRIPTS = {
    "^": dict(zip("0123456789+-TNKdikmnp()*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᴺᴷᵈⁱᵏᵐⁿᵖ⁽⁾*", strict=True)),
    "_": dict(zip("0123456789+-=ijklmnt,", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₗₘₙₜ,", strict=True)),
}


def plain(latex: str) -> str:
    tight = latex.replace(r"\partial ", r"\partial{}").replace(r"\left. ", "")
    tight = tight.replace(r"\lvert ", r"\lvert{}").replace(r" \rvert", r"\rvert")
    text = _group(deque(re.findall(_TOKEN, tight)))
    return re.sub(r"(?<=[(\[⟨]) +| +(?=[)\]⟩,;])| +(?= )", "", text)


def _group(tokens: deque[str]) -> str:
    text = ""
    while tokens and (token := tokens.popleft()) != "}":
        item = _item(token, tokens)
        is_factor = token == r"\frac" and text.rstrip()[-1:] not in "+-=([,;‖"
        text += _fenced(item) if is_factor else item
    return text


def _argument(tokens: deque[str]) -> str:
    return _item(tokens.popleft() if tokens else "", tokens)


def _item(token: str, tokens: deque[str]) -> str:
    if token == "{":
        return _group(tokens)
    if token == r"\frac":
        text = f"{_fenced(_argument(tokens))}/{_fenced(_argument(tokens))}"
        following = next((other for other in tokens if other != " "), "}")
        return text if following in ("}", "+", "-", "=", ")", r"\right") else f"({text})"
    if token == r"\sqrt":
        return "√" + _fenced(_argument(tokens))
    if token in _SCRIPTS:
        script, small = _argument(tokens), _SCRIPTS[token]
        is_small = all(letter in small for letter in script)
        return "".join(map(small.__getitem__, script)) if is_small else token + _fenced(script)
    if token in _ACCENTS:
        return unicodedata.normalize("NFC", _argument(tokens) + _ACCENTS[token])
    if token.startswith(_FONTS):
        letters = _argument(tokens)
        return "𝟏" if letters == "1" else letters
    return _SIGNS.get(token, _letter(token))


def _fenced(text: str) -> str:
    outside, count = text.strip(), 1
    while count:
        outside, count = re.subn(r"\([^()]*\)|‖[^‖]*‖", "", outside)
    return f"({text.strip()})" if " " in outside or "/" in outside else text


def _letter(token: str) -> str:
    """A Greek letter, or the name of a function such as log."""
    if not token.startswith("\\"):
        return token
    name = token[1:].removeprefix("var")
    case = "CAPITAL" if name[:1].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")
    except KeyError:
        return token[1:]
