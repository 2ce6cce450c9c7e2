"""The methods' words for an outcome that is a time to an event."""

from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.filters import describe
from dashboard_core.phrases import listed, quoted
from dashboard_core.report.content import Paragraph, Paragraphs, gap
from dashboard_core.report.source import ReportSource
from dashboard_core.spec import Outcome
from dashboard_core.stats.follow_up import EVENT, FollowUp
from dashboard_core.wording.words import label_of


def definition(outcome: Outcome, follow_up: FollowUp, cohort: Cohort) -> str:
    event = f"any of: {'; '.join(map(describe, outcome.any_of))}"
    if outcome.column:
        seen = as_levels(cohort.frame[outcome.column])[follow_up.cause == EVENT]
        event = f'{outcome.column} recorded as "{outcome.event or next(iter(seen), "1")}"'
    time = f"ran from {outcome.start} to {outcome.time}" if outcome.start else f'was in the column "{outcome.time}"'
    words = f"The outcome was an event by {follow_up.words()}, the horizon. The event was {event}. Follow-up {time}."
    if outcome.competing:
        words += f" A status of {quoted(outcome.competing)} was a competing event, after which it could not happen."
    return f"{words} Everyone else was censored when their follow-up ended."


def censoring(source: ReportSource) -> Paragraphs:
    if not (followed := _follow_ups(source)):
        return
    competes = any(each.competed.any() for each in followed)
    yield Paragraph(
        "People censored before the horizon were allowed for by inverse probability of censoring weights, from the "
        "Kaplan-Meier curve of censoring, with events before censorings at a tie. Someone followed to exactly the "
        "horizon counted as event-free. "
        + "A competing event counted as no event, and never as censoring. "
        * competes
        + f"The observed risk is therefore the {'Aalen-Johansen' if competes else 'Kaplan-Meier'} estimate. The curve "
        "of censoring was estimated afresh in whichever rows were in hand: the training rows, those tested, or a "
        "group of them. The weights assume that censoring did not depend on the predictors or the outcome."
    )
    fitted = [fit for fit in source.fits if fit.developments and source.study.task(**dict(fit.task)).target.follow_up]
    hazards, weighted = (
        listed(
            dict.fromkeys(
                label_of(fit.name) for fit in fitted if fit.model.has_hazards is each and not fit.recalibrates
            )
        )
        for each in (True, False)
    )
    sentences = [f"{hazards} modelled hazards, from everyone's follow-up up to the horizon."] * bool(hazards)
    if any(fit.model.has_hazards and fit.model.parameters["baseline"].shape[1] > 1 for fit in fitted):
        sentences.append("Each cause had its own hazard, and the two were combined into a cumulative incidence.")
    sentences += [f"{weighted} learned from the weighted outcome at the horizon."] * bool(weighted)
    if sentences:
        yield Paragraph(" ".join(sentences))
    yield gap("when follow-up began, why people were censored, and why this horizon was chosen.")


def measures(source: ReportSource) -> Paragraphs:
    if not (followed := _follow_ups(source)):
        return
    competes = any(each.competed.any() for each in followed)
    words = (
        "For time to an event, these measures are at the horizon, with the censoring weights: the AUC sets those with "
        "the event by then against all others (cumulative cases, dynamic controls). Their variances, DeLong's among "
        "them, came from each person's influence on the estimate, including that through the curve of censoring. "
        "Intervals at a threshold and bands on curves took that curve as known. Harrell's C used follow-up up to the "
        "horizon" + ", keeping those with a competing event at risk (Wolbers et al. 2009)" * competes + "."
    )
    words += " The scaled Brier score is the share saved against giving everyone the observed risk." * source.has_risks
    if source.in_detail:
        words += " The same risks were also judged by the AUC at earlier times, and by observed curves in four groups."
    yield Paragraph(words)


def _follow_ups(source: ReportSource) -> list[FollowUp]:
    return [each.task.target.follow_up.take(each.task.rows) for each in source.tasks if each.task.target.follow_up]
