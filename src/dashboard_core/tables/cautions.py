"""What should a reader know before trusting these numbers?"""

from collections.abc import Iterator

import pandas as pd

from dashboard_core.checks.finding import IN_TIME
from dashboard_core.checks.too_late import confirmation
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.evaluation.views import class_views
from dashboard_core.stats.calibration import CLIP, certain_count
from dashboard_core.stats.metrics import METRICS
from dashboard_core.tables.extraordinary import ALMOST_PERFECT, open_doubt
from dashboard_core.tables.rows import from_rows
from dashboard_core.tables.sample_size import sample_size_warning
from dashboard_core.tables.tested import about_intervals

ENOUGH_EVENTS = 100


def cautions(results: Results) -> pd.DataFrame:
    """`level` is `warning` where the results may mislead, and `note` for the rest. Warnings come first."""
    study, task = results.study, results.task
    rows = [
        ("note", each.name, each.reason)
        if each.is_left_out
        else ("warning", each.name, f"Did not train. {each.reason}")
        for each in study.failures
        if each.task == task.key
    ]
    rows += [("warning", "", doubt.message)] if (doubt := open_doubt(results)) else []
    warnings = (*task.warnings, sample_size_warning(study, task), *_about_counts(results))
    rows += [("warning", "", text) for text in warnings if text]
    views = class_views(task.target, or_worse=False)
    for view in views:
        where = f'For "{view.name}": ' if len(views) > 1 else ""
        for held in results.viewing(view).each():
            rows += [(level, held.name, where + text) for level, text in _about_risks(held, view.name)]
    outcome = study.spec.outcome(task.key.outcome)
    confirmed = [confirmation(name) for name in task.predictors if study.spec.answered(name, IN_TIME.key, outcome)]
    rows += [("note", "", text) for text in (*task.notes, *confirmed)]
    rows += [("note", "", study.record.in_words())] * (study.record.may_flatter or study.record.is_planned)
    rows += [("note", fit.name, text) for fit in results.fits for text in fit.notes]
    rows += [("note", "", text) for text in about_intervals(results)]
    ordered = sorted(dict.fromkeys(rows), key=lambda row: row[0] != "warning")
    return from_rows(
        [dict(zip(("level", "model", "caution"), row, strict=True)) for row in ordered], "level model caution"
    )


def _about_counts(results: Results) -> Iterator[str]:
    observed, classes = results.observed, results.task.target.classes
    groups = ["without the outcome", "with the outcome"] if len(classes) == 2 else [f'in "{name}"' for name in classes]
    counts = dict(zip(groups, observed.people_by_class, strict=True))
    for name in (name for name, count in counts.items() if not count):
        yield f"Those tested include no one {name}, so most statistics are not estimable."
    if few := [f"{count} {name}" for name, count in counts.items() if 0 < count < ENOUGH_EVENTS]:
        yield (
            f"Those tested include only {', '.join(few)}. With fewer than {ENOUGH_EVENTS} in a class, estimates are "
            "imprecise and the order of the models can be luck."
        )
    effective = dict(zip(groups, observed.effective_by_class, strict=True)) if observed.sampling.is_weighted else {}
    if few := [f"{size:.0f} {name}" for name, size in effective.items() if size < ENOUGH_EVENTS <= counts[name]]:
        yield f"The weights are so uneven that those tested count as only {', '.join(few)}, so estimates are imprecise."


def _about_risks(held: EventRisks, event: str) -> Iterator[tuple[str, str]]:
    area = held.measure(METRICS["auc"])
    if area.value < 0.5 and not area.upper >= 0.5:
        yield "warning", f'It ranks people backwards (AUC {area.value:.3f}). Is "{event}" the event that it predicts?'
    elif area.value < 0.5:
        yield "note", f'Its AUC is under 0.5, though within noise of it. Is "{event}" the event that it predicts?'
    elif area.value >= ALMOST_PERFECT:
        how = "perfectly" if area.value == 1 else "almost perfectly"
        yield "warning", f"It ranks people {how}. Check that no predictor was recorded after the outcome or defines it."
    if all(risk.min() == risk.max() for risk in held.risks):
        yield "warning", "It gives everyone the same risk, so it cannot tell people apart."
    if held.is_risk and (clipped := max(certain_count(risk) for risk in held.risks)):
        yield (
            "warning",
            f"{clipped:,} risks are exactly 0 or 1. They are kept, and moved in by {CLIP:g} for the calibration "
            "intercept and slope, which depend on that choice.",
        )
