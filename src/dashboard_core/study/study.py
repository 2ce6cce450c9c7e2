"""A study: all that any later question needs, so that an opened study answers like a fresh one."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from dashboard_core.arrays import Floats, Ints
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.learners.candidates import members_of
from dashboard_core.learners.model import Model
from dashboard_core.learners.tuning.trial import Trial
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import quoted
from dashboard_core.spec import Candidate, Combination, StudySpec, Validation
from dashboard_core.study.final import FINAL, Final
from dashboard_core.study.record import Record
from dashboard_core.study.robustness import FewerPredictors, Instability, Provenance, SiteValidation


@dataclass(frozen=True, eq=False)
class Predictions:
    """Ascending cohort rows, their true classes, and an n by K matrix of probabilities (K = 2 for a binary outcome).

    An existing score that is not a probability has `is_risk` false. Column 1 then holds the score, which only ranks.
    """

    rows: Ints
    labels: Ints
    probabilities: Floats
    is_risk: bool = True


@dataclass(frozen=True, eq=False)
class Development:
    """One tuned model. `out_of_fold` comes from the folds that tuned it, so it flatters a little.

    `folds` is how many those were, or 0 for a forest that was judged out of bag.
    """

    model: Model
    trials: tuple[Trial, ...]
    out_of_fold: Predictions
    folds: int | None = None

    def folds_used(self, validation: Validation) -> int:
        """Format 1 kept no count, and used all that its design names."""
        return (
            (1 if validation.tuning_share else validation.folds_dealt_for_tuning) if self.folds is None else self.folds
        )


@dataclass(frozen=True, eq=False)
class Fit:
    """One model on one task.

    `held_out` has an entry for each repeat; all fits of a task share its rows. `developments` line up with the task's
    `training_sets`. An existing risk column has neither developments nor a candidate. `key` is a digest of all that
    decides the result, and `seconds` the workers' time. `sites`, `instability` and `fewer` are later checks:
    `sites` has one for each column, with the latest last. A recalibrated model names the one that it `recalibrates`,
    and is not in the spec. `training_noise` widens intervals under cross-validation, and is at its most where it was
    not measured.
    """

    task: Combination
    name: str
    held_out: tuple[Predictions, ...]
    candidate: Candidate | None = None
    developments: tuple[Development, ...] = ()
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    key: str = ""
    sites: tuple[SiteValidation, ...] = ()
    instability: Instability | None = None
    recalibrates: str = ""
    training_noise: float = 1.0
    fewer: FewerPredictors | None = None

    @property
    def uses_predictor_set(self) -> bool:
        """Whether there is a model behind it that was built from its task's predictors."""
        return bool(self.developments) and not (self.candidate and self.candidate.predictors)

    @property
    def model(self) -> Model:
        """The model kept for scoring."""
        if self.candidate and not self.developments:
            raise InputError(f'The model behind "{self.name}" holds training rows, so only the original study has it.')
        if not self.developments:
            raise InputError(f'"{self.name}" is a column of existing risks, so there is no model behind it to use.')
        return self.developments[-1].model

    def sites_by(self, column: str | None = None) -> SiteValidation | None:
        """The validation by that column, or with no column the latest."""
        return next((each for each in reversed(self.sites) if column in (None, each.column)), None)


@dataclass(frozen=True)
class Failure:
    """A model that `is_left_out` makes no sense for its task, so training again would not bring it."""

    task: Combination
    name: str
    reason: str
    is_left_out: bool = False


@dataclass(frozen=True, eq=False)
class Study:
    """While training is under way, `fits` holds those finished so far, in the order of the spec.

    `choices` are what was chosen on the dashboard's pages when it was saved. No result depends on them.
    """

    cohort: Cohort
    spec: StudySpec
    tasks: tuple[Task, ...]
    fits: tuple[Fit, ...] = ()
    failures: tuple[Failure, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)
    provenance: Provenance | None = None
    record: Record = field(default_factory=Record)
    choices: dict[str, JsonValue] = field(default_factory=dict)
    finals: tuple[Final, ...] = ()

    @property
    def model_names(self) -> tuple[str, ...]:
        """Those of the design, then any that were made from them later."""
        return tuple(dict.fromkeys([*self.spec.model_names, *(fit.name for fit in self.fits)]))

    def find_tasks(
        self, outcome: str | None = None, predictor_set: str | None = None, cohort: str | None = None
    ) -> tuple[Task, ...]:
        """The tasks that match the names given."""
        tasks = self.tasks
        for part, name in {"outcome": outcome, "predictor_set": predictor_set, "cohort": cohort}.items():
            names = [getattr(task.key, part) for task in tasks]
            if name is not None and name not in names:
                raise InputError(f'The study has no {part.replace("_", " ")} "{name}". It has {_listed(names)}.')
            tasks = tuple(task for task in tasks if name in (None, getattr(task.key, part)))
        return tasks

    def task(self, outcome: str | None = None, predictor_set: str | None = None, cohort: str | None = None) -> Task:
        """The one task that matches the names given."""
        tasks = self.find_tasks(outcome, predictor_set, cohort)
        for part in Combination.model_fields:
            names = [getattr(task.key, part) for task in tasks]
            if len(set(names)) > 1:
                raise InputError(f"The study has more than one {part.replace('_', ' ')}. Choose from {_listed(names)}.")
        return tasks[0]

    @property
    def fits_expected(self) -> int:
        """Every model of every task, less those left out, and any that were added later."""
        added = sum(fit.name not in self.spec.model_names for fit in self.fits)
        return len(self.tasks) * len(self.spec.model_names) + added - sum(each.is_left_out for each in self.failures)

    @property
    def lost(self) -> tuple[Failure, ...]:
        return tuple(each for each in self.failures if not each.is_left_out)

    def members_of(self, fit: Fit) -> tuple[Candidate, ...]:
        """Those that an ensemble was built from."""
        assert fit.candidate is not None
        left_out = {each.name for each in self.failures if each.is_left_out and each.task == fit.task}
        return tuple(each for each in members_of(fit.candidate, self.spec.candidates) if each.name not in left_out)

    def fits_of(self, task: Task) -> tuple[Fit, ...]:
        return tuple(fit for fit in self.fits if fit.task == task.key)

    def finals_of(self, task: Task) -> tuple[Final, ...]:
        return tuple(each for each in self.finals if each.task == task.key)

    def final(self, task: Task, name: str = FINAL) -> Final | None:
        """The task's latest final model, or the one of that name. None for any other model's name."""
        return next((each for each in reversed(self.finals_of(task)) if name in (FINAL, each.name)), None)

    def model(self, task: Task, name: str) -> Model:
        """A final model, or the one that a fit keeps for scoring."""
        return (self.final(task, name) or self.fit(task, name)).model

    def tested_as(self, task: Task, name: str) -> str:
        """The fit whose held-out results speak for this model."""
        return final.source if (final := self.final(task, name)) else name

    def in_use(self, task: Task, name: str) -> str:
        """The final model if it was made by this fit's method, and otherwise the fit."""
        return FINAL if (final := self.final(task)) and final.source == name else name

    def rows_behind(self, task: Task, name: str) -> Ints:
        """Those that this model was fitted on."""
        return task.rows if self.final(task, name) else task.training_sets[-1]

    def usable_models(self, task: Task) -> tuple[str, ...]:
        """Those that can score people, with the final model first."""
        return (*[FINAL] * bool(self.final(task)), *(fit.name for fit in self.fits_of(task) if fit.developments))

    def fit(self, task: Task, name: str) -> Fit:
        for fit in self.fits_of(task):
            if fit.name == name:
                return fit
        for failure in self.failures:
            if (failure.task, failure.name) == (task.key, name):
                raise InputError(f'"{name}" did not train. {failure.reason}')
        if final := self.final(task, name):
            raise InputError(
                f'The final model was fitted on everyone, so it has no held-out results. Ask about "{final.source}", '
                "which is the same method."
            )
        if name == FINAL:
            names = _listed([fit.name for fit in self.fits_of(task)])
            raise InputError(f"There is no final model yet. Finalise one, or name a model: the study has {names}.")
        raise InputError(
            f'The study has no model "{name}". It has {_listed([fit.name for fit in self.fits_of(task)])}.'
        )


def _listed(names: list[str]) -> str:
    return quoted(list(dict.fromkeys(names))) or "none"
