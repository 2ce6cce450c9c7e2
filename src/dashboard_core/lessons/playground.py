"""Simulated people and one or two models of them, with everything free to change."""

from dataclasses import dataclass, replace
from functools import lru_cache

from dashboard_core.lessons.exhibit import Exhibit, Numbers, shown
from dashboard_core.lessons.people import distort, draw_people
from dashboard_core.lessons.views import Judged, four_views

NAMES = ("Model A", "Model B")


@dataclass(frozen=True)
class Pretend:
    """A pretend model: the AUC that it has in the long run, and how its log odds are shifted and stretched."""

    auc: float
    shift: float = 0.0
    slope: float = 1.0


@dataclass(frozen=True)
class Setting:
    """It starts where the model with the higher AUC makes the worse decisions."""

    models: tuple[Pretend, ...] = (Pretend(0.85, shift=2.0), Pretend(0.75))
    prevalence: float = 0.2
    people: int = 2000
    threshold: float = 0.3
    seed: int = 1


def play(setting: Setting) -> Exhibit:
    best = max(model.auc for model in setting.models)
    models = {
        name: _judged(model, best, setting.people, setting.prevalence, setting.seed)
        for name, model in zip(NAMES, setting.models, strict=False)
    }
    exhibit = four_views(models, setting.threshold, setting.prevalence)
    return replace(exhibit, reading=_verdict(exhibit.numbers, setting.threshold))


@lru_cache(maxsize=64)
def _judged(model: Pretend, best_auc: float, n: int, prevalence: float, seed: int) -> Judged:
    """Remembered, so that moving one model's slider or the threshold leaves the other curves as they were."""
    people = draw_people(n, prevalence, seed)
    truth, _ = people.true_risks([model.auc, best_auc])
    return Judged(people.event, distort(truth, prevalence, model.shift, model.slope), truth)


def _verdict(numbers: Numbers, threshold: float) -> str:
    """Compares the numbers as they are shown, so that it never names a winner whom the reader cannot see."""
    at = f"at a threshold of {threshold:.0%}"
    if len(numbers) == 1:
        (model,) = numbers.values()
        said, seen, benefit = (shown(key, model[key]) for key in ("mean_risk", "observed", "net_benefit"))
        return f"The model predicts {said} where {seen} have the outcome. Its net benefit {at} is {benefit}."
    ranker, decider = (_leader(numbers, metric) for metric in ("auc", "net_benefit"))
    if ranker and decider and ranker != decider:
        return f"In this sample {ranker} has the higher AUC, yet {at} {decider} makes the better decisions."
    ranks = f"{ranker} has the higher AUC" if ranker else "neither has the higher AUC"
    decides = f"{decider} makes the better decisions" if decider else "their decisions are equally good"
    return f"In this sample {ranks}, and {at} {decides}."


def _leader(numbers: Numbers, metric: str) -> str | None:
    if len({shown(metric, values[metric]) for values in numbers.values()}) == 1:
        return None
    return max(numbers, key=lambda name: numbers[name][metric])
