"""An author's words: $maths$, `code`, *emphasis* and references are markup; all else is text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import Literal, NamedTuple

from symderive.errors import SymderiveError
from symderive.latex.print.plain import plain
from symderive.publish.macros import expanded, for_tex
from symderive.publish.widths import TOKEN, measure

LABEL = r"[A-Za-z0-9:_.-]+"
# As in pandoc, "$5 or $6" is two prices: maths touches its dollars, and no digit follows it.
_MARKUP = re.compile(
    r"\\(?P<plain>[$*`])"
    r"|\$(?P<maths>(?!\s)(?:\\.|[^$\\])+?(?<!\s))\$(?!\d)"
    rf"|\\(?P<command>ref|eqref)\{{(?P<label>{LABEL})\}}"
    r"|`(?P<code>[^`]+)`"
    r"|(?<![\w*])\*(?P<emphasis>\w(?:[^*$`]*\w)?)\*(?![\w*])"
)
# Comments and verbatim text. An escaped sign is matched only to be kept.
_UNREAD = re.compile(
    r"(\\[\\%])|%[^\n]*|\\verb\*?(\S).*?\2|\\begin\{(\w*[Vv]erbatim|lstlisting|minted)\}.*?\\end\{\3\}",
    re.DOTALL,
)
_ESCAPES = {
    **{sign: "\\" + sign for sign in "&%#_{}$"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After \\ or \item, a bare bracket or star would be read as an option.
    "*": "{*}",
    "[": "{[}",
    "]": "{]}",
}
# pdflatex has no glyphs for these outside maths.
_SIGNS = {
    "‖": r"\|", "−": "-", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∈": r"\in",
    "∞": r"\infty", "∇": r"\nabla", "∂": r"\partial", "∑": r"\Sigma", "⊗": r"\otimes",
    "⊙": r"\odot", "⊥": r"\perp", "⇒": r"\Rightarrow", "ℝ": r"\mathbb{R}", "ℓ": r"\ell",
    "ᵀ": "{}^T", "⁻": "{}^-", "λ": r"\lambda", "Λ": r"\Lambda", "ς": r"\varsigma", "ο": "o",
}  # fmt: skip
_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"


class Span(NamedTuple):
    kind: Literal["plain", "maths", "code", "emphasis", "ref", "eqref"]
    text: str


Prose = tuple[Span, ...]


def read_prose(text: str) -> Prose:
    """One paragraph; line breaks are spaces."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    spans, at = [], 0
    for match in _MARKUP.finditer(text):
        spans.append(Span("plain", text[at : match.start()]))
        if match["maths"]:
            spans.append(Span("maths", read_maths(match["maths"])))
        elif match["label"]:
            spans.append(Span("ref" if match["command"] == "ref" else "eqref", match["label"]))
        elif match["code"]:
            spans.append(Span("code", match["code"]))
        elif match["emphasis"]:
            spans.append(Span("emphasis", match["emphasis"]))
        else:
            spans.append(Span("plain", match["plain"]))
        at = match.end()
    return tuple(span for span in (*spans, Span("plain", text[at:])) if span.text)


def read_maths(latex: str) -> str:
    """A formula that cannot swallow what is printed after it."""
    tokens = TOKEN.findall(" ".join(latex.split()))
    depth = 0
    for token in tokens:
        depth += (token == "{") - (token == "}")
        if depth < 0:
            break
    if depth or tokens[-1:] in ([], ["\\"]):
        cause = "has unbalanced braces" if depth else "is unfinished"
        raise SymderiveError(f"the formula '{latex}' {cause}")
    safe = "".join("\\" + token if token in ("%", "#", "$") else token for token in tokens)
    expanded(safe)  # a macro that lacks an argument is refused while the script's line is known
    return safe


def as_tex_reads(latex: str) -> str:
    """Returns the LaTeX without its comments and its verbatim text."""
    return _UNREAD.sub(r"\1", latex)


def read_raw(latex: str) -> str:
    """LaTeX that closes all that it opens, and so cannot swallow what is printed after it."""
    opened: list[str] = []
    for mark in re.findall(r"\\(?:begin|end)\s*\{[^{}]*\}|\\.|[{}]", as_tex_reads(latex)):
        if mark == "{" or mark.startswith("\\begin"):
            opened.append("}" if mark == "{" else "".join(mark.split()).replace("begin", "end", 1))
        elif mark == "}" or mark.startswith("\\end"):
            if opened[-1:] != ["".join(mark.split())]:
                raise SymderiveError(f"in this LaTeX, `{mark}` closes nothing that is open")
            opened.pop()
    if opened or not latex.strip():
        raise SymderiveError(
            f"this LaTeX lacks `{opened[-1]}`" if opened else "this LaTeX is empty"
        )
    return latex


def as_latex(prose: Prose, dress: Callable[[str], str] = str) -> str:
    """`dress` restyles each formula."""
    forms = {"plain": "{}", "code": r"\texttt{{{}}}", "emphasis": r"\emph{{{}}}"}

    def written(kind: str, text: str) -> str:
        if kind == "maths":
            return f"${dress(for_tex(text))}$"
        return forms[kind].format(_escape(text, kind)) if kind in forms else rf"\{kind}{{{text}}}"

    return "".join(written(*span) for span in prose)


def with_bookmark(latex: str, prose: Prose) -> str:
    """Returns a title with a plain form too, if it has formulas: a PDF's bookmarks take none."""
    if all(kind != "maths" for kind, _ in prose):
        return latex
    words = re.sub(r"[^\w ,.:()-]|_", "", as_plain(prose))
    return rf"\texorpdfstring{{{latex}}}{{{words}}}"


def as_markdown(prose: Prose, dress: Callable[[str], str] = str) -> str:
    def written(kind: str, text: str) -> str:
        if kind == "maths":
            return f"${dress(expanded(text)).strip()}$"
        if kind in ("ref", "eqref"):
            return rf"\{kind}{{{text}}}"
        if kind == "code":
            return f"`{text}`"
        # \[ would open a display, so brackets are written as entities.
        escaped = re.sub(r"[\\`*_$#|<>&~]", r"\\\g<0>", text)
        escaped = escaped.replace("[", "&#91;").replace("]", "&#93;")
        return f"*{escaped}*" if kind == "emphasis" else escaped

    paragraph = "".join(written(*span) for span in prose)
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+]))", r"\1\\", paragraph)


def as_plain(prose: Prose) -> str:
    return "".join(plain(expanded(text)) if kind == "maths" else text for kind, text in prose)


def text_width(prose: Prose) -> float:
    """In ems, set on one line."""
    return sum(
        measure(expanded(text)).width
        if kind == "maths"
        else sum(_letter_width(c, kind) for c in ("(00)" if kind.endswith("ref") else text))
        for kind, text in prose
    )


def sentences_of(prose: Prose) -> list[Prose]:
    found: list[list[Span]] = [[]]
    for span in prose:
        first, *rest = re.split(r"(?<=[.!?] )(?=[A-Z])", span.text)
        if span.kind == "plain":
            found[-1].append(span._replace(text=first))
            found += [[span._replace(text=text)] for text in rest]
        else:
            found[-1].append(span)
    return list(map(tuple, found))


def _letter_width(letter: str, kind: str) -> float:
    if kind != "code" and letter in " ,.:;'iljftr()":
        return 0.34
    return 0.8 if letter.isupper() or letter in "mw" else 0.54


def _escape(text: str, kind: str) -> str:
    escaped = "".join(map(_character, text))
    if kind == "code":
        return escaped.replace("--", "-{}-")
    return re.sub(r'(?<![^\s(])"(?=\S)', "``", escaped).replace('"', "''")


def _character(character: str) -> str:
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1]
        return rf"\ensuremath{{\{name.title() if character.isupper() else name.lower()}}}"
    if character in _SIGNS:
        return rf"\ensuremath{{{_SIGNS[character]}}}"
    return _ESCAPES.get(character, character)
