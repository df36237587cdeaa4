"""What reaches a step, each beside its neighbour that does not."""

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import verdicts

SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$. "
SWAP = r" Then \[ x^T A y = y^T A x. \]"
DATA = r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$ and $w \in \mathbb{R}^d$. "


def last(text):
    return check_text(text, "tex").steps[-1]


def test_proof_goes_on_in_the_scope_of_its_theorem_and_later_text_does_not():
    lemma = r"\begin{lemma} Let $A$ be symmetric. \end{lemma}"
    assert last(SQUARE + lemma + r"\begin{proof}" + SWAP + r"\end{proof}").verdict == "proved"
    step = last(SQUARE + lemma + SWAP)
    assert (step.verdict, step.code) == ("unchecked", "out-of-scope")


def test_conclusion_is_no_hypothesis_in_its_proof():
    text = SQUARE + r"\begin{theorem} %s $A$ is symmetric. \end{theorem} \begin{proof}"
    assert last(text % "Suppose" + SWAP + r"\end{proof}").verdict == "proved"
    assert last(text % "Then" + SWAP + r"\end{proof}").verdict == "unchecked"


def test_rebinding_inside_a_block_ends_with_it():
    inner = r"\begin{example} Let $A$ be any matrix. \end{example}"
    assert last(SQUARE + "Let $A$ be symmetric. " + inner + SWAP).verdict == "proved"
    assert (
        last(SQUARE + "Let $A$ be symmetric. Let $A$ be any matrix." + SWAP).verdict
        == "conditional"
    )


def test_directive_outlasts_its_block():
    text = "\\begin{lemma}\n% symderive: A symmetric\n\\end{lemma}"
    assert last(SQUARE + text + SWAP).verdict == "proved"


def test_proof_from_an_unproved_line_says_so():
    report = check_text(SQUARE + "Hence $A$ is symmetric." + SWAP, "tex")
    assert [step.verdict for step in report.steps] == ["unchecked", "proved"]
    assert report.steps[1].assumes == ("A is symmetric",) and report.steps[1].leans


def test_reference_brings_in_a_line_of_another_section():
    text = SQUARE + r"\section{One} Suppose \begin{equation} Ax = 2x + y \label{e} \end{equation}"
    step = r"\section{Two} %s we get \[ x^T A x = 2 x^T x + x^T y \]"
    assert last(text + step % r"By \eqref{e},").verdict == "proved"
    assert last(text + step % "Now").verdict == "unchecked"


def test_solution_does_not_hold_for_any_value():
    solved = (
        DATA + r"Let $L(w) = \|Xw - y\|^2$. Setting the gradient to zero, \[ X^T X w = X^T y. \]"
    )
    step = r" %s \[ \|Xw - y\|^2 = y^T y - y^T X w. \]"
    assert last(solved + step % "So").verdict == "proved"
    assert last(solved + step % "For any $w$ we have").verdict == "refuted"


def test_later_definition_serves_only_a_name_that_nothing_has_bound():
    text = r"%s \[ S^T = X^T X. \] That is nice. Define $S = X^T X$."
    assert verdicts(text % "We have") == "p"
    assert verdicts(text % "For any square matrix $S$ we have") == "u"


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("Let $c$ be a scalar.", "proved"),
        ("Let $c$ be a function of $w$.", "unchecked"),
        ("Let $c$ be the loss.", "unchecked"),
        ("Fix $w$, and let $c$ be its largest entry.", "unchecked"),
        (r"Put $c = \int_0^1 e^{t w^T w} \, dt$.", "refuted"),
        (r"Put $c = \int_0^1 e^{t y^T y} \, dt$.", "proved"),
    ],
)
def test_dependence_is_not_presumed_absent(said, verdict):
    assert last(DATA + said + r" Then \[ \nabla_w (c + w^T w) = 2w. \]").verdict == verdict


def test_model_is_differentiated_unless_it_adds_noise():
    text = DATA + r"Assume $y = Xw %s$. Then \[ \nabla_w (y^T X w) = X^T y. \]"
    assert last(text % r"+ \varepsilon").verdict == "proved"
    assert last(text % "").code == "held-fixed"


@pytest.mark.parametrize(
    ("name", "verdict"), [("thin SVD", "proved"), ("factorisation", "unchecked")]
)
def test_factors_have_the_properties_of_their_decomposition(name, verdict):
    text = rf"Let $X = U S V^T$ be the {name}. Then \[ X^T X = V S^T S V^T. \]"
    assert last(text).verdict == verdict


def test_conditional_law_is_not_the_marginal():
    text = r"Let $x$ be random, and $y \mid x \sim \mathcal{N}(x, s)$."
    text += r" Then \[ 2 \mathrm{Var}(%s) = 2s. \]"
    assert last(text % r"y \mid x").verdict == "proved"
    assert last(text % "y").verdict == "unchecked"


def test_perpendicular_vectors():
    text = SQUARE + r"Suppose $x \perp y$. Then \[ \|x + y\|^2 = \|x\|^2 + %s\|y\|^2. \]"
    assert (verdicts(text % ""), verdicts(text % "2")) == ("p", "r")


def test_both_directions_of_an_equivalence():
    text = SQUARE + r"\[ x = y %s \]"
    assert last(text % r"\iff 2x = 2y").verdict == "proved"
    assert last(text % r"\implies Ax = Ay").verdict == "proved"
    assert last(text % r"\iff Ax = Ay").code == "one-direction"
    assert last(text % r"\Leftarrow Ax = Ay").verdict != "proved"


def test_new_example_gives_a_letter_another_size():
    example = r"\begin{example} For $v = \begin{bmatrix} %s \end{bmatrix}$,"
    example += r" \[ v^T v = %d. \] \end{example}"
    assert verdicts(example % (r"1 \\ 2", 5) + example % (r"1 \\ 2 \\ 3", 14)) == "pp"


def test_vector_of_some_basis_is_not_a_standard_one():
    text = r"Let $v_i \in \mathbb{R}^n$ be a %s basis vector. Then \[ v_i^T v_i = 1. \]"
    assert verdicts(text % "standard")[-1] == "p"
    assert verdicts(text % "")[-1] == "u"


def test_inner_product_that_may_have_been_defined_raises_no_alarm():
    text = r"Our product is \[ \langle p, q \rangle = p^T W q. \]"
    assert verdicts(text + r" Then \[ \langle a, b \rangle = a^T W b. \]") == "uu"


def test_inner_product_of_an_example_ends_with_it():
    example = r"\begin{example} Define \[ \langle u, v \rangle = 2 u^T v. \] %s \end{example} %s"
    claim = r"Then \[ \langle x, x \rangle = 2 x^T x. \]"
    assert verdicts(example % (claim, ""))[-1] == "p"
    assert verdicts(example % ("", claim))[-1] == "u"


def test_square_matrix_of_a_later_section_has_a_new_shape():
    text = r"\section{One} Let $A \in \mathbb{R}^{m \times k}$. \section{Two} "
    assert verdicts(text + r"Take a square matrix $A$. Then \[ A^{-1} A = A A^{-1}. \]") == "p"


def test_solution_goes_on_in_the_scope_of_its_example():
    text = r"\begin{%s} Suppose $a + 1 = b$. \end{%s}"
    text += r"\begin{solution} So \[ 3a + 3 = 3b. \] \end{solution}"
    assert verdicts(text % ("example", "example")) == "p"
    assert verdicts(text % ("remark", "remark")) == "u"


def test_inner_product_of_numbers_may_be_one_of_functions():
    assert verdicts(r"Let $u = 1$ and $v = x$. Then \[ v - \langle u, v \rangle u = x. \]") == "u"


CASES = {
    "formula": (r"Here $d = -g$.", r"g^T d = -g^T g"),
    "number": (r"Take $t = 1$.", r"g^T (t d) = d^T g"),
    "property": (r"Restrict $W$ to be orthogonal.", r"\|W d\|^2 = \|d\|^2"),
}


@pytest.mark.parametrize(("case", "claim"), CASES.values(), ids=CASES)
def test_special_case_ends_with_its_section(case, claim):
    text = r"\section{All} Let $W \in \mathbb{R}^{n \times n}$. Always \[ g^T (t d) = t d^T g. \] "
    text += rf"\subsection{{One}} {case} %s Then \[ {claim} \]"
    assert verdicts(text % "")[-1] == "p"
    assert verdicts(text % r"\subsection{Another}")[-1] == "u"


def test_what_is_proved_in_a_special_case_ends_with_it():
    text = r"Let $S = A + \lambda I$. At $\lambda = 0$ we get $S = A$, and so \[ S x = A x. \]"
    assert verdicts(text)[-1] == "p"
    assert verdicts(text + "\n\n" + r"Now damp it. Then \[ S y = A y. \]")[-1] != "p"


def test_first_supposition_ends_with_its_paragraph():
    text = r"Suppose first that $c = 0$. %s Then \[ (a + c)^2 = a^2. \]"
    assert verdicts(text % "") + verdicts(text % "\n\nPut it back.") in ("pu", "pr")


def test_supposition_about_a_defined_name_raises_no_alarm():
    text = r"Let $x$ be a scalar random variable and $c$ a constant. Write $m = E[x]$. %s "
    text += r"Then \[ E[(x - c)^2] = \mathrm{Var}(x) \]"
    assert verdicts(text % "Suppose $m = c$.")[-1] == "u"
    assert verdicts(text % "")[-1] == "r"
