import os

import pytest
from streamlit.testing.v1 import AppTest

from dashboard_core.errors import InputError
from dashboard_ui.server import limits
from dashboard_ui.server.settings import Settings

HOUR = 3600


@pytest.fixture
def serve(monkeypatch):
    def start(address="127.0.0.1", sign_in=False, **given):
        monkeypatch.setattr(limits, "settings", lambda: Settings(**given))
        monkeypatch.setattr(limits.st, "get_option", {"server.address": address}.get)
        monkeypatch.setattr(limits, "sign_in_is_set_up", lambda: sign_in)

    for name in ("limits", "serves_others"):
        monkeypatch.setattr(limits, name, getattr(limits, name).__wrapped__)
    return start


@pytest.mark.parametrize(
    ("how", "hours"),
    [
        ({}, None),
        ({"expiry_hours": 5}, 5),
        ({"address": "0.0.0.0", "hosts": "teacher.example", "expiry_hours": 4}, 4),
        ({"hosts": "models.example"}, 72),
        ({"address": "0.0.0.0"}, 72),
        ({"sign_in": True}, 72),
    ],
)
def test_work_expires_only_on_a_server_for_others_or_if_asked(serve, how, hours):
    serve(**how)
    assert limits.limits().expiry_hours == hours
    assert (f"{hours} hours" if hours else "until you delete it") in limits.keeping_words()


def test_only_a_server_for_others_refuses_a_long_run(serve):
    serve()
    limits.check_run(4400 * HOUR)
    serve(hosts="models.example")
    limits.check_run(12 * HOUR)
    with pytest.raises(InputError, match=r"about 4,400 hours.*up to 12 hours"):
        limits.check_run(4400 * HOUR)


def test_the_disk_quota_counts_each_file_once(serve, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "fit").write_bytes(bytes(2 * 2**20))
    os.link(tmp_path / "run" / "fit", tmp_path / "same fit")
    serve(disk_mb=3)
    limits.check_disk(tmp_path / "not yet made", 2 * 2**20)
    limits.check_disk(tmp_path, 2**19)
    with pytest.raises(InputError, match=r"4\.0 MB.* 3 MB"):
        limits.check_disk(tmp_path, 2 * 2**20)


@pytest.mark.parametrize(("seconds", "labels"), [(HOUR, ["Train"]), (4400 * HOUR, ["Yes, start"])])
def test_a_very_long_run_is_asked_about_first(seconds, labels):
    page = AppTest.from_string(
        f"from dashboard_ui.widgets.long_runs import start_button\nstart_button('Train', {seconds}, width=140)"
    ).run(timeout=60)
    assert [button.label for button in page.button] == labels
    assert any("4,400 hours" in each.value for each in page.markdown) == (seconds > HOUR)
