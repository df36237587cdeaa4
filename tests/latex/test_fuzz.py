"""Whatever is typed, the reader answers with well-shaped terms or with a reason."""

from random import Random

import pytest

from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.layout import split_formula
from symderive.latex.syntax.statements import Statement
from symderive.latex.tokens.lexer import tokenize
from tests.latex.reading import scope_of

LEAVES = r"""
    A B X x y w b e d f g p n i j k t T E I N 0 1 2 12 0.5 \sigma \pi \delta \lambda \Delta
    \mathbf{x} \mathbf{1} \mathbf{0} \hat{w} x_i x_j x_1 x_n x_{i+1} A_{ij} A_{:,j} a_{11}
    e_i I_n 1_n x^{(i)} w^* P^- \mathcal{B} \delta_{ij} \dots \infty \mathrm{RSS}
""".split()  # noqa: SIM905
FORMS = (
    "# + #", "# - #", "-#", "# #", "# # #", "(#)", "[#]", r"\{#\}", "{#}^T", "{#}'", "(#)^{-1}",
    "{#}^{#}", "{#}_{#}", "(#)_{ij}", "{#}^+", "{#}^*", "{#}^t", "{#}^{-T}", "{#}^2", "# / #",
    r"# \cdot #", r"# \odot #", r"# \otimes #", r"# \times #", r"\frac{#}{#}", r"\sqrt{#}", "|#|",
    r"\|#\|", r"\|#\|_{#}", r"\langle #, # \rangle", r"\langle # \rangle", "(#, #)", "f(#)",
    "f'(#)", "g(#, #)", "p(# | #)", "p(# = #)", r"\sigma(#)", "E[#]", r"\mathrm{Cov}(#, #)",
    r"\log #", r"\exp(#)", r"\mathrm{tr}(#)", r"\det #", r"\mathrm{diag}(#)",
    r"\mathrm{diag}(#, #)",
    r"\mathrm{vec}(#)", r"\mathrm{softmax}(#)", r"\max(#, #)", r"\sum_{i=1}^n #", r"\sum_j #",
    r"\sum #", r"\sum_{#}^{#} #", r"\sum_{i<j} #", r"\sum_{j \ne i} #", r"\sum_{k=0}^\infty #",
    r"\prod_{i=1}^n #", r"\min_{#} #", r"\arg\max_x #", r"\nabla_{#} #", r"\nabla #",
    r"\nabla^2 f(#)", r"\nabla g(#, #)", r"\frac{\partial #}{\partial #}", r"\frac{d}{d #} #",
    r"\partial #/\partial #",
    r"\mathrm{d} #", r"\left. # \right|_{# = #}", r"\mathcal{N}(#; #, #)", r"x_1 + \dots + x_n",
    r"\begin{bmatrix} # & # \\ # & # \end{bmatrix}", r"\begin{pmatrix} # \\ # \end{pmatrix}",
    r"\begin{pmatrix} # x_1 \\ \vdots \\ # x_n \end{pmatrix}",
)  # fmt: skip
NOISE = r"{ } ( ) [ ] ^ _ & \\ = < , ; | \| ' . \left \right \frac \text{if}"
NOISE += r" \begin{cases} \end{array} ²"
DECLARED = (
    r"A \in m \times n; B \in n \times n; x, w \in n; y \in m; \lambda \in 1",
    r"f(x) := x^T A x; g(x, y) := x y^2; X \in n \times d; x_i^T row X",
    r"f(t) := e^t; x_1, \dots, x_n \in d; a_{ij} entry A; y_i entry y",
    "",
)


def formula(choose: Random, depth: int) -> str:
    if not depth or choose.random() < 0.15:
        return choose.choice(LEAVES)
    first, *rest = choose.choice(FORMS).split("#")
    return first + "".join(f"{formula(choose, depth - 1)} {text}" for text in rest)


def survives(seed: int) -> int:
    """How many readings the formula of this seed has."""
    choose = Random(seed)
    words = f"{formula(choose, choose.randint(1, 3))} = {formula(choose, 2)}".split()
    for _ in range(choose.choice((0, 0, 0, 1, 3))):
        words.insert(choose.randrange(len(words)), choose.choice(NOISE.split()))
    text, scope, count = " ".join(words), scope_of(choose.choice(DECLARED)), 0
    for statement in split_formula(tokenize(text)):
        sides = statement.sides if isinstance(statement, Statement) else ()
        nodes = [side.node for side in sides if side.node is not None]
        for chain in filter(None, (nodes, *([node] for node in nodes))):
            readings = read(scope, chain)
            if isinstance(readings, Failure):
                assert readings.reason, text
                continue
            for reading in readings:
                assert len({term.shape for term in reading.terms}) == 1, text
                for tie in reading.ties + reading.conventions:
                    assert tie.symbol.shape == tie.value.shape, text
            scope.learn(readings[0])
            count += len(readings)
    return count


@pytest.mark.parametrize("batch", range(5))
def test_random_formulas_are_read_or_declined(batch):
    assert sum(survives(seed) for seed in range(200 * batch, 200 * batch + 200)) > 100
