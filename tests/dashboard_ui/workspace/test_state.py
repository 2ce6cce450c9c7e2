import os
import shutil
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from dashboard_core import open_study
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading, Step
from dashboard_core.workers.job import start_call
from dashboard_ui.design.edits import with_algorithms
from dashboard_ui.workspace import view
from tests.cohorts import simulated_frame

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


def test_an_opened_study_survives_a_restart(start_server, mine, binary_study):
    mine.open_study(binary_study)
    again = start_server().open(KEY)
    assert (again.draft, len(again.study.fits)) == (binary_study.spec, len(binary_study.fits))
    assert not list(again.folder.glob("upload-*"))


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


def test_a_new_cohort_leaves_nothing_of_the_old(mine, spec, csv, pool):
    mine.train(spec)
    finish(mine)
    mine.jobs["slow"] = job = start_call(pool, time.sleep, 0.5)
    mine.open_file(csv, "other.csv")
    assert (mine.study, mine.draft, mine.jobs, job.cancelled) == (None, None, {}, True)
    assert sorted(path.name[:6] for path in mine.folder.iterdir()) == ["source", "upload"]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_working_files_are_private(mine, spec):
    mine.train(spec)
    finish(mine)
    assert {path.stat().st_mode & 0o777 for path in (mine.folder, mine.folder.parent)} == {0o700}
    assert {path.stat().st_mode & 0o777 for path in mine.folder.iterdir()} == {0o600}


def test_damaged_results_are_reported_and_cost_nothing_else(start_server, mine, spec):
    (mine.folder / "results.study").write_bytes(b"not a study")
    again = start_server().open(KEY)
    assert "could not all be restored" in again.notice
    assert (len(again.cohort), again.draft) == (300, spec)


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
    assert mine.memo("study", lambda: mine.study) is binary_study


def test_answers_are_bounded(mine):
    for number in range(view.MEMO_BYTES // view.LEAST_BYTES + 1):
        mine.memo(number, lambda: "first")
    assert mine.memo(0, lambda: "again") == "again"


def test_a_workspace_of_format_1_opens_whole_and_resumes_its_training(start_server, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version_1_workspace.zip"), tmp_path / "workspaces" / KEY)
    mine = start_server().open(KEY)
    assert (mine.notice, mine.cohort.name, mine.draft.validation.id_column) == ("", "visits.csv", "record_no")
    assert mine.cohort.reading.columns["age"].missing == ("60",)
    saved, resumed = open_study(mine.folder / "results.study"), finish(mine)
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
        mine.undo_preparation()
        assert mine.cohort.steps == mine.draft.prepare == expected


def test_a_saved_study_opens_prepared_and_its_steps_can_be_undone(start_server, mine):
    mine.prepare(STEPS)
    mine.train(mine.draft)
    trained = finish(mine)
    mine.open_study(open_study(mine.folder / "results.study"))
    assert mine.cohort.fingerprint == trained.cohort.fingerprint
    mine.undo_preparation()
    again = start_server().open(KEY)
    assert (again.cohort.steps, again.cohort.kept.all(), again.study.cohort.steps) == (STEPS[:1], True, STEPS)
    again.undo_preparation()
    np.testing.assert_array_equal(again.cohort.frame["age"], simulated_frame(300)["age"])
