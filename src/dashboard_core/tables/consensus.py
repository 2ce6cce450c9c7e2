"""Are those whom several models all flag more surely cases than those whom one model flags?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK, EventRisks, paired
from dashboard_core.stats.consensus import consensus_score, mean_among_flagged
from dashboard_core.stats.estimate import ratio, wilson
from dashboard_core.tables.net_benefit import decision_thresholds
from dashboard_core.tables.rows import Row, Thresholds, checked_thresholds, from_blocks

MEASURES = "flagged ppv ppv_lower ppv_upper sensitivity mean_marker mean_marker_lower mean_marker_upper"


def consensus_rule(voters: Sequence[EventRisks], at_least: int | None = None) -> EventRisks:
    """The rule as if it were a model: its score reaches a threshold when at least that many voters' risks do."""
    if at_least is not None and not 1 <= at_least <= len(voters):
        raise InputError(f"The consensus has {len(voters)} models, so from 1 to {len(voters)} of them can be required.")
    scores = [consensus_score(risks, at_least) for risks in paired(*(voter.risks for voter in voters))]
    noisiest = max(voters, key=lambda voter: voter.widening)
    repeats = tuple(replace(noisiest.repeats[0], risk=each) for each in scores)
    return EventRisks("consensus", noisiest.rows, repeats, True, noisiest.widening, noisiest.paired_widening)


def consensus(results: Results, thresholds: Thresholds | None = None, at_least: int | None = None) -> pd.DataFrame:
    """The rule over the chosen models, then each of them, the reference first."""
    at = decision_thresholds(results) if thresholds is None else checked_thresholds(thresholds)
    voters = [held for held in results.each() if held.is_risk]
    shown = [consensus_rule(voters, at_least)] if voters else []
    shown += sorted(results.each(), key=lambda held: held.name != results.reference)
    blocks = [_block(results, held, at) for held in shown]
    return from_blocks(blocks, f"model threshold {MEASURES} marker note share_flagged people")


def _block(results: Results, held: EventRisks, at: Floats) -> Row:
    target = results.task.target
    shared = {"model": held.name, "threshold": at, "marker": target.marker_name or ""}
    if not held.is_risk:
        return {**shared, **dict.fromkeys(MEASURES.split(), np.nan), "note": NOT_A_RISK}
    counts = held.ranking.counts(at)
    means: Sequence[Floats | float] = [np.nan] * 3
    note = "The outcome has no marker to average."
    if target.marker is not None:
        means, note = mean_among_flagged(held.ranking, np.tile(target.marker[held.rows], len(held.repeats)), at), ""
    shares = (*wilson(*counts.effective("ppv")), ratio(counts.true_positives, counts.events))
    measures = dict(zip(MEASURES.split(), (held.ranking.rows(at).flagged, *shares, *means), strict=True))
    flagged = held.ranking.running(held.ranking.held.sampling.enrolled.weight)[held.ranking.places(at)]
    measures |= {"share_flagged": flagged / counts.total, "people": held.ranking.people(at)}
    return {**shared, **measures, "note": np.where(flagged > 0, note, "No one is flagged.")}
