"""The adaptive tuner: start cheap, and step along one setting at a time for as long as each step pays."""

from collections.abc import Iterable
from itertools import product

from dashboard_core.learners import learner
from dashboard_core.learners.tuning.search import Search
from dashboard_core.learners.tuning.space import ladders

# Gains, as shares of the score. Each has a floor in log likelihood too, since a small cohort's gains are mostly luck.
WORTH_A_STEP = 0.002
WORTH_A_PASS, WORTH_A_PASS_IN_ALL = 0.015, 4.0
SPREAD_FOR_A_GAIN = 5
FURTHER_PASSES = 2


async def adaptive_search(search: Search) -> None:
    """Every combination of the values that the design gives is tried, with the other settings where they start."""
    open_to_it = ladders(search.candidate, search.shape)
    starts = {name: [ladder.values.index(ladder.start)] for name, ladder in open_to_it.items()}
    await search.try_all(product(*(starts.get(name, range(len(values))) for name, values in search.space.items())))
    if search.best is None:
        return
    score, rows = abs(search.best[0].score), search.shape.rows
    step, worth_a_pass = (
        max(WORTH_A_STEP * score, learner(search.candidate.algorithm).lucky_gain / rows),
        max(WORTH_A_PASS * score, WORTH_A_PASS_IN_ALL / rows),
    )
    if search.candidate.tuner.effort == "thorough":
        step, worth_a_pass, gain = 0.0, 0.0, 1.0
    else:
        gain = await _pass(search, [name for name, ladder in open_to_it.items() if not ladder.later], step, True)
        # Where the start happened to be best, a neighbour that is far worse still shows that settings matter.
        gain = max(gain, (search.worst_loss - search.trial(search.best_genes).loss) / SPREAD_FOR_A_GAIN)
    for _ in range(FURTHER_PASSES):
        if gain > worth_a_pass:
            gain = await _pass(search, open_to_it, step, False)


async def _pass(search: Search, settings: Iterable[str], step: float, is_racing: bool) -> float:
    """Up each setting's ladder, or else down it. Gives the gain."""
    before = search.trial(search.best_genes).loss
    for place in map(list(search.space).index, settings):
        start = search.best_genes
        for direction in (1, -1):
            best = None
            while best != search.best_genes:
                best = search.best_genes
                if 0 <= (rung := best[place] + direction) < search.sizes[place]:
                    await search.challenge((*best[:place], rung, *best[place + 1 :]), step, is_racing)
            if best != start:
                break
    return before - search.trial(search.best_genes).loss
