"""What the tuners share, and the grid and random tuners."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from dashboard_core.learners.tuning.folds import FoldResult
from dashboard_core.learners.tuning.space import Space, planned_trials, search_space
from dashboard_core.learners.tuning.trial import Settings, Trial
from dashboard_core.spec import Candidate
from dashboard_core.stats.metrics import METRICS

Genes = tuple[int, ...]
Evaluate = Callable[[Settings, tuple[str, ...]], Awaitable[tuple[FoldResult, float]]]


@dataclass
class Search:
    """The trials of one candidate on one training set.

    A point is its genes: an index into each setting's values, then a 0 or 1 for each of `switchable` predictors.
    `evaluate` takes the settings and the predictors left out, and gives the result and its seconds.
    """

    candidate: Candidate
    evaluate: Evaluate
    random: np.random.Generator
    switchable: tuple[str, ...] = ()
    results: dict[Genes, Trial | None] = field(default_factory=dict)
    best: tuple[Trial, FoldResult] | None = None
    _best_rank: tuple[float, int] = (np.inf, 0)

    def __post_init__(self) -> None:
        self.space: Space = search_space(self.candidate)
        self.sizes = [*map(len, self.space.values()), *[2] * len(self.switchable)]

    @property
    def trials(self) -> tuple[Trial, ...]:
        """Those finished, in the order proposed."""
        return tuple(trial for trial in list(self.results.values()) if trial)

    def trial(self, genes: Genes) -> Trial:
        trial = self.results[genes]
        assert trial is not None
        return trial

    def random_genes(self) -> Genes:
        return tuple(self.random.integers(self.sizes).tolist()) if self.sizes else ()

    async def try_all(self, points: Iterable[Genes], generation: int = 0) -> None:
        """Side by side. A point that was tried before is not trained again."""
        new = [genes for genes in dict.fromkeys(points) if self.results.get(genes) is None]
        first = len(self.results)
        self.results |= dict.fromkeys(new)
        await asyncio.gather(*(self._try(genes, generation, first + index) for index, genes in enumerate(new)))

    def mark_last_alive(self, members: Iterable[Genes], generation: int) -> None:
        for genes in members:
            self.results[genes] = replace(self.trial(genes), survived=generation)

    async def _try(self, genes: Genes, generation: int, turn: int) -> None:
        settings = {name: values[gene] for (name, values), gene in zip(self.space.items(), genes, strict=False)}
        left_out = tuple(name for name, gene in zip(self.switchable, genes[len(settings) :], strict=True) if not gene)
        result, seconds = await self.evaluate(settings, left_out)
        loss = METRICS[self.candidate.tuner.metric].as_loss(result.score)
        trial = self.results[genes] = Trial(
            result.settings, result.score, loss, seconds, generation, generation, left_out
        )
        # Ties go to the earlier proposal, not to whichever worker was quicker.
        if (loss, turn) < self._best_rank:
            self.best, self._best_rank = (trial, result), (loss, turn)


async def grid_search(search: Search) -> None:
    await search.try_all(product(*map(range, search.sizes)))


async def random_search(search: Search) -> None:
    points: dict[Genes, None] = {}
    wanted = planned_trials(search.candidate)
    while len(points) < wanted:
        points[search.random_genes()] = None
    await search.try_all(points)
