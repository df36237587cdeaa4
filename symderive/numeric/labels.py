"""Class labels: the whole numbers that a formula compares with an index or uses as a position."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.latex.syntax.names import head_of
from symderive.terms import Context, Size, Term
from symderive.terms.unify import is_unknown, resize


class Labels(NamedTuple):
    """Whole numbers from `first` up, of which there are no more than any of the `counts`."""

    first: int = 0
    counts: tuple[Size, ...] = ()


def with_labels(
    terms: Sequence[Term], context: Context, declared: Mapping[str, Labels]
) -> tuple[list[Term], Context, dict[str, Labels]]:
    """The first label stands for the first position. Undeclared labels count from 0, as in NumPy.

    `declared` is keyed by names without their scripts, and the result by whole names.
    """
    counts: dict[str, list[Size]] = {head: list(one.counts) for head, one in declared.items()}

    def counted(term: Term) -> Term:
        if not t.holds(term, t.Cases):
            return term
        term = t.map_children(term, counted)
        match term:
            case t.Cases(t.Add((left, t.Negate(right))), "="):
                for position, label in ((left, right), (right, left)):
                    if (index := _index_in(position)) and (head := _head_of(label)):
                        counts.setdefault(head, []).append(index.size)
                        if isinstance(position, t.IndexValue):
                            label = _from_one(label, declared.get(head, Labels()).first)
                        return term.changed(test=t.subtract(position, label))
        return term

    terms = list(map(counted, terms))
    definitions = tuple(one.changed(value=counted(one.value)) for one in context.definitions)
    context = context.changed(definitions=definitions)
    # An axis of classes that has no size of its own takes that of the declared labels.
    named = {
        size.letter: counts[head][0]
        for head in declared
        for size in counts[head]
        if size.letter and is_unknown(size.letter)
    }

    def sized(size: Size) -> Size:
        return size.replace(named)

    symbols = t.free_symbols(*terms, *(one.value for one in definitions))
    labels = {
        symbol.name: Labels(
            declared.get(head, Labels()).first, tuple(dict.fromkeys(map(sized, counts[head])))
        )
        for symbol in symbols
        if (head := head_of(symbol.name)) in counts
    }
    return [resize(term, sized) for term in terms], resize(context, sized), labels


def _index_in(term: Term) -> t.Index | None:
    """A sum that starts at 0 has its index less 1 here."""
    match term:
        case t.IndexValue(index) | t.Add((t.IndexValue(index), t.Number())):
            return index
    return None


def _head_of(label: Term) -> str:
    whole = label.operand if isinstance(label, t.Entry) else label
    return head_of(whole.name) if isinstance(whole, t.Symbol) else ""


def _from_one(label: Term, first: int) -> Term:
    """It still prints as the label."""
    if first == 1:
        return label
    own = t.Symbol("\\underline{u}")
    return t.Call("#1", (label,), (own,), t.add(own, t.number(1 - first)))
