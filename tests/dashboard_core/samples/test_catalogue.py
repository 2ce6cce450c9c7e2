import pytest

from dashboard_core.errors import InputError
from dashboard_core.learners.tuning.space import planned_trials, search_space
from dashboard_core.samples.catalogue import all_samples, sample
from dashboard_core.training.plan import plan_study

EVERY_SAMPLE = pytest.mark.parametrize("each", all_samples(), ids=lambda each: each.key)


@EVERY_SAMPLE
def test_simulated_data_says_so_everywhere(each):
    labels = [each.path.name, each.title, each.provenance, *(spec.title for spec in each.studies.values())]
    assert {"simulated" in label.lower() for label in labels} == {each.simulated}


@EVERY_SAMPLE
def test_every_ready_study_can_be_planned_and_the_first_is_one_task(each):
    cohort = each.cohort()
    assert not [column.name for column in cohort.columns if column.question]
    plans = [plan_study(cohort, spec).tasks for spec in each.studies.values()]
    assert len(plans[0]) == 1
    for task in (task for plan in plans for task in plan):
        assert task.target.marker_name not in task.predictors
        assert len(task.predictors) >= 13


def test_no_study_file_is_left_out_of_the_index():
    files = {path.stem for path in (sample("nhanes").path.parent / "studies").iterdir()}
    assert files == {key for each in all_samples() for key in each.studies}


def test_the_preterm_study_has_48_models_on_the_infants_alive_at_the_time():
    spec = sample("preterm").studies["preterm_paper"]
    tasks = plan_study(sample("preterm").cohort(), spec).tasks
    assert len(tasks) * len(spec.candidates) == 48
    assert [(len(task.rows), task.class_counts()[1]) for task in tasks[:3]] == [
        (9006, 3188),
        (8715, 2897),
        (8601, 2783),
    ]


def test_the_surveys_measurement_is_refused_as_a_predictor():
    spec = sample("survey").studies["survey_quick"].changed(predictor_sets=[{"columns": ["age", "vitamin_d_ng_ml"]}])
    with pytest.raises(InputError, match="vitamin_d_ng_ml"):
        plan_study(sample("survey").cohort(), spec)


def test_the_three_tuners_compete_on_equal_terms():
    _, genetic, grid, random = sample("survey").studies["survey_tuners"].candidates
    assert search_space(genetic) == search_space(grid) == search_space(random)
    assert planned_trials(genetic) == planned_trials(random) < planned_trials(grid)


def test_the_real_sample_holds_no_survey_codes():
    frame = sample("nhanes").cohort().frame
    assert len(frame) == 4210
    assert frame["sitting_hours_day"].max() <= 24
    assert frame["diastolic_bp"].min() > 0
    assert frame["income_poverty_ratio"].min() == 0
    assert set(frame["general_health"].dropna()) == {"Excellent", "Very good", "Good", "Fair", "Poor"}
    assert set(frame["smoking"]) == {"Never", "Former", "Current"}


def test_an_unknown_sample_lists_the_others():
    with pytest.raises(InputError, match="nhanes, vitamin_d"):
        sample("other")
