"""What a preamble for paper can lend to slides, and one for slides to paper."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symderive.latex.tokens.lexer import word_set

LOADING = re.compile(
    r"\\(?:usepackage|RequirePackage)\s*(?:\[(?P<options>[^\]]*)\])?\s*\{(?P<names>[^{}]*)\}"
)

_BEAMER = re.compile(r"\{\w*beamer\}|\\use\w*theme\b|\\setbeamer")
# These lay out a page, its lists or its headings, which the other class does in its own way.
_OF_ONE_CLASS = word_set(
    "geometry fullpage a4wide typearea fancyhdr titlesec titling sectsty tocloft tocbibind "
    "enumitem paralist parskip setspace footmisc authblk appendix ntheorem thmtools natbib "
    "biblatex caption subcaption subfig hyperref cleveref showkeys appendixnumberbeamer pgfpages"
)
_KEPT = re.compile(
    r"\\(?:(?:re)?new(?!list)\w+|provide\w+|Declare\w+|(?:New|Renew|Provide)Document\w+|[egx]?def"
    r"|let|long|global|expandafter|usepackage|RequirePackage|makeat\w+|ExplSyntax\w+|theoremstyle"
    r"|\w*[Dd]efine\w+|colorlet|\w*use\w*library|\w*(?:tikz|pgfplots|tcb|lst)set|tikzstyle|graphicspath"
    r"|numberwithin|\w+Options|if\w*|else|fi|\w+(?:true|false))(?![A-Za-z])"
)
# Commands of beamer's that the slides do not use, and that an author may well define.
_OF_BEAMER = re.compile(
    r"\\(?:newcommand\*?|NewDocumentCommand|DeclareMathOperator\*?|newenvironment)\s*\{?\\?"
    r"(note|alt|action|temporal|invisible|inst|institute|subject|subtitle|keywords|lecture|logo"
    r"|titlegraphic|column|columns|overlayarea|overprint|semiverbatim)(?![A-Za-z@])"
)
_RENEWAL = re.compile(r"\\renewcommand\*?\s*\{?(\\[A-Za-z@]+)")


def is_for_slides(preamble: str) -> bool:
    return _BEAMER.search(preamble) is not None


def is_for_paper(preamble: str) -> bool:
    names = (name.strip() for use in LOADING.finditer(preamble) for name in use["names"].split(","))
    return not (is_for_slides(preamble) or _OF_ONE_CLASS.isdisjoint(names))


def without_comments(text: str) -> str:
    """A comment's sign stays, since it also hides the end of its line."""
    text = re.sub(r"(?m)^[ \t]*%.*\n?", "", text)
    return re.sub(r"(\\.)|%.*", lambda found: found[1] or "%", text)


def for_other_class(preamble: str) -> str:
    """Keeps the definitions, and the packages that any class can load."""
    kept = []
    for statement in _statements(preamble):
        if _KEPT.match(statement.lstrip()) and not re.match(r"\s*\\\w+command<>", statement):
            # What it renews may belong to a package that is left out.
            renewal = _RENEWAL.match(statement.lstrip())
            kept += [rf"\providecommand{{{renewal[1]}}}{{}}"] if renewal else []
            kept.append(LOADING.sub(_portable, statement))
    return "\n".join(kept)


def for_beamer(definitions: str) -> str:
    """Frees the names that the author defines and that beamer has too."""
    names = dict.fromkeys(_OF_BEAMER.findall(definitions))
    return "".join(f"\\let\\{name}\\relax\\let\\end{name}\\relax\n" for name in names) + definitions


def _portable(use: re.Match[str]) -> str:
    names = [name for name in use["names"].split(",") if name.strip() not in _OF_ONE_CLASS]
    return (use[0][: use.start("names") - use.start()] + ",".join(names) + "}") * bool(names)


def _statements(preamble: str) -> Iterator[str]:
    """A statement ends with a line that leaves no argument open, unless another comes next."""
    start = braces = brackets = 0
    for mark in re.finditer(r"(?s)\\.|[{}\[\]]|\n(?!\s*[{\[])", preamble):
        braces += (mark[0] == "{") - (mark[0] == "}")
        if not braces:
            brackets = max(0, brackets + (mark[0] == "[") - (mark[0] == "]"))
        if mark[0] == "\n" and not (braces or brackets):
            yield preamble[start : mark.start()]
            start = mark.end()
    yield preamble[start:]
