"""Tasks that equality with the key does not settle: they allow other values, or ask for a form."""

from __future__ import annotations

import re

from symderive.grading.comparing import Mark, doubt
from symderive.grading.targets import Target
from symderive.latex.syntax.tree import Node

_OPEN = re.compile(
    r"\b(?:find|give|name|construct|exhibit|provide|choose|pick|compute|determine|write down)"
    r"(?: (?:an?|one|some|any)\b(?!(?: \w+){0,3} (?:formula|expression|equation|form)\b)"
    r"|(?: \w+){0,4} (?:eigenvectors?|singular vectors?|basis|antiderivative)\b)"
)
_FORM = re.compile(r"\b(?:(expand|multiply out)|(simplify)|(factor(?:i[sz]e)?(?! of)))\b")


def for_the_task(mark: Mark, asked: str, target: Target, answer: Node | None) -> Mark:
    """`asked` are the words that set the task."""
    if mark.answer == "wrong" and not mark.is_misshapen and _OPEN.search(asked):
        return doubt("it is not the key's answer, but the question may have others")
    is_rewriting = target.quantity is not None and target.quantity.kind == "expression"
    if mark.answer == "right" and answer and is_rewriting and (task := _FORM.search(asked)):
        left_to_do = _brackets if task[1] else _letters if task[2] else _terms
        if left_to_do(answer) > left_to_do(target.value):
            return doubt(f"it equals the key's answer, but the task is to {task[0]}")
    return mark


def _brackets(node: Node) -> int:
    """Those that hold a sum, or a product under a power or a transpose."""
    inner = [part.parts[0] for part in node.walk() if part.kind == "group" and part.parts]
    bases = (part.parts[0] for part in node.walk() if part.kind == "sup")
    raised = [base.parts[0] for base in bases if base.kind == "group" and base.parts]
    return sum(x.kind == "sum" for x in inner) + sum(x.kind == "product" for x in raised)


def _letters(node: Node) -> int:
    """Scripts do not count."""
    parts = node.parts[:1] if node.kind in ("sup", "sub") else node.parts
    return (node.kind == "name") + sum(map(_letters, parts))


def _terms(node: Node) -> int:
    return len(node.parts) if node.kind == "sum" else 1
