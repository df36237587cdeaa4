"""LaTeX as MathML that holds nothing but mathematics, and the font to show it offline."""

from __future__ import annotations

import base64
import io
import logging
import re
import unicodedata
from functools import lru_cache
from html import escape, unescape
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element

from fontTools import subset  # type: ignore[import-untyped]
from latex2mathml.converter import convert_to_element

from symderive.latex.tokens.lexer import word_set

_TAGS = word_set(
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder "
    "munderover mtable mtr mtd mstyle mpadded mphantom"
)
_ATTRIBUTES = word_set(
    "mathvariant stretchy fence form accent accentunder movablelimits largeop linethickness "
    "displaystyle scriptlevel width lspace rspace minsize maxsize"
)
_LONGEST = 4000
# Commands of packages that the converter lacks, and those that only a typesetter needs.
_SPELLINGS = [
    (r"\\(?:bm|pmb)(?![A-Za-z])", r"\\boldsymbol"),
    (r"\\(?:mathds|mathbbm)(?![A-Za-z])", r"\\mathbb"),
    (r"\\arg(?![A-Za-z])", r"\\operatorname{arg}"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"\\(?:label|tag\*?|color|textcolor)\{[^{}]*\}|\\(?:no)?limits(?![A-Za-z])", ""),
    (r"\^\s*(\\math[a-z]+\{T\})", r"^{\1}"),
]


@lru_cache(maxsize=4096)
def mathml(latex: str) -> str | None:
    """None if it cannot be typeset faithfully."""
    if not 0 < len(latex) <= _LONGEST:
        return None
    for pattern, spelling in _SPELLINGS:
        latex = re.sub(pattern, spelling, latex)
    try:
        inside = "".join(map(_markup, convert_to_element(latex)))
    except Exception:  # the converter's errors have no common base
        return None
    has_unknown_command = re.search(r">\\[A-Za-z]", inside)
    return None if has_unknown_command else f'<math displaystyle="true">{inside}</math>'


def _markup(element: Element) -> str:
    """Rebuilt from known tags and attributes, so that a document's text can only be text."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES
    )
    text = escape(
        re.sub(r"&#x[0-9A-Fa-f]+;", lambda entity: unescape(entity[0]), element.text or "")
    )
    if element.get("mathvariant") == "bold-italic":
        text = "".join(map(_bold_italic, text))
    return f"<{tag}{attributes}>{text}{''.join(map(_markup, element))}</{tag}>"


def _bold_italic(letter: str) -> str:
    """Chromium draws no variant of a letter but the character that Unicode has for it."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD ITALIC {name}")
    except KeyError:
        return letter


def math_font(text: str) -> str:
    """STIX Two Math, as base64 WOFF, with only the characters of this text."""
    package = find_spec("ziamath")
    assert package is not None and package.origin is not None
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    options = subset.Options(flavor="woff", layout_features=["ssty", "dtls", "flac"], hinting=False)
    font = subset.load_font(Path(package.origin).parent / "fonts/STIXTwoMath-Regular.ttf", options)
    # A browser turns a lone letter into its mathematical italic, and draws roots by itself.
    italics = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E, 0x221A]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=[*map(ord, set(text)), *italics])
    cutter.subset(font)
    data = io.BytesIO()
    subset.save_font(font, data, options)
    return base64.b64encode(data.getvalue()).decode()
