"""The notation of probability, as far as a neutral tree shows it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from symderive.latex.syntax.names import is_capital, name_of, spelt, stem, unscripted
from symderive.latex.syntax.tree import Node, items_of, remembered, spanning
from symderive.latex.syntax.vocabulary import GREEK

SET_SIGNS = ("cap", "cup", "setminus")
GAUSSIAN = "Normal"

_LAWS = ("p", "q", "P", "Q", "\\mathbb{P}", "\\mathbb{Q}", "\\mathrm{Pr}", "\\mathrm{Prob}")
# These are densities only where a bar or a variable in a subscript shows it.
_LOOSE_LAWS = ("f", "\\pi")
# Each family, its number of parameters, and its spellings in lower case.
_FAMILIES = {
    spelling: (family, count)
    for family, count, spellings in (
        (GAUSSIAN, 2, "n normal norm mvn gaussian"),
        ("Bernoulli", 1, "bernoulli bern ber"),
        ("Binomial", 2, "binomial binom bin"),
        ("Poisson", 1, "poisson pois poi"),
        ("Geometric", 1, "geometric geom geo"),
        ("Exponential", 1, "exponential expo exp"),
        ("Uniform", 2, "uniform unif u"),
        ("Gamma", 2, "gamma gam ga \\gamma"),
        ("Beta", 2, "beta"),
        ("Laplace", 2, "laplace"),
        ("ChiSquared", 1, "chisquared"),
    )
    for spelling in spellings.split()
}


class Distribution(NamedTuple):
    """N(μ, Σ), or with a `point`, N(x | μ, Σ)."""

    family: str
    parameters: tuple[Node, ...]
    point: Node | None = None

    def at(self, point: Node, place: Node) -> Node:
        """Returns the tree of its density at a point, to stand in the place of another tree."""
        name = "\\mathcal{N}" if self.family == GAUSSIAN else f"\\mathrm{{{self.family}}}"
        separators = "|" + "," * (len(self.parameters) - 1)
        inside = Node("list", separators, (point, *self.parameters), place.start, place.end)
        return made_call(name, inside, place)


def made_call(name: str, inside: Node, place: Node) -> Node:
    """Returns a call that is in no source. Its head takes up no room, which shows as much."""
    head = Node("name", name, (), place.start, place.start)
    bracket = Node("group", "(", (inside,), place.start, place.end)
    return Node("product", "", (head, bracket), place.start, place.end)


def is_made_up(call: Node) -> bool:
    return call.kind == "product" and call.parts[0].start == call.parts[0].end


def distribution_of(node: Node) -> Distribution | None:
    head, bracket = node.parts if node.kind == "product" and len(node.parts) == 2 else (node, None)
    base, scripts = unscripted(head)
    if base.text == "\\chi" and dict(scripts).get("sup") == Node("number", "2"):
        degrees = dict(scripts).get("sub") or (bracket and bracket.parts and bracket.parts[0])
        return Distribution("ChiSquared", (degrees,)) if degrees else None
    if bracket is None or bracket.kind != "group" or bracket.text[0] not in "([":
        return None
    word = stem(base.text) if base.kind == "name" else base.text
    if word.lower() not in _FAMILIES or word in ("n", "u", "\\gamma"):
        return None
    (family, count), inside = _FAMILIES[word.lower()], bracket.parts[0]
    if inside.kind == "group" and family == "Uniform" and inside.text != "{":
        inside = inside.parts[0]
    items, separators = items_of(inside), inside.text if inside.kind == "list" else ""
    if len(items) == count + 1 and separators[0] in "|;" and not separators[1:].strip(","):
        return Distribution(family, items[1:], items[0])
    is_plain = len(items) == count and not separators.strip(",")
    return Distribution(family, items) if is_plain else None


def sides_of_bar(inside: Node) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """Returns the items before the first bar or semicolon, and those after it."""
    items, separators = items_of(inside), inside.text if inside.kind == "list" else ""
    cut = next((k + 1 for k, sign in enumerate(separators) if sign in "|;"), len(items))
    return items[:cut], items[cut:]


def listed(targets: tuple[Node, ...], given: tuple[Node, ...] = ()) -> Node:
    separators = "," * (len(targets) - 1) + ("|" + "," * (len(given) - 1)) * bool(given)
    return spanning("list", separators, *targets, *given) if separators else targets[0]


def names_variables(head: Node) -> bool:
    """Whether the subscript is like that of p_X or f_{Y|X}."""
    script = dict(unscripted(head)[1]).get("sub")
    items = (script.parts if script.kind == "product" else items_of(script)) if script else ()
    return bool(items) and all(is_capital(name_of(item) or "") for item in items)


def is_law(head: Node, *, loosely: bool = False) -> bool:
    letter = unscripted(head)[0].text
    is_loose = letter in _LOOSE_LAWS and (loosely or names_variables(head))
    return name_of(head) is not None and (letter in _LAWS or is_loose)


def calls_in(node: Node) -> Iterator[tuple[Node, Node]]:
    """Yields each factor that a bracket follows, with what that holds."""
    for part in node.walk():
        for head, after in pairwise(part.parts if part.kind == "product" else ()):
            bracket = unscripted(after)[0]
            if bracket.kind == "group" and bracket.text in ("(", "[", "{"):
                yield head, bracket.parts[0]


def has_bar(inside: Node) -> bool:
    return inside.kind == "list" and "|" in inside.text


@remembered
def densities_in(node: Node) -> tuple[tuple[Node, Node], ...]:
    calls = list(calls_in(node))
    loosely = any(is_law(head, loosely=True) and has_bar(inside) for head, inside in calls)
    return tuple(call for call in calls if is_law(call[0], loosely=loosely))


def density_of(node: Node) -> tuple[Node, Node] | None:
    """Returns the head and the arguments, if the whole tree is one density."""
    if node.kind != "product" or len(node.parts) != 2 or node.parts[1].kind != "group":
        return None
    call = node.parts[0], node.parts[1].parts[0]
    return call if call in densities_in(node) else None


def variable_in(item: Node) -> Node:
    """Returns the X of X = x, and any other argument as it is."""
    while item.kind == "group" and item.text in ("(", "{"):
        item = item.parts[0]
    return item.parts[0] if (item.kind, item.text) == ("relation", "=") else item


def is_squared_parameter(item: Node) -> bool:
    """The σ² of p(x | μ, σ²) is one variable."""
    is_square = item.kind == "sup" and item.parts[1] == Node("number", "2")
    return is_square and stem(name_of(item.parts[0]) or "") in GREEK


def complemented(node: Node) -> Node | None:
    """Returns the A of Aᶜ, Ā or ¬A."""
    if node.kind == "sup" and stem(node.parts[1].text) in ("c", "C", "complement"):
        return node.parts[0]
    if node.kind == "accent" and node.text == "\\bar":
        return node.parts[0]
    if node.kind == "name" and node.text.startswith("\\bar{") and is_capital(node.text):
        return Node("name", node.text[len("\\bar{") : -1], (), node.start, node.end)
    if node.kind == "product" and (node.parts[0].kind, node.parts[0].text) == ("mark", "not"):
        return spanning("product", "", *node.parts[1:]) if node.parts[2:] else node.parts[1]
    return None


def is_compound_event(item: Node) -> bool:
    is_bound = item.kind == "relation" and item.text in ("<", ">", "<=", ">=", "!=")
    has_sign = any(part.kind == "binary" and part.text in SET_SIGNS for part in item.walk())
    return is_bound or has_sign or complemented(item) is not None


def measure_of(head: Node, inside: Node) -> str:
    """Returns "KL", "H" or "I" if the call may be a divergence, an entropy or an information."""
    base, scripts = unscripted(head)
    word = stem(base.text) + "".join(spelt(script) for _, script in scripts)
    separators = inside.text if inside.kind == "list" else ""
    if separators in ("‖", ",", "|") and "KL" in word or (separators, word) == ("‖", "D"):
        return "KL"
    if base.kind != "name" or scripts:
        return ""
    return word if word == "H" or word == "I" and separators.startswith(";") else ""


def statistic_of(head: Node) -> str:
    """Returns "correlation" or "deviation" for the words that name them."""
    word = stem(head.text).lower() if head.kind == "name" else ""
    return {"corr": "correlation", "cor": "correlation", "sd": "deviation"}.get(word, "")
