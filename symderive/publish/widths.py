"""How much room LaTeX takes in Computer Modern, in ems, estimated without running TeX."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

TOKEN = re.compile(r"\\(?:begin|end)\{[^}]*\}|\\[a-zA-Z]+|\\.|.", re.DOTALL)

# Scripts are set at 70%, in a wider cut.
_SCRIPT = 0.8
_GLYPHS = {
    "ijlt.,;:!|[]'": 0.37,
    "()": 0.39,
    "abcegorsz0123456789/*IJ": 0.52,
    "dfhknpquvxy": 0.6,
    "mwCDGHKNOQRUVXY": 0.9,
    "MW": 1.09,
    "+-": 1.23,
    "=<>": 1.34,
}
_COMMANDS = {
    r"\! \displaystyle \textstyle \limits \nolimits \mathopen \mathclose \mathord": 0.0,
    r"\hat \bar \vec \tilde \dot \widehat \widetilde \overline \mathrm \mathbb \mathsf": 0.0,
    r"\mathcal \mathit \mathbin \mathrel \underline \big \Big \bigl \bigr": 0.05,
    r"\left \right \Bigl \Bigr \biggl \biggr \operatorname": 0.25,
    r"\, \; \: \lvert \rvert \langle \rangle \| \lVert \rVert \{ \} \ast \star \ell": 0.5,
    r"\quad": 1.0,
    r"\odot \otimes \oplus \times \circ \pm \land \lor \in \dots \ldots \cdots \ln": 1.25,
    r"\le \ge \ne \leq \geq \neq \sim \approx \succ \succeq": 1.34,
    r"\gets \to \Rightarrow \Leftrightarrow \sum \prod \log \det \sin \cos \tan \exp": 1.75,
    r"\qquad \min \max \arg \tanh \sinh \cosh": 2.2,
    r"\implies \iff": 3.0,
}
_WIDTHS = {glyph: width for glyphs, width in _GLYPHS.items() for glyph in glyphs}
_WIDTHS |= {name: width for names, width in _COMMANDS.items() for name in names.split()}


class Box(NamedTuple):
    """`height` counts ordinary lines."""

    width: float
    height: float = 1.0


def measure(latex: str) -> Box:
    """Errs on the wide side, by about a tenth."""
    return _run(iter(TOKEN.findall(latex)))[0]


def _run(tokens: Iterator[str], in_table: bool = False) -> tuple[Box, str]:
    """A run of items, and the token that ends it."""
    width, height, script = 0.0, 1.0, 0.0
    for token in tokens:
        if token == "}" or token.startswith(r"\end{") or (in_table and token in ("&", r"\\")):
            return Box(width + script, height), token
        if token in ("^", "_"):
            # A superscript and a subscript share their room.
            script = max(script, _SCRIPT * _argument(tokens).width + 0.05)
        elif not token.isspace():
            box = _item(token, tokens)
            width, height, script = width + script + box.width, max(height, box.height), 0.0
    return Box(width + script, height), ""


def _argument(tokens: Iterator[str]) -> Box:
    token = next((token for token in tokens if not token.isspace()), "")
    return _item(token, tokens)


def _item(token: str, tokens: Iterator[str]) -> Box:
    if token == "{":
        return _run(tokens)[0]
    if token in (r"\frac", r"\dfrac", r"\tfrac"):
        top, bottom = _argument(tokens), _argument(tokens)
        return Box(max(top.width, bottom.width) + 0.3, top.height + bottom.height - 0.1)
    if token in (r"\mathbf", r"\boldsymbol", r"\bm"):
        inner = _argument(tokens)
        return Box(1.12 * inner.width, inner.height)
    if token in (r"\sdblank", r"\hspace"):
        return Box(float("".join(iter(tokens.__next__, "}")).strip("{em")))
    if token == r"\sqrt":
        inner = _argument(tokens)
        return Box(inner.width + 1.05, inner.height + 0.2)
    if token.startswith(r"\begin{"):
        if token == r"\begin{array}":
            _argument(tokens)
        return _table(tokens)
    return Box(_WIDTHS.get(token, 0.78), 2.4 if token in (r"\sum", r"\prod") else 1.0)


def _table(tokens: Iterator[str]) -> Box:
    rows: list[list[Box]] = [[]]
    end = "&"
    while end in ("&", r"\\"):
        cell, end = _run(tokens, in_table=True)
        rows[-1].append(cell)
        if end == r"\\":
            rows.append([])
    count = max(map(len, rows))
    columns = [max(row[at].width for row in rows if at < len(row)) for at in range(count)]
    return Box(sum(columns) + count + 0.8, sum(max(cell.height for cell in row) for row in rows))
