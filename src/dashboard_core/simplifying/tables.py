"""What fewer predictors, or a points score, would cost on held-out people."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.explain.points import is_points_score
from dashboard_core.simplifying.candidates import USUAL_PREDICTORS
from dashboard_core.stats.metrics import DIFFERENCES, METRICS
from dashboard_core.study.robustness import FewerPredictors
from dashboard_core.tables.comparison import difference
from dashboard_core.tables.rows import Row, cells, from_rows

MEASURES, LOSSES = ("auc", "brier"), ("auc_difference", "brier_difference")
THE_REST = "All the rest"


def _measured(held: EventRisks, full: EventRisks, measures: tuple[str, ...], losses: tuple[str, ...]) -> Iterator[Row]:
    """With its differences from `full`, unless it is that."""
    yield from ({"metric": key, **cells(held.measure(METRICS[key]))} for key in measures)
    if held is not full:
        yield from ({"metric": key, **cells(difference(DIFFERENCES[key], held, full))} for key in losses)


def fewer_predictors(results: Results) -> pd.DataFrame:
    """Differences are from the model with every predictor. `added` is what entered in the rows behind the model."""
    rows = []
    for fit in results.fits:
        if (found := fit.fewer) is None:
            continue
        own = results.held_out(fit.name)
        full = EventRisks(own.name, own.rows, own.repeats[:1], True, own.widening, own.paired_widening)
        steps = []
        for before, size, probabilities in zip((0, *found.sizes), found.sizes, found.probabilities, strict=False):
            held = results.event_view.of(results.observed.beside(probabilities))
            # How much of these risks is training noise was not measured, so it counts as the most.
            risks = EventRisks(own.name, own.rows, (held,), True, own.paired_widening, own.paired_widening)
            steps.append((size, ", ".join(found.best(size)[before:]), risks))
        for size, added, risks in [*steps, (len(found.predictors), THE_REST, full)]:
            shared = {"model": fit.name, "predictors": size, "added": added}
            rows += [shared | row for row in _measured(risks, full, MEASURES, LOSSES[:1])]
    return from_rows(rows, "model predictors added metric estimate lower upper note")


def usual_count(found: FewerPredictors) -> int:
    return min(USUAL_PREDICTORS, found.sizes[-1])


def predictor_stability(results: Results, keep: int | None = None) -> pd.DataFrame:
    """How often each predictor was among the best `keep` in bootstrap samples. Those that never were have no line."""
    rows = []
    for fit in results.fits:
        if (found := fit.fewer) is None:
            continue
        count = usual_count(found) if keep is None else keep
        if not 1 <= count <= found.sizes[-1]:
            raise InputError(f"The order is known for the best 1 to {found.sizes[-1]} predictors.")
        best, tops = found.order[:count], found.resampled[:, :count]
        shares = np.bincount(tops.ravel(), minlength=len(found.predictors)) / len(tops)
        others = [each for each in np.argsort(-shares, kind="stable") if shares[each] and each not in best]
        same = np.isin(tops, best).all(axis=1).mean()
        basis = f"The very same {count} were chosen in {same:.0%} of {len(tops)} bootstrap samples." * (count > 1)
        shared = {"model": fit.name, "basis": basis}
        rows += [
            shared | {"predictor": found.predictors[each], "kept": each in best, "share_chosen": shares[each]}
            for each in (*best, *others)
        ]
    return from_rows(rows, "model predictor kept share_chosen basis")


def points_loss(results: Results, reference: str | None = None) -> pd.DataFrame:
    """Each points score beside the full model, which is by default the study's reference."""
    scores = [fit.name for fit in results.fits if fit.developments and is_points_score(fit.model)]
    against = results.study.fit(results.task, reference).name if reference else results.reference
    rows = [
        {"model": name, **row}
        for name in (dict.fromkeys([against, *scores]) if scores else ())
        for row in _measured(
            results.held_out(name), results.held_out(against), (*MEASURES, "calibration_slope"), LOSSES
        )
    ]
    return from_rows(rows, "model metric estimate lower upper note")
