"""What LaTeX and its common packages define, where that bears on a formula's meaning."""

from __future__ import annotations

from symderive.latex.macros.stream import Stream
from symderive.latex.macros.table import MacroTable
from symderive.latex.tokens.lexer import command_set

_LATEX = command_set(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi "
    "Psi Omega ell nabla partial top sum prod int frac sqrt vec hat bar tilde dot ddot arg cos "
    "cosh det dim exp inf ker lim ln log max min Pr sin sinh sup tan tanh Re Im mathbf mathrm"
)
_PROVIDED = {
    "amsmath": command_set("text boldsymbol operatorname dfrac tfrac binom implies eqref"),
    "mathtools": command_set("text boldsymbol operatorname dfrac tfrac coloneqq eqqcolon"),
    "bm": command_set("bm"),
    "braket": command_set("bra ket braket set Set"),
    "commath": command_set("abs norm dif od pd del cbr sbr eval"),
    "derivative": command_set("pdv odv"),
    "physics": command_set(
        "abs norm qty pqty bqty vqty Bqty eval order vb va vu vdot cross grad curl laplacian "
        "tr Tr trace rank erf dd dv pdv fdv bra ket braket mqty pmqty bmqty vmqty mdet qq"
    ),
}

# Commands that mean something else under a package, or whose arguments add brackets.
_POWERS = ["sin", "cos", "tan", "sinh", "cosh", "tanh", "log", "ln"]
_BRACED = ["exp", "det", "Pr", "tr", "Tr", "trace"]
_DEFINITIONS = {
    "physics": "".join(
        rf"\let\{name}@\{name}\DeclareDocumentCommand\{name}{{o}}"
        rf"{{\{name}@\IfValueT{{#1}}{{\@power{{#1}}}}}}"
        for name in _POWERS
    )
    + "".join(
        rf"\let\{name}@\{name}\DeclareDocumentCommand\{name}{{g}}{{\{name}@\IfValueT{{#1}}{{(#1)}}}}"
        for name in _BRACED
    )
    + r"""
    \DeclareDocumentCommand\@power{m t(}{\IfBooleanTF{#2}{^{#1}(}{[#1]}}
    \DeclareDocumentCommand\comm{s m m}{((#2)(#3) - (#3)(#2))} \let\commutator\comm
    \DeclareDocumentCommand\acomm{s m m}{((#2)(#3) + (#3)(#2))} \let\anticommutator\acomm
    \DeclareDocumentCommand\ip{s m g}{\langle #2, \IfValueTF{#3}{#3}{#2} \rangle}
    \let\innerproduct\ip
    \DeclareDocumentCommand\expval{s s m g}
        {\IfValueTF{#4}{\matrixelement{#4}{#3}{#4}}{\langle #3 \rangle}}
    \let\ev\expval \let\expectationvalue\expval
    \DeclareDocumentCommand\matrixelement{s s m m m}{\langle #3, (#4)(#5) \rangle}
    \let\mel\matrixelement \let\matrixel\matrixelement
    \DeclareDocumentCommand\vu{s m}{\hat{\mathbf{#2}}} \let\vectorunit\vu
    \let\absolutevalue\abs \let\quantity\qty \let\derivative\dv
    \def\div{\divergence} \def\var{\variation}
    """,
}


def is_provided(name: str, table: MacroTable) -> bool:
    """Whether LaTeX, or a package that the document loads, is known to define a command."""
    return name in _LATEX or any(name in _PROVIDED.get(loaded, ()) for loaded in table.packages)


def brought_by(name: str, table: MacroTable) -> Stream:
    """Notes that a package is loaded, and returns its definitions, to be carried out."""
    is_new = name not in table.packages
    table.packages.add(name)
    return Stream(_DEFINITIONS.get(name, "") if is_new else "")
