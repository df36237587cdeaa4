"""The `derive` command: a worked solution for one formula."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from symderive.errors import SymderiveError

if TYPE_CHECKING:
    from symderive.api.derivation import Derivation

_EXAMPLES = r"""examples:
  symderive derive '\|Ax-b\|_2^2' --wrt x
  symderive derive '\|Ax-b\|_2^2 + \lambda\|x\|_2^2' --wrt x --minimize --assume '\lambda > 0'
  symderive derive '\log\det X - \operatorname{tr}(SX)' --wrt X --assume 'S symmetric'
  symderive derive '\sum_{i=1}^n \log(1 + e^{-y_i w^T x_i})' --wrt w --hessian --format latex
  symderive derive '\|x\|^2' --wrt x --minimize --subject-to 'Ax = b' --format python

Shapes are inferred from use; --assume settles what the formula leaves open.
The macro files of [tool.symderive] in pyproject.toml are used, also in LaTeX output."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = (
        "Differentiate or optimise a formula step by step. Every step is checked before it is "
        "shown.\nThe derivative is the gradient of a scalar, or the Jacobian of a vector."
    )
    parser.epilog = _EXAMPLES
    # A formula may start with a minus sign; argparse allows that only of a "negative number".
    parser._negative_number_matcher = re.compile(r"-[^-]")
    parser.add_argument("formula", metavar="FORMULA", help="LaTeX, in single quotes")
    parser.add_argument(
        "--wrt",
        action="append",
        required=True,
        metavar="SYMBOL",
        help="the variable; for an optimum, repeat it for several unknowns",
    )
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--hessian", action="store_true", help="go on to the second derivative")
    task.add_argument("--minimize", action="store_true", help="find the minimum")
    task.add_argument("--maximize", action="store_true", help="find the maximum")
    parser.add_argument(
        "--subject-to",
        action="append",
        default=[],
        metavar="CONSTRAINT",
        help="an equation or inequality for --minimize or --maximize; may be repeated",
    )
    parser.add_argument(
        "--assume",
        action="append",
        default=[],
        metavar="DECLARATION",
        help=r"such as 'A \in \mathbb{R}^{m \times n}' or 'Q positive definite'; may be repeated",
    )
    parser.add_argument(
        "--format",
        choices=("text", "latex", "markdown", "python"),
        default="text",
        help="python is a NumPy/SciPy module that computes the result (default: text)",
    )


def run(arguments: Namespace) -> int:
    from symderive.documents.sources.project import Project
    from symderive.latex.macros.expander import expanded_text
    from symderive.latex.print.spelling import Spelling

    macros = Project().macros_in(Path())
    spelling: Callable[[str], str] = str
    if macros.meanings:
        spelling = Spelling(macros, [arguments.formula, *arguments.subject_to, *arguments.assume])
        arguments.formula = expanded_text(arguments.formula, macros)
        for texts in (arguments.wrt, arguments.subject_to, arguments.assume):
            texts[:] = [expanded_text(text, macros) for text in texts]
    print(_formatted(_derived(arguments), arguments.format, spelling))
    return 0


def _derived(arguments: Namespace) -> Derivation:
    # Imported here, so that --help does not wait for SymPy.
    from symderive.api import deriving

    formula, unknowns, assume = arguments.formula, arguments.wrt, arguments.assume
    if arguments.minimize or arguments.maximize:
        solve = deriving.minimize if arguments.minimize else deriving.maximize
        return solve(formula, unknowns, subject_to=arguments.subject_to, assume=assume)
    if arguments.subject_to or len(unknowns) > 1:
        raise SymderiveError("constraints and several variables need --minimize or --maximize")
    work = deriving.hessian if arguments.hessian else deriving.derivative
    return work(formula, unknowns[0], assume=assume)


def _formatted(derivation: Derivation, form: str, spelling: Callable[[str], str]) -> str:
    from symderive.api.compiling import compile_terms

    worked = derivation.worked
    if form == "python":
        if not worked.results:
            raise SymderiveError("there is no closed form to compile; --format text shows why")
        name = "solution" if worked.task in ("minimize", "maximize") else worked.task
        return compile_terms(worked.results, worked.context, name=name).source.rstrip()
    if form == "markdown":
        return derivation.markdown(spelling)
    return derivation.latex(spelling) if form == "latex" else str(derivation)
