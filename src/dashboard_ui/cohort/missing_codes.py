"""Codes for "not known", asked about before there is a design."""

from dataclasses import replace

from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.checks.missing_codes import missing_codes
from dashboard_core.data.cohort import Cohort
from dashboard_ui import workspace
from dashboard_ui.widgets import findings

MOST_SHOWN = 3


def ask(cohort: Cohort) -> None:
    """That they are real is an answer for the design, so Train asks again about the columns that it uses."""
    draft = workspace.current().draft
    # An answer goes before every other step, so it can only be about values that are still the file's.
    changed = {step.name for step in cohort.steps if not step.missing or step.source != step.name}
    found = missing_codes(
        cohort, draft.answers if draft else (), [name for name in cohort.frame if name not in changed]
    )
    questions = [replace(each, choices=each.choices[:1]) for each in found if each.severity == "question"]
    findings.show(questions[:MOST_SHOWN], _answer, "cohort.codes")


def _answer(_: Finding, choice: Choice) -> None:
    mine = workspace.current()
    if mine.cohort and choice.step and choice.step not in mine.cohort.steps:
        mine.prepare((choice.step, *mine.cohort.steps))
