"""Print a lecture's terms, and the formulas in its prose, in one style."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

from symderive.errors import SymderiveError
from symderive.latex.print.base import Style
from symderive.latex.print.names import restyled
from symderive.latex.print.printer import latex
from symderive.publish.prose import Prose, Span
from symderive.terms import ONE, SCALAR, Symbol, Term, subterms

_DRESSED = r"\\(?:mathbf|boldsymbol|bm|vec)"
_LETTER = r"\\[A-Za-z]+|[A-Za-z]"
_PIECE = (
    r"(?P<words>\\(?:text\w*|operatorname\*?|math(?:rm|bb|cal|sf|it)|begin|end)\s*\{[^{}]*\})"
    r"|(?P<transpose>\^(?:T|\\top\b|\{\s*(?P<inverse>-?)\s*(?:T|\\top)\s*\}))"
    rf"|(?P<name>{_DRESSED}\s*\{{\s*(?:{_LETTER})\s*\}}|{_DRESSED}\s+[A-Za-z]|{_LETTER})"
    r"(?P<lowered>(?=_))?"
    r"|\\."
)


class Notation:
    """`spelling` puts an author's macros into a formula, after its width has been measured.

    With `numbers`, a reference is printed as the number of its label, and not left to TeX.
    """

    def __init__(
        self,
        style: Style,
        symbols: Iterable[Symbol],
        spelling: Callable[[str], str] = str,
        numbers: Mapping[str, str] | None = None,
    ) -> None:
        self.style, self.spelling, self.numbers = style, spelling, numbers
        vectors = [s for s in symbols if s.shape.is_vector and s.shape != SCALAR]
        self._vectors = {_stem(s.name) for s in vectors}

    def term(self, term: Term) -> str:
        return latex(term, self.style)

    def membership(self, symbol: Symbol) -> str:
        """Such as A \\in \\mathbb{R}^{m \\times n}."""
        rows, columns = (f"({s})" if len(s.monomials) > 1 else str(s) for s in symbol.shape)
        power = rf"{rows} \times {columns}" if symbol.shape.columns != ONE else symbol.shape.rows
        space = r"\mathbb{R}" if symbol.shape == SCALAR else rf"\mathbb{{R}}^{{{power}}}"
        return rf"{self.term(symbol)} \in {space}"

    def resolved(self, prose: Prose) -> Prose:
        if (numbers := self.numbers) is None:
            return prose
        forms, spans = {"ref": "{}", "eqref": "({})"}, []
        for kind, text in prose:
            if kind in forms and text not in numbers:
                known = ", ".join(numbers) or "none"
                raise SymderiveError(f"\\{kind}{{{text}}} names no label; the labels are: {known}")
            is_reference = kind in forms
            spans.append(
                Span("plain", forms[kind].format(numbers[text]))
                if is_reference
                else Span(kind, text)
            )
        return tuple(spans)

    def tag(self, label: str) -> str:
        """Returns the LaTeX that gives an equation its number."""
        return rf"\label{{{label}}}" if self.numbers is None else rf"\tag{{{self.numbers[label]}}}"

    def dress(self, formula: str) -> str:
        return self.spelling(self.restyled(formula))

    def restyled(self, formula: str) -> str:
        """A formula that the author typed, with the lecture's vectors and transposes restyled."""
        return re.sub(_PIECE, self._piece, formula)

    def directive(self, text: str) -> str:
        """The text of a directive, with the author's macros between its dollars."""
        pieces = enumerate(text.split("$"))
        return "$".join(self.spelling(piece) if at % 2 else piece for at, piece in pieces)

    def _piece(self, match: re.Match[str]) -> str:
        if match["transpose"] and self.style.transpose != "T":
            return f"^{{{match['inverse'] or ''}{self.style.transpose}}}"
        if not match["name"] or self.style.vectors == "as written":
            return match[0]
        # With a subscript, a vector's letter is an entry, unless a vector is so named.
        if (restyled(match[0], "plain"), match["lowered"] is not None) not in self._vectors:
            return match[0]
        name = restyled(match[0], self.style.vectors)
        is_argument = re.search(r"(?:[_^]|\\[A-Za-z]+)\s*$", match.string[: match.start()])
        return f"{{{name}}}" if is_argument else name


def symbols_in(terms: Iterable[Term]) -> list[Symbol]:
    """One symbol for each name, free or bound, in reading order."""
    found: dict[str, Symbol] = {}
    for part in (part for term in terms for part in subterms(term)):
        if isinstance(part, Symbol):
            found.setdefault(part.name, part)
    return list(found.values())


def _stem(name: str) -> tuple[str, bool]:
    """The letter of a name, and whether it has a subscript."""
    letters = re.findall(_LETTER, re.split(r"[_^]", name)[0])
    return (letters[-1] if letters else name), "_" in name
