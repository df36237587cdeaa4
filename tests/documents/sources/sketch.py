"""Passages in a short notation, for tests to compare."""

from symderive.documents.passages import Boundary, Formula, Heading, Prose, Reference
from symderive.documents.sources import read_text
from symderive.latex.tokens.lexer import untokenize


def sketch(text, kind, paragraphs=False):
    """`name[ … ]` is a block, `*` an item, `/` a break, `@` a reference and `#` a label.

    `?` follows a formula that has a problem.
    """
    parts = []
    for passage in read_text(text, kind).passages:
        match passage:
            case Prose(words):
                parts.append(words.strip())
            case Formula(tokens, display):
                mark = "$$" if display else "$"
                label = f"#{passage.label}" * bool(passage.label) + "?" * bool(passage.problem)
                parts.append(f"{mark}{untokenize(tokens).replace(' ', '')}{mark}{label}")
            case Reference(label):
                parts.append(f"@{label}")
            case Heading(level, title):
                parts.append(f"h{level}({title})")
            case Boundary(edge, name) if paragraphs or edge != "paragraph":
                parts.append({"begin": f"{name}[", "end": "]", "item": "*", "paragraph": "/"}[edge])
    return " ".join(parts)


def notes(text, kind):
    """Each note's line and code."""
    document = read_text(text, kind)
    return [(document.text.count("\n", 0, r.offset) + 1, r.code) for r in document.remarks]
