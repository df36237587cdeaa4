"""Integrals, sums and limits in documents, each beside its nearest false neighbour."""

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import ALARMS

INF = r"\int_0^\infty"
LINE = r"\int_{-\infty}^{\infty}"
GAUSS = r"\frac{1}{\sqrt{2\pi\sigma^2}} e^{-(x-\mu)^2/(2\sigma^2)}"
SETUP = r"Let $a > 0$, $b > 0$, $s > 0$, $\lambda > 0$, $\sigma > 0$ and $0 < q < 1$. "

# A left side, its value, and a slip.
PROVED = [
    (r"\lim_{m \to \infty} \frac{1 - q^m}{1 - q}", r"\frac{1}{1 - q}", r"\frac{q}{1 - q}"),
    (r"\sum_{k=0}^n \binom{n}{k}", "2^n", "2^{n-1}"),
    (r"\sum_{k=0}^n k \binom{n}{k} q^k (1-q)^{n-k}", "nq", "n(1-q)"),
    (r"\sum_{t=1}^m q^t", r"\frac{q(1 - q^m)}{1 - q}", r"\frac{1 - q^m}{1 - q}"),
    (r"\int_{-1}^2 |x|\,dx", r"\frac52", r"\frac32"),
    (r"\frac{d}{dx} \tan^{-1} x", r"\frac{1}{1 + x^2}", r"\frac{1}{1 - x^2}"),
    (r"\int_0^2 (x^3 - x)\,dx", "2", "4"),
    (r"\int_a^b \frac{x}{b - a}\,dx", r"\frac{a + b}{2}", r"\frac{a - b}{2}"),
    (r"\int_1^e \frac{dx}{x}", "1", "2"),
    (r"\int_1^4 \frac{1}{\sqrt{x}}\,dx", "2", "1"),
    (r"\int_0^1 x \ln x\,dx", r"-\frac14", r"\frac14"),
    (r"\int_0^1 x^s\,dx", r"\frac{1}{s + 1}", r"\frac{1}{s + 2}"),
    (r"\int_0^1 x e^x\,dx", "1", "2"),
    (r"\int_0^1 \frac{1}{1 + x^2}\,dx", r"\frac{\pi}{4}", r"\frac{\pi}{2}"),
    (r"\int_0^1 \frac{2x}{1 + x^2}\,dx", r"\ln 2", r"\ln 3"),
    (r"\int_0^1 \frac{x}{x + 1}\,dx", r"1 - \ln 2", r"1 + \ln 2"),
    (r"\int_0^1 x\sqrt{1 - x^2}\,dx", r"\frac13", r"\frac23"),
    (r"\int_0^1 e^x\,dx", "e - 1", "e + 1"),
    (r"\int_0^{\pi/2} \cos^2\theta\,d\theta", r"\frac{\pi}{4}", r"\frac{\pi}{2}"),
    (r"\int_0^{\pi} x \sin x\,dx", r"\pi", r"2\pi"),
    (r"\int_{-\pi}^{\pi} \sin x \cos 2x\,dx", "0", r"\pi"),
    (r"\int_0^1 \int_0^x x y\,dy\,dx", r"\frac18", r"\frac14"),
    (r"\int_1^\infty \frac{1}{x^3}\,dx", r"\frac12", r"\frac13"),
    (r"\int_s^\infty \lambda e^{-\lambda t}\,dt", r"e^{-\lambda s}", r"e^{\lambda s}"),
    (INF + r" x^2 \lambda e^{-\lambda x}\,dx", r"\frac{2}{\lambda^2}", r"\frac{1}{\lambda^2}"),
    (INF + r" e^{-st} \sin(at)\,dt", r"\frac{a}{s^2 + a^2}", r"\frac{s}{s^2 + a^2}"),
    (INF + r" x e^{-x^2/(2\sigma^2)}\,dx", r"\sigma^2", r"2\sigma^2"),
    (INF + r" x^{a-1} e^{-x/b}\,dx", r"\Gamma(a) b^a", r"\Gamma(a) b^{-a}"),
    (INF + r" x^{-a-1} e^{-b/x}\,dx", r"\frac{\Gamma(a)}{b^a}", r"\frac{\Gamma(a+1)}{b^a}"),
    (INF + r" t^n e^{-t}\,dt", "n!", "(n-1)!"),
    (LINE + rf" x^2 {GAUSS}\,dx", r"\mu^2 + \sigma^2", r"\mu^2 - \sigma^2"),
    (LINE + r" x \, \mathcal{N}(x \mid \mu, \sigma^2)\,dx", r"\mu", r"2\mu"),
    (LINE + r" e^{cx} e^{-x^2/2}\,dx", r"\sqrt{2\pi} e^{c^2/2}", r"\sqrt{2\pi} e^{c^2}"),
    (LINE + r" e^{-|x - \mu|/b}\,dx", "2b", "b"),
    (LINE + r" \frac{dx}{1 + x^2}", r"\pi", r"2\pi"),
    (r"\int_0^1 p^{a} (1-p)^{b}\,dp", "B(a+1, b+1)", "B(a, b+1)"),
    (r"\int_0^1 p^3 (1-p)^2\,dp", r"\frac{3!\,2!}{6!}", r"\frac{3!\,2!}{5!}"),
    (r"\frac{d}{dt} \int_0^{t^2} e^{-x^2}\,dx", "2t e^{-t^4}", "t e^{-t^4}"),
    (r"\left[ \frac{x^3}{3} \right]_{-1}^{2}", "3", r"\frac73"),
    (r"x^2 - 3x \Big|_1^4", "6", "4"),
    (r"\left. -t e^{-\lambda t} \right|_{t=0}^{\infty}", "0", "1"),
    (r"\Gamma(s + 2)", r"s(s+1)\Gamma(s)", r"s(s-1)\Gamma(s)"),
    (r"\Gamma(5/2)", r"\frac{3}{4}\sqrt{\pi}", r"\frac{3}{2}\sqrt{\pi}"),
    (r"\binom{n}{k} + \binom{n}{k+1}", r"\binom{n+1}{k+1}", r"\binom{n+1}{k}"),
    (r"k {n \choose k}", r"n {n-1 \choose k-1}", r"n {n \choose k-1}"),
    (r"\sum_{i=1}^n i^2", r"\frac{n(n+1)(2n+1)}{6}", r"\frac{n(n+1)(2n+1)}{3}"),
    (r"\sum_{k=0}^{n} q^k", r"\frac{1 - q^{n+1}}{1 - q}", r"\frac{1 - q^{n}}{1 - q}"),
    (r"\sum_{k=0}^{n-1} 2^k", "2^n - 1", "2^n + 1"),
    (r"\sum_{k=1}^\infty k q^{k-1}", r"\frac{1}{(1-q)^2}", r"\frac{q}{(1-q)^2}"),
    (r"\sum_{k=1}^\infty k p (1-p)^{k-1}", r"\frac{1}{p}", r"\frac{1-p}{p}"),
    (r"\sum_{n=0}^\infty \frac{(-1)^n}{3^n}", r"\frac34", r"\frac32"),
    (
        r"\sum_{k=0}^\infty k^2 \frac{\lambda^k}{k!}",
        r"(\lambda^2 + \lambda) e^\lambda",
        r"\lambda^2 e^\lambda",
    ),
    (r"\sum_{k=1}^\infty \frac{\lambda^k}{(k-1)!}", r"\lambda e^\lambda", r"e^\lambda"),
    (r"\lim_{x \to 0} \frac{1 - \cos x}{x^2}", r"\frac12", "1"),
    (r"\lim_{h \to 0} \frac{(x+h)^3 - x^3}{h}", "3x^2", "2x^2"),
    (r"\lim_{n \to \infty} \left(1 + \frac{c}{n}\right)^n", "e^c", "e^{-c}"),
    (r"\lim_{n \to \infty} \frac{3n^2 + 1}{n^2 - n}", "3", "2"),
    (r"\lim_{x \to 0^+} x \log x", "0", "1"),
    (r"\cos 60^\circ + \sin\frac{\pi}{6}", "1", "2"),
    (
        r"\frac{d}{dx} \operatorname{arcsinh}(x)",
        r"\frac{1}{\sqrt{x^2+1}}",
        r"\frac{2}{\sqrt{x^2+1}}",
    ),
    (r"\int x \cos x\,dx", r"x \sin x + \cos x + C", r"x \sin x - \cos x + C"),
    (r"\int x e^{x}\,dx", r"x e^x - \int e^x\,dx", r"x e^x + \int e^x\,dx"),
    (
        r"\ln(1 + x)",
        r"x - \frac{x^2}{2} + \frac{x^3}{3} - \cdots",
        r"x - \frac{x^2}{2} + \frac{x^3}{6} - \cdots",
    ),
    (r"\cos h", r"1 - \frac{h^2}{2} + O(h^4)", r"1 - h^2 + O(h^4)"),
]
TESTED = [
    (r"\int_{-1}^1 \sqrt{1 - x^2}\,dx", r"\frac{\pi}{2}", r"\pi"),
    (r"\sum_{n=1}^\infty \frac{1}{n^2}", r"\frac{\pi^2}{6}", r"\frac{\pi^2}{3}"),
    (r"\sum_{k=1}^\infty \frac{q^k}{k}", r"-\ln(1 - q)", r"\ln(1 - q)"),
    (INF + r" \frac{x}{e^x - 1}\,dx", r"\frac{\pi^2}{6}", r"\frac{\pi^2}{3}"),
]


def last_step(formula, setup=SETUP):
    return check_text(rf"{setup} Then \[ {formula}. \]", "tex").steps[-1]


@pytest.mark.parametrize(
    ("left", "right", "slip", "verdict"),
    [(*row, "proved") for row in PROVED] + [(*row, "tested") for row in TESTED],
    ids=[row[0] for row in PROVED + TESTED],
)
def test_a_value_and_its_slip(left, right, slip, verdict):
    steps = [last_step(f"{left} = {side}") for side in (right, slip)]
    assert [step.verdict for step in steps] == [verdict, "refuted"], [s.reason for s in steps]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (r"\int_a^b (2f(x) + g(x))\,dx", r"2\int_a^b f(t)\,dt + \int_a^b g(x)\,dx"),
        (r"\int_a^b f(x)\,dx + \int_b^c f(x)\,dx", r"\int_a^c f(x)\,dx"),
        (r"\int_a^b f'(x)\,dx", "f(b) - f(a)"),
        (r"\int_0^1 \sum_{i=1}^n c_i x\,dx", r"\frac12 \sum_{i=1}^n c_i"),
        (r"f(x + h)", r"f(x) + h f'(x) + \frac{h^2}{2} f''(x) + O(h^3)"),
    ],
)
def test_what_holds_of_every_function(left, right):
    step = check_text(f"% symderive: claim\n\\[ {left} = {right} \\]", "tex").steps[-1]
    assert step.verdict == "proved", step.reason


@pytest.mark.parametrize(
    "formula",
    [
        r"\int_{-1}^1 \frac{1}{x^2}\,dx = -2",
        r"\int_{-1}^2 \frac{1}{x}\,dx = \ln 2",
        r"\int_0^2 \frac{1}{(x-1)^2}\,dx = -2",
        r"\int_0^\pi \frac{1}{\cos^2 x}\,dx = 0",
        INF + r" e^{ax}\,dx = -\frac{1}{a}",
        INF + r" \sin x\,dx = 1",
        LINE + r" x\,dx = 0",
        r"\sum_{k=0}^\infty 2^k = -1",
        r"\sum_{k=0}^\infty e^k = \frac{1}{1 - e}",
        r"\sum_{k=0}^\infty (-1)^k = \frac12",
        r"\lim_{x \to 0} \frac{|x|}{x} = 1",
        r"\lim_{x \to \infty} \sin x = 0",
        r"\lim_{n \to \infty} (1 + r)^n = 0",
        r"\sqrt{h^3} + 1 + h = 1 + h + O(h^2)",
    ],
)
def test_what_has_no_value_is_given_none(formula):
    assert last_step(formula).verdict in ("unchecked", "refuted")


@pytest.mark.parametrize(
    "text",
    [
        r"Choose $c$ so that \[ \int_0^1 c\,x^2\,dx = 1. \]",
        r"Then \[ \int_0^{2\pi} \cos(nx)\,dx = 0. \]",
        r"Then \[ \int_a^b u\,dv = uv \Big|_a^b - \int_a^b v\,du. \]",
        r"Then \[ \int \lambda e^{-\lambda x}\,dx = 1. \]",
        r"Then \[ \lim_{n \to \infty} \frac{1}{n} X^T X = Q. \]",
        r"Then \[ \lim_{n \to \infty} \frac{m}{n} = p. \]",
        r"Then \[ \sum_{k=0}^\infty \frac{c}{2^k} = 1. \]",
        r"Then \[ \sum_{k=0}^\infty a(k) z^k = \frac{1}{1 - z}. \]",
        r"Then \[ \Gamma(-h) = \Gamma(h). \]",
        r"Then \[ 2n^2 + 3n + 5 = 5 + O(n^2). \]",
        r"Then \[ \int_0^1 y\,dx = \frac13. \]",
    ],
)
def test_what_may_mean_more_than_it_shows_is_no_alarm(text):
    assert not [step for step in check_text(text, "tex").steps if step.verdict in ALARMS]


@pytest.mark.parametrize(
    ("setup", "left", "right", "slip"),
    [
        (
            r"Let $P$ be an $n \times n$ positive definite matrix, and $x, h \in \mathbb{R}^n$.",
            r"\int_{\mathbb{R}^n} \exp(-\tfrac12 x^T P x + h^T x)\,dx",
            r"\frac{(2\pi)^{n/2}}{\sqrt{\det P}} \exp(\tfrac12 h^T P^{-1} h)",
            r"\frac{(2\pi)^{n/2}}{\sqrt{\det P}} \exp(\tfrac12 h^T P h)",
        ),
        (
            r"Let $G$ be an $n \times n$ matrix with $\|G\|_F < 1$.",
            r"\sum_{k=1}^\infty G^k",
            "G (I - G)^{-1}",
            "G (I + G)^{-1}",
        ),
        (
            r"Let $Y$ have density $f(y) = 3y^2$ for $0 \le y \le 1$.",
            r"\operatorname{Var}(Y)",
            r"\frac{3}{80}",
            r"\frac{3}{40}",
        ),
        (
            r"Let $W$ have density $g(w) = c e^{-cw}$ for $w \ge 0$, where $c > 0$.",
            r"\mathbb{E}[W^2]",
            r"\frac{2}{c^2}",
            r"\frac{1}{c^2}",
        ),
    ],
    ids=["Gaussian", "Neumann", "variance", "mean"],
)
def test_what_rests_on_words(setup, left, right, slip):
    steps = [last_step(f"{left} = {side}", setup) for side in (right, slip)]
    assert [step.verdict for step in steps] == ["proved", "refuted"], [s.reason for s in steps]


def test_a_definition_reaches_under_the_integral_sign():
    setup = "Let $y = x^2$."
    assert last_step(r"\int_0^1 y\,dx = \frac13", setup).verdict == "proved"
    assert last_step(r"\int_0^1 y\,dx = y", setup).verdict != "proved"


def test_a_proof_lists_what_convergence_needs():
    step = last_step(INF + r" e^{-ct}\,dt = \frac{1}{c}", "")
    assert (step.verdict, step.assumes) == ("proved", ("c is positive",))
