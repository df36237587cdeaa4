"""What a process that runs ahead sends back."""

from queue import Queue

from symderive.api.reviewing import reviewed
from symderive.cli.spreading import _Scout
from symderive.documents.sources import read_text
from symderive.judge.sharing import answered_by

FIRST, SECOND = r"So $$(a + b)^2 = a^2 + b^2$$", r" Also $$(c + d)^2 = c^2 + d^2$$"


def test_only_answers_that_were_worked_out_are_sent():
    document, answers = read_text(FIRST + "." + SECOND, "md", "notes"), Queue()
    scout = _Scout(document.text, range(len(FIRST), len(document.text)), answers)
    with answered_by(scout.answer):
        reviewed(document, scout)
    sent = list(answers.queue)
    assert sent and all("'a'" not in repr(question) for question, _ in sent)
    assert {answer for (name, *_), answer in sent if name == "is_proved"} == {False}
