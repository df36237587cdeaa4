"""Vector outputs: flattening a matrix of unknowns into ordinary least squares."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive.ops import norm, vec

l, m, n = sp.symbols("l m n", integer=True, positive=True)
A, B, X = sp.MatrixSymbol("A", l, n), sp.MatrixSymbol("B", m, n), sp.MatrixSymbol("X", m, l)
stacked = sp.KroneckerProduct(A.T, sp.Identity(m))

lecture = sd.Lecture("Vector outputs")
lecture.declare({A: "a column for each input", B: "a column for each output", X: "the model"})
lecture.say(r"""
    When each output is a vector, the model is a matrix $X$, and the error adds up the squares of
    all the entries of $X A - B$. This is nothing new. Write $\operatorname{vec}(X)$ for the
    columns of $X$, stacked into one:
""")
error = norm(X * A - B, "F") ** 2
flat = sd.Derivation(error)
flat.equals(norm(vec(X * A - B)) ** 2, "the same entries, in one column")
flat.equals(norm(vec(X * A) - vec(B)) ** 2, "stacking is linear")
flat.equals(norm(stacked * vec(X) - vec(B)) ** 2, "a column of $X A$ mixes the columns of $X$")
lecture.show(flat, blanks=[-1], task="Turn the error into that of ordinary least squares.")
lecture.say(r"""
    That is ordinary least squares for $\operatorname{vec}(X)$, with the data matrix
    $A^T \otimes I$, whose blocks are the entries of $A^T$ times the identity.
""")

lecture.heading("Without flattening")
lecture.say("The flat problem is large and mostly zeros. In practice we keep $X$ as a matrix:")
best = lecture.show(sd.minimize(error, X))

rng = np.random.default_rng(5)
inputs, outputs = rng.normal(size=(3, 30)), rng.normal(size=(2, 30))
model = lecture.solver((A, B), best.result, name="model")(inputs, outputs)
expected = np.linalg.lstsq(np.kron(inputs.T, np.eye(2)), outputs.flatten("F"))[0]
lecture.compare(
    r"$\operatorname{vec}(X^*)$, for 30 random pairs",
    model.flatten("F"),
    "`numpy.linalg.lstsq` on the flat problem",
    expected,
)
