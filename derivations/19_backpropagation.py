"""Backpropagation through two layers, which learn what one perceptron cannot."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive import ops

n, k, m = sp.symbols("n k m", integer=True, positive=True)
x, y = sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("y", m, 1)
W1, W2 = sp.MatrixSymbol("W_1", k, n), sp.MatrixSymbol("W_2", m, k)
b1, z1, h = (sp.MatrixSymbol(name, k, 1) for name in ("b_1", "z_1", "h"))
b2, z2 = (sp.MatrixSymbol(name, m, 1) for name in ("b_2", "z_2"))
L = sp.Symbol("L")

lecture = sd.Lecture("Backpropagation through two layers")
lecture.declare({
    x: "an input",
    y: "its target",
    W1: "the first layer's weights, with the biases $b_1$",
    W2: "the second layer's weights, with the biases $b_2$",
})  # fmt: skip
net = sd.Derivation().say("The *forward pass* takes the input through both layers:")
net.define(z1, W1 * x + b1, "the first layer's scores")
net.define(h, ops.entrywise("tanh", z1), "the hidden units, entry by entry")
net.define(z2, W2 * h + b2, "the output")
net.define(L, ops.norm(z2 - y) ** 2 / 2, "the loss")
lecture.show(net)
lecture.say("To lower the loss, we need its gradient by every parameter.")

lecture.heading("The backward pass")
lecture.say("We follow a small change back from the loss, and name the gradient at each layer.")
first = lecture.show(
    sd.gradient(L, W1, assume=net),
    blanks=[7, 8, -1],
    task="Find the gradient of the loss by the first layer's weights.",
    labels={1: "output-error", 2: "hidden-error"},
)
rest = sd.Derivation(assume=first)
rest.say("The other gradients come from the same path, so they cost almost nothing more:")
for name, value in {"b_1": r"\delta_1", "W_2": r"\delta_2 h^T", "b_2": r"\delta_2"}.items():
    rest.start(rf"\nabla_{{{name}}} L").equals(value)
lecture.show(rest, blanks=[1, 2, 3], task="Find the gradients by the other parameters.")

lecture.heading("Learning XOR")
lecture.say("For each input, one step of gradient descent is then:")
lecture.items(
    [
        "Go forward, and keep $h$.",
        r"Go back, by \eqref{output-error} and then \eqref{hidden-error}.",
        "Move each parameter a little against its gradient.",
    ],
    numbered=True,
)
formulas = [r"\delta_1 x^T", r"\delta_1", r"\delta_2 h^T", r"\delta_2"]
gradients = lecture.solver((W1, b1, W2, b2, x, y), formulas, name="gradients", assume=rest)
rng = np.random.default_rng(19)
start = now = [rng.normal(size=shape) for shape in [(4, 2), 4, (1, 4), 1]]
corners, xor = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), np.array([0, 1, 1, 0])


def outputs(w1, c1, w2, c2):
    return (np.tanh(corners @ w1.T + c1) @ w2.T + c2).ravel()


for at in rng.integers(4, size=2000):
    slopes = gradients(*now, corners[at], xor[[at]])
    now = [value - 0.1 * slope for value, slope in zip(now, slopes, strict=True)]
lecture.say("No line separates XOR, but four hidden units learn it from random weights.")
lecture.compare("the outputs after 2000 steps", outputs(*now), "XOR", xor, tolerance=1e-3)
for at, slope in enumerate(gradients(*start, corners[0], xor[:1])):

    def loss(value, at=at):
        return (outputs(*start[:at], value, *start[at + 1 :])[0] - xor[0]) ** 2 / 2

    lecture.compare_derivative(f"the gradient by ${(W1, b1, W2, b2)[at]}$", slope, loss, start[at])
