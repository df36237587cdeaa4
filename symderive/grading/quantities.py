"""What the left side of a chain asks for: a derivative, an unknown, or some other value."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from symderive.documents.trees import (
    function_named,
    has_operator,
    is_derivative,
    is_zero,
    unstarred,
    unwrapped,
)
from symderive.grading.letters import letter_of, letters_in
from symderive.latex.syntax.names import call_of, head_of, name_of, spelt
from symderive.latex.syntax.tree import Node

Kind = Literal["gradient", "hessian", "name", "call", "operation", "expression"]

_WORDS: dict[str, Kind] = {
    f"\\mathrm{{{word}}}": "hessian" if word.startswith("hess") else "gradient"
    for word in ("grad", "gradient", "derivative", "jacobian", "hess", "hessian")
}
_ALONE = ({"gradient"}, {"hessian"})
_SLASHED = re.compile(r"d(?:\^\{2\})?[A-Za-z](?:\([^()]*\))?/d|d/d")
_SECOND = re.compile(r"(?:\\nabla(?:_\{[^{}]*(?:\{[^{}]*\})?\})?|\\partial|\bd\}?)\^\{2\}|''")
_ARGUMENT = re.compile(
    r"\\mathrm\{arg(?:\}\\m(?:in|ax)|m(?:in|ax)\})_\{((?:\\\w+\{[^{}]*\})|\\?[A-Za-z]+)"
)
_PRIMED = re.compile(r"(?:(?:[fghqFLJ]|\\ell|\\phi)'+|D[fghFLJ])(?:\([^()]*\))?")


class Quantity(NamedTuple):
    """`name` is a name's own letter, or the function that is differentiated if it has a name.

    `variable` is what a derivative is by, if that is written.
    """

    kind: Kind
    name: str = ""
    variable: str = ""

    @property
    def is_derivative(self) -> bool:
        return self.kind in ("gradient", "hessian")


def quantity_of(head: Node) -> Quantity:
    text = spelt(head)
    if text in _WORDS:
        return Quantity(_WORDS[text], "?")
    if _differentiates(head) and unwrapped(head).kind != "sum":
        is_second = _SECOND.search(text) or text.count("\\nabla") > 1
        return Quantity("hessian" if is_second else "gradient", *_of_and_by(head))
    if name := name_of(head):
        return Quantity("name", letter_of(head_of(unstarred(name))))
    if optimum := _ARGUMENT.match(text):
        return Quantity("name", letter_of(optimum[1]))
    if function := function_named(head):
        is_moment = function in ("E", "\\mathbb{E}")
        return Quantity("operation") if is_moment else Quantity("call", function)
    return Quantity("operation" if is_whole_operation(head) else "expression")


def quantity_in(asked: str) -> Quantity | None:
    """The derivative that the words of a question ask for, if they ask for nothing else."""
    words = set(re.findall(r"hessian|gradient|m(?:in|ax)imi[sz]|solve|zero|equation|norm", asked))
    return Quantity(_WORDS[f"\\mathrm{{{min(words)}}}"], "?") if words in _ALONE else None


def _differentiates(node: Node) -> bool:
    text = spelt(node)
    return is_derivative(node) or bool(_SLASHED.match(text) or _PRIMED.fullmatch(text))


def _of_and_by(head: Node) -> tuple[str, str]:
    names = [part for part in head.walk() if part.kind == "name" and part.text not in "dDT"]
    under = [
        part.parts[1]
        for part in head.walk()
        if (part.kind == "sub" and part.parts[0].kind == "operator")
        or (part.kind == "fraction" or part.text == "/")
        and _differentiates(part)
    ]
    calls = [part.parts[0] for part in head.walk() if part.kind == "group" and part.text == "("]
    by = next(iter([*under, *(one for one in calls if name_of(one))]), None)
    variables = sorted(letters_in(by)) if by else []
    variables = [one for one in variables if one != "d"] or variables
    is_entry = by is not None and any(part.kind == "sub" for part in by.walk())
    variable = (variables[0] + "_" * is_entry) if len(variables) == 1 else ""
    others = {letter_of(one.text) for one in names} - {*variables}
    is_compound = any(part.kind == "sum" or part.text in ("T", "||") for part in head.walk())
    is_compound &= "\\partial" not in spelt(head) or len(others) != 1 or bool(calls)
    is_named = len(others) < 2 and not is_compound and not has_operator(head, "tr", "log", "det")
    return (min(others, default="?") if is_named else ""), variable


def operations_in(node: Node) -> frozenset[str]:
    """What a question may ask to have worked out."""
    found = {part.text for part in node.walk() if part.kind == "operator"}
    found &= {"min", "max", "argmin", "argmax", "int", "lim", "E", "Var", "Cov"}
    found |= {"E" for part in node.walk() if (call := call_of(part)) and call[0].text == "E"}
    return frozenset(found | {"derivative"} if _differentiates(node) else found)


def is_whole_operation(node: Node) -> bool:
    """Whether it is one operator with its operand, and no sum of such."""
    if not operations_in(node):
        return False
    lead = next(part for part in node.walk() if not part.parts or part.kind == "integral")
    if lead.kind == "integral" or lead.text in ("arg", "min", "max", "argmin", "argmax", "int"):
        return True
    is_first = lead.kind == "operator" or lead.text in ("d", "E") or _PRIMED.match(spelt(node))
    return node.kind != "sum" and bool(is_first)


def without_zero(nodes: list[Node]) -> list[Node]:
    """The chain `∇f = g = 0` gives g, and then sets it to zero."""
    return nodes[:-1] if len(nodes) > 2 and is_zero(nodes[-1]) else nodes


def outline_of(node: Node) -> str:
    """A spelling that two copies of one formula share."""
    node = node.parts[0] if node.kind == "product" and len(node.parts) == 1 else node
    text = spelt(unwrapped(node)).replace("\\top", "T").replace("\\|_{2}", "\\|")
    return re.sub(r"\\(?:ast|cdot)|\s", "", text)
