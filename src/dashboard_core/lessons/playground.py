"""Simulated people and one or two models of them, with everything free to change."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.special import logit, ndtr

from dashboard_core.lessons.exhibit import Exhibit, Numbers, shown
from dashboard_core.lessons.people import distort, draw_people, separation
from dashboard_core.lessons.views import Judged, four_views
from dashboard_core.stats.net_benefit import net_benefit
from dashboard_core.stats.thresholds import Counts
from dashboard_core.wording.words import number_words

NAMES = ("Model A", "Model B")


@dataclass(frozen=True)
class Pretend:
    """A pretend model: the AUC that it has in the long run, and how its log odds are shifted and stretched."""

    auc: float
    shift: float = 0.0
    slope: float = 1.0

    def long_run(self, prevalence: float, threshold: float) -> dict[str, float]:
        """Its AUC and net benefit in endlessly many people."""
        gap, needed = separation(self.auc), logit(threshold) - logit(prevalence) - self.shift
        spread = gap * self.slope
        lowest_flagged = needed / spread + gap / 2 if spread else np.copysign(np.inf, needed)
        found, false_alarms = prevalence * ndtr(gap - lowest_flagged), (1 - prevalence) * ndtr(-lowest_flagged)
        counts = Counts(np.array(threshold), found, false_alarms, prevalence, 1)
        return {"auc": self.auc if spread else 0.5, "net_benefit": net_benefit(counts).item()}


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
    return replace(exhibit, reading=_verdict(setting, exhibit.numbers))


@lru_cache(maxsize=64)
def _judged(model: Pretend, best_auc: float, n: int, prevalence: float, seed: int) -> Judged:
    """Remembered, so that moving one model's slider or the threshold leaves the other curves as they were."""
    people = draw_people(n, prevalence, seed)
    truth, _ = people.true_risks([model.auc, best_auc])
    return Judged(people.event, distort(truth, prevalence, model.shift, model.slope), truth)


def _verdict(setting: Setting, sample: Numbers) -> str:
    """The truth is known here, so it names the winner. A sample that disagrees is called chance."""
    at = f"at a threshold of {number_words('threshold', setting.threshold)}"
    if len(sample) == 1:
        (model,) = sample.values()
        said, seen, benefit = (shown(key, model[key]) for key in ("mean_risk", "observed", "net_benefit"))
        return f"The model predicts {said} where {seen} have the outcome. Its net benefit {at} is {benefit}."
    truth = {
        name: model.long_run(setting.prevalence, setting.threshold)
        for name, model in zip(NAMES, setting.models, strict=True)
    }
    ranker, decider = (_leader(truth, metric) for metric in ("auc", "net_benefit"))
    higher, lower = sorted((each["net_benefit"] for each in truth.values()), reverse=True)
    ranks = f"{ranker} has the higher AUC" if ranker else "the AUCs are equal"
    link = "yet" if decider and ranker != decider else "and"
    decides = f"{decider} has the higher net benefit" if decider else "their net benefits are level"
    verdict = (
        f"In the long run {ranks}, {link} {at} {decides}: "
        f"{shown('net_benefit', higher)} against {shown('net_benefit', lower)}."
    )
    flukes = [
        f"{lucky} the higher {words}"
        for metric, words in {"auc": "AUC", "net_benefit": "net benefit"}.items()
        if (lucky := _leader(sample, metric)) not in (None, _leader(truth, metric))
    ]
    return f"{verdict} By chance, this sample gives {' and '.join(flukes)}." if flukes else verdict


def _leader(numbers: Numbers, metric: str) -> str | None:
    """Compares the numbers as they are shown, so that it never names a winner whom the reader cannot see."""
    if len({shown(metric, values[metric]) for values in numbers.values()}) == 1:
        return None
    return max(numbers, key=lambda name: numbers[name][metric])
