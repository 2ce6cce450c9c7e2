import tomllib

import pytest

from dashboard_core.errors import InputError
from dashboard_core.files import project_root
from dashboard_ui.server.settings import Settings, settings

read_settings = settings.__wrapped__


def test_settings_come_from_the_environment(monkeypatch, tmp_path):
    given = {"FOLDER": tmp_path, "EXPIRY_HOURS": 0.5, "WORKERS": 3, "UPLOADS": "off", "HOSTS": "A.example, b.example"}
    for name, value in given.items():
        monkeypatch.setenv(f"COHORTBENCH_{name}", str(value))
    found = read_settings()
    assert (found.folder, found.expiry_hours, found.workers, found.uploads) == (tmp_path, 0.5, 3, False)
    assert found.hosts == ("a.example", "b.example")


@pytest.mark.parametrize(
    ("name", "value"), [("HOSTS", "*"), ("HOSTS", "https://a.example"), ("WORKERS", "0"), ("UPLOADS", "maybe")]
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"COHORTBENCH_{name}", value)
    with pytest.raises(InputError, match=f"COHORTBENCH_{name}"):
        read_settings()


def test_every_setting_is_documented():
    manual = (project_root() / "docs" / "deploy.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"COHORTBENCH_{name.upper()}" not in manual] == []


def test_streamlit_is_kept_to_this_machine_and_quiet():
    config = tomllib.loads((project_root() / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "none"
