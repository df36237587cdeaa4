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
from symderive.terms import ONE, Size, Term


class Arranging:
    def __init__(self, atoms: Atoms, positions: Positions, lowered: Callable[[Term], Poly]) -> None:
        self.atoms, self.positions, self.lowered = atoms, positions, lowered

    def entry(self, term: t.Entry) -> Poly:
        poly, shape = self.lowered(term.operand), term.operand.shape
        if term.row is not None:
            poly = self.positions.picked(poly, self.atoms.row(shape.rows), term.row)
        if term.column is not None:
            poly = self.positions.picked(poly, self.atoms.column(shape.columns), term.column)
        return poly

    def index_value(self, term: t.IndexValue) -> Poly:
        head = self.atoms.head("index", Head("index"))
        return self.atoms.network((head, (self.positions.of(term.index),), 1))

    def stack(self, term: t.Stack) -> Poly:
        atoms, index, body, is_down = self.atoms, term.index, term.body, term.direction == "down"
        if parts := self._members(index, body):
            return self.lowered(t.Blocks(tuple(zip(parts)) if is_down else (tuple(parts),)))
        axis = atoms.row if is_down else atoms.column
        inner = body.shape.rows if is_down else body.shape.columns
        fast = structure.spare(atoms, 0, inner)
        poly = atoms.renamed(self.lowered(body), {axis(inner): fast})
        outer = axis(inner.times(index.size))
        return structure.paired(atoms, poly, self.positions.of(index), fast, outer)

    def vec(self, term: t.Vec) -> Poly:
        (down, across), poly = self._with_spare_axes(term.operand, 0)
        return structure.paired(self.atoms, poly, across, down, self.atoms.row(term.shape.rows))

    def kronecker(self, term: t.Kronecker) -> Poly:
        atoms, left, right = self.atoms, term.left, term.right
        if isinstance(left, t.Kronecker):
            return self.lowered(t.Kronecker(left.left, t.Kronecker(left.right, right)))
        (i, j), coarse = self._with_spare_axes(left, 0)
        (k, l), fine = self._with_spare_axes(right, 2)
        poly = structure.paired(atoms, atoms.times(coarse, fine), i, k, atoms.row(term.shape.rows))
        return structure.paired(atoms, poly, j, l, atoms.column(term.shape.columns))

    def blocks(self, term: t.Blocks) -> Poly:
        atoms, grid = self.atoms, term.rows
        heights, widths = [r[0].shape.rows for r in grid], [b.shape.columns for b in grid[0]]
        downs = structure.embeddings(atoms, heights, atoms.row(term.shape.rows), 0)
        acrosses = structure.embeddings(atoms, widths, atoms.column(term.shape.columns), 1)
        placed = []
        for row_of_blocks, above in zip(grid, downs, strict=True):
            for block, beside in zip(row_of_blocks, acrosses, strict=True):
                (i, j), poly = self._with_spare_axes(block, 0)
                poly = structure.embedded(atoms, poly, above, i)
                placed.append(structure.embedded(atoms, poly, beside, j))
        return plus(*placed)

    def _with_spare_axes(self, term: Term, first: int) -> tuple[tuple[Label, Label], Poly]:
        rows, columns = term.shape
        i, j = (structure.spare(self.atoms, first + k, size) for k, size in enumerate(term.shape))
        renaming = {self.atoms.row(rows): i, self.atoms.column(columns): j}
        return (i, j), self.atoms.renamed(self.lowered(term), renaming)

    def _members(self, index: t.Index, body: Term) -> list[Term]:
        count = len(self.atoms.written_out(index.size)) or (index.size == ONE)
        return [t.move_indices(body, {index: Size.of(k + 1)}) for k in range(count)]

    def over_index(self, term: t.SumOver | t.ProductOver) -> Poly:
        index = self.positions.full_range(term)
        body = t.move_indices(term.body, {term.index: index})
        parts = list(map(self.lowered, self._members(index, body)))
        if isinstance(term, t.SumOver):
            over = [self.positions.of(index)]
            return plus(*parts) if parts else self.atoms.summed(self.lowered(body), over)
        if parts:
            return self.atoms.times(*parts)
        return scalars.product_over(self.atoms, self.lowered(body), self.positions.of(index))
