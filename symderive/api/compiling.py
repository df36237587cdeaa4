"""`lambdify`: a formula as a fast, careful NumPy function."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp

from symderive import terms as t
from symderive.api.derivation import Derivation
from symderive.api.inputs import listed, within_depth
from symderive.api.models import as_written, model_of, model_under, read_model
from symderive.bridge import Names, from_sympy
from symderive.bridge.spelling import latex_name, plain_name
from symderive.errors import SymderiveError
from symderive.latex.print.printer import latex
from symderive.numeric.compiler import Compiled, compile_formulas
from symderive.numeric.labels import Labels
from symderive.publish.macros import expanded
from symderive.terms import Context, Term


@within_depth()
def lambdify(args: Any, formula: Any, assume: Any = (), name: str = "formula") -> Compiled:
    """Compile `formula`, a tuple of formulas or a Derivation into a function of `args`.

    Inverses become factorisations, chosen by the form of the matrix and by `assume`. The
    function checks its arguments, and its `.source` is a standalone NumPy/SciPy module.
    """
    arguments = listed_arguments(args)
    if isinstance(formula, Derivation):
        model = model_of(formula, assume)
    elif any(isinstance(item, Derivation) for item in listed(assume)):
        model = model_under(listed(formula), assume)
    else:
        # A capital may be a vector if nothing else fits, since each call checks the shapes.
        model = read_model(listed(formula), arguments, assume, by_spelling=False)
    terms, context, names = model.inputs
    found = [find_argument(item, terms, context, names) for item in arguments]
    as_tuple = isinstance(formula, list | tuple)
    return compile_terms(terms, context, found, name, names, as_tuple=as_tuple, labels=model.labels)


def compile_terms(
    terms: Sequence[Term],
    context: Context,
    arguments: Sequence[Term] | None = None,
    name: str = "formula",
    names: Names | None = None,
    *,
    as_tuple: bool = False,
    labels: Mapping[str, Labels] | None = None,
) -> Compiled:
    """By default the arguments are the free symbols, in reading order. Several terms: a tuple."""
    given = {symbol.name for symbol in t.free_symbols(*arguments or ())}
    definitions = [d for d in context.definitions if d.symbol.name not in given]
    formulas = [t.unfold(term, definitions) for term in terms]
    if arguments is None:
        arguments = t.free_symbols(*formulas)
    labelled = [(argument, label(argument, names or Names())) for argument in arguments]
    unfolded = t.unfolding(definitions)
    context = context.changed(
        facts=tuple(fact.changed(term=unfolded(fact.term)) for fact in context.facts),
        premises=tuple(t.Equation(*map(unfolded, one.values)) for one in context.premises),
    )
    as_tuple = as_tuple or len(terms) > 1
    # A defined name would mean nothing to a reader of the source.
    title = ", ".join(map(as_written, formulas if definitions else terms))
    return compile_formulas(formulas, context, labelled, name, title, as_tuple, labels or {})


def listed_arguments(args: Any) -> list[Any]:
    """One string may hold several names: "A, b"."""
    if isinstance(args, str):
        return re.split(r"[,\s]+(?![^{]*\})", args.strip())
    return listed(args)


def label(argument: Term, names: Names) -> str:
    """What the user calls a symbol or a size."""
    name = argument.name if isinstance(argument, t.Symbol) else latex(argument)
    own = names.known(name)
    return plain_name(name) if own is None else str(own.name)


def find_argument(item: Any, terms: Sequence[Term], context: Context, names: Names) -> Term:
    """The Symbol or the size that a SymPy symbol, a LaTeX name or a plain name stands for."""
    unfolded = [t.unfold(term, context.definitions) for term in terms]
    symbols = t.free_symbols(*terms, *unfolded, *(fact.term for fact in context.facts))
    if isinstance(item, sp.MatrixSymbol | sp.Symbol | sp.IndexedBase):
        own = [symbol for symbol in symbols if names.known(symbol.name) == item]
        return own[0] if own else from_sympy(item, names)
    if not isinstance(item, str):
        raise SymderiveError(f"an argument must be a symbol or its name, not {item}")
    candidates: dict[str, Term] = {symbol.name: symbol for symbol in symbols}
    candidates |= {x: t.SizeValue(t.Size.of(x)) for x in sorted(t.size_letters(*terms))}
    text = expanded(item).strip("$ ")
    if exact := candidates.get(text) or candidates.get(latex_name(text)):
        return exact
    # Fonts and a family's subscript may be left out, and X may stand for the family x_i.
    plain = plain_name(text)
    spellings = (plain, plain.rpartition("_")[0], plain.lower())
    for spelling in spellings:
        alike = [
            term
            for name, term in candidates.items()
            if plain_name(name) == spelling and (spelling == plain or "#" in name)
        ]
        if len(alike) == 1:
            return alike[0]
    listing = ", ".join(map(latex, symbols))
    raise SymderiveError(f"{item} is not a symbol of the formula, which has {listing or 'none'}")
