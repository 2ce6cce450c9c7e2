"""The methods' words for the checks before training, and for how their questions were answered."""

from dashboard_core.phrases import listed
from dashboard_core.report.content import Paragraph, Paragraphs
from dashboard_core.report.source import ReportSource

# By the key of a check's choice. One that changes the data is worded with the steps of preparation instead.
ANSWERS = {
    "leave-out": "Left out of the predictors",
    "keep": "Queried, and kept among the predictors",
    "in-time": "Confirmed as known at the moment of prediction",
    "too-late": "Left out, as not known at the moment of prediction",
    "whenever": "Left out as the length of follow-up, with an event counted whenever it came",
    "time-to-event": "Used as the length of follow-up, to predict the risk by a stated time",
    "not-follow-up": "Confirmed not to be the length of follow-up",
    "anyway": "Queried for how follow-up ended, and used unchanged",
    "weights": "Used as sampling weights",
    "unweighted": "Recognised as sampling weights, and not used",
    "not-weights": "Confirmed not to be sampling weights",
    "points": "Turned from points into risks",
    "real": "Values that looked like codes for missing or unknown were confirmed as real",
    "no-event": "Those with an unfilled form were counted as having no event",
    "amounts": "Confirmed to be amounts, not codes",
}


def checks(source: ReportSource) -> Paragraphs:
    """An external validation keeps the original's answers, but was not itself checked for these."""
    looked_for = dict.fromkeys(words for results in source.tasks for words in results.task.checked_for)
    answered: dict[str, list[str]] = {}
    for each in source.study.spec.answers:
        outcome = f" (for {each.outcome_column})" * bool(each.outcome_column and len(source.study.spec.outcomes) > 1)
        answered.setdefault(ANSWERS.get(each.choice, f'Answered "{each.choice}"'), []).append(each.column + outcome)
    if looked_for:
        answers = "Its questions were answered as follows." if answered else ""
        yield Paragraph(f"The software screened the data for {listed(looked_for)}. {answers}".strip())
    yield from (Paragraph(f"{words}: {listed(columns)}.", style="bullet") for words, columns in answered.items())
