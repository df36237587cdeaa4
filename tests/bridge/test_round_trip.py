import pytest
import sympy as sp

from symderive import SymderiveError, ops
from symderive import terms as t
from symderive.api.inputs import read_inputs
from symderive.bridge import Names, from_sympy, to_sympy
from symderive.bridge.spelling import latex_name, plain_name
from symderive.latex.print.printer import latex, sentence

m, n = sp.symbols("m n", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
lam = sp.Symbol("lambda", positive=True)
A, S = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("Sigma", n, n)
x, b = sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
y = sp.IndexedBase("y")

EXPRESSIONS = [
    2 * A.T * A * x - 2 * A.T * b,
    (A * x - b).T * (A * x - b),
    (A.T * A + lam * sp.Identity(n)).I * A.T * b,
    -A.T * b / (2 * m),
    sp.log(sp.Determinant(S)) - sp.Trace(S**2) / n,
    ops.norm(A * x - b) ** 2 + lam * ops.norm(x, 1),
    ops.scalar(x.T * S * x) / ops.scalar(x.T * x),
    ops.scalar(b.T * b) * x,
    sp.sqrt(2 * sp.pi * lam) * sp.exp(-lam),
    sp.HadamardProduct(b, ops.sigmoid(A * x)),
    sp.HadamardPower(A, 2),
    sp.KroneckerProduct(S, A) * ops.vec(S),
    sp.DiagMatrix(ops.softmax(x)) * sp.DiagonalOf(S),
    sp.BlockMatrix([[A, b], [x.T, sp.OneMatrix(1, 1) * lam]]).blocks[0, 0],
    sp.BlockMatrix([[A, b]]),
    sp.ImmutableMatrix([[lam, 1], [0, -lam]]),
    sp.Sum(x[i, 0] ** 2, (i, 0, n - 1)),
    sp.Sum(sp.Sum(S[i, j], (j, 0, i)), (i, 1, n - 1)),
    sp.Sum(y[i] * b[i, 0], (i, 0, m - 1)),
    A[0, :] * x,
    A[i, j],
    ops.pinv(A) * b,
    ops.derivative(ops.logsumexp(A * x), x),
    sp.Function("f")(x),
    ops.hold(S * S) ** sp.S.Half,
]


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=str)
def test_an_expression_comes_back_as_it_went(expression):
    names = Names()
    term = from_sympy(expression, names)
    assert term.shape == (names.shape(expression) if expression.is_Matrix else t.SCALAR)
    assert to_sympy(term, names) == expression


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ((A * x - b).T * (A * x - b), "(Ax-b)^T(Ax-b)"),
        (b - A * x, "b-Ax"),
        (sp.MatAdd(b, A * x), "b+Ax"),
        (ops.norm(A * x) + lam * ops.norm(x), r"\|Ax\|+\lambda\|x\|"),
        (A.T * A + lam * sp.Identity(n), r"A^TA+\lambdaI"),
        (ops.hold(A * S).T, r"(A\Sigma)^T"),
        (x[0, 0] + x[-1, 0], "x_n+x_1"),
        (sp.Sum(x[i - 1, 0], (i, 1, n)), r"\sum_{i=1}^nx_i"),
    ],
)
def test_terms_read_as_they_were_written(expression, text):
    written = latex(from_sympy(expression)).replace(" ", "")
    assert written.replace("I_n", "I").replace("^{n}", "^n") == text


@pytest.mark.parametrize(
    ("plain", "tex"),
    [
        ("lambda", r"\lambda"),
        ("Sigma_0", r"\Sigma_{0}"),
        ("x_hat", r"\hat{x}"),
        ("w_star", "w^{*}"),
        ("loss", r"\mathrm{loss}"),
    ],
)
def test_names_translate_both_ways(plain, tex):
    assert (latex_name(plain), plain_name(tex)) == (tex, plain)


def test_a_name_cannot_smuggle_latex():
    assert latex_name(r"\hat{\beta}_1") == r"\hat{\beta}_{1}"
    assert latex_name("λ") == r"\lambda"
    assert latex_name(r"\input{notes}") == r"\mathrm{input}_{\mathrm{notes}}"
    assert latex_name("a}%$") == "a"


def test_different_symbols_never_share_a_name():
    terms = read_inputs(sp.symbols("W1 W_1") + (sp.Dummy("W1"),)).terms
    assert len(set(terms)) == 3
    with pytest.raises(SymderiveError, match="two different symbols are named n"):
        read_inputs([sp.Symbol("n") * x])


def test_a_size_is_a_size_in_every_expression():
    assert read_inputs([n, x]).terms[0] == t.SizeValue(t.Size.of("n"))


def test_the_end_of_a_sum_is_a_size_wherever_it_occurs():
    count, total = read_inputs([m, sp.Sum(lam, (i, 1, m))]).terms
    assert count == t.SizeValue(total.index.size)


def test_floats_mean_what_was_typed():
    assert from_sympy(0.1) == from_sympy(sp.Rational(1, 10))
    assert from_sympy(1 / 3) == from_sympy(sp.Rational(1, 3))
    assert from_sympy(0.333) != from_sympy(sp.Rational(1, 3))


def test_assumptions_and_flags_become_facts():
    assume = [sp.Q.positive_definite(S) & sp.Q.fullrank(A), m <= n, ~sp.Q.diagonal(S)]
    context = read_inputs([lam * S], assume).context
    assert sorted(map(sentence, context.facts)) == [
        "A is of full row rank",
        r"\Sigma is positive definite",
        r"\lambda is positive",
    ]
    assert [sentence(fact) for fact in context.denied] == [r"\Sigma is diagonal"]


def test_zero_takes_the_shape_of_the_other_side():
    assert read_inputs([A * x, 0], equal=True).terms[1] == t.Zero(t.Shape.of("m"))
    with pytest.raises(t.ShapeError, match="m×1 and the other is 1×1"):
        read_inputs([A * x, 1], equal=True)


@pytest.mark.parametrize(
    ("expression", "assume", "complaint"),
    [
        (sp.gamma(lam), (), "gamma is not supported"),
        (sp.exp(S), (), "entry by entry, it is"),
        (sp.I * lam, (), "ImaginaryUnit"),
        ([1, 2], (), "not the list"),
        (S, [sp.Q.singular(S)], "cannot assume"),
        (S, [S], "an assumption looks like"),
        (S, [sp.Eq(S, 0)], "evaluate=False"),
        (sp.Symbol("P", commutative=False), (), "use a MatrixSymbol"),
    ],
)
def test_what_cannot_be_read_is_named(expression, assume, complaint):
    with pytest.raises(SymderiveError, match=complaint):
        read_inputs([expression], assume)
