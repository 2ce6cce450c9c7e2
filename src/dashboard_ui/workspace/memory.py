"""What the visitor chose or uploaded on the pages, kept beside the study that was on show."""

from __future__ import annotations

import hashlib
import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter, ValidationError

from dashboard_core.errors import InputError
from dashboard_core.files import delete_file, write_file
from dashboard_core.permissions import private_folder
from dashboard_ui import workspace
from dashboard_ui.server import limits

if TYPE_CHECKING:
    from dashboard_core.api import Study

CHOICES, NO_STUDY = "choices.json", "no-study"
# What is kept under the first prefix stays in the workspace. Under either, it is not handed on to the next study.
OF_A_FILE, OF_THIS_STUDY = "file.", "study."

Value = TypeVar("Value")


@dataclass
class _Loaded:
    by_study: dict[str, dict[str, Any]] = field(default_factory=dict)
    last_shown: str = ""
    lock: threading.RLock = field(default_factory=threading.RLock)


_loaded: WeakKeyDictionary[workspace.Workspace, _Loaded] = WeakKeyDictionary()
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Memory:
    """Plain JSON by key, and files by name. With no `study_id`, it is the workspace's own."""

    study_id: str = ""
    tied_to: workspace.Workspace | None = field(default=None, compare=False)

    def tied(self) -> Memory:
        """One whose choices can be set outside a page's script, as when a download is made."""
        return replace(self, tied_to=self._mine)

    def get(self, key: str, shape: Any = Any, default: Any = None) -> Any:
        """Choices can come in a file from anywhere, so one of the wrong shape counts as not made."""
        with suppress(KeyError, ValidationError):
            return _adapter(shape).validate_python(self._choices()[key])
        return default

    def starting(self, *prefixes: str) -> dict[str, Any]:
        return {key: value for key, value in self._choices().copy().items() if key.startswith(prefixes)}

    def set(self, key: str, value: Any) -> None:
        self.update({key: value})

    def update(self, changes: Mapping[str, Any]) -> None:
        """None forgets a choice. If the disk refuses, the change still holds while the workspace is in memory."""
        with _of_workspace(self._mine).lock:
            choices = self._choices()
            changes = {key: value for key, value in changes.items() if choices.get(key) != value}
            for key, value in changes.items():
                if value is None:
                    del choices[key]
                else:
                    choices[key] = value
            if changes:
                self._write(CHOICES, json.dumps(choices).encode())

    def keep_file(self, slot: str, content: bytes, name: str) -> None:
        limits.check_disk(workspace.current().folder, len(content))
        self._write(slot, content)
        self.set(OF_A_FILE + slot, [name, hashlib.sha256(content).hexdigest()])

    def file(self, slot: str, opened: Callable[[bytes], Value]) -> tuple[str, Value] | None:
        """The name that it came with, and what `opened` makes of it, which is not worked out again on every run."""
        kept, path = self.get(OF_A_FILE + slot), self._folder / slot
        if not kept or not path.exists():
            return None
        name, digest = kept
        if digest not in (held := self._held(slot)):
            held.clear()
            held[digest] = opened(path.read_bytes())
        return name, held[digest]

    def remove_file(self, slot: str) -> None:
        """With all that was said of it."""
        delete_file(self._folder / slot)
        self._held(slot).clear()
        self.update(dict.fromkeys(self.starting(OF_A_FILE + slot)))

    def to_save(self, study: Study) -> Callable[[], Study]:
        """Gives the study with its choices as they are by then, and can be called outside a page's script."""
        choices = self._choices()
        return lambda: replace(study, choices=_without(choices, OF_A_FILE))

    @property
    def is_on_disk(self) -> bool:
        return self._folder.exists()

    @property
    def _mine(self) -> workspace.Workspace:
        return self.tied_to or workspace.current()

    @property
    def _folder(self) -> Path:
        mine = self._mine
        return mine.beside(self.study_id) if self.study_id else mine.file(NO_STUDY)

    def _held(self, slot: str) -> dict[str, Any]:
        """One opened file to a slot, since the memo cannot tell how large they are."""
        return workspace.current().memo((self, slot), dict)

    def _choices(self) -> dict[str, Any]:
        by_study = _of_workspace(self._mine).by_study
        if self.study_id not in by_study:
            found = {}
            with suppress(OSError, ValidationError):
                found = _adapter(dict[str, Any]).validate_json((self._folder / CHOICES).read_bytes())
            by_study.setdefault(self.study_id, found)
        return by_study[self.study_id]

    def _write(self, name: str, content: bytes) -> None:
        mine = self._mine
        # Another tab may have removed the study, and its folder must not come back.
        if not self.study_id or any(card.id == self.study_id for card in mine.cards):
            folder = mine.folder / self._folder.name
            # If there is no folder, the write says why.
            with suppress(OSError):
                private_folder(folder)
            write_file(folder / name, content, private=True)


def current() -> Memory:
    """That of the study on show. It starts with the choices in the study's file, or else those last in use."""
    mine, loaded = workspace.current(), _of_workspace()
    memory = Memory(card.id if (card := mine.card) else "")
    with loaded.lock:
        before, loaded.last_shown = Memory(loaded.last_shown), memory.study_id
        if mine.study and memory.study_id not in loaded.by_study and not memory._choices():
            first = _without(mine.study.choices, OF_A_FILE) or _without(before._choices(), OF_A_FILE, OF_THIS_STUDY)
            # It is written even if empty, so that a study takes over another's choices only once.
            with suppress(InputError):
                memory.update({**first, OF_THIS_STUDY + "begun": True})
        for removed in loaded.by_study.keys() - {"", *(each.id for each in mine.cards)}:
            del loaded.by_study[removed]
    return memory


def _of_workspace(mine: workspace.Workspace | None = None) -> _Loaded:
    return _loaded.setdefault(mine or workspace.current(), _Loaded())


def _without(choices: dict[str, Any], *prefixes: str) -> dict[str, Any]:
    return {key: value for key, value in choices.copy().items() if not key.startswith(prefixes)}
