"""`.source` is a module of its own, whatever the symbols are called."""

import subprocess
import sys

import pytest
import sympy as sp

import symderive as sd
from symderive import ops
from tests.numeric.symbols import OLS, A, S, b, n, x


def test_the_source_runs_without_symderive_or_sympy(tmp_path):
    (tmp_path / "fit.py").write_text(sd.lambdify((A, b), OLS, name="fit").source, "utf-8")
    script = (
        "import sys, fit\n"
        "solution = fit.fit([[1, 1], [1, 2], [1, 3]], [3, 5, 7])\n"
        "print(solution, {'sympy', 'symderive'} & {*sys.modules})"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == ("[1. 2.] set()\n", "")


def test_the_source_holds_only_what_the_formula_needs():
    source = sd.lambdify((A, x), A * x).source
    assert "scipy" not in source
    assert "class Operator" not in source


@pytest.mark.parametrize(
    "name",
    [
        "np",
        "given",
        "lambda",
        "sum",
        "chain",
        "2x",
        "λ",
        "a b",
        '"""',
        "x'); 1/0; ('",
        "a\n1/0",
        "\\",
    ],
)
def test_a_name_stays_text(name):
    matrix = sp.MatrixSymbol(name, n, n)
    function = sd.lambdify((matrix, S), matrix.I * S * matrix + ops.relu(S), name=name)
    assert function([[2]], [[3]]).tolist() == [[6]]
    with pytest.raises(sd.SymderiveError) as refusal:
        function([1], [[3]])
    assert str(refusal.value).startswith(f"{name} must be n by n")


@pytest.mark.parametrize(
    ("args", "formula", "complaint"),
    [
        ((A,), OLS, "needs b"),
        ((A, A, b), OLS, "A is among the arguments twice"),
        ((A.T, b), OLS, "an argument must be a symbol"),
        (("A", "y"), OLS, "y is not a symbol of the formula, which has A, b"),
        ((), sp.Identity(n), "no argument has the size n"),
        ((x,), sp.Function("f")(x), "has no definition"),
        ((x,), x[sp.Symbol("i"), 0], "the index i has no value"),
        ((x,), 10**400 * x, "too large for float64"),
        ((x,), None, "there is no formula"),
    ],
)
def test_what_cannot_be_compiled_is_named(args, formula, complaint):
    with pytest.raises(sd.SymderiveError, match=complaint):
        sd.lambdify(args, formula)


def test_a_long_formula_compiles_and_a_very_deep_one_is_refused():
    z = sp.Symbol("z")
    assert sd.lambdify(z, sp.Add(*(z**k for k in range(600))))(0.5) == pytest.approx(2)
    deep = x
    for _ in range(400):
        deep = ops.sigmoid(deep)
    with pytest.raises(sd.SymderiveError, match="nested too deeply"):
        sd.lambdify(x, deep)


def test_maxima_and_minima_of_scalars_and_of_entries():
    y, z = sp.symbols("y z")
    clipped = x.applyfunc(lambda entry: sp.Min(1, sp.Max(0, 2**entry - 1)))
    function = sd.lambdify((x, y, z), (sp.Max(y, z, 1), sp.Min(y, z), clipped))
    largest, least, entries = function([-1, 0.5, 3], 4, -2)
    assert (largest, least, *entries) == pytest.approx((4, -2, 0, 2**0.5 - 1, 1))
