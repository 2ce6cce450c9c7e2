"""Who was tested, and how their rows count, in the words that pages and reports share."""

from collections.abc import Iterator

import numpy as np

from dashboard_core.evaluation.results import Results
from dashboard_core.phrases import counted, listed
from dashboard_core.spec import StudySpec
from dashboard_core.stats.sampling import Sampling

TESTED = {
    "holdout": "held out from training",
    "cv": "tested by cross-validation",
    "given": "with existing risks",
    "external": "in the external cohort",
}


def people_words(sampling: Sampling) -> str:
    """Such as "480 rows of 80 people"."""
    return f"{sampling.weight.size:,} rows of " * sampling.has_repeats + counted(sampling.people, "person", "people")


def tested_words(results: Results) -> str:
    return f"{people_words(results.observed.sampling)} {TESTED[results.task.method]}"


def event_words(results: Results) -> str:
    """Such as "434 (25.0%)". The count is unweighted."""
    sampling, events = results.observed.sampling, results.event_view.event(results.observed.labels).sum()
    share = f"{results.prevalence:.1%}{' weighted' * sampling.enrolled.is_weighted}"
    if censored := np.count_nonzero(~sampling.known):
        share += f", allowing for {censored:,} censored earlier"
    return f"{events:,}{' rows' * sampling.has_repeats} ({share})"


def weighting(spec: StudySpec, outcome: str) -> str:
    """Such as "weighted by survey_weight", or nothing."""
    column, prevalence = spec.validation.weight_column, spec.outcome(outcome).prevalence
    ways = [f"by {column}"] * bool(column) + ([f"to a prevalence of {100 * prevalence:g}%"] if prevalence else [])
    return f"weighted {listed(ways)}" if ways else ""


def about_intervals(results: Results) -> Iterator[str]:
    spec, sampling = results.study.spec, results.observed.sampling
    if words := weighting(spec, results.task.key.outcome):
        yield (
            f"Estimates and intervals are {words}, for an effective sample size of {sampling.effective_size():,.0f}. "
            "Counts are unweighted."
        )
    if sampling.has_repeats:
        yield "Every row counts in the estimates. Intervals and tests allow for one person's rows going together."
    if results.task.method == "cv":
        yield "Intervals and tests are widened, because the folds of cross-validation share training rows."
