"""The design of a study: plain, validated data that round-trips to TOML. Nothing in it is ever evaluated."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from dashboard_core.errors import InputError

MAX_SPEC_BYTES = 1_000_000
MAX_FITS = 1_000
MAX_CLASSES = 10
DEFAULT_ALGORITHMS = ("logistic", "lasso", "elastic_net", "random_forest", "boosting", "neural_net")
ALL_PREDICTORS = "All predictors"
EVERYONE = "Everyone"
RESERVED_NAMES = ("consensus", "all", "none")

Kind = Literal["number", "category", "date", "identifier", "text"]
Operator = Literal["=", "!=", "<", "<=", ">", ">=", "in", "not in", "missing", "not missing"]
Name = Annotated[str, Field(min_length=1, max_length=500)]
Setting = int | float
TuningMetric = Literal["log_loss", "auc", "accuracy", "macro_f1"]


class Entry(BaseModel):
    """Immutable, and built with keywords. `checked` and `changed` raise a message for the user."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @classmethod
    def checked(cls, /, **fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            place = " > ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in first["loc"])
            reason = first["msg"].removeprefix("Value error, ").replace("Extra inputs are not permitted", "unknown key")
            raise InputError(f"The study design is not valid{f' at {place}' if place else ''}: {reason}.") from None

    def changed(self, /, **fields: Any) -> Self:
        return self.checked(**{**dict(self), **fields})


class ColumnReading(Entry):
    """The user's corrections to how one column is read."""

    kind: Kind | None = None
    levels: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    replace: dict[str, str] = {}
    day_first: bool | None = None
    decimal: Literal[".", ","] | None = None


class Reading(Entry):
    """The user's corrections to how a file is read. They apply again when scoring."""

    sheet: str | None = None
    header_row: Annotated[int, Field(ge=1)] | None = None
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] = ()
    columns: dict[str, ColumnReading] = {}


class Filter(Entry):
    column: Name
    operator: Operator = "="
    value: float | str | tuple[float | str, ...] | None = None

    @model_validator(mode="after")
    def _value_suits_operator(self) -> Self:
        if (self.value is None) != (self.operator in ("missing", "not missing")):
            raise ValueError(
                f'"{self.operator}" on "{self.column}" {"needs a" if self.value is None else "takes no"} value'
            )
        if isinstance(self.value, tuple) and self.operator not in ("in", "not in"):
            raise ValueError(f'"{self.operator}" on "{self.column}" takes one value, not a list')
        return self


class Outcome(Entry):
    """A column's levels, one level against the rest, a measurement cut at one or more values, or a composite.

    `classes` lists a column's levels from best to worst, which makes them ordered grades. With `cuts` it names the
    bands, from best to worst, and `worse` says at which end of the measurement the worst lies. A case-control sample
    states the `prevalence` in the population that it was drawn from.
    """

    name: Name
    column: Name | None = None
    event: str | None = None
    below: float | None = None
    at_least: float | None = None
    cuts: tuple[float, ...] = ()
    worse: Literal["lower", "higher"] = "lower"
    classes: Annotated[tuple[str, ...], Field(max_length=MAX_CLASSES)] = ()
    any_of: tuple[Filter, ...] = ()
    season_column: Name | None = None
    marker: Name | None = None
    prevalence: float | None = None

    @property
    def is_cut(self) -> bool:
        return self.below is not None or self.at_least is not None or bool(self.cuts)

    @model_validator(mode="after")
    def _one_definition(self) -> Self:
        rules = [self.event is not None, self.below is not None, self.at_least is not None, self.cuts, self.any_of]
        if sum(map(bool, rules)) > 1:
            raise ValueError(f'outcome "{self.name}" takes only one of event, below, at_least, cuts and any_of')
        if (self.column is None) != bool(self.any_of):
            raise ValueError(f'outcome "{self.name}" needs either a column or any_of')
        if self.season_column and not self.is_cut:
            raise ValueError(f'outcome "{self.name}" can be deseasonalised only if it is a measurement with a cut')
        if self.cuts and not 2 <= len(set(self.cuts)) == len(self.cuts) < MAX_CLASSES:
            raise ValueError(f'outcome "{self.name}" needs 2 to {MAX_CLASSES - 1} different cuts')
        if self.cuts and self.classes and len(self.classes) != len(self.cuts) + 1:
            raise ValueError(f'outcome "{self.name}" needs one more class name than it has cuts')
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise ValueError("a prevalence is a share between 0 and 1, so write 2% as 0.02")
        _require_unique("class", self.classes)
        return self


class PredictorSet(Entry):
    """No `columns` means every usable one. `filters` limit whom the set applies to, such as those alive on day 7."""

    name: Name = ALL_PREDICTORS
    columns: tuple[Name, ...] = ()
    filters: tuple[Filter, ...] = ()


class Subcohort(Entry):
    name: Name = EVERYONE
    filters: tuple[Filter, ...] = ()


class Combination(Entry):
    """Names one task."""

    outcome: Name
    predictor_set: Name = ALL_PREDICTORS
    cohort: Name = EVERYONE


class Recipe(Entry):
    """How predictors are prepared. Curvature terms go to regression models only."""

    impute: Literal["median", "bagged_trees", "iterative", "carry_forward"] = "median"
    yeo_johnson: bool = False
    scale: Literal["standard", "min_max"] = "standard"
    curvature: Literal["splines", "squares", "none"] = "splines"
    curved: tuple[Name, ...] = ()
    bands: dict[Name, Annotated[tuple[float, ...], Field(min_length=1, max_length=50)]] = {}
    encode: Literal["dummies", "one_hot", "label", "leave_one_out", "target"] = "dummies"
    ordinal: tuple[Name, ...] = ()
    balance: Literal["none", "oversample"] = "none"
    correct_balance: bool = True
    select: Literal["none", "boruta"] = "none"
    boruta_rounds: Annotated[int, Field(ge=10, le=500)] = 40


class Tuner(Entry):
    """`trials` is the random tuner's budget; the fields after it are the genetic tuner's."""

    method: Literal["grid", "random", "genetic"] = "grid"
    effort: Literal["quick", "standard", "thorough"] = "standard"
    metric: TuningMetric = "log_loss"
    trials: Annotated[int, Field(ge=1, le=2_000)] | None = None
    population: Annotated[int, Field(ge=4, le=200)] = 8
    generations: Annotated[int, Field(ge=1, le=200)] = 5
    mutation_rate: Annotated[float, Field(ge=0, le=1)] = 0.25
    target: float | None = None
    select_predictors: bool = False


class Candidate(Entry):
    """`settings` gives the values to try for a setting; one value fixes it. `members` are an ensemble's models."""

    name: Name
    algorithm: Name
    recipe: Recipe = Recipe()
    tuner: Tuner = Tuner()
    settings: dict[str, Annotated[tuple[Setting, ...], Field(min_length=1, max_length=50)]] = {}
    members: tuple[Name, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _fill_shorthand(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        filled = {"name": fields.get("algorithm"), **fields}
        if isinstance(given := fields.get("settings"), dict):
            filled["settings"] = {
                key: each if isinstance(each, list | tuple) else [each] for key, each in given.items()
            }
        return filled


class Validation(Entry):
    """With `tuning_share`, one validation set of that share of all rows replaces the tuning folds.

    Without an `id_column`, a column that plainly names people is taken as one, unless the rows are `independent_rows`.
    """

    method: Literal["auto", "holdout", "cv"] = "auto"
    test_share: Annotated[float, Field(ge=0.05, le=0.6)] = 0.35
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    repeats: Annotated[int, Field(ge=1, le=20)] = 1
    tuning_folds: Annotated[int, Field(ge=2, le=20)] = 5
    tuning_share: Annotated[float, Field(ge=0.05, le=0.3)] | None = None
    split_column: Name | None = None
    id_column: Name | None = None
    independent_rows: bool = False
    weight_column: Name | None = None

    @model_validator(mode="after")
    def _choices_agree(self) -> Self:
        if self.split_column and self.method == "cv":
            raise ValueError("a split column means hold-out, so it cannot go with cross-validation")
        if self.id_column and self.independent_rows:
            raise ValueError("rows cannot both belong to people by an identifier and be independent")
        return self


class StudySpec(Entry):
    """No `combinations` means all of them. `risk_columns` are existing risks or scores, judged without training.

    `auc_interval` and `slope_method` choose the convention that tables use unless told otherwise.
    """

    title: str = ""
    outcomes: Annotated[tuple[Outcome, ...], Field(min_length=1)]
    predictor_sets: Annotated[tuple[PredictorSet, ...], Field(min_length=1)] = (PredictorSet(),)
    cohorts: Annotated[tuple[Subcohort, ...], Field(min_length=1)] = (Subcohort(),)
    combinations: tuple[Combination, ...] = ()
    candidates: tuple[Candidate, ...] = tuple(Candidate(name=name, algorithm=name) for name in DEFAULT_ALGORITHMS)
    risk_columns: tuple[Name, ...] = ()
    reference: Name | None = None
    validation: Validation = Validation()
    reading: Reading = Reading()
    auc_interval: Literal["delong", "hanley_mcneil"] = "delong"
    slope_method: Literal["free_intercept", "frozen_intercept"] = "free_intercept"
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 1

    @property
    def model_names(self) -> tuple[str, ...]:
        return (*(candidate.name for candidate in self.candidates), *self.risk_columns)

    @property
    def reference_model(self) -> str:
        logistic = [candidate.name for candidate in self.candidates if candidate.algorithm == "logistic"]
        return self.reference or (*logistic, *self.risk_columns, *self.model_names)[0]

    @property
    def task_keys(self) -> tuple[Combination, ...]:
        return self.combinations or tuple(
            Combination(outcome=outcome.name, predictor_set=predictors.name, cohort=cohort.name)
            for outcome, cohort, predictors in product(self.outcomes, self.cohorts, self.predictor_sets)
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
        return cls.checked(**fields)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        known = {
            "outcome": [outcome.name for outcome in self.outcomes],
            "predictor_set": [predictors.name for predictors in self.predictor_sets],
            "cohort": [cohort.name for cohort in self.cohorts],
            "model": list(self.model_names),
        }
        for what, names in known.items():
            _require_unique(what.replace("_", " "), names)
        if not self.model_names:
            raise ValueError("choose at least one algorithm or risk column")
        if reserved := [name for name in self.model_names if name in RESERVED_NAMES]:
            raise ValueError(f'"{reserved[0]}" names a strategy in the tables, so a model needs another name')
        tasks = len(self.combinations) or len(self.outcomes) * len(self.predictor_sets) * len(self.cohorts)
        if tasks * len(self.model_names) > MAX_FITS:
            raise ValueError(f"it asks for {tasks * len(self.model_names):,} fits, and the limit is {MAX_FITS:,}")
        if len(set(self.combinations)) < len(self.combinations):
            raise ValueError("a combination is listed twice")
        used = [pair for combination in self.combinations for pair in combination]
        used += [("model", name) for candidate in self.candidates for name in candidate.members]
        for what, name in [*used, ("model", self.reference_model)]:
            if name not in known[what]:
                raise ValueError(f'there is no {what.replace("_", " ")} named "{name}"')
        return self


def _require_unique(what: str, names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f'more than one {what} is named "{repeated[0]}"')
