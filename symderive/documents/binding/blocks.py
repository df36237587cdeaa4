"""What outlives a theorem, an example, a footnote, or steps that `symderive fill` wrote."""

from __future__ import annotations

from symderive.documents.binding.entering import has_written_size
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.trees import is_instance
from symderive.latex.syntax.names import name_of


def leave(outer: Environment, inner: Environment, *, exports: bool) -> None:
    """What the block supposed is out of scope, and is kept only to hold alarms back.

    With `exports`, a name that was unbound outside keeps its shape and its general definition.
    """
    outer.labelled, outer.scope.unknowns = inner.labelled, inner.scope.unknowns
    outer.place = outer.place._replace(ordinal=inner.place.ordinal)
    for setting in ("layout", "prime", "power_t", "star"):
        setattr(outer.scope, setting, getattr(inner.scope, setting))
    fresh = [name for name in inner.bindings if exports and not _is_bound(outer, name)]
    for name in fresh:
        _export(outer, inner, name)
    for name, said in inner.about.items():
        for hypothesis in said if said is not outer.about.get(name) else ():
            if hypothesis not in outer.about.get(name, ()):
                outer.add(hypothesis._replace(extent="nowhere"))
    for name, definition in inner.definitions.items():
        if name not in outer.definitions:
            outer.definitions[name] = definition._replace(extent="nowhere")


def enter_derived(outer: Environment) -> Environment:
    """What the sentence before supposes, as in "if A is symmetric:", holds in all of the steps."""

    def lasting(one: Hypothesis) -> Hypothesis:
        is_passing = one.extent not in ("lasting", "section") and outer.holds(one)
        return one._replace(extent="section") if is_passing else one

    inner = outer.copy()
    inner.about = {name: tuple(map(lasting, said)) for name, said in outer.about.items()}
    inner.definitions = {name: lasting(one) for name, one in outer.definitions.items()}
    return inner


def leave_derived(outer: Environment, inner: Environment) -> None:
    """Derived steps leave their shapes and the names that they give, but none of their premises."""
    start = outer.place.ordinal
    outer.labelled, outer.scope.unknowns = inner.labelled, inner.scope.unknowns
    outer.place, outer.scope.sizes = inner.place, inner.scope.sizes
    for name, binding in inner.bindings.items():
        definition = inner.definition_of(name)
        is_named = definition is not None and definition.place.ordinal > start
        is_shaped = binding.declared is not None and binding.declared.place.ordinal > start
        if is_named or is_shaped or not _is_bound(outer, name):
            _export(outer, inner, name)


def _is_bound(env: Environment, name: str) -> bool:
    return env.binding(name).declared is not None or env.definition_of(name) is not None


def _export(outer: Environment, inner: Environment, name: str) -> None:
    definition = inner.definition_of(name)
    if name.startswith(("\\langle", "\\|")):
        # An example's own inner product or norm need not be that of the text after it.
        outer.scope.meanings[name] = "arbitrary"
        return
    if definition and (definition.support == "unproved" or is_instance(definition.nodes[1])):
        return
    if (node := inner.binding(name).node) and has_written_size(inner, node):
        return
    outer.bindings[name] = inner.bindings[name]
    for table in ("shapes", "usages", "functions", "depends", "ties", "meanings"):
        if name in (entries := getattr(inner.scope, table)):
            getattr(outer.scope, table)[name] = entries[name]
    if definition and definition.support != "supposed":
        outer.define(name, definition)
        if definition.kind == "definition" and name_of(definition.nodes[0]):
            outer.scope.define(definition.nodes[0])
