"""How fast gradient descent solves least squares."""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

import symderive as sd

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
mu, L = sp.symbols("mu L", positive=True)

lecture = sd.Lecture("Gradient descent on least squares")
lecture.declare({
    A: "the data, with independent columns",
    b: "the targets",
    x: "the current guess",
    mu: "the smallest eigenvalue of $A^T A$",
    L: "the largest eigenvalue of $A^T A$",
})  # fmt: skip
step = sd.Derivation(assume=r"x^*, x^+ \in \mathbb{R}^n")
step.say(r"When $A$ is too large to factor, we walk down the gradient of $\|A x - b\|^2 / 2$.")
step.define("x^+", x - A.T * (A * x - b) / L, "the next guess")
step.define("v", "x - x^*", "the error")
step.say("The solution $x^*$ satisfies the normal equations,").given("A^T A x^* = A^T b")
step.say("so the next error depends only on this one:").start("x^+ - x^*")
step.equals(r"x - x^* - \frac{1}{L} (A^T A x - A^T A x^*)", "the normal equations")
step.equals(r"v - \frac{1}{L} A^T A v", "definition of $v$")
task = "Write the error after a step in terms of the error before it."
lecture.show(step, blanks=[-1], task=task, labels={1: "descent", -1: "next-error"})

lecture.heading("Each step shrinks the error")
sizes = r"A \in \mathbb{R}^{m \times n}, v, v_0 \in \mathbb{R}^n, \mu > 0, L > 0"
after, factor = r"\|v - \frac{1}{L} A^T A v\|^2", r"(1 - \frac{\mu}{L})"
claim = r"Each step \eqref{descent} takes at least a fixed share off the squared error:"
with lecture.theorem(claim, kind="lemma", label="contraction"):
    lecture.given(r"\|x^+ - x^*\|^2 \le \left(1 - \frac{\mu}{L}\right) \|x - x^*\|^2.")
shrinks = sd.Derivation(assume=sizes)
shrinks.given((A.T * A, "succeq", mu * sp.Identity(n)))
shrinks.given((A * A.T, "preceq", L * sp.Identity(m)))
shrinks.say(r"Now we bound the length of \eqref{next-error}:").start(after)
shrinks.equals(r"\|v\|^2 - \frac{2}{L} \|A v\|^2 + \frac{1}{L^2} \|A^T A v\|^2", "multiply out")
shrinks.then("<=", r"\|v\|^2 - \frac{1}{L} \|A v\|^2", r"by \eqref{ceiling}, at $A v$")
shrinks.then("<=", rf"{factor} \|v\|^2", r"by \eqref{floor}, at $v$")
with lecture.proof("The matrices $A^T A$ and $A A^T$ have the same nonzero eigenvalues, so"):
    task = "Show that a step of gradient descent shrinks the error."
    lecture.show(shrinks, blanks=[-2], task=task, labels={1: "floor", 2: "ceiling"})

lecture.heading("The rate of convergence")
claim = "From any start $x_0$, gradient descent reaches in $k$ steps an $x_k$ with"
with lecture.theorem(claim, title="Linear convergence", label="convergence"):
    lecture.given(r"\|x_k - x^*\|^2 \le \exp\left(-\frac{k \mu}{L}\right) \|x_0 - x^*\|^2.")
rate = sd.Derivation(assume=[sizes, rf"assume ${after} \le {factor} \|v\|^2$"])
rate.given(r"\|v\|^2 \le e^{-k \mu / L} \|v_0\|^2")
rate.say("Then it holds after one more:").start(after)
rate.then("<=", rf"{factor} \|v\|^2", r"Lemma \ref{contraction}")
rate.then("<=", r"e^{-\mu / L} \|v\|^2", "$e^t$ lies above its tangent $1 + t$")
rate.then("<=", r"e^{-(k + 1) \mu / L} \|v_0\|^2", "the hypothesis")
with lecture.proof(
    "This is plain for the first error, $v_0$. Suppose it for $v$, after $k$ steps:"
):
    lecture.show(rate)

lecture.heading("The condition number sets the pace")
lecture.say(r"""
    By Theorem \ref{convergence}, each digit costs a number of steps in proportion to $L / \mu$.
    We run two synthetic problems, which differ only in the scale of one column.
""")
advance = lecture.solver((A, b, x, L), "x^+", name="step", assume=step)
rng = np.random.default_rng(17)
columns, targets, steps = rng.normal(size=(50, 4)), rng.normal(size=50), np.arange(1000)
figure = Figure(figsize=(4.4, 2.2), layout="constrained")
axes = figure.subplots()
for scale, colour in {2: "C0", 4: "C3"}.items():
    data, guesses = columns * [1, 1, 1, scale], [np.zeros(4)]
    low, *_, high = np.linalg.eigvalsh(data.T @ data)
    for _ in steps[1:]:
        guesses.append(advance(data, targets, guesses[-1], high))
    solution, name = np.linalg.lstsq(data, targets)[0], rf"$L / \mu$ of {high / low:.0f}"
    lecture.compare(f"the last guess, at {name}", guesses[-1], "`numpy.linalg.lstsq`", solution)
    errors = np.sum((guesses - solution) ** 2, axis=1)
    axes.semilogy(errors, colour, label=name)
    axes.semilogy(errors[0] * np.exp(-steps * low / high), colour + "--")
axes.set(xlabel="steps", ylabel="squared error", xlim=(0, 200), ylim=(1e-12, 1))
axes.legend(frameon=False)
lecture.figure(figure, r"The squared error, below the bound of Theorem \ref{convergence} (dashed).")
