import pytest

from symderive.documents.outline.builder import outline
from symderive.documents.prose.cues import cues_in
from symderive.documents.sources import read_text


def cues(text):
    document = read_text(text, "tex", "notes")
    *_, sentence = outline(document.passages, document.text).sentences()
    return [found for _, found in cues_in(sentence, None, None)][-1]


@pytest.mark.parametrize(
    ("lead", "stance"),
    [
        ("Hence", "asserted"),
        ("Therefore,", "asserted"),
        ("Since $A$ is not square,", "asserted"),
        ("The last term does not depend on $w$, so", "asserted"),
        ("It is not true that", "denied"),
        ("We cannot have", "denied"),
        ("We can write", "asserted"),
        ("We write", "defined"),
        ("Recall that", "cited"),
        ("Show that", "announced"),
        ("The loss is", "stated"),
        ("The determinant satisfies", "mentioned"),
        ("Take a matrix that satisfies", "imposed"),
        ("This happens only if the equation", "supposed"),
        ("Suppose the two commute, i.e.", "imposed"),
        ("Hence the two commute, i.e.", "asserted"),
        ("In the case", "supposed"),
        ("In this case", ""),
    ],
)
def test_stance(lead, stance):
    assert cues(rf"{lead} \[ AB = BA \]").stance == stance


def test_comma_after_a_supposition_leads_to_its_conclusion_or_to_another_supposition():
    assert cues("If $a = 1$, $b = 2$.").stance == "asserted"
    assert cues("If $a = 1$, $b = 2$, then all is well.").stance == "supposed"


def test_result_and_its_variable():
    found = cues(r"The minimiser with respect to $w$ is \[ v = 1 \]")
    assert (found.result, found.by.text) == ("optimum", "w")
    assert cues(r"One step of gradient descent is \[ v = 1 \]").result == ""
