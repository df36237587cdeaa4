"""The state of one attempt to read some trees, and the choices that it makes on the way."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from symderive.latex.elaborate.chain_clues import Clues
from symderive.latex.elaborate.readings import Guess, GuessKind
from symderive.latex.elaborate.scope import Scope
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.shorthands import usual_meaning
from symderive.latex.syntax.strays import STRAYS
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.terms import ONE, Definition, Index, Shape, Shifted, Size, Symbol, Term
from symderive.terms.unify import Unifier

SCALAR_KIND, COLUMN, ROW, MATRIX = "a scalar", "a column vector", "a row vector", "a matrix"
# What a place asks for when it takes a vector or a matrix alike.
ARRAY = "an array"
# A scalar, even if it is written as a capital.
LOSS = "a loss"

# A reading that costs at most this much more than the best one is its rival.
MARGIN = 0.5

# A question is its subject and its topic; equal subjects get the same answer throughout.
Question = tuple[Node | str, str]
Options = Mapping[str, float]


class Value(NamedTuple):
    """A term, and its shape in sizes that may be unknown as yet."""

    term: Term
    shape: Shape


def kind_of(shape: Shape) -> str:
    if shape.columns == ONE:
        return SCALAR_KIND if shape.rows == ONE else COLUMN
    return ROW if shape.rows == ONE else MATRIX


class Misfit(Unreadable):
    """Shapes that do not fit. The message has a {} for each value.

    It is `excusable` if authors write so on purpose.
    """

    def __init__(self, complaint: str, *values: Value, excusable: bool = False) -> None:
        super().__init__(complaint)
        self.values, self.excusable = values, excusable


class Entity(NamedTuple):
    """A symbol, or a family with a size for each index. `question` is how it was guessed."""

    shape: Shape
    node: Node
    ranges: tuple[Size, ...] = ()
    question: Question | None = None


class Indexing(NamedTuple):
    """What holds in all attempts: the templates that are families, the free letters that are
    indices, and the sets that are only a part of what their index runs over."""

    families: set[str]
    letters: set[str]
    parts: set[str]


Rule = Callable[["Attempt", Node, str], Value]


class Attempt:
    def __init__(
        self,
        rules: Mapping[str, Rule],
        scope: Scope,
        clues: Clues,
        indexing: Indexing,
        answers: Mapping[Question, str],
    ) -> None:
        self.rules, self.scope, self.clues = rules, scope, clues
        self.indexing, self.answers = indexing, answers
        self.sizes = Unifier(scope.unknowns + 1)
        self.cost = 0.0
        self.steps = 0
        self.decided: dict[Question, tuple[str, Options]] = {}
        self.consulted: list[Question] = []
        self.blamed: list[Question] | None = None
        self.offset: int | None = None
        self.side: int | None = None
        self.chain: int | None = None
        self.letters_clash = False
        self.entities: dict[str, Entity] = {}
        self.kinds: dict[tuple[str, int], str] = {}
        self.parameters: dict[str, Value] = {}
        self.calling: list[str] = []
        self.probed: set[str] = set()
        self.sides: Sequence[Node] = ()
        self.head: Node | None = None
        self.bound: dict[str, Index | Shifted] = {}
        self.free: dict[str, Index] = {}
        self.members: dict[str, str] = {}
        self.sets: list[tuple[Index, Node]] = []
        self.heads: dict[str, Node] = {}
        # The names of the calls that stand for any function at all, by the text's own word.
        self.arbitrary: set[str] = set()
        # Each family of labels, with its number of classes.
        self.classes: dict[str, tuple[Symbol, Size]] = {}
        self.counted: set[str] = set()
        self.limits: list[tuple[Index, Size]] = []
        self.written_sizes: list[Size] = []
        self.unsized_ones: list[Size] = []
        self.partitions: dict[Size, list[Size]] = {}
        self.unlimited: list[Index] = []
        self.labels: set[str] = set()
        self.varied: dict[str, Node] = {}
        self.differentials: list[Term] = []
        self.averaged_over: set[str] = set()
        self.ties: list[Definition] = []
        self.assumes: dict[str, None] = {}
        self.guesses: dict[Guess, None] = {}

    def value(self, node: Node, wanted: str = "") -> Value:
        """`wanted` is the kind of shape that the place suggests, for a name that has none yet."""
        self.steps += 1
        since = len(self.consulted)
        self.note_macros(node)
        try:
            term, shape = self.rules[node.kind](self, node, wanted)
        except Unreadable:
            if self.blamed is None:
                self.blamed, self.offset = self.consulted[since:], node.start
            raise
        # A function's body stands elsewhere in the text.
        return Value(term if self.calling else term.at_span(node.start, node.end), shape)

    def note_macros(self, node: Node) -> None:
        for command in node.macros:
            if command in STRAYS:
                self.assumes[STRAYS[command]] = None
                self.doubt(f"it fails if {STRAYS[command]}; pair the brackets", GuessKind.BRACKET)
                continue
            meaning = f"{command} is {usual_meaning(command) or 'a name'}"
            self.assumes[meaning] = None
            self.doubt(
                f"it fails if {meaning}, but nothing defines it; add its definition",
                GuessKind.MACRO,
            )

    def choose(self, subject: Node | str, topic: str, options: Options) -> str:
        """The cheapest option, unless this attempt is there to try another."""
        question = subject, topic
        self.consulted.append(question)
        if question in self.decided and self.decided[question][0] in options:
            return self.decided[question][0]
        answer = self.answers.get(question, "")
        if answer not in options:
            answer = min(options, key=options.__getitem__)
        self.decided[question] = answer, options
        self.cost += options[answer]
        return answer

    def presume(self, statement: str, kind: GuessKind = GuessKind.NOTATION, *names: str) -> None:
        """A convention that a proof may rest on, and a refutation may not."""
        self.assumes[statement] = None
        self.doubt(f"it fails if {statement}, which the text does not state", kind, *names)

    def doubt(self, reason: str, kind: GuessKind = GuessKind.NOTATION, *names: str) -> None:
        """A guess that no proof rests on, but that a refutation may."""
        self.guesses[Guess(kind, frozenset(names), reason)] = None

    def shaped(self, kind: str) -> Shape:
        rows = self.sizes.unknown() if kind in (COLUMN, MATRIX) else ONE
        return Shape(rows, self.sizes.unknown() if kind in (ROW, MATRIX) else ONE)

    def same(self, left: Size, right: Size, complaint: str, *values: Value) -> None:
        """Make two sizes equal, or fail."""
        if self.partitions and self._are_conformable(left, right):
            for one, other in zip(self.partitions[left], self.partitions[right], strict=True):
                self.steps += 1
                self.same(one, other, complaint, *values)
            return
        if self.sizes.unify(left, right):
            return
        left, right = self.sizes.resolve(left), self.sizes.resolve(right)
        for one, other in ((left, right), (right, left)):
            if self._spells_out(one, other):
                return
        self.letters_clash = ONE not in (left, right)
        # The text may well say that p is d + 1, or that n is 2.
        is_sum = len(left.monomials) + len(right.monomials) > 2
        is_loose = self.letters_clash and (is_sum or bool(left.letters) != bool(right.letters))
        raise Misfit(complaint, *values, excusable=is_loose)

    def _are_conformable(self, left: Size, right: Size) -> bool:
        """Two matrices of blocks are cut alike, unless the sizes already say otherwise."""
        ones, others = self.partitions.get(left, ()), self.partitions.get(right, ())
        if not ones or len(ones) != len(others):
            return False
        if self.sizes.resolve(left) == self.sizes.resolve(right):
            return False
        return (
            self.choose("a matrix of blocks", "cut", {"cut alike": 0, "cut otherwise": 5})
            == "cut alike"
        )

    def _spells_out(self, named: Size, size: Size) -> bool:
        """A matrix that is written out, or in blocks, shows what its size letter stands for."""
        letter, is_counted = named.letter, (size.constant or 0) > 1 or len(size.monomials) > 1
        if not letter or letter in size.letters or not is_counted or not self.clues.has("blocks"):
            return False
        self.sizes.bound[letter] = size
        self.assumes[f"{letter} is the size of the matrix that is written out"] = None
        return True

    def same_shape(self, left: Value, right: Value, complaint: str) -> None:
        if left.shape != right.shape:
            if kind_of(left.shape) != kind_of(right.shape):
                raise Misfit(complaint, left, right)
            self.same(left.shape.rows, right.shape.rows, complaint, left, right)
            self.same(left.shape.columns, right.shape.columns, complaint, left, right)

    def square(self, value: Value, what: str) -> None:
        self.same(*value.shape, f"{what} needs a square matrix, not {{}}", value)


def outside(what: str, node: Node) -> Unreadable:
    return Unreadable(f"{what} is outside what is checked", node.start)


def subject_of(question: Question) -> str:
    subject = question[0]
    return subject if isinstance(subject, str) else spelt(subject)
