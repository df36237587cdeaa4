"""Lists of symbols and of numeric checks, as the tables that every format can print."""

from __future__ import annotations

from symderive.publish.agreement import error_bound
from symderive.publish.blocks import Agreements, Declarations, Table
from symderive.publish.notation import Notation
from symderive.publish.prose import Span, read_prose


def as_table(block: Declarations | Agreements | Table, notation: Notation) -> Table:
    match block:
        case Declarations(meanings):
            rows = [
                ((Span("maths", notation.spelling(notation.membership(s))),), text)
                for s, text in meanings
            ]
            return Table((), tuple(rows))
        case Agreements(found):
            header = map(read_prose, ("Computed", "Checked against", "Relative error"))
            checks = [
                (what, source, read_prose(f"below $10^{{{error_bound(error)}}}$"))
                for what, source, error in found
            ]
            return Table(tuple(header), tuple(checks))
    return block
