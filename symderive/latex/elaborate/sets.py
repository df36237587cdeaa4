"""Sums over a set, under a condition, or to a limit that varies with another index.

A set whose index meets nothing else is just a size, |S|. Any other is a part of something larger,
and the sum runs over the whole with an unknown weight for each term, which stands for 1 inside
the set and 0 outside it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt, Entity, Misfit, Value, outside
from symderive.latex.elaborate.compounds import blanked, indices_in
from symderive.latex.elaborate.labels import classes_of
from symderive.latex.elaborate.positions import position_of
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.names import head_of, name_of, spelt, stem
from symderive.latex.syntax.tree import Node, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import Index, Size
from symderive.terms.labels import is_class
from symderive.terms.unify import has_unknown


def size_of(collection: Node) -> Size:
    return Size.of(f"|{spelt(collection)}|")


def is_weighted(at: Attempt, collection: Node) -> bool:
    is_plain = name_of(collection) or collection.kind in ("words", "group")
    is_varying = indices_in(at, collection) or any(
        part.text in at.members or part.text in INDEX_LETTERS and part is not collection
        for part in collection.walk()
    )
    return bool(is_varying) or not is_plain or spelt(collection) in at.indexing.parts


def weight_of(at: Attempt, condition: Node, index: Index) -> t.Term:
    """The weight of the term at `index`, whose letter the condition holds."""
    if part := _in_partition(at, condition, index):
        return part
    own = Node("name", index.name)
    others = [one for one in indices_in(at, condition) if spelt(one) != index.name]
    written = next((one for one in condition.walk() if spelt(one) == index.name), own)
    template = f"[{blanked(condition, [written, *others])}]"
    if template not in at.entities:
        node = spanning("sub", "", Node("name", "\\mathbb{1}"), condition)
        ranges = tuple(at.sizes.unknown() for _ in (own, *others))
        at.entities[template] = Entity(t.SCALAR, node, ranges)
    ranges = at.entities[template].ranges
    if not at.sizes.unify(ranges[0], index.size):
        raise Misfit(f"the index {index.name} runs over two different sizes", excusable=True)
    places = [position_of(at, *pair) for pair in zip(others, ranges[1:], strict=True)]
    # One set of a family may be any set, but how two sets lie is something that words say.
    is_alone = sum(name.startswith("[") for name in at.entities) == 1 and condition.text == "in"
    is_member = bool(others) or condition.parts[-1].kind == "sub"
    if not (is_alone and is_member and at.bound.keys().isdisjoint(map(spelt, others))):
        at.doubt("a sum over only some terms is read with unknown weights", GuessKind.TIE, template)
    return t.Symbol(template, t.SCALAR, (index, *places))


def _in_partition(at: Attempt, condition: Node, index: Index) -> t.Term | None:
    """Where the sets C_k share out the indices, i is in C_k if its label is k."""
    collection = condition.parts[-1] if condition.text == "in" else condition
    if collection.kind != "sub" or at.scope.meanings.get(collection.parts[0].text) != "partition":
        return None
    name = f"[{collection.parts[0].text}]_{{#1}}"
    entity = at.entities.setdefault(name, Entity(t.SCALAR, collection, (index.size,)))
    label = t.Symbol(name, t.SCALAR, (index,))
    if not indices_in(at, collection.parts[1]) and collection.parts[1].text not in INDEX_LETTERS:
        return None
    own = position_of(at, collection.parts[1], classes_of(at, label))
    if not at.sizes.unify(entity.ranges[0], index.size) or not isinstance(own, Index):
        raise Misfit(f"the index {index.name} runs over two different sizes", excusable=True)
    return is_class(own, label)


def _spare_index(at: Attempt, size: Size) -> tuple[Index, Node]:
    letter = "\\iota"
    while letter in at.bound or any(letter == one for one in at.members.values()):
        letter += "'"
    return Index(letter, size), Node("name", letter)


def count_of(at: Attempt, collection: Node) -> t.Term:
    """The number of members."""
    if not is_weighted(at, collection):
        return t.SizeValue(size_of(collection))
    return _total(at, lambda letter: spanning("relation", "in", letter, collection))


def _total(at: Attempt, condition: Callable[[Node], Node]) -> t.Term:
    index, letter = _spare_index(at, at.sizes.unknown())
    return t.SumOver(index, weight_of(at, condition(letter), index))


def tie_limit(at: Attempt, limit: Node) -> None:
    """The n_i that a sum runs to is the number of its terms."""
    if name_of(limit) is None:
        return
    symbol, shape = at.value(limit)
    if not (isinstance(symbol, t.Symbol) and shape.is_scalar) or symbol.name in at.scope.defined:
        return
    is_general = all(isinstance(place, Index) for place in symbol.positions)
    if is_general and all(tie.symbol.name != symbol.name for tie in at.ties):
        total = _total(at, lambda letter: spanning("relation", "<=", letter, limit))
        at.ties.append(t.Definition(symbol, total))


def over_members(
    at: Attempt, variables: Sequence[Node], collection: Node, read: Callable[[], Value]
) -> tuple[Index, Value, t.Term | None]:
    """Read a body in which the variables are a member of the set, and return its weight too."""
    weighted = is_weighted(at, collection)
    label = head_of(spelt(collection)) if weighted else spelt(collection)
    index, letter = _spare_index(at, Size.of(f"|{label}|'") if weighted else size_of(collection))
    condition = spanning("relation", "in", letter, collection)
    weight = weight_of(at, condition, index) if weighted else None
    outer = at.members
    at.members = outer | {spelt(node): index.name for node in variables}
    term, shape = read()
    stems = {stem(spelt(node)) for node in variables}
    for name in sorted(t.free_names(term) - at.members.keys()):
        if stem(name) in stems and "\\bar" not in name and name[0] not in "([":
            raise outside(
                f"{name}, which may vary with the member that is summed over,", collection
            )
    at.members = outer
    for number, node in enumerate(variables):
        own = at.value(node)
        if not isinstance(own.term, t.Symbol):
            raise outside(f"a sum over {spelt(node)}", node)
        name = f"({label}){chr(39) * number}_{{#1}}"
        entity = at.entities.setdefault(name, Entity(own.shape, letter, (index.size,)))
        member = t.Symbol(name, entity.shape, (index,))
        at.same_shape(own, Value(member, entity.shape), "{} cannot take the value {}")
        term = t.At(term, own.term, member)
    if collection.kind == "group":
        at.doubt(f"the members of {spelt(collection)} are not read", GuessKind.TIE)
    if not weighted:
        at.sets.append((index, collection))
    return index, Value(term, shape), weight


def find_parts(at: Attempt, substituted: Iterable[str]) -> None:
    """Note each set that was taken for a size, and has turned out to be a part of something."""
    resolve = at.sizes.resolve
    for index, collection in at.sets:
        own, size = resolve(index.size), size_of(collection)
        others = [one.size for one in at.unlimited]
        others += [one.size for one, _ in at.limits if (one, collection) not in at.sets]
        others += [axis for entity in at.entities.values() for axis in entity.shape]
        is_shared = own in map(resolve, others) or own != size and not has_unknown(own)
        varied = {*substituted, *at.varied}
        if is_shared or any(part.text in varied for part in collection.walk()):
            at.indexing.parts.add(spelt(collection))
