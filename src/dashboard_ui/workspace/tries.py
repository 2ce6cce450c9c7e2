"""Which designs have been tried on which held-out people. Removing a study does not take its try back."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dashboard_core.spec import Entry
from dashboard_core.study.record import Record

if TYPE_CHECKING:
    from dashboard_core.api import Study


class Try(Entry):
    """`tested` has a bit for each row of the file, packed."""

    people: str
    design: str
    tested: str
    is_planned: bool = False

    @classmethod
    def of(cls, study: Study, people: str, design: str, is_planned: bool = False) -> Try:
        import numpy as np

        flags = np.zeros(len(study.cohort), dtype=bool)
        flags[np.concatenate([split.test for task in study.tasks for split in task.splits])] = True
        tested = base64.b64encode(zlib.compress(np.packbits(flags, bitorder="little").tobytes())).decode()
        return cls(people=people, design=design, tested=tested, is_planned=is_planned)

    def meets(self, other: Try) -> bool:
        return self.people == other.people and bool(self._rows & other._rows)

    @property
    def _rows(self) -> int:
        return int.from_bytes(zlib.decompress(base64.b64decode(self.tested)), "little")


def with_tries(tries: Sequence[Try], own: Try, brought: Record) -> list[Try]:
    """With this one, and those that a study from elsewhere has on its record. A design counts once."""
    known = {each.design for each in tries if each.people == own.people}
    new = [own.changed(design=design, is_planned=design == brought.planned) for design in brought.tried] or [own]
    return [*tries, *(each for each in new if each.design not in known)]


def record_of(own: Try, tries: Sequence[Try]) -> Record:
    met = [each for each in tries if each.meets(own)]
    planned = next((each.design for each in met if each.is_planned), "")
    return Record(own.people, own.design, tuple(dict.fromkeys([*(each.design for each in met), own.design])), planned)
