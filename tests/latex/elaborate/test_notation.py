"""Each notation, and what it is read as in the printer's plain spelling."""

import pytest

from symderive import terms as t
from tests.latex.reading import failure, only, printed, readings, scope_of, shapes

KNOWN = r"A, B \in n \times n; X \in m \times n; x, w \in n; y \in m; c \in 1"


def reads_as(*pairs):
    return pytest.mark.parametrize(("written", "meant"), pairs)


@reads_as(
    ("X'X", "X^T X"),
    ("X^t X", "X^T X"),
    (r"A^{-\top}", "A^{-T}"),
    (r"X^\dagger", "X^+"),
    (r"\operatorname{sqrtm}(A)", "A^{1/2}"),
    (r"x^{\circ 2}", r"x^{\odot 2}"),
    (r"e^{-c}", r"\exp(-c)"),
    (r"|A| + |c|", r"\det(A) + \lvert c \rvert"),
    (r"x \cdot A w", r"\langle x, A w \rangle"),
    (r"2 \times c \cdot x", "2 c x"),
    (r"A x^T w", "A (x^T w)"),
    (r"1/2 x^T x", r"\frac{1}{2} x^T x"),
    (r"c/2\sigma^2", r"\frac{c}{2 \sigma^2}"),
    (r"A x \odot w", r"(A x) \odot w"),
    (r"x \odot w \, y^T", r"(x \odot w) y^T"),
    (r"1 - \tanh(x)", r"\mathbf{1} - \tanh(x)"),
    (r"\|x\|_A", r"\sqrt{x^T A x}"),
    (r"\mathrm{tr} AB", r"\operatorname{tr}(A B)"),
    (r"\det A \det B", r"\det(A) \det(B)"),
    (r"\log 2\pi", r"\log(2 \pi)"),
    (r"\max(0, c)", r"\operatorname{ReLU}(c)"),
    (r"A(x + w)", "A (x + w)"),
    (r"p(1 - p)", "p (1 - p)"),
    (r"\mathrm{Var}(x) + E[x x^T]", r"\operatorname{Cov}(x) + \mathbb{E}[x x^T]"),
    (r"N(x; 0, A)", r"\mathcal{N}(x \mid 0, A)"),
    (r"\arg\min_x \|x\|^2 + c \|x\|_1", r"\arg\min_x (\|x\|^2 + c \|x\|_1)"),
)
def test_algebra(written, meant):
    assert printed(only(written, KNOWN)) == meant


@reads_as(
    (r"\sum_i x_i w_i", r"\sum_{i=1}^n x_i w_i"),
    (r"\sum x_i^2", r"\sum_{i=1}^n x_i^2"),
    (r"x_1 + \dots + x_n", r"\sum_{i=1}^n x_i"),
    (r"x_1 \cdots x_n", r"\prod_{i=1}^n x_i"),
    (r"\sum_{ij} X_{ij}", r"\sum_{i=1}^m \sum_{j=1}^n X_{ij}"),
    (r"\sum_{1 \le i < j \le n} A_{ij}", r"\sum_{i=1}^n \sum_{j=i+1}^n A_{ij}"),
    (r"\sum_{j \ne i} A_{ij}", r"\sum_{j=1}^n (1 - \delta_{ji}) A_{ij}"),
    (r"\sum_{i=1}^{n-1} x_i x_{i+1}", r"\sum_{i=1}^{n - 1} x_i x_{i+1}"),
    (r"\sum_{k=0}^{K-1} c^k", r"\sum_{k=1}^K c^{k - 1}"),
    (r"\sum_i x_i + w_i + c", r"\sum_{i=1}^n (x_i + w_i) + c"),
    (r"X_{i\cdot} A_{:,j}", "X_{i,:} A_{:,j}"),
    (r"(x_1, \dots, x_n)^T", r"\begin{bmatrix} x_1 & \cdots & x_n \end{bmatrix}^T"),
    (
        r"\begin{pmatrix} x_1 & & \\ & \ddots & \\ & & x_n \end{pmatrix}",
        r"\operatorname{diag}\left( \begin{bmatrix} x_1 \\ \vdots \\ x_n \end{bmatrix} \right)",
    ),
)
def test_indices(written, meant):
    assert printed(only(written, KNOWN)) == meant


@reads_as(
    (r"\nabla_x x^T A x", r"\nabla_x (x^T A x)"),
    (r"\partial f/\partial x", r"\nabla_x f(x)"),
    (r"\nabla f(x)^T w", r"(\nabla_x f(x))^T w"),
    (r"\nabla f(w)", r"\left. \nabla_x f(x) \right|_{x = w}"),
    (r"\frac{\partial^2 f}{\partial x \partial x^T}", r"\nabla_x^2 f(x)"),
    (r"\frac{\partial f}{\partial x^T}", r"(\nabla_x f(x))^T"),
    (r"\nabla_x \|x\|^2 + c w^T x", r"\nabla_x (\|x\|^2 + c w^T x)"),
    (r"\nabla_x \|x\|^2 + c x", r"\nabla_x \|x\|^2 + c x"),
    (r"\sigma'(c)", r"\sigma(c) (1 - \sigma(c))"),
)
def test_derivatives(written, meant):
    assert printed(only(written, KNOWN + "; f(x) := x^T A x")) == meant


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("w^{t+1} = w^t - A w^t", {"w^{t+1}", "w^{t}", "A"}),
        ("x_{k+1} = A x_k", {"x_{k+1}", "x_{k}", "A"}),
        (r"\|x - x'\|^2 = x^T x", {"x", "x'"}),
        ("P^+ = P^- - K P^{-T}", {"P^{+}", "P^{-}", "K"}),
        (r"\Sigma^{12} \Sigma_{12}^T", {r"\Sigma^{12}", r"\Sigma_{12}"}),
        (r"K_{**} - K_*^T K^{-1} K_*", {"K_{**}", "K_{*}", "K"}),
        (r"\Delta w = -A^T w", {r"\Delta{w}", "A", "w"}),
        ("b = E y", {"b", "E", "y"}),
    ],
)
def test_scripts_that_are_part_of_a_name(formula, names):
    assert set(shapes(readings(formula, r"w \in n")[0])) == names


def test_a_stated_tie_may_refute_and_a_conventional_one_may_not():
    formula = r"\sum_{i=1}^m x_i x_i^T = X^T X"
    stated, assumed = only(formula, r"X \in m \times n; x_i^T row X"), only(formula)
    assert [len(one) for one in (stated.ties, stated.conventions)] == [1, 0]
    assert [len(one) for one in (assumed.ties, assumed.conventions)] == [0, 1]
    assert (
        stated.ties[0].value.operand.column is assumed.conventions[0].value.operand.column is None
    )


def test_sizes_decide_between_rows_and_columns():
    (tie,) = only(r"\sum_{i=1}^m x_i x_i^T = X X^T").conventions
    assert tie.value.row is None


def test_zeros_and_identities_take_the_size_of_their_blocks():
    (term,) = only(r"\begin{bmatrix} I & X \\ 0 & A \end{bmatrix}", KNOWN).terms
    assert [str(cell.shape) for row in term.rows for cell in row] == ["m×m", "m×n", "n×m", "n×n"]


def test_blocks_are_cut_alike():
    system = (
        r"\begin{bmatrix} Q & A^T \\ A & 0 \end{bmatrix} \begin{bmatrix} x \\ \lambda \end{bmatrix}"
    )
    assert shapes(only(system)) == {"Q": "a×a", "A": "b×a", "x": "a×1", r"\lambda": "b×1"}


def test_a_scalar_function_applies_to_each_entry():
    (call,) = only("g(A x)", KNOWN + r"; z \in 1; g(z) := \frac{1}{1 + e^{-z}}").terms
    assert str(call.shape) == "n×1"


def test_a_function_takes_only_its_declared_shape():
    assert failure("f(y)", KNOWN + "; f(x) := x^T A x").kind == "ill-shaped"


def test_a_jacobian_has_both_layouts_until_one_is_stated():
    scope, formula = scope_of(KNOWN), r"\frac{\partial (A x)}{\partial x} = A"
    assert [one.layout for one in readings(formula, scope)] == ["numerator", "denominator"]
    scope.layout = "denominator"
    assert only(formula, scope).terms[0].transposed


def test_a_gradient_is_a_row_if_the_other_side_is():
    assert only(r"\frac{\partial}{\partial x} w^T x = w^T", KNOWN).terms[0].transposed
    assert not only(r"\frac{\partial}{\partial x} w^T x = w", KNOWN).terms[0].transposed


def test_an_undefined_quantity_is_not_constant_under_a_derivative():
    left, right = only(r"\frac{\partial L}{\partial w} = 2 \frac{\partial L}{\partial w}").terms
    assert isinstance(left.body, t.Call) and right.right == left
    assert not isinstance(only(r"\nabla_w (y^T y) = 0", KNOWN).terms[0].body, t.Call)


def test_only_what_has_a_differential_varies():
    reading = only(r"d(A B) = (dA) B", KNOWN)
    assert [symbol.name for symbol in reading.terms[0].variables] == ["A"]
    assert "only A may vary" in reading.assumes
    assert shapes(only("a d - b c = d a - c b"))["d"] == "1×1"


@pytest.mark.parametrize(
    ("formula", "doubt"),
    [
        (r"\sigma(c)", "logistic sigmoid"),
        (r"e^{i c}", "imaginary"),
        (r"\exp(A)", "the matrix function"),
        ("e^A", "the matrix function"),
        (r"\sum_{k=0}^\infty c^k u_k", "term by term"),
        (r"\log 8 = 3", "another base"),
    ],
)
def test_a_convention_does_not_accuse(formula, doubt):
    assert doubt in only(formula, KNOWN).guesses[0].message


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"\oint f(c) dc", "a contour integral"),
        (r"\lim_{k \to \infty} c_k", "has no formula"),
        ("c + O(c^2)", "order term"),
        ("A^H", "conjugate transpose"),
        ("(fg)'", "' on a whole expression"),
        (r"\min_{\|x - w\| \le 1} x^T w", "which symbol varies"),
        (r"\|x\|_p", "subscript p"),
        (r"x_1 + w_2 + \dots + c", "dots"),
        (r"E_x[c] + E_w[c]", "expectations over different things"),
    ],
)
def test_what_is_not_read_is_declined_with_its_reason(formula, reason):
    found = failure(formula, KNOWN)
    assert found.kind != "ill-shaped" and reason in found.reason
