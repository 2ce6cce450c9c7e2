"""What the Cohort and Train pages work on, and its earlier states."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.spec import Entry, Reading, Step, StudySpec
from dashboard_core.spec.differences import differences
from dashboard_ui.workspace.files import WorkingFiles

if TYPE_CHECKING:
    from dashboard_core.api import Study
    from dashboard_core.data.cohort import Cohort

MOST_UNDONE = 50


class Setup(Entry):
    """The cohort is the kept `upload` of the file called `name`, or else came in a study and is `shelved`.

    `people` is the same for all that come from one file. `is_planned` marks the draft as the planned analysis.
    In a design, no predictors means every usable one, so `emptied` has the places of sets whose list was cleared.
    """

    name: str = ""
    upload: str = ""
    shelved: str = ""
    people: str = ""
    reading: Reading = Reading()
    steps: tuple[Step, ...] = ()
    draft: StudySpec | None = None
    is_planned: bool = False
    emptied: frozenset[int] = frozenset()

    @property
    def file(self) -> str:
        return self.upload or self.shelved

    @property
    def holds_work(self) -> bool:
        return bool(self.draft or self.steps or self.reading.changed(sheet=None) != Reading())

    def with_parts(self, **parts: object) -> Setup:
        """The draft follows the corrections and the steps."""
        new = self.changed(**parts)
        return new.changed(draft=new.draft and new.draft.changed(reading=new.reading, prepare=new.steps))

    def since(self, earlier: Setup) -> list[str]:
        """What differs, in words."""
        from dashboard_core.learners import model_label

        if self.people != earlier.people:
            return [f'the cohort is {"a new " * (self.name == earlier.name)}"{self.name}"']
        if self.draft and earlier.draft:
            return differences(earlier.draft, self.draft, model_label)
        changes = {
            "the corrections to the file changed": self.reading != earlier.reading,
            "the steps of preparation changed": self.steps != earlier.steps,
            "an outcome was chosen" if self.draft else "no outcome is chosen": self.draft != earlier.draft,
        }
        return [words for words, happened in changes.items() if happened]


def people_in(upload: str, sheet: str) -> str:
    return f"{upload} {sheet}"


class _Kept(Entry):
    setup: Setup = Setup()
    history: tuple[Setup, ...] = ()


class Editor:
    """Each change is worked out in full before it replaces anything, so a refusal loses nothing."""

    def __init__(self, files: WorkingFiles) -> None:
        self.setup = Setup()
        self.history: tuple[Setup, ...] = ()
        self.cohort: Cohort | None = None
        self._files = files

    def restore(self) -> None:
        kept = self._files.read(self._files.setups, _Kept)
        self.history = (*kept.history, kept.setup)
        self.cohort = self.cohort_of(kept.setup) if kept.setup.file else None
        self.setup, self.history = kept.setup, kept.history

    def cohort_of(self, setup: Setup) -> Cohort:
        if self.cohort is not None and (setup.file, setup.name, setup.reading) == self._as_read:
            cohort = self.cohort
        elif setup.upload:
            cohort = api.read_cohort(self._files.root / setup.upload, setup.reading, setup.name)
        elif not setup.shelved:
            raise InputError("There is no cohort yet. Upload one, or choose a sample.")
        elif (cohort := api.open_study(self._files.shelf.get(setup.shelved)).cohort).reading != setup.reading:
            raise InputError("Reading the cohort differently needs its own file. Upload it on the Cohort page.")
        return api.prepared(cohort, setup.steps)

    def states_of(self, people: str) -> tuple[Setup, ...]:
        return tuple(each for each in self.history if each.people == people)

    def begin(self, upload: str, cohort: Cohort) -> None:
        people = people_in(upload, cohort.origin.sheet)
        self.put(Setup(name=cohort.name, upload=upload, people=people, reading=cohort.reading), cohort)

    def reread(self, reading: Reading, check: Callable[[Cohort], object], steps: Sequence[Step] | None) -> None:
        """Reads the file with the user's corrections, unless a step or `check` refuses."""
        setup = self.setup.with_parts(reading=reading, steps=self.setup.steps if steps is None else steps)
        cohort = self.cohort_of(setup.changed(steps=()))
        try:
            cohort = api.prepared(cohort, setup.steps)
        except InputError as error:
            unsuited = "Nothing was changed. Read that way, the file does not suit its preparation. "
            raise InputError(unsuited * (steps is None) + str(error)) from None
        check(cohort)
        self.put(setup.changed(people=people_in(setup.upload, cohort.origin.sheet)) if setup.upload else setup, cohort)

    def put(self, setup: Setup, cohort: Cohort | None = None) -> None:
        # Coming back to a cohort that was set aside is no edit to undo.
        if setup != self.setup:
            is_worth_keeping = self.setup.holds_work or self.setup.people == setup.people
            history = [*self.history, *[self.setup] * is_worth_keeping]
            own = [place for place, each in enumerate(history) if each.people == setup.people]
            if own and history[own[-1]] == setup:
                del history[own[-1]]
            elif len(own) > MOST_UNDONE:
                del history[own[0]]
            self._keep(setup, history, cohort)

    def undo(self) -> None:
        history = list(self.history)
        if own := [place for place, each in enumerate(history) if each.people == self.setup.people]:
            self._keep(history.pop(own[-1]), history)

    def forget(self, people: str) -> None:
        self._keep(self.setup, [each for each in self.history if each.people != people], self.cohort)

    def setup_of(self, study: Study) -> Setup:
        """For a study from elsewhere. Unless its cohort is the open one, that is shelved apart to outlast it."""
        cohort, here = study.cohort, self.cohort
        is_same = here is not None and here.as_read.fingerprint == cohort.as_read.fingerprint
        if is_same and self.setup.reading == cohort.reading:
            return self.setup.with_parts(draft=study.spec, steps=cohort.steps, is_planned=False, emptied=())
        shelved = f"cohort-{cohort.as_read.fingerprint[:32]}"
        self._files.made(self._files.root)
        self._files.shelf.put(shelved, api.study_bytes(replace(study, tasks=(), fits=(), failures=()), compress=False))
        setup = Setup(name=cohort.name, shelved=shelved, people=study.record.people or shelved, draft=study.spec)
        return setup.with_parts(reading=cohort.reading, steps=cohort.steps)

    @property
    def _as_read(self) -> tuple[str, str, Reading]:
        return self.setup.file, self.setup.name, self.setup.reading

    def _keep(self, setup: Setup, history: Sequence[Setup], cohort: Cohort | None = None) -> None:
        cohort = self.cohort_of(setup) if cohort is None else cohort
        self._files.write(self._files.setups, _Kept(setup=setup, history=tuple(history)))
        self.setup, self.history, self.cohort = setup, tuple(history), cohort
