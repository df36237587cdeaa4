"""The best line through points: slope and intercept."""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

import symderive as sd
from symderive import ops

n = sp.Symbol("n", integer=True, positive=True)
a, b, ones = sp.MatrixSymbol("a", n, 1), sp.MatrixSymbol("b", n, 1), sp.OneMatrix(n, 1)
m, c = sp.symbols("m c")

lecture = sd.Lecture("Fitting a line")
lecture.declare({a: "the inputs", b: "the outputs", m: "the slope", c: "the intercept"})
lecture.say(r"""
    A line predicts $m a_i + c$ for the input $a_i$. With $\mathbf{1}$ for a column of ones, all
    $n$ predictions together are $m a + c \mathbf{1}$, and there are two unknowns to choose.
""")
best = lecture.show(
    sd.minimize(ops.norm(m * a + c * ones - b) ** 2, [m, c]),
    blanks=[2, -5, -3],
    task="Find the slope and the intercept of the best line.",
)
lecture.say("The formulas fail only if all inputs are equal, when no slope is better than another.")

rng = np.random.default_rng(4)
inputs = rng.uniform(0, 10, size=25)
outputs = 0.7 * inputs + 2 + rng.normal(scale=0.8, size=25)
line = lecture.solver((a, b), best.result, name="slope_and_intercept")(inputs, outputs)
lecture.compare("slope and intercept", line, "`numpy.polyfit`", np.polyfit(inputs, outputs, 1))

figure = Figure(figsize=(4.2, 2.3), layout="constrained")
axes = figure.subplots()
axes.vlines(inputs, outputs, np.polyval(line, inputs), color="C3", linewidth=0.8)
axes.plot(inputs, outputs, "k.", [0, 10], np.polyval(line, [0, 10]), "C0")
axes.set(xlabel="input", ylabel="output")
lecture.figure(figure, "Synthetic points, their best line, and the errors whose squares it sums.")
