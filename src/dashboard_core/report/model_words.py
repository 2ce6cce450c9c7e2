"""Sentences on how models were prepared, fitted and tuned, from the fits themselves."""

from collections import Counter
from collections.abc import Iterator, Sequence

from dashboard_core.data.cohort import number_text
from dashboard_core.learners import learner, model_label
from dashboard_core.learners.candidates import is_ensemble, points_candidate
from dashboard_core.phrases import counted, listed
from dashboard_core.recipes.forward import MOST_CANDIDATES
from dashboard_core.recipes.impute import BAGGED_TREES, ROUNDS
from dashboard_core.spec import Candidate, Recipe, Tuner, Validation
from dashboard_core.stats.metrics import METRICS
from dashboard_core.study.study import Fit, Study
from dashboard_core.tables.tuning import (
    TOO_FEW_FOR_CURVES,
    drafts,
    setting_labels,
    settings_words,
    was_too_small_for_curves,
    what_drafts_lack,
)
from dashboard_core.wording.words import in_a_sentence

IMPUTATION = {
    "median": "replaced by the training median or commonest level",
    "bagged_trees": f"imputed once from the other predictors by {BAGGED_TREES} bagged trees",
    "iterative": f"imputed once from the other predictors by {ROUNDS} rounds of chained ridge regressions",
    "carry_forward": "carried forward from the previous training row, and replaced by the training median or "
    "commonest level in the rows tested",
}
ENCODING = {
    "dummies": "coded as dummy variables, with any rare levels pooled",
    "one_hot": "one-hot encoded, with any rare levels pooled",
    "label": "numbered in the order of their levels",
    "leave_one_out": "coded by leave-one-out outcome rates if they had more than two levels",
    "target": "coded by cross-fitted outcome rates if they had more than two levels",
}
FORWARD = (
    "Predictors entered a logistic regression one at a time, each being the one whose score test would lower the AIC "
    "most, with three-knot splines for measurements and gaps filled by the median or commonest level. Of more than "
    f"{MOST_CANDIDATES}, only the {MOST_CANDIDATES} that did best alone were candidates."
)
SCALING = {"standard": "standardised", "min_max": "scaled to run from 0 to 1"}
CURVES = {
    1: "squared terms",
    **{knots: f"restricted cubic splines with {word} knots" for knots, word in enumerate(("three", "four", "five"), 3)},
}


def preparation(fits: Sequence[Fit]) -> Iterator[str]:
    """A paragraph for each distinct recipe."""
    groups: dict[str, tuple[Recipe, list[Fit]]] = {}
    for fit in fits:
        if fit.candidate and not is_ensemble(fit.candidate) and fit.candidate != points_candidate(fit.name):
            groups.setdefault(fit.candidate.recipe.model_dump_json(), (fit.candidate.recipe, []))[1].append(fit)
    for recipe, own in groups.values():
        who = f"For {_names(own)}, missing" if len(groups) > 1 else "Missing"
        yield " ".join([f"{who} predictor values were {IMPUTATION[recipe.impute]}.", *_steps(recipe, own)])


def _steps(recipe: Recipe, fits: Sequence[Fit]) -> Iterator[str]:
    used = {each.name for fit in fits if fit.developments for each in fit.model.inputs}
    for name, cuts in recipe.bands.items():
        if name in used:
            yield f"The predictor {name} was cut into bands at {listed([number_text(cut) for cut in cuts])}."
    if recipe.keep:
        yield f"The best {counted(recipe.keep, 'predictor')} were kept. {FORWARD}"
    if recipe.paper_bands:
        yield "Unless given cuts, numbers were cut at round values near the 10th, 30th, 50th, 70th and 90th centiles."
    if recipe.yeo_johnson:
        yield "Measurements were Yeo-Johnson transformed."
    yield f"Categories were {ENCODING[recipe.encode]}, and all terms were {SCALING[recipe.scale]}."
    if ordinal := [name for name in recipe.ordinal if name in used]:
        yield f"Ordered levels were numbered, and entered as one term, for {listed(ordinal)}."
    terms = [(fit, term) for fit in fits if fit.developments for term in fit.model.terms]
    curves: dict[str, list[tuple[Fit, str]]] = {}
    for fit, term in terms:
        if term.curved and not term.partner and fit.model.recipe:
            knots = len(fit.model.recipe.codings[term.source].knots)
            curves.setdefault(CURVES[knots], []).append((fit, term.predictor))
    for kind, curved in curves.items():
        names = listed(list(dict.fromkeys(name for _, name in curved)))
        yield f"In {_names([fit for fit, _ in curved])}, {kind} were used for {names}."
    if products := [(fit, term) for fit, term in terms if term.partner]:
        pairs = listed(dict.fromkeys(term.effect for _, term in products))
        yield f"In {_names([fit for fit, _ in products])}, there were interaction terms for {pairs}."
        if any(term.curved for _, term in products):
            yield "Interactions left out the products of two nonlinear terms."
    if recipe.select == "boruta":
        yield f"Predictors were selected by Boruta in up to {recipe.boruta_rounds} rounds, keeping tentative ones."
    if recipe.balance == "none":
        yield "Classes were not rebalanced."
    else:
        corrected = "were corrected" if recipe.correct_balance else "were not corrected"
        yield (
            "Training rows of the smaller classes were oversampled at random to match the largest, and the "
            f"probabilities {corrected} back to the training prevalence."
        )


def model_sentence(fits: Sequence[Fit], study: Study) -> str:
    """One model, from its fits on each task."""
    candidate = fits[0].candidate
    if candidate is None:
        kind = "risks" if all(fit.held_out[0].is_risk for fit in fits) else "scores that only rank people"
        return f"Existing {kind}, taken from the file as they were."
    if candidate == points_candidate(candidate.name):
        return f"The score {candidate.name}, turned into risks by logistic regression in the training rows."
    sentences = list(_as_fitted(fits, learner(candidate.algorithm).description))
    sentences += [f"It used only {listed(candidate.predictors)}."] * bool(candidate.predictors)
    if learner(candidate.algorithm).family == "regression":
        if any(fit.held_out[0].probabilities.shape[1] > 2 for fit in fits):
            sentences.append("With more than two classes it was multinomial, and ignored any order among them.")
    elif is_ensemble(candidate):
        members = [model_label(each.name) for each in study.members_of(fits[0])]
        sentences.append(f"Its members were {listed(members)}.")
    if developed := [fit for fit in fits if fit.developments]:
        sentences += _tuning(candidate, developed, study.spec.validation)
    return " ".join(sentences)


def _as_fitted(fits: Sequence[Fit], usual: str) -> Iterator[str]:
    """Each fit's own account, since one that met separation, say, did not do what its algorithm usually does."""
    finals: dict[str, list[str]] = {}
    for fit in fits:
        finals.setdefault((fit.developments and fit.model.method) or usual, []).append(fit.task.outcome)
    for method, outcomes in finals.items():
        which = f"For {listed(dict.fromkeys(outcomes))}, in {counted(len(outcomes), 'final model')}: {method}."
        yield which if len(finals) > 1 else f"{method[:1].upper()}{method[1:]}."
    in_folds = Counter(each.model.method or usual for fit in fits for each in fit.developments[:-1])
    for method, count in in_folds.items():
        if method not in finals:
            yield f"In {count:,} of {in_folds.total():,} training folds it was {method}."


def _tuning(candidate: Candidate, fits: Sequence[Fit], validation: Validation) -> Iterator[str]:
    algorithm = learner(candidate.algorithm)
    labels = {name: f'"{label.lower()}"' for name, label in setting_labels(candidate.algorithm).items()}
    path = algorithm.path.setting if algorithm.path and algorithm.path.setting not in candidate.settings else None
    compared = [drafts(fit) or fit.developments[-1].trials for fit in fits]
    settled = {path, *(name for fit in fits if drafts(fit) for name in algorithm.draft(fit.model.settings))}
    varied = [
        name
        for name in labels
        if name not in settled and any(len({trial.settings.get(name) for trial in tried}) > 1 for tried in compared)
    ]
    numbers = [labels[name] for name in varied if name != "curves"] + ["the predictors"] * _selects(candidate)
    searches = ["comparing curves with straight lines for all the numbers together"] * ("curves" in varied)
    if numbers:
        searches.append(f"{_search(candidate.tuner, [*map(len, compared)])} that varied {listed(numbers)}")
    if path:
        searches.append(f"scanning the setting {labels[path]}")
    untried = _curves_untried(candidate, fits)
    if searches:
        judged = " or ".join(
            dict.fromkeys(_judged_by(fit.developments[-1].folds_used(validation), validation) for fit in fits)
        )
        metric = in_a_sentence(METRICS[candidate.tuner.metric].label)
        yield f"It was tuned on {metric} {judged} within the training rows, by {listed(searches)}."
        if given := {name: values[0] for name, values in candidate.settings.items() if len(values) == 1}:
            yield f"Fixed in advance: {settings_words(candidate, given).lower()}."
    elif not untried and any(fit.model.settings for fit in fits):
        yield "Its settings were fixed in advance, not tuned."
    if untried:
        yield untried
    if drafted := next(filter(drafts, fits), None):
        yield f"Settings were compared with fewer {what_drafts_lack(drafted)}, and the best was then fitted in full."
    if len(fits) == 1 and (settings := fits[0].model.settings):
        yield f"Final settings: {settings_words(candidate, settings).lower()}."
    elif "curves" in varied:
        curved = sum(any(term.curved for term in fit.model.terms) for fit in fits)
        yield f"Curves were kept in {curved:,} of its {len(fits):,} final models."


def _curves_untried(candidate: Candidate, fits: Sequence[Fit]) -> str:
    """A training fold is smaller than the cohort, so it may go without the curves that the final model tried."""
    kinds = {
        "final model": [was_too_small_for_curves(candidate, fit.developments[-1]) for fit in fits],
        "training fold": [was_too_small_for_curves(candidate, each) for fit in fits for each in fit.developments[:-1]],
    }
    if not (some := [f"{sum(each):,} of {counted(len(each), kind)}" for kind, each in kinds.items() if any(each)]):
        return ""
    where = "" if all(map(all, kinds.values())) else f" in {listed(some)}"
    return f"Curves were not tried{where}, as {TOO_FEW_FOR_CURVES}."


def _search(tuner: Tuner, trials: Sequence[int]) -> str:
    how = {
        "genetic": f" (population {tuner.population}, mutation rate {tuner.mutation_rate:g})",
        "adaptive": " (one setting at a time, for as long as each step improved the score)",
    }
    count = f"{'up to ' * (min(trials) < max(trials))}{max(trials):,}"
    return f"{tuner.method} search{how.get(tuner.method, '')} over {count} trials"


def _judged_by(folds: int, validation: Validation) -> str:
    dealt = validation.folds_dealt_for_tuning
    if not folds:
        return "in out-of-bag predictions"
    if validation.tuning_share:
        return "in a validation set"
    return f"in {dealt}-fold cross-validation" if folds == dealt else f"in {folds} of {dealt} cross-validation folds"


def _selects(candidate: Candidate) -> bool:
    return candidate.tuner.method == "genetic" and candidate.tuner.select_predictors


def _names(fits: Sequence[Fit]) -> str:
    return listed(list(dict.fromkeys(model_label(fit.name) for fit in fits)))
