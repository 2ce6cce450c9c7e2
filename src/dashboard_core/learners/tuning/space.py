"""The values that a tuner may try."""

from math import prod

from dashboard_core.errors import InputError
from dashboard_core.learners import learner
from dashboard_core.learners.base import Hyperparameter
from dashboard_core.spec import Candidate, Setting

Space = dict[str, tuple[Setting, ...]]
LARGEST_GRID = 5_000
RANDOM_TRIALS = {"quick": 4, "standard": 12, "thorough": 40}


def search_space(candidate: Candidate) -> Space:
    """A grid widens with effort. The random and genetic tuners always sample the thorough values."""
    algorithm, tuner = learner(candidate.algorithm), candidate.tuner
    effort = tuner.effort if tuner.method == "grid" else "thorough"
    space = {name: _values(setting, effort) for name, setting in algorithm.hyperparameters.items()}
    for name, values in candidate.settings.items():
        if name not in algorithm.all_hyperparameters:
            known = ", ".join(algorithm.all_hyperparameters) or "none"
            raise InputError(f'"{candidate.name}" has no setting "{name}". Its settings are: {known}.')
        space[name] = _checked(
            values, algorithm.all_hyperparameters[name], f'The setting "{name}" of "{candidate.name}"'
        )
    if tuner.method == "grid" and size(space) > LARGEST_GRID:
        raise InputError(
            f'The grid of "{candidate.name}" has {size(space):,} points, and the limit is {LARGEST_GRID:,}. '
            "Give fewer values, or use the random or genetic tuner."
        )
    return space


def size(space: Space) -> int:
    return prod(map(len, space.values()))


def planned_trials(candidate: Candidate) -> int:
    """The most that the tuner will try."""
    tuner, points = candidate.tuner, size(search_space(candidate))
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
