"""The plain names of blocks, which are the same in every format."""

from __future__ import annotations

import re

_SPELLINGS = {
    "theorem": "thm theo satz théorème teorema stelling",
    "lemma": "lem lemme lema",
    "corollary": "cor coro korollar corollaire corolario corollario",
    "proposition": "prop prp proposición proposizione",
    "conjecture": "cnj conj",
    "claim": "clm",
    "definition": "def defn dfn defi définition definición definizione",
    "assumption": "asm assump hyp hypothesis",
    "example": "exm exmp examples beispiel exemple ejemplo esempio",
    "counterexample": "",
    "exercise": "exr exer exo exercises aufgabe übung exercice ejercicio esercizio",
    "problem": "prob",
    "question": "",
    "solution": "sol soln solutions answer lösung solución soluzione",
    "proof": "pf prf beweis preuve démonstration demostración dimostrazione",
    "remark": "rem rmk bemerkung remarque",
}
_KINDS = {word: kind for kind, words in _SPELLINGS.items() for word in (kind, *words.split())}
_WORD = re.compile(r"[^\W\d_]+")


def plain_name(name: str) -> str:
    """Returns "theorem" for `thm` or `Theorem*`, and any unknown name in lower case."""
    name = name.rstrip("*").lower()
    return _KINDS.get(name, name)


def kind_among(text: str) -> str:
    """Returns the kind of statement that a list of names or a caption holds, or else ""."""
    return next((_KINDS[word] for word in _WORD.findall(text.lower()) if word in _KINDS), "")


def kind_of_title(title: str) -> str:
    """Returns the kind that a box's title opens with, as in "Proof of the lemma", or else ""."""
    first = _WORD.search(title)
    return kind_among(first[0]) if first else ""
