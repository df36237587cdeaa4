"""What commands that nothing defines usually stand for, as when the preamble is elsewhere."""

from __future__ import annotations

import re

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
        r"\mathrm{KL}": "KL",
        r"\mathbf": "vect mat matr mb mbf bs bvec",
        r"\mathcal": "mc mcal",
        r"\ip": "inner innerprod iprod",
        r"\pdv": "pd pder pderiv",
        r"\pqty": "paren parens",
    }.items()
    for command in commands.split()
}
_FONTS = {"bb": r"\mathbb", "cal": r"\mathcal", "c": r"\mathcal"}
_LETTERED = re.compile(r"(bb|cal|c)([A-Z])|(?:bf|bm|b|v|m)([A-Za-z])")
_GREEK = re.compile(r"(?:bf|bm|bs|b|v|m)([A-Za-z]{2,})")


def usual_meaning(command: str) -> str | None:
    """The LaTeX that such a command as \\R, \\T, \\bx or \\btheta is nearly always defined as."""
    word = command.removeprefix("\\")
    if word == command:
        return None
    if word in _USUAL:
        return _USUAL[word]
    if found := _LETTERED.fullmatch(word):
        font, capital, letter = found.groups()
        return f"{_FONTS[font]}{{{capital}}}" if font else f"\\mathbf{{{letter}}}"
    if (found := _GREEK.fullmatch(word)) and f"\\{found[1]}" in GREEK:
        return f"\\boldsymbol{{\\{found[1]}}}"
    return None
