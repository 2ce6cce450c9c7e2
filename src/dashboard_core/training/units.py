"""The units of work. Each is a pure function of its arguments, so it can run anywhere, in any order, or twice."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.cache import Cache
from dashboard_core.errors import InputError
from dashboard_core.learners import learner
from dashboard_core.learners.base import VERY_WIDE, Learned, Learner, Shape, Training
from dashboard_core.learners.hazards import on_follow_up
from dashboard_core.learners.model import Adjustment, Model
from dashboard_core.learners.tuning.folds import Attempt, FoldResult, try_on_folds
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Split, Target
from dashboard_core.recipes.fitted import FittedRecipe
from dashboard_core.recipes.fitting import fit_recipe, training_matrix
from dashboard_core.spec import DEFAULT_ALGORITHMS, Candidate, Recipe
from dashboard_core.stats.metrics import METRICS

CACHED_BYTES = 600_000_000


@dataclass(eq=False)
class WorkerData:
    """What a job's workers each hold: the predictors, the outcomes, and matrices that the next model can reuse."""

    frame: pd.DataFrame
    targets: dict[str, Target]

    def __reduce__(self) -> tuple[Any, ...]:
        return WorkerData, (self.frame, self.targets)

    def __post_init__(self) -> None:
        if self.frame.shape[1] > VERY_WIDE:
            # A copy has its numbers in one block, so that taking rows is one operation rather than thousands.
            self.frame = self.frame.copy()
        self.matrices = Cache(CACHED_BYTES, lambda pair: min(pair[0].x.nbytes + pair[1].nbytes, CACHED_BYTES))


@dataclass(frozen=True, eq=False)
class Fold:
    """Rows to learn from and rows to predict, with the recipe fitted on the first. `key` tells folds apart.

    Only a fold that `tunes` keeps a matrix of the rows to predict.
    """

    key: int
    outcome: str
    predictors: tuple[str, ...]
    recipe: Recipe
    split: Split
    seed: int
    fitted: FittedRecipe | None = None
    tunes: bool = False

    def shape(self, target: Target) -> Shape:
        """Its rows are counted as people, since more rows of the same people afford no more tuning."""
        assert self.fitted is not None
        curves = sum(term.curved for term in self.fitted.terms)
        are_optional = self.recipe.may_drop_curves
        return Shape(
            target.observed(self.split.train).sampling.people, len(self.fitted.terms) - curves, curves * are_optional
        )

    def columns(self, candidate: Candidate, attempt: Attempt) -> Ints:
        assert self.fitted is not None
        is_regression = learner(candidate.algorithm).family == "regression"
        curves = is_regression and attempt.settings.get("curves", 1)
        wanted = [(curves or not term.curved) and (is_regression or not term.partner) for term in self.fitted.terms]
        chosen = [
            want and not any(name in attempt.left_out for name in term.predictors)
            for want, term in zip(wanted, self.fitted.terms, strict=True)
        ]
        # The predictors that a genetic search keeps may all be constant in this fold.
        return np.flatnonzero(chosen if any(chosen) else wanted)

    def matrices(self, data: WorkerData, candidate: Candidate, columns: Ints) -> tuple[Training, Floats]:
        of_hazards = models_hazards(candidate, data.targets[self.outcome])
        return data.matrices.answer(
            (self.key, of_hazards, columns.tobytes()), lambda: self._matrices(data, candidate, of_hazards, columns)
        )

    def _matrices(
        self, data: WorkerData, candidate: Candidate, of_hazards: bool, columns: Ints
    ) -> tuple[Training, Floats]:
        assert self.fitted is not None
        every_column = np.arange(len(self.fitted.terms))
        is_whole = len(columns) == every_column.size
        parts = None if is_whole else self.matrices(data, candidate, every_column)
        if self.split.train.size * every_column.size * 8 > CACHED_BYTES / 4:
            # So large a matrix is kept alone.
            data.matrices.clear()
        if parts is None:
            return self._prepare(data, of_hazards)
        whole, held_out = parts
        return replace(whole, x=whole.x[:, columns], sources=whole.sources[columns], reusable={}), held_out[:, columns]

    def training_rows(self, data: WorkerData) -> tuple[pd.DataFrame, Observed]:
        rows = self.split.train
        return data.targets[self.outcome].observed(rows).without_copies(data.frame[list(self.predictors)].take(rows))

    def _prepare(self, data: WorkerData, of_hazards: bool) -> tuple[Training, Floats]:
        """A model of hazards learns from everyone's follow-up, and any other from the outcomes that are known."""
        assert self.fitted is not None
        recipe, (frame, observed) = self.recipe, self.training_rows(data)
        if of_hazards:
            recipe = recipe.changed(balance="none")
        elif observed.follow_up:
            rows, observed = observed.where_known()
            frame = frame.take(rows)
        x, observed = training_matrix(recipe, self.fitted, frame, observed, self.seed)
        sources = np.array([term.source for term in self.fitted.terms])
        held_out = self.fitted.matrix(data.frame[list(self.predictors)].take(self.split.test if self.tunes else []))
        names = tuple(each.name for each in self.fitted.inputs)
        return Training(x, observed, sources, names, self.seed), held_out


@dataclass(frozen=True, eq=False)
class Stack:
    """An ensemble's material: its members' out-of-fold probabilities for `rows`, side by side."""

    outcome: str
    members: tuple[str, ...]
    rows: Ints
    probabilities: Floats
    seed: int
    splits: tuple[Split, ...]

    def training(self, data: WorkerData, rows: Ints) -> Training:
        target = data.targets[self.outcome]
        sources = np.repeat(np.arange(len(self.members)), len(target.classes))
        known, observed = target.observed(rows).where_known()
        return Training(self.of(rows[known]), observed, sources, self.members, self.seed)

    def of(self, rows: Ints) -> Floats:
        return self.probabilities[np.searchsorted(self.rows, rows)]


def learner_for(candidate: Candidate, target: Target) -> Learner:
    return learner(candidate.algorithm).form(target.follow_up is not None)


def models_hazards(candidate: Candidate, target: Target) -> bool:
    return target.follow_up is not None and learner(candidate.algorithm).models_hazards


def timed(data: WorkerData, function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    return function(data, *arguments), time.perf_counter() - began


def prepare(data: WorkerData, fold: Fold) -> FittedRecipe:
    return fit_recipe(fold.recipe, *fold.training_rows(data), fold.seed)


def try_settings(data: WorkerData, candidate: Candidate, folds: list[Fold], attempt: Attempt) -> FoldResult:
    target = data.targets[folds[0].outcome]
    matrices = [fold.matrices(data, candidate, fold.columns(candidate, attempt)) for fold in folds]
    held_out = target.observed(np.concatenate([fold.split.test for fold in folds]))
    adjustments = undo_balancing(candidate, target, np.concatenate([folds[0].split.train, folds[0].split.test]))
    metric = METRICS[candidate.tuner.metric]
    return try_on_folds(learner_for(candidate, target), attempt, matrices, held_out, metric, adjustments)


def try_out_of_bag(data: WorkerData, candidate: Candidate, whole: Fold, rows: Ints, attempt: Attempt) -> FoldResult:
    """One forest on all the training rows, judged on `rows` by the trees that did not see them."""
    learned = learner_for(candidate, data.targets[whole.outcome]).fit(
        whole.matrices(data, candidate, whole.columns(candidate, attempt))[0], attempt.settings
    )
    assert learned.out_of_bag is not None
    train = whole.split.train
    places = np.empty(len(data.frame), dtype=int)
    places[train] = (
        data.targets[whole.outcome].observed(train).distinct_rows(data.frame[list(whole.predictors)].take(train))
    )
    probabilities = learned.out_of_bag[places[rows]]
    held_out = data.targets[whole.outcome].observed(rows).beside(probabilities)
    score = METRICS[candidate.tuner.metric].influence(held_out).value
    return FoldResult(attempt.settings, score, probabilities, (), learned if attempt.is_final else None)


def undo_balancing(candidate: Candidate, target: Target, rows: Ints) -> tuple[Adjustment, ...]:
    if candidate.recipe.balance == "none" or not candidate.recipe.correct_balance or models_hazards(candidate, target):
        return ()
    shares = target.observed(rows).class_shares
    return (Adjustment("Correction for oversampling", np.eye(len(shares)), np.log(shares)),)


def fit_model(
    data: WorkerData,
    candidate: Candidate,
    fold: Fold,
    attempt: Attempt,
    adjustments: tuple[Adjustment, ...] = (),
    learned: Learned | None = None,
) -> tuple[Model, Floats]:
    """The model, and its probabilities for the fold's test rows."""
    columns, settings = fold.columns(candidate, attempt), attempt.settings
    target = data.targets[fold.outcome]
    algorithm, classes = learner_for(candidate, target), target.classes
    learned = learned or algorithm.fit(fold.matrices(data, candidate, columns)[0], settings)
    model = Model(
        candidate.algorithm, classes, settings, learned.parameters, fold.fitted, columns, (), adjustments, learned.notes
    )
    method = (learned.method or algorithm.description) + on_follow_up(learned.parameters, target.follow_up)
    model = replace(model, method=method)
    return model, model.predict(data.frame.take(fold.split.test))


def refit_model(data: WorkerData, candidate: Candidate, fold: Fold, attempt: Attempt) -> Model:
    """Fit the recipe and the learner to the fold's training rows."""
    # A data of its own, so that matrices that nothing will use again are not kept.
    data, rows = WorkerData(data.frame, data.targets), fold.split.train
    fold = replace(fold, split=Split(rows, rows[:0]), fitted=prepare(data, fold))
    return fit_model(data, candidate, fold, attempt, undo_balancing(candidate, data.targets[fold.outcome], rows))[0]


def kept_by(model: Model) -> tuple[str, ...]:
    """Its predictors, less any that a genetic search switched off."""
    assert model.recipe is not None
    switched_off = {term.predictor for term in model.recipe.terms} - {term.predictor for term in model.terms}
    return tuple(each.name for each in model.inputs if each.name not in switched_off)


def try_stack(data: WorkerData, candidate: Candidate, stack: Stack, attempt: Attempt) -> FoldResult:
    matrices = [(stack.training(data, split.train), stack.of(split.test)) for split in stack.splits]
    held_out = data.targets[stack.outcome].observed(np.concatenate([split.test for split in stack.splits]))
    return try_on_folds(learner(candidate.algorithm), attempt, matrices, held_out, METRICS[candidate.tuner.metric])


def fit_stack(
    data: WorkerData, candidate: Candidate, stack: Stack, settings: Settings, tested: Floats
) -> tuple[Model, Floats]:
    """The model without its members, and its probabilities from theirs for the test rows."""
    algorithm = learner(candidate.algorithm)
    learned = algorithm.fit(stack.training(data, stack.rows), settings)
    classes, columns = data.targets[stack.outcome].classes, np.arange(tested.shape[1])
    model = Model(candidate.algorithm, classes, settings, learned.parameters, None, columns, notes=learned.notes)
    weighting = on_follow_up(learned.parameters, data.targets[stack.outcome].follow_up if learned.parameters else None)
    model = replace(model, method=(learned.method or algorithm.description) + weighting)
    return model, algorithm.predict(learned.parameters, tested) if len(tested) else np.empty((0, len(classes)))


def rehearse(algorithms: Sequence[str]) -> None:
    """Fit these algorithms on a few made-up rows, so that their libraries are loaded and their code compiled."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"number": random.random(60), "category": pd.Categorical(random.choice(["a", "b"], 60))})
    data = WorkerData(frame, {"": Target(("No", "Yes"), np.arange(60) % 2)})
    fold = Fold(0, "", tuple(frame), Recipe(), Split(np.arange(40), np.arange(40, 60)), 0)
    fold = replace(fold, fitted=prepare(data, fold))
    for algorithm in map(learner, set(algorithms) & set(DEFAULT_ALGORITHMS)):
        settings = {name: hyperparameter.default for name, hyperparameter in algorithm.all_hyperparameters.items()}
        # One that cannot run on this computer says so when a study asks for it.
        with suppress(InputError):
            fit_model(data, Candidate(name=algorithm.name, algorithm=algorithm.name), fold, Attempt(settings))
