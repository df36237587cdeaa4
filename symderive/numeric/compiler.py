"""From formulas to the source of a function, and from that source to the function."""

from __future__ import annotations

import linecache
import re
import zlib
from collections.abc import Mapping, Sequence
from functools import update_wrapper
from typing import Any

from symderive import terms as t
from symderive.bridge.spelling import plain_name
from symderive.errors import SymderiveError
from symderive.evaluate.restating import on_symbol
from symderive.latex.print.printer import latex
from symderive.numeric.checks import equation_checks, fact_checks, label_checks
from symderive.numeric.code import Code, Identifiers, call, listed, literal, statements
from symderive.numeric.emitter import Emitter
from symderive.numeric.fits import in_plain_algebra
from symderive.numeric.labels import Labels
from symderive.numeric.module import module_source, names_in, reserved_names
from symderive.numeric.preparing import implied_facts, written_out
from symderive.numeric.rewriting import Rewriter
from symderive.numeric.signature import Parameter, batch_sizes, reading
from symderive.terms import Context, Term

_NOT_WRITTEN_OUT = (
    t.At, t.Call, t.Covariance, t.Derivative, t.Differential, t.Expectation, t.GaussianDensity,
    t.Optimum,
)  # fmt: skip


class Compiled:
    """A function that pickles. `source` is the module that defines it."""

    def __init__(self, source: str, name: str, arguments: tuple[Term, ...]) -> None:
        file = f"<symderive {name} {zlib.crc32(source.encode()):08x}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        namespace: dict[str, Any] = {"__name__": "symderive.generated"}
        exec(compile(source, file, "exec"), namespace)
        namespace["InputError"] = SymderiveError
        self.source, self.arguments = source, arguments
        self._name, self._function = name, namespace[name]
        update_wrapper(self, self._function)

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        return self._function(*values, **named)

    def __reduce__(self) -> tuple[type[Compiled], tuple[Any, ...]]:
        return Compiled, (self.source, self._name, self.arguments)

    def __repr__(self) -> str:
        return f"<compiled function {self._name}>"


def compile_formulas(
    formulas: Sequence[Term],
    context: Context,
    arguments: Sequence[tuple[Term, str]],
    name: str,
    title: str,
    as_tuple: bool,
    labels: Mapping[str, Labels],
) -> Compiled:
    """`formulas` and `context` are unfolded. An argument is a Symbol or a SizeValue, and its name.

    What the context says of the arguments alone is checked at each call, and only that is used.
    """
    terms = [term for term, _ in arguments]
    stated = (*context.facts, *implied_facts(formulas))
    facts = tuple(dict.fromkeys(on_symbol(f) for f in stated if _is_computable(f.term, terms)))
    premises = [p for p in context.premises if _is_computable(t.subtract(*p.values), terms)]
    known = Context(facts, randoms=context.randoms, independent=context.independent)
    rewriter = Rewriter(Context(known.facts))
    planned = [rewriter.of(written_out(formula, known, _describe)) for formula in formulas]
    _require_closed(planned, terms)

    identifiers = Identifiers(reserved_names())
    name = identifiers.fresh(_spelled(name))
    parameters = [Parameter(term, identifiers.fresh(_spelled(x)), x) for term, x in arguments]
    variables = {_key(parameter.term): parameter.variable for parameter in parameters}
    letters = t.size_letters(*formulas, *planned, *(term for term, _ in arguments))
    for letter in sorted(letters - set(variables), key=lambda x: (x.startswith("?"), x)):
        spare = next((x for x in "mnkpq" if x not in identifiers.taken), "size")
        variables[letter] = identifiers.fresh(spare if letter[0] == "?" else plain_name(letter))

    emitter = Emitter(variables, rewriter.structure, _describe, identifiers, _inverted(planned))
    names = {_key(parameter.term): parameter.label for parameter in parameters}
    checks = [
        *label_checks(labels, names, emitter),
        *fact_checks(facts, _inverted([*formulas, *planned]), names, emitter),
        *equation_checks(premises, emitter),
    ]
    batches = batch_sizes(formulas)
    results = [_result(emitter.dense(formula), formula.shape, batches) for formula in planned]
    body = statements(checks, listed("(", results, ",)") if as_tuple else results[0], identifiers)
    used = names_in("\n".join(body))
    needed = {letter for letter in letters if variables[letter] in used}
    body[:0] = reading(parameters, formulas, variables, needed)
    lines = [
        f"def {name}({', '.join(f'{p.variable}: Any' for p in parameters)}) -> Any:",
        f"    {_docstring(title)}",
        "    with Arguments() as given:",
        *(f"        {line}" for line in body),
    ]
    return Compiled(module_source("\n".join(lines)), name, tuple(terms))


def _describe(term: Term) -> str:
    return latex(in_plain_algebra(term))


def _inverted(formulas: Sequence[Term]) -> set[Term]:
    parts = (part for formula in formulas for part in t.subterms(formula))
    return {part.operand for part in parts if isinstance(part, t.Inverse)}


def _is_computable(term: Term, arguments: Sequence[Term]) -> bool:
    """Whether the arguments give the term a value as it stands."""
    names = {argument.name for argument in arguments if isinstance(argument, t.Symbol)}
    is_given = t.free_names(term) <= names and t.size_letters(term) <= t.size_letters(*arguments)
    return is_given and not t.holds(term, *_NOT_WRITTEN_OUT)


def _key(argument: Term) -> str:
    return argument.name if isinstance(argument, t.Symbol) else str(argument.values[0])


def _spelled(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) else plain_name(name)


def _require_closed(formulas: list[Term], arguments: list[Term]) -> None:
    keys = list(map(_key, arguments))
    for argument in arguments:
        if keys.count(_key(argument)) > 1:
            raise SymderiveError(f"{_describe(argument)} is among the arguments twice")
    if missing := [symbol for symbol in t.free_symbols(*formulas) if symbol.name not in keys]:
        listing = ", ".join(map(_describe, missing))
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
