"""Terms to normal forms."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import product as every_pair
from itertools import starmap
from typing import Any

from symderive import terms as t
from symderive.kernel import matrices, scalars, signs
from symderive.kernel.algebra import minus, plus, require_short
from symderive.kernel.arranging import Arranging
from symderive.kernel.atoms import Atoms
from symderive.kernel.determinants import determinant
from symderive.kernel.domains import Domains, outside_optima
from symderive.kernel.labels import Label, is_fixed, sort_of
from symderive.kernel.marginals import Marginals
from symderive.kernel.moments import Moments
from symderive.kernel.networks import Head, Poly
from symderive.kernel.positions import Positions
from symderive.terms import ONE, Context, Fact, Property, Shape, Term, Unsupported, is_euclidean
from symderive.terms.walk import free_indices, free_names, subterms


class Lowering:
    """Terms must hold no derivative. `presupposed` gathers what they need to be defined."""

    def __init__(
        self,
        rules: Mapping[type[Term], Callable[[Lowering, Any], Poly]],
        atoms: Atoms,
        context: Context,
        worked_out: Callable[[Term], Term],
        declared: dict[str, tuple[Fact, ...]],
    ) -> None:
        self.rules, self.atoms, self.worked_out = rules, atoms, worked_out
        self.positions, self.size_orders = Positions(atoms), context.size_orders
        self.stated_bounds = context.bounds
        self.facts = context.facts
        self.arranging = Arranging(atoms, self.positions, self.of)
        self.moments = Moments(atoms, context, self._stated_moment)
        # Symmetric, skew and diagonal symbols are built that way, and need no laws.
        self.built: dict[str, Property] = {}
        self.triangular: set[Term] = set()
        self.presupposed: list[Fact] = []
        self.done: dict[Term, Poly] = {}
        self.domains = Domains(self, declared, frozenset(self.moments.randoms))
        self.marginals = Marginals(self, context.joint)

    def of(self, term: Term) -> Poly:
        if term not in self.done:
            self.done[term] = term.shape and self.rules[type(term)](self, term)
            require_short(self.done[term])
        return self.done[term]

    def presuppose(self, terms: list[Term]) -> None:
        """What is invertible or positive anywhere is known everywhere, whatever the order."""
        parts = outside_optima(terms)
        partial_sums = [
            p for p in parts if isinstance(p, t.SumOver | t.ProductOver) and any(p.values[2:])
        ]
        partial = {binder.index for binder in partial_sums}
        partial |= {part.index for part in parts if isinstance(part, t.Series)}
        whole = [part for part in parts if not partial or partial.isdisjoint(free_indices(part))]
        for part in whole:
            if isinstance(part, t.Inverse) and not part.shape.is_scalar:
                self.of(part)
        logarithms = [p.operand for p in whole if isinstance(p, t.Apply) and p.function == "log"]
        for inside in sorted(logarithms, key=lambda term: len(subterms(term))):
            self.require(inside, Property.POSITIVE)
        if any(isinstance(part, t.IndexValue) for part in parts):
            # A geometric sum has its closed form only where the ratio is known not to be 1.
            for part in whole:
                if isinstance(part, t.Quotient) and not free_indices(part.denominator):
                    self.require(part.denominator, Property.NONZERO)
        for part in whole:
            if isinstance(part, t.Power) and not free_names(part.exponent):
                self.of(part)
        for part in whole:
            if isinstance(part, t.Optimum):
                self.domains.presuppose(part)

    def symbol(self, symbol: t.Symbol) -> Poly:
        return self.entry_by_entry(self._symbol(symbol), symbol.shape)

    def _symbol(self, symbol: t.Symbol) -> Poly:
        shifts, member = self.positions.of_member(symbol)
        built, axes, count = self.built.get(symbol.name), self.atoms.axes(symbol.shape), len(member)
        symmetries = ((*range(count), count + 1, count),) if built is Property.SYMMETRIC else ()
        detail = symbol.name, symbol.shape, shifts, built
        head = self.atoms.head(detail, Head("symbol", detail, (), symmetries, free_names(symbol)))
        if built is Property.DIAGONAL:
            entries = self.atoms.network((head, (*member, axes[0]), 1))
            return self.atoms.times(self.atoms.identity(symbol.shape.rows), entries)
        poly = self.atoms.network((head, (*member, *axes), 1))
        return minus(poly, self.atoms.transposed(poly)) if built is Property.SKEW else poly

    def entry_by_entry(
        self, poly: Poly, shape: Shape, function: Callable[[Poly], Poly] = lambda poly: poly
    ) -> Poly:
        """Apply a function of one number, at each position of the axes that are written out."""
        atoms = self.atoms
        if not atoms.explicit:
            return function(poly)
        axes = {atoms.row(shape.rows): shape.rows, atoms.column(shape.columns): shape.columns}
        short = {axis: places for axis, size in axes.items() if (places := atoms.written_out(size))}
        cells = [dict(zip(short, places, strict=True)) for places in every_pair(*short.values())]
        return plus(*(
            atoms.times(function(atoms.renamed(poly, cell)), *starmap(atoms.delta, cell.items()))
            for cell in cells
        ))  # fmt: skip

    def require(self, term: Term, needed: Property, shown: Term | None = None) -> None:
        """Presuppose a sign of every entry, unless it is known."""
        atoms = self.atoms

        def assume(entry: Poly) -> Poly:
            nonzero = needed is Property.NONNEGATIVE or signs.is_nonzero(atoms, entry)
            nonnegative = needed is Property.NONZERO or signs.sign_of(atoms, entry) == 1
            if not (nonzero and nonnegative):
                self.presupposed.append(Fact(shown or term, needed))
            if not nonzero:
                signs.assume_nonzero(atoms, entry)
            if not nonnegative:
                if signs.sign_of(atoms, entry) == -1:
                    raise Unsupported("the step takes a root or logarithm of something negative")
                scalars.assume_nonnegative(atoms, entry)
            return {}

        self.entry_by_entry(self.of(term), term.shape, assume)

    def power(self, base: Term, exponent: Term) -> Poly:
        """Entry by entry. Powers are taken before multiplying out, which would hide the factors."""
        atoms, power = self.atoms, self.of(exponent)
        value = power.get((), 0) if power.keys() <= {()} else None
        if value is not None and value < 0:
            self.require(base, Property.NONZERO)
        if value is not None and isinstance(base, t.Norm) and is_euclidean(base):
            square = self.of(t.Inner(base.operand, base.operand))
            if value % 2 == 0:
                return scalars.integer_power(atoms, square, int(value) // 2)
            scalars.assume_nonnegative(atoms, square)
            return scalars.magnitude(atoms, square, Fraction(value, 2))
        poly, shape = self.of(base), base.shape
        if value is not None and value.denominator == 1:
            return self.entry_by_entry(
                poly, shape, lambda x: scalars.integer_power(atoms, x, int(value))
            )
        if value is not None:
            self.require(base, Property.NONNEGATIVE)
            return self.entry_by_entry(poly, shape, lambda x: scalars.magnitude(atoms, x, value))
        if scalars.is_count(atoms, power):
            if min(power.values()) < 0:
                self.require(base, Property.NONZERO)
            return self.entry_by_entry(poly, shape, lambda x: scalars.count_power(atoms, x, power))
        return self.of(t.Apply("exp", t.Product(exponent, t.Apply("log", base))))

    def function(self, name: str, inside: Term) -> Poly:
        if name == "sqrt":
            return self.power(inside, t.number(Fraction(1, 2)))
        if name == "log":
            self.require(inside, Property.POSITIVE)
        function = scalars.FUNCTIONS[name]
        return self.entry_by_entry(self.of(inside), inside.shape, lambda x: function(self.atoms, x))

    def inverse(self, term: Term) -> Poly:
        if term.shape.is_scalar:
            return self.power(term, t.number(-1))
        size = term.shape.rows
        if not self.of(term):
            raise Unsupported("the step inverts a matrix that is 0")
        if not matrices.is_invertible(self.atoms, self.of(term), size):
            self.presupposed.append(Fact(term, Property.INVERTIBLE))
        match term:
            case t.Product(left, right) if left.shape.is_square and right.shape.is_square:
                return self.of(t.Product(t.Inverse(right), t.Inverse(left)))
            case t.Kronecker(left, right) if left.shape.is_square:
                return self.of(t.Kronecker(t.Inverse(left), t.Inverse(right)))
        return matrices.inverse(self.atoms, self.of(term), size)

    def matrix_power(self, base: Term, exponent: Term) -> Poly:
        atoms, size, power = self.atoms, base.shape.rows, self.of(exponent)
        if not power.keys() <= {()}:
            return matrices.unknown_power(atoms, self.of(base), size, power)
        value = power.get((), 0)
        if value.denominator > 2:
            raise Unsupported("the kernel has no law for this root of a matrix")
        poly = self.of(base if value >= 0 else t.Inverse(base))
        if value.denominator == 2:
            self.presupposed.append(Fact(base, Property.POSITIVE_SEMIDEFINITE))
            poly = matrices.root(atoms, poly, size)
        return matrices.integer_power(atoms, poly, size, abs(value.numerator))

    def determinant(self, term: Term) -> Poly:
        """Laws that multiplying out would hide come first: of products, and of blocks."""
        det, size = t.Determinant, term.shape.rows
        match term:
            case _ if term in self.triangular:
                return self.of(det(t.Diag(t.DiagonalOf(term))))
            case _ if size == ONE or self.atoms.written_out(size):
                pass
            case t.Product(left, right) if left.shape == right.shape:
                return self.of(t.Product(det(left), det(right)))
            case t.Transpose(inside):
                return self.of(det(inside))
            case t.Power(base, exponent):
                self.of(term)  # for what the power presupposes
                return self.of(t.Power(det(base), exponent))
            case t.Kronecker(left, right) if left.shape.is_square:
                first = t.Power(det(left), t.SizeValue(right.shape.rows))
                return self.of(t.Product(first, t.Power(det(right), t.SizeValue(left.shape.rows))))
            case t.Blocks(((a, b), (c, d))) if a.shape.is_square:
                if not (self.of(b) and self.of(c)):
                    return self.of(t.Product(det(a), det(d)))
                for pivot, other, into, out in ((a, d, b, c), (d, a, c, b)):
                    poly = self.of(pivot)
                    if poly and matrices.is_invertible(self.atoms, poly, pivot.shape.rows):
                        through = t.Product(t.Product(out, t.Inverse(pivot)), into)
                        return self.of(t.Product(det(pivot), det(t.subtract(other, through))))
        return determinant(self.atoms, self.of(term), size)

    def _stated_moment(
        self, moment: Term, random: t.Random, member: tuple[Label, ...], axes: tuple[Label, ...]
    ) -> Poly | None:
        """A stated mean or covariance at these labels; None if it is not stated of this member."""
        moment = self.worked_out(moment)
        own_axes = self.atoms.axes(moment.shape)
        renaming: dict[Label, Label] = {}
        if not free_names(moment).isdisjoint(self.moments.randoms):
            raise Unsupported("a stated moment is itself random")
        own = (*self.positions.of_member(random.symbol)[1], *own_axes)
        if len(own) != len(member + axes):
            return None
        for old, new in zip(own, member + axes, strict=True):
            if (
                is_fixed(old)
                or sort_of(old) != sort_of(new)
                or renaming.setdefault(old, new) != new
            ):
                return None
        return self.atoms.renamed(self.of(moment), renaming)
