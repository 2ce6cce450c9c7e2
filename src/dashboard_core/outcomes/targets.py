"""From an outcome's definition to each person's class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.data.cohort import Cohort, as_levels, number_text
from dashboard_core.data.copies import copies_in
from dashboard_core.data.filters import level_index, matches
from dashboard_core.data.groups import band_names
from dashboard_core.data.people import people_of, weights_of
from dashboard_core.errors import InputError
from dashboard_core.outcomes.season import day_of_year, fit_season, wave
from dashboard_core.outcomes.task import Target
from dashboard_core.outcomes.times import at_horizon, causes_of
from dashboard_core.phrases import quoted
from dashboard_core.spec import MAX_CLASSES, Outcome, StudySpec, Validation
from dashboard_core.stats.estimate import ratio
from dashboard_core.stats.follow_up import time_words
from dashboard_core.stats.sampling import Sampling

USUAL_PAIRS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"))


def default_name(
    column: str,
    event: str | None = None,
    below: float | None = None,
    at_least: float | None = None,
    cuts: Sequence[float] = (),
    horizon: float | None = None,
    time_unit: str | None = None,
) -> str:
    if horizon is not None:
        return (
            f"{default_name(column, event)} by {time_words(horizon, time_unit) if time_unit else number_text(horizon)}"
        )
    if below is not None:
        return f"{column} below {number_text(below)}"
    if at_least is not None:
        return f"{column} at least {number_text(at_least)}"
    if cuts:
        return f"{column} in {len(cuts) + 1} grades"
    return column if event is None else f"{column} = {event}"


def observe(cohort: Cohort, spec: StudySpec, outcome: Outcome) -> Target:
    """The outcome, with each row's weight and person."""
    weight = weights_of(cohort, spec.validation.weight_column)
    return with_sampling(make_target(cohort, outcome, weight), cohort, spec, outcome)


def with_sampling(target: Target, cohort: Cohort, spec: StudySpec, outcome: Outcome) -> Target:
    weight = weights_of(cohort, spec.validation.weight_column)
    if outcome.prevalence is not None:
        if len(target.classes) > 2:
            raise InputError(f'A prevalence is for an outcome with two classes, and "{outcome.name}" has more.')
        totals = np.bincount(target.labels + 1, weight, 3)[1:]
        factors = np.nan_to_num(ratio([1 - outcome.prevalence, outcome.prevalence], totals))
        weight = weight * factors[target.labels]
    sampling = Sampling.of(len(cohort), weight, _people(cohort, spec.validation))
    return replace(target, sampling=None if sampling.is_plain else sampling)


def _people(cohort: Cohort, validation: Validation) -> Ints | None:
    if validation.id_column or validation.independent_rows:
        return people_of(cohort, validation.id_column)
    return copies_in(cohort)


def make_target(cohort: Cohort, outcome: Outcome, weight: Floats | None = None) -> Target:
    """`weight` counts in a seasonal wave. A row that was dropped has no outcome."""
    wanted_by = f'The outcome "{outcome.name}"'
    if outcome.column is None:
        target = _any_of(cohort, outcome, wanted_by)
        target = at_horizon(cohort, outcome, target.labels) if outcome.time else target
    elif outcome.time:
        target = at_horizon(cohort, outcome, *causes_of(cohort, outcome, outcome.column, wanted_by))
    elif outcome.is_cut:
        target = _cut(cohort, outcome, outcome.column, wanted_by, weight)
    else:
        target = _from_levels(cohort, outcome, outcome.column, wanted_by)
    if outcome.marker and not outcome.is_cut:
        return replace(target, marker_name=outcome.marker, marker=_measurement(cohort, outcome.marker, wanted_by))
    return target


def _any_of(cohort: Cohort, outcome: Outcome, wanted_by: str) -> Target:
    """One known event settles it; without one, every part must be known."""
    event = np.any([matches(cohort, part, wanted_by) for part in outcome.any_of], axis=0)
    compared = [part.column for part in outcome.any_of if part.value is not None]
    unknown = cohort.frame[list(dict.fromkeys(compared))].isna().any(axis=1).to_numpy()
    return Target(("No", "Yes"), np.select([~cohort.kept, event, unknown], [-1, 1, -1], 0))


def _measurement(cohort: Cohort, column: str, wanted_by: str) -> Floats:
    values = cohort.values(column, wanted_by)
    if cohort.column(column).kind != "number":
        raise InputError(f'{wanted_by} needs "{column}" to be a measurement, but it was not read as numbers.')
    return values.where(cohort.kept).to_numpy(dtype=float)


def _cut(cohort: Cohort, outcome: Outcome, column: str, wanted_by: str, weight: Floats | None) -> Target:
    marker, season = _measurement(cohort, column, wanted_by), None
    if outcome.season_column:
        days = day_of_year(cohort.values(outcome.season_column, wanted_by))
        season = fit_season(days, marker, weight)
        marker = marker - wave(season, days) + season.level
    cuts = sorted(outcome.cuts) or [cut for cut in (outcome.below, outcome.at_least) if cut is not None]
    names = band_names(cuts)
    bands = np.searchsorted(cuts, marker, side="right")
    if outcome.below is not None or (outcome.cuts and outcome.worse == "lower"):
        bands, names = len(cuts) - bands, names[::-1]
    return Target(
        classes=(outcome.cuts and outcome.classes) or tuple(names),
        labels=np.where(np.isnan(marker), -1, bands),
        ordered=bool(outcome.cuts),
        marker_name=f"{column} (deseasonalised)" if season else column,
        marker=marker,
        season=season,
    )


def _from_levels(cohort: Cohort, outcome: Outcome, column: str, wanted_by: str) -> Target:
    values = as_levels(cohort.values(column, wanted_by).where(cohort.kept)).remove_unused_categories()
    levels = list(values.categories)
    if len(levels) < 2:
        found = "the same value for everyone" if levels else "no values"
        raise InputError(f'"{column}" has {found}, so there is nothing to predict. Choose another outcome.')
    if outcome.event is not None:
        event = level_index(levels, outcome.event, column, wanted_by)
        rest = levels[1 - event] if len(levels) == 2 else f"not {levels[event]}"
        return Target((rest, levels[event]), np.where(values.codes < 0, -1, values.codes == event))
    order = _class_order(levels, outcome, column, wanted_by)
    labels = np.append(np.argsort(order), -1)[values.codes]
    return Target(tuple(levels[index] for index in order), labels, ordered=len(outcome.classes) > 2)


def _class_order(levels: list[str], outcome: Outcome, column: str, wanted_by: str) -> list[int]:
    if len(levels) > MAX_CLASSES:
        raise InputError(
            f'"{column}" has {len(levels):,} different values; an outcome has at most {MAX_CLASSES} classes. '
            "Cut it at a value (below, or at least), or name one level as the event."
        )
    if outcome.classes:
        order = [level_index(levels, name, column, wanted_by) for name in outcome.classes]
        if sorted(order) != list(range(len(levels))):
            raise InputError(f'{wanted_by} must list each level of "{column}" once: {quoted(levels)}.')
        return order
    if len(levels) > 2:
        return list(range(len(levels)))
    folded = [level.casefold() for level in levels]
    for pair in USUAL_PAIRS:
        if set(pair) == set(folded):
            return [folded.index(level) for level in pair]
    raise InputError(f'"{column}" has the levels {quoted(levels)}. Say which of them is the event.')
