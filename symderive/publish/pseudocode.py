"""A Python function as pseudocode: latexify lays it out, and we correct its matrix algebra."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from typing import Any

from latexify import codegen, exceptions, parser, transformers

from symderive.errors import SymderiveError

_MODULES = {"np", "numpy", "np.linalg", "numpy.linalg", "scipy.linalg", "math"}
_SELF_BRACKETED = {"dot", "norm", "outer", "solve"}
_ENTRYWISE = {"abs", "fabs", "exp", "log", "sqrt"}


def pseudocode(
    function: Callable[..., Any],
    axes: Mapping[str, int],
    dress: Callable[[str], str],
    transpose: str,
) -> list[str]:
    """Lines of LaTeX. `axes` counts those of each declared name, and `dress` styles a vector."""
    name = getattr(function, "__name__", repr(function))
    try:
        tree = parser.parse_function(function)
        for transformer in (transformers.DocstringRemover(), transformers.AugAssignReplacer()):
            tree = transformer.visit(tree)
        expressions = _Expressions(dict(axes), dress, transpose)
        expressions.learn(tree)
        latex: str = _Statements(expressions).visit(tree)
    except (exceptions.LatexifyError, OSError, TypeError, SyntaxError) as error:
        raise SymderiveError(f"latexify cannot typeset {name}: {error}") from error
    body = latex.removeprefix(r"\begin{array}{l} ").removesuffix(r" \end{array}")
    return body.replace(r"\mathbf{else} \\ ", "\\mathbf{else}\n").splitlines()


def _library_name(function: ast.expr) -> str:
    """Such as inv, for np.linalg.inv; empty for a function of the author's own."""
    module, _, name = ast.unparse(function).rpartition(".")
    return name if module in _MODULES else ""


class _Statements(codegen.IPythonAlgorithmicCodegen):  # type: ignore[misc]
    _LINE_BREAK = "\n"

    def __init__(self, expressions: _Expressions) -> None:
        super().__init__(use_math_symbols=True)
        self._expression_codegen = expressions

    def visit_FunctionDef(self, node: ast.FunctionDef) -> str:
        names = [argument.arg for argument in node.args.args]
        plain = ", ".join(self._identifier_converter.convert(name)[0] for name in names)
        dressed = ", ".join(self._expression_codegen.visit(ast.Name(name)) for name in names)
        return str(super().visit_FunctionDef(node)).replace(f"({plain})", f"({dressed})", 1)


class _Expressions(codegen.ExpressionCodegen):  # type: ignore[misc]
    """Left alone, latexify prints @ as it does *, and drops the brackets of (A @ B).T."""

    def __init__(self, axes: dict[str, int], dress: Callable[[str], str], transpose: str) -> None:
        super().__init__(use_math_symbols=True)
        self.axes, self.dress, self.transpose = axes, dress, transpose
        self.arrays: set[str] = set()

    def learn(self, tree: ast.AST) -> None:
        """Note the names that are assigned a known shape, or multiplied as arrays."""
        for node in ast.walk(tree):
            match node:
                case ast.Assign([ast.Name(name)], value) if count := self.count_axes(value):
                    self.axes.setdefault(name, count)
                case ast.BinOp(left, ast.MatMult(), right):
                    self.arrays |= {side.id for side in (left, right) if isinstance(side, ast.Name)}

    def count_axes(self, node: ast.expr) -> int | None:
        match node:
            case ast.Name(name):
                return self.axes.get(name)
            case ast.Attribute(operand, "T") | ast.UnaryOp(_, operand):
                return self.count_axes(operand)
            case ast.Call(function, [*_, last]) if _library_name(function) in ("inv", "solve"):
                return self.count_axes(last)
            case ast.Call(function, _) if _library_name(function) == "outer":
                return 2
            case ast.Call(function, [operand]) if _library_name(function) in _ENTRYWISE:
                return self.count_axes(operand)
            case ast.Subscript(operand, ast.Name() | ast.Constant()):
                return count - 1 if (count := self.count_axes(operand)) else None
            case ast.BinOp(left, operator, right):
                first, second = self.count_axes(left), self.count_axes(right)
                if isinstance(operator, ast.MatMult):
                    return first + second - 2 if first and second else None
                return max(first or 0, second or 0) or None
        return None

    def is_array(self, node: ast.expr) -> bool:
        match node, self.count_axes(node):
            case _, int(count):
                return count > 0
            case ast.Name(name), _:
                return name in self.arrays
        return False

    def bracketed(self, node: ast.expr, bare: bool) -> str:
        bare |= isinstance(node, ast.Call) and _library_name(node.func) in _SELF_BRACKETED
        return str(self.visit(node)) if bare else rf"\left( {self.visit(node)} \right)"

    def base(self, node: ast.expr) -> str:
        return self.bracketed(node, isinstance(node, ast.Name))

    def visit_Constant(self, node: ast.Constant) -> str:
        digits, _, exponent = repr(node.value).partition("e")
        if not (isinstance(node.value, float) and exponent):
            return str(super().visit_Constant(node))
        power = f"10^{{{int(exponent)}}}"
        return power if digits == "1" else rf"\left( {digits} \times {power} \right)"

    def visit_Name(self, node: ast.Name) -> str:
        latex = str(super().visit_Name(node))
        return self.dress(latex) if self.axes.get(node.id) == 1 else latex

    def visit_Attribute(self, node: ast.Attribute) -> str:
        if node.attr == "T":
            # NumPy's transpose leaves a vector as it is.
            is_vector = self.count_axes(node.value) == 1
            return self.base(node.value) + ("" if is_vector else f"^{{{self.transpose}}}")
        if ast.unparse(node.value) in _MODULES:
            return str(super().visit_Name(ast.Name(node.attr)))
        return f"{self.base(node.value)}.{super().visit_Name(ast.Name(node.attr))}"

    def visit_Subscript(self, node: ast.Subscript) -> str:
        if isinstance(node.value, ast.Name):
            return f"{super().visit_Name(node.value)}_{{{self.visit_indices(node.slice)}}}"
        return f"{self.base(node.value)}_{{{self.visit_indices(node.slice)}}}"

    def visit_indices(self, node: ast.expr) -> str:
        return ", ".join(map(self.visit, node.elts if isinstance(node, ast.Tuple) else [node]))

    def visit_Call(self, node: ast.Call) -> str:
        if node.keywords:
            raise exceptions.LatexifyNotSupportedError(
                f"it would drop the keyword arguments of {ast.unparse(node)}"
            )
        name = ast.unparse(node.func).rpartition(".")[2]
        if name in _ENTRYWISE and 2 in map(self.count_axes, node.args):
            raise exceptions.LatexifyNotSupportedError(
                f"{ast.unparse(node)} would read as a function of the matrix, not of each entry"
            )
        match _library_name(node.func), node.args:
            case "inv", [operand]:
                return f"{self.base(operand)}^{{-1}}"
            case "solve", [matrix, side]:
                return rf"\left( {self.base(matrix)}^{{-1}} {self.factor(side, None)} \right)"
            case "dot", [left, right]:
                return self.bracketed(ast.BinOp(left, ast.MatMult(), right), bare=False)
            case "pow" | "power", [base, exponent]:
                return self.visit_BinOp(ast.BinOp(base, ast.Pow(), exponent))
            case "trace", [operand]:
                return rf"\operatorname{{tr}} {self.bracketed(operand, bare=False)}"
            case "outer", [left, right]:
                return rf"\left( {self.base(left)} {self.base(right)}^{{{self.transpose}}} \right)"
            case "norm", [operand]:
                kind = "_F" * (self.count_axes(operand) == 2)
                return rf"\left\| {self.visit(operand)} \right\|{kind}"
        match ast.unparse(node.func).rpartition("."), node.args:
            case ("", _, "range"), [stop]:
                return self.integers(ast.Constant(0), stop)
            case ("", _, "range"), [start, stop]:
                return self.integers(start, stop)
            case (module, _, _), _ if module and module not in _MODULES:
                # latexify would take the method of A.sum() or x.max() for a function.
                return rf"{self.visit(node.func)}({', '.join(map(self.visit, node.args))})"
        return str(super().visit_Call(node))

    def integers(self, start: ast.expr, stop: ast.expr) -> str:
        last: ast.expr
        match stop:
            case ast.BinOp(last, ast.Add(), ast.Constant(1)):
                pass
            case ast.Constant(int(count)):
                last = ast.Constant(count - 1)
            case _:
                last = ast.BinOp(stop, ast.Sub(), ast.Constant(1))
        return rf"\{{{self.visit(start)}, \dots, {self.visit(last)}\}}"

    def visit_IfExp(self, node: ast.IfExp) -> str:
        """On one line: latexify's table of cases makes an algorithm hard to scan."""
        first, test, second = map(self.visit, (node.body, node.test, node.orelse))
        return rf"\left( {first} \ \mathbf{{if}} \ {test} \ \mathbf{{else}} \ {second} \right)"

    def visit_BinOp(self, node: ast.BinOp) -> str:
        if isinstance(node.op, ast.Pow) and self.is_array(node.left):
            return rf"{self.base(node.left)}^{{\odot {self.visit(node.right)}}}"
        if isinstance(node.op, ast.Pow) and isinstance(node.left, ast.Attribute | ast.Call):
            return f"{self.base(node.left)}^{{{self.visit(node.right)}}}"
        if not isinstance(node.op, ast.Mult | ast.MatMult):
            return str(super().visit_BinOp(node))
        left, right = self.factor(node.left, node.op), self.factor(node.right, None)
        counts = self.count_axes(node.left), self.count_axes(node.right)
        if isinstance(node.op, ast.Mult):
            if counts in ((2, 1), (1, 2)):
                # NumPy scales the columns, on whichever side the vector stands.
                matrix, vector = (node.left, node.right)[:: 1 if counts == (2, 1) else -1]
                scales = self.bracketed(vector, bare=False)
                return rf"{self.base(matrix)} \operatorname{{diag}} {scales}"
            if self.is_array(node.left) and self.is_array(node.right):
                return rf"{left} \odot {right}"
            return rf"{left} \times {right}" if right[0].isdigit() else rf"{left} \, {right}"
        if counts == (1, 2):
            return f"{self.base(node.right)}^{{{self.transpose}}} {self.base(node.left)}"
        if counts == (1, 1):
            return f"{self.base(node.left)}^{{{self.transpose}}} {right}"
        # A dot is right for vectors and matrices alike, where their shapes are not declared.
        return f"{left} {right}" if counts[0] == 2 else rf"{left} \cdot {right}"

    def factor(self, node: ast.expr, joins: ast.operator | None) -> str:
        match node:
            case ast.BinOp(_, operator, _):
                alike = type(operator) is type(joins) and self.count_axes(node) != 1
                return self.bracketed(node, alike or isinstance(operator, ast.Pow | ast.Div))
            case ast.UnaryOp() | ast.Compare() | ast.BoolOp():
                return self.bracketed(node, bare=False)
        return str(self.visit(node))
