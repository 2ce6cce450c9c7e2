"""The model that stands for a method: the final one if the method has been finalised, and otherwise its own."""

from dataclasses import dataclass

from dashboard_core.arrays import Ints
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.estimates import has_covariance
from dashboard_core.learners.model import Model
from dashboard_core.spec import Candidate


@dataclass(frozen=True, eq=False)
class InUse:
    """`rows` are those behind it or, in another cohort, that cohort's."""

    name: str
    candidate: Candidate
    model: Model
    as_estimated: Model
    rows: Ints

    @property
    def has_intervals(self) -> bool:
        return has_covariance(self.model) and (self.model.has_hazards or self.candidate.recipe.balance == "none")

    @property
    def caveat(self) -> str:
        return (
            "This is too sure: the outcome was used to choose or code predictors." * self.candidate.chooses_by_outcome
        )


def models_in_use(results: Results) -> list[InUse]:
    study, task, found = results.study, results.task, []
    for fit in results.fits:
        if (final := study.final(task)) and final.source == fit.name:
            found.append(
                InUse(study.in_use(task, fit.name), final.candidate, final.model, final.as_estimated, task.rows)
            )
        elif fit.candidate and fit.developments:
            found.append(InUse(fit.name, fit.candidate, fit.model, fit.model, task.model_rows))
    return found
