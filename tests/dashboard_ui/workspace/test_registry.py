import gc
import os
import time
import weakref

A, B, C = (letter * 64 for letter in "abc")


def test_a_visitor_who_only_looks_leaves_nothing(start_server, tmp_path):
    assert start_server().open(A).cohort is None
    assert list(tmp_path.iterdir()) == []


def test_deleting_stops_training_and_frees_files_and_memory(start_server, csv, spec):
    server = start_server()
    mine, theirs = server.open(A), server.open(B)
    for workspace in (mine, theirs):
        workspace.open_file(csv, "cohort.csv")
    mine.train(spec.changed(validation={"method": "cv", "repeats": 20}))
    job, cohort, folder = mine.training, weakref.ref(mine.cohort), mine.folder
    server.delete(A)
    assert job.cancelled and not folder.exists()
    del job
    while mine.is_busy:
        time.sleep(0.01)
    gc.collect()
    assert cohort() is None and not folder.exists()
    assert server.open(A).cohort is None
    assert len(start_server().open(B).cohort) == 300


def test_only_expired_workspaces_are_removed(start_server, csv):
    server = start_server(expiry_hours=1)
    for key in (A, B):
        server.open(key).open_file(csv, "cohort.csv")
    old, recent = server.open(A).folder, server.open(B).folder
    (stranger := old.with_name("not ours")).mkdir()
    for folder in (old, stranger):
        os.utime(folder, (0, time.time() - 3700))
    server.tidy()
    assert [folder.exists() for folder in (old, recent, stranger)] == [False, True, True]
    assert server.open(A).cohort is None


def test_beyond_the_cap_a_workspace_leaves_memory_and_comes_back_from_disk(start_server, csv):
    server = start_server(in_memory=2)
    for key in (A, B):
        server.open(key).open_file(csv, "cohort.csv")
    first = weakref.ref(server.open(A).cohort)
    server.open(B)
    server.open(C)
    gc.collect()
    assert first() is None
    assert len(server.open(A).cohort) == 300


def test_stopping_the_server_leaves_a_run_to_be_resumed(start_server, csv, spec):
    server, slow = start_server(), spec.changed(validation={"method": "cv", "repeats": 20})
    with server.tidying():
        server.open(A).open_file(csv, "cohort.csv")
        server.open(A).train(slow)
    resumed = start_server().open(A)
    assert resumed.training.study.spec == slow
    resumed.close()


def test_work_from_ones_own_machine_lasts_until_it_is_opened_under_an_expiry(start_server, csv):
    own = start_server()
    own.open(A).open_file(csv, "cohort.csv")
    folder = own.open(A).folder
    os.utime(folder, (0, 0))
    own.tidy()
    (classroom := start_server(expiry_hours=4)).tidy()
    assert len(classroom.open(A).cohort) == 300
    os.utime(folder, (0, 0))
    classroom.tidy()
    assert not folder.exists()


def test_a_deletion_that_fails_is_said_and_tried_again(start_server, csv, monkeypatch, tmp_path):
    def in_use(*_, **__):
        raise PermissionError(13, "Permission denied")

    server = start_server()
    server.open(A).open_file(csv, "cohort.csv")
    server.open(A)
    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", in_use)
        server.delete(A)
        (restarted := start_server()).tidy()
    assert server.open(A).cohort is None
    for each in (server, restarted):
        assert "could not be deleted (Permission denied)" in each.deletion_problem(A)
        assert each.deletion_problem(B) == ""
    restarted.tidy()
    assert restarted.deletion_problem(A) == ""
    assert [path for path in tmp_path.rglob("*") if path.is_file() and path.stat().st_size] == []


def test_a_run_that_passes_the_disk_quota_is_stopped(start_server, csv, spec):
    server = start_server(disk_mb=0.001)
    mine = server.open(A)
    mine.open_file(csv, "cohort.csv")
    mine.train(spec.changed(validation={"method": "cv", "repeats": 20}))
    job = mine.training
    server.tidy()
    assert job.cancelled and "0.001 MB" in mine.notice
