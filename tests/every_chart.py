"""Simulated studies that give every chart something to draw, with long names and fourteen models."""

import numpy as np
import pandas as pd

from dashboard_core import (
    chart,
    describe,
    draw_nomogram,
    leave_sites_out,
    nomogram,
    planner_for,
    rebuild,
    run_study,
    try_fewer,
    validate,
)
from dashboard_core.charts import screening
from dashboard_core.charts.theme import Palette
from dashboard_core.report.flow import flow_diagram
from dashboard_core.spec import StudySpec
from tests.cohorts import FOLLOW_UP, GRADES, cohort_from, followed_frame, simulated_frame

AGE = "Systolic blood pressure at the first visit, seated, after five minutes of rest (mmHg)"
BMI = "Systolic blood pressure at the second visit, seated, after five minutes of rest (mmHg)"
SMOKER = "ever_smoked_more_than_one_hundred_cigarettes_in_a_lifetime_as_reported_at_baseline"
MARKER = "Serum 25-hydroxyvitamin D by mass spectrometry, standardised (nmol/L)"
MORE = "Everything that is recorded at the first visit, with the interview"
NAMES = [f"Regression with the cut-points of the {year} guideline, in <all> adults" for year in range(2001, 2015)]
LEVELS = {
    "Yes": "Yes, and still smokes on most days of the week",
    "A": "Universitätsspital Zürich, Klinik für Endokrinologie und Diabetologie",
    **{grade: f"{grade} deficiency, by the guideline's definition" for grade in GRADES},
}
OPTIONS = {"subgroups": {"by": "site"}, "subgroup_calibration": {"by": "site"}, "trial_settings": {"model": NAMES[1]}}


def crowded_studies(pool):
    """Weighted, with repeated rows, and with every analysis run; its external validation; a time; and grades."""
    frame = simulated_frame(500).assign(
        person=np.arange(500) * 4 // 5, w=[1, 2, 3, 5] * 125, month=np.arange(500) % 12 + 1
    )
    frame = frame.replace(LEVELS).rename(columns={"age": AGE, "bmi": BMI, "smoker": SMOKER, "marker": MARKER})
    candidates = [
        {"algorithm": "logistic", "recipe": {"select": "boruta", "boruta_rounds": 10}},
        {"algorithm": "elastic_net", "tuner": {"method": "genetic", "population": 4, "generations": 1}},
        *[{"algorithm": "logistic"}] * 12,
    ]
    candidates = [{"name": name, **each} for name, each in zip(NAMES, candidates, strict=True)]
    sets = [{"name": "Few", "columns": [AGE]}, {"name": MORE, "columns": [AGE, BMI, SMOKER]}]
    spec = StudySpec(
        outcomes=[{"name": "Low", "column": MARKER, "below": 45, "season_column": "month"}],
        predictor_sets=sets,
        candidates=candidates,
        validation={"method": "holdout", "tuning_folds": 2, "id_column": "person", "weight_column": "w"},
    )
    study = run_study(cohort_from(frame), spec, pool=pool)
    one = {"pool": pool, "predictor_set": MORE, "models": NAMES[2:3]}
    study = rebuild(leave_sites_out(study, "site", **one), rebuilds=10, **one)
    study = try_fewer(study, NAMES[2], pool=pool, predictor_set=MORE)
    graded = StudySpec(
        outcomes=[{"name": "Grade", "column": "grade"}],
        predictor_sets=sets[1:],
        candidates=candidates[2:7],
        validation={"method": "holdout"},
    )
    followed = frame.join(followed_frame(500)[["status", "followed"]])
    timed = graded.changed(
        outcomes=[{"name": "Relapse", "column": "status", **FOLLOW_UP}],
        candidates=[{"name": name, "algorithm": "cox"} for name in NAMES[:3]],
    )
    others = (run_study(cohort_from(followed), each, pool=pool) for each in (timed, graded))
    return study, validate(study, frame.to_csv(index=False).encode()), *others


def outside_the_catalogue(studies):
    """The figures of trial plans, of one person and of the report's flow, and a nomogram."""
    trial = {"records": 200_000, "target": 400, "uptake": 0.25, "invite_cost": 2, "test_cost": 4000}
    planner, model = planner_for(studies[0], NAMES[0], predictor_set=MORE, **trial), NAMES[0]
    marks = {"Your threshold": planner.plan(0.3).iloc[0]}
    stages = pd.DataFrame({"questions": [0, 8], "predictor_set": MORE, "cost": [9e5, 7e5]})
    stages = stages.assign(cost_lower=4e5, cost_upper=2e6)
    person = pd.DataFrame({"risk": [0.1, 0.2, 0.7], "typical": 0.3})
    person = person.assign(predictor=[AGE, BMI, SMOKER], value=LEVELS["Yes"], change=[0.1, -0.02, 0.001])
    return [
        screening.cost(planner.curve, Palette(), model, marks),
        screening.chance(planner.curve, Palette(), model, marks, 0.8),
        screening.reach(planner.reach(0.3, SMOKER)),
        screening.questions(stages),
        screening.fates(planner.fates(0.3)),
        screening.class_risks(person.assign(**{"class": [LEVELS[grade] for grade in GRADES]})),
        screening.drivers(person),
        flow_diagram(studies[-1].tasks[0]),
        draw_nomogram(nomogram(describe(studies[2], model))),
    ]


def example_of(name, studies):
    """The chart, from the first study that gives it something to draw. The confusion matrix is that of the grades."""
    for study in studies[::-1] if name == "confusion" else studies:
        drawn = chart(study, name, predictor_set=MORE, **OPTIONS.get(name, {}))
        if drawn.data:
            return drawn
    raise AssertionError(f"No study in {__name__} gives the chart {name} anything to draw.")
