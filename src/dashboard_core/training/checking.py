"""What the checks find in a cohort and a design, and answering them."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from dashboard_core.checks.examining import examine
from dashboard_core.checks.finding import (
    IN_TIME,
    LEAVE_OUT,
    TIME_TO_EVENT,
    TOO_LATE,
    WEIGHTS,
    Choice,
    Finding,
    how_to_answer,
)
from dashboard_core.checks.missing_codes import missing_codes
from dashboard_core.checks.scores import POINTS
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.learners.candidates import points_candidate
from dashboard_core.outcomes.targets import default_name
from dashboard_core.outcomes.times import with_time
from dashboard_core.spec import Answer, Outcome, PredictorSet, StudySpec
from dashboard_core.study.study import Study
from dashboard_core.tables.sample_size import sample_size_warning
from dashboard_core.training.plan import plan_study, subjects_of

SEVERITIES = ("question", "warning", "note")
# These say what a column's values are, which holds whatever the outcome.
ABOUT_THE_COLUMN = ("missing_codes", "codes", "mostly_missing", "record_number", "weights")


def findings_of(cohort: Cohort, spec: StudySpec | None = None) -> list[Finding]:
    """Questions first. With no design, what can be told from the cohort alone."""
    if spec is None:
        return list(missing_codes(cohort, (), cohort.frame.columns))
    found = dict.fromkeys(finding for subject in subjects_of(cohort, spec) for finding in examine(subject))
    return sorted(found, key=lambda finding: SEVERITIES.index(finding.severity))


def check(cohort: Cohort, spec: StudySpec | None = None) -> pd.DataFrame:
    """The findings as a table. Once no question is open, whatever else would stop training is refused here too."""
    found = findings_of(cohort, spec)
    if spec and all(each.severity != "question" for each in found):
        study = plan_study(cohort, spec)
        warnings = dict.fromkeys(filter(None, (sample_size_warning(study, task) for task in study.tasks)))
        found = [*(Finding("sample_size", "", "warning", text) for text in warnings), *found]
    rows = [{**vars(each), "message": f"{each.message} {how_to_answer(each)}".strip()} for each in found]
    return pd.DataFrame(rows, columns=["check", "column", "severity", "message"], dtype="str")


def answer(cohort: Cohort, spec: StudySpec, column: str, choice: str) -> StudySpec:
    """The design with a finding about that column settled. `choice` is one that the finding's message names."""
    spec = spec.changed(prepare=spec.prepare or cohort.steps)
    subjects = subjects_of(cohort, spec)
    subjects[0].cohort.column(column, "The answer")
    about = [(subject.outcome, each) for subject in subjects for each in examine(subject) if each.column == column]
    asked = [(outcome, each, one) for outcome, each in about for one in each.choices if one.key == choice]
    if asked and choice == TIME_TO_EVENT.key:
        return _with_follow_up(subjects[0].cohort, spec, column, [outcome for outcome, _, _ in asked])
    if asked:
        return _settled(spec, asked[0][1], asked[0][2], [outcome for outcome, _, _ in asked])
    if choice in (IN_TIME.key, TOO_LATE.key, LEAVE_OUT.key):
        return with_answers(spec, [column], choice, spec.outcomes)
    offered = dict.fromkeys(one.key for _, each in about for one in each.choices)
    raise InputError(
        f'No question about "{column}" has the answer "{choice}". '
        + (f"Choose from {', '.join(offered)}." if offered else "None is open, so leave that answer out.")
    )


def with_answers(spec: StudySpec, columns: Sequence[str], choice: str, outcomes: Sequence[Outcome] = ()) -> StudySpec:
    """With no outcomes, the answers hold for all."""
    scopes = [outcome.columns[0] for outcome in outcomes] or [""]
    new = [Answer(column=column, choice=choice, outcome_column=scope) for column in columns for scope in scopes]
    return spec.changed(answers=list(dict.fromkeys([*spec.answers, *new])))


def confirm(study: Study, columns: Sequence[str], outcome: str) -> Study:
    """The study with the user's word that these predictors are known in time."""
    return replace(study, spec=with_answers(study.spec, columns, IN_TIME.key, [study.spec.outcome(outcome)]))


def _with_follow_up(cohort: Cohort, spec: StudySpec, time: str, outcomes: list[Outcome]) -> StudySpec:
    """Each outcome's name gains its horizon, which is only a first suggestion."""
    timed = {old.name: with_time(cohort, old, time) for old in outcomes}
    names = {old: default_name(old, horizon=new.horizon, time_unit=new.time_unit) for old, new in timed.items()}
    return spec.changed(
        predictor_sets=_without_predictor(spec, time),
        outcomes=[
            timed[each.name].changed(name=names[each.name]) if each.name in timed else each for each in spec.outcomes
        ],
        combinations=[each.changed(outcome=names.get(each.outcome, each.outcome)) for each in spec.combinations],
    ).with_suited_regression()


def _without_predictor(spec: StudySpec, column: str) -> list[PredictorSet]:
    return [each.changed(columns=[name for name in each.columns if name != column]) for each in spec.predictor_sets]


def _settled(spec: StudySpec, finding: Finding, choice: Choice, outcomes: list[Outcome]) -> StudySpec:
    column = finding.column
    if choice.step:
        # A code must be gone before any step works with it.
        is_first = finding.check == "missing_codes"
        return spec.changed(prepare=(choice.step, *spec.prepare) if is_first else (*spec.prepare, choice.step))
    if choice == WEIGHTS:
        answers = [each for each in spec.answers if each.column != column]
        validation = spec.validation.changed(weight_column=column)
        return spec.changed(validation=validation, predictor_sets=_without_predictor(spec, column), answers=answers)
    if choice == POINTS:
        others = [name for name in spec.risk_columns if name != column]
        return spec.changed(risk_columns=others, candidates=(*spec.candidates, points_candidate(column)))
    return with_answers(spec, [column], choice.key, () if finding.check in ABOUT_THE_COLUMN else outcomes)
