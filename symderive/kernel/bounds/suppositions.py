"""What a theory supposes to be nonnegative, and what a proof of an inequality has to show."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel.algebra import constant, minus
from symderive.kernel.labels import JOINT, is_fixed, label, sort_of
from symderive.kernel.lowering import Lowering
from symderive.kernel.networks import Poly, certainly_positive
from symderive.kernel.positions import is_within
from symderive.terms import ONE, Curvature, Fact, Inequality, Property, Shape, Size, Term

PROBE = r"\mathrm{probe}"
_ENTRYWISE = (Property.POSITIVE, Property.NONNEGATIVE)
_DEFINITE = (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)
_STRICT = (Property.POSITIVE, Property.POSITIVE_DEFINITE)

Source = Fact | Inequality | Curvature | None


class Supposition(NamedTuple):
    """`poly` is not negative for any values of its free labels. It may be a `matrix` at a probe."""

    poly: Poly
    strict: bool
    source: Source = None
    matrix: tuple[Poly, Size] | None = None


class Suppositions:
    """A probe is an arbitrary nonzero vector. Each size has one, and no hypothesis mentions it."""

    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.atoms = lowering, lowering.atoms
        self.known: list[Supposition] = []
        self.constants: dict[Curvature, Poly] = {}
        self.probes: dict[Size, Poly] = {}
        self._written: set[int] = set()

    def suppose(self, term: Term, held: Property, source: Source) -> None:
        if held in _ENTRYWISE or held in _DEFINITE:
            poly, strict = self.lowering.of(term), held in _STRICT
            is_matrix = held in _DEFINITE and not term.shape.is_scalar
            matrix = (poly, term.shape.rows) if is_matrix else None
            for part in self.to_show(poly, term.shape, is_matrix):
                self.known.append(Supposition(part, strict, source, matrix))

    def curve(self, curvature: Curvature, modulus: Term | None) -> None:
        if modulus is None and curvature.kind in ("smooth", "Lipschitz"):
            return
        self.constants[curvature] = {} if modulus is None else self.lowering.of(modulus)
        if modulus is not None:
            strict = curvature.kind == "strongly convex"
            self.known.append(Supposition(self.constants[curvature], strict, curvature))

    def to_show(self, gap: Poly, shape: Shape, semidefinite: bool) -> list[Poly]:
        """The polys that are nonnegative just if the gap is, given that a matrix is symmetric."""
        atoms = self.atoms
        if semidefinite and not shape.is_scalar:
            return [self.form(gap, shape.rows)]
        axes = zip((atoms.row(shape.rows), atoms.column(shape.columns)), shape, strict=True)
        short = {axis: places for axis, size in axes if (places := atoms.written_out(size))}
        cells = product(*short.values())
        return [atoms.renamed(gap, dict(zip(short, cell, strict=True))) for cell in cells]

    def probe(self, size: Size) -> Poly:
        if size not in self.probes:
            self.probes[size] = self.lowering.symbol(t.Symbol(PROBE, Shape(size, ONE)))
        return self.probes[size]

    def form(self, matrix: Poly, size: Size) -> Poly:
        """vᵀMv at the probe."""
        atoms, probe = self.atoms, self.probe(size)
        joint = {atoms.row(size): label(JOINT, atoms.sort(size))}
        return atoms.joined(probe, joint, atoms.product(matrix, probe, size), joint)

    def finish(self) -> None:
        """Add what holds of every size, once all the terms are lowered."""
        atoms, lowering = self.atoms, self.lowering
        for order in lowering.size_orders:
            gap = atoms.size_value(order.larger.minus(order.smaller).minus(int(order.strict)))
            self.known.append(Supposition(gap, False))
        for size in [size for size in atoms.sizes if size != ONE and certainly_positive(size)]:
            self.known.append(Supposition(self.form(atoms.identity(size), size), True))
            if size.letter:
                self.known.append(Supposition(minus(atoms.size_value(size), constant(1)), False))
        for term, poly in list(lowering.done.items()):
            if isinstance(term, t.Call) and _is_hessian(term):
                atoms.state(poly, atoms.transposed(poly))
        self._written = {x for piece in atoms.pieces for f in piece for x in f[1] if is_fixed(x)}

    def exists(self, fixed: int) -> bool:
        """A position that the author writes is presupposed to exist. No other may be made up."""
        size = self.atoms.sizes[sort_of(fixed)]
        return fixed in self._written or is_within(self.atoms.position_of(fixed), size)


def _is_hessian(call: t.Call) -> bool:
    """Of a function with numbers for values, since no rule gives any other a second Jacobian."""
    if len(call.arguments) != 1 or call.name.split(" ∂")[1:] != ["0", "0"]:
        return False
    rows, columns = call.arguments[0].shape
    return columns == ONE and call.shape == Shape(rows, rows)
