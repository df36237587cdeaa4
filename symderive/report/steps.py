"""What a check returns: records that show themselves, in a terminal and in Jupyter."""

from __future__ import annotations

from symderive.report.jupyter import report_markdown, step_markdown
from symderive.report.records import Note, ReportRecord, StepRecord
from symderive.report.terminal import report_text, step_text

__all__ = ["Note", "Report", "Step"]


class Step(StepRecord):
    __doc__ = StepRecord.__doc__

    def __str__(self) -> str:
        return step_text(self)

    def _repr_markdown_(self) -> str:
        return step_markdown(self)


class Report(ReportRecord):
    __doc__ = ReportRecord.__doc__

    steps: tuple[Step, ...] = ()

    def failures(self, strict: bool = False) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.fails(strict))

    def __str__(self) -> str:
        return report_text(self)

    def _repr_markdown_(self) -> str:
        return report_markdown(self)
