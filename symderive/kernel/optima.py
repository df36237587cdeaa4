"""Minima and minimisers, up to constants, scales and increasing maps."""

from __future__ import annotations

from symderive.kernel import scalars, signs
from symderive.kernel.algebra import least_coefficient, merged, minus, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.factoring import common_part, factorise
from symderive.kernel.networks import Poly
from symderive.terms import Symbol


def least_value(atoms: Atoms, objective: Poly, variable: Symbol) -> Poly:
    scale, rest, offset = _affine(atoms, objective, variable.name)
    if not rest:
        return offset
    return plus(atoms.times(scale, _atom(atoms, "min", rest, variable)), offset)


def minimiser(atoms: Atoms, objective: Poly, variable: Symbol) -> Poly:
    """Objectives that order all points alike have the same minimiser."""
    _, rest, _ = _affine(atoms, objective, variable.name)
    for step in (_logarithm, _inside, _logarithm, _inside):
        if rest:
            _, rest, _ = _affine(atoms, step(atoms, rest), variable.name)
    return _atom(atoms, "argmin", rest, variable)


def _affine(atoms: Atoms, objective: Poly, name: str) -> tuple[Poly, Poly, Poly]:
    """A positive scale, what it multiplies, and the terms that do not hold the variable."""
    varying = {m: c for m, c in objective.items() if name in atoms.names_in([m])}
    if not varying:
        return {}, {}, objective
    common = tuple(
        (piece, power)
        for piece, power in common_part(varying)
        if name not in atoms.names_in([((piece, 1),)])
        and signs.is_positive(atoms, {((piece, power),): 1})
    )
    unit = least_coefficient(varying)
    rest = scaled({merged(m, common, -1): c for m, c in varying.items()}, 1 / unit)
    return scaled({common: 1}, unit), rest, minus(objective, varying)


def _logarithm(atoms: Atoms, objective: Poly) -> Poly:
    """Of an objective that is never 0 and keeps one sign."""
    sign = signs.sign_of(atoms, objective)
    if len(objective) > 1 or not sign or not signs.is_nonzero(atoms, objective):
        return objective
    return scaled(scalars.logarithm(atoms, objective), sign)


def _inside(atoms: Atoms, objective: Poly) -> Poly:
    """F for log F, and for a power of an F that is never negative; F² for those of |F|."""
    scale, powers = factorise(atoms, objective)
    factor = atoms.lone(powers[0][0]) if len(powers) == 1 else None
    kind = atoms.kind(factor)
    if not factor or not (kind == "abs" or (kind == "log" and powers[0][1] == 1)):
        return objective
    (inner,) = atoms.arguments_of(*factor[:2])
    sign = signs.base_sign(atoms, inner)
    size = scaled(inner, sign) if sign else atoms.raised(inner, 2)
    return scaled(size, 1 if scale * powers[0][1] > 0 else -1)


def _atom(atoms: Atoms, kind: str, objective: Poly, variable: Symbol) -> Poly:
    axes = atoms.axes(variable.shape) if kind == "argmin" else []
    return atoms.use(atoms.whole(kind, variable, [objective], axes))[0]
