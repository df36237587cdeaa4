"""What commands that nothing defines usually stand for, as when the preamble is elsewhere."""

from __future__ import annotations

import re

from symderive.latex.syntax.pieces import Piece
from symderive.latex.syntax.vocabulary import GREEK

_USUAL = {
    command: meaning
    for meaning, commands in {
        r"\mathbb{R}": "R RR Real Reals real reals IR",
        r"\mathbb{C}": "C CC Complex",
        r"\mathbb{Z}": "Z ZZ",
        r"\mathbb{N}": "NN",
        r"\mathcal{N}": "N Normal normal Gauss",
        r"\mathbb{E}": "E EE Ex Expect expect",
        r"\mathbb{P}": "P PP Prob prob",
        r"\mathbb{V}": "V VV",
        r"\mathbf{1}": "1 one ones",
        r"\mathbf{0}": "0 zero zeros",
        r"\mathbf{I}": "I Id eye",
        r"\top": "T trans Trans tran tp",
        r"\epsilon": "eps",
        r"\varepsilon": "veps",
        r"\frac{1}{2}": "half",
        r"\mathrm{d}": "diff dif ud",
        r"\mathbf": "vect mat matr mb mbf bs bvec Vec Mat",
        r"\mathrm{KL}": "KL kl",
        r"\perp": "indep independent Perp ci",
        r"\mathsf{c}": "complement",
        r"\mathcal": "mc mcal",
        r"\ip": "inner innerprod iprod",
        r"\pdv": "pd pder pderiv",
        r"\pqty": "paren parens",
    }.items()
    for command in commands.split()
}
_FONTS = {"bb": r"\mathbb", "cal": r"\mathcal", "c": r"\mathcal"}
_ACCENTS = "hat|bar|tilde"
# A letter and how it is dressed, in either order. One-letter dresses only ever come first.
_DRESSED = [
    re.compile(pattern)
    for pattern in (
        r"(?P<dress>bb|cal|c)(?P<letter>[A-Z])",
        r"(?P<letter>[A-Z])(?P<dress>bb|cal)",
        rf"(?P<letter>[A-Za-z]+?)(?P<dress>bf|bm|bold|vec|mat|{_ACCENTS})",
        *(rf"(?P<dress>{dress})(?P<letter>[A-Za-z]+)" for dress in ("bf|bm|bs|vec|mat", "b|v|m")),
    )
]


def usual_meaning(command: str) -> str | None:
    """The LaTeX that such a command as \\R, \\T, \\bx or \\thetahat is nearly always defined as."""
    word = command.removeprefix("\\")
    if word == command:
        return None
    if word in _USUAL:
        return _USUAL[word]
    for found in filter(None, (pattern.fullmatch(word) for pattern in _DRESSED)):
        dress, letter = found["dress"], found["letter"]
        is_greek = f"\\{letter}" in GREEK
        if is_greek or len(letter) == 1:
            bold = r"\boldsymbol" if is_greek else r"\mathbf"
            font = f"\\{dress}" if re.fullmatch(_ACCENTS, dress) else _FONTS.get(dress, bold)
            return font + "{" + "\\" * is_greek + letter + "}"
    return None


def as_name(pieces: list[Piece]) -> list[Piece]:
    """For a place where nothing but a name can stand alone: an unknown command is then one."""
    found = re.fullmatch(r"unknown command \\([A-Za-z]+)", pieces[0].text) if pieces else None
    if found is None or len(pieces) > 1 or pieces[0].kind != "error":
        return pieces
    return [pieces[0]._replace(kind="name", text=f"\\mathrm{{{found[1]}}}", macro=f"\\{found[1]}")]
