"""From formulas to the source of a function, and from that source to the function."""

from __future__ import annotations

import linecache
import re
import zlib
from collections.abc import Callable, Sequence
from typing import Any, Protocol, cast

from symderive import terms as t
from symderive.bridge.spelling import plain_name
from symderive.errors import SymderiveError
from symderive.numeric.code import Code, Identifiers, call, listed, literal, statements
from symderive.numeric.emitter import Emitter
from symderive.numeric.module import module_source, names_in, reserved_names
from symderive.numeric.preparing import implied_facts, written_out
from symderive.numeric.rewriting import Rewriter
from symderive.numeric.signature import Parameter, batch_sizes, reading, usable_facts
from symderive.terms import Context, Term


class Compiled(Protocol):
    """A plain function. `source` is the module that defines it."""

    source: str
    arguments: tuple[Term, ...]

    def __call__(self, *values: Any, **named: Any) -> Any: ...


def compile_formulas(
    formulas: Sequence[Term],
    context: Context,
    arguments: Sequence[tuple[Term, str]],
    name: str,
    describe: Callable[[Term], str],
    as_tuple: bool,
) -> Compiled:
    """`formulas` are unfolded. Each argument is a Symbol or a SizeValue, with the user's name."""
    facts = usable_facts([*context.facts, *implied_facts(formulas)])
    known = Context(facts, randoms=context.randoms, independent=context.independent)
    rewriter = Rewriter(Context(known.facts))
    planned = [rewriter.of(written_out(formula, known, describe)) for formula in formulas]
    _require_closed(planned, [term for term, _ in arguments], describe)

    identifiers = Identifiers(reserved_names())
    name = identifiers.fresh(_spelled(name))
    parameters = [Parameter(term, identifiers.fresh(_spelled(x)), x) for term, x in arguments]
    variables = {_key(parameter.term): parameter.variable for parameter in parameters}
    letters = t.size_letters(*formulas, *planned, *(term for term, _ in arguments))
    for letter in sorted(letters - set(variables), key=lambda x: (x.startswith("?"), x)):
        spare = next((x for x in "mnkpq" if x not in identifiers.taken), "size")
        variables[letter] = identifiers.fresh(spare if letter[0] == "?" else plain_name(letter))

    parts = (part for formula in planned for part in t.subterms(formula))
    inverted = {part.operand for part in parts if isinstance(part, t.Inverse)}
    emitter = Emitter(variables, rewriter.structure, describe, identifiers, inverted)
    batches = batch_sizes(formulas)
    results = [_result(emitter.dense(formula), formula.shape, batches) for formula in planned]
    body = statements(listed("(", results, ",)") if as_tuple else results[0], identifiers)
    used = names_in("\n".join(body))
    needed = {letter for letter in letters if variables[letter] in used}
    body[:0] = reading(parameters, formulas, known.facts, variables, needed)
    lines = [
        f"def {name}({', '.join(f'{p.variable}: Any' for p in parameters)}) -> Any:",
        f"    {_docstring(', '.join(map(describe, formulas)))}",
        "    with Arguments() as given:",
        *(f"        {line}" for line in body),
    ]
    function = _loaded(module_source("\n".join(lines)), name)
    function.arguments = tuple(term for term, _ in arguments)
    return function


def _key(argument: Term) -> str:
    return argument.name if isinstance(argument, t.Symbol) else str(argument.values[0])


def _spelled(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) else plain_name(name)


def _require_closed(
    formulas: list[Term], arguments: list[Term], describe: Callable[[Term], str]
) -> None:
    keys = list(map(_key, arguments))
    for argument in arguments:
        if keys.count(_key(argument)) > 1:
            raise SymderiveError(f"{describe(argument)} is among the arguments twice")
    if missing := [symbol for symbol in t.free_symbols(*formulas) if symbol.name not in keys]:
        listing = ", ".join(map(describe, missing))
        raise SymderiveError(f"the formula needs {listing}, which the arguments lack")
    if loose := sorted(index.name for formula in formulas for index in t.free_indices(formula)):
        raise SymderiveError(f"the index {loose[0]} has no value: sum over it, or put in a number")


def _result(value: Code, shape: t.Shape, batches: set[t.Size]) -> Code:
    if (shape.is_vector or shape.columns in batches) and not shape.is_scalar:
        return call("given.result", value, vector=literal(True))
    return call("given.result", value)


def _docstring(text: str) -> str:
    is_plain = text.isprintable() and '"' not in text and not text.endswith("\\")
    return f'r"""{text}"""' if is_plain else ascii(text)


def _loaded(source: str, name: str) -> Compiled:
    file = f"<symderive {name} {zlib.crc32(source.encode()):08x}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    namespace: dict[str, Any] = {"__name__": "symderive.generated"}
    exec(compile(source, file, "exec"), namespace)
    namespace["InputError"] = SymderiveError
    function = cast(Compiled, namespace[name])
    function.source = source
    return function
