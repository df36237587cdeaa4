"""Functions with standard names, and notation in strings that could mean two things."""

import pytest

import symderive as sd

SQUARE = r"A \in \mathbb{R}^{n \times n}, B \in \mathbb{R}^{n \times n}"
DEFINITE = "S positive definite"
VECTOR = r"x \in \mathbb{R}^n"


@pytest.mark.parametrize(
    ("left", "right", "slip", "assume", "verdict"),
    [
        (r"\frac{d}{dx}\arctan x", r"\frac{1}{1+x^2}", r"\frac{1}{1-x^2}", (), "proved"),
        (r"\arctan(-x)", r"-\arctan(x)", r"\arctan(x)", (), "proved"),
        (r"4\arctan(1)", r"\pi", r"2\pi", (), "proved"),
        (r"\frac{d}{dx}\tan x", r"\sec^2 x", r"\csc^2 x", (), "proved"),
        (r"\cot(x)\tan(x)", "1", "-1", (), "proved"),
        (r"\sin(\arcsin x) + \cos(\arccos x)", "2x", "0", (), "tested"),
        (
            r"\frac{d}{dx}\operatorname{erf}(x)",
            r"\frac{2}{\sqrt{\pi}} e^{-x^2}",
            r"\frac{1}{\sqrt{\pi}} e^{-x^2}",
            (),
            "proved",
        ),
        (r"\sigma(\operatorname{logit}(p))", "p", "1 - p", (), "tested"),
        (r"\operatorname{mean}(x)", r"\frac1n \mathbf{1}^T x", r"\mathbf{1}^T x", VECTOR, "proved"),
        ("norm(x)^2", "x^T x", "2 x^T x", (), "proved"),
        ("transpose(A*B)", "B^T A^T", "A^T B^T", SQUARE, "proved"),
        ("1e-3*x", "x/1000", "x/100", (), "proved"),
        (r"\max(a, b, c)", r"\max(a, \max(c, b))", r"\max(a, b)", (), "proved"),
        (r"\operatorname{tr}(\log S)", r"\log\det S", r"\det S", DEFINITE, "tested"),
        (r"\nabla_S \operatorname{tr}(\exp(S))", r"\exp(S)", "S", DEFINITE, "tested"),
        (r"\sqrt{S}\sqrt{S}", "S", "S^2", DEFINITE, "proved"),
        (r"\frac{d}{dt} expm(tA)", "A expm(tA)", "expm(tA)", SQUARE, "tested"),
        (r"\frac{d}{dt} logm(tS)", "I/t", "S/t", DEFINITE, "tested"),
        (
            r"\exp^{\odot}(A + B)",
            r"\exp^{\odot}(A) \odot \exp^{\odot}(B)",
            r"\exp^{\odot}(A) \exp^{\odot}(B)",
            SQUARE,
            "proved",
        ),
    ],
)
def test_a_standard_function_is_that_function(left, right, slip, assume, verdict):
    assert sd.verify(left, right, assume).verdict == verdict
    assert sd.verify(left, slip, assume).verdict == "refuted"


@pytest.mark.parametrize(
    ("left", "right", "assume", "words"),
    [
        (r"\exp(A)^T", r"\exp(A^T)", SQUARE, r"`\operatorname{expm}(A)` for the first, or `\exp^{"),
        (r"\sqrt{A}\sqrt{A}", "A", (), r"`\operatorname{sqrtm}(A)`"),
        (r"\Gamma(x + 1, 0)", r"x \Gamma(x, 0)", (), "no function that is known"),
        (r"\operatorname{bessel}(-x)", r"\operatorname{bessel}(x)", (), "no function that is"),
        ("X'y", "X^T y", (), "write X^T if it is a transpose"),
    ],
)
def test_what_may_mean_two_things_is_unchecked(left, right, assume, words):
    step = sd.verify(left, right, assume)
    assert step.verdict == "unchecked"
    assert words in step.reason


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("x^10", r"write `\^\{10\}`"),
        (r"\operatorname{floor}(x)", "the function floor is outside"),
        (r"\operatorname{std}(x)", "std, which has several meanings"),
        (r"\sec^{-1}(x)", "the inverse of sec"),
        (r"\dim V", "dim"),
    ],
)
def test_what_is_not_known_is_refused(formula, words):
    with pytest.raises(sd.SymderiveError, match=words):
        sd.verify(formula, "0")


def test_an_author_s_own_definition_comes_first():
    own = r"\operatorname{logit}(x) := 2x"
    assert sd.verify(r"\operatorname{logit}(3)", "6", own).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\det(\exp(A)) = \exp(\operatorname{tr}(A))", "tested"),
        (r"\exp(A + B) = \exp(A) \odot \exp(B)", "unchecked"),
        (r"\frac{d}{dx} \arctan(x) = \frac{1}{1 + x^2}", "proved"),
        (r"\frac{d}{dx} \arctan(x) = \frac{1}{1 - x^2}", "refuted"),
    ],
)
def test_a_document_reads_them_so_too(tmp_path, claim, verdict):
    page = tmp_path / "page.md"
    page.write_text(f"<!-- symderive: {SQUARE} -->\n\nThen\n\n$$ {claim} $$\n")
    assert [step.verdict for step in sd.check(page).steps] == [verdict]
