"""Answers that are worth keeping."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache

Answer = TypeVar("Answer")


class Cache:
    """The newest answers that fit in `room`, each taking up its `size`."""

    def __init__(self, room: int, size: Callable[[Any], int] | None = None) -> None:
        self._answers: LRUCache[Hashable, Any] = LRUCache(room, size)
        self._lock = threading.Lock()

    def clear(self) -> None:
        with self._lock:
            self._answers.clear()

    def answer(self, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        with self._lock, suppress(KeyError):
            return self._answers[key]
        answer = compute()
        with self._lock, suppress(ValueError):  # It is larger than all the room.
            self._answers[key] = answer
        return answer


_BY_OWNER: WeakKeyDictionary[Any, Cache] = WeakKeyDictionary()


def remembered_for(owner: object, key: Hashable, compute: Callable[[], Answer]) -> Answer:
    """An answer about something that never changes, such as a fit, kept for as long as that lives."""
    return (_BY_OWNER.get(owner) or _BY_OWNER.setdefault(owner, Cache(256))).answer(key, compute)
