"""Names as a script spells them (`x_hat`), and as LaTeX does (`\\hat{x}`)."""

from __future__ import annotations

import re
import unicodedata

_GREEK = (
    "alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "zeta", "eta", "theta", "vartheta",
    "iota", "kappa", "lambda", "mu", "nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi",
    "varphi", "chi", "psi", "omega", "ell", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi",
    "Sigma", "Upsilon", "Phi", "Psi", "Omega",
)  # fmt: skip
_ALIASES = {
    "lamda": "lambda",
    "lmbda": "lambda",
    "lambd": "lambda",
    "lam": "lambda",
    "lambda_": "lambda",
    "Lamda": "Lambda",
    "eps": "epsilon",
}
_ACCENTS = ("hat", "bar", "tilde", "dot", "check")
_FONTS = r"mathbf|boldsymbol|bm|mathrm|mathcal|mathsf|mathit|vec|text|operatorname"
_COMMANDS = {*_GREEK, *_ACCENTS, *_FONTS.split("|"), "widehat", "overline", "star", "ast", "prime"}


def latex_name(name: str) -> str:
    """A name that is harmless LaTeX already is kept; of any other only letters and digits are."""
    name = "".join(map(_spelled_out, _ALIASES.get(name, name)))
    if re.search(r"[\\{^']", name) and _is_harmless(name):
        return re.sub(r"([_^])([A-Za-z0-9*])", r"\1{\2}", name)
    stem, *parts = re.findall(r"[A-Za-z0-9]+", name) or ["v"]
    joined = re.fullmatch(rf"([A-Za-z]+?)({'|'.join(_ACCENTS)}|star|\d+)", stem)
    if joined and (joined[2].isdigit() or len(joined[1]) == 1 or joined[1] in _GREEK):
        stem, parts = joined[1], [joined[2], *parts]
    text = _word(stem) if stem[0].isalpha() else rf"\mathrm{{v{stem}}}"
    for accent in [part for part in parts if part in _ACCENTS]:
        text = rf"\{accent}{{{text}}}"
    scripts = [_word(part) for part in parts if part not in (*_ACCENTS, "star")]
    return text + (f"_{{{','.join(scripts)}}}" if scripts else "") + "^{*}" * ("star" in parts)


def plain_name(name: str) -> str:
    """The reverse, as near as letters, digits and underscores allow."""
    name = re.sub(rf"\\(?:{_FONTS})(?![A-Za-z])|#\d", "", name)
    name = re.sub(r"\*|\\ast", " star ", name).replace("'", " prime ")
    name = name.replace(r"\widehat", r"\hat").replace(r"\overline", r"\bar")
    words = re.findall(r"[A-Za-z0-9]+", name)
    return "_".join(sorted(words, key=lambda word: word in _ACCENTS)) or "v"


def _word(word: str) -> str:
    word = _ALIASES.get(word, word)
    if word in _GREEK:
        return f"\\{word}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def _spelled_out(character: str) -> str:
    match unicodedata.name(character, "").split():
        case ["GREEK", case, "LETTER", letter]:
            return f"_{letter.lower() if case == 'SMALL' else letter.title()}_"
    return character


def _is_harmless(name: str) -> bool:
    bare, count = name, 1
    while count:
        bare, count = re.subn(r"\{[^{}]*\}", "", bare)
    commands = re.findall(r"\\([A-Za-z]*)", name)
    allowed = re.fullmatch(r"[A-Za-z\\][A-Za-z0-9\\{}_^*',()+| -]*", name) and "^^" not in name
    return bool(allowed) and not set(bare) & set("{}") and _COMMANDS.issuperset(commands)
