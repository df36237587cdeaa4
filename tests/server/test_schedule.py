import asyncio
import threading

from symderive.documents.sentences import Reader
from symderive.server import schedule as scheduling
from symderive.server.schedule import Schedule
from tests.cli.samples import WRONG
from tests.server.buffering import buffer, lecture


async def test_work_on_a_stale_text_is_dropped(tmp_path, monkeypatch):
    began, edited, read, shown = threading.Event(), threading.Event(), [], []

    def slowly(reader, *sentences, original=Reader.read):
        read.append(reader.text)
        began.set()
        edited.wait(60)
        original(reader, *sentences)

    monkeypatch.setattr(Reader, "read", slowly)
    schedule, path = Schedule(lambda one, *_: shown.append(one.source)), tmp_path / "a.md"
    schedule.update(buffer(path, lecture(20)))
    await asyncio.to_thread(began.wait, 60)
    for text in (lecture(3), WRONG):
        schedule.update(buffer(path, text))
    edited.set()
    await schedule.check_of(path.as_uri())
    assert shown == [WRONG] and read.count(lecture(20)) == 1 and lecture(3) not in read


async def test_an_internal_error_costs_one_check(tmp_path, monkeypatch):
    schedule, path = Schedule(lambda *_: None), tmp_path / "a.md"
    with monkeypatch.context() as patch:
        patch.setattr(scheduling, "checked", lambda *_: 1 / 0)
        schedule.update(buffer(path, WRONG))
        (note,) = (await schedule.check_of(path.as_uri())).review.notes
    assert note.message.startswith("internal error, please report it: ZeroDivisionError")
    schedule.update(buffer(path, WRONG + "\n"))
    ((step, _),) = (await schedule.check_of(path.as_uri())).review.steps
    assert step.verdict == "refuted"
