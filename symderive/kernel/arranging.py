"""Normal forms of the operators that only pick, gather or rearrange entries."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.kernel import scalars, structure
from symderive.kernel.algebra import plus
from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import Label
from symderive.kernel.networks import Head, Poly
from symderive.kernel.positions import Positions
from symderive.terms import ONE, Size, Term, Unsupported


class Arranging:
    def __init__(self, atoms: Atoms, positions: Positions, lowered: Callable[[Term], Poly]) -> None:
        self.atoms, self.positions, self.lowered = atoms, positions, lowered

    def of(self, term: Term) -> Poly:
        atoms, of, positions = self.atoms, self.lowered, self.positions
        rows, columns = term.shape
        match term:
            case t.Entry(inside, row, column):
                poly = of(inside)
                if row is not None:
                    poly = positions.picked(poly, atoms.row(inside.shape.rows), row)
                if column is not None:
                    poly = positions.picked(poly, atoms.column(inside.shape.columns), column)
                return poly
            case t.Basis(size, position):
                return of(t.Entry(t.Identity(size), None, position))
            case t.Delta(left, right):
                return positions.delta(left, right)
            case t.IndexValue(index):
                return atoms.network(
                    (atoms.head("index", Head("index")), (positions.of(index),), 1)
                )
            case t.SumOver() | t.ProductOver():
                return self._over_index(term)
            case t.Stack(index, body, direction):
                parts = self._members(index, body)
                if parts:
                    grid = tuple(zip(parts)) if direction == "down" else (tuple(parts),)
                    return of(t.Blocks(grid))
                axis = atoms.row if direction == "down" else atoms.column
                inner = body.shape.rows if direction == "down" else body.shape.columns
                fast = structure.spare(atoms, 0, inner)
                poly = atoms.renamed(of(body), {axis(inner): fast})
                outer = axis(inner.times(index.size))
                return structure.paired(atoms, poly, positions.of(index), fast, outer)
            case t.Vec(inside):
                (down, across), poly = self._with_spare_axes(inside, 0)
                return structure.paired(atoms, poly, across, down, atoms.row(rows))
            case t.Kronecker(t.Kronecker(first, second), third):
                return of(t.Kronecker(first, t.Kronecker(second, third)))
            case t.Kronecker(left, right):
                (i, j), coarse = self._with_spare_axes(left, 0)
                (k, l), fine = self._with_spare_axes(right, 2)
                poly = structure.paired(atoms, atoms.times(coarse, fine), i, k, atoms.row(rows))
                return structure.paired(atoms, poly, j, l, atoms.column(columns))
            case t.Blocks(grid):
                heights, widths = (
                    [r[0].shape.rows for r in grid],
                    [b.shape.columns for b in grid[0]],
                )
                downs = structure.embeddings(atoms, heights, atoms.row(rows), 0)
                acrosses = structure.embeddings(atoms, widths, atoms.column(columns), 1)
                placed = []
                for row_of_blocks, above in zip(grid, downs, strict=True):
                    for block, beside in zip(row_of_blocks, acrosses, strict=True):
                        (i, j), poly = self._with_spare_axes(block, 0)
                        poly = structure.embedded(atoms, poly, above, i)
                        placed.append(structure.embedded(atoms, poly, beside, j))
                return plus(*placed)
        raise Unsupported(f"the kernel has no law for this {type(term).__name__.lower()}")

    def _with_spare_axes(self, term: Term, first: int) -> tuple[tuple[Label, Label], Poly]:
        rows, columns = term.shape
        i, j = (structure.spare(self.atoms, first + k, size) for k, size in enumerate(term.shape))
        renaming = {self.atoms.row(rows): i, self.atoms.column(columns): j}
        return (i, j), self.atoms.renamed(self.lowered(term), renaming)

    def _members(self, index: t.Index, body: Term) -> list[Term]:
        count = len(self.atoms.written_out(index.size)) or (index.size == ONE)
        return [t.move_indices(body, {index: Size.of(k + 1)}) for k in range(count)]

    def _over_index(self, term: t.SumOver | t.ProductOver) -> Poly:
        index = self.positions.full_range(term)
        body = t.move_indices(term.body, {term.index: index})
        parts = list(map(self.lowered, self._members(index, body)))
        if isinstance(term, t.SumOver):
            over = [self.positions.of(index)]
            return plus(*parts) if parts else self.atoms.summed(self.lowered(body), over)
        if parts:
            return self.atoms.times(*parts)
        return scalars.product_over(self.atoms, self.lowered(body), self.positions.of(index))
