"""Who can read what is written, and what Windows refuses."""

import os
import threading

import pytest

from dashboard_core import InputError, files, save_study, table, write_report, write_table
from dashboard_core.files import delete_file, try_writing, write_atomically, write_file
from dashboard_core.permissions import private_folder
from tests.permissions import access_to, colleagues_can_read, shared_with_everyone

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows refuses this")


@pytest.fixture
def folder(tmp_path):
    with shared_with_everyone(tmp_path):
        yield tmp_path


def test_aggregates_are_as_open_as_any_new_file_and_patients_rows_are_not(folder, cox_study):
    (folder / "ordinary").touch()
    write_report(cox_study, folder / "report.xlsx")
    write_table(table(cox_study, "flow"), folder / "flow.csv")
    write_table(table(cox_study, "predictions"), folder / "risks.csv", shown=False)
    save_study(cox_study, folder / "a.study")
    assert {path.name for path in folder.iterdir() if not colleagues_can_read(path)} == {"risks.csv", "a.study"}
    assert access_to(folder / "report.xlsx") == access_to(folder / "flow.csv") == access_to(folder / "ordinary")


def test_rows_are_private_while_they_are_written_and_when_they_replace_an_open_file(folder):
    write_file(folder / "a.csv", b"aggregates", private=False)
    with write_atomically(folder / "a.csv") as file:
        file.write(b"rows\n")
        (draft,) = set(folder.iterdir()) - {folder / "a.csv"}
        assert (colleagues_can_read(draft), colleagues_can_read(folder / "a.csv")) == (False, True)
    assert [(path.read_bytes(), colleagues_can_read(path)) for path in folder.iterdir()] == [(b"rows\n", False)]


def test_a_private_folder_is_private_in_a_shared_one(folder):
    for _ in range(2):
        private_folder(folder / "é 数" / "work", parents=True)
    assert not colleagues_can_read(folder / "é 数" / "work")


def test_trying_leaves_everything_as_it_was_and_finds_a_name_that_is_too_long(folder):
    (folder / "a.csv").write_bytes(b"earlier")
    for name in ("a.csv", "b.csv"):
        try_writing(folder / name)
    with pytest.raises(InputError, match="could not be written"):
        try_writing(folder / ("n" * 300))
    assert [(path.name, path.read_bytes()) for path in folder.iterdir()] == [("a.csv", b"earlier")]


@pytest.mark.parametrize("name", ["nul", "CON.csv", "com1.tar.gz", "age:sex.csv", "why?.csv", "hba1c<48.csv"])
def test_a_name_that_windows_would_misread_is_refused_there(name, folder, monkeypatch):
    monkeypatch.setattr(files, "ON_WINDOWS", True)
    with pytest.raises(InputError, match="Windows allows no name"):
        write_file(folder / name, b"", private=False)
    write_file(folder / "control.nul.csv", b"", private=False)
    assert [path.name for path in folder.iterdir()] == ["control.nul.csv"]


def test_a_path_that_is_too_long_for_windows_is_named_as_the_cause(folder, monkeypatch):
    """Windows reports such a path as absent."""
    monkeypatch.setattr(files, "ON_WINDOWS", True)
    with pytest.raises(InputError, match="too long for Windows"):
        try_writing(folder / ("absent" * 40) / "a.csv")


@on_windows
@pytest.mark.parametrize("change", [try_writing, delete_file, lambda path: write_file(path, b"new", private=True)])
def test_a_file_that_is_held_for_a_moment_is_waited_for_and_one_that_stays_open_is_kept(change, folder, monkeypatch):
    (path := folder / "a.xlsx").write_bytes(b"earlier")
    held = path.open("rb")
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"open in another program|not be deleted"):
        patch.setattr(files, "SECONDS_FOR_A_HELD_FILE", 0.1)
        change(path)
    assert [(each, each.read_bytes()) for each in folder.iterdir()] == [(path, b"earlier")]
    monkeypatch.setattr(files, "SECONDS_FOR_A_HELD_FILE", 60)
    threading.Timer(0.2, held.close).start()
    change(path)
    assert held.closed
