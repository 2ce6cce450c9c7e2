"""Which choices and files go with which study."""

from dataclasses import replace

import pytest

from dashboard_core import InputError, open_study
from dashboard_core.study.file import study_bytes
from dashboard_ui.server import limits
from dashboard_ui.workspace import memory
from tests.dashboard_ui.driving import Page


def test_a_new_study_starts_from_the_last_choices_and_then_goes_its_own_way(page_workspace, binary_study):
    page_workspace.restore()
    page_workspace.open_study(binary_study)
    first = memory.current()
    first.update({"span": 0.5, "study.plans": {}})
    first.keep_file("records", b"a,b", "mine.csv")
    page_workspace.open_study(binary_study)
    second = memory.current()
    assert (second.get("span"), second.get("study.plans"), second.file("records", bytes)) == (0.5, None, None)
    second.set("span", 0.9)
    page_workspace.show(first.study_id)
    assert (memory.current().get("span"), memory.current().file("records", bytes)) == (0.5, ("mine.csv", b"a,b"))
    page_workspace.remove(first.study_id)
    first.set("span", 0.3)
    assert not page_workspace.beside(first.study_id).exists()


def test_choices_travel_in_the_file_and_uploads_do_not(page_workspace, binary_study):
    page_workspace.open_study(binary_study)
    kept = memory.current()
    with_choices = kept.to_save(binary_study)
    kept.set("span", 0.5)
    kept.keep_file("records", b"a,b", "mine.csv")
    saved = open_study(study_bytes(with_choices()))
    assert "mine.csv" not in str(saved.choices)
    kept.set("span", 0.9)
    page_workspace.open_study(saved)
    assert memory.current().get("span") == 0.5


@pytest.mark.parametrize("odd", ["text", -7, 1e300, [[1]], {"a": {"b": 1}}])
def test_a_choice_of_the_wrong_kind_counts_as_not_made(page_workspace, binary_study, odd):
    keys = ("rule", "not voting", "plan.Uptake, %", "plan.Records to search", "tab.screening", "study.plans")
    page_workspace.open_study(replace(binary_study, choices=dict.fromkeys(keys, odd)))
    page = Page("trial_screening", tab="Saved plans")
    assert [page.find(label).value for label in ("Model", "Uptake", "Records")] == ["logistic", 25, 200_000]


def test_an_upload_counts_against_the_quota(page_workspace, monkeypatch):
    small = limits.limits().model_copy(update={"disk_mb": 1})
    monkeypatch.setattr(limits, "limits", lambda: small)
    with pytest.raises(InputError, match="keeps 1 MB"):
        memory.current().keep_file("records", bytes(2_000_000), "large.csv")
    assert memory.current().file("records", bytes) is None
