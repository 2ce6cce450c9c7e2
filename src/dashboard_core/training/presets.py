"""Each paper's protocol, to set on a user's own study."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from dashboard_core.spec import DEFAULT_ALGORITHMS, Candidate, Recipe, StudySpec, Tuner

PRETERM_ALGORITHMS = ("logistic", "ridge", "svm", "knn", "neural_net", "random_forest", "soft_voting", "stacking")
CLASSICAL_ALGORITHMS = ("logistic", "random_forest", "boosting", "svm", "knn", "neural_net")


@dataclass(frozen=True, eq=False)
class Preset:
    """`changes` are from our defaults to the paper's way; `departures` are where we do not follow the paper."""

    key: str
    title: str
    changes: tuple[str, ...]
    departures: tuple[str, ...]
    candidates: Callable[[Recipe, Tuner], list[Candidate]]
    validation: dict[str, Any]
    conventions: dict[str, str] = field(default_factory=dict)

    @property
    def differences(self) -> tuple[str, ...]:
        return (*self.changes, *self.departures)

    def apply(self, spec: StudySpec) -> StudySpec:
        """Replaces the models and the validation. What only the user can know about their columns stays."""
        recipes = [candidate.recipe for candidate in spec.candidates]
        recipe = Recipe(
            curved=tuple(dict.fromkeys(name for each in recipes for name in each.curved)),
            ordinal=tuple(dict.fromkeys(name for each in recipes for name in each.ordinal)),
            bands={name: cuts for each in recipes for name, cuts in each.bands.items()},
        )
        tuner = Tuner(effort=spec.candidates[0].tuner.effort) if spec.candidates else Tuner()
        columns = spec.validation.model_dump(
            include={"split_column", "test_if", "id_column", "independent_rows", "weight_column"}
        )
        return spec.changed(
            candidates=[*self.candidates(recipe, tuner), *(each for each in spec.candidates if each.predictors)],
            reference="logistic",
            validation={"method": "holdout", **self.validation, **columns},
            **{"auc_interval": "delong", "slope_method": "free_intercept", **self.conventions},
        ).with_suited_regression()


def _candidate(algorithm: str, recipe: Recipe, tuner: Tuner) -> Candidate:
    return Candidate(name=algorithm, algorithm=algorithm, recipe=recipe, tuner=tuner)


def _vitamin_d_models(recipe: Recipe, tuner: Tuner) -> list[Candidate]:
    squared = recipe.changed(impute="bagged_trees", yeo_johnson=True, curvature="squares")
    reference, *others = DEFAULT_ALGORITHMS
    straight = _candidate(reference, squared.changed(curvature="none", curved=()), tuner)
    return [straight, *(_candidate(algorithm, squared, tuner) for algorithm in others)]


def _preterm_models(recipe: Recipe, tuner: Tuner) -> list[Candidate]:
    prepared = recipe.changed(impute="iterative", scale="min_max", encode="one_hot", curvature="none", curved=())
    return [_candidate(algorithm, prepared, tuner.changed(metric="auc")) for algorithm in PRETERM_ALGORITHMS]


def _network_models(recipe: Recipe, tuner: Tuner) -> list[Candidate]:
    network = _candidate(
        "cnn_bilstm",
        recipe.changed(impute="carry_forward", encode="label", balance="oversample"),
        tuner.changed(method="genetic", metric="accuracy"),
    )
    return [*(_candidate(algorithm, recipe, tuner) for algorithm in CLASSICAL_ALGORITHMS), network]


_VITAMIN_D = Preset(
    key="vitamin_d",
    title="Vitamin D paper: logistic regression against five learners",
    changes=(
        "35% of people are held out, however few events that leaves. Our default cross-validates a small cohort.",
        "Missing values are imputed by bagged trees, not by the median or mode.",
        "Numbers get a Yeo-Johnson transformation.",
        "Lasso and elastic net get squared terms and logistic regression gets none, which flatters those two. "
        "Our default offers all three the same splines.",
    ),
    departures=(
        "The paper deseasonalises its marker. To do so, give your outcome a date or month column.",
        "The paper squares six named measurements. Here all are squared, unless you name some.",
        "The paper tunes more settings than standard effort does. Thorough effort covers them all.",
        "The paper does not say what it tuned for. We tune on log loss.",
    ),
    candidates=_vitamin_d_models,
    validation={"test_share": 0.35, "tuning_folds": 5},
)
_PRETERM = Preset(
    key="preterm",
    title="Preterm paper: eight models, with two ensembles",
    changes=(
        "20% of people are held out and tuning uses 10 folds, not 35% and 5.",
        "Missing values are imputed by iterative regression, not by the median or mode.",
        "Numbers are scaled from 0 to 1 and get no splines. Categories are one-hot coded.",
        "Tuning seeks the best AUC, which is blind to calibration. Our default is log loss.",
        "AUC intervals are Hanley and McNeil's, not DeLong's.",
        "The calibration slope is fitted with its intercept frozen, which can pull a poor slope towards 1.",
    ),
    departures=(
        "The paper imputes its test set from itself, which cannot score one new person. We impute from training rows.",
        "The paper tunes by hand. We search automatically, so that the result can be repeated.",
        "The paper splits afresh for each day and cohort. We split once, so that comparisons stay paired.",
        "The paper cuts gestational age into weeks after a Box-Tidwell test. Bands for your columns are yours to set.",
    ),
    candidates=_preterm_models,
    validation={"test_share": 0.2, "tuning_folds": 10},
    conventions={"auc_interval": "hanley_mcneil", "slope_method": "frozen_intercept"},
)
_CNN_BILSTM = Preset(
    key="cnn_bilstm",
    title="CNN-BiLSTM paper: a genetically tuned network against classical models",
    changes=(
        "80% of people train, 10% tune and 10% test. So small a test set gives wide intervals.",
        "For the network, a missing value is carried forward from the row above, and categories are label coded.",
        "The network's training rows are oversampled until the classes are equal.",
        "A genetic search tunes the network for accuracy. Our default is an adaptive search, on log loss.",
    ),
    departures=(
        "The paper's columns include the measurement that defines its classes. We refuse it as a predictor.",
        "The paper appears to oversample before splitting, so that copies of a person are on both sides. We split "
        "first, and correct the risks back to the true class shares.",
        "A person who is tested or scored takes the training median or mode, never a neighbour's value.",
        "The classical models keep our default preparation, so that the network has fair rivals.",
    ),
    candidates=_network_models,
    validation={"test_share": 0.1, "tuning_share": 0.1},
)


PROTOCOLS = {each.key: each for each in (_VITAMIN_D, _PRETERM, _CNN_BILSTM)}
