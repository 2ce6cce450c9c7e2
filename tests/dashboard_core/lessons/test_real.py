from dataclasses import replace

import numpy as np
import pytest

from dashboard_core.errors import InputError
from dashboard_core.lessons.people import draw_people
from dashboard_core.lessons.real import NO_REPAIR, SPOILT_LEADS, Halves, choices, spoil_and_mend
from dashboard_core.stats.held_out import HeldOut


@pytest.fixture(scope="module")
def halves():
    people = draw_people(6000, 0.3, seed=2)
    return Halves.of(HeldOut.of(people.event, people.true_risk(0.8)))


def test_the_halves_share_no_one_and_split_the_events_evenly(halves):
    assert not np.intersect1d(halves.judged.risk, halves.spare.risk).size
    assert abs(halves.judged.event.sum() - halves.spare.event.sum()) <= 1


def test_the_repair_undoes_the_distortion(halves):
    trained, distorted, repaired = spoil_and_mend(halves, 1.5, 2, 0.3, repair=True).numbers.values()
    assert trained["auc"] == distorted["auc"] == repaired["auc"]
    assert distorted["brier"] > trained["brier"] + 0.03
    assert repaired["brier"] == pytest.approx(trained["brier"], abs=0.002)


def test_the_repair_learns_nothing_from_the_people_it_is_judged_on(halves):
    shuffled = replace(halves, judged=replace(halves.judged, event=halves.judged.event[::-1]))
    first, second = (spoil_and_mend(each, 1, 2, 0.3, repair=True).numbers["Repaired"] for each in (halves, shuffled))
    assert first["mean_risk"] == second["mean_risk"]


def test_a_distortion_that_helps_is_explained(halves):
    too_low = replace(halves, judged=replace(halves.judged, risk=halves.judged.risk / 2))
    assert SPOILT_LEADS in spoil_and_mend(too_low, 1, 1, 0.3, repair=False).reading
    assert SPOILT_LEADS not in spoil_and_mend(halves, 1, 1, 0.3, repair=False).reading


def test_too_few_events_are_explained(halves):
    eventless = replace(halves, spare=replace(halves.spare, event=np.zeros_like(halves.spare.event)))
    assert NO_REPAIR in spoil_and_mend(eventless, 1, 1, 0.3, repair=True).notes
    with pytest.raises(InputError, match="too few held-out people"):
        Halves.of(HeldOut.of(np.zeros(40, dtype=bool), np.linspace(0.1, 0.2, 40)))


def test_a_studys_models_are_offered_with_their_held_out_risks(binary_study):
    offered = choices(binary_study)
    assert len(offered) == len(binary_study.fits)
    halves = next(iter(offered.values())).halves()
    held_out = binary_study.fits[0].held_out[0].probabilities[:, 1]
    np.testing.assert_array_equal(np.sort([*halves.judged.risk, *halves.spare.risk]), np.sort(held_out))


def test_a_graded_study_offers_each_grade(graded_study):
    names = list(choices(graded_study))
    assert all(any(name.endswith(f": {grade}") for name in names) for grade in graded_study.tasks[0].target.classes)
