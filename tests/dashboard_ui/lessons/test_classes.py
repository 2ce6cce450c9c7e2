import pytest

from dashboard_core.errors import InputError
from dashboard_core.lessons import LESSONS
from dashboard_ui.lessons import classes
from dashboard_ui.lessons.classes import Classes
from dashboard_ui.lessons.invitation import page_for_students

SHIFT, HARM = LESSONS["Shift"], LESSONS["Harm"]


def test_each_student_counts_once_a_lesson_and_only_before_the_reveal():
    room = Classes().start("teacher")
    for student, place in (("a", 0), ("b", 0), ("a", 2), ("a", 2)):
        room.guess(student, SHIFT, SHIFT.guesses[place])
    room.guess("a", HARM, HARM.guesses[1])
    room.reveal("teacher", SHIFT)
    room.guess("b", SHIFT, SHIFT.answer)
    room.guess("late", SHIFT, SHIFT.answer)
    assert room.tally("teacher", SHIFT) == [1, 0, 1]
    room.ask_again("teacher", SHIFT)
    assert (room.tally("teacher", SHIFT), room.tally("teacher", HARM)) == ([0, 0, 0], [0, 1, 0])
    assert not room.is_revealed(SHIFT)


def test_classes_never_mix_and_only_their_own_teacher_runs_them():
    server = Classes()
    first, second = server.start("one"), server.start("two")
    server.find(f" {first.code.lower()} ").guess("student", SHIFT, SHIFT.guesses[0])
    for visitor in ("student", "two"):
        for action in (first.tally, first.reveal, first.ask_again, first.turn_to):
            with pytest.raises(InputError, match="Only the teacher"):
                action(visitor, SHIFT)
    assert second.tally("two", SHIFT) == [0, 0, 0]
    server.end("student")
    server.end("two")
    assert server.find(second.code) is None and server.taught_by("student") is None
    assert server.start("one") is first and first.tally("one", SHIFT) == [1, 0, 0]
    assert "student'" not in repr(vars(first))


def test_memory_is_bounded_and_classes_expire():
    now = 0
    server = Classes(lambda: now)
    first, *_ = (server.start(f"teacher {number}") for number in range(classes.MOST_CLASSES))
    with pytest.raises(InputError, match="already has"):
        server.start("one more")
    for number in range(classes.MOST_STUDENTS):
        first.admit(f"student {number}")
    first.guess("student 0", SHIFT, SHIFT.answer)
    with pytest.raises(InputError, match="full"):
        first.guess("one more", SHIFT, SHIFT.answer)
    now = classes.HOURS * 3600 - 1
    assert server.find(first.code) is first
    now += 2
    assert server.find(first.code) is None and server.taught_by("teacher 0") is None
    assert server.find(server.start("one more").code)


@pytest.mark.parametrize(
    ("own", "listens_on", "expected"),
    [
        ("http://localhost:8501/lessons", "0.0.0.0", "http://teacher.example:8501/lessons"),
        ("https://teacher.example/tools/lessons", "127.0.0.1", "https://teacher.example/tools/lessons"),
    ],
)
def test_the_link_names_a_host_that_students_can_reach(own, listens_on, expected):
    assert page_for_students(own, ("localhost", "teacher.example"), listens_on) == expected


@pytest.mark.parametrize(
    ("hosts", "listens_on"), [((), "127.0.0.1"), ((), "0.0.0.0"), (("teacher.example",), "127.0.0.1")]
)
def test_there_is_no_link_to_a_server_out_of_reach(hosts, listens_on):
    with pytest.raises(InputError, match="Students cannot reach"):
        page_for_students("http://localhost:8501/lessons", hosts, listens_on)
