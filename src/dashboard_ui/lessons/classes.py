"""The classes that are under way, and their pooled guesses. They live in memory, and hold no names."""

import hmac
import secrets
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable

from cachetools import TTLCache

from dashboard_core.errors import InputError
from dashboard_core.lessons.lesson import Lesson

# No vowels, so that no code is a word, and no two signs that look alike from the back of a room.
SIGNS, CODE_LENGTH = "CDFHJKMNPRTVWX34679", 5
HOURS, MOST_CLASSES, MOST_STUDENTS = 12, 200, 1000


class Class:
    """Every method takes the visitor who is asking, so that no page can forget to check."""

    def __init__(self, code: str, teacher: str) -> None:
        self.code = code
        self.lesson: str | None = None
        self._secret = secrets.token_bytes(16)
        self._teacher = self._alias(teacher)
        self._students: set[bytes] = set()
        self._guesses: defaultdict[str, dict[bytes, int]] = defaultdict(dict)
        self._revealed: set[str] = set()
        self._lock = threading.Lock()

    def _alias(self, visitor: str) -> bytes:
        """It cannot be matched with a workspace, or with the same student in another class."""
        return hmac.digest(self._secret, visitor.encode(), "sha256")[:12]

    def is_taught_by(self, visitor: str) -> bool:
        return hmac.compare_digest(self._alias(visitor), self._teacher)

    def check_teacher(self, visitor: str) -> None:
        if not self.is_taught_by(visitor):
            raise InputError("Only the teacher who started this class can do that.")

    @property
    def size(self) -> int:
        return len(self._students)

    def admit(self, visitor: str) -> None:
        self._admit(self._alias(visitor))

    def _admit(self, student: bytes) -> None:
        with self._lock:
            if student not in self._students and self.size >= MOST_STUDENTS:
                raise InputError(f"This class is full, with {MOST_STUDENTS:,} students. You can still do the lessons.")
            self._students.add(student)

    def guess(self, visitor: str, lesson: Lesson, guess: str) -> None:
        """It replaces the student's earlier one. After the reveal it is too late."""
        self._admit(student := self._alias(visitor))
        with self._lock:
            if not self.is_revealed(lesson):
                self._guesses[lesson.key][student] = lesson.guesses.index(guess)

    def guess_of(self, visitor: str, lesson: Lesson) -> str | None:
        with self._lock:
            place = self._guesses[lesson.key].get(self._alias(visitor))
        return None if place is None else lesson.guesses[place]

    def is_revealed(self, lesson: Lesson) -> bool:
        return lesson.key in self._revealed

    def tally(self, teacher: str, lesson: Lesson) -> list[int]:
        self.check_teacher(teacher)
        with self._lock:
            counts = Counter(self._guesses[lesson.key].values())
        return [counts[place] for place in range(len(lesson.guesses))]

    def turn_to(self, teacher: str, key: str) -> None:
        self.check_teacher(teacher)
        self.lesson = key

    def reveal(self, teacher: str, lesson: Lesson) -> None:
        self.check_teacher(teacher)
        with self._lock:
            self._revealed.add(lesson.key)

    def ask_again(self, teacher: str, lesson: Lesson) -> None:
        self.check_teacher(teacher)
        with self._lock:
            self._guesses[lesson.key].clear()
            self._revealed.discard(lesson.key)


class Classes:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._open: TTLCache[str, Class] = TTLCache(MOST_CLASSES, HOURS * 3600, clock)
        self._lock = threading.RLock()

    def start(self, teacher: str) -> Class:
        """A teacher has one class at a time. A full server refuses, so that no class is ended from outside."""
        with self._lock:
            if already := self.taught_by(teacher):
                return already
            if len(self._open) >= MOST_CLASSES:
                raise InputError(f"This server already has {MOST_CLASSES} classes. Try again when one has ended.")
            while (code := "".join(secrets.choice(SIGNS) for _ in range(CODE_LENGTH))) in self._open:
                pass
            started = self._open[code] = Class(code, teacher)
            return started

    def find(self, code: str) -> Class | None:
        with self._lock:
            return self._open.get("".join(code.split()).upper())

    def taught_by(self, visitor: str) -> Class | None:
        with self._lock:
            listed = [self._open.get(code) for code in self._open]
        return next((each for each in listed if each and each.is_taught_by(visitor)), None)

    def end(self, teacher: str) -> None:
        with self._lock:
            if taught := self.taught_by(teacher):
                self._open.pop(taught.code, None)
