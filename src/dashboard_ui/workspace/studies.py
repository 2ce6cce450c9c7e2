"""A workspace's list of studies. Training, validating or opening one adds to it, and only the user removes one."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from pydantic import Field

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.spec import Entry, StudySpec
from dashboard_core.spec.differences import differences
from dashboard_ui.workspace.files import WorkingFiles
from dashboard_ui.workspace.setup import Setup
from dashboard_ui.workspace.tries import Try, record_of, with_tries

if TYPE_CHECKING:
    from dashboard_core.api import Study
    from dashboard_core.study.study import Fit

LONGEST_NAME = 80


class Card(Entry):
    """What the list says of a study without opening it.

    `spec` is what was run, and `setup` is what Cohort and Train held then. An external validation has the setup of
    the study that it `validates`, if that was here. `fit_keys` are those of its fits that could be used again.
    """

    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    name: str
    cohort: str
    made: datetime = Field(default_factory=lambda: datetime.now().astimezone())
    spec: StudySpec
    setup: Setup | None = None
    validates: str | None = None
    own_try: Try
    best: str = ""
    models: int = 0
    fit_keys: frozenset[str] = frozenset()
    is_complete: bool = False
    is_training: bool = False


class _Kept(Entry):
    cards: tuple[Card, ...] = ()
    tries: tuple[Try, ...] = ()
    shown: str = ""


class Studies:
    def __init__(self, files: WorkingFiles) -> None:
        self._files, self._kept = files, _Kept()
        self._open: dict[str, Study] = {}
        self._unwritten: set[str] = set()

    @property
    def cards(self) -> tuple[Card, ...]:
        return self._kept.cards

    @property
    def shown(self) -> str:
        return self._kept.shown

    @property
    def has_unwritten(self) -> bool:
        return bool(self._unwritten)

    def restore(self) -> None:
        self._kept = self._files.read(self._files.studies, _Kept)

    def card(self, study_id: str) -> Card:
        for card in self.cards:
            if card.id == study_id:
                return card
        raise InputError("That study has been removed, perhaps in another tab.")

    def study(self, study_id: str) -> Study:
        """With its record as it stands now, since designs tried later count against it too."""
        card = self.card(study_id)
        study = self._open.get(study_id) or api.open_study(self._files.shelf.get(study_id))
        study = self._open[study_id] = self.with_record(card, study)
        return study

    def with_record(self, card: Card, study: Study) -> Study:
        record = record_of(card.own_try, self._kept.tries)
        return study if record == study.record else replace(study, record=record)

    def can_be_planned(self, own_try: Try) -> bool:
        """Only one design on these people can be the planned analysis, and not once its results are known."""
        met = [each for each in self._kept.tries if each.meets(own_try)]
        return not any(each.is_planned or each.design == own_try.design for each in met)

    def same_as(self, own_try: Try, spec: StudySpec) -> Card | None:
        """One that a cancelled search left with a model that cannot be made again is not to be replaced."""
        for card in reversed(self.cards):
            same = (card.own_try.people, card.own_try.design) == (own_try.people, own_try.design)
            is_plain = card.is_complete or card.models <= len(card.fit_keys) + len(card.spec.risk_columns)
            if same and is_plain and card.spec.title == spec.title and not differences(card.spec, spec):
                return card
        return None

    def fits_for(self, planned: Study) -> Iterator[Fit]:
        """Only the studies that have something to give are opened."""
        wanted = set(api.fit_keys(planned).values())
        for card in sorted(self.cards, key=lambda card: card.id != self.shown):
            if wanted & card.fit_keys:
                with suppress(InputError):
                    yield from self.study(card.id).fits
                    wanted -= card.fit_keys

    def new_card(self, study: Study, own_try: Try, **fields: object) -> Card:
        wanted = study.spec.title or ", ".join(outcome.name for outcome in study.spec.outcomes)
        wanted = f"{wanted[: LONGEST_NAME // 2]} in {study.cohort.name}" if study.provenance else wanted
        # The number comes first, where a narrow menu still shows it.
        numbers = [int(first) for each in self.cards if (first := each.name.partition(".")[0]).isdecimal()]
        name = f"{max([len(self.cards), *numbers]) + 1}. {wanted}"[:LONGEST_NAME]
        return Card.checked(**{"spec": study.spec, **fields}, name=name, cohort=study.cohort.name, own_try=own_try)

    def begin(self, card: Card, study: Study) -> None:
        """Lists a study and shows it. Any that ended with no model gives way."""
        others = [each for each in self.cards if each.id != card.id and (each.models or each.is_training)]
        tries = with_tries(self._kept.tries, card.own_try, study.record)
        self._write(cards=sorted([*others, card], key=lambda each: each.made), tries=tries, shown=card.id)

    def keep(self, study_id: str, study: Study) -> None:
        """If the disk refuses it, the study stays in memory and the error says so."""
        card = self.card(study_id)
        self._open[study_id] = study = self.with_record(card, study)
        self._unwritten.add(study_id)
        answers, planned = {"answers": study.spec.answers}, len(study.tasks) * len(study.spec.model_names)
        draft = card.setup and card.setup.draft
        described = card.changed(
            spec=card.spec.changed(**answers),
            setup=card.setup.changed(draft=draft.changed(**answers)) if card.setup and draft else card.setup,
            best=api.best_result(study),
            models=len(study.fits),
            fit_keys={fit.key for fit in study.fits if fit.key},
            is_complete=sum(bool(fit.key) or not fit.candidate for fit in study.fits) >= planned,
            is_training=False,
        )
        self._kept = self._kept.changed(cards=self._with(described))
        self._files.made(self._files.root)
        self._files.shelf.put(study_id, api.study_bytes(study, compress=False))
        self._write()
        self._unwritten.discard(study_id)

    def show(self, study_id: str) -> None:
        if study_id != self.shown:
            self._write(shown=study_id)

    def rename(self, study_id: str, name: str) -> None:
        if not 0 < len(name := name.strip()) <= LONGEST_NAME:
            raise InputError(f"A study's name has from 1 to {LONGEST_NAME} characters.")
        if any(each.name == name and each.id != study_id for each in self.cards):
            raise InputError(f'Another study is called "{name}".')
        self._write(cards=self._with(self.card(study_id).changed(name=name)))

    def remove(self, study_id: str) -> None:
        """Its design still counts as tried."""
        cards = [each for each in self.cards if each.id != study_id]
        self._write(cards=cards, shown=self.shown if self.shown != study_id else "")
        self._open.pop(study_id, None)
        self._unwritten.discard(study_id)

    def let_go(self, but: set[str]) -> None:
        """Frees the memory of those that can be opened again."""
        self._open = {key: study for key, study in self._open.items() if key in but | self._unwritten}

    def _with(self, card: Card) -> list[Card]:
        return [card if each.id == card.id else each for each in self.cards]

    def _write(self, **fields: object) -> None:
        kept = self._kept.changed(**fields)
        self._files.write(self._files.studies, kept)
        self._kept = kept
