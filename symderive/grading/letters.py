"""The letters of a formula, whatever their font, and the ways to rename them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice, pairwise, permutations, product

from symderive.latex.syntax.names import in_plain_font, is_capital
from symderive.latex.syntax.tree import Node
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS, SCALAR_LETTERS
from symderive.latex.tokens.lexer import word_set

_ACCENTED = re.compile(r"(\\(?:hat|bar|tilde|check|dot)\{)(.*)\}")
_VARIANT = re.compile(r"^\\var(?=epsilon|phi|theta|rho)")
_STANDARD = word_set(r"0 1 I T E \pi")
_CALLED = FUNCTION_LETTERS | word_set(r"\sigma L J F R C \mathcal{L} \mathcal{N}")
# What the unknown of a problem is called, in one book or another.
UNKNOWNS = word_set(r"x w \theta \beta")
_MOST_RENAMINGS = 24


def letter_of(name: str) -> str:
    """Without its font and its accents."""
    while accented := _ACCENTED.fullmatch(name := in_plain_font(name)):
        name = accented[2]
    return _VARIANT.sub(r"\\", in_plain_font(name))


def spellings_in(nodes: Iterable[Node]) -> dict[str, set[str]]:
    """The fonts in which each letter stands."""
    found: dict[str, set[str]] = {}
    for name in {part.text for node in nodes for part in node.walk() if part.kind == "name"}:
        while accented := _ACCENTED.fullmatch(name):
            name = accented[2]
        found.setdefault(letter_of(name), set()).add(name)
    return found


def letters_in(*nodes: Node) -> frozenset[str]:
    """Those that stand for data: no index, label, function or standard constant."""
    return frozenset(letter for node in nodes for letter in _letters(node)) - _STANDARD


def _letters(node: Node) -> Iterator[str]:
    parts = node.parts
    if node.kind == "name" and not node.text.startswith(("\\mathrm", "\\text")):
        yield letter_of(node.text)
    elif (node.kind == "sub" and parts[0].kind != "operator") or _is_labelled(node):
        parts = parts[:1]
    elif node.kind == "sup" and parts[0].text in ("e", "d") and parts[1].text not in ("T", "'"):
        parts = parts[1:]
    elif node.kind == "product":
        signs = {id(one) for one, after in pairwise(parts) if _is_applied(one, after)}
        parts = tuple(part for part in parts if id(part) not in signs)
    for part in parts:
        yield from _letters(part)


def _is_applied(factor: Node, after: Node) -> bool:
    """As the f of f(x) and the d of dx are."""
    return (factor.text in _CALLED and after.text == "(") or (
        factor.text == "d" and not after.parts
    )


def _is_labelled(node: Node) -> bool:
    return node.kind == "sup" and (node.parts[1].kind == "group" or node.parts[1].text == "t")


def respelt(node: Node, letters: Mapping[str, str]) -> Node:
    """`letters` gives a letter its new spelling, font included. Accents stay."""
    if node.kind == "name":
        text = _respelt(node.text, letters)
        return node if text == node.text else Node("name", text, (), node.start, node.end)
    if not node.parts:
        return node
    twin = Node(
        node.kind, node.text, tuple(respelt(p, letters) for p in node.parts), node.start, node.end
    )
    twin.macros = node.macros
    return twin


def _respelt(name: str, letters: Mapping[str, str]) -> str:
    if letter_of(name) not in letters:
        return name
    if accented := _ACCENTED.fullmatch(in_plain_font(name)):
        return f"{accented[1]}{_respelt(accented[2], letters)}}}"
    return letters[letter_of(name)]


def renamings(
    own: Collection[str], wanted: Collection[str], tied: Mapping[str, str]
) -> list[dict[str, str]]:
    """Every way to give each of the `own` letters a `wanted` one of its kind, and no two the same.

    The `tied` pairs are settled. So is the usual name of an unknown, if each side has one.
    """
    fixed = dict(tied)
    usual = [sorted(UNKNOWNS & {*letters}) for letters in (own, wanted)]
    if not fixed and len(usual[0]) == len(usual[1]) == 1:
        fixed[usual[0][0]] = usual[1][0]
    choices = []
    for kind in ("matrix", "number", "vector"):
        old = sorted(one for one in own if _kind(one) == kind and one not in fixed)
        new = sorted(one for one in wanted if _kind(one) == kind and one not in fixed.values())
        orders = islice(permutations(new, len(old)), _MOST_RENAMINGS + 1)
        choices.append([dict(zip(old, order, strict=True)) for order in orders])
    found = [fixed | a | b | c for a, b, c in islice(product(*choices), _MOST_RENAMINGS + 1)]
    return found if len(found) <= _MOST_RENAMINGS else []


def _kind(letter: str) -> str:
    return "number" if letter in SCALAR_LETTERS else "matrix" if is_capital(letter) else "vector"
