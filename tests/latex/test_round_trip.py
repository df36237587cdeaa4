"""What the printer prints, the reader reads back with the same value."""

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Counterexample
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.elaborate.scope import Scope
from symderive.latex.print.printer import latex
from symderive.latex.syntax.parser import parse_text
from tests.soundness.generation import World


class Author:
    """Gives the symbols of a random term names that LaTeX can write, and declares them."""

    def __init__(self):
        self.scope = Scope()
        self.scope.mean(parse_text(r"\sigma"), "sigmoid")
        self.scope.mean(parse_text("e_i"), "basis")
        self.names, self.letters = {}, {}
        self.name("sizes", t.Shape.of("m", "n"))

    def name(self, old, shape, script=""):
        name = self.names.setdefault(old, rf"\mathrm{{v{len(self.names)}}}{script}")
        self.scope.declare(parse_text(name.replace("#1", "i")), shape)
        return name

    def written(self, value):
        if isinstance(value, t.Index):
            return value._replace(
                name=self.letters.setdefault(value, "ijklrsab"[len(self.letters)])
            )
        if isinstance(value, t.Symbol):
            name = self.name(value.name, value.shape, "^{(#1)}" * len(value.positions))
            return t.Symbol(name, value.shape, self.written(value.positions))
        if isinstance(value, t.Shifted):
            return value._replace(variable=self.written(value.variable))
        if isinstance(value, t.Frozen):
            return type(value)(*self.written(value.values))
        return tuple(map(self.written, value)) if type(value) is tuple else value


def needs_words(part):
    """Whether a text has to say more than the shapes for this part to be read."""
    match part:
        case t.PseudoInverse(operand):
            return operand.shape.is_vector
        case t.Stack(index, body):
            return index not in t.free_indices(body) or index.size == t.ONE
        case t.Diag(operand) | t.DiagonalOf(operand) | t.Softmax(operand):
            return operand.shape.is_scalar
        case t.Apply("sqrt", operand):
            return operand.shape.is_square and not operand.shape.is_scalar
        case t.Power(_, exponent) | t.HadamardPower(_, exponent):
            return isinstance(exponent, t.Symbol) or t.rational(exponent) == 0
        case t.Entry(t.Symbol(), t.Size(), t.Size()) | t.Delta(t.Size(), t.Size()):
            return True
    return isinstance(part, t.Call | t.Differential | t.Derivative | t.Zero)


def fault_of(seed):
    """None if the term of this seed has no one reading in print."""
    world, author = World(seed), Author()
    drawn = world.term(world.shape(), world.pick(1, 2, 2, 3))
    if t.free_indices(drawn) or any(map(needs_words, t.subterms(drawn))):
        return None
    term, context = author.written(drawn), author.written(world.context)
    text, probe = latex(term), author.name("probe", term.shape)
    members = [[parse_text(name.replace("#1", "i"))] for name in author.names.values()]
    readings = read(author.scope, [parse_text(probe), parse_text(text)], *members)
    if isinstance(readings, Failure):
        return f"{text}: {readings.reason}"
    back = readings[0].terms[1]
    if any(letter.startswith("?") for letter in t.size_letters(back)):
        return None
    found = compare(t.Equation(term, back), context, thorough=False, shrink=False)
    return f"{text}: read as {latex(back)}" if isinstance(found, Counterexample) else ""


def test_printed_terms_read_back():
    faults = [fault_of(seed) for seed in range(300)]
    assert faults.count("") > 120
    assert not any(faults), list(filter(None, faults))
