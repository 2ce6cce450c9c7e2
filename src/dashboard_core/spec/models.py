"""The models to compare, and how each is prepared and tuned."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from dashboard_core.spec.entry import Entry, Name

# The name of the model that is handed on.
FINAL = "final"
Setting = int | float
TuningMetric = Literal["log_loss", "auc", "accuracy", "macro_f1"]


class Recipe(Entry):
    """How predictors are prepared. Only regressions get curves; `auto` is splines that tuning may drop.

    `knots` gives a number a spline with that many, or with 0 a straight line, whatever the `curvature`. Each of
    `interactions` is a pair of predictors. Tuning drops no curve from a recipe that has either.
    With `keep`, the model reads only that many predictors, by forward selection. `paper_bands` are for a points score.
    """

    impute: Literal["median", "bagged_trees", "iterative", "carry_forward"] = "median"
    yeo_johnson: bool = False
    scale: Literal["standard", "min_max"] = "standard"
    curvature: Literal["auto", "splines", "squares", "none"] = "auto"
    curved: tuple[Name, ...] = ()
    knots: dict[Name, Literal[0, 3, 4, 5]] = Field(default={})
    interactions: Annotated[tuple[tuple[Name, Name], ...], Field(max_length=50)] = ()
    bands: dict[Name, Annotated[tuple[float, ...], Field(min_length=1, max_length=50)]] = Field(default={})
    encode: Literal["dummies", "one_hot", "label", "leave_one_out", "target"] = "dummies"
    ordinal: tuple[Name, ...] = ()
    balance: Literal["none", "oversample"] = "none"
    correct_balance: bool = True
    select: Literal["none", "boruta"] = "none"
    boruta_rounds: Annotated[int, Field(ge=10, le=500)] = 40
    keep: Annotated[int, Field(ge=1, le=100)] | None = None
    paper_bands: bool = False

    @property
    def may_drop_curves(self) -> bool:
        return self.curvature == "auto" and not (self.curved or self.knots or self.interactions)

    @property
    def is_blind(self) -> bool:
        """Whether it prepares predictors without looking at the outcome."""
        chooses = self.select != "none" or self.keep is not None
        return not chooses and self.balance == "none" and self.encode not in ("target", "leave_one_out")

    @model_validator(mode="after")
    def _terms_agree(self) -> Self:
        if alone := [first for first, second in self.interactions if first == second]:
            raise ValueError(f'"{alone[0]}" cannot interact with itself. Give it a spline instead')
        if len(set(map(frozenset, self.interactions))) < len(self.interactions):
            raise ValueError("an interaction is listed twice")
        if self.interactions and self.encode in ("target", "leave_one_out"):
            raise ValueError("interactions cannot go with categories that are coded by their outcome rate")
        if banded := [name for name, count in self.knots.items() if count and name in self.bands]:
            raise ValueError(f'"{banded[0]}" cannot both be cut into bands and have a spline')
        return self


class Tuner(Entry):
    """`trials` is the random tuner's budget; the fields after it are the genetic tuner's."""

    method: Literal["adaptive", "grid", "random", "genetic"] = "adaptive"
    effort: Literal["quick", "standard", "thorough"] = "standard"
    metric: TuningMetric = "log_loss"
    trials: Annotated[int, Field(ge=1, le=2_000)] | None = None
    population: Annotated[int, Field(ge=4, le=200)] = 8
    generations: Annotated[int, Field(ge=1, le=200)] = 5
    mutation_rate: Annotated[float, Field(ge=0, le=1)] = 0.25
    target: float | None = None
    select_predictors: bool = False


class Candidate(Entry):
    """`settings` gives the values to try for a setting; one value fixes it. `members` are an ensemble's models.

    A model with `predictors` of its own uses those whatever the predictor set, as a bedside score does.
    """

    name: Name
    algorithm: Name
    recipe: Recipe = Recipe()
    tuner: Tuner = Tuner()
    settings: dict[str, Annotated[tuple[Setting, ...], Field(min_length=1, max_length=50)]] = Field(default={})
    members: tuple[Name, ...] = ()
    predictors: tuple[Name, ...] = ()

    @property
    def chooses_by_outcome(self) -> bool:
        """Whether the outcome helps to choose or code its predictors, which makes its own tests too sure."""
        return self.tuner.select_predictors or not self.recipe.changed(balance="none").is_blind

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
