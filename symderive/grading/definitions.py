"""The names that a student defines, written out so that an answer is in the key's terms alone."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.binding.entering import define
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.trees import function_named, is_closed, names_of
from symderive.grading.entries import Entry
from symderive.grading.letters import UNKNOWNS, letter_of, letters_in
from symderive.grading.quantities import operations_in, quantity_of, without_zero
from symderive.grading.targets import Question
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node, spanning
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS

_DEEPEST = 6
_MOST_NODES = 3000


class Definitions:
    """`earlier` are the formulas before this question. Its data are not the student's to define."""

    def __init__(
        self, question: Question, entries: Sequence[Entry], earlier: Sequence[Entry]
    ) -> None:
        self.question = question
        self.entries = [*earlier, *entries]
        # An unknown that was solved for is a variable again in the next formula.
        self._variables = {quantity_of(one.head).variable for one in entries if one.head}
        self._found = [one for one in earlier if self._defines(one, is_earlier=True)]
        self._found += [one for one in entries if self._defines(one, is_earlier=False)]

    def _defines(self, entry: Entry, *, is_earlier: bool) -> bool:
        name = entry.head and name_of(entry.head)
        if not name or not entry.is_equality or entry.sides[-1].node is None:
            return False
        value, question = entry.nodes[-1], self.question
        if name in names_of(value) or (entry.hedged and is_closed(value)):
            return False
        letter = letter_of(name)
        if name not in (letter, question.fonts.get(letter)):
            return True
        is_wanted = any(letter in one.letters for one in question.targets)
        if letter in UNKNOWNS or letter in self._variables:
            variables = {one.quantity.variable for one in question.targets if one.quantity}
            return not (is_wanted or letter in variables) and entry.cues.stance == "defined"
        # With letters of their own, a student may well use the key's for something else.
        return not is_wanted or not (is_earlier or letters_in(value) <= question.fonts.keys())

    def written_out(self, node: Node, at: Entry) -> Node:
        """Each name has its last definition before the entry, or that of a "where" after it."""
        before = [one for one in self._found if one.start < at.start]
        after = [one for one in self._found if one.start > at.start]
        explaining = [one for one in after if one.cues.explains and one.sentence <= at.sentence + 1]
        late = [one for one in after if one.sentence <= at.sentence + 1 or one.cues.explains]
        changes = {
            one.nodes[0]: spanning("group", "(", without_zero(one.nodes)[-1])
            for one in (*late[::-1], *before, *explaining)
            if one.nodes[0] != at.head
        }
        for _ in range(_DEEPEST):
            longer = self._replaced(node, changes)
            if longer == node or sum(1 for _ in longer.walk()) > _MOST_NODES:
                break
            node = longer
        return node

    def _replaced(self, node: Node, changes: dict[Node, Node]) -> Node:
        """The r of r_i or of r* is no r. A prime that is no part of a name is a transpose."""
        name = name_of(node)
        if node in changes or not node.parts or name in self.question.names:
            return changes.get(node, node)
        base, script = node.parts[0], node.parts[-1]
        is_mark = node.kind == "sup" and script.text in ("'", "t") and not script.parts
        is_mark &= script.text == "'" or "t" not in self.question.data
        if is_mark and base.text not in (*FUNCTION_LETTERS, "\\sigma"):
            mark = Node("name", "T", (), script.start, script.end)
            return spanning("sup", "", self._replaced(base, changes), mark)
        if name and not name.endswith("^{+}"):
            return node
        count = 1 if node.kind == "sub" else len(node.parts)
        parts = (
            *(self._replaced(part, changes) for part in node.parts[:count]),
            *node.parts[count:],
        )
        return Node(node.kind, node.text, parts, node.start, node.end)

    def with_functions(self, env: Environment) -> Environment:
        """A copy that also has the functions which the student defines and the key does not."""
        env = env.copy()
        for one in self.entries:
            name = one.head and one.is_equality and function_named(one.head)
            if name and name not in self.question.names and not operations_in(one.nodes[0]):
                nodes = one.nodes[0], self.written_out(one.nodes[-1], one)
                define(env, Hypothesis("definition", nodes, env.place))
        return env
