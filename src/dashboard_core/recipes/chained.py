"""Multiple imputation by chained equations. It uses the outcome, so it is for inference and never for prediction.

Each predictor with gaps is drawn in turn from the outcome and from the others, coded as the model codes them.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats, Ints, cross_products
from dashboard_core.outcomes.observed import Observed
from dashboard_core.recipes.fitted import FittedRecipe
from dashboard_core.recipes.inputs import Input, read_inputs
from dashboard_core.stats.cox import PartialLikelihood, RiskSets
from dashboard_core.stats.regression import fit_regression
from dashboard_core.stats.sampling import Sampling

USUAL_SETS, LARGEST_SHARE_FILLED_ONCE = 20, 0.05
# One chain runs throughout, so that only the first set has a start to forget.
FIRST_ROUNDS, ROUNDS_BETWEEN = 10, 5
DONORS = 5
# Rarer levels are drawn as one, and then shared out as they were seen.
MOST_LEVELS = 12
# An equation takes the outcome and at most this many of the other columns: those that go most with its predictor.
MOST_COLUMNS, FEWEST_ROWS_A_COLUMN = 100, 3
# The precision of a prior on each standardised column. It keeps a level that separates from running off to infinity.
LEVEL_PENALTY, NUMBER_PENALTY = 1.0, 1e-3


def rows_with_gaps(recipe: FittedRecipe, frame: pd.DataFrame) -> Flags:
    """In any predictor that the recipe uses."""
    used = [each for each, coding in zip(recipe.inputs, recipe.codings, strict=True) if coding.terms]
    return np.isnan(read_inputs(used, frame)).sum(axis=1) > 0


def needs_imputing(recipe: FittedRecipe, frame: pd.DataFrame) -> bool:
    return bool(rows_with_gaps(recipe, frame).mean() > LARGEST_SHARE_FILLED_ONCE)


def completed_sets(
    recipe: FittedRecipe, frame: pd.DataFrame, observed: Observed, sets: int, seed: int
) -> Iterator[Floats]:
    """People by the recipe's inputs, for `recipe.code`. Predictors that it does not use keep their gaps."""
    chain = _Chain(recipe, read_inputs(recipe.inputs, frame), observed, np.random.default_rng(seed))
    for number in range(sets):
        # With one equation, nothing that it reads ever changes.
        for _ in range(1 if len(chain.equations) < 2 else ROUNDS_BETWEEN if number else FIRST_ROUNDS):
            chain.go_round()
        yield chain.values.copy()


def _outcome_columns(observed: Observed) -> Floats:
    """The classes or, with follow-up, each cause's event and Nelson-Aalen hazard (White and Royston 2009)."""
    if (follow_up := observed.follow_up) is None:
        return np.eye(observed.class_count)[observed.labels, 1:]
    time, columns = np.minimum(follow_up.time, follow_up.horizon), []
    for ended in filter(np.any, (follow_up.event, follow_up.competed)):
        no_effects = PartialLikelihood(RiskSets(time, ended, observed.sampling.enrolled), np.zeros(time.size))
        columns += [ended, no_effects.cumulative_hazard(time)]
    return np.column_stack(columns)


class _Chain:
    """`design` is a column of ones, the outcome and any weight, then each predictor's columns, all standardised."""

    def __init__(self, recipe: FittedRecipe, values: Floats, observed: Observed, random: np.random.Generator) -> None:
        self.values, self.random, self._recipe = values, random, recipe
        self._interacting = {name for term in recipe.terms if term.partner for name in term.predictors}
        self._outcome, gaps = _outcome_columns(observed), np.isnan(values)
        used = [source for source, coding in enumerate(recipe.codings) if coding.terms]
        incomplete = sorted((each for each in used if gaps[:, each].any()), key=lambda each: gaps[:, each].sum())
        for source in incomplete:
            missing = gaps[:, source]
            values[missing, source] = random.choice(values[~missing, source], missing.sum())
        sampling = observed.sampling.enrolled
        fixed = np.column_stack(
            [np.ones(len(values)), self._outcome, *[np.log(sampling.weight)] * sampling.is_weighted]
        )
        blocks = [fixed, *(self._coded(source, slice(None)) for source in used)]
        self.sources = np.repeat([-1, *used], [block.shape[1] for block in blocks])
        self.design = np.ascontiguousarray(np.hstack(blocks))
        self._centre, spread = np.append(0, self.design[:, 1:].mean(axis=0)), self.design.std(axis=0)
        self._spread = np.where(spread > 1e-12, spread, 1)
        self.design -= self._centre
        self.design /= self._spread
        self.products = cross_products(self.design, np.ones(len(values)))
        self.equations = [self._equation(recipe.inputs[source], source, gaps[:, source]) for source in incomplete]

    def go_round(self) -> None:
        for equation in self.equations:
            rows, own = equation.missing, np.flatnonzero(self.sources == equation.source)
            part = self.design[rows]
            self.values[rows, equation.source] = self.values[equation.donors(self, part), equation.source]
            before = part[:, own].T @ part
            part[:, own] = (self._coded(equation.source, rows) - self._centre[own]) / self._spread[own]
            self.design[rows] = part
            self.products[own] += part[:, own].T @ part - before
            self.products[:, own] = self.products[own].T

    def _coded(self, source: int, rows: Ints | slice) -> Floats:
        """A predictor in an interaction also enters times the outcome, or imputing its partner would dilute that."""
        coded = self._recipe.codings[source].apply(self.values[rows, source])
        if self._recipe.inputs[source].name not in self._interacting:
            return coded
        return np.hstack([coded, *(coded * column[:, None] for column in self._outcome[rows].T)])

    def _equation(self, predictor: Input, source: int, gaps: Flags) -> "_Equation":
        closeness = np.abs(self.products[self.sources == source]).max(axis=0)
        always, others = np.flatnonzero(self.sources == -1), np.flatnonzero(~np.isin(self.sources, (-1, source)))
        most = min(MOST_COLUMNS, np.count_nonzero(~gaps) // FEWEST_ROWS_A_COLUMN)
        columns = np.append(always, np.sort(others[np.argsort(-closeness[others], kind="stable")[:most]]))
        kind = _Levels if predictor.is_category or predictor.is_binary else _Numbers
        return kind(self, source, gaps, columns)


class _Equation:
    """One predictor from the design's `columns`. Every value drawn is that of a donor, who has no gap there."""

    def __init__(self, chain: _Chain, source: int, gaps: Flags, columns: Ints) -> None:
        self.source, self.columns = source, columns
        self.missing, self.known = np.flatnonzero(gaps), np.flatnonzero(~gaps)
        self.prepare(chain, chain.values[self.known, source])

    def prepare(self, chain: _Chain, seen: Floats) -> None:
        raise NotImplementedError

    def donors(self, chain: _Chain, part: Floats) -> Ints:
        """A row for each of the missing ones, whose rows of the design are `part`."""
        raise NotImplementedError

    def fitted(self, chain: _Chain, coefficients: Floats) -> Floats:
        """For the known rows. Spreading the coefficients out is far quicker than copying the design."""
        spread_out = np.zeros((*coefficients.shape[:-1], chain.sources.size))
        spread_out[..., self.columns] = coefficients
        return (spread_out @ chain.design.T).take(self.known, axis=-1)

    def products_with(self, chain: _Chain, of_known: Floats) -> Floats:
        of_all = np.zeros((*of_known.shape[:-1], len(chain.design)))
        of_all[..., self.known] = of_known
        return (of_all @ chain.design)[..., self.columns]


class _Numbers(_Equation):
    """Predictive mean matching, with coefficients drawn from their posterior.

    A match lends its residual and not its value, which would be too mild wherever few people like this one are known.
    """

    def prepare(self, chain: _Chain, seen: Floats) -> None:
        self._target = (seen - seen.mean()) / (seen.std() or 1)
        values, firsts = np.unique(self._target, return_index=True)
        self._halfway, self._holders = (values[1:] + values[:-1]) / 2, self.known[firsts]
        self._penalty, self._block = NUMBER_PENALTY * np.eye(self.columns.size), np.ix_(self.columns, self.columns)

    def donors(self, chain: _Chain, part: Floats) -> Ints:
        from scipy.linalg.lapack import dposv, dtrtrs

        random, count, others = chain.random, self.known.size, part[:, self.columns]
        products = chain.products[self._block] - others.T @ others + self._penalty
        root, estimates, _ = dposv(products, self.products_with(chain, self._target))
        means = self.fitted(chain, estimates)
        sd = np.sqrt(np.sum((self._target - means) ** 2) / random.chisquare(max(count - estimates.size, 1)))
        wanted = others @ (estimates + sd * dtrtrs(root, random.standard_normal(estimates.size))[0])
        matches = _matches(means.round(10), wanted, random)
        return self._holders[np.searchsorted(self._halfway, wanted + self._target[matches] - means[matches])]


def _matches(means: Floats, wanted: Floats, random: np.random.Generator) -> Ints:
    """For each of `wanted`, one of the nearest `means` at random. All who tie with that one have the same chance."""
    order, count = means.argsort(), means.size
    if np.count_nonzero(np.diff(means[order])) < count / (2 * DONORS):
        # Among so many ties the drawn coefficients move no one, so resampling the donors must supply the doubt.
        order = order[np.sort(random.integers(count, size=count))]
    ranked, donors = means[order], min(DONORS, count)
    window = min(2 * donors, count)
    near = np.clip(np.searchsorted(ranked, wanted) - donors, 0, count - window)[:, None] + np.arange(window)
    nearest = np.abs(ranked[near] - wanted[:, None]).argsort(axis=1)
    chosen = ranked[near[:, 0] + nearest[np.arange(wanted.size), random.integers(donors, size=wanted.size)]]
    return order[random.integers(np.searchsorted(ranked, chosen), np.searchsorted(ranked, chosen, side="right"))]


class _Levels(_Equation):
    """Logistic regression, multinomial for more than two levels, with coefficients drawn from their posterior."""

    def prepare(self, chain: _Chain, seen: Floats) -> None:
        _, codes, counts = np.unique(seen, return_inverse=True, return_counts=True)
        self._labels = np.minimum(np.argsort(np.argsort(-counts, kind="stable"))[codes], MOST_LEVELS - 1)
        self._sizes, self._by_label = np.bincount(self._labels), self.known[np.argsort(self._labels, kind="stable")]
        self._truth = self._labels == np.arange(1, self._sizes.size)[:, None]
        self._penalty = np.append(0, np.full(self.columns.size - 1, LEVEL_PENALTY))
        self._fit(chain)

    def donors(self, chain: _Chain, part: Floats) -> Ints:
        self._follow(chain)
        noise = self._root @ chain.random.standard_normal(len(self._root))
        log_odds = (self._estimates + noise.reshape(self._estimates.shape)) @ part[:, self.columns].T
        later = _later_shares(log_odds).cumsum(axis=0)
        labels = (1 + (chain.random.random(len(part)) >= later).sum(axis=0)) % self._sizes.size
        return self._by_label[(self._sizes.cumsum() - self._sizes)[labels] + chain.random.integers(self._sizes[labels])]

    def _fit(self, chain: _Chain) -> None:
        design, sampling = chain.design[np.ix_(self.known, self.columns)], Sampling.of(self.known.size)
        found = fit_regression(design, self._labels, sampling, self._sizes.size, penalty=self._penalty, tolerance=0.1)
        self._estimates, self._root = found.coefficients[:, 1:].T, np.linalg.cholesky(found.inverse_information)

    def _follow(self, chain: _Chain) -> None:
        """The design changes little between rounds, so Newton's steps can keep the curvature of the last full fit."""
        for _ in range(4):
            residuals = self._truth - _later_shares(self.fitted(chain, self._estimates))
            in_errors = (self.products_with(chain, residuals) - self._penalty * self._estimates).ravel() @ self._root
            self._estimates = self._estimates + (self._root @ in_errors).reshape(self._estimates.shape)
            if in_errors @ in_errors < 0.25 * in_errors.size:
                return
        self._fit(chain)


def _later_shares(log_odds: Floats) -> Floats:
    """The probabilities of all levels but the first, from their log odds against it."""
    top = log_odds.max(axis=0, initial=0)
    odds = np.exp(log_odds - top)
    return odds / (odds.sum(axis=0) + np.exp(-top))
