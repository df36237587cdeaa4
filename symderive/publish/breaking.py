"""Break a long formula where a careful typist would: before a sign, outside brackets."""

from __future__ import annotations

from typing import NamedTuple

from symderive.publish.widths import TOKEN, measure

INDENT = r"\qquad "

_OPENING = {"(", "[", r"\{", r"\lVert", r"\lvert", r"\langle"}
_CLOSING = {")", "]", r"\}", r"\rVert", r"\rvert", r"\rangle"}
_SIGNS = {"=": 0.0, "+": 1.0, "-": 1.0, r"\odot": 4.0, r"\otimes": 4.0}
_IN_A_PRODUCT = 5.0
_PER_BRACKET = 3.0
_PER_LINE = 6.0
_PER_EM_OVER = 100.0


class Gap(NamedTuple):
    """A place to break. `stretched` are the \\left and \\right tokens that span it."""

    at: int
    cost: float
    joint: str = ""
    stretched: tuple[list[int], ...] = ()


def break_formula(latex: str, width: float) -> list[str]:
    """Lines of at most `width` ems, where that can be done. Later ones are indented."""
    if measure(latex).width <= width:
        return [latex]
    tokens = TOKEN.findall(latex)
    gaps = _cheapest([Gap(0, 0.0), *_gaps(tokens), Gap(len(tokens), 0.0)], tokens, width)
    # TeX cannot carry \left over a line break.
    for pair in (pair for gap in gaps for pair in gap.stretched):
        for at, fixed in zip(pair, (r"\Bigl", r"\Bigr"), strict=False):
            tokens[at] = fixed
    return [_line(tokens, start, end) for start, end in zip(gaps, gaps[1:], strict=False)]


def _line(tokens: list[str], start: Gap, end: Gap) -> str:
    return (INDENT if start.at else "") + start.joint + "".join(tokens[start.at : end.at]).strip()


def _cheapest(gaps: list[Gap], tokens: list[str], width: float) -> list[Gap]:
    best: list[tuple[float, list[Gap]]] = [(0.0, gaps[:1])]
    for count, end in enumerate(gaps[1:], start=1):
        options: list[tuple[float, list[Gap]]] = []
        for earlier in reversed(range(count)):
            slack = width - measure(_line(tokens, gaps[earlier], end)).width
            if slack < 0 and options:
                break
            misfit = -slack * _PER_EM_OVER if slack < 0 else 2 * (slack / width) ** 2
            cost, chosen = best[earlier]
            options.append((cost + end.cost + _PER_LINE + misfit, [*chosen, end]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _gaps(tokens: list[str]) -> list[Gap]:
    gaps: list[Gap] = []
    stretched: list[list[int]] = []
    grouped = brackets = 0
    in_norm = after_bracket = False
    previous = "="
    for at, token in enumerate(tokens):
        if token == "{" or token.startswith(r"\begin{"):
            grouped += 1
        elif token == "}" or token.startswith(r"\end{"):
            grouped -= 1
            previous = "}"
        if grouped or token == "}" or token.isspace():
            continue
        if previous in ("^", "_") or token in ("^", "_"):
            previous = token
            continue
        cost = _PER_BRACKET * (brackets + in_norm)
        if token in _SIGNS and previous not in {*_SIGNS, *_OPENING}:
            gaps.append(Gap(at, cost + _SIGNS[token], "", tuple(stretched)))
        elif after_bracket and (token in ("(", r"\left") or token.isalpha()):
            gaps.append(Gap(at, cost + _IN_A_PRODUCT, r"\cdot ", tuple(stretched)))
        if token == r"\left":
            stretched.append([at])
        elif token == r"\right" and stretched:
            stretched.pop().append(at)
        brackets += (token in _OPENING) - (token in _CLOSING)
        in_norm ^= token == r"\|"
        after_bracket, previous = token in _CLOSING, token
    return gaps
