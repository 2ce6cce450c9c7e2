import shutil
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from dashboard_core import open_study, study_bytes
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading, Step
from dashboard_ui.design.edits import with_algorithms
from dashboard_ui.workspace import view
from tests.cohorts import simulated_frame
from tests.permissions import colleagues_can_read

KEY = "a" * 64


def finish(workspace):
    while workspace.is_busy:
        time.sleep(0.01)
    workspace.refresh()
    return workspace.study


@pytest.fixture
def mine(start_server, csv, spec):
    workspace = start_server().open(KEY)
    workspace.open_file(csv, "mine.csv")
    workspace.set_draft(spec)
    yield workspace
    workspace.close()


def test_everything_survives_a_restart(start_server, mine):
    mine.reread(Reading(columns={"age": {"missing": ["60"]}}))
    mine.train(mine.draft)
    before = finish(mine)
    again = start_server().open(KEY)
    assert (again.cohort.name, again.cohort.fingerprint) == ("mine.csv", mine.cohort.fingerprint)
    assert again.draft == mine.draft
    assert again.draft.reading.columns["age"].missing == ("60",)
    assert again.training is None
    np.testing.assert_array_equal(
        again.study.fits[0].held_out[0].probabilities, before.fits[0].held_out[0].probabilities
    )


def test_opening_a_study_leaves_untrained_work_where_it_is(start_server, mine, spec, binary_study):
    mine.open_study(binary_study)
    again = start_server().open(KEY)
    assert (again.draft, again.cohort.name, len(again.study.fits)) == (spec, "mine.csv", len(binary_study.fits))
    again.set_up(again.card.setup)
    again.remove(again.card.id)
    last = start_server().open(KEY)
    assert (last.cohort.fingerprint, last.draft, last.study) == (
        binary_study.cohort.fingerprint,
        binary_study.spec,
        None,
    )
    assert [each.draft for each in last.set_aside] == [spec]


def test_adding_an_algorithm_trains_only_that_one(mine, spec):
    mine.train(spec)
    first = finish(mine).fits[0]
    mine.train(with_algorithms(spec, ["logistic", "ridge"]))
    assert [fit is first for fit in finish(mine).fits] == [True, False]


def test_one_training_job_at_a_time(mine, spec):
    mine.train(spec.changed(validation={"method": "cv", "repeats": 20}))
    with pytest.raises(InputError, match="already training"):
        mine.train(spec)


def test_a_refusal_leaves_the_work_as_it_was(mine, spec):
    mine.train(spec)
    study, cohort, files = finish(mine), mine.cohort, set(mine.folder.iterdir())
    with pytest.raises(InputError):
        mine.open_file(b"", "empty.csv")
    with pytest.raises(InputError, match="absent"):
        mine.train(spec.changed(predictor_sets=[{"columns": ["absent"]}]))
    with pytest.raises(InputError, match="absent"):
        mine.reread(Reading(missing=("60",)), check=lambda cohort: cohort.column("absent"))
    assert (mine.study, mine.cohort, mine.draft, set(mine.folder.iterdir())) == (study, cohort, spec, files)


def test_removing_a_study_and_its_cohort_leaves_nothing_of_them(mine, spec):
    mine.open_file(simulated_frame(200).assign(site="Zanzibar").to_csv(index=False).encode(), "other.csv")
    mine.set_draft(spec)
    mine.train(spec)
    finish(mine)
    card, size = mine.card, mine.file("studies.sqlite").stat().st_size
    mine.set_up(mine.set_aside[0])
    mine.remove(card.id)
    mine.forget(mine.set_aside[0])
    assert not any(b"Zanzibar" in path.read_bytes() for path in mine.folder.iterdir())
    assert mine.file("studies.sqlite").stat().st_size <= 7 * 4096 < size


def test_working_files_are_private(mine, spec):
    mine.train(spec)
    finish(mine)
    assert not any(map(colleagues_can_read, [mine.folder, mine.folder.parent, *mine.folder.iterdir()]))


@pytest.mark.parametrize("name", ["studies.sqlite", "studies.json"])
def test_damaged_results_are_reported_and_cost_nothing_else(start_server, mine, spec, name):
    mine.train(spec)
    finish(mine)
    mine.file(name).write_bytes(b"not a study")
    again = start_server().open(KEY)
    assert "could not all be restored" in again.notice
    again.set_draft(spec.changed(seed=2))
    assert (len(again.cohort), again.draft.seed) == (300, 2)


def test_results_that_cannot_be_written_are_kept_in_memory_and_the_user_is_told(mine, spec):
    mine.file("studies.sqlite").mkdir()
    mine.train(spec)
    mine.training.wait()
    mine.amend_study(lambda study: study)
    assert "could not be kept" in mine.notice
    assert (len(mine.study.fits), mine.is_busy) == (1, True)


def test_answers_are_remembered_until_the_study_changes(mine, binary_study):
    assert [mine.memo("key", lambda: 1), mine.memo("key", lambda: 2)] == [1, 1]
    mine.open_study(binary_study)
    assert mine.memo("key", lambda: 3) == 3


def test_a_slow_page_cannot_leave_an_old_answer_beside_a_new_study(mine, binary_study):
    assert mine.study is None
    other_tab = threading.Thread(target=mine.open_study, args=(binary_study,))
    other_tab.start()
    other_tab.join()
    assert mine.memo("study", lambda: mine.study) is None
    mine.refresh()
    assert mine.memo("study", lambda: mine.study).fits is binary_study.fits


def test_answers_are_bounded(mine):
    for number in range(view.MEMO_BYTES // view.LEAST_BYTES + 1):
        mine.memo(number, lambda: "first")
    assert mine.memo(0, lambda: "again") == "again"


def test_a_workspace_of_format_1_opens_whole_and_resumes_its_training(start_server, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version_1_workspace.zip"), tmp_path / "workspaces" / KEY)
    mine = start_server().open(KEY)
    assert (mine.notice, mine.cohort.name, mine.draft.validation.id_column) == ("", "visits.csv", "record_no")
    assert mine.cohort.reading.columns["age"].missing == ("60",)
    resumed, saved = finish(mine), mine.study_of(mine.cards[0].id)
    assert len(start_server().open(KEY).cards) == 2
    assert [fit.name for fit in resumed.fits] == ["logistic", "ridge"]
    np.testing.assert_array_equal(resumed.fits[0].held_out[0].rows, saved.fits[0].held_out[0].rows)
    held_out = saved.fits[0].held_out[0]
    np.testing.assert_allclose(
        saved.fits[0].model.predict(mine.cohort.frame.take(held_out.rows)), held_out.probabilities
    )
    assert saved.task().target.sampling.people == 30


STEPS = (Step(name="age", formula="age / 10"), Step(drop=[{"column": "site", "value": "A"}]))


def test_steps_survive_a_restart_and_a_correction_with_no_draft(start_server, csv):
    mine = start_server().open(KEY)
    mine.open_file(csv, "mine.csv")
    mine.prepare(STEPS)
    mine.reread(Reading(columns={"age": {"missing": ["60"]}}))
    with pytest.raises(InputError, match=r"Nothing was changed.*Step 1"):
        mine.reread(Reading(columns={"age": {"kind": "category"}}))
    again, frame = start_server().open(KEY).cohort, simulated_frame(300)
    np.testing.assert_array_equal(again.frame["age"], frame["age"].mask(frame["age"] == 60) / 10)
    np.testing.assert_array_equal(again.kept, frame["site"] != "A")


def test_the_draft_and_the_cohort_keep_the_same_steps_and_each_change_can_be_undone(mine):
    mine.set_draft(mine.draft.changed(prepare=STEPS))
    with pytest.raises(InputError):
        mine.set_draft(mine.draft.changed(prepare=[Step(name="x", formula="absent")]))
    assert mine.cohort.steps == mine.draft.prepare == STEPS
    mine.prepare(STEPS[1:])
    for expected in (STEPS, ()):
        mine.undo()
        assert mine.cohort.steps == mine.draft.prepare == expected


def test_a_saved_study_opens_prepared_and_its_steps_can_be_taken_away(start_server, mine):
    mine.prepare(STEPS)
    mine.train(mine.draft)
    trained = finish(mine)
    other = start_server().open("b" * 64)
    other.open_study(open_study(study_bytes(trained)))
    assert other.cohort.fingerprint == trained.cohort.fingerprint
    other.prepare(())
    again = start_server().open("b" * 64)
    assert (again.cohort.kept.all(), again.study.cohort.steps) == (True, STEPS)
    np.testing.assert_array_equal(again.cohort.frame["age"], simulated_frame(300)["age"])
    again.undo()
    assert again.cohort.steps == STEPS
