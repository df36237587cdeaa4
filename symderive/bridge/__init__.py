"""SymPy expressions to terms, and back."""

from symderive.bridge.assumptions import context_from_sympy
from symderive.bridge.names import Names
from symderive.bridge.reading import from_sympy
from symderive.bridge.writing import to_sympy

__all__ = ["Names", "context_from_sympy", "from_sympy", "to_sympy"]
