"""The lessons' distortions and repair, applied to a trained model's held-out risks."""

from dataclasses import dataclass, replace

import numpy as np

from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import ClassView, class_views
from dashboard_core.learners import model_label
from dashboard_core.lessons.exhibit import Exhibit, shown
from dashboard_core.lessons.people import distort, recalibrate
from dashboard_core.lessons.views import Judged, four_views
from dashboard_core.outcomes.task import Task
from dashboard_core.stats.held_out import HeldOut, one_class_reason
from dashboard_core.study.study import Study
from dashboard_core.wording.words import number_words

MOST_PEOPLE = 20_000  # More would slow the sliders and change no curve.
SPOILT_LEADS = "The distorted model leads by chance, or because the model as trained was itself miscalibrated."
NO_REPAIR = "There is no repair: the half set aside for it has too few people with the outcome, or without it."


@dataclass(frozen=True, eq=False)
class Halves:
    """The repair is learnt from the spare half and judged on the other, as a fair test needs."""

    judged: Judged
    spare: HeldOut

    @classmethod
    def of(cls, held: HeldOut) -> "Halves":
        event, risk = held.event, held.risk
        rows = np.random.default_rng(0).permutation(event.size)[:MOST_PEOPLE]
        rows = rows[np.argsort(event[rows], kind="stable")]
        judged, spare = rows[::2], rows[1::2]
        if one_class_reason(event[judged]) or not spare.size:
            raise InputError("This model has too few held-out people with and without the outcome. Choose another.")
        return cls(Judged(event[judged], risk[judged], sampling=held.sampling.take(judged)), held.take(spare))

    @property
    def prevalence(self) -> float:
        return self.judged.summary["observed"]


@dataclass(frozen=True, eq=False)
class Choice:
    study: Study
    task: Task
    model: str
    view: ClassView

    def halves(self) -> Halves:
        held_out = Results.of(self.study, self.task, class_name=self.view.name).held_out(self.model)
        return Halves.of(held_out.repeats[0])


def choices(study: Study) -> dict[str, Choice]:
    """Every model that gives risks, for each event that it predicts, by a name for the reader."""
    found = {}
    for task in study.tasks:
        views = class_views(task.target)
        where = [task.key.predictor_set] * (len(study.spec.predictor_sets) > 1)
        where += [task.key.cohort] * (len(study.spec.cohorts) > 1)
        for view in views:
            outcome = task.key.outcome if len(views) == 1 else f"{task.key.outcome}: {view.name}"
            for fit in study.fits_of(task):
                if fit.held_out[0].is_risk:
                    found[" · ".join([model_label(fit.name), outcome, *where])] = Choice(study, task, fit.name, view)
    return found


def spoil_and_mend(halves: Halves, shift: float, slope: float, threshold: float, repair: bool) -> Exhibit:
    prevalence = halves.prevalence
    spoilt, spare = (distort(risk, prevalence, shift, slope) for risk in (halves.judged.risk, halves.spare.risk))
    models = {"As trained": halves.judged, "Distorted": replace(halves.judged, risk=spoilt)}
    mended = recalibrate(halves.spare.event, spare, spoilt, halves.spare.sampling) if repair else None
    if mended is not None:
        models["Repaired"] = replace(halves.judged, risk=mended)
    exhibit = four_views(models, threshold, prevalence)
    benefits = [f"{shown('net_benefit', each['net_benefit'])} {name.lower()}" for name, each in exhibit.numbers.items()]
    trained, distorted, *_ = (round(each["net_benefit"], 3) for each in exhibit.numbers.values())
    return replace(
        exhibit,
        reading=f"Net benefit at a threshold of {number_words('threshold', threshold)}: {', '.join(benefits)}."
        + (f" {SPOILT_LEADS}" if distorted > trained else ""),
        notes=(*exhibit.notes, NO_REPAIR) if repair and mended is None else exhibit.notes,
    )
