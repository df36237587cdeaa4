"""What LaTeX's text commands and environments mean for a reader of the mathematics."""

from __future__ import annotations

from symderive.documents.sources.blocks import plain_name
from symderive.latex.macros.table import MacroTable
from symderive.latex.tokens.lexer import command_set, word_set

HEADINGS = {
    **dict.fromkeys(command_set("part chapter lecture"), 1),
    "\\section": 2,
    "\\subsection": 3,
    "\\subsubsection": 4,
    "\\frametitle": 5,
}
INPUTS = command_set(
    "input include subfile subfileinclude import subimport inputfrom subinputfrom includefrom "
    "subincludefrom InputIfFileExists SweaveInput"
)
PACKAGES = {
    "\\usepackage": ".sty",
    "\\RequirePackage": ".sty",
    "\\documentclass": ".cls",
    "\\LoadClass": ".cls",
}
# Their commands are known, and a copy kept beside the document would only hide that.
KNOWN_PACKAGES = word_set("amsmath amsopn amssymb amsfonts amsbsy mathtools bm physics babel")
ITEMS = command_set(
    "item question subpart subsubpart titledquestion bonusquestion bonuspart choice CorrectChoice "
    "correctchoice task State STATE"
)
FOOTNOTES = command_set("footnote footnotetext marginpar sidenote marginnote")
REFERENCES = command_set("ref eqref cref Cref autoref vref labelcref numref")
# The braces after these are a group. Another command's may only mark an argument.
GROUPING = command_set(
    "textbf textit textrm textsf textsc emph underline mbox fbox hbox vbox noindent centering "
    "bigskip medskip smallskip newpage clearpage maketitle hfill vfill quad qquad tiny scriptsize "
    "footnotesize small normalsize large Large LARGE huge Huge bfseries itshape pause newline"
)
BLOCK_DEFINERS = command_set(
    "newtheorem spnewtheorem declaretheorem newtcbtheorem newmdtheoremenv newlist"
)
BREAKS = command_set("par framebreak newpage clearpage bigskip medskip paragraph")
INLINE_VERBATIM = command_set("verb Verb lstinline mintinline url path href")
VERBATIM_DEFINERS = command_set(
    "lstnewenvironment DefineVerbatimEnvironment newminted newtcblisting excludecomment"
)

# How many arguments are no part of the text.
UNREAD_ARGUMENTS = {
    **dict.fromkeys(
        command_set(
            "label index includegraphics vspace hspace color textcolor colorbox cite citep citet "
            "parencite textcite bibliography bibliographystyle pagestyle thispagestyle hypersetup "
            "lstinputlisting lstset tikzset graphicspath usetheme texttt parbox scalebox raisebox "
            "includeonly phantom sout pageref Sexpr hypertarget hyperlink"
        ),
        1,
    ),
    **dict.fromkeys(
        command_set(
            "setlength addtolength setcounter addtocounter resizebox fcolorbox fontsize rule "
            "multicolumn inputminted newcolumntype newunicodechar DeclareUnicodeCharacter"
        ),
        2,
    ),
}
WORDS = {
    **dict.fromkeys(command_set("dots ldots"), "..."),
    **{f"\\{sign}": sign for sign in "$%&#_{}"},
    **dict.fromkeys(command_set("' ` \" ^ ~ = . - / c v H"), ""),
    "\\ss": "ß",
}

NOT_TEXT = word_set(
    "verbatim Verbatim BVerbatim LVerbatim semiverbatim lstlisting minted alltt comment "
    "pycode filecontents tikzpicture tikzcd pspicture picture asy Sinput Soutput "
    "thebibliography tcblisting Scode Schunk"
)
LAYOUT_ARGUMENTS = {
    **dict.fromkeys(["tabular", "longtable", "minipage", "column", "multicols", "subfigure"], 1),
    **dict.fromkeys(["tabularx", "tabulary", "tabular*", "wrapfigure"], 2),
}
DISPLAY_ARGUMENTS = word_set("alignat xalignat IEEEeqnarray empheq")

_BLOCKS = {
    environment: name
    for name, environments in {
        "list": "itemize enumerate description compactitem compactenum compactdesc inparaenum "
        "inparaitem asparaenum tasks questions parts subparts subsubparts",
        "choices": "choices oneparchoices checkboxes oneparcheckboxes",
        "quote": "quotation displayquote",
        "table": "tabular tabularx tabulary longtable tblr",
        "solution": "solutionorbox solutionorlines solutionordottedlines solutionbox",
    }.items()
    for environment in environments.split()
}


def block_name(environment: str, table: MacroTable) -> str:
    """What an environment is: "theorem" for one that prints as a theorem, whatever its name."""
    name = table.blocks.get(environment) or environment
    return _BLOCKS.get(name.rstrip("*")) or plain_name(name)


def is_slide(environment: str) -> bool:
    return environment == "slide" or ("frame" in environment and "framed" not in environment)
