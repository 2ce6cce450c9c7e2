"""What a study keeps from refitting its models, and what an external validation keeps of the study behind it."""

from dataclasses import dataclass, field

from dashboard_core.arrays import Floats, Ints
from dashboard_core.spec import Combination


def optimism_metrics(has_follow_up: bool) -> tuple[str, ...]:
    return ("auc", "calibration_slope", "brier", *["c_index"] * has_follow_up)


@dataclass(frozen=True, eq=False)
class SiteValidation:
    """Each row's probabilities from a model that never saw its site; NaN where the other sites could not train one.

    `site` indexes `names`, and lines up with `rows`. `method` says in a sentence or two what was done.
    """

    column: str
    names: tuple[str, ...]
    rows: Ints
    site: Ints
    probabilities: Floats
    method: str


@dataclass(frozen=True, eq=False)
class Instability:
    """One model rebuilt on bootstrap samples of its training rows.

    `original` is people by classes and `rebuilt` is rebuilds by people by classes, for a random part of those `rows`.
    The scores use every training row, and are views of the classes by `optimism_metrics`: `apparent` for the model
    itself, and for each rebuild, `in_sample` on its own sample and `in_original` on the training rows.
    """

    rows: Ints
    original: Floats
    rebuilt: Floats
    apparent: Floats
    in_sample: Floats
    in_original: Floats
    method: str


@dataclass(frozen=True, eq=False)
class FewerPredictors:
    """One model trained again with each of these `sizes` of predictors, which each split chose for itself.

    `probabilities` are sizes by held-out rows by classes. `order` indexes `predictors` as they entered in the rows
    behind the model, and `resampled` has that order in each bootstrap sample of those rows.
    """

    predictors: tuple[str, ...]
    sizes: tuple[int, ...]
    probabilities: Floats
    order: Ints
    resampled: Ints

    def best(self, count: int) -> list[str]:
        return [self.predictors[each] for each in self.order[:count]]


@dataclass(frozen=True)
class OriginalScore:
    """A held-out result of the original study. `view` is the class that counted as the event."""

    task: Combination
    view: str
    model: str
    metric: str
    estimate: float
    lower: float
    upper: float
    n: int
    events: int
    people: int = 0


@dataclass(frozen=True)
class CaseMixLine:
    """One variable, or one level of it, in the rows that trained the models and in the new ones."""

    task: Combination
    variable: str
    level: str
    original: str
    new: str
    smd: float


@dataclass(frozen=True)
class Provenance:
    """The study whose frozen models an external validation judges. It holds aggregates, and no one's row.

    It also says which of the original's columns, and which levels of its predictors, could point to a person.
    """

    cohort_name: str
    fingerprint: str
    versions: dict[str, str]
    scores: tuple[OriginalScore, ...]
    case_mix: tuple[CaseMixLine, ...]
    identifying: tuple[str, ...] = ()
    rare_levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
