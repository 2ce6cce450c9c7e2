"""A whole design."""

import tomllib
from itertools import product
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import Field, model_validator

from dashboard_core.errors import InputError
from dashboard_core.phrases import quoted
from dashboard_core.spec.answers import Answer
from dashboard_core.spec.entry import Entry, Name, require_unique
from dashboard_core.spec.filters import Filter
from dashboard_core.spec.matching import Matching
from dashboard_core.spec.models import Candidate
from dashboard_core.spec.prepare import Step
from dashboard_core.spec.reading import Reading
from dashboard_core.spec.refusals import Refusal
from dashboard_core.spec.tasks import Combination, Outcome, PredictorSet, Subcohort
from dashboard_core.spec.validation import Validation

MAX_SPEC_BYTES = 1_000_000
MAX_FITS = 1_000
DEFAULT_ALGORITHMS = ("logistic", "lasso", "elastic_net", "random_forest", "boosting", "neural_net")
RESERVED_NAMES = ("consensus", "all", "none")
# The usual reference, by whether the outcomes are times to an event.
REGRESSIONS = {True: "cox", False: "logistic"}


def default_algorithms(has_follow_up: bool) -> tuple[str, ...]:
    return (REGRESSIONS[has_follow_up], *DEFAULT_ALGORITHMS[1:])


def _default_candidates(earlier_fields: dict[str, Any]) -> tuple[Candidate, ...]:
    has_follow_up = all(outcome.time for outcome in earlier_fields.get("outcomes", ()))
    return tuple(Candidate(name=name, algorithm=name) for name in default_algorithms(has_follow_up))


class StudySpec(Entry):
    """No `combinations` means all of them. `risk_columns` are existing risks or scores, judged without training.

    `auc_interval` and `slope_method` choose the convention that tables use unless told otherwise.
    """

    title: str = ""
    outcomes: Annotated[tuple[Outcome, ...], Field(min_length=1)]
    predictor_sets: Annotated[tuple[PredictorSet, ...], Field(min_length=1)] = (PredictorSet(),)
    cohorts: Annotated[tuple[Subcohort, ...], Field(min_length=1)] = (Subcohort(),)
    combinations: tuple[Combination, ...] = ()
    candidates: tuple[Candidate, ...] = Field(default_factory=_default_candidates)
    risk_columns: tuple[Name, ...] = ()
    reference: Name | None = None
    validation: Validation = Validation()
    reading: Reading = Reading()
    prepare: tuple[Step, ...] = ()
    answers: tuple[Answer, ...] = ()
    matchings: tuple[Matching, ...] = ()
    auc_interval: Literal["delong", "hanley_mcneil"] = "delong"
    slope_method: Literal["free_intercept", "frozen_intercept"] = "free_intercept"
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 1

    @property
    def model_names(self) -> tuple[str, ...]:
        return (*(candidate.name for candidate in self.candidates), *self.risk_columns)

    @property
    def has_follow_up(self) -> bool:
        """Whether every outcome is a time to an event."""
        return all(outcome.time for outcome in self.outcomes)

    def with_suited_regression(self) -> Self:
        """Cox regression in the place of logistic, or the reverse, as the outcomes call for."""
        new, old = REGRESSIONS[self.has_follow_up], REGRESSIONS[not self.has_follow_up]
        is_there = new in self.model_names

        def renamed(name: str | None) -> str | None:
            return new if name == old else name

        candidates = [
            each.changed(
                name=renamed(each.name),
                algorithm=each.algorithm if each.predictors else renamed(each.algorithm),
                members=list(dict.fromkeys(map(renamed, each.members))),
            )
            for each in self.candidates
            if not (is_there and each.name == old)
        ]
        reference = self.reference if self.reference in self.risk_columns else renamed(self.reference)
        return self.changed(candidates=candidates, reference=reference)

    @property
    def reference_model(self) -> str:
        regressions = [
            candidate.name
            for algorithm in REGRESSIONS.values()
            for candidate in self.candidates
            if candidate.algorithm == algorithm and not candidate.predictors
        ]
        return self.reference or (*regressions, *self.risk_columns, *self.model_names)[0]

    @property
    def task_keys(self) -> tuple[Combination, ...]:
        return self.combinations or tuple(
            Combination(outcome=outcome.name, predictor_set=predictors.name, cohort=cohort.name)
            for outcome, cohort, predictors in product(self.outcomes, self.cohorts, self.predictor_sets)
        )

    @property
    def score_columns(self) -> tuple[str, ...]:
        """Those of the models that have predictors of their own."""
        return tuple(dict.fromkeys(name for candidate in self.candidates for name in candidate.predictors))

    def answered(self, column: str, choice: str, outcome: Outcome) -> bool:
        return any(
            (each.column, each.choice) == (column, choice) and each.outcome_column in ("", outcome.columns[0])
            for each in self.answers
        )

    def outcome(self, name: str) -> Outcome:
        return next(outcome for outcome in self.outcomes if outcome.name == name)

    def predictor_set(self, name: str) -> PredictorSet:
        return next(each for each in self.predictor_sets if each.name == name)

    def filters(self, task: Combination) -> list[tuple[str, Filter]]:
        """The conditions that a task's people meet, each with the entry that sets it."""
        cohort = next(each for each in self.cohorts if each.name == task.cohort)
        entries: dict[str, Subcohort | PredictorSet] = {
            "cohort": cohort,
            "predictor set": self.predictor_set(task.predictor_set),
        }
        return [(f'The {what} "{entry.name}"', each) for what, entry in entries.items() for each in entry.filters]

    def to_toml(self) -> str:
        """Every setting is written out, so that a later change of default cannot change the study."""
        return tomli_w.dumps(self.model_dump(mode="json", exclude_none=True))

    @classmethod
    def from_toml(cls, text: str | bytes) -> Self:
        if len(text) > MAX_SPEC_BYTES:
            raise InputError(f"The study design is larger than the limit of {MAX_SPEC_BYTES:,} bytes.")
        try:
            fields = tomllib.loads(text.decode("utf-8-sig") if isinstance(text, bytes) else text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"The study design is not valid TOML, saved as UTF-8: {error}.") from None
        try:
            return cls.checked(**fields)
        except Refusal as error:
            where = f" In the file, look for {quoted(error.keys[-1:])}." * bool(error.keys)
            raise InputError(f"{error}{where}") from None

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        known = {
            "outcome": [outcome.name for outcome in self.outcomes],
            "predictor_set": [predictors.name for predictors in self.predictor_sets],
            "cohort": [cohort.name for cohort in self.cohorts],
            "model": list(self.model_names),
        }
        for what, names in known.items():
            require_unique(what.replace("_", " "), names)
        if not self.model_names:
            raise ValueError("choose at least one algorithm or risk column")
        if reserved := [name for name in self.model_names if name in RESERVED_NAMES]:
            raise ValueError(f'"{reserved[0]}" names a strategy in the tables, so a model needs another name')
        tasks = len(self.combinations) or len(self.outcomes) * len(self.predictor_sets) * len(self.cohorts)
        if tasks * len(self.model_names) > MAX_FITS:
            raise ValueError(f"it asks for {tasks * len(self.model_names):,} models, and the limit is {MAX_FITS:,}")
        if len(set(self.combinations)) < len(self.combinations):
            raise ValueError("a combination is listed twice")
        used = [pair for combination in self.combinations for pair in combination]
        used += [("model", name) for candidate in self.candidates for name in candidate.members]
        for what, name in [*used, ("model", self.reference_model)]:
            if name not in known[what]:
                raise ValueError(f'there is no {what.replace("_", " ")} named "{name}"')
        return self
