"""Buffers with no editor behind them."""

from pygls.workspace import PositionCodec

from symderive.server.buffers import Buffer, Text


def buffer(path, source):
    text = Text(path.as_uri(), 1, source, PositionCodec())
    return Buffer(text.uri, path, path.suffix[1:].lower(), source, (text,))


def lecture(sections):
    section = (
        "## Part #\n\nLet $A, B \\in \\mathbb{R}^{n \\times n}$ and $C := A + # B$.\n\n"
        "Then\n\n$$C^T = A^T + # B^T$$\n\n"
    )
    return "".join(section.replace(" #", f" {number + 2}") for number in range(sections))
