"""The genetic tuner: roulette-wheel selection, single-point crossover, mutation and steady-state replacement."""

from collections.abc import Callable

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.tuning.search import Genes, Search
from dashboard_core.stats.metrics import METRICS

ATTEMPTS_A_CHILD = 30
SHARE_OF_PREDICTORS_AT_FIRST = 0.8


async def genetic_search(search: Search) -> None:
    """Each generation breeds half a population of children, who replace members that are worse than them."""
    tuner = search.candidate.tuner
    population = _unseen(search, lambda: _founder(search), tuner.population)
    await search.try_all(population)
    for generation in range(1, tuner.generations + 1):
        losses = np.array([search.trial(genes).loss for genes in population])
        if tuner.target is not None and losses.min() <= METRICS[tuner.metric].as_loss(tuner.target):
            return
        children = _breed(search, population, wheel(losses), tuner.population // 2)
        if not children:
            return
        await search.try_all(children, generation)
        population = sorted(population + children, key=lambda genes: search.trial(genes).loss)[: tuner.population]
        search.mark_last_alive(children, generation - 1)
        search.mark_last_alive(population, generation)


def wheel(losses: Floats) -> Floats:
    """Each member's chance of being a parent. Fitness counts from the worst, as raw losses are all much alike."""
    fitness = losses.max() - losses + (np.ptp(losses) or 1) / len(losses)
    return fitness / fitness.sum()


def cross(first: Genes, second: Genes, random: np.random.Generator) -> Genes:
    point = random.integers(1, max(len(first), 2))
    return first[:point] + second[point:]


def _breed(search: Search, population: list[Genes], chances: Floats, count: int) -> list[Genes]:
    def child() -> Genes:
        first, second = search.random.choice(len(population), 2, p=chances)
        return _mutate(search, cross(population[first], population[second], search.random))

    return _unseen(search, child, count)


def _founder(search: Search) -> Genes:
    switches = search.random.random(len(search.switchable)) < SHARE_OF_PREDICTORS_AT_FIRST
    return search.random_genes()[: len(search.space)] + tuple(switches.astype(int).tolist())


def _mutate(search: Search, genes: Genes) -> Genes:
    """A setting takes a Gaussian step along its ordered values; a predictor's bit flips."""
    random, count, rate = search.random, len(search.space), search.candidate.tuner.mutation_rate
    settings, bits = np.array(genes[:count]), np.array(genes[count:], dtype=bool)
    sizes = np.array(search.sizes[:count])
    steps = np.rint(random.normal(0, np.maximum(1, sizes / 4))) * (random.random(count) < rate)
    flips = random.random(len(bits)) < min(rate, 4 * rate / max(len(bits), 1))
    return tuple(np.append(np.clip(settings + steps, 0, sizes - 1), bits ^ flips).astype(int).tolist())


def _unseen(search: Search, propose: Callable[[], Genes], count: int) -> list[Genes]:
    found: list[Genes] = []
    for _ in range(count * ATTEMPTS_A_CHILD):
        genes = propose()
        has_predictors = not search.switchable or any(genes[len(search.space) :])
        if has_predictors and genes not in search.results and genes not in found:
            found.append(genes)
        if len(found) == count:
            break
    return found
