"""Subscripts and superscripts: part of a name, or a transpose, an inverse, a power, an entry."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate import arithmetic
from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    MARGIN,
    MATRIX,
    ROW,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.brackets import norm_of
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.conditions import at_label
from symderive.latex.elaborate.guessing import known_shape, shows_array
from symderive.latex.elaborate.matrices import table_of
from symderive.latex.elaborate.named import named
from symderive.latex.elaborate.positions import entry_of, split_slots
from symderive.latex.elaborate.special import factorial_of
from symderive.latex.elaborate.symbols import symbol_of
from symderive.latex.syntax.names import (
    head_of,
    is_bold,
    is_capital,
    is_label,
    letter_in,
    rescripted,
    slots_of,
    spelt,
    stem,
    unscripted,
    with_script,
)
from symderive.latex.syntax.tree import Node, spanning
from symderive.latex.syntax.vocabulary import SCALAR_LETTERS

Script = tuple[str, Node]

_LABEL, _POWER, _TRANSPOSE = "a name", "a power", "a transpose"
_PSEUDOINVERSE = "a pseudoinverse"
_FLIPS = ("T", "'", "t")
_FLIPPED = {COLUMN: ARRAY, ROW: COLUMN, MATRIX: MATRIX, SCALAR_KIND: ""}


def scripted(at: Attempt, node: Node, wanted: str) -> Value:
    base, scripts = unscripted(node)
    if base.kind == "number" and base.text in ("0", "1") and _makes_vector(scripts[0]):
        base = Node("name", base.text, (), base.start, base.end)
    if base.kind == "group" and base.text == "||":
        kind = scripts.pop(0)[1] if scripts[0][0] == "sub" else None
        return with_scripts(at, norm_of(at, base, kind), base, scripts)
    if base.kind == "group" and base.text == "<" and scripts[0][0] == "sub":
        under = scripts.pop(0)[1]
        if base.parts[0].kind != "list":
            at.averaged_over.add(spelt(under))
        elif stem(spelt(under)) not in ("F", "2"):
            raise outside(f"the inner product with the subscript {spelt(under)}", under)
    if base.kind == "group" and (table := table_of(at, base, scripts)):
        return with_scripts(at, table, base, scripts[1:])
    if base.kind != "name":
        is_open = bool(scripts) and scripts[0][1].text == "'" and at.scope.prime != "transpose"
        value = at.value(base, "" if is_open else _wanted_under(scripts, wanted))
        return with_scripts(at, value, base, scripts)
    if _is_exponential(at, base, scripts):
        exponent = at.value(scripts[0][1])
        is_square = at.sizes.shape(exponent.shape).is_square
        if kind_of(exponent.shape) == MATRIX and not is_square and at.scope.code is None:
            raise Misfit(
                "the exponential of {} is outside what is checked; write \\operatorname{expm}(A), "
                "or \\exp^{\\odot}(A) for that of each entry",
                exponent,
                excusable=True,
            )
        return with_scripts(at, arithmetic.applied(at, "exp", exponent), node, scripts[1:])
    if node.kind == "sub" and node.parts[0] is base:
        return symbol_of(at, node, wanted)
    kept = 0
    while kept < len(scripts):
        scripts[kept : kept + 1] = _parted(at, base, scripts[:kept], scripts[kept])
        if not _is_in_name(at, rescripted(base, scripts[:kept]), scripts[kept], wanted, node):
            break
        kept += 1
    if kept == len(scripts):
        return symbol_of(at, rescripted(base, scripts), wanted)
    core, acting = rescripted(base, scripts[:kept]), scripts[kept:]
    term, shape = symbol_of(at, core, _wanted_under(acting, wanted))
    value = Value(term if at.calling else term.at_span(core.start, core.end), shape)
    return with_scripts(at, value, core, acting)


def _makes_vector(script: Script) -> bool:
    return script[0] == "sub" or script[1].text in ("T", "'")


def _wanted_under(scripts: Sequence[Script], wanted: str) -> str:
    if not scripts:
        return wanted
    kind, script = scripts[0]
    if kind == "sub":
        return MATRIX if len(split_slots(script)) > 1 else COLUMN
    if script.text in ("T", "'") and not script.parts:
        return _FLIPPED.get(wanted, ARRAY) if len(scripts) == 1 else ""
    return wanted if wanted in (SCALAR_KIND, MATRIX) else ""


def _is_exponential(at: Attempt, base: Node, scripts: Sequence[Script]) -> bool:
    kind, script = scripts[0]
    if base.text != "e" or kind == "sub" or script.kind == "mark" or script.text == "T":
        return False
    if is_label(script):
        return script.kind == "group" and script.parts[0].kind != "name"
    is_taken = "e" in at.scope.shapes or "e" in at.scope.defined or "e" in at.parameters
    if not letters_in(script):
        return not is_taken and (at.clues.has("exponentials") or script.text != "2")
    return True


def _parted(at: Attempt, base: Node, before: list[Script], script: Script) -> list[Script]:
    """Where P^- is a name, P^{-T} is its transpose."""
    kind, node = script
    if kind != "sup" or node.kind != "negate" or node.parts[0].text != "T":
        return [script]
    if not _is_known(at, with_script(spelt(rescripted(base, before)), "sup", "-")):
        return [script]
    return [("sup", Node("mark", "-", (), node.start, node.start + 1)), ("sup", node.parts[0])]


def _is_adjoint(at: Attempt, script: Node) -> bool:
    return at.scope.star == "adjoint" and script.text in ("*", "H", "\\mathsf{H}")


def _is_known(at: Attempt, name: str) -> bool:
    return at.clues.has("bare", name) or name in at.scope.usages or name in at.scope.shapes


def _is_in_name(at: Attempt, core: Node, script: Script, wanted: str, whole: Node) -> bool:
    kind, node = script
    if kind == "sub" or is_label(node) and node.text != "*":
        return True
    text = "" if node.parts else node.text
    if text in ("T", "dagger", "2") or node.kind == "negate" or _is_adjoint(at, node):
        return False
    if node.kind == "number":
        is_block = text in ("11", "12", "21", "22") and is_capital(spelt(core))
        return is_block or text in ("0", "1") and stem(spelt(core)) not in SCALAR_LETTERS
    if text not in ("'", "*", "+") and not all(map(letter_in, slots_of(node))):
        return False
    subject = spanning("sup", "", core, node)
    options = _meanings(at, core, node, wanted, whole is at.head)
    answer = at.choose(subject, "superscript", options) if len(options) > 1 else next(iter(options))
    at.decided.setdefault((subject, "superscript"), (answer, options))
    return answer == _LABEL


def _meanings(
    at: Attempt, core: Node, script: Node, wanted: str, is_head: bool
) -> dict[str, float]:
    """What a prime, a star, a plus or a letter may mean on this name."""
    scope, clues, text = at.scope, at.clues, "" if script.parts else script.text
    name = spelt(core)
    full = with_script(name, "sup", spelt(script))
    shape = known_shape(at, name, core)
    is_array = not shape.is_scalar if shape else is_bold(name) or is_capital(name)
    # Beside x in the brackets of k(x, x′), x′ is a second point.
    is_paired = clues.has("point", full) and not scope.prime
    if text == "'" and (scope.meanings.get(full) == "point" or is_paired):
        return {_LABEL: 0}
    stated = {"'": scope.prime, "t": scope.power_t, "*": scope.star}.get(text)
    if stated == "transpose":
        is_scalar = shape is not None and shape.is_scalar and name in scope.shapes
        return {_LABEL if is_scalar and text != "t" else _TRANSPOSE: 0}
    if full in scope.defined or full in scope.shapes or full in at.bound:
        return {_LABEL: 0}
    transposing = clues.has("transposing", text) and ("transposes", "") not in clues.own
    if text == "*":
        return (
            {_LABEL: 0, _TRANSPOSE: 2} if clues.has("leading", full) and is_array else {_LABEL: 0}
        )
    if text == "'":
        if transposing and not stated:
            return {_TRANSPOSE: 0, _LABEL: 1} if is_array or shape is None else {_LABEL: 0}
        if not is_array or is_head or stated or ("transposes", "") in clues.own:
            return {_LABEL: 0}
        return {_TRANSPOSE: 0, _LABEL: 0.7}
    is_matrix = not shape.is_vector if shape else is_capital(name)
    if text == "+":
        is_label = not is_matrix or _is_known(at, name + "^{-}") or full in scope.usages
        return {_LABEL: 0} if is_label else {_PSEUDOINVERSE: 0, _LABEL: 1.5}
    options: dict[str, float] = {_POWER: 0, _LABEL: 1.5}
    is_step = letters_in(script) <= {*"tki", *at.bound} or full in scope.usages
    is_array = is_array or shows_array(at, name) or wanted in (ARRAY, COLUMN) and not shape
    if is_step and (is_array and not is_matrix or _counts_steps(at, name, is_head, script)):
        options = {_LABEL: 0, _POWER: 1.5}
    elif not is_step:
        del options[_LABEL]
    if text == "t" and "t" not in at.bound and not clues.has("bare", "t"):
        if transposing:
            options = {_TRANSPOSE: 0} | {kind: cost + 1 for kind, cost in options.items()}
        elif is_matrix:
            options[_TRANSPOSE] = MARGIN
        elif is_array:
            options[_TRANSPOSE] = 1
    return options


def _counts_steps(at: Attempt, name: str, is_head: bool, script: Node) -> bool:
    """As in b^{t+1} = b^t + δ."""
    if stem(name) in SCALAR_LETTERS or script.kind == "product":
        return False
    earlier = (key for key in (*at.scope.usages, *at.entities) if head_of(key) == head_of(name))
    return (
        is_head
        and not is_capital(name)
        or any(key.startswith(name + "^{") and key[-2] not in "*-+)" for key in earlier)
    )


def with_scripts(at: Attempt, value: Value, base: Node, scripts: Sequence[Script]) -> Value:
    """Apply the scripts that stand on `base`, whose value is given."""
    for kind, script in scripts:
        if kind == "sup":
            value = _raised(at, value, base, script)
        elif script.kind == "mark" and script.text == "+":
            value = arithmetic.applied(at, "relu", value)
        else:
            value = _entry(at, value, script)
    return value


def _entry(at: Attempt, whole: Value, script: Node) -> Value:
    if picked := at_label(at, script, lambda other: _entry(at, whole, other)):
        return picked
    return entry_of(at, whole, slots_of(script) if whole.shape.is_vector else split_slots(script))


def _raised(at: Attempt, value: Value, base: Node, script: Node) -> Value:
    text = "" if script.parts else script.text
    if _is_adjoint(at, script):
        return arithmetic.transposed(value)
    is_written = script.start < script.end
    if at.scope.star == "adjoint" and is_written and any(x.text in _FLIPS for x in script.walk()):
        raise outside("a transpose of a complex matrix", script)
    decided = at.decided.get((spanning("sup", "", base, script), "superscript")) if text else None
    if decided and decided[0] == _TRANSPOSE or text == "T" and not _is_power(at, value, script):
        return arithmetic.transposed(value)
    if text == "!":
        if not value.shape.is_scalar:
            raise Misfit("{} has no factorial", value, excusable=True)
        return factorial_of(value)
    if text == "circ" and base.kind == "number":
        return named(
            "#1^{\\circ}", value, lambda u: t.Quotient(t.Product(u, t.Pi()), t.number(180))
        )
    if text in ("+", "dagger"):
        if value.shape.is_scalar and text == "+":
            return arithmetic.applied(at, "relu", value)
        if text == "dagger":
            at.assumes["a dagger is the pseudoinverse"] = None
        return Value(t.PseudoInverse(value.term), value.shape.transposed)
    has_arrays = text in ("'", "*", "t") and t.holds(value.term, t.Transpose)
    is_array = has_arrays or not value.shape.is_scalar
    if text in ("'", "*") or text == "t" and is_array and _t_transposes(at):
        is_stated = text == "'" and at.scope.prime == "transpose"
        if text == "'" and at.scope.prime == "derivative" or not (is_stated or is_array):
            raise outside(f"{spelt(script)} on a whole expression", script)
        return arithmetic.transposed(value)
    if script.kind == "negate" and not script.parts[0].parts:
        inner = script.parts[0]
        if inner.text == "1":
            return arithmetic.inverted(at, value)
        if inner.text in ("T", "'") and not _is_power(at, value, inner):
            return arithmetic.transposed(arithmetic.inverted(at, value))
    if script.kind == "product" and script.parts[0].text in ("odot", "circ"):
        rest = script.parts[1:]
        exponent = at.value(spanning("product", "", *rest) if rest[1:] else rest[0], SCALAR_KIND)
        if not exponent.shape.is_scalar:
            raise Misfit("an exponent cannot be {}", exponent)
        return Value(t.HadamardPower(value.term, exponent.term), value.shape)
    if text == "H" and not value.shape.is_scalar and "H" not in at.scope.sizes:
        raise outside("the conjugate transpose", script)
    if is_label(script) and script.kind != "group":
        raise outside(f"the superscript {spelt(script)} on a whole expression", script)
    if text == "t" and _t_transposes(at):
        at.doubt(f"the t of {spelt(base)}^t is read as a power, and may be a transpose")
    if script.kind == "group" and is_label(script):
        at.doubt(f"the superscript {spelt(script)} may count something, and be no power")
    return arithmetic.raised(at, value, at.value(script, SCALAR_KIND))


def _t_transposes(at: Attempt) -> bool:
    if at.scope.power_t or "t" in at.bound or at.clues.has("bare", "t"):
        return bool(at.scope.power_t)
    return at.clues.has("transposing", "t") and ("transposes", "") not in at.clues.own


def _is_power(at: Attempt, value: Value, script: Node) -> bool:
    """A plain T may be a number of steps."""
    declared = at.scope.shapes.get("T")
    is_declared = declared is not None and declared.is_scalar
    if script.kind == "mark" or not (
        is_declared or "T" in at.scope.sizes or at.clues.has("limit", "T")
    ):
        return False
    if value.shape.is_scalar:
        return not any(isinstance(part, t.Transpose | t.Inner) for part in t.subterms(value.term))
    if not is_declared or value.shape.is_vector:
        return False
    return at.choose("^T", "superscript", {_TRANSPOSE: 0, _POWER: MARGIN}) == _POWER
