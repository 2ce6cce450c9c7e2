"""Would acting on a model do more good than acting on everyone, on no one, or on another model?"""

import math

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK, EventRisks, paired
from dashboard_core.stats import net_benefit as benefit
from dashboard_core.stats.estimate import Z_95
from dashboard_core.stats.held_out import pooled_repeats
from dashboard_core.stats.thresholds import Counts
from dashboard_core.tables.rows import Row, Thresholds, checked_thresholds, from_blocks

NO_DISAGREEMENT = "No interval: the two models flag the same people."


def decision_thresholds(results: Results, thresholds: Thresholds | None = None, up_to: float | None = None) -> Floats:
    """Those given, or else a round grid that ends at `up_to` or suits the prevalence."""
    if thresholds is None:
        highest = benefit.highest_useful_threshold(results.prevalence) if up_to is None else up_to
        thresholds = benefit.threshold_grid(checked_thresholds(highest, allow_one=False).item())
    return checked_thresholds(thresholds, allow_one=False)


def net_benefit(results: Results, thresholds: Thresholds | None = None, up_to: float | None = None) -> pd.DataFrame:
    """The strategies `all` and `none` follow the models."""
    at, chosen = decision_thresholds(results, thresholds, up_to), results.each()
    blocks = [_block(held.name, held.ranking.counts(at), held.is_risk) for held in chosen]
    if chosen:
        anyone = chosen[0].ranking.counts(at)
        blocks += [_block("all", benefit.flag_everyone(anyone)), _block("none", benefit.flag_no_one(anyone))]
    return from_blocks(blocks, "model threshold net_benefit standardised avoided_per_100 note")


def net_benefit_difference(
    results: Results, reference: str | None = None, thresholds: Thresholds | None = None, up_to: float | None = None
) -> pd.DataFrame:
    at, against = decision_thresholds(results, thresholds, up_to), reference or results.reference
    blocks = [_difference(held, results.held_out(against), at) for held in results.each() if held.name != against]
    return from_blocks(blocks, "model reference threshold difference lower upper note")


def _block(name: str, counts: Counts, is_risk: bool = True) -> Row:
    values = {
        "net_benefit": benefit.net_benefit(counts),
        "standardised": benefit.standardised_net_benefit(counts),
        "avoided_per_100": benefit.avoided_per_100(counts),
    }
    if not is_risk:
        return {"model": name, "threshold": counts.thresholds, **dict.fromkeys(values, np.nan), "note": NOT_A_RISK}
    note = np.where(counts.thresholds > 0, "", "Tests avoided are undefined at a threshold of 0.")
    if not counts.events:
        note = np.full(note.size, "No one has the outcome, so net benefit cannot be standardised.")
    return {"model": name, "threshold": counts.thresholds, **values, "note": note}


def _difference(model: EventRisks, reference: EventRisks, at: Floats) -> Row:
    shared = {"model": model.name, "reference": reference.name, "threshold": at}
    if not (model.is_risk and reference.is_risk):
        return {**shared, "difference": np.nan, "lower": np.nan, "upper": np.nan, "note": NOT_A_RISK}
    ours, theirs = zip(*paired(model.repeats, reference.repeats), strict=True)
    difference, se = benefit.net_benefit_difference(pooled_repeats(ours), pooled_repeats(theirs), at, len(ours))
    half = Z_95 * se * math.sqrt(max(model.paired_widening, reference.paired_widening))
    lower, upper = difference - half, difference + half
    note = np.where(np.isnan(lower), NO_DISAGREEMENT, "")
    return {**shared, "difference": difference, "lower": lower, "upper": upper, "note": note}
