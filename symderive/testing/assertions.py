"""The assertions: what each asks of a function, in terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypedDict, Unpack

import numpy as np

from symderive import terms as t
from symderive.api.compiling import find_argument, label, listed_arguments
from symderive.api.inputs import Inputs, listed
from symderive.api.models import Model, as_written, read_model
from symderive.api.verifying import verify
from symderive.errors import SymderiveError
from symderive.judge.verdicts import Verdict
from symderive.latex.print.plain import plain
from symderive.report.steps import Step
from symderive.terms import Fact, Property, Term
from symderive.testing.checking import cross_check
from symderive.testing.exact import Array
from symderive.testing.frameworks import styles_for
from symderive.testing.parameters import declared_parameters, parameters_of
from symderive.testing.runs import Output, Subject

Function = Callable[..., Any]

_GUESSED = "Unless `assume` declares it, a capital is a matrix and a small letter is not"


def _symmetric_part(matrix: Array) -> Array:
    return (matrix + matrix.T) / 2


# A variable with such a property moves in fewer directions, and only those fix its gradient.
_PROJECTIONS: dict[Property, Callable[[Array], Array]] = {
    Property.DIAGONAL: lambda matrix: np.diag(matrix.diagonal()),
    Property.LOWER_TRIANGULAR: np.tril,
    Property.UPPER_TRIANGULAR: np.triu,
    Property.SKEW: lambda matrix: (matrix - matrix.T) / 2,
    Property.SYMMETRIC: _symmetric_part,
    Property.POSITIVE_DEFINITE: _symmetric_part,
    Property.POSITIVE_SEMIDEFINITE: _symmetric_part,
}


class Options(TypedDict, total=False):
    """How a function is called and compared.

    `args` lists the symbols in the order of the function's parameters, if their names differ.
    `assume` is as for `verify`. Vectors are passed 1-D unless `columns`. `dtype` is NumPy's,
    PyTorch's or JAX's. `rtol` replaces the tolerance that it and the formula's conditioning give.
    """

    args: Any
    assume: Any
    dtype: Any
    columns: bool
    rtol: float
    seed: int


def assert_identity(left: Any, right: Any, assume: Any = ()) -> None:
    """Pass if `verify` finds the claim proved or tested."""
    __tracebackhide__ = True
    _assert_holds(verify(left, right, assume))


def assert_inequality(left: Any, right: Any, assume: Any = (), relation: str = "<=") -> None:
    """Pass if `verify` finds, proved or tested, that the sides stand in the relation."""
    __tracebackhide__ = True
    _assert_holds(verify(left, right, assume, relation))


def _assert_holds(step: Step) -> None:
    __tracebackhide__ = True
    if step.verdict not in (Verdict.PROVED, Verdict.TESTED):
        raise AssertionError(str(step))


def assert_matches(function: Function, formula: Any, **options: Unpack[Options]) -> None:
    """Pass if `function` computes `formula`. For a tuple of formulas it returns a tuple."""
    __tracebackhide__ = True
    model = _read(function, formula, [], options)
    inputs = model.inputs
    outputs = [Output(term, _parts(term, "the term", inputs)) for term in inputs.terms]
    _check(function, outputs, formula, model, ", ".join(map(_shown, inputs.terms)), options)


def assert_gradient(
    function: Function, objective: Any, wrt: Any, **options: Unpack[Options]
) -> None:
    """Pass if `function` computes the gradient, which has the shape of `wrt`.

    For a tuple of variables it returns a tuple. A vector objective has a Jacobian, with a row for
    each output.
    """
    __tracebackhide__ = True
    _check_derivative(function, objective, wrt, 1, options)


def assert_hessian(
    function: Function, objective: Any, wrt: Any, **options: Unpack[Options]
) -> None:
    """Pass if `function` computes the second derivative of a scalar by a vector or a scalar."""
    __tracebackhide__ = True
    _check_derivative(function, objective, wrt, 2, options)


def _check_derivative(
    function: Function, objective: Any, wrt: Any, order: int, options: Options
) -> None:
    __tracebackhide__ = True
    variables = listed_arguments(wrt)
    model = _read(function, objective, variables, options)
    inputs = model.inputs
    if len(inputs.terms) != 1 or not variables:
        raise SymderiveError("a derivative needs one objective and at least one variable")
    (term,), symbols = inputs.terms, [find_argument(item, *inputs) for item in variables]
    outputs = [_derivative(term, symbol, order, inputs) for symbol in symbols]
    kind = "Hessian" if order == 2 else "gradient" if term.shape.is_scalar else "Jacobian"
    names = ", ".join(label(symbol, inputs.names) for symbol in symbols)
    several = variables if len(variables) > 1 else wrt
    _check(function, outputs, several, model, f"the {kind} of {_shown(term)} by {names}", options)


def _derivative(objective: Term, variable: Term, order: int, inputs: Inputs) -> Output:
    def derivative(term: Term) -> Term:
        first = _slope(term, variable)
        return first if order == 1 else _slope(first, variable)

    name, context = label(variable, inputs.names), inputs.context
    names = t.free_names(objective) | t.free_names(t.unfold(objective, context.definitions))
    if not isinstance(variable, t.Symbol) or variable.name not in names:
        raise SymderiveError(f"{name} is not a variable of {_shown(objective)}")
    shape = _slope(t.number(0), variable).shape
    if order == 2 and not (objective.shape.is_scalar and shape.is_vector):
        raise SymderiveError(
            f"a Hessian needs a scalar and a vector, not {objective.shape} and {shape}"
        )
    parts = _parts(objective, "the part that comes from", inputs)
    output = Output(derivative(objective), {k: derivative(part) for k, part in parts.items()})
    if output.term.shape == variable.shape:
        for held, project in _PROJECTIONS.items():
            if Fact(variable, held) in context.facts:
                return output._replace(project=project)
    return output


def _slope(term: Term, variable: Term) -> Term:
    """A family such as z_i, x_i or A_ij varies as the array that holds it, a row for each i."""
    positions = variable.positions if isinstance(variable, t.Symbol) else ()
    indices = [at for at in positions if isinstance(at, t.Index)]
    slope = t.Derivative(term, variable)
    if not indices:
        return slope
    first, *rest = indices
    if term.shape.is_scalar and variable.shape.columns == t.ONE and not rest:
        return t.Stack(first, t.Transpose(slope), "down")
    if term.shape.is_scalar and variable.shape.is_scalar and len(rest) == 1:
        return t.Stack(first, t.Stack(rest[0], slope, "across"), "down")
    if term.shape.columns == t.ONE and variable.shape.is_scalar and not rest:
        return t.Stack(first, slope, "across")
    raise SymderiveError(f"the derivative by all of {_shown(variable)} is not a matrix")


def _parts(term: Term, opening: str, inputs: Inputs) -> dict[str, Term]:
    def summands(part: Term, scaled: Callable[[Term], Term]) -> Iterator[tuple[Term, Term]]:
        match part:
            case t.Add(parts):
                yield from (pair for summand in parts for pair in summands(summand, scaled))
            case t.Negate(inner):
                yield from summands(inner, lambda x: scaled(t.Negate(x)))
            case t.Product(scale, t.Add() as inner) if scale.shape.is_scalar:
                yield from summands(inner, lambda x: scaled(t.Product(scale, x)))
            case _:
                yield part, scaled(part)

    pairs = list(summands(t.unfold(term, inputs.context.definitions), lambda x: x))
    return {f"{opening} {_shown(part)}": whole for part, whole in pairs if len(pairs) > 1}


def _shown(term: Term) -> str:
    return plain(as_written(term))


def _read(function: Function, formula: Any, variables: list[Any], options: Options) -> Model:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"{unknown[0]} is not one of {', '.join(Options.__annotations__)}")
    if not callable(function):
        raise SymderiveError(f"the first argument must be a function, not {function}")
    names = [parameter.name for parameter in declared_parameters(function)]
    symbols = [*variables, *listed_arguments(options.get("args"))]
    try:
        model = read_model(listed(formula), [*symbols, *names], options.get("assume", ()))
    except t.ShapeError as error:
        raise t.ShapeError(f"{error}. {_GUESSED}" if isinstance(formula, str) else error) from None
    terms, context, _ = model.inputs
    for term in terms:
        for part in t.subterms(t.unfold(term, context.definitions)):
            if isinstance(part, t.Call):
                raise t.Unsupported(
                    f"{_shown(part)} has no definition to test with; give one in assume"
                )
    return model


def _check(
    function: Function,
    outputs: list[Output],
    asked: Any,
    model: Model,
    what: str,
    options: Options,
) -> None:
    """The function returns a tuple if a tuple was `asked` for."""
    __tracebackhide__ = True
    styles, rtol = list(styles_for(function, options.get("dtype"))), options.get("rtol")
    if rtol is not None and not 0 < rtol < 1:
        raise SymderiveError(f"rtol must be between 0 and 1, not {rtol}")
    if loose := sorted(index.name for output in outputs for index in t.free_indices(output.term)):
        raise SymderiveError(f"the index {loose[0]} has no value: sum over it, or put in a number")
    parameters = parameters_of(function, listed_arguments(options.get("args")), model.inputs)
    is_several, columns = isinstance(asked, list | tuple), options.get("columns", False)
    subject = Subject(
        function, parameters, outputs, is_several, styles[0], columns, rtol, frozenset(model.labels)
    )
    cross_check(subject, styles, model, what, options.get("seed", 0))
