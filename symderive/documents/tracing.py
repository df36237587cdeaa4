"""A reader that keeps what an editor needs: what each name meant, and where reading can resume."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from itertools import count
from typing import NamedTuple, TypeVar

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.outline.blocks import Block, Sentence
from symderive.documents.roles.lines import Lines
from symderive.documents.sentences import Reader
from symderive.latex.syntax.names import name_of, spelt, template_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Shape

State = TypeVar("State")

# Each checkpoint copies the environment, so a long document gets them further apart.
_MOST_CHECKPOINTS = 1000


class Meaning(NamedTuple):
    """What is known of a name where it stands. Offsets below zero lie in inherited text.

    `declared` is the offset of its declaration. A shape that is not `is_stated` was inferred.
    """

    name: str
    shape: Shape | None
    is_stated: bool
    declared: int | None
    hypotheses: tuple[Hypothesis, ...]
    uses: tuple[str, ...]

    @property
    def introduced(self) -> int | None:
        """The offset of its declaration, or else of the first thing that is said of it."""
        said = (hypothesis.nodes[0].start for hypothesis in self.hypotheses)
        return next(said, None) if self.declared is None else self.declared


class Mention(NamedTuple):
    start: int
    end: int
    meaning: Meaning


class Checkpoint(NamedTuple):
    """The reader's state just before the paragraph that begins at `start`."""

    start: int
    env: Environment
    lines: Lines
    number: int
    is_questioned: bool


class Tracer(Reader):
    """`pause` is called before each sentence, and may raise to end the reading."""

    def __init__(self, text: str, pause: Callable[[], None] = lambda: None) -> None:
        super().__init__(text)
        self.mentions: list[Mention] = []
        self.checkpoints: list[Checkpoint] = []
        self._pause = pause
        self._paragraph: int | None = None

    def begin(self, root: Block) -> None:
        super().begin(root)
        self._paragraph = -1

    def read(self, sentence: Sentence, following: Sentence | None) -> None:
        self._pause()
        if self._paragraph is None:  # inherited text
            super().read(sentence, following)
            return
        if not sentence.directive and sentence.paragraph > self._paragraph:
            self._paragraph = sentence.paragraph
            self._keep_checkpoint(sentence.start)
        super().read(sentence, following)
        sides = (side for _, slot in sentence.slots() for side in slot.statement.sides)
        known: dict[Node, Meaning] = {}
        self.mentions += (m for s in sides if s.node for m in _mentions(self.env, s.node, known))

    def _keep_checkpoint(self, start: int) -> None:
        gap = len(self.text) // _MOST_CHECKPOINTS
        if not self.checkpoints or start > self.checkpoints[-1].start + gap:
            state = self.env.copy(), _copy_of_lines(self.lines), self.number(), self.is_questioned
            self.checkpoints.append(Checkpoint(start, *state))


def resumed(checkpoint: Checkpoint, text: str) -> Reader:
    """Returns a reader for the text that follows a checkpoint, which can be used again."""
    reader = Reader(text)
    reader.env, reader.lines = checkpoint.env.copy(), _copy_of_lines(checkpoint.lines)
    reader.number = count(checkpoint.number).__next__
    reader.is_questioned = checkpoint.is_questioned
    return reader


def _copy_of_lines(lines: Lines) -> Lines:
    twin = _with_own_tables(lines)
    twin.stationary = _with_own_tables(lines.stationary)
    return twin


def _with_own_tables(state: State) -> State:
    twin = copy(state)
    tables = ((k, v) for k, v in vars(state).items() if isinstance(v, dict | list | set))
    vars(twin).update((name, copy(table)) for name, table in tables)
    return twin


def _mentions(env: Environment, root: Node, known: dict[Node, Meaning]) -> Iterator[Mention]:
    """Yields each name before the names within it, as `x_i` comes before `x` and `i`."""
    for node in root.walk():
        if name := name_of(node):
            if node not in known:
                known[node] = _meaning(env, name, node)
            yield Mention(node.start, node.end, known[node])


def _meaning(env: Environment, name: str, node: Node) -> Meaning:
    keys, scope = list(filter(None, (name, template_of(node)))), env.scope
    declared = next(filter(None, (env.binding(key).node for key in keys)), None)
    definition = next(filter(None, map(env.definition_of, keys)), None)
    said = dict.fromkeys(filter(None, [definition, *env.said_about(keys)]))
    uses = {
        "a function": name in scope.functions,
        "an index": name in scope.indices,
        "a size": name in scope.sizes,
        "random": any(env.binding(key).random is not None for key in keys),
        "constant": name in scope.constants,
    }
    return Meaning(
        spelt(node),
        scope.shape_of(node),
        scope.is_declared(node),
        declared.start if declared else None,
        tuple(said),
        tuple(use for use, holds in uses.items() if holds),
    )
