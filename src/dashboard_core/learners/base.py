"""What every algorithm provides."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from dashboard_core.arrays import Array, Floats, Ints
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.outcomes.observed import Observed
from dashboard_core.spec import Setting

Parameters = dict[str, Array]
# Past this many columns, nothing may be done whose time or memory grows with their square.
VERY_WIDE = 1_000


@dataclass(frozen=True, eq=False)
class Training:
    """Prepared rows, whose weights every learner must heed. Column j of `x` comes from `predictors[sources[j]]`.

    `reusable` is where a learner keeps what it derives from these rows, for the next settings to be tried on them.
    """

    x: Floats
    observed: Observed
    sources: Ints
    predictors: tuple[str, ...]
    seed: int
    reusable: dict[str, Any] = field(default_factory=dict)

    @property
    def class_shares(self) -> Floats:
        return self.observed.class_shares


@dataclass(frozen=True, eq=False)
class Learned:
    """`method` takes the place of the learner's `description`, where this fit did something else."""

    parameters: Parameters
    notes: tuple[str, ...] = ()
    method: str = ""
    out_of_bag: Floats | None = None


@dataclass(frozen=True)
class Hyperparameter:
    """One setting: its bounds, and the values that each effort tries. Quick effort tries `default` alone.

    A setting that picks among alternatives, from 0 up, has their `names`.
    """

    label: str
    default: Setting
    low: Setting
    high: Setting
    standard: tuple[Setting, ...] = ()
    thorough: tuple[Setting, ...] = ()
    names: tuple[str, ...] = ()

    def words(self, value: Setting) -> str:
        return self.names[int(value)] if self.names else f"{self.label} {value:.4g}"

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int)


@dataclass(frozen=True)
class Shape:
    """The size of a training set. `optional_curves` counts the curved terms that a regression may do without."""

    rows: int
    columns: int
    optional_curves: int = 0

    @property
    def cells(self) -> int:
        return self.rows * self.columns


@dataclass(frozen=True)
class Ladder:
    """The ascending values that the adaptive search may step along, and where it starts.

    A `later` ladder is climbed only where the others show that the cohort repays tuning.
    """

    values: tuple[Setting, ...]
    start: Setting
    later: bool = False


@dataclass(frozen=True)
class SettingPath:
    """A setting whose values can all be tried in one pass, such as boosting rounds or a penalty.

    `walk` yields each value with its probabilities for the held-out rows, simplest model first. Tuning stops after
    `patience` steps that gain nothing, or less than `least_gain` as a share of the score. A candidate that gives the
    setting values is tuned on those instead.
    """

    setting: str
    hyperparameter: Hyperparameter
    walk: Callable[[Training, Floats, Settings], Iterator[tuple[Setting, Floats]]]
    patience: int
    least_gain: float = 0.0


@dataclass(frozen=True)
class Learner:
    """An algorithm. `predict` serves both validation and scoring, and needs nothing but the parameters.

    `description` is a phrase for a methods section. A `regression` learner gets the recipe's curvature terms. An
    `ensemble` learner's columns are its members' probabilities. With `platt`, `predict` gives uncalibrated values,
    which are then calibrated on out-of-fold predictions. `cost` is rough seconds for one binary fit; its
    settings lack the path's, unless the design gives it. `too_wide` gives the reason where it makes no sense.
    `draft` gives cheaper settings under which the others are compared; the best is then tried as it will be used.
    A change of settings must gain more than `lucky_gain` in the log likelihood of all the rows.
    `column_importance` and `contributions` (SHAP values: rows by classes by columns, binary outcomes having one
    class) are for the families that have them in closed form, on the scale that `contribution_scale` names.

    A learner with `log_hazards` (rows by causes) models time to an event. Another may have such a `hazard_form`, and
    otherwise learns from the weighted outcome at the horizon. One that needs a recipe of its own is not `offered`.
    """

    name: str
    label: str
    description: str
    order: int
    family: Literal["regression", "trees", "network", "kernel", "ensemble"]
    fit: Callable[[Training, Settings], Learned]
    predict: Callable[[Parameters, Floats], Floats]
    cost: Callable[[Shape, Settings], float] = lambda shape, settings: 1e-7 * shape.cells
    hyperparameters: Mapping[str, Hyperparameter] = field(default_factory=dict)
    ladders: Callable[[Shape], dict[str, Ladder]] = lambda shape: {}
    draft: Callable[[Settings], Settings] = lambda settings: {}
    lucky_gain: float = 0.5
    too_wide: Callable[[Shape], str] = lambda shape: ""
    path: SettingPath | None = None
    platt: bool = False
    has_out_of_bag: bool = False
    holds_rows: bool = False
    column_importance: Callable[[Parameters], Floats] | None = None
    contributions: Callable[[Parameters, Floats], Floats] | None = None
    contribution_scale: Literal["log odds", "risk", "log hazard", "hazard ratio"] = "log odds"
    log_hazards: Callable[[Parameters, Floats], Floats] | None = None
    hazard_form: "Learner | None" = None
    is_offered: bool = True

    @property
    def needs_follow_up(self) -> bool:
        return self.log_hazards is not None

    @property
    def models_hazards(self) -> bool:
        return self.needs_follow_up or self.hazard_form is not None

    def form(self, has_follow_up: bool) -> "Learner":
        return self.hazard_form if has_follow_up and self.hazard_form else self

    @property
    def all_hyperparameters(self) -> dict[str, Hyperparameter]:
        """With the path's setting, which is found automatically unless it is given values."""
        return {**self.hyperparameters, **({self.path.setting: self.path.hyperparameter} if self.path else {})}
