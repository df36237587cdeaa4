"""Class labels in documents: the y_i of φ_{y_i} and of 1{y_i = k}, which is one of 1, …, K."""

from __future__ import annotations

from collections.abc import Iterator

from symderive import terms as t
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, outside
from symderive.latex.syntax.names import spelt, template_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Equation, Fact, Property, Size
from symderive.terms.labels import has_one_class


def is_label(at: Attempt, name: Node) -> bool:
    """Whether a family is declared so or compared with an index, and never with a number.

    One that is compared with 0 or -1 does not count its classes from 1.
    """
    template = template_of(name) if name.parts else None
    if template is None or at.clues.has("compared with a number", template):
        return False
    return at.clues.has("compared with an index", template) or template in at.scope.indices


def label_at(at: Attempt, name: Node) -> tuple[t.Symbol, Size]:
    """Returns the label, and the number of its classes."""
    label = at.value(name, SCALAR_KIND).term
    if not isinstance(label, t.Symbol) or not label.shape.is_scalar:
        raise outside(f"the label {spelt(name)}", name)
    return label, classes_of(at, label)


def classes_of(at: Attempt, label: t.Symbol) -> Size:
    if label.name not in at.classes:
        places = (
            t.Index("i" + "'" * k, size) for k, size in enumerate(at.entities[label.name].ranges)
        )
        at.classes[label.name] = label.changed(positions=tuple(places)), at.sizes.unknown()
    return at.classes[label.name][1]


def hypotheses_of(at: Attempt) -> Iterator[Fact | Equation]:
    """Yields what the notation itself says: of each label, and of each weight of a set."""
    for label, classes in at.classes.values():
        yield has_one_class(label, classes)
    for name, entity in at.entities.items():
        if name.startswith("[") and name not in at.classes:
            places = (t.Index("i" + "'" * k, size) for k, size in enumerate(entity.ranges))
            yield Fact(t.Symbol(name, t.SCALAR, tuple(places)), Property.BINARY)
