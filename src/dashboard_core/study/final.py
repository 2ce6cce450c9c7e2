"""The model to hand on. It was fitted on everyone, so it has no held-out rows, and is not among a study's fits."""

from dataclasses import dataclass

from dashboard_core.learners.model import Model
from dashboard_core.spec import Candidate, Combination
from dashboard_core.spec.models import FINAL

__all__ = ["FINAL", "Corrected", "Final"]


@dataclass(frozen=True)
class Corrected:
    """A measure less its optimism. The interval is the apparent one, moved by as much."""

    class_name: str
    metric: str
    estimate: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Final:
    """The method of the fit named `source`, fitted on all of its task's rows. `number` counts a task's final models.

    `model` is the one to use. Its coefficients were multiplied by `shrinkage`, which has a factor for each cause or
    else one in all, and its covariance was left alone. `for_inference` is from before that, and pooled over any
    `imputations`. `samples` counts bootstrap samples, and may be 0. `method` is for a paper.
    """

    task: Combination
    number: int
    source: str
    candidate: Candidate
    model: Model
    method: str
    for_inference: Model | None = None
    shrinkage: tuple[float, ...] = ()
    samples: int = 0
    imputations: int = 0
    corrected: tuple[Corrected, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def as_estimated(self) -> Model:
        """For tests and ratios, which shrinkage would bias."""
        return self.for_inference or self.model

    @property
    def name(self) -> str:
        """One that stays its own. The task's latest also answers to `FINAL`."""
        return f"{FINAL} {self.number}"
