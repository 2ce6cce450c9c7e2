"""The results that only a time to an event has: the length of follow-up, and the curves over time."""

import numpy as np

from dashboard_core.evaluation.results import Results
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.source import ReportSource
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.follow_up import CENSORED, EVENT, FollowUp
from dashboard_core.stats.over_time import incidence
from dashboard_core.wording.words import label_of


def add_follow_up(report: Report, source: ReportSource, results: Results) -> None:
    sampling = results.task.target.observed(results.task.rows).sampling
    if (follow_up := sampling.follow_up) is None:
        return
    reverse = FollowUp(follow_up.time, np.where(follow_up.cause == CENSORED, EVENT, CENSORED), follow_up.horizon)
    times = np.unique(follow_up.time)
    beyond = times[incidence(allow_for_censoring(sampling.enrolled, reverse), times, EVENT) >= 0.5 - 1e-12]
    words = "The median follow-up (reverse Kaplan-Meier) was not reached."
    if beyond.size:
        words = f"The median follow-up (reverse Kaplan-Meier) was {follow_up.words(float(f'{beyond[0]:.3g}'))}."
    fates = "; ".join(f"{fate.lower()}, {rows.sum():,}" for fate, rows in follow_up.fates.items() if rows.any())
    report.add(Paragraph(f"{words} At the horizon, the rows analysed were: {fates}."))
    if source.in_detail:
        source.draw(report, "cumulative_incidence", results)


def add_curves_over_time(report: Report, source: ReportSource, results: Results, level: int) -> None:
    if results.task.target.follow_up and source.in_detail:
        report.add(Heading("Over time", level))
        title = f"Events over time, by group of risk from {label_of(results.reference)}"
        source.draw(report, "risk_groups_over_time", results.only(results.reference), title=title)
        source.draw(report, "auc_over_time", results)
