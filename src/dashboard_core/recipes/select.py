"""Boruta: keep the predictors that a forest finds more useful than shuffled copies (Kursa and Rudnicki 2010)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from dashboard_core.arrays import Floats, Ints
from dashboard_core.outcomes.observed import Observed
from dashboard_core.recipes.forest import binned, grow_forest, predict_trees, total_gain
from dashboard_core.recipes.impute import PlainDesign
from dashboard_core.recipes.inputs import Input

SIGNIFICANCE = 0.01
FOLDS, TREES = 3, 20
FEWEST_SHADOWS = 10
MOST_HELD_OUT = 3_000


@dataclass(frozen=True, eq=False)
class Selection:
    """`importances` is rounds by predictors, NaN once a predictor is rejected; `shadow_max` is the best copy's."""

    predictors: tuple[str, ...]
    decisions: tuple[str, ...]
    importances: Floats
    shadow_max: Floats
    hits: Ints

    @property
    def kept(self) -> set[str]:
        """Confirmed and tentative predictors, or else the one that came closest."""
        kept = {name for name, decision in zip(self.predictors, self.decisions, strict=True) if decision != "rejected"}
        return kept or {self.predictors[int(np.nanmean(self.importances, axis=0).argmax())]}


def boruta(inputs: Sequence[Input], values: Floats, observed: Observed, rounds: int, seed: int) -> Selection:
    """Every predictor keeps its shadow to the end, so the bar does not drop as predictors are rejected."""
    design, count, random = PlainDesign(inputs, values), len(inputs), np.random.default_rng(seed)
    x, sources = design.matrix[:, 1:].astype(np.float32), design.sources[1:]
    copies = -(-FEWEST_SHADOWS // count)
    decisions, hits = np.full(count, "tentative"), np.zeros(count, dtype=int)
    history, shadow_max = [], []
    for done in range(1, rounds + 1):
        live = (decisions != "rejected")[sources]
        matrix = np.hstack([x[:, live], *(x[random.permutation(len(x))] for _ in range(copies))])
        owners = np.concatenate([sources[live], *(sources + count * (copy + 1) for copy in range(copies))])
        importance = _held_out_importance(matrix, owners, count * (copies + 1), observed, random)
        history.append(np.where(decisions == "rejected", np.nan, importance[:count]))
        shadow_max.append(importance[count:].max())
        hits += importance[:count] > shadow_max[-1]
        undecided = decisions == "tentative"
        decisions[undecided & (bdtr(done - hits, done, 0.5) < SIGNIFICANCE / count)] = "confirmed"
        decisions[undecided & (bdtr(hits, done, 0.5) < SIGNIFICANCE / count)] = "rejected"
        if "tentative" not in decisions:
            break
    names = tuple(each.name for each in inputs)
    return Selection(names, tuple(decisions.tolist()), np.array(history), np.array(shadow_max), hits)


def _held_out_importance(
    x: Floats, owners: Ints, count: int, observed: Observed, random: np.random.Generator
) -> Floats:
    """The rise in squared error when each owner's columns are shuffled among people whom the forest did not see.

    A split's gain would not do: a measurement offers many more cuts than a yes or no, and so gains more by luck.
    """
    fold = (random.permutation(observed.sampling.people) % FOLDS)[observed.sampling.person]
    data, rises = binned(x, observed.indicators, observed.weight), np.zeros(count)
    for is_held in (fold == each for each in range(FOLDS)):
        data.set_weight(observed.weight * ~is_held)
        forest = grow_forest(
            data, TREES, int(random.integers(2**31)), max_depth=5, colsample_bynode=len(owners) ** -0.5
        )
        rows = random.permutation(np.flatnonzero(is_held))[:MOST_HELD_OUT]
        held, truth, weight = x[rows], observed.indicators[rows], observed.weight[rows]
        before = weight @ ((truth - predict_trees(forest, held)) ** 2).sum(axis=1)
        for owner in np.unique(owners[total_gain(forest) > 0]):
            columns = np.flatnonzero(owners == owner)
            own = held[:, columns]
            held[:, columns] = np.roll(own, 1, axis=0)
            rises[owner] += (weight @ ((truth - predict_trees(forest, held)) ** 2).sum(axis=1) - before) / weight.sum()
            held[:, columns] = own
    return rises / FOLDS
