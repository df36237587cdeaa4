"""The laws that a density has from what the text says of others like it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.documents.binding import laws
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.trees import Pair, mentions
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import is_counter, name_of, spelt, stem, template_of, unscripted
from symderive.latex.syntax.tree import Node, items_of, replaced, spanning
from symderive.terms.probability import is_parameter

_LABELS = tuple(Node("name", letter) for letter in "ijkc")
_MOST_BORROWED = 5


def borrowed_laws(env: Environment, sides: Pair, stated: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Each serves this one step. One that is a guess counts as unproved, so proofs list it."""
    own = [law for law in stated if law.kind == "law" and chance.density_of(law.nodes[0])]
    known = {under[0] for law in stated if (under := laws.density_under(law.nodes[0]))}
    calls = _densities(*sides)
    general = [*own, *filter(env.holds, env.derived_laws)]
    members = dict(_members(sides, general))
    samples = (_of_sample(env, call, members) for call in calls if call not in known)
    found = list(filter(None, samples))
    nodes = [*sides, *(law.nodes[1] for law in (*own, *found))]
    found += _of_members(env, general, nodes)
    known.update(law.nodes[0] for law in found)
    for call in (call for call in _densities(*nodes) if call not in known):
        like = (_of_label(law, call) for law in reversed((*own, *found)))
        found += [law] if (law := next(filter(None, like), None)) else []
    return [*found[:_MOST_BORROWED], *_of_families(env, calls)]


def _guess(env: Environment, density: Node, formula: Node) -> Hypothesis:
    return Hypothesis("law", (density, formula), env.place, None, "nowhere", "unproved")


def _densities(*nodes: Node) -> list[Node]:
    """Returns those of the plain law."""
    calls = dict.fromkeys(call for node in nodes for call in chance.densities_in(node))
    plain = (x for x in calls if not x[0].parts and stem(x[0].text).lower() != "q")
    return [chance.made_call(head.text, inside, inside) for head, inside in plain]


def _inside(density: Node) -> Node:
    return density.parts[1].parts[0]


def _variables(*densities: Node) -> list[Node]:
    return [chance.variable_in(x) for one in densities for x in items_of(_inside(one))]


def _ranges(*nodes: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Yields each sum or product from 1 to a size, with its index and its body."""
    for part in (part for node in nodes for part in node.walk() if part.kind == "product"):
        for place, sign in enumerate(part.parts[:-1]):
            base, scripts = unscripted(sign)
            lower, upper = map(dict(scripts).get, ("sub", "sup"))
            is_sign = base.kind == "operator" and base.text in ("sum", "prod")
            is_all = lower and lower.parts[1:] == (Node("number", "1"),) and upper
            if is_sign and lower and is_all and upper and upper.kind == "name":
                yield sign, lower.parts[0], spanning("product", "", *part.parts[place + 1 :])


def _whole_of(item: Node, index: Node) -> Node | None:
    """Returns the x of x_i or x^{(i)}."""
    if item.kind not in ("sub", "sup") or item.parts[0].kind != "name":
        return None
    base, script = item.parts
    is_member = script == index if item.kind == "sub" else is_counter(script)
    return base if is_member and index in (script, *script.parts) else None


def _members(sides: Pair, own: Sequence[Hypothesis]) -> Iterator[tuple[Node, tuple[Node, Node]]]:
    """Yields the density of each member that a sum or product runs through, with sign and index.

    It is written there, or else a law gives it.
    """
    for sign, index, body in _ranges(*sides):
        indexed = {whole: x for x in body.walk() if (whole := _whole_of(x, index))}
        general = [law.nodes[0] for law in own]
        moved = (
            replaced(x, {y: indexed[y] for y in _variables(x) if y in indexed}) for x in general
        )
        written = _densities(body) or _densities(*moved)
        yield from ((x, (sign, index)) for x in written if index in _inside(x).walk())


def _of_sample(
    env: Environment, call: Node, members: dict[Node, tuple[Node, Node]]
) -> Hypothesis | None:
    """Where words call a sample independent, p(y | X, w) is the product of the p(y_i | x_i, w)."""
    targets, given = map(_without_runs, chance.sides_of_bar(_inside(call)))
    # Under a prior, the members are independent only at each value of the parameters.
    is_fixed = any(is_parameter(spelt(x)) for x in given) or given and "prior" not in env.topics
    if call in members or not (is_fixed and laws.is_about(env, "sample")):
        return None
    is_data = len(targets) == 1 and stem(spelt(targets[0])) == "D"
    for member, (sign, index) in members.items():
        own, conditions = chance.sides_of_bar(_inside(member))
        wholes = [unscripted(x)[0] for x in own] if is_data else targets
        if (len(own), len(conditions)) != (len(wholes), len(given)):
            continue
        if all(_gathers(*pair, index) for pair in zip(wholes, own, strict=True)) and all(
            _gathers(whole, x, index) or whole == x and index not in x.walk()
            for whole, x in zip(given, conditions, strict=True)
        ):
            product = replaced(sign, {Node("operator", "sum"): Node("operator", "prod")})
            return _guess(env, call, spanning("product", "", product, *member.parts))
    return None


def _without_runs(items: tuple[Node, ...]) -> list[Node]:
    """Returns x for x_1, …, x_n."""
    dots = [k for k, item in enumerate(items) if item.kind == "dots"]
    kept = ((k, x) for k, x in enumerate(items) if k not in dots and k + 1 not in dots)
    return [unscripted(item)[0] if k - 1 in dots else item for k, item in kept]


def _gathers(whole: Node, member: Node, index: Node) -> bool:
    is_alike = whole.kind == "name" and stem(whole.text).lower() == stem(spelt(member)).lower()
    return is_alike and _whole_of(member, index) is not None


def _of_members(
    env: Environment, own: Sequence[Hypothesis], nodes: Sequence[Node]
) -> Iterator[Hypothesis]:
    """The law of x serves x_n, and any x_i that a sum or product runs through."""
    indices = [Node("name", "n"), *(index for _, index, _ in _ranges(*nodes))]
    lawful = laws.distributed(env)
    variables = [x for x in _variables(*_densities(*nodes)) if template_of(x) not in lawful]
    members = {whole: x for x in variables for i in indices if (whole := _whole_of(x, i))}
    for law in own:
        density, formula = law.nodes
        changes = {x: members[x] for x in _variables(density) if x in members}
        # No index may be captured, and what is replaced may not hide in a name or have entries.
        parts = set(formula.walk())
        defined = (x for x in env.definitions_for(mentions(formula)) if x.kind != "function")
        hidden = {x for one in defined for x in one.nodes[1].walk()}
        hidden |= {x.parts[0] for x in parts if x.kind == "sub"}
        is_captured = any(x in parts for new in changes.values() for x in new.parts[1].walk())
        if changes and hidden.isdisjoint(changes) and not is_captured:
            moved = _guess(env, replaced(density, changes), replaced(formula, changes))
            yield moved._replace(detail=law.detail)


def _of_label(law: Hypothesis, call: Node) -> Hypothesis | None:
    """The law p(x | C_k) gives p(x | C_1) and p(x | C_j)."""
    general, formula = law.nodes
    pairs = zip(_variables(general), _variables(call), strict=False)
    scripts = ((x.parts[1], y.parts[1]) for x, y in pairs if x != y and x.kind == y.kind == "sub")
    changes = {old: new for old, new in scripts if old in _LABELS and not new.parts}
    is_captured = any(x.kind == "name" and x in formula.walk() for x in changes.values())
    if is_captured or replaced(general, changes) != call or chance.densities_in(formula):
        return None
    return law._replace(nodes=(call, replaced(formula, changes)), extent="nowhere")


def _of_families(env: Environment, calls: Sequence[Node]) -> Iterator[Hypothesis]:
    """Where the text has just written out Bern(x | μ), that is what it means by p(x | μ)."""
    written = (x for x in env.definitions.values() if x.kind == "function" and env.is_near(x.place))
    for one in written if calls else ():
        named = chance.distribution_of(one.nodes[0])
        if not (named and named.point) or name_of(named.point) in laws.distributed(env):
            continue
        if any(_variables(call) == [named.point, *named.parameters] for call in calls):
            inside = chance.listed((named.point,), named.parameters)
            yield _guess(env, chance.made_call("p", inside, inside), one.nodes[0])
            return
