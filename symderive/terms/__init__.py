"""Frozen trees of what the author wrote, their shapes, and what is known about them."""

from symderive.terms.algebra import (
    Add,
    Apply,
    Blocks,
    Cases,
    Determinant,
    Diag,
    DiagonalOf,
    Elementwise,
    Hadamard,
    HadamardPower,
    Identity,
    IndexValue,
    Inner,
    Inverse,
    Kronecker,
    Largest,
    LogSumExp,
    MatrixFunction,
    Negate,
    Norm,
    Number,
    Ones,
    Pi,
    Power,
    Product,
    PseudoInverse,
    Quotient,
    SizeValue,
    Softmax,
    Symbol,
    Trace,
    Transpose,
    Vec,
    Zero,
)
from symderive.terms.analysis import (
    At,
    Call,
    Covariance,
    Derivative,
    Differential,
    Expectation,
    GaussianDensity,
    Optimum,
)
from symderive.terms.base import Frozen, Term
from symderive.terms.build import add, factors_of, number, product, rational, subtract, symbol
from symderive.terms.codes import Code, OverBudget, Unsupported, code_of
from symderive.terms.context import Context, Definition, Equation, Fact, Property, Random, SizeOrder
from symderive.terms.indexed import Basis, Binder, Delta, Entry, ProductOver, Stack, SumOver
from symderive.terms.sizes import ONE, SCALAR, Index, Position, Shape, ShapeError, Shifted, Size
from symderive.terms.substitute import (
    bind,
    fresh_index,
    instance,
    move_indices,
    rename,
    unfold,
    unfolding,
    varied_symbol,
)
from symderive.terms.walk import (
    children,
    free_indices,
    free_names,
    free_symbols,
    holds,
    map_children,
    size_letters,
    subterms,
)

__all__ = [
    "Add", "Apply", "At", "Basis", "Binder", "Blocks", "Call", "Cases", "Context", "Covariance",
    "Definition", "Delta", "Derivative", "Determinant", "Diag", "DiagonalOf", "Differential",
    "Elementwise", "Entry", "Equation", "Expectation", "Fact", "Frozen", "GaussianDensity",
    "Hadamard", "HadamardPower", "Identity", "Index", "IndexValue", "Inner", "Inverse", "Kronecker",
    "LogSumExp", "MatrixFunction", "Negate", "Norm", "Number", "ONE", "Ones", "Optimum", "Pi",
    "Position", "Power", "Product", "ProductOver", "Property", "PseudoInverse", "Quotient",
    "Random", "SCALAR", "Shape", "ShapeError", "Shifted", "Size", "SizeOrder", "SizeValue",
    "Softmax", "Stack", "SumOver", "Symbol", "Term", "Trace", "Transpose", "Unsupported", "Vec",
    "Zero", "add", "bind", "children", "factors_of", "free_indices", "free_names", "free_symbols",
    "fresh_index", "holds", "instance", "map_children", "move_indices", "number", "product",
    "rational", "rename", "size_letters", "subterms", "subtract", "symbol", "unfold",
    "unfolding", "varied_symbol", "Largest",
    "Code", "OverBudget", "code_of",
]  # fmt: skip
