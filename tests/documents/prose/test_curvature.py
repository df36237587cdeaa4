"""What words suppose of a function."""

import pytest

from symderive.documents.outline.builder import outline
from symderive.documents.prose.curvature import curvatures_in
from symderive.documents.sources import read_text


def said(text):
    (sentence,) = outline(read_text(text, "tex", "notes").passages, text).sentences()
    found = (one for _, one in curvatures_in(sentence.words))
    return [one.detail + (f" {one.other}" if one.other else "") for one in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $f$ be convex and $L$-smooth.", ["convex", "smooth L"]),
        ("Take a twice differentiable, strictly convex function $g$.", ["strictly convex"]),
        ("Suppose $f$ is strongly convex with parameter $m$.", ["strongly convex m"]),
        ("Assume that $f$ has an $L$-Lipschitz gradient.", ["smooth L"]),
        (r"Assume $\nabla f$ is $L$-Lipschitz continuous.", ["smooth L"]),
        (r"Let $f : \mathbb{R}^n \to \mathbb{R}$ be $G$-Lipschitz.", ["Lipschitz G"]),
        ("Let $f$ be smooth.", []),
    ],
)
def test_description_is_read(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Let $f$ be locally convex.",
        "Suppose $f$ is not convex.",
        "Let $f$ be quasi-convex.",
        "Let $f$ be convex on $[0, 1]$.",
        "Let $f$ be convex or concave.",
        "We do not assume that $f$ is convex.",
        r"Let $f$ be $L$-smooth with respect to $\|\cdot\|_1$.",
    ],
)
def test_qualified_description_is_unread(text):
    assert said(text) == ["curvature"]
