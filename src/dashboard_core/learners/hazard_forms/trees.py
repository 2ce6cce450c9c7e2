"""A forest and boosted trees for time to an event. Each cause has trees of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Learned, Learner, Parameters, Training
from dashboard_core.learners.hazards import Causes, at_horizon, with_hazard_form
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.recipes import forest
from dashboard_core.runtimes import load_xgboost
from dashboard_core.stats.cox import PartialLikelihood
from dashboard_core.stats.sampling import Sampling

if TYPE_CHECKING:
    from xgboost import Booster, DMatrix

    Start = Callable[[Training, Settings, dict[str, Any]], tuple[Booster, DMatrix]]

Grow = Callable[[Training, Floats, Settings], tuple[Parameters, Floats]]
TREES = ("trees", "competing_trees")
LOWEST_HAZARD_RATIO = 1e-3
# Newton's step overshoots in a leaf with many more events than expected.
OBJECTIVE = {"base_score": 0.0, "max_delta_step": 2.0, "validate_parameters": False}
FOREST = "a relative risk forest (Ishwaran and others 2004), whose leaves hold observed over expected events"
BOOSTING = "gradient-boosted trees (XGBoost) on Cox's partial likelihood, with rounds chosen by early stopping"


def _outputs(parameters: Parameters, x: Floats) -> Floats:
    return np.hstack(
        [forest.predict_trees(forest.from_array(parameters[key]), x) for key in TREES if key in parameters]
    )


def _log_ratios(ratios: Floats) -> Floats:
    return np.log(np.maximum(ratios, LOWEST_HAZARD_RATIO))


def _fit_forest(grow: Grow, training: Training, settings: Settings) -> Learned:
    """Least squares on observed over expected, weighted by expected, splits much as the log-rank test would."""
    causes, parameters, unseen = Causes.of(training), {}, []
    for key, null in zip(TREES, causes.with_no_effects, strict=False):
        expected, observed = null.expected, null.expected + null.residuals
        ratio = np.divide(observed, expected, out=np.ones_like(expected), where=expected > 0)
        exposed = replace(
            training.observed, sampling=Sampling(expected / expected.mean(), null.risk_sets.sampling.person)
        )
        grown, out_of_bag = grow(replace(training, observed=exposed), ratio[:, None], settings)
        parameters[key] = grown["trees"]
        unseen.append(_log_ratios(out_of_bag[:, 0]))
    parameters |= causes.baseline(list(map(PartialLikelihood, causes.risk_sets, unseen)))
    return Learned(parameters, out_of_bag=at_horizon(parameters, np.column_stack(unseen)))


def with_hazard_forest(learner: Learner, grow: Grow) -> Learner:
    return with_hazard_form(
        learner,
        lambda parameters, x: _log_ratios(_outputs(parameters, x)),
        description=FOREST,
        fit=partial(_fit_forest, grow),
        contribution_scale="hazard ratio",
    )


def _rounds(
    start: Start, training: Training, settings: Settings
) -> Iterator[tuple[list[Booster], list[PartialLikelihood]]]:
    """XGBoost's own Cox objective ignores weights in the risk sets, and takes ties by Breslow's method."""
    likelihoods = Causes.of(training).with_no_effects.copy()
    started = [start(training, settings, OBJECTIVE) for _ in likelihoods]
    while True:
        for each, (booster, data) in enumerate(started):
            last = likelihoods[each]
            booster.boost(data, booster.num_boosted_rounds(), grad=-last.residuals, hess=np.maximum(last.expected, 0))
            log_hazards = booster.predict(data, output_margin=True, validate_features=False)
            likelihoods[each] = PartialLikelihood(last.risk_sets, log_hazards.astype(float))
        yield [booster for booster, _ in started], likelihoods


def _walk(
    start: Start, checks: range, training: Training, held_out: Floats, settings: Settings
) -> Iterator[tuple[int, Floats]]:
    xgboost = load_xgboost()
    held = xgboost.DMatrix(held_out, nthread=1)
    for rounds, (boosters, likelihoods) in zip(range(1, checks.stop), _rounds(start, training, settings), strict=False):
        if rounds in checks:
            log_hazards = [each.predict(held, output_margin=True, validate_features=False) for each in boosters]
            yield (
                rounds,
                at_horizon(Causes.of(training).baseline(likelihoods), np.column_stack(log_hazards).astype(float)),
            )


def _fit_boosting(start: Start, training: Training, settings: Settings) -> Learned:
    boosters, likelihoods = next(islice(_rounds(start, training, settings), int(settings["rounds"]) - 1, None))
    trees = dict(zip(TREES, map(forest.to_array, boosters), strict=False))
    return Learned(trees | Causes.of(training).baseline(likelihoods))


def with_hazard_boosting(learner: Learner, start: Start, checks: range) -> Learner:
    """`start` makes a booster with no trees. Held-out rows are predicted after each of the `checks` rounds."""
    assert learner.path is not None
    path = replace(learner.path, walk=partial(_walk, start, checks))
    return with_hazard_form(learner, _outputs, description=BOOSTING, fit=partial(_fit_boosting, start), path=path)
