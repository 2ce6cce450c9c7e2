"""The adaptive tuner: start cheap, and step along one setting at a time for as long as each step pays."""

from itertools import product

from dashboard_core.learners.tuning.search import Search
from dashboard_core.learners.tuning.space import ladders

# Gains in the tuner's metric. Each also has a floor in log likelihood, since a small cohort's gains are mostly luck.
WORTH_A_STEP, WORTH_A_STEP_IN_ALL = 0.001, 0.5
WORTH_TUNING, WORTH_TUNING_IN_ALL = 0.005, 4.0
MOST_PASSES = 2


async def adaptive_search(search: Search) -> None:
    """Every combination of the values that the design gives is tried, with the other settings where they start."""
    open_to_it = ladders(search.candidate, search.shape)
    places = {name: place for place, name in enumerate(search.space)}
    starts = {name: [ladder.values.index(ladder.start)] for name, ladder in open_to_it.items()}
    await search.try_all(product(*(starts.get(name, range(len(values))) for name, values in search.space.items())))
    if search.best is None:
        return
    is_thorough, rows = search.candidate.tuner.effort == "thorough", search.shape.rows
    step = 0.0 if is_thorough else max(WORTH_A_STEP, WORTH_A_STEP_IN_ALL / rows)
    climbing = [places[name] for name, ladder in open_to_it.items() if not ladder.later]
    for done in range(MOST_PASSES + 1):
        gain = sum([await _climb(search, place, step) for place in climbing])
        if gain <= max(WORTH_TUNING, WORTH_TUNING_IN_ALL / rows) and not (is_thorough and (gain or not done)):
            return
        climbing = [places[name] for name, ladder in sorted(open_to_it.items(), key=lambda each: not each[1].later)]


async def _climb(search: Search, place: int, worth_a_step: float) -> float:
    """Up the ladder, or else down it. Gives the gain."""
    at_first = search.trial(search.best_genes).loss
    for direction in (1, -1):
        gain = float("inf")
        while gain > worth_a_step and 0 <= (rung := search.best_genes[place] + direction) < search.sizes[place]:
            best = search.best_genes
            await search.try_all([tried := (*best[:place], rung, *best[place + 1 :])], is_racing=True)
            gain = search.trial(best).loss - search.trial(tried).loss
        if search.trial(search.best_genes).loss < at_first:
            break
    return at_first - search.trial(search.best_genes).loss
