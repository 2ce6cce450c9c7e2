"""What the tuners share, and the grid and random tuners."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from dashboard_core.learners import learner
from dashboard_core.learners.base import Shape
from dashboard_core.learners.tuning.folds import Attempt, FoldResult
from dashboard_core.learners.tuning.space import USUAL_SHAPE, Space, planned_trials, search_space
from dashboard_core.learners.tuning.trial import Settings, Trial
from dashboard_core.spec import Candidate
from dashboard_core.stats.metrics import METRICS

Genes = tuple[int, ...]
Evaluate = Callable[[Attempt], Awaitable[tuple[FoldResult, float]]]


@dataclass
class Search:
    """The trials of one candidate on one training set.

    A point is its genes: an index into each setting's values, then a 0 or 1 for each of `switchable` predictors.
    `evaluate` gives the result and its seconds.
    """

    candidate: Candidate
    evaluate: Evaluate
    random: np.random.Generator
    switchable: tuple[str, ...] = ()
    shape: Shape = USUAL_SHAPE
    results: dict[Genes, Trial | None] = field(default_factory=dict)
    best: tuple[Trial, FoldResult] | None = None
    best_genes: Genes = ()
    in_full: Trial | None = None
    worst_loss: float = -np.inf
    _best_rank: tuple[float, int] = (np.inf, 0)

    def __post_init__(self) -> None:
        self.space: Space = search_space(self.candidate, self.shape)
        self.sizes = [*map(len, self.space.values()), *[2] * len(self.switchable)]

    @property
    def trials(self) -> tuple[Trial, ...]:
        """Those finished, in the order proposed."""
        return tuple(trial for trial in [*self.results.values(), self.in_full] if trial)

    def trial(self, genes: Genes) -> Trial:
        trial = self.results[genes]
        assert trial is not None
        return trial

    def random_genes(self) -> Genes:
        return tuple(self.random.integers(self.sizes).tolist()) if self.sizes else ()

    async def try_all(self, points: Iterable[Genes], generation: int = 0) -> None:
        """Side by side, and none twice."""
        new = [genes for genes in dict.fromkeys(points) if self.results.get(genes) is None]
        first = len(self.results)
        self.results |= dict.fromkeys(new)
        await asyncio.gather(*(self._try(genes, generation, first + index) for index, genes in enumerate(new)))

    async def challenge(self, genes: Genes, margin: float, is_racing: bool) -> None:
        """It must beat the best by `margin` to take its place. In a race, it is given up once not on course to."""
        if self.results.get(genes) is None:
            await self._try(genes, 0, len(self.results), self._best_rank[0] - margin, is_racing)

    def mark_last_alive(self, members: Iterable[Genes], generation: int) -> None:
        for genes in members:
            self.results[genes] = replace(self.trial(genes), survived=generation)

    async def finish(self) -> tuple[Trial, FoldResult] | None:
        """The best, tried again as it will be used if it was compared as a draft."""
        if self.best and (wanted := self._settings(self.best_genes)) != self._draft(wanted):
            trial = self.best[0]
            self.best = await self._evaluate(Attempt(wanted, trial.left_out, is_final=True), trial.generation)
            self.in_full = self.best[0]
        return self.best

    @property
    def _has_choice(self) -> bool:
        return any(size > 1 for size in self.sizes)

    def _settings(self, genes: Genes) -> Settings:
        return {name: values[gene] for (name, values), gene in zip(self.space.items(), genes, strict=False)}

    def _draft(self, settings: Settings) -> Settings:
        """With nothing to compare, or several values of it to compare, a setting is tried as it is."""
        draft = learner(self.candidate.algorithm).draft(settings) if self._has_choice else {}
        return settings | {name: value for name, value in draft.items() if len(self.space[name]) == 1}

    async def _evaluate(self, attempt: Attempt, generation: int) -> tuple[Trial, FoldResult]:
        result, seconds = await self.evaluate(attempt)
        loss = METRICS[self.candidate.tuner.metric].as_loss(result.score)
        return Trial(result.settings, result.score, loss, seconds, generation, generation, attempt.left_out), result

    async def _try(
        self, genes: Genes, generation: int, turn: int, to_beat: float = np.inf, is_racing: bool = False
    ) -> None:
        left_out = tuple(name for name, gene in zip(self.switchable, genes[len(self.space) :], strict=True) if not gene)
        settings = self._draft(self._settings(genes))
        attempt = Attempt(settings, left_out, to_beat if is_racing else np.inf, is_final=not self._has_choice)
        trial, result = await self._evaluate(attempt, generation)
        self.results[genes] = trial
        if np.isfinite(trial.loss) and not result.was_given_up:
            self.worst_loss = max(self.worst_loss, trial.loss)
        # Ties go to the earlier proposal, not to whichever worker was quicker.
        if (trial.loss, turn) < self._best_rank and trial.loss < to_beat:
            self.best, self.best_genes, self._best_rank = (trial, result), genes, (trial.loss, turn)


async def grid_search(search: Search) -> None:
    await search.try_all(product(*map(range, search.sizes)))


async def random_search(search: Search) -> None:
    points: dict[Genes, None] = {}
    wanted = planned_trials(search.candidate)
    while len(points) < wanted:
        points[search.random_genes()] = None
    await search.try_all(points)
