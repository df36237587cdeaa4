"""What LaTeX's text commands and environments mean for a reader of the mathematics."""

from __future__ import annotations

from symderive.documents.sources.collector import REFERENCE


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


HEADINGS = {
    **dict.fromkeys(_commands("part chapter lecture"), 1),
    "\\section": 2,
    "\\subsection": 3,
    "\\subsubsection": 4,
    "\\frametitle": 5,
}
INPUTS = frozenset(_commands("input include subfile import subimport inputfrom subinputfrom"))
PACKAGES = {
    "\\usepackage": ".sty",
    "\\RequirePackage": ".sty",
    "\\documentclass": ".cls",
    "\\LoadClass": ".cls",
}
ITEMS = frozenset(_commands("item question subpart State STATE"))
BREAKS = frozenset(_commands("par framebreak newpage clearpage bigskip medskip paragraph"))
INLINE_VERBATIM = frozenset(_commands("verb Verb lstinline mintinline url path href"))

# How many arguments are no part of the text.
UNREAD_ARGUMENTS = {
    **dict.fromkeys(
        _commands(
            "label index includegraphics vspace hspace color textcolor colorbox cite citep citet "
            "parencite textcite bibliography bibliographystyle pagestyle thispagestyle hypersetup "
            "lstinputlisting lstset tikzset graphicspath usetheme texttt parbox scalebox raisebox "
            "includeonly phantom sout ref eqref cref Cref autoref pageref"
        ),
        1,
    ),
    **dict.fromkeys(
        _commands(
            "setlength addtolength setcounter addtocounter resizebox fcolorbox fontsize rule "
            "multicolumn inputminted"
        ),
        2,
    ),
}
WORDS = {
    **dict.fromkeys(_commands("ref eqref cref Cref autoref pageref"), REFERENCE),
    **dict.fromkeys(_commands("dots ldots"), "..."),
    **{f"\\{sign}": sign for sign in "$%&#_{}"},
    **dict.fromkeys(_commands("' ` \" ^ ~ = . - / c v H"), ""),
    "\\ss": "ß",
}

NOT_TEXT = frozenset(
    ["verbatim", "Verbatim", "BVerbatim", "LVerbatim", "semiverbatim", "lstlisting", "minted", "alltt", "comment", "pycode", "filecontents", "tikzpicture", "tikzcd", "pspicture", "picture", "asy", "Sinput", "Soutput", "thebibliography"]
)
LAYOUT_ARGUMENTS = {
    **dict.fromkeys(["tabular", "longtable", "minipage", "column", "multicols", "subfigure"], 1),
    **dict.fromkeys(["tabularx", "tabular*", "wrapfigure"], 2),
}
DISPLAY_ARGUMENTS = frozenset(["alignat", "xalignat", "IEEEeqnarray", "empheq"])


def is_slide(environment: str) -> bool:
    return environment == "slide" or ("frame" in environment and "framed" not in environment)
