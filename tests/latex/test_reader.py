"""Shapes from use, rival readings, and what is said when nothing fits."""

import pytest

from symderive import terms as t
from symderive.latex.syntax.parser import parse_text
from tests.latex.reading import failure, only, printed, readings, scope_of, shapes

TALL = r"A \in m \times n; x \in n; b \in m"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\|Ax - b\|^2", {"A": "a×b", "x": "b×1", "b": "a×1"}),
        (r"(AB)^T = B^T A^T", {"A": "a×b", "B": "b×c"}),
        (r"(X^T X + \lambda I_p)^{-1} X^T y", {"X": "a×p", r"\lambda": "1×1", "y": "a×1"}),
        (r"w^T x + b", {"w": "a×1", "x": "a×1", "b": "1×1"}),
        (r"L = \|r\|^2", {"L": "1×1", "r": "a×1"}),
        (r"x + A^T \lambda", {"x": "a×1", "A": "b×a", r"\lambda": "b×1"}),
        (r"(a + b)^2", {"a": "1×1", "b": "1×1"}),
        (r"E[(X - \mu)^2]", {"X": "1×1", r"\mu": "1×1"}),
        (
            r"\mathrm{vec}(AXB) = (B^T \otimes A) \mathrm{vec}(X)",
            {"A": "a×b", "X": "b×c", "B": "c×d"},
        ),
    ],
)
def test_shapes_are_the_most_general_that_fit(formula, expected):
    assert shapes(only(formula)) == expected


def test_a_step_that_makes_a_matrix_square_says_so():
    assert only("(AB)^T = B^T A^T").assumes == ()
    assert only("A^{-1} A = I").assumes == ("A is square",)
    assert only("A^{-1} A = I", r"A \in n \times n").assumes == ()


def test_an_estimate_has_the_shape_of_its_plain_name():
    assert shapes(only(r"\hat x + x^*", TALL)) == {r"\hat{x}": "n×1", "x^{*}": "n×1"}


def test_later_chains_shape_the_claim():
    assert shapes(only("r = r", TALL, "r = A x - b"))["r"] == "m×1"


@pytest.mark.parametrize(
    ("formula", "reason", "place"),
    [
        ("A b = b", "cannot multiply A (m×n) by b (m×1)", "A b"),
        ("b = x + b", "cannot add x (n×1) and b (m×1)", "x + b"),
        ("A^{-1} b = x", "an inverse needs a square matrix, not A (m×n)", "A^{-1}"),
        (
            r"\|x\|^2 = x x^T",
            r"the sides differ in shape: \|x\|^2 (a scalar) and x x^T (n×n)",
            " =",
        ),
        (r"A^T A + \lambda = I", r"cannot add A^T A (n×n) and \lambda (a scalar)", "A^T A +"),
        (r"A^T \odot A = A", "there is no entrywise product of A^T (n×m) with A (m×n)", "A^T"),
        ("2 A (A w - b) = w", "cannot multiply 2 A (m×n) by A w - b (m×1)", "2 A"),
    ],
)
def test_declared_shapes_that_clash_are_ill_shaped(formula, reason, place):
    found = failure(formula, TALL + r"; \lambda \in 1")
    assert (found.kind, found.reason) == ("ill-shaped", reason)
    if place != " =":
        side = formula.split(" = ")[found.side]
        assert side[found.offset :].startswith(place)


@pytest.mark.parametrize("formula", [r"\|x\|^2 = x x^T", r"\mathrm{tr}(AB) = AB", r"\det(A) = A"])
def test_a_slip_is_not_saved_by_guessing_scalars(formula):
    assert failure(formula).kind == "misfit"


@pytest.mark.parametrize(
    ("formula", "declared"),
    [
        ("X w + b", r"X \in n \times d; w \in d; b \in 1"),
        ("X w", r"X \in n \times p; w \in d + 1"),
        ("x + y", r"x \in n; y \in 2"),
    ],
)
def test_what_authors_write_on_purpose_is_no_accusation(formula, declared):
    assert failure(formula, declared).kind == "misfit"


def test_a_vector_of_earlier_formulas_does_not_turn_into_a_scalar():
    scope = scope_of()
    assert shapes(only(r"A^T u = u A^T", scope))["u"] == "1×1"
    scope.learn(only(r"\|u\|^2 = u^T u", scope))
    assert all(shapes(one)["u"] != "1×1" for one in readings(r"A^T u = u A^T", scope))
    reused = only(r"u^2 - 1 = (u - 1)(u + 1)", scope)
    assert reused.reshaped == {"u"} and "u is a scalar" in reused.assumes


def test_named_sizes_are_learned_and_give_way():
    scope = scope_of(r"y \in n; z \in m")
    scope.learn(only("y = X w", scope))
    assert shapes(only("X^T X", scope)) == {"X": "n×a"}
    assert shapes(only("X^T z", scope))["X"] == "m×a"
    scope.forget(parse_text("X"))
    assert scope.shape_of(parse_text("X")) is None


def test_capitals_may_be_numbers_until_something_shows_otherwise():
    assert [shapes(one)["X"] for one in readings("(X + Y)^2")] == ["a×a", "1×1"]
    assert shapes(only("(X + Y)^T"))["X"] == "a×b"


@pytest.mark.parametrize(
    ("formula", "declared", "expected"),
    [
        ("a / b c", "", {r"\frac{a}{b c}", r"\frac{a}{b} c"}),
        (r"\log x \, y", "", {r"\log(x y)", r"\log(x) y"}),
        (r"\|A\|", TALL, {r"\|A\|_F", r"\|A\|_2"}),
        ("A^T", r"A \in n \times n; T \in 1", {"A^T"}),
    ],
)
def test_every_likely_reading_is_kept(formula, declared, expected):
    found = readings(formula, declared)
    assert len(found) == 2
    assert {printed(one) for one in found} == expected


def test_sizes_and_pi_are_numbers_and_other_letters_are_not():
    (term,) = only(r"\frac{\pi k}{m} \|b\|", TALL).terms
    assert {type(part) for part in t.subterms(term)} >= {t.Pi, t.SizeValue}
    assert t.free_names(term) == {"k", "b"}


def test_terms_know_their_place():
    text = r"2 A^T (A x - b)"
    (term,) = only(text, TALL).terms
    places = {text[slice(*part.span)] for part in t.subterms(term) if part.span}
    assert places >= {text, "A^T", "(A x - b)", "A x", "b"}


def test_a_failure_says_which_chain_holds_it():
    assert failure("x = x", TALL, "b = b", "A x = x").chain == 2


def test_formulas_within_the_limits_are_read_and_others_refused_by_name():
    assert shapes(only("(" * 190 + "x + y" + ")^T" * 190)) == {"x": "a×1", "y": "a×1"}
    assert "more than 500 factors" in failure("A " * 501).reason
    assert "more than 400 digits" in failure("9" * 401).reason
    assert "too many ways" in failure("+".join(f"a_{n}/b c" for n in range(10))).reason
