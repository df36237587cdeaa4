"""The author's functions, derivatives and moments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self

from symderive.terms.algebra import Symbol, require
from symderive.terms.base import Term
from symderive.terms.operators import (
    LAID_OUT,
    NONLINEAR,
    Linearity,
    Operator,
    Trait,
)
from symderive.terms.sizes import SCALAR, Shape


class Call(Term):
    """One of the author's functions, applied; `name` is a template such as `p(#1 \\mid #2)`.

    With a `body`, it is that body with the arguments for the parameters. With none it is an
    arbitrary smooth function of the arguments alone, whose values have the shape `returns`.
    """

    name: str
    arguments: tuple[Term, ...]
    parameters: tuple[Symbol, ...] = ()
    body: Term | None = None
    returns: Shape = SCALAR

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        shapes = [argument.shape for argument in self.arguments]
        if self.body is None:
            return self.returns
        require(len(shapes) == len(self.parameters), "a function has the wrong argument count")
        for shape, parameter in zip(shapes, self.parameters, strict=True):
            fits = shape == parameter.shape
            require(fits, "a function of a {} argument is given {}", parameter.shape, shape)
        return self.body.shape


class VariableBinder(Term):
    """Base of the terms whose `variable` is bound in the fields that `scoped` names."""

    scoped: ClassVar[tuple[str, ...]] = ("body",)

    @property
    def bound(self) -> Symbol:
        variable: Symbol = self.__dict__["variable"]
        return variable

    def operands(self, *, inside: bool) -> list[Term]:
        """Returns the terms inside the variable's scope, or those outside it."""
        found: list[Term] = []
        for name, value in self._fields():
            if name != "variable" and (name in self.scoped) == inside:
                _mapped(value, found.append)
        return found

    def rebuilt(
        self, variable: Symbol, inside: Callable[[Term], Term], outside: Callable[[Term], Term]
    ) -> Self:
        changes: dict[str, Callable[[Term], Term]] = {
            "variable": lambda _: variable,
            **dict.fromkeys(self.scoped, inside),
        }
        return type(self)(*(_mapped(x, changes.get(name, outside)) for name, x in self._fields()))

    def _fields(self) -> Iterator[tuple[str, Any]]:
        return zip(self.__match_args__, self.values, strict=True)


def _mapped(value: Any, change: Callable[[Term], object]) -> Any:
    if isinstance(value, Term):
        return change(value)
    return tuple(_mapped(part, change) for part in value) if type(value) is tuple else value


class At(VariableBinder):
    """`body` where `variable` is `value`. Derivatives in the body are taken first."""

    body: Term
    variable: Symbol
    value: Term

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        wanted, given = self.variable.shape, self.value.shape
        require(wanted == given, "a {} variable cannot take a {} value", wanted, given)
        return self.body.shape


class Derivative(Term):
    """By a Symbol or an Entry of one, with every entry of that symbol free to vary.

    Of a scalar it has the variable's shape; by a scalar, the body's; of a vector by a vector it
    is the Jacobian, a row for each output. `transposed` is the other layout. A Hessian is the
    derivative of a derivative.
    """

    body: Term
    variable: Term
    transposed: bool = False

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if body.is_scalar or variable.is_scalar:
            shape = variable if body.is_scalar else body
        else:
            fits = body.is_vector and variable.is_vector
            require(fits, "the derivative of {} by {} is not a matrix", body, variable)
            shape = Shape(body.length, variable.length)
        return shape.transposed if self.transposed else shape


class Differential(Term):
    """d(operand) as `variables` vary; the differential of a variable is an arbitrary direction."""

    operand: Term
    variables: tuple[Symbol, ...]

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        return self.operand.shape


class Expectation(Term):
    """Over all the random symbols of the context."""

    operand: Term

    operator = Operator(Linearity.LINEAR, Trait.MOMENT, LAID_OUT)

    def find_shape(self) -> Shape:
        return self.operand.shape


class Covariance(Term):
    """E[(left - E left)(right - E right)ᵀ]. A variance has the same term twice."""

    left: Term
    right: Term

    operator = Operator(Linearity.BILINEAR, Trait.MOMENT, LAID_OUT)

    def find_shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        require(left.columns == right.columns, "no covariance of {} with {}", left, right)
        return Shape(left.rows, right.rows)


class GaussianDensity(Term):
    point: Term
    mean: Term
    covariance: Term

    operator = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, LAID_OUT)

    def find_shape(self) -> Shape:
        point, mean, spread = self.point.shape, self.mean.shape, self.covariance.shape
        fits = point == mean == Shape.of(point.rows) and spread == Shape(point.rows, point.rows)
        require(fits, "no density at {} with mean {} and covariance {}", point, mean, spread)
        return SCALAR
