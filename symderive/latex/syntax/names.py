"""Which trees name one symbol, and how that name is spelt."""

from __future__ import annotations

import re
from functools import lru_cache
from string import ascii_letters

from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.latex.syntax.vocabulary import LABELS

_MARKS = {"T": r"\top", "dagger": r"\dagger", "inf": r"\infty", "cdot": r"\cdot", "perp": r"\perp"}
_MARKS["circ"] = r"\circ"
_FENCES = {
    "{": (r"\{", r"\}"),
    "<": (r"\langle ", r"\rangle"),
    "||": (r"\|", r"\|"),
    "|": ("|", "|"),
}
# Around a superscript that counts layers, though it has no brackets.
UNFENCED = " "
_FENCES |= {"(": ("(", ")"), "[": ("[", "]"), UNFENCED: ("", "")}
_SEPARATORS = {"|": r" \mid ", "‖": r" \| "}
_RELATIONS = {"colon": ":", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|mathsf|mathtt|vec)\{([^{}]*)\}")
INCREMENT = r"\Delta{"
ESTIMATES = (r"\hat{", r"\tilde{", r"\check{", r"\dot{", r"\ddot{")


def _joined(parts: list[str]) -> str:
    text = ""
    for part in parts:
        after_command = text[-1:].isalpha() and text.rstrip(ascii_letters).endswith("\\")
        text += " " + part if after_command and part[:1].isalpha() else part
    return text


@lru_cache(maxsize=8192)
def spelt(node: Node) -> str:
    """The tree as LaTeX, in one standard spelling."""
    kind, text = node.kind, node.text
    parts = [spelt(part) for part in node.parts]
    match kind:
        case "mark":
            return _MARKS.get(text, text)
        case "operator":
            command = text in ("sum", "prod", "nabla", "partial", "min", "max", "int")
            return f"\\{text}" if command else f"\\mathrm{{{text}}}"
        case "words":
            return f"\\text{{{text}}}"
        case "dots":
            return r"\dots"
        case "sum":
            return "+".join(parts).replace("+-", "-")
        case "negate":
            return "-" + parts[0]
        case "binary" | "relation":
            sign = _RELATIONS.get(text, f"\\{text}" if text.isalpha() else text)
            return _joined([parts[0], sign, parts[1]])
        case "fraction":
            return f"\\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "root":
            return "\\sqrt" + "".join(f"[{degree}]" for degree in parts[1:]) + f"{{{parts[0]}}}"
        case "accent":
            return f"{text}{{{parts[0]}}}"
        case "sub" | "sup":
            return with_script(parts[0], kind, parts[1])
        case "group":
            opener, closer = _FENCES.get(text, (text[0], text[-1]))
            return opener + parts[0] + closer
        case "list":
            gaps = [_SEPARATORS.get(sign, sign) for sign in text] + [""]
            return "".join(part + gap for part, gap in zip(parts, gaps, strict=True))
        case "matrix":
            return r"\begin{bmatrix}" + r" \\ ".join(parts) + r"\end{bmatrix}"
        case "cases":
            return r"\begin{cases}" + r" \\ ".join(parts) + r"\end{cases}"
        case "row":
            return " & ".join(parts)
        case "integral":
            limits = "".join(f"{sign}{{{x}}}" for sign, x in zip("_^", parts[2:], strict=True) if x)
            return f"\\int{limits} {parts[1]}\\,d{parts[0]}"
        case "member":
            return text
        case "through":
            return f"{parts[0]}({','.join(parts[1:])})"
        case "between":
            return f"[{parts[0]}]_{{{parts[1]}}}^{{{parts[2]}}}"
        case "at":
            return f"{parts[0]}|_{{{parts[1]}}}"
    return text or _joined(parts)


def with_script(base: str, kind: str, script: str) -> str:
    if kind == "sup" and (script == "!" or not script.strip("'")):
        return base + script
    return f"{base}{'_' if kind == 'sub' else '^'}{{{script}}}"


def unscripted(node: Node) -> tuple[Node, list[tuple[str, Node]]]:
    """The base, and its scripts from the inside out."""
    scripts: list[tuple[str, Node]] = []
    while node.kind in ("sub", "sup"):
        scripts.insert(0, (node.kind, node.parts[1]))
        node = node.parts[0]
    return node, scripts


def rescripted(base: Node, scripts: list[tuple[str, Node]]) -> Node:
    for kind, script in scripts:
        base = spanning("sub" if kind == "sub" else "sup", "", base, script)
    return base


def is_counter(script: Node) -> bool:
    """A superscript such as (i), [t+1] or (2), which numbers things and is no power."""
    if script.kind != "group" or script.text not in ("(", "[", UNFENCED):
        return False
    inside = script.parts[0]
    if inside.kind in ("negate", "sub"):
        # One fold left out, as in (-i), or a label's own value, as in (y_i).
        return inside.parts[-1].text in ("i", "j", "k")
    return all(part.kind in ("name", "number", "sum", "negate", "list") for part in inside.walk())


def is_label(script: Node) -> bool:
    """A superscript that is always part of the name."""
    if script.kind == "mark":
        return script.text in ("*", "-", "perp", "circ")
    word = script.text.startswith("\\mathrm{") or script.text in LABELS
    return script.kind in ("words", "operator") or word or is_counter(script)


def _may_be_label(script: Node) -> bool:
    if script.kind == "sum":
        return script.parts[0].kind == "name" and script.parts[0].text in "tkn"
    return is_label(script) or script.text in ("'", "+", "t", "k", "0")


@lru_cache(maxsize=8192)
def name_of(node: Node) -> str | None:
    """The symbol's name, if the whole tree can be one symbol."""
    base, scripts = unscripted(node)
    if base.kind != "name" or not all(kind == "sub" or _may_be_label(s) for kind, s in scripts):
        return None
    return spelt(rescripted(base, scripts))


def slots_of(script: Node) -> tuple[Node, ...]:
    """The separate positions in a script: `ij` and `i,j` both have two."""
    if is_counter(script):
        script = script.parts[0]
    is_run = script.kind == "product" and not call_of(script)
    if is_run or script.kind == "list" and not script.text.strip(","):
        return script.parts
    return (script,)


def letter_in(slot: Node) -> str | None:
    """The letter of a position such as i, j' or t+1."""
    if slot.kind == "group" and slot.text == "(":
        slot = slot.parts[0]
    if slot.kind == "sum" and len(slot.parts) == 2:
        slot, shift = slot.parts
        if (shift.parts[0] if shift.kind == "negate" else shift).kind != "number":
            return None
    if slot.kind == "sup" and slot.parts[1].text == "'":
        inner = letter_in(slot.parts[0])
        return inner and inner + "'"
    return slot.text if slot.kind == "name" and "{" not in slot.text else None


def is_position(slot: Node) -> bool:
    return letter_in(slot) is not None or slot.kind == "number" and slot.text.isdigit()


def templated(base: str, scripts: list[tuple[str, Node]], chosen: set[tuple[int, int]]) -> str:
    """The name with #1, #2, … in the chosen slots, each given by script and slot number."""
    count = 0
    for number, (kind, script) in enumerate(scripts):
        text = spelt(script)
        if any(number == place for place, _ in chosen):
            slots = []
            for at, slot in enumerate(slots_of(script)):
                count += (number, at) in chosen
                slots.append(f"#{count}" if (number, at) in chosen else spelt(slot))
            text = ",".join(slots)
            if is_counter(script):
                text = text.join(_FENCES[script.text])
        base = with_script(base, kind, text)
    return base


@lru_cache(maxsize=8192)
def template_of(node: Node) -> str | None:
    """The name of the family that `x_i`, `x_1` or `x^{(i)}` would be a member of."""
    base, scripts = unscripted(node)
    if name_of(node) is None:
        return None
    slots = {
        (number, at): slot
        for number, (kind, script) in enumerate(scripts)
        if kind == "sub" or is_counter(script)
        for at, slot in enumerate(slots_of(script))
        if is_position(slot)
    }
    lettered = {place for place, slot in slots.items() if slot.kind != "number"}
    return templated(base.text, scripts, lettered or set(slots)) if slots else None


@lru_cache(maxsize=8192)
def head_of(name: str) -> str:
    """The name without its scripts."""
    depth = 0
    for at, character in enumerate(name):
        depth += (character == "{") - (character == "}")
        if not depth and character in "_^'":
            return name[:at]
    return name


@lru_cache(maxsize=8192)
def stem(name: str) -> str:
    """The letter or word, without font, accents or scripts."""
    return head_of(name).rpartition("{")[2].rstrip("}")


@lru_cache(maxsize=8192)
def is_bold(name: str) -> bool:
    """Set in bold, or with an arrow or a line that says the same."""
    head = head_of(name)
    return any(font in head for font in ("\\mathbf", "\\boldsymbol", "\\vec", "\\underline"))


@lru_cache(maxsize=8192)
def is_capital(name: str) -> bool:
    letter = stem(name)
    if letter.startswith("\\"):
        return letter.removeprefix("\\").removeprefix("var")[:1].isupper()
    return len(letter) == 1 and letter.isupper()


@lru_cache(maxsize=8192)
def undecorated(name: str) -> str:
    """`\\hat{w}`, `w^{*}` and `w'` without what marks them as one value of w."""
    head = head_of(name)
    scripts = name[len(head) :].replace("^{*}", "").replace("'", "")
    while head.startswith(ESTIMATES):
        head = head[head.index("{") + 1 : -1]
    return head + scripts


def names_in(node: Node) -> set[str]:
    """Every name that the tree may use, with its scripts and without."""
    return {name for part in node.walk() if (name := name_of(part))}


@lru_cache(maxsize=8192)
def whole_names(node: Node) -> frozenset[str]:
    """The names of a tree, each with all its scripts, and the names in those scripts."""
    name = name_of(node)
    if name is None:
        return frozenset().union(*map(whole_names, node.parts))
    return script_names(node) | {name}


def script_names(node: Node) -> frozenset[str]:
    """The names that a name's scripts hold. A run of letters, as in W_{hx}, is only a label."""
    scripts = [
        script
        for _, script in unscripted(node)[1]
        if script.kind != "product"
        or any(len(part.text) != 1 or part.parts for part in script.parts)
    ]
    return frozenset().union(*map(whole_names, scripts))


@lru_cache(maxsize=8192)
def in_plain_font(name: str) -> str:
    return _FONT.sub(r"\1", name)


def call_of(node: Node) -> tuple[Node, tuple[Node, ...]] | None:
    """The head and the arguments of a tree that looks like `f(x, y)`."""
    if node.kind != "product" or len(node.parts) != 2:
        return None
    head, group = node.parts
    if name_of(head) is None or group.kind != "group" or group.text not in ("(", "["):
        return None
    return head, items_of(group.parts[0])


def fence_call(node: Node) -> Node | None:
    """⟨x, y⟩ or ‖x‖, with its subscript if it has one, as the call of a function.

    The function's name is a template, such as `\\|#1\\|_{A}`.
    """
    fence, script = node.parts if node.kind == "sub" else (node, None)
    if fence.kind != "group" or fence.text not in ("<", "||"):
        return None
    items = items_of(fence.parts[0])
    if len(items) != 1 + (fence.text == "<"):
        return None
    name = "\\langle #1,#2\\rangle" if fence.text == "<" else "\\|#1\\|"
    name = with_script(name, "sub", spelt(script)) if script else name
    inside = spanning("list", ",", *items) if items[1:] else items[0]
    bracket = Node("group", "(", (inside,), fence.start, fence.end)
    return spanning("product", "", Node("name", name, (), node.start, node.end), bracket)


def is_family(node: Node) -> bool:
    """All the members at once, as in {x_i, y_i}_{i=1}^n, or a run that was closed up."""
    if node.kind == "run":
        return True
    base, scripts = unscripted(node)
    return base.kind == "group" and base.text == "{" and bool(scripts) and scripts[0][0] == "sub"


def with_runs_closed(bracket: Node) -> Node:
    """The arguments of ℓ(θ; x_1, x_2, …, x_n), with the x's as one."""
    items, signs = list(items_of(bracket.parts[0])), bracket.parts[0].text
    for place in reversed([k for k, item in enumerate(items[1:-1], 1) if item.kind == "dots"]):
        start, last = place - 1, items[place + 1]
        if not (template_of(last) and unscripted(items[start])[0] == unscripted(last)[0]):
            return bracket
        while (
            start and template_of(items[start - 1]) == template_of(last) and signs[start - 1] == ","
        ):
            start -= 1
        text = f"{spelt(items[start])},\\dots,{spelt(last)}"
        items[start : place + 2] = [Node("run", text, (), items[start].start, last.end)]
        signs = signs[:start] + signs[place + 1 :]
    if len(items) == len(items_of(bracket.parts[0])):
        return bracket
    inside = spanning("list", signs, *items) if signs else items[0]
    return Node("group", bracket.text, (inside,), bracket.start, bracket.end)


def is_density(name: str) -> bool:
    """p(x) and p(y) are two functions, told apart by the names of their arguments."""
    return head_of(name) in ("p", "q", "P", "\\mathbb{P}", "\\mathrm{Pr}")


def signature_of(arguments: Node, *, by_names: bool) -> str:
    """What two calls of one function have in common."""
    inside = arguments.parts[0]
    separators = inside.text if inside.kind == "list" else ""
    if not by_names:
        return "," * len(separators)
    bases = (unscripted(item)[0] for item in items_of(inside))
    return " ".join([separators.replace(";", "|"), *(undecorated(base.text) for base in bases)])
