"""A topic's parts, shared out among slides."""

from __future__ import annotations

import re
from itertools import pairwise

from symderive.publish.latex_blocks import Part, joined

_VERBATIM = re.compile(r"\\(?:verb|lstinline|mintinline)\b|\\begin\{(?:\w*[Vv]erbatim|lst|minted)")
# The share by which a slide may be too full, to spare a nearly empty one. Estimates err high.
_SQUEEZE = 0.05


def frames_of(title: str, parts: list[Part], height: float) -> list[str]:
    titles = [title, *[rf"{title} {{\normalfont\small(continued)}}"] * len(parts)]
    return [_frame(*pair) for pair in zip(titles, _shared_out(parts, height), strict=False)]


def _shared_out(parts: list[Part], height: float) -> list[list[Part]]:
    """The fewest frames, evenly filled, keeping a display with the words that lead to it."""
    best: list[tuple[float, list[list[Part]]]] = [(0.0, [])]
    for end in range(1, len(parts) + 1):
        options: list[tuple[float, list[list[Part]]]] = []
        for start in reversed(range(end)):
            frame = [*filter(None, [parts[start].recap]), *parts[start:end]]
            spare = 1 - _height(frame) / height
            if spare >= -_SQUEEZE or not options:
                cost, frames = best[start]
                is_led = start > 0 and parts[start - 1].is_words and not parts[start].is_words
                cost += 1 + spare**2 + 0.6 * parts[start].runs_on + 2.5 * is_led + 1.5 * (spare < 0)
                options.append((cost, [*frames, frame]))
            if sum(part.height for part in parts[start:end]) > height * (1 + _SQUEEZE):
                break
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _height(parts: list[Part]) -> float:
    """TeX sets an empty line of text between two displays."""
    gaps = sum(first.is_display and second.is_display for first, second in pairwise(parts))
    return sum(part.height for part in parts) + gaps


def _frame(title: str, parts: list[Part]) -> str:
    """Heights are estimates. Where one is too low, beamer shrinks the text to clear the footer."""
    body = joined(parts)
    options = "shrink" + ",fragile" * bool(_VERBATIM.search(body))
    lines = [rf"\begin{{frame}}[{options}]", rf"\frametitle{{{title}}}", body, r"\onslide<1->"]
    return "\n".join([*lines, r"\end{frame}"])
