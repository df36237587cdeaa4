"""What the way that a name is written gives away, before any shape is known."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from symderive.latex.syntax.names import (
    call_of,
    head_of,
    is_capital,
    is_counter,
    is_density,
    is_label,
    letter_in,
    name_of,
    rescripted,
    slots_of,
    spelt,
    stem,
    template_of,
    undecorated,
    unscripted,
    whole_names,
)
from symderive.latex.syntax.tree import Node, items_of, remembered
from symderive.latex.syntax.vocabulary import (
    FUNCTION_LETTERS,
    INDEX_LETTERS,
    SCALAR_LETTERS,
    VARIATIONS,
)

# A clue is a tag and a name; the name is empty if the clue is about the whole formula.
Clue = tuple[str, str]

_OF_MATRICES = ("tr", "det", "logdet", "vec", "inv", "pinv")
# What follows the x_i' of a linear model.
_COEFFICIENTS = ("\\beta", "\\gamma", "\\theta")
_MOMENTS = ("E", "Var", "Cov")
_OF_ARRAYS = ("diag", "softmax", "logsumexp")


@lru_cache(maxsize=8192)
def letters_in(node: Node) -> frozenset[str]:
    """The letters of a tree, with their fonts and accents, in scripts too."""
    if node.kind == "name":
        return frozenset((node.text,))
    return frozenset().union(*map(letters_in, node.parts))


@remembered
def core_of(node: Node) -> tuple[str, tuple[Node, ...]]:
    """The name that a factor starts with, if any, and the superscripts that may act on it."""
    if node.kind == "name":
        return node.text, ()
    base, scripts = unscripted(node)
    if base.kind != "name":
        return "", ()
    kept = 0
    while kept < len(scripts) and (scripts[kept][0] == "sub" or is_label(scripts[kept][1])):
        kept += 1
    return spelt(rescripted(base, scripts[:kept])), tuple(script for _, script in scripts[kept:])


@lru_cache(maxsize=4096)
def free_letters(node: Node) -> frozenset[str]:
    """The letters that stand outside the reach of every sum that names them."""
    if node.kind != "product":
        own = [node.text] if node.kind == "name" else []
        return frozenset(own).union(*map(free_letters, node.parts))
    free: frozenset[str] = frozenset()
    for part in reversed(node.parts):
        is_binder = unscripted(part)[0].text in ("sum", "prod")
        free = free - letters_in(part) if is_binder else free | free_letters(part)
    return free


def is_bracket(node: Node) -> bool:
    while node.kind in ("sub", "sup"):
        node = node.parts[0]
    return node.kind == "group" and node.text in ("(", "[", "{")


@lru_cache(maxsize=4096)
def clues_in(node: Node) -> frozenset[Clue]:
    finder = _Finder()
    finder.visit(node)
    return frozenset(finder.found)


class _Finder:
    def __init__(self) -> None:
        self.found: set[Clue] = set()

    def note(self, tag: str, name: str = "") -> None:
        self.found.add((tag, name))

    def visit(self, node: Node, following: Node | None = None) -> None:
        kind = node.kind
        if kind in ("name", "sub", "sup"):
            self.factor(node, following)
        elif kind == "product":
            for part, after in zip(node.parts, (*node.parts[1:], None), strict=True):
                self.visit(part, after)
            self.calls(node.parts)
            self.signs(node.parts)
        elif kind == "operator":
            self.operator(node, following)
        elif kind == "fraction" and (top := _after_d(node.parts[0])) is not None:
            bottom = _after_d(node.parts[1])
            if bottom is not None:
                self.note("derivatives")
            for part in node.parts if bottom is None else (*top, *bottom):
                self.visit(part)
        else:
            if kind == "fraction" or kind == "binary" and node.text == "/":
                self.note("fractions")
                self.mark("scalar", node.parts[1], factors=True)
            elif kind == "group" and node.text in ("||", "<"):
                self.note("matrices")
                for item in items_of(node.parts[0]):
                    self.mark("array", item)
                    self.note("normed", core_of(item)[0])
            elif kind == "group" and node.text == "(" and node.parts[0].kind == "product":
                sign, *rest = node.parts[0].parts
                if sign.text in VARIATIONS and len(rest) == 1 and is_capital(core_of(rest[0])[0]):
                    self.note("acting", sign.text)
            elif kind == "member" and node.parts[1:]:
                self.note("unrolled")
                self.note("summed", node.parts[0].text)
                self.found.update(("limit", letter) for letter in letters_in(node.parts[-1]))
            elif kind == "relation":
                self.comparison(node)
            elif kind == "through":
                self.note("layers")
            elif kind in ("integral", "between"):
                self.note("limits")
                self.found.update(
                    ("integrated", spelt(x)) for x in node.parts[: kind == "integral"]
                )
            elif kind == "matrix":
                self.note("blocks")
            elif kind == "binary" and node.text in ("odot", "otimes"):
                self.note("matrices")
                self.note("entrywise" if node.text == "odot" else "matrices")
                for part in node.parts:
                    self.mark("array", part)
            for part in node.parts:
                self.visit(part)

    def comparison(self, node: Node) -> None:
        """What a member of a family is equated with shows whether it is a class label."""
        left, right = node.parts
        left = left.parts[1] if left.kind == "relation" else left
        for one, other in ((left, right), (right, left)) if node.text in ("=", "!=") else ():
            if template := one.parts and template_of(one):
                is_index = other.kind == "name" and other.text in (*INDEX_LETTERS, "c")
                self.note(f"compared with {'an index' if is_index else 'a number'}", template)

    def calls(self, factors: Sequence[Node]) -> None:
        """What shows that the values of K(θ) are matrices, and those of x(t) vectors."""
        for place, (head, following) in enumerate(pairwise(factors)):
            name = core_of(head)[0]
            if not (name and is_bracket(following)):
                continue
            scripts = [*core_of(head)[1], *(script for _, script in unscripted(following)[1])]
            if not is_capital(name):
                if _shows_vector(name, factors[:place], following, scripts):
                    self.note("vector call", undecorated(name))
                continue
            if any(script.kind == "negate" for script in scripts):
                self.note("inverted call", name)
            if scripts:
                self.note("multiplied call", name)
            before = factors[max(place - 2, 0) : place]
            if before and unscripted(before[-1])[0].text in _OF_MATRICES:
                self.note("matrix call", name)
            beside = (*before, *factors[place + 2 : place + 3])
            if any(is_capital(core_of(one)[0]) or one.kind == "fraction" for one in beside):
                self.note("multiplied call", name)

    def signs(self, factors: Sequence[Node]) -> None:
        """A number goes first in a product, so a later d or δ acts on what follows it."""
        for before, sign, after in zip((None, *factors), factors, factors[1:], strict=False):
            if sign.text in VARIATIONS and sign.kind == "name":
                is_late = before is not None and (
                    is_bracket(before) or is_capital(core_of(before)[0])
                )
                inside = unscripted(after)[0].parts[0] if is_bracket(after) else after
                first = inside.parts[0] if inside.kind == "product" else inside
                if (
                    is_late
                    and inside.kind != "sum"
                    or first.kind == "operator"
                    and first.text in _OF_MATRICES
                ):
                    self.note("acting", sign.text)

    def mark(self, tag: str, node: Node, factors: bool = False) -> None:
        """Tag the names that stand alone as terms of the tree."""
        if node.kind in ("sum", "negate") or node.kind == "group" and node.text in "([":
            for part in node.parts:
                self.mark(tag, part, factors)
        elif node.kind == "product" and factors:
            rest = [part for part in node.parts if part.kind != "number"]
            if len(rest) == 1:
                self.mark(tag, rest[0])
        elif (core := core_of(node))[0] and not core[1]:
            self.note(tag, core[0])

    def operator(self, node: Node, following: Node | None) -> None:
        if node.text == "lim":
            self.note("limits")
        elif node.text in ("nabla", "partial"):
            self.note("derivatives")
        elif node.text in _MOMENTS:
            self.moment(following)
        elif node.text in _OF_MATRICES or node.text in _OF_ARRAYS:
            self.note("matrices")
            self.note("entrywise" if node.text == "diag" else "matrices")
            self.note("softmax" if node.text in ("softmax", "logsumexp") else "matrices")
            if following is not None:
                self.mark("array", following)
                call = call_of(following.parts[0]) if following.kind == "group" else None
                if call and node.text in _OF_MATRICES:
                    self.note("matrix call", spelt(call[0]))

    def moment(self, following: Node | None) -> None:
        """What an expectation is conditioned on is a part of its law."""
        self.note("moments")
        inside = unscripted(following)[0].parts[0] if following and is_bracket(following) else None
        if inside is not None and inside.kind == "list" and "|" in inside.text:
            for item in inside.parts[inside.text.index("|") + 1 :]:
                self.found.update(("law", name) for name in whole_names(item))

    def factor(self, node: Node, following: Node | None) -> None:
        name, acting = core_of(node)
        base, scripts = unscripted(node) if node.parts else (node, [])
        if base.kind == "operator":
            self.operator(base, following)
            self.limits(base, scripts)
            return
        if not name:
            self.visit(base)
            if any(kind == "sub" and len(slots_of(script)) == 2 for kind, script in scripts):
                self.note("matrices")
            acting = tuple(script for kind, script in scripts if kind == "sup")
        elif following is not None and is_bracket(following) and not _acts_first(acting, following):
            inside = unscripted(following)[0].parts[0]
            self.note("applied", name)
            points = set(map(name_of, items_of(inside)))
            self.found.update(("point", f"{one}'") for one in points if f"{one}'" in points)
            self.note("primed" if acting else "applied", name)
            self.found.update(("given " + one, name) for one in whole_names(inside))
            if base.text in ("E", "\\mathbf{E}"):
                self.moment(following)
                self.found.update(("law", one) for _, x in scripts for one in whole_names(x))
            if inside.kind == "list" or name_of(inside):
                self.note("called", name)
        else:
            self.note("bare", name)
            if following is None or acting:
                self.note("last", name)
            elif name == "d" and following.kind != "operator" and core_of(following)[0]:
                self.note("differential")
        if name and scripts:
            self.members(name, base, scripts)
            if following is not None and scripts[-1][1].text == "*":
                self.note("leading", name)
        elif name == "I" or name.endswith("{I}"):
            self.note("matrices")
        for script in acting:
            self.superscript(name, base, script, following)

    def superscript(self, name: str, base: Node, script: Node, following: Node | None) -> None:
        text = script.text if not script.parts else ""
        if text == "T" and (script.kind == "mark" or name not in SCALAR_LETTERS):
            self.note("transposes")
            self.note("matrices")
            self.transposed(name, base)
        elif text in ("'", "t"):
            after = core_of(following)[0] if following is not None else ""
            capitals = any(map(is_capital, letters_in(base)))
            is_weighted = name != base.text and stem(after) in _COEFFICIENTS and text == "'"
            is_paired = capitals or is_capital(after) or after == name or bool(name) and is_weighted
            if after and is_paired or capitals and not name:
                self.note("matrices")
                self.note("transposing", text)
                self.note("transposed by " + text, name)
            elif following is not None and capitals and is_bracket(following):
                self.note("transposing", text)
        elif name == "e" and script.kind != "number":
            self.note("exponentials")
            self.visit(script)
        else:
            if name and script.kind == "number" and not is_capital(name):
                self.note("scalar", name)
            elif (script.kind == "negate" or text in ("+", "dagger")) and any(
                map(is_capital, letters_in(base))
            ):
                self.note("matrices")
            self.mark("scalar", script)
            self.visit(script)

    def transposed(self, name: str, base: Node) -> None:
        if name:
            self.note("transposed", name)
        else:
            self.mark("array", base)

    def members(self, name: str, base: Node, scripts: list[tuple[str, Node]]) -> None:
        named = [(kind, script) for kind, script in scripts if kind == "sub" or is_label(script)]
        template = template_of(rescripted(base, named))
        if base.text == "I" or base.text.endswith("{I}"):
            self.note("matrices")
        for part in (part for _, script in named for part in script.walk()):
            if part.kind == "relation":
                self.comparison(part)
        for _, script in named if template else ():
            for slot in slots_of(script):
                if letter := letter_in(slot):
                    self.note("at " + letter, template or "")
                    self.note("shifted" if slot.kind == "sum" else "placed", template or "")
                    self.note("stepped", letter if slot.kind == "sum" else "")
                    self.note("counter " + letter, template or "" if is_counter(script) else "")
                elif slot.text == "0":
                    self.note("from zero", template or "")

    def limits(self, operator: Node, scripts: list[tuple[str, Node]]) -> None:
        for kind, script in scripts:
            if operator.text not in ("sum", "prod"):
                if kind == "sub" and operator.text == "nabla":
                    self.visit(script)
                elif kind == "sub" and operator.text in _MOMENTS:
                    self.found.update(("law", name) for name in whole_names(script))
            elif kind == "sup":
                if script.text == "inf":
                    self.note("limits")
                self.found.update(("limit", letter) for letter in letters_in(script))
                if script.kind == "group" and script.text == "|":
                    self.note("set", head_of(spelt(script.parts[0])))
            else:
                for item in items_of(script):
                    if item.kind == "relation" and any(part.parts for part in item.parts):
                        self.comparison(item)
                    if (item.kind, item.text) == ("relation", "in"):
                        self.note("set", head_of(spelt(item.parts[1])))
                while script.kind == "relation":
                    if script.parts[0].kind == "relation" and script.text in ("<", "<="):
                        # The indices of 1 ≤ i < j ≤ n are those between its ends.
                        self.note("summed", letter_in(script.parts[0].parts[1]) or "")
                    script = script.parts[0]
                self.found.update(("summed", letter) for letter in letters_in(script))


def _shows_vector(name: str, before: Sequence[Node], bracket: Node, scripts: list[Node]) -> bool:
    """Whether it is φ(x)ᵀ, but not ∇f(x)ᵀ; or a signal such as x(t) or x(k | k) after a matrix."""
    inside = unscripted(bracket)[0].parts[0]
    if any(script.text == "T" for script in scripts) and name_of(inside):
        return not before or unscripted(before[-1])[0].text not in ("nabla", "partial", "D", "d")
    is_timed = {letter_in(item) for item in items_of(inside)} <= {"t", "k", "\\tau"}
    is_signal = is_timed and stem(name) not in FUNCTION_LETTERS and not is_density(name)
    return is_signal and any(is_capital(x) for one in before[-1:] for x in letters_in(one))


def _acts_first(superscripts: tuple[Node, ...], bracket: Node) -> bool:
    """In `f'(x)` and `f^{-1}(x)` the name is still applied; in `X^T(y)` it is not."""
    is_lone = name_of(unscripted(bracket)[0].parts[0]) is not None
    return any(x.text != "'" and not (is_lone and x.kind == "negate") for x in superscripts)


def _after_d(node: Node) -> tuple[Node, ...] | None:
    """What stands beside the d's on one side of df/dx."""
    factors = node.parts if node.kind == "product" else (node,)
    signs = [unscripted(part)[0].text in (*VARIATIONS, "partial") for part in factors]
    if not signs[0]:
        return None
    rest = tuple(part for part, is_sign in zip(factors, signs, strict=True) if not is_sign)
    return (Node("product", "", rest),) if len(rest) > 1 else rest
