"""A report on time to an event, with its external validation, on simulated people."""

import numpy as np
from statsmodels.duration.survfunc import SurvfuncRight

from dashboard_core import validate
from dashboard_core.report.choices import Choices
from dashboard_core.report.content import Paragraph
from dashboard_core.report.outline import describe_study
from dashboard_core.report.source import ReportSource
from tests.cohorts import followed_frame


def test_the_report_says_how_people_were_followed_and_draws_them_over_time(cox_study):
    people, others = followed_frame(1500), followed_frame(400, seed=7).drop(columns="person")
    report = describe_study(ReportSource(cox_study, Choices(), [validate(cox_study, others)]))
    words = " ".join(block.text for block in report.blocks if isinstance(block, Paragraph))
    assert 'an event by 5 years, the horizon. The event was status recorded as "relapse"' in words
    assert '"death" was a competing event' in words and "Aalen-Johansen" in words and "Wolbers" in words
    for cohort in (people, others):
        is_censored = cohort["status"] == "censored"
        median = SurvfuncRight(cohort["followed"], is_censored).quantile(0.5)
        assert f"(reverse Kaplan-Meier) was {median:.3g} years" in words
        assert f"censored before 5 years, {np.sum(is_censored & (cohort['followed'] < 5))}." in words
    assert "cause-specific" in words
    for name in ("roc", "calibration_panels", "decision_curves"):
        assert " 5 years" in next(each for each in report.figures if each.name == name).drawn.to_json()
    drawn = [figure.name for figure in report.figures]
    assert [drawn.count(name) for name in ("cumulative_incidence", "risk_groups_over_time", "auc_over_time")] == [2] * 3
    flow = " ".join(note.text for note in report.figures[0].drawn.layout.annotations)
    assert "Censored before" in flow and "Without" not in flow
