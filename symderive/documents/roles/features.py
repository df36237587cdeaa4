"""What the rules of roles may ask about a link. No answer changes with a sign or a factor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from symderive.documents.binding.entries import wholes_of
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.prose.stances import CLAIMING, GRANTING
from symderive.documents.roles.sources import sources_of
from symderive.documents.roles.steps import JUDGED, Line, Link, Role, Source
from symderive.documents.trees import (
    Pair,
    applications,
    conditions_in,
    function_named,
    has_moment,
    has_operator,
    is_analytic,
    is_closed,
    is_literal,
    is_variant,
    is_zero,
    likelihood_in,
    mentions,
    names_of,
    remainder_of,
    symbols_in,
    unstarred,
    variables_of,
)
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.chance import densities_in
from symderive.latex.syntax.names import call_of, head_of, is_density, name_of, spelt, stem
from symderive.latex.syntax.tree import Node, items_of
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS, INDEX_LETTERS
from symderive.terms import Symbol

_UNREADABLE = Node("empty")
_CONSTANTS = frozenset(["e", "\\pi", "\\Gamma"])


class Features:
    """`zeros` are the derivatives set to zero here, and `resumed` a chain with the same head."""

    def __init__(
        self, env: Environment, link: Link, zeros: Sequence[Pair] = (), resumed: Line | None = None
    ) -> None:
        self.env, self.link, self.zeros, self.resumed = env, link, zeros, resumed
        self.left, self.right = (side.node or _UNREADABLE for side in (link.left, link.right))
        self.cues, self.statement = link.cues, link.slot.statement
        self.stance, self.display = link.cues.stance, link.slot.display
        self.is_readable = _UNREADABLE not in (self.left, self.right)
        self.is_granted = self.stance in GRANTING and not self.statement.opener
        is_rearranged = self.cues.rearranging and self.stance != "mentioned"
        self.is_claimed = (
            self.stance in CLAIMING or bool(self.statement.opener) or is_rearranged
        ) and not self.is_granted

    @cached_property
    def subject(self) -> str | None:
        """The name or function that the left side would define, unless it is part of something."""
        env, left = self.env, self.left
        if env.differentiates(left) or is_literal(left):
            return None
        if likelihood := likelihood_in(left):
            return name_of(likelihood) or function_named(likelihood)
        if (name := name_of(left)) is None:
            return function_named(left) if self._is_call else None
        whole = head_of(name)
        is_part = (
            env.binding(whole).is_part and (self.is_claimed or self.display and not self.is_granted)
        ) or (env.definition_of(whole) and self._is_entry)
        if self.display and not self.is_granted and (other := wholes_of(env, left).get(left)):
            is_part = is_part or env.definition_of(name_of(other)) is not None
        return None if name != whole and is_part else name

    @property
    def _is_call(self) -> bool:
        """E[x] is an expectation, but E(w) may be an error function. A(x) may be a product."""
        if (call := call_of(self.left)) is None:
            # A norm or an inner product has a meaning already, unless the text gives it one.
            return self.link.relation.kind == ":=" or (
                self.stance == "defined" and not is_closed(self.right)
            )
        shape = self.env.scope.shape_of(call[0])
        is_array = shape and not shape.is_scalar and self.env.is_declared(name_of(call[0]) or "")
        is_random = any(self.env.binding(name).random is not None for name in names_of(*call[1]))
        is_unused = not symbols_in(*variables_of(self.left)[:1]) <= mentions(self.right)
        is_bracketed = self.left.parts[-1].text == "["
        # A mean of w is no formula in w, unless that is summed against a density.
        is_formula = spelt(call[0]) == "E" and not (
            has_moment(self.right) or densities_in(self.right)
        )
        is_random &= not is_formula or is_analytic(self.right)
        is_average = has_moment(call[0]) and (is_bracketed or is_random or is_unused)
        is_differential = spelt(call[0]) in ("d", "\\mathrm{d}") and not all(map(name_of, call[1]))
        return not (is_array or is_average or is_differential)

    @property
    def _is_entry(self) -> bool:
        readings = read(self.env.scope, [self.left])
        return not isinstance(readings, Failure) and not isinstance(readings[0].terms[0], Symbol)

    @cached_property
    def old(self) -> Hypothesis | None:
        """The definition in force of the subject, unless it is this very link, entered ahead."""
        old = self.env.definition_of(self.subject)
        if old is None or old.nodes[0].start == self.left.start:
            return None
        is_other_density = is_density(self.subject or "") and old.nodes[0] != self.left
        return None if is_other_density else old

    @cached_property
    def exchange(self) -> Pair | None:
        """The name that the words put into the subject's formula, and the one that it replaces."""
        if self.old is None or len(self.cues.exchanged) != 2 or name_of(self.left) is None:
            return None
        before, after = names_of(self.old.nodes[1]), names_of(self.right)
        gone, new = before.keys() - after.keys(), after.keys() - before.keys()
        if len(gone) != 1 or gone | new != self.cues.exchanged:
            return None
        return after[min(new)], before[min(gone)]

    @cached_property
    def recurs(self) -> bool:
        if name_of(self.left):
            return self.subject in names_of(self.right)
        return any(name_of(head) == self.subject for head, _ in applications(self.right))

    @property
    def has_defined_name(self) -> bool:
        definitions = map(self.env.definition_of, symbols_in(self.left, self.right))
        return any(one and self.env.is_near(one.place) for one in definitions)

    @property
    def is_slope(self) -> bool:
        """Whether the link's chain starts with a derivative."""
        head = self.link.line.head.node if self.link.line else self.left
        return head is not None and self.env.differentiates(head)

    @cached_property
    def is_in_use(self) -> bool:
        """Whether the subject stands in a definition or premise that the right side calls on."""
        names = mentions(self.right)
        known = (*self.env.definitions_for(names), *self.env.premises_about(names))
        return any(self.subject in one.names() for one in known if one.nodes[0] != self.left)

    @property
    def is_unknown(self) -> bool:
        """Whether the subject has stood in a formula, as itself or without its hat or star."""
        name = self.subject or ""
        return name != unstarred(name) or self.env.binding(name).used is not None

    def letters(self, *nodes: Node) -> frozenset[str]:
        """The undefined letters that the trees rest on, without indices, sizes or fonts."""
        definitions = self.env.definitions_for(frozenset().union(*map(mentions, nodes)))
        names = symbols_in(*nodes, *(one.nodes[1] for one in definitions))
        defined = {name_of(one.nodes[0]) or function_named(one.nodes[0]) for one in definitions}
        names = frozenset(
            name
            for name in names
            if defined.isdisjoint((name, name.partition("^")[0], name.rstrip("'")))
        )
        letters = frozenset(stem(name) for name in names - self.env.scope.sizes)
        return letters.difference(INDEX_LETTERS, ("E", "d"))

    @cached_property
    def is_balanced(self) -> bool:
        """Whether both sides rest on the same symbols, but for some that a definition brings in."""
        if not self.is_readable:
            return False
        left, right = self.letters(self.left), self.letters(self.right)
        written = {stem(name) for name in symbols_in(self.left, self.right)}
        return (left ^ right).isdisjoint(written) and (bool(left & right) or left == right)

    @cached_property
    def is_computed(self) -> bool:
        """Whether the left side asks for a calculation: a derivative, or a moment of a formula."""
        if self.env.differentiates(self.left):
            return not is_zero(self.right)
        if self._works_out_analysis:
            return True
        symbols = symbols_in(self.left) - {"E", "Var", "Cov"} - conditions_in(self.left)
        is_known = any(self.env.definition_of(name) for name in symbols) or self._uses_moments
        return (
            has_moment(self.left) and (len(symbols) > 1 or is_known) and not is_closed(self.right)
        )

    @property
    def _uses_moments(self) -> bool:
        """Whether the right side is a formula in moments that the text has stated already."""
        said = self.env.said_about(symbols_in(self.left))
        moments = [one for one in said if one.kind in ("mean", "covariance")]
        earlier = [one.nodes[1:] for one in moments if one.nodes[0].start < self.left.start]
        known = symbols_in(*(node for nodes in earlier for node in nodes))
        return bool(known) and not self.is_granted and symbols_in(self.right) <= known

    @property
    def _works_out_analysis(self) -> bool:
        """An integral that is set equal to a number may instead be a condition on its symbols."""
        if self.is_granted or not (is_analytic(self.left) or remainder_of(self.right)):
            return False
        heads = {name_of(head) or "" for head, _ in applications(self.left)}
        if any(
            stem(x) in FUNCTION_LETTERS | {"P"} and not self.env.definition_of(x) for x in heads
        ):
            return False
        left, right = (self.letters(side) - _CONSTANTS for side in (self.left, self.right))
        return right <= left | {"C", "O", "o"} and bool(
            right or not left or has_operator(self.left, "lim")
        )

    @property
    def is_numeric(self) -> bool:
        """Whether both sides come down to numbers."""
        return self.is_readable and self.letters(self.left, self.right) <= _CONSTANTS

    @cached_property
    def sources(self) -> list[Source]:
        """The equations that this one may follow from."""
        before = self.link.before
        is_solving = before is not None and before.is_solving
        # At a solution, a derivative with the wrong sign is as good as the right one.
        is_after_solving = self.env.differentiates(self.left) and (self.zeros or is_solving)
        if self.link.line or not self.is_readable or is_after_solving:
            return []
        is_drawn = before is not None and before.role in (Role.CONSEQUENCE, Role.RESULT)
        own = self.letters(self.left, self.right)
        fitting = [zero for zero in self.zeros if own <= self.letters(*zero)]
        return sources_of(self.env, self.link, fitting or self.zeros, not is_drawn)

    @cached_property
    def keeps_symbols(self) -> bool:
        """Whether the likeliest source holds every symbol of this equation."""
        if not self.sources:
            return False
        source = self.sources[0]
        earlier = self.letters(
            *(node for pair in (*source.previous, *source.aliases) for node in pair)
        )
        own = self.letters(self.left, self.right)
        is_value = self.subject is not None and is_closed(self.right)
        return bool(own) and (own == earlier if is_value else own <= earlier)

    @property
    def is_declaring(self) -> bool:
        """Whether a relation other than equality only says what a symbol is: x ∼ N(0, 1), λ > 0."""
        sides = [side.node and items_of(side.node) for side in self.statement.sides]
        is_short = all(side and all(name_of(x) or is_literal(x) for x in side) for side in sides)
        is_law = self.link.relation.kind == "sim" and self.old is None and self.link.line is None
        is_defined = any(map(self.env.definition_of, symbols_in(self.left, self.right)))
        is_drawn = self.is_claimed and (self.display or self.old or is_defined)
        is_in_chain = self.link.line is not None and self.link.line.slot is not self.link.slot
        return (is_short or is_law) and not (is_drawn or is_in_chain)

    @property
    def is_next_row(self) -> bool:
        """Whether it stands right below the equation before, with no word between them."""
        before = self.link.before
        if before is None or not (self.display and before.slot.display):
            return False
        if self.link.slot.formula == before.slot.formula:
            return self.link.relation.row > before.row
        return self.cues.bare

    @property
    def is_sibling(self) -> bool:
        """u + v = 3 and u - v = 3 are a system."""
        before = self.link.before
        earlier = before.equation if before else None
        is_alike = earlier is not None and all(map(is_variant, (self.left, self.right), earlier))
        is_working = self.cues.rearranging or (
            before is not None and before.is_solving and not is_closed(self.right)
        )
        return (is_alike and not is_working) or self.cues.system

    @property
    def reworks_row(self) -> bool:
        """Whether it only moves about the symbols of the row above, which was itself shown."""
        before = self.link.before
        if before is None or not (self.is_next_row and self.is_readable and before.is_equal):
            return False
        above = [side.node for side in (before.head, before.last) if side.node]
        own, held = ({*map(unstarred, symbols_in(*x))} for x in (self.link.pair, above))
        is_shown = before.is_shown and before.role in JUDGED and before.links == 1
        # Two rows in two symbols may be a system.
        return is_shown and len(own) > 2 and own <= held and not self.cues.system

    @property
    def repeats_left(self) -> bool:
        """Whether a row goes on with a chain by writing its left side again."""
        line = self.link.line
        is_first = self.link.relation is self.statement.relations[0]
        return line is not None and is_first and not self.statement.sides[0].is_missing

    @property
    def has_new_right(self) -> bool:
        name, line = name_of(self.right), self.link.line
        if name is None or is_literal(self.right) or name in self.env.scope.sizes:
            return False
        earlier = names_of(self.left, *([line.head.node] if line and line.head.node else []))
        binding = self.env.binding(name)
        is_bound = self.env.definition_of(name) or name in self.env.about or binding.used
        return not (is_bound or name in earlier or self.env.is_declared(name))


class Rule(NamedTuple):
    name: str
    when: Callable[[Features], object]
    role: Role
