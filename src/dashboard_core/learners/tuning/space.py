"""The values that a tuner may try."""

from dataclasses import replace
from math import prod

from dashboard_core.errors import InputError
from dashboard_core.learners import learner
from dashboard_core.learners.base import Hyperparameter, Ladder, Shape
from dashboard_core.spec import Candidate, Setting

Space = dict[str, tuple[Setting, ...]]
LARGEST_GRID = 5_000
USUAL_SHAPE = Shape(rows=3_000, columns=30)
STEPS_A_LADDER = {"quick": 0, "standard": 2, "thorough": 4}
RANDOM_TRIALS = {"quick": 4, "standard": 12, "thorough": 40}


def search_space(candidate: Candidate, shape: Shape = USUAL_SHAPE) -> Space:
    """A grid widens with effort. The random and genetic tuners always sample the thorough values."""
    algorithm, tuner = learner(candidate.algorithm), candidate.tuner
    effort = {"adaptive": "quick", "grid": tuner.effort}.get(tuner.method, "thorough")
    space = {name: _values(setting, effort) for name, setting in algorithm.hyperparameters.items()}
    # Saying nothing of curves keeps them, and keeps them out of the tables where they were never in question.
    space.pop("curves", None)
    space |= {name: ladder.values for name, ladder in ladders(candidate, shape).items()}
    for name, values in candidate.settings.items():
        if name not in algorithm.all_hyperparameters:
            known = ", ".join(algorithm.all_hyperparameters) or "none"
            raise InputError(f'"{candidate.name}" has no setting "{name}". Its settings are: {known}.')
        space[name] = _checked(
            values, algorithm.all_hyperparameters[name], f'The setting "{name}" of "{candidate.name}"'
        )
    if tuner.method in ("grid", "adaptive") and (points := _points(candidate, space)) > LARGEST_GRID:
        raise InputError(
            f'The grid of "{candidate.name}" has {points:,} points, and the limit is {LARGEST_GRID:,}. '
            "Give fewer values, or use the random or genetic tuner."
        )
    return space


def ladders(candidate: Candidate, shape: Shape) -> dict[str, Ladder]:
    """What an adaptive search may change: at thorough effort, every setting that the design leaves open."""
    algorithm, tuner = learner(candidate.algorithm), candidate.tuner
    if tuner.method != "adaptive":
        return {}
    found = algorithm.ladders(shape)
    if tuner.effort == "quick":
        found = {name: Ladder((ladder.start,), ladder.start) for name, ladder in found.items()}
    if tuner.effort == "thorough":
        for name, setting in algorithm.hyperparameters.items():
            if values := setting.thorough or setting.standard:
                ladder = found.get(name, Ladder((setting.default,), setting.default, later=True))
                found[name] = replace(ladder, values=tuple(sorted({*ladder.values, *values})))
    return {name: ladder for name, ladder in found.items() if name not in candidate.settings}


def _points(candidate: Candidate, space: Space) -> int:
    """The combinations of values. An adaptive search tries every one only of the values that the design gives."""
    is_adaptive = candidate.tuner.method == "adaptive"
    return prod(len(values) for name, values in space.items() if name in candidate.settings or not is_adaptive)


def planned_trials(candidate: Candidate, shape: Shape = USUAL_SHAPE) -> int:
    """The most that the tuner will try; for an adaptive search, what it usually tries."""
    tuner, points = candidate.tuner, _points(candidate, search_space(candidate, shape))
    if tuner.method == "adaptive":
        climbed = [each for each in ladders(candidate, shape).values() if not each.later or tuner.effort == "thorough"]
        return points + sum(min(len(each.values) - 1, STEPS_A_LADDER[tuner.effort]) for each in climbed)
    if tuner.method == "genetic":
        bred = tuner.population + tuner.generations * (tuner.population // 2)
        return bred if tuner.select_predictors else min(bred, points)
    return points if tuner.method == "grid" else min(points, tuner.trials or RANDOM_TRIALS[tuner.effort])


def _values(setting: Hyperparameter, effort: str) -> tuple[Setting, ...]:
    by_effort = {
        "quick": (),
        "standard": setting.standard,
        "thorough": setting.thorough or setting.standard,
    }
    return by_effort[effort] or (setting.default,)


def _checked(values: tuple[Setting, ...], setting: Hyperparameter, what: str) -> tuple[Setting, ...]:
    if not all(
        setting.low <= value <= setting.high and (not setting.is_whole or value == int(value)) for value in values
    ):
        raise InputError(f"{what} takes {'whole ' * setting.is_whole}numbers from {setting.low:g} to {setting.high:g}.")
    return tuple(sorted({int(value) if setting.is_whole else float(value) for value in values}))
