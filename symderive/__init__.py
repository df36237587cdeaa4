"""A verifier of written matrix mathematics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symderive.api.checking import check
    from symderive.api.compiling import lambdify
    from symderive.api.derivation import Derivation
    from symderive.api.deriving import gradient, hessian, jacobian, maximize, minimize, solve
    from symderive.api.grading import grade
    from symderive.api.publishing import Lecture
    from symderive.api.verifying import verify
    from symderive.errors import SymderiveError
    from symderive.report.steps import Note, Report, Step

__version__ = "0.1.0"
__all__ = [
    "Derivation",
    "Lecture",
    "Note",
    "Report",
    "Step",
    "SymderiveError",
    "check",
    "grade",
    "gradient",
    "hessian",
    "jacobian",
    "lambdify",
    "maximize",
    "minimize",
    "solve",
    "verify",
]

# Loaded on first use: importing SymPy costs more than checking a lecture.
_HOMES = {
    "api.checking": ["check"],
    "api.compiling": ["lambdify"],
    "api.derivation": ["Derivation"],
    "api.deriving": ["gradient", "hessian", "jacobian", "maximize", "minimize", "solve"],
    "api.grading": ["grade"],
    "api.publishing": ["Lecture"],
    "api.verifying": ["verify"],
    "errors": ["SymderiveError"],
    "report.steps": ["Note", "Report", "Step"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"symderive.{home}"), name)
    raise AttributeError(f"module 'symderive' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
