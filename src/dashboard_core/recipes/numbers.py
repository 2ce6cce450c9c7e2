"""Choosing a number's coding from the training rows."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.data.groups import band_names
from dashboard_core.recipes.categories import indicator_table
from dashboard_core.recipes.coding import Coding, Term, bends, yeo_johnson
from dashboard_core.recipes.inputs import Input
from dashboard_core.recipes.paper import round_cuts, with_band_means
from dashboard_core.spec import Recipe
from dashboard_core.stats.sampling import Sampling

FEWEST_VALUES_TO_CURVE = 11
# Harrell's places for each number of knots.
KNOT_SHARES = {3: (0.1, 0.5, 0.9), 4: (0.05, 0.35, 0.65, 0.95), 5: (0.05, 0.275, 0.5, 0.725, 0.95)}
STRONGEST_POWER = 3
SMALLEST_SQUEEZE = 1e-6


def code_number(number: Input, source: int, values: Floats, sampling: Sampling, recipe: Recipe) -> Coding:
    if recipe.paper_bands and not number.is_binary:
        cuts = recipe.bands.get(number.name) or round_cuts(values, sampling)
        return with_band_means(_bands(number, source, values, sampling, cuts, False), values, sampling)
    if number.name in recipe.bands:
        return _bands(number, source, values, sampling, recipe.bands[number.name], recipe.encode == "one_hot")
    line = Term(number.name, number.name, source, is_indicator=number.is_binary)
    if number.is_binary:
        return Coding((line,))
    power = None
    if recipe.yeo_johnson:
        from scipy.stats import yeojohnson_normmax

        # A strongly negative power squeezes large values together until rounding is all that tells them apart.
        lowest = max(-STRONGEST_POWER, np.log(SMALLEST_SQUEEZE) / np.log(2 + np.abs(values).max()))
        power = float(np.clip(yeojohnson_normmax(values), lowest, STRONGEST_POWER))
        values = yeo_johnson(values, power)
    if not (knots := _knots(number.name, values, sampling, recipe)):
        return Coding((line,), power=power)
    centred = values - sampling.average(values)
    tilt, *later = (
        float(sampling.average(centred * each) / sampling.variance(values)) for each in bends(values, knots)
    )
    kinds = ["square" if len(knots) == 1 else "spline", *(f"spline {place + 2}" for place in range(len(later)))]
    curves = [Term(f"{number.name} ({kind})", number.name, source, curved=True) for kind in kinds]
    return Coding((line, *curves), power=power, knots=knots, tilt=tilt, later_tilts=tuple(later))


def _knots(name: str, values: Floats, sampling: Sampling, recipe: Recipe) -> tuple[float, ...]:
    if name in recipe.knots:
        return _placed(recipe.knots[name], values, np.unique(values), sampling)
    if recipe.curvature == "none" or name in recipe.ordinal or (recipe.curved and name not in recipe.curved):
        return ()
    distinct = np.unique(values)
    if distinct.size < (3 if recipe.curved else FEWEST_VALUES_TO_CURVE):
        return ()
    if recipe.curvature == "squares":
        return (float(sampling.average(values)),)
    return _placed(3, values, distinct, sampling)


def _placed(count: int, values: Floats, distinct: Floats, sampling: Sampling) -> tuple[float, ...]:
    """No more knots than there are values. Where ties put two together, each value counts once."""
    if not (shares := KNOT_SHARES.get(min(count, distinct.size))):
        return ()
    knots = sampling.quantiles(values, shares)
    if np.any(np.diff(knots) == 0):
        knots = np.quantile(distinct, shares)
    return tuple(knots.tolist())


def _bands(
    number: Input, source: int, values: Floats, sampling: Sampling, wanted: tuple[float, ...], one_hot: bool
) -> Coding:
    """A cut with no training rows above or below it is dropped, so every band has been seen."""
    cuts = np.unique(wanted)
    occupied = np.unique(np.searchsorted(cuts, values, side="right"))
    cuts = cuts[occupied[1:] - 1]
    if not cuts.size:
        return Coding()
    counts = sampling.count_by(np.searchsorted(cuts, values, side="right"), cuts.size + 1)
    table, shown = indicator_table(band_names(cuts.tolist()), counts, one_hot)
    terms = tuple(Term(f"{number.name}: {name}", number.name, source, is_indicator=True) for name in shown)
    return Coding(terms, table, tuple(cuts.tolist()))
